//! What to execute, and what comes of it. Both can be sent between processes.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::Format;
use crate::resources::Buffer;

/// A resource is named by its variable, or as `binding` or `set.binding`. Several of one name are the elements of an
/// array.
#[derive(Default, Serialize, Deserialize)]
pub struct Job {
    pub code: Vec<u32>,
    pub work: Work,
    pub buffers: Vec<(String, Memory)>,
    pub textures: Vec<(String, Texture)>,
    pub samplers: Vec<(String, Sampler)>,
    pub push_constants: Memory,
    /// The id and the value of each specialisation constant.
    pub constants: Vec<(u32, Vec<u8>)>,
    pub captures_printf: bool,
    /// Does the work this many times and times each. With 0 it is done once, untimed.
    pub timed_runs: u32,
    pub time_limit: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
pub enum Work {
    /// This many groups of the first compute entry point.
    Dispatch([u32; 3]),
    /// One triangle, into this many channels of an opaque black picture of [`Format::PICTURE`]. With no `vertex_code`,
    /// the job's code has both stages.
    Draw { size: [u32; 2], channels: usize, vertex_code: Option<Vec<u32>> },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// The offsets at which to put the device addresses of named buffers.
    pub addresses: Vec<(usize, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Texture {
    pub format: Format,
    /// Width, height, and depth or layers.
    pub size: [u32; 3],
    pub levels: u32,
    /// Level by level.
    pub texels: Memory,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sampler {
    pub is_linear: bool,
    pub repeats: bool,
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    Greater,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// The final content of each buffer, then of each texture, and then the picture of a draw.
    pub contents: Vec<Memory>,
    pub printed: String,
    /// Unset if `printf` wrote more than there was room for.
    pub is_printed_whole: bool,
    pub times: Vec<Duration>,
}

impl Default for Work {
    fn default() -> Self {
        Work::Dispatch([1; 3])
    }
}

impl From<Vec<u8>> for Memory {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, addresses: Vec::new() }
    }
}

impl Memory {
    pub(crate) fn resolve(&self, buffers: &[Buffer]) -> Result<Vec<u8>> {
        let mut bytes = self.bytes.clone();
        for (offset, name) in &self.addresses {
            let buffer = buffers.iter().find(|buffer| buffer.name == *name);
            let address = buffer.with_context(|| format!("no buffer is named `{name}`"))?.address;
            bytes[*offset..][..8].copy_from_slice(&address.to_le_bytes());
        }
        Ok(bytes)
    }
}

impl Sampler {
    /// Applies a setting, if it is one of `nearest`, `linear`, `clamp`, `repeat`, `less` and `greater`.
    pub fn with(self, setting: &str) -> Option<Sampler> {
        Some(match setting {
            "nearest" | "linear" => Sampler { is_linear: setting == "linear", ..self },
            "clamp" | "repeat" => Sampler { repeats: setting == "repeat", ..self },
            "less" => Sampler { comparison: Some(Comparison::Less), ..self },
            "greater" => Sampler { comparison: Some(Comparison::Greater), ..self },
            _ => return None,
        })
    }
}
