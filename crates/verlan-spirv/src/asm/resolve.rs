//! Checks inline SPIR-V against the grammar, and turns its names into numbers.
//!
//! Afterwards each instruction is a literal opcode (or `__truncate`) and one flat list of operands.

use spirv::Op as Spv;
use verlan_base::{Attr, Diagnostic, Diagnostics, Options, Span};
use verlan_ir::asm::{AsmBlock, AsmInst, AsmOperand, AsmOperandKind as Operand};
use verlan_ir::{AnnotationArg, Effects, FunctionId, Module, Op, Type};

use super::classes::Class;
use super::effects::effects_of;
use super::{ENTRY_POINT, RESULT, TRUNCATE};
use crate::codes;
use crate::entry::WIDE_INDEXING;
use crate::globals::builtin_number;
use crate::grammar::{Expected, GLSL_SET, Kind};

const PRINTF_SET: &str = "NonSemantic.DebugPrintf";

/// Resolves every block of inline SPIR-V and works out its effects. It runs before any pass that moves or drops code.
pub fn resolve_asm(module: &mut Module, _options: &Options, diagnostics: &Diagnostics) {
    for function in module.functions.ids() {
        keep_requirements(module, function, diagnostics);
    }
    for block in module.asm_blocks.items_mut() {
        let faults: Vec<_> = block.insts.iter_mut().filter_map(|inst| resolve_instruction(inst).err()).collect();
        if !faults.is_empty() {
            faults.into_iter().for_each(|fault| diagnostics.report(*fault));
            continue;
        }
        match check_ids(&block.insts).and_then(|has_result| super::flow::check(&block.insts).map(|()| has_result)) {
            Ok(has_result) => block.effects = effects_of(&block.insts, has_result),
            Err(fault) => diagnostics.report(*fault),
        }
    }
}

pub type Outcome<T> = Result<T, Box<Diagnostic>>;

#[cold]
pub fn fault<T>(code: verlan_base::Code, span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Diagnostic::error(code, span, message)))
}

/// Moves a function's capabilities, extensions and modes into its body, where they survive inlining.
fn keep_requirements(module: &mut Module, id: FunctionId, diagnostics: &Diagnostics) {
    let function = &mut module.functions[id];
    let mut insts = Vec::new();
    for annotation in &function.annotations.0 {
        let requires_wide_indexing =
            |arg: &AnnotationArg| matches!(arg, AnnotationArg::Text(name) if **name == *WIDE_INDEXING);
        let is_wide = annotation.attr == Attr::Shader64BitIndexing
            || (annotation.attr == Attr::Require && annotation.args.iter().any(requires_wide_indexing));
        let (op, operands) = match (annotation.attr, annotation.int(0), annotation.text(0)) {
            (Attr::VkExtCapability, Some(number), _) => (Spv::Capability, vec![Operand::Literal(number as u32)]),
            (Attr::VkExtExtension, _, Some(name)) => (Spv::Extension, vec![Operand::String(name.into())]),
            _ if is_wide => {
                let mode = spirv::ExecutionMode::Shader64BitIndexingEXT as u32;
                (Spv::ExecutionMode, vec![Operand::Word(ENTRY_POINT.into()), Operand::Literal(mode)])
            }
            (Attr::VkExtDecorateId | Attr::VkExtDecorateString, ..) => {
                let form = if annotation.attr == Attr::VkExtDecorateId { "id" } else { "string" };
                let message = format!("`vk::ext_decorate_{form}` cannot be applied to a function");
                diagnostics.error(codes::BAD_DECORATION, annotation.span, message);
                continue;
            }
            _ => continue,
        };
        let wrap = |kind| AsmOperand { kind, is_ored: false, span: annotation.span };
        let opcode = wrap(Operand::Literal(op as u32));
        insts.push(AsmInst {
            opcode,
            result: None,
            result_type: None,
            operands: operands.into_iter().map(wrap).collect(),
        });
    }
    if !insts.is_empty() {
        let block = module.asm_blocks.push(AsmBlock { insts, effects: Effects::ALL });
        let inst = function.add_inst(Op::Asm(block), Type::VOID, &[], function.span);
        function.regions[function.body].insts.insert(0, inst);
    }
}

fn resolve_instruction(inst: &mut AsmInst) -> Outcome<()> {
    let span = inst.opcode.span;
    let opcode = match &inst.opcode.kind {
        Operand::Word(word) if **word == *TRUNCATE => return resolve_truncation(inst),
        Operand::Word(word) => match Kind::Opcode.by_name(word) {
            Some(entry) => entry.value,
            None => return fault(codes::UNKNOWN_SPIRV_NAME, span, format!("SPIR-V has no opcode `{word}`")),
        },
        &Operand::Literal(opcode) if opcode <= 0xffff => opcode,
        _ => return fault(codes::UNKNOWN_SPIRV_NAME, span, "expected the name or the number of an opcode"),
    };
    inst.opcode.kind = Operand::Literal(opcode);
    let name = Kind::Opcode.by_value(opcode).map_or("this instruction", |entry| entry.name());
    if Class::of(opcode) == Class::Reserved {
        return fault(codes::BAD_SPIRV_OPERANDS, span, format!("`{name}` cannot be written in inline SPIR-V"));
    }
    flatten(inst, opcode).or_else(|message| fault(codes::BAD_SPIRV_OPERANDS, span, format!("`{name}` {message}")))?;

    let mut expected = Expected::of(opcode);
    let mut given = std::mem::take(&mut inst.operands).into_iter().peekable();
    while let Some(mut operand) = given.next() {
        let Some(kind) = expected.take() else {
            return fault(codes::BAD_SPIRV_OPERANDS, operand.span, format!("too many operands for `{name}`"));
        };
        let set = match inst.operands.last().map(|last| &last.kind) {
            Some(Operand::InstructionSet(set)) => &**set,
            _ => "",
        };
        resolve_operand(&mut operand, kind, set)?;
        while let Some(mut other) = given.next_if(|next| next.is_ored) {
            resolve_operand(&mut other, kind, set)?;
            match (&mut operand.kind, other.kind) {
                (Operand::Literal(bits), Operand::Literal(more)) => *bits |= more,
                _ => return fault(codes::BAD_SPIRV_OPERANDS, other.span, "`|` joins only names and numbers"),
            }
        }
        match operand.kind {
            Operand::Literal(number) if kind == Kind::LiteralExtInstInteger && set == GLSL_SET => {
                Kind::Glsl450.by_value(number).into_iter().for_each(|entry| expected.replace(entry.operands()));
            }
            Operand::Literal(value) => expected.follow(kind, value),
            // Its parameters are not known until the value is.
            _ if kind.has_names() => expected.accept_anything(),
            _ => {}
        }
        inst.operands.push(operand);
    }
    match expected.missing() {
        Some(kind) => fault(codes::BAD_SPIRV_OPERANDS, span, format!("`{name}` lacks an operand of kind {kind:?}")),
        None => Ok(()),
    }
}

/// Puts the result and its type among the operands.
fn flatten(inst: &mut AsmInst, opcode: u32) -> Result<(), &'static str> {
    let (result, mut result_type) = (inst.result.take(), inst.result_type.take());
    let Some(result) = result else { return Ok(()) };
    let is_void = matches!(result_type, Some(AsmOperand { kind: Operand::Type(Type::VOID), .. }));
    let entry = Kind::Opcode.by_value(opcode);
    if !entry.map_or(!is_void, |entry| entry.has_operand(Kind::IdResult)) {
        return if is_void { Ok(()) } else { Err("has no result") };
    }
    match (entry.map(|entry| entry.has_operand(Kind::IdResultType)), &result_type) {
        (Some(false), Some(_)) => return Err("has no result type"),
        (Some(true), None) if inst.operands.is_empty() => return Err("needs a result type"),
        (Some(true), None) => result_type = Some(inst.operands.remove(0)),
        _ => {}
    }
    inst.operands.splice(0..0, result_type.into_iter().chain([result]));
    Ok(())
}

fn resolve_truncation(inst: &mut AsmInst) -> Outcome<()> {
    let head = [inst.result_type.take(), inst.result.take()];
    inst.operands.splice(0..0, head.into_iter().flatten());
    let is_type = |operand: &AsmOperand| matches!(operand.kind, Operand::Type(_) | Operand::SampledType(_));
    match &mut inst.operands[..] {
        [to, result, from, value] if is_type(to) && is_type(from) => {
            resolve_operand(result, Kind::IdResult, "")?;
            resolve_operand(value, Kind::IdRef, "")
        }
        _ => fault(
            codes::BAD_SPIRV_OPERANDS,
            inst.opcode.span,
            "`__truncate` takes a type, a result, a type and a value",
        ),
    }
}

/// `set` is the extended instruction set that the operand before this one names.
fn resolve_operand(operand: &mut AsmOperand, kind: Kind, set: &str) -> Outcome<()> {
    let span = operand.span;
    if let Operand::Word(word) = &operand.kind {
        let names = match kind {
            Kind::IdScope => Kind::Scope,
            Kind::IdMemorySemantics => Kind::MemorySemantics,
            Kind::LiteralExtInstInteger if set == GLSL_SET => Kind::Glsl450,
            Kind::LiteralSpecConstantOpInteger => Kind::Opcode,
            _ => kind,
        };
        let found = match names {
            Kind::Opcode => names.by_name(word).or_else(|| names.by_name(&format!("Op{word}"))),
            _ if names.is_mask() && matches!(&**word, "None" | "Relaxed") => names.by_value(0),
            _ => names.by_name(word).or_else(|| names.by_name(word.strip_prefix(&format!("{names:?}"))?)),
        };
        operand.kind = match (&**word, found) {
            (_, Some(entry)) => Operand::Literal(entry.value),
            (RESULT | ENTRY_POINT, _) => return Ok(()),
            ("glsl450", _) => Operand::InstructionSet(GLSL_SET.into()),
            ("debugPrintf", _) => Operand::InstructionSet(PRINTF_SET.into()),
            ("DebugPrintf", _) if set == PRINTF_SET => Operand::Literal(1),
            _ if names.has_names() => {
                return fault(codes::UNKNOWN_SPIRV_NAME, span, format!("SPIR-V has no {names:?} named `{word}`"));
            }
            _ => {
                let error = Diagnostic::error(codes::UNKNOWN_SPIRV_NAME, span, format!("`{word}` means nothing here"));
                return Err(Box::new(error.help(format!("write `${word}` for a value, or `%{word}` for an id"))));
            }
        };
    }
    match &operand.kind {
        Operand::Builtin(name, _) if builtin_number(name).is_none() => {
            fault(codes::UNKNOWN_SPIRV_NAME, span, format!("SPIR-V has no built-in `{name}`"))
        }
        Operand::Id(_) => Ok(()),
        _ if kind == Kind::IdResult => {
            fault(codes::BAD_SPIRV_OPERANDS, span, "a result must be `result` or an id like `%x`")
        }
        Operand::Literal(_) | Operand::Value(_) if kind == Kind::IdResultType => {
            fault(codes::BAD_SPIRV_OPERANDS, span, "expected a type, such as `$$float`")
        }
        _ => Ok(()),
    }
}

/// The position of the id that a resolved instruction defines.
pub fn result_position(inst: &AsmInst) -> Option<usize> {
    let Operand::Literal(opcode) = inst.opcode.kind else { return Some(1) };
    match Kind::Opcode.by_value(opcode) {
        Some(entry) => entry.operands().iter().position(|operand| operand.0 == Kind::IdResult),
        None => {
            let is_type = matches!(inst.operands.first()?.kind, Operand::Type(_) | Operand::SampledType(_));
            Some(1).filter(|_| is_type && inst.operands.get(1).and_then(id_name).is_some())
        }
    }
}

/// The name of a block's own id. That of `result` is empty, so that `%result` is another id.
pub fn id_name(operand: &AsmOperand) -> Option<&str> {
    match &operand.kind {
        Operand::Id(name) => Some(name),
        Operand::Word(word) if **word == *RESULT => Some(""),
        _ => None,
    }
}

/// Returns whether the block defines `result`.
fn check_ids(insts: &[AsmInst]) -> Outcome<bool> {
    let spelled = |name: &str| if name.is_empty() { RESULT.to_owned() } else { format!("%{name}") };
    let mut defined = rustc_hash::FxHashMap::default();
    for (index, inst) in insts.iter().enumerate() {
        let Some(result) = result_position(inst).and_then(|position| inst.operands.get(position)) else { continue };
        if let Some(name) = id_name(result)
            && defined.insert(name, index).is_some()
        {
            return fault(codes::BAD_SPIRV_ID, result.span, format!("`{}` is defined twice", spelled(name)));
        }
    }
    let opcode_of = |inst: &AsmInst| if let Operand::Literal(opcode) = inst.opcode.kind { opcode } else { 0 };
    for (index, inst) in insts.iter().enumerate() {
        let looks_ahead = Class::of(opcode_of(inst)).is_annotation() || opcode_of(inst) == Spv::Phi as u32;
        for (position, operand) in inst.operands.iter().enumerate() {
            let Some(name) = id_name(operand).filter(|_| Some(position) != result_position(inst)) else { continue };
            let problem = match defined.get(name) {
                None => "is not defined in this block",
                Some(&at) if at >= index && !looks_ahead && opcode_of(&insts[at]) != Spv::Label as u32 => {
                    "is used before it is defined"
                }
                Some(_) => continue,
            };
            return fault(codes::BAD_SPIRV_ID, operand.span, format!("`{}` {problem}", spelled(name)));
        }
    }
    let is_code = |inst: &&AsmInst| {
        opcode_of(inst) != 0 && Class::of(opcode_of(inst)) == Class::Code && inst.opcode.span.is_user()
    };
    let after_result = defined.get("").map_or(&[][..], |&at| &insts[at + 1..]);
    if let Some(last) = after_result.last().filter(|last| is_code(last) && result_position(last).is_some()) {
        return fault(
            codes::BAD_SPIRV_ID,
            insts[defined[""]].opcode.span.or(last.opcode.span),
            "`result` must be the last value that a block computes",
        );
    }
    Ok(defined.contains_key(""))
}
