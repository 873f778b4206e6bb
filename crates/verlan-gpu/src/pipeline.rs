//! Compute and graphics pipelines.

use anyhow::{Context, Result, ensure};
use ash::vk::{self, ShaderStageFlags as Stages};
use rspirv::spirv::ExecutionModel;

use crate::reflect::Interface;
use crate::resources::{Buffer, Image};
use crate::{Format, Gpu, Job, Memory, Texture, Work};

/// The least that Vulkan guarantees.
const PUSH_CONSTANT_BYTES: usize = 128;

pub struct Pipeline {
    pub handle: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub push_constants: Vec<u8>,
    pub action: Action,
}

pub enum Action {
    Dispatch([u32; 3]),
    Draw(Canvas),
}

/// What a draw writes to.
pub struct Canvas {
    pub pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
    pub area: vk::Rect2D,
    pub image: Image,
    pub texels: Buffer,
}

impl Pipeline {
    pub fn picture(&self) -> Option<&Buffer> {
        match &self.action {
            Action::Dispatch(_) => None,
            Action::Draw(canvas) => Some(&canvas.texels),
        }
    }
}

impl Gpu {
    pub(crate) fn pipeline(
        &self,
        job: &Job,
        code: &[u32],
        interface: &Interface,
        sets: &[vk::DescriptorSetLayout],
        mut push_constants: Vec<u8>,
    ) -> Result<Pipeline> {
        let (size, most) = (push_constants.len().next_multiple_of(4), self.limits.max_push_constants_size);
        ensure!(size <= most as usize, "there are {size} bytes of push constants, but the device takes {most}");
        push_constants.resize(size.max(PUSH_CONSTANT_BYTES), 0);
        let push = [vk::PushConstantRange::default().stage_flags(Stages::ALL).size(push_constants.len() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are this device's.
        let layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;

        let (mut values, mut entries) = (Vec::new(), Vec::new());
        for (id, value) in &job.constants {
            entries.push(vk::SpecializationMapEntry {
                constant_id: *id,
                offset: values.len() as u32,
                size: value.len(),
            });
            values.extend(value);
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let (created, action) = match &job.work {
            Work::Dispatch(groups) => {
                let most = self.limits.max_compute_work_group_count;
                let fits = groups.iter().zip(most).all(|(&count, most)| count <= most);
                ensure!(fits, "the dispatch has {groups:?} groups, but the device takes {most:?}");
                let stage = self.stage(code, interface, Stages::COMPUTE)?.specialization_info(&specialization);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
                // SAFETY: the module is valid, and the layout was made from its bindings.
                let created = unsafe { self.device.create_compute_pipelines(Default::default(), &[info], None) };
                (created.map_err(|(_, error)| error), Action::Dispatch(*groups))
            }
            Work::Draw { size, channels, vertex_code } => {
                let own = vertex_code.as_deref().map(|code| Interface::of(&crate::load(code)?)).transpose()?;
                let (vertex_code, vertex) = vertex_code.as_deref().zip(own.as_ref()).unwrap_or((code, interface));
                let stages =
                    [self.stage(vertex_code, vertex, Stages::VERTEX)?, self.stage(code, interface, Stages::FRAGMENT)?];
                let stages = stages.map(|stage| stage.specialization_info(&specialization));
                let canvas = self.canvas(*size)?;
                (self.graphics_pipeline(&stages, layout, &canvas, *channels), Action::Draw(canvas))
            }
        };
        Ok(Pipeline { handle: created.context("the driver refuses the shader")?[0], layout, push_constants, action })
    }

    fn stage<'a>(
        &self,
        code: &[u32],
        interface: &'a Interface,
        stage: Stages,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'a>> {
        let model = match stage {
            Stages::VERTEX => ExecutionModel::Vertex,
            Stages::FRAGMENT => ExecutionModel::Fragment,
            _ => ExecutionModel::GLCompute,
        };
        let entry = interface.entries.iter().find(|entry| entry.0 == model);
        let (_, name) = entry.with_context(|| format!("the module has no {model:?} entry point"))?;
        // SAFETY: the module is valid.
        let module =
            unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) }?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name))
    }

    fn canvas(&self, [width, height]: [u32; 2]) -> Result<Canvas> {
        let texture =
            Texture { format: Format::PICTURE, size: [width, height, 1], levels: 1, texels: Memory::default() };
        let image = self.image(&texture, vk::ImageViewType::TYPE_2D, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
        let texels = self.buffer("the picture", image.bytes)?;
        let attachments = [vk::AttachmentDescription::default()
            .format(Format::PICTURE.vulkan())
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .final_layout(vk::ImageLayout::GENERAL)];
        let colors = [vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::GENERAL }];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let views = [image.view];
        // SAFETY: the pass and the framebuffer describe the same image.
        unsafe {
            let pass = self.device.create_render_pass(&info, None)?;
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let framebuffer = self.device.create_framebuffer(&info.width(width).height(height).layers(1), None)?;
            Ok(Canvas { pass, framebuffer, area: vk::Extent2D { width, height }.into(), image, texels })
        }
    }

    fn graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        layout: vk::PipelineLayout,
        canvas: &Canvas,
        channels: usize,
    ) -> Result<Vec<vk::Pipeline>, vk::Result> {
        let vk::Extent2D { width, height } = canvas.area.extent;
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [canvas.area];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let masks = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::from_raw((1 << channels) - 1))];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(canvas.pass);
        // SAFETY: the modules are valid, and the layout was made from their bindings.
        unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) }.map_err(|(_, error)| error)
    }
}
