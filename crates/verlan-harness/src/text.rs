//! Hands the output of a text target to a compiler of its language.

use std::path::Path;
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, ensure};
use rspirv::binary::Assemble;
use rspirv::dr::Operand;

use crate::case::Job;
use crate::{nvrtc, tools};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Hlsl,
    Wgsl,
    Cpp,
    Cuda,
}

/// The final content of each buffer, with its name.
pub type Contents<'a> = Vec<(&'a str, Vec<u8>)>;

/// verlan has said, at a line of the test, what the target cannot express.
#[derive(Debug)]
pub struct Refused(String);

impl Refused {
    /// `None` if there is any other error.
    pub fn read(stderr: &str) -> Option<Refused> {
        let errors: Vec<&str> = stderr.lines().filter_map(|line| Some(line.split_once("error[")?.1)).collect();
        let is_placed = stderr.matches("-->").count() >= errors.len() || !stderr.starts_with("error[");
        let messages: Option<Vec<&str>> = errors.iter().map(|error| error.strip_prefix("V0750]: ")).collect();
        Some(Refused(messages.filter(|_| is_placed)?.first()?.to_string()))
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

impl Language {
    pub const ALL: [(&str, Language); 5] =
        [("glsl", Self::Glsl), ("hlsl", Self::Hlsl), ("wgsl", Self::Wgsl), ("cpp", Self::Cpp), ("cuda", Self::Cuda)];

    /// The one that a command's flags ask for.
    pub fn of(command: &[String]) -> Option<Language> {
        let name = &command.windows(2).find(|pair| pair[0].trim_start_matches('-') == "target")?[1];
        Self::ALL.into_iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// Why a job's inputs cannot be given to this language's form of a shader.
    pub fn cannot_bind(self, job: &Job) -> Option<&'static str> {
        let is_native = matches!(self, Self::Cpp | Self::Cuda);

        let is_plain = |name: &String| name.starts_with(char::is_alphabetic) && !name.contains('.');
        let repeats = |pair: &[(String, _)]| pair[0].0 == pair[1].0;
        Some(match self {
            Self::Glsl => return None,
            _ if job.push_constants.size() > 0 => "the target has no push constants",
            Self::Wgsl if job.constants.is_empty() => return None,
            Self::Wgsl => "naga fixes the values of overrides",
            _ if !job.constants.is_empty() => "the target has no specialisation constants",
            _ if !resource_names(job).all(is_plain) => "it names resources by their Vulkan bindings",
            _ if is_native && !job.textures.is_empty() => "the host here has only plain 2D textures",
            _ if is_native && job.buffers.windows(2).any(repeats) => "the host here has no arrays of buffers",
            _ => return None,
        })
    }
}

/// Compiles a shader in GLSL, HLSL or WGSL: to SPIR-V, if it `is_run`. `stage` is as slangc names it.
pub fn compile(
    verlan: &str,
    language: Language,
    stage: &str,
    is_run: bool,
    source: &Path,
    module: &Path,
) -> Result<()> {
    let mut command;
    match language {
        Language::Glsl => {
            let stage = match stage {
                "hull" => "tesc",
                "domain" => "tese",
                "amplification" => "task",
                "raygeneration" => "rgen",
                "closesthit" => "rchit",
                other => &other[..4],
            };
            command = tools::command("glslang");
            command.args(["-V", "--target-env", "vulkan1.3", "-S", stage]).arg(source).arg("-o");
        }
        Language::Wgsl => {
            // naga has the subgroup functions, but not yet the line that the standard wants for them.
            fs::write(source, fs::read_to_string(source)?.replace("enable subgroups;", ""))?;
            command = tools::command("naga");
            command.args(["--input-kind", "wgsl", "--keep-coordinate-space", "--generate-debug-symbols"]).arg(source);
        }
        _ => return compile_hlsl(verlan, stage, is_run, source, module),
    }
    tools::output_of(command.arg(module)).map(drop)
}

fn compile_hlsl(verlan: &str, stage: &str, is_run: bool, source: &Path, module: &Path) -> Result<()> {
    let text = fs::read_to_string(source)?;
    let signature = text.rsplit_once("\n{\n").and_then(|(before, _)| before.lines().last());
    let entry = signature.and_then(|line| line.split(['(', ' ']).nth(1)).context("the text has no function")?;
    let compile = |command: &mut Command, output_flag| {
        for (class, shift) in [("b", "0"), ("t", "100"), ("s", "200"), ("u", "300")] {
            command.args([&format!("-fvk-{class}-shift"), shift, "all"]);
        }
        tools::output_of(command.arg("-fvk-use-dx-layout").arg(source).arg(output_flag).arg(module)).map(drop)
    };
    // slangc has parts of HLSL only where it writes HLSL.
    let target = if is_run { "spirv" } else { "hlsl" };
    let flags = ["-target", target, "-O0", "-entry", entry, "-stage", stage, "-lang", "hlsl"];
    compile(tools::command("slangc").args(flags), "-o")?;
    // slangc takes a `break` out of `do { .. } while (false)`, but may make invalid SPIR-V of it.
    if is_run && tools::validate(module, (1, 6)).is_err() {
        let flags = ["dxc", "-spirv", "-fspv-target-env=vulkan1.3", "-enable-16bit-types", "-T", "cs_6_6", "-E", entry];
        compile(Command::new(verlan).args(flags), "-Fo")?;
    }
    Ok(())
}

/// Gives back their own names to the job's resources whose names the language reserves.
pub fn restore_names(words: &[u32], job: &Job) -> Result<Vec<u32>> {
    let mut module = rspirv::dr::load_words(words).map_err(|error| anyhow!("cannot read the module: {error}"))?;
    for operand in module.debug_names.iter_mut().flat_map(|inst| &mut inst.operands) {
        if let Operand::LiteralString(name) = operand
            && let Some(own) = resource_names(job).find(|own| name.strip_suffix("_1") == Some(own))
        {
            own.clone_into(name);
        }
    }
    Ok(module.assemble())
}

fn resource_names(job: &Job) -> impl Iterator<Item = &String> {
    let buffers = job.buffers.iter().map(|buffer| &buffer.0);
    buffers.chain(job.textures.iter().map(|it| &it.0)).chain(job.samplers.iter().map(|it| &it.0))
}

pub fn compile_cuda(source: &Path) -> Result<()> {
    nvrtc::compile(&fs::read_to_string(source)?)
}

pub fn compile_cpp(source: &Path) -> Result<()> {
    tools::output_of(cpp_compiler().args(["-fsyntax-only", "-x", "c++"]).arg(source)).map(drop)
}

fn cpp_compiler() -> Command {
    let mut command = tools::command("g++");
    command.args(["-std=c++17", "-fwrapv", "-Werror=narrowing", "-pthread"]);
    command
}

/// Builds a kernel into a program that binds the job's resources by name and dispatches, and runs that. CUDA's own
/// functions are emulated.
pub fn run_native<'a>(language: Language, source: &Path, job: &'a Job) -> Result<Contents<'a>> {
    let text = fs::read_to_string(source)?;
    let [x, y, z] = job.groups.unwrap_or([1; 3]);
    let (before, globals, dispatch) = if language == Language::Cuda {
        let between = |start, end| Some(text.split_once(start)?.1.split_once(end)?.0);
        let (size, entry) = between("[numthreads(", ')').zip(between("__global__ void ", '(')).context("no kernel")?;
        let launch = format!("launch(shader::{entry}, {{{x}, {y}, {z}}}, {{{size}}});");
        (include_str!("cuda.h"), "auto& globals = shader::SLANG_globalParams;", launch)
    } else {
        let entry = text.split_once("_Group(").and_then(|it| it.0.rsplit(' ').next()).context("no entry point")?;
        let call =
            format!("ComputeVaryingInput all = {{{{}}, {{{x}, {y}, {z}}}}}; shader::{entry}(&all, nullptr, &globals);");
        ("", "shader::GlobalParams globals{};", call)
    };

    let buffers = job.buffers.iter().map(|(name, data)| (name, data, "0".to_owned()));
    let textures = job.textures.iter().map(|(name, it)| (name, &it.data, format!("{}, {}", it.size[0], it.size[1])));
    let resources: Vec<_> = buffers.chain(textures).collect();
    let fields = text.split_once("struct GlobalParams").and_then(|it| it.1.split_once('}')).context("no globals")?.0;
    let (mut bindings, mut results) = (String::new(), String::new());
    for (index, (name, data, shape)) in resources.iter().enumerate() {
        let bytes: Vec<String> = data.to_bytes(&|_| None)?.iter().map(u8::to_string).collect();
        bindings += &format!("alignas(16) static unsigned char b{index}[] = {{{}}};\n", bytes.join(","));
        // A name that C++ reserves has a number added.
        let member = [format!("{name}_1"), name.to_string()].into_iter().find(|it| fields.contains(&format!(" {it};")));
        let member = member.with_context(|| format!("no global is named `{name}`"))?;
        bindings += &format!("attach(globals.{member}, b{index}, sizeof b{index}, {shape});\n");
        results += &format!("fwrite(b{index}, 1, sizeof b{index}, stdout);\n");
    }
    let main = format!("int main() {{ {globals}\n{bindings}{dispatch}\n{results}}}\n");
    let (whole, program) = (source.with_file_name("host.cpp"), source.with_file_name("host"));
    fs::write(&whole, [before, &text, include_str!("attach.h"), &main].concat())?;
    tools::output_of(cpp_compiler().arg("-o").arg(&program).arg(whole))?;

    let output = tools::output_of(&mut Command::new(program))?;
    let mut rest = &output[..];
    let contents =
        resources.iter().map(|(name, data, _)| Some((name.as_str(), rest.split_off(..data.size())?.to_vec())));
    let contents = contents.collect::<Option<_>>();
    ensure!(rest.is_empty(), "the kernel printed something");
    contents.context("the program's output is too short")
}
