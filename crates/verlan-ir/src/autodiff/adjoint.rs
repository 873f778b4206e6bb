//! Sums of adjoints. Zeros are symbolic, so that they cost nothing and never meet an infinity.

use std::collections::BTreeMap;

use super::reverse::Reverse;
use crate::{Inst, Op, Type, Value};

#[derive(Clone, Debug, Default)]
pub(super) enum Adjoint {
    #[default]
    Zero,
    Whole(Value),
    /// The parts that are not here are zero.
    Parts(BTreeMap<u32, Adjoint>),
}

impl Adjoint {
    pub fn only(index: u32, part: Adjoint) -> Adjoint {
        if part.is_zero() { part } else { Adjoint::Parts([(index, part)].into()) }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Adjoint::Zero)
    }
}

impl Reverse<'_> {
    /// Adds to the adjoint of a value, or of what an address refers to.
    pub fn accumulate(&mut self, value: Value, adjoint: Adjoint) {
        let Some(inst) = value.as_inst().filter(|&inst| self.activity.contains(inst) && !adjoint.is_zero()) else {
            return;
        };
        let ty = self.to.type_of(value);
        if self.to.content_type(ty) != ty {
            let place = self.shadow(value);
            self.add_to_place(place, adjoint);
        } else if self.tape.places[inst].stretch == self.stretch {
            let earlier = self.adjoints.remove(&inst).unwrap_or_default();
            let sum = self.add(earlier, adjoint, ty);
            self.adjoints.insert(inst, sum);
        } else {
            let cell = self.cell(inst);
            self.add_to_place(cell, adjoint);
        }
    }

    /// The whole adjoint of a value whose uses have all been reversed.
    pub fn take_adjoint(&mut self, inst: Inst) -> Adjoint {
        let direct = self.adjoints.remove(&inst).unwrap_or_default();
        let Some(cell) = self.cells.remove(&inst) else { return direct };
        let stored = Adjoint::Whole(self.to.load(cell));
        self.add(direct, stored, self.to.type_of(inst.into()))
    }

    /// The adjoint of what was stored at an address. What was there before the store has none so far.
    pub fn take_stored(&mut self, pointer: Value) -> Value {
        let zero = self.to.zero_for(pointer);
        if !self.activity.contains(pointer) {
            return zero;
        }
        let place = self.shadow(pointer);
        let adjoint = self.to.load(place);
        self.to.out.store(place, zero);
        adjoint
    }

    /// The variable that sums a value's adjoint across control flow, or holds the adjoints of a variable's content.
    /// It is zero when the reverse of the value's region starts.
    pub fn cell(&mut self, inst: Inst) -> Value {
        if let Some(&cell) = self.cells.get(&inst) {
            return cell;
        }
        let region = self.to.out.region;
        let earlier = std::mem::take(&mut self.to.out.function.regions[region].insts);
        let zero = self.to.zero_for(inst.into());
        let cell = self.to.out.local(self.to.module, self.to.type_of(zero));
        self.to.out.store(cell, zero);
        let declaration = std::mem::replace(&mut self.to.out.function.regions[region].insts, earlier);
        self.declarations.entry(self.tape.places[inst].region).or_default().extend(declaration);
        self.cells.insert(inst, cell);
        cell
    }

    /// Where the adjoint of an active address's content is.
    fn shadow(&mut self, pointer: Value) -> Value {
        match self.to.out.function.definition(pointer) {
            Some((Op::Field(index), &[whole])) => {
                let whole = self.shadow(whole);
                self.to.out.field(self.to.module, whole, index)
            }
            Some((Op::Element, &[whole, index])) => {
                let (whole, index) = (self.shadow(whole), self.primal(index));
                self.to.out.element(self.to.module, whole, index)
            }
            _ => self.cell(pointer.as_inst().expect("an active address is into a local variable")),
        }
    }

    pub fn add_to_place(&mut self, place: Value, adjoint: Adjoint) {
        match adjoint {
            Adjoint::Zero => {}
            Adjoint::Whole(value) => {
                let earlier = self.to.load(place);
                let sum = self.to.sum(earlier, value);
                self.to.out.store(place, sum);
            }
            Adjoint::Parts(parts) => {
                for (index, part) in parts {
                    let place = self.to.out.part_address(self.to.module, place, index);
                    self.add_to_place(place, part);
                }
            }
        }
    }

    fn add(&mut self, left: Adjoint, right: Adjoint, ty: Type) -> Adjoint {
        match (left, right) {
            (Adjoint::Zero, other) | (other, Adjoint::Zero) => other,
            (Adjoint::Parts(mut sums), Adjoint::Parts(parts)) => {
                for (index, part) in parts {
                    let (earlier, ty) = (sums.remove(&index).unwrap_or_default(), self.to.module.types.part(ty, index));
                    sums.insert(index, self.add(earlier, part, ty));
                }
                Adjoint::Parts(sums)
            }
            (left, right) => {
                let (left, right) = (self.materialize(left, ty), self.materialize(right, ty));
                Adjoint::Whole(self.to.sum(left, right))
            }
        }
    }

    pub fn part(&mut self, adjoint: &Adjoint, index: u32) -> Adjoint {
        match adjoint {
            Adjoint::Zero => Adjoint::Zero,
            &Adjoint::Whole(value) => Adjoint::Whole(self.to.extract(value, index)),
            Adjoint::Parts(parts) => parts.get(&index).cloned().unwrap_or_default(),
        }
    }

    pub fn materialize(&mut self, adjoint: Adjoint, ty: Type) -> Value {
        match adjoint {
            Adjoint::Zero => self.to.zero(ty),
            Adjoint::Whole(value) => value,
            Adjoint::Parts(mut parts) => {
                let count = self.to.module.types.part_count(ty).expect("it has parts");
                let part = |index| {
                    let ty = self.to.module.types.part(ty, index);
                    self.materialize(parts.remove(&index).unwrap_or_default(), ty)
                };
                let parts: Vec<Value> = (0..count).map(part).collect();
                self.to.emit(Op::Construct, ty, &parts)
            }
        }
    }
}
