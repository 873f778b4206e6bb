//! Compiles a folder of shaders in a build script, and generates Rust bindings for them.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! verlan_build::Build::new("shaders").run()?;
//! # Ok::<(), verlan_build::Error>(())
//! ```
//!
//! The crate then has `include!(concat!(env!("OUT_DIR"), "/shaders.rs"));`, and depends on `bytemuck` with the features
//! `derive` and `min_const_generics`.
//!
//! # Features
//!
//! `wgpu` adds `Build::wgpu`. The others are those of [`verlan`], one for each target, and are on by default.

#![warn(missing_docs)]

mod module;
mod names;
mod structs;
#[cfg(feature = "wgpu")]
mod wgpu;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

pub use verlan::{self, Options, Target};
use verlan::{Compiler, Disk, FileSystem, Style, codes};

/// A folder of shaders, and how to compile them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    folder: PathBuf,
    options: Options,
    has_wgpu: bool,
}

/// Why the shaders could not be built. Its `Debug` form is readable too, since that is what a failing `main` prints.
pub struct Error(String);

/// What compiling a folder gives.
#[derive(Default)]
struct Compiled {
    code: String,
    dependencies: Vec<PathBuf>,
    warnings: Vec<String>,
    failures: Vec<String>,
}

impl Build {
    /// The `.slang` and `.hlsl` files that are directly in `folder`. A relative path starts at the crate's root.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), options: Options::new(), has_wgpu: false }
    }

    /// Sets the options of every file.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Compiles to WGSL, whatever the options' target, and also generates bind groups with their layouts, pipeline
    /// layouts, compute pipelines and vertex layouts. The crate must depend on `wgpu` 31.
    #[cfg(feature = "wgpu")]
    pub fn wgpu(self) -> Self {
        Self { has_wgpu: true, ..self }
    }

    /// Writes `$OUT_DIR/FOLDER.rs`, with a module for each file that has an entry point. Cargo is told which files to
    /// watch, and shown the warnings.
    ///
    /// # Errors
    /// The errors of every shader that failed.
    pub fn run(&self) -> Result<(), Error> {
        let out =
            env::var_os("OUT_DIR").ok_or_else(|| Error("OUT_DIR is not set: call this from a build script".into()))?;
        let Compiled { code, dependencies, warnings, failures } = self.compile()?;
        for path in dependencies.iter().chain([&self.folder]) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        for line in warnings.iter().flat_map(|warning| warning.lines()) {
            println!("cargo::warning={line}");
        }
        if !failures.is_empty() {
            return Err(Error(failures.join("\n\n")));
        }
        let name = self.folder.file_name().unwrap_or("shaders".as_ref());
        let path = Path::new(&out).join(name).with_added_extension("rs");
        fs::write(&path, code).map_err(|error| Error::io(&path, &error))
    }

    fn compile(&self) -> Result<Compiled, Error> {
        let options = self.options.clone().reflect(true);
        let options = if self.has_wgpu { options.target(Target::Wgsl) } else { options };
        let compiler = Compiler::new(Disk);
        let (mut all, mut module_names, mut libraries) = (Compiled::default(), names::Scope::default(), Vec::new());
        for path in shaders_in(&self.folder).map_err(|error| Error::io(&self.folder, &error))? {
            match compiler.compile(&[&path], &options) {
                Ok(output) => {
                    let name = module_names.add(names::value(&path.file_stem().unwrap_or_default().to_string_lossy()));
                    all.code += &module::generate(&name, &output, self.has_wgpu);
                    all.warnings.extend(output.warnings.iter().map(|warning| warning.render(Style::Short)));
                    all.dependencies.extend(output.dependencies);
                }
                Err(error) if error.diagnostics.iter().any(|it| it.code == codes::NO_ENTRY_POINT) => {
                    libraries.push(path)
                }
                Err(error) => {
                    all.failures.push(error.to_string());
                    all.dependencies.extend(error.dependencies);
                }
            }
        }
        let used: Vec<_> = all.dependencies.iter().map(|path| Disk.identity(path)).collect();
        libraries.retain(|path| !used.contains(&Disk.identity(path)));
        let unused = |path: &PathBuf| format!("{} has no entry point, and no shader uses it", path.display());
        all.warnings.extend(libraries.iter().map(unused));
        Ok(all)
    }
}

fn shaders_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        ["slang", "hlsl"].iter().any(|known| path.extension().unwrap_or_default().eq_ignore_ascii_case(known))
    });
    paths.sort();
    Ok(paths)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(files: &[(&str, &str)]) -> Compiled {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("lib")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Build::new(folder.path()).compile().unwrap()
    }

    #[test]
    fn every_failure_is_shown_with_its_line_and_its_files_are_watched() {
        let compiled =
            compile(&[("a.slang", "#include \"lib/b.h\""), ("lib/b.h", "int x = ;"), ("C.HLSL", "nonsense y;")]);
        let [first, second] = &compiled.failures[..] else { panic!("{:?}", compiled.failures) };
        assert!(first.contains("C.HLSL:1:1") && second.contains("1 | int x = ;"), "{first}\n{second}");
        assert!(compiled.dependencies.iter().any(|path| path.ends_with("lib/b.h")));
    }

    #[test]
    fn a_file_with_no_entry_point_gets_a_warning_unless_it_is_used() {
        let user = "import used;\n#warning look\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}";
        let compiled = compile(&[("type.slang", user), ("used.slang", ""), ("lost.hlsl", "void main() {}")]);
        let [own, lost] = &compiled.warnings[..] else { panic!("{:?}", compiled.warnings) };
        assert!(own.contains("type.slang:2:") && lost.contains("lost.hlsl has no entry point"), "{own}\n{lost}");
        assert!(compiled.code.contains("pub mod type_ {") && compiled.code.matches("pub mod").count() == 1);
    }
}
