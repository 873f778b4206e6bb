//! The simplifier's handling of constructs: dead branches, merging values at exits, and loops.
//!
//! A construct's instruction is made last, when its exits are known. A block's contents go straight into the
//! enclosing region, and are moved into a construct only if it turns out to need one.

use smallvec::{SmallVec, smallvec};
use verlan_base::{BinaryOp, UnaryOp};

use super::simplify::{Ending, Frame, Simplifier, Values};
use crate::function::Hint;
use crate::{Control, ControlId, ControlKind, Inst, Op, Region, RegionId, Type, TypeKind, Value};

/// An `If` of no more instructions than this, all cheap, becomes a `Select`.
const MAX_SPECULATED: usize = 3;

/// A construct, or an inlined call, that is being rebuilt.
pub(super) struct Target<'a> {
    /// The slots whose values leave along with its results.
    pub slots: &'a [u32],
    pub exits: Vec<Exit>,
    /// The function returns its results at once, so its exits can do that themselves.
    returns: bool,
}

pub(super) struct Exit {
    /// Its target and operands are set when the construct ends.
    pub inst: Inst,
    values: Vec<Value>,
}

impl<'a> Simplifier<'a> {
    /// Tells whether execution goes on after the construct.
    pub fn control(&mut self, frame: &mut Frame<'a>, inst: Inst, id: ControlId, returns: bool) -> bool {
        let control = &frame.source.controls[id];
        let operands = frame.operands(inst);
        let slots = if frame.call.is_none() { frame.plan.changed_by(id) } else { &[] };
        let span = self.out.span;
        frame.targets[id] = self.targets.len();
        let start = self.open(slots, returns && control.kind == ControlKind::Block);
        let results = match control.kind {
            ControlKind::Loop { .. } => self.loop_or_unroll(frame, id, &operands, start),
            _ => match self.only_region(control, &operands) {
                Some(taken) => {
                    self.note_untaken(frame, control, taken);
                    self.region(frame, taken);
                    self.out.span = span;
                    self.close_block(start)
                }
                None => self.branch(frame, control, operands[0]),
            },
        };
        let Some(results) = results else { return false };
        for (&result, &value) in control.results.iter().zip(&results) {
            frame.values[result] = value;
        }
        self.set_slots(slots, &results[control.results.len()..]);
        true
    }

    /// Starts a target, and gives the position of its first instruction in the current region.
    pub fn open(&mut self, slots: &'a [u32], returns: bool) -> usize {
        self.targets.push(Target { slots, exits: Vec::new(), returns });
        self.current().len()
    }

    /// Gives `false`, since execution does not go on.
    pub fn exit(&mut self, target: usize, values: &[Value]) -> bool {
        let Target { slots, returns, .. } = self.targets[target];
        if returns {
            self.out.push(Op::Return, Type::VOID, values);
        } else {
            let values = values.iter().copied().chain(self.slot_values(slots)).collect();
            let inst = self.out.push(Op::Unreachable, Type::VOID, &[]);
            self.targets[target].exits.push(Exit { inst, values });
        }
        false
    }

    pub fn slot_values(&self, slots: &[u32]) -> Values {
        slots.iter().map(|&slot| self.slots[slot as usize]).collect()
    }

    pub fn set_slots(&mut self, slots: &[u32], values: &[Value]) {
        slots.iter().zip(values).for_each(|(&slot, &value)| self.set_slot(slot as usize, value));
    }

    pub fn current(&mut self) -> &mut Vec<Inst> {
        &mut self.out.function.regions[self.out.region].insts
    }

    fn only_region(&self, control: &Control, operands: &[Value]) -> Option<RegionId> {
        let index = match &control.kind {
            ControlKind::If => usize::from(!self.module.as_number(operands[0])?.is_true()),
            ControlKind::Switch { labels } if !labels.is_empty() => {
                let selector = self.module.as_number(operands[0])?;
                let is_chosen = |&label: &u64| verlan_base::Number::from_int(selector.scalar, label.into()) == selector;
                labels.iter().position(|labels| labels.iter().any(is_chosen)).unwrap_or(labels.len())
            }
            _ => 0,
        };
        Some(control.regions[index])
    }

    /// A way out of a loop that is known not to be taken is the sign that unrolling it makes progress.
    fn note_untaken(&mut self, frame: &Frame<'a>, control: &Control, taken: RegionId) {
        for &region in control.regions.iter().filter(|&&region| region != taken) {
            let target = match frame.source.insts[frame.source.terminator(region)].op {
                Op::Exit(target) => frame.targets[target],
                _ => 0,
            };
            self.decided_target = self.decided_target.min(target);
        }
    }

    /// Ends the innermost target, whose contents start at `start` in the current region. Gives its results and then
    /// the values of its slots, unless nothing leaves it.
    pub fn close_block(&mut self, start: usize) -> Option<Values> {
        let exits = self.targets.pop().expect("an open target").exits;
        match &exits[..] {
            [] => None,
            [exit] if self.current().last() == Some(&exit.inst) => {
                self.current().pop();
                Some(exit.values.iter().map(|&value| self.resolve(value)).collect())
            }
            _ => {
                let insts = self.current().split_off(start);
                let region = self.out.function.regions.push(Region { params: Vec::new(), insts });
                let block = Control {
                    kind: ControlKind::Block,
                    regions: smallvec![region],
                    results: Vec::new(),
                    hint: Hint::None,
                };
                self.close(block, &[], &exits)
            }
        }
    }

    /// Appends a construct whose regions are complete, and merges what leaves it.
    pub fn close(&mut self, control: Control, operands: &[Value], exits: &[Exit]) -> Option<Values> {
        control.regions.iter().for_each(|&region| self.hide_region(region));
        let id = self.out.function.controls.push(control);
        self.out.push(Op::Control(id), Type::VOID, operands);
        let Some(first) = exits.first() else {
            self.out.push(Op::Unreachable, Type::VOID, &[]);
            return None;
        };
        let mut passed = vec![Vec::new(); exits.len()];
        let merge = |position| {
            let incoming = exits.iter().map(|exit| exit.values[position]).collect();
            self.merge(id, incoming, &mut passed)
        };
        let merged = (0..first.values.len()).map(merge).collect();
        for (exit, values) in exits.iter().zip(passed) {
            self.out.function.insts[exit.inst].op = Op::Exit(id);
            self.out.function.set_operands(exit.inst, &values);
        }
        Some(merged)
    }

    fn hide_region(&mut self, id: RegionId) {
        let region = std::mem::take(&mut self.out.function.regions[id]);
        self.hide(&region.params);
        self.hide(&region.insts);
        self.out.function.regions[id] = region;
    }

    /// The value after a construct, given the value at each exit. `passed` collects each exit's operands.
    fn merge(&mut self, control: ControlId, mut incoming: Values, passed: &mut [Vec<Value>]) -> Value {
        incoming.iter_mut().for_each(|value| *value = self.resolve(*value));
        let mut defined = incoming.iter().copied().filter(|&value| !self.module.is_undefined(value));
        let Some(first) = defined.next() else { return incoming[0] };
        if self.is_in_scope(first) && defined.all(|value| value == first) {
            return first;
        }
        let ty = self.out.type_of(self.module, first);
        if let Some(count) = self.module.types.as_struct(ty).map(|definition| definition.fields.len() as u32)
            && incoming.iter().all(|&value| self.out.has_known_parts(value))
        {
            let merge_field = |index| {
                let fields = incoming.iter().map(|&value| self.out.extract(self.module, value, index)).collect();
                self.merge(control, fields, passed)
            };
            let fields: Values = (0..count).map(merge_field).collect();
            return self.operation(Op::Construct, ty, &fields);
        }
        passed.iter_mut().zip(incoming).for_each(|(operands, value)| operands.push(value));
        self.out.add_result(control, ty)
    }

    /// An `If` or a `Switch` whose outcome is not known.
    fn branch(&mut self, frame: &mut Frame<'a>, source: &Control, mut selector: Value) -> Option<Values> {
        let (outer, span) = (self.out.region, self.out.span);
        let slots = self.targets.last().expect("an open target").slots;
        let before = self.slot_values(slots);
        let mut regions = SmallVec::<[RegionId; 2]>::new();
        for &region in &source.regions {
            self.out.region = self.out.function.regions.push(Region::default());
            regions.push(self.out.region);
            self.set_slots(slots, &before);
            self.region(frame, region);
            self.hide_region(self.out.region);
        }
        (self.out.region, self.out.span) = (outer, span);
        let exits = self.targets.pop().expect("an open target").exits;
        if source.kind == ControlKind::If {
            if source.hint != Hint::DontFlatten && self.can_select(&regions, &exits) {
                return Some(self.select(selector, &regions, &exits));
            }
            if let Some((Op::Unary(UnaryOp::Not), &[opposite])) = self.out.function.definition(selector) {
                selector = opposite;
                regions.swap(0, 1);
            }
        }
        self.close(
            Control { kind: source.kind.clone(), regions, results: Vec::new(), hint: source.hint },
            &[selector],
            &exits,
        )
    }

    fn can_select(&self, regions: &[RegionId], exits: &[Exit]) -> bool {
        let function = &self.out.function;
        let [then, otherwise] = exits else { return false };
        let insts = || regions.iter().flat_map(|&region| &function.regions[region].insts);
        let is_cheap = |inst: &Inst| match function.insts[*inst].op {
            Op::Binary(op) => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
            Op::Unary(_) | Op::Convert | Op::Bitcast | Op::Select | Op::Construct | Op::Extract(_) | Op::Shuffle(_) => {
                true
            }
            _ => *inst == then.inst || *inst == otherwise.inst,
        };
        let is_selectable = |(a, b): (&Value, &Value)| {
            a == b
                || matches!(
                    self.module.types[self.module.type_of(function, *a)],
                    TypeKind::Scalar(_) | TypeKind::Vector(..)
                )
        };
        insts().nth(MAX_SPECULATED + 2).is_none()
            && insts().all(is_cheap)
            && then.values.iter().zip(&otherwise.values).all(is_selectable)
    }

    fn select(&mut self, condition: Value, regions: &[RegionId], exits: &[Exit]) -> Values {
        for &region in regions {
            let mut insts = std::mem::take(&mut self.out.function.regions[region].insts);
            insts.pop();
            self.reveal(&insts);
            self.current().extend(insts);
        }
        let select = |(&then, &otherwise): (&Value, &Value)| {
            let ty = self.out.type_of(self.module, then);
            self.operation(Op::Select, ty, &[condition, self.resolve(then), self.resolve(otherwise)])
        };
        exits[0].values.iter().zip(&exits[1].values).map(select).collect()
    }

    /// A loop that stays one. `start` is as for [`close_block`](Self::close_block).
    pub fn rolled_loop(
        &mut self,
        frame: &mut Frame<'a>,
        id: ControlId,
        initial: &[Value],
        start: usize,
    ) -> Option<Values> {
        let source = &frame.source.controls[id];
        let (outer, span) = (self.out.region, self.out.span);
        let slots = self.targets.last().expect("an open target").slots;
        let initial: Values = initial.iter().copied().chain(self.slot_values(slots)).collect();
        let body = self.out.function.regions.push(Region::default());
        self.out.region = body;
        let params: Values =
            initial.iter().map(|&value| self.out.add_param(self.out.type_of(self.module, value))).collect();
        self.epoch += 1;
        let ending = self.iterate(frame, id, &params);
        self.out.span = span;

        let next = match &ending {
            Ending::Repeats(next) => &next[..],
            Ending::Terminated => &params[..],
        };
        let (mut kept_initial, mut kept_next) = (Values::new(), Values::new());
        for (position, param) in std::mem::take(&mut self.out.function.regions[body].params).into_iter().enumerate() {
            let (first, next) = (self.resolve(initial[position]), self.resolve(next[position]));
            if next == param.into() || next == first || self.module.is_undefined(next) {
                self.aliases.insert(param.into(), first);
                self.again = true;
            } else {
                self.out.function.regions[body].params.push(param);
                kept_initial.push(first);
                kept_next.push(next);
            }
        }
        if let Ending::Terminated = ending {
            let insts = std::mem::take(self.current());
            self.out.region = outer;
            self.current().extend(insts);
            return self.close_block(start);
        }
        // The construct is the next to be added.
        self.out.push(Op::Repeat(ControlId(self.out.function.controls.len() as u32)), Type::VOID, &kept_next);
        self.out.region = outer;
        let exits = self.targets.pop().expect("an open target").exits;
        let control =
            Control { kind: source.kind.clone(), regions: smallvec![body], results: Vec::new(), hint: source.hint };
        self.close(control, &kept_initial, &exits)
    }

    /// Walks a loop's body once. `state` and what a `Repeat` gives are its parameters and then its slots.
    pub fn iterate(&mut self, frame: &mut Frame<'a>, id: ControlId, state: &[Value]) -> Ending {
        let body = frame.source.controls[id].regions[0];
        let params = &frame.source.regions[body].params;
        let slots = self.targets.last().expect("an open target").slots;
        params.iter().zip(state).for_each(|(&param, &value)| frame.values[param] = value);
        self.set_slots(slots, &state[params.len()..]);
        let mut ending = self.region(frame, body);
        if let Ending::Repeats(next) = &mut ending {
            next.extend(self.slot_values(slots));
        }
        ending
    }
}
