//! Runs the shaders under `tests/shaders` at the root of the repository.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    verlan_harness::run(
        env!("CARGO_BIN_EXE_verlan"),
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders"),
    )
}
