//! Operators, conversions and selection, on scalars and vectors.

use spirv::Op as Spv;
use verlan_base::{BinaryOp, Code, Scalar, UnaryOp};
use verlan_ir::types::Length;
use verlan_ir::{ConstantKind, Type, TypeKind, Value};

use crate::emitter::Emitter;
use crate::writer::{Id, Words};

impl Emitter<'_> {
    /// An operand as a number, with its shape. A device pointer counts as its address.
    fn numeric(&mut self, value: Value) -> (Id, Scalar, u8) {
        let is_null = value.as_constant().is_some_and(|it| *self.module.constants.kind(it) == ConstantKind::Zero);
        match self.shape(self.type_of(value)) {
            Some((scalar, count)) => (self.value(value), scalar, count),
            None if is_null => (self.splat(Scalar::U64, 1, 0), Scalar::U64, 1),
            None => {
                let (ty, id) = (self.scalar_type(Scalar::U64), self.value(value));
                (self.compute(Spv::ConvertPtrToU, ty, &[id]), Scalar::U64, 1)
            }
        }
    }

    pub fn unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Id {
        let (id, scalar, _) = self.numeric(operand);
        let opcode = match op {
            UnaryOp::Negate if scalar == Scalar::Bool => return id,
            UnaryOp::Negate if scalar.is_float() => Spv::FNegate,
            UnaryOp::Negate => Spv::SNegate,
            _ if scalar == Scalar::Bool => Spv::LogicalNot,
            UnaryOp::Not | UnaryOp::BitNot => Spv::Not,
        };
        let ty = self.ty(ty);
        self.compute(opcode, ty, &[id])
    }

    /// The float that a vector is made of, if it repeats one.
    pub fn splatted(&self, vector: Value) -> Option<Value> {
        let (verlan_ir::Op::Construct, &[first, ref rest @ ..]) = self.function().definition(vector)? else {
            return None;
        };
        let is_floats = self.shape(self.type_of(vector)).is_some_and(|(scalar, _)| scalar.is_float());
        (is_floats && rest.iter().all(|&part| part == first)).then_some(first)
    }

    pub fn binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Id {
        let scaled = |vector, other| Some([vector, self.splatted(other).filter(|_| op == BinaryOp::Mul)?]);
        if let Some(operands) = scaled(left, right).or_else(|| scaled(right, left)) {
            let (ty, operands) = (self.ty(ty), self.values(&operands));
            return self.compute(Spv::VectorTimesScalar, ty, &operands);
        }
        let ((a, scalar, count), (mut b, right_scalar, _)) = (self.numeric(left), self.numeric(right));
        let ty = self.ty(ty);
        if scalar == Scalar::Bool {
            return self.boolean_operation(op, count, a, b);
        }
        // SPIR-V leaves a shift by the width or more undefined.
        if op.is_shift() && !self.is_constant_below(right, scalar.bits()) {
            let mask = self.splat(right_scalar, count, (scalar.bits() - 1).into());
            let count_type = self.vector_type(right_scalar, count);
            b = self.compute(Spv::BitwiseAnd, count_type, &[b, mask]);
        }
        self.compute(binary_opcode(op, scalar), ty, &[a, b])
    }

    fn boolean_operation(&mut self, op: BinaryOp, count: u8, a: Id, b: Id) -> Id {
        let ty = self.vector_type(Scalar::Bool, count);
        let opcode = match op {
            BinaryOp::BitAnd => Spv::LogicalAnd,
            BinaryOp::BitOr => Spv::LogicalOr,
            BinaryOp::BitXor | BinaryOp::Ne => Spv::LogicalNotEqual,
            BinaryOp::Eq => Spv::LogicalEqual,
            _ => {
                let numbers = [a, b].map(|operand| self.convert(operand, Scalar::Bool, Scalar::U32, count));
                let opcode = binary_opcode(op, Scalar::U32);
                if op.is_comparison() {
                    return self.compute(opcode, ty, &numbers);
                }
                let wide = self.vector_type(Scalar::U32, count);
                let result = self.compute(opcode, wide, &numbers);
                return self.convert(result, Scalar::U32, Scalar::Bool, count);
            }
        };
        self.compute(opcode, ty, &[a, b])
    }

    fn is_constant_below(&self, value: Value, limit: u32) -> bool {
        match value.as_constant().map(|constant| self.module.constants.kind(constant)) {
            Some(ConstantKind::Number(number)) => number.bits < limit.into(),
            Some(ConstantKind::Composite(parts)) => {
                parts.iter().all(|&part| self.is_constant_below(part.into(), limit))
            }
            Some(ConstantKind::Zero) => true,
            _ => false,
        }
    }

    pub fn convert_value(&mut self, value: Value, to: Type) -> Id {
        let Some((target, _)) = self.shape(to) else { return self.bitcast(value, to) };
        let (id, scalar, count) = self.numeric(value);
        self.convert(id, scalar, target, count)
    }

    /// A scalar or vector with another element type.
    pub fn convert(&mut self, id: Id, from: Scalar, to: Scalar, count: u8) -> Id {
        if from == to {
            return id;
        }
        let ty = self.vector_type(to, count);
        let opcode = match (from.is_float(), to.is_float()) {
            _ if from == Scalar::Bool => {
                let words = [id, self.splat(to, count, 1), self.splat(to, count, 0)];
                return self.compute(Spv::Select, ty, &words);
            }
            _ if to == Scalar::Bool => {
                let zero = self.splat(from, count, 0);
                return self.compute(binary_opcode(BinaryOp::Ne, from), ty, &[id, zero]);
            }
            (true, true) => Spv::FConvert,
            (true, false) if to.is_signed_integer() => Spv::ConvertFToS,
            (true, false) => Spv::ConvertFToU,
            (false, true) if from.is_signed_integer() => Spv::ConvertSToF,
            (false, true) => Spv::ConvertUToF,
            // Specialisation constants cannot be bitcast, but integer operations ignore sign.
            _ if from.bits() == to.bits() && self.body.is_derivable.is_some() => {
                let zero = self.splat(to, count, 0);
                return self.compute(Spv::IAdd, ty, &[id, zero]);
            }
            _ if from.bits() == to.bits() => Spv::Bitcast,
            _ if from.is_signed_integer() || (to.is_signed_integer() && to.bits() < from.bits()) => Spv::SConvert,
            _ if to.is_signed_integer() => {
                let unsigned = Scalar::integer(to.bits(), false);
                let wide = self.convert(id, from, unsigned, count);
                return self.convert(wide, unsigned, to, count);
            }
            _ => Spv::UConvert,
        };
        self.compute(opcode, ty, &[id])
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Id {
        let (from, id, ty) = (self.type_of(value), self.value(value), self.ty(to));
        match (self.shape(from), self.shape(to)) {
            _ if from == to => id,
            (Some((Scalar::U64, 1)), None) => self.compute(Spv::ConvertUToPtr, ty, &[id]),
            (None, Some((Scalar::U64, 1))) => self.compute(Spv::ConvertPtrToU, ty, &[id]),
            (Some((source, count)), Some((target, target_count))) => {
                let in_memory = |scalar| if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
                let (source_bits, target_bits) = (in_memory(source), in_memory(target));
                let mut id = self.convert(id, source, source_bits, count);
                if source_bits.is_integer() && target_bits.is_integer() && count == target_count {
                    id = self.convert(id, source_bits, target_bits, count);
                } else {
                    let ty = self.vector_type(target_bits, target_count);
                    id = self.compute(Spv::Bitcast, ty, &[id]);
                }
                self.convert(id, target_bits, target, target_count)
            }
            _ => self.compute(Spv::Bitcast, ty, &[id]),
        }
    }

    pub fn select(&mut self, ty: Type, operands: &[Value]) -> Id {
        let ids = self.values(operands);
        if self.type_of(operands[0]) == Type::BOOL {
            return self.select_whole(ty, ids[0], ids[1], ids[2]);
        }
        let ty = self.ty(ty);
        self.compute(Spv::Select, ty, &ids)
    }

    /// Before SPIR-V 1.4, a selection needs a condition for each element and cannot take other composites.
    pub fn select_whole(&mut self, ty: Type, condition: Id, then: Id, otherwise: Id) -> Id {
        let id = self.ty(ty);
        let halves = |emitter: &mut Self, part: Id, position: u32| {
            [then, otherwise].map(|whole| emitter.compute(Spv::CompositeExtract, part, &[whole, position]))
        };
        let part = |emitter: &mut Self, ty: Type, position: u32| {
            let part = emitter.ty(ty);
            let [then, otherwise] = halves(emitter, part, position);
            emitter.select_whole(ty, condition, then, otherwise)
        };
        let parts: Words = match self.module.types[ty] {
            _ if !self.contents(ty).data => return then,
            _ if self.version >= (1, 4) => return self.compute(Spv::Select, id, &[condition, then, otherwise]),
            TypeKind::Vector(_, count) => {
                let conditions = self.broadcast(condition, Scalar::Bool, count);
                return self.compute(Spv::Select, id, &[conditions, then, otherwise]);
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let (row, conditions) =
                    (self.vector_type(scalar, columns), self.broadcast(condition, Scalar::Bool, columns));
                let select_row = |position: u8| {
                    let [then, otherwise] = halves(self, row, position.into());
                    self.compute(Spv::Select, row, &[conditions, then, otherwise])
                };
                (0..rows).map(select_row).collect()
            }
            TypeKind::Array(element, Length::Fixed(count)) => {
                (0..count).map(|index| part(self, element, index)).collect()
            }
            TypeKind::Struct(definition) => {
                let members = self.members(definition);
                let fields = self.module.types.structs[definition].fields.iter().zip(members.iter());
                fields.filter_map(|(field, &member)| Some(part(self, field.ty, member?))).collect()
            }
            TypeKind::Array(..) => {
                self.error(Code::UNSUPPORTED, "before SPIR-V 1.4, `?:` cannot choose between arrays of this kind");
                return then;
            }
            _ => return self.compute(Spv::Select, id, &[condition, then, otherwise]),
        };
        self.compute(Spv::CompositeConstruct, id, &parts)
    }

    fn broadcast(&mut self, element: Id, scalar: Scalar, count: u8) -> Id {
        let ty = self.vector_type(scalar, count);
        self.compute(Spv::CompositeConstruct, ty, &[element; 4][..count.into()])
    }

    /// A scalar or vector with another number of elements; those added are zero.
    pub fn resize(&mut self, id: Id, scalar: Scalar, from: u8, to: u8) -> Id {
        let ty = self.vector_type(scalar, to);
        let mut words = Words::from_slice(&[id]);
        match to {
            _ if from == to => id,
            1 => self.compute(Spv::CompositeExtract, ty, &[id, 0]),
            _ if to < from => {
                words.push(id);
                words.extend(0..to.into());
                self.compute(Spv::VectorShuffle, ty, &words)
            }
            _ => {
                words.resize(usize::from(to - from) + 1, self.splat(scalar, 1, 0));
                self.compute(Spv::CompositeConstruct, ty, &words)
            }
        }
    }
}

/// Chooses among the float, signed and unsigned forms of an operation.
pub fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_integer() => signed,
        _ => unsigned,
    }
}

fn binary_opcode(op: BinaryOp, scalar: Scalar) -> Spv {
    use Spv::*;
    let (float, signed, unsigned) = match op {
        BinaryOp::Add => (FAdd, IAdd, IAdd),
        BinaryOp::Sub => (FSub, ISub, ISub),
        BinaryOp::Mul => (FMul, IMul, IMul),
        BinaryOp::Div => (FDiv, SDiv, UDiv),
        BinaryOp::Rem => (FRem, SRem, UMod),
        BinaryOp::BitAnd => return BitwiseAnd,
        BinaryOp::BitOr => return BitwiseOr,
        BinaryOp::BitXor => return BitwiseXor,
        BinaryOp::Shl => return ShiftLeftLogical,
        BinaryOp::Shr => (ShiftRightLogical, ShiftRightArithmetic, ShiftRightLogical),
        BinaryOp::Eq => (FOrdEqual, IEqual, IEqual),
        BinaryOp::Ne => (FUnordNotEqual, INotEqual, INotEqual),
        BinaryOp::Lt => (FOrdLessThan, SLessThan, ULessThan),
        BinaryOp::Le => (FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
        BinaryOp::Gt => (FOrdGreaterThan, SGreaterThan, UGreaterThan),
        BinaryOp::Ge => (FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
    };
    by_kind(scalar, float, signed, unsigned)
}
