//! Picks the definitions that a file needs from a dialect's library.
//!
//! A library is a list of sections. Each starts with a line `//# NAME..`, and uses only the sections before it.

use rustc_hash::FxHashSet;

use crate::expr::words;

fn sections(library: &[&'static str]) -> impl Iterator<Item = (&'static str, &'static str)> {
    library.iter().flat_map(|file| file.split("//# ").skip(1)).filter_map(|section| section.split_once('\n'))
}

pub fn names(library: &[&'static str]) -> impl Iterator<Item = &'static str> {
    sections(library).flat_map(|(names, _)| names.split(' '))
}

/// The sections that `texts` name, directly or through other sections.
pub fn used(library: &[&'static str], texts: &[&str]) -> String {
    let mut named: FxHashSet<&str> = texts.iter().flat_map(|text| words(text)).collect();
    let mut chosen = Vec::new();
    for (names, text) in sections(library).collect::<Vec<_>>().into_iter().rev() {
        if names.split(' ').any(|name| named.contains(name)) {
            named.extend(text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(words));
            chosen.push(text);
        }
    }
    chosen.into_iter().rev().collect()
}
