//! Every setting of a compile, whichever command line or library call gave it.

use std::path::{Path, PathBuf};

use crate::Stage;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// Whose rules give bindings, buffer layout and stage interfaces.
    pub convention: Convention,
    /// Applies to every input. Without it each file goes by its extension.
    pub language: Option<Language>,
    pub defines: Vec<(String, String)>,
    pub search_paths: Vec<PathBuf>,
    /// When empty, the functions marked `[shader]` are the entry points.
    pub entry_points: Vec<EntryRequest>,
    /// A `lib_*` profile: a module with no entry point is no error, and `export` functions are kept.
    pub library: bool,
    /// Unless it is empty, the only functions that a library keeps, each with its name in the module.
    pub exports: Vec<(String, String)>,
    /// Major and minor, where a profile names it.
    pub shader_model: Option<(u8, u8)>,
    /// Names from `-capability` and `-profile`.
    pub capabilities: Vec<String>,
    pub optimization: Optimization,
    pub debug_info: DebugInfo,
    /// Text targets say with `#line` where each statement comes from. WGSL has no such directive.
    pub line_directives: bool,
    pub source: SourceOptions,
    pub layout: LayoutOptions,
    pub bindings: BindingOptions,
    pub stages: StageOptions,
    pub spirv: SpirvOptions,
}

/// What a compile produces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A SPIR-V module for Vulkan.
    #[default]
    Spirv,
    /// HLSL source.
    Hlsl,
    /// GLSL source for Vulkan.
    Glsl,
    /// WGSL source.
    Wgsl,
    /// CUDA source.
    Cuda,
    /// C++ source.
    Cpp,
}

impl Target {
    /// The target with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Target> {
        use Target::*;
        [Spirv, Hlsl, Glsl, Wgsl, Cuda, Cpp].into_iter().find(|target| target.name() == name)
    }

    /// The label of this target in a `__target_switch`.
    pub fn name(self) -> &'static str {
        ["spirv", "hlsl", "glsl", "wgsl", "cuda", "cpp"][self as usize]
    }
}

/// Whose rules give bindings, buffer layout and stage interfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// As `slangc -target spirv`.
    #[default]
    Slangc,
    /// As `dxc -spirv`.
    Dxc,
}

/// The rules by which source text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Slang, and HLSL as `slangc` reads it.
    Slang,
    /// HLSL as DXC reads it.
    Hlsl,
}

impl Language {
    /// The language that a file's extension implies.
    pub fn of_path(path: &Path) -> Language {
        let extension = path.extension().unwrap_or_default();
        let is_hlsl =
            ["hlsl", "hlsli", "fx", "fxh", "usf", "ush"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_hlsl { Language::Hlsl } else { Language::Slang }
    }
}

#[derive(Clone, Debug, Default)]
pub struct EntryRequest {
    pub name: String,
    pub stage: Option<Stage>,
    /// Its name in the output, where that is not the function's.
    pub rename: Option<String>,
    /// Source text of the arguments of a generic entry point.
    pub specializations: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Optimization {
    /// Only what a valid module needs.
    None,
    #[default]
    Default,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugInfo {
    #[default]
    Names,
    Lines,
    Source,
    /// Also functions, types and variables, for a source-level debugger.
    Variables,
}

/// What changes the meaning of source text.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceOptions {
    /// The year of `-HV`; `202x` is 2029.
    pub hlsl_version: u16,
    /// The year of `-std`; the legacy language is 2018.
    pub slang_version: u16,
    /// In HLSL, `half` and `min16*` are 16 bits wide.
    pub enable_16bit_types: bool,
    pub unscoped_enums: bool,
    pub msvc_bitfields: bool,
    pub zero_initialize: bool,
    pub no_short_circuit: bool,
    /// No floating-point operation may be fused or reordered.
    pub precise_floats: bool,
    pub ignore_capabilities: bool,
    pub restrictive_capability_check: bool,
    /// `Type:Interface` or `Type:Interface=id`, from `-conformance`.
    pub conformances: Vec<String>,
}

impl Default for SourceOptions {
    fn default() -> Self {
        Self {
            hlsl_version: 2021,
            slang_version: 2018,
            enable_16bit_types: false,
            unscoped_enums: false,
            msvc_bitfields: false,
            zero_initialize: false,
            no_short_circuit: false,
            precise_floats: false,
            ignore_capabilities: false,
            restrictive_capability_check: false,
            conformances: Vec::new(),
        }
    }
}

/// In the source language's terms: the elements of one `m[i]` of a row-major matrix are adjacent in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    /// Each column is contiguous.
    #[default]
    ColumnMajor,
    /// Each row is contiguous.
    RowMajor,
}

/// The family of buffer layout rules that the user asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferLayout {
    /// That of the [`Convention`].
    #[default]
    Default,
    /// `std140` and `std430`.
    Gl,
    /// Direct3D's.
    Dx,
    /// Each value is aligned as its scalars are.
    Scalar,
    /// As a C compiler lays out structs.
    C,
}

#[derive(Clone, Debug, Default)]
pub struct LayoutOptions {
    pub buffers: BufferLayout,
    pub matrix_order: MatrixOrder,
    pub legacy_buffer_matrix_order: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// `-fvk-t-shift` and its kin.
#[derive(Clone, Copy, Debug)]
pub struct RegisterShift {
    pub class: char,
    /// `None` is every space.
    pub space: Option<u32>,
    pub by: i32,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, Debug)]
pub struct RegisterBinding {
    pub class: char,
    pub number: u32,
    pub space: u32,
    pub slot: Slot,
}

#[derive(Clone, Debug, Default)]
pub struct BindingOptions {
    pub shifts: Vec<RegisterShift>,
    pub auto_shift: bool,
    pub registers: Vec<RegisterBinding>,
    pub default_space: u32,
    pub globals: Option<Slot>,
    pub resource_heap: Option<Slot>,
    pub sampler_heap: Option<Slot>,
    pub counter_heap: Option<Slot>,
    pub bindless_space: Option<u32>,
    pub flatten_resource_arrays: bool,
    pub preserve_unused: bool,
    pub unknown_image_format: bool,
}

#[derive(Clone, Debug, Default)]
pub struct StageOptions {
    pub invert_y: bool,
    pub dx_position_w: bool,
    pub nonzero_base_instance: bool,
    pub nonzero_base_vertex: bool,
    pub alphabetical_locations: bool,
    pub pack_signature: bool,
    pub preserve_unused: bool,
    /// slangc names a lone entry point `main` unless this is set.
    pub keep_entry_name: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenormMode {
    Preserve,
    FlushToZero,
}

#[derive(Clone, Debug)]
pub struct SpirvOptions {
    /// Major and minor.
    pub version: (u8, u8),
    /// Whether a feature that needs a later version raises it, as in slangc, or is an error, as in DXC.
    pub may_raise_version: bool,
    /// From `-fspv-extension`. Empty allows every extension.
    pub allowed_extensions: Vec<String>,
    pub reflection_decorations: bool,
    /// Leave out the names of functions, variables, types and fields.
    pub strip_names: bool,
    pub vulkan_memory_model: bool,
    pub maximal_reconvergence: bool,
    /// For 16-, 32- and 64-bit floats.
    pub denorm_modes: [Option<DenormMode>; 3],
    /// Bytes between the descriptors of a heap of `SPV_EXT_descriptor_heap`; 0 leaves it to the driver.
    pub resource_heap_stride: u32,
    pub sampler_heap_stride: u32,
    /// Images and buffers in the heap both take the room of the larger.
    pub unified_heap_stride: bool,
}

impl Default for SpirvOptions {
    fn default() -> Self {
        Self {
            version: (1, 5),
            may_raise_version: true,
            allowed_extensions: Vec::new(),
            reflection_decorations: false,
            strip_names: false,
            vulkan_memory_model: false,
            maximal_reconvergence: false,
            denorm_modes: [None; 3],
            resource_heap_stride: 0,
            sampler_heap_stride: 0,
            unified_heap_stride: false,
        }
    }
}

/// The year of a version of Slang, as `-std` and `#language` name it.
pub fn slang_version(name: &str) -> Option<u16> {
    match name {
        "legacy" | "default" | "2018" => Some(2018),
        "2025" | "202a" => Some(2025),
        "2026" | "202b" | "latest" => Some(2026),
        _ => None,
    }
}
