//! Internal to verlan, with no stable interface: names, types, overloads, generics and templates.

pub mod tree;
pub mod ty;
