//! Random differentiable programs, executed: reverse mode, forward mode and finite differences must agree.
//!
//! `VERLAN_RANDOM_PROGRAMS` sets how many there are, and `VERLAN_RANDOM_SEED` the first one's seed. The shaders stay in
//! Cargo's temporary folder, so a failing one can be read and run again.

mod generate;

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

const PROGRAMS_PER_SHADER: u64 = 2;

fn main() -> ExitCode {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let (first, count) = (setting("VERLAN_RANDOM_SEED", 0), setting("VERLAN_RANDOM_PROGRAMS", 16));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("derivatives");
    if folder.exists() {
        std::fs::remove_dir_all(&folder).expect("the folder can be removed");
    }
    std::fs::create_dir_all(&folder).expect("the folder can be made");
    for seed in (first..first + count).step_by(PROGRAMS_PER_SHADER as usize) {
        std::fs::write(folder.join(format!("seed_{seed}.slang")), shader(seed)).expect("the shader can be written");
    }
    verlan_harness::run(env!("CARGO_BIN_EXE_verlan"), &folder)
}

fn shader(first_seed: u64) -> String {
    let mut text =
        format!("//@ buffer verdicts: u32 9*{PROGRAMS_PER_SHADER}\n//@ expect verdicts: u32 0*{PROGRAMS_PER_SHADER}\n");
    text += include_str!("compare.slang");
    let mut checks = String::new();
    for (index, seed) in (first_seed..first_seed + PROGRAMS_PER_SHADER).enumerate() {
        writeln!(text, "\nstruct Program{seed} : IProgram {{\n{}}}", generate::program(seed)).expect("a string");
        writeln!(checks, "    verdicts[{index}] = compare<Program{seed}>();").expect("a string");
    }
    text + "\n[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {\n" + &checks + "}\n"
}
