//! Finds the values whose derivatives matter: those that depend on an input and that an output depends on.

use verlan_base::Id;

use super::{Derivatives, Direction, Marker, Pairing, Parameter, Treatment};
use crate::optimize::TypeFacts;
use crate::{ControlKind, Function, FunctionId, Inst, Module, Op, Space, Value, graph};

pub(super) struct Activity {
    active: Vec<bool>,
    direction: Direction,
    /// The marks and calls without which an output would have another derivative.
    pub losses: Vec<Inst>,
}

impl Activity {
    pub fn of(module: &Module, derivatives: &Derivatives, function: &Function, direction: Direction) -> Activity {
        let mut flow = Flow {
            module,
            function,
            facts: TypeFacts::default(),
            edges: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            lossy_edges: Vec::new(),
        };
        let mut activity = Activity { active: Vec::new(), direction, losses: Vec::new() };
        for inst in function.walk() {
            match activity.custom(derivatives, function.insts[inst].op) {
                Some((treatment, _)) => flow.add_custom_call(inst, treatment),
                None => flow.add(inst, derivatives),
            }
        }
        let count = function.insts.len();
        let reversed: Vec<_> = flow.edges.iter().map(|&(from, to)| (to, from)).collect();
        let varied = graph::reach(count, std::mem::take(&mut flow.edges), flow.inputs.clone());
        if flow.lossy_edges.iter().any(|&(from, ..)| varied[from]) {
            let all = reversed.iter().copied().chain(flow.lossy_edges.iter().map(|&(from, to, _)| (to, from)));
            let wanted = graph::reach(count, all.collect(), flow.outputs.clone());
            activity.losses = flow
                .lossy_edges
                .iter()
                .filter(|&&(from, to, _)| varied[from] && wanted[to])
                .map(|edge| edge.2)
                .collect();
        }
        let useful = graph::reach(count, reversed, flow.outputs.clone());
        activity.active = varied.iter().zip(useful).map(|(varied, useful)| varied & useful).collect();
        // An address is as active as its variable.
        for inst in function.walk().filter(|&inst| matches!(function.insts[inst].op, Op::Field(_) | Op::Element)) {
            activity.active[inst.index()] = flow.node(inst.into()).is_some_and(|variable| activity.active[variable]);
        }
        activity
    }

    pub fn contains(&self, value: impl Into<Value>) -> bool {
        value.into().as_inst().is_some_and(|inst| self.active.get(inst.index()) == Some(&true))
    }

    /// The user's derivative for a call.
    pub fn custom<'a>(&self, derivatives: &'a Derivatives, op: Op) -> Option<(&'a Treatment, FunctionId)> {
        let treatment = derivatives.functions.get(&op.callee()?)?;
        Some((treatment, treatment.custom(self.direction)?))
    }

    /// The active variables that an instruction with no derivative overwrites.
    pub fn clobbered(&self, module: &Module, derivatives: &Derivatives, function: &Function, inst: Inst) -> Vec<Value> {
        let treatment = function.insts[inst].op.callee().and_then(|callee| derivatives.functions.get(&callee));
        let is_variable =
            |value| module.types.as_pointer(module.type_of(function, value)).is_some() && self.contains(value);
        let operands = function.operands(inst).iter().enumerate();
        let written = operands.filter(|&(index, &operand)| {
            is_variable(operand)
                && treatment.and_then(|treatment| treatment.params.get(index)).is_none_or(|param| param.is_written)
        });
        written.map(|(_, &operand)| operand).collect()
    }
}

/// Whether an operation's result depends differentiably on its operands that hold floats.
pub(super) fn is_smooth(op: Op) -> bool {
    use Op::*;
    matches!(op, Unary(_) | Binary(_) | Math(_) | Convert | Select | NonUniform | Load | Derivative(Marker::Checkpoint))
        || matches!(op, Construct | Extract(_) | Insert(_) | ExtractDynamic | Shuffle(_))
}

struct Flow<'a> {
    module: &'a Module,
    function: &'a Function,
    facts: TypeFacts,
    edges: Vec<(usize, usize)>,
    /// Dependences that carry no derivative, although the source does not say so, each with its cause.
    lossy_edges: Vec<(usize, usize, Inst)>,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
}

impl Flow<'_> {
    fn add(&mut self, inst: Inst, derivatives: &Derivatives) {
        let function = self.function;
        let operands = function.operands(inst);
        let loop_params = |id| &function.regions[function.controls[id].regions[0]].params;
        match function.insts[inst].op {
            Op::Derivative(Marker::Seed | Marker::Source) => self.inputs.push(inst.index()),
            Op::Derivative(Marker::Tangent | Marker::Sink) => {
                let output = self.node(operands[0]);
                self.outputs.extend(output);
            }
            Op::Derivative(Marker::Lose) => self.add_loss(inst, operands, &[inst.into()]),
            Op::Call(callee) => {
                let treatment = derivatives.functions.get(&callee);
                let Some(treatment) = treatment.filter(|it| !it.is_excluded && it.backward.is_none()) else { return };
                let arguments = |wanted: fn(&Parameter) -> bool| -> Vec<Value> {
                    let params = operands.iter().zip(&treatment.params);
                    params
                        .filter(|(_, param)| wanted(param) && !param.is_excluded)
                        .map(|(&operand, _)| operand)
                        .collect()
                };
                let mut outputs = arguments(|param| param.is_written);
                outputs.extend((!treatment.has_excluded_result).then_some(Value::from(inst)));
                self.add_loss(inst, &arguments(|param| param.is_read), &outputs);
            }
            Op::Store => self.connect(operands[1], operands[0]),
            Op::Exit(id) => self.pass(operands, &function.controls[id].results),
            Op::Repeat(id) => self.pass(operands, loop_params(id)),
            Op::Control(id) if matches!(function.controls[id].kind, ControlKind::Loop { .. }) => {
                self.pass(operands, loop_params(id))
            }
            op if is_smooth(op) => operands.iter().for_each(|&operand| self.connect(operand, inst.into())),
            _ => {}
        }
    }

    /// A user's derivative may read and write memory, so its inputs always matter and its outputs always vary.
    fn add_custom_call(&mut self, call: Inst, treatment: &Treatment) {
        for (&argument, param) in self.function.operands(call).iter().zip(&treatment.params) {
            let node = self.node(argument).filter(|_| param.pairing == Pairing::Value);
            self.outputs.extend(node.filter(|_| param.is_read));
            self.inputs.extend(node.filter(|_| param.is_written));
        }
        self.inputs.extend(treatment.has_differentiable_result.then_some(call.index()));
    }

    fn add_loss(&mut self, cause: Inst, inputs: &[Value], outputs: &[Value]) {
        for (&input, &output) in inputs.iter().flat_map(|input| outputs.iter().map(move |output| (input, output))) {
            let edge = self.node(input).zip(self.node(output));
            self.lossy_edges.extend(edge.map(|(from, to)| (from, to, cause)));
        }
    }

    fn pass(&mut self, values: &[Value], receivers: &[Inst]) {
        values.iter().zip(receivers).for_each(|(&value, &receiver)| self.connect(value, receiver.into()));
    }

    fn connect(&mut self, from: Value, to: Value) {
        let edge = self.node(from).zip(self.node(to));
        self.edges.extend(edge);
    }

    /// The node of a value that holds floats, or of the local variable whose floats an address is of.
    fn node(&mut self, value: Value) -> Option<usize> {
        let (types, ty) = (&self.module.types, self.module.type_of(self.function, value));
        let (content, inst) = match types.as_pointer(ty) {
            Some(pointer) => {
                let root = self.function.root_of(value).as_inst();
                (
                    pointer.pointee,
                    root.filter(|&root| self.function.insts[root].op == Op::Local && pointer.space == Space::Function),
                )
            }
            None => (ty, value.as_inst()),
        };
        inst.filter(|_| self.facts.of(types, content).has_float).map(Id::index)
    }
}
