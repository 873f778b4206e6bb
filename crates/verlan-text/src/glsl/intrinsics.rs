//! SPIR-V instructions as GLSL's built-in functions.

use spirv::{GlslStd450Op as Extended, GroupOperation, MemorySemantics, Op as Spv, Scope};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::{Op, Space, Type, TypeKind};

use super::Writer;
use crate::asm::{Argument, Instruction};
use crate::expr::Expr;

const SCOPES: &str = "GL_KHR_memory_scope_semantics";

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let Instruction { op, ty, ref arguments } = *instruction;
        let name = format!("{op:?}");
        if name.starts_with("Image") {
            return self.image_instruction(instruction);
        } else if let Some(name) = name.strip_prefix("Atomic") {
            return self.atomic(name, arguments, ty);
        } else if let Some(name) = name.strip_prefix("GroupNonUniform") {
            return self.subgroup(name, arguments.get(1..)?, ty);
        } else if let Some(name) = name.strip_prefix("RayQuery") {
            return self.ray_query(name, arguments, ty);
        }
        let function = match (op, &arguments[..]) {
            (Spv::Load, &[Argument::Builtin(name)]) => {
                let variable = self.builtin(name, false);
                return Some(self.coerce(variable, ty));
            }
            (Spv::Load, &[Argument::Value(pointer), ..]) => return Some(self.load(pointer)),
            (Spv::ExtInst, [Argument::Text(set), number, rest @ ..]) => {
                return self.extended(set, self.literal(number)?, rest, ty);
            }
            (Spv::ControlBarrier | Spv::MemoryBarrier, _) => return self.barrier(arguments),
            (Spv::TraceRayKHR | Spv::ExecuteCallableKHR, [rest @ .., Argument::Value(payload)]) => {
                let global = self.module.as_global(*payload)?;
                self.global(global);
                let location = self.dialect.locations.iter().position(|&known| known == global)?;
                let values = self.arguments(rest)?.into_iter().map(|value| value.text).chain([location.to_string()]);
                return Some(Expr::call(
                    if op == Spv::TraceRayKHR { "traceRayEXT" } else { "executeCallableEXT" },
                    values,
                    ty,
                ));
            }
            (Spv::EmitMeshTasksEXT, _) => {
                return Some(Expr::call("EmitMeshTasksEXT", self.arguments(arguments)?.get(..3)?, ty));
            }
            (Spv::EmitVertex | Spv::EndPrimitive, [stream]) if self.literal(stream) != Some(0) => return None,
            (Spv::EmitVertex | Spv::EndPrimitive, _) => return Some(Expr::postfix(name + "()", ty)),
            (Spv::IgnoreIntersectionKHR, _) => return Some(Expr::postfix("ignoreIntersectionEXT", ty)),
            (Spv::TerminateRayKHR, _) => return Some(Expr::postfix("terminateRayEXT", ty)),
            (Spv::ReadClockKHR, [scope]) if self.literal(scope) == Some(Scope::Device as u32) => {
                self.enable("GL_EXT_shader_realtime_clock");
                return Some(self.bitcast(Expr::postfix("clockRealtime2x32EXT()", self.vector(Scalar::U32, 2)), ty));
            }
            (Spv::Bitcast, [value]) => return self.argument(value).map(|value| self.bitcast(value, ty)),
            (Spv::ReportIntersectionKHR, _) => "reportIntersectionEXT",
            (Spv::SetMeshOutputsEXT, _) => "SetMeshOutputsEXT",
            (Spv::IsHelperInvocationEXT, _) => {
                self.enable("GL_EXT_demote_to_helper_invocation");
                "helperInvocationEXT"
            }
            (Spv::BeginInvocationInterlockEXT | Spv::EndInvocationInterlockEXT, _) => {
                self.enable("GL_ARB_fragment_shader_interlock");
                if name.starts_with("Begin") { "beginInvocationInterlockARB" } else { "endInvocationInterlockARB" }
            }
            _ if name.starts_with("DPd") || name.starts_with("Fwidth") => {
                &name.replace("DPd", "dFd").replace("Fwidth", "fwidth")
            }
            (_, [left, right]) => {
                let (op, left, right) = (arithmetic(op)?, self.argument(left)?, self.argument(right)?);
                let scalar = self.shape(ty).0;
                let (left, right) = (self.cast(left, scalar), self.cast(right, scalar));
                return Some(self.binary(op, left, right, ty));
            }
            _ => return None,
        };
        Some(Expr::call(function, self.arguments(arguments)?, ty))
    }

    fn extended(&mut self, set: &str, number: u32, arguments: &[Argument<'_>], ty: Type) -> Option<Expr> {
        use Extended::*;
        let mut values = self.arguments(arguments)?;
        if set == "NonSemantic.DebugPrintf" {
            self.enable("GL_EXT_debug_printf");
            return Some(Expr::call("debugPrintfEXT", values, Type::VOID));
        }
        let function = Extended::from_u32(number).filter(|_| set == "GLSL.std.450")?;
        let name = format!("{function:?}");
        let name = match function {
            InterpolateAtSample => {
                values[1] = self.cast(values.get(1)?.clone(), Scalar::I32);
                "interpolateAtSample".into()
            }
            InterpolateAtCentroid | InterpolateAtOffset | RoundEven => name[..1].to_ascii_lowercase() + &name[1..],
            _ if name.contains("ack") => name[..1].to_ascii_lowercase() + &name[1..],
            FAbs | FSign | FMin | FMax | FClamp | FMix | NMin | NMax | NClamp => name[1..].to_ascii_lowercase(),
            MatrixInverse => "inverse".into(),
            Atan2 => "atan".into(),
            SAbs | SSign | SMin | SMax | SClamp | UMin | UMax | UClamp | IMix | FindILsb | FindSMsb | FindUMsb => {
                return None;
            }
            _ => name.to_ascii_lowercase(),
        };
        Some(Expr::call(&name, values, ty))
    }

    /// The arguments for `GL_KHR_memory_scope_semantics`, which splits a mask into the kinds of memory and the order.
    fn semantics(&mut self, mask: &Argument<'_>) -> Option<[u32; 2]> {
        let kinds = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::IMAGE_MEMORY;
        let mask = self.literal(mask)?;
        self.enable(SCOPES);
        Some([mask & kinds.bits(), mask & !kinds.bits()])
    }

    fn barrier(&mut self, arguments: &[Argument<'_>]) -> Option<Expr> {
        let (mask, scopes) = arguments.split_last()?;
        let scopes: Vec<u32> = scopes.iter().map(|scope| self.literal(scope)).collect::<Option<_>>()?;
        let group_memory = (MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY).bits();
        if scopes == [Scope::Workgroup as u32; 2] && self.literal(mask) == Some(group_memory) {
            return Some(Expr::postfix("barrier()", Type::VOID));
        }
        let name = if scopes.len() == 2 { "controlBarrier" } else { "memoryBarrier" };
        Some(Expr::call(name, scopes.into_iter().chain(self.semantics(mask)?), Type::VOID))
    }

    fn atomic(&mut self, name: &str, arguments: &[Argument<'_>], ty: Type) -> Option<Expr> {
        let &[Argument::Value(pointer), ref scope, ref rest @ ..] = arguments else { return None };
        let (masks, operands) = rest.split_at_checked(if name == "CompareExchange" { 2 } else { 1 })?;
        let target = self.pointer_type(pointer);
        let scalar = self.shape(target.pointee).0;
        // GLSL takes the sign of a comparison from the memory's type.
        if name.starts_with('S') && name != "Store" && !scalar.is_signed_integer() {
            return None;
        }
        let operation = match name {
            "CompareExchange" => "CompSwap",
            "Exchange" | "Load" | "Store" | "And" | "Or" | "Xor" => name,
            _ => ["Add", "Min", "Max"].into_iter().find(|operation| name[1..].starts_with(operation))?,
        };
        if scalar.is_float() {
            self.dialect.extensions.extend(["GL_EXT_shader_atomic_float", "GL_EXT_shader_atomic_float2"]);
        } else if scalar.bits() == 64 {
            self.enable("GL_EXT_shader_atomic_int64");
        }
        let (prefix, mut values) = match self.function().definition(pointer) {
            Some((Op::TexelPointer, &[image, coordinate, ref sample @ ..])) if target.space == Space::Image => {
                let TypeKind::Texture(texture) = self.module.types[self.type_of(image)] else { return None };
                let mut values = vec![self.value(image)];
                for &index in [&coordinate].into_iter().chain(sample.first().filter(|_| texture.is_multisampled)) {
                    let index = self.value(index);
                    values.push(self.cast(index, Scalar::I32));
                }
                ("imageAtomic", values)
            }
            _ => ("atomic", vec![self.place(pointer)?]),
        };
        values.extend(self.arguments(operands)?.into_iter().rev());
        let mut texts: Vec<String> = values.into_iter().map(|value| value.text).collect();
        if matches!(name, "Load" | "Store") || masks.iter().any(|mask| self.literal(mask) != Some(0)) {
            texts.push(self.literal(scope)?.to_string());
            for mask in masks {
                texts.extend(self.semantics(mask)?.map(|part| part.to_string()));
            }
        }
        Some(Expr::call(&format!("{prefix}{operation}"), texts, ty))
    }

    fn subgroup(&mut self, name: &str, mut arguments: &[Argument<'_>], ty: Type) -> Option<Expr> {
        let reduction = ["Add", "Mul", "Min", "Max", "And", "Or", "Xor"]
            .into_iter()
            .find(|it| name.ends_with(it) && name != "ShuffleXor");
        let mut grouping = "";
        if reduction.is_some() || name == "BallotBitCount" {
            grouping = match GroupOperation::from_u32(self.literal(arguments.first()?)?)? {
                GroupOperation::Reduce => "",
                GroupOperation::InclusiveScan => "Inclusive",
                GroupOperation::ExclusiveScan => "Exclusive",
                GroupOperation::ClusteredReduce => "Clustered",
                _ => return None,
            };
            arguments = &arguments[1..];
        }
        let (function, extension) = match (reduction, name) {
            (Some(reduction), _) if grouping == "Clustered" => {
                (format!("Clustered{reduction}"), "GL_KHR_shader_subgroup_clustered")
            }
            (Some(reduction), _) => (format!("{grouping}{reduction}"), "GL_KHR_shader_subgroup_arithmetic"),
            (_, "Elect") => (name.into(), "GL_KHR_shader_subgroup_basic"),
            (_, "All" | "Any" | "AllEqual") => (name.into(), "GL_KHR_shader_subgroup_vote"),
            (_, "BallotBitCount") => (format!("Ballot{grouping}BitCount"), "GL_KHR_shader_subgroup_ballot"),
            (_, "Shuffle" | "ShuffleXor") => (name.into(), "GL_KHR_shader_subgroup_shuffle"),
            (_, "ShuffleUp" | "ShuffleDown") => (name.into(), "GL_KHR_shader_subgroup_shuffle_relative"),
            (_, "RotateKHR") => (
                if arguments.len() == 3 { "ClusteredRotate" } else { "Rotate" }.into(),
                "GL_KHR_shader_subgroup_rotate",
            ),
            (_, "QuadBroadcast") => (name.into(), "GL_KHR_shader_subgroup_quad"),
            (_, "QuadSwap") => {
                let direction = ["Horizontal", "Vertical", "Diagonal"].get(self.literal(arguments.get(1)?)? as usize)?;
                arguments = &arguments[..1];
                (format!("QuadSwap{direction}"), "GL_KHR_shader_subgroup_quad")
            }
            _ if name.contains("Ballot") || name.starts_with("Broadcast") => {
                (name.into(), "GL_KHR_shader_subgroup_ballot")
            }
            _ => return None,
        };
        self.enable(extension);
        let values = self.arguments(arguments)?;
        self.dialect.extensions.extend(values.first().and_then(|value| match self.shape(value.ty).0 {
            Scalar::I8 | Scalar::U8 => Some("GL_EXT_shader_subgroup_extended_types_int8"),
            Scalar::I16 | Scalar::U16 => Some("GL_EXT_shader_subgroup_extended_types_int16"),
            Scalar::I64 | Scalar::U64 => Some("GL_EXT_shader_subgroup_extended_types_int64"),
            Scalar::F16 => Some("GL_EXT_shader_subgroup_extended_types_float16"),
            _ => None,
        }));
        Some(Expr::call(&format!("subgroup{function}"), values, ty))
    }

    fn ray_query(&mut self, name: &str, arguments: &[Argument<'_>], ty: Type) -> Option<Expr> {
        let mut values = self.arguments(arguments)?;
        if name.contains("VertexPositions") {
            return None;
        }
        if name.starts_with("GetIntersection") && values.len() == 2 {
            values[1] = Expr::atom((self.literal(&arguments[1])? != 0).to_string(), Type::BOOL);
        }
        let call = Expr::call(&format!("rayQuery{}", name.replace("KHR", "EXT")), values, ty);
        // GLSL gives some indices as signed.
        Some(if ty == Type::U32 { Expr::call("uint", [call], ty) } else { call })
    }
}

/// The instructions that mean the same whatever the sign of their operands.
fn arithmetic(op: Spv) -> Option<BinaryOp> {
    Some(match op {
        Spv::FAdd | Spv::IAdd => BinaryOp::Add,
        Spv::FSub | Spv::ISub => BinaryOp::Sub,
        Spv::FMul | Spv::IMul => BinaryOp::Mul,
        Spv::FDiv => BinaryOp::Div,
        Spv::BitwiseAnd => BinaryOp::BitAnd,
        Spv::BitwiseOr => BinaryOp::BitOr,
        Spv::BitwiseXor => BinaryOp::BitXor,
        _ => return None,
    })
}
