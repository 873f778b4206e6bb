//! Gives each binding of a module the resources that the job names.

use anyhow::{Context, Result, ensure};
use ash::vk::{self, DescriptorType};

use crate::reflect::{Binding, Interface};
use crate::resources::{Buffer, Image};
use crate::{Gpu, Job};

#[derive(Default)]
pub struct Descriptors {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
    /// Each with the buffer that holds its texels.
    pub images: Vec<(Image, vk::Buffer)>,
}

/// The elements of one binding. Only one list is filled.
#[derive(Default)]
struct Elements {
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    texels: Vec<vk::BufferView>,
}

impl Elements {
    fn count(&self) -> u32 {
        (self.buffers.len() + self.images.len() + self.texels.len()) as u32
    }
}

impl Descriptors {
    /// `texels` has a buffer for each of the job's textures.
    pub fn new(
        gpu: &Gpu,
        interface: &Interface,
        job: &Job,
        buffers: &[Buffer],
        texels: &[Buffer],
    ) -> Result<Descriptors> {
        let mut descriptors = Descriptors::default();
        let mut bound: Vec<(&Binding, Elements)> = Vec::new();
        for binding in &interface.bindings {
            let elements = descriptors.elements(gpu, binding, job, buffers, texels);
            let elements = elements.with_context(|| format!("cannot bind `{}`", binding.name))?;
            let is_alias = bound.iter().any(|(other, _)| (other.set, other.number) == (binding.set, binding.number));
            if elements.count() > 0 && !is_alias {
                bound.push((binding, elements));
            }
        }
        for Binding { set, number, name, kind, .. } in &interface.bindings {
            let is_bound = bound.iter().any(|(other, _)| (other.set, other.number) == (*set, *number));
            ensure!(is_bound, "nothing is given for the {kind:?} `{name}` at {set}.{number}");
        }
        let sets = bound.iter().map(|(binding, _)| binding.set.saturating_add(1)).max().unwrap_or(0);
        let most = gpu.limits.max_bound_descriptor_sets;
        ensure!(sets <= most, "the shader needs {sets} descriptor sets, but the device has {most}");
        for set in 0..sets {
            descriptors.add_set(gpu, &bound.iter().filter(|(binding, _)| binding.set == set).collect::<Vec<_>>())?;
        }
        Ok(descriptors)
    }

    fn elements(
        &mut self,
        gpu: &Gpu,
        binding: &Binding,
        job: &Job,
        buffers: &[Buffer],
        texels: &[Buffer],
    ) -> Result<Elements> {
        let mut elements = Elements::default();
        if matches!(binding.kind, DescriptorType::STORAGE_BUFFER | DescriptorType::UNIFORM_BUFFER) {
            let most = match binding.kind {
                DescriptorType::UNIFORM_BUFFER => gpu.limits.max_uniform_buffer_range,
                _ => gpu.limits.max_storage_buffer_range,
            };
            for buffer in buffers.iter().filter(|buffer| binding.is_named(&buffer.name)) {
                let size = buffer.bytes.len();
                ensure!(size <= most as usize, "it has {size} bytes, but the device takes {most}");
                elements.buffers.push(vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE));
            }
            return Ok(elements);
        }
        let mut samplers =
            job.samplers.iter().filter(|(name, _)| binding.is_named(name)).map(|(_, each)| gpu.sampler(each));
        if binding.kind == DescriptorType::SAMPLER {
            let infos = samplers.map(|sampler| Ok(vk::DescriptorImageInfo::default().sampler(sampler?)));
            return Ok(Elements { images: infos.collect::<Result<_>>()?, ..elements });
        }
        for ((_, texture), buffer) in job.textures.iter().zip(texels).filter(|((name, _), _)| binding.is_named(name)) {
            let Some(view) = binding.view else {
                elements.texels.push(gpu.texel_view(buffer, texture.format)?);
                continue;
            };
            let is_storage = binding.kind == DescriptorType::STORAGE_IMAGE;
            let usage = if is_storage { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
            let image = gpu.image(texture, view, usage)?;
            let given = buffer.bytes.len();
            ensure!(image.bytes == given, "a texture of {} bytes has {given} of values", image.bytes);
            let sampler = samplers.next().unwrap_or_else(|| gpu.sampler(&Default::default()))?;
            elements.images.push(vk::DescriptorImageInfo {
                sampler,
                image_view: image.view,
                image_layout: vk::ImageLayout::GENERAL,
            });
            self.images.push((image, buffer.handle));
        }
        Ok(elements)
    }

    fn add_set(&mut self, gpu: &Gpu, bound: &[&(&Binding, Elements)]) -> Result<()> {
        let (mut slots, mut sizes) = (Vec::new(), Vec::new());
        for (binding, elements) in bound {
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.number).descriptor_type(binding.kind);
            slots.push(slot.descriptor_count(elements.count()).stage_flags(vk::ShaderStageFlags::ALL));
            sizes.push(vk::DescriptorPoolSize { ty: binding.kind, descriptor_count: elements.count() });
        }
        let device = &gpu.device;
        // SAFETY: the layout, the pool and the writes all come from the same list.
        unsafe {
            let layout = device
                .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots), None)?;
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let request = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&request.set_layouts(&[layout]))?[0];
            for (binding, elements) in bound {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding.number)
                    .descriptor_type(binding.kind);
                let write = write
                    .buffer_info(&elements.buffers)
                    .image_info(&elements.images)
                    .texel_buffer_view(&elements.texels);
                device.update_descriptor_sets(&[write.descriptor_count(elements.count())], &[]);
            }
            self.layouts.push(layout);
            self.sets.push(set);
        }
        Ok(())
    }
}
