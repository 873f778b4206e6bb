//! The flags that `slangc` and `dxc` have in common, and the values that all command lines share.

use clap::ValueEnum;
use verlan::internal::{BufferLayout, Optimization, RegisterShift, Slot, WarningSet};
use verlan::{Code, Stage};

use crate::flags::{Applied, Flag, NO_EFFECT, flag, ignore, number, push, set};
use crate::job::Job;
use crate::messages::Format;

#[rustfmt::skip]
pub const FLAGS: &[Flag<Job>] = &[
    flag("-I FOLDER", "Search this folder for included and imported files", |job, v| push(&mut job.options.settings.search_paths, v[0].into())),
    flag("-O0", "Do only what a valid module needs", |job, _| set(&mut job.options.settings.optimization, Optimization::None)),
    flag("-O|-O1|-O2|-O3", "Optimise (the default)", |job, _| set(&mut job.options.settings.optimization, Optimization::Default)),
    flag("-fvk-use-gl-layout", "Lay buffers out as std140 and std430", |job, _| layout(job, BufferLayout::Gl)),
    flag("-fvk-use-dx-layout", "Lay buffers out as Direct3D does", |job, _| layout(job, BufferLayout::Dx)),
    flag("-fvk-use-scalar-layout|-force-glsl-scalar-layout", "Align each value as its scalars", |job, _| layout(job, BufferLayout::Scalar)),
    flag("-fvk-b-shift N SPACE", "Add N to the bindings of b registers in a space, or in `all`", |job, v| shift(job, 'b', v)),
    flag("-fvk-s-shift N SPACE", "The same for s registers", |job, v| shift(job, 's', v)),
    flag("-fvk-t-shift N SPACE", "The same for t registers", |job, v| shift(job, 't', v)),
    flag("-fvk-u-shift N SPACE", "The same for u registers", |job, v| shift(job, 'u', v)),
    flag("-fvk-bind-globals BINDING SET", "Place the buffer of loose uniforms", |job, v| set(&mut job.options.settings.bindings.globals, Some(slot(v)?))),
    flag("-fvk-invert-y", "Negate the y of an output position", |job, _| set(&mut job.options.settings.stages.invert_y, true)),
    flag("-fvk-use-dx-position-w", "Take the reciprocal of the w of a fragment's position", |job, _| set(&mut job.options.settings.stages.dx_position_w, true)),
    flag("-fspv-reflect", "Decorate the module with semantics and type names", |job, _| set(&mut job.options.settings.spirv.reflection_decorations, true)),
    flag("-Wall|-Wextra|-Wpedantic", NO_EFFECT, ignore),
    flag("-W WARNING", "Turn a warning on, as all are by default", ignore),
    flag("-Wno- WARNING", "Drop a warning, given by verlan's code or a peer's name", |job, v| warnings(&mut job.options.warnings.allowed, v[0])),
    flag("--timings|-report-perf-benchmark|-ftime-report", "Print how long each step took", |job, _| set(&mut job.options.timings, true)),
    flag("-dump-ir", "Print the IR after each step, to standard error", |job, _| set(&mut job.options.trace, Some(crate::messages::print_ir))),
    flag("--diagnostic-format FORMAT", "human, short or json", |job, v| set(&mut job.format, Format::from_str(v[0], true)?)),
];

fn layout(job: &mut Job, layout: BufferLayout) -> Applied {
    set(&mut job.options.settings.layout.buffers, layout)
}

fn shift(job: &mut Job, class: char, values: &[&str]) -> Applied {
    let space = if values[1].eq_ignore_ascii_case("all") { None } else { Some(number(values[1])?) };
    push(&mut job.options.settings.bindings.shifts, RegisterShift { class, space, by: number(values[0])? })
}

/// A binding and then a set.
pub fn slot(values: &[&str]) -> Result<Slot, String> {
    Ok(Slot { binding: number(values[0])?, set: number(values[1])? })
}

/// Adds a list such as `V0101,V0114`, or `all`. A peer's name for a warning that verlan does not have changes nothing.
pub fn warnings(set: &mut WarningSet, list: &str) -> Applied {
    for name in list.split(',') {
        set.all |= matches!(name, "all" | "everything");
        set.codes.extend(Code::of_warning(name));
    }
    Ok(())
}

/// What a profile such as `ps_6_0` names.
pub struct Profile {
    /// None for `lib` and `sm`.
    pub stage: Option<Stage>,
    pub is_library: bool,
    pub shader_model: (u8, u8),
}

pub fn profile(name: &str) -> Option<Profile> {
    let (prefix, version) = name.split_once('_')?;
    let (major, minor) = version.split('_').next().zip(version.split('_').nth(1))?;
    let shader_model = (major.parse().ok()?, if minor == "x" { 9 } else { minor.parse().ok()? });
    let (stage, is_library) = (Stage::of_profile(prefix), prefix == "lib");
    let is_known = (stage.is_some() || is_library || prefix == "sm") && ((4, 0)..=(6, 10)).contains(&shader_model);
    is_known.then_some(Profile { stage, is_library, shader_model })
}

/// The latest SPIR-V that each environment takes.
pub const TARGET_ENVIRONMENTS: [(&str, (u8, u8)); 7] = [
    ("vulkan1.0", (1, 0)),
    ("vulkan1.1", (1, 3)),
    ("vulkan1.1spirv1.4", (1, 4)),
    ("vulkan1.2", (1, 5)),
    ("vulkan1.3", (1, 6)),
    ("vulkan1.4", (1, 6)),
    ("universal1.5", (1, 5)),
];

pub const HLSL_VERSIONS: [(&str, u16); 5] =
    [("2016", 2016), ("2017", 2017), ("2018", 2018), ("2021", 2021), ("202x", 2029)];

pub fn slang_version(name: &str) -> Result<u16, String> {
    verlan::internal::slang_version(name).ok_or_else(|| format!("`{name}` is not one of legacy, 2025, 2026, latest"))
}

pub fn stage(name: &str) -> Result<Stage, String> {
    Stage::from_name(name).ok_or_else(|| format!("`{name}` is not a stage, such as vertex, fragment or compute"))
}
