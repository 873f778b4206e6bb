//! Mutation by words and lines, since nearly every change of bytes ends at the parser.

use std::ops::Range;

const DICTIONARY: &str = include_str!("../shaders.dict");

/// Changes the first `size` bytes of `data`, and gives their new number.
pub fn mutate(data: &mut [u8], size: usize, limit: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    match edited(&data[..size], &mut random).filter(|text| text.len() <= limit) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, limit),
    }
}

/// `None` leaves the change to libFuzzer.
fn edited(text: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let words = runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let lines = runs(text, |byte| byte != b'\n');
    let entries: Vec<_> = DICTIONARY.lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"')).collect();
    let (word, line, entry) = (random.choice(&words)?, random.choice(&lines)?, random.choice(entries)?);
    let (range, replacement) = match random.u8(..8) {
        0 | 1 => (word.clone(), text[random.choice(&words)?.clone()].to_vec()),
        2 => (word.clone(), entry.into()),
        3 => (word.start..word.start, format!("{entry} ").into()),
        4 => (line.clone(), Vec::new()),
        5 => (line.start..line.start, [&text[random.choice(&lines)?.clone()], b"\n"].concat()),
        _ => return None,
    };
    Some([&text[..range.start], &replacement, &text[range.end..]].concat())
}

/// The longest stretches of bytes that are all `wanted`.
fn runs(text: &[u8], wanted: fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let chunks = text.chunk_by(|&a, &b| wanted(a) == wanted(b));
    let ranges = chunks.map(|chunk| {
        end += chunk.len();
        end - chunk.len()..end
    });
    ranges.filter(|range| wanted(text[range.start])).collect()
}
