//! The contents of buffers and images, from the numbers that the user gives.

use anyhow::{Context, Result, bail, ensure};
use verlan::reflection::{Data, ImageShape, Resource, ResourceKind};
use verlan_gpu::Format;

use super::element::{Element, WORD};
use super::numbers::{Array, Number, count};

/// How a buffer or an image is laid out.
#[derive(Clone)]
pub struct Layout {
    pub element: Element,
    /// Unless it is a buffer of structs or bytes.
    pub format: Option<Format>,
    /// How many axes it has. Layers and the faces of a cube are one.
    pub rank: usize,
    is_cube: bool,
}

#[derive(Clone)]
pub struct Contents {
    pub bytes: Vec<u8>,
    /// In elements: width, height and depth. A buffer has a height if it holds a picture or one element for each thread.
    pub size: [usize; 3],
}

impl Layout {
    pub fn picture() -> Layout {
        Layout { element: Element::texel(Format::PICTURE), format: Some(Format::PICTURE), rank: 2, is_cube: false }
    }

    pub fn uniform(data: &Data) -> Result<Layout> {
        Ok(Layout { element: Element::of(data)?, format: None, rank: 1, is_cube: false })
    }

    pub fn of(resource: &Resource) -> Result<Layout> {
        let Some(image) = resource.image else {
            let is_buffer = matches!(resource.kind, ResourceKind::StorageBuffer | ResourceKind::UniformBuffer);
            ensure!(is_buffer, "`verlan run` cannot make this kind of resource ({})", resource.kind.name());
            let element = resource.content.as_ref().map_or(Ok(Element::number(WORD)), Element::of)?;
            return Ok(Layout { element, format: None, rank: 1, is_cube: false });
        };
        let is_plain = !image.is_multisampled && resource.kind != ResourceKind::InputAttachment;
        ensure!(is_plain, "`verlan run` cannot make multisampled images or input attachments");
        let name = if resource.is_comparison { "d32f".to_owned() } else { image.format_or_natural() };
        let format = Format::named(&name).with_context(|| format!("`verlan run` does not know the format `{name}`"))?;
        let rank = match image.shape {
            ImageShape::D1 => 1 + usize::from(image.is_array),
            ImageShape::D2 => 2 + usize::from(image.is_array),
            _ => 3,
        };
        Ok(Layout {
            element: Element::texel(format),
            format: Some(format),
            rank,
            is_cube: image.shape == ImageShape::Cube,
        })
    }

    /// Zeros, with one element for each thread.
    pub fn blank(&self, threads: [usize; 3]) -> Result<Contents> {
        let is_flat = |axis: usize| self.rank > 1 && axis >= self.rank;
        let size = [0, 1, 2].map(|axis| if is_flat(axis) { 1 } else { threads[axis] });
        let numbers = count(&[size[0], size[1], size[2], self.element.places.len()])?;
        Ok(Contents { bytes: vec![0; numbers / self.element.places.len() * self.element.size], size })
    }

    /// `threads` is the size that the user asked for, if any.
    pub fn fill(&self, array: &Array, threads: Option<[usize; 3]>) -> Result<Contents> {
        let each = self.element.places.len();
        let contents = if array.is_picture() {
            Contents { bytes: self.pack_picture(array)?, size: [array.axes[1], array.axes[0], 1] }
        } else if self.format.is_none() || array.axes.len() <= 1 {
            let bytes = self.element.pack(&array.numbers)?;
            let length = array.numbers.len() / each;
            let fits = |size: &[usize; 3]| count(size).is_ok_and(|it| it == length) && (self.rank != 2 || size[2] == 1);
            Contents { bytes, size: threads.filter(fits).unwrap_or([length, 1, 1]) }
        } else {
            let (axes, given) = match array.axes.split_at_checked(self.rank) {
                Some((axes, [])) => (axes, 1),
                Some((axes, &[given])) if (1..=each).contains(&given) => (axes, given),
                _ => bail!(
                    "the array's shape is {:?}, but it needs {} axes and up to {each} channels",
                    array.axes,
                    self.rank
                ),
            };
            let size = [1, 2, 3].map(|back| self.rank.checked_sub(back).map_or(1, |axis| axes[axis]));
            Contents { bytes: self.element.pack(&with_channels(&array.numbers, given, each))?, size }
        };
        let [width, height, faces] = contents.size;
        ensure!(!self.is_cube || (width == height && faces.is_multiple_of(6)), "a cube needs six square faces");
        Ok(contents)
    }

    fn pack_picture(&self, picture: &Array) -> Result<Vec<u8>> {
        if self.format.is_none() && self.element.is_word() {
            return Ok(picture.numbers.iter().map(|channel| (channel.to_float() * 255.0).round() as u8).collect());
        }
        let each = self.element.places.len();
        ensure!(each <= 4, "an element has {each} numbers, which is more than a pixel has");
        self.element.pack(&with_channels(&picture.numbers, 4, each))
    }
}

/// Drops channels from each texel, or adds those that a sampler would: 0 for a colour and 1 for alpha.
fn with_channels(numbers: &[Number], given: usize, wanted: usize) -> Vec<Number> {
    let channel = |texel: &[Number], at: usize| texel.get(at).copied().unwrap_or(Number::Unsigned((at == 3).into()));
    numbers.chunks(given).flat_map(|texel| (0..wanted).map(move |at| channel(texel, at))).collect()
}
