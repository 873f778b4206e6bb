//! Executes a test's job on the one Vulkan device that all tests share.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use verlan_gpu::{Choice, Gpu, Texture, Work};

use crate::case::{Case, Job};
use crate::tools;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Timed {
    pub device: String,
    pub times: Vec<Duration>,
    /// The final content of each buffer and texture, with its name.
    pub buffers: Vec<(String, Vec<u8>)>,
}

/// Dispatches a module `runs` times with the inputs of a test shader, and times each by the device's clock.
///
/// Call this before any thread starts: it sets environment variables.
pub fn time_dispatches(test: &Path, spirv: &[u32], runs: u32) -> Result<Timed> {
    tools::choose_driver();
    let job = Case::parse(&std::fs::read_to_string(test)?)?.job;
    let outcome =
        shared()?.execute(&verlan_gpu::Job { timed_runs: runs, time_limit: None, ..convert(spirv, &job)? })?;
    let buffers = names(&job).map(str::to_owned).zip(outcome.contents.into_iter().map(|it| it.bytes)).collect();
    Ok(Timed { device: shared()?.name.clone(), times: outcome.times, buffers })
}

/// Gives the final content of each of the job's buffers and textures, with its name.
pub fn execute<'a>(words: &[u32], job: &'a Job) -> Result<Vec<(&'a str, Vec<u8>)>> {
    let contents = shared()?.execute(&convert(words, job)?)?.contents;
    Ok(names(job).zip(contents.into_iter().map(|content| content.bytes)).collect())
}

fn shared() -> Result<&'static Gpu> {
    static GPU: LazyLock<Result<Gpu>> =
        LazyLock::new(|| Gpu::open(tools::vulkan_loader().as_deref(), Choice::Software));
    GPU.as_ref().map_err(|error| anyhow!("scripts/test installs a Vulkan driver: {error:#}"))
}

fn names(job: &Job) -> impl Iterator<Item = &str> {
    job.buffers.iter().map(|(name, _)| name.as_str()).chain(job.textures.iter().map(|(name, _)| name.as_str()))
}

fn convert(words: &[u32], job: &Job) -> Result<verlan_gpu::Job> {
    let buffers = job.buffers.iter().map(|(name, data)| Ok((name.clone(), data.to_memory()?)));
    let textures = job.textures.iter().map(|(name, texture)| {
        let texels = texture.data.to_memory()?;
        Ok((name.clone(), Texture { format: texture.format, size: texture.size, levels: texture.levels, texels }))
    });
    let constants = job.constants.iter().map(|(id, value)| Ok((*id, value.to_bytes(&|_| None)?)));
    Ok(verlan_gpu::Job {
        code: words.to_vec(),
        work: Work::Dispatch(job.groups.unwrap_or([1; 3])),
        buffers: buffers.collect::<Result<_>>()?,
        textures: textures.collect::<Result<_>>()?,
        samplers: job.samplers.clone(),
        push_constants: job.push_constants.to_memory()?,
        constants: constants.collect::<Result<_>>()?,
        time_limit: Some(TIME_LIMIT),
        ..Default::default()
    })
}
