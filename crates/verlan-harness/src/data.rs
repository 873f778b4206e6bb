//! Lists of typed numbers, such as `f32 1.5 0*3 u32 0xff`.

use anyhow::{Context, Result, bail, ensure};
use half::f16;
use verlan_gpu::Memory;

#[derive(Clone, Debug, Default)]
pub struct Data(Vec<Item>);

#[derive(Clone, Debug)]
struct Item {
    bytes: usize,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    /// The device address of a named buffer.
    Address(String),
    /// Zero as an input, and anything as a result.
    Any,
}

impl Data {
    pub fn parse(text: &str) -> Result<Data> {
        let mut items = Vec::new();
        let mut ty = None;
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            if let Some(name) = word.strip_prefix('&') {
                items.push(Item { bytes: 8, value: Value::Address(name.into()) });
            } else if let Some(named) = parse_type(word) {
                ty = Some(named);
            } else {
                let (kind, bytes) = ty.with_context(|| format!("`{word}` comes before a type such as `u32`"))?;
                let (number, count) = word.split_once('*').unwrap_or((word, "1"));
                let value = parse_value(number, kind).with_context(|| format!("bad number `{word}`"))?;
                items.extend(std::iter::repeat_n(Item { bytes, value }, count.parse()?));
            }
        }
        Ok(Data(items))
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|item| item.bytes).sum()
    }

    pub fn to_bytes(&self, address_of: &dyn Fn(&str) -> Option<u64>) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        for item in &self.0 {
            let bits = match &item.value {
                Value::Signed(value) => *value as u64,
                Value::Unsigned(value) => *value,
                Value::Float(value) if item.bytes == 2 => f16::from_f64(*value).to_bits().into(),
                Value::Float(value) if item.bytes == 4 => (*value as f32).to_bits().into(),
                Value::Float(value) => value.to_bits(),
                Value::Address(name) => address_of(name).with_context(|| format!("no buffer is named `{name}`"))?,
                Value::Any => 0,
            };
            out.extend(&bits.to_le_bytes()[..item.bytes]);
        }
        Ok(out)
    }

    pub fn to_memory(&self) -> Result<Memory> {
        let (mut addresses, mut offset) = (Vec::new(), 0);
        for item in &self.0 {
            if let Value::Address(name) = &item.value {
                addresses.push((offset, name.clone()));
            }
            offset += item.bytes;
        }
        Ok(Memory { bytes: self.to_bytes(&|_| Some(0))?, addresses })
    }

    /// Compares the start of `actual` with these values.
    pub fn compare(&self, mut actual: &[u8], tolerance: f64) -> Result<()> {
        ensure!(self.size() <= actual.len(), "{} bytes are expected, but there are {}", self.size(), actual.len());
        let mut wrong = Vec::new();
        let mut found = Vec::new();
        for (index, item) in self.0.iter().enumerate() {
            let mut word = [0; 8];
            word[..item.bytes].copy_from_slice(actual.split_off(..item.bytes).expect("the size was checked"));
            let (matches, shown) = item.compare(u64::from_le_bytes(word), tolerance)?;
            if !matches {
                wrong.push(format!("[{index}] is {shown}, not {:?}", item.value));
            }
            found.push(shown);
        }
        ensure!(wrong.is_empty(), "{}\nall values: {}", wrong.join("; "), found.join(" "));
        Ok(())
    }
}

impl Item {
    fn compare(&self, bits: u64, tolerance: f64) -> Result<(bool, String)> {
        Ok(match self.value {
            Value::Signed(wanted) => {
                let unused = 64 - 8 * self.bytes;
                let value = (bits << unused) as i64 >> unused;
                (value == wanted, value.to_string())
            }
            Value::Unsigned(wanted) => (bits == wanted, bits.to_string()),
            Value::Float(wanted) => {
                let value = match self.bytes {
                    2 => f16::from_bits(bits as u16).to_f64(),
                    4 => f32::from_bits(bits as u32).into(),
                    _ => f64::from_bits(bits),
                };
                let is_near = wanted.is_finite() && (value - wanted).abs() <= tolerance * wanted.abs().max(1.0);
                (is_near || value == wanted || value.is_nan() && wanted.is_nan(), value.to_string())
            }
            Value::Address(_) => bail!("an address cannot be expected"),
            Value::Any => (true, "_".into()),
        })
    }
}

/// The letter and the size in bytes of `u32` and its kin.
fn parse_type(word: &str) -> Option<(char, usize)> {
    let kind = word.chars().next().filter(|kind| "iuf".contains(*kind))?;
    let bits: usize = word[1..].parse().ok()?;
    (matches!(bits, 16 | 32 | 64) || bits == 8 && kind != 'f').then_some((kind, bits / 8))
}

fn parse_value(text: &str, kind: char) -> Result<Value> {
    Ok(match (text.strip_prefix("0x"), kind) {
        _ if text == "_" => Value::Any,
        (Some(digits), _) => Value::Unsigned(u64::from_str_radix(digits, 16)?),
        (None, 'i') => Value::Signed(text.parse()?),
        (None, 'u') => Value::Unsigned(text.parse()?),
        (None, _) => Value::Float(text.parse()?),
    })
}
