//! SPIR-V instructions as GLSL's built-in functions.

use spirv::{GlslStd450Op as Extended, GroupOperation, MemorySemantics, Op as Spv, Scope};
use verlan_base::{Scalar, Stage};
use verlan_ir::{Type, TypeKind};

use super::Writer;
use crate::asm::{Argument, Instruction};
use crate::calls::{Atomic, Barrier, Wave};
use crate::expr::Expr;

const SCOPES: &str = "GL_KHR_memory_scope_semantics";

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let Instruction { op, ty, ref arguments, .. } = *instruction;
        let name = format!("{op:?}");
        if name.starts_with("Image") {
            return self.image_instruction(instruction);
        } else if let Some(atomic) = self.read_atomic(instruction) {
            return self.atomic(atomic, ty);
        } else if let Some(wave) = self.read_wave(instruction) {
            return self.subgroup(wave, ty);
        } else if let Some(name) = name.strip_prefix("RayQuery") {
            return self.ray_query(name, arguments, ty);
        }
        let function = match (op, &arguments[..]) {
            (Spv::ExtInst, _) => return self.extended(instruction),
            (Spv::ControlBarrier | Spv::MemoryBarrier, _) => {
                return self.read_barrier(instruction).map(|it| self.barrier(it));
            }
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
            (Spv::EmitVertex | Spv::EndPrimitive, [stream]) if self.literal(stream) != Some(0) => {
                let name = if op == Spv::EmitVertex { "EmitStreamVertex" } else { "EndStreamPrimitive" };
                return Some(Expr::call(name, [self.literal(stream)?], ty));
            }
            (Spv::EmitVertex | Spv::EndPrimitive, _) => return Some(Expr::postfix(name + "()", ty)),
            (Spv::IgnoreIntersectionKHR, _) => return Some(Expr::postfix("ignoreIntersectionEXT", ty)),
            (Spv::TerminateRayKHR, _) => return Some(Expr::postfix("terminateRayEXT", ty)),
            (Spv::ReadClockKHR, [scope]) if self.literal(scope) == Some(Scope::Device as u32) => {
                self.enable("GL_EXT_shader_realtime_clock");
                return Some(self.bitcast(Expr::postfix("clockRealtime2x32EXT()", self.vector(Scalar::U32, 2)), ty));
            }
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
            _ => return None,
        };
        Some(Expr::call(function, self.arguments(arguments)?, ty))
    }

    fn extended(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        use Extended::*;
        if let Some(values) = self.read_printf(instruction) {
            self.enable("GL_EXT_debug_printf");
            return Some(Expr::call("debugPrintfEXT", values, Type::VOID));
        }
        let ((function, mut values), ty) = (self.read_extended(instruction)?, instruction.ty);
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
    fn semantics(&mut self, mask: MemorySemantics) -> [u32; 2] {
        let kinds = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::IMAGE_MEMORY;
        self.enable(SCOPES);
        [mask.intersection(kinds).bits(), mask.difference(kinds).bits()]
    }

    fn barrier(&mut self, Barrier { meeting, scope, memory }: Barrier) -> Expr {
        let group_memory = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        let is_plain = (scope, memory) == (Scope::Workgroup, group_memory) || self.stage == Stage::Hull;
        if meeting == Some(Scope::Workgroup) && is_plain {
            return Expr::postfix("barrier()", Type::VOID);
        }
        let scopes = meeting.into_iter().chain([scope]).map(|scope| scope as u32);
        let name = if meeting.is_some() { "controlBarrier" } else { "memoryBarrier" };
        Expr::call(name, scopes.chain(self.semantics(memory)), Type::VOID)
    }

    fn atomic(&mut self, Atomic { name, pointer, operands, scope, orders }: Atomic, ty: Type) -> Option<Expr> {
        let scalar = self.shape(self.pointer_type(pointer).pointee).0;
        let operation = if name == "CompareExchange" { "CompSwap" } else { name };
        if scalar.is_float() {
            self.dialect.extensions.extend(["GL_EXT_shader_atomic_float", "GL_EXT_shader_atomic_float2"]);
        } else if scalar.bits() == 64 {
            self.enable("GL_EXT_shader_atomic_int64");
        }
        let (prefix, mut values) = match self.texel_of(pointer) {
            Some([image, coordinate, sample]) => {
                let TypeKind::Texture(texture) = self.module.types[image.ty] else { return None };
                let indices = [coordinate].into_iter().chain(texture.is_multisampled.then_some(sample));
                ("imageAtomic", [image].into_iter().chain(indices.map(|it| self.cast(it, Scalar::I32))).collect())
            }
            None => ("atomic", vec![self.place(pointer)?]),
        };
        values.extend(operands);
        let mut texts: Vec<String> = values.into_iter().map(|value| value.text).collect();
        if matches!(name, "Load" | "Store") || orders.iter().any(|order| !order.is_empty()) {
            texts.push(scope.to_string());
            texts.extend(orders.into_iter().flat_map(|order| self.semantics(order)).map(|part| part.to_string()));
        }
        Some(Expr::call(&format!("{prefix}{operation}"), texts, ty))
    }

    fn subgroup(&mut self, Wave { name, grouping, operands: mut values, selector }: Wave, ty: Type) -> Option<Expr> {
        let reduction = Some(&*name).filter(|&name| grouping.is_some() && name != "BallotBitCount");
        let grouping = match grouping {
            None | Some(GroupOperation::Reduce) => "",
            Some(GroupOperation::InclusiveScan) => "Inclusive",
            Some(GroupOperation::ExclusiveScan) => "Exclusive",
            Some(GroupOperation::ClusteredReduce) => "Clustered",
            _ => return None,
        };
        let name = &*name;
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
            (_, "RotateKHR") => {
                (if values.len() == 3 { "ClusteredRotate" } else { "Rotate" }.into(), "GL_KHR_shader_subgroup_rotate")
            }
            (_, "QuadBroadcast") => (name.into(), "GL_KHR_shader_subgroup_quad"),
            (_, "QuadSwap") => {
                let direction = ["Horizontal", "Vertical", "Diagonal"].get(selector? as usize)?;
                values.truncate(1);
                (format!("QuadSwap{direction}"), "GL_KHR_shader_subgroup_quad")
            }
            _ if name.contains("Ballot") || name.starts_with("Broadcast") => {
                (name.into(), "GL_KHR_shader_subgroup_ballot")
            }
            _ => return None,
        };
        self.enable(extension);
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

        if name.starts_with("GetIntersection") && values.len() == 2 {
            values[1] = Expr::atom((self.literal(&arguments[1])? != 0).to_string(), Type::BOOL);
        }
        let function = format!("rayQuery{}", name.replace("KHR", "EXT"));
        if name.contains("VertexPositions") {
            self.enable(super::builtins::POSITION_FETCH);
            let positions = self.temporary(ty);
            self.line(format!("{};", Expr::call(&function, values.iter().chain([&positions]), ty)));
            return Some(positions);
        }
        let call = Expr::call(&function, values, ty);
        // GLSL gives some indices as signed.
        Some(if ty == Type::U32 { Expr::call("uint", [call], ty) } else { call })
    }
}
