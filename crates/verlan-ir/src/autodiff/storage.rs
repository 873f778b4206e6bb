//! `[PreferRecompute]` and `[PreferCheckpoint]`: what reverse mode stores, and what it computes again.

use rustc_hash::FxHashMap;

use super::{Derivatives, Marker};
use crate::{Effects, FunctionId, Module, Op, Space};

/// What each function does besides changing its own variables and its arguments.
#[derive(Default)]
pub(super) struct OuterEffects(FxHashMap<FunctionId, Effects>);

impl OuterEffects {
    pub fn of(&mut self, module: &Module, derivatives: &Derivatives, id: FunctionId) -> Effects {
        for id in module.reachable_from(&[id]) {
            if !self.0.contains_key(&id) {
                let effects = self.of_body(module, derivatives, id);
                self.0.insert(id, effects);
            }
        }
        self.0[&id]
    }

    /// Its callees are known, unless it is recursive.
    fn of_body(&self, module: &Module, derivatives: &Derivatives, id: FunctionId) -> Effects {
        // What a derivative does depends on the user's derivatives, and a substitute runs in another's place.
        if derivatives.requests.contains_key(&id)
            || derivatives.functions.get(&id).is_some_and(|it| it.substitute.is_some())
        {
            return Effects::ALL;
        }
        let function = &module.functions[id];
        let is_local = |pointer| {
            module.types.as_pointer(module.type_of(function, pointer)).is_some_and(|it| it.space == Space::Function)
        };
        let each = function.walk().map(|inst| match function.insts[inst].op {
            Op::Call(callee) => self.0.get(&callee).copied().unwrap_or(Effects::ALL),
            Op::Load | Op::Store if is_local(function.operands(inst)[0]) => Effects::default(),
            op if op.is_terminator() || matches!(op, Op::Control(_) | Op::StaticAssert) => Effects::default(),
            _ => module.effects(function, inst),
        });
        each.fold(Effects::default(), |all, one| Effects {
            reads: all.reads || one.reads,
            writes: all.writes || one.writes,
            convergent: all.convergent || one.convergent,
        })
    }
}

/// Marks the results of a function's float arithmetic, so that those the reverse sweep needs are stored.
pub(super) fn mark_checkpoints(module: &mut Module, id: FunctionId) {
    module.rewrite(id, &mut |module, out, inst, operands| {
        let data = out.function.insts[inst];
        let is_float = module.types.scalar_of(data.ty).is_some_and(|scalar| scalar.is_float());
        (is_float && matches!(data.op, Op::Binary(_) | Op::Math(_))).then(|| {
            let value = out.emit(module, data.op, data.ty, operands);
            out.emit(module, Op::Derivative(Marker::Checkpoint), data.ty, &[value])
        })
    });
}

pub(super) fn remove_checkpoints(module: &mut Module, id: FunctionId) {
    module.rewrite(id, &mut |_, out, inst, operands| {
        (out.function.insts[inst].op == Op::Derivative(Marker::Checkpoint)).then(|| operands[0])
    });
}
