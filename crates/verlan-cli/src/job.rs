//! One compile and its outputs, whichever command line asked for it.

use std::path::{Path, PathBuf};

use verlan::{Compiler, Diagnostic, Disk, Error, Options, Target, codes};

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

    pub fn product(self) -> Product {
        if self.is_assembly { Product::Assembly } else { Product::Module }
    }
}

impl Job {
    /// Prints the diagnostics, and says whether all went well.
    pub fn run(&self) -> bool {
        let result = self.produce().and_then(|contents| {
            let mut outputs = self.outputs.iter().zip(contents);
            outputs.try_for_each(|((_, path), content)| write(path.as_deref(), &content))
        });
        result.map_err(|error| messages::print(&error.diagnostics, self.format)).is_ok()
    }

    /// The content of each output.
    fn produce(&self) -> Result<Vec<Vec<u8>>, Error> {
        let compiler = Compiler::new(Disk);
        let products = || self.outputs.iter().map(|(product, _)| product);
        let (warnings, contents) = match self.action {
            Action::Check => (compiler.check(&self.inputs, &self.options)?, Vec::new()),
            Action::Preprocess => {
                let result = compiler.preprocess(&self.inputs, &self.options)?;
                let content = |product: &Product| match product {
                    Product::Dependencies(target) => output::make_rule(target, &result.dependencies).into(),
                    _ => result.text.clone().into(),
                };
                let contents = products().map(content).collect();
                (result.warnings, contents)
            }
            Action::Compile => {
                let reflect =
                    products().any(|product| matches!(product, Product::Reflection | Product::ReflectionTable));
                let result = compiler.compile(&self.inputs, &self.options.clone().reflect(reflect))?;

                let content = |product: &Product| match product {
                    Product::Module => result.to_bytes(),
                    Product::Assembly => result.to_assembly().into(),
                    Product::Header(name) => output::c_array(name, &result.to_bytes()).into(),
                    Product::Reflection => result.reflection.clone().unwrap_or_default().json.into(),
                    Product::ReflectionTable => result.reflection.clone().unwrap_or_default().table.into(),
                    Product::Dependencies(target) => output::make_rule(target, &result.dependencies).into(),
                };
                let contents = products().map(content).collect();
                (result.warnings, contents)
            }
        };
        messages::print(&warnings, self.format);
        Ok(contents)
    }
}

fn write(path: Option<&Path>, content: &[u8]) -> Result<(), Error> {
    output::write(path, content).map_err(|error| {
        let name = path.unwrap_or(Path::new("standard output")).display();
        Diagnostic::error(codes::CANNOT_WRITE, format!("cannot write `{name}`: {error}")).into()
    })
}
