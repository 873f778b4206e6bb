//! Random integer programs with no undefined behaviour, executed: each must compute what an interpreter says.
//!
//! `VERLAN_RANDOM_PROGRAMS` sets how many there are, and `VERLAN_RANDOM_SEED` the first one's seed. The shaders stay in
//! Cargo's temporary folder, so a failing one can be read and run again.

mod generate;
mod interpret;
mod program;
#[path = "../support/random.rs"]
mod random;

use std::process::ExitCode;

fn main() -> ExitCode {
    random::run_shaders("programs", "hlsl", 1, |seed| {
        let (functions, input) = generate::program(seed);
        let words = |values: &[u32]| values.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        let command = if seed % 2 == 0 { "dxc -T cs_6_0 -E main" } else { "slangc -entry main" };
        let (given, expected) = (words(&input), words(&interpret::run(&functions, input)));
        format!(
            "//@ {command}\n//@ buffer io: u32 {given}\n//@ expect io: u32 {expected}\n{}",
            program::source(&functions)
        )
    })
}
