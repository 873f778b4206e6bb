//! Writes a block of inline SPIR-V, each instruction to its section.

use spirv::{Op as Spv, StorageClass};
use verlan_ir::asm::{AsmId, AsmInst, AsmOperandKind as Operand};
use verlan_ir::{Type, Value};

use super::classes::Class;
use super::operands::{Encoded, Scene};
use super::resolve::{id_name, result_position};
use crate::check::Written;
use crate::codes;
use crate::emitter::Emitter;
use crate::function::Mode;
use crate::globals::Variable;
use crate::grammar::Kind;
use crate::writer::{Id, words_to_string};

impl<'a> Emitter<'a> {
    /// Returns the id of the block's value, which has type `ty`.
    pub fn write_asm(&mut self, block: AsmId, ty: Type, arguments: &'a [Value]) -> Id {
        // Some values are made where they are first used, which must not be behind a label of the block.
        let computed = arguments.iter().map(|&value| value.as_inst().map(|_| self.value(value))).collect();
        let mut scene = Scene { arguments, computed, ids: Default::default() };
        let mut annotations = Vec::new();
        for inst in &self.module.asm_blocks[block].insts {
            match inst.opcode.kind {
                Operand::Literal(super::abort::ABORT) => self.write_abort(arguments),
                Operand::Literal(opcode) if Class::of(opcode).is_annotation() => annotations.push((opcode, inst)),
                _ => self.at(inst.opcode.span, |emitter| emitter.write_asm_inst(inst, ty, &mut scene)),
            }
        }
        for (opcode, inst) in annotations {
            self.at(inst.opcode.span, |emitter| {
                let encoded = emitter.encode(opcode, inst, &mut scene);
                emitter.note_written(inst, &encoded);
                emitter.write_annotation(&encoded);
            });
        }
        match scene.ids.get("") {
            Some(&(id, _)) => {
                if ty != Type::VOID && self.module.asm_blocks[block].insts.iter().any(is_checked) {
                    let ty = self.ty(ty);
                    self.expect_type(id, ty);
                }
                id
            }
            None if ty == Type::VOID => 0,
            None => {
                self.error(codes::BAD_SPIRV_ID, "this block gives a value, so it must define `result`");
                self.undefined(ty)
            }
        }
    }

    fn write_asm_inst(&mut self, inst: &'a AsmInst, block_type: Type, scene: &mut Scene<'a>) {
        let result = inst.result.as_ref().or_else(|| inst.operands.get(result_position(inst)?));
        let name = result.and_then(id_name);
        let (id, value) = match inst.opcode.kind {
            Operand::Literal(opcode) => match self.write_shortcut(opcode, inst, scene) {
                Some(known) => known,
                None => {
                    let encoded = self.encode(opcode, inst, scene);
                    let result_type = encoded.find(Kind::IdResultType).map(|note| encoded.words[note.position]);
                    if name == Some("")
                        && block_type != Type::VOID
                        && result_type.is_some_and(|it| it != self.ty(block_type))
                    {
                        self.error(codes::BAD_SPIRV_OPERANDS, "the type of `result` is not that of the block's value");
                    }
                    (self.write_encoded(inst, encoded), None)
                }
            },
            _ => (self.write_truncation(inst, scene), None),
        };
        // An id that an earlier instruction has named stays as it is, and gets a copy of the value.
        match name.map(|name| *scene.ids.entry(name).or_insert((id, value))) {
            Some((early, _)) if early != id && id != 0 => {
                let ty = self.operand_id(&inst.operands[0], scene);
                self.body.code.push(Spv::CopyObject, &[ty, early, id]);
            }
            _ => {}
        }
    }

    fn write_truncation(&mut self, inst: &'a AsmInst, scene: &mut Scene<'a>) -> Id {
        let value = self.operand_id(&inst.operands[3], scene);
        let shapes = [0, 2].map(|position| self.operand_shape(&inst.operands[position]));
        let [Some((to, to_count)), Some((from, from_count))] = shapes else {
            self.error(codes::BAD_SPIRV_OPERANDS, "a texel must be a scalar or a vector");
            return value;
        };
        if is_checked(inst) {
            let ty = self.vector_type(from, from_count);
            self.expect_type(value, ty);
        }
        let kept = from_count.min(to_count);
        let value = self.resize(value, from, from_count, kept);
        let value = self.convert(value, from, to, kept);
        self.resize(value, to, kept, to_count)
    }

    fn note_written(&mut self, inst: &AsmInst, encoded: &Encoded) {
        if is_checked(inst) && !matches!(Class::of(encoded.opcode), Class::Capability | Class::Extension) {
            let operands = encoded.notes.iter().map(|note| (note.kind, encoded.words[note.position])).collect();
            self.written.push(Written { opcode: encoded.opcode, operands, span: self.span });
        }
    }

    fn note_enumerants(&mut self, encoded: &Encoded) {
        for note in encoded.notes.iter().filter(|note| note.kind.has_names() && note.kind != Kind::Capability) {
            self.require_for(note.kind, encoded.words[note.position]);
        }
    }

    /// Returns the id that it defines, or zero.
    fn write_encoded(&mut self, inst: &AsmInst, mut encoded: Encoded) -> Id {
        self.adapt_to_nv_reordering(&mut encoded);
        if self.uses_nv_ray_tracing() {
            self.adapt_to_nv_ray_tracing(&mut encoded);
        }
        let (opcode, class) = (encoded.opcode, Class::of(encoded.opcode));
        if class == Class::Code
            && let Some(id) = self.adapt(&mut encoded)
        {
            return id;
        }
        self.note_written(inst, &encoded);
        self.note_enumerants(&encoded);
        let words = &encoded.words;
        match class {
            Class::Capability => self.require_capability(words[0]),
            Class::Extension => _ = self.declare_extension(&words_to_string(words)),
            Class::Import => return self.import(&words_to_string(&words[1..])),
            Class::String => return self.out.string(&words_to_string(&words[1..])),
            Class::Type => return self.declare_written_type(opcode, &words[1..]),
            Class::Constant => {
                self.note_opcode(opcode);
                let op = Spv::from_u32(opcode).expect("only a known opcode has a class");
                return self.declare_constant(op, words[0], &words[2..]);
            }
            Class::Label => {
                let label = if words[0] == 0 { self.out.id() } else { words[0] };
                if self.body.block.is_some() {
                    self.end_block(Spv::Branch, &[label]);
                }
                self.start_block(label);
                return label;
            }
            Class::Variable if words[2] != StorageClass::Function as u32 => {
                let id = self.out.id();
                self.out.declarations.push_parts(opcode, &[words[0], id], &words[2..]);
                self.body.usage.variables.push(Variable { id, class: words[2] });
                return id;
            }
            _ => return self.write_code(encoded, class),
        }
        0
    }

    fn write_code(&mut self, mut encoded: Encoded, class: Class) -> Id {
        if self.body.block.is_none() {
            let unreachable = self.out.id();
            self.start_block(unreachable);
        }
        self.note_opcode(encoded.opcode);
        let mut id = 0;
        if let Some(result) = encoded.find(Kind::IdResult) {
            if encoded.words[result.position] == 0 {
                encoded.words[result.position] = self.out.id();
            }
            id = encoded.words[result.position];
            self.pass_on_divergence(&encoded, id);
        }
        let section = if class == Class::Variable { &mut self.body.variables } else { &mut self.body.code };
        section.push_parts(encoded.opcode, &encoded.words, &[]);
        if class == Class::Terminator {
            self.body.block = None;
        }
        id
    }

    fn pass_on_divergence(&mut self, encoded: &Encoded, result: Id) {
        use Spv::*;
        let passes = matches!(
            Spv::from_u32(encoded.opcode),
            Some(SampledImage | Image | CopyObject | ImageTexelPointer | AccessChain | InBoundsAccessChain | Load)
        );
        let mut ids = encoded.notes.iter().filter(|note| note.kind == Kind::IdRef);
        if passes && ids.any(|note| self.divergent.contains(&encoded.words[note.position])) {
            self.mark_divergent(result);
        }
    }

    fn write_annotation(&mut self, encoded: &Encoded) {
        self.note_enumerants(encoded);
        let (opcode, words) = (encoded.opcode, &encoded.words[..]);
        match Class::of(opcode) {
            Class::Mode if words.len() >= 2 => {
                let takes_ids = opcode == Spv::ExecutionModeId as u32;
                self.body.usage.modes.push(Mode { number: words[1], operands: words[2..].into(), takes_ids });
            }
            Class::Decoration => self.write_decoration(opcode, words),
            Class::Name if self.out.is_first(opcode, words) => self.out.names.push_parts(opcode, words, &[]),
            _ => {}
        }
    }
}

/// The core library's own blocks are checked only in debug builds.
fn is_checked(inst: &AsmInst) -> bool {
    cfg!(debug_assertions) || inst.opcode.span.is_user()
}
