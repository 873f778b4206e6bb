//! verlan's own command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use verlan::{BufferLayout, Code, Convention, Language, MatrixOrder, Options, Stage};

use crate::Request;
use crate::build::Build;
use crate::flags::{choose, definition};
use crate::job::{Action, Job, OutputFormat, Product};
use crate::messages::Format;
use crate::run::Run;
use crate::shared_flags::{self, HLSL_VERSIONS, TARGET_ENVIRONMENTS};

const EXAMPLES: &str = "\
Examples:
  verlan compile shader.slang -o shader.spv
  verlan compile light.hlsl --entry shade --stage fragment -o light.spv
  verlan run blur.slang --set source=photo.png --set radius=4 -o blurred.png
  verlan slangc shader.slang -target spirv -o shader.spv
  verlan dxc -spirv -T ps_6_0 -E shade light.hlsl -Fo light.spv";

/// A fast shader compiler for Slang and HLSL
#[derive(Parser)]
#[command(name = "verlan", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile shaders into one module
    Compile {
        /// Where to write; `-` is standard output [default: the first input's name with .spv, or for text, `-`]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// spirv, spirv-asm, glsl, hlsl, wgsl, cpp or cuda [default: by the output's extension, or else spirv]
        #[arg(short, long, value_parser = OutputFormat::named)]
        target: Option<OutputFormat>,
        /// Write the source after preprocessing, and do not compile it
        #[arg(short = 'E', long, conflicts_with = "reflection")]
        preprocess: bool,
        /// Also write the files that were read, as a Make rule
        #[arg(long, value_name = "FILE")]
        depfile: Option<PathBuf>,
        /// Also write the parameters and entry points, as JSON
        #[arg(long, value_name = "FILE")]
        reflection: Option<PathBuf>,
        #[command(flatten)]
        source: Source,
    },
    /// Report errors and warnings, and write nothing
    Check(Source),
    /// Show the parameters and entry points, with their bindings and offsets
    Reflect {
        /// Print the JSON of `slangc -reflection-json` rather than a table
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        source: Source,
    },
    /// Execute a compute shader, or draw with a full-screen fragment shader, on a Vulkan device
    Run(Box<Run>),
    /// Compile the shaders and permutations of a manifest, on all cores, skipping what is up to date
    Build(Build),
    /// Say what an error or a warning means, with a wrong and a right example
    Explain {
        /// Such as V0200
        code: Code,
    },
    /// Print a script that completes verlan's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Take slangc's flags and rules; so does a link named `slangc`
    Slangc,
    /// Take the flags and rules of `dxc -spirv`; so does a link named `dxc`
    Dxc,
}

#[derive(Clone, Parser)]
#[command(no_binary_name = true, args_override_self = true)]
pub struct Source {
    /// Slang or HLSL files
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// An entry point, as NAME or NAME:STAGE; repeatable [default: the functions marked [shader]]
    #[arg(short, long, value_name = "NAME")]
    entry: Vec<String>,
    /// The stage of entry points, or of `main`: vertex, fragment, compute, ... [default: from [shader], or from an HLSL
    /// file's name such as x.frag.hlsl]
    #[arg(short, long, value_parser = shared_flags::stage)]
    stage: Option<Stage>,
    /// Define a macro; its value is 1 unless given
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Search this folder for included and imported files
    #[arg(short = 'I', long, value_name = "FOLDER")]
    include: Vec<PathBuf>,

    /// Include a type in dynamic dispatch
    #[arg(long, value_name = "TYPE:INTERFACE[=ID]")]
    conformance: Vec<String>,

    /// The language of every input [default: by each file's extension]
    #[arg(long, help_heading = "Language", value_parser = one_of(&LANGUAGES))]
    language: Option<Language>,
    /// The version of HLSL
    #[arg(long, help_heading = "Language", value_name = "YEAR", default_value = "2021", value_parser = one_of(&HLSL_VERSIONS))]
    hlsl_version: u16,
    /// The version of Slang: legacy, 2025, 2026 or latest
    #[arg(long, help_heading = "Language", value_name = "YEAR", default_value = "legacy", value_parser = shared_flags::slang_version)]
    slang_version: u16,
    /// In HLSL, make half and the min16 types 16 bits wide
    #[arg(long, help_heading = "Language")]
    enable_16bit_types: bool,

    /// Whose rules give bindings and layout [default: dxc if the first input is HLSL]
    #[arg(long, help_heading = "Module", value_parser = one_of(&CONVENTIONS))]
    convention: Option<Convention>,
    /// The layout of buffers
    #[arg(long, help_heading = "Module", default_value = "default", value_parser = one_of(&LAYOUTS))]
    layout: BufferLayout,
    /// Make matrices in buffers row-major unless the source says otherwise
    #[arg(long, help_heading = "Module")]
    row_major: bool,
    /// The environment that the module must fit [default: SPIR-V 1.5, or later if the shader needs it]
    #[arg(long, help_heading = "Module", value_name = "ENV", value_parser = one_of(&TARGET_ENVIRONMENTS))]
    target_env: Option<(u8, u8)>,
    /// 0 does only what a valid module needs; 1 to 3 optimise alike
    #[arg(short = 'O', help_heading = "Module", value_name = "LEVEL", default_value = "2", value_parser = clap::value_parser!(u8).range(..=3))]
    optimize: u8,
    /// Put the source and line numbers in the module
    #[arg(short = 'g', long, help_heading = "Module")]
    debug: bool,

    /// Make every warning an error
    #[arg(long, help_heading = "Diagnostics")]
    deny_warnings: bool,
    /// Drop the warnings with this code, such as V0114
    #[arg(long, help_heading = "Diagnostics", value_name = "CODE")]
    allow: Vec<Code>,
    /// How to print errors and warnings
    #[arg(long, help_heading = "Diagnostics", value_name = "FORMAT", default_value = "human")]
    diagnostic_format: Format,
    /// Print how long each step took
    #[arg(long, help_heading = "Diagnostics")]
    timings: bool,
    /// Print the IR after each step
    #[arg(long, help_heading = "Diagnostics")]
    dump_ir: bool,
}

const LANGUAGES: [(&str, Language); 2] = [("slang", Language::Slang), ("hlsl", Language::Hlsl)];
const CONVENTIONS: [(&str, Convention); 2] = [("slangc", Convention::Slangc), ("dxc", Convention::Dxc)];
const LAYOUTS: [(&str, BufferLayout); 5] = [
    ("default", BufferLayout::Default),
    ("gl", BufferLayout::Gl),
    ("dx", BufferLayout::Dx),
    ("scalar", BufferLayout::Scalar),
    ("c", BufferLayout::C),
];

/// Help and completions list the names.
fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| choose(&name, choices))
}

pub fn version() -> String {
    format!("verlan {}\n", env!("CARGO_PKG_VERSION"))
}

pub fn parse(args: Vec<OsString>) -> Result<Request, String> {
    let job = match CommandLine::parse_from(args).command {
        Command::Compile { output, target, preprocess, depfile, reflection, source } => {
            let mut job = source.into_job()?;
            let format = target.or_else(|| OutputFormat::of_path(output.as_ref()?)).unwrap_or_default();
            job.options.settings.target = format.target;
            let is_binary = format == OutputFormat::default() && !preprocess;
            let output = output.or_else(|| is_binary.then(|| job.inputs[0].with_extension("spv")));
            let (action, product) = (if preprocess { Action::Preprocess } else { Action::Compile }, format.product());
            let rule = Product::Dependencies(output.as_ref().unwrap_or(&job.inputs[0]).clone());
            let extras =
                [(Product::Reflection, reflection), (rule, depfile)].into_iter().filter(|(_, path)| path.is_some());
            Job { action, outputs: std::iter::once((product, output)).chain(extras).collect(), ..job }
        }
        Command::Check(source) => Job { action: Action::Check, ..source.into_job()? },
        Command::Reflect { json, source } => {
            let mut job = source.into_job()?;
            job.options.needs_entry_point = false;
            Job { outputs: vec![(if json { Product::Reflection } else { Product::ReflectionTable }, None)], ..job }
        }
        Command::Explain { code } => return crate::explain::explain(code).map(Request::Print),
        Command::Build(build) => return Ok(Request::Build(build)),
        Command::Run(run) => return Ok(Request::Execute(run)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "verlan", &mut script);
            return Ok(Request::Print(String::from_utf8_lossy(&script).into_owned()));
        }
        Command::Slangc | Command::Dxc => return Err("`slangc` or `dxc` must be the first argument".to_owned()),
    };
    Ok(Request::Run(vec![job]))
}

/// A job with no outputs, from the inputs and flags that `compile`, `check` and `reflect` share.
pub fn source_job(args: &[String]) -> Result<Job, String> {
    let first_line =
        |error: clap::Error| error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1);
    Source::try_parse_from(args).map_err(first_line)?.into_job()
}

impl Source {
    pub fn into_job(self) -> Result<Job, String> {
        let is_hlsl = self.language.unwrap_or_else(|| Language::of_path(&self.inputs[0])) == Language::Hlsl;
        let mut options = Options::new()
            .buffer_layout(self.layout)
            .matrix_order(if self.row_major { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor })
            .hlsl_version(self.hlsl_version)
            .slang_version(self.slang_version)
            .enable_16bit_types(self.enable_16bit_types)
            .optimize(self.optimize > 0)
            .debug_info(self.debug)
            .timings(self.timings)
            .deny_warnings(self.deny_warnings);
        if let Some(convention) = self.convention {
            options = options.convention(convention);
        }
        if let Some((major, minor)) = self.target_env {
            options = options.spirv_version(major, minor);
        }
        let stage = self.stage.or_else(|| Stage::of_path(&self.inputs[0]).filter(|_| is_hlsl));
        if self.entry.is_empty() && stage.is_some() {
            options = options.entry_point("main", stage);
        }
        for entry in &self.entry {
            options = match entry.rsplit_once(':').filter(|(name, _)| !name.ends_with(':')) {
                Some((name, own_stage)) => options.entry_point(name, Some(shared_flags::stage(own_stage)?)),
                None => options.entry_point(entry, stage),
            };
        }
        options.warnings.allowed.codes = self.allow;
        options.trace = self.dump_ir.then_some(crate::messages::print_ir);
        let settings = &mut options.settings;
        settings.language = self.language;
        settings.defines = self.define.iter().map(|text| definition(text, "1")).collect();
        settings.search_paths = self.include;
        settings.source.conformances = self.conformance;
        let options = options.inferred_for(&self.inputs).into_owned();
        Ok(Job { inputs: self.inputs, options, format: self.diagnostic_format, ..Job::default() })
    }
}
