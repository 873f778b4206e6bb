//! Removes what has no effect: instructions, constructs, their results, and stores that nothing reads.

use verlan_base::IdVec;

use crate::{ControlId, ControlKind, Function, FunctionId, Inst, Module, Op, RegionId, Type, Value};

pub fn remove_dead_code(module: &mut Module, id: FunctionId) {
    module.edit(id, |module, builder| sweep(module, &mut builder.function, &|_| true));
}

/// `writes` tells whether a call of a function must stay even if its result is unused.
pub(crate) fn sweep(module: &Module, function: &mut Function, writes: &dyn Fn(FunctionId) -> bool) {
    let mut marker = Marker {
        module,
        function,
        writes,
        links: IdVec::filled(Links::default(), function.insts.len()),
        owners: IdVec::filled(Inst(0), function.controls.len()),
        live: IdVec::filled(false, function.insts.len()),
        pending: Vec::new(),
    };
    marker.link(function.body, None);
    marker.propagate();
    let live = marker.live;
    sweep_region(function, function.body, &live);
    function.names.retain(|&(inst, _)| live[inst]);
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// The construct that holds the instruction, or whose result or parameter it is.
    parent: Option<Inst>,
    /// The first of those that live if this does: a construct's exits, or a variable's stores.
    first_dependent: Option<Inst>,
    next_dependent: Option<Inst>,
    /// Of a result or a loop's parameter.
    position: u32,
    is_param: bool,
}

struct Marker<'a> {
    module: &'a Module,
    function: &'a Function,
    writes: &'a dyn Fn(FunctionId) -> bool,
    links: IdVec<Inst, Links>,
    owners: IdVec<ControlId, Inst>,
    live: IdVec<Inst, bool>,
    pending: Vec<Inst>,
}

impl Marker<'_> {
    fn link(&mut self, region: RegionId, parent: Option<Inst>) {
        let function = self.function;
        for (position, &param) in (0..).zip(&function.regions[region].params) {
            self.links[param] = Links { parent, position, is_param: true, ..Links::default() };
            self.live[param] = parent.is_none();
        }
        for &inst in &function.regions[region].insts {
            self.links[inst].parent = parent;
            let data = &function.insts[inst];
            match data.op {
                Op::Control(id) => {
                    self.owners[id] = inst;
                    if function.is_waiting_loop(id) {
                        self.mark(inst);
                    }
                    for (position, &result) in (0..).zip(&function.controls[id].results) {
                        self.links[result] = Links { parent: Some(inst), position, ..Links::default() };
                    }
                    function.controls[id].regions.iter().for_each(|&inner| self.link(inner, Some(inst)));
                }
                Op::Exit(id) | Op::Repeat(id) => self.add_dependent(self.owners[id], inst),
                Op::Store => match function.root_of(function.operands(inst)[0]).as_inst() {
                    Some(root) if function.insts[root].op == Op::Local => self.add_dependent(root, inst),
                    _ => self.mark(inst),
                },
                Op::Unreachable => {}
                Op::Call(callee) if !(self.writes)(callee) => {}
                Op::RequireConstant if data.ty == Type::VOID => self.mark(inst),
                _ if self.module.effects(function, inst).writes => self.mark(inst),
                _ => {}
            }
        }
    }

    fn add_dependent(&mut self, of: Inst, dependent: Inst) {
        self.links[dependent].next_dependent = self.links[of].first_dependent.replace(dependent);
    }

    fn mark(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.live[inst], true) {
            self.pending.push(inst);
        }
    }

    fn mark_value(&mut self, value: Value) {
        if let Some(inst) = value.as_inst() {
            self.mark(inst);
        }
    }

    fn propagate(&mut self) {
        let function = self.function;
        while let Some(inst) = self.pending.pop() {
            let links = self.links[inst];
            if let Some(parent) = links.parent {
                self.mark(parent);
            }
            let mut dependent = links.first_dependent;
            while let Some(next) = dependent {
                self.mark(next);
                dependent = self.links[next].next_dependent;
            }
            match function.insts[inst].op {
                Op::Placeholder => self.mark_sources(links),
                Op::Exit(_) | Op::Repeat(_) => {}
                Op::Control(id) if matches!(function.controls[id].kind, ControlKind::Loop { .. }) => {}
                _ => function.operands(inst).iter().for_each(|&operand| self.mark_value(operand)),
            }
        }
    }

    /// Marks the values that flow into a result or a loop's parameter.
    fn mark_sources(&mut self, placeholder: Links) {
        let Some(owner) = placeholder.parent else { return };
        let position = placeholder.position as usize;
        if placeholder.is_param {
            self.mark_value(self.function.operands(owner)[position]);
        }
        let mut dependent = self.links[owner].first_dependent;
        while let Some(jump) = dependent {
            if matches!(self.function.insts[jump].op, Op::Repeat(_)) == placeholder.is_param {
                self.mark_value(self.function.operands(jump)[position]);
            }
            dependent = self.links[jump].next_dependent;
        }
    }
}

fn sweep_region(function: &mut Function, region: RegionId, live: &IdVec<Inst, bool>) {
    let mut insts = std::mem::take(&mut function.regions[region].insts);
    insts.retain(|&inst| live[inst] || function.insts[inst].op == Op::Unreachable);
    for &inst in &insts {
        match function.insts[inst].op {
            Op::Control(id) => {
                for index in 0..function.controls[id].regions.len() {
                    sweep_region(function, function.controls[id].regions[index], live);
                }
                function.controls[id].results.retain(|&result| live[result]);
                if let ControlKind::Loop { .. } = function.controls[id].kind {
                    let body = function.controls[id].regions[0];
                    keep_live_operands(function, inst, |function| &function.regions[body].params, live);
                    function.regions[body].params.retain(|&param| live[param]);
                }
            }
            Op::Exit(id) => keep_live_operands(function, inst, |function| &function.controls[id].results, live),
            Op::Repeat(_) => keep_live_operands(function, inst, |function| &function.regions[region].params, live),
            _ => {}
        }
    }
    function.regions[region].insts = insts;
}

fn keep_live_operands(
    function: &mut Function,
    inst: Inst,
    receivers: impl Fn(&Function) -> &[Inst],
    live: &IdVec<Inst, bool>,
) {
    let receivers = receivers(function);
    if receivers.iter().any(|&receiver| !live[receiver]) {
        let pairs = function.operands(inst).iter().zip(receivers);
        let kept: Vec<Value> = pairs.filter(|&(_, &receiver)| live[receiver]).map(|(&operand, _)| operand).collect();
        function.set_operands(inst, &kept);
    }
}
