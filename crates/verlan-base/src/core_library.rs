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
    /// Where each key and its piece start, and last where both texts end. Offsets need no relocation, as pointers would.
    pub starts: &'static [[u32; 2]],
    /// Each key's [`hash`](Self::hash) and number, sorted. Most lookups find nothing, and read only this.
    pub by_hash: &'static [[u16; 2]],
}

impl CoreLibrary {
    /// FNV-1a, which is the same where the library is built and where it is used.
    pub fn hash(key: &str) -> u16 {
        (key.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)) >> 16)
            as u16
    }

    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        (0..self.by_hash.len()).map(move |number| self.entry(number).0)
    }

    /// The piece of source for a key, and its offset in [`text`](Self::text).
    pub fn piece(&self, key: &str) -> Option<(&'static str, u32)> {
        let hash = Self::hash(key);
        let from_first = &self.by_hash[self.by_hash.partition_point(|slot| slot[0] < hash)..];
        let mut entries = from_first.iter().take_while(|slot| slot[0] == hash).map(|slot| self.entry(slot[1].into()));
        let (_, [start, end]) = entries.find(|entry| entry.0 == key)?;
        Some((&self.text[start as usize..end as usize], start))
    }

    /// A key, and the bounds of its piece.
    fn entry(&self, number: usize) -> (&'static str, [u32; 2]) {
        let ([key, piece], [key_end, piece_end]) = (self.starts[number], self.starts[number + 1]);
        (&self.keys[key as usize..key_end as usize], [piece, piece_end])
    }
}
