//! What the tests of random programs share.

use std::path::Path;
use std::process::ExitCode;

/// SplitMix64: a seed must give the same program for ever, which no general-purpose generator promises.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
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
    for seed in (first..first + count).step_by(step) {
        std::fs::write(folder.join(format!("seed_{seed}.{extension}")), shader(seed))
            .expect("the shader can be written");
    }
    verlan_harness::run(env!("CARGO_BIN_EXE_verlan"), &folder)
}
