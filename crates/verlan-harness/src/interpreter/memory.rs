//! Variables, which hold scalars, and buffers, which hold bytes at the offsets that the module states.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use spirv::Decoration;

use super::Leaf;
use super::module::{Module, Type};

#[derive(Clone, Copy)]
pub struct Pointer {
    store: Store,
    ty: u32,
    /// In scalars for a variable, and in bytes for a buffer.
    offset: usize,
    /// The layout of the matrix that it points to, or into.
    matrix_stride: Option<usize>,
    is_row_major: bool,
}

#[derive(Clone, Copy)]
enum Store {
    Variable(u32),
    Buffer(usize),
}

pub struct Memory<'a> {
    module: &'a Module<'a>,
    variables: HashMap<u32, Vec<Leaf>>,
    buffers: Vec<&'a mut [u8]>,
}

impl Pointer {
    pub fn to_buffer(index: usize, ty: u32) -> Pointer {
        Pointer { store: Store::Buffer(index), ty, offset: 0, matrix_stride: None, is_row_major: false }
    }
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module<'a>, buffers: Vec<&'a mut [u8]>) -> Memory<'a> {
        Memory { module, variables: HashMap::new(), buffers }
    }

    pub fn variable(&mut self, id: u32, ty: u32, content: Vec<Leaf>) -> Pointer {
        self.variables.insert(id, content);
        Pointer { store: Store::Variable(id), ..Pointer::to_buffer(0, ty) }
    }

    pub fn part(&self, whole: Pointer, index: u64) -> Result<Pointer> {
        let (module, index) = (self.module, index as usize);
        let (ty, leaves) = module.part(whole.ty, index).with_context(|| format!("index {index} is out of range"))?;
        let mut part = Pointer { ty, ..whole };
        let offset = match (whole.store, module.ty(whole.ty)) {
            (Store::Variable(_), _) => Some(leaves),
            (_, Type::Struct(_)) => {
                let decoration = |which| module.decoration(whole.ty, Some(index as u32), which);
                part.matrix_stride = decoration(Decoration::MatrixStride);
                part.is_row_major = decoration(Decoration::RowMajor).is_some();
                decoration(Decoration::Offset)
            }
            (_, Type::Array(..)) => module.decoration(whole.ty, None, Decoration::ArrayStride).map(|it| it * index),
            (_, kind) if matches!(kind, Type::Matrix(..)) != whole.is_row_major => {
                whole.matrix_stride.map(|stride| stride * index)
            }
            _ => Some(module.scalar(ty).bits() as usize / 8 * index),
        };
        part.offset += offset.context("a type in a buffer has no layout")?;
        Ok(part)
    }

    /// Adds the bytes of each scalar that a pointer into a buffer refers to.
    fn find_bytes(&self, pointer: Pointer, ranges: &mut Vec<Range<usize>>) -> Result<()> {
        if let Type::Scalar(scalar) = self.module.ty(pointer.ty) {
            ranges.push(pointer.offset..pointer.offset + scalar.bits() as usize / 8);
        }
        let mut indices = (0..).take_while(|&index| self.module.part(pointer.ty, index).is_some());
        indices.try_for_each(|index| self.find_bytes(self.part(pointer, index as u64)?, ranges))
    }

    pub fn load(&self, pointer: Pointer) -> Result<Vec<Leaf>> {
        let buffer = match pointer.store {
            Store::Variable(id) => {
                return Ok(self.variables[&id][pointer.offset..][..self.module.size(pointer.ty)].into());
            }
            Store::Buffer(index) => &self.buffers[index],
        };
        let mut ranges = Vec::new();
        self.find_bytes(pointer, &mut ranges)?;
        let read = |range| {
            let bytes: &[u8] = buffer.get(range).context("the read is past the end of the buffer")?;
            Ok(Some(bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))))
        };
        ranges.into_iter().map(read).collect()
    }

    pub fn store(&mut self, pointer: Pointer, leaves: &[Leaf]) -> Result<()> {
        match pointer.store {
            Store::Variable(id) => {
                let variable = self.variables.get_mut(&id).expect("the variable was made");
                variable[pointer.offset..][..leaves.len()].copy_from_slice(leaves);
            }
            Store::Buffer(index) => {
                let mut ranges = Vec::new();
                self.find_bytes(pointer, &mut ranges)?;
                for (range, leaf) in ranges.into_iter().zip(leaves) {
                    let bits = leaf.context("an undefined value is written to a buffer")?;
                    let bytes =
                        self.buffers[index].get_mut(range).context("the write is past the end of the buffer")?;
                    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
                }
            }
        }
        Ok(())
    }
}
