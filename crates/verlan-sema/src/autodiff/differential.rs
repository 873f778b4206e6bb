//! Differentiable types, and the `Differential` that a struct gets if it declares none.

use verlan_base::{Attr, Diagnostic};
use verlan_syntax::Name;
use verlan_syntax::ast::{self, DeclKind, Ident};

use super::{Direction, FieldDerivative, Pairing};
use crate::decl::Kind;
use crate::members::Member;
use crate::tree::{Field, Storage, Variable};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

const DIFFERENTIAL: &str = "Differential";
/// The syntax of a field whose type the checker sets.
const UNTYPED: ast::Variable<'static> =
    ast::Variable { ty: None, init: None, bit_width: None, immutable: false, pack_matrix: None };

impl<'a> Checker<'a> {
    pub(super) fn pairing(&mut self, ty: Ty) -> Pairing {
        let is_value = match self.kind(ty) {
            TyKind::Error | TyKind::Void => false,
            TyKind::Scalar(scalar, _) => scalar.is_float(),
            TyKind::Vector(element, _) | TyKind::Matrix(element, ..) => return self.pairing(element),
            TyKind::Array(element, _) => return self.pairing(element),
            TyKind::Tuple(items) => items.iter().any(|&item| self.pairing(item) == Pairing::Value),
            // The library's `max` and `dot` take any numbers, and are differentiated for floats.
            _ if self.is_core(self.cx.decl) && self.numeric(ty).is_some() => true,
            _ => self.conforms_to_core(ty, "IDifferentiable") || self.conforms_to_core(ty, "__Floating"),
        };
        match is_value {
            true => Pairing::Value,
            false if ty != Ty::ERROR && self.conforms_to_core(ty, "IDifferentiablePtrType") => Pairing::Location,
            false => Pairing::None,
        }
    }

    fn conforms_to_core(&mut self, ty: Ty, name: &str) -> bool {
        self.core_interface(name).is_some_and(|interface| self.is_subtype(ty, interface))
    }

    pub(super) fn differential(&mut self, ty: Ty) -> Ty {
        let requirement =
            self.core_decl("IDifferentiable").and_then(|decl| self.declared(decl, self.word(DIFFERENTIAL)).pop());
        requirement.map_or(Ty::ERROR, |decl| self.associated(DeclRef { decl, args: self.slice(&[ty]) }))
    }

    /// `ty.Differential`, where `requirement` is that and the language settles it with no member of `ty`.
    pub(crate) fn built_in_differential(&mut self, requirement: DeclId, ty: Ty) -> Option<Ty> {
        if !self.is_core(requirement) || self.name(requirement) != DIFFERENTIAL {
            return None;
        }
        let kind = match self.kind(ty) {
            TyKind::Interface(_) | TyKind::Conjunction(_) => return Some(ty),
            TyKind::Associated(inner) if inner.decl == requirement => return Some(ty),
            TyKind::Array(element, length) => TyKind::Array(self.differential_by(requirement, element), length),
            TyKind::Tuple(items) => {
                let items: Vec<Ty> = items.iter().map(|&item| self.differential_by(requirement, item)).collect();
                TyKind::Tuple(self.slice(&items))
            }
            _ => return self.numeric(ty).map(|_| ty),
        };
        Some(self.intern(kind))
    }

    fn differential_by(&mut self, requirement: DeclId, part: Ty) -> Ty {
        if self.pairing(part) == Pairing::None && !self.is_dependent(part) {
            return part;
        }
        self.associated(DeclRef { decl: requirement, args: self.slice(&[part]) })
    }

    /// The member `name` of a type that declares none, if that is the `Differential` of a differentiable struct.
    pub(crate) fn synthesized_differential(&mut self, ty: Ty, name: Name) -> Option<Member<'a>> {
        let TyKind::Struct(it) = self.kind(ty) else { return None };
        if self.text(name) != DIFFERENTIAL {
            return None;
        }
        let interface = self.core_interface("IDifferentiable")?;
        let owners: Vec<DeclId> = [it.decl].into_iter().chain(self.tables.conforming_extensions.clone()).collect();
        let (owner, args) = owners.into_iter().find_map(|owner| {
            let args = if owner == it.decl { it.args } else { self.match_extension(owner, ty)? };
            self.bases(owner).iter().any(|&base| self.is_subtype(base, interface)).then_some((owner, args))
        })?;
        let decl = self.memoised(
            owner,
            |memos| &mut memos.derivatives.differentials,
            None,
            |checker| Some(checker.make_differential(owner, name)),
        )?;
        Some(Member { reference: DeclRef { decl, args }, distance: 0 })
    }

    fn make_differential(&mut self, owner: DeclId, name: Name) -> DeclId {
        let own = self.self_type(owner);
        let (name, module) = (Ident { name, span: self.span(owner) }, self.decls[owner].module);
        let modifiers = match self.kind(own) {
            TyKind::Struct(it) => self.access_modifiers(it.decl),
            _ => &[],
        };
        let syntax = ast::Decl { name, modifiers, generics: None, ..*self.decls[owner].syntax };
        let inside = self.add_decl(Kind::Synthetic, name, owner, module);
        let fields = self.fields(own);
        let parts: Vec<(Field<'a>, Ty)> = self.within(inside, |checker| {
            let mut fields = fields.to_vec();
            fields.retain(|&field| checker.is_differentiable_field(field));
            fields.into_iter().map(|field| (field, checker.differential(field.ty))).collect()
        });
        if parts.len() == fields.len() && parts.iter().all(|&(field, ty)| field.ty == ty) {
            let alias = self.add_decl(Kind::Alias, name, owner, module);
            self.decls[alias].syntax = self.alloc(ast::Decl { kind: DeclKind::Module, ..syntax });
            self.memos.types.insert(alias, Some(own));
            return alias;
        }
        let decl = self.add_decl(Kind::Struct, name, owner, module);
        let bases = std::slice::from_ref(self.session.parse_expression("IDifferentiable"));
        self.decls[decl].syntax =
            self.alloc(ast::Decl { kind: DeclKind::Struct { bases, members: Some(&[]), alias: None }, ..syntax });
        let mut children = Vec::new();
        for (field, ty) in parts {
            let name =
                Ident { name: self.word(field.name), span: field.decl.map_or(name.span, |decl| self.span(decl)) };
            let child = self.add_decl(Kind::Variable, name, decl, module);
            let modifiers = field.decl.map_or(modifiers, |decl| self.access_modifiers(decl));
            self.decls[child].syntax =
                self.alloc(ast::Decl { kind: DeclKind::Variable(UNTYPED), name, modifiers, ..syntax });
            self.memos.variables.insert(child, Some(Variable { ty, storage: Storage::Static, order: field.order }));
            self.memos.initializers.insert(child, Some(None));
            self.enter(decl, child);
            children.push(child);
        }
        self.decls[decl].children = self.slice(&children);
        decl
    }

    pub(super) fn is_differentiable_field(&mut self, field: Field<'a>) -> bool {
        field.decl.is_none_or(|decl| !self.is_marked_no_diff(decl)) && self.pairing(field.ty) == Pairing::Value
    }

    pub fn is_differentiable_type(&mut self, ty: Ty) -> bool {
        let scope =
            if let TyKind::Struct(it) | TyKind::Interface(it) = self.kind(ty) { it.decl } else { crate::decl::ROOT };
        self.within(scope, |checker| checker.pairing(ty) == Pairing::Value)
    }

    /// For each field of a struct that the user declared.
    pub fn derivative_fields(&mut self, ty: Ty) -> Option<Vec<FieldDerivative>> {
        let TyKind::Struct(it) = self.kind(ty) else { return None };
        if self.is_core(it.decl) || self.is_lambda(it.decl) {
            return None;
        }
        let fields = self.fields(ty);
        self.within(it.decl, |checker| {
            let differential = (checker.pairing(ty) == Pairing::Value).then(|| checker.differential(ty));
            let targets = differential.map_or(&[][..], |differential| checker.fields(differential));
            let target_of = |&field: &Field<'a>| {
                let name = checker.derivative_member(field);
                match targets.iter().position(|target| target.name == name) {
                    _ if field.decl.is_some_and(|decl| checker.is_marked_no_diff(decl)) => FieldDerivative::Excluded,
                    Some(position) if checker.is_differentiable_field(field) => FieldDerivative::At(position as u32),
                    _ => FieldDerivative::Lost,
                }
            };
            Some(fields.iter().map(target_of).collect())
        })
    }

    /// The `Differential` of a struct with these fields, if it holds more than their derivatives.
    pub fn whole_differential(&mut self, ty: Ty, fields: &[FieldDerivative]) -> Option<Ty> {
        let differential = self.is_differentiable_type(ty).then(|| self.differential(ty))?;
        let held = fields.iter().filter(|field| matches!(field, FieldDerivative::At(_))).count();
        (!matches!(self.kind(differential), TyKind::Struct(_)) || self.fields(differential).len() > held)
            .then_some(differential)
    }

    /// Whether the user gave a differentiable struct its `dzero` or its `dadd`.
    pub fn declares_own(&mut self, ty: Ty, operation: &str) -> bool {
        let TyKind::Struct(it) = self.kind(ty) else { return false };
        self.is_differentiable_type(ty)
            && self.within(it.decl, |checker| {
                let members = checker.members_named(ty, checker.word(operation));
                members.iter().any(|member| !checker.is_core(member.reference.decl))
            })
    }

    /// The name of the field that holds a field's derivative.
    fn derivative_member(&self, field: Field<'a>) -> &'a str {
        let stated = field.decl.and_then(|decl| self.modifier(decl, Attr::DerivativeMember)?.args.first());
        match stated.map(|path| path.kind) {
            Some(ast::ExprKind::Member { name, .. }) => self.text(name.name),
            _ => field.name,
        }
    }

    pub(super) fn check_derivative_member(&mut self, variable: DeclId) {
        if let Some(modifier) = self.modifier(variable, Attr::DerivativeMember).filter(|_| !self.is_field(variable)) {
            self.error(
                codes::INVALID_ATTRIBUTE,
                modifier.span,
                "`[DerivativeMember]` is only for the fields of a struct",
            );
        }
    }

    pub(super) fn check_differentiable_type(&mut self, decl: DeclId) {
        self.check_differentiable_requirements(decl);
        let (ty, inside) = (
            self.self_type(decl),
            self.add_decl(Kind::Synthetic, self.decls[decl].name, decl, self.decls[decl].module),
        );
        self.within(inside, |checker| {
            let Some(interface) = checker.core_interface("IDifferentiable") else { return };
            if !matches!(checker.kind(ty), TyKind::Struct(_))
                || !checker.bases(decl).iter().any(|&base| base != Ty::ERROR && checker.is_subtype(base, interface))
            {
                return;
            }
            let differential = checker.differential(ty);
            if differential == Ty::ERROR || checker.pairing(differential) != Pairing::Value {
                return;
            }
            if checker.differential(differential) != differential {
                let message =
                    format!("`{}` must be its own `Differential`, since it is one", checker.type_name(differential));
                return checker.error(codes::INVALID_DIFFERENTIAL, checker.span(decl), message);
            }
            let targets = checker.fields(differential);
            for &field in checker.fields(ty) {
                let name = checker.derivative_member(field);
                if let Some(member) = field.decl.filter(|_| {
                    checker.is_differentiable_field(field) && targets.iter().all(|target| target.name != name)
                }) {
                    let span = checker
                        .modifier(member, Attr::DerivativeMember)
                        .map_or(checker.span(member), |modifier| modifier.span);
                    let message = format!(
                        "`{}` has no field `{name}` for the derivative of `{}`",
                        checker.type_name(differential),
                        field.name
                    );
                    let error = Diagnostic::error(codes::INVALID_DIFFERENTIAL, span, message);
                    checker.report(
                        error.help("name one with `[DerivativeMember(Differential.field)]`, or mark this `no_diff`"),
                    );
                }
            }
        });
    }

    /// A method that meets a differentiable requirement must be differentiable too.
    fn check_differentiable_requirements(&mut self, decl: DeclId) {
        let interfaces: Vec<Ty> = self.bases(decl).iter().flat_map(|&base| self.supertypes(base)).copied().collect();
        for interface in interfaces {
            let TyKind::Interface(it) = self.kind(interface) else { continue };
            for &requirement in self.decls[it.decl].children {
                let direction = match [Attr::Differentiable, Attr::BackwardDifferentiable, Attr::ForwardDifferentiable]
                    .map(|attr| self.has(requirement, attr))
                {
                    [false, false, false] => continue,
                    [false, false, true] => Direction::Forward,
                    _ => Direction::Backward,
                };
                let own = self.declared(decl, self.decls[requirement].name.name);
                if let [method] = own[..]
                    && matches!(self.decls[method].kind, Kind::Function)
                    && (!self.is_differentiable(method, direction) || self.has_only_backward(method))
                {
                    let message = format!(
                        "`{}` must be differentiable in each mode that `{}` requires",
                        self.name(method),
                        self.name(it.decl)
                    );
                    let error = Diagnostic::error(codes::NOT_DIFFERENTIABLE, self.span(method), message);
                    self.report(
                        error.help(
                            "mark it `[Differentiable]` or `[TreatAsDifferentiable]`, or give it both derivatives",
                        ),
                    );
                }
            }
        }
    }
}
