//! Values of an `IDifferentiablePtrType`. Each has a companion, the place of its derivatives, that only flows forwards.

use verlan_base::{Code, Diagnostics};

use super::differential::Emitter;
use super::{Derivatives, Marker, Pairing};
use crate::{Function, FunctionId, Module, Op, Type, Value};

/// Replaces each call that makes a location with its forward derivative, which makes the companion too.
pub(super) fn pair_results(module: &mut Module, id: FunctionId, derivatives: &Derivatives, diagnostics: &Diagnostics) {
    module.rewrite(id, &mut |module, out, inst, operands| {
        let treatment = derivatives.functions.get(&out.function.insts[inst].op.callee()?)?;
        let is_plain = treatment.params.iter().all(|param| param.pairing != Pairing::Value && !param.is_written);
        let forward = treatment.forward.filter(|_| treatment.returns_location && is_plain)?;
        let mut to = Emitter { module, out, derivatives };
        for (index, operand) in operands.iter_mut().enumerate() {
            let expected = to.param_type(forward, index);
            if expected != to.type_of(*operand) {
                let companion = find_companion(&to.out.function, *operand);
                *operand = to.location_pair(expected, *operand, companion, diagnostics);
            }
        }
        let pair = to.call(forward, operands);
        Some(to.with_companion(pair))
    });
}

/// The location that goes with an input of the derivative, and the path from that input to `value`.
pub(super) fn find_companion(function: &Function, value: Value) -> Option<(Value, Vec<u32>)> {
    match function.definition(value)? {
        (Op::Derivative(Marker::Companion), &[_, companion]) => Some((companion, Vec::new())),
        (Op::Derivative(Marker::Detach | Marker::Lose), &[inner]) => find_companion(function, inner),
        (Op::Extract(index), &[whole]) => {
            find_companion(function, whole).map(|(root, path)| (root, [path, vec![index]].concat()))
        }
        _ => None,
    }
}

impl Emitter<'_> {
    pub fn location_pair(
        &mut self,
        pair: Type,
        primal: Value,
        companion: Option<(Value, Vec<u32>)>,
        diagnostics: &Diagnostics,
    ) -> Value {
        let expected = self.module.types.part(pair, 1);
        let step = |whole: Value, index: u32| {
            let count = self.module.types.part_count(self.type_of(whole))?;
            (index < count).then(|| self.extract(whole, index))
        };
        let companion = companion.and_then(|(root, path)| path.into_iter().try_fold(root, step));
        let Some(companion) = companion.filter(|&companion| self.type_of(companion) == expected) else {
            let message = "an `IDifferentiablePtrType` argument must come from a parameter or a `[ForwardDerivative]`, with no branch between";
            diagnostics.error(Code::UNSUPPORTED, self.out.span, message);
            return self.zero(pair);
        };
        self.emit(Op::Construct, pair, &[primal, companion])
    }
}
