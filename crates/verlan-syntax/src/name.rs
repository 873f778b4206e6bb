//! Interned text.

use std::cell::RefCell;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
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
    by_text: RefCell<FxHashMap<&'a str, Name>>,
    texts: RefCell<IdVec<Name, &'a str>>,
}

impl<'a> Names<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        // Room for a small shader and the parts of the core library that it reaches.
        let by_text = RefCell::new(FxHashMap::with_capacity_and_hasher(800, Default::default()));
        let names = Self { arena, by_text, texts: RefCell::new(Vec::with_capacity(800).into()) };
        for text in words::TEXTS {
            names.intern_borrowed(text);
        }
        names
    }

    pub fn intern(&self, text: &str) -> Name {
        let known = self.by_text.borrow().get(text).copied();
        known.unwrap_or_else(|| self.intern_borrowed(self.arena.alloc_str(text)))
    }

    /// Interns text that lives long enough to need no copy.
    pub fn intern_borrowed(&self, text: &'a str) -> Name {
        *self.by_text.borrow_mut().entry(text).or_insert_with(|| self.texts.borrow_mut().push(text))
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.texts.borrow()[name]
    }
}
