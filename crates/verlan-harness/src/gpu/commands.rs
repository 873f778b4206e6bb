//! Records and runs the one command buffer of a test: upload the textures, dispatch, and read them back.

use std::sync::PoisonError;
use std::time::Duration;

use anyhow::{Context, Result};
use ash::vk;

use super::descriptors::Descriptors;
use super::device::Gpu;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn dispatch(
    gpu: &Gpu,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    descriptors: &Descriptors,
    push_constants: &[u8],
    [x, y, z]: [u32; 3],
) -> Result<()> {
    let device = &gpu.device;
    let (general, compute) = (vk::ImageLayout::GENERAL, vk::PipelineBindPoint::COMPUTE);
    // SAFETY: all handles are this device's and are never destroyed; the pool is this thread's, and the queue is locked.
    unsafe {
        let pool =
            device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(gpu.family), None)?;
        let request = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&request)?[0];
        let barrier = |images: &[vk::ImageMemoryBarrier]| {
            let any = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
            let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            device.cmd_pipeline_barrier(
                commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                Default::default(),
                &memory,
                &[],
                images,
            );
        };
        device.begin_command_buffer(commands, &Default::default())?;
        for (image, texels) in &descriptors.images {
            barrier(&[vk::ImageMemoryBarrier::default()
                .image(image.handle)
                .new_layout(general)
                .subresource_range(image.range)]);
            device.cmd_copy_buffer_to_image(commands, *texels, image.handle, general, &image.regions);
        }
        barrier(&[]);
        device.cmd_bind_pipeline(commands, compute, pipeline);
        if !descriptors.sets.is_empty() {
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &descriptors.sets, &[]);
        }
        device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::COMPUTE, 0, push_constants);
        device.cmd_dispatch(commands, x, y, z);
        barrier(&[]);
        for (image, texels) in &descriptors.images {
            device.cmd_copy_image_to_buffer(commands, image.handle, general, *texels, &image.regions);
        }
        barrier(&[]);
        device.end_command_buffer(commands)?;

        let done = device.create_fence(&Default::default(), None)?;
        let queue = gpu.queue.lock().unwrap_or_else(PoisonError::into_inner);
        device.queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], done)?;
        device.wait_for_fences(&[done], true, TIME_LIMIT.as_nanos() as u64).context("the dispatch did not finish")
    }
}
