//! What a host must know of a module to run it. It is read from the SPIR-V, so it trusts nothing in the compiler.

use std::collections::HashMap;
use std::ffi::CString;

use anyhow::{Context, Result, bail};
use ash::vk::{DescriptorType, ImageViewType};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ExecutionModel, Op, StorageClass};

pub struct Interface {
    pub entries: Vec<(ExecutionModel, CString)>,
    pub bindings: Vec<Binding>,
}

pub struct Binding {
    pub set: u32,
    pub number: u32,
    pub name: String,
    pub kind: DescriptorType,
    /// `None` for all but images.
    pub view: Option<ImageViewType>,
}

impl Binding {
    pub fn is_named(&self, name: &str) -> bool {
        name == self.name
            || name == format!("{}.{}", self.set, self.number)
            || self.set == 0 && name == self.number.to_string()
    }
}

impl Interface {
    pub fn of(module: &Module) -> Result<Interface> {
        let entry = |inst: &Instruction| {
            Ok((inst.operands[0].unwrap_execution_model(), CString::new(inst.operands[2].unwrap_literal_string())?))
        };
        let definitions = module.types_global_values.iter().filter_map(|inst| Some((inst.result_id?, inst))).collect();
        let reader = Reader { module, definitions };
        let variables = module.types_global_values.iter().filter(|inst| inst.class.opcode == Op::Variable);
        Ok(Interface {
            entries: module.entry_points.iter().map(entry).collect::<Result<_>>()?,
            bindings: variables.filter_map(|variable| reader.binding(variable).transpose()).collect::<Result<_>>()?,
        })
    }
}

struct Reader<'a> {
    module: &'a Module,
    definitions: HashMap<u32, &'a Instruction>,
}

impl Reader<'_> {
    fn binding(&self, variable: &Instruction) -> Result<Option<Binding>> {
        let id = variable.result_id.context("a variable has an id")?;
        let number = |decoration| Some(self.decoration(id, decoration)?.first()?.unwrap_literal_bit32());
        let (Some(set), Some(number)) = (number(Decoration::DescriptorSet), number(Decoration::Binding)) else {
            return Ok(None);
        };
        let mut ty = self.operand(self.definitions[&variable.result_type.context("a variable has a type")?], 1);
        while matches!(ty.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
            ty = self.operand(ty, 0);
        }
        let is_storage = variable.operands[0].unwrap_storage_class() == StorageClass::StorageBuffer
            || ty.result_id.is_some_and(|id| self.decoration(id, Decoration::BufferBlock).is_some());
        let (kind, view) = match ty.class.opcode {
            Op::TypeStruct if is_storage => (DescriptorType::STORAGE_BUFFER, None),
            Op::TypeStruct => (DescriptorType::UNIFORM_BUFFER, None),
            Op::TypeSampler => (DescriptorType::SAMPLER, None),
            Op::TypeSampledImage => (DescriptorType::COMBINED_IMAGE_SAMPLER, image(self.operand(ty, 0)).1),
            Op::TypeImage => image(ty),
            other => bail!("a resource of type {other:?} cannot be bound"),
        };
        let named = self
            .module
            .debug_names
            .iter()
            .find(|inst| inst.class.opcode == Op::Name && inst.operands[0] == Operand::IdRef(id));
        let name = named.map_or("", |inst| inst.operands[1].unwrap_literal_string()).into();
        Ok(Some(Binding { set, number, name, kind, view }))
    }

    fn operand(&self, inst: &Instruction, index: usize) -> &Instruction {
        self.definitions[&inst.operands[index].unwrap_id_ref()]
    }

    /// The decoration's own operands.
    fn decoration(&self, id: u32, decoration: Decoration) -> Option<&[Operand]> {
        let head = [Operand::IdRef(id), Operand::Decoration(decoration)];
        self.module.annotations.iter().find_map(|inst| inst.operands.strip_prefix(&head))
    }
}

fn image(ty: &Instruction) -> (DescriptorType, Option<ImageViewType>) {
    let is_array = ty.operands[3].unwrap_literal_bit32() == 1;
    let is_storage = ty.operands[5].unwrap_literal_bit32() == 2;
    let view = match (ty.operands[1].unwrap_dim(), is_array) {
        (Dim::DimBuffer, _) if is_storage => return (DescriptorType::STORAGE_TEXEL_BUFFER, None),
        (Dim::DimBuffer, _) => return (DescriptorType::UNIFORM_TEXEL_BUFFER, None),
        (Dim::Dim1D, false) => ImageViewType::TYPE_1D,
        (Dim::Dim1D, true) => ImageViewType::TYPE_1D_ARRAY,
        (Dim::Dim3D, _) => ImageViewType::TYPE_3D,
        (Dim::DimCube, false) => ImageViewType::CUBE,
        (Dim::DimCube, true) => ImageViewType::CUBE_ARRAY,
        (_, false) => ImageViewType::TYPE_2D,
        (_, true) => ImageViewType::TYPE_2D_ARRAY,
    };
    (if is_storage { DescriptorType::STORAGE_IMAGE } else { DescriptorType::SAMPLED_IMAGE }, Some(view))
}
