//! The command line of `slangc`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use verlan::Stage;
use verlan::internal::{BufferLayout, DebugInfo, EntryRequest, Language, MatrixOrder, Options};

use crate::Request;
use crate::dxc::denorm_mode;
use crate::embed::{self, Embedding};
use crate::flags::{Applied, Dialect, Flag, NO_EFFECT, choose, definition, flag, ignore, number, push, set};
use crate::job::{Action, Job, OutputFormat, Product};
use crate::shared_flags::{self, slang_version, warnings};

#[derive(Default)]
struct Slangc {
    job: Job,
    target: Option<OutputFormat>,
    /// `-lang` says what the inputs are, so their extensions do not.
    has_language: bool,
    /// From a `-stage` or `-profile` that no `-entry` came before.
    stage: Option<Stage>,
    /// The least version of SPIR-V that the profile implies, and that the capabilities do.
    profile_version: Option<(u8, u8)>,
    capability_version: Option<(u8, u8)>,
    outputs: Vec<OutputRequest>,
    reflection: Option<PathBuf>,
    dependencies: Option<PathBuf>,
    embed_style: Option<embed::Style>,
    embed_name: Option<String>,
    print: Option<String>,
}

/// An `-o`, with the `-target` and `-entry` that came last before it.
struct OutputRequest {
    path: PathBuf,
    target: Option<OutputFormat>,
    entry: Option<usize>,
}

const DIALECT: Dialect<Slangc> =
    Dialect { name: "slangc", flags: FLAGS, job: |slangc| &mut slangc.job, takes_slashes: false };

#[rustfmt::skip]
const FLAGS: &[Flag<Slangc>] = &[
    flag("-target FORMAT", "spirv, spirv-asm, glsl, hlsl, wgsl, cpp or cuda", |s, v| set(&mut s.target, Some(OutputFormat::named(v[0])?))),
    flag("-o FILE", "Write the module; one after each -entry writes a module for each", Slangc::add_output),
    flag("-entry NAME", "Add an entry point", |s, v| push(&mut s.settings().entry_points, EntryRequest { name: v[0].into(), ..EntryRequest::default() })),
    flag("-stage STAGE", "The stage of the last entry point, or of main", |s, v| s.set_stage(shared_flags::stage(v[0])?)),
    flag("-specialize TYPE", "A generic argument of the last entry point", Slangc::specialize),
    flag("-profile PROFILE[+CAPABILITY..]", "A shader model, or a version of GLSL or SPIR-V", Slangc::set_profile),
    flag("-capability NAME[+NAME..]", "Capabilities that the target has", |s, v| v[0].split('+').try_for_each(|name| s.add_capability(name))),
    flag("-lang LANGUAGE", "slang or hlsl; both are read by Slang's rules", |s, v| set(&mut s.has_language, choose(v[0], &[("slang", true), ("hlsl", true)])?)),
    flag("-std VERSION", "The version of Slang: legacy (the default), 2025, 2026 or latest", |s, v| set(&mut s.settings().source.slang_version, slang_version(v[0])?)),
    flag("-D NAME[=VALUE]", "Define a macro (default value: empty)", |s, v| push(&mut s.settings().defines, definition(v[0], ""))),
    flag("-E|-output-preprocessor", "Only preprocess", |s, _| set(&mut s.job.action, Action::Preprocess)),
    flag("-no-codegen|-skip-codegen", "Only check", |s, _| set(&mut s.job.action, Action::Check)),
    flag("-depfile FILE", "Write the files read, as a Make rule", |s, v| set(&mut s.dependencies, Some(v[0].into()))),
    flag("-reflection-json FILE", "Write the parameters and entry points as JSON", |s, v| set(&mut s.reflection, Some(v[0].into()))),
    flag("-source-embed-style STYLE", "Write the output as C source: none, default, text, binary-text, u8, u16, u32 or u64", |s, v| set(&mut s.embed_style, choose(v[0], &embed::STYLES)?)),
    flag("-source-embed-name NAME", "Name its array (default: data)", |s, v| set(&mut s.embed_name, Some(v[0].into()))),
    flag("-source-embed-language LANGUAGE", "c or cpp, which are written alike", |_, v| choose(v[0], &[("c", ()), ("cpp", ()), ("c++", ()), ("cxx", ())])),
    flag("-g0", "No line numbers (the default)", |s, _| set(&mut s.settings().debug_info, DebugInfo::Names)),
    flag("-g1", "Put line numbers in the module", |s, _| set(&mut s.settings().debug_info, DebugInfo::Lines)),
    flag("-g|-g2|-g3", "Put the source, line numbers and variables in the module", |s, _| set(&mut s.settings().debug_info, DebugInfo::Variables)),
    flag("-matrix-layout-row-major", "Matrices are row-major by default", |s, _| set(&mut s.settings().layout.matrix_order, MatrixOrder::RowMajor)),
    flag("-matrix-layout-column-major", "Matrices are column-major by default (the default)", |s, _| set(&mut s.settings().layout.matrix_order, MatrixOrder::ColumnMajor)),
    flag("-fvk-use-c-layout", "Lay buffers out as C does", |s, _| set(&mut s.settings().layout.buffers, BufferLayout::C)),
    flag("-fvk-use-entrypoint-name", "Do not rename a lone entry point to main", |s, _| set(&mut s.settings().stages.keep_entry_name, true)),
    flag("-preserve-params", "Keep unused parameters", |s, _| set(&mut s.settings().bindings.preserve_unused, true)),
    flag("-default-image-format-unknown", "Do not infer the formats of storage images", |s, _| set(&mut s.settings().bindings.unknown_image_format, true)),
    flag("-bindless-space-index SET", "The set of the heaps behind DescriptorHandle", |s, v| set(&mut s.settings().bindings.bindless_space, Some(number(v[0])?))),
    flag("-spirv-resource-heap-stride BYTES", "The stride of the resource heap", |s, v| set(&mut s.settings().spirv.resource_heap_stride, number(v[0])?)),
    flag("-spirv-sampler-heap-stride BYTES", "The stride of the sampler heap", |s, v| set(&mut s.settings().spirv.sampler_heap_stride, number(v[0])?)),
    flag("-spirv-unified-descriptor-heap-stride", "Images and buffers in the heap both take the room of the larger", |s, _| set(&mut s.settings().spirv.unified_heap_stride, true)),
    flag("-obfuscate", "Leave names out of a SPIR-V module", |s, _| set(&mut s.settings().spirv.strip_names, true)),
    flag("-fp-mode|-floating-point-mode MODE", "precise, fast or default", |s, v| set(&mut s.settings().source.precise_floats, choose(v[0], &[("precise", true), ("fast", false), ("default", false)])?)),
    flag("-denorm-mode-fp16 MODE", "What 16-bit floats do with subnormals: any, preserve or ftz", |s, v| set(&mut s.settings().spirv.denorm_modes[0], denorm_mode(v[0])?)),
    flag("-denorm-mode-fp32 MODE", "The same for 32-bit floats", |s, v| set(&mut s.settings().spirv.denorm_modes[1], denorm_mode(v[0])?)),
    flag("-denorm-mode-fp64 MODE", "The same for 64-bit floats", |s, v| set(&mut s.settings().spirv.denorm_modes[2], denorm_mode(v[0])?)),
    flag("-conformance TYPE:INTERFACE[=ID]", "Include a type in dynamic dispatch", |s, v| push(&mut s.settings().source.conformances, v[0].into())),
    flag("-unscoped-enum", "The cases of enums need no qualifier", |s, _| set(&mut s.settings().source.unscoped_enums, true)),
    flag("-msvc-style-bitfield-packing", "Pack bit-fields as MSVC does", |s, _| set(&mut s.settings().source.msvc_bitfields, true)),
    flag("-zero-initialize", "Variables with no initial value start as zero", |s, _| set(&mut s.settings().source.zero_initialize, true)),
    flag("-disable-short-circuit", "&& and || evaluate both sides", |s, _| set(&mut s.settings().source.no_short_circuit, true)),
    flag("-ignore-capabilities", "Do not check capabilities", |s, _| set(&mut s.settings().source.ignore_capabilities, true)),
    flag("-restrictive-capability-check", "A capability that the profile lacks is an error", |s, _| set(&mut s.settings().source.restrictive_capability_check, true)),
    flag("-warnings-as-errors all|WARNING,..", "Make warnings errors", |s, v| warnings(&mut s.job.options.warnings.denied, v[0])),
    flag("-warnings-disable WARNING,..", "Drop warnings", |s, v| warnings(&mut s.job.options.warnings.allowed, v[0])),
    flag("-emit-spirv-directly|-skip-spirv-validation|-validate-ir|-whole-program|-verbose-paths|-enable-effect-annotations", NO_EFFECT, ignore),
    flag("-minimum-slang-optimization|-disable-non-essential-validations|-disable-source-map|-debug-info-include-source", NO_EFFECT, ignore),
    flag("-experimental-feature|-enable-experimental-rich-diagnostics|-loop-inversion|-no-mangle", NO_EFFECT, ignore),
    flag("-disable-dynamic-dispatch|-disable-specialization|-enable-experimental-dynamic-dispatch|-enable-experimental-passes", NO_EFFECT, ignore),
    flag("-incomplete-library|-parameter-blocks-use-register-spaces|-serial-ir|-validate-ir-detailed|-verify-debug-serial-ir", NO_EFFECT, ignore),
    flag("-line-directive-mode MODE", "standard, glsl: `#line` directives in text; none, default: no directives", |s, v| set(&mut s.settings().line_directives, matches!(v[0], "standard" | "glsl"))),
    flag("-module-name|-diagnostic-color|-file-system|-ir-compression VALUE", NO_EFFECT, ignore),
    flag("-allow-glsl", "An error: GLSL is not supported as input", |_, _| Err("GLSL is not supported as input".to_owned())),
    flag("-r MODULE", "An error: precompiled modules are not supported", |_, _| Err(NO_PRECOMPILED.to_owned())),
    flag("-h|-help|--help", "Print this list", |s, _| set(&mut s.print, Some(DIALECT.help()))),
    flag("-v|-version", "Print the version", |s, _| set(&mut s.print, Some(crate::native::version()))),
];

const NO_PRECOMPILED: &str = "precompiled `.slang-module` files are not supported; give the source instead";

pub fn parse(args: &[OsString]) -> Result<Request, String> {
    let mut slangc = Slangc::default();
    slangc.settings().language = Some(Language::Slang);
    slangc.settings().stages.keep_entry_name = false;
    slangc.job.options.needs_entry_point = false;
    DIALECT.read(args, &mut slangc)?;
    match slangc.print.take() {
        Some(text) => Ok(Request::Print(text)),
        None => slangc.into_jobs().map(Request::Run),
    }
}

impl Slangc {
    fn settings(&mut self) -> &mut Options {
        &mut self.job.options.settings
    }

    fn add_output(&mut self, values: &[&str]) -> Applied {
        let entry = self.settings().entry_points.len().checked_sub(1);
        push(&mut self.outputs, OutputRequest { path: values[0].into(), target: self.target, entry })
    }

    fn set_stage(&mut self, stage: Stage) -> Applied {
        let last = self.job.options.settings.entry_points.last_mut();
        set(last.map_or(&mut self.stage, |entry| &mut entry.stage), Some(stage))
    }

    fn specialize(&mut self, values: &[&str]) -> Applied {
        let entry = self.settings().entry_points.last_mut().ok_or("an `-entry` must come first")?;
        push(&mut entry.specializations, values[0].into())
    }

    fn set_profile(&mut self, values: &[&str]) -> Applied {
        let mut parts = values[0].split('+');
        let name = parts.next().unwrap_or_default();
        self.profile_version = Some(if let Some(profile) = shared_flags::profile(name) {
            self.settings().shader_model = Some(profile.shader_model);
            self.settings().library = profile.is_library;
            self.stage = self.stage.or(profile.stage);
            match profile.shader_model {
                (..6, _) => (1, 0),
                (6, ..3) => (1, 3),
                _ => (1, 4),
            }
        } else if name.starts_with("glsl_") {
            (1, 3)
        } else {
            spirv_version(name)
                .ok_or_else(|| format!("`{name}` is not a profile such as sm_6_5, glsl_460 or spirv_1_5"))?
        });
        self.settings().capabilities.push(name.into());
        parts.try_for_each(|name| self.add_capability(name))
    }

    fn add_capability(&mut self, name: &str) -> Applied {
        self.capability_version = self.capability_version.max(spirv_version(name));
        self.settings().spirv.vulkan_memory_model |=
            matches!(name, "vk_mem_model" | "spvVulkanMemoryModelKHR" | "spvVulkanMemoryModelDeviceScopeKHR");
        push(&mut self.settings().capabilities, name.into())
    }

    fn into_jobs(mut self) -> Result<Vec<Job>, String> {
        self.check_inputs()?;
        let settings = &mut self.job.options.settings;
        if settings.spirv.strip_names {
            settings.debug_info = DebugInfo::Names;
        }
        settings.spirv.version =
            self.profile_version.unwrap_or(settings.spirv.version).max(self.capability_version.unwrap_or_default());
        if settings.entry_points.is_empty() && self.stage.is_some() {
            settings.entry_points.push(EntryRequest { name: "main".to_owned(), ..EntryRequest::default() });
        }
        for entry in &mut settings.entry_points {
            entry.stage = entry.stage.or(self.stage);
        }
        let mut jobs = self.job_for_each_output()?;
        let rule =
            Product::Dependencies(self.outputs.first().map_or(&self.job.inputs[0], |output| &output.path).clone());
        let extras = [(Product::Reflection, self.reflection), (rule, self.dependencies)];
        jobs[0].outputs.extend(extras.into_iter().filter(|(_, path)| path.is_some()));
        Ok(jobs)
    }

    fn check_inputs(&self) -> Applied {
        for input in &self.job.inputs {
            match extension(input) {
                _ if is_precompiled(input) => return Err(NO_PRECOMPILED.to_owned()),
                "glsl" | "vert" | "frag" | "geom" | "tesc" | "tese" | "comp" if !self.has_language => {
                    return Err(format!("`{}` is named as GLSL, which is not supported as input", input.display()));
                }
                _ => {}
            }
        }
        if self.job.inputs.is_empty() { Err("there is no input file".to_owned()) } else { Ok(()) }
    }

    /// One job, unless the outputs belong to different entry points or targets.
    fn job_for_each_output(&self) -> Result<Vec<Job>, String> {
        if self.outputs.is_empty() {
            let mut job = self.job_for(self.target.unwrap_or_default(), None);
            if self.target.is_none() && job.action == Action::Compile {
                job.outputs.clear();
                job.action = if self.reflection.is_some() { Action::Compile } else { Action::Check };
            }
            return Ok(vec![job]);
        }
        let is_split = self.outputs.iter().any(|output| output.entry != self.outputs[0].entry);
        let job_for = |output: &OutputRequest| {
            let mut job = self.job_for(self.format(output)?, Some(output.path.clone()));
            if let Some(entry) = output.entry.filter(|_| is_split) {
                job.options.settings.entry_points = vec![job.options.settings.entry_points.swap_remove(entry)];
            }
            Ok(job)
        };
        self.outputs.iter().map(job_for).collect()
    }

    fn job_for(&self, format: OutputFormat, path: Option<PathBuf>) -> Job {
        let output = match self.embed_style {
            None => (format.product(), path),
            Some(style) => {
                let (name, is_assembly) =
                    (self.embed_name.clone().unwrap_or_else(|| "data".into()), format.is_assembly);
                let is_text = is_assembly || format.target != verlan::Target::Spirv;
                let is_source = |path: &Path| matches!(extension(path), "h" | "hpp" | "c" | "cpp" | "inc" | "inl");
                let path = path.map(|path| if is_source(&path) { path } else { path.with_added_extension("h") });
                (Product::Embedded(Embedding { name, style, is_text, is_assembly }), path)
            }
        };
        let mut job = Job { outputs: vec![output], ..self.job.clone() };
        job.options.settings.target = format.target;
        job
    }

    fn format(&self, output: &OutputRequest) -> Result<OutputFormat, String> {
        if is_precompiled(&output.path) {
            return Err(NO_PRECOMPILED.to_owned());
        }
        let format = output.target.or(self.target).or_else(|| OutputFormat::of_path(&output.path));
        let format = format.or((self.job.action != Action::Compile).then(OutputFormat::default));
        format.ok_or_else(|| format!("the name `{}` implies no target; add `-target spirv`", output.path.display()))
    }
}

fn is_precompiled(path: &Path) -> bool {
    matches!(extension(path), "slang-module" | "slang-lib")
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn spirv_version(name: &str) -> Option<(u8, u8)> {
    Some((1, name.strip_prefix("spirv_1_")?.parse().ok().filter(|minor| *minor <= 6)?))
}
