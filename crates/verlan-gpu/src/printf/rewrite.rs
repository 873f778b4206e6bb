//! Replaces each `DebugPrintf` instruction with stores to the log. It adds no branch, so control flow stays as it is.

use std::collections::HashMap;
use std::mem;

use anyhow::{Context, Result, bail};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32 as Literal};
use rspirv::dr::{Instruction, Module};
use rspirv::spirv::{Capability, Decoration, Op, Scope, StorageClass};

use super::{Argument, CAPACITY, Call, Kind, Log};

const STORAGE: Operand = Operand::StorageClass(StorageClass::StorageBuffer);

/// `None`, with the module unchanged, if it prints nothing.
pub fn redirect(module: &mut Module) -> Result<Option<Log>> {
    let name = [Operand::from("NonSemantic.DebugPrintf")];
    let Some(set) = module.ext_inst_imports.iter().find(|inst| inst.operands == name).and_then(|inst| inst.result_id)
    else {
        return Ok(None);
    };
    let bindings = module.annotations.iter().filter_map(|inst| match inst.operands[..] {
        [_, Operand::Decoration(Decoration::Binding), Literal(number)] => Some(number.saturating_add(1)),
        _ => None,
    });
    let mut log = Log { binding: bindings.max().unwrap_or(0), calls: Vec::new() };
    let definitions = module.all_inst_iter().filter_map(|inst| Some((inst.result_id?, inst.clone()))).collect();
    let mut functions = mem::take(&mut module.functions);
    let mut rewriter = Rewriter { module, definitions, declared: Vec::new(), code: Vec::new(), uint: 0, variable: 0 };
    rewriter.declare_log(log.binding);
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for inst in mem::take(&mut block.instructions) {
            match &inst.operands[..] {
                [IdRef(from), _, format, arguments @ ..] if inst.class.opcode == Op::ExtInst && *from == set => {
                    log.calls.push(rewriter.call(log.calls.len() as u32, format, arguments)?);
                }
                _ => rewriter.code.push(inst),
            }
        }
        block.instructions = mem::take(&mut rewriter.code);
    }
    let declared = rewriter.declared;
    module.types_global_values.extend(declared);
    module.functions = functions;
    Ok(Some(log))
}

struct Rewriter<'m> {
    module: &'m mut Module,
    definitions: HashMap<u32, Instruction>,
    /// New types, constants and variables.
    declared: Vec<Instruction>,
    /// The current block so far.
    code: Vec<Instruction>,
    uint: u32,
    variable: u32,
}

impl Rewriter<'_> {
    fn declare_log(&mut self, binding: u32) {
        self.uint = self.shared(Op::TypeInt, None, vec![Literal(32), Literal(0)]);
        let array = self.declare(Op::TypeRuntimeArray, None, vec![IdRef(self.uint)]);
        let block = self.declare(Op::TypeStruct, None, vec![IdRef(array)]);
        let pointer = self.declare(Op::TypePointer, None, vec![STORAGE, IdRef(block)]);
        self.variable = self.declare(Op::Variable, Some(pointer), vec![STORAGE]);
        let (module, variable) = (&mut *self.module, IdRef(self.variable));
        let annotations = [
            (Op::Decorate, vec![IdRef(array), Decoration::ArrayStride.into(), Literal(4)]),
            (Op::Decorate, vec![IdRef(block), Decoration::Block.into()]),
            (Op::MemberDecorate, vec![IdRef(block), Literal(0), Decoration::Offset.into(), Literal(0)]),
            (Op::Decorate, vec![variable.clone(), Decoration::DescriptorSet.into(), Literal(0)]),
            (Op::Decorate, vec![variable.clone(), Decoration::Binding.into(), Literal(binding)]),
        ];
        module.annotations.extend(annotations.map(|(op, operands)| Instruction::new(op, None, None, operands)));
        if module.header.as_ref().is_some_and(|header| header.version() >= (1, 4)) {
            module.entry_points.iter_mut().for_each(|entry| entry.operands.push(variable.clone()));
        } else {
            let name = vec!["SPV_KHR_storage_buffer_storage_class".into()];
            module.extensions.push(Instruction::new(Op::Extension, None, None, name));
        }
    }

    fn call(&mut self, number: u32, format: &Operand, operands: &[Operand]) -> Result<Call> {
        let format = self.text(format.unwrap_id_ref()).context("the format of a `printf` is not a string")?;
        let mut record = vec![self.constant(number)];
        let arguments = operands.iter().map(|operand| self.argument(operand.unwrap_id_ref(), &mut record));
        let arguments = arguments.collect::<Result<_>>().with_context(|| format!("in `printf({format:?})`"))?;

        let model = [Capability::VulkanMemoryModel.into()];
        let has_model = self.module.capabilities.iter().any(|inst| inst.operands == model);
        let scope = if has_model { Scope::QueueFamily } else { Scope::Device };
        let [scope, zero, length, capacity] =
            [scope as u32, 0, record.len() as u32, CAPACITY].map(|it| self.constant(it));
        let (counter, boolean) = (self.address(zero), self.shared(Op::TypeBool, None, Vec::new()));
        let start = self.emit(Op::AtomicIAdd, self.uint, &[counter, scope, zero, length]);
        let fits = self.emit(Op::ULessThan, boolean, &[start, capacity]);
        let start = self.emit(Op::Select, self.uint, &[fits, start, capacity]);
        for (&word, offset) in record.iter().zip(1..) {
            let offset = self.constant(offset);
            let index = self.emit(Op::IAdd, self.uint, &[start, offset]);
            let address = self.address(index);
            self.code.push(Instruction::new(Op::Store, None, None, vec![IdRef(address), IdRef(word)]));
        }
        Ok(Call { format, arguments, words: record.len() as u32 })
    }

    /// Adds a value's words to the record.
    fn argument(&mut self, value: u32, record: &mut Vec<u32>) -> Result<Argument> {
        if let Some(text) = self.text(value) {
            return Ok(Argument::Text(text));
        }
        let ty = self.definitions[&value].result_type.context("an argument is not a value")?;
        let (scalar, count) = match (self.definitions[&ty].class.opcode, &self.definitions[&ty].operands[..]) {
            (Op::TypeVector, &[IdRef(scalar), Literal(count)]) => (scalar, count),
            _ => (ty, 1),
        };
        let (kind, bits) = match (self.definitions[&scalar].class.opcode, &self.definitions[&scalar].operands[..]) {
            (Op::TypeBool, _) => (Kind::Unsigned, 1),
            (Op::TypeInt, &[Literal(bits), Literal(0)]) => (Kind::Unsigned, bits),
            (Op::TypeInt, &[Literal(bits), _]) => (Kind::Signed, bits),
            (Op::TypeFloat, &[Literal(bits)]) => (Kind::Float, bits),
            _ => bail!("only strings, scalars and vectors can be printed"),
        };
        for index in 0..count {
            let part = if count == 1 { value } else { self.extract(value, scalar, index) };
            if bits == 64 {
                let pair = self.shared(Op::TypeVector, None, vec![IdRef(self.uint), Literal(2)]);
                let pair = self.emit(Op::Bitcast, pair, &[part]);
                record.extend([0, 1].map(|half| self.extract(pair, self.uint, half)));
            } else {
                record.push(self.word(part, kind, bits));
            }
        }
        Ok(Argument::Numbers { kind, is_wide: bits == 64, count })
    }

    fn word(&mut self, value: u32, kind: Kind, bits: u32) -> u32 {
        match (kind, bits) {
            (_, 1) => {
                let [one, zero] = [1, 0].map(|number| self.constant(number));
                self.emit(Op::Select, self.uint, &[value, one, zero])
            }
            (Kind::Unsigned, 32) => value,
            (_, 32) => self.emit(Op::Bitcast, self.uint, &[value]),
            (Kind::Unsigned, _) => self.emit(Op::UConvert, self.uint, &[value]),
            (Kind::Signed, _) => self.emit(Op::SConvert, self.uint, &[value]),
            (Kind::Float, _) => {
                let float = self.shared(Op::TypeFloat, None, vec![Literal(32)]);
                let wide = self.emit(Op::FConvert, float, &[value]);
                self.emit(Op::Bitcast, self.uint, &[wide])
            }
        }
    }

    fn text(&self, id: u32) -> Option<String> {
        let inst = self.definitions.get(&id).filter(|inst| inst.class.opcode == Op::String)?;
        Some(inst.operands[0].unwrap_literal_string().to_owned())
    }

    fn address(&mut self, index: u32) -> u32 {
        let (pointer, field) = (self.shared(Op::TypePointer, None, vec![STORAGE, IdRef(self.uint)]), self.constant(0));
        self.emit(Op::AccessChain, pointer, &[self.variable, field, index])
    }

    fn extract(&mut self, vector: u32, ty: u32, index: u32) -> u32 {
        let id = self.new_id();
        self.code.push(Instruction::new(Op::CompositeExtract, Some(ty), Some(id), vec![IdRef(vector), Literal(index)]));
        id
    }

    fn emit(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands.iter().copied().map(IdRef).collect()));
        id
    }

    fn constant(&mut self, value: u32) -> u32 {
        self.shared(Op::Constant, Some(self.uint), vec![Literal(value)])
    }

    /// A type or constant, which is declared only if the module lacks it.
    fn shared(&mut self, op: Op, ty: Option<u32>, operands: Vec<Operand>) -> u32 {
        let mut globals = self.declared.iter().chain(&self.module.types_global_values);
        let found = globals.find(|inst| inst.class.opcode == op && inst.result_type == ty && inst.operands == operands);
        found.and_then(|inst| inst.result_id).unwrap_or_else(|| self.declare(op, ty, operands))
    }

    fn declare(&mut self, op: Op, ty: Option<u32>, operands: Vec<Operand>) -> u32 {
        let id = self.new_id();
        self.declared.push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    fn new_id(&mut self) -> u32 {
        let header = self.module.header.as_mut().expect("a loaded module has a header");
        header.bound += 1;
        header.bound - 1
    }
}
