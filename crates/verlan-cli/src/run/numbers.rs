//! Numbers on their way between text or files and the device's memory.

use anyhow::{Context, Result, bail, ensure};
use half::f16;
use verlan_gpu::{Encoding, NumberKind};

/// The most numbers in one buffer or image.
const MOST_NUMBERS: usize = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    /// A channel of a picture. It is a fraction as a float, and its own level as an integer.
    Level {
        level: u16,
        most: u16,
    },
}

/// Numbers in C's order: the last axis varies fastest.
pub struct Array {
    pub axes: Vec<usize>,
    pub numbers: Vec<Number>,
}

impl Array {
    /// A list such as `1.5, 0*3, 0..4`.
    pub fn parse(text: &str) -> Result<Array> {
        let mut numbers = Vec::new();
        for word in text.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty()) {
            let bad = || format!("`{word}` is not a number, `NUMBER*COUNT`, `FROM..TO`, or a .npy or .png file");
            if let Some((from, to)) = word.split_once("..") {
                let range = from.parse::<i64>().ok().with_context(bad)?..to.parse().ok().with_context(bad)?;
                count(&[numbers.len().saturating_add(range.size_hint().0)])?;
                numbers.extend(range.map(Number::Signed));
            } else {
                let (number, times) = word.split_once('*').unwrap_or((word, "1"));
                let (number, times) = Number::parse(number).zip(times.parse().ok()).with_context(bad)?;
                numbers.resize(count(&[numbers.len().saturating_add(times)])?, number);
            }
        }
        Ok(Array { axes: vec![numbers.len()], numbers })
    }

    /// Whether it came from a PNG file, and so has the axes height, width and 4.
    pub fn is_picture(&self) -> bool {
        matches!(self.numbers.first(), Some(Number::Level { .. }))
    }
}

/// The product of these lengths, if that many numbers may be held.
pub fn count(lengths: &[usize]) -> Result<usize> {
    let count = lengths.iter().copied().fold(1, usize::saturating_mul);
    ensure!(count <= MOST_NUMBERS, "that is more than the limit of {MOST_NUMBERS} numbers");
    Ok(count)
}

impl Number {
    fn parse(text: &str) -> Option<Number> {
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().map(Number::Unsigned);
        }
        let truth = || text.parse::<bool>().ok().map(|truth| Number::Unsigned(truth.into()));
        let integer = text.parse().map(Number::Unsigned).or_else(|_| text.parse().map(Number::Signed));
        integer.or_else(|_| text.parse().map(Number::Float)).ok().or_else(truth)
    }

    pub fn to_float(self) -> f64 {
        match self {
            Number::Signed(value) => value as f64,
            Number::Unsigned(value) => value as f64,
            Number::Float(value) => value,
            Number::Level { level, most } => f64::from(level) / f64::from(most),
        }
    }

    fn to_integer(self) -> Result<i128> {
        Ok(match self {
            Number::Signed(value) => value.into(),
            Number::Unsigned(value) => value.into(),
            Number::Float(value) if value.fract() == 0.0 => value as i128,
            Number::Float(value) => bail!("{value} is not an integer"),
            Number::Level { level, .. } => level.into(),
        })
    }

    /// From the start of `bytes`.
    pub fn read(encoding: Encoding, bytes: &[u8]) -> Number {
        let mut word = [0; 8];
        word[..encoding.bytes].copy_from_slice(&bytes[..encoding.bytes]);
        let (bits, unused) = (u64::from_le_bytes(word), 64 - 8 * encoding.bytes);
        let signed = (bits << unused) as i64 >> unused;
        match (encoding.kind, encoding.bytes) {
            (NumberKind::Float, 2) => Number::Float(f16::from_bits(bits as u16).into()),
            (NumberKind::Float, 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (NumberKind::Float, _) => Number::Float(f64::from_bits(bits)),
            (NumberKind::Signed, _) => Number::Signed(signed),
            (NumberKind::Unsigned, _) => Number::Unsigned(bits),
            (NumberKind::Unorm, _) => Number::Float(bits as f64 / (u64::MAX >> unused) as f64),
            (NumberKind::Snorm, _) => Number::Float((signed as f64 / (i64::MAX >> unused) as f64).max(-1.0)),
        }
    }

    /// To the start of `bytes`. An integer must hold it exactly.
    pub fn write(self, encoding: Encoding, bytes: &mut [u8]) -> Result<()> {
        let (float, unused) = (self.to_float(), 64 - 8 * encoding.bytes);
        let bits = match (encoding.kind, encoding.bytes) {
            (NumberKind::Float, 2) => f16::from_f64(float).to_bits().into(),
            (NumberKind::Float, 4) => (float as f32).to_bits().into(),
            (NumberKind::Float, _) => float.to_bits(),
            (NumberKind::Unorm, _) => (float.clamp(0.0, 1.0) * (u64::MAX >> unused) as f64).round() as u64,
            (NumberKind::Snorm, _) => (float.clamp(-1.0, 1.0) * (i64::MAX >> unused) as f64).round() as i64 as u64,
            (kind, _) => {
                let (least, most) = match kind {
                    NumberKind::Signed => (i128::from(i64::MIN >> unused), i128::from(i64::MAX >> unused)),
                    _ => (0, i128::from(u64::MAX >> unused)),
                };
                let integer = self.to_integer()?;
                ensure!((least..=most).contains(&integer), "{integer} is not between {least} and {most}");
                integer as u64
            }
        };
        bytes[..encoding.bytes].copy_from_slice(&bits.to_le_bytes()[..encoding.bytes]);
        Ok(())
    }

    /// With the fewest digits that tell it from its neighbours in the encoding.
    pub fn show(self, encoding: Encoding) -> String {
        match self {
            Number::Signed(value) => value.to_string(),
            Number::Unsigned(value) => value.to_string(),
            _ if encoding.bytes == 8 => format!("{:?}", self.to_float()),
            _ => format!("{:?}", self.to_float() as f32),
        }
    }
}
