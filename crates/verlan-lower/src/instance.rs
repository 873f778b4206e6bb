//! Instances of functions, and the worklist of those that have no code yet.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::{Attr, Code, Id, IdVec, Span};
use verlan_ir::function::Inlining;
use verlan_ir::{Function, FunctionId, Type, Value};
use verlan_sema::tree::{Body, LocalId};
use verlan_sema::ty::{DeclId, DeclRef, Ty};

use crate::frame::Scope;
use crate::place::Place;
use crate::report::{Lowered, Reported};
use crate::{Lowering, codes};

/// How many instances of generic functions a chain of calls may hold.
const MAX_INSTANTIATION_DEPTH: u32 = 1024;
const MAX_FUNCTIONS: usize = 1 << 18;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Instance<'a> {
    pub function: DeclRef<'a>,
    pub params: SmallVec<[Passed; 4]>,
}

/// How one argument reaches an instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Passed {
    Value(Type),
    /// With the type of the pointer.
    Address(Type),
    /// A pointer into a group-shared array, passed as the array's address, of this type, and an index, so that the
    /// callee can move it.
    Element(Type),
    /// An interface value that is known to hold this type, passed as what it holds.
    Held(Ty),
}

/// The call that first needed a function.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub caller: Option<FunctionId>,
    pub span: Span,
    generic_depth: u32,
}

#[derive(Default)]
pub(crate) struct Instances<'a> {
    known: FxHashMap<Instance<'a>, FunctionId>,
    pending: VecDeque<(FunctionId, Instance<'a>)>,
    origins: IdVec<FunctionId, Origin>,
}

impl Instances<'_> {
    /// Notes that the module has grown to `count` functions, by some that no call in the source needed.
    pub fn adopt_functions(&mut self, count: usize) {
        self.origins.items_mut().resize(count, Origin { caller: None, span: Span::NONE, generic_depth: 0 });
    }

    /// `function`, the function that first called it, and so on.
    pub fn calls_leading_to(&self, function: Option<FunctionId>) -> impl Iterator<Item = (FunctionId, Origin)> {
        std::iter::successors(function, |&id| self.origins[id].caller).map(|id| (id, self.origins[id]))
    }
}

impl<'a> Lowering<'a, '_> {
    /// Adds a function with no code, as needed by what is being lowered.
    pub(crate) fn declare_function(&mut self, name: &str, result: Type, span: Span) -> FunctionId {
        let caller = self.frame.id;
        let generic_depth = caller.map_or(0, |caller| self.instances.origins[caller].generic_depth);
        self.instances.origins.push(Origin { caller, span: self.frame.builder.span, generic_depth });
        self.module.functions.push(Function::new(name, result, span))
    }

    /// Adds a function that the source does not spell out.
    pub(crate) fn declare_helper(&mut self, name: &str, result: Type) -> FunctionId {
        let id = self.declare_function(name, result, Span::NONE);
        self.module.functions[id].inlining = Inlining::Always;
        id
    }

    pub(crate) fn instance(&mut self, instance: Instance<'a>) -> Lowered<FunctionId> {
        if let Some(&known) = self.instances.known.get(&instance) {
            return Ok(known);
        }
        let DeclRef { decl, args } = instance.function;
        let signature = self.checker.signature(decl);
        let result = self.checker.substitute(signature.result, args);
        // The type of a reference is known only from the body.
        let result = if signature.returns_ref { Type::VOID } else { self.lower_type(result)? };
        let annotations = self.annotations_of(instance.function)?;
        let id = self.declare_function(self.checker.name(decl), result, self.checker.span(decl));
        self.instances.origins[id].generic_depth += u32::from(!args.is_empty());
        if self.instances.origins[id].generic_depth > MAX_INSTANTIATION_DEPTH {
            let message = format!("generic functions are instantiated more than {MAX_INSTANTIATION_DEPTH} deep");
            return self.fail(Code::LIMIT, message);
        }
        if id.index() > MAX_FUNCTIONS {
            self.instances.pending.clear();
            return self.fail(Code::LIMIT, format!("the program needs more than {MAX_FUNCTIONS} functions"));
        }
        let needs_caller = signature.returns_ref || signature.params.iter().any(|param| param.is_constexpr);
        let function = &mut self.module.functions[id];
        function.inlining = if annotations.has(Attr::ForceInlineEarly) {
            Inlining::Early
        } else if annotations.has(Attr::NoInline) && !needs_caller {
            Inlining::Never
        } else if annotations.has(Attr::ForceInline) || needs_caller || self.checker.is_core(decl) {
            Inlining::Always
        } else {
            Inlining::Default
        };
        function.annotations = annotations;
        self.instances.known.insert(instance.clone(), id);
        self.differentiation.note_instance(id, &instance);
        if signature.returns_ref {
            self.lower_instance(id, &instance)?;
        } else {
            self.instances.pending.push_back((id, instance));
        }
        Ok(id)
    }

    pub(crate) fn lower_pending(&mut self) {
        while let Some((id, instance)) = self.instances.pending.pop_front() {
            // The other functions may have errors of their own to show.
            let (Ok(()) | Err(Reported)) = self.lower_instance(id, &instance);
        }
    }

    fn lower_instance(&mut self, id: FunctionId, instance: &Instance<'a>) -> Lowered<()> {
        let DeclRef { decl, args } = instance.function;
        self.build(id, |this| {
            if let Some(derivation) = this.checker.derivation(decl) {
                return this.lower_derived(id, instance, derivation);
            }
            if let Some(text) = this.target_text() {
                for &passed in &instance.params {
                    this.add_param(passed, Ty::VOID)?;
                }
                return this.template(&text, &[]);
            }
            let body = this.body_of(decl, id)?;
            this.frame.scope = Scope::new(body, args);
            let signature = this.checker.signature(decl);
            this.frame.returns_ref = signature.returns_ref;
            for (index, (param, &passed)) in signature.params.iter().zip(&instance.params).enumerate() {
                let local = LocalId::new(index);
                let ty = this.concrete(param.ty);
                let (value, place) = this.add_param(passed, ty)?;
                this.name_value(value, param.name);
                if param.is_constexpr {
                    this.frame.constant_params.push(value);
                }
                // A decoration on a parameter is for the stage variable, not for a copy of it.
                if body.locals[index].is_written { this.bind(local, place)? } else { this.bind_in_place(local, place) }
            }
            this.add_error_params(instance.function)?;
            this.statements(body.stmts)?;
            if signature.returns_ref && this.frame.builder.function.result == Type::VOID {
                return this.fail(codes::NO_ADDRESS, "this must return a reference");
            }
            Ok(())
        })
    }

    fn body_of(&mut self, decl: DeclId, id: FunctionId) -> Lowered<Body<'a>> {
        if let Some(body) = self.checked(|this| this.checker.body(decl))? {
            return Ok(body);
        }
        let message = format!("`{}` is called but never defined", self.checker.name(decl));
        self.at(self.instances.origins[id].span, |this| this.fail(codes::UNDEFINED, message))
    }

    /// Adds a parameter of source type `ty` to the current function.
    pub(crate) fn add_param(&mut self, passed: Passed, ty: Ty) -> Lowered<(Value, Place<'a>)> {
        let lowered = match passed {
            Passed::Value(lowered) | Passed::Address(lowered) | Passed::Element(lowered) => lowered,
            Passed::Held(held) => self.lower_type(held)?,
        };
        let value = self.frame.builder.add_param(lowered);
        let place = match passed {
            Passed::Value(_) => Place::Value(value),
            Passed::Address(_) => Place::Address(value),
            Passed::Element(_) => {
                let index = self.frame.builder.add_param(Type::I32);
                Place::Value(self.frame.builder.element(&mut self.module, value, index))
            }
            Passed::Held(held) => Place::Held { value, held, interface: ty },
        };
        Ok((value, place))
    }
}
