//! Prints and saves what a shader wrote.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use verlan_gpu::{Encoding, NumberKind};

use super::bind::Bound;
use super::numbers::{Array, Number};
use super::values::{find, has_extension, list};
use super::{npy, picture};

/// What to do with which results, by their indices. It is settled before the run, so that a mistake shows at once.
pub struct Plan {
    pub printed: Vec<usize>,
    pub saved: Vec<(usize, PathBuf)>,
}

impl Plan {
    pub fn new(results: &[Bound], prints: &[String], outputs: &[String]) -> Result<Plan> {
        let names: Vec<_> = results.iter().map(|result| result.name.clone()).collect();
        let (pictures, buffers): (Vec<_>, Vec<_>) = (0..results.len())
            .filter(|&index| results[index].is_written)
            .partition(|&index| results[index].layout.rank > 1);
        if prints.is_empty() && outputs.is_empty() {
            if let Some(&picture) = pictures.first() {
                bail!("say where `{}` goes, with `-o FILE.png`, or print it with `--print`", names[picture]);
            }
            return Ok(Plan { printed: buffers, saved: Vec::new() });
        }
        let save = |output: &String| {
            let named = output.split_once('=').filter(|(name, _)| !name.contains(['/', '\\']));
            let (index, path) = match (named, &pictures[..], &buffers[..]) {
                (Some((name, path)), ..) => (find(name, &names)?, path),
                (_, &[only], _) | (_, [], &[only]) => (only, output.as_str()),
                (_, [], []) => bail!("the shader writes nothing that could go in `{output}`"),
                _ => bail!(
                    "write `-o NAME={output}`, with one of {}",
                    list(pictures.iter().chain(&buffers).map(|&it| &names[it]))
                ),
            };
            let is_known = ["png", "npy"].iter().any(|extension| has_extension(path.as_ref(), extension));
            ensure!(is_known, "the name `{path}` must end in .png or .npy");
            Ok((index, path.into()))
        };
        let printed = prints.iter().map(|name| find(name, &names)).collect::<Result<_>>()?;
        Ok(Plan { printed, saved: outputs.iter().map(save).collect::<Result<_>>()? })
    }
}

impl Bound {
    /// One line if its elements are numbers, and otherwise one for each element.
    pub fn show(&self, bytes: &[u8]) -> String {
        let element = &self.layout.element;
        let elements = bytes.chunks(element.size).map(|bytes| element.show(bytes));
        if element.places.len() == 1 {
            return format!("{} = [{}]\n", self.name, elements.collect::<Vec<_>>().join(", "));
        }
        elements.enumerate().map(|(index, text)| format!("{}[{index}] = {text}\n", self.name)).collect()
    }

    pub fn to_png(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (element, [width, height, depth]) = (&self.layout.element, self.size);
        let is_square = self.layout.rank == 1 && height * depth == 1 && width.isqrt().pow(2) == width;
        let size = if is_square { [width.isqrt(); 2] } else { [width, height * depth] };
        if self.layout.format.is_none() && element.is_word() {
            return picture::write(
                size,
                4,
                &bytes.iter().map(|&byte| Number::Unsigned(byte.into())).collect::<Vec<_>>(),
            );
        }
        picture::write(size, element.places.len(), &element.unpack(bytes).collect::<Vec<_>>())
    }

    pub fn to_npy(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (places, rank) = (&self.layout.element.places, self.layout.rank);
        let mut axes: Vec<_> = self.size[..rank].iter().rev().copied().collect();
        if rank == 1 {
            axes[0] = self.size.iter().product();
        }
        axes.extend(Some(places.len()).filter(|&count| count > 1));
        let first = places.first().context("it holds no numbers")?.1;
        let encoding = match first.kind {
            NumberKind::Unorm | NumberKind::Snorm => Encoding::F32,
            _ if places.iter().all(|place| place.1 == first) => first,
            _ => Encoding { kind: NumberKind::Float, bytes: 8 },
        };
        npy::write(&Array { axes, numbers: self.layout.element.unpack(bytes).collect() }, encoding)
    }
}
