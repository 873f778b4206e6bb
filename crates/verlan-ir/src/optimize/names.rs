//! Carries the source's names through the simplifier.

use super::simplify::{Frame, Simplifier};
use super::variables::Role;
use crate::{Op, Value};

impl<'a> Simplifier<'a> {
    /// For debuggers, finds the variable that each slot is the whole of.
    pub fn name_slots(&mut self, frame: &Frame<'a>) {
        if !self.context.names_values {
            return;
        }
        for (inst, name) in &frame.source.names {
            if let Some((Role::Value, part)) = frame.plan.place((*inst).into()) {
                self.slot_names.insert(frame.plan.parts[part].slots.start as usize, name);
            }
        }
    }

    pub fn set_slot(&mut self, slot: usize, value: Value) {
        self.slots[slot] = value;
        if let Some((inst, &name)) = value.as_inst().zip(self.slot_names.get(&slot))
            && self.named.insert((inst, name))
        {
            self.out.function.names.push((inst, name.into()));
        }
    }

    /// Names the copies of a function's variables and parameters, and for debuggers those of its other values.
    pub fn copy_names(&mut self, frame: &Frame<'a>) {
        for (inst, name) in &frame.source.names {
            let op = frame.source.insts[*inst].op;
            let Some(copy) = frame.values[*inst].as_inst() else { continue };
            let is_kept = op == Op::Local || (op == Op::Placeholder && frame.call.is_none());
            // An argument is better read in place than under the name of the library's parameter.
            let is_noise = self.context.is_for_reading && !frame.source.span.is_user();
            if (is_kept && self.out.function.insts[copy].op == op)
                || (self.context.names_values && !is_noise && self.named.insert((copy, name)))
            {
                self.out.function.names.push((copy, name.clone()));
            }
        }
    }
}
