//! Decorations, both the compiler's and those that the source gives by number.

use spirv::{Decoration, Op};
use verlan_base::{Attr, Number, Scalar};
use verlan_ir::{Annotation, AnnotationArg, Annotations};

use crate::codes;
use crate::emitter::Emitter;
use crate::grammar::{Count, Kind};
use crate::writer::{Id, Words, string_words};

#[derive(Clone, Copy)]
pub enum Target {
    Id(Id),
    Member(Id, u32),
}

impl Emitter<'_> {
    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.decorate_target(Target::Id(id), decoration as u32, operands);
    }

    pub fn decorate_target(&mut self, target: Target, decoration: u32, operands: &[u32]) {
        self.require_for(Kind::Decoration, decoration);
        let (op, mut words) = match target {
            Target::Id(id) => (Op::Decorate, Words::from_slice(&[id, decoration])),
            Target::Member(id, member) => (Op::MemberDecorate, Words::from_slice(&[id, member, decoration])),
        };
        words.extend_from_slice(operands);
        self.write_decoration(op as u32, &words);
    }

    /// Writes any instruction of the decorations section, unless it is there.
    pub fn write_decoration(&mut self, opcode: u32, operands: &[u32]) {
        if !self.out.is_first(opcode, operands) {
            return;
        }
        match Op::from_u32(opcode) {
            Some(Op::Decorate) if operands.len() > 2 && !self.out.is_first(opcode, &operands[..2]) => {
                let name = crate::disassemble::enumerant(Kind::Decoration, operands[1]);
                self.error(codes::BAD_DECORATION, format!("`{name}` is given two different values"));
            }
            Some(Op::DecorateId) => self.require_id_operands("OpDecorateId"),
            Some(Op::DecorateString | Op::MemberDecorateString) => self.require_extension("SPV_GOOGLE_decorate_string"),
            _ => {}
        }
        self.out.decorations.push_parts(opcode, operands, &[]);
    }

    fn require_id_operands(&mut self, what: &str) {
        if self.version < (1, 2) && self.is_allowed("SPV_GOOGLE_hlsl_functionality1") {
            self.require_extension("SPV_GOOGLE_hlsl_functionality1");
        } else {
            self.require_version((1, 2), what);
        }
    }

    pub fn decorate_with_text(&mut self, id: Id, decoration: Decoration, text: &str) {
        self.require_for(Kind::Decoration, decoration as u32);
        let words: Words = [id, decoration as u32].into_iter().chain(string_words(text)).collect();
        self.write_decoration(Op::DecorateString as u32, &words);
    }

    /// Applies the attributes of inline SPIR-V that a declaration has.
    pub fn apply_annotations(&mut self, target: Target, annotations: &Annotations) {
        for annotation in &annotations.0 {
            self.at(annotation.span, |emitter| match annotation.attr {
                Attr::VkExtCapability => {
                    annotation.int(0).into_iter().for_each(|number| emitter.require_capability(number as u32));
                }
                Attr::VkExtExtension => {
                    annotation.text(0).into_iter().for_each(|name| _ = emitter.declare_extension(name))
                }
                Attr::VkExtDecorate | Attr::VkExtDecorateId | Attr::VkExtDecorateString => {
                    if let Err(message) = emitter.apply_written_decoration(target, annotation) {
                        emitter.error(codes::BAD_DECORATION, message);
                    }
                }
                _ => {}
            });
        }
    }

    fn apply_written_decoration(&mut self, target: Target, annotation: &Annotation) -> Result<(), String> {
        let decoration = annotation.int(0).ok_or("the first argument must be the number of a decoration")? as u32;
        let (op, mut words) = match (annotation.attr, target) {
            (Attr::VkExtDecorateId, Target::Id(id)) => (Op::DecorateId, vec![id]),
            (Attr::VkExtDecorateId, Target::Member(..)) => {
                return Err("a field cannot have a decoration with ids".into());
            }
            (Attr::VkExtDecorateString, Target::Id(id)) => (Op::DecorateString, vec![id]),
            (Attr::VkExtDecorateString, Target::Member(id, member)) => (Op::MemberDecorateString, vec![id, member]),
            (_, Target::Id(id)) => (Op::Decorate, vec![id]),
            (_, Target::Member(id, member)) => (Op::MemberDecorate, vec![id, member]),
        };
        if matches!(target, Target::Member(..)) && Decoration::from_u32(decoration).is_some_and(is_never_on_members) {
            return Err("a field cannot have this decoration".into());
        }
        let arguments = &annotation.args[1..];
        if let Some(entry) = Kind::Decoration.by_value(decoration) {
            let required = entry.operands().iter().filter(|operand| operand.1 == Count::One).count();
            if arguments.len() < required || (arguments.len() > required && required == entry.operands().len()) {
                return Err(format!("`{}` takes {required} operands, not {}", entry.name(), arguments.len()));
            }
        }
        self.require_for(Kind::Decoration, decoration);
        words.push(decoration);
        for argument in arguments {
            match (argument, op == Op::DecorateId) {
                (&AnnotationArg::Int(value), true) => words.push(self.uint(value as u32)),
                (&AnnotationArg::Float(value), true) => words.push(self.number(Number::from_float(Scalar::F32, value))),
                (&AnnotationArg::Global(global), true) => words.push(self.required_specialization(global)),
                (&AnnotationArg::Int(value), false) => words.push(value as u32),
                (&AnnotationArg::Float(value), false) => words.push((value as f32).to_bits()),
                (AnnotationArg::Text(text), false) => words.extend(string_words(text)),
                _ => return Err("this kind of argument does not suit this form of decoration".into()),
            }
        }
        if let (true, Some(builtin)) = (decoration == Decoration::BuiltIn as u32, annotation.int(1)) {
            self.require_for(Kind::BuiltIn, builtin as u32);
        }
        if let Target::Id(id) = target {
            let operands = [(Kind::IdRef, id), (Kind::Decoration, decoration)].into_iter().collect();
            self.written.push(crate::check::Written { opcode: op as u32, operands, span: self.span });
        }
        self.write_decoration(op as u32, &words);
        Ok(())
    }
}

fn is_never_on_members(decoration: Decoration) -> bool {
    use Decoration::*;
    matches!(
        decoration,
        SpecId
            | Block
            | BufferBlock
            | ArrayStride
            | GLSLShared
            | GLSLPacked
            | CPacked
            | Aliased
            | Uniform
            | Index
            | Binding
            | DescriptorSet
            | FPRoundingMode
            | FPFastMathMode
            | LinkageAttributes
            | NoContraction
            | InputAttachmentIndex
            | NoSignedWrap
            | NoUnsignedWrap
            | NonUniform
            | RestrictPointer
            | AliasedPointer
    )
}
