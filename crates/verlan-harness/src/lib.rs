//! Runs shader files that carry their own expectations. `docs/testing.md` defines the format.

mod case;
mod check;
mod data;
mod errors;
mod gpu;
mod interpreter;
mod nvrtc;
mod text;
mod through;
mod tools;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use walkdir::WalkDir;

pub use crate::gpu::{Timed, time_dispatches};
pub use crate::tools::{command as tool, restart_with_driver, with_driver};

/// Runs each `.slang` and `.hlsl` file under `root` as one test, with the arguments of `cargo test`. Files in a folder
/// named `support` are there to be included or imported.
///
/// Call this first in `main`: it sets environment variables.
pub fn run(compiler: &'static str, root: &Path) -> ExitCode {
    tools::choose_driver();
    let files = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != "support");
    let files: Vec<_> = files
        .map(|entry| entry.expect("the test folder is readable").into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "slang" || extension == "hlsl"))
        .map(|path| (path.strip_prefix(root).expect("a path under the root").display().to_string(), path))
        .collect();
    // Only a folder with a list of exceptions goes through the text targets.
    let through =
        if root.join("text-targets.txt").exists() { through::trials(compiler, root, &files) } else { Vec::new() };
    let trial = |(name, path): (String, PathBuf)| {
        Trial::test(name, move || check::check_file(compiler, &path).map_err(|error| format!("{error:#}").into()))
    };
    let trials = files.into_iter().map(trial).chain(through).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
