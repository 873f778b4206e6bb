//! What a module's entry points ask for: a dispatch, or a draw that covers a picture.

use anyhow::{Result, bail, ensure};
use verlan::reflection::{EntryPoint, Interface, Scalar, Varying};
use verlan::{Compiler, MemoryFileSystem, Options, Stage};
use verlan_gpu::Work;

use super::numbers::count;
use super::values::list;

pub enum Stages<'a> {
    Compute {
        workgroup: [u32; 3],
    },
    /// The vertex shader is the module's own, if it has one.
    Draw {
        fragment: &'a EntryPoint,
        has_vertex: bool,
    },
}

impl Stages<'_> {
    pub fn of(interface: &Interface) -> Result<Stages<'_>> {
        let mut entries: Vec<_> = interface.entry_points.iter().collect();
        entries.sort_by_key(|entry| entry.stage == Stage::Fragment);
        let (vertex, fragment) = match entries[..] {
            [EntryPoint { stage: Stage::Compute, workgroup_size, .. }] => {
                return Ok(Stages::Compute { workgroup: workgroup_size.unwrap_or([1; 3]) });
            }
            [fragment @ EntryPoint { stage: Stage::Fragment, .. }] => (None, fragment),
            [
                vertex @ EntryPoint { stage: Stage::Vertex, .. },
                fragment @ EntryPoint { stage: Stage::Fragment, .. },
            ] => (Some(vertex), fragment),
            _ => bail!(
                "choose a compute or a fragment shader with `--entry`; the entry points are {}",
                list(entries.iter().map(|entry| &entry.name))
            ),
        };
        if let Some(input) = vertex.and_then(|vertex| vertex.inputs.first()) {
            bail!(
                "`verlan run` has no vertices to give `{}`; `--entry {}` covers the picture",
                input.name,
                fragment.name
            );
        }
        let is_coordinate =
            |input: &&Varying| (input.scalar, input.components, input.location_count) == (Scalar::F32, 2, 1);
        if let Some(input) = fragment.inputs.iter().find(|input| vertex.is_none() && !is_coordinate(input)) {
            bail!(
                "`{}` has no value: a full-screen shader's inputs are `SV_Position` and a `float2` from 0 to 1",
                input.name
            );
        }
        let has_color = fragment.outputs.first().is_some_and(|output| output.location == 0 && output.scalar.is_float());
        ensure!(has_color, "`{}` must write floats to `SV_Target0`", fragment.name);
        Ok(Stages::Draw { fragment, has_vertex: vertex.is_some() })
    }

    pub fn workgroup(&self) -> Option<[u32; 3]> {
        if let Stages::Compute { workgroup } = *self { Some(workgroup) } else { None }
    }

    /// `size` counts threads, which are rounded up to whole groups, or pixels.
    pub fn work(&self, size: [usize; 3]) -> Result<Work> {
        let (fragment, has_vertex) = match *self {
            Stages::Compute { workgroup } => {
                return Ok(Work::Dispatch([0, 1, 2].map(|axis| (size[axis] as u32).div_ceil(workgroup[axis].max(1)))));
            }
            Stages::Draw { fragment, has_vertex } => (fragment, has_vertex),
        };
        ensure!(size[2] == 1, "a picture has no depth");
        count(&[size[0], size[1], 4])?;
        let vertex_code = (!has_vertex).then(|| covering_triangle(fragment)).transpose()?;
        let color = &fragment.outputs[0];
        Ok(Work::Draw { size: [size[0] as u32, size[1] as u32], channels: color.components as usize, vertex_code })
    }
}

fn covering_triangle(fragment: &EntryPoint) -> Result<Vec<u32>> {
    let locations = || fragment.inputs.iter().map(|input| input.location);
    let outputs: String = locations().map(|at| format!(", [[vk::location({at})]] out float2 uv{at}")).collect();
    let assignments: String = locations().map(|at| format!("uv{at} = uv;")).collect();
    let options = Options::new().define("OUTPUTS", outputs).define("ASSIGNMENTS", assignments);
    let compiler = Compiler::new(MemoryFileSystem::new());
    Ok(compiler.compile_source("screen.slang", include_str!("screen.slang"), &options)?.spirv)
}
