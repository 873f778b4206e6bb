//! SPIR-V instructions as HLSL's intrinsic functions.

use spirv::{GlslStd450Op as Extended, GroupOperation as Grouping, MemorySemantics, Op as Spv};
use verlan_base::Scalar;
use verlan_ir::Type;

use super::Writer;
use crate::asm::Instruction;
use crate::calls::{Atomic, Barrier, Wave};
use crate::expr::{Expr, joined};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let Instruction { op, ty, ref arguments, .. } = *instruction;
        let name = format!("{op:?}");
        if op == Spv::ImageSparseTexelsResident {
            return Some(Expr::call("CheckAccessFullyMapped", self.arguments(arguments)?, ty));
        } else if name.starts_with("Image") {
            return self.image_instruction(instruction);
        } else if let Some(atomic) = self.read_atomic(instruction) {
            return self.atomic(atomic, ty);
        } else if let Some(wave) = self.read_wave(instruction) {
            return self.wave(wave, ty);
        } else if let Some((function, operands)) = self.read_extended(instruction) {
            return self.extended(function, operands, ty);
        } else if let Some(operands) = self.read_printf(instruction) {
            return Some(Expr::call("printf", operands, Type::VOID));
        }
        let function = match op {
            Spv::ControlBarrier | Spv::MemoryBarrier => barrier(&self.read_barrier(instruction)?),
            Spv::EmitVertex | Spv::EndPrimitive => {
                let values = self.arguments(arguments)?;
                let (stream, vertex) = values.split_first()?;
                return Some(stream.method(if op == Spv::EmitVertex { "Append" } else { "RestartStrip" }, vertex, ty));
            }
            Spv::DPdx => "ddx",
            Spv::DPdy => "ddy",
            Spv::DPdxCoarse => "ddx_coarse",
            Spv::DPdyCoarse => "ddy_coarse",
            Spv::DPdxFine => "ddx_fine",
            Spv::DPdyFine => "ddy_fine",
            Spv::Fwidth => "fwidth",
            Spv::FwidthCoarse | Spv::FwidthFine => {
                let (value, kind) = (self.argument(arguments.first()?)?, name["Fwidth".len()..].to_ascii_lowercase());
                let value = self.bind(value);
                let [x, y] = ["x", "y"].map(|axis| Expr::call("abs", [format!("dd{axis}_{kind}({value})")], ty));
                return Some(Expr::infix(&x, "+", &y, ty));
            }
            Spv::IsHelperInvocationEXT => "IsHelperLane",
            Spv::SetMeshOutputsEXT => "SetMeshOutputCounts",
            Spv::EmitMeshTasksEXT => "DispatchMesh",
            _ => return self.ray_instruction(instruction),
        };
        let operands = if name.ends_with("Barrier") { Vec::new() } else { self.arguments(arguments)? };
        Some(Expr::call(function, operands, ty))
    }

    fn extended(&mut self, function: Extended, mut operands: Vec<Expr>, ty: Type) -> Option<Expr> {
        let name = match function {
            Extended::Modf => "modf",
            // HLSL gives the exponent as a float, and not every compiler keeps the fraction's sign.
            Extended::Frexp => {
                let (exponent, value) = (operands.pop()?, operands.pop()?);
                let (value, power) = (self.bind(value), self.temporary(ty));
                let fraction = self.bind(Expr::call("abs", [Expr::call("frexp", [&value, &power], ty)], ty));
                let power = self.coerce(power, exponent.ty);
                self.line(format!("{exponent} = {power};"));
                return Some(Expr::call(&self.type_name(ty), [format!("sign({value}) * {fraction}")], ty));
            }
            Extended::InterpolateAtCentroid => "EvaluateAttributeCentroid",
            Extended::InterpolateAtSample => "EvaluateAttributeAtSample",
            Extended::InterpolateAtOffset => {
                let sixteenths = Expr::infix(operands.get(1)?, "*", &Expr::atom("16", ty), operands[1].ty);
                operands[1] = self.cast(sixteenths, Scalar::I32);
                "EvaluateAttributeSnapped"
            }
            _ => return self.packing_helper(function, operands, ty),
        };
        Some(Expr::call(name, operands, ty))
    }

    fn atomic(&mut self, Atomic { name, pointer, mut operands, orders, .. }: Atomic, ty: Type) -> Option<Expr> {
        if self.root_global(pointer).is_some_and(|global| self.counted_by(global).is_some()) {
            return self.count(pointer, operands.first()?, ty);
        }
        let content = self.pointer_type(pointer).pointee;
        let scalar = self.shape(content).0;
        let name = match name {
            "Load" if !scalar.is_float() => {
                operands.push(self.splat(content, 0));
                "Or"
            }
            "Store" | "Exchange" => "Exchange",
            _ if scalar.is_float() => return Some(self.inexpressible("this atomic operation on floats", ty)),
            other => other,
        };
        let head = match (self.texel_of(pointer), self.byte_access(pointer)) {
            (Some([image, coordinate, _]), _) => format!("Interlocked{name}({image}[{coordinate}]"),
            (_, Some((buffer, offset))) => {
                let width = if scalar.is_float() {
                    "Float"
                } else if scalar.bits() == 64 {
                    "64"
                } else {
                    ""
                };
                format!("{buffer}.Interlocked{name}{width}({offset}")
            }
            _ => format!("Interlocked{name}({}", self.place(pointer)?),
        };
        // HLSL's atomics are relaxed, so a barrier on each side gives any other order.
        let fence = orders.iter().any(|order| !order.is_empty()).then_some(match self.stage {
            verlan_base::Stage::Compute => "AllMemoryBarrier();",
            _ => "DeviceMemoryBarrier();",
        });
        let (original, call) = (self.temporary(content), joined(operands));
        for statement in fence.into_iter().chain([&*format!("{head}, {call}, {original});")]).chain(fence) {
            self.effect(statement);
        }
        Some(if ty == Type::VOID { Expr::NOTHING } else { original })
    }

    /// The old value of a buffer's counter, which moves by one.
    fn count(&mut self, pointer: verlan_ir::Value, change: &Expr, ty: Type) -> Option<Expr> {
        let buffer = self.place(self.function().definition(pointer)?.1[0])?;
        let is_up = !change.text.starts_with('-');
        let count = buffer.member(if is_up { "IncrementCounter()" } else { "DecrementCounter()" }, Type::U32);
        let count = self.coerce(count, ty);
        Some(if is_up { count } else { Expr::infix(&count, "+", &self.splat(ty, 1), ty) })
    }

    fn wave(&mut self, Wave { name, grouping, mut operands, selector }: Wave, ty: Type) -> Option<Expr> {
        let operation = match &*name {
            "Add" => "Sum",
            "Mul" => "Product",
            "And" => "BitAnd",
            "Or" => "BitOr",
            "Xor" => "BitXor",
            other => other,
        };
        let function = match (operation, grouping) {
            ("BallotBitCount", Some(Grouping::Reduce)) => "count_lanes".into(),
            ("BallotBitCount", Some(Grouping::ExclusiveScan)) => {
                return Some(Expr::call("WavePrefixCountBits", [Expr::call("has_own_lane", operands, ty)], ty));
            }
            (_, Some(Grouping::Reduce)) => format!("WaveActive{operation}"),
            ("Sum" | "Product", Some(Grouping::ExclusiveScan)) => format!("WavePrefix{operation}"),
            ("Min" | "Max", _) => return None,
            (_, Some(Grouping::ExclusiveScan)) => {
                operands.push(Expr::postfix("WaveActiveBallot(true)", ty));
                format!("WaveMultiPrefix{operation}")
            }
            (_, Some(Grouping::PartitionedExclusiveScanNV)) => format!("WaveMultiPrefix{operation}"),
            ("Elect", _) => "WaveIsFirstLane".into(),
            ("Any" | "All", _) => format!("WaveActive{name}True"),
            ("AllEqual", _) => return Some(Expr::call("all", [Expr::call("WaveActiveAllEqual", operands, ty)], ty)),
            ("Ballot", _) => "WaveActiveBallot".into(),
            ("PartitionNV" | "PartitionEXT", _) => "WaveMatch".into(),
            ("BroadcastFirst", _) => "WaveReadLaneFirst".into(),
            ("Broadcast" | "Shuffle", _) => "WaveReadLaneAt".into(),
            ("QuadBroadcast", _) => "QuadReadLaneAt".into(),
            ("QuadSwap", _) => {
                operands.truncate(1);
                format!("QuadReadAcross{}", ["X", "Y", "Diagonal"].get(selector? as usize)?)
            }
            _ => return None,
        };
        if !operation.starts_with("Bit") {
            return Some(Expr::call(&function, operands, ty));
        }
        // The bitwise functions take only unsigned integers.
        let value = operands.first()?.clone();
        operands[0] = self.cast(value, Scalar::integer(self.shape(ty).0.bits().max(16), false));
        let own = operands[0].ty;
        Some(self.coerce(Expr::call(&function, operands, own), ty))
    }
}

fn barrier(barrier: &Barrier) -> &'static str {
    let names = match (barrier.orders_device_memory(), barrier.memory.contains(MemorySemantics::WORKGROUP_MEMORY)) {
        (true, true) => ["AllMemoryBarrier", "AllMemoryBarrierWithGroupSync"],
        (true, false) => ["DeviceMemoryBarrier", "DeviceMemoryBarrierWithGroupSync"],
        (false, _) => ["GroupMemoryBarrier", "GroupMemoryBarrierWithGroupSync"],
    };
    // The lanes of a wave run together, so they need only the order.
    names[usize::from(barrier.meeting == Some(spirv::Scope::Workgroup))]
}
