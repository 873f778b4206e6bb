//! The `verlan` program: its own command line, and those of `slangc` and `dxc`.

mod dxc;
mod flags;
mod job;
mod messages;
mod native;
mod output;

mod shared_flags;
mod slangc;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use crate::job::Job;
use crate::messages::Format;

/// What a command line asks for.
enum Request {
    Run(Vec<Job>),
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

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let by_link = args.first().and_then(|program| personality(Path::new(program).file_stem()?.to_str()?));
    let by_command = args.get(1).and_then(|command| personality(command.to_str()?));
    let request = match (by_link, by_command) {
        (Some(parse), _) => parse(&args[1..]),
        (_, Some(parse)) => parse(&args[2..]),
        _ => native::parse(args),
    };
    let succeeded = match request {
        Ok(Request::Run(jobs)) => jobs.iter().all(Job::run),
        Ok(Request::Print(text)) => output::write(None, text.as_bytes()).is_ok(),
        Err(message) => {
            messages::print(&[verlan::Diagnostic::error(verlan::codes::USAGE, message)], Format::Human);
            false
        }
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
