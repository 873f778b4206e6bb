//! Forward mode: each active value gets a tangent beside it, and each active variable a variable of tangents.

use rustc_hash::FxHashMap;
use verlan_base::Diagnostics;

use super::activity::{Activity, is_smooth};
use super::differential::Emitter;
use super::{Marker, rules};
use crate::{ControlId, ControlKind, Inst, MathOp, Op, RegionId, Value};

pub(super) struct Forward<'a> {
    pub to: Emitter<'a>,
    pub activity: &'a Activity,
    pub diagnostics: &'a Diagnostics,
    /// What is not here is zero.
    pub tangents: FxHashMap<Value, Value>,
    /// For the markers, and the calls of functions with a user's derivative.
    pub replacements: FxHashMap<Value, Value>,
}

pub(super) fn transform<'a>(to: Emitter<'a>, activity: &'a Activity, diagnostics: &'a Diagnostics) {
    let body = to.out.function.body;
    let mut forward =
        Forward { to, activity, diagnostics, tangents: FxHashMap::default(), replacements: FxHashMap::default() };
    forward.region(body);
    forward.to.out.function.replace_uses(&forward.replacements);
}

impl Forward<'_> {
    pub fn tangent(&mut self, value: Value) -> Value {
        self.tangents.get(&value).copied().unwrap_or_else(|| self.to.zero(self.to.type_of(value)))
    }

    fn region(&mut self, region: RegionId) {
        for inst in std::mem::take(&mut self.to.out.function.regions[region].insts) {
            let data = self.to.out.function.insts[inst];
            let operands = self.to.out.function.operands(inst).to_vec();
            (self.to.out.region, self.to.out.span) = (region, data.span);
            if let Some((treatment, custom)) = self.activity.custom(self.to.derivatives, data.op) {
                self.custom_call(inst, treatment, custom);
                continue;
            }
            match data.op {
                Op::Derivative(Marker::Tangent) => {
                    let tangent = self.tangent(operands[0]);
                    self.replacements.insert(inst.into(), tangent);
                }
                Op::Derivative(marker @ (Marker::Seed | Marker::Companion)) => {
                    self.replacements.insert(inst.into(), operands[0]);
                    self.tangents.extend((marker == Marker::Seed).then(|| (inst.into(), operands[1])));
                }
                Op::Control(id) => self.control(inst, id),
                Op::Exit(id) => self.append_with_tangents(inst, self.to.out.function.controls[id].results.clone()),
                Op::Repeat(_) => self.append_with_tangents(inst, self.to.out.function.regions[region].params.clone()),
                _ => {
                    self.to.out.function.regions[region].insts.push(inst);
                    self.operation(inst, data.op, &operands);
                }
            }
        }
    }

    /// Appends a jump or a construct, which also passes the tangent for each active receiver.
    fn append_with_tangents(&mut self, inst: Inst, receivers: Vec<Inst>) {
        let mut operands = self.to.out.function.operands(inst).to_vec();
        for (position, receiver) in receivers.into_iter().enumerate() {
            if self.activity.contains(receiver) {
                operands.push(self.tangent(operands[position]));
            }
        }
        self.to.out.function.set_operands(inst, &operands);
        self.to.out.function.regions[self.to.out.region].insts.push(inst);
    }

    fn control(&mut self, inst: Inst, id: ControlId) {
        let control = self.to.out.function.controls[id].clone();
        let params = self.to.out.function.regions[control.regions[0]].params.clone();
        self.append_with_tangents(inst, params.clone());
        for &result in control.results.iter().filter(|&&result| self.activity.contains(result)) {
            let tangent = self.to.out.add_result(id, self.to.type_of(result.into()));
            self.tangents.insert(result.into(), tangent);
        }
        if let ControlKind::Loop { .. } = control.kind {
            self.to.out.enter(id, 0);
            for &param in params.iter().filter(|&&param| self.activity.contains(param)) {
                let tangent = self.to.out.add_param(self.to.type_of(param.into()));
                self.tangents.insert(param.into(), tangent);
            }
        }
        control.regions.iter().for_each(|&region| self.region(region));
    }

    fn operation(&mut self, inst: Inst, op: Op, operands: &[Value]) {
        let ty = self.to.type_of(inst.into());
        let tangent = match op {
            Op::Store => {
                if let Some(&place) = self.tangents.get(&operands[0]) {
                    let tangent = self.tangent(operands[1]);
                    self.to.out.store(place, tangent);
                }
                None
            }
            Op::Local | Op::Field(_) | Op::Element if !self.activity.contains(inst) => None,
            Op::Local | Op::Field(_) | Op::Element => Some(self.linear(op, ty, operands, 0..1)),
            _ if !is_smooth(op) => {
                for variable in
                    self.activity.clobbered(self.to.module, self.to.derivatives, &self.to.out.function, inst)
                {
                    let zero = self.to.zero_for(variable);
                    self.to.out.store(self.tangents[&variable], zero);
                }
                None
            }
            _ if !self.activity.contains(inst)
                || !operands.iter().any(|operand| self.tangents.contains_key(operand)) =>
            {
                None
            }
            Op::Select => Some(self.linear(op, ty, operands, 1..3)),
            Op::ExtractDynamic | Op::Math(MathOp::Transpose) => Some(self.linear(op, ty, operands, 0..1)),
            Op::Unary(_) | Op::Binary(_) | Op::Math(_) => self.chain_rule(op, ty, operands),
            _ => Some(self.linear(op, ty, operands, 0..operands.len())),
        };
        self.tangents.extend(tangent.map(|tangent| (inst.into(), tangent)));
    }

    /// The same operation, on the tangents of some of its operands.
    fn linear(&mut self, op: Op, ty: crate::Type, operands: &[Value], varying: std::ops::Range<usize>) -> Value {
        let replace = |(position, &operand)| if varying.contains(&position) { self.tangent(operand) } else { operand };
        let operands: Vec<Value> = operands.iter().enumerate().map(replace).collect();
        self.to.emit(op, ty, &operands)
    }

    fn chain_rule(&mut self, op: Op, ty: crate::Type, operands: &[Value]) -> Option<Value> {
        let mut total = None;
        for (position, operand) in operands.iter().enumerate() {
            let term = match self.tangents.get(operand) {
                Some(_) if rules::is_product(op) => Some(self.linear(op, ty, operands, position..position + 1)),
                Some(&tangent) => self.to.times_partial(op, operands, position, tangent),
                None => None,
            };
            total = match (total, term) {
                (Some(total), Some(term)) => Some(self.to.sum(total, term)),
                _ => total.or(term),
            };
        }
        total
    }
}
