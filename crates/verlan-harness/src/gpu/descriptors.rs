//! Gives each binding of a module the resources that the test names.

use anyhow::{Result, ensure};
use ash::vk::{self, DescriptorType};

use super::device::Gpu;
use super::resources::{Buffer, Image};
use crate::case::Job;
use crate::reflect::{Binding, Interface};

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
    /// `memory` has a buffer for each of the job's buffers, and then for each of its textures.
    pub fn new(gpu: &Gpu, interface: &Interface, job: &Job, memory: &[Buffer]) -> Result<Descriptors> {
        let mut descriptors = Descriptors::default();
        let mut bound: Vec<(&Binding, Elements)> = Vec::new();
        for binding in &interface.bindings {
            let elements = descriptors.elements(gpu, binding, job, memory)?;
            let is_alias = bound.iter().any(|(other, _)| (other.set, other.number) == (binding.set, binding.number));
            if elements.count() > 0 && !is_alias {
                bound.push((binding, elements));
            }
        }
        for Binding { set, number, name, kind, .. } in &interface.bindings {
            let is_bound = bound.iter().any(|(other, _)| (other.set, other.number) == (*set, *number));
            ensure!(is_bound, "the test gives nothing for the {kind:?} `{name}` at {set}.{number}");
        }
        for set in 0..bound.iter().map(|(binding, _)| binding.set + 1).max().unwrap_or(0) {
            descriptors.add_set(gpu, &bound.iter().filter(|(binding, _)| binding.set == set).collect::<Vec<_>>())?;
        }
        Ok(descriptors)
    }

    fn elements(&mut self, gpu: &Gpu, binding: &Binding, job: &Job, memory: &[Buffer]) -> Result<Elements> {
        let (buffer_memory, texture_memory) = memory.split_at(job.buffers.len());
        let mut elements = Elements::default();
        if matches!(binding.kind, DescriptorType::STORAGE_BUFFER | DescriptorType::UNIFORM_BUFFER) {
            for (_, buffer) in job.buffers.iter().zip(buffer_memory).filter(|((name, _), _)| binding.is_named(name)) {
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
        for ((_, texture), buffer) in
            job.textures.iter().zip(texture_memory).filter(|((name, _), _)| binding.is_named(name))
        {
            let Some(view) = binding.view else {
                elements.texels.push(gpu.texel_view(buffer, texture.format)?);
                continue;
            };
            let image = gpu.image(texture, view)?;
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
            slots.push(slot.descriptor_count(elements.count()).stage_flags(vk::ShaderStageFlags::COMPUTE));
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
