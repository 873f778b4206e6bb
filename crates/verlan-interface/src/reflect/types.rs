//! Types and their fields, as `slangc -reflection-json` writes them.

use serde_json::{Value as Json, json};
use verlan_base::options::MatrixOrder;
use verlan_base::{Attr, Options, Scalar};
use verlan_ir::layout::Layouts;
use verlan_ir::types::{Access, Buffer, BufferKind, Length, MemoryLayout, StructId, Texture, TextureShape};
use verlan_ir::{AnnotationArg, Annotations, Module, Type, TypeKind};

use super::varyings::Run;
use crate::binding::format;
use crate::binding::tree::{Node, NodeId, Nodes, is_untyped};
use crate::binding::usage::{Kind, Position, Usage};
use crate::stage::Connected;
use crate::stage::signature::{Parts, Varying, location_count};

/// Where the value that is being described lives.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Nowhere,
    /// `node` is absent for plain data. `shift` is added to the bindings of its fields.
    Parameter {
        node: Option<NodeId>,
        layout: Option<MemoryLayout>,
        shift: Usage,
    },
    Varying {
        varying: &'a Varying,
        stage: &'a Connected,
    },
    /// A payload or the attributes of a hit, by the name of their kind.
    Payload(&'static str),
}

pub struct Describer<'a> {
    pub module: &'a Module,
    pub nodes: &'a Nodes,
    pub layouts: Layouts,
    pub options: &'a Options,
}

impl Describer<'_> {
    /// A parameter or a field. `bindings` are those that it has in its parent.
    pub fn variable(
        &mut self,
        name: &str,
        ty: Type,
        annotations: &Annotations,
        home: Home<'_>,
        bindings: Vec<Json>,
    ) -> Json {
        let mut variable = with_bindings(json!({ "name": name, "type": self.ty(ty, home) }), bindings);
        if let Some(format) = annotations.find(Attr::Format).and_then(|format| format.text(0)) {
            variable["format"] = format::canonical_name(format).into();
        } else if let TypeKind::Texture(texture) = self.module.types[self.module.types.innermost(ty)]
            && texture.shape != TextureShape::Subpass
        {
            // slangc reports a format for sampled textures too.
            let format =
                format::of(self.module, Texture { access: Access::ReadWrite, ..texture }, annotations, self.options);
            set_if(&mut variable, "format", format != 0, format::NAMES[usize::from(format)]);
        }
        if let Home::Varying { varying, stage } = home {
            set_if(&mut variable, "stage", Run::of(varying, stage).is_some(), stage.stage.name());
            if let Some(semantic) = &varying.semantic {
                variable["semanticName"] = (*semantic.name).into();
                set_if(&mut variable, "semanticIndex", semantic.index != 0, semantic.index);
            }
        }
        with_user_attributes(variable, annotations)
    }

    /// The bytes that plain data takes in its buffer, unless there are none.
    pub fn uniform(&mut self, ty: Type, layout: Option<MemoryLayout>, offset: u32) -> Option<Json> {
        let extent = self.layouts.extent(self.module, ty, layout?);
        let is_unbounded = matches!(self.module.types[ty], TypeKind::Array(_, Length::Unbounded)) && extent.stride > 0;

        let size = if is_unbounded { json!("unbounded") } else { json!(extent.size) };
        let stride = match self.module.types[ty] {
            TypeKind::Matrix { .. } => 0,

            _ => extent.stride,
        };
        (size != 0).then(|| json!({ "kind": "uniform", "offset": offset, "size": size, "elementStride": stride }))
    }

    pub fn ty(&mut self, ty: Type, home: Home<'_>) -> Json {
        let module = self.module;
        let (node, layout) = match home {
            Home::Parameter { node, layout, .. } => (node.map(|node| &self.nodes[node]), layout),
            _ => (None, None),
        };
        let mut described = match module.types[ty] {
            TypeKind::Scalar(scalar) => scalar_type(scalar),
            TypeKind::Vector(scalar, count) => vector_type(scalar, count),
            TypeKind::Matrix { scalar, rows, columns } => {
                json!({ "kind": "matrix", "rowCount": rows, "columnCount": columns, "elementType": scalar_type(scalar) })
            }
            TypeKind::Array(element, length) => self.array(ty, element, length, home),

            TypeKind::Struct(id) => self.structure(id, home),
            TypeKind::Pointer(pointer) => json!({ "kind": "pointer", "valueType": type_name(module, pointer.pointee) }),
            TypeKind::Texture(texture) => self.texture(texture),
            TypeKind::Sampler { .. } => json!({ "kind": "samplerState" }),
            TypeKind::Buffer(buffer) => self.buffer(buffer, node),
            TypeKind::AccelerationStructure => json!({ "kind": "resource", "baseShape": "accelerationStructure" }),
            TypeKind::Stream { vertex, .. } => {
                json!({ "kind": "outputStream", "elementType": self.ty(vertex, home), "containerVarLayout": {}, "elementVarLayout": { "type": { "kind": "None" } } })
            }
            _ if is_untyped(module, ty) => json!({ "kind": "DynamicResource" }),
            _ => json!({ "kind": "None" }),
        };
        let size = node.map_or_else(Usage::default, |node| node.size);
        let mut sizes: Vec<Json> =
            size.kinds().map(|kind| json!({ "kind": kind_name(kind), "value": size[kind] })).collect();
        let extent = layout.map(|layout| self.layouts.extent(module, ty, layout)).filter(|extent| extent.size > 0);
        sizes.extend(extent.map(|it| json!({ "kind": "uniform", "value": it.size, "alignment": it.alignment })));
        set_if(&mut described, "sizes", !sizes.is_empty(), sizes);
        described
    }

    fn array(&mut self, ty: Type, element: Type, length: Length, home: Home<'_>) -> Json {
        let mut stride = 0;
        let inner = match home {
            Home::Parameter { node, layout, .. } => {
                stride = layout.map_or(0, |layout| self.layouts.extent(self.module, ty, layout).stride);
                let node = node.and_then(|node| self.nodes[node].children().first().copied());
                Home::Parameter { node, layout, shift: Usage::default() }
            }
            Home::Varying { varying, stage } if varying.ty == ty => match &varying.parts {
                Parts::Many(elements) if !elements.is_empty() => Home::Varying { varying: &elements[0], stage },
                _ => Home::Nowhere,
            },
            _ => home,
        };
        let count = if let Length::Fixed(count) = length { count } else { 0 };
        let mut array = json!({ "kind": "array", "elementCount": count, "elementType": self.ty(element, inner) });
        set_if(&mut array, "uniformStride", stride > 0, stride);
        array
    }

    fn structure(&mut self, id: StructId, home: Home<'_>) -> Json {
        let module = self.module;
        let definition = &module.types.structs[id];
        let (mut fields, mut next) = (Vec::new(), 0);
        for (index, field) in definition.fields.iter().enumerate() {
            let mut bindings = Vec::new();
            let inner = match home {
                Home::Parameter { node, layout, shift } => {
                    let node = node.and_then(|node| self.nodes[node].children().get(index).copied());
                    if let Some(node) = node.map(|node| &self.nodes[node]) {
                        bindings = bindings_of(node.size, Position::start_of(0) + (node.offset + shift));
                    }
                    let offset =
                        layout.map_or(0, |layout| self.layouts.of_struct(module, id, layout.rules).offsets[index]);
                    let layout = layout.map(|layout| MemoryLayout { order: field.order, ..layout });
                    bindings.extend(self.uniform(field.ty, layout, offset));
                    Home::Parameter { node, layout, shift: Usage::default() }
                }
                Home::Varying { varying: whole @ Varying { parts: Parts::Many(parts), .. }, stage } => {
                    let is_explicit = definition.fields.iter().any(|field| field.annotations.has(Attr::VkLocation));
                    let parent = Run::of(whole, stage).map(|run| if is_explicit { run.widened() } else { run });
                    bindings
                        .extend(Run::of(&parts[index], stage).zip(parent).map(|(run, parent)| run.of_field(parent)));
                    Home::Varying { varying: &parts[index], stage }
                }
                Home::Payload(kind) => {
                    let count = payload_size(module, field.ty, field.order);
                    bindings.extend((count > 0).then(|| binding(kind, 0, next, count)));
                    next = next.saturating_add(count);
                    home
                }
                _ => Home::Nowhere,
            };
            let name = if field.is_base { "$base" } else { &field.name };
            fields.push((
                !field.annotations.has(Attr::PackOffset),
                self.variable(name, field.ty, &field.annotations, inner, bindings),
            ));
        }
        fields.sort_by_key(|&(follows, _)| follows);
        let mut fields: Json = fields.into_iter().map(|(_, field)| field).collect();
        let name = plain_name(&definition.name);
        let described = match name {
            _ if definition.span.is_user() => json!({ "kind": "struct", "name": name, "fields": fields }),
            // slangc describes these as what it compiles them to.
            "Conditional" if fields[0]["type"]["elementCount"] == 1 => fields[0]["type"]["elementType"].clone(),
            "Conditional" => json!({ "kind": "struct", "name": name, "fields": [] }),
            "Optional" | "Tuple" => {
                fields
                    .as_array_mut()
                    .into_iter()
                    .flatten()
                    .filter_map(Json::as_object_mut)
                    .for_each(|field| _ = field.remove("name"));
                json!({ "kind": "struct", "name": "Tuple", "fields": fields })
            }
            _ => json!({ "kind": "struct", "name": name, "fields": fields }),
        };
        with_user_attributes(described, &definition.annotations)
    }

    fn texture(&mut self, texture: Texture) -> Json {
        let shape = match texture.shape {
            TextureShape::D1 => "texture1D",
            TextureShape::D2 => "texture2D",
            TextureShape::D3 => "texture3D",
            TextureShape::Cube => "textureCube",
            TextureShape::Buffer => "textureBuffer",
            TextureShape::Subpass => "subpassInput",
        };
        let mut described = resource(shape, texture.access);
        set_if(&mut described, "array", texture.is_array, true);
        set_if(&mut described, "multisample", texture.is_multisampled, true);
        set_if(&mut described, "feedback", texture.access == Access::Feedback, true);
        set_if(&mut described, "combined", texture.is_combined, true);
        described["resultType"] = self.ty(texture.texel, Home::Nowhere);
        described
    }

    fn buffer(&mut self, buffer: Buffer, node: Option<&Node>) -> Json {
        let kind = match buffer.kind {
            BufferKind::ByteAddress => return resource("byteAddressBuffer", buffer.access),
            BufferKind::Constant => "constantBuffer",
            BufferKind::Texture => "textureBuffer",
            BufferKind::ParameterBlock => "parameterBlock",
            BufferKind::Structured | BufferKind::Append | BufferKind::Consume => {
                let mut described = resource("structuredBuffer", buffer.access);
                set_if(&mut described, "access", buffer.kind == BufferKind::Append, "append");
                set_if(&mut described, "access", buffer.kind == BufferKind::Consume, "consume");
                let layout = node.and_then(|node| node.descriptor()?.layout);
                described["resultType"] =
                    self.ty(buffer.element, Home::Parameter { node: None, layout, shift: Usage::default() });
                return described;
            }
        };
        self.group(kind, buffer.element, node)
    }

    /// A constant buffer or a parameter block.
    pub fn group(&mut self, kind: &str, element: Type, node: Option<&Node>) -> Json {
        let descriptor = node.and_then(Node::descriptor);
        let Some((content, layout)) = descriptor.and_then(|it| Some((it.content?, it.layout))) else {
            return json!({ "kind": kind, "elementType": self.ty(element, Home::Nowhere) });
        };
        let Node { offset: own, size, .. } = self.nodes[content];
        let home = |shift| Home::Parameter { node: Some(content), layout, shift };
        let mut bindings = bindings_of(size, Position::start_of(0) + own);
        bindings.extend(self.uniform(element, layout, 0));
        let mut container = bindings_of(own, Position::start_of(0));
        container.extend(node.and_then(|node| self.uniform(node.declared.ty, layout, 0).filter(|_| node.has_data)));
        json!({
            "kind": kind,
            "elementType": self.ty(element, home(own)),
            "containerVarLayout": with_bindings(json!({}), container),
            "elementVarLayout": with_bindings(json!({ "type": self.ty(element, home(Usage::default())) }), bindings),
        })
    }
}

/// slangc counts a payload as if it took locations.
pub fn payload_size(module: &Module, ty: Type, order: MatrixOrder) -> u32 {
    match module.types[ty] {
        TypeKind::Matrix { columns, .. } if order == MatrixOrder::ColumnMajor => columns.into(),
        TypeKind::Struct(id) => module.types.structs[id]
            .fields
            .iter()
            .fold(0, |sum, field| payload_size(module, field.ty, field.order).saturating_add(sum)),
        TypeKind::Array(element, Length::Fixed(count)) => payload_size(module, element, order).saturating_mul(count),
        _ => location_count(module, ty),
    }
}

/// Without the scopes around it and its generic arguments.
fn plain_name(name: &str) -> &str {
    let name = name.split('<').next().unwrap_or(name);
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn type_name(module: &Module, ty: Type) -> &str {
    match module.types[ty] {
        TypeKind::Scalar(scalar) => scalar.name(),
        TypeKind::Struct(id) => plain_name(&module.types.structs[id].name),
        TypeKind::Vector(..) => "vector",
        TypeKind::Matrix { .. } => "matrix",
        TypeKind::Array(..) => "Array",
        TypeKind::Pointer(_) => "Ptr",
        _ => "void",
    }
}

fn scalar_type(scalar: Scalar) -> Json {
    let name = match scalar {
        Scalar::Bool => "bool".to_owned(),
        _ if scalar.is_float() => format!("float{}", scalar.bits()),
        _ if scalar.is_signed_integer() => format!("int{}", scalar.bits()),
        _ => format!("uint{}", scalar.bits()),
    };
    json!({ "kind": "scalar", "scalarType": name })
}

fn vector_type(scalar: Scalar, count: u8) -> Json {
    json!({ "kind": "vector", "elementCount": count, "elementType": scalar_type(scalar) })
}

fn resource(shape: &str, access: Access) -> Json {
    let mut described = json!({ "kind": "resource", "baseShape": shape });
    let name = match access {
        Access::Read => return described,
        Access::ReadWrite | Access::Feedback => "readWrite",
        Access::Write => "write",
        Access::RasterizerOrdered => "rasterOrdered",
    };
    described["access"] = name.into();
    described
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Binding => "descriptorTableSlot",
        Kind::RegisterB => "constantBuffer",
        Kind::RegisterT => "shaderResource",
        Kind::RegisterU => "unorderedAccess",
        Kind::RegisterS => "samplerState",
        Kind::Set => "subElementRegisterSpace",
        Kind::PushConstant => "pushConstantBuffer",
        Kind::ShaderRecord => "shaderRecord",
        Kind::Attachment => "inputAttachmentIndex",
    }
}

pub fn binding(kind: &str, space: u32, index: u32, count: u32) -> Json {
    let mut binding = json!({ "kind": kind, "index": index });
    set_if(&mut binding, "space", space != 0, space);
    set_if(&mut binding, "count", count != 1, count);
    set_if(&mut binding, "count", count == u32::MAX, "unbounded");
    binding
}

pub fn bindings_of(size: Usage, start: Position) -> Vec<Json> {
    let space = |kind: Kind| if kind.is_binding() { start[kind].set } else { 0 };
    size.kinds().map(|kind| binding(kind_name(kind), space(kind), start[kind].binding, size[kind])).collect()
}

pub fn with_bindings(mut variable: Json, mut bindings: Vec<Json>) -> Json {
    match bindings.len() {
        0 => {}
        1 => variable["binding"] = bindings.remove(0),
        _ => variable["bindings"] = bindings.into(),
    }
    variable
}

pub fn with_user_attributes(mut described: Json, annotations: &Annotations) -> Json {
    let argument = |argument: &AnnotationArg| match argument {
        AnnotationArg::Int(value) => json!(value),
        AnnotationArg::Float(value) => json!(value),
        AnnotationArg::Text(text) => json!(text),
        AnnotationArg::Global(_) | AnnotationArg::Function(_) => Json::Null,
    };
    let attributes = annotations.all(Attr::User).map(|attribute| {
        json!({ "name": attribute.text(0), "arguments": attribute.args.iter().skip(1).map(argument).collect::<Json>() })
    });
    set_if(&mut described, "userAttribs", annotations.has(Attr::User), attributes.collect::<Json>());
    described
}

pub fn set_if(object: &mut Json, key: &str, condition: bool, value: impl Into<Json>) {
    if condition {
        object[key] = value.into();
    }
}
