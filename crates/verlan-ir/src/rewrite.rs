//! Replaces some of a function's instructions, in one walk.

use smallvec::SmallVec;
use verlan_base::{IdVec, Span};

use crate::{Builder, Function, FunctionId, Inst, Module, Op, RegionId, Type, Value};

/// Called for each instruction in program order, with its operands already replaced.
///
/// The builder appends just before the instruction, with its span. `Some` removes the instruction and gives the value
/// for its uses (any value, if it has no result). `None` keeps it, with the operands as the callback left them; a
/// `Field`, `Element`, `Offset`, `Load` or `NonUniform` then takes its type from its first operand's.
pub type Rewrite<'a> = dyn FnMut(&mut Module, &mut Builder, Inst, &mut [Value]) -> Option<Value> + 'a;

impl Module {
    /// Runs `edit` on a function, which is absent from the module meanwhile.
    pub fn edit<T>(&mut self, id: FunctionId, edit: impl FnOnce(&mut Module, &mut Builder) -> T) -> T {
        let stand_in = Function::new("", Type::VOID, Span::NONE);
        let mut builder = Builder::new(std::mem::replace(&mut self.functions[id], stand_in));
        let result = edit(self, &mut builder);
        self.functions[id] = builder.function;
        result
    }

    /// See [`Rewrite`]. Instructions that lose their uses stay until dead code is removed.
    pub fn rewrite(&mut self, id: FunctionId, rewrite: &mut Rewrite<'_>) {
        self.edit(id, |module, builder| {
            let mut replacements = IdVec::filled(None, builder.function.insts.len());
            rewrite_region(module, builder, builder.function.body, &mut replacements, rewrite);
        });
    }
}

fn rewrite_region(
    module: &mut Module,
    builder: &mut Builder,
    region: RegionId,
    replacements: &mut IdVec<Inst, Option<Value>>,
    rewrite: &mut Rewrite<'_>,
) {
    let insts = std::mem::take(&mut builder.function.regions[region].insts);
    builder.function.regions[region].insts.reserve(insts.len());
    let mut operands = SmallVec::<[Value; 8]>::new();
    for inst in insts {
        let data = builder.function.insts[inst];
        let replaced = |&value: &Value| value.as_inst().and_then(|inst| replacements[inst]).unwrap_or(value);
        operands.clear();
        operands.extend(builder.function.operands(inst).iter().map(replaced));
        (builder.region, builder.span, builder.precise) = (region, data.span, data.precise);
        builder.relaxed = data.relaxed;
        replacements[inst] = rewrite(module, builder, inst, &mut operands);
        if replacements[inst].is_some() {
            continue;
        }
        builder.function.operands_mut(inst).copy_from_slice(&operands);
        builder.function.regions[region].insts.push(inst);
        if let Op::Control(control) = data.op {
            for inner in builder.function.controls[control].regions.clone() {
                rewrite_region(module, builder, inner, replacements, rewrite);
            }
        } else if let Some(&first) = operands.first() {
            let first = builder.type_of(module, first);
            builder.function.insts[inst].ty = module.types.follow(data.op, first).unwrap_or(data.ty);
        }
    }
}

impl crate::Types {
    /// The type of `op`, if it is a step along a pointer chain whose first operand has the type `first`.
    pub(crate) fn follow(&mut self, op: Op, first: Type) -> Option<Type> {
        match op {
            Op::Field(index) => Some(self.part_pointer(first, index)),
            Op::Element => Some(self.part_pointer(first, 0)),
            Op::Offset | Op::NonUniform => Some(first),
            Op::Load => self.as_pointer(first).map(|pointer| pointer.pointee),
            _ => None,
        }
    }
}
