//! The program as a build system sees it: flags in; files, messages and an exit code out.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const VERLAN: &str = env!("CARGO_BIN_EXE_verlan");
const MAGIC: [u8; 4] = [3, 2, 0x23, 7];
const SLANG: &str = r#"RWStructuredBuffer<float> values;
[shader("compute")] [numthreads(4, 1, 1)] void fill() { values[0] = 1; }
[shader("fragment")] float4 shade() : SV_Target { return values[0]; }"#;
const HLSL: &str = r#"#include "my header.h"
RWStructuredBuffer<float> values : register(u1);
[numthreads(SIZE, 1, 1)] void main() { values[0] = 1; }"#;

/// A folder that holds `a.slang`, `b.hlsl` and the header of that.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("a.slang", SLANG);
        project.write("b.hlsl", HLSL);
        project.write("my header.h", "#ifndef SIZE\n#define SIZE 8\n#endif");
        project
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Checks the exit code, and gives standard output and standard error.
    #[track_caller]
    fn run(&self, program: &Path, line: &str, code: i32) -> [String; 2] {
        let mut command = Command::new(program);
        let output =
            command.args(line.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[track_caller]
    fn prints(&self, line: &str, expected: &[&str]) -> String {
        let [output, _] = self.run(Path::new(VERLAN), line, 0);
        holds(&output, expected);
        output
    }

    #[track_caller]
    fn reports(&self, line: &str, code: i32, expected: &[&str]) -> String {
        let [_, errors] = self.run(Path::new(VERLAN), line, code);
        holds(&errors, expected);
        errors
    }

    #[track_caller]
    fn fails(&self, line: &str, expected: &[&str]) -> String {
        self.reports(line, 1, expected)
    }
}

#[track_caller]
fn holds(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn compile_infers_the_output_and_the_entry_points() {
    let project = Project::new();
    project.prints("compile a.slang", &[]);
    assert_eq!(project.bytes("a.spv")[..4], MAGIC);
    project.prints("compile a.slang -t spirv-asm", &["\"fill\"", "\"shade\""]);
    project.write("c_cs.hlsl", HLSL);
    project.prints("compile c_cs.hlsl -D SIZE=16 -o c.spvasm", &[]);
    holds(&project.text("c.spvasm"), &["LocalSize 16 1 1"]);
}

#[test]
fn check_needs_no_entry_point_and_writes_nothing() {
    let project = Project::new();
    project.write("lib.slang", "float twice(float x) { return 2 * x; }");
    project.prints("check lib.slang", &[]);
    assert!(!project.0.path().join("lib.spv").exists());
}

#[test]
fn reflect_prints_a_table_or_json() {
    let project = Project::new();
    project.prints("reflect a.slang", &["values", "fill"]);
    let json = project.prints("reflect --json b.hlsl -e main:compute", &[]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["parameters"][0]["binding"]["index"], 1);
}

#[test]
fn a_failed_compile_leaves_the_output_as_it_was() {
    let project = Project::new();
    project.write("bad.slang", "int a = ;");
    project.write("out.spv", "before");
    project.fails("compile bad.slang -o out.spv", &["error[V0130]: expected an expression", " --> bad.slang:1:9"]);
    assert_eq!(project.text("out.spv"), "before");
    project.fails("compile absent.slang", &["V0100", "absent.slang"]);
    project.fails("compile a.slang -o absent/a.spv", &["V0801"]);
}

#[test]
fn diagnostics_have_three_formats() {
    let project = Project::new();
    project.write("bad.slang", "int a = ;");
    project.fails("check bad.slang --diagnostic-format short", &["bad.slang:1:9: error V0130: "]);
    let line = project.fails("slangc bad.slang --diagnostic-format=json", &[]);
    let json: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(json["location"], serde_json::json!({ "file": "bad.slang", "line": 1, "column": 9, "end_column": 10 }));
}

#[test]
fn dxc_takes_slashes_joined_values_and_files_of_arguments() {
    let project = Project::new();
    project.prints("dxc -spirv /Tcs_6_0 /D SIZE=2 -fvk-u-shift 10 all b.hlsl", &["LocalSize 2 1 1", "Binding 11"]);
    project.write("flags.txt", "# The profile\n-T cs_6_0 \"-DSIZE=1 + 2\"\r\n-fspv-entrypoint-name=renamed");
    project.prints("dxc -spirv @flags.txt b.hlsl", &["LocalSize 3 1 1", "\"renamed\""]);
}

#[test]
fn dxc_writes_each_kind_of_output() {
    let project = Project::new();
    project.prints("dxc -spirv -T cs_6_0 b.hlsl -Fo b.spv -Fc b.txt -Fh b.h -Vn code -MD", &[]);
    assert_eq!(project.bytes("b.spv")[..8], [3, 2, 0x23, 7, 0, 0, 1, 0]);
    holds(&project.text("b.txt"), &["OpEntryPoint GLCompute"]);
    holds(&project.text("b.h"), &["const unsigned char code[] = {\n  0x03, 0x02, 0x23, 0x07,"]);
    assert_eq!(project.text("b.d"), "b.spv: b.hlsl \\\n  my\\ header.h\n");
    for line in ["dxc -P -Fi out.i b.hlsl", "dxc b.hlsl -P out.i"] {
        project.write("out.i", "");
        project.prints(line, &[]);
        holds(&project.text("out.i"), &["#line 2 \"b.hlsl\"", "numthreads(8, 1, 1)"]);
    }
}

#[test]
fn what_cannot_be_done_is_said_plainly() {
    let project = Project::new();
    project.fails("dxc -T cs_6_0 b.hlsl", &["does not produce DXIL"]);
    project.fails("dxc -spirv b.hlsl", &["a profile is needed"]);
    project.fails("dxc -spirv -T cs_6_0 b.hlsl -Qunknown", &["`-Qunknown` is not a flag"]);
    project.fails("dxc -spirv -T cs_6_0 b.hlsl -Gec", &["`-Gec` is not a flag"]);
    project.fails("dxc -spirv -T cs_6_0 b.hlsl -fvk-b-shift 1", &["lacks a value"]);
    project.fails("slangc a.slang -target dxil", &["does not produce `dxil`"]);
    project.fails("slangc a.slang -o a.slang-module", &["precompiled"]);
}

#[test]
fn slangc_believes_a_named_language_over_an_extension() {
    let project = Project::new();
    project.write("shade.frag", SLANG);
    project.fails("slangc shade.frag -target spirv-asm", &["GLSL"]);
    project.prints("slangc -lang hlsl shade.frag -target spirv-asm", &["OpEntryPoint Fragment"]);
}

#[test]
fn slangc_writes_a_module_for_each_entry_point_that_has_an_output() {
    let project = Project::new();
    project.prints("slangc a.slang -target spirv-asm -entry fill -o fill.txt -entry shade -o shade.txt", &[]);
    holds(&project.text("fill.txt"), &["OpEntryPoint GLCompute", "\"main\""]);
    assert!(!project.text("shade.txt").contains("GLCompute"));
}

#[test]
fn slangc_takes_a_stage_and_a_version_from_the_profile() {
    let project = Project::new();
    project.prints("slangc b.hlsl -profile cs_6_0+spirv_1_4 -o b.spv -depfile b.d -reflection-json b.json", &[]);
    assert_eq!(project.bytes("b.spv")[4..8], [0, 4, 1, 0]);
    holds(&project.text("b.d"), &["b.spv: b.hlsl"]);
    holds(&project.text("b.json"), &["\"compute\""]);
}

const MANIFEST: &str = r#"
flags = ["--stage", "compute"]

[[shader]]
source = "b.hlsl"
name = "sized/b{SIZE}"
defines = { SIZE = [1, 2], FAST = [true, false], FIXED = "x" }

[[shader]]
source = "c.slang"
targets = ["spirv-asm"]
reflection = true
constants = { "uint count" = [77] }
"#;

fn project_with_manifest() -> Project {
    let project = Project::new();
    project.write("verlan.toml", MANIFEST);
    project.write(
        "c.slang",
        "extern static const uint count; RWBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = count; }",
    );
    project
}

#[test]
fn build_compiles_each_permutation_and_then_only_what_changed() {
    let project = project_with_manifest();
    project.reports("build", 0, &["5 compiled, 0 up to date"]);
    assert_ne!(project.bytes("build/sized/b1.FAST-true.spv"), project.bytes("build/sized/b2.FAST-true.spv"));
    holds(&project.text("build/c.count-77.spvasm"), &[" 77"]);
    holds(&project.text("build/c.count-77.spvasm.json"), &["\"o\""]);
    project.reports("build", 0, &["0 compiled, 5 up to date"]);
    project.write("my header.h", "// changed");
    project.reports("build -j 1", 0, &["4 compiled, 1 up to date"]);
    fs::remove_file(project.0.path().join("build/c.count-77.spvasm.json")).unwrap();
    project.reports("build", 0, &["1 compiled, 4 up to date"]);
    project.write("verlan.toml", &MANIFEST.replace("\"x\"", "\"y\""));
    project.reports("build", 0, &["4 compiled, 1 up to date"]);
}

#[test]
fn build_reports_every_failure_and_each_fault_once() {
    let project = project_with_manifest();
    project.write("my header.h", "#if SIZE == 2\n#error too large\n#endif");
    let errors =
        project.reports("build", 1, &["b2.FAST-true.spv", "b2.FAST-false.spv", "3 compiled, 0 up to date, 2 failed"]);
    assert_eq!(errors.matches("error[V0116]").count(), 1);
    project.reports("build", 1, &["0 compiled, 3 up to date, 2 failed"]);
    project.write("verlan.toml", "[[shader]]\nsorce = 1");
    project.fails("build", &["V0803", "line 2", "sorce"]);
}

#[test]
fn build_can_watch_for_changes() {
    let project = project_with_manifest();
    let mut command = Command::new(VERLAN);
    let mut child =
        command.args(["build", "--watch"]).current_dir(project.0.path()).stderr(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let errors = BufReader::new(child.stderr.take().unwrap());
    std::thread::spawn(move || errors.lines().try_for_each(|line| sender.send(line.unwrap())));
    let next_summary = || {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok()).find(|line| line.contains("up to date"))
    };
    let first = next_summary();
    // Renamed into place, so that no round sees half of the change.
    project.write("new.h", "// changed");
    fs::rename(project.0.path().join("new.h"), project.0.path().join("my header.h")).unwrap();
    let second = next_summary();
    child.kill().and_then(|()| child.wait()).unwrap();
    holds(&first.unwrap(), &["5 compiled"]);
    holds(&second.unwrap(), &["4 compiled, 1 up to date"]);
}

#[test]
fn timings_and_completions_are_printed() {
    let project = Project::new();
    project.reports("compile a.slang --timings", 0, &["parse and check", "total"]);
    project.prints("completions bash", &["--target-env"]);
}

#[cfg(unix)]
#[test]
fn a_link_chooses_the_personality() {
    let project = Project::new();
    for (name, line) in [("dxc", "-spirv -T cs_6_0 b.hlsl"), ("slangc", "a.slang -target spirv-asm")] {
        let link = project.0.path().join(name);
        std::os::unix::fs::symlink(VERLAN, &link).unwrap();
        holds(&project.run(&link, line, 0)[0], &["OpEntryPoint GLCompute"]);
    }
}
