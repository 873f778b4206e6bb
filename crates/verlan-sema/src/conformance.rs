//! Finds what satisfies a requirement of an interface, one requirement at a time.
//!
//! A requirement is satisfied if a body that forwards to the type's member of that name would check. That one rule
//! covers conversions, default arguments, fields as properties, and built-in operations.

use smallvec::SmallVec;
use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::ast::{self, DeclKind, Ident};

use crate::context::plain;
use crate::decl::{Kind, ROOT};
use crate::entity::{Entity, Overloads};
use crate::expr::Values;
use crate::members::Member;
use crate::modules::ModuleId;
use crate::tree::Storage;
use crate::tree::{Body, Expr, ExprKind, Mode, Param, Signature, Stmt, StmtKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// For a member of an interface: the position of `This` among the arguments, and it.
    pub fn receiver(&mut self, member: DeclRef<'a>) -> Option<(usize, Ty)> {
        // A method's derivative takes its object as a pair, which tells nothing of `This`.
        if self.derivation(member.decl).is_some_and(|it| self.signature(it.original).has_this) {
            return None;
        }
        let mut owner = self.decls[member.decl].parent;
        if matches!(self.decls[member.decl].kind, Kind::Accessor) {
            owner = self.decls[owner].parent;
        }
        let position =
            matches!(self.decls[owner].kind, Kind::Interface).then(|| self.decls[owner].identity.len() - 1)?;
        Some((position, *member.args.get(position)?))
    }

    /// What a requirement is for a concrete type, or what defines a prototype. All else is unchanged.
    pub fn implementation(&mut self, reference: DeclRef<'a>) -> DeclRef<'a> {
        if let Some(&decl) = self.tables.replacements.get(&reference.decl).filter(|&&it| self.is_function(it)) {
            return DeclRef { decl, ..reference };
        }
        let receiver = self.receiver(reference).map(|(_, ty)| ty);
        let is_prototype = self.function_syntax(reference.decl).is_some_and(|function| function.body.is_none());
        if self.derivation(reference.decl).is_some() {
            return reference;
        }
        let is_linked = self.has(reference.decl, Attr::Extern) || is_prototype && !self.is_core(reference.decl);
        if receiver.map_or(!is_linked, |ty| self.is_abstract(ty) || ty == Ty::ERROR) {
            return reference;
        }
        if let Some(&known) = self.memos.implementations.get(&reference) {
            return known;
        }
        self.memos.implementations.insert(reference, reference);
        let found = match receiver {
            Some(ty) => self.satisfy(reference, ty).unwrap_or_else(|| {
                self.report_missing(reference.decl, ty, self.type_span(ty));
                reference
            }),
            None => self.definition_of(reference),
        };
        self.memos.implementations.insert(reference, found);
        found
    }

    fn type_span(&self, ty: Ty) -> Span {
        match self.kind(ty) {
            TyKind::Struct(it) | TyKind::Enum(it) => self.span(it.decl),
            _ => Span::NONE,
        }
    }

    fn definition_of(&mut self, prototype: DeclRef<'a>) -> DeclRef<'a> {
        if let Some(decl) = self.exported_for(prototype.decl) {
            return DeclRef { decl, ..prototype };
        }
        if let Some(decl) = self.template_definition(prototype.decl) {
            return DeclRef { decl, ..prototype };
        }
        let data = self.decls[prototype.decl];
        let mut others = self.declared(data.parent, data.name.name);
        others.extend(self.tables.out_of_line.get(&data.name.name).into_iter().flatten().copied());
        let definition = others.into_iter().find(|&other| {
            self.decls[other].parent == data.parent
                && !matches!(self.decls[other].kind, Kind::Template)
                && self.function_syntax(other).is_some_and(|function| function.body.is_some())
                && self.has_same_params(prototype.decl, other)
        });
        DeclRef { decl: definition.unwrap_or(prototype.decl), ..prototype }
    }

    /// Whether this is an `extern struct` that no module defines.
    pub fn is_unlinked(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Struct(it) if self.has(it.decl, Attr::Extern)
&& matches!(self.decls[it.decl].syntax.kind, DeclKind::Struct { members: None, .. }))
    }

    /// The `export` that replaces an `extern` function or constant, even one that has a default.
    fn exported_for(&mut self, external: DeclId) -> Option<DeclId> {
        let data = self.decls[external];
        self.declared(data.parent, data.name.name).into_iter().find(|&other| {
            self.has(external, Attr::Extern)
                && self.has(other, Attr::Export)
                && self.is_function(other) == self.is_function(external)
                && (!self.is_function(other) || self.has_same_params(external, other))
        })
    }

    fn satisfy(&mut self, requirement: DeclRef<'a>, ty: Ty) -> Option<DeclRef<'a>> {
        let name = self.decls[requirement.decl].name;
        if matches!(self.decls[requirement.decl].kind, Kind::Variable) {
            let member = self.within(ROOT, |checker| checker.members_named(ty, name.name)).first()?.reference;
            return (matches!(self.decls[member.decl].kind, Kind::Variable) && !self.is_field(member.decl))
                .then_some(member);
        }
        let name = Ident { span: self.type_span(ty), ..name };
        let forwarder = self.add_decl(Kind::Synthetic, name, ROOT, ModuleId::CORE);
        let Some((signature, body)) = self.forwarder(forwarder, requirement, ty) else {
            return self.has_default(requirement.decl).then_some(requirement);
        };
        if let [Stmt { kind: StmtKind::Return(Some(call)) | StmtKind::Expr(call), .. }] = body.stmts
            && let ExprKind::Call { callee: &callee, .. } = call.kind
            && let direct = self.substituted_signature(callee)
            && (callee == requirement || is_interchangeable(signature, direct))
        {
            return Some(if callee == requirement { callee } else { self.implementation(callee) });
        }
        if let [Stmt { kind: StmtKind::Return(Some(access)) | StmtKind::Expr(access), .. }] = body.stmts
            && let ExprKind::Accessor { storage, .. }
            | ExprKind::Assign(&Expr { kind: ExprKind::Accessor { storage, .. }, .. }, _) = access.kind
            && storage.decl == self.decls[requirement.decl].parent
        {
            return Some(requirement);
        }
        Some(self.define_synthetic(forwarder, signature, body))
    }

    /// Gives a `Synthetic` declaration its signature and code.
    pub(crate) fn define_synthetic(&mut self, decl: DeclId, signature: Signature<'a>, body: Body<'a>) -> DeclRef<'a> {
        self.memos.signatures.insert(decl, Some(signature));
        self.memos.bodies.insert(decl, Some(Some(body)));
        self.identity_ref(decl)
    }

    fn forwarder(&mut self, decl: DeclId, requirement: DeclRef<'a>, ty: Ty) -> Option<(Signature<'a>, Body<'a>)> {
        let span = self.span(decl);
        self.attempt(|checker| {
            checker.within(decl, |checker| {
                let signature = checker.substituted_signature(requirement);
                let params = checker.declare_params(signature, span);
                let value = checker.forward(requirement, ty, signature, &params, span);
                checker.check_directions(signature, &value);
                let kind = match signature.result {
                    Ty::VOID
                        if value.ty != Ty::VOID && matches!(checker.decls[requirement.decl].kind, Kind::Function) =>
                    {
                        StmtKind::Expr(checker.alloc(checker.fail(
                            codes::TYPE_MISMATCH,
                            span,
                            "the result would be lost",
                        )))
                    }
                    Ty::VOID => StmtKind::Expr(checker.alloc(value)),
                    result => {
                        let value = checker.coerce(value, result);
                        StmtKind::Return(Some(checker.alloc(value)))
                    }
                };
                (signature, checker.finish_body(&[plain(kind, span)]))
            })
        })
    }

    /// A body can hand its own copy of an `in` parameter to an `out` one, but the two functions do not then agree.
    fn check_directions(&mut self, required: Signature<'a>, call: &Expr<'a>) {
        let ExprKind::Call { callee, .. } = call.kind else { return };
        let writes = |param: &Param<'a>| !matches!(param.mode, Mode::In | Mode::ConstRef);
        let mut pairs = required.explicit_params().iter().zip(self.signature(callee.decl).explicit_params());
        if pairs.any(|(required, given)| writes(required) != writes(given) && required.mode != Mode::InOut) {
            self.error(codes::MISSING_REQUIREMENT, call.span, "the directions of the parameters differ");
        }
    }

    fn forward(
        &mut self,
        requirement: DeclRef<'a>,
        ty: Ty,
        signature: Signature<'a>,
        params: &[Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let data = self.decls[requirement.decl];
        let (this, args) = params.split_at(usize::from(signature.has_this));
        let mut items = Values::new();
        args.iter().for_each(|&arg| self.push_items(arg, &mut items));
        let args = &items[..];
        let base = this.first().map_or(Entity::Type(ty), |&this| Entity::Value(this));
        match data.kind {
            Kind::Constructor => self.construct(ty, args, span),
            Kind::Accessor => {
                let (indices, new_value) =
                    args.split_at(args.len() - usize::from(self.name(requirement.decl) == "set"));
                let place = match (self.decls[data.parent].kind, this) {
                    (Kind::Subscript, &[this]) => self.subscript(this, indices, span),
                    _ => {
                        let member = self.member(base, Ident { span, ..self.decls[data.parent].name }, span);
                        self.expect_value(member, span)
                    }
                };
                new_value.first().map_or(place, |&value| self.assign(place, value, span))
            }
            _ => match self.member(base, Ident { span, ..data.name }, span) {
                Entity::Overloads(overloads) => {
                    let own = &requirement.args[requirement.args.len() - data.params.len()..];
                    self.call_overloads(
                        Overloads { explicit: (!own.is_empty()).then_some(own), ..overloads },
                        args,
                        span,
                    )
                }
                other => self.call_entity(other, args, span, span),
            },
        }
    }

    /// An associated type or constant, resolved if the conforming type is known.
    pub(crate) fn associated(&mut self, requirement: DeclRef<'a>) -> Ty {
        let ty = requirement.args.last().copied().unwrap_or(Ty::ERROR);
        if let Some(differential) = self.built_in_differential(requirement.decl, ty) {
            return differential;
        }
        if self.is_abstract(ty) || ty == Ty::ERROR {
            let open = self.intern(TyKind::Associated(requirement));
            return self.stated_type(open).unwrap_or(open);
        }
        self.find_associated(requirement, ty).unwrap_or_else(|| {
            self.report_missing(requirement.decl, ty, self.type_span(ty));
            Ty::ERROR
        })
    }

    fn find_associated(&mut self, requirement: DeclRef<'a>, ty: Ty) -> Option<Ty> {
        let name = self.decls[requirement.decl].name;
        if matches!(self.decls[requirement.decl].kind, Kind::Variable) {
            let constant = self.evaluate_variable(requirement)?;
            return self.constant_term(constant);
        }
        let members = self.members_named(ty, name.name);
        let member = self.declared_for(members, requirement).or(members.first())?.reference;
        let is_plain_type = matches!(self.decls[member.decl].kind, Kind::Alias | Kind::Struct | Kind::Enum)
            && self.decls[member.decl].params.is_empty();
        let entity = is_plain_type.then(|| self.entity_of_decl(member, None, name.span))?;
        Some(self.expect_type(entity, name.span))
    }

    /// Of several members, the one beside the conformance to the requirement's own instance of a generic interface.
    fn declared_for(&mut self, members: &'a [Member<'a>], requirement: DeclRef<'a>) -> Option<&'a Member<'a>> {
        let (_, args) = requirement.args.split_last().filter(|_| members.len() > 1)?;
        let interface = self.intern(TyKind::Interface(DeclRef { decl: self.decls[requirement.decl].parent, args }));
        members.iter().find(|member| {
            let bases = self.bases(self.decls[member.reference.decl].parent);
            self.substitute_all(bases, member.reference.args).iter().any(|&base| self.is_subtype(base, interface))
        })
    }

    #[cold]
    fn report_missing(&self, requirement: DeclId, ty: Ty, span: Span) {
        let is_accessor = matches!(self.decls[requirement].kind, Kind::Accessor);
        let member = if is_accessor { self.decls[requirement].parent } else { requirement };
        let (name, interface) = (self.name(member), self.name(self.decls[member].parent));
        let message = format!("`{}` has no `{name}` that fits the interface `{interface}`", self.type_name(ty));
        self.report(
            Diagnostic::error(codes::MISSING_REQUIREMENT, span, message).note(self.span(member), "this is required"),
        );
    }

    /// Checks every requirement that a struct, an enum or an extension takes on.
    pub(crate) fn check_conformances(&mut self, decl: DeclId) {
        if self.base_syntax(decl).is_empty() || self.has(decl, Attr::Extern) {
            return;
        }
        let (ty, span) = (self.self_type(decl), self.base_syntax(decl)[0].span);
        let mut interfaces: Vec<Ty> = Vec::new();
        for &base in self.bases(decl) {
            if matches!(self.kind(base), TyKind::Interface(_) | TyKind::Conjunction(_)) {
                interfaces.extend(self.supertypes(base));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        interfaces.retain(|&interface| seen.insert(interface));
        for interface in interfaces {
            let TyKind::Interface(it) = self.kind(interface) else { continue };
            let args = self.append(it.args, ty);
            for &member in self.decls[it.decl].children {
                if !self.meets(decl, DeclRef { decl: member, args }, ty) {
                    // The member that was meant to satisfy it is the likelier fault.
                    let meant = self.declared(decl, self.decls[member].name.name);
                    self.report_missing(member, ty, if let [only] = meant[..] { self.span(only) } else { span });
                } else if let [only] = self.declared(decl, self.decls[member].name.name)[..] {
                    self.check_meets_capabilities(member, only);
                }
            }
        }
    }

    fn meets(&mut self, conformer: DeclId, requirement: DeclRef<'a>, ty: Ty) -> bool {
        let data = self.decls[requirement.decl];
        if self.has_default(requirement.decl) {
            return true;
        }
        let own = &data.identity[requirement.args.len()..];
        let args = self.slice(&[requirement.args, own].concat());
        match data.kind {
            Kind::AssociatedType => self.within(conformer, |checker| {
                let Some(found) = checker.find_associated(requirement, ty) else { return false };
                let bounds = checker.bases(requirement.decl);
                checker.substitute_all(bounds, args).iter().all(|&bound| checker.is_subtype(found, bound))
                    && checker.unmet_constraint(requirement.decl, args).is_none()
            }),
            Kind::Variable => self.satisfy(requirement, ty).is_some_and(|found| {
                let [required, given] = [requirement.decl, found.decl].map(|decl| self.variable(decl));
                let (wanted, actual) = (self.substitute(required.ty, args), self.substitute(given.ty, found.args));
                given.storage == Storage::Constant
                    && (self.is_discrete(given.ty) || self.is_dependent(required.ty))
                    && self.is_same_type(actual, wanted)
            }),
            Kind::Subscript | Kind::Property => {
                data.children.iter().all(|&accessor| self.meets(conformer, DeclRef { decl: accessor, args }, ty))
            }
            _ => {
                let trial = self.add_decl(Kind::Synthetic, data.name, conformer, ModuleId::CORE);
                // Constraints that speak of the interface's own parameters hold only for it, so then only the name is checked.
                let outer = &data.identity[..requirement.args.len()];
                let mut stated = self.constraints(requirement.decl).iter().flat_map(|it| [it.subject, it.bound]);
                let speaks_of_outer = stated.any(|ty| {
                    outer
                        .iter()
                        .any(|&param| matches!(self.kind(param), TyKind::Param(param) if self.mentions(ty, param)))
                });
                let has_own_clauses = self.constraints(requirement.decl).iter().any(|it| {
                    it.kind != ast::ConstraintKind::Conforms || !matches!(self.kind(it.subject), TyKind::Param(_))
                });
                (speaks_of_outer || has_own_clauses || self.is_core(requirement.decl) && !own.is_empty())
                    && !self.members_named(ty, data.name.name).is_empty()
                    || self.forwarder(trial, DeclRef { decl: requirement.decl, args }, ty).is_some()
            }
        }
    }

    /// The types that `-conformance` names for an interface, with their ids, and the exported ones that conform. If it
    /// names none: all of the users' types that conform and have no generic parameters.
    pub fn conformers(&mut self, interface: Ty) -> Vec<(Ty, Option<u32>)> {
        let mut found = self.requested_conformances(interface);
        let is_requested = !found.is_empty();
        for decl in self.decls.ids() {
            let data = self.decls[decl];
            let is_candidate = match data.kind {
                Kind::Struct | Kind::Enum => data.identity.is_empty(),
                Kind::Extension => data.identity.len() == 1,
                _ => false,
            };
            let is_wanted = !is_requested || self.has(decl, Attr::Export);
            if is_candidate && is_wanted && !self.is_core(decl) && !self.base_syntax(decl).is_empty() {
                let ty = self.self_type(decl);
                if !self.is_dependent(ty)
                    && self.is_subtype(ty, interface)
                    && found.iter().all(|&(other, _)| other != ty)
                {
                    found.push((ty, None));
                }
            }
        }
        found
    }

    /// A type that the command line names, which any module of the program may declare.
    fn type_in_any_module(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        let resolve = |checker: &mut Self| checker.resolve_type(syntax);
        let mut modules = self.modules.ids();
        let found = modules.find_map(|module| self.attempt(|checker| checker.within_module(module, resolve)));
        found.unwrap_or_else(|| self.within_program(resolve))
    }

    fn requested_conformances(&mut self, interface: Ty) -> Vec<(Ty, Option<u32>)> {
        let mut found = Vec::new();
        for request in &self.options().source.conformances {
            let (pair, id) =
                request.split_once('=').map_or((request.as_str(), None), |(pair, id)| (pair, id.trim().parse().ok()));
            let (ty, bound) = pair.rsplit_once(':').unwrap_or((pair, ""));
            let [ty, bound] = [ty, bound].map(|text| {
                let syntax = self.session.parse_expression(text);
                self.type_in_any_module(syntax)
            });
            if ty != Ty::ERROR && self.is_subtype(bound, interface) {
                found.push((ty, id));
            }
        }
        found
    }
}

fn is_interchangeable(a: Signature<'_>, b: Signature<'_>) -> bool {
    let shape = |signature: Signature<'_>| -> SmallVec<[(Ty, Mode); 8]> {
        signature.params.iter().map(|param| (param.ty, param.mode)).collect()
    };
    a.result == b.result
        && a.throws == b.throws
        && a.has_this == b.has_this
        && a.returns_ref == b.returns_ref
        && shape(a) == shape(b)
}
