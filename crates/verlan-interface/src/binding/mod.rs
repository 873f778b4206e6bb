//! Gives each shader parameter its descriptor set and binding, by slangc's rules or by DXC's.

mod checks;
mod dxc;
pub mod format;
mod heap;
mod slangc;
pub mod tree;
pub mod usage;

use rustc_hash::FxHashMap;
use verlan_base::options::{Convention, Slot, Target};
use verlan_base::{Attr, Diagnostic, Diagnostics, Options, Span};
use verlan_ir::module::Decoration;
use verlan_ir::types::{BufferKind, Field, Struct};
use verlan_ir::{Annotations, GlobalId, Module, Space, Type, TypeKind};

use crate::codes;
use crate::ranges::{Ranges, number_argument};
use crate::stage::Connected;
use crate::target::has_descriptors;
use tree::{
    Binding, Declared, Late, NodeId, Nodes, Shape, TreeBuilder, counter_follows, has_own_sampler, special_space,
};
use usage::{Kind, Position, Usage};

#[derive(Debug, Default)]
pub struct Bindings {
    pub nodes: Nodes,
    pub globals: Scope,
    /// The uniform parameters of each entry point.
    pub entries: Vec<Scope>,
    /// An unbounded array for each type that is taken from a descriptor heap.
    pub heaps: Scope,
    /// An unbound tree for each type that a `__DynamicResource` is cast to.
    pub casts: FxHashMap<Type, NodeId>,
    /// The bindings in use, by set.
    pub taken: FxHashMap<u32, Ranges>,
    /// The late bindings that are due whether or not their uses survive optimisation.
    pub reserved: Vec<Late>,
    /// The set of slangc's descriptor heaps.
    pub bindless_set: u32,
}

/// Parameters whose plain data shares one buffer.
#[derive(Debug, Default)]
pub struct Scope {
    pub parameters: Vec<Parameter>,
    pub block: Option<NodeId>,
}

#[derive(Debug)]
pub struct Parameter {
    pub global: GlobalId,
    pub node: NodeId,
    /// The field of the scope's buffer that holds its plain data.
    pub field: Option<u32>,
    /// For a parameter of an entry point, this is relative to the first.
    pub start: Position,
}

impl Bindings {
    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        [&self.globals, &self.heaps].into_iter().chain(&self.entries)
    }
}

pub fn assign(
    module: &mut Module,
    declared: &[GlobalId],
    stages: &[Connected],
    options: &Options,
    diagnostics: &Diagnostics,
) -> Bindings {
    number_specialization_constants(module, declared, diagnostics);
    let is_dxc = options.convention == Convention::Dxc;
    let globals: Vec<GlobalId> =
        declared.iter().copied().filter(|&id| space_of(module, id) == Space::Parameter).collect();

    let mut trees = TreeBuilder::new(options, diagnostics);
    // One struct of resources makes DXC count the elements of every array.
    let is_struct_of_resources = |&global: &GlobalId| {
        let ty = module.types.innermost(pointee_of(module, global));
        module.types.as_struct(ty).is_some() && trees.holds_resource(module, ty)
    };
    trees.counts_elements = options.target == Target::Hlsl || (is_dxc && globals.iter().any(is_struct_of_resources));

    let mut collector = Collector { module, trees, options, diagnostics };
    let globals = collector.scope(&globals, if is_dxc { "$Globals" } else { "globalParams" }, Space::Uniform);
    collector.trees.is_in_entry_point = true;
    let entries = stages.iter().map(|stage| match stage.stage.is_ray_tracing() {
        _ if is_dxc => collector.scope(&stage.uniforms, "$Params", Space::Uniform),
        true => collector.scope(&stage.uniforms, "entryPointParams", Space::ShaderRecord),
        false => collector.scope(&stage.uniforms, "entryPointParams", Space::PushConstant),
    });
    let entries = entries.collect();
    let untyped = heap::declare(collector.module);
    let heaps = collector.scope(&untyped.arrays, "", Space::Uniform);
    let mut casts = FxHashMap::default();
    for &(ty, span) in &untyped.casts {
        casts.entry(ty).or_insert_with(|| collector.trees.build(collector.module, Declared::new("", ty, span)));
    }

    let TreeBuilder { nodes, mut layouts, .. } = collector.trees;
    for node in nodes.items() {
        if let Some((content, layout)) = node.descriptor().and_then(|block| block.content.zip(block.layout)) {
            layouts.extent(module, nodes[content].declared.ty, layout);
        }
    }
    layouts.report_faults(diagnostics);

    let mut bindings = Bindings { nodes, globals, entries, heaps, casts, ..Bindings::default() };
    checks::check(module, &bindings, options, diagnostics);
    match options.convention {
        _ if !has_descriptors(options.target) => {}
        Convention::Dxc => dxc::assign(module, &mut bindings, options, diagnostics),
        _ => slangc::assign(module, &mut bindings, options, diagnostics),
    }
    heap::assign(module, &mut bindings, &untyped, options);
    bindings
}

pub fn pointee_of(module: &Module, global: GlobalId) -> Type {
    module.types.as_pointer(module.globals[global].pointer).map_or(Type::VOID, |pointer| pointer.pointee)
}

pub fn space_of(module: &Module, global: GlobalId) -> Space {
    module.types.as_pointer(module.globals[global].pointer).map_or(Space::Private, |pointer| pointer.space)
}

struct Collector<'a> {
    module: &'a mut Module,
    trees: TreeBuilder<'a>,
    options: &'a Options,
    diagnostics: &'a Diagnostics,
}

impl Collector<'_> {
    fn scope(&mut self, globals: &[GlobalId], block_name: &str, space: Space) -> Scope {
        let mut scope = Scope::default();
        let mut fields = Vec::new();
        for &global in globals {
            let node = self.parameter(global);
            let field = self.trees.nodes[node].has_data.then_some(fields.len() as u32);
            if field.is_some() {
                let Declared { name, ty, order, annotations, span, .. } = self.trees.nodes[node].declared.clone();
                fields.push(Field { name, ty, order, is_base: false, annotations, span });
            }
            scope.parameters.push(Parameter { global, node, field, start: Position::start_of(0) });
        }
        if let Some(span) = fields.first().map(|first| first.span) {
            let ty =
                self.module.types.add_struct(Struct { name: block_name.into(), fields, span, ..Struct::default() });
            self.trees.separates_classes = self.options.convention == Convention::Slangc;
            scope.block = Some(self.trees.implicit_block(Declared::new(block_name, ty, span), space));
        }
        scope
    }

    fn parameter(&mut self, id: GlobalId) -> NodeId {
        let module = &*self.module;
        let global = &module.globals[id];
        let ty = pointee_of(module, id);
        let mut annotations = global.annotations.clone();
        annotations.0.retain(|annotation| annotation.attr != Attr::VkBinding || self.options.target != Target::Hlsl);
        let declared = Declared {
            order: global.order,
            annotations,
            is_transparent: global.is_transparent,
            ..Declared::new(&global.name, ty, global.span)
        };
        self.trees.separates_classes =
            self.options.convention == Convention::Slangc && !global.annotations.has(Attr::VkBinding);
        let Some(space) = special_space(&global.annotations).filter(|_| has_descriptors(self.options.target)) else {
            return self.trees.build(module, declared);
        };
        match module.types[module.types.innermost(ty)] {
            TypeKind::Buffer(buffer) if buffer.kind == BufferKind::Constant && module.types.innermost(ty) == ty => {
                self.trees.build(module, declared)
            }
            TypeKind::Buffer(_) | TypeKind::Texture(_) | TypeKind::Sampler { .. } => {
                let message =
                    format!("`{}` must be plain data or one constant buffer to have this attribute", global.name);
                self.diagnostics.error(codes::MISPLACED_ATTRIBUTE, global.span, message);
                self.trees.build(module, declared)
            }
            _ => self.trees.wrapped(module, declared, space),
        }
    }
}

/// What `register(..)` says.
#[derive(Clone, Copy)]
struct Register {
    class: Option<char>,
    number: Option<u32>,
    space: Option<u32>,
}

/// The registers that name descriptors, rather than offsets in a buffer.
fn registers(annotations: &Annotations) -> impl Iterator<Item = Register> {
    let number = |value: Option<i64>| value.and_then(|value| u32::try_from(value).ok());
    let registers = annotations.all(Attr::Register).map(move |register| Register {
        class: register.text(0).and_then(|class| class.chars().next()),
        number: number(register.int(1)),
        space: number(register.int(2)),
    });
    registers.filter(|register| register.class.is_none_or(|class| Kind::of_class(class).is_some()))
}

/// What `[[vk::binding]]` says.
fn explicit_slot(annotations: &Annotations, default_set: u32, diagnostics: &Diagnostics) -> Option<Slot> {
    let attribute = annotations.find(Attr::VkBinding)?;
    let binding = number_argument(attribute, 0, diagnostics)?;
    Some(Slot { binding, set: number_argument(attribute, 1, diagnostics).unwrap_or(default_set) })
}

fn explicit_number(annotations: &Annotations, attr: Attr, diagnostics: &Diagnostics) -> Option<u32> {
    number_argument(annotations.find(attr)?, 0, diagnostics)
}

/// A register's slot after `-fvk-t-shift` and its kin. A shift for its own space wins over one for all.
pub fn shifted(options: &Options, class: Option<char>, slot: Slot) -> Slot {
    let shifts = options.bindings.shifts.iter().filter(|shift| Some(shift.class) == class);
    let shift =
        shifts.filter(|shift| shift.space.is_none_or(|space| space == slot.set)).max_by_key(|shift| shift.space);
    Slot { binding: slot.binding.saturating_add_signed(shift.map_or(0, |shift| shift.by)), ..slot }
}

/// Gives each descriptor in a tree its binding, from where the tree starts.
fn settle(module: &Module, nodes: &mut Nodes, id: NodeId, mut start: Position, options: &Options) {
    let node = &mut nodes[id];
    let owns_set = match node.shape {
        Shape::Descriptor(descriptor) => descriptor.owns_set,
        Shape::Array(_) => node.size[Kind::Set] > 0,
        _ => false,
    };
    if owns_set {
        let set = start[Kind::Set].binding;
        Kind::ALL.into_iter().filter(|kind| kind.is_binding()).for_each(|kind| start[kind] = Slot { set, binding: 0 });
    }
    if let Shape::Descriptor(descriptor) = &mut node.shape {
        if let Some(kind) = descriptor.kind.filter(|kind| kind.is_binding()) {
            let slot = shifted(options, kind.class(), start[kind]);
            descriptor.binding = Some(Binding::At(slot));
            let next = Slot { binding: slot.binding.saturating_add(1), ..slot };
            let is_hlsl = options.target == Target::Hlsl;
            if counter_follows(module, node.declared.ty, options) {
                descriptor.counter = Some(Binding::At(next));
            } else if !is_hlsl {
                descriptor.counter.get_or_insert(Binding::Late(Late::Counter { of: id, set: slot.set }));
            }
            if has_own_sampler(module, node.declared.ty, options) {
                descriptor.sampler = Some(if is_hlsl { start[Kind::RegisterS] } else { next });
            }
        }
        let is_numbered =
            options.convention == Convention::Slangc || node.declared.annotations.has(Attr::VkInputAttachmentIndex);
        let is_attachment = descriptor.content.is_none() && node.size[Kind::Attachment] > 0;
        descriptor.attachment = (is_numbered && is_attachment).then_some(start[Kind::Attachment].binding);
    }
    for index in 0..nodes[id].children().len() {
        let child = nodes[id].children()[index];
        if nodes[child].size != Usage::default() {
            settle(module, nodes, child, start + nodes[child].offset, options);
        }
    }
}

fn number_specialization_constants(module: &mut Module, declared: &[GlobalId], diagnostics: &Diagnostics) {
    let is_settable =
        |&id: &GlobalId| space_of(module, id) == Space::Specialization && module.globals[id].derivation.is_none();
    let explicit =
        |id: GlobalId| (id, explicit_number(&module.globals[id].annotations, Attr::VkConstantId, diagnostics));
    let constants: Vec<_> = declared.iter().copied().filter(is_settable).map(explicit).collect();

    let mut taken = Ranges::default();
    let mut owners: FxHashMap<u32, Span> = FxHashMap::default();
    for (global, number) in constants.iter().filter_map(|&(global, number)| Some((global, number?))) {
        let span = module.globals[global].span;
        taken.take(number, 1);
        if let Some(earlier) = owners.insert(number, span) {
            let message = format!("another specialisation constant has the id {number}");
            diagnostics
                .report(Diagnostic::warning(codes::DUPLICATE_CONSTANT_ID, span, message).note(earlier, "this one"));
        }
    }
    for (global, number) in constants {
        let number = number.unwrap_or_else(|| taken.take_next(0, 1));
        module.globals[global].decorations.push(Decoration::SpecializationId(number));
    }
}
