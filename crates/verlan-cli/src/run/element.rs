//! Where the numbers of one element of a buffer or an image lie.

use anyhow::{Result, bail, ensure};
use verlan::reflection::{Data, DataShape, Scalar};
use verlan_gpu::{Encoding, Format, NumberKind};

use super::numbers::{Number, count};

/// What a byte address buffer is taken to hold.
pub const WORD: Encoding = Encoding { kind: NumberKind::Unsigned, bytes: 4 };

#[derive(Clone)]
pub struct Element {
    /// In bytes, with the padding after it.
    pub size: usize,
    /// The offset of each number, in the order of memory.
    pub places: Vec<(usize, Encoding)>,
    /// How it is printed, with `#` for each number.
    pattern: String,
}

impl Element {
    pub fn of(data: &Data) -> Result<Element> {
        count(&[data.size as usize])?;
        let mut element = Element { size: data.size as usize, places: Vec::new(), pattern: String::new() };
        element.add(data, 0)?;
        ensure!(!element.places.is_empty(), "it holds no numbers");
        Ok(element)
    }

    pub fn number(encoding: Encoding) -> Element {
        Element { size: encoding.bytes, places: vec![(0, encoding)], pattern: "#".into() }
    }

    pub fn texel(Format { channels, encoding, .. }: Format) -> Element {
        let places = (0..channels).map(|channel| (channel * encoding.bytes, encoding)).collect();
        let pattern = if channels == 1 { "#".into() } else { format!("[{}]", vec!["#"; channels].join(", ")) };
        Element { size: channels * encoding.bytes, places, pattern }
    }

    fn add(&mut self, data: &Data, offset: u32) -> Result<()> {
        match &data.shape {
            DataShape::Scalar(scalar) => {
                self.places.push((offset as usize, encoding_of(*scalar)));
                self.pattern += "#";
            }
            DataShape::Array { element, length, stride } => {
                self.pattern += "[";
                for index in 0..*length {
                    self.pattern += if index > 0 { ", " } else { "" };
                    self.add(element, offset + index * stride)?;
                }
                self.pattern += "]";
            }
            DataShape::Struct { fields, .. } => {
                self.pattern += "{";
                for (index, field) in fields.iter().enumerate() {
                    self.pattern += &format!("{} {}: ", if index > 0 { "," } else { "" }, field.name.replace('#', ""));
                    self.add(&field.data, offset + field.offset)?;
                }
                self.pattern += " }";
            }
            _ => bail!("it holds a type that is written in SPIR-V"),
        }
        Ok(())
    }

    /// The bytes of as many elements as these numbers fill.
    pub fn pack(&self, numbers: &[Number]) -> Result<Vec<u8>> {
        let (given, each) = (numbers.len(), self.places.len());
        ensure!(given > 0, "there are no numbers");
        ensure!(given.is_multiple_of(each), "an element has {each} numbers, so {given} do not fill whole elements");
        let mut bytes = vec![0; given / each * self.size];
        for (element, numbers) in bytes.chunks_mut(self.size).zip(numbers.chunks(each)) {
            for (&(offset, encoding), number) in self.places.iter().zip(numbers) {
                number.write(encoding, &mut element[offset..])?;
            }
        }
        Ok(bytes)
    }

    /// The numbers of each element in turn.
    pub fn unpack(&self, bytes: &[u8]) -> impl Iterator<Item = Number> {
        let elements = bytes.chunks(self.size);
        elements.flat_map(|element| self.places.iter().map(|&(at, encoding)| Number::read(encoding, &element[at..])))
    }

    pub fn show(&self, bytes: &[u8]) -> String {
        let numbers = self.unpack(bytes).zip(&self.places).map(|(number, place)| number.show(place.1));
        self.pattern
            .split('#')
            .zip(numbers.chain([String::new()]))
            .map(|(text, number)| text.to_owned() + &number)
            .collect()
    }

    /// Whether this is one 32-bit word, which in a buffer stands for a pixel of RGBA8.
    pub fn is_word(&self) -> bool {
        self.places == [(0, WORD)]
    }
}

pub fn encoding_of(scalar: Scalar) -> Encoding {
    let integer = if scalar.is_signed_integer() { NumberKind::Signed } else { NumberKind::Unsigned };
    Encoding { kind: if scalar.is_float() { NumberKind::Float } else { integer }, bytes: scalar.size() as usize }
}
