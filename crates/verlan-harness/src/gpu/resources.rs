//! Buffers, images and samplers. They are small, and live until the process ends.

use anyhow::{Context, Result, ensure};
use ash::vk;

use super::device::Gpu;
use crate::case::{Sampler, Texture};

/// Mapped, and usable as any kind of buffer.
pub struct Buffer {
    pub handle: vk::Buffer,
    pub address: u64,
    pub bytes: &'static mut [u8],
}

pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub range: vk::ImageSubresourceRange,
    /// Where each level lies in a buffer of all the texels.
    pub regions: Vec<vk::BufferImageCopy>,
}

impl Gpu {
    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).context("no suitable memory")?;
        let mut addressable = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type and size are the device's own.
        Ok(unsafe { self.device.allocate_memory(&info.push_next(&mut addressable), None) }?)
    }

    pub fn buffer(&self, size: usize) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        ensure!(size > 0, "a buffer or texture has no values");
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::SHADER_DEVICE_ADDRESS;
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let device = &self.device;
        // SAFETY: the memory is at least `size` long, is mapped once, and is never freed.
        unsafe {
            let handle = device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), mappable)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            start.write_bytes(0, size);
            let address = device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Buffer { handle, address, bytes: std::slice::from_raw_parts_mut(start, size) })
        }
    }

    pub fn texel_view(&self, buffer: &Buffer, format: vk::Format) -> Result<vk::BufferView> {
        let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle).format(format).range(vk::WHOLE_SIZE);
        // SAFETY: every buffer has the texel usages.
        Ok(unsafe { self.device.create_buffer_view(&info, None) }?)
    }

    pub fn image(&self, texture: &Texture, view: vk::ImageViewType) -> Result<Image> {
        use vk::{ImageUsageFlags as Usage, ImageViewType as View};
        let [width, height, depth] = texture.size;
        let (kind, extent, layers) = match view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, [width, 1, 1], height),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, texture.size, 1),
            _ => (vk::ImageType::TYPE_2D, [width, height, 1], depth),
        };
        let (aspect, storage) = match texture.format {
            vk::Format::D32_SFLOAT => (vk::ImageAspectFlags::DEPTH, Usage::empty()),
            _ => (vk::ImageAspectFlags::COLOR, Usage::STORAGE),
        };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(texture.levels).layer_count(layers);
        let regions = level_regions(texture, extent, range)?;
        let is_cube = matches!(view, View::CUBE | View::CUBE_ARRAY);
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(kind)
            .format(texture.format)
            .extent(level_extent(extent, 0))
            .mip_levels(texture.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | storage);
        // SAFETY: the view describes the whole of the image, which is bound first.
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(handle), Default::default())?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(view).format(texture.format);
            Ok(Image {
                handle,
                view: self.device.create_image_view(&info.subresource_range(range), None)?,
                range,
                regions,
            })
        }
    }

    pub fn sampler(&self, sampler: &Sampler) -> Result<vk::Sampler> {
        let edge = if sampler.repeats { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(sampler.filter)
            .min_filter(sampler.filter)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .address_mode_w(edge)
            .compare_enable(sampler.comparison.is_some())
            .compare_op(sampler.comparison.unwrap_or_default())
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the structure holds no handle or pointer.
        Ok(unsafe { self.device.create_sampler(&info, None) }?)
    }
}

fn level_extent(extent: [u32; 3], level: u32) -> vk::Extent3D {
    let [width, height, depth] = extent.map(|size| (size >> level).max(1));
    vk::Extent3D { width, height, depth }
}

fn level_regions(
    texture: &Texture,
    extent: [u32; 3],
    range: vk::ImageSubresourceRange,
) -> Result<Vec<vk::BufferImageCopy>> {
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(range.aspect_mask).layer_count(range.layer_count);
    let mut regions = Vec::new();
    let mut bytes = 0;
    for level in 0..texture.levels {
        let size = level_extent(extent, level);
        let region = vk::BufferImageCopy::default().buffer_offset(bytes.into()).image_extent(size);
        regions.push(region.image_subresource(layers.mip_level(level)));
        bytes += size.width * size.height * size.depth * range.layer_count * texture.texel_bytes;
    }
    ensure!(bytes as usize == texture.data.size(), "a texture of {bytes} bytes has {} of values", texture.data.size());
    Ok(regions)
}
