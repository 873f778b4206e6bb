//! Code that makes a shader's wgpu objects. It is written for wgpu 31.

use verlan::Stage;
use verlan::reflection::{Access, EntryPoint, Image, ImageShape, Interface, Resource, ResourceKind, Scalar};

use crate::names::{self, Scope};
use crate::structs::Structs;

/// The module already has the constant `SOURCE`.
pub fn generate(label: &str, interface: &Interface, structs: &mut Structs) -> String {
    let label = format!("Some({label:?})");
    let mut code = format!(
        "pub fn shader_module(device: &::wgpu::Device) -> ::wgpu::ShaderModule {{
    let source = ::wgpu::ShaderSource::Wgsl(SOURCE.into());
    device.create_shader_module(::wgpu::ShaderModuleDescriptor {{ label: {label}, source }})
}}\n"
    );
    let entries: Vec<_> = interface.resources.iter().filter_map(|resource| Entry::of(resource, interface)).collect();
    let mut layouts = Vec::new();
    for group in entries.chunk_by(|a, b| a.set == b.set) {
        let name = structs.reserve(&format!("group{}", group[0].set));
        code += &bind_group(&name, &label, group);
        layouts.resize(group[0].set as usize, "None".to_owned());
        layouts.push(format!("Some(&device.create_bind_group_layout(&{name}::LAYOUT))"));
    }
    code += &format!(
        "pub fn pipeline_layout(device: &::wgpu::Device) -> ::wgpu::PipelineLayout {{
    device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {{
        label: {label},
        bind_group_layouts: &[{}],
        immediate_size: 0,
    }})
}}\n",
        layouts.join(", ")
    );
    let mut functions = Scope::default();
    for entry in &interface.entry_points {
        if entry.stage == Stage::Compute {
            code += &compute_pipeline(&functions.add(names::value(&format!("{} pipeline", entry.source_name))), entry);
        } else if entry.stage == Stage::Vertex && !entry.inputs.is_empty() {
            code += &vertex_layout(entry, structs);
        }
    }
    code
}

/// One binding of a group.
struct Entry<'a> {
    resource: &'a Resource,
    set: u32,
    binding: u32,
    /// A variant of `BindingType`.
    ty: String,
    /// A variant of `BindingResource`, and the type that it holds.
    holder: (&'static str, &'static str),
}

impl<'a> Entry<'a> {
    /// `None` for what wgpu cannot bind. That is unused, or else writing the WGSL would have failed.
    fn of(resource: &'a Resource, interface: &Interface) -> Option<Self> {
        const BUFFER: (&str, &str) = ("Buffer", "::wgpu::BufferBinding<'a>");
        const VIEW: (&str, &str) = ("TextureView", "&'a ::wgpu::TextureView");
        let slot = resource.slot.filter(|_| resource.count == Some(1))?;
        let buffer = |ty: &str| {
            let size = resource.content.as_ref().map_or(0, |content| content.size);
            let rest = format!("has_dynamic_offset: false, min_binding_size: ::wgpu::BufferSize::new({size})");
            (format!("Buffer {{ ty: ::wgpu::BufferBindingType::{ty}, {rest} }}"), BUFFER)
        };
        let (ty, holder) = match (resource.kind, resource.image) {
            (ResourceKind::UniformBuffer, _) => buffer("Uniform"),
            (ResourceKind::StorageBuffer, _) => {
                buffer(&format!("Storage {{ read_only: {} }}", resource.access == Access::Read))
            }
            (ResourceKind::Sampler, _) => {
                let kind = if resource.is_comparison { "Comparison" } else { "Filtering" };
                (format!("Sampler(::wgpu::SamplerBindingType::{kind})"), ("Sampler", "&'a ::wgpu::Sampler"))
            }
            (ResourceKind::SampledImage, Some(image)) => {
                let (sample, view) = (sample_type(resource, image, interface), view_dimension(image)?);
                (format!("Texture {{ sample_type: {sample}, {view}, multisampled: {} }}", image.is_multisampled), VIEW)
            }
            (ResourceKind::StorageImage, Some(image)) => {
                let access = if resource.access == Access::Write { "WriteOnly" } else { "ReadWrite" };
                let (format, view) = (texture_format(&image.format_or_natural())?, view_dimension(image)?);
                let access = format!("access: ::wgpu::StorageTextureAccess::{access}");
                (format!("StorageTexture {{ {access}, format: ::wgpu::TextureFormat::{format}, {view} }}"), VIEW)
            }
            _ => return None,
        };
        Some(Entry { resource, set: slot.set, binding: slot.binding, ty, holder })
    }
}

fn bind_group(name: &str, label: &str, entries: &[Entry<'_>]) -> String {
    let (mut fields, mut layout, mut bindings, mut scope) =
        (String::new(), String::new(), String::new(), Scope::default());
    for Entry { resource, binding, ty, holder: (variant, held), .. } in entries {
        let field = scope.add(names::value(&resource.name));
        let stages = resource
            .stages
            .iter()
            .map(|stage| format!(".union(::wgpu::ShaderStages::{})", stage.name().to_uppercase()));
        fields += &format!("    pub {field}: {held},\n");
        layout += &format!(
            "            ::wgpu::BindGroupLayoutEntry {{
                binding: {binding},
                visibility: ::wgpu::ShaderStages::NONE{},
                ty: ::wgpu::BindingType::{ty},
                count: None,
            }},\n",
            stages.collect::<String>()
        );
        bindings += &format!(
            "            ::wgpu::BindGroupEntry {{ binding: {binding}, resource: ::wgpu::BindingResource::{variant}(self.{field}) }},\n"
        );
    }
    format!(
        "pub struct {name}<'a> {{\n{fields}}}
impl {name}<'_> {{
    pub const LAYOUT: ::wgpu::BindGroupLayoutDescriptor<'static> = ::wgpu::BindGroupLayoutDescriptor {{
        label: {label},
        entries: &[\n{layout}        ],
    }};
    pub fn create(self, device: &::wgpu::Device) -> ::wgpu::BindGroup {{
        let layout = &device.create_bind_group_layout(&Self::LAYOUT);
        let entries = &[\n{bindings}        ];
        device.create_bind_group(&::wgpu::BindGroupDescriptor {{ label: {label}, layout, entries }})
    }}
}}\n"
    )
}

fn compute_pipeline(function: &str, entry: &EntryPoint) -> String {
    format!(
        "pub fn {function}(device: &::wgpu::Device) -> ::wgpu::ComputePipeline {{
    device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {{
        label: Some({0:?}),
        layout: Some(&pipeline_layout(device)),
        module: &shader_module(device),
        entry_point: Some({0:?}),
        compilation_options: ::core::default::Default::default(),
        cache: None,
    }})
}}\n",
        entry.name
    )
}

/// A struct with every attribute, and the layout of a buffer of those.
fn vertex_layout(entry: &EntryPoint, structs: &mut Structs) -> String {
    let (mut members, mut attributes, mut size) = (Vec::new(), String::new(), 0);
    for input in &entry.inputs {
        // No format has three 16-bit numbers.
        let count = if (input.scalar.size(), input.components) == (2, 3) { 4 } else { input.components };
        let suffix = if count > 1 { format!("x{count}") } else { String::new() };
        let format = format!("::wgpu::VertexFormat::{}{}{suffix}", number_kind(input.scalar), 8 * input.scalar.size());
        members.push((input, size, count));
        for location in input.location..input.location + input.location_count {
            attributes += &format!(
                "            ::wgpu::VertexAttribute {{ format: {format}, offset: {size}, shader_location: {location} }},\n"
            );
            size += count * input.scalar.size();
        }
        size = size.next_multiple_of(4);
    }
    format!(
        "impl {} {{
    pub const LAYOUT: ::wgpu::VertexBufferLayout<'static> = ::wgpu::VertexBufferLayout {{
        array_stride: {size},
        step_mode: ::wgpu::VertexStepMode::Vertex,
        attributes: &[\n{attributes}        ],
    }};
}}\n",
        structs.add_vertex(&format!("{} input", entry.source_name), &members, size)
    )
}

fn number_kind(scalar: Scalar) -> &'static str {
    match scalar {
        _ if scalar.is_float() => "Float",
        _ if scalar.is_signed_integer() => "Sint",
        _ => "Uint",
    }
}

fn sample_type(resource: &Resource, image: Image, interface: &Interface) -> String {
    // A layout that does not ask for filtering takes more formats.
    let has_filter =
        interface.resources.iter().any(|other| other.kind == ResourceKind::Sampler && !other.is_comparison);
    let kind = match number_kind(image.scalar) {
        _ if resource.is_comparison => "Depth".to_owned(),
        "Float" => format!("Float {{ filterable: {} }}", has_filter && !image.is_multisampled),
        integer => integer.to_owned(),
    };
    format!("::wgpu::TextureSampleType::{kind}")
}

fn view_dimension(image: Image) -> Option<String> {
    let dimension = match (image.shape, image.is_array) {
        (ImageShape::D1, false) => "D1",
        (ImageShape::D2, false) => "D2",
        (ImageShape::D2, true) => "D2Array",
        (ImageShape::D3, false) => "D3",
        (ImageShape::Cube, false) => "Cube",
        (ImageShape::Cube, true) => "CubeArray",
        _ => return None,
    };
    Some(format!("view_dimension: ::wgpu::TextureViewDimension::{dimension}"))
}

/// From GLSL's name to wgpu's.
fn texture_format(name: &str) -> Option<String> {
    let endings = [("_snorm", "Snorm"), ("ui", "Uint"), ("i", "Sint"), ("f", "Float"), ("", "Unorm")];
    match name {
        "r11f_g11f_b10f" => Some("Rg11b10Ufloat".to_owned()),
        _ if name.contains("64") => None,
        _ => endings.iter().find_map(|(ending, kind)| {
            Some(format!("R{}{kind}", name.strip_prefix('r')?.strip_suffix(ending)?.replace('_', "")))
        }),
    }
}
