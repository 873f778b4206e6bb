//! The instructions whose form or requirements depend on their operands in ways that the grammar does not say.

use spirv::{Capability, GlslStd450Op as Glsl, GroupOperation, ImageOperands, Op as Spv, RayFlags, Scope};
use verlan_base::Scalar;
use verlan_ir::asm::{AsmInst, AsmOperandKind as Operand};
use verlan_ir::module::Decoration;
use verlan_ir::types::{Texture, TextureShape};
use verlan_ir::{Space, TypeKind, Value};

use super::operands::{Encoded, Note, Scene};
use crate::codes;
use crate::emitter::Emitter;
use crate::globals::builtin_number;
use crate::grammar::{GLSL_SET, Kind};
use crate::stages::Stages;
use crate::writer::{Id, Words};

impl<'a> Emitter<'a> {
    /// Handles an instruction that is not written as it is given. Returns its id, and the IR value that it equals.
    pub(super) fn write_shortcut(
        &mut self,
        opcode: u32,
        inst: &AsmInst,
        scene: &Scene<'a>,
    ) -> Option<(Id, Option<Value>)> {
        match (Spv::from_u32(opcode)?, &inst.operands.get(2)?.kind) {
            // One body then serves both combined and separate textures.
            (Spv::Image, &Operand::Value(index)) => {
                let value = scene.arguments[index as usize];
                self.texture_of(value).filter(|texture| !texture.is_combined).map(|_| (self.value(value), Some(value)))
            }
            (Spv::Load, &Operand::Builtin(ref name, ty)) if inst.operands.len() == 3 => {
                let builtin = builtin_number(name)?;
                let input = self.builtin_input(builtin, ty);
                let is_volatile = self.uses_vulkan_memory_model() && self.is_volatile_builtin(builtin);
                let words = [input.variable.id, spirv::MemoryAccess::VOLATILE.bits()];
                let stored = self.ty(input.ty);
                let mut id = self.compute(Spv::Load, stored, &words[..1 + usize::from(is_volatile)]);
                if let (Some((from, from_count)), Some((to, to_count))) = (self.shape(input.ty), self.shape(ty)) {
                    id = self.resize(id, from, from_count, to_count);
                    id = self.convert(id, from, to, to_count);
                }
                Some((id, None))
            }
            _ => None,
        }
    }

    /// Notes what an instruction needs and adjusts its words. Returns its id if that has also written it.
    pub(super) fn adapt(&mut self, encoded: &mut Encoded) -> Option<Id> {
        use Spv::{
            ExtInst, GroupNonUniformBroadcast, GroupNonUniformIAdd, GroupNonUniformLogicalXor,
            GroupNonUniformQuadBroadcast,
        };
        use Spv::{GroupNonUniformShuffle, ImageRead, ImageSparseRead, ImageWrite};
        use Spv::{SDot, SDotAccSat, SUDot, SUDotAccSat, UDot, UDotAccSat};
        let op = Spv::from_u32(encoded.opcode)?;
        let first = encoded.find(Kind::IdRef).and_then(|note| note.value);
        for note in &encoded.notes {
            if note.kind == Kind::IdScope && note.number == Some(Scope::Workgroup as u32) {
                self.restrict(Stages::SYNCHRONISED, "a barrier or an operation over a workgroup");
            }
            let is_aligned = note.kind == Kind::MemoryAccess
                && note.number.is_some_and(|mask| mask & spirv::MemoryAccess::ALIGNED.bits() != 0);
            if is_aligned && encoded.words.get(note.position + 1).is_some_and(|bytes| !bytes.is_power_of_two()) {
                self.error(codes::BAD_SPIRV_OPERANDS, "an alignment must be a power of two");
            }
            let is_barrier = matches!(op, Spv::ControlBarrier | Spv::MemoryBarrier);
            if is_barrier && note.kind == Kind::IdScope && note.number == Some(Scope::Subgroup as u32) {
                self.require(Capability::GroupNonUniform);
            }
            let is_plain = note.number.is_some_and(|number| number <= GroupOperation::ExclusiveScan as u32);
            let is_arithmetic =
                (GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32).contains(&encoded.opcode);
            if note.kind == Kind::GroupOperation && is_plain && is_arithmetic {
                self.require(Capability::GroupNonUniformArithmetic);
            }
        }
        match op {
            ImageRead | ImageSparseRead | ImageWrite => {
                let (image, texture) = first.and_then(|image| Some((image, self.texture_of(image)?)))?;
                self.adapt_storage_access(encoded, image, texture, op == ImageWrite);
            }
            Spv::Load | Spv::Store if let Some(id) = self.write_laid_out_access(encoded) => return Some(id),
            ExtInst => {
                let function = encoded.notes.get(3)?.number.and_then(Glsl::from_u32);
                let interpolates = matches!(
                    function,
                    Some(Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset)
                );
                if interpolates && encoded.words[2] == self.import(GLSL_SET) {
                    let input = encoded.notes.get(4).and_then(|note| note.value).map(|value| self.type_of(value));
                    let input = input.map(|ty| self.module.types.as_pointer(ty).map_or(ty, |pointer| pointer.pointee));
                    if input.and_then(|ty| self.shape(ty)).is_some_and(|(scalar, _)| scalar != Scalar::F32) {
                        self.error(codes::NOT_REPRESENTABLE, "only 32-bit floats can be evaluated at another position");
                    }
                    self.require(Capability::InterpolationFunction);
                    self.restrict(Stages::FRAGMENT, "evaluating an attribute");
                }
            }
            Spv::SetMeshOutputsEXT => {
                let counts = [0, 1].map(|index| encoded.notes.get(index).and_then(|note| note.number).unwrap_or(0));
                self.body.usage.mesh_counts.push((counts, self.span));
            }
            Spv::RayQueryInitializeKHR | Spv::TraceRayKHR => {
                let flags = encoded.notes.get(if op == Spv::TraceRayKHR { 1 } else { 2 })?.number?;
                if RayFlags::from_bits_retain(flags).contains(RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
                    self.require(Capability::RayTracingOpacityMicromapEXT);
                }
            }
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
                self.require(match self.shape(self.type_of(first?))? {
                    (_, 1) => Capability::DotProductInput4x8BitPacked,
                    (Scalar::I8 | Scalar::U8, 4) => Capability::DotProductInput4x8Bit,
                    _ => Capability::DotProductInputAll,
                })
            }
            GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast if self.version < (1, 5) => {
                // Before 1.5 the lane must be constant. A shuffle does the same for any lane of a whole subgroup.
                if op == GroupNonUniformBroadcast && encoded.notes.last()?.number.is_none() {
                    encoded.opcode = GroupNonUniformShuffle as u32;
                } else if encoded.notes.last()?.number.is_none() {
                    return self.write_quad_selection(encoded);
                }
            }
            _ if Kind::Opcode.by_value(encoded.opcode)?.name().starts_with("OpAtomic") => {
                self.require_for_atomic(op, first?)
            }
            _ => {}
        }
        self.adapt_offsets(encoded, op)
    }

    /// `SPV_NV_ray_tracing` has opcodes of its own, and names a payload by its location.
    pub(super) fn adapt_to_nv_ray_tracing(&mut self, encoded: &mut Encoded) {
        encoded.opcode = match Spv::from_u32(encoded.opcode) {
            Some(Spv::TraceRayKHR) => Spv::TraceNV,
            Some(Spv::ExecuteCallableKHR) => Spv::ExecuteCallableNV,
            Some(Spv::IgnoreIntersectionKHR) => Spv::IgnoreIntersectionNV,
            Some(Spv::TerminateRayKHR) => Spv::TerminateRayNV,
            _ => return,
        } as u32;
        let Some(payload) = encoded.notes.last() else { return };
        if let Some(global) = payload.value.and_then(|value| self.module.as_global(value)) {
            let location = self.module.globals[global].decorations.iter().find_map(|decoration| match *decoration {
                Decoration::Location(location) => Some(location),
                _ => None,
            });
            let location = location.unwrap_or(global.0);
            self.decorate(encoded.words[payload.position], spirv::Decoration::Location, &[location]);
            encoded.words[payload.position] = self.uint(location);
        }
    }

    /// NVIDIA's instructions for a miss take no ray flags.
    pub(super) fn adapt_to_nv_reordering(&mut self, encoded: &mut Encoded) {
        let is_miss = matches!(
            Spv::from_u32(encoded.opcode),
            Some(Spv::HitObjectRecordMissEXT | Spv::HitObjectRecordMissMotionEXT)
        );
        encoded.opcode = self.reordering_opcode(encoded.opcode);
        if is_miss && self.uses_nv_reordering && encoded.words.len() == encoded.notes.len() {
            encoded.words.remove(1);
            encoded.notes.pop();
        }
    }

    /// The source knows only the logical form of a type, so a load or store of it in a buffer is the compiler's own.
    fn write_laid_out_access(&mut self, encoded: &Encoded) -> Option<Id> {
        let mut operands = encoded.notes.iter().filter(|note| note.kind == Kind::IdRef);
        let address = operands.next()?.value?;
        let pointer =
            self.module.types.as_pointer(self.type_of(address)).filter(|&it| crate::types::layout_of(it).is_some())?;
        let written =
            &encoded.words[encoded.find(Kind::MemoryAccess).map_or(encoded.words.len(), |note| note.position)..];
        if let Some(stored) = operands.next() {
            self.store(address, stored.value.filter(|&it| self.type_of(it) == pointer.pointee)?, written);
            return Some(0);
        }
        (encoded.words[0] == self.ty(pointer.pointee)).then(|| self.load(address, written))
    }

    fn require_for_atomic(&mut self, op: Spv, pointer: Value) {
        use Capability::*;
        let Some(target) = self.module.types.as_pointer(self.type_of(pointer)) else { return };
        if !matches!(
            target.space,
            Space::Storage | Space::Device | Space::Workgroup | Space::TaskPayload | Space::Image | Space::Spirv(_)
        ) {
            let message =
                "an atomic operation needs memory that invocations share: a writable buffer, an image or `groupshared`";
            return self.error(codes::NOT_REPRESENTABLE, message);
        }
        let Some((scalar, count)) = self.shape(target.pointee) else { return };
        let by_width = match op {
            _ if count > 1 => return self.require(AtomicFloat16VectorNV),
            _ if scalar.is_integer() && scalar.bits() == 64 => return self.require(Int64Atomics),
            _ if !scalar.is_float() && (scalar.bits() < 32 || scalar == Scalar::Bool) => {
                return self.error(
                    codes::NOT_REPRESENTABLE,
                    format!("Vulkan has no atomic operations on `{}`", scalar.name()),
                );
            }
            Spv::AtomicFAddEXT => [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
            Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT => {
                [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]
            }
            _ => return,
        };
        self.require(by_width[scalar.bits() as usize / 32]);
    }

    fn adapt_storage_access(&mut self, encoded: &mut Encoded, image: Value, texture: Texture, is_write: bool) {
        if texture.shape == TextureShape::Subpass {
            return self.restrict(Stages::FRAGMENT, "a subpass input");
        }
        if texture.format == 0 {
            use Capability::{StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat};
            self.require(if is_write { StorageImageWriteWithoutFormat } else { StorageImageReadWithoutFormat });
        }
        let root = self.resource_address(image).map(|address| self.function().root_of(address));
        let global = root.and_then(|root| self.module.as_global(root)).map(|global| &self.module.globals[global]);
        if self.uses_vulkan_memory_model() && global.is_some_and(|it| it.decorations.contains(&Decoration::Coherent)) {
            let position = encoded.find(Kind::ImageOperands).map_or(encoded.words.len(), |note| note.position);
            if position == encoded.words.len() {
                encoded.words.push(0);
            }
            let sharing =
                if is_write { ImageOperands::MAKE_TEXEL_AVAILABLE } else { ImageOperands::MAKE_TEXEL_VISIBLE };
            if encoded.words[position] & sharing.bits() == 0 {
                encoded.words[position] |= (sharing | ImageOperands::NON_PRIVATE_TEXEL).bits();
                encoded.words.push(self.uint(Scope::QueueFamily as u32));
            }
        }
    }

    /// Reads all four lanes of the quad and keeps the one asked for.
    fn write_quad_selection(&mut self, encoded: &Encoded) -> Option<Id> {
        let &[ty, _, scope, value, lane] = &encoded.words[..] else { return None };
        let (_, count) = self.shape(self.type_of(encoded.notes[3].value?))?;
        self.note_opcode(encoded.opcode);
        let (flag, flags) = (self.scalar_type(Scalar::Bool), self.vector_type(Scalar::Bool, count));
        let mut chosen = None;
        for index in 0..4 {
            let index = self.uint(index);
            let read = self.compute(Spv::GroupNonUniformQuadBroadcast, ty, &[scope, value, index]);
            chosen = Some(chosen.map_or(read, |before| {
                let mut is_it = self.compute(Spv::IEqual, flag, &[lane, index]);
                if count > 1 {
                    is_it = self.compute(Spv::CompositeConstruct, flags, &[is_it; 4][..count.into()]);
                }
                self.compute(Spv::Select, ty, &[is_it, read, before])
            }));
        }
        chosen
    }

    /// A constant offset needs no capability, and only a gather may have one that is not constant.
    fn adapt_offsets(&mut self, encoded: &mut Encoded, op: Spv) -> Option<Id> {
        const OFFSETS: ImageOperands =
            ImageOperands::CONST_OFFSET.union(ImageOperands::OFFSET).union(ImageOperands::CONST_OFFSETS);
        let at = encoded.notes.iter().position(|note| note.kind == Kind::ImageOperands)?;
        let position = encoded.notes[at].position;
        let mask = ImageOperands::from_bits_retain(encoded.words[position]);
        if !mask.intersects(OFFSETS) {
            return None;
        }
        let before = Kind::ImageOperands.parts(mask.bits() & (ImageOperands::CONST_OFFSET.bits() - 1));
        let offset = *encoded.notes.get(at + 1 + before.map(|entry| entry.operands().len()).sum::<usize>())?;
        let is_constant = offset.value?.as_constant().is_some();
        let is_gather =
            matches!(op, Spv::ImageGather | Spv::ImageDrefGather | Spv::ImageSparseGather | Spv::ImageSparseDrefGather);
        let with = |kind: ImageOperands| (mask.difference(OFFSETS) | kind).bits();
        match (mask.contains(ImageOperands::CONST_OFFSETS), is_constant) {
            (true, true) => {}
            (false, true) => encoded.words[position] = with(ImageOperands::CONST_OFFSET),
            (false, false) if is_gather => encoded.words[position] = with(ImageOperands::OFFSET),
            (true, false) if is_gather => {
                encoded.words[position] = with(ImageOperands::OFFSET);
                return self.write_four_gathers(encoded, op, offset);
            }
            _ => self.error(codes::NOT_CONSTANT, "the offset of this image operation must be constant"),
        }
        None
    }

    /// A gather with an offset for each texel, where they are not constant.
    fn write_four_gathers(&mut self, encoded: &Encoded, op: Spv, offsets: Note) -> Option<Id> {
        let TypeKind::Array(offset_type, _) = self.module.types[self.type_of(offsets.value?)] else { return None };
        let (ty, offset_type) = (encoded.words[0], self.ty(offset_type));
        let is_sparse = matches!(op, Spv::ImageSparseGather | Spv::ImageSparseDrefGather);
        // A sparse gather gives a struct of the residency code and the texels.
        let texels = if is_sparse { self.out.type_operand(ty, 1)? } else { ty };
        let element = self.out.type_operand(texels, 0)?;
        self.note_opcode(encoded.opcode);
        self.require(Capability::ImageGatherExtended);

        let (mut words, mut parts, mut last) = (encoded.words.clone(), Words::new(), 0);
        for corner in 0..4 {
            words[offsets.position] =
                self.compute(Spv::CompositeExtract, offset_type, &[encoded.words[offsets.position], corner]);
            last = self.compute(op, ty, &words[2..]);
            let path: &[u32] = if is_sparse { &[last, 1, corner] } else { &[last, corner] };
            parts.push(self.compute(Spv::CompositeExtract, element, path));
        }
        let texels = self.compute(Spv::CompositeConstruct, texels, &parts);
        Some(if is_sparse { self.compute(Spv::CompositeInsert, ty, &[texels, last, 1]) } else { texels })
    }
}
