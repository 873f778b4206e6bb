//! Folding: operations on constants, and identities that hold for every value.

mod composite;
mod math;

use smallvec::SmallVec;
use verlan_base::{BinaryOp, Number, Scalar, UnaryOp};

use crate::{Builder, ConstantKind, MathOp, Module, Op, Type, TypeKind, Value};

/// The elements of a constant scalar, vector or matrix, row by row.
type Numbers = SmallVec<[Number; 4]>;

impl Builder {
    /// A simpler way to have the result of an operation, if there is one.
    pub(crate) fn fold(&mut self, module: &mut Module, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Construct, _) => self.fold_construct(module, ty, operands),
            (Op::Extract(index), &[composite]) => self.fold_extract(module, ty, composite, index),
            (Op::Insert(index), &[composite, part]) => self.fold_insert(module, ty, composite, index, part),
            (Op::ExtractDynamic, &[composite, index]) => self.fold_extract_dynamic(module, ty, composite, index),
            (Op::Shuffle(picks), &[first, second]) => self.fold_shuffle(module, ty, picks, first, second),
            (Op::Select, &[condition, then, otherwise]) => self.fold_select(module, ty, condition, then, otherwise),
            (Op::NonUniform, &[value]) => value.as_constant().map(Value::from),
            (Op::RequireConstant, &[value]) => value.as_constant().map(Value::from),
            (Op::Offset, &[pointer, count]) => (module.as_number(count)?.bits == 0).then_some(pointer),
            (Op::Convert | Op::Bitcast, &[value]) if self.type_of(module, value) == ty => Some(value),
            (Op::Unary(_) | Op::Binary(_) | Op::Math(_) | Op::Convert | Op::Bitcast, _) => {
                evaluate(module, op, ty, operands).or_else(|| self.fold_identity(module, op, ty, operands))
            }
            _ => None,
        }
    }

    fn fold_identity(&mut self, module: &mut Module, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Binary(op), &[left, right]) => self.fold_binary(module, op, ty, left, right),
            (Op::Unary(_), &[value]) => match self.function.definition(value)? {
                (inner, &[value]) if inner == op => Some(value),
                _ => None,
            },
            (Op::Convert | Op::Bitcast, &[value]) => {
                let (inner @ (Op::Convert | Op::Bitcast), &[original]) = self.function.definition(value)? else {
                    return None;
                };
                let (outer, middle) =
                    (module.types.scalar_of(ty)?, module.types.scalar_of(self.type_of(module, value))?);
                let is_lossless = (op == Op::Bitcast && inner == Op::Bitcast)
                    || (outer.is_integer() && middle.is_integer() && middle.bits() == outer.bits())
                    || (outer == Scalar::Bool && op == Op::Convert && inner == Op::Convert);
                (is_lossless && self.type_of(module, original) == ty).then_some(original)
            }
            (Op::Math(MathOp::Transpose), &[value]) => match self.function.definition(value)? {
                (Op::Math(MathOp::Transpose), &[original]) => Some(original),
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_binary(&mut self, module: &mut Module, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        let commutes = matches!(op, Add | Mul | BitAnd | BitOr | BitXor);
        let (value, constant) = if commutes && left.as_constant().is_some() { (right, left) } else { (left, right) };
        let number = module.as_splat(constant)?;
        let is_one = number == Number::from_int(number.scalar, 1);
        let is_zero = number.bits == 0;
        if number.scalar.is_float() {
            // `x + 0` and `x * 0` stay: they change negative zero, infinity and NaN.
            return ((matches!(op, Mul | Div) && is_one) || (op == Sub && is_zero)).then_some(value);
        }
        let is_full = number == Number::from_int(number.scalar, -1);
        match op {
            Add | Sub | BitOr | BitXor | Shl | Shr if is_zero => Some(value),
            Mul | Div if is_one => Some(value),
            BitAnd if is_full => Some(value),
            Mul | BitAnd if is_zero => Some(constant),
            BitOr if is_full => Some(constant),
            Rem if is_one => Some(module.zero(ty).into()),
            _ => None,
        }
    }

    fn fold_select(&mut self, module: &mut Module, ty: Type, test: Value, then: Value, other: Value) -> Option<Value> {
        if let Some(test) = module.as_splat(test) {
            return Some(if test.is_true() { then } else { other });
        }
        if then == other || module.is_undefined(other) {
            return Some(then);
        }
        if module.is_undefined(then) {
            return Some(other);
        }
        if let Some(tests) = module.as_numbers(test) {
            let mut picks = [0; 4];
            for (index, test) in tests.iter().enumerate() {
                picks[index] = (index + if test.is_true() { 0 } else { tests.len() }) as u8;
            }
            return Some(self.emit(module, Op::Shuffle(picks), ty, &[then, other]));
        }
        if ty != Type::BOOL {
            return None;
        }
        match (module.as_number(then).map(Number::is_true), module.as_number(other).map(Number::is_true)) {
            (Some(false), Some(true)) => Some(self.emit(module, Op::Unary(UnaryOp::Not), ty, &[test])),
            (Some(true), _) => Some(self.binary(module, BinaryOp::BitOr, test, other)),
            (_, Some(false)) => Some(self.binary(module, BinaryOp::BitAnd, test, then)),
            _ => None,
        }
    }
}

/// The result of arithmetic whose operands are all constant.
fn evaluate(module: &mut Module, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if operands.iter().any(|operand| operand.as_constant().is_none()) {
        return None;
    }
    let scalar = module.types.scalar_of(ty)?;
    let inputs = operands.iter().map(|&operand| module.as_numbers(operand)).collect::<Option<SmallVec<[_; 3]>>>()?;
    let first = inputs.first()?;
    let results: Numbers = match op {
        Op::Unary(op) => first.iter().map(|number| number.unary(op)).collect(),
        Op::Binary(op) => first.iter().zip(inputs.get(1)?).map(|(a, &b)| a.binary(op, b)).collect::<Option<_>>()?,
        Op::Convert => first.iter().map(|number| number.convert(scalar)).collect(),
        Op::Bitcast => reinterpret(first, scalar),
        Op::Math(op) => {
            let columns = |operand: &Value| match module.types[module.constants.ty(operand.as_constant()?)] {
                TypeKind::Matrix { columns, .. } => Some(usize::from(columns)),
                _ => None,
            };
            math::evaluate(op, &inputs, operands.last().and_then(columns))?
        }
        _ => return None,
    };
    module.constant_from_numbers(ty, &results).map(Value::from)
}

fn reinterpret(numbers: &[Number], scalar: Scalar) -> Numbers {
    let bytes_of = |number: &Number| number.bits.to_le_bytes().into_iter().take(number.scalar.bits() as usize / 8);
    let bytes: SmallVec<[u8; 32]> = numbers.iter().flat_map(bytes_of).collect();
    let number_of = |chunk: &[u8]| {
        let bits = chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        if scalar == Scalar::Bool { Number::from_bool(bits != 0) } else { Number { scalar, bits } }
    };
    bytes.chunks(scalar.bits() as usize / 8).map(number_of).collect()
}

impl Module {
    pub fn is_undefined(&self, value: Value) -> bool {
        value.as_constant().is_some_and(|constant| *self.constants.kind(constant) == ConstantKind::Undefined)
    }

    /// The elements of a constant scalar, vector or matrix, row by row.
    pub fn as_numbers(&self, value: Value) -> Option<SmallVec<[Number; 4]>> {
        let constant = value.as_constant()?;
        let ty = self.constants.ty(constant);
        let scalar = self.types.scalar_of(ty)?;
        match self.constants.kind(constant) {
            &ConstantKind::Number(number) => Some(smallvec::smallvec![number]),
            ConstantKind::Zero => Some(smallvec::smallvec![Number { scalar, bits: 0 }; element_count(self.types[ty])]),
            ConstantKind::Composite(parts) => parts.iter().try_fold(Numbers::new(), |mut numbers, &part| {
                numbers.extend(self.as_numbers(part.into())?);
                Some(numbers)
            }),
            _ => None,
        }
    }

    /// The number in every position of a constant.
    pub fn as_splat(&self, value: Value) -> Option<Number> {
        let numbers = self.as_numbers(value)?;
        numbers.iter().all(|&number| number == numbers[0]).then(|| numbers[0])
    }

    /// A scalar, vector or matrix, if there are as many numbers as it has elements.
    pub fn constant_from_numbers(&mut self, ty: Type, numbers: &[Number]) -> Option<crate::Constant> {
        if numbers.len() != element_count(self.types[ty]) {
            return None;
        }
        let Some(count) = self.types.part_count(ty) else { return Some(self.constants.number(numbers[0])) };
        let part = self.types.part(ty, 0);
        let chunks = numbers.chunks(numbers.len() / count as usize);
        let parts =
            chunks.map(|chunk| self.constant_from_numbers(part, chunk)).collect::<Option<SmallVec<[_; 4]>>>()?;
        Some(self.composite(ty, &parts))
    }

    pub fn int(&mut self, scalar: Scalar, value: i64) -> Value {
        self.constants.number(Number::from_int(scalar, value.into())).into()
    }
}

fn element_count(kind: TypeKind) -> usize {
    match kind {
        TypeKind::Vector(_, count) => count.into(),
        TypeKind::Matrix { rows, columns, .. } => usize::from(rows * columns),
        _ => 1,
    }
}
