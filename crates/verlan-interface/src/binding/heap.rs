//! Descriptor heaps: each type that is taken from one is an unbounded array, and several share a binding.

use rustc_hash::FxHashMap;
use verlan_base::Options;
use verlan_base::options::{Convention, Slot};
use verlan_ir::types::Length;
use verlan_ir::{Global, GlobalId, Module, Op, Space, Type, TypeKind};

use super::Bindings;
use super::tree::{Binding, Late, Shape};

/// Turns each `HeapResource` into an element of a new parameter, and lists those.
pub fn declare(module: &mut Module) -> Vec<GlobalId> {
    let mut by_type: FxHashMap<Type, GlobalId> = FxHashMap::default();
    let mut heaps = Vec::new();
    for function in module.functions.ids() {
        if module.functions[function].insts.items().iter().all(|inst| inst.op != Op::HeapResource) {
            continue;
        }
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let data = Some(builder.function.insts[inst]).filter(|data| data.op == Op::HeapResource)?;
            let heap = *by_type.entry(data.ty).or_insert_with(|| {
                let is_sampler = matches!(module.types[data.ty], TypeKind::Sampler { .. });
                let name = if is_sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
                let array = module.types.array(data.ty, Length::Unbounded);
                let pointer = module.types.pointer(array, Space::Parameter);
                heaps.push(module.globals.push(Global::new(name, pointer, data.span)));
                heaps[heaps.len() - 1]
            });
            let heap = module.address_of(heap);
            let element = builder.element(module, heap, operands[0]);
            Some(builder.load(module, element))
        });
    }
    heaps
}

pub fn assign(module: &Module, bindings: &mut Bindings, options: &Options) {
    let Bindings { nodes, heaps, taken, reserved, bindless_set, .. } = bindings;
    let mut given = |slot: Option<Slot>, late| {
        slot.map(|slot| taken.entry(slot.set).or_default().take(slot.binding, 1));
        slot.map_or(Binding::Late(late), Binding::At)
    };
    for heap in &heaps.parameters {
        let &[element] = nodes[heap.node].children() else { continue };
        let node = &mut nodes[element];
        let Shape::Descriptor(descriptor) = &mut node.shape else { continue };
        let slangc = |binding| Binding::At(Slot { set: *bindless_set, binding });
        let binding = match (options.convention, module.types[node.declared.ty]) {
            (Convention::Dxc, TypeKind::Sampler { .. }) => given(options.bindings.sampler_heap, Late::SamplerHeap),
            (Convention::Dxc, _) => given(options.bindings.resource_heap, Late::ResourceHeap),
            (_, TypeKind::Sampler { .. }) => slangc(0),
            (_, TypeKind::Texture(texture)) if texture.is_combined => slangc(1),
            _ => slangc(2),
        };
        if let Binding::Late(late) = binding {
            reserved.push(late);
        }
        descriptor.binding = Some(binding);
        descriptor.counter = Some(given(options.bindings.counter_heap, Late::CounterHeap));
    }
}
