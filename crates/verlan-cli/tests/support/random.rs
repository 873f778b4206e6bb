//! What the tests of random programs share.

use std::path::Path;
use std::process::ExitCode;

/// Xorshift: a seed must give the same program for ever, which no general-purpose generator promises.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 20) as usize % bound
    }
}

/// Writes a test shader for each `step` seeds, and runs them all.
pub fn run_shaders(name: &str, extension: &str, step: usize, shader: impl Fn(u64) -> String) -> ExitCode {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let (first, count) = (setting("VERLAN_RANDOM_SEED", 0), setting("VERLAN_RANDOM_PROGRAMS", 16));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).expect("the folder can be removed");
    }
    std::fs::create_dir_all(&folder).expect("the folder can be made");
    std::fs::write(folder.join("text-targets.txt"), "").expect("the empty list can be written");
    for seed in (first..first + count).step_by(step) {
        std::fs::write(folder.join(format!("seed_{seed}.{extension}")), shader(seed))
            .expect("the shader can be written");
    }
    verlan_harness::run(env!("CARGO_BIN_EXE_verlan"), &folder)
}
