//! HLSL templates. An instance is the template's syntax declared again, inside a scope that binds the parameters.

use smallvec::SmallVec;
use verlan_base::{Diagnostic, Span};
use verlan_base::{Number, Scalar};
use verlan_syntax::ast::{self, DeclKind, ExprKind as Syntax, GenericParamKind};

use crate::Checker;
use crate::decl::Kind;
use crate::entity::Entity;
use crate::infer::{Bindings, InferenceError, Slot};
use crate::overload::Misfit;
use crate::tree::{Expr, ExprKind};
use crate::ty::{Args, DeclId, DeclRef, Ty, TyKind};

/// How many instances an error names, of those that led to it.
const INSTANTIATION_NOTES: usize = 8;

impl<'a> Checker<'a> {
    /// A template, or a template template parameter.
    pub(crate) fn is_template(&self, decl: DeclId) -> bool {
        matches!(
            self.decls[decl].kind,
            Kind::Template
                | Kind::GenericParam { syntax: Some(ast::GenericParam { kind: GenericParamKind::Template, .. }), .. }
        )
    }

    /// Whether types here are patterns to deduce a template's parameters from.
    pub(crate) fn is_in_pattern(&self) -> bool {
        let scope = &self.decls[self.cx.decl];
        let binds_pattern = |&bound: &DeclId| matches!(self.decls[bound].kind, Kind::Bound { argument, .. } if self.is_pattern(argument));
        matches!(scope.kind, Kind::Template)
            || matches!(scope.kind, Kind::TemplateScope) && scope.children.iter().any(binds_pattern)
    }

    pub(crate) fn is_in_instance(&self) -> bool {
        self.ancestors(self.cx.decl).any(|scope| matches!(self.decls[scope].kind, Kind::TemplateScope))
    }

    pub(crate) fn with_instantiation_notes(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let scopes_around =
            |decl: DeclId| self.ancestors(decl).filter(|&scope| matches!(self.decls[scope].kind, Kind::TemplateScope));
        let requester = |&decl: &DeclId| self.tables.requesters.get(&scopes_around(decl).next()?).copied();
        let mut named = SmallVec::<[DeclId; INSTANTIATION_NOTES]>::new();
        // What a trial reports is nearly always thrown away.
        let most = if self.speculating { 1 } else { INSTANTIATION_NOTES };
        for scope in std::iter::successors(Some(self.cx.decl), requester).flat_map(scopes_around).take(most) {
            if named.contains(&scope) {
                continue;
            }
            named.push(scope);
            let bound = self.decls[scope].children.iter().filter_map(|&param| match self.decls[param].kind {
                Kind::Bound { argument, .. } => Some(format!("{} = {}", self.name(param), self.type_name(argument))),
                _ => None,
            });
            let text =
                format!("in this instance of `{}`, with {}", self.name(scope), bound.collect::<Vec<_>>().join(", "));
            diagnostic = diagnostic.note(self.span(scope), text);
        }
        diagnostic
    }

    /// A scope in which the first parameters of `template` mean `args`. `span` is where the instance was asked for.
    fn bind_template(&mut self, template: DeclId, args: &[Ty], span: Span) -> DeclId {
        let data = self.decls[template];
        self.bind_params(
            data.params.iter().filter_map(|&param| self.generic_param_syntax(param)).collect(),
            args,
            template,
            data.parent,
            span,
        )
    }

    pub(crate) fn bind_params(
        &mut self,
        params: SmallVec<[&'a ast::GenericParam<'a>; 4]>,
        args: &[Ty],
        template: DeclId,
        parent: DeclId,
        span: Span,
    ) -> DeclId {
        let data = self.decls[template];
        let scope = self.add_decl(Kind::TemplateScope, ast::Ident { span, ..data.name }, parent, data.module);
        self.decls[scope].position = data.position;
        self.tables.requesters.insert(scope, self.cx.decl);
        let mut bound = SmallVec::<[DeclId; 4]>::new();
        for (param, &argument) in params.into_iter().zip(args) {
            let ty = match param.kind {
                GenericParamKind::Value(Some(ty)) => Some(self.within(scope, |checker| checker.resolve_type(ty))),
                GenericParamKind::Value(None) => Some(Ty::INT),
                _ => None,
            };
            let decl = self.add_decl(Kind::Bound { argument, ty }, param.name, scope, data.module);
            self.enter(scope, decl);
            bound.push(decl);
        }
        self.decls[scope].children = self.slice(&bound);
        scope
    }

    /// Fills the unknown arguments from defaults, which may come from any declaration of the template.
    fn complete_arguments(&mut self, template: DeclId, known: &[Option<Ty>], span: Span) -> Result<Args<'a>, DeclId> {
        let data = self.decls[template];
        let mut args: SmallVec<[Ty; 8]> = SmallVec::new();
        for (index, &param) in data.params.iter().enumerate() {
            let argument = match known.get(index).copied().flatten() {
                Some(argument) => argument,
                None => {
                    let earlier = self
                        .declared(data.parent, data.name.name)
                        .into_iter()
                        .filter(|&other| !self.is_function(other));
                    let default_of = |decl: DeclId| {
                        Some((decl, self.generic_param_syntax(*self.decls[decl].params.get(index)?)?.default?))
                    };
                    let (owner, default) =
                        std::iter::once(template).chain(earlier).find_map(default_of).ok_or(param)?;
                    let scope = self.bind_template(owner, &args, span);
                    self.within(scope, |checker| checker.template_arguments(std::slice::from_ref(default))[0])
                }
            };
            args.push(self.normalized_argument(template, &args, argument));
        }
        Ok(self.slice(&args))
    }

    /// The argument after `earlier`, converted to its parameter's type: `-1` and `0xffffffff` are the same `uint`.
    fn normalized_argument(&mut self, template: DeclId, earlier: &[Ty], argument: Ty) -> Ty {
        let params = self.decls[template].params;
        let Some(value) = self.as_int(argument) else { return self.settled(argument) };
        let ty = match self.generic_param_syntax(params[earlier.len()]).map(|param| param.kind) {
            Some(GenericParamKind::Value(Some(&ast::Expr { kind: Syntax::Name(name), .. }))) => {
                let named = params.iter().zip(earlier).find(|&(&param, _)| self.decls[param].name.name == name);
                named.map(|(_, &ty)| ty).or_else(|| self.scalar_named(self.text(name)))
            }
            _ => None,
        };
        let scalar = ty.and_then(|ty| self.as_scalar(ty)).unwrap_or(Scalar::I64);
        self.int(Number::from_int(Scalar::I64, value.into()).convert(scalar).to_int() as i64)
    }

    /// `Name<args>` for a class, alias or variable template.
    pub(crate) fn apply_template(&mut self, template: DeclId, own: &[Ty], span: Span) -> Entity<'a> {
        let params = self.decls[template].params;
        if self.generic_param_syntax(template).is_some() || own.iter().any(|&argument| self.is_pattern(argument)) {
            return self.template_pattern(template, own, span);
        }
        let misfit = params
            .iter()
            .zip(own)
            .find(|&(&param, &argument)| !self.fits_param(param, argument))
            .map(|(&param, _)| param);
        let known: SmallVec<[Option<Ty>; 8]> = own.iter().copied().map(Some).collect();
        let args = match self.complete_arguments(template, &known, span) {
            Ok(args) if args.contains(&Ty::ERROR) => return Entity::Error,
            Ok(args) if misfit.is_none() && own.len() <= params.len() => args,
            _ => {
                self.report_generic_arguments(template, own.len(), misfit, span);
                return Entity::Error;
            }
        };
        if self.is_too_deep(span) {
            return Entity::Error;
        }
        if let DeclKind::Alias { ty } = self.decls[template].syntax.kind {
            // Not memoised: a failure here must count against whoever is trying a substitution.
            let scope = self.bind_template(template, args, span);
            return Entity::Type(self.within(scope, |checker| checker.ordered_type(ty)));
        }
        let instance = self.instance_of(DeclRef { decl: template, args }, span);
        self.entity_of_decl(self.identity_ref(instance), None, span)
    }

    /// Whether a type mentions a parameter of a template, rather than of a Slang generic.
    pub(crate) fn is_pattern(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            _ if !self.is_dependent(ty) => false,
            TyKind::Param(param) => matches!(self.decls[self.decls[param].parent].kind, Kind::Template),
            TyKind::Undeduced => true,
            kind => crate::types::operands(kind).into_iter().any(|part| self.is_pattern(part)),
        }
    }

    /// A template applied to another's parameters. It is only ever matched against, to deduce them.
    fn template_pattern(&mut self, template: DeclId, own: &[Ty], span: Span) -> Entity<'a> {
        Entity::Type(match self.decls[template].syntax.kind {
            DeclKind::Alias { ty } => {
                let known: SmallVec<[Option<Ty>; 8]> = own.iter().copied().map(Some).collect();
                let Ok(args) = self.complete_arguments(template, &known, span) else { return Entity::Error };
                let scope = self.bind_template(template, args, span);
                self.within(scope, |checker| checker.resolve_type(ty))
            }
            DeclKind::Variable(_) => return Entity::Error,
            _ if own.is_empty() => self.intern(TyKind::Param(template)),
            _ => self.intern(TyKind::Struct(DeclRef { decl: template, args: self.slice(own) })),
        })
    }

    fn instance_of(&mut self, key: DeclRef<'a>, span: Span) -> DeclId {
        if let Some(&Some(known)) = self.tables.instances.get(&key) {
            return known;
        }
        let (definition, args) = self.best_specialization(key, span).unwrap_or((key.decl, key.args));
        let instance = self.declare_instance(definition, args, span);
        self.tables.instances.insert(key, Some(instance));
        self.tables.origins.insert(instance, key);
        self.pending_instances.push(instance);
        instance
    }

    fn declare_instance(&mut self, template: DeclId, args: &[Ty], span: Span) -> DeclId {
        let scope = self.bind_template(template, args, span);
        self.declare_unnamed(self.decls[template].syntax, scope, self.decls[template].module, false)
    }

    fn specializations_of(&self, template: DeclId) -> Vec<DeclId> {
        let data = &self.decls[template];
        self.tables.specializations.get(&(data.parent, data.name.name)).cloned().unwrap_or_default()
    }

    fn specialization_syntax(&self, specialization: DeclId) -> &'a [ast::Expr<'a>] {
        self.decls[specialization].syntax.generics.and_then(|generics| generics.specialization).unwrap_or_default()
    }

    /// A specialisation's arguments in terms of its own parameters.
    fn specialization_patterns(&mut self, specialization: DeclId) -> SmallVec<[Ty; 10]> {
        let syntax = self.specialization_syntax(specialization);
        self.speculate(|checker| checker.within(specialization, |checker| checker.template_arguments(syntax))).0
    }

    fn deduce_specialization(&mut self, specialization: DeclId, actual: &[Ty]) -> Option<SmallVec<[Ty; 8]>> {
        let patterns = self.specialization_patterns(specialization);
        let mut bindings = Bindings::new(self, specialization, &[]);
        self.unify_all(&patterns, actual, &mut bindings, false);
        bindings.slots.iter().map(|slot| slot.ty()).collect()
    }

    fn best_specialization(&mut self, key: DeclRef<'a>, span: Span) -> Option<(DeclId, Args<'a>)> {
        let mut best: Option<(DeclId, Args<'a>)> = None;
        for candidate in self.specializations_of(key.decl) {
            let Some(deduced) = self.deduce_specialization(candidate, key.args) else { continue };
            let (syntax, scope) =
                (self.specialization_syntax(candidate), self.bind_template(candidate, &deduced, span));
            let written = self.attempt(|checker| {
                let known: SmallVec<[_; 8]> =
                    checker.within(scope, |checker| checker.template_arguments(syntax)).into_iter().map(Some).collect();
                checker.complete_arguments(key.decl, &known, span).ok()
            });
            if written.flatten() == Some(key.args)
                && best.is_none_or(|(other, _)| self.is_as_specialized(candidate, other))
            {
                best = Some((candidate, self.slice(&deduced)));
            }
        }
        best
    }

    fn is_as_specialized(&mut self, candidate: DeclId, other: DeclId) -> bool {
        let own = self.specialization_patterns(candidate);
        let Some(deduced) = self.deduce_specialization(other, &own) else {
            return self.decls[candidate].params.is_empty();
        };
        let theirs = self.specialization_patterns(other);
        theirs.iter().zip(&own).all(|(&pattern, &actual)| self.is_covered(pattern, &deduced, actual))
    }

    /// Whether `pattern`, given its parameters, is `actual` wherever it says anything.
    pub(crate) fn is_covered(&mut self, pattern: Ty, deduced: &[Ty], actual: Ty) -> bool {
        let origin = |it: DeclRef<'a>| self.tables.origins.get(&it.decl).copied().unwrap_or(it);
        match (self.kind(pattern), self.kind(actual)) {
            (TyKind::Undeduced, _) => true,
            (TyKind::Struct(a), TyKind::Struct(b))
                if self.is_template(a.decl)
                    && let b = origin(b) =>
            {
                let is_same_template = a.decl == b.decl || self.generic_param_syntax(a.decl).is_some();
                is_same_template
                    && a.args.iter().zip(b.args).all(|(&pattern, &actual)| self.is_covered(pattern, deduced, actual))
            }
            _ => self.substitute(pattern, deduced) == actual,
        }
    }

    /// The instance of a function template for a call. If its signature does not check, it is no candidate.
    pub(crate) fn deduce_function(
        &mut self,
        template: DeclId,
        explicit: Option<Args<'a>>,
        args: &[Expr<'a>],
    ) -> Result<DeclRef<'a>, Misfit> {
        let span = args.first().map_or(self.span(template), |arg| arg.span);
        let bindings = self.deduce_from_arguments(template, explicit.unwrap_or_default(), args)?;
        let known: SmallVec<[Option<Ty>; 8]> = bindings.slots.iter().map(|slot| slot.ty()).collect();
        let all = self
            .attempt(|checker| checker.complete_arguments(template, &known, span))
            .ok_or(Misfit::GenericArguments)?;
        let key =
            DeclRef { decl: template, args: all.map_err(|param| Misfit::Inference(InferenceError::Unknown(param)))? };
        let instance = match self.tables.instances.get(&key) {
            Some(&known) => known,
            None => {
                let instance = self.function_instance(key, span);
                self.tables.instances.insert(key, instance);
                instance
            }
        };
        instance.map(|instance| self.identity_ref(instance)).ok_or(Misfit::GenericArguments)
    }

    fn deduce_from_arguments(
        &mut self,
        template: DeclId,
        explicit: &[Ty],
        args: &[Expr<'a>],
    ) -> Result<Bindings<'a>, Misfit> {
        if !self.memos.signatures.contains_key(&template) {
            let (pattern, _) =
                self.speculate(|checker| checker.within(template, |checker| checker.resolve_signature(template)));
            self.memos.signatures.insert(template, Some(pattern));
        }
        self.bind_arguments(DeclRef { decl: template, args: &[] }, explicit, args)
    }

    fn function_instance(&mut self, key: DeclRef<'a>, span: Span) -> Option<DeclId> {
        if key.args.contains(&Ty::ERROR) {
            return None;
        }
        let (instance, signature) = self.attempt(|checker| {
            let instance = checker.declare_instance(key.decl, key.args, span);
            (instance, checker.within(instance, |checker| checker.resolve_signature(instance)))
        })?;
        if signature.result == Ty::ERROR || signature.params.iter().any(|param| param.ty == Ty::ERROR) {
            return None;
        }
        self.memos.signatures.insert(instance, Some(signature));
        self.tables.origins.insert(instance, key);
        let specialized = self.specializations_of(key.decl).into_iter().find_map(|candidate| {
            let written = self.specialization_patterns(candidate);
            let other = key.args.starts_with(&written).then(|| self.declare_instance(candidate, &[], span))?;
            let params = self.signature(other).explicit_params();
            let stand_ins: Vec<_> =
                params.iter().map(|param| Expr { kind: ExprKind::Default, ty: param.ty, span }).collect();
            let deduced = self.deduce_from_arguments(key.decl, &written, &stand_ins).ok()?;
            let agrees = deduced
                .slots
                .iter()
                .zip(key.args)
                .all(|(slot, &argument)| *slot == Slot::Unknown || slot.ty() == Some(argument));
            (agrees && self.has_same_params(instance, other)).then_some(other)
        });
        Some(specialized.unwrap_or(instance))
    }
}
