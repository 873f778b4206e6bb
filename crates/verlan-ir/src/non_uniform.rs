//! Finds the values that depend on a `NonUniform` mark.
//!
//! It runs last, on the whole module, so no pass has to carry the mark. The flow through a variable ignores order and
//! the flow through a function ignores who called: too many marks are only slower, and too few are wrong.

use verlan_base::{Id, IdVec};

use crate::{ControlId, ControlKind, Function, FunctionId, Inst, Module, Op, Space, Value, graph};

/// Which values are computed from a marked one.
#[derive(Debug, Default)]
pub struct NonUniformity {
    /// Nodes are numbered thus: the content of each global; then for each function its result, and for each of its
    /// instructions the value and the content of the memory that it points to.
    first_node: IdVec<FunctionId, usize>,
    marked: Vec<bool>,
}

impl NonUniformity {
    pub fn of(module: &Module) -> NonUniformity {
        let reachable = module.reachable();
        let has_mark = |function: &Function| function.walk().any(|inst| function.insts[inst].op == Op::NonUniform);
        if !reachable.iter().any(|&id| has_mark(&module.functions[id])) {
            return NonUniformity::default();
        }
        let mut first_node = IdVec::default();
        let mut count = module.globals.len();
        for function in module.functions.items() {
            first_node.push(count);
            count += 1 + 2 * function.insts.len();
        }
        let mut flow = Flow { module, first_node, edges: Vec::new(), pending: Vec::new() };
        reachable.iter().for_each(|&id| flow.add_function(id));

        NonUniformity { marked: graph::reach(count, flow.edges, flow.pending), first_node: flow.first_node }
    }

    pub fn contains(&self, function: FunctionId, value: Value) -> bool {
        let node = self.first_node.get(function).zip(value.as_inst()).map(|(&first, inst)| value_node(first, inst));
        node.is_some_and(|node| self.marked.get(node) == Some(&true))
    }
}

fn value_node(first: usize, inst: Inst) -> usize {
    first + 1 + 2 * inst.index()
}

struct Flow<'a> {
    module: &'a Module,
    first_node: IdVec<FunctionId, usize>,
    edges: Vec<(usize, usize)>,
    /// The nodes known to be marked.
    pending: Vec<usize>,
}

impl Flow<'_> {
    fn add_function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        let params_of = |control: ControlId| &function.regions[function.controls[control].regions[0]].params;
        for inst in function.walk() {
            let operands = function.operands(inst);
            let own = self.value(id, inst.into());
            match function.insts[inst].op {
                Op::NonUniform => self.pending.extend(own),
                Op::Exit(control) => self.pass(id, operands, id, &function.controls[control].results),
                Op::Repeat(control) => self.pass(id, operands, id, params_of(control)),
                Op::Control(control) => match function.controls[control].kind {
                    ControlKind::Loop { .. } => self.pass(id, operands, id, params_of(control)),
                    _ => function.controls[control]
                        .results
                        .iter()
                        .for_each(|&result| self.pass(id, operands, id, &[result])),
                },
                Op::Return => {
                    self.connect(operands.first().and_then(|&value| self.value(id, value)), Some(self.first_node[id]))
                }
                Op::Call(callee) => {
                    self.pass(id, operands, callee, self.module.functions[callee].params());
                    self.connect(Some(self.first_node[callee]), own);
                }
                Op::Field(_) | Op::Element => {
                    operands.iter().for_each(|&operand| self.connect(self.value(id, operand), own))
                }
                op => {
                    for &operand in operands {
                        let content = self.content(id, operand);
                        self.connect(self.value(id, operand), own);
                        self.connect(content, own);
                        if op != Op::Load {
                            self.connect(own, content);
                        }
                    }
                }
            }
        }
    }

    fn pass(&mut self, from: FunctionId, values: &[Value], to: FunctionId, receivers: &[Inst]) {
        for (&value, &receiver) in values.iter().zip(receivers) {
            self.connect(self.value(from, value), self.value(to, receiver.into()));
            let (outer, inner) = (self.content(from, value), self.content(to, receiver.into()));
            self.connect(outer, inner);
            self.connect(inner, outer);
        }
    }

    fn connect(&mut self, from: Option<usize>, to: Option<usize>) {
        self.edges.extend(from.zip(to));
    }

    fn value(&self, function: FunctionId, value: Value) -> Option<usize> {
        value.as_inst().map(|inst| value_node(self.first_node[function], inst))
    }

    /// The node of the variable that `pointer` is into, unless the host can see it.
    fn content(&self, id: FunctionId, pointer: Value) -> Option<usize> {
        let function = &self.module.functions[id];
        let space = self.module.types.as_pointer(self.module.type_of(function, pointer))?.space;
        if !matches!(space, Space::Function | Space::Private | Space::Workgroup) {
            return None;
        }
        let root = function.root_of(pointer);
        self.module.as_global(root).map(Id::index).or_else(|| Some(self.value(id, root)? + 1))
    }
}
