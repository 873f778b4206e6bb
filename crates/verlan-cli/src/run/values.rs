//! The values of `--set`, and the parameters that they name.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use verlan::reflection::{Data, DataShape, Interface, Resource, ResourceKind};

use super::numbers::Array;
use super::{npy, picture};

/// Each value as it was written, after the whole name of its parameter.
pub struct Values(Vec<(String, String)>);

impl Values {
    pub fn new(interface: &Interface, settings: &[String]) -> Result<Values> {
        let mut names: Vec<_> = interface.constants.iter().map(|constant| constant.name.clone()).collect();
        for resource in &interface.resources {
            match uniform_data(resource) {
                Some(data) => names.extend(parts(&resource.name, data).into_iter().map(|part| part.name)),
                None => names.push(resource.name.clone()),
            }
        }
        let value = |setting: &String| {
            let (name, value) = setting.split_once('=').with_context(|| format!("`--set {setting}` needs `=VALUE`"))?;
            Ok((names[find(name, &names)?].clone(), value.to_owned()))
        };
        Ok(Values(settings.iter().map(value).collect::<Result<_>>()?))
    }

    pub fn of(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |value| value.0 == name).map(|value| value.1.as_str())
    }

    /// Every value whose parameter is one of these parts, in the order of the command line.
    pub fn among<'a>(&'a self, parts: &'a [Part<'a>]) -> impl Iterator<Item = (&'a Part<'a>, &'a str)> {
        self.0.iter().filter_map(|(name, text)| Some((parts.iter().find(|part| part.name == *name)?, text.as_str())))
    }
}

/// The index of the one name that is `wanted`, or that ends in it after a dot.
pub fn find(wanted: &str, names: &[String]) -> Result<usize> {
    let ends_in = |&index: &usize| names[index].strip_suffix(wanted).is_some_and(|rest| rest.ends_with('.'));
    let matches: Vec<_> = (0..names.len()).filter(ends_in).collect();
    match (names.iter().position(|name| name == wanted), &matches[..]) {
        (Some(index), _) | (_, &[index]) => Ok(index),
        (_, []) if names.is_empty() => bail!("the shader has nothing named `{wanted}`"),
        (_, []) => bail!("the shader has nothing named `{wanted}`; it has {}", list(names)),
        _ => bail!("`{wanted}` could be any of {}", list(matches.iter().map(|&index| &names[index]))),
    }
}

pub fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The numbers that a value lists, or that are in the file that it names.
pub fn load(text: &str) -> Result<Array> {
    let readers: [(&str, Reader); 2] = [("npy", npy::read), ("png", picture::read)];
    let Some((_, read)) = readers.iter().find(|reader| has_extension(text.as_ref(), reader.0)) else {
        return Array::parse(text);
    };
    fs::read(text).map_err(Into::into).and_then(|file| read(&file)).with_context(|| format!("cannot read `{text}`"))
}

type Reader = fn(&[u8]) -> Result<Array>;

/// What a constant buffer or a block of push constants holds.
pub fn uniform_data(resource: &Resource) -> Option<&Data> {
    let is_uniform = matches!(resource.kind, ResourceKind::UniformBuffer | ResourceKind::PushConstants);
    resource.content.as_ref().filter(|_| is_uniform && resource.count == Some(1))
}

/// Uniform data, or a field of it at any depth.
pub struct Part<'a> {
    pub name: String,
    pub offset: usize,
    pub data: &'a Data,
}

pub fn parts<'a>(name: &str, data: &'a Data) -> Vec<Part<'a>> {
    let mut all = vec![Part { name: name.to_owned(), offset: 0, data }];
    if let DataShape::Struct { fields, .. } = &data.shape {
        for field in fields.iter() {
            let inner = parts(&format!("{name}.{}", field.name), &field.data).into_iter();
            all.extend(inner.map(|part| Part { offset: part.offset + field.offset as usize, ..part }));
        }
    }
    all
}
