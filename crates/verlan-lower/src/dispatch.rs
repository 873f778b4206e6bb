//! Operations on an interface value that depend on the type that it holds.
//!
//! Where that type is known, the operation is done directly. Elsewhere a dispatcher switches on the tag and calls one
//! arm for each type. An arm can make more types flow into interfaces, so arms are added until none is missing.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use verlan_base::Code;
use verlan_ir::function::Hint;
use verlan_ir::{ControlKind, FunctionId, Type, Value};
use verlan_sema::tree::{Mode, Signature};
use verlan_sema::ty::{DeclRef, Ty, TyKind};

use crate::call::{Argument, Arguments};
use crate::existential::ExistentialId;
use crate::instance::Passed;
use crate::place::{Access, Place};
use crate::report::Lowered;
use crate::{Lowering, codes};

/// Arms that wrap what they are given, as a generic `Wrapper<T>` may, make new types to dispatch on without end.
const MAX_ROUNDS: u32 = 32;
const MAX_LATE_ARMS: usize = 4096;

#[derive(Default)]
pub(crate) struct Dispatchers<'a> {
    by_task: FxHashMap<Task<'a>, FunctionId>,
    list: Vec<Dispatcher<'a>>,
}

struct Dispatcher<'a> {
    function: FunctionId,
    task: Task<'a>,
    existential: ExistentialId,
    /// In the order of the interface's members.
    arms: Vec<FunctionId>,
    /// How many times arms have been added, and how many the first time.
    rounds: u32,
    first_arms: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Task<'a> {
    interface: Ty,
    operation: Operation<'a>,
    params: SmallVec<[Passed; 4]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation<'a> {
    Call(DeclRef<'a>, Opening),
    /// To another interface.
    Convert(Ty),
    /// Whether the held type is, or conforms to, this one.
    Test(Ty),
    /// Of a static constant that the interface requires.
    Read(DeclRef<'a>),
}

/// Says that a generic argument of a call stands for the type held by one of the call's arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Opening {
    /// The type of the value. The generic argument is this type, or one associated with it.
    interface: Ty,
    generic_arg: usize,
    param: usize,
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn convert_interface_value(&mut self, value: Value, from: Ty, to: Ty) -> Lowered<Value> {
        match (self.is_existential(from), self.is_existential(to)) {
            (false, _) => self.wrap(value, from, to),
            (_, false) => self.unwrap(value, from, to),
            _ => self.lower_type(to).and_then(|ty| self.dispatch_on(value, from, Operation::Convert(to), ty)),
        }
    }

    pub(crate) fn holds(&mut self, place: &Place<'a>, interface: Ty, wanted: Ty) -> Lowered<Value> {
        let held = if let Place::Held { held, .. } = *place { held } else { interface };
        let is_sure = held == wanted || self.checker.is_subtype(held, wanted);
        if is_sure || !self.is_existential(held) {
            return Ok(self.bool(is_sure));
        }
        let value = self.read(place)?;
        self.dispatch_on(value, interface, Operation::Test(wanted), Type::BOOL)
    }

    pub(crate) fn held_constant(
        &mut self,
        subject: &Place<'a>,
        interface: Ty,
        constant: DeclRef<'a>,
        ty: Type,
    ) -> Lowered<Value> {
        if let Place::Held { held, .. } = *subject {
            return self.constant_of(held, constant).and_then(|place| self.read(&place));
        }
        let value = self.read(subject)?;
        self.dispatch_on(value, interface, Operation::Read(constant), ty)
    }

    fn constant_of(&mut self, held: Ty, constant: DeclRef<'a>) -> Lowered<Place<'a>> {
        let constant = self.with_generic_arg(constant, constant.args.len() - 1, held);
        self.variable(constant)
    }

    fn dispatch_on(&mut self, value: Value, interface: Ty, operation: Operation<'a>, result: Type) -> Lowered<Value> {
        let params = smallvec![Passed::Value(self.type_of(value))];
        let dispatcher = self.dispatcher(Task { interface, operation, params }, result)?;
        Ok(self.call_helper(dispatcher, &[value]))
    }

    /// Whether a call depends on what an interface value holds: a member of an interface does, and so does a generic
    /// function that has one such value as its only argument of a generic type.
    pub(crate) fn opening(
        &mut self,
        callee: DeclRef<'a>,
        signature: Signature<'a>,
        subject: Option<&Argument<'a>>,
    ) -> Lowered<Option<Opening>> {
        if !callee.args.iter().any(|&arg| self.is_existential(arg)) {
            return Ok(None);
        }
        let receiver = self.checker.receiver(callee).filter(|&(_, ty)| self.is_existential(ty));
        if let Some(((generic_arg, ty), subject)) = receiver.zip(subject) {
            let interface = self.subject_type(ty, &subject.place)?;
            return Ok(Some(Opening { interface, generic_arg, param: signature.params.len() }));
        }
        for generic_arg in 0..callee.args.len() {
            let is_required = receiver.is_some_and(|(position, _)| position == generic_arg);
            let is_optional = receiver.is_none() && !self.checker.is_core(callee.decl) && !signature.returns_ref;
            if !(is_required || is_optional && self.is_existential(callee.args[generic_arg])) {
                continue;
            }
            // Only the types that depend on the argument change with it, and `void` marks it exactly.
            let probe = self.with_generic_arg(callee, generic_arg, Ty::VOID).args;
            let mut witnesses = SmallVec::<[usize; 2]>::new();
            let mut is_in_other_types = false;
            let types = signature.params.iter().map(|param| param.ty).chain([signature.result]);
            for (index, ty) in types.enumerate() {
                let outer = self.checker.substitute(ty, callee.args);
                let is_input = signature.params.get(index).is_some_and(|param| param.mode != Mode::Out);
                if matches!(self.checker.kind(ty), TyKind::Param(_)) {
                    witnesses.extend((is_input && self.checker.substitute(ty, probe) == Ty::VOID).then_some(index));
                } else if !is_required && !self.is_existential(outer) {
                    is_in_other_types |= self.checker.substitute(ty, probe) != outer;
                }
            }
            let opening = |param| Some(Opening { interface: callee.args[generic_arg], generic_arg, param });
            match witnesses[..] {
                [param] if !is_in_other_types => return Ok(opening(param)),
                [param, ..] if is_required => return Ok(opening(param)),
                [] if is_required => {
                    let name = self.checker.name(callee.decl);
                    return self
                        .fail(codes::BAD_DISPATCH, format!("`{name}` needs a value to tell which type is meant"));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The type of `subject`, which is `ty` or a type that `ty` is associated with.
    fn subject_type(&mut self, mut ty: Ty, subject: &Place<'a>) -> Lowered<Ty> {
        let lowered = match *subject {
            Place::Held { interface, .. } => return Ok(interface),
            _ => self.read(subject).map(|value| self.type_of(value))?,
        };
        while self.lower_type(ty)? != lowered
            && let TyKind::Associated(DeclRef { args: &[.., owner], .. }) = self.checker.kind(ty)
        {
            ty = owner;
        }
        Ok(ty)
    }

    fn with_generic_arg(&mut self, callee: DeclRef<'a>, position: usize, ty: Ty) -> DeclRef<'a> {
        let mut args = callee.args.to_vec();
        args[position] = ty;
        DeclRef { args: self.checker.list(&args), ..callee }
    }

    pub(crate) fn dispatch(
        &mut self,
        callee: DeclRef<'a>,
        opening: Opening,
        args: &[Argument<'a>],
    ) -> Lowered<Place<'a>> {
        if let Place::Held { held, .. } = args[opening.param].place {
            return self.call_opened(callee, opening, held, args);
        }
        let signature = self.checker.signature(callee.decl);
        if signature.returns_ref {
            return self.fail(Code::UNSUPPORTED, "a `ref` accessor cannot be used through an interface value");
        }
        let result = self.checker.substitute(signature.result, callee.args);
        let result = self.lower_type(result)?;
        self.invoke(callee, args, |this, operands| {
            let (interface, operation) = (opening.interface, Operation::Call(callee, opening));
            let dispatcher = this.dispatcher(Task { interface, operation, params: operands.passed.clone() }, result)?;
            Ok(this.call_helper(dispatcher, &operands.values))
        })
    }

    /// Makes a call for the case that the opened value holds a `held`.
    fn call_opened(
        &mut self,
        outer: DeclRef<'a>,
        opening: Opening,
        held: Ty,
        args: &[Argument<'a>],
    ) -> Lowered<Place<'a>> {
        let opened = outer.args.iter().enumerate().map(|(position, &arg)| {
            // Another argument of the same interface type is another value's, and may hold something else.
            let is_unrelated = arg == opening.interface && position != opening.generic_arg;
            if is_unrelated { arg } else { self.checker.opened(arg, opening.interface, held) }
        });
        let opened: Vec<Ty> = opened.collect();
        let inner = DeclRef { args: self.checker.list(&opened), ..outer };
        let signature = self.checker.signature(outer.decl);
        let types =
            |this: &mut Self, ty| (this.checker.substitute(ty, outer.args), this.checker.substitute(ty, inner.args));
        let mut args: Arguments<'a> = args[..signature.params.len()].into();
        for (arg, param) in args.iter_mut().zip(signature.params) {
            let (from, to) = types(self, param.ty);
            let access = if matches!(param.mode, Mode::In | Mode::ConstRef) { Access::Read } else { Access::Write };
            arg.place = self.converted(arg.place.clone(), from, to, access)?;
        }
        let result = self.nested(|this| this.call(inner, &args))?;
        let (to, from) = types(self, signature.result);
        self.converted(result, from, to, Access::Read)
    }

    fn dispatcher(&mut self, task: Task<'a>, result: Type) -> Lowered<FunctionId> {
        if let Some(&known) = self.existentials.dispatchers.by_task.get(&task) {
            return Ok(known);
        }
        let existential = self.existential(task.interface)?;
        let name =
            if let Operation::Call(callee, _) = task.operation { self.checker.name(callee.decl) } else { "cast" };
        let function = self.declare_function(name, result, verlan_base::Span::NONE);
        let dispatchers = &mut self.existentials.dispatchers;
        dispatchers.by_task.insert(task.clone(), function);
        dispatchers.list.push(Dispatcher { function, task, existential, arms: Vec::new(), rounds: 0, first_arms: 0 });
        Ok(function)
    }

    /// Adds the arms that are missing, and tells whether there were any.
    pub(crate) fn extend_dispatch(&mut self) -> bool {
        if self.diagnostics.has_errors() || self.open_exposed_interfaces().is_err() {
            return false;
        }
        let mut has_grown = false;
        for index in 0..self.existentials.dispatchers.list.len() {
            if self.count_round(index).is_err() {
                return false;
            }
            let Dispatcher { function, existential, ref task, ref arms, .. } =
                self.existentials.dispatchers.list[index];
            let task = task.clone();
            for position in arms.len()..self.existentials.members(existential).len() {
                let member = self.existentials.members(existential)[position];
                // The arm is declared as if from the dispatcher, so that its errors lead back to the call.
                let outer = self.frame.id.replace(function);
                let name = self.module.functions[function].name.clone();
                let arm = self.declare_helper(&name, self.module.functions[function].result);
                self.frame.id = outer;
                let fill = |this: &mut Self| this.arm_result(&task, member.ty).map(|result| this.return_value(result));
                if self.build(arm, fill).is_err() {
                    return false;
                }
                self.existentials.dispatchers.list[index].arms.push(arm);
                has_grown = true;
            }
        }
        has_grown
    }

    fn count_round(&mut self, index: usize) -> Lowered<()> {
        let wanted = self.existentials.members(self.existentials.dispatchers.list[index].existential).len();
        let dispatcher = &mut self.existentials.dispatchers.list[index];
        if dispatcher.arms.is_empty() {
            dispatcher.first_arms = wanted;
        }
        if dispatcher.arms.len() < wanted {
            dispatcher.rounds += 1;
        }
        if dispatcher.rounds <= MAX_ROUNDS && wanted - dispatcher.first_arms <= MAX_LATE_ARMS {
            return Ok(());
        }
        let (function, interface) = (dispatcher.function, self.checker.type_name(dispatcher.task.interface));
        let outer = self.frame.id.replace(function);
        let failure = self.fail(
            Code::LIMIT,
            format!("this keeps making new types for a `{interface}` to hold; give what it makes another interface"),
        );
        self.frame.id = outer;
        failure
    }

    fn arm_result(&mut self, task: &Task<'a>, held: Ty) -> Lowered<Value> {
        let result = match task.operation {
            Operation::Call(callee, opening) => {
                let mut args = Arguments::new();
                let params = self.checker.signature(callee.decl).params;
                for (index, &passed) in task.params.iter().enumerate() {
                    let ty = params
                        .get(index)
                        .map_or(task.interface, |param| self.checker.substitute(param.ty, callee.args));
                    args.push(Argument { place: self.add_param(passed, ty)?.1, span: self.frame.builder.span });
                }
                self.add_error_params(callee)?;
                self.call_opened(callee, opening, held, &args)?
            }
            Operation::Convert(to) => {
                let (value, _) = self.add_param(task.params[0], task.interface)?;
                // A checked downcast never gets here with a type that does not conform.
                let is_associated = matches!(self.checker.kind(to), TyKind::Associated(_));
                if !is_associated && !self.checker.is_subtype(held, to) {
                    return Ok(self.undefined(self.frame.builder.function.result));
                }
                Place::Held { value: self.unwrap(value, task.interface, held)?, held, interface: to }
            }
            Operation::Read(constant) => {
                self.add_param(task.params[0], task.interface)?;
                self.constant_of(held, constant)?
            }
            Operation::Test(wanted) => {
                let (_, place) = self.add_param(task.params[0], task.interface)?;
                Place::Value(self.holds(&place, held, wanted)?)
            }
        };
        self.read(&result)
    }

    pub(crate) fn define_dispatchers(&mut self) -> Lowered<()> {
        for dispatcher in std::mem::take(&mut self.existentials.dispatchers.list) {
            self.build(dispatcher.function, |this| this.switch_on_tag(&dispatcher))?;
        }
        Ok(())
    }

    fn switch_on_tag(&mut self, dispatcher: &Dispatcher<'a>) -> Lowered<()> {
        let Dispatcher { task, existential, arms, .. } = dispatcher;
        let params = task.params.iter().map(|&passed| self.add_param(passed, task.interface));
        let params = params.collect::<Lowered<Vec<_>>>()?;
        if let Operation::Call(callee, _) = task.operation {
            self.add_error_params(callee)?;
        }
        let values: Vec<Value> = self.frame.builder.function.params().iter().map(|&param| param.into()).collect();
        let result = match arms[..] {
            [] if self.existentials.is_open(*existential) => {
                let name = self.checker.type_name(task.interface);
                return self.fail(codes::BAD_DISPATCH, format!("no type is known to conform to `{name}`"));
            }
            [] => return Ok(()),
            [only] => self.call_helper(only, &values),
            _ => {
                let subject = if let Operation::Call(_, opening) = task.operation { opening.param } else { 0 };
                let subject = self.read(&params[subject].1)?;
                let tag = self.tag_of(*existential, subject);
                // The last member takes the default.
                let labelled = &self.existentials.members(*existential)[..arms.len() - 1];
                let labels = labelled.iter().map(|member| member.tag.into_iter().map(u64::from).collect()).collect();
                let fill = |this: &mut Self, _, index: usize| Ok(Some(this.call_helper(arms[index], &values)));
                self.construct(ControlKind::Switch { labels }, &[tag], Hint::None, fill)?
            }
        };
        self.return_value(result);
        Ok(())
    }
}
