//! Tables of what is known about each declaration or name.

use verlan_base::Id;
use verlan_syntax::Name;

use crate::ty::{DeclId, Ty};

/// An answer for some declarations; `None` while it is being computed. Ids are dense, so no hashing is needed.
#[derive(Clone)]
pub(crate) struct Memo<T> {
    /// One more than the answer's position, or 0.
    slots: Vec<u32>,
    answers: Vec<Option<T>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), answers: Vec::new() }
    }
}

impl<T> Memo<T> {
    #[inline]
    pub fn get(&self, decl: &DeclId) -> Option<&Option<T>> {
        self.answers.get((*self.slots.get(decl.index())? as usize).wrapping_sub(1))
    }

    pub fn contains_key(&self, decl: &DeclId) -> bool {
        self.get(decl).is_some()
    }

    pub fn insert(&mut self, decl: DeclId, answer: Option<T>) {
        match slot_at(&mut self.slots, decl.index()) {
            slot @ 0 => {
                self.answers.push(answer);
                *slot = self.answers.len() as u32;
            }
            slot => self.answers[*slot as usize - 1] = answer,
        }
    }
}

/// What lets most lookups of a name skip the scopes.
#[derive(Clone, Copy, Default)]
pub(crate) struct NameFacts {
    /// Some scope or list of generic parameters has it.
    pub is_declared: bool,
    /// The core library's top-level declarations of it are loaded.
    pub is_core_loaded: bool,
    /// The built-in type that it was last found to be, and [`Rules::naming`](crate::rules::Rules::naming) then.
    pub builtin: Option<(Ty, u8)>,
}

#[derive(Clone, Default)]
pub(crate) struct NameTable(Vec<NameFacts>);

impl NameTable {
    #[inline]
    pub fn get(&self, name: Name) -> NameFacts {
        self.0.get(name.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn edit(&mut self, name: Name) -> &mut NameFacts {
        slot_at(&mut self.0, name.index())
    }
}

#[inline]
fn slot_at<T: Clone + Default>(slots: &mut Vec<T>, index: usize) -> &mut T {
    if index >= slots.len() {
        slots.resize((index + 1).next_multiple_of(256), T::default());
    }
    &mut slots[index]
}
