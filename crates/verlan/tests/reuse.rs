//! A compiler that has been used gives what a new one does.

use std::fs;
use std::path::{Path, PathBuf};

use verlan::{Compiler, Diagnostic, Disk, Options};

/// The module, the diagnostics and the dependencies.
fn outcome(compiler: &Compiler<Disk>, shader: &Path, options: &Options) -> (Vec<u32>, Vec<Diagnostic>, Vec<PathBuf>) {
    match compiler.compile(&[shader], options) {
        Ok(output) => (output.spirv, output.warnings, output.dependencies),
        Err(error) => (Vec::new(), error.diagnostics, error.dependencies),
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn entries(folder: PathBuf) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn permutations_are_the_same() {
    let (used, shader) = (Compiler::new(Disk), in_project("benchmarks/permutations/material.slang"));
    for value in ["1", "2", "15", "1", "3", "4", "5", "6", "2"] {
        let options = Options::new().define("LIGHTS", value).define("TAPS", "2").define("FEATURES", value);
        let options = options.debug_info(value != "2");
        let expected = outcome(&Compiler::new(Disk), &shader, &options);
        assert!(!expected.0.is_empty());
        assert_eq!(outcome(&used, &shader, &options), expected);
    }
}

/// The second compile of each takes its trees from the first. Those with errors count too.
#[test]
fn the_test_shaders_are_the_same() {
    let (used, options) = (Compiler::new(Disk), Options::new().debug_info(true));
    let mut modules = 0;
    for shader in entries(in_project("tests/shaders")).into_iter().flat_map(entries).filter(|it| it.is_file()) {
        let expected = outcome(&Compiler::new(Disk), &shader, &options);
        modules += expected.0.len().min(1);
        for _ in 0..2 {
            assert!(outcome(&used, &shader, &options) == expected, "{}", shader.display());
        }
    }
    assert!(modules >= 10);
}
