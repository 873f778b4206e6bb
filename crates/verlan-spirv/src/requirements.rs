//! The capabilities, extensions and version that a module turns out to need.

use rustc_hash::FxHashSet;
use spirv::{Capability, Op};
use verlan_base::{Diagnostic, Options, Span};

use crate::codes;
use crate::emitter::Emitter;
use crate::grammar::{Entry, Kind, is_known_extension};
use crate::writer::Section;

/// Major and minor.
pub type Version = (u8, u8);

#[derive(Default)]
pub struct Requirements {
    declared: Vec<u32>,
    /// Those declared, and all that they imply.
    enabled: FxHashSet<u32>,
    /// Entries that any of several capabilities or extensions enables. They are settled last, when most already are.
    choices: Vec<(&'static Entry, Span)>,
    seen: FxHashSet<(u8, u32)>,
    /// Enumerants that the grammar lacks.
    unknown: Vec<(Kind, u32, Span)>,
    extensions: Vec<Box<str>>,
    /// The latest version that anything needs.
    pub version: Version,
    pub uses_device_scope: bool,
}

impl Requirements {
    pub fn has(&self, capability: Capability) -> bool {
        self.enabled.contains(&(capability as u32))
    }

    fn enable(&mut self, capability: u32) {
        if self.enabled.insert(capability) {
            let implied = Kind::Capability.by_value(capability).map_or(&[][..], Entry::capabilities);
            implied.iter().for_each(|&implied| self.enable(implied));
        }
    }

    pub fn write(&self, section: &mut Section) {
        self.declared.iter().for_each(|&capability| section.push(Op::Capability, &[capability]));
        self.extensions.iter().for_each(|extension| section.push_text(Op::Extension, &[], extension));
    }
}

impl Emitter<'_> {
    pub fn require(&mut self, capability: Capability) {
        self.require_capability(capability as u32);
    }

    pub fn require_capability(&mut self, capability: u32) {
        if self.requirements.declared.contains(&capability) {
            return;
        }
        self.requirements.declared.push(capability);
        self.requirements.enable(capability);
        let Some(entry) = Kind::Capability.by_value(capability) else {
            return self.requirements.unknown.push((Kind::Capability, capability, self.span));
        };
        if is_foreign(capability) {
            self.error(
                codes::NOT_REPRESENTABLE,
                format!("this needs the capability `{}`, which Vulkan does not have", entry.name()),
            );
        }
        self.require_version(first_version(capability), entry.name());
        self.require_an_extension_of(entry);
        for implied in entry.capabilities().iter().filter_map(|&implied| Kind::Capability.by_value(implied)) {
            self.require_an_extension_of(implied);
        }
    }

    /// Notes the use of an opcode, an enumerant or a mask.
    pub fn require_for(&mut self, kind: Kind, value: u32) {
        if !self.requirements.seen.insert((kind as u8, value)) {
            return;
        }
        if !kind.is_mask() && kind.by_value(value).is_none() {
            self.requirements.unknown.push((kind, value, self.span));
        }
        for entry in kind.parts(value) {
            match *entry.capabilities() {
                [] => self.require_an_extension_of(entry),
                [only] if self.requirements.enabled.contains(&only) => self.require_an_extension_of(entry),
                [only] => {
                    self.require_capability(only);
                    self.require_an_extension_of(entry);
                }
                _ => self.requirements.choices.push((entry, self.span)),
            }
        }
    }

    /// A number that the grammar lacks is a slip, unless the module uses an extension that the grammar lacks too.
    fn report_unknown_enumerants(&mut self) {
        for (kind, value, span) in std::mem::take(&mut self.requirements.unknown) {
            if self.requirements.extensions.iter().all(|name| is_known_extension(name)) {
                let error = Diagnostic::error(
                    codes::UNKNOWN_SPIRV_NAME,
                    span,
                    format!("SPIR-V has no {kind:?} numbered {value}"),
                );
                self.report(error.help("if it belongs to a newer extension, declare that extension"));
            }
        }
    }

    pub fn settle_choices(&mut self) {
        self.report_unknown_enumerants();
        let mut choices = std::mem::take(&mut self.requirements.choices);
        choices.sort_by_key(|(entry, _)| entry.capabilities().len());
        for (entry, span) in choices {
            self.span = span;
            let options = entry.capabilities().iter().copied();
            if !options.clone().any(|option| self.requirements.enabled.contains(&option))
                && let Some(best) = options.min_by_key(|&option| capability_rank(option))
            {
                self.require_capability(best);
            }
            self.require_an_extension_of(entry);
        }
    }

    fn require_an_extension_of(&mut self, entry: &Entry) {
        let is_met =
            |name: &str| self.is_core(name) || self.requirements.extensions.iter().any(|known| **known == *name);
        if entry.extensions().any(is_met) {
            return;
        }
        // These became core in 1.3 under the same numbers, with a capability of their own.
        let options =
            entry.extensions().filter(|&name| name != "SPV_KHR_shader_ballot" || entry.capabilities().len() < 2);
        if let Some(best) = options.min_by_key(|name| (!self.is_allowed(name), vendor_rank(name))) {
            self.require_extension(best);
        }
    }

    /// For something that the compiler chose to use; a version that includes the extension needs no declaration.
    pub fn require_extension(&mut self, name: &str) {
        if self.is_core(name) {
            return;
        }
        let is_implied = name == "SPV_KHR_vulkan_memory_model" && self.options.spirv.vulkan_memory_model;
        let mut written = self
            .module
            .globals
            .items()
            .iter()
            .flat_map(|global| global.annotations.all(verlan_base::Attr::VkExtExtension));
        if self.declare_extension(name)
            && !self.is_allowed(name)
            && !is_implied
            && !written.any(|it| it.text(0) == Some(name))
        {
            let message = format!("this needs the SPIR-V extension `{name}`, which is not among those allowed");
            let error = Diagnostic::error(codes::EXTENSION_NOT_ALLOWED, self.span, message);
            self.report(error.help(format!("add `-fspv-extension={name}`")));
        }
    }

    /// Returns whether it is new.
    pub fn declare_extension(&mut self, name: &str) -> bool {
        let is_new = !self.requirements.extensions.iter().any(|known| **known == *name);
        if is_new {
            self.requirements.extensions.push(name.into());
            if let "SPV_KHR_ray_tracing"
            | "SPV_EXT_mesh_shader"
            | "SPV_EXT_opacity_micromap"
            | "SPV_KHR_ray_tracing_position_fetch"
            | "SPV_NV_cluster_acceleration_structure"
            | "SPV_NV_linear_swept_spheres"
            | "SPV_NV_ray_tracing_motion_blur"
            | "SPV_KHR_workgroup_memory_explicit_layout"
            | "SPV_NV_shader_invocation_reorder"
            | "SPV_EXT_shader_invocation_reorder" = name
            {
                self.require_version((1, 4), name);
            }
        }
        is_new
    }

    pub fn require_version(&mut self, version: Version, what: &str) {
        if version <= self.version.max(self.requirements.version) {
            return;
        }
        self.requirements.version = version;
        if !self.options.spirv.may_raise_version {
            let message = format!("`{what}` needs SPIR-V {}.{} or later", version.0, version.1);
            let environment = match version.1 {
                ..=3 => "vulkan1.1",
                4 | 5 => "vulkan1.2",
                _ => "vulkan1.3",
            };
            let error = Diagnostic::error(codes::VERSION_TOO_LOW, self.span, message);
            self.report(error.help(format!("add `-fspv-target-env={environment}`")));
        }
    }

    pub fn is_allowed(&self, extension: &str) -> bool {
        let allowed = &self.options.spirv.allowed_extensions;
        allowed.is_empty() || is_requested(self.options, extension)
    }

    /// Whether to use `SPV_NV_ray_tracing`, the forerunner of the KHR extension.
    pub fn uses_nv_ray_tracing(&self) -> bool {
        is_requested(self.options, "SPV_NV_ray_tracing") && !is_requested(self.options, "SPV_KHR_ray_tracing")
    }

    fn is_core(&self, extension: &str) -> bool {
        let minor = match extension {
            "SPV_KHR_shader_draw_parameters"
            | "SPV_KHR_16bit_storage"
            | "SPV_KHR_device_group"
            | "SPV_KHR_multiview"
            | "SPV_KHR_storage_buffer_storage_class"
            | "SPV_KHR_variable_pointers" => 3,
            "SPV_KHR_no_integer_wrap_decoration" | "SPV_GOOGLE_decorate_string" | "SPV_KHR_float_controls" => 4,
            "SPV_KHR_8bit_storage"
            | "SPV_EXT_descriptor_indexing"
            | "SPV_KHR_physical_storage_buffer"
            | "SPV_KHR_vulkan_memory_model" => 5,
            "SPV_KHR_non_semantic_info"
            | "SPV_KHR_integer_dot_product"
            | "SPV_KHR_terminate_invocation"
            | "SPV_EXT_demote_to_helper_invocation" => 6,
            _ => return false,
        };
        self.version >= (1, minor)
    }
}

/// Whether the options name an extension.
pub fn is_requested(options: &Options, extension: &str) -> bool {
    let matches = |name: &String| name == extension || (name == "KHR" && extension.starts_with("SPV_KHR_"));
    options.spirv.allowed_extensions.iter().any(matches)
}

/// For the capabilities that no extension brings to earlier versions.
fn first_version(capability: u32) -> Version {
    const GROUP: u32 = Capability::GroupNonUniform as u32;
    const QUAD: u32 = Capability::GroupNonUniformQuad as u32;
    match Capability::from_u32(capability) {
        Some(Capability::ShaderLayer | Capability::ShaderViewportIndex) => (1, 5),
        Some(Capability::UniformDecoration) => (1, 6),
        Some(Capability::CooperativeMatrixKHR | Capability::VulkanMemoryModel) => (1, 3),
        _ if matches!(capability, GROUP..=QUAD) => (1, 3),
        _ => (1, 0),
    }
}

/// Whether only OpenCL or OpenGL has a capability.
fn is_foreign(capability: u32) -> bool {
    use Capability::*;
    matches!(
        Capability::from_u32(capability),
        Some(
            Addresses
                | Kernel
                | Vector16
                | Float16Buffer
                | ImageBasic
                | ImageReadWrite
                | ImageMipmap
                | Pipes
                | DeviceEnqueue
                | LiteralSampler
                | AtomicStorage
                | ImageRect
                | SampledRect
                | GenericPointer
                | SubgroupDispatch
                | NamedBarrier
                | PipeStorage
        )
    )
}

/// Lower is better: Vulkan's own capabilities come first, and OpenCL's last.
fn capability_rank(capability: u32) -> u8 {
    match Capability::from_u32(capability) {
        Some(Capability::Kernel | Capability::Addresses | Capability::Groups) => 9,
        Some(Capability::RayTracingKHR | Capability::SubgroupBallotKHR) => 3,
        _ => Kind::Capability
            .by_value(capability)
            .and_then(|entry| entry.extensions().map(vendor_rank).min())
            .unwrap_or(0),
    }
}

fn vendor_rank(extension: &str) -> u8 {
    match extension.get(4..7) {
        Some("KHR") => 1,
        Some("EXT") => 2,
        _ => 4,
    }
}
