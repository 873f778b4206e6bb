//! `cargo run -p wgpu-example -- cube.png` paints a texture with a compute shader, and draws a lit cube with it.

mod gpu;

use std::error::Error;

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use self::gpu::Gpu;

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

const SIZE: u32 = 256;
const TEXTURE_SIZE: u32 = 64;
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "cube.png".into());
    let gpu = Gpu::new()?;
    let pixels = draw(&gpu, &paint(&gpu))?;
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, SIZE, SIZE);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

fn paint(gpu: &Gpu) -> wgpu::TextureView {
    let image = gpu.texture(TEXTURE_SIZE, FORMAT, TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING);
    let colors = [[1.0, 1.0, 1.0, 0.0], [1.0, 0.4, 0.2, 0.0]];
    let pattern = checkers::Pattern { square_size: TEXTURE_SIZE / 4, colors, ..Default::default() };
    let pattern = gpu.buffer(&[pattern], BufferUsages::UNIFORM);
    let group = checkers::Group0 { image: &image, entry_point_params: pattern.as_entire_buffer_binding() };

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&checkers::paint_pipeline(&gpu.device));
    pass.set_bind_group(0, &group.create(&gpu.device), &[]);
    let [width, height, _] = checkers::PAINT_WORKGROUP_SIZE;
    pass.dispatch_workgroups(TEXTURE_SIZE / width, TEXTURE_SIZE / height, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    image
}

fn draw(gpu: &Gpu, albedo: &wgpu::TextureView) -> Result<Vec<u8>, Box<dyn Error>> {
    // The columns of an isometric projection, which looks from the corner at (1, 1, 1).
    let world_to_clip =
        [[0.35, -0.2, -0.1, 0.0], [0.0, 0.4, -0.1, 0.0], [-0.35, -0.2, -0.1, 0.0], [0.0, 0.0, 0.5, 1.0]];
    let view = scene::View { world_to_clip, toward_light: [0.6, 0.8, 0.0], ambient: 0.2 };
    let view = gpu.buffer(&[view], BufferUsages::UNIFORM);
    let material = scene::Material { tint: [1.0, 1.0, 0.5], ..Default::default() };
    let material = gpu.buffer(&[material], BufferUsages::UNIFORM);
    let view = scene::Group0 { view: view.as_entire_buffer_binding() };
    let material = scene::Group1 {
        material: material.as_entire_buffer_binding(),
        material_albedo: albedo,
        material_albedo_sampler: &gpu.device.create_sampler(&Default::default()),
    };
    let vertices = cube();

    let target = gpu.texture(SIZE, FORMAT, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view: &target, depth_slice: None, resolve_target: None, ops };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
    pass.set_pipeline(&pipeline(&gpu.device));
    pass.set_bind_group(0, &view.create(&gpu.device), &[]);
    pass.set_bind_group(1, &material.create(&gpu.device), &[]);
    pass.set_vertex_buffer(0, gpu.buffer(&vertices, BufferUsages::VERTEX).slice(..));
    pass.draw(0..vertices.len() as u32, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    gpu.read_texture(target.texture())
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &scene::shader_module(device);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&scene::pipeline_layout(device)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(scene::PLACE_ENTRY),
            compilation_options: Default::default(),
            buffers: &[Some(scene::PlaceInput::LAYOUT)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(scene::SHADE_ENTRY),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// From -1 to 1 on each axis.
fn cube() -> Vec<scene::PlaceInput> {
    let mut vertices = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            let (mut position, mut normal) = ([side, side * (2.0 * u - 1.0), 2.0 * v - 1.0], [side, 0.0, 0.0]);
            position.rotate_right(axis);
            normal.rotate_right(axis);
            vertices.push(scene::PlaceInput { position, normal, uv: [u, v] });
        }
    }
    vertices
}
