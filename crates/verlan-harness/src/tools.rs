//! Finds SPIRV-Tools, the other compilers and the Vulkan driver: in the prefix that `scripts/test` fills, or else on the system.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

fn in_prefix(relative: &str) -> Option<PathBuf> {
    let cache = || env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let prefix = env::var_os("VERLAN_TOOLS").map(PathBuf::from).or_else(|| Some(cache()?.join("verlan/tools")))?;
    Some(prefix.join(relative)).filter(|path| path.exists())
}

pub fn vulkan_loader() -> Option<PathBuf> {
    in_prefix("lib/libvulkan.so.1")
}

/// The prefix's lavapipe, unless the user has named a driver.
fn driver() -> Option<PathBuf> {
    in_prefix("share/vulkan/icd.d").filter(|_| env::var_os("VK_DRIVER_FILES").is_none())
}

/// Points this process's Vulkan loader at the tests' driver.
#[expect(unsafe_code)]
pub fn choose_driver() {
    if let Some(manifests) = driver() {
        // SAFETY: no other thread has started.
        unsafe { env::set_var("VK_DRIVER_FILES", manifests) };
    }
}

/// A command for a program that is to find the tests' Vulkan loader and driver.
pub fn with_driver(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(driver().map(|manifests| ("VK_DRIVER_FILES", manifests)));
    command.envs(vulkan_loader().and_then(|loader| Some(("LD_LIBRARY_PATH", loader.parent()?.to_owned()))));
    command
}

/// Continues in a process that finds the tests' Vulkan loader, since the search path is read only when one starts.
pub fn restart_with_driver() {
    const RESTARTED: &str = "VERLAN_TEST_RESTARTED";
    if env::var_os(RESTARTED).is_none() {
        let mut command = with_driver(env::current_exe().expect("a test knows its own path"));
        let status = command.env(RESTARTED, "1").status().expect("a test can start itself");
        std::process::exit(status.code().unwrap_or(1));
    }
}

pub fn nvrtc() -> PathBuf {
    in_prefix("lib/libnvrtc.so.13").unwrap_or_else(|| "libnvrtc.so.13".into())
}

pub fn command(tool: &str) -> Command {
    Command::new(in_prefix(&format!("bin/{tool}")).unwrap_or_else(|| tool.into()))
}

/// What a command prints, if it succeeds.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let tool = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {tool}; scripts/test installs it"))?;
    ensure!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&[output.stderr, output.stdout].concat()));
    Ok(output.stdout)
}

fn run(tool: &str, arguments: &[&str], module: &Path) -> Result<String> {
    Ok(String::from_utf8(output_of(command(tool).args(arguments).arg(module))?)?)
}

/// Validates for the oldest Vulkan that takes the module's version of SPIR-V.
pub fn validate(module: &Path, version: (u8, u8)) -> Result<()> {
    let environment = match version {
        (1, 0) => "vulkan1.0",
        (1, 1..=3) => "vulkan1.1",
        (1, 4) => "vulkan1.1spv1.4",
        (1, 5) => "vulkan1.2",
        _ => "vulkan1.3",
    };
    run("spirv-val", &["--scalar-block-layout", "--target-env", environment], module).map(drop)
}

pub fn disassemble(module: &Path) -> Result<String> {
    run("spirv-dis", &["--no-indent", "--no-color"], module)
}
