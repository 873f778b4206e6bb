//! wgpu checks the generated layouts against the generated WGSL, and the shader reads the generated structs.

#[expect(dead_code)]
#[path = "../src/gpu.rs"]
mod gpu;

use wgpu::{BufferUsages as Usage, TextureFormat as Format, TextureUsages};

include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

/// The struct has one layout in a uniform buffer and another in a storage buffer.
macro_rules! awkward {
    ($ty:ty, $it:ident, $second_in_list:expr) => {{
        let mut $it = <$ty>::default();
        ($it.first, $it.matrix[1][2], $second_in_list, $it.pair[1], $it.rows[1][2], $it.flag) =
            (1.0, 2.0, 4.0, 8.0, 16.0, 1);
        $it
    }};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    verlan_harness::restart_with_driver();
    let gpu = gpu::Gpu::new()?;
    let uniforms = awkward!(kinds::UniformsData, it, it.list[1][0]);
    let elements = [Default::default(), awkward!(kinds::ElementsData, it, it.list[1])];
    let globals = kinds::GlobalParamsData { loose: 0.5, ..Default::default() };
    let [uniforms, globals] = [gpu.buffer(&[uniforms], Usage::UNIFORM), gpu.buffer(&[globals], Usage::UNIFORM)];
    let elements = gpu.buffer(&elements, Usage::STORAGE);
    let [bytes, results, list, counter] =
        [(); 4].map(|()| gpu.buffer(&[2u32, 7, 0, 0], Usage::STORAGE | Usage::COPY_SRC));
    let texture = |format| gpu.texture(1, format, TextureUsages::TEXTURE_BINDING);
    let comparison = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Greater), ..Default::default() };
    let first = kinds::Group0 {
        global_params: globals.as_entire_buffer_binding(),
        uniforms: uniforms.as_entire_buffer_binding(),
        elements: elements.as_entire_buffer_binding(),
        bytes: bytes.as_entire_buffer_binding(),
        list: list.as_entire_buffer_binding(),
        list_counter: counter.as_entire_buffer_binding(),
        depths: &texture(Format::Depth32Float),
        comparison: &gpu.device.create_sampler(&comparison),
        unfiltered: &texture(Format::R32Float),
        integers: &texture(Format::R32Uint),
        stored: &gpu.texture(1, Format::R32Float, TextureUsages::STORAGE_BINDING),
    };
    let third = kinds::Group2 { results: results.as_entire_buffer_binding() };

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&kinds::filter_pipeline(&gpu.device));
    pass.set_bind_group(0, &first.create(&gpu.device), &[]);
    pass.set_bind_group(kinds::RESULTS_SET, &third.create(&gpu.device), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    assert_eq!(gpu.read_buffer(&results)?, bytemuck::bytes_of(&[63f32, 63.0, 7.5, 1.0]));
    assert_eq!(gpu.read_buffer(&list)?, bytemuck::bytes_of(&[2u32, 7, 1, 0]));
    assert_eq!(gpu.read_buffer(&counter)?[0], 3);
    Ok(())
}
