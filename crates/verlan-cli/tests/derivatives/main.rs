//! Random differentiable programs, executed: reverse mode, forward mode and finite differences must agree.
//!
//! `VERLAN_RANDOM_PROGRAMS` sets how many there are, and `VERLAN_RANDOM_SEED` the first one's seed. The shaders stay in
//! Cargo's temporary folder, so a failing one can be read and run again.

mod generate;
#[path = "../support/random.rs"]
mod random;

use std::fmt::Write;
use std::process::ExitCode;

const PROGRAMS_PER_SHADER: u64 = 2;

fn main() -> ExitCode {
    random::run_shaders("derivatives", "slang", PROGRAMS_PER_SHADER as usize, shader)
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
