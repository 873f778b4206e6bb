//! The whole pipeline. Each new module goes to `spirv-val`, which must be on the path.

#![no_main]

use std::collections::HashSet;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use verlan_fuzz::{MAIN, check, compiler_for, read};

static VALIDATED: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (files, options) = read(input);
    match compiler_for(files).compile(&[MAIN], &options) {
        Ok(output) => {
            check(&output.warnings);
            if !output.spirv.is_empty() && is_new(&output.spirv) {
                validate(&output.to_bytes());
            }
        }
        Err(error) => check(&error.diagnostics),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, limit: usize, seed: u32| {
    verlan_fuzz::mutate(data, size, limit, seed)
});

fn is_new(module: &[u32]) -> bool {
    let mut validated = VALIDATED.lock().unwrap();
    let hash = std::hash::BuildHasher::hash_one(validated.hasher(), module);
    validated.insert(hash)
}

fn validate(module: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module).unwrap();
    let flags = ["--scalar-block-layout", "--target-env", "vulkan1.3"];
    let verdict = Command::new("spirv-val").args(flags).arg(file.path()).output().expect("spirv-val is on the path");
    assert!(verdict.status.success(), "invalid module: {}", String::from_utf8_lossy(&verdict.stderr));
}
