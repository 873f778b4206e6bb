//! What the tests of random programs share. `docs/testing.md` lists their settings.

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

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// A kind of random program.
pub struct Suite {
    pub name: &'static str,
    pub default_count: u64,
    pub programs_per_shader: u64,
    /// Every shader is interpreted, and one in this many also runs on Vulkan.
    pub vulkan_interval: u64,
    /// From the seed of a shader's first program: test files, each with the end of its name.
    pub shaders: fn(u64) -> Vec<(&'static str, String)>,
}

impl Suite {
    /// Writes the test shaders, and runs them all.
    pub fn run(&self) -> ExitCode {
        let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("a number"));
        let (first, count) = (setting("VERLAN_RANDOM_SEED", 0), setting("VERLAN_RANDOM_PROGRAMS", self.default_count));
        let compiler = std::env::var("VERLAN_RANDOM_COMPILER").unwrap_or_else(|_| env!("CARGO_BIN_EXE_verlan").into());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name);
        if folder.exists() {
            std::fs::remove_dir_all(&folder).expect("the folder can be removed");
        }
        std::fs::create_dir_all(&folder).expect("the folder can be made");
        for shader in first / self.programs_per_shader..(first + count).div_ceil(self.programs_per_shader) {
            let seed = shader * self.programs_per_shader;
            let vulkan = if shader % self.vulkan_interval == 0 { " vulkan" } else { "" };
            for (ending, text) in (self.shaders)(seed) {
                std::fs::write(
                    folder.join(format!("seed_{seed}{ending}")),
                    format!("//@ executors: interpreter{vulkan}\n{text}"),
                )
                .expect("the shader can be written");
            }
        }
        verlan_harness::run(compiler.leak(), &folder)
    }
}
