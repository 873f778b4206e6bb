//! `precise`: everything in a function that a precise value is computed from is precise too. The `min16` types are
//! the opposite.

use rustc_hash::FxHashMap;
use verlan_base::Attr;
use verlan_ir::{Function, Module, Op, Value};
use verlan_sema::ty::{Flavor, Ty, TyKind};

use crate::Lowering;

impl Lowering<'_, '_> {
    /// Runs an operation whose result has type `ty`, and marks what it emits if that is a `min16` type held in 32 bits.
    pub(crate) fn with_precision_of<T>(&mut self, ty: Ty, operation: impl FnOnce(&mut Self) -> T) -> T {
        let mut element = self.concrete(ty);
        if let TyKind::Vector(inner, _) = self.checker.kind(element) {
            element = inner;
        }
        self.frame.builder.relaxed =
            matches!(self.checker.kind(element), TyKind::Scalar(scalar, Flavor::Minimum) if scalar.bits() == 32);
        let result = operation(self);
        self.frame.builder.relaxed = false;
        result
    }

    pub(crate) fn spread_precise(&mut self) {
        let function = &mut self.frame.builder.function;
        let mut pending = std::mem::take(&mut self.frame.precise);
        let result_is_precise = function.annotations.has(Attr::Precise);
        if pending.is_empty() && !result_is_precise && !self.has_precise_fields {
            return;
        }
        // What flows into each variable and each result of a construct.
        let mut sources: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for inst in function.walk() {
            let operands = function.operands(inst);
            match function.insts[inst].op {
                Op::Store if is_in_precise_field(&self.module, function, operands[0]) => pending.push(operands[1]),
                Op::Store => sources.entry(function.root_of(operands[0])).or_default().push(operands[1]),
                Op::Return if result_is_precise => pending.extend(operands),
                Op::Exit(control) => {
                    for (&result, &operand) in function.controls[control].results.iter().zip(operands) {
                        sources.entry(result.into()).or_default().push(operand);
                    }
                }
                _ => {}
            }
        }
        while let Some(value) = pending.pop() {
            pending.extend(sources.remove(&value).unwrap_or_default());
            if let Some(inst) = value.as_inst()
                && !std::mem::replace(&mut function.insts[inst].precise, true)
            {
                pending.extend(function.operands(inst));
            }
        }
    }
}

fn is_in_precise_field(module: &Module, function: &Function, mut pointer: Value) -> bool {
    while let Some((op @ (Op::Field(_) | Op::Element), operands)) = function.definition(pointer) {
        pointer = operands[0];
        let whole = module.types.as_pointer(module.type_of(function, pointer));
        if let Op::Field(index) = op
            && let Some(definition) = whole.and_then(|whole| module.types.as_struct(whole.pointee))
            && definition.fields[index as usize].annotations.has(Attr::Precise)
        {
            return true;
        }
    }
    module.as_global(pointer).is_some_and(|global| module.globals[global].annotations.has(Attr::Precise))
}
