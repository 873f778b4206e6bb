//! SPIR-V instructions as WGSL's built-in functions.

use spirv::{GlslStd450Op as Extended, GroupOperation, MemorySemantics, Op as Spv, Scope};
use verlan_base::{Scalar, Stage};
use verlan_ir::Type;

use super::Writer;
use crate::asm::Instruction;
use crate::calls::{Atomic, Barrier, Wave};
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (name, ty) = (format!("{:?}", instruction.op), instruction.ty);
        if name.starts_with("Image") {
            self.image_instruction(instruction)
        } else if let Some(atomic) = self.read_atomic(instruction) {
            self.atomic(atomic, ty)
        } else if let Some(wave) = self.read_wave(instruction) {
            self.subgroup(wave, ty)
        } else if let Some((function, operands)) = self.read_extended(instruction) {
            self.extended(function, operands, ty)
        } else if matches!(instruction.op, Spv::ControlBarrier | Spv::MemoryBarrier) {
            self.barrier(&self.read_barrier(instruction)?)
        } else if name.starts_with("DPd") || name.starts_with("Fwidth") {
            self.take_derivatives()?;
            let name = name.replace("DPd", "dpd").replace("Fwidth", "fwidth");
            Some(Expr::call(&name, self.arguments(&instruction.arguments)?, ty))
        } else {
            None
        }
    }

    /// `None` in a stage that has none.
    pub(super) fn take_derivatives(&mut self) -> Option<()> {
        self.dialect.divergent.insert("derivative");
        (self.stage == Stage::Fragment).then_some(())
    }

    fn extended(&mut self, function: Extended, operands: Vec<Expr>, ty: Type) -> Option<Expr> {
        let name = format!("{function:?}").to_ascii_lowercase().replace("half", "float");
        if let (Extended::Modf | Extended::Frexp, [value, second]) = (function, &operands[..]) {
            let both = Expr::call(&name, [value], ty);
            let name = self.names.local("parts", super::words::is_reserved);
            let both = self.define(name, &both);
            self.line(format!("{second} = {both}.{};", if function == Extended::Modf { "whole" } else { "exp" }));
            return Some(both.member("fract", ty));
        }
        // `packunorm4x8` is `pack4x8unorm`.
        let (verb, format) = name.split_at(name.find("pack").filter(|_| !name.contains("double"))? + "pack".len());
        let (kind, shape) = format.split_at(format.find(|it: char| it.is_ascii_digit())?);
        Some(Expr::call(&format!("{verb}{shape}{kind}"), operands, ty))
    }

    /// Every barrier of WGSL's makes the workgroup wait.
    fn barrier(&mut self, barrier: &Barrier) -> Option<Expr> {
        if self.stage != Stage::Compute || barrier.meeting == Some(Scope::Subgroup) {
            return None;
        }
        let has = |memory| barrier.memory.contains(memory);
        if has(MemorySemantics::WORKGROUP_MEMORY) || !barrier.orders_device_memory() {
            self.effect("workgroupBarrier();");
        }
        if has(MemorySemantics::UNIFORM_MEMORY) {
            self.effect("storageBarrier();");
        }
        if has(MemorySemantics::IMAGE_MEMORY) {
            self.effect("textureBarrier();");
        }
        Some(Expr::NOTHING)
    }

    fn atomic(&mut self, Atomic { name, pointer, operands, orders, .. }: Atomic, ty: Type) -> Option<Expr> {
        if orders.iter().any(|order| !order.is_empty()) {
            return Some(self.inexpressible("an atomic operation that is not relaxed", ty));
        }
        let place = self.atomic_place(pointer)?;
        let [expected, value] = &operands[..] else {
            return Some(Expr::call(&format!("atomic{name}"), [&place].into_iter().chain(&operands), ty));
        };
        // WGSL's comparison may fail for no reason.
        let (expected, value, found) = (self.bind(expected.clone()), self.bind(value.clone()), self.temporary(ty));
        let attempt = self.names.local("attempt", super::words::is_reserved);
        self.effect("loop {");
        self.line(format!("    let {attempt} = atomicCompareExchangeWeak({place}, {expected}, {value});"));
        self.line(format!("    {found} = {attempt}.old_value;"));
        self.line(format!("    if ({attempt}.exchanged || {found} != {expected}) {{ break; }}"));
        self.line("}");
        Some(found)
    }

    fn subgroup(&mut self, Wave { name, grouping, mut operands, selector }: Wave, ty: Type) -> Option<Expr> {
        self.enable("subgroups");
        self.dialect.divergent.insert("subgroup");
        let function = match (&*name, grouping) {
            ("BallotBitCount", Some(GroupOperation::Reduce)) => return Some(Expr::call("count_lanes", operands, ty)),
            ("BallotBitCount", Some(GroupOperation::ExclusiveScan)) => {
                let below = Expr::call("lanes_below", self.copy_of_builtin("SubgroupLocalInvocationId"), ty);
                return Some(Expr::call("count_lanes", [Expr::infix(operands.first()?, "&", &below, ty)], ty));
            }
            ("AllEqual", _) => {
                let value = self.bind(operands.pop()?);
                let first = self.exchange("subgroupBroadcastFirst", vec![value.clone()], value.ty);
                return Some(Expr::call("subgroupAll", [format!("all({value} == {first})")], ty));
            }
            ("Elect" | "Any" | "All" | "Ballot", _) => {
                return Some(Expr::call(&format!("subgroup{name}"), operands, ty));
            }
            ("Add" | "Mul", Some(GroupOperation::ExclusiveScan)) => format!("subgroupExclusive{name}"),
            ("Add" | "Mul", Some(GroupOperation::InclusiveScan)) => format!("subgroupInclusive{name}"),
            (_, Some(GroupOperation::Reduce)) => format!("subgroup{name}"),
            ("QuadBroadcast", _) if selector.is_some() => "quadBroadcast".into(),
            ("QuadSwap", _) => {
                operands.truncate(1);
                format!("quadSwap{}", ["X", "Y", "Diagonal"].get(selector? as usize)?)
            }
            _ if name.starts_with("Broadcast") || name.starts_with("Shuffle") => format!("subgroup{name}"),
            _ => return None,
        };
        Some(self.exchange(&function, operands, ty))
    }

    /// These functions take no booleans.
    fn exchange(&mut self, function: &str, mut operands: Vec<Expr>, ty: Type) -> Expr {
        if let Some(first) = operands.first_mut().filter(|_| self.shape(ty).0 == Scalar::Bool) {
            *first = self.cast(first.clone(), Scalar::U32);
        }
        let own = operands.first().map_or(ty, |first| first.ty);
        self.coerce(Expr::call(function, operands, own), ty)
    }
}
