//! NumPy's `.npy` files, of plain numbers.

use anyhow::{Context, Result, ensure};
use verlan_gpu::{Encoding, NumberKind};

use super::numbers::{Array, Number, count};

const MAGIC: &[u8] = b"\x93NUMPY";

pub fn read(file: &[u8]) -> Result<Array> {
    let (header, data) = split(file).context("this is not a .npy file")?;
    let (descr, is_fortran, axes) = parse(header).context("its header does not describe an array of plain numbers")?;
    let (encoding, is_big_endian) =
        encoding_of(descr).with_context(|| format!("the type `{descr}` is not supported"))?;
    let length = count(&axes)?;
    ensure!(data.len() == length * encoding.bytes, "the file has {} bytes of data for {length} numbers", data.len());
    let number = |index: usize| {
        let stored = if is_fortran { fortran_index(index, &axes) } else { index };
        let mut word = [0; 8];
        let bytes = &mut word[..encoding.bytes];
        bytes.copy_from_slice(&data[stored * encoding.bytes..][..encoding.bytes]);
        if is_big_endian {
            bytes.reverse();
        }
        Number::read(encoding, bytes)
    };
    Ok(Array { numbers: (0..length).map(number).collect(), axes })
}

/// `encoding` is that of a float or an integer.
pub fn write(array: &Array, encoding: Encoding) -> Result<Vec<u8>> {
    let letter = match encoding.kind {
        NumberKind::Signed => 'i',
        NumberKind::Unsigned => 'u',
        _ => 'f',
    };
    let shape: String = array.axes.iter().map(|length| format!("{length},")).collect();
    let header = format!("{{'descr': '<{letter}{}', 'fortran_order': False, 'shape': ({shape}), }}", encoding.bytes);
    // The data starts at a multiple of 64 bytes.
    let before = MAGIC.len() + 4;
    let width = (before + header.len() + 1).next_multiple_of(64) - before - 1;
    let header = format!("{header:width$}\n");
    let mut data = vec![0; array.numbers.len() * encoding.bytes];
    for (number, bytes) in array.numbers.iter().zip(data.chunks_mut(encoding.bytes)) {
        number.write(encoding, bytes)?;
    }
    Ok([MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), &data].concat())
}

fn split(file: &[u8]) -> Option<(&str, &[u8])> {
    let (&[major, _], rest) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (length, rest) = rest.split_at_checked(if major == 1 { 2 } else { 4 })?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let (header, data) = rest.split_at_checked(length)?;
    Some((str::from_utf8(header).ok()?, data))
}

/// The header is a Python dictionary with three keys.
fn parse(header: &str) -> Option<(&str, bool, Vec<usize>)> {
    let after = |key: &str| Some(header.split_once(key)?.1.split_once(':')?.1.trim_start());
    let descr = after("descr")?.strip_prefix(['\'', '"'])?.split(['\'', '"']).next()?;
    let lengths = after("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    let axes = lengths.filter(|length| !length.is_empty()).map(|length| length.parse().ok()).collect::<Option<_>>()?;
    Some((descr, after("fortran_order")?.starts_with("True"), axes))
}

fn encoding_of(descr: &str) -> Option<(Encoding, bool)> {
    let (letter, bytes) = descr.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
    let bytes = bytes.parse().ok().filter(|bytes| matches!(bytes, 1 | 2 | 4 | 8))?;
    let kind = match letter {
        "f" if bytes > 1 => NumberKind::Float,
        "i" => NumberKind::Signed,
        "u" | "b" => NumberKind::Unsigned,
        _ => return None,
    };
    Some((Encoding { kind, bytes }, descr.starts_with('>')))
}

/// Where a number lies if the first axis varies fastest.
fn fortran_index(mut index: usize, axes: &[usize]) -> usize {
    axes.iter().rev().fold(0, |stored, &length| {
        let along = index % length;
        index /= length;
        stored * length + along
    })
}
