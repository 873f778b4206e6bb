//! The core library as the checker sees it: text, and an index into it.

/// Preprocessed Slang source, grouped so that one lookup needs one contiguous piece.
///
/// | key | the piece holds |
/// | --- | --- |
/// | `name` | every top-level declaration of that name; an empty `namespace name {}` for a namespace |
/// | `Owner.name` | `extension .. Owner<..> { .. }` or `namespace Owner { .. }`, with only the members of that name |
/// | `Owner.:` | the extensions of `Owner` that declare conformances, with empty bodies |
///
/// `Owner` is the head of the extended type as written, and is empty where that is one of the extension's own
/// generic parameters. Members are named as the parser names them: `__init`, `__subscript`, `operator+`.
/// A function's body is written `@LENGTH{..}`, so that it can be passed over.
#[derive(Clone, Copy, Debug)]
pub struct CoreLibrary {
    pub text: &'static str,
    pub keys: &'static str,
    /// Sorted by key.
    pub entries: &'static [CoreEntry],
}

/// Byte ranges, not pointers, so that loading the program relocates nothing.
#[derive(Clone, Copy, Debug)]
pub struct CoreEntry {
    pub key: [u32; 2],
    pub text: [u32; 2],
}

impl CoreLibrary {
    pub fn key(&self, entry: &CoreEntry) -> &'static str {
        &self.keys[entry.key[0] as usize..entry.key[1] as usize]
    }

    /// The piece of source for a key, and its offset in [`text`](Self::text).
    pub fn piece(&self, key: &str) -> Option<(&'static str, u32)> {
        let index = self.entries.binary_search_by(|entry| self.key(entry).cmp(key)).ok()?;
        let [start, end] = self.entries[index].text;
        Some((&self.text[start as usize..end as usize], start))
    }
}
