//! The library's entry points.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use verlan_syntax::{FileId, Session};

use crate::pipeline::Compiled;
use crate::reflection::Interface;
use crate::scratch::Pool;
use crate::{Code, Diagnostic, Error, FileSystem, Options, Severity, pipeline, report};

/// Compiles the shaders of one file system. Keep one for many compiles: it keeps what it has checked of the core
/// library, and uses the files that it has parsed again while they and the macros that they depend on stay the same.
#[derive(Debug, Default)]
pub struct Compiler<F> {
    files: F,
    scratch: Arc<Pool>,
}

/// A compiled module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The words of the SPIR-V module; empty for another target.
    pub spirv: Vec<u32>,
    /// The source code, for a target other than SPIR-V.
    pub text: Option<String>,
    /// Present if [`Options::reflect`] asked for it.
    pub reflection: Option<Reflection>,
    /// How long each step took, if [`Options::timings`] asked for that.
    pub timings: Vec<(&'static str, Duration)>,
    /// What did not stop the compile.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub dependencies: Vec<PathBuf>,
}

/// A module's parameters and entry points, with their bindings and offsets.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reflection {
    /// As data.
    pub interface: Interface,
    /// In the format of `slangc -reflection-json`.
    pub json: String,
    /// As a table for people.
    pub table: String,
}

/// Source text after preprocessing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preprocessed {
    /// The text, with `#line` directives that lead back to the sources.
    pub text: String,
    /// What did not stop the preprocessor.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub dependencies: Vec<PathBuf>,
}

impl Output {
    /// The bytes of the output file: a `.spv` file, or the text.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.text {
            Some(text) => text.clone().into_bytes(),
            None => self.spirv.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened(),
        }
    }

    /// The SPIR-V module as readable assembly.
    pub fn to_assembly(&self) -> String {
        verlan_spirv::disassemble(&self.spirv)
    }
}

struct Finished<T> {
    product: T,
    warnings: Vec<Diagnostic>,
    dependencies: Vec<PathBuf>,
}

impl<F: FileSystem> Compiler<F> {
    /// A compiler that reads its sources from `files`.
    pub fn new(files: F) -> Self {
        Self { files, scratch: Arc::default() }
    }

    /// A compiler of other files that shares what this one keeps.
    pub(crate) fn with_files<G>(&self, files: G) -> Compiler<G> {
        Compiler { files, scratch: self.scratch.clone() }
    }

    /// The file system that it was given.
    pub fn files(&self) -> &F {
        &self.files
    }

    /// Compiles files into one module.
    ///
    /// # Errors
    /// What is wrong with the sources. A fault in the compiler itself has the code [`Code::INTERNAL`].
    pub fn compile(&self, inputs: &[impl AsRef<Path>], options: &Options) -> Result<Output, Error> {
        let options = &*options.inferred_for(inputs);
        let Finished { product: Compiled { spirv, text, reflection, timings }, warnings, dependencies } =
            self.run(inputs, options, |session, files| pipeline::compile(session, files, options))?;
        Ok(Output { spirv, text, reflection, timings, warnings, dependencies })
    }

    /// Finds the errors that [`compile`](Self::compile) would, and gives the warnings. There need be no entry point.
    ///
    /// # Errors
    /// As for `compile`.
    pub fn check(&self, inputs: &[impl AsRef<Path>], options: &Options) -> Result<Vec<Diagnostic>, Error> {
        let mut options = options.inferred_for(inputs).into_owned();
        options.settings.library |= options.settings.entry_points.is_empty();
        Ok(self.run(inputs, &options, |session, files| pipeline::check(session, files, &options))?.warnings)
    }

    /// Runs only the preprocessor, on each file in turn.
    ///
    /// # Errors
    /// As for `compile`.
    pub fn preprocess(&self, inputs: &[impl AsRef<Path>], options: &Options) -> Result<Preprocessed, Error> {
        let Finished { product: text, warnings, dependencies } = self.run(inputs, options, |session, files| {
            Some(files.iter().map(|&file| session.preprocess_file(file, session.language_of(file), true)).collect())
        })?;
        Ok(Preprocessed { text, warnings, dependencies })
    }

    fn run<T>(
        &self,
        inputs: &[impl AsRef<Path>],
        options: &Options,
        steps: impl for<'a> FnOnce(&'a Session<'a>, &[FileId]) -> Option<T>,
    ) -> Result<Finished<T>, Error> {
        let inputs: Vec<_> = inputs.iter().map(AsRef::as_ref).collect();
        self.scratch.with_session(&options.settings, &self.files, |session| run(session, &inputs, options, steps))
    }
}

/// Runs `steps`, and turns a panic into a diagnostic.
fn run<'a, T>(
    session: &'a Session<'a>,
    inputs: &[&Path],
    options: &Options,
    steps: impl FnOnce(&'a Session<'a>, &[FileId]) -> Option<T>,
) -> Result<Finished<T>, Error> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut files: Vec<_> = inputs.iter().map(|path| session.open(path)).collect();
        if !options.constants.is_empty() {
            files.push(session.add_generated("<constants>", &options.constants));
        }
        steps(session, &files.into_iter().collect::<Option<Vec<_>>>()?)
    }));
    let mut diagnostics = report::collect(session, &options.warnings);
    let product = outcome.map_err(|panic| diagnostics.push(internal_fault(&*panic))).ok().flatten();
    let sources = session.sources();
    let dependencies = sources.files().iter().filter(|file| !file.is_generated).map(|file| file.path.clone()).collect();
    match product.filter(|_| diagnostics.iter().all(|item| item.severity == Severity::Warning)) {
        Some(product) => Ok(Finished { product, warnings: diagnostics, dependencies }),
        None => Err(Error { diagnostics, dependencies }),
    }
}

fn internal_fault(panic: &(dyn Any + Send)) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    let message = format!("internal fault: {}", text.unwrap_or("a panic with no message"));
    let help = Some("this is a bug in verlan; please report it with the source that shows it".to_owned());
    Diagnostic { help, ..Diagnostic::error(Code::INTERNAL, message) }
}
