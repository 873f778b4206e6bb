//! Runs every executed test through each text target too, against the same expected values.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use libtest_mimic::{Completion, Trial};

use crate::case::Case;
use crate::check;
use crate::text::{Language, Refused};

const EXCEPTIONS: &str = "text-targets.txt";

/// Why a test falls short on a target, and whether its text still goes to the next compiler.
#[derive(Clone)]
struct Exception {
    is_compiled: bool,
    reason: String,
}

/// `files` are the tests under `root`, with their names.
pub fn trials(compiler: &'static str, root: &Path, files: &[(String, PathBuf)]) -> Vec<Trial> {
    let mut exceptions = read_exceptions(&root.join(EXCEPTIONS)).expect("the exceptions for text targets are readable");
    let mut trials = Vec::new();
    for (name, path) in files.iter().filter(|file| read(&file.1).is_ok_and(|case| is_for_every_target(&case))) {
        for (target, language) in Language::ALL {
            let (path, exception) = (path.clone(), exceptions.remove(&(name.clone(), target.into())));
            trials.push(Trial::ignorable_test(format!("{name} via {target}"), move || {
                run(compiler, &path, target, language, exception).map_err(|error| format!("{error:#}").into())
            }));
        }
    }
    let stale = exceptions.into_keys().map(|(name, target)| format!("{name} via {target}"));
    trials.extend(stale.map(|name| Trial::test(name, || Err(format!("{EXCEPTIONS} names no such test").into()))));
    trials
}

fn read(path: &Path) -> Result<Case> {
    Case::parse(&fs::read_to_string(path)?)
}

fn is_for_every_target(case: &Case) -> bool {
    !case.results.is_empty() && case.commands.iter().all(|command| Language::of(command).is_none())
}

/// A line is `FILE TARGET..: reason`. A `!` after a target means that the test is not even compiled for it.
fn read_exceptions(path: &Path) -> Result<HashMap<(String, String), Exception>> {
    let mut exceptions = HashMap::new();
    for line in fs::read_to_string(path)?.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (head, reason) = line.split_once(": ").with_context(|| format!("`{line}` gives no reason"))?;
        let (file, targets) = head.split_once(' ').with_context(|| format!("`{line}` names no target"))?;
        for target in targets.split(' ') {
            let exception = Exception { is_compiled: !target.ends_with('!'), reason: reason.into() };
            exceptions.insert((file.into(), target.trim_end_matches('!').into()), exception);
        }
    }
    Ok(exceptions)
}

fn run(
    compiler: &str,
    file: &Path,
    target: &str,
    language: Language,
    exception: Option<Exception>,
) -> Result<Completion> {
    if let Some(Exception { is_compiled: false, reason }) = exception {
        return Ok(Completion::ignored_with(reason));
    }
    let mut case = Case { diagnostics: Vec::new(), report: Vec::new(), patterns: Vec::new(), ..read(file)? };
    let (command, moves_bindings) = retargeted(&case.commands[0], target);
    let shortfall = exception.map(|exception| exception.reason).or_else(|| {
        let unbound = language.cannot_bind(&case.job);
        unbound.or(moves_bindings.then_some("its flags for bindings are only DXC's")).map(String::from)
    });
    // Emulating CUDA is left to the tests that ask for that target.
    if shortfall.is_some() || language == Language::Cuda {
        case.results.clear();
    }
    match (check::check_command(compiler, file, &case, &command, false), shortfall) {
        (Err(error), _) => Ok(Completion::ignored_with(error.downcast::<Refused>()?)),
        (Ok(()), Some(reason)) if language != Language::Cuda => {
            Ok(Completion::ignored_with(format!("compiled but not run: {reason}")))
        }
        (Ok(()), _) => Ok(Completion::Completed),
    }
}

/// The `dxc` personality writes only SPIR-V, so its flags become those of `compile`. Tells too whether any that would
/// move a binding is lost.
fn retargeted(command: &[String], target: &str) -> (Vec<String>, bool) {
    if command[0] != "dxc" {
        let flag = if command[0] == "slangc" { "-target" } else { "--target" };
        return ([command, &[flag.into(), target.into()]].concat(), false);
    }
    let mut native = vec!["compile", "--language", "hlsl", "--stage", "compute", "--target", target];
    let (mut flags, mut moves_bindings) = (command[1..].iter().map(String::as_str), false);
    while let Some(flag) = flags.next() {
        match flag {
            "-E" => native.extend(["--entry"].into_iter().chain(flags.next())),
            "-HV" => native.extend(["--hlsl-version"].into_iter().chain(flags.next())),
            "-D" | "-I" => native.extend([flag].into_iter().chain(flags.next())),
            "-enable-16bit-types" => native.push("--enable-16bit-types"),
            "-Zpr" => native.push("--row-major"),
            _ if flag.starts_with("-D") || flag.starts_with("-I") => native.push(flag),
            _ => match flag.strip_prefix("-fvk-use-").and_then(|rest| rest.strip_suffix("-layout")) {
                Some(layout) => native.extend(["--layout", layout]),
                None => moves_bindings |= flag.starts_with("-fvk-") || flag == "-fspv-flatten-resource-arrays",
            },
        }
    }
    (native.into_iter().map(String::from).collect(), moves_bindings)
}
