//! Where each scalar of a value is in a buffer, worked out without the compiler. All are of one word.

use crate::types::{Kind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Std140,
    Std430,
    Scalar,
    /// Direct3D's constant buffers.
    Direct3d,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub rules: Rules,
    pub is_row_major: bool,
}

/// In words.
struct Placement {
    offsets: Vec<usize>,
    size: usize,
    alignment: usize,
}

const REGISTER: usize = 4;

impl Layout {
    /// A value as a test's directives write it, with `_` for padding.
    pub fn words(self, ty: &Type, value: &[f64]) -> String {
        let Placement { offsets, size, .. } = self.place(ty);
        let mut words = vec!["u32 _".to_string(); size];
        for ((offset, kind), number) in offsets.into_iter().zip(ty.scalars()).zip(value) {
            let name = match kind {
                Kind::Int => "i32",
                Kind::Float => "f32",
                _ => "u32",
            };
            words[offset] = format!("{name} {number}");
        }
        words.join(" ")
    }

    fn place(self, ty: &Type) -> Placement {
        match *ty {
            Type::Scalar(_) | Type::Vector(..) => {
                let (size, is_aligned) = (ty.size(), matches!(self.rules, Rules::Std140 | Rules::Std430));
                Placement {
                    offsets: (0..size).collect(),
                    size,
                    alignment: if is_aligned { size.next_power_of_two() } else { 1 },
                }
            }
            Type::Matrix(kind, rows, columns) if !self.is_row_major => {
                let stored = self.place_parts(&Type::Matrix(kind, columns, rows));
                let offsets =
                    (0..rows * columns).map(|at| stored.offsets[at % columns * rows + at / columns]).collect();
                Placement { offsets, ..stored }
            }
            _ => self.place_parts(ty),
        }
    }

    fn place_parts(self, ty: &Type) -> Placement {
        let least = if matches!(self.rules, Rules::Std140 | Rules::Direct3d) { REGISTER } else { 1 };
        let mut whole = Placement { offsets: Vec::new(), size: 0, alignment: least };
        for part in ty.parts() {
            let part = self.place(&part);
            let straddles = self.rules == Rules::Direct3d && whole.size % REGISTER + part.size > REGISTER;
            let is_element = !matches!(ty, Type::Struct(..));
            let start =
                whole.size.next_multiple_of(part.alignment.max(if is_element || straddles { least } else { 1 }));
            whole.offsets.extend(part.offsets.iter().map(|offset| start + offset));
            (whole.size, whole.alignment) = (start + part.size, whole.alignment.max(part.alignment));
        }
        if self.rules != Rules::Direct3d {
            whole.size = whole.size.next_multiple_of(whole.alignment);
        }
        whole
    }
}
