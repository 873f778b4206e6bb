//! Records and runs the one command buffer of a job: upload the textures, do the work, and read them back.

use std::sync::PoisonError;
use std::time::Duration;

use anyhow::{Context, Result};
use ash::vk::{self, PipelineStageFlags as Stages};

use crate::descriptors::Descriptors;
use crate::pipeline::{Action, Pipeline};
use crate::{Gpu, Job};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

struct Recorder<'a> {
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
}

impl Gpu {
    /// Gives the duration of each timed run.
    pub(crate) fn submit(&self, job: &Job, pipeline: &Pipeline, descriptors: &Descriptors) -> Result<Vec<Duration>> {
        let device = &self.device;
        let mut stamps = vec![0u64; 2 * job.timed_runs as usize];
        // SAFETY: all handles are this device's and are never destroyed; the pool is this thread's, and the queue is locked.
        unsafe {
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let request =
                vk::CommandBufferAllocateInfo::default().command_pool(device.create_command_pool(&pool, None)?);
            let commands = device.allocate_command_buffers(&request.command_buffer_count(1))?[0];
            let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
            let queries = queries.query_count(2 * job.timed_runs);
            let clock = (job.timed_runs > 0).then(|| device.create_query_pool(&queries, None)).transpose()?;

            let recorder = Recorder { device, commands };
            device.begin_command_buffer(commands, &Default::default())?;
            recorder.upload(descriptors);
            clock.inspect(|&clock| device.cmd_reset_query_pool(commands, clock, 0, queries.query_count));
            let stamp =
                |at| clock.inspect(|&clock| device.cmd_write_timestamp(commands, Stages::BOTTOM_OF_PIPE, clock, at));
            for run in 0..job.timed_runs.max(1) {
                stamp(2 * run);
                recorder.work(pipeline, &descriptors.sets);
                stamp(2 * run + 1);
                recorder.barrier(&[]);
            }
            recorder.download(pipeline, descriptors);
            device.end_command_buffer(commands)?;

            let done = device.create_fence(&Default::default(), None)?;
            let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
            device.queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], done)?;
            let limit = job.time_limit.map_or(u64::MAX, |limit| limit.as_nanos() as u64);
            device.wait_for_fences(&[done], true, limit).context("the shader did not finish")?;
            if let Some(clock) = clock {
                let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
                device.get_query_pool_results(clock, 0, &mut stamps, flags)?;
            }
        }
        let tick = f64::from(self.limits.timestamp_period) * 1e-9;
        Ok(stamps
            .chunks(2)
            .map(|pair| Duration::from_secs_f64(pair[1].saturating_sub(pair[0]) as f64 * tick))
            .collect())
    }
}

/// Each method needs the command buffer to be recording, and the handles to be the device's.
impl Recorder<'_> {
    unsafe fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let any = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
        let (before, after) = (Stages::ALL_COMMANDS, Stages::ALL_COMMANDS | Stages::HOST);
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, before, after, Default::default(), &memory, &[], images)
        }
    }

    unsafe fn upload(&self, descriptors: &Descriptors) {
        unsafe {
            for (image, texels) in &descriptors.images {
                let transition = vk::ImageMemoryBarrier::default().image(image.handle).subresource_range(image.range);
                self.barrier(&[transition.new_layout(GENERAL).dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)]);
                self.device.cmd_copy_buffer_to_image(self.commands, *texels, image.handle, GENERAL, &image.regions);
            }
            self.barrier(&[]);
        }
    }

    unsafe fn work(&self, pipeline: &Pipeline, sets: &[vk::DescriptorSet]) {
        let Self { device, commands } = *self;
        let point = match pipeline.action {
            Action::Dispatch(_) => vk::PipelineBindPoint::COMPUTE,
            Action::Draw(_) => vk::PipelineBindPoint::GRAPHICS,
        };
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline.handle);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, point, pipeline.layout, 0, sets, &[]);
            }
            device.cmd_push_constants(
                commands,
                pipeline.layout,
                vk::ShaderStageFlags::ALL,
                0,
                &pipeline.push_constants,
            );
            match &pipeline.action {
                &Action::Dispatch([x, y, z]) => device.cmd_dispatch(commands, x, y, z),
                Action::Draw(canvas) => {
                    let clear = [vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } }];
                    let pass =
                        vk::RenderPassBeginInfo::default().render_pass(canvas.pass).framebuffer(canvas.framebuffer);
                    let pass = pass.render_area(canvas.area).clear_values(&clear);
                    device.cmd_begin_render_pass(commands, &pass, vk::SubpassContents::INLINE);
                    device.cmd_draw(commands, 3, 1, 0, 0);
                    device.cmd_end_render_pass(commands);
                }
            }
        }
    }

    unsafe fn download(&self, pipeline: &Pipeline, descriptors: &Descriptors) {
        let picture = match &pipeline.action {
            Action::Dispatch(_) => None,
            Action::Draw(canvas) => Some((&canvas.image, canvas.texels.handle)),
        };
        unsafe {
            for (image, texels) in descriptors.images.iter().map(|(image, texels)| (image, *texels)).chain(picture) {
                self.device.cmd_copy_image_to_buffer(self.commands, image.handle, GENERAL, texels, &image.regions);
            }
            self.barrier(&[]);
        }
    }
}
