//! Unrolling: the simplifier walks a loop's body until it ends, and takes that back if it does not.

use super::simplify::{Ending, Frame, Simplifier, Values};
use crate::function::Hint;
use crate::{ControlId, ControlKind, Value};

pub(super) const MAX_UNROLLED_ITERATIONS: u32 = 4096;
/// The limit on iterations in which something folded, but not the test that ends the loop.
const MAX_UNPROVED_ITERATIONS: u32 = 64;

impl<'a> Simplifier<'a> {
    /// `start` is as for [`close_block`](Self::close_block).
    pub fn loop_or_unroll(
        &mut self,
        frame: &mut Frame<'a>,
        id: ControlId,
        initial: &[Value],
        start: usize,
    ) -> Option<Values> {
        let span = self.out.span;
        let budget = self.unroll_budget(frame, id);
        if budget > 0 && !frame.rolled.contains(&id) {
            let slots = self.targets.last().expect("an open target").slots;
            let before = self.slot_values(slots);
            let exit_counts: Vec<usize> = self.targets.iter().map(|target| target.exits.len()).collect();
            let is_unrolled = self.unroll(frame, id, [initial, &before].concat(), budget);
            self.out.span = span;
            if is_unrolled {
                self.context.has_unrolled = true;
                return self.close_block(start);
            }
            frame.rolled.push(id);
            let undone = self.current().split_off(start);
            self.hide(&undone);
            self.targets.iter_mut().zip(exit_counts).for_each(|(target, count)| target.exits.truncate(count));
            self.set_slots(slots, &before);
        }
        self.rolled_loop(frame, id, initial, start)
    }

    /// How many instructions the unrolled loop may have.
    fn unroll_budget(&self, frame: &Frame<'a>, id: ControlId) -> usize {
        match frame.source.controls[id].hint {
            _ if !self.context.is_expanding => 0,
            Hint::ForceUnroll => usize::MAX,
            Hint::Unroll if frame.call.is_none() && self.context.needed_loops.contains(&id) => usize::MAX,
            Hint::Unroll => self.context.unroll_budget,
            _ => 0,
        }
    }

    fn unroll(&mut self, frame: &mut Frame<'a>, id: ControlId, mut state: Vec<Value>, budget: usize) -> bool {
        let control = &frame.source.controls[id];
        let stated_limit = match control.kind {
            ControlKind::Loop { max_iterations } if control.hint == Hint::ForceUnroll => max_iterations,
            _ => None,
        };
        let (own, size_before) = (self.targets.len() - 1, self.out.function.insts.len());
        let mut unproved = 0;
        for _ in 0..=MAX_UNROLLED_ITERATIONS.max(stated_limit.unwrap_or(0)) {
            let outer_decision = std::mem::replace(&mut self.decided_target, usize::MAX);
            let comparisons = self.decided_comparisons;
            let ending = self.iterate(frame, id, &state);
            let is_proved = self.decided_target <= own;
            self.decided_target = self.decided_target.min(outer_decision);
            let Ending::Repeats(next) = ending else { return true };
            state = next;
            unproved += u32::from(!is_proved);
            if (!is_proved && self.decided_comparisons == comparisons)
                || unproved > MAX_UNPROVED_ITERATIONS
                || self.out.function.insts.len() - size_before > budget
                || self.work > super::MAX_INSTRUCTIONS
            {
                break;
            }
        }
        false
    }
}
