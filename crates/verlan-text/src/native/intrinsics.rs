//! SPIR-V instructions as calls of the helpers, and of CUDA's built-in functions.

use spirv::{GlslStd450Op as Extended, Op as Spv, Scope};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::Type;

use super::{Native, Writer};
use crate::asm::Instruction;
use crate::calls::{Atomic, Barrier};
use crate::dialect::Types;
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let ty = instruction.ty;
        if format!("{:?}", instruction.op).starts_with("Image") {
            self.image_instruction(instruction)
        } else if let Some(atomic) = self.read_atomic(instruction) {
            self.atomic(atomic, ty)
        } else if let Some(wave) = self.read_wave(instruction).filter(|_| self.is_cuda()) {
            self.wave(wave, ty)
        } else if let Some((function, operands)) = self.read_extended(instruction) {
            match function {
                Extended::Modf => Some(Expr::call("modf", operands, ty)),
                Extended::Frexp => Some(Expr::call("frexp", operands, ty)),
                _ => self.packing_helper(function, operands, ty),
            }
        } else if let Some(operands) = self.read_printf(instruction) {
            let widen = |it: Expr| if it.ty == Type::scalar(Scalar::F16) { self.cast(it, Scalar::F32) } else { it };
            let operands: Vec<Expr> = operands.into_iter().map(widen).collect();
            operands.iter().all(|it| self.shape(it.ty).1 == 1).then(|| Expr::call("printf", &operands, Type::VOID))
        } else if matches!(instruction.op, Spv::ControlBarrier | Spv::MemoryBarrier) {
            self.barrier(&self.read_barrier(instruction)?)
        } else if instruction.op == Spv::ReadClockKHR && self.is_cuda() {
            Some(self.bitcast(Expr::postfix("clock64()", Type::scalar(Scalar::I64)), ty))
        } else if self.is_cuda() {
            self.cooperative_instruction(instruction)
        } else {
            None
        }
    }

    fn barrier(&mut self, barrier: &Barrier) -> Option<Expr> {
        let call = match (self.is_cuda(), barrier.meeting) {
            (true, meeting) => {
                if barrier.orders_device_memory() {
                    self.effect("__threadfence();");
                }
                match meeting {
                    Some(Scope::Workgroup) => "__syncthreads()",
                    Some(_) => "__syncwarp(__activemask())",
                    None => "__threadfence_block()",
                }
            }
            (false, Some(Scope::Workgroup)) => {
                self.dialect.kernel.has_barrier = true;
                "workgroup->barrier.wait()"
            }
            (false, Some(_)) => return None,
            (false, None) => "std::atomic_thread_fence(std::memory_order_seq_cst)",
        };
        Some(Expr::postfix(call, Type::VOID))
    }

    /// A lambda that combines `a`, its parameter, with `b`.
    pub(super) fn combiner(&mut self, name: &str, b: &Expr, parameters: &str) -> Option<String> {
        let a = Expr::atom("old_value", b.ty);
        let op = match name {
            "Min" | "Max" => {
                return Some(format!("[&]({parameters}) {{ return {}({a}, {b}); }}", name.to_ascii_lowercase()));
            }
            "Add" => BinaryOp::Add,
            "Mul" => BinaryOp::Mul,
            "And" => BinaryOp::BitAnd,
            "Or" => BinaryOp::BitOr,
            "Xor" => BinaryOp::BitXor,
            _ => return None,
        };
        Some(format!("[&]({parameters}) {{ return {}; }}", self.binary(op, a, b.clone(), b.ty)))
    }

    fn atomic(&mut self, Atomic { name, pointer, operands, orders, .. }: Atomic, ty: Type) -> Option<Expr> {
        let place = match self.texel_of(pointer) {
            Some(_) if self.is_cuda() => return Some(self.inexpressible("an atomic operation on a texture", ty)),
            Some([image, coordinate, _]) => self.texel_place(&image, coordinate, self.pointer_type(pointer).pointee),
            None => self.place(pointer)?,
        };
        let is_word = matches!(place.ty, Type::I32 | Type::U32) || (place.ty == Type::F32 && name == "Add");
        let call = if self.is_cuda() && is_word && !operands.is_empty() {
            let name = match name {
                "Store" | "Exchange" => "Exch",
                "CompareExchange" => "CAS",
                other => other,
            };
            Expr::call(&format!("atomic{name}"), [Expr::prefix("&", &place)].iter().chain(&operands), ty)
        } else {
            let operands: Vec<Expr> = operands.into_iter().map(|operand| self.bind(operand)).collect();
            let parameter = Native::declaration(self, "old_value", place.ty);
            let lambda = |result: String| format!("[&]({parameter}) {{ return {result}; }}");
            let update = match (name, &operands[..]) {
                (_, []) => lambda("old_value".into()),
                ("Store" | "Exchange", [value]) => lambda(value.text.clone()),
                (_, [value]) => self.combiner(name, value, &parameter)?,
                (_, [expected, value, ..]) => lambda(format!("old_value == {expected} ? {value} : old_value")),
            };
            Expr::call("atomic_update", [place.text, update], ty)
        };
        // CUDA's atomics are relaxed, so a fence on each side gives any other order.
        if !self.is_cuda() || orders.iter().all(|order| order.is_empty()) {
            return Some(call);
        }
        self.effect("__threadfence();");
        let result = if ty == Type::VOID {
            self.line(format!("{call};"));
            Expr::NOTHING
        } else {
            self.bind(call)
        };
        self.line("__threadfence();");
        Some(result)
    }
}
