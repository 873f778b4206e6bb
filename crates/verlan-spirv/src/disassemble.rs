//! SPIR-V as text, in the syntax that `spirv-as` reads.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use verlan_base::{Number, Scalar};

use crate::grammar::{Expected, GLSL_SET, Kind};
use crate::writer::{Id, words_to_string};

const HEADER_WORDS: usize = 5;

/// Prints a module, with readable names for the ids that have them.
pub fn disassemble(words: &[u32]) -> String {
    let Some((&[_, version, generator, bound, schema], body)) = words.split_first_chunk::<HEADER_WORDS>() else {
        return String::new();
    };
    let (major, minor) = (version >> 16 & 0xff, version >> 8 & 0xff);
    let mut out = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {generator}\n; Bound: {bound}\n; Schema: {schema}\n"
    );
    let mut listing = Listing::default();
    instructions(body).for_each(|(opcode, operands)| listing.learn(opcode, operands));
    instructions(body).for_each(|(opcode, operands)| listing.print(opcode, operands, &mut out));
    out
}

pub fn instructions(mut words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    std::iter::from_fn(move || {
        let first = *words.first()?;
        let (whole, rest) = words.split_at_checked((first >> 16).max(1) as usize)?;
        words = rest;
        Some((first & 0xffff, &whole[1..]))
    })
}

#[derive(Default)]
struct Listing {
    names: FxHashMap<Id, String>,
    taken: FxHashSet<String>,
    /// Of scalar types, and of the values that have one.
    scalars: FxHashMap<Id, Scalar>,
    glsl: Option<Id>,
}

impl Listing {
    fn name_of(&self, id: Id) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn suggest(&mut self, id: Id, name: &str) {
        if self.names.contains_key(&id) || name.is_empty() {
            return;
        }
        let mut name: String = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        self.names.insert(id, name);
    }

    fn learn(&mut self, opcode: u32, operands: &[u32]) {
        let has_type = Kind::Opcode.by_value(opcode).is_some_and(|entry| entry.has_operand(Kind::IdResultType));
        if let (true, &[ty, id, ..]) = (has_type, operands)
            && let Some(&scalar) = self.scalars.get(&ty)
        {
            self.scalars.insert(id, scalar);
        }
        let mut scalar = |id, scalar: Scalar| {
            self.scalars.insert(id, scalar);
            (id, scalar.name().to_owned())
        };
        let (id, name) = match (Op::from_u32(opcode), operands) {
            (Some(Op::Name), &[id, ref text @ ..]) => (id, words_to_string(text)),
            (Some(Op::ExtInstImport), &[id, ref text @ ..]) if words_to_string(text) == GLSL_SET => {
                self.glsl = Some(id);
                (id, "glsl450".into())
            }
            (Some(Op::TypeVoid), &[id]) => (id, "void".into()),
            (Some(Op::TypeBool), &[id]) => (id, "bool".into()),
            (Some(Op::TypeInt), &[id, bits @ (8 | 16 | 32 | 64), signed]) => {
                scalar(id, Scalar::integer(bits, signed != 0))
            }
            (Some(Op::TypeFloat), &[id, 16]) => scalar(id, Scalar::F16),
            (Some(Op::TypeFloat), &[id, 32]) => scalar(id, Scalar::F32),
            (Some(Op::TypeFloat), &[id, 64]) => scalar(id, Scalar::F64),
            (Some(Op::TypeVector), &[id, element, count]) => (id, format!("v{count}{}", self.name_of(element))),
            (Some(Op::TypeMatrix), &[id, column, count]) => (id, format!("mat{count}{}", self.name_of(column))),
            (Some(Op::TypePointer), &[id, class, pointee]) => {
                (id, format!("ptr_{}_{}", enumerant(Kind::StorageClass, class), self.name_of(pointee)))
            }
            (Some(Op::ConstantTrue), &[_, id]) => (id, "true".into()),
            (Some(Op::ConstantFalse), &[_, id]) => (id, "false".into()),
            (Some(Op::Constant), &[ty, id, ref literal @ ..]) => {
                (id, format!("{}_{}", self.name_of(ty), self.number(ty, literal).0.replace('-', "n")))
            }
            _ => return,
        };
        self.suggest(id, &name);
    }

    /// The literal at the start of `words`, whose type is that of `typed`, and how many words it takes.
    fn number(&self, typed: Id, words: &[u32]) -> (String, usize) {
        let scalar = self.scalars.get(&typed).copied().unwrap_or(Scalar::U32);
        let length = (scalar.bits().div_ceil(32) as usize).min(words.len());
        let bits = words[..length].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
        let number = Number { scalar, bits: bits & (u64::MAX >> (64 - scalar.bits())) };
        let value = number.to_float();
        let text = match scalar {
            _ if !scalar.is_float() => number.to_int().to_string(),
            _ if !value.is_finite() => {
                let (sign, fraction) =
                    (if value.is_sign_negative() { "-" } else { "" }, if value.is_nan() { ".8" } else { "" });
                format!("{sign}0x1{fraction}p+{}", [16, 128, 1024][scalar.bits() as usize / 32])
            }
            Scalar::F64 => format!("{value:?}"),
            _ => format!("{:?}", value as f32),
        };
        (text.trim_end_matches(".0").to_owned(), length)
    }

    fn print(&self, opcode: u32, operands: &[u32], out: &mut String) {
        let mut expected = Expected::of(opcode);
        let (mut result, mut line, mut rest) = (String::new(), enumerant(Kind::Opcode, opcode), operands);
        while let Some(&word) = rest.first() {
            let kind = expected.take().unwrap_or(Kind::LiteralInteger);
            let (text, length) = match kind {
                Kind::IdResult => {
                    result = format!("%{} =", self.name_of(word));
                    rest = &rest[1..];
                    continue;
                }
                _ if kind.is_id() => (format!("%{}", self.name_of(word)), 1),
                Kind::LiteralString => {
                    let length = rest.iter().position(|word| word >> 24 == 0).map_or(rest.len(), |last| last + 1);
                    (format!("\"{}\"", words_to_string(rest).replace('\\', "\\\\").replace('"', "\\\"")), length)
                }
                Kind::LiteralContextDependentNumber if rest.len() + 2 == operands.len() => {
                    self.number(operands[0], rest)
                }
                Kind::LiteralInteger if opcode == Op::Switch as u32 => self.number(operands[0], rest),
                Kind::LiteralExtInstInteger if self.glsl == operands.get(2).copied() => {
                    (enumerant(Kind::Glsl450, word), 1)
                }
                Kind::LiteralSpecConstantOpInteger => {
                    expected = Expected::of(word);
                    _ = (expected.take(), expected.take());
                    (enumerant(Kind::Opcode, word).trim_start_matches("Op").to_owned(), 1)
                }
                _ => {
                    expected.follow(kind, word);
                    (enumerant(kind, word), 1)
                }
            };
            line.push(' ');
            line.push_str(&text);
            rest = &rest[length..];
        }
        let gap = if opcode == Op::Function as u32 { "\n" } else { "" };
        _ = writeln!(out, "{gap}{result:>14} {line}");
    }
}

/// The name of an enumerant, the names of the bits of a mask, or else the number.
pub fn enumerant(kind: Kind, value: u32) -> String {
    let entries: Vec<_> = kind.parts(value).collect();
    if entries.is_empty() || entries.iter().fold(0, |all, entry| all | entry.value) != value {
        return value.to_string();
    }
    entries.iter().map(|entry| entry.name()).collect::<Vec<_>>().join("|")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::writer::Section;

    #[test]
    fn operands_are_printed_by_their_kind() {
        let mut module = Section { words: vec![spirv::MAGIC_NUMBER, 0x0001_0500, 0, 9, 0], overflowed: false };
        module.push_text(Op::Name, &[4], "a \"b\"");
        module.push(Op::TypeFloat, &[1, 32]);
        module.push(Op::TypeInt, &[2, 64, 1]);
        module.push(Op::Constant, &[1, 3, (-1.5f32).to_bits()]);
        module.push(Op::Constant, &[2, 4, u32::MAX, u32::MAX]);
        module.push(Op::Store, &[5, 3, 3, 16]);
        module.push(Op::Switch, &[4, 6, 0, 1, 7]);
        let text = disassemble(&module.words);
        let lines: Vec<&str> = text.lines().skip(HEADER_WORDS).map(str::trim).collect();
        let expected = [
            r#"OpName %a__b_ "a \"b\"""#,
            "%float = OpTypeFloat 32",
            "%int64_t = OpTypeInt 64 1",
            "%float_n1_5 = OpConstant %float -1.5",
            "%a__b_ = OpConstant %int64_t -1",
            "OpStore %5 %float_n1_5 Volatile|Aligned 16",
            "OpSwitch %a__b_ %6 4294967296 %7",
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn a_cut_module_prints_as_far_as_it_goes() {
        assert_eq!(disassemble(&[spirv::MAGIC_NUMBER]), "");
        assert_eq!(disassemble(&[spirv::MAGIC_NUMBER, 0, 0, 1, 0, 9 << 16, 1]).lines().count(), HEADER_WORDS);
    }
}
