//! The SPIR-V grammar: every opcode and enumerant, with its operands and what it requires.

use smallvec::SmallVec;

mod tables {
    #![allow(dead_code, reason = "the tables cover the whole grammar")]
    use super::{Count, Entry, Range};
    include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
}

pub use tables::Kind;
use tables::{BY_NAME, CAPABILITIES, ENTRIES, EXTENSIONS, GROUPS, OPERANDS, TEXT};

pub const GLSL_SET: &str = "GLSL.std.450";

/// The other instruction sets with a meaning, and how many functions each has.
pub const VENDORS_SETS: [(&str, u32); 4] = [
    ("SPV_AMD_gcn_shader", 3),
    ("SPV_AMD_shader_ballot", 4),
    ("SPV_AMD_shader_explicit_vertex_parameter", 1),
    ("SPV_AMD_shader_trinary_minmax", 9),
];

/// A start and a length in one of the tables.
#[derive(Clone, Copy, Debug)]
struct Range(u16, u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    ZeroOrOne,
    ZeroOrMore,
}

/// An opcode, an enumerant or one bit of a mask.
#[derive(Debug)]
pub struct Entry {
    pub value: u32,
    name: Range,
    operands: Range,
    capabilities: Range,
    extensions: Range,
}

impl Range {
    fn indices(self) -> std::ops::Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }
}

impl Entry {
    pub fn name(&self) -> &'static str {
        &TEXT[self.name.indices()]
    }

    pub fn operands(&self) -> &'static [(Kind, Count)] {
        &OPERANDS[self.operands.indices()]
    }

    /// Any one of them enables this. For a capability, they are those that it implies.
    pub fn capabilities(&self) -> &'static [u32] {
        &CAPABILITIES[self.capabilities.indices()]
    }

    /// Any one of them enables this.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        EXTENSIONS[self.extensions.indices()].iter().map(|range| &TEXT[range.indices()])
    }

    pub fn has_operand(&self, kind: Kind) -> bool {
        self.operands().iter().any(|operand| operand.0 == kind)
    }
}

impl Kind {
    pub fn is_mask(self) -> bool {
        GROUPS[self as usize].1
    }

    pub fn has_names(self) -> bool {
        GROUPS[self as usize].0.1 > 0
    }

    pub fn is_id(self) -> bool {
        matches!(self, Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics | Kind::IdResult | Kind::IdResultType)
    }

    pub fn by_value(self, value: u32) -> Option<&'static Entry> {
        let entries = &ENTRIES[GROUPS[self as usize].0.indices()];
        entries.binary_search_by_key(&value, |entry| entry.value).ok().map(|index| &entries[index])
    }

    /// The entry for an enumerant, or one for each bit of a mask from the lowest.
    pub fn parts(self, value: u32) -> impl Iterator<Item = &'static Entry> {
        let mut rest = Some(value);
        let values = std::iter::from_fn(move || {
            let value = rest?;
            let part = if self.is_mask() { value & value.wrapping_neg() } else { value };
            rest = Some(value ^ part).filter(|&rest| rest != 0);
            Some(part)
        });
        values.filter_map(move |value| self.by_value(value))
    }

    /// A name keeps its meaning when its extension is promoted, so another vendor's suffix is accepted.
    pub fn by_name(self, name: &str) -> Option<&'static Entry> {
        const SUFFIXES: [&str; 5] = ["KHR", "EXT", "NV", "GOOGLE", ""];
        self.by_exact_name(name).or_else(|| {
            let stem = SUFFIXES[..4].iter().find_map(|suffix| name.strip_suffix(suffix))?;
            SUFFIXES.iter().find_map(|suffix| self.by_exact_name(&format!("{stem}{suffix}")))
        })
    }

    fn by_exact_name(self, name: &str) -> Option<&'static Entry> {
        let order = &BY_NAME[GROUPS[self as usize].0.indices()];
        let found = order.binary_search_by_key(&name, |&index| ENTRIES[usize::from(index)].name()).ok()?;
        Some(&ENTRIES[usize::from(order[found])])
    }
}

pub fn is_known_extension(name: &str) -> bool {
    // This one adds no enumerant, so the tables do not have it.
    name == "SPV_KHR_non_semantic_info" || EXTENSIONS.iter().any(|range| TEXT[range.indices()] == *name)
}

/// The operands that an instruction has yet to be given.
pub struct Expected {
    /// The next is last.
    stack: SmallVec<[(Kind, Count); 12]>,
}

impl Expected {
    /// An opcode that the grammar lacks takes anything.
    pub fn of(opcode: u32) -> Expected {
        let mut expected = Expected { stack: SmallVec::new() };
        match Kind::Opcode.by_value(opcode) {
            Some(entry) => expected.stack.extend(entry.operands().iter().rev().copied()),
            None => expected.accept_anything(),
        }
        expected
    }

    /// From here on nothing is known: each operand is written as it is given.
    pub fn accept_anything(&mut self) {
        self.replace(&[(Kind::LiteralContextDependentNumber, Count::ZeroOrMore)]);
    }

    pub fn replace(&mut self, operands: &[(Kind, Count)]) {
        self.stack = operands.iter().rev().copied().collect();
    }

    /// The kind of the next operand, or `None` if there can be no more.
    pub fn take(&mut self) -> Option<Kind> {
        let (kind, count) = self.stack.pop()?;
        if count == Count::ZeroOrMore {
            self.stack.push((kind, count));
        }
        let (first, second) = match kind {
            Kind::PairLiteralIntegerIdRef => (Kind::LiteralInteger, Kind::IdRef),
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Kind::LiteralInteger),
            Kind::PairIdRefIdRef => (Kind::IdRef, Kind::IdRef),
            Kind::LiteralContextDependentNumber | Kind::LiteralSpecConstantOpInteger => {
                self.accept_anything();
                return Some(kind);
            }
            _ => return Some(kind),
        };
        self.stack.push((second, Count::One));
        Some(first)
    }

    /// Expects the parameters of the enumerant or mask just taken.
    pub fn follow(&mut self, kind: Kind, value: u32) {
        if !kind.has_names() {
            return;
        }
        if !kind.is_mask() && kind.by_value(value).is_none() {
            return self.accept_anything();
        }
        let start = self.stack.len();
        self.stack.extend(kind.parts(value).flat_map(|entry| entry.operands()).copied());
        self.stack[start..].reverse();
    }

    /// The first operand that is required and has not been taken.
    pub fn missing(&self) -> Option<Kind> {
        self.stack.iter().rev().find(|operand| operand.1 == Count::One).map(|operand| operand.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_their_older_spellings_are_found() {
        let value = |kind: Kind, name| kind.by_name(name).map(|entry| entry.value);
        assert_eq!(value(Kind::Opcode, "OpFAdd"), Some(spirv::Op::FAdd as u32));
        assert_eq!(value(Kind::Opcode, "OpSDotKHR"), Some(spirv::Op::SDot as u32));
        assert_eq!(value(Kind::ImageOperands, "ConstOffset"), Some(8));
        assert_eq!(value(Kind::Dim, "2D"), Some(1));
        assert_eq!(value(Kind::CooperativeMatrixOperands, "MatrixBSignedComponentsKHR"), Some(2));
        assert_eq!(value(Kind::Opcode, "OpFAddd"), None);
    }

    #[test]
    fn a_mask_brings_the_parameters_of_each_bit() {
        let mut expected = Expected::of(spirv::Op::ImageSampleExplicitLod as u32);
        let kinds: Vec<_> = (0..5).filter_map(|_| expected.take()).collect();
        assert_eq!(kinds[4], Kind::ImageOperands);
        expected.follow(Kind::ImageOperands, (spirv::ImageOperands::GRAD | spirv::ImageOperands::OFFSET).bits());
        assert_eq!(std::iter::from_fn(|| expected.take()).count(), 3);
    }
}
