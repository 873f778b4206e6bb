//! Dispatches a compute shader on Vulkan.
#![expect(unsafe_code)]

mod commands;
mod descriptors;
mod device;
mod resources;

use anyhow::Result;
use ash::vk;

use self::descriptors::Descriptors;
use self::device::Gpu;
use self::resources::Buffer;
use crate::case::Job;
use crate::reflect::Interface;

/// The least that Vulkan guarantees.
const PUSH_CONSTANT_BYTES: u32 = 128;

/// Gives the final content of each of the job's buffers and textures, with its name.
pub fn execute<'a>(words: &[u32], interface: &Interface, job: &'a Job) -> Result<Vec<(&'a str, Vec<u8>)>> {
    let gpu = Gpu::shared()?;
    let buffers = job.buffers.iter().map(|(name, data)| (name, data));
    let inputs: Vec<_> = buffers.chain(job.textures.iter().map(|(name, texture)| (name, &texture.data))).collect();
    let mut memory: Vec<Buffer> = inputs.iter().map(|(_, data)| gpu.buffer(data.size())).collect::<Result<_>>()?;
    let addresses: Vec<_> = memory.iter().map(|buffer| buffer.address).collect();
    let address_of = |name: &str| Some(addresses[inputs.iter().position(|input| input.0 == name)?]);
    for (buffer, (_, data)) in memory.iter_mut().zip(&inputs) {
        buffer.bytes.copy_from_slice(&data.to_bytes(&address_of)?);
    }
    let mut push_constants = job.push_constants.to_bytes(&address_of)?;
    push_constants.resize(PUSH_CONSTANT_BYTES as usize, 0);

    let descriptors = Descriptors::new(gpu, interface, job, &memory)?;
    let (pipeline, layout) = create_pipeline(gpu, words, interface, job, &descriptors.layouts)?;
    commands::dispatch(gpu, pipeline, layout, &descriptors, &push_constants, job.groups.unwrap_or([1; 3]))?;
    Ok(inputs.iter().zip(memory).map(|((name, _), buffer)| (name.as_str(), buffer.bytes.to_vec())).collect())
}

fn create_pipeline(
    gpu: &Gpu,
    words: &[u32],
    interface: &Interface,
    job: &Job,
    sets: &[vk::DescriptorSetLayout],
) -> Result<(vk::Pipeline, vk::PipelineLayout)> {
    let mut constants = Vec::new();
    let mut entries = Vec::new();
    for (id, value) in &job.constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *id,
            offset: constants.len() as u32,
            size: value.size(),
        });
        constants.extend(value.to_bytes(&|_| None)?);
    }
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&constants);
    let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(PUSH_CONSTANT_BYTES)];
    let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&push);
    // SAFETY: the module has been validated, and the layout was made from its bindings.
    unsafe {
        let layout = gpu.device.create_pipeline_layout(&layout, None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?)
            .name(&interface.entry)
            .specialization_info(&specialization);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipelines = gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        Ok((pipelines.map_err(|(_, error)| error)?[0], layout))
    }
}
