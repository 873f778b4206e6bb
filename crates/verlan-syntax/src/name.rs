//! Interned text.

use std::cell::RefCell;
use std::hash::Hasher;

use bumpalo::Bump;
use rustc_hash::FxHasher;
use verlan_base::{IdVec, define_id};

use crate::words;

define_id! {
    /// An interned string: equal texts have equal names.
    pub struct Name
}

impl Name {
    /// The name of what has none.
    pub const EMPTY: Name = Name(0);
}

pub struct Names<'a> {
    arena: &'a Bump,
    table: RefCell<Table<'a>>,
    /// The table outlives the compile, so it borrows no text.
    is_lasting: bool,
}

/// Every token of the source is looked up here, so it is a plain table that the lexer can inline.
#[derive(Default)]
pub(crate) struct Table<'a> {
    /// A power of two, at most half of them taken. A text is in the first fitting one from its hash on.
    slots: Vec<Slot>,
    texts: IdVec<Name, &'a str>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Odd, or 0 if the slot is free.
    hash: u32,
    name: u32,
}

/// Room for a small shader and the parts of the core library that it reaches.
const FIRST_CAPACITY: usize = 1024;

impl<'a> Names<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, table: Table::new().into(), is_lasting: false }
    }

    /// Every text that is added to the table is copied to `arena`.
    pub(crate) fn lasting(arena: &'a Bump, table: Table<'a>) -> Self {
        Self { arena, table: table.into(), is_lasting: true }
    }

    /// Ends the use of these names.
    pub(crate) fn take(&self) -> Table<'a> {
        self.table.take()
    }

    pub fn intern(&self, text: &str) -> Name {
        let table = &mut *self.table.borrow_mut();
        table.find(text).unwrap_or_else(|hash| table.add(hash, self.arena.alloc_str(text)))
    }

    /// Interns text that lives long enough to need no copy.
    #[inline]
    pub fn intern_borrowed(&self, text: &'a str) -> Name {
        let table = &mut *self.table.borrow_mut();
        table
            .find(text)
            .unwrap_or_else(|hash| table.add(hash, if self.is_lasting { self.arena.alloc_str(text) } else { text }))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &'a str {
        self.table.borrow().texts[name]
    }
}

impl<'a> Table<'a> {
    /// The known words.
    pub fn new() -> Self {
        let (slots, texts) = (vec![Slot::default(); 2 * FIRST_CAPACITY], Vec::with_capacity(FIRST_CAPACITY).into());
        let mut table = Table { slots, texts };
        for text in words::TEXTS {
            table.find(text).unwrap_or_else(|hash| table.add(hash, text));
        }
        table
    }

    /// The text's name, or else its hash.
    #[inline]
    fn find(&self, text: &str) -> Result<Name, u32> {
        let mut hasher = FxHasher::default();
        hasher.write(text.as_bytes());
        let hash = hasher.finish() as u32 | 1;
        let mut position = hash as usize >> 1;
        loop {
            match self.slots[position & (self.slots.len() - 1)] {
                Slot { hash: 0, .. } => return Err(hash),
                slot if slot.hash == hash && is_same(self.texts[Name(slot.name)], text) => return Ok(Name(slot.name)),
                _ => position += 1,
            }
        }
    }

    fn add(&mut self, hash: u32, text: &'a str) -> Name {
        if 2 * self.texts.len() >= self.slots.len() {
            let larger = vec![Slot::default(); 4 * self.slots.len()];
            let taken = std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.hash != 0);
            taken.for_each(|slot| self.place(slot));
        }
        let name = self.texts.push(text);
        self.place(Slot { hash, name: name.0 });
        name
    }

    fn place(&mut self, slot: Slot) {
        let (mut position, mask) = (slot.hash as usize >> 1, self.slots.len() - 1);
        while self.slots[position & mask].hash != 0 {
            position += 1;
        }
        self.slots[position & mask] = slot;
    }
}

/// As `==`, but a short text costs no call.
#[inline]
fn is_same(a: &str, b: &str) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<([u8; N], [u8; N])> {
        Some((*bytes.first_chunk()?, *bytes.last_chunk()?))
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            1 => a[0] == b[0],
            2..4 => ends::<2>(a) == ends(b),
            4..8 => ends::<4>(a) == ends(b),
            8..=16 => ends::<8>(a) == ends(b),
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    #[test]
    fn texts_that_differ_in_any_one_byte_are_not_the_same() {
        for length in 0..20 {
            let text = "a".repeat(length);
            assert!(super::is_same(&text, &text.clone()) && !super::is_same(&text, &(text.clone() + "a")));
            assert!((0..length).all(|at| !super::is_same(&text, &format!("{}b{}", &text[..at], &text[at + 1..]))));
        }
    }
}
