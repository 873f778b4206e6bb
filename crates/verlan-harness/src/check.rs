//! Runs one test file.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::case::{Case, Pattern};
use crate::{errors, gpu, reflect, tools};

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
fn check_command(compiler: &str, file: &Path, case: &Case, command: &[String], as_written: bool) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (module, report) = (folder.path().join("module.spv"), folder.path().join("report"));
    let output_flags: &[&str] = match &*command[0] {
        "dxc" => &["-spirv", "-Fo"],
        "slangc" => &["-target", "spirv", "-o"],
        _ => &["-o"],
    };
    let output = Command::new(compiler)
        .current_dir(file.parent().context("a test file has a folder")?)
        .arg(&command[0])
        .arg(file.file_name().context("a test file has a name")?)
        .args(command[1..].iter().map(|flag| flag.replace("{report}", &report.to_string_lossy())))
        .args(output_flags)
        .arg(&module)
        .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    errors::compare(&case.diagnostics, &stderr, file)?;
    ensure!(output.status.code() == Some(case.must_fail().into()), "{}\n{stderr}", output.status);
    if case.must_fail() {
        ensure!(!module.exists(), "a failed compile wrote its output");
        return Ok(());
    }
    check_report(case, &report)?;
    check_module(case, &module, as_written)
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
        let text = tools::disassemble(path)?;
        for Pattern { text: pattern, count } in &case.patterns {
            let found = text.lines().filter(|line| holds(line, pattern)).count();
            ensure!(count.map_or(found > 0, |count| found == count), "{found} lines have `{pattern}`:\n{text}");
        }
    }
    if case.results.is_empty() {
        return Ok(());
    }
    let contents = dispatch(&words, case)?;
    for (index, (name, wanted)) in case.results.iter().enumerate() {
        let element = case.results[..index].iter().filter(|earlier| earlier.0 == *name).count();
        let found = contents.iter().filter(|content| content.0 == name).nth(element);
        let (_, bytes) = found.with_context(|| format!("no buffer or texture is named `{name}`"))?;
        wanted.compare(bytes, case.tolerance.unwrap_or(DEFAULT_TOLERANCE)).with_context(|| format!("in `{name}`"))?;
    }
    Ok(())
}

pub fn dispatch<'a>(words: &[u32], case: &'a Case) -> Result<Vec<(&'a str, Vec<u8>)>> {
    let module = rspirv::dr::load_words(words).map_err(|error| anyhow!("cannot read the module: {error}"))?;
    gpu::execute(words, &reflect::Interface::of(&module)?, &case.job)
}

/// `...` in the pattern stands for any text.
fn holds(text: &str, pattern: &str) -> bool {
    pattern.split("...").try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
