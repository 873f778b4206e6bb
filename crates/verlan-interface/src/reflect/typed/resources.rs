//! Describes the descriptors, as they are bound on the target.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op as Spv;
use verlan_base::{Options, Stage};
use verlan_ir::asm::AsmOperandKind;
use verlan_ir::module::Decoration;
use verlan_ir::types::{self, Length, Texture, TextureShape};
use verlan_ir::{Global, Module, Op, Type, TypeKind};

use super::memory::{Memory, numbers};
use super::{Access, Data, Image, ImageShape, Resource, ResourceKind, Slot};
use crate::Parameters;
use crate::binding::format;
use crate::binding::tree::{Binding, Descriptor, Node};
use crate::place::used_globals;
use crate::reflect::table::{bound_descriptors, contents, descriptor_kind};

pub fn describe(module: &Module, parameters: &Parameters, options: &Options) -> Vec<Resource> {
    let (nodes, uses, mut memory) = (&parameters.bindings.nodes, Uses::of(module), Memory::new(module, options));
    let mut resources = Vec::new();
    for (node, descriptor) in bound_descriptors(nodes) {
        let mut resource = resource(module, node, descriptor, &uses, options);
        resource.content = contents(module, nodes, node, descriptor).map(|(ty, layout)| match descriptor.content {
            Some(_) => memory.data(ty, layout),
            None => memory.element(ty, layout),
        });
        let counter = uses.slot(&format!("counter.var.{}", resource.name), descriptor.counter);
        resources.extend(counter.map(|slot| Resource {
            name: format!("{}.counter", resource.name),
            slot: Some(slot),
            content: Some(Data::number(verlan_base::Scalar::I32)),
            stages: uses.stages(Key::Slot(slot)),
            ..resource.clone()
        }));
        if let Some(slot) = descriptor.sampler {
            let (name, slot) = (format!("{}.sampler", resource.name), Some(public(slot)));
            resources.push(Resource { name, slot, kind: ResourceKind::Sampler, image: None, ..resource.clone() });
            resource.kind = ResourceKind::SampledImage;
        }
        resources.push(resource);
    }
    resources.sort_by_key(|resource| (resource.slot.is_none(), resource.slot));
    resources
}

fn resource(module: &Module, node: &Node, descriptor: &Descriptor, uses: &Uses<'_>, options: &Options) -> Resource {
    let (declared, ty) = (&node.declared, module.types[node.declared.ty]);
    let slot = uses.slot(&declared.name, descriptor.binding);
    let key = slot.map_or(Key::Name(&declared.name), Key::Slot);
    let (access, is_comparison) = match ty {
        TypeKind::Buffer(buffer) => (buffer.access, false),
        TypeKind::Texture(texture) => (texture.access, texture.is_shadow || uses.compared.contains(&key)),
        TypeKind::Sampler { is_comparison } => (types::Access::Read, is_comparison),
        _ => (types::Access::Read, false),
    };
    Resource {
        name: declared.name.to_string(),
        kind: descriptor_kind(module, declared.ty, descriptor.space),
        slot,
        count: declared.lengths.iter().try_fold(1u32, |count, length| match length {
            Length::Fixed(length) => count.checked_mul(*length),
            _ => None,
        }),
        access: match access {
            types::Access::Read => Access::Read,
            types::Access::Write => Access::Write,
            _ => Access::ReadWrite,
        },
        stages: uses.stages(key),
        content: None,
        image: match ty {
            TypeKind::Texture(it) => Some(image(module, it, format::of(module, it, &declared.annotations, options))),
            _ => None,
        },
        is_comparison,
    }
}

fn image(module: &Module, texture: Texture, format: u8) -> Image {
    let (scalar, channels) =
        numbers(module, texture.texel).or(numbers(module, Type::F32)).expect("a float is a number");
    let shape = match texture.shape {
        TextureShape::D1 | TextureShape::Buffer => ImageShape::D1,
        TextureShape::D2 | TextureShape::Subpass => ImageShape::D2,
        TextureShape::D3 => ImageShape::D3,
        TextureShape::Cube => ImageShape::Cube,
    };
    let format = format::NAMES.get(usize::from(format)).copied().filter(|_| format != 0);
    Image { shape, is_array: texture.is_array, is_multisampled: texture.is_multisampled, scalar, channels, format }
}

fn public(slot: verlan_base::options::Slot) -> Slot {
    Slot { set: slot.set, binding: slot.binding }
}

/// What a bound variable and its resource have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'m> {
    Slot(Slot),
    Name(&'m str),
}

impl Key<'_> {
    fn of(global: &Global) -> Key<'_> {
        let slot = global.decorations.iter().find_map(|decoration| match *decoration {
            Decoration::Binding(slot) => Some(Key::Slot(public(slot))),
            _ => None,
        });
        slot.unwrap_or(Key::Name(&global.name))
    }
}

/// What the code does with the bound variables.
struct Uses<'m> {
    by_entry: Vec<(Stage, FxHashSet<Key<'m>>)>,
    /// The textures that are sampled with a depth to compare.
    compared: FxHashSet<Key<'m>>,
    slots: FxHashMap<&'m str, Slot>,
}

impl<'m> Uses<'m> {
    fn of(module: &'m Module) -> Self {
        let key = |global| Key::of(&module.globals[global]);
        let by_entry = module.entry_points.iter().map(|entry| {
            (entry.stage, used_globals(module, entry.function).into_iter().chain(entry.kept.clone()).map(key).collect())
        });
        let slots = module.globals.items().iter().filter_map(|global| match Key::of(global) {
            Key::Slot(slot) => Some((&*global.name, slot)),
            Key::Name(_) => None,
        });
        Uses { by_entry: by_entry.collect(), compared: compared(module).map(key).collect(), slots: slots.collect() }
    }

    /// A binding that exists only if it is used is known only to its variable.
    fn slot(&self, variable: &str, binding: Option<Binding>) -> Option<Slot> {
        match binding? {
            Binding::At(slot) => Some(public(slot)),
            Binding::Late(_) => self.slots.get(variable).copied(),
        }
    }

    fn stages(&self, key: Key<'_>) -> Vec<Stage> {
        let mut seen = FxHashSet::default();
        self.by_entry.iter().filter(|(stage, used)| used.contains(&key) && seen.insert(*stage)).map(|it| it.0).collect()
    }
}

fn compared(module: &Module) -> impl Iterator<Item = verlan_ir::GlobalId> {
    const COMPARING: [Spv; 3] =
        [Spv::ImageSampleDrefImplicitLod, Spv::ImageSampleDrefExplicitLod, Spv::ImageDrefGather];
    let compares = |op| {
        let Op::Asm(block) = op else { return false };
        module.asm_blocks[block].insts.iter().any(|inst| {
            matches!(inst.opcode.kind, AsmOperandKind::Literal(code) if COMPARING.iter().any(|&op| op as u32 == code))
        })
    };
    module.reachable().into_iter().map(|id| &module.functions[id]).flat_map(move |function| {
        let comparisons = function.walk().filter(move |&inst| compares(function.insts[inst].op));
        comparisons.flat_map(|inst| function.operands(inst)).filter_map(|&operand| {
            let mut value = operand;
            while let Some((Op::Element | Op::Load | Op::NonUniform, operands)) = function.definition(value) {
                value = operands[0];
            }
            module.as_global(value)
        })
    })
}
