//! `verlan run`: compiles a shader, gives its parameters their values by name, executes it, and shows what it wrote.

mod bind;
mod contents;
mod device;
mod element;
mod npy;
mod numbers;
mod picture;
mod results;
mod stages;
mod values;

use anyhow::{Context, Result};
use verlan::{Compiler, Diagnostic, Disk, Output, Severity, codes};
use verlan_gpu::Job;

use self::bind::{Bindings, Bound};
use self::contents::Layout;
use self::results::Plan;
use self::stages::Stages;
use self::values::{Values, has_extension};
use crate::messages::{self, Format};
use crate::native::Source;
use crate::output;

#[derive(clap::Args)]
pub struct Run {
    /// Give a buffer, image, sampler, uniform or specialisation constant its value: numbers (`1,2,3`, `0*64`, `0..64`),
    /// a .npy or .png file, or for a sampler `nearest` or `repeat`
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Save a buffer or an image as a .png or .npy file; the name is needed only if the shader writes several
    #[arg(short, long, value_name = "[NAME=]FILE")]
    output: Vec<String>,
    /// Print this buffer or image [default: every buffer that is written, unless there is an -o]
    #[arg(short, long, value_name = "NAME")]
    print: Vec<String>,
    /// How many threads or pixels [default: the size of an image or buffer that is set, or else 512x512 for a picture,
    /// or else one workgroup]
    #[arg(long, value_name = "W[xH[xD]]", value_parser = parse_size)]
    size: Option<[usize; 3]>,
    /// Use the device whose name holds this [default: a GPU if there is one]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    #[command(flatten)]
    source: Source,
}

impl Run {
    /// Prints its own errors, and says whether it succeeded.
    pub fn run(self) -> bool {
        let fail = |message, format| {
            messages::print(&[Diagnostic::error(codes::USAGE, message)], format);
            false
        };
        let job = match self.source.clone().into_job() {
            Ok(job) => job,
            Err(message) => return fail(message, Format::Human),
        };
        let compiled = Compiler::new(Disk).compile(&job.inputs, &job.options.reflect(true));
        messages::print(
            compiled.as_ref().map_or_else(|error| &error.diagnostics, |output| &output.warnings),
            job.format,
        );
        compiled.is_ok_and(|module| {
            messages::print_timings(&module.timings);
            self.execute(module, job.format).map_or_else(|error| fail(format!("{error:#}"), job.format), |()| true)
        })
    }

    fn execute(&self, module: Output, format: Format) -> Result<()> {
        let interface = module.reflection.unwrap_or_default().interface;
        let stages = Stages::of(&interface)?;
        let values = Values::new(&interface, &self.set)?;
        let Bindings { job, buffers, textures, size, .. } =
            bind::bind(&interface, &values, self.size, stages.workgroup())?;
        let picture = || Bound { name: "picture".into(), layout: Layout::picture(), size, is_written: true };
        let results: Vec<_> =
            buffers.into_iter().chain(textures).chain(stages.workgroup().is_none().then(picture)).collect();
        let plan = Plan::new(&results, &self.print, &self.output)?;

        let job = Job { code: module.spirv, work: stages.work(size)?, captures_printf: true, ..job };
        let outcome = device::execute(&job, self.device.as_deref())?;
        let mut text = outcome.printed;
        if !outcome.is_printed_whole {
            let mut cut =
                Diagnostic::error(codes::USAGE, "`printf` wrote more than there is room for; the rest is lost");
            cut.severity = Severity::Warning;
            messages::print(&[cut], format);
        }
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.extend(plan.printed.iter().map(|&index| results[index].show(&outcome.contents[index].bytes)));
        output::write(None, text.as_bytes())?;
        for (index, path) in &plan.saved {
            let (result, bytes) = (&results[*index], &outcome.contents[*index].bytes);
            let file = if has_extension(path, "png") { result.to_png(bytes) } else { result.to_npy(bytes) };
            let written = file.and_then(|file| Ok(output::write(Some(path), &file)?));
            written.with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        Ok(())
    }
}

fn parse_size(text: &str) -> Result<[usize; 3], &'static str> {
    let mut size = [1; 3];
    for (axis, part) in text.split('x').enumerate() {
        let length =
            part.parse::<std::num::NonZeroU32>().map_err(|_| "write positive numbers, such as 256 or 640x480")?;
        *size.get_mut(axis).ok_or("there are three dimensions at most")? = length.get() as usize;
    }
    Ok(size)
}
