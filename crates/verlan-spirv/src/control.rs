//! Structured control flow. Each construct has a merge block, and its results are phis there.

use spirv::{LoopControl, Op as Spv, SelectionControl};
use verlan_base::{Code, Number};
use verlan_ir::function::Hint;
use verlan_ir::{ControlId, ControlKind, Op, RegionId, Value};

use crate::constants::number_words;
use crate::emitter::Emitter;
use crate::writer::{Id, Words};

/// SPIR-V's own limit.
const MAX_NESTING: usize = 1023;

/// A construct that is being written.
#[derive(Default)]
pub struct Construct {
    merge: Id,
    /// The blocks that branch to the merge block, each with the construct's results.
    exits: Vec<(Id, Words)>,
    /// Of a loop, as is the next.
    continuing: Id,
    next_values: Option<Words>,
}

impl Emitter<'_> {
    /// Writes a region up to where control cannot go on.
    pub fn write_region(&mut self, region: RegionId) {
        for &inst in &self.function().regions[region].insts {
            if self.body.block.is_none() {
                break;
            }
            self.write_inst(inst);
        }
    }

    pub fn start_block(&mut self, label: Id) {
        self.body.code.push(Spv::Label, &[label]);
        self.body.block = Some(label);
        self.body.in_block.clear();
        self.lines.start_block();
    }

    pub fn end_block(&mut self, op: Spv, operands: &[u32]) {
        self.body.code.push(op, operands);
        self.body.block = None;
    }

    fn open(&mut self, control: ControlId) -> &mut Construct {
        self.body.constructs.get_mut(&control).expect("an exit is inside its construct")
    }

    /// Notes that the current block will branch to a construct's merge block, and returns its label.
    fn leave(&mut self, control: ControlId, results: &[Value]) -> Id {
        let (results, block) = (self.values(results), self.body.block.expect("a block is open"));
        let construct = self.open(control);
        construct.exits.push((block, results));
        construct.merge
    }

    pub fn write_exit(&mut self, control: ControlId, results: &[Value]) {
        let merge = self.leave(control, results);
        self.end_block(Spv::Branch, &[merge]);
    }

    pub fn write_repeat(&mut self, control: ControlId, next_values: &[Value]) {
        self.open(control).next_values = Some(self.values(next_values));
        let continuing = self.open(control).continuing;
        self.end_block(Spv::Branch, &[continuing]);
    }

    pub fn write_control(&mut self, id: ControlId, operands: &[Value]) {
        let control = &self.function().controls[id];
        if self.body.constructs.len() >= MAX_NESTING {
            self.error(Code::LIMIT, format!("control flow is nested past SPIR-V's limit of {MAX_NESTING} levels"));
            return self.end_block(Spv::Unreachable, &[]);
        }
        if control.kind == ControlKind::If && self.write_conditional_break(id, operands[0]) {
            return;
        }
        let merge = self.out.id();
        self.body.constructs.insert(id, Construct { merge, ..Construct::default() });
        let selection = match control.hint {
            Hint::Flatten => SelectionControl::FLATTEN,
            Hint::DontFlatten => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        let header = [merge, selection.bits()];
        match &control.kind {
            ControlKind::If => self.write_if(id, header, operands[0]),
            ControlKind::Loop { .. } => self.write_loop(id, merge, operands),
            ControlKind::Switch { labels } => self.write_switch(id, header, Some(operands[0]), labels),
            ControlKind::Block => self.write_switch(id, header, None, &[]),
        }
        self.write_merge(id);
    }

    /// The construct that a region leaves, if it does nothing else.
    fn as_bare_exit(&self, region: RegionId) -> Option<ControlId> {
        let function = self.function();
        match function.regions[region].insts[..] {
            [only] => match function.insts[only].op {
                Op::Exit(control) => Some(control),
                _ => None,
            },
            _ => None,
        }
    }

    /// `if (c) break;` needs no construct of its own, and drivers recognise a loop's test best in that form.
    fn write_conditional_break(&mut self, id: ControlId, condition: Value) -> bool {
        let function = self.function();
        let control = &function.controls[id];
        let targets = [0, 1].map(|arm| self.as_bare_exit(control.regions[arm]));
        let (arm, outer) = match targets {
            [Some(outer), Some(own)] if own == id => (0, outer),
            [Some(own), Some(outer)] if own == id => (1, outer),
            _ => return false,
        };
        if !control.results.is_empty() || !matches!(function.controls[outer].kind, ControlKind::Loop { .. }) {
            return false;
        }
        let (condition, next) = (self.value(condition), self.out.id());
        let mut words = [condition, next, next];
        words[1 + arm] = self.leave(outer, function.operands(function.terminator(control.regions[arm])));
        self.end_block(Spv::BranchConditional, &words);
        self.start_block(next);
        true
    }

    fn write_if(&mut self, id: ControlId, header: [u32; 2], condition: Value) {
        let function = self.function();
        let regions = &function.controls[id].regions;
        // One arm that does nothing can be the header's own branch to the merge block.
        let skipped = [1, 0].into_iter().find(|&arm| self.as_bare_exit(regions[arm]) == Some(id));
        let labels = [0, 1].map(|arm| match Some(arm) == skipped {
            true => self.leave(id, function.operands(function.terminator(regions[arm]))),
            false => self.out.id(),
        });
        let condition = self.value(condition);
        self.body.code.push(Spv::SelectionMerge, &header);
        self.end_block(Spv::BranchConditional, &[condition, labels[0], labels[1]]);
        for arm in (0..2).filter(|&arm| Some(arm) != skipped) {
            self.start_block(labels[arm]);
            self.write_region(regions[arm]);
        }
    }

    /// With no selector this is a block, which SPIR-V spells as a switch with only a default.
    fn write_switch(&mut self, id: ControlId, header: [u32; 2], selector: Option<Value>, cases: &[Vec<u64>]) {
        let regions = &self.function().controls[id].regions;
        let labels: Vec<Id> = regions.iter().map(|_| self.out.id()).collect();
        let mut words = vec![0, labels[cases.len()]];
        if let Some(selector) = selector {
            let (scalar, _) = self.shape(self.type_of(selector)).expect("a selector is a scalar");
            let wide = if scalar.is_integer() { scalar } else { verlan_base::Scalar::U32 };
            let value = self.value(selector);
            words[0] = self.convert(value, scalar, wide, 1);
            for (values, &label) in cases.iter().zip(&labels) {
                for &value in values {
                    words.extend(number_words(Number::from_int(wide, value.into())));
                    words.push(label);
                }
            }
        } else {
            words[0] = self.uint(0);
        }
        self.body.code.push(Spv::SelectionMerge, &header);
        self.end_block(Spv::Switch, &words);
        for (&region, label) in regions.iter().zip(labels) {
            self.start_block(label);
            self.write_region(region);
        }
    }

    fn write_loop(&mut self, id: ControlId, merge: Id, initial: &[Value]) {
        let function = self.function();
        let control = &function.controls[id];
        let (initial, before) = (self.values(initial), self.body.block.expect("a block is open"));
        let [header, body, continuing] = [(); 3].map(|()| self.out.id());
        self.open(id).continuing = continuing;
        self.end_block(Spv::Branch, &[header]);

        self.start_block(header);
        let mut back_edges = Vec::new();
        for (&param, first) in function.regions[control.regions[0]].params.iter().zip(initial) {
            let ty = self.ty(function.insts[param].ty);
            self.body.values[param] = self.compute(Spv::Phi, ty, &[first, before, first, continuing]);
            back_edges.push(self.body.code.words.len() - 2);
        }
        let hint = match control.hint {
            Hint::Unroll | Hint::ForceUnroll => LoopControl::UNROLL,
            Hint::DontUnroll => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        self.body.code.push(Spv::LoopMerge, &[merge, continuing, hint.bits()]);
        self.end_block(Spv::Branch, &[body]);

        self.start_block(body);
        function.regions[control.regions[0]].params.iter().for_each(|&param| self.record_value(param));
        self.write_region(control.regions[0]);
        self.start_block(continuing);
        self.end_block(Spv::Branch, &[header]);
        let next_values = self.open(id).next_values.take().unwrap_or_default();
        for (position, value) in back_edges.into_iter().zip(next_values) {
            self.body.code.words[position] = value;
        }
    }

    fn write_merge(&mut self, id: ControlId) {
        let function = self.function();
        let Construct { merge, exits, .. } = self.body.constructs.remove(&id).expect("the construct is open");
        self.start_block(merge);
        if exits.is_empty() {
            return self.end_block(Spv::Unreachable, &[]);
        }
        for (index, &result) in function.controls[id].results.iter().enumerate() {
            let ty = self.ty(function.insts[result].ty);
            let words: Words = exits.iter().flat_map(|(block, results)| [results[index], *block]).collect();
            self.body.values[result] = self.compute(Spv::Phi, ty, &words);
        }
        function.controls[id].results.iter().for_each(|&result| self.record_value(result));
    }
}
