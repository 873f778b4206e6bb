//! Gives each parameter of a shader its value.

use anyhow::{Context, Result, bail, ensure};
use verlan::reflection::{Access, Data, DataShape, Interface, Resource, ResourceKind};
use verlan_gpu::{Comparison, Job, Sampler, Texture};

use super::contents::{Contents, Layout};
use super::element::{Element, encoding_of};
use super::numbers;
use super::values::{Values, list, load, parts, uniform_data};

/// Where nothing else gives the size of a picture.
const PICTURE_SIZE: [usize; 3] = [512, 512, 1];

/// A buffer or an image that can be printed or saved.
pub struct Bound {
    pub name: String,
    pub layout: Layout,
    pub size: [usize; 3],
    pub is_written: bool,
}

/// What a run needs, but for its code.
#[derive(Default)]
pub struct Bindings {
    pub job: Job,
    /// One for each of the job's buffers, and one for each of its textures.
    pub buffers: Vec<Bound>,
    pub textures: Vec<Bound>,
    /// How many threads or pixels there are.
    pub size: [usize; 3],
    /// The parameters that need a value and have none.
    missing: Vec<String>,
}

/// A buffer or an image, or an array of them, with what was given for it.
struct Given<'a> {
    resource: &'a Resource,
    layout: Layout,
    contents: Vec<Contents>,
    is_counter: bool,
}

/// There is no `workgroup` in a draw.
pub fn bind(
    interface: &Interface,
    values: &Values,
    size: Option<[usize; 3]>,
    workgroup: Option<[u32; 3]>,
) -> Result<Bindings> {
    let (mut bindings, mut all_given) = (Bindings::default(), Vec::new());
    let is_wanted = |resource: &&Resource| !resource.stages.is_empty() || values.of(&resource.name).next().is_some();
    for resource in interface.resources.iter().filter(is_wanted) {
        let given = bindings.add(resource, values, size).with_context(|| format!("cannot set `{}`", resource.name))?;
        all_given.extend(given.map(|(layout, contents)| Given {
            resource,
            layout,
            contents,
            is_counter: is_counter(resource, interface),
        }));
    }
    bindings.size = size.unwrap_or_else(|| infer_size(&all_given, workgroup));
    for given in all_given {
        let name = &given.resource.name;
        bindings.add_memory(given).with_context(|| format!("cannot set `{name}`"))?;
    }
    for constant in &interface.constants {
        if let Some(text) = values.of(&constant.name).last() {
            let value = pack_one(&Element::number(encoding_of(constant.scalar)), text);
            bindings
                .job
                .constants
                .push((constant.id, value.with_context(|| format!("cannot set `{}`", constant.name))?));
        }
    }
    ensure!(bindings.missing.is_empty(), "give a value to {}, with `--set NAME=VALUE`", list(&bindings.missing));
    Ok(bindings)
}

/// That of an image or buffer that was given, and best one that is written.
fn infer_size(all_given: &[Given<'_>], workgroup: Option<[u32; 3]>) -> [usize; 3] {
    let has_picture = workgroup.is_none() || all_given.iter().any(|it| it.layout.rank > 1 && is_written(it.resource));
    let suits = |given: &&Given<'_>| !given.is_counter && (given.layout.rank > 1 || !has_picture);
    let candidates =
        all_given.iter().filter(suits).filter_map(|given| Some((given.resource, given.contents.first()?.size)));
    let best = candidates.min_by_key(|&(resource, _)| !is_written(resource)).map(|(_, size)| size);
    match (best, workgroup) {
        (Some([width, height, _]), None) => [width, height, 1],
        (Some([width, height, depth]), Some([_, 1, 1])) if !has_picture => [width * height * depth, 1, 1],
        (Some(size), _) => size,
        (None, Some(workgroup)) if !has_picture => workgroup.map(|length| length as usize),
        (None, _) => PICTURE_SIZE,
    }
}

impl Bindings {
    /// Leaves a buffer or an image for later, since a blank one needs the size of the run.
    fn add(
        &mut self,
        resource: &Resource,
        values: &Values,
        size: Option<[usize; 3]>,
    ) -> Result<Option<(Layout, Vec<Contents>)>> {
        if let Some(data) = uniform_data(resource) {
            self.add_uniforms(resource, data, values)?;
            return Ok(None);
        }
        let mut texts: Vec<_> = values.of(&resource.name).collect();
        let has_sampler = matches!(resource.kind, ResourceKind::Sampler | ResourceKind::CombinedImageSampler);
        if has_sampler {
            let comparison = resource.is_comparison.then_some(Comparison::Less);
            let default =
                Sampler { is_linear: resource.image.is_none_or(|it| it.scalar.is_float()), repeats: false, comparison };
            let parse = |text: &str| text.split(',').try_fold(default, Sampler::with);
            let given: Vec<_> = texts.iter().filter_map(|text| parse(text)).collect();
            texts.retain(|text| parse(text).is_none());
            let count = resource.count.map_or(given.len().max(texts.len()).max(1), |count| count as usize);
            let sampler = |index: usize| *given.get(index).or(given.last()).unwrap_or(&default);
            self.job.samplers.extend((0..count).map(|index| (slot_name(resource), sampler(index))));
        }
        if resource.kind == ResourceKind::Sampler {
            ensure!(texts.is_empty(), "a sampler takes `nearest`, `linear`, `clamp`, `repeat`, `less` and `greater`");
            return Ok(None);
        }
        let layout = Layout::of(resource)?;
        let contents = texts.iter().map(|text| layout.fill(&load(text)?, size)).collect::<Result<_>>()?;
        Ok(Some((layout, contents)))
    }

    fn add_uniforms(&mut self, resource: &Resource, data: &Data, values: &Values) -> Result<()> {
        let (parts, layout) = (parts(&resource.name, data), Layout::uniform(data)?);
        let (mut bytes, mut filled) = (vec![0; layout.element.size], Vec::new());
        for (part, text) in values.among(&parts) {
            let element = Element::of(part.data)?;
            let value = pack_one(&element, text).with_context(|| format!("in `{}`", part.name))?;
            // The next field may start in the padding at the end of this one.
            for (offset, encoding) in element.places {
                bytes[part.offset + offset..][..encoding.bytes].copy_from_slice(&value[offset..][..encoding.bytes]);
            }
            filled.push(format!("{}.", part.name));
        }
        let leaves = parts.iter().filter(|part| !matches!(part.data.shape, DataShape::Struct { .. }));
        let unset = leaves.filter(|part| !filled.iter().any(|prefix| format!("{}.", part.name).starts_with(prefix)));
        self.missing.extend(unset.map(|part| part.name.clone()));
        if resource.kind == ResourceKind::PushConstants {
            ensure!(self.job.push_constants.bytes.is_empty(), "only one stage can have push constants");
            self.job.push_constants = bytes.into();
        } else {
            self.job.buffers.push((slot_name(resource), bytes.into()));
            self.buffers.push(Bound { name: resource.name.clone(), layout, size: [1; 3], is_written: false });
        }
        Ok(())
    }

    fn add_memory(&mut self, Given { resource, layout, mut contents, is_counter }: Given<'_>) -> Result<()> {
        let count = resource.count.map_or(contents.len().max(1), |count| count as usize);
        match contents.len() {
            0 if is_written(resource) => {
                let blank = layout.blank(if is_counter { [1; 3] } else { self.size })?;
                numbers::count(&[count, blank.bytes.len() / layout.element.size, layout.element.places.len()])?;
                contents = vec![blank; count];
            }
            0 => self.missing.push(resource.name.clone()),
            given if given != count => bail!("it takes {count} `--set`, one for each resource, but has {given}"),
            _ => {}
        }
        for (index, Contents { bytes, size }) in contents.into_iter().enumerate() {
            let name = if count == 1 { resource.name.clone() } else { format!("{}[{index}]", resource.name) };
            let bound = Bound { name, layout: layout.clone(), size, is_written: is_written(resource) };
            if let Some(format) = layout.format {
                let size = if layout.rank == 1 { [size.iter().product(), 1, 1] } else { size };
                let texture =
                    Texture { format, size: size.map(|length| length as u32), levels: 1, texels: bytes.into() };
                self.job.textures.push((slot_name(resource), texture));
                self.textures.push(bound);
            } else {
                self.job.buffers.push((slot_name(resource), bytes.into()));
                self.buffers.push(bound);
            }
        }
        Ok(())
    }
}

/// One element. A lone number stands for all of its numbers.
fn pack_one(element: &Element, text: &str) -> Result<Vec<u8>> {
    let (mut numbers, wanted) = (load(text)?.numbers, element.places.len());
    if let [number] = numbers[..] {
        numbers.resize(wanted, number);
    }
    ensure!(numbers.len() == wanted, "{} numbers are given, but it holds {wanted}", numbers.len());
    element.pack(&numbers)
}

fn is_written(resource: &Resource) -> bool {
    resource.access != Access::Read
}

fn is_counter(resource: &Resource, interface: &Interface) -> bool {
    let owner = resource.name.strip_suffix(".counter");
    interface.resources.iter().any(|other| Some(&*other.name) == owner && other.kind == ResourceKind::StorageBuffer)
}

fn slot_name(resource: &Resource) -> String {
    resource.slot.map_or_else(|| resource.name.clone(), |slot| format!("{}.{}", slot.set, slot.binding))
}
