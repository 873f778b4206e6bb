//! Has the program `verlan-vulkan` execute a job.

use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow, ensure};
use verlan_gpu::{Job, Outcome};

pub fn execute(job: &Job, device: Option<&str>) -> Result<Outcome> {
    let name = format!("verlan-vulkan{}", env::consts::EXE_SUFFIX);
    let program = fs::canonicalize(env::current_exe()?)?.with_file_name(name);
    // Drivers print to standard output, so a file carries the answer.
    let file = tempfile::NamedTempFile::new()?.into_temp_path();
    fs::write(&file, rmp_serde::to_vec(job)?)?;
    let mut command = Command::new(&program);
    let status = command.arg(env!("CARGO_PKG_VERSION")).arg(&file).args(device).stdout(io::stderr()).status();
    let status = status.with_context(|| {
        format!("cannot start `{}`, which `cargo install` and `cargo build` put beside `verlan`", program.display())
    })?;
    ensure!(
        status.success(),
        "the Vulkan driver stopped ({status}); the shader may need a feature that the device lacks"
    );
    rmp_serde::from_slice::<Result<Outcome, String>>(&fs::read(&file)?)?.map_err(|message| anyhow!(message))
}
