//! Cooperative matrices in CUDA, which the lanes of a warp hold between them.

use spirv::{CooperativeMatrixOperands as Flags, Op as Spv, Scope};
use verlan_base::Scalar;
use verlan_ir::types::SpirvTypeOperand;
use verlan_ir::{Type, TypeKind};

use super::{Writer, largest_integer};
use crate::asm::{Argument, Instruction};
use crate::expr::Expr;

impl Writer<'_> {
    /// The element type, the scope, the rows and the columns.
    fn matrix_shape(&self, ty: Type) -> Option<(Type, [u32; 3])> {
        let TypeKind::Spirv(id) = self.module.types[ty] else { return None };
        let spelled = &self.module.types.spirv[id];
        let number = |operand| match operand {
            SpirvTypeOperand::Constant(constant) => self.module.as_number(constant.into()).map(|it| it.bits as u32),
            SpirvTypeOperand::Literal(number) => Some(number),
            SpirvTypeOperand::Type(_) => None,
        };
        match spelled.operands[..] {
            [SpirvTypeOperand::Type(element), scope, rows, columns, _]
                if spelled.opcode == Spv::TypeCooperativeMatrixKHR as u32 =>
            {
                Some((element, [number(scope)?, number(rows)?, number(columns)?]))
            }
            _ => None,
        }
    }

    /// A helper's name, with the template arguments that say a matrix's type.
    fn for_matrix(&mut self, name: &str, ty: Type) -> Option<String> {
        let (element, [scope, rows, columns]) = self.matrix_shape(ty)?;
        if scope != Scope::Subgroup as u32 {
            self.inexpressible("a cooperative matrix whose scope is not the subgroup", ty);
        }
        Some(format!("{name}<{}, {rows}, {columns}>", self.type_name(element)))
    }

    pub(super) fn cooperative_type(&mut self, ty: Type) -> String {
        self.for_matrix("CoopMatrix", ty).unwrap_or_else(|| self.inexpressible("a value of this type", ty).text)
    }

    /// Sums, products and bit casts need nothing here: they are spelled as those of numbers are.
    pub(super) fn cooperative_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        use Spv::{ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, FConvert, SConvert, UConvert};
        let ty = instruction.ty;
        match (instruction.op, &instruction.arguments[..]) {
            (Spv::CooperativeMatrixLengthKHR, &[Argument::Type(matrix)]) => {
                Some(Expr::call("uint32_t", [self.type_name(matrix) + "::length"], ty))
            }
            (Spv::CooperativeMatrixLoadKHR, &[Argument::Value(first), ref order, ref stride, ..]) => {
                let arguments = [self.place(first)?, self.argument(order)?, self.argument(stride)?];
                // The lanes meet in it, so all must make the call.
                let call = Expr::call(&self.for_matrix("coop_load", ty)?, arguments, ty);
                Some(self.bind(call))
            }
            (Spv::CooperativeMatrixStoreKHR, &[Argument::Value(first), ref rest @ ..]) => {
                let arguments = [self.place(first)?].into_iter().chain(self.arguments(rest.get(..3)?)?);
                Some(Expr::call("coop_store", arguments, Type::VOID))
            }
            (Spv::CooperativeMatrixMulAddKHR, arguments) => {
                let flags = arguments.get(3).and_then(|flags| self.literal(flags)).unwrap_or(0);
                let saturates = Flags::from_bits_retain(flags).contains(Flags::SATURATING_ACCUMULATION_KHR);
                let matrices = self.arguments(arguments.get(..3)?)?;
                self.multiply_add(matrices, saturates, ty)
            }
            (Spv::CompositeConstruct, [value]) => {
                Some(Expr::call(&self.for_matrix("coop_fill", ty)?, self.argument(value), ty))
            }
            (FConvert | SConvert | UConvert | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF, [value]) => {
                Some(Expr::call(&self.for_matrix("coop_convert", ty)?, self.argument(value), ty))
            }
            (Spv::MatrixTimesScalar, [matrix, factor]) => {
                let factors = Expr::call(&self.for_matrix("coop_fill", ty)?, self.argument(factor), ty);
                Some(Expr::infix(&self.argument(matrix)?, "*", &factors, ty))
            }
            (op, arguments) => match (op, &self.matrix_shape(ty).and(self.arguments(arguments))?[..]) {
                (Spv::FNegate | Spv::SNegate, [matrix]) => Some(Expr::prefix("-", matrix)),
                (Spv::SDiv | Spv::UDiv, [left, right]) => Some(Expr::infix(left, "/", right, ty)),
                _ => None,
            },
        }
    }

    fn multiply_add(&mut self, matrices: Vec<Expr>, saturates: bool, ty: Type) -> Option<Expr> {
        let scalar = self.shape(self.matrix_shape(ty)?.0).0;
        let wide = match scalar {
            Scalar::F16 | Scalar::F32 => "float",
            Scalar::F64 => "double",
            _ => "int64_t",
        };
        let sum = Expr::call(&format!("coop_multiply_add<{wide}>"), matrices, ty);
        let result = if saturates && scalar.is_integer() {
            let highest = (scalar.bits() < 64).then(|| largest_integer(scalar))?;
            let lowest = if scalar.is_signed_integer() { !highest } else { 0 };
            Expr::call(&self.for_matrix("coop_saturate", ty)?, [sum.text, lowest.to_string(), highest.to_string()], ty)
        } else {
            Expr::call(&self.for_matrix("coop_convert", ty)?, [sum], ty)
        };
        Some(self.bind(result))
    }
}
