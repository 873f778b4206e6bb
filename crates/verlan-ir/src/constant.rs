//! Interned constants, shared by all functions.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use verlan_base::{IdVec, Number, define_id};

use crate::{GlobalId, Type};

define_id!(pub struct Constant);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Number(Number),
    /// One constant for each part.
    Composite(Rc<[Constant]>),
    /// All zeros, or a null pointer. Never a scalar.
    Zero,
    Undefined,
    /// The address of a global.
    Global(GlobalId),
    String(Rc<str>),
}

#[derive(Debug, Default)]
pub struct Constants {
    items: IdVec<Constant, (Type, ConstantKind)>,
    by_content: FxHashMap<(Type, ConstantKind), Constant>,
}

impl Constants {
    pub fn intern(&mut self, ty: Type, kind: ConstantKind) -> Constant {
        *self.by_content.entry((ty, kind)).or_insert_with_key(|key| self.items.push(key.clone()))
    }

    pub fn number(&mut self, number: Number) -> Constant {
        self.intern(Type::scalar(number.scalar), ConstantKind::Number(number))
    }

    pub fn ty(&self, constant: Constant) -> Type {
        self.items[constant].0
    }

    pub fn kind(&self, constant: Constant) -> &ConstantKind {
        &self.items[constant].1
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }
}
