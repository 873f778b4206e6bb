//! Compiles a folder of shaders in a build script, and generates Rust bindings for them.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! verlan_build::compile_folder("shaders", &verlan_build::Options::new())?;
//! # Ok::<(), verlan_build::Error>(())
//! ```
//!
//! The crate then has `include!(concat!(env!("OUT_DIR"), "/shaders.rs"));`, and depends on `bytemuck` with the features
//! `derive` and `min_const_generics`.

#![warn(missing_docs)]

mod module;
mod names;
mod structs;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

pub use verlan::{self, Options};
use verlan::{Compiler, Diagnostic, Disk, Language, Stage, Style, codes};

/// Why the shaders could not be built. Its `Debug` form is readable too, since that is what a failing `main` prints.
pub struct Error(String);

/// Compiles each `.slang` and `.hlsl` file that is directly in `folder` and has an entry point, and writes
/// `$OUT_DIR/FOLDER.rs` with a module for each. Cargo is told which files to watch, and shown the warnings.
///
/// # Errors
/// The errors of every shader that failed.
pub fn compile_folder(folder: impl AsRef<Path>, options: &Options) -> Result<(), Error> {
    let folder = folder.as_ref();
    let out = PathBuf::from(
        env::var_os("OUT_DIR").ok_or_else(|| Error("OUT_DIR is not set: call this from a build script".into()))?,
    );
    watch(&[folder]);
    let compiler = Compiler::new(Disk);
    let (mut code, mut failures, mut module_names) = (String::new(), Vec::new(), names::Scope::default());
    for path in shaders_in(folder).map_err(|error| Error::io(folder, &error))? {
        let stage = Stage::of_path(&path).filter(|_| Language::of_path(&path) == Language::Hlsl);
        let options = options.clone().reflect(true);
        let options = if stage.is_some() { options.entry_point("main", stage) } else { options };
        match compiler.compile(&[&path], &options) {
            Ok(output) => {
                watch(&output.dependencies);
                output.warnings.iter().for_each(warn);
                let name = module_names.add(names::value(&path.file_stem().unwrap_or_default().to_string_lossy()));
                code += &module::generate(&name, &output);
            }
            Err(error) => {
                watch(&error.dependencies);
                // A file with no entry point is there to be imported.
                if error.diagnostics.iter().all(|diagnostic| diagnostic.code != codes::NO_ENTRY_POINT) {
                    failures.push(error.to_string());
                }
            }
        }
    }
    if !failures.is_empty() {
        return Err(Error(failures.join("\n\n")));
    }
    let path = out.join(folder.file_name().unwrap_or("shaders".as_ref())).with_added_extension("rs");
    fs::write(&path, code).map_err(|error| Error::io(&path, &error))
}

fn shaders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "slang" || extension == "hlsl"));
    paths.sort();
    Ok(paths)
}

fn watch(paths: &[impl AsRef<Path>]) {
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.as_ref().display());
    }
}

fn warn(warning: &Diagnostic) {
    for line in warning.render(Style::Short).lines() {
        println!("cargo::warning={line}");
    }
}

impl Error {
    fn io(path: &Path, error: &io::Error) -> Self {
        Self(format!("{}: {error}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the shaders did not build\n\n{self}")
    }
}

impl std::error::Error for Error {}
