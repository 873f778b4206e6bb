//! The parts of each shader parameter, down to its descriptors, and how many bindings each part takes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::options::{BufferLayout, Convention, MatrixOrder, Slot, Target};
use verlan_base::{Attr, Code, Diagnostic, Diagnostics, IdVec, Options, Span, define_id};
use verlan_ir::layout::Layouts;
use verlan_ir::types::{Access, Buffer, BufferKind, Field, LayoutRules, Length, MemoryLayout, TextureShape};
use verlan_ir::{Annotations, Module, Space, Type, TypeKind};

use super::usage::{Kind, Usage};
use crate::codes;
use crate::target::{has_descriptors, is_vulkan};

define_id!(pub struct NodeId);

pub type Nodes = IdVec<NodeId, Node>;

/// The most parts that the parameters of one program may be split into.
const MAX_NODES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Node {
    pub declared: Declared,
    pub shape: Shape,
    /// Whether it has plain data that lies in the buffer around it.
    pub has_data: bool,
    pub offset: Usage,
    pub size: Usage,
}

/// What the source says of a part of a parameter.
#[derive(Clone, Debug)]
pub struct Declared {
    /// The whole path from the parameter.
    pub name: Box<str>,
    pub ty: Type,
    pub order: MatrixOrder,
    /// Its own, then those of the parts around it that reach inwards.
    pub annotations: Annotations,
    /// Of the arrays around it, outermost first. A descriptor inside them is an array over them all.
    pub lengths: SmallVec<[Length; 2]>,
    /// A `cbuffer` or `tbuffer` declaration.
    pub is_transparent: bool,
    /// The struct that it is a field of.
    pub owner: Span,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// No resource is inside.
    Data,
    Struct(Vec<NodeId>),
    Array(NodeId),
    /// An array whose elements are bound one by one.
    Elements(Vec<NodeId>),
    Descriptor(Descriptor),
}

/// A texture, sampler or buffer; also a block of push constants or a shader record.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    /// What it takes one of. A constant buffer with no data may take nothing.
    pub kind: Option<Kind>,
    /// Its class of Direct3D registers.
    pub class: char,
    pub space: Space,
    pub layout: Option<MemoryLayout>,
    /// What a constant buffer or a parameter block holds.
    pub content: Option<NodeId>,
    /// A parameter block that starts a set.
    pub owns_set: bool,
    pub binding: Option<Binding>,
    pub counter: Option<Binding>,
    pub attachment: Option<u32>,
    /// Of a combined texture, on a target that binds its sampler apart.
    pub sampler: Option<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    At(Slot),
    Late(Late),
}

/// A binding that exists only if it is used. These take the first free numbers, in the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Late {
    Counter { of: NodeId, set: u32 },
    ResourceHeap,
    SamplerHeap,
    CounterHeap,
}

impl Node {
    pub fn descriptor(&self) -> Option<&Descriptor> {
        match &self.shape {
            Shape::Descriptor(descriptor) => Some(descriptor),
            _ => None,
        }
    }

    /// Whether it is a buffer that the source does not write as one.
    pub fn is_wrapped(&self, module: &Module) -> bool {
        self.descriptor().is_some_and(|descriptor| descriptor.content.is_some())
            && !matches!(module.types[self.declared.ty], TypeKind::Buffer(_))
    }

    pub fn children(&self) -> &[NodeId] {
        match &self.shape {
            Shape::Data => &[],
            Shape::Struct(children) | Shape::Elements(children) => children,
            Shape::Array(element) => std::slice::from_ref(element),
            Shape::Descriptor(descriptor) => descriptor.content.as_slice(),
        }
    }
}

impl Declared {
    pub fn new(name: &str, ty: Type, span: Span) -> Declared {
        let (order, annotations, lengths) = Default::default();
        Declared { name: name.into(), ty, order, annotations, lengths, is_transparent: false, owner: Span::NONE, span }
    }

    fn field(&self, owner: Span, field: &Field) -> Declared {
        let reaches_inwards = |attr| matches!(attr, Attr::GloballyCoherent | Attr::Volatile | Attr::Format);
        let inherited = self.annotations.0.iter().filter(|annotation| reaches_inwards(annotation.attr));
        Declared {
            name: if self.name.is_empty() {
                field.name.clone()
            } else {
                format!("{}.{}", self.name, field.name).into()
            },
            ty: field.ty,
            order: field.order,
            annotations: Annotations(field.annotations.0.iter().chain(inherited).cloned().collect()),
            lengths: self.lengths.clone(),
            is_transparent: false,
            owner,
            span: field.span.or(self.span),
        }
    }
}

/// Whether a buffer always comes with a counter.
pub fn has_counter(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeKind::Buffer(Buffer { kind: BufferKind::Append | BufferKind::Consume, .. }))
}

/// Whether a buffer's counter takes the binding after its own.
pub fn counter_follows(module: &Module, ty: Type, options: &Options) -> bool {
    options.convention == Convention::Slangc && options.target != Target::Hlsl && has_counter(module, ty)
}

/// Whether this is a combined texture whose sampler the target binds apart.
pub fn has_own_sampler(module: &Module, ty: Type, options: &Options) -> bool {
    !is_vulkan(options.target) && matches!(module.types[ty], TypeKind::Texture(texture) if texture.is_combined)
}

/// Whether this is `__DynamicResource`, which the library spells as a SPIR-V type with no opcode.
pub fn is_untyped(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeKind::Spirv(id) if module.types.spirv[id].opcode == 0)
}

pub struct TreeBuilder<'a> {
    pub nodes: Nodes,
    pub layouts: Layouts,
    /// Whether each element of an array of descriptors uses up a binding, as it does a register.
    pub counts_elements: bool,
    /// Whether the classes of registers that have a shift are numbered apart.
    pub separates_classes: bool,
    pub is_in_entry_point: bool,
    is_in_struct: bool,
    options: &'a Options,
    diagnostics: &'a Diagnostics,
    holds_resource: FxHashMap<Type, bool>,
    /// Only says what is empty. Its faults are dropped, since they may be none under the buffer's own rules.
    sizes: Layouts,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(options: &'a Options, diagnostics: &'a Diagnostics) -> Self {
        TreeBuilder {
            nodes: Nodes::default(),
            layouts: Layouts::new(options.convention),
            counts_elements: false,
            separates_classes: false,
            is_in_entry_point: false,
            is_in_struct: false,
            options,
            diagnostics,
            holds_resource: FxHashMap::default(),
            sizes: Layouts::new(options.convention),
        }
    }

    pub fn holds_resource(&mut self, module: &Module, ty: Type) -> bool {
        match module.types[module.types.innermost(ty)] {
            TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::Buffer(_) => true,
            TypeKind::AccelerationStructure => true,
            TypeKind::Spirv(id) => module.types.spirv[id].layout.is_none(),
            TypeKind::Struct(id) => self.holds_resource.get(&ty).copied().unwrap_or_else(|| {
                let holds = module.types.structs[id].fields.iter().any(|field| self.holds_resource(module, field.ty));
                self.holds_resource.insert(ty, holds);
                holds
            }),
            _ => false,
        }
    }

    pub fn build(&mut self, module: &Module, declared: Declared) -> NodeId {
        if self.nodes.len() == MAX_NODES {
            let message = format!("the shader parameters have more than {MAX_NODES} separate parts");
            self.diagnostics.error(Code::LIMIT, declared.span, message);
        }
        if self.nodes.len() >= MAX_NODES || !self.holds_resource(module, declared.ty) {
            let layout = MemoryLayout { rules: LayoutRules::Scalar, order: declared.order };
            let size = self.sizes.extent(module, module.types.innermost(declared.ty), layout).size;
            return self.add(declared, Shape::Data, size > 0, Usage::default());
        }
        match module.types[declared.ty] {
            TypeKind::Struct(id) => {
                let fields = module.types.structs[id].fields.iter();
                let was_in_struct = std::mem::replace(&mut self.is_in_struct, !declared.is_transparent);
                let fields: Vec<NodeId> = fields
                    .map(|field| self.build(module, declared.field(module.types.structs[id].span, field)))
                    .collect();
                self.is_in_struct = was_in_struct;
                let (size, has_data) = self.line_up(&fields);
                self.add(declared, Shape::Struct(fields), has_data, size)
            }
            TypeKind::Array(element, length) => self.array(module, declared, element, length),
            TypeKind::Buffer(buffer) => self.buffer(module, declared, buffer),
            other => {
                let class = match other {
                    TypeKind::Sampler { .. } => 's',
                    TypeKind::Texture(texture) => class_of(texture.access),
                    _ => 't',
                };
                let mut descriptor = self.descriptor(class, Space::Handle, None);
                let is_subpass = matches!(other, TypeKind::Texture(texture) if texture.shape == TextureShape::Subpass);
                let has_no_class = match other {
                    TypeKind::Texture(texture) => texture.is_combined,
                    other => matches!(other, TypeKind::Spirv(_)),
                };
                if (is_subpass || has_no_class) && self.options.target != Target::Hlsl {
                    descriptor.kind = Some(Kind::Binding);
                }
                let mut size = Usage::of(Kind::Attachment, is_subpass.into());
                size[descriptor.kind.unwrap_or(Kind::Binding)] = 1;
                if has_own_sampler(module, declared.ty, self.options) {
                    size[self.descriptor('s', Space::Handle, None).kind.unwrap_or(Kind::Binding)] += 1;
                }
                self.add(declared, Shape::Descriptor(descriptor), false, size)
            }
        }
    }

    /// The buffer around plain data that the source declares without one.
    pub fn implicit_block(&mut self, declared: Declared, space: Space) -> NodeId {
        let content = self.add(declared.clone(), Shape::Data, true, Usage::default());
        // slangc lays out an entry point's parameters as std430 where a declared block would follow Direct3D or std140.
        let is_std430 = space != Space::Uniform
            && is_vulkan(self.options.target)
            && !matches!(self.options.layout.buffers, BufferLayout::Scalar | BufferLayout::C);
        let rules = is_std430.then_some(LayoutRules::Std430);
        self.block(declared, content, BufferKind::Constant, space, rules)
    }

    /// A push constant or shader record whose type is not a buffer.
    pub fn wrapped(&mut self, module: &Module, declared: Declared, space: Space) -> NodeId {
        let content = self.build(module, declared.clone());
        self.block(declared, content, BufferKind::Constant, space, None)
    }

    /// Puts parts one after another, and gives their total size and whether any has plain data.
    pub fn line_up(&mut self, parts: &[NodeId]) -> (Usage, bool) {
        let (mut size, mut has_data) = (Usage::default(), false);
        for &part in parts {
            let part = &mut self.nodes[part];
            part.offset = size;
            size = size + part.size;
            has_data |= part.has_data;
        }
        (size, has_data)
    }

    fn add(&mut self, declared: Declared, shape: Shape, mut has_data: bool, mut size: Usage) -> NodeId {
        // Without descriptors, a resource is data like any other.
        if !has_descriptors(self.options.target) {
            (has_data, size) = (has_data || !matches!(shape, Shape::Data), Usage::default());
        }
        self.nodes.push(Node { declared, shape, has_data, offset: Usage::default(), size })
    }

    fn array(&mut self, module: &Module, declared: Declared, element: Type, length: Length) -> NodeId {
        let is_dxc = self.options.convention == Convention::Dxc;
        let is_split = match module.types[module.types.innermost(element)] {
            TypeKind::Buffer(buffer) if buffer.kind == BufferKind::ParameterBlock => true,
            TypeKind::Struct(_) => is_dxc,
            _ => is_dxc && self.options.bindings.flatten_resource_arrays && !self.is_in_struct,
        };
        let mut inner = Declared { ty: element, ..declared.clone() };
        if let (true, Length::Fixed(count)) = (is_split, length) {
            let named = |index| Declared { name: format!("{}[{index}]", declared.name).into(), ..inner.clone() };
            let mut elements = Vec::new();
            while elements.len() < count as usize && self.nodes.len() <= MAX_NODES {
                elements.push(self.build(module, named(elements.len())));
            }
            let (size, has_data) = self.line_up(&elements);
            return self.add(declared, Shape::Elements(elements), has_data, size);
        }
        if !inner.lengths.is_empty() && !matches!(length, Length::Fixed(_)) {
            let message = format!("only the outermost array around `{}` may have no fixed length", declared.name);
            self.diagnostics.error(codes::BAD_RESOURCE_ARRAY, declared.span, message);
        }
        inner.lengths.push(length);
        let element = self.build(module, inner);
        let Node { mut size, has_data, .. } = self.nodes[element];
        if size[Kind::Set] > 0 && has_descriptors(self.options.target) {
            let message = "an array of parameter blocks needs a fixed length, and cannot be an array of structs";
            self.diagnostics.error(codes::BAD_RESOURCE_ARRAY, declared.span, message);
        }
        for kind in size.kinds() {
            match length {
                Length::Fixed(count) if !kind.is_binding() || self.counts_elements => {
                    size[kind] = size[kind].saturating_mul(count)
                }
                Length::Unbounded if kind == Kind::Attachment || self.options.target == Target::Hlsl => {
                    size[kind] = u32::MAX
                }
                _ => {}
            }
        }
        // It would take all the registers that follow, so it gets a space to itself.
        if self.options.target == Target::Hlsl
            && length == Length::Unbounded
            && !declared.annotations.has(Attr::Register)
        {
            size = Usage::of(Kind::Set, 1);
        }
        self.add(declared, Shape::Array(element), has_data, size)
    }

    fn buffer(&mut self, module: &Module, declared: Declared, buffer: Buffer) -> NodeId {
        if matches!(buffer.kind, BufferKind::Constant | BufferKind::Texture | BufferKind::ParameterBlock) {
            let space = match buffer.kind {
                BufferKind::Texture => Space::Storage,
                _ => special_space(&declared.annotations).unwrap_or(Space::Uniform),
            };
            // A set of its own has no registers to shift.
            let separates_classes = self.separates_classes;
            self.separates_classes &= buffer.kind != BufferKind::ParameterBlock;
            let content = self.build(module, Declared { ty: buffer.element, order: buffer.order, ..declared.clone() });
            let block = if space == Space::PushConstant && self.is_in_entry_point {
                // slangc binds it as any other constant buffer, but lays it out as it is marked.
                let rules = buffer.rules.unwrap_or_else(|| default_rules(self.options, space, buffer.kind));
                self.block(declared, content, buffer.kind, Space::Uniform, Some(rules))
            } else {
                self.block(declared, content, buffer.kind, space, buffer.rules)
            };
            self.separates_classes = separates_classes;
            return block;
        }
        let rules = buffer.rules.unwrap_or_else(|| default_rules(self.options, Space::Storage, buffer.kind));
        let layout = MemoryLayout { rules, order: buffer.order };
        self.layouts.extent(module, buffer.element, layout);
        if has_descriptors(self.options.target) && self.holds_resource(module, buffer.element) {
            let message = format!("the elements of `{}` hold a resource, which memory cannot", declared.name);
            let error = Diagnostic::error(codes::BAD_BUFFER_CONTENT, declared.owner.or(declared.span), message);
            self.diagnostics.report(if declared.owner.is_user() {
                error.note(declared.span, "this is the buffer")
            } else {
                error
            });
        }
        let descriptor = self.descriptor(class_of(buffer.access), Space::Storage, Some(layout));
        let counter_follows = counter_follows(module, declared.ty, self.options);
        let size = Usage::of(descriptor.kind.unwrap_or(Kind::Binding), 1 + u32::from(counter_follows));
        self.add(declared, Shape::Descriptor(descriptor), false, size)
    }

    fn block(
        &mut self,
        declared: Declared,
        content: NodeId,
        kind: BufferKind,
        space: Space,
        rules: Option<LayoutRules>,
    ) -> NodeId {
        let inside = &self.nodes[content];
        let space = if is_vulkan(self.options.target) || space == Space::Storage { space } else { Space::Uniform };
        let rules = rules.unwrap_or_else(|| default_rules(self.options, space, kind));
        let layout = MemoryLayout { rules, order: inside.declared.order };
        let mut descriptor = self.descriptor(if kind == BufferKind::Texture { 't' } else { 'b' }, space, Some(layout));
        descriptor.content = Some(content);
        descriptor.kind = match space {
            // DXC binds an empty buffer, but not one that holds only resources.
            _ if !inside.has_data
                && (self.options.convention == Convention::Slangc || inside.size != Usage::default()) =>
            {
                None
            }
            Space::PushConstant => Some(Kind::PushConstant),
            Space::ShaderRecord => Some(Kind::ShaderRecord),
            _ => descriptor.kind,
        };
        let mut own = descriptor.kind.map_or_else(Usage::default, |kind| Usage::of(kind, 1));
        // Direct3D has spaces from shader model 5.1 on.
        let has_sets = self.options.target != Target::Hlsl || self.options.shader_model >= Some((5, 1));
        descriptor.owns_set = has_sets && kind == BufferKind::ParameterBlock && (own + inside.size).has_bindings();
        own[Kind::Set] = descriptor.owns_set.into();
        let mut size = own + inside.size;
        if descriptor.owns_set {
            size.kinds().filter(|kind| kind.is_binding()).for_each(|kind| size[kind] = 0);
        }
        if has_descriptors(self.options.target) {
            self.nodes[content].offset = own;
        }
        self.add(declared, Shape::Descriptor(descriptor), false, size)
    }

    fn descriptor(&self, class: char, space: Space, layout: Option<MemoryLayout>) -> Descriptor {
        let is_shifted = self.options.bindings.shifts.iter().any(|shift| shift.class == class);
        let is_apart = self.options.target == Target::Hlsl || (self.separates_classes && is_shifted);
        let kind = if is_apart { Kind::of_class(class) } else { Some(Kind::Binding) };
        let (content, binding, counter, attachment, sampler) = Default::default();
        Descriptor { kind, class, space, layout, content, owns_set: false, binding, counter, attachment, sampler }
    }
}

/// The space of a parameter that is marked as push constants or as a shader record.
pub fn special_space(annotations: &Annotations) -> Option<Space> {
    let spaces = [(Attr::VkPushConstant, Space::PushConstant), (Attr::VkShaderRecord, Space::ShaderRecord)];
    spaces.into_iter().find(|&(attr, _)| annotations.has(attr)).map(|(_, space)| space)
}

fn class_of(access: Access) -> char {
    if access == Access::Read { 't' } else { 'u' }
}

fn default_rules(options: &Options, space: Space, kind: BufferKind) -> LayoutRules {
    let is_dxc = options.convention == Convention::Dxc;
    let is_uniform = space == Space::Uniform || (space == Space::ShaderRecord && !is_dxc);
    match options.layout.buffers {
        _ if options.target == Target::Cpp => LayoutRules::Cpp,
        _ if options.target == Target::Cuda => LayoutRules::Cuda,
        BufferLayout::Scalar => LayoutRules::Scalar,
        BufferLayout::C => LayoutRules::C,
        BufferLayout::Dx if is_uniform || kind == BufferKind::Texture => LayoutRules::DxConstantBuffer,
        BufferLayout::Dx if !is_dxc && space == Space::PushConstant => LayoutRules::DxConstantBuffer,
        BufferLayout::Dx if is_dxc || space == Space::Storage => LayoutRules::DxStructuredBuffer,
        BufferLayout::Default if is_dxc && is_uniform => LayoutRules::RelaxedStd140,
        BufferLayout::Default if is_dxc => LayoutRules::RelaxedStd430,
        _ if is_uniform => LayoutRules::Std140,
        _ => LayoutRules::Std430,
    }
}
