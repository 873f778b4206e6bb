//! Makes the bound variables, each when it is first needed.

use rustc_hash::FxHashMap;
use verlan_base::options::{Convention, MatrixOrder, Slot, Target};
use verlan_base::{Attr, Options};
use verlan_ir::module::Decoration;
use verlan_ir::types::{Access, BufferKind, Field, LayoutRules, Length, MemoryLayout, Pointer, Struct};
use verlan_ir::{Annotations, Global, GlobalId, Module, Space, Type, TypeKind};

use super::user_type;
use crate::binding::tree::{Binding, Declared, Descriptor, Late, Node, NodeId, has_counter, is_untyped};
use crate::binding::{Bindings, format};
use crate::target::is_vulkan;

/// A way to see a descriptor. Each is a variable of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// As it is declared.
    Whole,
    /// A byte address buffer as an array of this element.
    Elements(Type),
    Counter,
}

pub struct Variables<'a> {
    bindings: &'a Bindings,
    options: &'a Options,
    /// By node, host and view.
    made: FxHashMap<(NodeId, Option<NodeId>, View), GlobalId>,
    /// The variables of each node, counters apart.
    views: FxHashMap<NodeId, Vec<GlobalId>>,
    /// By content, order, space and whether it is read-only.
    blocks: FxHashMap<(Type, MatrixOrder, Space, bool), Type>,
    late: Vec<(Late, GlobalId)>,
    atomic_textures: Vec<Type>,
}

impl<'a> Variables<'a> {
    pub fn new(module: &Module, bindings: &'a Bindings, options: &'a Options) -> Self {
        let mut atomic_textures = Vec::new();
        let is_storage_image =
            |node: &Node| matches!(module.types[node.declared.ty], TypeKind::Texture(it) if it.access != Access::Read);
        let has_storage_images = bindings.nodes.items().iter().any(is_storage_image);
        for function in module.functions.items().iter().filter(|_| has_storage_images) {
            let pointers = function.walk().filter(|&inst| function.insts[inst].op == verlan_ir::Op::TexelPointer);
            atomic_textures.extend(pointers.map(|inst| module.type_of(function, function.operands(inst)[0])));
        }
        let (made, views, blocks, late) = Default::default();
        Variables { bindings, options, made, views, blocks, late, atomic_textures }
    }

    /// `host` is the untyped descriptor that gives its name, its arrays and its binding, if there is one.
    pub fn get(
        &mut self,
        module: &mut Module,
        node: NodeId,
        host: Option<NodeId>,
        descriptor: &Descriptor,
        view: View,
    ) -> GlobalId {
        if let Some(&known) = self.made.get(&(node, host, view)) {
            return known;
        }
        let owner = &self.bindings.nodes[host.unwrap_or(node)];
        let declared = &Declared { ty: self.bindings.nodes[node].declared.ty, ..owner.declared.clone() };
        let Descriptor { binding, counter, .. } = *owner.descriptor().unwrap_or(descriptor);
        let (mut global, binding) = match view {
            View::Counter => (self.counter(module, declared), counter),
            _ => (self.variable(module, declared, descriptor, view, host.is_some() || self.is_in_heap(node)), binding),
        };
        if let Some(Binding::At(slot)) = binding {
            global.decorations.push(Decoration::Binding(slot));
        }
        let global = module.globals.push(global);
        if let Some(Binding::Late(late)) = binding {
            self.late.push((late, global));
        }
        if view != View::Counter {
            self.views.entry(node).or_default().push(global);
        }
        self.made.insert((node, host, view), global);
        global
    }

    /// Whether a `DescriptorHandle` stands for this. DXC gives the entries of its heaps a format like any other.
    fn is_in_heap(&self, node: NodeId) -> bool {
        let mut heaps = self.bindings.heaps.parameters.iter();
        self.options.convention == Convention::Slangc
            && heaps.any(|heap| self.bindings.nodes[heap.node].children() == [node])
    }

    /// Makes a variable for every descriptor, and keeps them all in every entry point.
    pub fn preserve_all(&mut self, module: &mut Module) {
        let mut kept = Vec::new();
        for (id, node) in self.bindings.nodes.iter() {
            let Some(descriptor) =
                node.descriptor().filter(|it| it.binding.is_some() && !is_untyped(module, node.declared.ty))
            else {
                continue;
            };
            kept.push(match self.views.get(&id) {
                Some(views) => views[0],
                None => self.get(module, id, None, descriptor, View::Whole),
            });
            if has_counter(module, node.declared.ty) || self.made.contains_key(&(id, None, View::Counter)) {
                kept.push(self.get(module, id, None, descriptor, View::Counter));
            }
        }
        module.entry_points.iter_mut().for_each(|entry| entry.kept.extend(&kept));
    }

    /// Adds the decorations that depend on which variables exist.
    pub fn finish(self, module: &mut Module) {
        for (&node, views) in &self.views {
            let counter = self
                .made
                .get(&(node, None, View::Counter))
                .filter(|_| self.options.spirv.reflection_decorations || self.options.target == Target::Hlsl);
            for &view in views {
                let decorations = &mut module.globals[view].decorations;
                if views.len() > 1 && !decorations.contains(&Decoration::ReadOnly) {
                    decorations.push(Decoration::Aliased);
                }
                decorations.extend(counter.map(|&counter| Decoration::Counter(counter)));
            }
        }

        let reserved = self.bindings.reserved.iter().map(|&late| (late, None));
        let mut due: Vec<_> = self.late.iter().map(|&(late, global)| (late, Some(global))).chain(reserved).collect();
        due.sort_by_key(|(late, _)| match late {
            Late::Counter { .. } => 0,
            Late::ResourceHeap => 1,
            Late::SamplerHeap => 2,
            Late::CounterHeap => 3,
        });
        let mut taken = self.bindings.taken.clone();
        let mut slots = FxHashMap::default();
        for (late, global) in due {
            let set = if let Late::Counter { set, .. } = late { set } else { self.options.bindings.default_space };
            let next = || Slot { set, binding: taken.entry(set).or_default().take_next(0, 1) };
            let slot = *slots.entry(late).or_insert_with(next);
            if let Some(global) = global {
                module.globals[global].decorations.push(Decoration::Binding(slot));
            }
        }
    }

    fn variable(
        &mut self,
        module: &mut Module,
        declared: &Declared,
        descriptor: &Descriptor,
        view: View,
        is_untyped: bool,
    ) -> Global {
        let annotations = &declared.annotations;
        let order = descriptor.layout.map_or(declared.order, |layout| layout.order);
        let (ty, access) = match (module.types[declared.ty], descriptor.content) {
            (_, Some(content)) => {
                let block = self.block(module, self.bindings.nodes[content].declared.ty, order, descriptor.space, true);
                (block, Some(Access::Read).filter(|_| descriptor.space == Space::Storage))
            }
            (TypeKind::Buffer(buffer), _) => {
                let element = match view {
                    View::Elements(element) => element,
                    _ if buffer.kind == BufferKind::ByteAddress => Type::U32,
                    _ => buffer.element,
                };
                let array = module.types.array(element, Length::Unbounded);
                (self.block(module, array, order, Space::Storage, buffer.access == Access::Read), Some(buffer.access))
            }
            (TypeKind::Texture(mut texture), _) => {
                // An untyped descriptor may hold a view of any format, so only an atomic operation implies one.
                let is_atomic = self.atomic_textures.contains(&declared.ty);
                if !is_untyped || annotations.has(Attr::Format) || is_atomic {
                    texture.format = format::of(module, texture, annotations, self.options);
                }
                if is_atomic && texture.format == 0 && texture.texel == Type::F32 {
                    texture.format = spirv::ImageFormat::R32f as u8;
                }
                texture.is_combined |= is_vulkan(self.options.target) && annotations.has(Attr::VkCombinedImageSampler);
                let access = Some(texture.access).filter(|&access| access != Access::Read);
                (module.types.intern(TypeKind::Texture(texture)), access)
            }
            _ => (declared.ty, None),
        };
        let mut global = bound(module, declared, &declared.name, ty, descriptor.space, descriptor.layout);
        global.annotations = annotations.clone();
        global.decorations.extend(descriptor.attachment.map(Decoration::InputAttachment));
        if self.options.spirv.reflection_decorations {
            let name = user_type::of(module, declared.ty, declared.is_transparent);
            global.decorations.extend(name.map(|name| Decoration::UserType(name.into())));
        }
        global.decorations.extend(descriptor.sampler.map(Decoration::SamplerBinding));
        if self.options.target == Target::Hlsl {
            global.decorations.push(Decoration::Declared(declared.ty));
        }
        if let Some(access) = access {
            let decorations = [
                (Decoration::ReadOnly, access == Access::Read || annotations.has(Attr::ReadOnly)),
                (Decoration::WriteOnly, access == Access::Write || annotations.has(Attr::WriteOnly)),
                (
                    Decoration::Coherent,
                    annotations.has(Attr::GloballyCoherent) || annotations.has(Attr::ReorderCoherent),
                ),
                (Decoration::RasterizerOrdered, access == Access::RasterizerOrdered),
                (Decoration::Volatile, annotations.has(Attr::Volatile)),
            ];
            global
                .decorations
                .extend(decorations.into_iter().filter_map(|(decoration, wanted)| wanted.then_some(decoration)));
        }
        global
    }

    fn counter(&mut self, module: &mut Module, declared: &Declared) -> Global {
        let layout = MemoryLayout { rules: LayoutRules::Std430, order: MatrixOrder::default() };
        let is_array = self.options.convention == Convention::Slangc && is_vulkan(self.options.target);
        let content = if is_array { module.types.array(Type::I32, Length::Unbounded) } else { Type::I32 };
        let block = self.block(module, content, layout.order, Space::Storage, false);
        bound(module, declared, &format!("counter.var.{}", declared.name), block, Space::Storage, Some(layout))
    }

    /// A struct's block has the same fields, so that tools show them by name. Any other content is the only field.
    fn block(
        &mut self,
        module: &mut Module,
        content: Type,
        order: MatrixOrder,
        space: Space,
        is_read_only: bool,
    ) -> Type {
        *self.blocks.entry((content, order, space, is_read_only)).or_insert_with(|| {
            let definition = module.types.as_struct(content).cloned().unwrap_or_else(|| {
                let (annotations, span) = (Annotations::default(), Default::default());
                let field = Field { name: "data".into(), ty: content, order, is_base: false, annotations, span };
                let name = if is_read_only { "Buffer" } else { "RWBuffer" };
                Struct { name: name.into(), fields: vec![field], ..Struct::default() }
            });
            module.types.add_struct(Struct { is_block: true, ..definition })
        })
    }
}

/// Vulkan has no arrays of arrays of descriptors, so all the arrays around one become a single array.
fn bound(
    module: &mut Module,
    declared: &Declared,
    name: &str,
    ty: Type,
    space: Space,
    layout: Option<MemoryLayout>,
) -> Global {
    let length = declared.lengths.iter().copied().reduce(|outer, inner| match (outer, inner) {
        (Length::Fixed(outer), Length::Fixed(inner)) => Length::Fixed(outer.saturating_mul(inner)),
        _ => Length::Unbounded,
    });
    let pointee = length.map_or(ty, |length| module.types.array(ty, length));
    let pointer = module.types.intern(TypeKind::Pointer(Pointer { pointee, space, layout }));
    Global { order: declared.order, ..Global::new(name, pointer, declared.span) }
}
