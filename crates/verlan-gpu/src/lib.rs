//! Internal to verlan, with no stable interface: executes a SPIR-V module on Vulkan, for `verlan run` and the tests.
//!
//! It knows nothing of the compiler. Vulkan objects are never destroyed: they live until the process ends.
#![expect(unsafe_code)]

mod commands;
mod descriptors;
mod device;
mod format;
mod job;
mod load;
mod pipeline;
mod printf;
mod reflect;
mod resources;

use anyhow::{Context, Result};
use rspirv::binary::Assemble;

use self::descriptors::Descriptors;
pub use self::device::{Choice, Gpu};
pub use self::format::{Encoding, Format, NumberKind};
pub use self::job::{Comparison, Job, Memory, Outcome, Sampler, Texture, Work};
use self::load::load;
use self::reflect::Interface;
use self::resources::Buffer;

impl Gpu {
    /// Runs a job, whose code must be valid, and waits for it.
    pub fn execute(&self, job: &Job) -> Result<Outcome> {
        let mut module = load(&job.code)?;
        let log = if job.captures_printf { printf::redirect(&mut module)? } else { None };
        let redirected = log.as_ref().map(|_| module.assemble());
        let interface = Interface::of(&module)?;

        let log_memory = log.as_ref().map(|log| (log.binding(), Memory::from(vec![0; log.bytes()])));
        let buffers = job.buffers.iter().chain(&log_memory).map(|(name, memory)| (name.as_str(), memory));
        let textures = job.textures.iter().map(|(name, texture)| (name.as_str(), &texture.texels));
        let inputs: Vec<_> = buffers.chain(textures).collect();
        let allocate = |&(name, memory): &(&str, &Memory)| {
            self.buffer(name, memory.bytes.len()).with_context(|| format!("cannot allocate `{name}`"))
        };
        let mut memory: Vec<Buffer> = inputs.iter().map(allocate).collect::<Result<_>>()?;
        for (index, (_, input)) in inputs.iter().enumerate() {
            let bytes = input.resolve(&memory)?;
            memory[index].bytes.copy_from_slice(&bytes);
        }
        let (buffers, textures) = memory.split_at(memory.len() - job.textures.len());

        let descriptors = Descriptors::new(self, &interface, job, buffers, textures)?;
        let push_constants = job.push_constants.resolve(&memory)?;
        let code = redirected.as_ref().unwrap_or(&job.code);
        let pipeline = self.pipeline(job, code, &interface, &descriptors.layouts, push_constants)?;
        let times = self.submit(job, &pipeline, &descriptors)?;

        let (printed, is_printed_whole) =
            log.map_or(Ok((String::new(), true)), |log| log.read(buffers[job.buffers.len()].bytes))?;
        let contents = buffers[..job.buffers.len()].iter().chain(textures).chain(pipeline.picture());
        let contents = contents.map(|buffer| buffer.bytes.to_vec().into()).collect();
        Ok(Outcome { contents, printed, is_printed_whole, times })
    }
}
