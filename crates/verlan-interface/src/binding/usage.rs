//! The kinds of numbered things that a parameter occupies.

use std::ops::{Add, Index, IndexMut};

use verlan_base::options::Slot;

/// Each kind is numbered on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Binding,
    /// slangc numbers a class of registers apart from the other bindings once that class has a shift.
    RegisterB,
    RegisterT,
    RegisterU,
    RegisterS,
    /// A whole descriptor set.
    Set,
    PushConstant,
    ShaderRecord,
    Attachment,
}

const REGISTERS: [(char, Kind); 4] =
    [('b', Kind::RegisterB), ('t', Kind::RegisterT), ('u', Kind::RegisterU), ('s', Kind::RegisterS)];

impl Kind {
    pub const ALL: [Kind; 9] = {
        use Kind::*;
        [Binding, RegisterB, RegisterT, RegisterU, RegisterS, Set, PushConstant, ShaderRecord, Attachment]
    };

    pub fn of_class(class: char) -> Option<Kind> {
        REGISTERS.iter().find(|&&(known, _)| known == class).map(|&(_, kind)| kind)
    }

    pub fn class(self) -> Option<char> {
        REGISTERS.iter().find(|&&(_, known)| known == self).map(|&(class, _)| class)
    }

    /// Whether its numbers are bindings within a set.
    pub fn is_binding(self) -> bool {
        self == Kind::Binding || self.class().is_some()
    }
}

/// A value for each [`Kind`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerKind<T>([T; Kind::ALL.len()]);

/// How many numbers of each kind something takes, or how far it lies from the start of its parent.
pub type Usage = PerKind<u32>;

/// Where something starts. The set matters only for the kinds that are bindings.
pub type Position = PerKind<Slot>;

impl<T> Index<Kind> for PerKind<T> {
    type Output = T;
    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for PerKind<T> {
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

impl Usage {
    pub fn of(kind: Kind, count: u32) -> Usage {
        let mut usage = Usage::default();
        usage[kind] = count;
        usage
    }

    /// The kinds of which there are any.
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |&kind| self[kind] > 0)
    }

    pub fn has_bindings(self) -> bool {
        self.kinds().any(Kind::is_binding)
    }

    pub fn is_only_sets(self) -> bool {
        self[Kind::Set] > 0 && !self.has_bindings()
    }
}

impl Add for Usage {
    type Output = Usage;
    fn add(self, other: Usage) -> Usage {
        PerKind(Kind::ALL.map(|kind| self[kind].saturating_add(other[kind])))
    }
}

impl Position {
    pub fn start_of(set: u32) -> Position {
        PerKind([Slot { set, binding: 0 }; Kind::ALL.len()])
    }
}

impl Add<Usage> for Position {
    type Output = Position;
    fn add(self, offset: Usage) -> Position {
        PerKind(Kind::ALL.map(|kind| Slot { binding: self[kind].binding.saturating_add(offset[kind]), ..self[kind] }))
    }
}
