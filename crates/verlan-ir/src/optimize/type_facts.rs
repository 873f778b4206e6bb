//! What a type holds, at any depth.

use verlan_base::{Id, Scalar};

use crate::types::Length;
use crate::{Space, Type, TypeKind, Types};

/// The opcode that stands for a descriptor whose type each use chooses.
const DYNAMIC_RESOURCE: u32 = 0;
/// `OpTypeHitObjectNV` and `OpTypeHitObjectEXT`.
const HIT_OBJECTS: [u32; 2] = [5281, 5313];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// It holds a texture, sampler, buffer or acceleration structure.
    pub has_resource: bool,
    /// It holds something, such as a resource, that a variable or a parameter cannot.
    pub is_opaque: bool,
    pub has_float: bool,
    /// About how many scalars and vectors it holds.
    pub size: u32,
}

#[derive(Debug, Default)]
pub(crate) struct TypeFacts(Vec<Option<Facts>>);

impl TypeFacts {
    pub fn of(&mut self, types: &Types, ty: Type) -> Facts {
        if let Some(&Some(facts)) = self.0.get(ty.index()) {
            return facts;
        }
        let data = Facts { size: 1, has_float: types.scalar_of(ty).is_some_and(Scalar::is_float), ..Facts::default() };
        let facts = match types[ty] {
            _ if is_resource(types, ty) => Facts { has_resource: true, is_opaque: true, ..data },
            TypeKind::Pointer(pointer) => Facts { is_opaque: pointer.space != Space::Device, ..data },
            _ if is_uncopyable(types, ty) => Facts { is_opaque: true, ..data },
            TypeKind::Stream { .. } | TypeKind::String => Facts { is_opaque: true, ..data },
            TypeKind::Array(element, length) => {
                let element = self.of(types, element);
                match length {
                    Length::Fixed(count) => Facts { size: element.size.saturating_mul(count), ..element },
                    Length::Specialized(_) => element,
                    Length::Unbounded => Facts { is_opaque: true, size: u32::MAX, ..element },
                }
            }
            TypeKind::Struct(id) => types.structs[id].fields.iter().fold(Facts::default(), |sum, field| {
                let field = self.of(types, field.ty);
                Facts {
                    has_resource: sum.has_resource || field.has_resource,
                    is_opaque: sum.is_opaque || field.is_opaque,
                    has_float: sum.has_float || field.has_float,
                    size: sum.size.saturating_add(field.size),
                }
            }),
            _ => data,
        };
        self.0.resize(types.count(), None);
        self.0[ty.index()] = Some(facts);
        facts
    }
}

pub(crate) fn is_resource(types: &Types, ty: Type) -> bool {
    match types[ty] {
        TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::Buffer(_) | TypeKind::AccelerationStructure => true,
        TypeKind::Spirv(id) => types.spirv[id].opcode == DYNAMIC_RESOURCE,
        _ => false,
    }
}

pub(crate) fn is_uncopyable(types: &Types, ty: Type) -> bool {
    match types[ty] {
        TypeKind::Spirv(id) => HIT_OBJECTS.contains(&types.spirv[id].opcode),
        kind => kind == TypeKind::RayQuery,
    }
}
