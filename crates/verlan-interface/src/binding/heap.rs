//! Descriptors that have no type until code takes them: those of heaps, and `__DynamicResource` parameters.
//!
//! Each type that is taken is a variable of its own, and several share a binding.

use rustc_hash::FxHashMap;
use verlan_base::options::{Convention, Slot};
use verlan_base::{Attr, Options, Span};
use verlan_ir::types::{Access, BufferKind, Length, TextureShape};
use verlan_ir::{Annotations, Global, GlobalId, Module, Op, Space, Type, TypeKind};

use super::tree::{Binding, Late, Shape};
use super::{Bindings, space_of};

const SAMPLER_HEAP: &str = "SamplerDescriptorHeap";

#[derive(Default)]
pub struct Heaps {
    /// An unbounded array for each type that is taken from a heap.
    pub arrays: Vec<GlobalId>,
    /// For each array, whether each kind of descriptor has its own binding, as `BindlessDescriptorOptions.None` asks.
    are_typed: Vec<bool>,
    /// The types that a `__DynamicResource` is cast to.
    pub casts: Vec<(Type, Span)>,
}

/// Turns each `HeapResource` with an index into an element of a new parameter.
pub fn declare(module: &mut Module) -> Heaps {
    let mut by_type: FxHashMap<(Type, Option<bool>), GlobalId> = FxHashMap::default();
    let mut heaps = Heaps::default();
    // An entry of a heap can flow into any variable, so one that is coherent makes all the heap's views so.
    let statics =
        module.globals.iter().filter(|&(id, _)| space_of(module, id) == Space::Private).map(|(_, it)| &it.annotations);
    let mut holders = module.functions.items().iter().map(|function| &function.annotations).chain(statics);
    let coherence = Annotations(Vec::from_iter(holders.find_map(|it| it.find(Attr::GloballyCoherent)).cloned()));
    drop(holders);
    for function in module.functions.ids() {
        if module.functions[function].insts.items().iter().all(|inst| inst.op != Op::HeapResource) {
            continue;
        }
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let data = Some(builder.function.insts[inst]).filter(|data| data.op == Op::HeapResource)?;
            if matches!(module.types[builder.type_of(module, operands[0])], TypeKind::Spirv(_)) {
                heaps.casts.push((data.ty, data.span));
                return None;
            }
            // A second operand is true for typed heaps, and false for the heap that is not meant for this type.
            let variant = operands.get(1).and_then(|&flag| module.as_number(flag)).map(|flag| flag.is_true());
            let is_typed = variant == Some(true);
            let heap = *by_type.entry((data.ty, variant)).or_insert_with(|| {
                let is_sampler = matches!(module.types[data.ty], TypeKind::Sampler { .. }) != (variant == Some(false));
                let name = if is_sampler { SAMPLER_HEAP } else { "ResourceDescriptorHeap" };
                let array = module.types.array(data.ty, Length::Unbounded);
                let pointer = module.types.pointer(array, Space::Parameter);
                let call = |inst: &&verlan_ir::InstData| inst.op == Op::Call(function) && inst.span.is_user();
                let mut insts = module.functions.items().iter().flat_map(|caller| caller.insts.items());
                let span = data.span.or(insts
                    .find(call)
                    .map_or(module.entry_points.first().map_or(data.span, |entry| entry.span), |inst| inst.span));
                let heap =
                    module.globals.push(Global { annotations: coherence.clone(), ..Global::new(name, pointer, span) });
                heaps.arrays.push(heap);
                heaps.are_typed.push(is_typed);
                heap
            });
            let heap = module.address_of(heap);
            let element = builder.element(module, heap, operands[0]);
            Some(builder.load(module, element))
        });
    }
    heaps
}

pub fn assign(module: &Module, bindings: &mut Bindings, declared: &Heaps, options: &Options) {
    let Bindings { nodes, heaps, reserved, bindless_set, .. } = bindings;
    let given = |slot: Option<Slot>, late| slot.map_or(Binding::Late(late), Binding::At);
    for (heap, &is_typed) in heaps.parameters.iter().zip(&declared.are_typed) {
        let &[element] = nodes[heap.node].children() else { continue };
        let node = &mut nodes[element];
        let Shape::Descriptor(descriptor) = &mut node.shape else { continue };
        let binding = match (options.convention, module.types[node.declared.ty]) {
            (Convention::Dxc, _) if *node.declared.name == *SAMPLER_HEAP => {
                given(options.bindings.sampler_heap, Late::SamplerHeap)
            }
            (Convention::Dxc, _) => given(options.bindings.resource_heap, Late::ResourceHeap),
            (_, ty) => {
                let binding = if is_typed { typed_binding(ty) } else { typed_binding(ty).min(MUTABLE_BINDING) };
                Binding::At(Slot { set: *bindless_set, binding })
            }
        };
        if let Binding::Late(late) = binding {
            reserved.push(late);
        }
        descriptor.binding = Some(binding);
        descriptor.counter = Some(given(options.bindings.counter_heap, Late::CounterHeap));
    }
}

/// Where slangc puts all that has no sampler, unless each kind has its own binding.
const MUTABLE_BINDING: u32 = 2;

fn typed_binding(ty: TypeKind) -> u32 {
    match ty {
        TypeKind::Sampler { .. } => 0,
        TypeKind::Texture(texture) if texture.is_combined => 1,
        TypeKind::Texture(texture) => {
            let first = if texture.shape == TextureShape::Buffer { 4 } else { 2 };
            first + u32::from(texture.access != Access::Read)
        }
        TypeKind::Buffer(buffer) if buffer.kind == BufferKind::Constant => 6,
        TypeKind::Buffer(_) => 7,
        _ => 8,
    }
}
