//! Reads the operands of SPIR-V's atomic, subgroup and barrier instructions.

use spirv::{GroupOperation, MemorySemantics, Op as Spv, Scope};
use verlan_base::BinaryOp;
use verlan_ir::{Op, Type, TypeKind, Value};

use crate::asm::{Argument, Instruction};
use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::writer::Writer;

pub struct Atomic {
    /// `Load`, `Store`, `Exchange`, `CompareExchange`, `Add`, `Min`, `Max`, `And`, `Or` or `Xor`.
    pub name: &'static str,
    pub pointer: Value,
    /// The value to compare with comes first.
    pub operands: Vec<Expr>,
    pub scope: u32,
    pub orders: Vec<MemorySemantics>,
}

pub struct Wave {
    /// What follows `OpGroupNonUniform`; for arithmetic, `Add`, `Mul`, `Min`, `Max`, `And`, `Or` or `Xor`.
    pub name: String,
    pub grouping: Option<GroupOperation>,
    pub operands: Vec<Expr>,
    /// The last operand, if it is constant.
    pub selector: Option<u32>,
}

pub struct Barrier {
    /// The invocations that wait for each other.
    pub meeting: Option<Scope>,
    pub scope: Scope,
    pub memory: MemorySemantics,
}

impl Barrier {
    pub fn orders_device_memory(&self) -> bool {
        self.memory.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY)
    }
}

impl<D: Dialect> Writer<'_, D> {
    pub fn read_atomic(&mut self, instruction: &Instruction<'_>) -> Option<Atomic> {
        let name = match instruction.op {
            Spv::AtomicLoad => "Load",
            Spv::AtomicStore => "Store",
            Spv::AtomicExchange => "Exchange",
            Spv::AtomicCompareExchange => "CompareExchange",
            Spv::AtomicIAdd | Spv::AtomicFAddEXT => "Add",
            Spv::AtomicSMin | Spv::AtomicUMin | Spv::AtomicFMinEXT => "Min",
            Spv::AtomicSMax | Spv::AtomicUMax | Spv::AtomicFMaxEXT => "Max",
            Spv::AtomicAnd => "And",
            Spv::AtomicOr => "Or",
            Spv::AtomicXor => "Xor",
            _ => return None,
        };
        let &[Argument::Value(pointer), ref scope, ref rest @ ..] = &instruction.arguments[..] else { return None };
        let (masks, operands) = rest.split_at_checked(if name == "CompareExchange" { 2 } else { 1 })?;
        // The languages take the sign of a comparison from the memory's type.
        let is_signed = self.shape(self.module.types.as_pointer(self.type_of(pointer))?.pointee).0.is_signed_integer();
        if matches!(instruction.op, Spv::AtomicSMin | Spv::AtomicSMax) && !is_signed {
            return None;
        }
        let orders = masks.iter().map(|mask| self.literal(mask).map(MemorySemantics::from_bits_retain));
        let (orders, scope) = (orders.collect::<Option<_>>()?, self.literal(scope)?);
        let operands = self.arguments(operands)?.into_iter().rev().collect();
        Some(Atomic { name, pointer, operands, scope, orders })
    }

    /// The image, coordinate and sample that an atomic operation's pointer names, if it is to a texel.
    pub fn texel_of(&mut self, pointer: Value) -> Option<[Expr; 3]> {
        let (Op::TexelPointer, &[image, coordinate, sample]) = self.function().definition(pointer)? else {
            return None;
        };
        Some([image, coordinate, sample].map(|value| self.value(value)))
    }

    pub fn read_wave(&mut self, instruction: &Instruction<'_>) -> Option<Wave> {
        let whole = format!("{:?}", instruction.op);
        let (name, mut arguments) = (whole.strip_prefix("GroupNonUniform")?, &instruction.arguments[..]);
        if !name.starts_with("Partition") {
            arguments = arguments.get(1..)?;
        }
        let arithmetic = ["Add", "Mul", "Min", "Max", "And", "Or", "Xor"];
        let arithmetic = arithmetic.into_iter().find(|it| name.ends_with(it) && name != "ShuffleXor");
        let mut grouping = None;
        if arithmetic.is_some() || name == "BallotBitCount" {
            grouping = Some(GroupOperation::from_u32(self.literal(arguments.first()?)?)?);
            arguments = &arguments[1..];
        }
        let selector = arguments.last().and_then(|last| self.literal(last));
        Some(Wave { name: arithmetic.unwrap_or(name).into(), grouping, operands: self.arguments(arguments)?, selector })
    }

    pub fn read_barrier(&self, instruction: &Instruction<'_>) -> Option<Barrier> {
        let read_scope = |scope| Scope::from_u32(self.literal(scope)?);
        let (meeting, scope, mask) = match &instruction.arguments[..] {
            [meeting, scope, mask] => (Some(read_scope(meeting)?), scope, mask),
            [scope, mask] => (None, scope, mask),
            _ => return None,
        };
        Some(Barrier {
            meeting,
            scope: read_scope(scope)?,
            memory: MemorySemantics::from_bits_retain(self.literal(mask)?),
        })
    }

    /// The instructions that every language spells as it does the IR's own operations.
    pub fn plain_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let ty = instruction.ty;
        let is_pointer = |w: &Self, value| w.module.types.as_pointer(w.type_of(value)).is_some();
        let op = match (instruction.op, &instruction.arguments[..]) {
            (Spv::Load, &[Argument::Builtin(name)]) => {
                let variable = D::builtin(self, name);
                let variable = variable.unwrap_or_else(|| self.inexpressible(format!("the built-in `{name}`"), ty));
                return Some(self.coerce(variable, ty));
            }
            (Spv::Load, &[Argument::Value(pointer)]) if is_pointer(self, pointer) => {
                return Some(D::load(self, pointer));
            }
            (Spv::Store, &[Argument::Value(pointer), ref value]) if is_pointer(self, pointer) => {
                let value = self.argument(value)?;
                D::store(self, pointer, value);
                return Some(Expr::NOTHING);
            }
            (Spv::Bitcast, [value]) => {
                let value = self.argument(value)?;
                let bits = |w: &Self, ty| w.shape(ty).0.bits() * u32::from(w.shape(ty).1);
                [value.ty, ty].into_iter().for_each(|ty| self.refuse_unknown(ty));
                return (bits(self, value.ty) == bits(self, ty)).then(|| D::bitcast(self, value, ty));
            }
            (Spv::FAdd | Spv::IAdd, _) => BinaryOp::Add,
            (Spv::FSub | Spv::ISub, _) => BinaryOp::Sub,
            (Spv::FMul | Spv::IMul, _) => BinaryOp::Mul,
            (Spv::FDiv, _) => BinaryOp::Div,
            (Spv::BitwiseAnd, _) => BinaryOp::BitAnd,
            (Spv::BitwiseOr, _) => BinaryOp::BitOr,
            (Spv::BitwiseXor, _) => BinaryOp::BitXor,
            _ => return None,
        };
        let [left, right] = <[Expr; 2]>::try_from(self.arguments(&instruction.arguments)?).ok()?;
        self.refuse_unknown(ty);
        let scalar = self.shape(ty).0;
        let (left, right) = (self.cast(left, scalar), self.cast(right, scalar));
        Some(self.binary(op, left, right, ty))
    }

    /// Reports a type that is spelled in SPIR-V, unless the language has a name for it.
    fn refuse_unknown(&mut self, ty: Type) {
        if let TypeKind::Spirv(_) = self.module.types[ty] {
            self.type_name(ty);
        }
    }
}
