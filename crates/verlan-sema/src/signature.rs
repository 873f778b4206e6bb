//! The parameters and results of functions, constructors, subscripts and accessors.

use smallvec::SmallVec;
use verlan_base::Attr;
use verlan_syntax::ast::{self, DeclKind};

use crate::decl::Kind;
use crate::tree::{Accessors, Mode, Param, Signature};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

const BROKEN: Signature<'static> =
    Signature { params: &[], has_this: false, result: Ty::ERROR, returns_ref: false, throws: None };

impl<'a> Signature<'a> {
    /// The parameters that a call writes out.
    pub fn explicit_params(&self) -> &'a [Param<'a>] {
        &self.params[usize::from(self.has_this)..]
    }
}

impl<'a> Checker<'a> {
    pub fn signature(&mut self, decl: DeclId) -> Signature<'a> {
        self.memoised(decl, |memos| &mut memos.signatures, BROKEN, |checker| checker.resolve_signature(decl))
    }

    pub(crate) fn substituted_signature(&mut self, function: DeclRef<'a>) -> Signature<'a> {
        let signature = self.signature(function.decl);
        if function.args.is_empty() {
            return signature;
        }
        let params: SmallVec<[Param<'a>; 8]> = signature
            .params
            .iter()
            .map(|param| Param { ty: self.substitute(param.ty, function.args), ..*param })
            .collect();
        Signature {
            params: self.slice(&params),
            result: self.substitute(signature.result, function.args),
            throws: signature.throws.map(|error| self.substitute(error, function.args)),
            ..signature
        }
    }

    pub(crate) fn param_syntax(&self, decl: DeclId) -> &'a [ast::Decl<'a>] {
        match self.decls[decl].syntax.kind {
            DeclKind::Subscript { params, .. } => params,
            _ => self.function_syntax(decl).map_or(&[], |function| function.params),
        }
    }

    /// Not memoised, for templates' trial instances. The context must be `decl`.
    pub(crate) fn resolve_signature(&mut self, decl: DeclId) -> Signature<'a> {
        let data = self.decls[decl];
        if matches!(data.kind, Kind::Accessor) {
            return self.accessor_signature(decl);
        }
        let container = self.container(decl);
        let is_constructor = matches!(data.syntax.kind, DeclKind::Constructor(_));
        let mut params: SmallVec<[Param<'a>; 8]> = SmallVec::new();
        let has_this = self.is_type_scope(container)
            && !is_constructor
            && !self.is_static_member(decl)
            && self.block_of(container).is_none();
        if has_this {
            let ty = self.self_type(container);
            params.push(implicit_param("this", ty, self.this_mode(decl)));
        }
        for syntax in self.param_syntax(decl) {
            let param = self.resolve_param(syntax, decl);
            // A later parameter or the result may say `decltype` of this one.
            if self.cx.rules.is_hlsl() {
                let local = self.add_local(param.name, param.ty, syntax.name.span);
                self.bind(syntax.name, crate::context::Binding::Local(local));
            }
            params.push(param);
        }
        let referenced = self.referenced_result(decl);
        let result = match data.syntax.kind {
            DeclKind::Constructor(_) => self.self_type(container),
            DeclKind::Subscript { ty, .. } | DeclKind::Property { ty, .. } => self.resolve_type(ty),
            DeclKind::Function(&ast::Function {
                result: Some(&ast::Expr { kind: ast::ExprKind::Name(name), .. }),
                body: Some(body),
                ..
            }) if self.text(name) == "auto" && !self.is_template(decl) => {
                let params = self.slice(&params);
                self.deduce_result(decl, Signature { params, has_this, ..BROKEN }, body)
            }
            DeclKind::Function(ast::Function { result: Some(result), .. }) => {
                self.resolve_type(referenced.unwrap_or(result))
            }
            _ => Ty::VOID,
        };
        let throws = self.function_syntax(decl).and_then(|function| function.throws).map(|ty| self.resolve_type(ty));
        Signature {
            params: self.slice(&params),
            has_this,
            result,
            returns_ref: self.has(decl, Attr::ReturnsRef) || referenced.is_some(),
            throws,
        }
    }

    /// A definition outside its type is static if its prototype is.
    fn is_static_member(&self, decl: DeclId) -> bool {
        let data = &self.decls[decl];
        let is_static_prototype = |other: DeclId| {
            self.has(other, Attr::Static) && self.param_syntax(other).len() == self.param_syntax(decl).len()
        };
        self.has(decl, Attr::Static)
            || data.syntax.qualifier.is_some()
                && self.declared(self.container(decl), data.name.name).into_iter().any(is_static_prototype)
    }

    fn this_mode(&self, decl: DeclId) -> Mode {
        let is_const = self.function_syntax(decl).is_none_or(|function| function.is_const);
        if self.has(decl, Attr::RefThis) {
            Mode::Ref
        } else if self.has(decl, Attr::ConstRefThis) {
            Mode::ConstRef
        } else if self.has(decl, Attr::Mutating) || self.cx.rules.mutable_this && !is_const {
            Mode::InOut
        } else {
            Mode::In
        }
    }

    pub(crate) fn resolve_param(&mut self, syntax: &'a ast::Decl<'a>, function: DeclId) -> Param<'a> {
        let decl = self.add_decl(Kind::Parameter, syntax.name, function, self.cx.module);
        self.decls[decl].syntax = syntax;
        let variable = self.variable_syntax(decl);
        let ordered = match variable.and_then(|variable| variable.ty) {
            Some(ty) => self.ordered_type(ty),
            None => self.fail(codes::EXPECTED_TYPE, syntax.name.span, "a parameter needs a type").ty,
        };
        let ordered = self.with_variable_order(ordered, decl);
        self.memos.types.insert(decl, Some(ordered));
        let ty = self.split_order(ordered).0;
        if ty == Ty::VOID {
            self.error(codes::INVALID_TYPE, syntax.name.span, "a parameter cannot be `void`");
        }
        let has = |attr: Attr| self.has(decl, attr);

        let mode = if has(Attr::Ref) || has(Attr::VkExtReference) || has(Attr::GroupShared) || self.is_mesh_output(ty) {
            Mode::Ref
        } else if has(Attr::ConstRef) {
            Mode::ConstRef
        } else if has(Attr::InOut) || has(Attr::In) && has(Attr::Out) {
            Mode::InOut
        } else if has(Attr::Out) || has(Attr::Vertices) || has(Attr::Indices) || has(Attr::Primitives) {
            Mode::Out
        } else {
            Mode::In
        };
        let has_default = variable.is_some_and(|variable| variable.init.is_some());
        Param { name: self.name(decl), ty, mode, is_constexpr: has(Attr::Constexpr), has_default, decl: Some(decl) }
    }

    fn accessor_signature(&mut self, decl: DeclId) -> Signature<'a> {
        let storage = self.signature(self.decls[decl].parent);
        let mut params: SmallVec<[Param<'a>; 8]> = storage.params.into();
        let name = self.name(decl);
        if storage.has_this {
            let writes = matches!(name, "set" | "ref") && !self.has(decl, Attr::NonMutating);
            params[0].mode = match self.this_mode(decl) {
                Mode::In if writes && name == "ref" => Mode::Ref,
                Mode::In if writes => Mode::InOut,
                mode => mode,
            };
        }
        if name != "set" {
            return Signature { params: self.slice(&params), returns_ref: name == "ref", ..storage };
        }
        let written = self.param_syntax(decl).first().map(|syntax| self.text(syntax.name.name));
        params.push(implicit_param(written.unwrap_or("newValue"), storage.result, Mode::In));
        Signature { params: self.slice(&params), result: Ty::VOID, ..storage }
    }

    pub fn accessors(&mut self, storage: DeclId) -> Accessors {
        let mut accessors = Accessors::default();
        for &accessor in self.decls[storage].children {
            match self.name(accessor) {
                "set" => accessors.set = Some(accessor),
                "ref" => accessors.by_ref = Some(accessor),
                _ => accessors.get = Some(accessor),
            }
        }
        accessors
    }

    /// The name and the first number of a struct's `__intrinsic_type`.
    pub(crate) fn intrinsic_type(&self, ty: Ty) -> Option<(&'a str, u64)> {
        let TyKind::Struct(it) = self.kind(ty) else { return None };
        let args = self.modifier(it.decl, Attr::IntrinsicType)?.args;
        let ast::ExprKind::Name(name) = args.first()?.kind else { return None };
        let number = match args.get(1).map(|arg| arg.kind) {
            Some(ast::ExprKind::Int { value, .. }) => value,
            _ => 0,
        };
        Some((self.text(name), number))
    }

    pub(crate) fn is_mesh_output(&self, ty: Ty) -> bool {
        self.intrinsic_type(ty).is_some_and(|(name, _)| name.starts_with("mesh"))
    }

    /// What a `ConstantBuffer`, `TextureBuffer` or `ParameterBlock` holds.
    pub(crate) fn buffer_content(&self, ty: Ty) -> Option<Ty> {
        match (self.intrinsic_type(ty)?, self.kind(ty)) {
            (("buffer", 0..=2), TyKind::Struct(it)) => it.args.first().copied(),
            _ => None,
        }
    }

    /// Whether two functions take the same parameters, with the generic parameters of `other` renamed to those of `decl`.
    pub(crate) fn has_same_params(&mut self, decl: DeclId, other: DeclId) -> bool {
        let identity = self.decls[decl].identity;
        if self.param_syntax(decl).len() != self.param_syntax(other).len()
            || identity.len() != self.decls[other].identity.len()
        {
            return false;
        }
        let (own, theirs) = (self.signature(decl), self.substituted_signature(DeclRef { decl: other, args: identity }));
        let is_same = |(a, b): (&Param<'a>, &Param<'a>)| a.ty == b.ty && (a.mode == Mode::In) == (b.mode == Mode::In);
        own.explicit_params().iter().zip(theirs.explicit_params()).all(is_same)
    }
}

fn implicit_param(name: &str, ty: Ty, mode: Mode) -> Param<'_> {
    Param { name, ty, mode, is_constexpr: false, has_default: false, decl: None }
}
