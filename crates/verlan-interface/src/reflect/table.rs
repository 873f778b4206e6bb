//! Reflection for people: a table of the parameters, and one of each entry point's inputs and outputs.

use verlan_base::Options;
use verlan_ir::layout::Layouts;
use verlan_ir::module::Decoration;
use verlan_ir::types::{Access, BufferKind, Length, MemoryLayout, TextureShape};
use verlan_ir::{Module, Space, Type, TypeKind};

use super::typed::ResourceKind;
use crate::Parameters;
use crate::binding::pointee_of;
use crate::binding::tree::{Binding, Descriptor, Node, Nodes};
use crate::stage::workgroup_size;
use crate::target::binding_options;

type Row = Vec<String>;

/// The parameters and entry points of a module that has been placed.
pub fn reflection_table(module: &Module, parameters: &Parameters, options: &Options) -> String {
    let mut sections = Vec::new();
    let mut layouts = Layouts::new(binding_options(options).convention);
    let nodes = &parameters.bindings.nodes;
    let mut rows = Vec::new();
    for (node, descriptor) in bound_descriptors(nodes) {
        add_descriptor(module, nodes, &mut layouts, node, descriptor, &mut rows);
    }
    sections.extend(table(&["set", "binding", "name", "type", "offset", "size"], &rows));

    let constants = module.globals.iter().flat_map(|(id, global)| {
        global.decorations.iter().filter_map(move |decoration| match decoration {
            Decoration::SpecializationId(number) => {
                Some(vec![number.to_string(), global.name.to_string(), type_name(module, pointee_of(module, id))])
            }
            _ => None,
        })
    });
    sections.extend(table(&["constant id", "name", "type"], &constants.collect::<Vec<Row>>()));

    for (entry, stage) in module.entry_points.iter().zip(&parameters.stages) {
        let size = workgroup_size(module, entry).map(|size| format!(", workgroup {size:?}")).unwrap_or_default();
        let rows = stage.leaves.items().iter().map(|leaf| {
            let place = leaf.builtin().map_or_else(|| leaf.location.unwrap_or(0).to_string(), str::to_owned);
            let semantic = leaf.semantic.as_ref().map(|semantic| semantic.spelling.to_string()).unwrap_or_default();
            vec![
                leaf.side.name().to_owned(),
                place,
                leaf.source.name.to_string(),
                type_name(module, leaf.source.ty),
                semantic,
            ]
        });
        let varyings = table(&["side", "location", "name", "type", "semantic"], &rows.collect::<Vec<Row>>());
        sections.push(format!("{} shader {}{size}\n{}", entry.stage.name(), stage.name, varyings.unwrap_or_default()));
    }
    sections.join("\n")
}

/// By set and binding.
pub(super) fn bound_descriptors(nodes: &Nodes) -> Vec<(&Node, &Descriptor)> {
    let mut bound: Vec<_> = nodes.items().iter().filter_map(|node| Some((node, node.descriptor()?))).collect();
    bound.retain(|(_, descriptor)| descriptor.kind.is_some());
    bound.sort_by_key(|(_, descriptor)| match descriptor.binding {
        Some(Binding::At(slot)) => (slot.set, slot.binding),
        _ => (u32::MAX, 0),
    });
    bound
}

/// What a constant buffer holds, or an element of a structured buffer.
pub(super) fn contents(
    module: &Module,
    nodes: &Nodes,
    node: &Node,
    descriptor: &Descriptor,
) -> Option<(Type, MemoryLayout)> {
    let element = match module.types[node.declared.ty] {
        TypeKind::Buffer(buffer) if buffer.kind != BufferKind::ByteAddress => Some(buffer.element),
        _ => descriptor.content.map(|content| nodes[content].declared.ty),
    };
    element.zip(descriptor.layout)
}

fn add_descriptor(
    module: &Module,
    nodes: &Nodes,
    layouts: &mut Layouts,
    node: &Node,
    descriptor: &Descriptor,
    rows: &mut Vec<Row>,
) {
    let (set, binding) = match descriptor.binding {
        Some(Binding::At(slot)) => (slot.set.to_string(), slot.binding.to_string()),
        Some(Binding::Late(_)) => ("-".to_owned(), "first free".to_owned()),
        None => ("-".to_owned(), "-".to_owned()),
    };
    let lengths: String = node.declared.lengths.iter().map(|&length| brackets(length)).collect();
    let kind = format!("{}{lengths}", descriptor_kind(module, node.declared.ty, descriptor.space).name());
    let contents = contents(module, nodes, node, descriptor);
    let size = contents.map(|(element, layout)| match descriptor.content {
        Some(_) => layouts.extent(module, element, layout).size.to_string(),
        None => format!("{} each", layouts.array_stride(module, element, layout)),
    });
    rows.push(vec![set, binding, node.declared.name.to_string(), kind, String::new(), size.unwrap_or_default()]);
    if let Some((element, layout)) = contents {
        add_fields(module, layouts, element, layout, (1, 0), rows);
    }
}

fn add_fields(
    module: &Module,
    layouts: &mut Layouts,
    ty: Type,
    layout: MemoryLayout,
    (depth, start): (usize, u32),
    rows: &mut Vec<Row>,
) {
    let TypeKind::Struct(id) = module.types[ty] else { return };
    let offsets = layouts.of_struct(module, id, layout.rules);
    for (field, offset) in module.types.structs[id].fields.iter().zip(&offsets.offsets) {
        let (layout, offset) = (MemoryLayout { order: field.order, ..layout }, start.saturating_add(*offset));
        let size = layouts.extent(module, field.ty, layout).size;
        if size > 0 {
            let name = format!("{}{}", "  ".repeat(depth), field.name);
            rows.push(vec![
                String::new(),
                String::new(),
                name,
                type_name(module, field.ty),
                offset.to_string(),
                size.to_string(),
            ]);
            add_fields(module, layouts, field.ty, layout, (depth + 1, offset), rows);
        }
    }
}

pub(super) fn descriptor_kind(module: &Module, ty: Type, space: Space) -> ResourceKind {
    match (space, module.types[ty]) {
        (Space::PushConstant, _) => ResourceKind::PushConstants,
        (Space::ShaderRecord, _) => ResourceKind::ShaderRecord,
        (Space::Uniform, _) => ResourceKind::UniformBuffer,
        (Space::Storage, _) => ResourceKind::StorageBuffer,
        (_, TypeKind::Sampler { .. }) => ResourceKind::Sampler,
        (_, TypeKind::AccelerationStructure) => ResourceKind::AccelerationStructure,
        (_, TypeKind::Texture(texture)) => match (texture.shape, texture.access) {
            (TextureShape::Subpass, _) => ResourceKind::InputAttachment,
            (TextureShape::Buffer, Access::Read) => ResourceKind::UniformTexelBuffer,
            (TextureShape::Buffer, _) => ResourceKind::StorageTexelBuffer,
            _ if texture.is_combined => ResourceKind::CombinedImageSampler,
            (_, Access::Read) => ResourceKind::SampledImage,
            _ => ResourceKind::StorageImage,
        },
        _ => ResourceKind::Opaque,
    }
}

pub fn type_name(module: &Module, ty: Type) -> String {
    match module.types[ty] {
        TypeKind::Scalar(scalar) => scalar.name().to_owned(),
        TypeKind::Vector(scalar, count) => format!("{}{count}", scalar.name()),
        TypeKind::Matrix { scalar, rows, columns } => format!("{}{rows}x{columns}", scalar.name()),
        TypeKind::Array(element, length) => {
            let mut name = type_name(module, element);
            name.insert_str(name.find('[').unwrap_or(name.len()), &brackets(length));
            name
        }
        TypeKind::Struct(id) => module.types.structs[id].name.to_string(),
        TypeKind::Pointer(pointer) => format!("{}*", type_name(module, pointer.pointee)),
        _ => descriptor_kind(module, ty, Space::Handle).name().to_owned(),
    }
}

fn brackets(length: Length) -> String {
    if let Length::Fixed(count) = length { format!("[{count}]") } else { "[]".to_owned() }
}

fn table(headings: &[&str], rows: &[Row]) -> Option<String> {
    let headings: Row = headings.iter().map(|&heading| heading.to_owned()).collect();
    let lines = || std::iter::once(&headings).chain(rows);
    let width = |column: usize| lines().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let line = |row: &Row| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    (!rows.is_empty()).then(|| lines().map(line).collect())
}
