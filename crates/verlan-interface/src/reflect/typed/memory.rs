//! Describes data as it lies in memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use verlan_base::Options;
use verlan_ir::layout::Layouts;
use verlan_ir::types::{LayoutRules, MemoryLayout, StructId};
use verlan_ir::{Module, Type, TypeKind};

use super::{Data, DataShape, Field, Scalar};
use crate::target::binding_options;

pub struct Memory<'m> {
    module: &'m Module,
    layouts: Layouts,
    structs: FxHashMap<(StructId, LayoutRules), Arc<[Field]>>,
}

impl<'m> Memory<'m> {
    pub fn new(module: &'m Module, options: &Options) -> Self {
        Self { module, layouts: Layouts::new(binding_options(options).convention), structs: FxHashMap::default() }
    }

    /// An element of a buffer, with the padding after it.
    pub fn element(&mut self, ty: Type, layout: MemoryLayout) -> Data {
        Data { size: self.layouts.array_stride(self.module, ty, layout), ..self.data(ty, layout) }
    }

    pub fn data(&mut self, ty: Type, layout: MemoryLayout) -> Data {
        let extent = self.layouts.extent(self.module, ty, layout);
        let number = |scalar| Data::number(layout.rules.stored(scalar));
        let array = |element, length, stride| DataShape::Array { element: Box::new(element), length, stride };
        let shape = match self.module.types[ty] {
            TypeKind::Scalar(scalar) => number(scalar).shape,
            TypeKind::Pointer(_) => DataShape::Scalar(Scalar::U64),
            TypeKind::Vector(scalar, count) => array(number(scalar), count.into(), extent.stride),
            TypeKind::Matrix { scalar, rows, columns } => {
                let is_row_major = layout.order == verlan_base::options::MatrixOrder::RowMajor;
                let [count, length] = if is_row_major { [rows, columns] } else { [columns, rows] }.map(u32::from);
                let width = number(scalar).size;
                array(Data { size: width * length, shape: array(number(scalar), length, width) }, count, extent.stride)
            }
            TypeKind::Array(element, _) => {
                array(self.data(element, layout), extent.size.div_ceil(extent.stride.max(1)), extent.stride)
            }
            TypeKind::Struct(id) => DataShape::Struct {
                name: self.module.types.structs[id].name.to_string(),
                fields: self.fields(id, layout),
            },
            _ => DataShape::Opaque,
        };
        Data { size: extent.size, shape }
    }

    fn fields(&mut self, id: StructId, layout: MemoryLayout) -> Arc<[Field]> {
        if let Some(known) = self.structs.get(&(id, layout.rules)) {
            return known.clone();
        }
        let (module, mut fields) = (self.module, Vec::new());
        for (field, &offset) in
            module.types.structs[id].fields.iter().zip(&self.layouts.of_struct(module, id, layout.rules).offsets)
        {
            let data = self.data(field.ty, MemoryLayout { order: field.order, ..layout });
            fields.extend((data.size > 0).then(|| Field { name: field.name.to_string(), offset, data }));
        }
        fields.sort_by_key(|field| field.offset);
        self.structs.entry((id, layout.rules)).or_insert(fields.into()).clone()
    }
}

impl Data {
    pub(super) fn number(scalar: verlan_base::Scalar) -> Data {
        Data { size: scalar.bits() / 8, shape: DataShape::Scalar(public(scalar)) }
    }
}

/// The type and the count of the numbers in a scalar, a vector, a row of a matrix, or an element of an array of those.
pub fn numbers(module: &Module, ty: Type) -> Option<(Scalar, u32)> {
    match module.types[ty] {
        TypeKind::Scalar(scalar) => Some((public(scalar), 1)),
        TypeKind::Vector(scalar, count) | TypeKind::Matrix { scalar, columns: count, .. } => {
            Some((public(scalar), count.into()))
        }
        TypeKind::Array(element, _) => numbers(module, element),
        _ => None,
    }
}

fn public(scalar: verlan_base::Scalar) -> Scalar {
    use verlan_base::Scalar::*;
    match scalar {
        I8 => Scalar::I8,
        U8 => Scalar::U8,
        I16 => Scalar::I16,
        U16 => Scalar::U16,
        I32 => Scalar::I32,
        U32 | Bool => Scalar::U32,
        I64 => Scalar::I64,
        U64 => Scalar::U64,
        F16 => Scalar::F16,
        F32 => Scalar::F32,
        F64 => Scalar::F64,
    }
}
