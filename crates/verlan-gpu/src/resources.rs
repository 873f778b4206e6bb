//! Buffers, images and samplers.

use anyhow::{Context, Result, ensure};
use ash::vk;

use crate::{Comparison, Format, Gpu, Sampler, Texture};

/// Mapped, and usable as any kind of buffer.
pub struct Buffer {
    pub name: String,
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
    /// The size of that buffer.
    pub bytes: usize,
}

impl Gpu {
    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).context("no suitable memory")?;
        let flags = if self.has_addresses { vk::MemoryAllocateFlags::DEVICE_ADDRESS } else { Default::default() };
        let mut addressable = vk::MemoryAllocateFlagsInfo::default().flags(flags);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type and size are the device's own.
        Ok(unsafe { self.device.allocate_memory(&info.push_next(&mut addressable), None) }?)
    }

    pub(crate) fn buffer(&self, name: &str, size: usize) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        ensure!(size > 0, "it has no values");
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | if self.has_addresses { Usage::SHADER_DEVICE_ADDRESS } else { Usage::empty() };
        let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let device = &self.device;
        // SAFETY: the memory is at least `size` long, is mapped once, and is never freed.
        unsafe {
            let handle = device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), mappable)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            start.write_bytes(0, size);
            let request = vk::BufferDeviceAddressInfo::default().buffer(handle);
            let address = if self.has_addresses { device.get_buffer_device_address(&request) } else { 0 };
            Ok(Buffer { name: name.to_owned(), handle, address, bytes: std::slice::from_raw_parts_mut(start, size) })
        }
    }

    pub(crate) fn texel_view(&self, buffer: &Buffer, format: Format) -> Result<vk::BufferView> {
        let info =
            vk::BufferViewCreateInfo::default().buffer(buffer.handle).format(format.vulkan()).range(vk::WHOLE_SIZE);
        // SAFETY: every buffer has the texel usages.
        Ok(unsafe { self.device.create_buffer_view(&info, None) }?)
    }

    pub(crate) fn image(
        &self,
        texture: &Texture,
        view: vk::ImageViewType,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        use vk::{ImageUsageFlags as Usage, ImageViewType as View};
        let [width, height, depth] = texture.size;
        let (kind, extent, layers) = match view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, [width, 1, 1], height),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, texture.size, 1),
            _ => (vk::ImageType::TYPE_2D, [width, height, 1], depth),
        };
        let aspect =
            if texture.format == Format::DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(texture.levels).layer_count(layers);
        let (regions, bytes) = level_regions(texture, extent, range);
        let is_cube = matches!(view, View::CUBE | View::CUBE_ARRAY);
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(kind)
            .format(texture.format.vulkan())
            .extent(level_extent(extent, 0))
            .mip_levels(texture.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        self.check_support(&info)?;
        // SAFETY: the view describes the whole of the image, which is bound first.
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            let memory = self.allocate(self.device.get_image_memory_requirements(handle), Default::default())?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(view).format(info.format);
            Ok(Image {
                handle,
                view: self.device.create_image_view(&info.subresource_range(range), None)?,
                range,
                regions,
                bytes,
            })
        }
    }

    fn check_support(&self, info: &vk::ImageCreateInfo<'_>) -> Result<()> {
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, array_layers, .. } = *info;
        // SAFETY: the device is this instance's.
        let support = unsafe {
            self.instance.get_physical_device_image_format_properties(
                self.physical,
                format,
                image_type,
                tiling,
                usage,
                flags,
            )
        };
        let support = support.with_context(|| format!("the device cannot use an image of {format:?} in this way"))?;
        let measures = |extent: vk::Extent3D, layers| [extent.width, extent.height, extent.depth.max(layers)];
        let (wanted, most) = (measures(extent, array_layers), measures(support.max_extent, support.max_array_layers));
        let fits = wanted.iter().zip(most).all(|(&length, most)| length <= most);
        ensure!(fits, "the image's size is {wanted:?}, but the device takes {most:?}");
        Ok(())
    }

    pub(crate) fn sampler(&self, sampler: &Sampler) -> Result<vk::Sampler> {
        let filter = if sampler.is_linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let comparison = match sampler.comparison {
            Some(Comparison::Less) => vk::CompareOp::LESS,
            Some(Comparison::Greater) => vk::CompareOp::GREATER,
            None => vk::CompareOp::NEVER,
        };
        let edge = if sampler.repeats { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .address_mode_w(edge)
            .compare_enable(sampler.comparison.is_some())
            .compare_op(comparison)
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
) -> (Vec<vk::BufferImageCopy>, usize) {
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(range.aspect_mask).layer_count(range.layer_count);
    let mut regions = Vec::new();
    let mut bytes: usize = 0;
    for level in 0..texture.levels {
        let size = level_extent(extent, level);
        let region = vk::BufferImageCopy::default().buffer_offset(bytes as u64).image_extent(size);
        regions.push(region.image_subresource(layers.mip_level(level)));
        let lengths = [size.width, size.height, size.depth, range.layer_count].map(|length| length as usize);
        bytes = bytes.saturating_add(lengths.into_iter().fold(texture.format.texel_bytes(), usize::saturating_mul));
    }
    (regions, bytes)
}
