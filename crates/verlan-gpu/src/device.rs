//! Chooses a Vulkan device and opens it.

use std::ffi::CStr;
use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use ash::vk::{self, PhysicalDeviceType as DeviceType};

pub struct Gpu {
    pub name: String,
    pub(crate) device: ash::Device,
    pub(crate) instance: ash::Instance,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) memory: vk::PhysicalDeviceMemoryProperties,
    pub(crate) has_addresses: bool,
    pub(crate) family: u32,
    pub(crate) queue: Mutex<vk::Queue>,
    /// Keeps the loader in memory.
    _entry: ash::Entry,
}

#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Fastest,
    /// One that runs on the CPU, if there is one.
    Software,
    /// One whose name holds this, in any letter case.
    Named(&'a str),
}

const WHAT_TO_INSTALL: &str = if cfg!(windows) {
    "install your graphics card's driver, which includes Vulkan"
} else if cfg!(target_vendor = "apple") {
    "install MoltenVK and the Vulkan loader: `brew install molten-vk vulkan-loader`"
} else {
    "install the Vulkan loader and a driver: `apt install libvulkan1 mesa-vulkan-drivers`, `dnf install vulkan-loader \
     mesa-vulkan-drivers` or `pacman -S vulkan-swrast`. These include lavapipe, which needs no GPU"
};

/// Those that the device has are enabled.
const EXTENSIONS: [&CStr; 6] = [
    ash::ext::shader_atomic_float::NAME,
    ash::ext::shader_atomic_float2::NAME,
    ash::khr::portability_subset::NAME,
    ash::khr::shader_clock::NAME,
    ash::google::hlsl_functionality1::NAME,
    ash::google::user_type::NAME,
];

impl Gpu {
    /// Uses the system's Vulkan loader unless another is given.
    pub fn open(loader: Option<&Path>, choice: Choice<'_>) -> Result<Gpu> {
        let missing = |cause: &dyn Display| anyhow!("there is no Vulkan 1.2 driver ({cause}); {WHAT_TO_INSTALL}");
        // SAFETY: every structure outlives the call that reads it, and the handles are never destroyed.
        unsafe {
            let entry = loader.map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path));
            let entry = entry.map_err(|error| missing(&error))?;
            let instance = create_instance(&entry).map_err(|error| missing(&error))?;
            let devices = instance.enumerate_physical_devices().map_err(|error| missing(&error))?.into_iter();
            let mut devices: Vec<_> = devices.map(|it| (it, instance.get_physical_device_properties(it))).collect();
            devices.retain(|(_, properties)| properties.api_version >= vk::API_VERSION_1_2);
            let rank = |properties: &vk::PhysicalDeviceProperties| match (choice, properties.device_type) {
                (Choice::Named(part), _) if !name_of(properties).to_lowercase().contains(&part.to_lowercase()) => None,
                (Choice::Software, DeviceType::CPU) => Some(3),
                (_, DeviceType::DISCRETE_GPU) => Some(2),
                (_, kind) => Some(u8::from(kind != DeviceType::CPU)),
            };
            let &(physical, properties) =
                devices.iter().max_by_key(|device| rank(&device.1)).ok_or_else(|| missing(&"no device has one"))?;
            if rank(&properties).is_none() {
                let names: Vec<_> = devices.iter().map(|device| name_of(&device.1)).collect();
                bail!("no Vulkan device has that name; there are: {}", names.join(", "));
            }
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
            let with = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
            let family = with(both).or_else(|| with(vk::QueueFlags::COMPUTE)).context("no compute queue")? as u32;
            let (device, has_addresses) = create_device(&instance, physical, properties.api_version, family)?;
            Ok(Gpu {
                name: name_of(&properties),
                queue: Mutex::new(device.get_device_queue(family, 0)),
                memory: instance.get_physical_device_memory_properties(physical),
                limits: properties.limits,
                device,
                instance,
                physical,
                has_addresses,
                family,
                _entry: entry,
            })
        }
    }
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn create_instance(entry: &ash::Entry) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    // The loader hides MoltenVK from a program that does not ask for it.
    let portability = ash::khr::portability_enumeration::NAME;
    let names = [portability.as_ptr()];
    // SAFETY: the structures outlive the call.
    unsafe {
        if offers(&entry.enumerate_instance_extension_properties(None)?, portability) {
            info = info.enabled_extension_names(&names).flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        Ok(entry.create_instance(&info, None)?)
    }
}

/// With every feature that the device has, and whether buffer addresses are among them.
unsafe fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    version: u32,
    family: u32,
) -> Result<(ash::Device, bool)> {
    // SAFETY: the caller passes a device of this instance.
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let mut vulkan11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
    let mut more_atomics = vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::default();
    let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut vulkan11).push_next(&mut vulkan12);
    if version >= vk::API_VERSION_1_3 {
        features = features.push_next(&mut vulkan13);
    }
    if offers(&offered, ash::ext::shader_atomic_float::NAME) {
        features = features.push_next(&mut atomics);
    }
    if offers(&offered, ash::ext::shader_atomic_float2::NAME) {
        features = features.push_next(&mut more_atomics);
    }
    let extensions: Vec<_> = EXTENSIONS.into_iter().filter(|name| offers(&offered, name)).map(CStr::as_ptr).collect();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
    // SAFETY: the caller passes one of the device's queue families.
    let device = unsafe {
        instance.get_physical_device_features2(physical, &mut features);
        instance.create_device(physical, &info.push_next(&mut features), None)?
    };
    Ok((device, vulkan12.buffer_device_address == vk::TRUE))
}
