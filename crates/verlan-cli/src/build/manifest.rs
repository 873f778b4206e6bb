//! The manifest of `verlan build`, and the jobs that it stands for.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Value;

use super::files::{digest, stamp};
use crate::job::{Job, OutputFormat, Product};
use crate::native;

/// Of one shader; a typing slip could otherwise ask for billions.
const MOST_PERMUTATIONS: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    output: Option<PathBuf>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    shader: Vec<Shader>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    source: String,
    name: Option<String>,
    #[serde(default)]
    entries: Vec<String>,
    targets: Option<Vec<String>>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    reflection: bool,
    #[serde(default)]
    defines: BTreeMap<String, Value>,
    /// By type and name: `"uint count"`.
    #[serde(default)]
    constants: BTreeMap<String, Value>,
}

pub struct Planned {
    pub job: Job,
    /// The job's main output.
    pub output: PathBuf,
    /// A digest of all that the manifest says of the job, and of this program: another may give other output.
    pub recipe: u64,
}

/// A macro or link-time constant, and the values that it takes.
struct Axis<'m> {
    /// Present for a constant.
    ty: Option<&'m str>,
    name: &'m str,
    values: Vec<String>,
    /// Written as a list, and so part of the outputs' names.
    is_varied: bool,
}

/// The output folder, and the jobs. Paths start at `folder`.
pub fn read(text: &str, folder: &Path) -> Result<(PathBuf, Vec<Planned>), String> {
    let manifest: Manifest = toml::from_str(text).map_err(|error| error.to_string())?;
    let output_folder = folder.join(manifest.output.as_deref().unwrap_or(Path::new("build")));
    let mut jobs = Vec::new();
    for shader in &manifest.shader {
        let added = shader.plan(&manifest.flags, folder, &output_folder, &mut jobs);
        added.map_err(|problem| format!("the shader `{}`: {problem}", shader.source))?;
    }
    let program = std::env::current_exe().ok().and_then(|program| stamp(&program));
    jobs.iter_mut().for_each(|planned| planned.recipe = digest((program, planned.recipe)));
    let mut outputs = HashSet::new();
    if let Some(twice) = jobs.iter().find(|planned| !outputs.insert(&planned.output)) {
        return Err(format!("two jobs write `{}`; give one another `name`", twice.output.display()));
    }
    Ok((output_folder, jobs))
}

impl Shader {
    fn plan(
        &self,
        shared_flags: &[String],
        folder: &Path,
        output_folder: &Path,
        jobs: &mut Vec<Planned>,
    ) -> Result<(), String> {
        let entries = self.entries.iter().map(|entry| format!("--entry={entry}"));
        let args: Vec<_> = shared_flags
            .iter()
            .chain(&self.flags)
            .cloned()
            .chain(entries)
            .chain(["--".into(), self.source.clone()])
            .collect();
        let mut base = native::source_job(&args)?;
        for path in base.inputs.iter_mut().chain(&mut base.options.settings.search_paths) {
            *path = folder.join(&*path);
        }
        let targets = self.targets.clone().unwrap_or_else(|| vec!["spirv".to_owned()]);
        let formats: Vec<_> = targets.iter().map(|target| OutputFormat::named(target)).collect::<Result<_, _>>()?;
        let axes = self.axes()?;
        let count = axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.values.len()));
        if count > MOST_PERMUTATIONS {
            return Err(format!("there are too many permutations: the limit is {MOST_PERMUTATIONS}"));
        }
        for index in 0..count {
            let choices = permutation(&axes, index);
            let name = self.output_name(&choices);
            for format in &formats {
                let mut job = base.clone();
                job.options =
                    choices.iter().fold(job.options.target(format.target), |options, &(axis, value)| match axis.ty {
                        Some(ty) => options.constant(ty, axis.name, value),
                        None => options.define(axis.name, value),
                    });
                let output = output_folder.join(format!("{name}.{}", format.extension()));
                job.outputs.push((format.product(), Some(output.clone())));
                let reflection = self.reflection.then(|| output.with_added_extension("json"));
                job.outputs.extend(reflection.map(|path| (Product::Reflection, Some(path))));
                let values: Vec<_> = choices.iter().map(|(axis, value)| (axis.ty, axis.name, value)).collect();
                jobs.push(Planned { job, output, recipe: digest((&args, values)) });
            }
        }
        Ok(())
    }

    fn axes(&self) -> Result<Vec<Axis<'_>>, String> {
        let mut axes = Vec::new();
        for (name, value) in &self.defines {
            axes.push(Axis::new(None, name, value)?);
        }
        for (key, value) in &self.constants {
            let (ty, name) =
                key.rsplit_once(' ').ok_or_else(|| format!("a constant needs its type, as in `\"int {key}\"`"))?;
            axes.push(Axis::new(Some(ty), name, value)?);
        }
        Ok(axes)
    }

    /// `name` with each `{AXIS}` filled in, and then `.AXIS-value` for each varied axis that it does not mention.
    fn output_name(&self, choices: &[(&Axis, &str)]) -> String {
        let stem = || Path::new(&self.source).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        choices.iter().fold(self.name.clone().unwrap_or_else(stem), |name, (axis, value)| {
            let value = value.replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_");
            let placeholder = format!("{{{}}}", axis.name);
            match name.contains(&placeholder) {
                false if axis.is_varied => format!("{name}.{}-{value}", axis.name),
                _ => name.replace(&placeholder, &value),
            }
        })
    }
}

impl<'m> Axis<'m> {
    fn new(ty: Option<&'m str>, name: &'m str, value: &Value) -> Result<Self, String> {
        let text = |value: &Value| match *value {
            Value::String(ref text) => Ok(text.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(format!("{number:?}")),
            Value::Boolean(truth) => Ok(truth.to_string()),
            _ => Err(format!("`{name}` must be a number, a boolean or a string, or a list of them")),
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if values.is_empty() {
            return Err(format!("`{name}` has no values"));
        }
        Ok(Self { ty, name, values: values.iter().map(text).collect::<Result<_, _>>()?, is_varied: value.is_array() })
    }
}

fn permutation<'x>(axes: &'x [Axis], mut index: usize) -> Vec<(&'x Axis<'x>, &'x str)> {
    let choose = |axis: &'x Axis| {
        let value = &axis.values[index % axis.values.len()];
        index /= axis.values.len();
        (axis, value.as_str())
    };
    axes.iter().map(choose).collect()
}
