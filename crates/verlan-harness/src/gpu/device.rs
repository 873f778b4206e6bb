//! The one Vulkan device that all tests share.

use std::ffi::CStr;
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result, anyhow};
use ash::vk;

use crate::tools;

pub struct Gpu {
    pub device: ash::Device,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub family: u32,
    pub queue: Mutex<vk::Queue>,
    /// Keeps the loader in memory.
    _entry: ash::Entry,
}

/// Those that the device has are enabled.
const EXTENSIONS: [&CStr; 5] = [
    ash::ext::shader_atomic_float::NAME,
    ash::ext::shader_atomic_float2::NAME,
    ash::khr::shader_clock::NAME,
    ash::google::hlsl_functionality1::NAME,
    ash::google::user_type::NAME,
];

impl Gpu {
    pub fn shared() -> Result<&'static Gpu> {
        static GPU: LazyLock<Result<Gpu>> = LazyLock::new(Gpu::open);
        GPU.as_ref().map_err(|error| anyhow!("no Vulkan device ({error:#}); scripts/test installs one"))
    }

    fn open() -> Result<Gpu> {
        // SAFETY: every structure outlives the call that reads it, and the handles are never destroyed.
        unsafe {
            let entry =
                tools::vulkan_loader().map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_software =
                |device| instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU;
            let devices = instance.enumerate_physical_devices()?;
            let physical = devices.into_iter().max_by_key(|&device| is_software(device)).context("no driver")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.context("no compute queue")? as u32;
            let device = create_device(&instance, physical, family)?;
            let queue = Mutex::new(device.get_device_queue(family, 0));
            Ok(Gpu {
                device,
                memory: instance.get_physical_device_memory_properties(physical),
                family,
                queue,
                _entry: entry,
            })
        }
    }
}

/// With every feature that the device has.
unsafe fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice, family: u32) -> Result<ash::Device> {
    let mut vulkan11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
    let mut more_atomics = vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut vulkan11)
        .push_next(&mut vulkan12)
        .push_next(&mut vulkan13)
        .push_next(&mut atomics)
        .push_next(&mut more_atomics);
    // SAFETY: the caller passes a device of this instance, and one of its queue families.
    unsafe {
        instance.get_physical_device_features2(physical, &mut features);
        let offered = instance.enumerate_device_extension_properties(physical)?;
        let is_offered = |name: &&CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let extensions: Vec<_> = EXTENSIONS.into_iter().filter(is_offered).map(CStr::as_ptr).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        Ok(instance.create_device(physical, &info.push_next(&mut features), None)?)
    }
}
