//! Inline SPIR-V: `spirv_asm` blocks and calls of `vk::ext_instruction` functions.

use verlan_base::{Attr, Span};
use verlan_ir::asm::{AsmBlock, AsmInst, AsmOperand, AsmOperandKind as Kind};
use verlan_ir::types::{SpirvType, SpirvTypeOperand};
use verlan_ir::{AnnotationArg, Annotations, Effects, Op, Type, TypeKind, Value};
use verlan_sema::tree::{self, AsmOperandKind as Source, Attribute};
use verlan_sema::ty::{DeclRef, Ty};

use crate::call::Operands;
use crate::place::Access;
use crate::report::Lowered;
use crate::{Lowering, codes};

const OP_ABORT: u32 = 5121;

impl<'a> Lowering<'a, '_> {
    pub(crate) fn asm_block(&mut self, source: &'a [tree::AsmInst<'a>], ty: Type) -> Lowered<Value> {
        let mut values = Vec::new();
        let mut insts = Vec::with_capacity(source.len());
        for inst in source {
            let mut lower = |operand: &tree::AsmOperand<'a>| self.asm_operand(operand, &mut values);
            insts.push(AsmInst {
                opcode: lower(&inst.opcode)?,
                result: inst.result.as_ref().map(&mut lower).transpose()?,
                result_type: inst.result_type.as_ref().map(&mut lower).transpose()?,
                operands: inst.operands.iter().map(lower).collect::<Lowered<_>>()?,
            });
        }
        Ok(self.emit_asm(insts, ty, &values))
    }

    pub(crate) fn printf(&mut self, format: Value, args: &[Value]) -> Lowered<Value> {
        let Some(text) = self.as_string(format) else {
            return self.fail(codes::NOT_CONSTANT, "the format of `printf` must be a string literal");
        };
        let values = self.unpacked(args);
        let span = self.frame.builder.span;
        let id = |name: &str| Kind::Id(name.into());
        let head = [Kind::Type(Type::VOID), id("unused"), Kind::InstructionSet("NonSemantic.DebugPrintf".into())];
        let operands = head.into_iter().chain([Kind::Literal(1), id("format")]);
        let insts = vec![
            inst("OpExtension", [Kind::String("SPV_KHR_non_semantic_info".into())], span),
            inst("OpString", [id("format"), Kind::String((*text).into())], span),
            inst("OpExtInst", operands.chain((0..values.len() as u32).map(Kind::Value)), span),
        ];
        Ok(self.emit_asm(insts, Type::VOID, &values))
    }

    pub(crate) fn abort(&mut self, format: Value, args: &[Value]) -> Value {
        let (values, span) = ([vec![format], self.unpacked(args)].concat(), self.frame.builder.span);
        let operands = (0..values.len() as u32).map(Kind::Value);
        let abort = AsmInst { opcode: operand(Kind::Literal(OP_ABORT), span), ..inst("", operands, span) };
        self.emit_asm(vec![abort], Type::VOID, &values)
    }

    /// The arguments of a format, with packs taken apart.
    fn unpacked(&mut self, args: &[Value]) -> Vec<Value> {
        args.iter().flat_map(|&arg| self.fields_of(arg).unwrap_or_else(|| vec![arg])).collect()
    }

    fn emit_asm(&mut self, insts: Vec<AsmInst>, ty: Type, values: &[Value]) -> Value {
        let block = self.module.asm_blocks.push(AsmBlock { insts, effects: Effects::ALL });
        self.emit(Op::Asm(block), ty, values)
    }

    fn asm_operand(&mut self, operand: &tree::AsmOperand<'a>, values: &mut Vec<Value>) -> Lowered<AsmOperand> {
        let mut add = |value| {
            values.push(value);
            values.len() as u32 - 1
        };
        let kind = match operand.kind {
            Source::Word(word) => Kind::Word(word.into()),
            Source::Id(name) => Kind::Id(name.into()),
            Source::Int(number) => match u32::try_from(number).or(i32::try_from(number as i64).map(|n| n as u32)) {
                Ok(word) => Kind::Literal(word),
                Err(_) => return self.at(operand.span, |this| this.fail(codes::BAD_OPERAND, "a literal has 32 bits")),
            },
            Source::String(text) => Kind::String(text.into()),
            Source::Value(expr) => Kind::Value(add(self.value(expr)?)),
            Source::Literal(expr) => {
                let value = self.value(expr)?;
                self.at(expr.span, |this| this.literal_operand(value, add))
            }
            Source::Address(expr) => {
                let place = self.place(expr, Access::Address)?;
                Kind::Value(add(self.at(expr.span, |this| this.address(&place))?))
            }
            Source::Type(ty) => Kind::Type(self.asm_type(ty)?),
            Source::Builtin(name, ty) => Kind::Builtin(name.into(), self.asm_type(ty)?),
            Source::SampledType(ty) => Kind::SampledType(self.asm_type(ty)?),
            Source::ImageType(expr) => Kind::ImageType(add(self.value(expr)?)),
            Source::SampledImageType(expr) => Kind::SampledImageType(add(self.value(expr)?)),
        };
        Ok(AsmOperand { kind, is_ored: operand.is_ored, span: operand.span })
    }

    fn literal_operand(&mut self, value: Value, add: impl FnOnce(Value) -> u32) -> Kind {
        match self.module.as_number(value) {
            Some(number) if number.scalar.bits() <= 32 => Kind::Literal(number.bits as u32),
            _ => {
                self.require_constant(value);
                Kind::ValueAsLiteral(add(value))
            }
        }
    }

    fn asm_type(&mut self, ty: Ty) -> Lowered<Type> {
        let ty = self.concrete(ty);
        self.lower_type(ty)
    }

    pub(crate) fn ext_instruction(
        &mut self,
        attribute: &Attribute<'a>,
        callee: DeclRef<'a>,
        call: &Operands,
    ) -> Lowered<Value> {
        let signature = self.checker.signature(callee.decl);
        let result = self.checker.substitute(signature.result, callee.args);
        let ty = self.lower_type(result)?;
        let instruction = self.annotation(attribute, callee.args)?;
        let Some(opcode) = instruction.int(0) else { return self.fail_again() };
        if attribute.attr == Attr::VkExtTypeDef {
            return self.define_numbered_type(&instruction, callee, call);
        }
        let span = self.frame.builder.span;
        let set = instruction.text(1).filter(|set| !set.is_empty());
        let mut main = match set {
            Some(set) => inst("OpExtInst", [Kind::InstructionSet(set.into()), Kind::Literal(opcode as u32)], span),
            None => AsmInst { opcode: operand(Kind::Literal(opcode as u32), span), ..inst("", [], span) },
        };
        let id = if ty == Type::VOID { Kind::Id("unused".into()) } else { Kind::Word("result".into()) };
        (main.result, main.result_type) = (Some(operand(id, span)), Some(operand(Kind::Type(ty), span)));
        let mut values = Vec::new();
        for (param, &value) in signature.params.iter().zip(&call.values) {
            let mut add = |value| {
                values.push(value);
                values.len() as u32 - 1
            };
            let is_literal = param.decl.and_then(|decl| self.find_attribute(decl, Attr::VkExtLiteral)).is_some();
            let kind = if is_literal { self.literal_operand(value, add) } else { Kind::Value(add(value)) };
            main.operands.push(operand(kind, span));
        }
        let mut insts = vec![main];
        let target = (ty != Type::VOID).then(|| Kind::Word("result".into()));
        let annotations = self.annotations_of(callee)?;
        self.add_annotation_insts(&annotations, target, &mut insts, &mut values);
        Ok(self.emit_asm(insts, ty, &values))
    }

    /// A call of a `vk::ext_type_def` function. An argument that is not constant stands for its type.
    fn define_numbered_type(
        &mut self,
        definition: &verlan_ir::Annotation,
        callee: DeclRef<'a>,
        call: &Operands,
    ) -> Lowered<Value> {
        let (Some(number), Some(opcode)) = (definition.int(0), definition.int(1)) else {
            return self.fail(codes::BAD_TYPE, "`vk::ext_type_def` takes the number of a type and an opcode");
        };
        let mut operands = Vec::new();
        for (param, &value) in self.checker.signature(callee.decl).params.iter().zip(&call.values) {
            let is_literal = param.decl.and_then(|decl| self.find_attribute(decl, Attr::VkExtLiteral)).is_some();
            let ty = self.as_pointer(value).map_or(self.type_of(value), |pointer| pointer.pointee);
            operands.push(match (self.module.as_number(value), self.module.types[ty]) {
                (Some(constant), _) if is_literal => SpirvTypeOperand::Literal(constant.bits as u32),
                (Some(constant), _) => SpirvTypeOperand::Constant(self.module.constants.number(constant)),
                // Only a type that is complete can be a part, so that none contains itself.
                (_, TypeKind::Spirv(id)) if self.module.types.spelled(id).is_some() => SpirvTypeOperand::Type(ty),
                _ => {
                    return self.fail(
                        codes::NOT_CONSTANT,
                        "an operand of a type must be a constant, or have a `vk::ext_type` that is defined already",
                    );
                }
            });
        }
        let defined = SpirvType { opcode: opcode as u32, operands, layout: None };
        if *self.module.types.numbered.entry(number as u32).or_insert_with(|| defined.clone()) != defined {
            return self.fail(codes::BAD_TYPE, format!("`vk::ext_type<{number}>` is already defined as another type"));
        }
        let (annotations, mut insts, mut values) = (self.annotations_of(callee)?, Vec::new(), Vec::new());
        self.add_annotation_insts(&annotations, None, &mut insts, &mut values);
        Ok(self.emit_asm(insts, Type::VOID, &values))
    }

    /// Applies the `vk::ext_` attributes of a local variable.
    pub(crate) fn decorate_local(&mut self, address: Value, annotations: &Annotations) {
        let (mut insts, mut values) = (Vec::new(), vec![address]);
        self.add_annotation_insts(annotations, Some(Kind::Value(0)), &mut insts, &mut values);
        if !insts.is_empty() {
            self.emit_asm(insts, Type::VOID, &values);
        }
    }

    fn add_annotation_insts(
        &mut self,
        annotations: &Annotations,
        target: Option<Kind>,
        insts: &mut Vec<AsmInst>,
        values: &mut Vec<Value>,
    ) {
        for annotation in &annotations.0 {
            let (name, target) = match annotation.attr {
                Attr::VkExtCapability => ("OpCapability", None),
                Attr::VkExtExtension => ("OpExtension", None),
                _ if target.is_none() => continue,
                Attr::VkExtDecorate => ("OpDecorate", target.clone()),
                Attr::VkExtDecorateId => ("OpDecorateId", target.clone()),
                Attr::VkExtDecorateString => ("OpDecorateString", target.clone()),
                _ => continue,
            };
            let mut operands = Vec::from_iter(target);
            for arg in &annotation.args {
                operands.push(match *arg {
                    AnnotationArg::Int(number) => Kind::Literal(number as u32),
                    AnnotationArg::Float(number) => Kind::Literal((number as f32).to_bits()),
                    AnnotationArg::Text(ref text) => Kind::String(text.clone()),
                    AnnotationArg::Global(global) => {
                        let address = self.module.address_of(global);
                        values.push(self.load(address));
                        Kind::Value(values.len() as u32 - 1)
                    }
                    AnnotationArg::Function(_) => continue,
                });
            }
            insts.push(inst(name, operands, annotation.span));
        }
    }
}

fn operand(kind: Kind, span: Span) -> AsmOperand {
    AsmOperand { kind, is_ored: false, span }
}

fn inst(name: &str, operands: impl IntoIterator<Item = Kind>, span: Span) -> AsmInst {
    let operands = operands.into_iter().map(|kind| operand(kind, span)).collect();
    AsmInst { opcode: operand(Kind::Word(name.into()), span), result: None, result_type: None, operands }
}
