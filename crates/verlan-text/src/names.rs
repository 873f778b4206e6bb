//! Identifiers that stay close to the source's and collide with nothing.

use rustc_hash::FxHashMap;
use verlan_ir::{Function, Inst, Module, Op, Type};

const MAX_LENGTH: usize = 64;

/// Each name in use, with the last suffix that was tried on it.
#[derive(Default)]
pub struct Names {
    global: FxHashMap<String, u32>,
    local: FxHashMap<String, u32>,
}

impl Names {
    pub fn with_taken<'t>(taken: impl Iterator<Item = &'t str>) -> Names {
        Names { global: taken.map(|name| (name.to_owned(), 0)).collect(), ..Names::default() }
    }

    pub fn global(&mut self, wanted: &str, is_reserved: fn(&str) -> bool) -> String {
        pick(&mut self.global, &self.local, wanted, is_reserved)
    }

    pub fn local(&mut self, wanted: &str, is_reserved: fn(&str) -> bool) -> String {
        pick(&mut self.local, &self.global, wanted, is_reserved)
    }

    /// Sets the current function's names aside, so that another can be written.
    pub fn suspend(&mut self) -> FxHashMap<String, u32> {
        self.local.clone()
    }

    pub fn resume(&mut self, local: FxHashMap<String, u32>) {
        self.local = local;
    }

    pub fn end_function(&mut self) {
        self.local.clear();
    }
}

fn pick(
    own: &mut FxHashMap<String, u32>,
    other: &FxHashMap<String, u32>,
    wanted: &str,
    is_reserved: fn(&str) -> bool,
) -> String {
    let words = wanted.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    stem.truncate(MAX_LENGTH);
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) || stem.to_ascii_lowercase().starts_with("gl_") {
        stem.insert(0, 'v');
    }
    let stem = stem.trim_end_matches('_');
    let (mut name, mut suffix) = (stem.to_owned(), own.get(stem).copied().unwrap_or(0));
    while is_reserved(&name) || own.contains_key(&name) || other.contains_key(&name) {
        suffix += 1;
        name = format!("{stem}_{suffix}");
    }
    own.insert(name.clone(), 0);
    own.insert(stem.to_owned(), suffix);
    name
}

/// The values that are read from a field or put in one, with the field's name.
pub fn of_fields(module: &Module, function: &Function) -> FxHashMap<Inst, Box<str>> {
    let name = |whole: Type, index: u32| Some(module.types.as_struct(whole)?.fields[index as usize].name.clone());
    let name_at = |pointer| match function.definition(pointer)? {
        (Op::Field(index), &[whole]) => name(module.types.as_pointer(module.type_of(function, whole))?.pointee, index),
        _ => None,
    };
    let mut names = FxHashMap::default();
    for inst in function.walk() {
        match (function.insts[inst].op, function.operands(inst)) {
            (Op::Extract(index), &[whole]) => {
                names.extend(Some(inst).zip(name(module.type_of(function, whole), index)))
            }
            (Op::Load, &[pointer]) => names.extend(Some(inst).zip(name_at(pointer))),
            (Op::Store, &[pointer, value]) => names.extend(value.as_inst().zip(name_at(pointer))),
            (Op::Construct, parts) => {
                let ty = function.insts[inst].ty;
                names.extend(parts.iter().zip(0..).filter_map(|(part, index)| part.as_inst().zip(name(ty, index))));
            }
            _ => {}
        }
    }
    names
}
