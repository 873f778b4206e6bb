//! slangc's order: explicit bindings, the buffer of loose data, other globals, and then each entry point's parameters.

use rustc_hash::FxHashMap;
use verlan_base::options::{Slot, Target};
use verlan_base::{Attr, Diagnostic, Diagnostics, Options};
use verlan_ir::{Module, TypeKind};

use super::tree::{Binding, Declared, Node, Nodes, Shape, special_space};
use super::usage::{Kind, PerKind, Position, Usage};
use super::{Bindings, Register, Scope, explicit_number, explicit_slot, registers, settle};
use crate::codes;
use crate::ranges::Ranges;
use crate::target::is_vulkan;

/// The starts that the source gives.
type Explicit = PerKind<Option<Slot>>;

#[derive(Default)]
struct Allocator {
    /// By kind and, for bindings, by set.
    taken: FxHashMap<(Kind, u32), Ranges>,
}

pub fn assign(module: &Module, bindings: &mut Bindings, options: &Options, diagnostics: &Diagnostics) {
    let Bindings { nodes, globals, entries, .. } = bindings;
    let mut allocator = Allocator::default();
    let mut reserve = |scope: &Scope, is_global: bool| -> Vec<Explicit> {
        let parameters = scope.parameters.iter().map(|parameter| &nodes[parameter.node]);
        parameters
            .map(|node| {
                let registers = heeded_registers(module, node, is_global, options, diagnostics);
                allocator.reserve(node, &registers, options, diagnostics)
            })
            .collect()
    };
    let explicit = reserve(globals, true);
    let explicit_in_entries: Vec<_> = entries.iter().map(|scope| reserve(scope, false)).collect();

    let mut block_start = Explicit::default();
    if let (Some(block), Some(slot)) = (globals.block, options.bindings.globals) {
        nodes[block].size = Usage::of(Kind::Binding, 1);
        if let Shape::Descriptor(descriptor) = &mut nodes[block].shape {
            descriptor.kind = Some(Kind::Binding);
        }
        block_start[Kind::Binding] = Some(slot);
        allocator.take(Kind::Binding, slot, 1);
    }

    let needs_set = |scope: &Scope, explicit: &[Explicit]| {
        let mut parameters = scope.parameters.iter().zip(explicit);
        parameters.any(|(parameter, explicit)| implicit_part(nodes[parameter.node].size, explicit).has_bindings())
    };
    let needs_default_set = (globals.block.is_some() && options.bindings.globals.is_none())
        || entries.iter().filter_map(|scope| scope.block).any(|block| nodes[block].size.has_bindings())
        || needs_set(globals, &explicit)
        || entries.iter().zip(&explicit_in_entries).any(|(scope, explicit)| needs_set(scope, explicit));
    if needs_default_set {
        allocator.ranges(Kind::Set, 0).take(0, 1);
    }

    if let Some(block) = globals.block {
        let start = allocator.complete(nodes[block].size, &block_start);
        settle(module, nodes, block, start, options);
    }
    for (parameter, explicit) in globals.parameters.iter_mut().zip(&explicit) {
        parameter.start = allocator.complete(nodes[parameter.node].size, explicit);
        settle(module, nodes, parameter.node, parameter.start, options);
    }
    for (scope, explicit) in entries.iter_mut().zip(&explicit_in_entries) {
        assign_entry_point(module, nodes, scope, explicit, &mut allocator, options);
    }

    bindings.bindless_set = allocator.ranges(Kind::Set, 0).first_free(options.bindings.bindless_space.unwrap_or(0), 1);
    let mut owners: FxHashMap<Slot, (Option<Kind>, &Node)> = FxHashMap::default();
    for (node, descriptor) in bindings.nodes.items().iter().filter_map(|node| Some((node, node.descriptor()?))) {
        for binding in [descriptor.binding, descriptor.counter] {
            let Some(Binding::At(slot)) = binding else { continue };
            bindings.taken.entry(slot.set).or_default().take(slot.binding, 1);
            let &mut (kind, owner) = owners.entry(slot).or_insert((descriptor.kind, node));
            if kind != descriptor.kind && options.target != Target::Hlsl {
                report_shift_conflict(slot, node, owner, diagnostics);
            }
        }
    }
}

/// For Vulkan, slangc takes a register as a binding only in the plainest cases.
fn heeded_registers(
    module: &Module,
    node: &Node,
    is_global: bool,
    options: &Options,
    diagnostics: &Diagnostics,
) -> Vec<Register> {
    let Declared { annotations, name, span, ty, .. } = &node.declared;
    let mut registers: Vec<Register> = registers(annotations).collect();
    if !is_vulkan(options.target) || annotations.has(Attr::VkBinding) || special_space(annotations).is_some() {
        return registers;
    }
    let Some(&first) = registers.first() else { return registers };
    let shifts = &options.bindings.shifts;
    let space = first.space.unwrap_or(0);
    let is_shifted = shifts.iter().any(|it| Some(it.class) == first.class && it.space.is_none_or(|it| it == space));
    let (heeded, reason) = match first.class {
        _ if !is_global => (0, "it is a parameter of an entry point"),
        _ if matches!(module.types[*ty], TypeKind::Texture(texture) if texture.is_combined) => {
            (0, "a combined sampler is in no class of registers")
        }
        None => (0, "it has no number"),
        Some(_) if !shifts.is_empty() && node.size.is_only_sets() => (0, "registers are shifted"),
        Some(_) if !shifts.is_empty() && !is_shifted => (0, "there are shifts, but none for its class and space"),
        Some(_) if registers.len() > 1 => (1, "only the first counts"),
        Some(_) => return registers,
    };
    let message = format!("a register of `{name}` is ignored, as in slangc: {reason}");
    diagnostics.report(Diagnostic::warning(codes::IGNORED_REGISTER, *span, message).help("use `[[vk::binding]]`"));
    registers.truncate(heeded);
    registers
}

/// Classes of registers are numbered apart, so too small a shift makes them meet.
fn report_shift_conflict(Slot { set, binding }: Slot, node: &Node, owner: &Node, diagnostics: &Diagnostics) {
    let message = format!(
        "the register shifts put `{}` and `{}` both at binding {binding} of set {set}",
        node.declared.name, owner.declared.name
    );
    diagnostics.report(
        Diagnostic::warning(codes::SHIFT_CONFLICT, node.declared.span, message)
            .note(owner.declared.span, "this is the other"),
    );
}

/// The parameters of an entry point are bound in one run, like the fields of a struct.
fn assign_entry_point(
    module: &Module,
    nodes: &mut Nodes,
    scope: &mut Scope,
    explicit: &[Explicit],
    allocator: &mut Allocator,
    options: &Options,
) {
    let sizes = scope.parameters.iter().zip(explicit);
    let sizes: Vec<Usage> =
        sizes.map(|(parameter, explicit)| implicit_part(nodes[parameter.node].size, explicit)).collect();
    let mut offset = scope.block.map_or_else(Usage::default, |block| nodes[block].size);
    let start = allocator.complete(sizes.iter().fold(offset, |sum, &size| sum + size), &Explicit::default());
    // slangc reflects them as offsets into the run, unless one is placed by hand.
    let is_relative = explicit.iter().all(|explicit| *explicit == Explicit::default());
    if let Some(block) = scope.block {
        settle(module, nodes, block, start, options);
    }
    for ((parameter, explicit), size) in scope.parameters.iter_mut().zip(explicit).zip(sizes) {
        parameter.start = overridden(if is_relative { Position::start_of(0) } else { start } + offset, explicit);
        settle(module, nodes, parameter.node, overridden(start + offset, explicit), options);
        offset = offset + size;
    }
}

fn implicit_part(mut size: Usage, explicit: &Explicit) -> Usage {
    size.kinds().filter(|&kind| explicit[kind].is_some()).for_each(|kind| size[kind] = 0);
    size
}

fn overridden(mut start: Position, explicit: &Explicit) -> Position {
    Kind::ALL.into_iter().for_each(|kind| start[kind] = explicit[kind].unwrap_or(start[kind]));
    start
}

impl Allocator {
    fn ranges(&mut self, kind: Kind, set: u32) -> &mut Ranges {
        self.taken.entry((kind, if kind.is_binding() { set } else { 0 })).or_default()
    }

    fn take(&mut self, kind: Kind, slot: Slot, count: u32) -> bool {
        if kind.is_binding() {
            self.ranges(Kind::Set, 0).take(slot.set, 1);
        }
        self.ranges(kind, slot.set).take(slot.binding, count)
    }

    /// Takes what the source gives a parameter.
    fn reserve(
        &mut self,
        node: &Node,
        registers: &[Register],
        options: &Options,
        diagnostics: &Diagnostics,
    ) -> Explicit {
        let annotations = &node.declared.annotations;
        let mut explicit = Explicit::default();
        let mut set = None;
        if let Some(slot) = explicit_slot(annotations, 0, diagnostics) {
            explicit[Kind::Binding] = Some(slot);
            set = Some(slot.set).filter(|_| node.size[Kind::Binding] == 0);
        } else {
            for register in registers {
                let space = register.space.unwrap_or(0);
                let Some(binding) = register.number.filter(|_| space == 0 || !node.size.is_only_sets()) else {
                    set = Some(space);
                    continue;
                };
                // A combined texture is in no class, so the registers of a class that is numbered apart pass it by.
                let is_shifted = options.bindings.shifts.iter().any(|shift| Some(shift.class) == register.class);
                let kind = register.class.and_then(Kind::of_class).filter(|&kind| is_shifted || node.size[kind] > 0);
                explicit[kind.unwrap_or(Kind::Binding)].get_or_insert(Slot { set: space, binding });
            }
        }
        let numbered = |binding| Slot { set: 0, binding };
        explicit[Kind::Set] = set.map(numbered);
        explicit[Kind::Attachment] =
            explicit_number(annotations, Attr::VkInputAttachmentIndex, diagnostics).map(numbered);

        for kind in node.size.kinds() {
            let Some(slot) = explicit[kind] else { continue };
            if !self.take(kind, slot, node.size[kind]) && kind.is_binding() {
                let (name, Slot { set, binding }) = (&node.declared.name, slot);
                let message = format!("`{name}` shares binding {binding} of set {set} with another parameter");
                diagnostics.warning(codes::OVERLAPPING_BINDINGS, node.declared.span, message);
            }
        }
        explicit
    }

    /// Finds room for what the source does not place.
    fn complete(&mut self, size: Usage, explicit: &Explicit) -> Position {
        let mut start = Position::start_of(0);
        for kind in implicit_part(size, explicit).kinds() {
            start[kind].binding = self.ranges(kind, 0).take_next(0, size[kind]);
        }
        overridden(start, explicit)
    }
}
