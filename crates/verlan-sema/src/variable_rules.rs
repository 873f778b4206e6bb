//! What a variable's type, keywords and initialiser may be, by where it stands.

use rustc_hash::FxHashSet;
use verlan_base::{Attr, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::Checker;
use crate::decl::Kind;
use crate::operators::is_operator_name;
use crate::tree::{Expr, ExprKind, Storage};
use crate::ty::{DeclId, Ty, TyKind};

impl<'a> Checker<'a> {
    pub(crate) fn variable_fault(&mut self, decl: DeclId) -> Option<(Span, &'static str)> {
        let (variable, is_hlsl) = (self.variable(decl), self.is_hlsl_decl(decl));
        let value = self.initial_value(decl).filter(|_| self.has_default(decl));
        let owner = self.container(decl);
        let (parent, modifiers) = (self.decls[owner].kind, self.decls[decl].syntax.modifiers);
        let has = |attr: Attr| modifiers.iter().any(|modifier| modifier.attr == attr);
        let is_field = self.is_field(decl);
        let is_last = !self.is_unsized(variable.ty)
            || !self.decls[owner].children.iter().any(|&later| later > decl && self.is_field(later));
        let message = match variable.storage {
            _ if variable.ty == Ty::ERROR => return None,
            _ if let Some(message) = self.declarator_fault(self.decls[decl].syntax, variable.ty, is_hlsl) => message,
            _ if matches!(parent, Kind::Interface) && !is_field && variable.storage != Storage::Constant => {
                "a value that an interface requires must be `static const`"
            }
            _ if matches!(parent, Kind::Interface)
                && !is_field
                && value.is_none()
                && !self.is_discrete(variable.ty) =>
            {
                "a constant that an interface requires must be an integer, a `bool` or an enum"
            }
            _ if !is_field && self.variable_syntax(decl)?.bit_width.is_some() => {
                "only a field can have a width in bits"
            }
            _ if is_hlsl && is_field && variable.ty == Ty::STRING && self.block_of(owner).is_none() => {
                "in HLSL only a global can be a string"
            }
            Storage::GroupShared
                if matches!(parent, Kind::Struct) && !has(Attr::Static) && self.block_of(owner).is_none() =>
            {
                "a field cannot be `groupshared`"
            }
            Storage::GroupShared if value.is_some() && !is_hlsl => {
                "a `groupshared` variable cannot have an initialiser"
            }
            Storage::Static | Storage::GroupShared
                if !has(Attr::VkExtBuiltinInput)
                    && !has(Attr::VkExtBuiltinOutput)
                    && !matches!(parent, Kind::Struct)
                    && self.is_unsized(variable.ty) =>
            {
                "only memory that the host provides can hold an array with no length"
            }
            _ if is_field && !matches!(parent, Kind::Struct) => "only a struct can have fields",
            _ if is_field && !is_last => "only the last field can be an array with no length",
            _ if is_field && is_hlsl && value.is_some() && self.block_of(owner).is_none() => {
                "a field cannot have an initialiser in HLSL"
            }
            _ if is_field => return None,
            Storage::Specialization
                if self.as_scalar(variable.ty).is_none() && !matches!(self.kind(variable.ty), TyKind::Enum(_)) =>
            {
                "a specialisation constant must be a scalar"
            }
            Storage::GroupShared if self.function_syntax(owner).is_some() && !has(Attr::Static) => {
                "a `groupshared` variable cannot be local"
            }
            _ if is_hlsl => return None,
            Storage::Constant if value.is_none() && !matches!(parent, Kind::Interface) && !has(Attr::Extern) => {
                "a constant needs a value"
            }
            Storage::Parameter
                if value.is_some() && [Attr::Const, Attr::Constexpr, Attr::Uniform].into_iter().any(has) =>
            {
                "the host gives a shader parameter its value; for a constant, write `static const`"
            }
            Storage::Parameter | Storage::Static
                if (has(Attr::Extern) || has(Attr::Export))
                    && self.as_scalar(variable.ty).is_some()
                    && has(Attr::Static) != has(Attr::Const) =>
            {
                "an `extern` or `export` variable must be `static const`"
            }
            Storage::Constant
                if matches!(parent, Kind::Namespace)
                    && self.numeric(variable.ty).is_some()
                    && self.reads_varying_global(decl) =>
            {
                "a global `static const` cannot depend on what is only known when running; drop the `const`"
            }
            Storage::Constant if value.is_some_and(|value| reads(value, &mut |it| it == decl)) => {
                "this constant depends on itself"
            }
            _ => return None,
        };
        Some((self.span(decl), message))
    }

    /// Whether values of this type can be generic arguments.
    pub(crate) fn is_discrete(&mut self, ty: Ty) -> bool {
        let base = self.enum_base(ty);
        ty == Ty::ERROR || self.is_dependent(ty) || self.as_scalar(base).is_some_and(|scalar| !scalar.is_float())
    }

    /// What is wrong with any variable, field or parameter that has this type and these keywords.
    pub(crate) fn declarator_fault(&mut self, syntax: &ast::Decl<'a>, ty: Ty, is_hlsl: bool) -> Option<&'static str> {
        let has = |attr: Attr| syntax.modifiers.iter().any(|modifier| modifier.attr == attr);
        let ast::DeclKind::Variable(variable) = syntax.kind else { return None };
        let mut element = ty;
        while let TyKind::Array(inner, _) = self.kind(element) {
            element = inner;
            if matches!(self.kind(element), TyKind::Array(_, None)) {
                return Some("only the first length of an array can be left out");
            }
        }
        let is_plain_vector = matches!(self.kind(element), TyKind::Scalar(..) | TyKind::Vector(..));
        let scalar = self.numeric(element).and_then(|numeric| self.as_scalar(numeric.element));
        Some(match () {
            _ if is_operator_name(self.text(syntax.name.name)) => "only a function can have the name of an operator",
            _ if self.is_incomplete(element) => "this type is declared but not defined",
            _ if (has(Attr::Unorm) || has(Attr::Snorm)) && scalar.is_some_and(|it| !it.is_float()) => {
                "`unorm` and `snorm` are for floats"
            }
            _ if is_hlsl && (has(Attr::RowMajor) || has(Attr::ColumnMajor)) && is_plain_vector => {
                "`row_major` and `column_major` are for matrices"
            }
            _ if is_hlsl && has(Attr::GloballyCoherent) && scalar.is_some() => {
                "`globallycoherent` is for resources that can be written"
            }
            _ if is_hlsl && element == Ty::STRING && element != ty => "HLSL has no arrays of strings",
            _ if !is_hlsl
                && (has(Attr::Const) || has(Attr::Constexpr))
                && matches!(variable.ty?.kind, Syntax::PointerTo(_))
                && variable.init.is_none() =>
            {
                "`const` on a pointer is ambiguous; write `Ptr<T, Access.Read>`, or `let`"
            }
            _ => return None,
        })
    }

    pub(crate) fn local_fault(&mut self, syntax: &ast::Decl<'a>, ty: Ty) -> Option<&'static str> {
        let is_hlsl = self.cx.rules.is_hlsl();
        let ast::DeclKind::Variable(variable) = syntax.kind else { return None };
        let is_const = variable.immutable || syntax.modifiers.iter().any(|modifier| modifier.attr == Attr::Const);
        Some(match () {
            _ if self.is_core(self.cx.decl) => return None,
            _ if is_hlsl && ty == Ty::STRING => "in HLSL only a global can be a string",
            _ if is_hlsl && is_const && variable.init.is_none() && self.numeric(ty).is_some() => {
                "a constant needs a value"
            }
            _ if variable.init.is_none() && self.is_unsized(ty) => {
                "a local variable cannot hold an array with no length"
            }
            _ => return self.declarator_fault(syntax, ty, is_hlsl),
        })
    }

    pub(crate) fn parameter_fault(&mut self, param: DeclId) -> Option<&'static str> {
        if (self.has(param, Attr::Out) || self.has(param, Attr::InOut)) && self.has_default(param) {
            return Some("a parameter that is written cannot have a default");
        }
        let ty = self.variable(param).ty;
        if (self.has(param, Attr::Out) || self.has(param, Attr::InOut))
            && matches!(self.kind(ty), TyKind::Struct(_))
            && self.is_unsized(ty)
        {
            return Some("a parameter that is written cannot hold an array with no length");
        }
        self.declarator_fault(self.decls[param].syntax, ty, self.is_hlsl_decl(param))
    }

    /// Whether this is, or ends with, an array of data that has no length.
    pub(crate) fn is_unsized(&mut self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Array(element, None) => self.is_plain_data(element),
            TyKind::Array(element, _) => self.is_unsized(element),
            TyKind::Struct(it) if !self.is_core(it.decl) => {
                self.fields(ty).last().is_some_and(|last| self.is_unsized(last.ty))
            }
            _ => false,
        }
    }

    /// Whether an initialiser reads, itself or through calls, a variable that is no constant.
    fn reads_varying_global(&mut self, constant: DeclId) -> bool {
        let (mut pending, mut seen) = (vec![constant], FxHashSet::default());
        while let Some(decl) = pending.pop() {
            if self.variable_syntax(decl).is_none() {
                self.body(decl);
            } else if self.is_field(decl) {
                if self.block_of(self.container(decl)).is_some() {
                    return true;
                }
            } else if !matches!(self.variable(decl).storage, Storage::Constant | Storage::Specialization) {
                return true;
            }
            pending.extend(self.uses_of(decl).iter().filter_map(|it| it.decl()).filter(|&used| seen.insert(used)));
        }
        false
    }
}

/// Whether a simple expression reads a variable that passes the test. It does not look into calls.
fn reads(value: &Expr<'_>, test: &mut dyn FnMut(DeclId) -> bool) -> bool {
    match value.kind {
        ExprKind::Variable(variable) => test(variable.decl),
        ExprKind::Convert(inner)
        | ExprKind::Unary(_, inner)
        | ExprKind::Field(inner, _)
        | ExprKind::Swizzle(inner, _)
        | ExprKind::Content(inner) => reads(inner, test),
        ExprKind::Binary(_, left, right) => reads(left, test) || reads(right, test),
        _ => false,
    }
}
