//! The reverse of each operation: what its result's adjoint gives to each operand.

use super::adjoint::Adjoint;
use super::reverse::Reverse;
use super::{Marker, rules};
use crate::{MathOp, Op, Type, Value};

impl Reverse<'_> {
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Value], adjoint: Adjoint) {
        match (op, operands) {
            (Op::Load | Op::NonUniform | Op::Derivative(Marker::Checkpoint), &[source]) => {
                self.accumulate(source, adjoint)
            }
            (Op::Extract(index), &[whole]) => self.accumulate(whole, Adjoint::only(index, adjoint)),
            (Op::Construct, _) => {
                for (index, &operand) in (0..).zip(operands).filter(|&(_, &operand)| self.activity.contains(operand)) {
                    let part = self.part(&adjoint, index);
                    self.accumulate(operand, part);
                }
            }
            (Op::Insert(changed), &[whole, inserted]) => {
                for index in 0..self.to.module.types.part_count(ty).unwrap_or(0) {
                    match self.part(&adjoint, index) {
                        part if index == changed => self.accumulate(inserted, part),
                        part => self.accumulate(whole, Adjoint::only(index, part)),
                    }
                }
            }
            (Op::Shuffle(picks), &[first, second]) => {
                let count = |this: &Self, ty| this.to.module.types.part_count(ty).unwrap_or(0);
                let in_first = count(self, self.to.type_of(first));
                for (index, pick) in (0..count(self, ty)).zip(picks.map(u32::from)) {
                    let (source, at) = if pick < in_first { (first, pick) } else { (second, pick - in_first) };
                    let part = self.part(&adjoint, index);
                    self.accumulate(source, Adjoint::only(at, part));
                }
            }
            (Op::ExtractDynamic, &[whole, index]) => {
                let (cell, index) = (self.cell(whole.as_inst().expect("it is active")), self.primal(index));
                let place = self.to.out.element(self.to.module, cell, index);
                self.add_to_place(place, adjoint);
            }
            _ => {
                let d = self.materialize(adjoint, ty);
                for (position, &operand) in
                    operands.iter().enumerate().filter(|&(_, &operand)| self.activity.contains(operand))
                {
                    let share = self.share(op, operands, position, d);
                    self.accumulate(operand, share.map_or(Adjoint::Zero, Adjoint::Whole));
                }
            }
        }
    }

    fn share(&mut self, op: Op, operands: &[Value], position: usize, d: Value) -> Option<Value> {
        let ty = self.to.type_of(operands[position]);
        match op {
            Op::Convert => Some(self.to.emit(op, ty, &[d])),
            Op::Math(MathOp::Transpose) => Some(self.to.transposed(d)),
            Op::Select => {
                let mut choices = [self.primal(operands[0]), self.to.zero(ty), self.to.zero(ty)];
                choices[position] = d;
                Some(self.to.emit(op, ty, &choices))
            }
            _ if rules::is_product(op) => {
                let other = self.primal(operands[1 - position]);
                Some(self.to.transposed_product(op, position, ty, other, d))
            }
            Op::Math(op) if !self.to.derivatives.partials.contains_key(&(op, position, ty)) => None,
            _ => {
                let mut primals = operands.to_vec();
                for read in rules::operands_read(op, position, operands.len()) {
                    primals[read] = self.primal(operands[read]);
                }
                self.to.times_partial(op, &primals, position, d)
            }
        }
    }
}
