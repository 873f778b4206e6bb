//! `printf`. Drivers ignore the instruction, and only Vulkan's validation layer acts on it. So each call is rewritten
//! to append its arguments to a buffer, and the text is made afterwards.
//!
//! The buffer's first word counts those after it. Each record is a call's number and then its arguments' words.

mod rewrite;

use anyhow::{Context, Result, anyhow};
use fish_printf::Arg;

pub use rewrite::redirect;

/// How many words of records are kept. Later ones all go to the space after these.
const CAPACITY: u32 = 1 << 20;

pub struct Log {
    /// In set 0.
    binding: u32,
    calls: Vec<Call>,
}

struct Call {
    format: String,
    arguments: Vec<Argument>,
    /// The length of its record.
    words: u32,
}

enum Argument {
    Text(String),
    /// A scalar or a vector, of words or of pairs of words.
    Numbers {
        kind: Kind,
        is_wide: bool,
        count: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Float,
    Signed,
    Unsigned,
}

impl Log {
    pub fn binding(&self) -> String {
        format!("0.{}", self.binding)
    }

    pub fn bytes(&self) -> usize {
        4 * (1 + CAPACITY + self.calls.iter().map(|call| call.words).max().unwrap_or(0)) as usize
    }

    /// The text, and whether that is all of it.
    pub fn read(&self, bytes: &[u8]) -> Result<(String, bool)> {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (mut rest, mut text) = (&words[1..][..words[0].min(CAPACITY) as usize], String::new());
        while let Some(call) = rest.first().and_then(|&number| self.calls.get(number as usize))
            && let Some(record) = rest.split_off(..call.words as usize)
        {
            call.write(&record[1..], &mut text).with_context(|| format!("in `printf({:?})`", call.format))?;
        }
        Ok((text, words[0] <= CAPACITY))
    }
}

impl Call {
    /// The format is C's, and `%v3f` takes a vector.
    fn write(&self, mut words: &[u32], out: &mut String) -> Result<()> {
        let (mut rest, mut arguments) = (&*self.format, self.arguments.iter());
        while let Some((before, after)) = rest.split_once('%') {
            *out += before;
            let end = after.find(|letter| "%diuoxXeEfFgGaAcs".contains(letter)).context("a `%` has no conversion")?;
            let (modifiers, letter) = (&after[..end], char::from(after.as_bytes()[end]));
            rest = &after[end + 1..];
            if letter == '%' {
                out.push('%');
                continue;
            }
            // Vulkan's spelling of a 64-bit number is `%ul`.
            if letter == 'u' {
                rest = rest.strip_prefix('l').unwrap_or(rest);
            }
            // The argument's type gives its length and its width.
            let single = format!("%{}{letter}", modifiers.split(['v', 'l', 'h']).next().unwrap_or_default());
            let values = arguments.next().context("there are too few arguments")?.take(&mut words, letter);
            for (index, value) in values.into_iter().enumerate() {
                *out += if index > 0 { ", " } else { "" };
                let written = fish_printf::printf_c_locale(out, single.as_str(), &mut [value]);
                written.map_err(|_| anyhow!("`%{modifiers}{letter}` does not suit its argument"))?;
            }
        }
        *out += rest;
        Ok(())
    }
}

impl Argument {
    /// Its values from the start of `words`, converted to what the conversion `letter` prints.
    fn take(&self, words: &mut &[u32], letter: char) -> Vec<Arg<'_>> {
        let (kind, is_wide, count) = match *self {
            Argument::Text(ref text) => return vec![Arg::Str(text)],
            Argument::Numbers { kind, is_wide, count } => (kind, is_wide, count),
        };
        let mut word = || u64::from(*words.split_off_first().expect("a record holds its arguments"));
        let value = |_| {
            let bits = if is_wide { word() | word() << 32 } else { word() };
            let signed = if is_wide { bits as i64 } else { i64::from(bits as i32) };
            let float = match kind {
                Kind::Float if is_wide => f64::from_bits(bits),
                Kind::Float => f32::from_bits(bits as u32).into(),
                Kind::Signed => signed as f64,
                Kind::Unsigned => bits as f64,
            };
            match letter {
                'd' | 'i' if kind == Kind::Float => Arg::SInt(float as i64, 64),
                'd' | 'i' => Arg::SInt(signed, 64),
                'u' | 'o' | 'x' | 'X' | 'c' => Arg::UInt(bits),
                _ => Arg::Float(float),
            }
        };
        (0..count).map(value).collect()
    }
}
