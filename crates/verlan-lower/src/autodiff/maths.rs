//! Finds and lowers the core library's derivatives of the maths functions.

use rustc_hash::FxHashSet;
use verlan_ir::{FunctionId, MathOp, Op, Type, TypeKind};
use verlan_sema::ty::{Ty, TyKind};

use crate::Lowering;
use crate::report::Lowered;

impl Lowering<'_, '_> {
    /// Lowers the library's rules for the maths that derivatives can reach, the rules' own included.
    pub(super) fn lower_maths_rules(&mut self) -> Lowered<()> {
        let mut pending: Vec<FunctionId> = self.differentiation.derivatives.requests.keys().copied().collect();
        pending.sort_unstable();
        let (mut seen, mut ruled) = (FxHashSet::default(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let derivatives = &self.differentiation.derivatives;
            pending.extend(derivatives.requests.get(&id).map(|request| request.original));
            if let Some(treatment) = derivatives.functions.get(&id) {
                pending.extend([treatment.forward, treatment.substitute].into_iter().flatten());
                if !treatment.has_differentiable_body {
                    continue;
                }
            }
            let function = &self.module.functions[id];
            let mut uses = Vec::new();
            for inst in function.walk() {
                match (function.insts[inst].op, function.operands(inst)) {
                    (Op::Math(op), operands) => {
                        uses.push((op, self.module.type_of(function, operands[0]), operands.len()))
                    }
                    (op, _) => pending.extend(op.callee()),
                }
            }
            for (op, ty, count) in uses.into_iter().filter(|&it| ruled.insert(it)) {
                self.lower_rules_of(op, ty, count, &mut pending)?;
            }
        }
        Ok(())
    }

    fn lower_rules_of(
        &mut self,
        op: MathOp,
        ty: Type,
        operand_count: usize,
        made: &mut Vec<FunctionId>,
    ) -> Lowered<()> {
        let Some(element) = self.module.types.scalar_of(ty).filter(|scalar| scalar.is_float()).map(Ty::scalar) else {
            return Ok(());
        };
        let (name, argument) = match self.module.types[ty] {
            TypeKind::Matrix { rows, .. } => (format!("{}{rows}", op.name()), element),
            TypeKind::Vector(_, count) => {
                let count = self.checker.intern(TyKind::Int(count.into()));
                (op.name().into(), self.checker.intern(TyKind::Vector(element, count)))
            }
            _ => (op.name().into(), element),
        };
        if let Some(expansion) = self.lower_rule(&format!("__expanded_{name}"), argument)? {
            self.differentiation.derivatives.expansions.insert((op, ty), expansion);
            made.push(expansion);
        }
        for position in 0..operand_count {
            if let Some(partial) = self.lower_rule(&format!("__partial{position}_{name}"), argument)? {
                self.differentiation.derivatives.partials.insert((op, position, ty), partial);
                made.push(partial);
            }
        }
        Ok(())
    }

    fn lower_rule(&mut self, name: &str, argument: Ty) -> Lowered<Option<FunctionId>> {
        let id = self.library_instance(name, argument)?;
        self.lower_pending();
        Ok(id)
    }
}
