//! Interned text.

use std::cell::RefCell;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use verlan_base::{IdVec, define_id};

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
        let names = Self { arena, by_text: RefCell::default(), texts: RefCell::default() };
        names.intern("");
        names
    }

    pub fn intern(&self, text: &str) -> Name {
        if let Some(&name) = self.by_text.borrow().get(text) {
            return name;
        }
        let text = &*self.arena.alloc_str(text);
        let name = self.texts.borrow_mut().push(text);
        self.by_text.borrow_mut().insert(text, name);
        name
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.texts.borrow()[name]
    }
}
