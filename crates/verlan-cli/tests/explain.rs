//! Every code is explained, and each example does what its explanation says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn verlan(folder: &Path, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_verlan")).args(args).current_dir(folder).output().unwrap()
}

/// The number of each `Code` constant in the workspace.
fn codes() -> Vec<String> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let text: String = entries(crates.to_owned())
        .flat_map(|member| entries(member.join("src")))
        .flat_map(fs::read_to_string)
        .collect();
    text.split(": Code = Code(").skip(1).map(|rest| format!("V{:0>4}", rest.split(')').next().unwrap())).collect()
}

/// An example may start with its command, in a comment, where the file is `a.slang`, `a.hlsl` or `verlan.toml`.
fn diagnostics(example: &str) -> String {
    let command = example
        .trim_start()
        .trim_start_matches(['/', '#'])
        .strip_prefix(" verlan ")
        .and_then(|rest| rest.lines().next());
    let args: Vec<_> = command.unwrap_or("check a.slang").split(' ').chain(["--diagnostic-format=short"]).collect();
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.slang", "a.hlsl", "verlan.toml"] {
        fs::write(folder.path().join(name), example).unwrap();
    }
    String::from_utf8(verlan(folder.path(), &args).stderr).unwrap()
}

#[test]
fn each_wrong_example_has_its_fault_and_each_right_one_has_none() {
    let (mut faults, mut examples) = (Vec::new(), 0);
    for code in codes() {
        let explanation = String::from_utf8(verlan(Path::new("."), &["explain", &code]).stdout).unwrap();
        if explanation.is_empty() {
            faults.push(format!("{code} has no section in crates/verlan-cli/errors.md"));
        }
        let Some((_, both)) = explanation.split_once("\nWrong:\n") else {
            faults.extend((code != "V0001").then(|| format!("{code} has no example")));
            continue;
        };
        let (wrong, right) = both.split_once("\nRight:\n").unwrap();
        let (wrong, right) = (diagnostics(wrong), diagnostics(right));
        if !wrong.contains(&code) {
            faults.push(format!("the wrong example of {code} gives: {wrong}"));
        }
        if right.contains("error") || right.contains("warning") {
            faults.push(format!("the right example of {code} gives: {right}"));
        }
        examples += 1;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(examples > 50);
}
