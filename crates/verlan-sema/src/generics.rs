//! Generic parameters: their constraints, and applying a generic type to arguments.

use smallvec::SmallVec;
use verlan_base::{Diagnostic, Span};
use verlan_syntax::ast::{ConstraintKind, DeclKind};

use crate::decl::Kind;
use crate::entity::Entity;
use crate::ty::{DeclId, DeclRef, PackQuery, Ty, TyKind};
use crate::{Checker, codes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub kind: ConstraintKind,
    pub subject: Ty,
    pub bound: Ty,
    pub optional: bool,
}

impl<'a> Checker<'a> {
    /// The constraints that a declaration puts on its own generic parameters, or on those around it.
    pub(crate) fn constraints(&mut self, decl: DeclId) -> &'a [Constraint] {
        let Some(generics) = self.decls[decl].syntax.generics.filter(|generics| !generics.constraints.is_empty())
        else {
            return &[];
        };
        if self.memos.constraints.get(&decl).is_some_and(Option::is_none) {
            return &[];
        }
        if let Some(&Some(known)) = self.memos.constraints.get(&decl) {
            return known;
        }
        self.memoised(
            decl,
            |memos| &mut memos.constraints,
            &[],
            |checker| {
                let mut list: Vec<Constraint> = Vec::new();
                for syntax in generics.constraints {
                    let (subject, bound) =
                        (checker.generic_argument(&syntax.subject), checker.generic_argument(&syntax.bound));
                    if syntax.kind == ConstraintKind::Conforms {
                        checker.check_bound(bound, syntax.bound.span);
                    } else if syntax.kind == ConstraintKind::Equals && checker.is_interface_value(bound) {
                        checker.error(
                            codes::INVALID_TYPE,
                            syntax.bound.span,
                            "`==` needs a type; for an interface, write `:`",
                        );
                    }
                    list.push(Constraint { kind: syntax.kind, subject, bound, optional: syntax.optional });
                    // Later clauses may name associated types that earlier ones bring.
                    checker.memos.constraints.insert(decl, Some(checker.slice(&list)));
                }
                checker.slice(&list)
            },
        )
    }

    fn check_bound(&mut self, bound: Ty, span: Span) {
        if !matches!(self.kind(bound), TyKind::Interface(_) | TyKind::Conjunction(_) | TyKind::Error) {
            self.error(codes::INVALID_TYPE, span, format!("`{}` is not an interface", self.type_name(bound)));
        }
    }

    /// The constraints in force on `subject`: from where its parameter is declared, and from where we are.
    pub(crate) fn constraints_on(&mut self, subject: Ty, kind: ConstraintKind) -> SmallVec<[Ty; 4]> {
        let mut root = subject;
        while let TyKind::Associated(DeclRef { args: &[.., inner], .. })
        | TyKind::Each(inner)
        | TyKind::PackQuery(_, inner) = self.kind(root)
        {
            root = inner;
        }
        let has_constraints = |scope: &DeclId| self.decls[*scope].syntax.generics.is_some();
        let mut scopes: SmallVec<[DeclId; 4]> = self.ancestors(self.cx.decl).filter(has_constraints).collect();
        if let TyKind::Param(param) = self.kind(root)
            && !scopes.contains(&self.decls[param].parent)
        {
            scopes.push(self.decls[param].parent);
        }
        let mut bounds = SmallVec::new();
        for scope in scopes {
            let matching = self.constraints(scope).iter().filter(|it| it.kind == kind && it.subject == subject);
            bounds.extend(matching.map(|constraint| constraint.bound));
        }
        bounds
    }

    /// What `where` clauses say that a type such as `vector<T, N>` conforms to.
    pub(crate) fn stated_bounds(&mut self, ty: Ty) -> SmallVec<[Ty; 4]> {
        if !self.is_dependent(ty) || self.is_opaque_param(ty) || self.is_core(self.cx.decl) {
            return SmallVec::new();
        }
        self.constraints_on(ty, ConstraintKind::Conforms)
    }

    /// The type that a `where` clause says an associated type is: one in force here, or one on the associated type that
    /// it belongs to.
    pub(crate) fn stated_type(&mut self, associated: Ty) -> Option<Ty> {
        let here = self.constraints_on(associated, ConstraintKind::Equals).first().copied();
        let TyKind::Associated(it) = self.kind(associated) else { return here };
        let TyKind::Associated(owner) = self.kind(*it.args.last()?) else { return here };
        let mut clauses = self.constraints(owner.decl).iter().filter(|clause| clause.kind == ConstraintKind::Equals);
        let is_about_it = |ty| {
            matches!(self.kind(ty), TyKind::Associated(subject)
if subject.decl == it.decl && matches!(subject.args.last().map(|&of| self.kind(of)), Some(TyKind::Associated(of)) if of.decl == owner.decl))
        };
        let clause = clauses.find(|clause| is_about_it(clause.subject));
        here.or_else(|| Some(self.substitute(clause?.bound, owner.args)))
    }

    /// The interfaces that a generic parameter or an associated type is declared to conform to.
    pub(crate) fn declared_bounds(&mut self, ty: Ty) -> SmallVec<[Ty; 4]> {
        let mut bounds = self.constraints_on(ty, ConstraintKind::Conforms);
        match self.kind(ty) {
            TyKind::Param(param) if self.generic_param_syntax(param).is_none() => {
                let owner = self.identity_ref(self.decls[param].parent);
                bounds.push(match self.decls[owner.decl].kind {
                    Kind::Interface => {
                        self.intern(TyKind::Interface(DeclRef { args: &owner.args[..owner.args.len() - 1], ..owner }))
                    }
                    _ => self.declared_type(owner.decl),
                });
            }
            TyKind::Associated(it) => {
                let bases = self.bases(it.decl);
                bounds.extend_from_slice(self.substitute_all(bases, it.args));
                let own = self.intern(TyKind::Associated(self.identity_ref(it.decl)));
                for scope in [it.decl, self.decls[it.decl].parent] {
                    for constraint in self
                        .constraints(scope)
                        .iter()
                        .filter(|it| it.kind == ConstraintKind::Conforms && it.subject == own)
                    {
                        bounds.push(self.substitute(constraint.bound, it.args));
                    }
                }
            }
            TyKind::Each(pack) | TyKind::PackQuery(_, pack) => bounds.extend(self.declared_bounds(pack)),
            TyKind::PackBranch { empty, otherwise, .. } => {
                bounds
                    .extend(self.supertypes(empty).iter().copied().filter(|&bound| self.is_subtype(otherwise, bound)));
            }
            _ => {}
        }
        bounds
    }

    /// Whether this is a compile-time value rather than a type.
    pub(crate) fn is_term(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Int(_) | TyKind::Extent { .. } | TyKind::Arithmetic(..) | TyKind::Specialized(_) => true,
            TyKind::Param(param) => self.is_value_param(param),
            TyKind::PackQuery(PackQuery::Count | PackQuery::IsNonEmpty, _) => true,
            TyKind::Pack(&[inner, ..])
            | TyKind::Each(inner)
            | TyKind::Expand { pattern: inner, .. }
            | TyKind::PackQuery(_, inner) => self.is_term(inner),
            TyKind::Associated(it) => matches!(self.decls[it.decl].syntax.kind, DeclKind::Variable(_)),
            _ => false,
        }
    }

    pub(crate) fn fits_param(&self, param: DeclId, argument: Ty) -> bool {
        let is_same_sort = |item: &Ty| self.is_value_param(param) == self.is_term(*item);
        argument == Ty::ERROR
            || self.is_pack_param(param) == self.is_pack(argument) && self.items_of(argument).iter().all(is_same_sort)
    }

    /// A generic parameter's default, given the arguments before it.
    pub(crate) fn default_argument(&mut self, param: DeclId, earlier: &[Ty]) -> Option<Ty> {
        if self.is_pack_param(param) {
            return Some(self.pack_of(&[]));
        }
        let Some(syntax) = self.generic_param_syntax(param)?.default else {
            return self.tables.order_params.contains(&param).then(|| self.int(0));
        };
        let default = self.within(self.decls[param].parent, |checker| checker.generic_argument(syntax));
        Some(self.substitute(default, earlier))
    }

    pub(crate) fn apply_generic(&mut self, generic: DeclRef<'a>, own: &[Ty], span: Span) -> Entity<'a> {
        if own.contains(&Ty::ERROR) {
            return Entity::Error;
        }
        if self.is_template(generic.decl) {
            return self.apply_template(generic.decl, own, span);
        }
        let own = &self.group_generic_arguments(generic.decl, own);
        let params = self.decls[generic.decl].params;
        let mut args: SmallVec<[Ty; 12]> = generic.args.into();
        for (index, &param) in params.iter().enumerate() {
            match own.get(index).copied().or_else(|| self.default_argument(param, &args)) {
                Some(argument) if self.fits_param(param, argument) && own.len() <= params.len() => args.push(argument),
                argument => {
                    self.report_generic_arguments(generic.decl, own.len(), argument.and(Some(param)), span);
                    return Entity::Error;
                }
            }
        }
        let reference = DeclRef { decl: generic.decl, args: self.slice(&args) };
        if !self.is_core(self.cx.decl) && !args.iter().any(|&argument| self.is_pattern(argument)) {
            self.pending_constraints.push((reference, span, self.cx.decl));
        }
        self.entity_of_decl(reference, None, span)
    }

    #[cold]
    pub(crate) fn report_generic_arguments(&self, generic: DeclId, given: usize, misfit: Option<DeclId>, span: Span) {
        let (name, wanted) = (self.name(generic), self.decls[generic].params.len());
        let message = match misfit.filter(|_| given <= wanted) {
            Some(param) if self.is_value_param(param) => {
                format!("`{}` of `{name}` takes a value, not a type", self.name(param))
            }
            Some(param) => format!("`{}` of `{name}` takes a type, not a value", self.name(param)),
            None => format!("`{name}` has {wanted} generic parameters, but is given {given} arguments"),
        };
        self.report(
            Diagnostic::error(codes::GENERIC_ARGUMENTS, span, message).note(self.span(generic), "it is declared here"),
        );
    }

    /// The first constraint of `decl` that `args` do not meet, substituted.
    pub(crate) fn unmet_constraint(&mut self, decl: DeclId, args: &[Ty]) -> Option<Constraint> {
        self.constraints(decl).iter().filter(|constraint| !constraint.optional).find_map(|constraint| {
            let (subject, bound) = (self.substitute(constraint.subject, args), self.substitute(constraint.bound, args));
            let holds = match constraint.kind {
                ConstraintKind::Conforms => self.is_subtype(subject, bound),
                ConstraintKind::Equals if self.is_pack(bound) => self.is_same_type(subject, bound),
                ConstraintKind::Equals if let TyKind::PackQuery(PackQuery::IsNonEmpty, pack) = self.kind(subject) => {
                    self.is_known_non_empty(pack)
                }
                ConstraintKind::Equals => self.items_of(subject).into_iter().all(|item| match self.kind(item) {
                    TyKind::Expand { pattern, .. } => self.is_same_type(pattern, bound),
                    _ => self.is_same_type(item, bound),
                }),
                ConstraintKind::Converts { implicit } => self.is_convertible(subject, bound, implicit),
            };
            (!holds).then_some(Constraint { subject, bound, ..*constraint })
        })
    }

    /// Equal, or said to be by a `where` clause.
    pub(crate) fn is_same_type(&mut self, a: Ty, b: Ty) -> bool {
        let mut is_stated =
            |a: Ty, b: Ty| self.is_opaque_param(a) && self.constraints_on(a, ConstraintKind::Equals).contains(&b);
        a == b || a == Ty::ERROR || b == Ty::ERROR || is_stated(a, b) || is_stated(b, a)
    }

    pub(crate) fn describe_unmet(&self, constraint: Constraint) -> String {
        let relation = match constraint.kind {
            ConstraintKind::Conforms => "does not conform to",
            ConstraintKind::Equals => "is not",
            ConstraintKind::Converts { .. } => "does not convert to",
        };
        format!("`{}` {relation} `{}`", self.type_name(constraint.subject), self.type_name(constraint.bound))
    }

    pub(crate) fn check_pending_constraints(&mut self) {
        while let Some((reference, span, context)) = self.pending_constraints.pop() {
            if let Some(unmet) =
                self.within(context, |checker| checker.unmet_constraint(reference.decl, reference.args))
            {
                let error = Diagnostic::error(codes::UNMET_CONSTRAINT, span, self.describe_unmet(unmet));
                self.report(
                    error.note(self.span(reference.decl), format!("`{}` requires it", self.name(reference.decl))),
                );
            }
        }
    }
}
