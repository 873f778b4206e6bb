//! The `verlan` program: its own command line, and those of `slangc` and `dxc`.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod build;
mod dxc;
mod embed;
mod explain;
mod flags;
#[cfg(target_os = "linux")]
mod heap;
mod job;
mod messages;
mod native;
mod output;
#[cfg(all(reads_ahead, not(test)))]
mod read_ahead;
mod run;
mod shared_flags;
mod slangc;

use std::ffi::OsString;
use std::path::Path;

use verlan::{Compiler, Disk};

use crate::job::Job;
use crate::messages::Format;

/// What a command line asks for.
enum Request {
    Run(Vec<Job>),
    Build(build::Build),
    Execute(Box<run::Run>),
    Print(String),
}

type Personality = fn(&[OsString]) -> Result<Request, String>;

fn personality(name: &str) -> Option<Personality> {
    match name {
        "slangc" => Some(slangc::parse),
        "dxc" => Some(dxc::parse),
        _ => None,
    }
}

/// Rust's own start reads `/proc/self/maps` to find the stack's guard page, which takes a twentieth of a small compile.
/// Compiles run on a stack of their own, and glibc gives the arguments to `std::env` without its help.
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn main() -> std::ffi::c_int {
    // SAFETY: no handler is installed. A closed pipe is then an error of the write, as in any Rust program.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    std::process::exit((!obey()).into())
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    u8::from(!obey()).into()
}

/// Does what the command line asks, and says whether that succeeded.
fn obey() -> bool {
    #[cfg(all(reads_ahead, not(test)))]
    read_ahead::hot_code();
    #[cfg(target_os = "linux")]
    heap::start();
    let args: Vec<_> = std::env::args_os().collect();
    let by_link = args.first().and_then(|program| personality(Path::new(program).file_stem()?.to_str()?));
    let by_command = args.get(1).and_then(|command| personality(command.to_str()?));
    let request = match (by_link, by_command) {
        (Some(parse), _) => parse(&args[1..]),
        (_, Some(parse)) => parse(&args[2..]),
        _ => native::parse(args),
    };
    #[cfg(target_os = "linux")]
    if matches!(&request, Ok(Request::Build(build)) if build.watch) {
        heap::stop();
    }
    match request {
        Ok(Request::Run(jobs)) => run(jobs.leak()),
        Ok(Request::Build(build)) => build.run(),
        Ok(Request::Execute(run)) => run.run(),
        Ok(Request::Print(text)) => output::write(None, text.as_bytes()).is_ok(),
        Err(message) => {
            messages::print(&[verlan::Diagnostic::error(verlan::codes::USAGE, message)], Format::Human);
            false
        }
    }
}

/// Stops at the first job that fails.
fn run(jobs: &mut [Job]) -> bool {
    // The process is about to end, which frees memory faster than dropping would.
    if let Some(job) = jobs.last_mut() {
        job.options.is_last = true;
    }
    let compiler = std::mem::ManuallyDrop::new(Compiler::new(Disk));
    jobs.iter().all(|job| {
        let result = job.run(&compiler);
        messages::print(result.as_ref().map_or_else(|error| &error.diagnostics, |done| &done.warnings), job.format);
        result.is_ok()
    })
}
