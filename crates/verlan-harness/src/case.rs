//! What a test file's comments ask for.

use anyhow::{Context, Result, bail, ensure};
use verlan_gpu::{Format, Sampler};

use crate::data::Data;
use crate::errors::Expected;

#[derive(Default)]
pub struct Case {
    /// Each starts with `compile`, `slangc`, `dxc` or `peer`.
    pub commands: Vec<Vec<String>>,
    pub diagnostics: Vec<Expected>,
    pub patterns: Vec<Pattern>,
    /// Text that the file `{report}` holds, ignoring white space.
    pub report: Vec<String>,
    pub job: Job,
    pub results: Vec<(String, Data)>,
    pub tolerance: Option<f64>,
    /// What executes a module; Vulkan, if this is empty.
    pub executors: Vec<String>,
}

/// How many lines of the disassembly hold `text`; `None` is one or more.
pub struct Pattern {
    pub text: String,
    pub count: Option<usize>,
}

/// The inputs of a dispatch. A resource is named by its variable or as `binding` or `set.binding`; several of one name
/// are the elements of an array.
#[derive(Default)]
pub struct Job {
    pub buffers: Vec<(String, Data)>,
    pub textures: Vec<(String, Texture)>,
    pub samplers: Vec<(String, Sampler)>,
    pub push_constants: Data,
    pub constants: Vec<(u32, Data)>,
    pub groups: Option<[u32; 3]>,
}

pub struct Texture {
    pub format: Format,
    /// Width, height, and depth or layers.
    pub size: [u32; 3],
    pub levels: u32,
    pub data: Data,
}

impl Case {
    pub fn parse(source: &str) -> Result<Case> {
        let mut case = Case::default();
        let mut directives: Vec<(usize, String)> = Vec::new();
        for (line, number) in source.lines().zip(1..) {
            if let Some(more) = line.trim_start().strip_prefix("//@+") {
                directives.last_mut().context("`//@+` continues nothing")?.1.push_str(more);
            } else if let Some(directive) = line.trim_start().strip_prefix("//@") {
                directives.push((number, directive.trim().into()));
            } else if let Some((_, expected)) = line.split_once("//~") {
                case.diagnostics.push(Expected::parse(expected, number).with_context(|| format!("line {number}"))?);
            }
        }
        for (number, directive) in directives {
            case.add(&directive).with_context(|| format!("line {number}"))?;
        }
        if case.commands.is_empty() {
            case.commands.push(vec!["compile".into()]);
        }
        let checks_output = !(case.patterns.is_empty() && case.report.is_empty() && case.results.is_empty());
        ensure!(checks_output || !case.diagnostics.is_empty(), "the test expects nothing");
        ensure!(!(checks_output && case.must_fail()), "a compile that fails has no output to check");
        Ok(case)
    }

    pub fn must_fail(&self) -> bool {
        self.diagnostics.iter().any(Expected::is_error)
    }

    fn add(&mut self, directive: &str) -> Result<()> {
        if matches!(directive.split(' ').next(), Some("compile" | "slangc" | "dxc" | "peer")) {
            self.commands.push(shlex::split(directive).context("unbalanced quotes")?);
            return Ok(());
        }
        let (head, text) = directive.split_once(':').context("a directive needs a `:`")?;
        let text = text.trim();
        let mut pattern = |count| self.patterns.push(Pattern { text: text.into(), count });
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["has"] => pattern(None),
            ["lacks"] => pattern(Some(0)),
            ["count", count] => pattern(Some(count.parse()?)),
            ["report"] => self.report.push(text.into()),
            ["buffer", name] => self.job.buffers.push((name.into(), Data::parse(text)?)),
            ["texture", name, ref shape @ ..] => self.job.textures.push((name.into(), Texture::parse(shape, text)?)),
            ["sampler", name] => self.job.samplers.push((name.into(), parse_sampler(text)?)),
            ["push"] => self.job.push_constants = Data::parse(text)?,
            ["constant", id] => self.job.constants.push((id.parse()?, Data::parse(text)?)),
            ["dispatch"] => self.job.groups = Some(parse_size(text)?),
            ["expect", name] => self.results.push((name.into(), Data::parse(text)?)),
            ["executors"] => self.executors = text.split_whitespace().map(String::from).collect(),
            ["tolerance"] => self.tolerance = Some(text.parse()?),
            _ => bail!("unknown directive `{head}`"),
        }
        Ok(())
    }
}

impl Texture {
    fn parse(shape: &[&str], values: &str) -> Result<Texture> {
        let (format, size, levels) = match *shape {
            [format, size] => (format, size, "1"),
            [format, size, "levels", levels] => (format, size, levels),
            _ => bail!("write `texture NAME FORMAT SIZE [levels N]: VALUES`"),
        };
        let format = Format::named(format).context("unknown format")?;
        Ok(Texture { format, size: parse_size(size)?, levels: levels.parse()?, data: Data::parse(values)? })
    }
}

fn parse_sampler(text: &str) -> Result<Sampler> {
    text.split_whitespace().try_fold(Sampler::default(), |sampler, word| {
        sampler.with(word).with_context(|| format!("unknown sampler setting `{word}`"))
    })
}

/// `4`, `4x2` or `4x2x3`.
fn parse_size(text: &str) -> Result<[u32; 3]> {
    let mut size = [1; 3];
    for (index, part) in text.split('x').enumerate() {
        *size.get_mut(index).context("more than three dimensions")? = part.parse()?;
    }
    Ok(size)
}
