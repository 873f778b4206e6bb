//! Runs one test file.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::case::{Case, Pattern};
use crate::text::{self, Contents, Language, Refused};
use crate::{errors, gpu, interpreter, tools};

const DEFAULT_TOLERANCE: f64 = 1e-5;

pub fn check_file(compiler: &str, file: &Path) -> Result<()> {
    let case = Case::parse(&fs::read_to_string(file)?)?;
    for command in &case.commands {
        let context = |level| format!("verlan {}{level} {}", command.join(" "), file.display());
        check_command(compiler, file, &case, command, true).with_context(|| context(""))?;
        if !command.iter().any(|flag| flag.starts_with("-O")) {
            let unoptimized = [&command[..], &["-O0".into()]].concat();
            check_command(compiler, file, &case, &unoptimized, false).with_context(|| context(" -O0"))?;
        }
    }
    Ok(())
}

/// The disassembly is matched only `as_written`, since it depends on the optimisation level.
pub fn check_command(compiler: &str, file: &Path, case: &Case, command: &[String], as_written: bool) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (module, report) = (folder.path().join("module.spv"), folder.path().join("report"));
    let language = Language::of(command);
    let written = if language.is_some() { folder.path().join("source") } else { module.clone() };
    let output_flags: &[&str] = match &*command[0] {
        _ if language.is_some() => &["-o"],
        "dxc" => &["-spirv", "-Fo"],
        "slangc" | "peer" => &["-target", "spirv", "-o"],
        _ => &["-o"],
    };
    let (program, personality) = match &*command[0] {
        "peer" => (std::env::var("VERLAN_SLANGC").context("`peer` needs VERLAN_SLANGC")?, None),
        own => (compiler.into(), Some(own)),
    };
    let output = Command::new(program)
        .current_dir(file.parent().context("a test file has a folder")?)
        .args(personality)
        .arg(file.file_name().context("a test file has a name")?)
        .args(command[1..].iter().map(|flag| flag.replace("{report}", &report.to_string_lossy())))
        .args(output_flags)
        .arg(&written)
        .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    if let Some(refused) = Refused::read(&stderr).filter(|_| !case.must_fail()) {
        return Err(refused.into());
    }
    errors::compare(&case.diagnostics, &stderr, file)?;
    ensure!(output.status.code() == Some(case.must_fail().into()), "{}\n{stderr}", output.status);
    if case.must_fail() {
        ensure!(!written.exists(), "a failed compile wrote its output");
        return Ok(());
    }
    check_report(case, &report)?;
    if personality.is_none() {
        // slangc's modules are often invalid, but what they compute is still worth knowing.
        return check_results(
            case,
            &interpreter::execute(&ash::util::read_spv(&mut fs::File::open(module)?)?, &case.job)?,
        );
    }
    let Some(language) = language else { return check_module(case, &module, as_written) };
    if as_written {
        check_patterns(case, &fs::read_to_string(&written)?)?;
    }
    if language == Language::Cuda {
        text::compile_cuda(&written)?;
    }
    match language {
        Language::Cuda if case.results.is_empty() => Ok(()),
        Language::Cpp if case.results.is_empty() => text::compile_cpp(&written),
        Language::Cpp | Language::Cuda => check_results(case, &text::run_native(language, &written, &case.job)?),
        _ => {
            let stage = command.windows(2).find(|pair| pair[0].ends_with("-stage")).map_or("compute", |pair| &pair[1]);
            text::compile(compiler, language, stage, !case.results.is_empty(), &written, &module)?;
            if case.results.is_empty() {
                return Ok(());
            }
            // The module is the other compiler's work, so it is not validated.
            let words = ash::util::read_spv(&mut fs::File::open(module)?)?;
            check_results(case, &dispatch(&text::restore_names(&words, &case.job)?, case)?)
        }
    }
}

fn check_patterns(case: &Case, text: &str) -> Result<()> {
    for Pattern { text: pattern, count } in &case.patterns {
        let found = text.lines().filter(|line| holds(line, pattern)).count();
        ensure!(count.map_or(found > 0, |count| found == count), "{found} lines have `{pattern}`:\n{text}");
    }
    Ok(())
}

fn check_report(case: &Case, report: &Path) -> Result<()> {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    for wanted in &case.report {
        let text = fs::read_to_string(report).context("the command did not write `{report}`")?;
        ensure!(holds(&squeeze(&text), &squeeze(wanted)), "the report lacks `{wanted}`:\n{text}");
    }
    Ok(())
}

fn check_module(case: &Case, path: &Path, match_patterns: bool) -> Result<()> {
    let words = ash::util::read_spv(&mut fs::File::open(path)?)?;
    let [_, minor, major, _] = words.get(1).context("the module has no header")?.to_le_bytes();
    tools::validate(path, (major, minor))?;
    if match_patterns && !case.patterns.is_empty() {
        check_patterns(case, &tools::disassemble(path)?)?;
    }
    if case.results.is_empty() {
        return Ok(());
    }
    let vulkan = case.executors.is_empty().then_some("vulkan");
    case.executors.iter().map(String::as_str).chain(vulkan).try_for_each(|executor| {
        let contents = match executor {
            "vulkan" => dispatch(&words, case)?,
            "interpreter" => interpreter::execute(&words, &case.job)?,
            _ => anyhow::bail!("unknown executor `{executor}`"),
        };
        check_results(case, &contents).with_context(|| format!("executed by {executor}"))
    })
}

fn check_results(case: &Case, contents: &Contents<'_>) -> Result<()> {
    for (index, (name, wanted)) in case.results.iter().enumerate() {
        let element = case.results[..index].iter().filter(|earlier| earlier.0 == *name).count();
        let found = contents.iter().filter(|content| content.0 == name).nth(element);
        let (_, bytes) = found.with_context(|| format!("no buffer or texture is named `{name}`"))?;
        wanted.compare(bytes, case.tolerance.unwrap_or(DEFAULT_TOLERANCE)).with_context(|| format!("in `{name}`"))?;
    }
    Ok(())
}

pub fn dispatch<'a>(words: &[u32], case: &'a Case) -> Result<Vec<(&'a str, Vec<u8>)>> {
    gpu::execute(words, &case.job)
}

/// `...` in the pattern stands for any text.
fn holds(text: &str, pattern: &str) -> bool {
    pattern.split("...").try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
