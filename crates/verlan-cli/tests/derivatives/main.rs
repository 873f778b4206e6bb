//! Random differentiable programs, executed: reverse mode, forward mode and finite differences must agree.
//!
//! The shaders stay in Cargo's temporary folder, so a failing one can be read and run again.

mod generate;
#[path = "../support/random.rs"]
mod random;

use std::process::ExitCode;

const PROGRAMS_PER_SHADER: u64 = 2;

fn main() -> ExitCode {
    let programs_per_shader = PROGRAMS_PER_SHADER;
    random::Suite { name: "derivatives", default_count: 64, programs_per_shader, vulkan_interval: 100, shaders }.run()
}

fn shaders(first_seed: u64) -> Vec<(&'static str, String)> {
    let mut random = random::Random::new(!first_seed);
    // Away from zero, and from the round numbers that programs hold.
    let inputs = [(); 6].map(|()| ((random.below(1200) as f64 + 200.37) / random.pick(&[1000.0, -1000.0])).to_string());
    let mut text = format!(
        "//@ buffer inputs: f64 {}\n//@ buffer verdicts: u32 99*{PROGRAMS_PER_SHADER}\n\
         //@ expect verdicts: u32 0*{PROGRAMS_PER_SHADER}\n\
         #define SHAPES_ARE_PACKED {}\n#define SECRETS_HAVE_NO_FIELD {}\n",
        inputs.join(" "),
        random.below(2),
        random.below(2),
    );
    text += concat!(include_str!("parts.slang"), include_str!("compare.slang"));
    let mut checks = String::new();
    for (index, seed) in (first_seed..first_seed + PROGRAMS_PER_SHADER).enumerate() {
        text += &format!("\nstruct Program{seed} : IProgram {{\n{}}}\n", generate::program(seed));
        checks += &format!("    verdicts[{index}] = compare<Program{seed}>();\n");
    }
    vec![(".slang", text + "\n[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {\n" + &checks + "}\n")]
}
