//! What execution needs from a valid module.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use spirv::{Decoration, Op};

use super::arithmetic::Scalar;

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub op: Op,
    pub words: &'a [u32],
}

#[derive(Clone, Copy)]
pub enum Type<'a> {
    Scalar(Scalar),
    /// The type and the number of its parts, as for the next two. A matrix's parts are columns.
    Vector(u32, usize),
    Matrix(u32, usize),
    Array(u32, usize),
    Struct(&'a [u32]),
    Pointer(u32),
    Other,
}

#[derive(Default)]
pub struct Module<'a> {
    pub bound: usize,
    pub entry: u32,
    pub names: HashMap<u32, String>,
    /// Constants and variables.
    pub globals: Vec<Instruction<'a>>,
    pub code: Vec<Instruction<'a>>,
    /// Where in `code` each function and label is.
    pub positions: Vec<usize>,
    /// Each type, and the number of scalars in it.
    types: Vec<(Type<'a>, usize)>,
    /// By target, member and decoration: its literal.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
}

/// A number in one or two words.
pub fn literal(words: &[u32]) -> u64 {
    words.iter().rev().fold(0, |high, &word| high << 32 | u64::from(word))
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Result<Module<'a>> {
        let &[_, _, _, bound, _, ref body @ ..] = words else { bail!("the module has no header") };
        let (mut rest, bound) = (body, bound as usize);
        let (positions, types) = (vec![0; bound], vec![(Type::Other, 0); bound]);
        let mut module = Module { bound, positions, types, ..Module::default() };
        while let Some(&first) = rest.first() {
            let words = rest.split_off(..first as usize >> 16).and_then(|words| words.get(1..));
            let op = Op::from_u32(first & 0xffff).context("unknown opcode")?;
            module.add(Instruction { op, words: words.context("an instruction has a bad length")? })?;
        }
        Ok(module)
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        match (instruction.op, instruction.words) {
            (Op::Line | Op::NoLine, _) => {}
            (Op::Function, &[_, id, ..]) | (Op::Label, &[id]) => {
                self.positions[id as usize] = self.code.len();
                self.code.push(instruction);
            }
            _ if !self.code.is_empty() => self.code.push(instruction),
            (Op::EntryPoint, &[_, function, ..]) if self.entry == 0 => self.entry = function,
            (Op::Name, &[id, ref text @ ..]) => {
                let bytes = text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                self.names.insert(id, String::from_utf8(bytes.collect())?);
            }
            (Op::Decorate, &[id, decoration, value]) => _ = self.decorations.insert((id, None, decoration), value),
            (Op::MemberDecorate, &[id, member, decoration, ref value @ ..]) => {
                self.decorations.insert((id, Some(member), decoration), literal(value) as u32);
            }
            (op, &[id, ref operands @ ..]) if op.is_type() => self.add_type(op, id, operands)?,
            (op, _) if op.is_constant() || matches!(op, Op::Variable | Op::Undef) => self.globals.push(instruction),
            _ => {}
        }
        Ok(())
    }

    fn add_type(&mut self, op: Op, id: u32, operands: &'a [u32]) -> Result<()> {
        let ty = match (op, operands) {
            (Op::TypeBool, _) => Type::Scalar(Scalar::Integer(1)),
            (Op::TypeInt, &[bits, _]) => Type::Scalar(Scalar::Integer(bits)),
            (Op::TypeFloat, &[bits]) => Type::Scalar(Scalar::Float(bits)),
            (Op::TypeVector, &[part, count]) => Type::Vector(part, count as usize),
            (Op::TypeMatrix, &[part, count]) => Type::Matrix(part, count as usize),
            (Op::TypeArray, &[part, length]) => {
                let constant = self.globals.iter().find(|it| it.op == Op::Constant && it.words[1] == length);
                Type::Array(part, constant.context("an array's length is not a constant")?.words[2] as usize)
            }
            (Op::TypeRuntimeArray, &[part]) => Type::Array(part, u32::MAX as usize),
            (Op::TypeStruct, members) => Type::Struct(members),
            (Op::TypePointer, &[_, pointee]) => Type::Pointer(pointee),
            _ => Type::Other,
        };
        let size = match ty {
            Type::Vector(part, count) | Type::Matrix(part, count) | Type::Array(part, count) => self.size(part) * count,
            Type::Struct(members) => members.iter().map(|&member| self.size(member)).sum(),
            _ => 1,
        };
        self.types[id as usize] = (ty, size);
        Ok(())
    }

    pub fn ty(&self, id: u32) -> Type<'a> {
        self.types[id as usize].0
    }

    /// The number of scalars in a type.
    pub fn size(&self, ty: u32) -> usize {
        self.types[ty as usize].1
    }

    pub fn pointee(&self, ty: u32) -> u32 {
        if let Type::Pointer(pointee) = self.ty(ty) { pointee } else { ty }
    }

    /// The element of a scalar, vector or matrix.
    pub fn scalar(&self, ty: u32) -> Scalar {
        match self.ty(ty) {
            Type::Scalar(scalar) => scalar,
            Type::Vector(part, _) | Type::Matrix(part, _) => self.scalar(part),
            _ => Scalar::Integer(32),
        }
    }

    /// The type of a part and the number of scalars before it, if there is such a part.
    pub fn part(&self, ty: u32, index: usize) -> Option<(u32, usize)> {
        match self.ty(ty) {
            Type::Vector(part, count) | Type::Matrix(part, count) | Type::Array(part, count) if index < count => {
                Some((part, index * self.size(part)))
            }
            Type::Struct(members) => {
                Some((*members.get(index)?, members[..index].iter().map(|&it| self.size(it)).sum()))
            }
            _ => None,
        }
    }

    /// The number of scalars before the part at the end of a path.
    pub fn first_leaf(&self, ty: u32, path: &[u32]) -> usize {
        let step = |(ty, start), &index| {
            let (part, within) = self.part(ty, index as usize).expect("the module is valid");
            (part, start + within)
        };
        path.iter().fold((ty, 0), step).1
    }

    pub fn decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> Option<usize> {
        self.decorations.get(&(id, member, decoration as u32)).map(|&value| value as usize)
    }
}
