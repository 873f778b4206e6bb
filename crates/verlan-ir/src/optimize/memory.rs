//! The simplifier's handling of variables, and of loads whose parts can be read in place.

use verlan_base::{BinaryOp, Number, Scalar};

use super::simplify::{Frame, Simplifier, Values};
use super::variables::{PartId, Plan, Role};
use crate::{FunctionId, Inst, Op, Space, Type, TypeKind, Value};

impl<'a> Simplifier<'a> {
    /// Carries out an instruction that involves a planned variable. Tells whether it was one.
    pub fn access_variable(&mut self, frame: &mut Frame<'a>, inst: Inst) -> bool {
        let plan = frame.plan;
        if frame.call.is_some() || !plan.is_useful {
            return false;
        }
        let (data, operands) = (&frame.source.insts[inst], frame.source.operands(inst));
        let address = match data.op {
            Op::Local | Op::Field(_) | Op::Element => inst.into(),
            Op::Load | Op::Store => operands[0],
            _ => return false,
        };
        let Some((role, part)) = plan.place(address) else { return false };
        let slot = plan.parts[part].slots.start as usize;
        match (data.op, role) {
            (Op::Load, _) => frame.values[inst] = self.read(frame, address),
            (Op::Store, Role::InsideValue) => self.write_element(frame, address, slot, frame.value(operands[1])),
            (Op::Store, _) => self.write_part(plan, part, frame.value(operands[1])),
            (Op::Local, Role::Memory) => {
                self.slots[slot] = self.out.push(Op::Local, data.ty, &[]).into();
                frame.values[inst] = self.slots[slot];
            }
            (Op::Local, _) => self.declare(plan, part),
            (_, Role::Memory) => frame.values[inst] = self.slots[slot],
            _ => {}
        }
        true
    }

    fn declare(&mut self, plan: &Plan, id: PartId) {
        let part = &plan.parts[id];
        match part.role {
            Role::Split => part.children().for_each(|child| self.declare(plan, child)),
            Role::Memory => self.slots[part.slots.start as usize] = self.out.local(self.module, part.ty),
            _ => self.slots[part.slots.start as usize] = self.module.undefined(part.ty).into(),
        }
    }

    /// `pointer` is in terms of the source function.
    fn read(&mut self, frame: &Frame<'a>, pointer: Value) -> Value {
        match (frame.plan.place(pointer), frame.source.definition(pointer)) {
            (Some((Role::InsideValue, _)), Some((op, operands))) => {
                let whole = self.read(frame, operands[0]);
                self.part_at(whole, op, operands.get(1).map(|&index| frame.value(index)))
            }
            (place, _) => self.read_part(frame.plan, place.expect("the address is planned").1),
        }
    }

    /// The part of a value that a `Field` or an `Element` would address.
    fn part_at(&mut self, whole: Value, step: Op, index: Option<Value>) -> Value {
        match (step, index) {
            (Op::Field(field), _) => self.extract(whole, field),
            (_, index) => {
                let ty = self.module.types.part(self.out.type_of(self.module, whole), 0);
                self.operation(Op::ExtractDynamic, ty, &[whole, index.expect("an element has an index")])
            }
        }
    }

    fn extract(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.module.types.part(self.out.type_of(self.module, whole), index);
        self.operation(Op::Extract(index), ty, &[whole])
    }

    fn read_part(&mut self, plan: &Plan, id: PartId) -> Value {
        let part = &plan.parts[id];
        match part.role {
            Role::Split => {
                let parts: Values = part.children().map(|child| self.read_part(plan, child)).collect();
                self.operation(Op::Construct, part.ty, &parts)
            }
            Role::Memory => self.operation(Op::Load, part.ty, &[self.slots[part.slots.start as usize]]),
            _ => self.slots[part.slots.start as usize],
        }
    }

    fn write_part(&mut self, plan: &Plan, id: PartId, value: Value) {
        let part = &plan.parts[id];
        match part.role {
            Role::Split => {
                for (index, child) in (0..).zip(part.children()) {
                    let value = self.extract(value, index);
                    self.write_part(plan, child, value);
                }
            }
            Role::Memory => _ = self.operation(Op::Store, Type::VOID, &[self.slots[part.slots.start as usize], value]),
            _ => self.set_slot(part.slots.start as usize, value),
        }
    }

    /// Stores to one element of the vector in a slot.
    fn write_element(&mut self, frame: &Frame<'a>, pointer: Value, slot: usize, value: Value) {
        let (_, operands) = frame.source.definition(pointer).expect("an element's address is computed");
        let (vector, index) = (self.slots[slot], frame.value(operands[1]));
        let ty = self.out.type_of(self.module, vector);
        let count = self.module.types.part_count(ty).expect("a vector");
        if let Some(index) = self.module.as_number(index) {
            if index.bits < count.into() {
                let changed = self.operation(Op::Insert(index.bits as u32), ty, &[vector, value]);
                self.set_slot(slot, changed);
            }
            return;
        }
        let scalar = self.module.types.scalar_of(self.out.type_of(self.module, index)).expect("an integer");
        let indices = self.module.types.with_scalar(ty, scalar);
        let positions: Vec<Number> = (0..count).map(|position| Number::from_int(scalar, position.into())).collect();
        let positions = self.module.constant_from_numbers(indices, &positions).expect("a number for each element");
        let index = self.out.splat(self.module, indices, index);
        let is_chosen = self.out.binary(self.module, BinaryOp::Eq, index, positions.into());
        let value = self.out.splat(self.module, ty, value);
        let changed = self.operation(Op::Select, ty, &[is_chosen, value, vector]);
        self.set_slot(slot, changed);
    }

    /// A better form for an operation on memory, or on a value loaded from it.
    pub fn simplify_access(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Extract(_) | Op::ExtractDynamic, _) => self.narrow_load(op, ty, operands),
            // A target may refuse a negative constant, though not the same index unsigned.
            (Op::Element, &[pointer, index]) => {
                let index = self.module.as_number(index).filter(|index| index.to_int() < 0)?;
                let index = self.module.constants.number(index.convert(Scalar::U32));
                Some(self.numbered(op, ty, &[pointer, index.into()]))
            }
            (Op::Load, &[pointer]) if self.is_in_constant_global(pointer) => Some(self.read_constant_global(pointer)),
            (Op::Store, &[pointer, value])
                if self.module.is_undefined(value) || self.is_in_constant_global(pointer) =>
            {
                Some(value)
            }
            (Op::NonUniform, &[value]) if self.context.facts.of(&self.module.types, ty).has_resource => {
                Some(self.mark_indices(value))
            }
            _ => None,
        }
    }

    /// Memory that cannot change is read again for the part alone.
    fn narrow_load(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let function = &self.out.function;
        let (Op::Load, &[pointer]) = function.definition(operands[0])? else { return None };
        let whole = self.module.types[self.module.type_of(function, operands[0])];
        let is_wide = matches!(
            (whole, op),
            (TypeKind::Struct(_) | TypeKind::Array(..), _) | (TypeKind::Matrix { .. }, Op::ExtractDynamic)
        );
        let pointer_type = self.module.type_of(function, pointer);
        let is_specialized = self.module.types.as_pointer(pointer_type)?.space == Space::Specialization;
        if !is_wide || is_specialized || !self.module.is_read_only(function, pointer) {
            return None;
        }
        let (step, index) = match (op, whole) {
            (Op::Extract(field), TypeKind::Struct(_)) => (Op::Field(field), None),
            (Op::Extract(index), _) => (Op::Element, Some(self.module.int(Scalar::I32, index.into()))),
            _ => (Op::Element, Some(operands[1])),
        };
        let part_pointer = self.module.types.follow(step, pointer_type)?;
        let address = self.numbered(step, part_pointer, &[pointer].into_iter().chain(index).collect::<Values>());
        Some(self.numbered(Op::Load, ty, &[address]))
    }

    fn is_in_constant_global(&self, pointer: Value) -> bool {
        let constants = &self.context.constant_globals;
        !constants.is_empty()
            && self
                .module
                .as_global(self.out.function.root_of(pointer))
                .is_some_and(|global| constants.contains(&global))
    }

    fn read_constant_global(&mut self, pointer: Value) -> Value {
        let Some((step, operands)) = self.out.function.definition(pointer) else {
            let initial = self.module.as_global(pointer).and_then(|global| self.module.globals[global].initial);
            return initial.expect("a constant global has its value").into();
        };
        let (base, index) = (operands[0], operands.get(1).copied());
        let whole = self.read_constant_global(base);
        self.part_at(whole, step, index)
    }

    /// Moves a `NonUniform` from a resource to the indices that chose it.
    fn mark_indices(&mut self, value: Value) -> Value {
        let ty = self.out.type_of(self.module, value);
        match self.out.function.definition(value) {
            None => value,
            Some(_) if self.module.types.scalar_of(ty).is_some() => self.numbered(Op::NonUniform, ty, &[value]),
            Some((op @ (Op::Load | Op::Field(_) | Op::Element | Op::BufferContent | Op::HeapResource), operands))
                if op != Op::Load || self.module.is_read_only(&self.out.function, operands[0]) =>
            {
                let operands: Values =
                    Values::from_slice(operands).iter().map(|&operand| self.mark_indices(operand)).collect();
                self.numbered(op, ty, &operands)
            }
            Some(_) => self.numbered(Op::NonUniform, ty, &[value]),
        }
    }

    /// A call takes only the addresses of whole variables, so a part of one is copied in and out.
    pub fn call_with_whole_variables(&mut self, callee: FunctionId, ty: Type, arguments: &[Value]) -> Option<Value> {
        let mut passed = Values::from_slice(arguments);
        for argument in &mut passed {
            let pointer = self.module.types.as_pointer(self.out.type_of(self.module, *argument));
            if let Some(pointer) = pointer.filter(|pointer| pointer.space == Space::Function)
                && self.out.function.root_of(*argument) != *argument
            {
                let value = self.numbered(Op::Load, pointer.pointee, &[*argument]);
                *argument = self.out.local(self.module, pointer.pointee);
                self.out.store(*argument, value);
            }
        }
        if passed[..] == *arguments {
            return None;
        }
        let result = self.numbered(Op::Call(callee), ty, &passed);
        for (&argument, &copy) in arguments.iter().zip(&passed).filter(|(argument, copy)| argument != copy) {
            let value = self.out.load(self.module, copy);
            self.out.store(argument, value);
        }
        Some(result)
    }
}
