//! Tells the IR's differentiation what the source says, and lowers the functions that it will call.

mod maths;
mod types;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use verlan_base::Attr;
use verlan_ir::autodiff::{Derivatives, Direction, Marker, Pairing, Parameter, Request, Storage, Treatment};
use verlan_ir::function::Inlining;
use verlan_ir::{FunctionId, Op, Space, Type, Value};
use verlan_sema::autodiff::{Derivation, Replacement};
use verlan_sema::tree::Mode;
use verlan_sema::ty::{DeclRef, Ty, TyKind};

use crate::Lowering;
use crate::call::{Argument, Arguments};
use crate::instance::{Instance, Passed};
use crate::report::Lowered;

#[derive(Default)]
pub(crate) struct Differentiation<'a> {
    pub derivatives: Derivatives,
    /// The types that `derivatives` knows of.
    described: FxHashSet<Ty>,
    /// The instances that have no treatment yet. They get one only if the program takes a derivative.
    untreated: Vec<(FunctionId, Instance<'a>)>,
}

impl<'a> Differentiation<'a> {
    pub fn is_needed(&self) -> bool {
        !self.derivatives.requests.is_empty()
    }

    pub fn note_instance(&mut self, id: FunctionId, instance: &Instance<'a>) {
        self.untreated.push((id, instance.clone()));
    }
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn derivative_intrinsic(
        &mut self,
        name: &str,
        callee: DeclRef<'a>,
        values: &[Value],
        ty: Type,
    ) -> Lowered<Option<Value>> {
        Ok(Some(match name {
            "detach" => self.emit(Op::Derivative(Marker::Detach), ty, values),
            "loseDerivative" => self.emit(Op::Derivative(Marker::Lose), ty, values),
            "ownZero" => self.zero_or_sum(callee.args[0], ty, &[])?,
            "zeroDerivative" | "sumOfDerivatives" => self.field_by_field(callee.args[0], ty, values)?,
            _ => return Ok(None),
        }))
    }

    /// Fills the current function, which the checker derived from another.
    pub(crate) fn lower_derived(
        &mut self,
        id: FunctionId,
        instance: &Instance<'a>,
        derivation: Derivation,
    ) -> Lowered<()> {
        let original = DeclRef { decl: derivation.original, ..instance.function };
        let Some(direction) = derivation.direction else {
            self.frame.builder.function.inlining = Inlining::Always;
            return self.forward_to(original, &instance.params);
        };
        // The original may have no code at all, if the user gives its derivative.
        let defined = self.checker.implementation(original);
        if let Some(custom) = self.checker.replacement(defined, Replacement::Derivative(direction))
            && self.param_types(custom) == self.param_types(instance.function)
        {
            self.frame.builder.function.inlining = Inlining::Always;
            return self.forward_to(custom, &instance.params);
        }
        for (param, &passed) in self.checker.signature(instance.function.decl).params.iter().zip(&instance.params) {
            let ty = self.checker.substitute(param.ty, original.args);
            self.add_param(passed, ty)?;
        }
        let mut treatment = self.signature_treatment(original, derivation.is_method);
        (treatment.has_differentiable_body, treatment.storage) = (true, Storage::Root);
        // What has no derivative reaches the original as it was passed here.
        let mut given = instance.params.iter();
        let mut params = SmallVec::<[Passed; 4]>::new();
        for (param, treated) in self.checker.signature(original.decl).params.iter().zip(&treatment.params) {
            let is_dropped = direction == Direction::Backward && treated.pairing != Pairing::Value && !treated.is_read;
            let is_unchanged =
                treated.pairing == Pairing::None && (direction == Direction::Forward || !treated.is_written);
            params.push(match (!is_dropped).then(|| given.next()).flatten() {
                Some(&passed) if is_unchanged => passed,
                _ => self.passed_locally(param.ty, param.mode, original)?,
            });
        }
        let is_trivial = self.find_attribute(defined.decl, Attr::TreatAsDifferentiable).is_some()
            && self.checker.replacement(defined, Replacement::Derivative(direction)).is_none();
        if is_trivial {
            self.lower_zeros(original, &treatment)?;
        }
        let original = self.forwarder(original, &params)?;
        self.differentiation.derivatives.functions.insert(original, treatment);
        self.differentiation
            .derivatives
            .requests
            .insert(id, Request { original, direction, is_trivial, is_on_demand: false });
        self.frame.builder.terminate(Op::Unreachable, &[]);
        Ok(())
    }

    /// Lowers the `dzero` of each struct among a function's differentiable outputs.
    fn lower_zeros(&mut self, function: DeclRef<'a>, treatment: &Treatment) -> Lowered<()> {
        let signature = self.checker.signature(function.decl);
        let params = signature.params.iter().zip(&treatment.params);
        let outputs =
            params.filter(|(_, param)| param.pairing == Pairing::Value && param.is_written).map(|(param, _)| param.ty);
        for ty in outputs.chain(treatment.has_differentiable_result.then_some(signature.result)) {
            let ty = self.checker.substitute(ty, function.args);
            if let TyKind::Struct(_) = self.checker.kind(ty) {
                let (lowered, zero) = (self.lower_type(ty)?, self.library_instance("__dzero", ty)?);
                self.differentiation.derivatives.zeros.extend(zero.map(|zero| (lowered, zero)));
            }
        }
        Ok(())
    }

    fn param_types(&mut self, function: DeclRef<'a>) -> Vec<(Ty, Mode)> {
        let params = self.checker.signature(function.decl).params.iter();
        params.map(|param| (self.checker.substitute(param.ty, function.args), param.mode)).collect()
    }

    /// How an argument is passed if it is a value or a local variable.
    fn passed_locally(&mut self, ty: Ty, mode: Mode, function: DeclRef<'a>) -> Lowered<Passed> {
        let ty = self.checker.substitute(ty, function.args);
        let ty = self.lower_type(ty)?;
        Ok(if mode == Mode::In {
            Passed::Value(ty)
        } else {
            Passed::Address(self.module.types.pointer(ty, Space::Function))
        })
    }

    /// A function that does what a call of `callee` does, even if that is an intrinsic or a dispatch.
    fn forwarder(&mut self, callee: DeclRef<'a>, params: &[Passed]) -> Lowered<FunctionId> {
        let result = self.checker.signature(callee.decl).result;
        let result = self.checker.substitute(result, callee.args);
        let result = self.lower_type(result)?;
        let id = self.declare_helper(self.checker.name(callee.decl), result);
        self.build(id, |this| this.forward_to(callee, params))?;
        Ok(id)
    }

    fn forward_to(&mut self, callee: DeclRef<'a>, params: &[Passed]) -> Lowered<()> {
        let mut args = Arguments::new();
        for (param, &passed) in self.checker.signature(callee.decl).params.iter().zip(params) {
            let ty = self.checker.substitute(param.ty, callee.args);
            args.push(Argument { place: self.add_param(passed, ty)?.1, span: self.frame.builder.span });
        }
        let result = self.call(callee, &args)?;
        self.read(&result).map(|result| self.return_value(result))
    }

    fn signature_treatment(&mut self, function: DeclRef<'a>, is_method: bool) -> Treatment {
        let (pairings, result) = self.checker.pairings(function.decl, is_method);
        let (excluded, has_excluded_result) = self.checker.exclusions(function.decl, is_method);
        let params = self.checker.signature(function.decl).params.iter().zip(pairings).zip(excluded);
        let params = params.map(|((param, pairing), is_excluded)| Parameter {
            pairing,
            is_excluded,
            is_read: param.mode != Mode::Out,
            is_written: !matches!(param.mode, Mode::In | Mode::ConstRef),
        });
        Treatment {
            params: params.collect(),
            has_differentiable_result: result == Pairing::Value,
            has_excluded_result,
            returns_location: result == Pairing::Location,
            ..Treatment::default()
        }
    }

    /// Describes the types and instances that are new, and tells whether there were any.
    pub(crate) fn extend_derivatives(&mut self) -> bool {
        if !self.differentiation.is_needed() || self.diagnostics.has_errors() {
            return false;
        }
        let untreated = std::mem::take(&mut self.differentiation.untreated);
        let mut types: Vec<(Ty, Type)> = self.types.iter().map(|(&ty, &lowered)| (ty, lowered)).collect();
        types.retain(|&(ty, _)| self.differentiation.described.insert(ty));
        types.sort_unstable_by_key(|&(ty, lowered)| (lowered, ty));
        !(untreated.is_empty() && types.is_empty())
            && types.into_iter().try_for_each(|(ty, lowered)| self.describe_type(ty, lowered)).is_ok()
            && untreated.iter().try_for_each(|(id, instance)| self.treat(*id, instance)).is_ok()
    }

    fn treat(&mut self, id: FunctionId, instance: &Instance<'a>) -> Lowered<()> {
        let function = instance.function;
        let mut treatment = self.signature_treatment(function, false);
        treatment.is_excluded = self.find_attribute(function.decl, Attr::TreatAsDifferentiable).is_some()
            || self.checker.derivation(function.decl).is_some_and(|derivation| derivation.direction.is_none());
        treatment.has_differentiable_body = !treatment.is_excluded
            && (self.checker.has_differentiable_body(function.decl, Direction::Forward)
                || self.checker.signature(function.decl).returns_ref);
        treatment.forward = self.replacement(instance, &treatment, Replacement::Derivative(Direction::Forward))?;
        treatment.backward = self.replacement(instance, &treatment, Replacement::Derivative(Direction::Backward))?;
        treatment.substitute = self.replacement(instance, &treatment, Replacement::Substitute)?;
        treatment.has_differentiable_body &= !(treatment.returns_location && treatment.forward.is_some());
        treatment.storage = self.storage(instance, &treatment)?;
        // The signatures of the library and of lambdas cannot say what has a derivative, and their code says it anyway.
        if !(self.checker.is_core(function.decl) || self.checker.is_lambda(function.decl))
            || treatment.forward.or(treatment.backward).or(treatment.substitute).is_some()
        {
            self.differentiation.derivatives.functions.insert(id, treatment);
        }
        Ok(())
    }

    fn storage(&mut self, instance: &Instance<'a>, treatment: &Treatment) -> Lowered<Storage> {
        let function = instance.function;
        if self.find_attribute(function.decl, Attr::PreferRecompute).is_none() {
            let is_stored = self.find_attribute(function.decl, Attr::PreferCheckpoint).is_some();
            return Ok(if is_stored { Storage::Checkpoint } else { Storage::Automatic });
        }
        let signature = self.checker.signature(function.decl);
        if !treatment.has_differentiable_body
            || treatment.backward.or(treatment.substitute).is_some()
            || signature.throws.is_some()
            || signature.returns_ref
        {
            return Ok(Storage::Recompute(None));
        }
        let derivation = Derivation { original: function.decl, direction: Some(Direction::Backward), is_method: false };
        let derived = DeclRef { decl: self.checker.derived(derivation), ..function };
        let params = self.passed_to_derivative(instance, treatment, derived, Direction::Backward)?;
        let backward =
            self.declare_function(self.checker.name(function.decl), Type::VOID, self.checker.span(function.decl));
        self.build(backward, |this| this.lower_derived(backward, &Instance { function: derived, params }, derivation))?;
        let stand_in = self.forwarder(function, &instance.params)?;
        let Derivatives { requests, functions, .. } = &mut self.differentiation.derivatives;
        requests.entry(backward).and_modify(|request| request.is_on_demand = true);
        let (backward, storage) = (Some(backward), Storage::Recompute(None));
        functions.insert(stand_in, Treatment { backward, storage, ..treatment.clone() });
        Ok(Storage::Recompute(Some(stand_in)))
    }

    fn replacement(
        &mut self,
        instance: &Instance<'a>,
        treatment: &Treatment,
        role: Replacement,
    ) -> Lowered<Option<FunctionId>> {
        let DeclRef { decl, args } = instance.function;
        let replacement = self.checker.replacement(instance.function, role).or_else(|| {
            let name =
                (role == Replacement::Substitute && self.checker.is_core(decl)).then(|| self.checker.name(decl))?;
            self.checker.core_function(&format!("__substitute_{name}"), args)
        });
        let Some(replacement) = replacement else { return Ok(None) };
        let params = match role {
            Replacement::Substitute => instance.params.clone(),
            Replacement::Derivative(direction) => {
                self.passed_to_derivative(instance, treatment, replacement, direction)?
            }
        };
        self.forwarder(replacement, &params).map(Some)
    }

    /// How a derivative is passed its arguments, where the original is passed those of `instance`.
    fn passed_to_derivative(
        &mut self,
        instance: &Instance<'a>,
        treatment: &Treatment,
        derivative: DeclRef<'a>,
        direction: Direction,
    ) -> Lowered<SmallVec<[Passed; 4]>> {
        let is_backward = direction == Direction::Backward;
        let originals = treatment.params.iter().zip(&instance.params);
        let mut originals =
            originals.filter(|(param, _)| !is_backward || param.pairing == Pairing::Value || param.is_read);
        let mut params = SmallVec::<[Passed; 4]>::new();
        for param in self.checker.signature(derivative.decl).params {
            params.push(match originals.next() {
                Some((original, &passed))
                    if original.pairing == Pairing::None
                        && matches!(passed, Passed::Address(_)) == (param.mode != Mode::In) =>
                {
                    passed
                }
                _ => self.passed_locally(param.ty, param.mode, derivative)?,
            });
        }
        Ok(params)
    }

    /// Makes the derivatives, once all that they could call has its code.
    pub(crate) fn differentiate(&mut self) -> Lowered<()> {
        if !self.differentiation.is_needed() || self.diagnostics.has_errors() {
            return Ok(());
        }
        self.lower_maths_rules()?;
        if !self.diagnostics.has_errors() {
            verlan_ir::autodiff::differentiate(
                &mut self.module,
                std::mem::take(&mut self.differentiation.derivatives),
                self.options,
                self.diagnostics,
            );
            self.instances.adopt_functions(self.module.functions.len());
        }
        Ok(())
    }

    /// A generic function of the core library, if there is one of this name.
    fn library_instance(&mut self, name: &str, argument: Ty) -> Lowered<Option<FunctionId>> {
        let Some(function) = self.checker.core_function(name, &[argument]) else { return Ok(None) };
        let params = self.checker.signature(function.decl).params.iter();
        let params = params.map(|param| self.passed_locally(param.ty, param.mode, function)).collect::<Lowered<_>>()?;
        self.instance(Instance { function, params }).map(Some)
    }
}
