//! Hands the output of a text target to a compiler of its language.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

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

impl Language {
    pub fn named(name: &str) -> Option<Language> {
        use Language::*;
        [("glsl", Glsl), ("hlsl", Hlsl), ("wgsl", Wgsl), ("cpp", Cpp), ("cuda", Cuda)]
            .into_iter()
            .find(|it| it.0 == name)
            .map(|it| it.1)
    }

    /// The one that a command's flags ask for.
    pub fn of(command: &[String]) -> Option<Language> {
        command
            .windows(2)
            .find(|pair| pair[0].trim_start_matches('-') == "target")
            .and_then(|pair| Language::named(&pair[1]))
    }
}

/// Makes SPIR-V of a shader in GLSL, HLSL or WGSL. `stage` is as glslang names it.
pub fn to_spirv(compiler: &str, language: Language, stage: &str, source: &Path, module: &Path) -> Result<()> {
    let mut command;
    match language {
        Language::Glsl => {
            command = tools::command("glslang");
            command.args(["-V", "--target-env", "vulkan1.3", "-S", stage]).arg(source).arg("-o");
        }
        Language::Wgsl => {
            command = tools::command("naga");
            command.args(["--input-kind", "wgsl", "--keep-coordinate-space", "--generate-debug-symbols"]).arg(source);
        }
        _ => {
            let text = fs::read_to_string(source)?;
            let signature = text.rsplit_once("\n{\n").and_then(|(before, _)| before.lines().last());
            let entry = signature.and_then(|line| line.split(['(', ' ']).nth(1)).context("the text has no function")?;
            let profile = match stage {
                "frag" => "ps".into(),
                other => format!("{}s", &other[..1]),
            };
            command = Command::new(compiler);
            command.args(["dxc", "-spirv", "-fspv-target-env=vulkan1.3", "-fvk-use-dx-layout", "-enable-16bit-types"]);
            for (class, shift) in [("t", "100"), ("s", "200"), ("u", "300")] {
                command.args([&format!("-fvk-{class}-shift"), shift, "all"]);
            }
            command.args(["-T", &format!("{profile}_6_6"), "-E", entry]).arg(source).arg("-Fo");
        }
    }
    tools::output_of(command.arg(module)).map(drop)
}

pub fn compile_cuda(source: &Path) -> Result<()> {
    nvrtc::compile(&fs::read_to_string(source)?)
}

/// Builds a kernel into a program that binds the job's buffers by name and dispatches, and runs that.
pub fn run_cpp<'a>(source: &Path, job: &'a Job) -> Result<Contents<'a>> {
    let text = fs::read_to_string(source)?;
    let entry =
        text.split_once("_Group(").and_then(|(before, _)| before.rsplit(' ').next()).context("no entry point")?;
    let (mut bindings, mut results) = (String::new(), String::new());
    for (index, (name, data)) in job.buffers.iter().enumerate() {
        let bytes: Vec<String> = data.to_bytes(&|_| None)?.iter().map(u8::to_string).collect();
        bindings += &format!("alignas(16) static unsigned char b{index}[] = {{{}}};\n", bytes.join(","));
        bindings += &format!("attach(globals.{name}, b{index}, sizeof b{index}, 0);\n");
        results += &format!("fwrite(b{index}, 1, sizeof b{index}, stdout);\n");
    }
    let [x, y, z] = job.groups.unwrap_or([1; 3]);
    let main = format!(
        "int main() {{ shader::GlobalParams globals{{}};\n{bindings}ComputeVaryingInput range = {{{{0, 0, 0}}, {{{x}, {y}, {z}}}}};
         shader::{entry}(&range, nullptr, &globals);\n{results}}}\n"
    );
    let (whole, program) = (source.with_file_name("host.cpp"), source.with_file_name("host"));
    fs::write(&whole, [&text, include_str!("attach.h"), &main].concat())?;
    let flags = ["-std=c++17", "-fwrapv", "-Werror=narrowing", "-pthread", "-o"];
    tools::output_of(tools::command("g++").args(flags).arg(&program).arg(whole))?;

    let output = tools::output_of(&mut Command::new(program))?;
    let mut rest = &output[..];
    let sizes = job.buffers.iter().map(|(name, data)| (name.as_str(), data.size()));
    let contents = sizes.map(|(name, size)| Some((name, rest.split_off(..size)?.to_vec()))).collect::<Option<_>>();
    ensure!(rest.is_empty(), "the kernel printed something");
    contents.context("the program's output is too short")
}
