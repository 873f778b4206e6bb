//! The part of `verlan run` that uses Vulkan. It is a program of its own because `verlan` is linked statically, and so
//! cannot load a driver; and a driver that crashes then leaves `verlan` alive to say so.
//!
//! `verlan-vulkan VERSION FILE [DEVICE]` reads a job from the file, and replaces it with the outcome or an error.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use verlan_gpu::{Choice, Gpu, Outcome};

fn main() -> Result<()> {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let [version, file, device @ ..] = &args[..] else { bail!("this program is a part of `verlan run`") };
    ensure!(version == env!("CARGO_PKG_VERSION"), "`verlan` and `verlan-vulkan` are of different versions");
    let device = device.first().map(|name| name.to_string_lossy());
    let outcome = execute(file.as_ref(), device.as_deref().map_or(Choice::Fastest, Choice::Named));
    Ok(fs::write(file, rmp_serde::to_vec(&outcome.map_err(|error| format!("{error:#}")))?)?)
}

fn execute(file: &Path, choice: Choice<'_>) -> Result<Outcome> {
    // Unloading a driver whose threads are alive can crash.
    let gpu = std::mem::ManuallyDrop::new(Gpu::open(None, choice)?);
    gpu.execute(&rmp_serde::from_slice(&fs::read(file)?)?)
}
