//! Reverse mode: after the original code, the same structure backwards, carrying adjoints.
//!
//! An exit that skips the rest of a region needs no restructuring. The region is cut into stretches after each
//! construct that can escape it, and the reverse of a stretch runs only if the forward sweep got that far.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{BinaryOp, Diagnostics, IdVec, Scalar};

use super::activity::{Activity, is_smooth};
use super::adjoint::Adjoint;
use super::differential::Emitter;
use super::tape::{Loop, Place, Record, Tape};
use super::{Marker, loops};
use crate::function::Hint;
use crate::optimize::TypeFacts;
use crate::{ControlId, ControlKind, FunctionId, Inst, Op, RegionId, Space, Type, Value};

pub(super) struct Reverse<'a> {
    pub to: Emitter<'a>,
    pub activity: &'a Activity,
    pub diagnostics: &'a Diagnostics,
    pub facts: TypeFacts,
    /// The functions that are called again, where their results would be stored.
    pub repeated: FxHashSet<FunctionId>,
    pub tape: Tape,
    /// The stretch that is being reversed. Adjoints of its own values are summed in `adjoints`, and others in `cells`.
    pub stretch: u32,
    pub adjoints: FxHashMap<Inst, Adjoint>,
    pub cells: FxHashMap<Inst, Value>,
    /// What goes at the start of the reverse of each region.
    pub declarations: FxHashMap<RegionId, Vec<Inst>>,
    /// The values of the forward sweep that are at hand, and the order in which they came to be.
    pub primals: FxHashMap<Inst, Value>,
    pub primal_order: Vec<Inst>,
    /// The adjoints of the results of the constructs that are being reversed.
    results: FxHashMap<Inst, Adjoint>,
    /// The variable that carries the adjoint of each loop parameter to the iteration before.
    carried: FxHashMap<Inst, Value>,
    /// Whether anything in a construct has a reverse.
    has_work: IdVec<ControlId, bool>,
}

pub(super) fn transform<'a>(
    to: Emitter<'a>,
    activity: &'a Activity,
    repeated: FxHashSet<FunctionId>,
    diagnostics: &'a Diagnostics,
) {
    let (body, controls) = (to.out.function.body, to.out.function.controls.len());
    let mut reverse = Reverse {
        to,
        activity,
        diagnostics,
        facts: TypeFacts::default(),
        repeated,
        tape: Tape::default(),
        stretch: 0,
        adjoints: FxHashMap::default(),
        cells: FxHashMap::default(),
        declarations: FxHashMap::default(),
        primals: FxHashMap::default(),
        primal_order: Vec::new(),
        results: FxHashMap::default(),
        carried: FxHashMap::default(),
        has_work: IdVec::filled(false, controls),
    };
    reverse.tape.escaping = IdVec::filled(false, controls);
    reverse.survey(body, None, &mut Vec::new());

    let mut forward = std::mem::take(&mut reverse.to.out.function.regions[body].insts);
    let end = forward.pop();
    reverse.to.out.region = body;
    reverse.region(body, &forward, None);
    let backward = std::mem::take(&mut reverse.to.out.function.regions[body].insts);

    let function = &reverse.to.out.function;
    let mut replacements = FxHashMap::default();
    forward.retain(|&inst| {
        let is_marker =
            matches!(function.insts[inst].op, Op::Derivative(Marker::Source | Marker::Sink | Marker::Companion));
        replacements.extend(is_marker.then(|| (inst.into(), function.operands(inst)[0])));
        !is_marker
    });
    reverse.write_tape(forward);
    let function = &mut reverse.to.out.function;
    function.regions[body].insts.extend(backward.into_iter().chain(end));
    function.replace_uses(&replacements);
}

impl Reverse<'_> {
    /// Notes where everything is. Tells whether anything in the region has a reverse.
    fn survey(&mut self, region: RegionId, innermost_loop: Option<ControlId>, enclosing: &mut Vec<ControlId>) -> bool {
        self.stretch += 1;
        let mut place = Place { region, stretch: self.stretch, innermost_loop };
        self.to.out.function.regions[region].params.clone().into_iter().for_each(|param| self.set_place(param, place));
        let mut has_work = false;
        for inst in std::mem::take(&mut self.to.out.function.regions[region].insts) {
            self.to.out.region = region;
            self.load_contents(inst, place, true);
            self.to.out.function.regions[region].insts.push(inst);
            self.load_contents(inst, place, false);
            self.set_place(inst, place);
            match self.to.out.function.insts[inst].op {
                Op::Exit(target) => {
                    enclosing.iter().rev().take_while(|&&id| id != target).for_each(|&id| self.tape.escaping[id] = true)
                }
                Op::Control(id) => {
                    let control = self.to.out.function.controls[id].clone();
                    let own_loop = matches!(control.kind, ControlKind::Loop { .. }).then_some(id);
                    enclosing.push(id);
                    for &inner in &control.regions {
                        self.has_work[id] |= self.survey(inner, own_loop.or(innermost_loop), enclosing);
                    }
                    enclosing.pop();
                    control.results.iter().for_each(|&result| self.set_place(result, place));
                    if let ControlKind::Loop { max_iterations } = control.kind {
                        self.survey_loop(inst, id, innermost_loop, max_iterations);
                    }
                    if self.tape.escaping[id] {
                        self.stretch += 1;
                        place.stretch = self.stretch;
                    }
                }
                _ => {}
            }
            has_work |= self.has_reverse(inst);
        }
        has_work
    }

    fn set_place(&mut self, inst: Inst, place: Place) {
        self.tape.places.items_mut().resize(self.to.out.function.insts.len(), place);
        self.tape.places[inst] = place;
    }

    /// A user's derivative takes what each input held before the call, and may need what each output held after it.
    fn load_contents(&mut self, call: Inst, place: Place, of_inputs: bool) {
        let Some((treatment, _)) = self.activity.custom(self.to.derivatives, self.to.out.function.insts[call].op)
        else {
            return;
        };
        for (index, _) in treatment.params.iter().enumerate().filter(|(_, param)| param.is_read == of_inputs) {
            let argument = self.to.out.function.operands(call)[index];
            if let Some(pointer) = self
                .to
                .module
                .types
                .as_pointer(self.to.type_of(argument))
                .filter(|pointer| pointer.space == Space::Function)
            {
                let content = self.to.out.push(Op::Load, pointer.pointee, &[argument]);
                self.set_place(content, place);
                self.tape.contents.insert((call, index), content.into());
            }
        }
    }

    fn survey_loop(&mut self, inst: Inst, id: ControlId, outer: Option<ControlId>, stated: Option<u32>) {
        let function = &self.to.out.function;
        let escapes: Vec<Inst> = function.regions[function.controls[id].regions[0]]
            .insts
            .iter()
            .copied()
            .filter(|&inst| self.escapes(inst))
            .collect();
        let counted =
            escapes.iter().filter_map(|&test| loops::last_iteration(self.to.module, function, inst, id, test)).min();
        let (counted, exact) =
            (counted.map(|(last, _)| last), counted.and_then(|(last, is_exact)| is_exact.then_some(last)));
        let leaves = |&inner: &Inst| matches!(function.insts[inner].op, Op::Exit(target) if target == id);
        let has_one_exit = escapes.len() == 1
            && !self.tape.escaping[id]
            && function.walk_region(function.controls[id].regions[0]).filter(leaves).count() == 1;
        let max_last = if has_one_exit { counted.or(stated) } else { counted.into_iter().chain(stated).min() };
        self.tape
            .loops
            .insert(id, Loop { inst, outer, exact_last: exact.filter(|_| has_one_exit), max_last, iteration: None });
    }

    fn escapes(&self, inst: Inst) -> bool {
        matches!(self.to.out.function.insts[inst].op, Op::Control(id) if self.tape.escaping[id])
    }

    fn has_reverse(&self, inst: Inst) -> bool {
        let function = &self.to.out.function;
        match function.insts[inst].op {
            Op::Control(id) => {
                self.has_work[id] || function.operands(inst).iter().any(|&operand| self.activity.contains(operand))
            }
            Op::Derivative(Marker::Source) => true,
            op if self.activity.custom(self.to.derivatives, op).is_some() => true,
            op if is_smooth(op) => self.activity.contains(inst),
            Op::Field(_) | Op::Element | Op::Derivative(Marker::Detach | Marker::Lose) => false,
            _ => function.operands(inst).iter().any(|&operand| self.activity.contains(operand)),
        }
    }

    /// `own_loop` is the loop whose body this is, and the number of its last iteration.
    fn region(&mut self, region: RegionId, insts: &[Inst], own_loop: Option<(ControlId, Value)>) {
        let start = self.to.out.function.regions[self.to.out.region].insts.len();
        let stretches: Vec<&[Inst]> = insts.split_inclusive(|&inst| self.escapes(inst)).collect();
        for (passed, &stretch) in stretches.iter().enumerate().rev() {
            if !stretch.iter().any(|&inst| self.has_reverse(inst)) {
                continue;
            }
            let reverse_stretch = |this: &mut Self, _| {
                for &inst in stretch.iter().rev() {
                    this.stretch = this.tape.places[inst].stretch;
                    this.instruction(inst);
                }
            };
            if passed == 0 {
                reverse_stretch(self, 0);
            } else {
                let is_reached = self.is_reached(stretch[0], passed, passed + 1 == stretches.len(), own_loop);
                self.branch(ControlKind::If, is_reached, 1, reverse_stretch);
            }
        }
        let declarations = self.declarations.remove(&region).unwrap_or_default();
        self.to.out.function.regions[self.to.out.region].insts.splice(start..start, declarations);
    }

    /// Whether the forward sweep got to `first`, which follows `passed` escaping constructs of its region.
    fn is_reached(
        &mut self,
        first: Inst,
        passed: usize,
        is_last_stretch: bool,
        own_loop: Option<(ControlId, Value)>,
    ) -> Value {
        let place = self.tape.places[first];
        let got_past = |this: &mut Self, within| {
            let progress = this.recorded(Record::Progress(place.region), Type::I32, within);
            let passed = this.to.module.int(Scalar::I32, passed as i64);
            this.to.binary(BinaryOp::Ge, progress, passed)
        };
        let Some((id, last)) = own_loop else { return got_past(self, place.innermost_loop) };
        let Loop { outer, iteration, .. } = self.tape.loops[&id];
        let did_repeat = self.to.binary(BinaryOp::Lt, iteration.expect("it is being reversed"), last);
        if is_last_stretch {
            return did_repeat;
        }
        let got_past = got_past(self, outer);
        self.to.binary(BinaryOp::BitOr, did_repeat, got_past)
    }

    /// Appends an `If` or a `Switch`, and lets `fill` write its first `filled` regions.
    fn branch(&mut self, kind: ControlKind, selector: Value, filled: usize, fill: impl Fn(&mut Self, usize)) {
        let (outer, branch) = (self.to.out.region, self.to.out.control(kind, &[selector], Hint::None));
        for index in 0..self.to.out.function.controls[branch].regions.len() {
            self.to.out.enter(branch, index);
            if index < filled {
                self.scoped(|this| fill(this, index));
            }
            self.to.out.terminate(Op::Exit(branch), &[]);
        }
        self.to.out.region = outer;
    }

    fn scoped(&mut self, fill: impl FnOnce(&mut Self)) {
        let known = self.primal_order.len();
        fill(self);
        self.primal_order.drain(known..).for_each(|inst| _ = self.primals.remove(&inst));
    }

    fn inner_region(&mut self, region: RegionId, own_loop: Option<(ControlId, Value)>) {
        self.region(region, &self.to.out.function.regions[region].insts.clone(), own_loop);
    }

    fn instruction(&mut self, inst: Inst) {
        if !self.has_reverse(inst) {
            return;
        }
        let data = self.to.out.function.insts[inst];
        let operands = self.to.out.function.operands(inst).to_vec();
        self.to.out.span = data.span;
        if let Some((treatment, custom)) = self.activity.custom(self.to.derivatives, data.op) {
            return self.custom_call(inst, treatment, custom);
        }
        match data.op {
            Op::Control(id) => self.control(inst, id, &operands),
            Op::Exit(id) => {
                for (result, operand) in self.to.out.function.controls[id].results.clone().into_iter().zip(operands) {
                    self.accumulate(operand, self.results[&result].clone());
                }
            }
            Op::Repeat(id) => self.pass_carried(id, &operands),
            Op::Store => {
                let adjoint = self.take_stored(operands[0]);
                if self.activity.contains(operands[0]) {
                    self.accumulate(operands[1], Adjoint::Whole(adjoint));
                }
            }
            Op::Derivative(Marker::Sink) => self.accumulate(operands[0], Adjoint::Whole(operands[1])),
            Op::Derivative(Marker::Source) => {
                let adjoint = self.take_adjoint(inst);
                let adjoint = self.materialize(adjoint, data.ty);
                let ty = self.to.content_type(self.to.type_of(operands[1]));
                let differential = self.differential(adjoint, operands[0], ty);
                self.to.store(operands[1], differential);
            }
            op if is_smooth(op) => {
                let adjoint = self.take_adjoint(inst);
                if !adjoint.is_zero() {
                    self.operation(op, data.ty, &operands, adjoint);
                }
            }
            _ => {
                let variables =
                    self.activity.clobbered(self.to.module, self.to.derivatives, &self.to.out.function, inst);
                variables.into_iter().for_each(|variable| _ = self.take_stored(variable));
            }
        }
    }

    fn control(&mut self, inst: Inst, id: ControlId, operands: &[Value]) {
        let control = self.to.out.function.controls[id].clone();
        for &result in &control.results {
            let adjoint = self.take_adjoint(result);
            self.results.insert(result, adjoint);
        }
        match control.kind {
            ControlKind::Block => self.inner_region(control.regions[0], None),
            ControlKind::Loop { .. } => {
                self.reverse_loop(id, control.regions[0]);
                self.stretch = self.tape.places[inst].stretch;
                self.pass_carried(id, operands);
            }
            kind => {
                let selector = self.primal(operands[0]);
                self.branch(kind, selector, usize::MAX, |this, index| this.inner_region(control.regions[index], None));
            }
        }
    }

    fn reverse_loop(&mut self, id: ControlId, body: RegionId) {
        let mut params = self.to.out.function.regions[body].params.clone();
        params.retain(|&param| self.activity.contains(param));
        for &param in &params {
            let ty = self.to.type_of(param.into());
            let (variable, zero) = (self.to.out.local(self.to.module, ty), self.to.zero(ty));
            self.to.out.store(variable, zero);
            self.carried.insert(param, variable);
        }
        let Loop { outer, exact_last, .. } = self.tape.loops[&id];
        let last = match exact_last {
            Some(last) => self.to.module.int(Scalar::I32, last.into()),
            None => self.recorded(Record::LastIteration(id), Type::I32, outer),
        };
        let around = self.to.out.region;
        let reversed = self.to.out.control(
            ControlKind::Loop { max_iterations: self.tape.loops[&id].max_last },
            &[last],
            Hint::None,
        );
        self.to.out.enter(reversed, 0);
        let iteration = self.to.out.add_param(Type::I32);
        self.tape.loops.get_mut(&id).expect("a loop").iteration = Some(iteration);
        self.scoped(|this| this.inner_region(body, Some((id, last))));
        for param in params {
            let adjoint = self.take_adjoint(param);
            let adjoint = self.materialize(adjoint, self.to.type_of(param.into()));
            self.to.out.store(self.carried[&param], adjoint);
        }
        let (zero, one) = (self.to.module.int(Scalar::I32, 0), self.to.module.int(Scalar::I32, 1));
        let is_first = self.to.binary(BinaryOp::Le, iteration, zero);
        self.branch(ControlKind::If, is_first, 1, |this, _| this.to.out.terminate(Op::Exit(reversed), &[]));
        let previous = self.to.binary(BinaryOp::Sub, iteration, one);
        self.to.out.terminate(Op::Repeat(reversed), &[previous]);
        self.to.out.region = around;
    }

    /// Gives the adjoints of a loop's parameters to the values that were passed for them.
    fn pass_carried(&mut self, id: ControlId, values: &[Value]) {
        let body = self.to.out.function.controls[id].regions[0];
        for (param, &value) in self.to.out.function.regions[body].params.clone().iter().zip(values) {
            if let Some(&variable) = self.carried.get(param) {
                let adjoint = self.to.load(variable);
                self.accumulate(value, Adjoint::Whole(adjoint));
            }
        }
    }
}
