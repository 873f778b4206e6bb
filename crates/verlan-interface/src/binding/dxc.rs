//! DXC's order: `[[vk::binding]]`, then registers, then all else as it is declared.

use rustc_hash::FxHashMap;
use verlan_base::options::Slot;
use verlan_base::{Attr, Diagnostic, Diagnostics, Options};
use verlan_ir::types::BufferKind;
use verlan_ir::{Module, TypeKind};

use super::tree::{Binding, Node, NodeId, Nodes, Shape, has_counter};
use super::usage::{Kind, Position, Usage};
use super::{Bindings, Scope, explicit_number, explicit_slot, registers, settle, shifted};
use crate::codes;

/// What DXC binds as a whole.
struct Unit {
    node: NodeId,
    count: u32,
    /// The descriptor under any arrays.
    leaf: NodeId,
    set: u32,
    binding: Option<u32>,
    counter: Option<u32>,
}

pub fn assign(module: &Module, bindings: &mut Bindings, options: &Options, diagnostics: &Diagnostics) {
    let mut order = Vec::new();
    for scope in std::iter::once(&bindings.globals).chain(&bindings.entries) {
        list_units(&mut bindings.nodes, scope, &mut order);
    }
    let Bindings { nodes, taken, globals, .. } = bindings;
    order.retain(|&node| nodes[node].size[Kind::Binding] > 0);
    let explicit = |node| Unit::new(nodes, node, globals.block == Some(node), options, diagnostics);
    let mut units: Vec<Unit> = order.into_iter().map(explicit).collect();
    for slot in [options.bindings.resource_heap, options.bindings.sampler_heap, options.bindings.counter_heap]
        .into_iter()
        .flatten()
    {
        taken.entry(slot.set).or_default().take(slot.binding, 1);
    }
    for unit in &units {
        let taken = taken.entry(unit.set).or_default();
        if let Some(binding) = unit.binding {
            taken.take(binding, unit.count);
        }
        if let Some(counter) = unit.counter.filter(|_| has_counter(module, nodes[unit.leaf].declared.ty)) {
            taken.take(counter, 1);
        }
    }

    let mut starts = FxHashMap::default();
    for unit in &mut units {
        let (set, taken) = (unit.set, taken.entry(unit.set).or_default());
        let declared = &nodes[unit.leaf].declared;
        let is_texture_buffer = !declared.is_transparent
            && matches!(module.types[module.types.innermost(declared.ty)], TypeKind::Buffer(it) if it.kind == BufferKind::Texture);
        let class = class_of(nodes, unit.leaf).filter(|_| options.bindings.auto_shift && !is_texture_buffer);
        let lowest = shifted(options, class, Slot { set, binding: 0 }).binding;
        let binding = *unit.binding.get_or_insert_with(|| taken.take_next(lowest, unit.count));
        if has_counter(module, nodes[unit.leaf].declared.ty) {
            unit.counter.get_or_insert_with(|| taken.take_next(0, 1));
        }
        if let Shape::Descriptor(leaf) = &mut nodes[unit.leaf].shape {
            leaf.counter = unit.counter.map(|binding| Binding::At(Slot { set, binding }));
        }
        let mut start = Position::start_of(set) + Usage::of(Kind::Binding, binding);
        start[Kind::Attachment].binding = attachment_index(&nodes[unit.node], diagnostics);
        settle(module, nodes, unit.node, start, options);
        starts.insert(unit.node, start);
    }
    for parameter in &mut globals.parameters {
        parameter.start = starts.remove(&parameter.node).unwrap_or(parameter.start);
    }
}

fn class_of(nodes: &Nodes, node: NodeId) -> Option<char> {
    match &nodes[node].shape {
        Shape::Descriptor(descriptor) => Some(descriptor.class),
        Shape::Elements(elements) => class_of(nodes, *elements.first()?),
        _ => None,
    }
}

fn list_units(nodes: &mut Nodes, scope: &Scope, order: &mut Vec<NodeId>) {
    for parameter in &scope.parameters {
        if parameter.field == Some(0) {
            order.extend(scope.block);
        }
        // The resources in a `cbuffer` are bound as if they were declared just before it.
        if let (true, &[content]) = (nodes[parameter.node].declared.is_transparent, nodes[parameter.node].children()) {
            order.extend(nodes[content].children());
            let inner = std::mem::take(&mut nodes[content].size)[Kind::Binding];
            nodes[parameter.node].size[Kind::Binding] -= inner;
        }
        order.push(parameter.node);
    }
}

impl Unit {
    fn new(nodes: &Nodes, node: NodeId, is_globals: bool, options: &Options, diagnostics: &Diagnostics) -> Unit {
        let mut leaf = node;
        while let Shape::Array(element) = nodes[leaf].shape {
            leaf = element;
        }
        let declared = &nodes[node].declared;
        let default_set = options.bindings.default_space;
        let register = registers(&declared.annotations).next();
        let set = register.and_then(|register| register.space).unwrap_or(default_set);
        let numbered = register.and_then(|register| Some((register.class?, register.number?)));

        let slot = if is_globals {
            let class = options.bindings.auto_shift.then_some('b');
            options.bindings.globals.map(|slot| shifted(options, class, slot))
        } else if options.bindings.registers.is_empty() {
            // A combined sampler has to stay with its texture.
            let is_combined = declared.annotations.has(Attr::VkCombinedImageSampler);
            let shift =
                |(class, binding)| shifted(options, Some(if is_combined { 't' } else { class }), Slot { set, binding });
            let from_register = numbered.map(shift);
            explicit_slot(&declared.annotations, default_set, diagnostics).or(from_register)
        } else {
            let mut mapped = options.bindings.registers.iter().filter(|mapped| mapped.space == set);
            mapped.find(|mapped| Some((mapped.class, mapped.number)) == numbered).map(|mapped| mapped.slot)
        };
        if slot.is_none() && !options.bindings.registers.is_empty() {
            let message = format!("`-fvk-bind-register` is in use, and nothing binds `{}`", declared.name);
            let help = match is_globals {
                true => "add `-fvk-bind-globals`",
                false => "each resource needs a `register` and an option that maps it",
            };
            diagnostics.report(Diagnostic::error(codes::UNMAPPED_REGISTER, declared.span, message).help(help));
        }
        Unit {
            node,
            count: nodes[node].size[Kind::Binding],
            leaf,
            set: slot.map_or(set, |slot| slot.set),
            binding: slot.map(|slot| slot.binding),
            counter: explicit_number(&declared.annotations, Attr::VkCounterBinding, diagnostics),
        }
    }
}

fn attachment_index(node: &Node, diagnostics: &Diagnostics) -> u32 {
    let index = explicit_number(&node.declared.annotations, Attr::VkInputAttachmentIndex, diagnostics);
    let (name, span) = (&node.declared.name, node.declared.span);
    match (index, node.size[Kind::Attachment] > 0) {
        (None, true) => {
            let message = format!(
                "the subpass input `{name}` has no `[[vk::input_attachment_index]]`, so it reads depth or stencil"
            );
            diagnostics.warning(codes::MISSING_ATTACHMENT_INDEX, span, message);
        }
        (Some(_), false) => {
            let message = format!("`{name}` has an attachment index, but it is not a subpass input");
            diagnostics.error(codes::MISPLACED_ATTRIBUTE, span, message);
        }
        _ => {}
    }
    index.unwrap_or(0)
}
