//! One compile and its outputs, whichever command line asked for it.

use std::path::{Path, PathBuf};

use verlan::{Compiler, Diagnostic, Error, FileSystem, Options, Target, codes};

use crate::messages::{self, Format};
use crate::output;

#[derive(Clone, Default)]
pub struct Job {
    pub action: Action,
    pub inputs: Vec<PathBuf>,
    pub options: Options,
    /// With no path, an output goes to standard output.
    pub outputs: Vec<(Product, Option<PathBuf>)>,
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Compile,
    Check,
    Preprocess,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Product {
    /// SPIR-V, the source code of another target, or the result of [`Action::Preprocess`].
    Module,
    Assembly,
    /// A C array of this name.
    Header(String),
    Embedded(crate::embed::Embedding),
    Reflection,
    ReflectionTable,

    /// A Make rule for this target.
    Dependencies(PathBuf),
}

/// A target, and whether it is wanted as assembly.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct OutputFormat {
    pub target: Target,
    pub is_assembly: bool,
}

impl OutputFormat {
    /// By a target's name or a file's extension.
    pub fn named(name: &str) -> Result<Self, String> {
        let (target, is_assembly) = match name {
            "spv" => (Some(Target::Spirv), false),
            "spirv-asm" | "spirv-assembly" | "spv-asm" | "spvasm" => (Some(Target::Spirv), true),
            "cu" => (Some(Target::Cuda), false),
            _ => (Target::from_name(name), false),
        };
        let target = target.ok_or_else(|| format!("verlan does not produce `{name}`; `spirv` is its main target"))?;
        Ok(Self { target, is_assembly })
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?).ok()
    }

    pub fn extension(self) -> &'static str {
        match self.target {
            Target::Spirv if self.is_assembly => "spvasm",
            Target::Spirv => "spv",
            Target::Cuda => "cu",
            other => other.name(),
        }
    }

    pub fn product(self) -> Product {
        if self.is_assembly { Product::Assembly } else { Product::Module }
    }
}

/// What a job that succeeded has to tell.
pub struct Done {
    pub warnings: Vec<Diagnostic>,
}

impl Job {
    /// Writes the outputs, but only if there is no error.
    pub fn run(&self, compiler: &Compiler<impl FileSystem>) -> Result<Done, Error> {
        match self.action {
            Action::Check => Ok(Done { warnings: compiler.check(&self.inputs, &self.options)? }),
            Action::Preprocess => {
                let result = compiler.preprocess(&self.inputs, &self.options)?;
                self.write(&result.dependencies, |_| result.text.clone().into())?;
                Ok(Done { warnings: result.warnings })
            }
            Action::Compile => {
                let reflect = self
                    .outputs
                    .iter()
                    .any(|output| matches!(output.0, Product::Reflection | Product::ReflectionTable));
                let result = compiler.compile(&self.inputs, &self.options.clone().reflect(reflect))?;
                self.write(&result.dependencies, |product| match (product, &result.reflection) {
                    (Product::Assembly, _) => result.to_assembly().into(),
                    (Product::Embedded(how), _) if how.is_assembly => {
                        how.source(result.to_assembly().as_bytes()).into()
                    }
                    (Product::Embedded(how), _) => how.source(&result.to_bytes()).into(),
                    (Product::Header(name), _) => output::c_array(name, &result.to_bytes()).into(),
                    (Product::Reflection, Some(reflection)) => reflection.json.clone().into(),
                    (Product::ReflectionTable, Some(reflection)) => reflection.table.clone().into(),
                    _ => result.to_bytes(),
                })?;
                messages::print_timings(&result.timings);
                Ok(Done { warnings: result.warnings })
            }
        }
    }

    fn write(&self, dependencies: &[PathBuf], content_of: impl Fn(&Product) -> Vec<u8>) -> Result<(), Error> {
        for (product, path) in &self.outputs {
            let content = match product {
                Product::Dependencies(target) => output::make_rule(target, dependencies).into(),
                _ => content_of(product),
            };
            let name = path.as_deref().unwrap_or(Path::new("standard output"));
            output::write(path.as_deref(), &content).map_err(|error| cannot_write(name, &error))?;
        }
        Ok(())
    }
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Error {
    Diagnostic::error(codes::CANNOT_WRITE, format!("cannot write `{}`: {error}", path.display())).into()
}
