//! The command line of `dxc -spirv`.

use std::ffi::OsString;
use std::path::PathBuf;

use verlan::internal::{
    Convention, DebugInfo, DenormMode, EntryRequest, Language, MatrixOrder, Optimization, Options, RegisterBinding,
};

use crate::Request;
use crate::flags::{Applied, Dialect, Flag, NO_EFFECT, choose, definition, flag, ignore, number, push, set};
use crate::job::{Action, Job, Product};
use crate::shared_flags::{self, HLSL_VERSIONS, Profile, TARGET_ENVIRONMENTS, slot, warnings};

#[derive(Default)]
struct Dxc {
    job: Job,
    spirv: bool,
    profile: Option<Profile>,
    entry: Option<String>,
    rename: Option<String>,
    module: Option<PathBuf>,
    assembly: Option<PathBuf>,
    header: Option<PathBuf>,
    header_variable: Option<String>,
    /// How many inputs came before `-P`.
    preprocess: Option<usize>,
    preprocessed: Option<PathBuf>,
    only_dependencies: bool,
    also_dependencies: bool,
    dependencies: Option<PathBuf>,
    print: Option<String>,
}

const DIALECT: Dialect<Dxc> = Dialect { name: "dxc", flags: FLAGS, job: |dxc| &mut dxc.job, takes_slashes: true };

#[rustfmt::skip]
const FLAGS: &[Flag<Dxc>] = &[
    flag("-spirv", "Produce SPIR-V; required, since DXIL is not produced", |d, _| set(&mut d.spirv, true)),
    flag("-T PROFILE", "The stage and shader model, such as ps_6_0 or lib_6_5", Dxc::set_profile),
    flag("-E NAME", "The entry point (default: main)", |d, v| set(&mut d.entry, Some(v[0].into()))),
    flag("-exports [NEW=]NAME;..", "Keep only these shaders and exported functions of a library", Dxc::add_exports),
    flag("-D NAME[=VALUE]", "Define a macro (default value: 1)", |d, v| push(&mut d.settings().defines, definition(v[0], "1"))),
    flag("-Fo FILE", "Write the module", |d, v| set(&mut d.module, Some(v[0].into()))),
    flag("-Fc FILE", "Write the module as assembly", |d, v| set(&mut d.assembly, Some(v[0].into()))),
    flag("-Fh FILE", "Write the module as a C array", |d, v| set(&mut d.header, Some(v[0].into()))),
    flag("-Vn NAME", "Name that array (default: g_ and the entry point)", |d, v| set(&mut d.header_variable, Some(v[0].into()))),
    flag("-P", "Only preprocess, to the file of -Fi, or to the input's name with .i", |d, _| set(&mut d.preprocess, Some(d.job.inputs.len()))),
    flag("-Fi FILE", "Where -P writes", |d, v| set(&mut d.preprocessed, Some(v[0].into()))),
    flag("-M", "Only print the files read, as a Make rule", |d, _| set(&mut d.only_dependencies, true)),
    flag("-MD", "Also write that rule, to the input's name with .d", |d, _| set(&mut d.also_dependencies, true)),
    flag("-MF FILE", "Write that rule here", |d, v| set(&mut d.dependencies, Some(v[0].into()))),
    flag("-HV YEAR", "The version of HLSL: 2016, 2017, 2018, 2021 (the default) or 202x", |d, v| set(&mut d.settings().source.hlsl_version, choose(v[0], &HLSL_VERSIONS)?)),
    flag("-enable-16bit-types", "Make half and the min16 types 16 bits wide", |d, _| set(&mut d.settings().source.enable_16bit_types, true)),
    flag("-Od|-fcgl", "The same as -O0", |d, _| set(&mut d.settings().optimization, Optimization::None)),
    flag("-Gis", "Neither fuse nor reorder floating-point operations", |d, _| set(&mut d.settings().source.precise_floats, true)),
    flag("-denorm MODE", "What 32-bit floats do with subnormals: any, preserve or ftz", |d, v| set(&mut d.settings().spirv.denorm_modes[1], denorm_mode(v[0])?)),
    flag("-Zi", "Put the source and line numbers in the module", |d, _| d.add_debug_info(&["source"])),
    flag("-fspv-debug KIND", "file, line, tool: line numbers; source: the source too; rich, vulkan and their -with-source forms: variables too", Dxc::add_debug_info),
    flag("-Zpr", "Matrices are row-major by default", |d, _| set(&mut d.settings().layout.matrix_order, MatrixOrder::RowMajor)),
    flag("-Zpc", "Matrices are column-major by default (the default)", |d, _| set(&mut d.settings().layout.matrix_order, MatrixOrder::ColumnMajor)),
    flag("-WX|-Werror", "Make every warning an error", |d, _| set(&mut d.job.options.warnings.denied.all, true)),
    flag("-Werror= WARNING", "Make one warning an error", |d, v| warnings(&mut d.job.options.warnings.denied, v[0])),
    flag("-no-warnings|-w", "Drop every warning", |d, _| set(&mut d.job.options.warnings.allowed.all, true)),
    flag("-fspv-target-env ENV", "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5", |d, v| set(&mut d.settings().spirv.version, choose(v[0], &TARGET_ENVIRONMENTS)?)),
    flag("-fspv-extension NAME", "Allow only the extensions named this way; KHR names all of Khronos's", |d, v| push(&mut d.settings().spirv.allowed_extensions, v[0].into())),
    flag("-fspv-entrypoint-name NAME", "The entry point's name in the module", |d, v| set(&mut d.rename, Some(v[0].into()))),
    flag("-fspv-preserve-bindings", "Keep unused resources", |d, _| set(&mut d.settings().bindings.preserve_unused, true)),
    flag("-fspv-preserve-interface", "Keep unused stage inputs and outputs", |d, _| set(&mut d.settings().stages.preserve_unused, true)),
    flag("-fspv-flatten-resource-arrays", "Give each element of an array of resources its own binding", |d, _| set(&mut d.settings().bindings.flatten_resource_arrays, true)),
    flag("-fspv-use-unknown-image-format", "Do not infer the formats of storage images", |d, _| set(&mut d.settings().bindings.unknown_image_format, true)),
    flag("-fspv-use-legacy-buffer-matrix-order", "Matrices in byte address buffers are row-major", |d, _| set(&mut d.settings().layout.legacy_buffer_matrix_order, true)),
    flag("-fspv-use-vulkan-memory-model", "Use the Vulkan memory model", |d, _| set(&mut d.settings().spirv.vulkan_memory_model, true)),
    flag("-fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence", |d, _| set(&mut d.settings().spirv.maximal_reconvergence, true)),
    flag("-fvk-auto-shift-bindings", "Shift resources that have no register too", |d, _| set(&mut d.settings().bindings.auto_shift, true)),
    flag("-fvk-bind-register|-vkbr REGISTER SPACE BINDING SET", "Place one register", Dxc::bind_register),
    flag("-fvk-bind-resource-heap BINDING SET", "Place ResourceDescriptorHeap", |d, v| set(&mut d.settings().bindings.resource_heap, Some(slot(v)?))),
    flag("-fvk-bind-sampler-heap BINDING SET", "Place SamplerDescriptorHeap", |d, v| set(&mut d.settings().bindings.sampler_heap, Some(slot(v)?))),
    flag("-fvk-bind-counter-heap BINDING SET", "Place the counters of buffers in the heap", |d, v| set(&mut d.settings().bindings.counter_heap, Some(slot(v)?))),
    flag("-auto-binding-space SET", "The set of resources that name none", |d, v| set(&mut d.settings().bindings.default_space, number(v[0])?)),
    flag("-fvk-support-nonzero-base-instance", "SV_InstanceID counts from the first instance drawn", |d, _| set(&mut d.settings().stages.nonzero_base_instance, true)),
    flag("-fvk-support-nonzero-base-vertex", "SV_VertexID counts from the first vertex drawn", |d, _| set(&mut d.settings().stages.nonzero_base_vertex, true)),
    flag("-fvk-stage-io-order ORDER", "Number locations by decl (the default) or alpha", |d, v| set(&mut d.settings().stages.alphabetical_locations, choose(v[0], &[("alpha", true), ("decl", false)])?)),
    flag("-pack-optimized|-pack_optimized", "Pack stage variables into fewer locations", |d, _| set(&mut d.settings().stages.pack_signature, true)),
    flag("-nologo|-Vd|-Ges|-Gfa|-Gfp|-Zss|-Zsb|-all_resources_bound|-all-resources-bound|-res_may_alias|-res-may-alias", NO_EFFECT, ignore),
    flag("-Qembed_debug|-Qstrip_debug|-Qstrip_priv|-Qstrip_reflect|-Qstrip_rootsignature|-Qsource_in_debug_module|-Qunused-arguments", NO_EFFECT, ignore),
    flag("-ffinite-math-only|-fno-finite-math-only|-fspv-reduce-load-size|-fspv-fix-func-call-arguments|-pack-prefix-stable", NO_EFFECT, ignore),
    flag("-no-legacy-cbuf-layout|-disable-payload-qualifiers|-enable-payload-qualifiers|-fdiagnostics-show-option|-fno-diagnostics-show-option", NO_EFFECT, ignore),
    flag("-Cc|-Lx|-Ni|-No|-flegacy-resource-reservation|-fnew-inlining-behavior", NO_EFFECT, ignore),
    flag("-opt-enable|-opt-disable VALUE", NO_EFFECT, ignore),
    flag("-rootsig-define|-fspv-max-id|-encoding|-flimited-precision|-ftemplate-backtrace-limit VALUE", NO_EFFECT, ignore),
    flag("-help|--help|-?", "Print this list", |d, _| set(&mut d.print, Some(DIALECT.help()))),
    flag("--version", "Print the version", |d, _| set(&mut d.print, Some(crate::native::version()))),
];

pub fn parse(args: &[OsString]) -> Result<Request, String> {
    let mut dxc = Dxc::default();
    dxc.job.options = verlan::Options::new().language(Language::Hlsl).convention(Convention::Dxc).spirv_version(1, 0);
    dxc.job.options.needs_entry_point = false;
    DIALECT.read(args, &mut dxc)?;
    match dxc.print.take() {
        Some(text) => Ok(Request::Print(text)),
        None => Ok(Request::Run(vec![dxc.into_job()?])),
    }
}

pub fn denorm_mode(name: &str) -> Result<Option<DenormMode>, String> {
    choose(name, &[("any", None), ("preserve", Some(DenormMode::Preserve)), ("ftz", Some(DenormMode::FlushToZero))])
}

impl Dxc {
    fn settings(&mut self) -> &mut Options {
        &mut self.job.options.settings
    }

    fn set_profile(&mut self, values: &[&str]) -> Applied {
        self.profile = shared_flags::profile(values[0]).filter(|profile| profile.stage.is_some() || profile.is_library);
        self.profile
            .as_ref()
            .map(drop)
            .ok_or_else(|| format!("`{}` is not a profile such as ps_6_0 or lib_6_5", values[0]))
    }

    fn add_debug_info(&mut self, values: &[&str]) -> Applied {
        let level = match values[0] {
            "file" | "line" | "tool" => DebugInfo::Lines,
            "source" => DebugInfo::Source,
            kind if kind.starts_with("rich") || kind.starts_with("vulkan") => DebugInfo::Variables,
            other => return Err(format!("`{other}` is not a kind of debug information")),
        };
        let debug_info = &mut self.settings().debug_info;
        set(debug_info, level.max(*debug_info))
    }

    fn add_exports(&mut self, values: &[&str]) -> Applied {
        for item in values[0].split(';').filter(|item| !item.is_empty()) {
            let (new, name) = item.split_once('=').unwrap_or((item, item));
            if new.is_empty()
                || name.is_empty()
                || new.contains(',')
                || self.settings().exports.iter().any(|known| known.0 == name || known.1 == new)
            {
                return Err(format!("`{item}` must be `NAME` or `NEW=NAME`, and each name can be given once"));
            }
            self.settings().exports.push((name.into(), new.into()));
        }
        Ok(())
    }

    fn bind_register(&mut self, values: &[&str]) -> Applied {
        let class = values[0].chars().next().filter(|class| "bstu".contains(*class));
        let class = class.ok_or_else(|| format!("`{}` is not a register such as t0", values[0]))?;
        let binding = RegisterBinding {
            class,
            number: number(&values[0][1..])?,
            space: number(values[1])?,
            slot: slot(&values[2..])?,
        };
        push(&mut self.settings().bindings.registers, binding)
    }

    fn into_job(mut self) -> Result<Job, String> {
        // The old form of `-P` is followed by its output.
        if let (Some(position @ 0..2), 2, None) = (self.preprocess, self.job.inputs.len(), &self.preprocessed) {
            self.preprocessed = Some(self.job.inputs.remove(position));
        }
        let [input] = &self.job.inputs[..] else {
            return Err(format!("dxc takes one input file, not {}", self.job.inputs.len()));
        };
        let input = input.clone();
        let entry = self.entry.take().unwrap_or_else(|| "main".to_owned());
        let rule = Product::Dependencies(self.module.clone().unwrap_or_else(|| input.clone()));
        if self.preprocess.is_some() {
            self.job.action = Action::Preprocess;
            self.job
                .outputs
                .push((Product::Module, self.preprocessed.take().or_else(|| Some(input.with_extension("i")))));
        } else if self.only_dependencies {
            self.job.action = Action::Preprocess;
        } else {
            self.check_compile()?;
            self.add_outputs(&entry);
        }
        if self.only_dependencies || self.also_dependencies || self.dependencies.is_some() {
            let default = self.also_dependencies.then(|| input.with_extension("d"));
            self.job.outputs.push((rule, self.dependencies.or(default)));
        }
        if let Some(Profile { stage, is_library, shader_model }) = self.profile {
            let settings = &mut self.job.options.settings;
            (settings.library, settings.shader_model) = (is_library, Some(shader_model.max((6, 0))));
            let request = EntryRequest { name: entry, stage, rename: self.rename, specializations: Vec::new() };
            settings.entry_points.extend(Some(request).filter(|_| !is_library));
        }
        Ok(self.job)
    }

    fn check_compile(&self) -> Applied {
        let settings = &self.job.options.settings;
        Err(match &self.profile {
            _ if !self.spirv => "verlan does not produce DXIL; add `-spirv` to produce SPIR-V",
            None => "a profile is needed, such as `-T ps_6_0`",
            Some(profile) if settings.source.enable_16bit_types && profile.shader_model < (6, 2) => {
                "`-enable-16bit-types` needs shader model 6.2 or later"
            }
            _ if !settings.bindings.registers.is_empty() && !settings.bindings.shifts.is_empty() => {
                "`-fvk-bind-register` cannot be used with the `-fvk-*-shift` flags"
            }
            _ => return Ok(()),
        }
        .to_owned())
    }

    fn add_outputs(&mut self, entry: &str) {
        let variable = self.header_variable.take().unwrap_or_else(|| format!("g_{entry}"));
        let wanted = [
            (Product::Module, self.module.take()),
            (Product::Assembly, self.assembly.take()),
            (Product::Header(variable), self.header.take()),
        ];
        self.job.outputs.extend(wanted.into_iter().filter(|(_, path)| path.is_some()));
        if self.job.outputs.is_empty() {
            self.job.outputs.push((Product::Assembly, None));
        }
    }
}
