//! What each id of a finished module is.

use spirv::Op;

use crate::disassemble::{enumerant, instructions};
use crate::grammar::Kind;
use crate::writer::{Id, Writer};

/// The opcode and the operands of the instruction that defines each id. An opcode that the grammar lacks defines none.
pub struct Definitions<'w>(Vec<Option<(Op, &'w [u32])>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Bool,
    Float,
    Signed,
    Unsigned,
}

/// A scalar or a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numbers {
    pub element: Element,
    pub bits: u32,
    pub count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form<'w> {
    Void,
    Numbers(Numbers),
    /// The type of a column, and how many there are.
    Matrix(Id, u32),
    /// The type of an element, and how many there are if that is known.
    Array(Id, Option<u32>),
    Struct(&'w [Id]),
    /// A storage class and a pointee.
    Pointer(u32, Id),
    /// An image, a sampler or the like.
    Opaque,
    /// No rule is applied to it, as to a cooperative matrix.
    Unknown,
}

impl<'w> Definitions<'w> {
    pub fn of(out: &'w Writer) -> Self {
        let mut all = vec![None; out.bound() as usize];
        for section in [&out.imports, &out.strings, &out.declarations, &out.functions] {
            for (opcode, words) in instructions(&section.words) {
                let kinds = Kind::Opcode.by_value(opcode).map_or(&[][..], |entry| entry.operands());
                let result = kinds.iter().position(|kind| kind.0 == Kind::IdResult).and_then(|at| words.get(at));
                if let Some(slot) = result.and_then(|&id| all.get_mut(id as usize)) {
                    *slot = Op::from_u32(opcode).map(|op| (op, words));
                }
            }
        }
        Definitions(all)
    }

    pub fn instruction(&self, id: Id) -> Option<(Op, &'w [u32])> {
        *self.0.get(id as usize)?
    }

    fn opcode_name(&self, id: Id) -> Option<&'static str> {
        Some(Kind::Opcode.by_value(self.instruction(id)?.0 as u32)?.name())
    }

    pub fn is_type(&self, id: Id) -> bool {
        self.opcode_name(id).is_none_or(|name| name.starts_with("OpType"))
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.opcode_name(id).is_none_or(|name| name.contains("Constant") || name == "OpUndef")
    }

    pub fn is_value(&self, id: Id) -> bool {
        let ty = self.type_of(id);
        self.instruction(id).is_none() || (ty != 0 && self.form(ty) != Form::Void)
    }

    /// Zero if it has none, or that is not known.
    pub fn type_of(&self, id: Id) -> Id {
        let is_typed = |op: Op| Kind::Opcode.by_value(op as u32).is_some_and(|it| it.has_operand(Kind::IdResultType));
        self.instruction(id).filter(|&(op, _)| is_typed(op)).map_or(0, |(_, words)| words[0])
    }

    /// The low word of a constant.
    pub fn integer(&self, id: Id) -> Option<u32> {
        match self.instruction(id)? {
            (Op::Constant, &[_, _, value, ..]) => Some(value),
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    pub fn form(&self, ty: Id) -> Form<'w> {
        use Op::*;
        let scalar = |element, bits| Form::Numbers(Numbers { element, bits, count: 1 });
        let Some((op, [_, operands @ ..])) = self.instruction(ty) else { return Form::Unknown };
        match (op, operands) {
            (TypeVoid, _) => Form::Void,
            (TypeBool, _) => scalar(Element::Bool, 1),
            (TypeFloat, &[bits, ..]) => scalar(Element::Float, bits),
            (TypeInt, &[bits, 0]) => scalar(Element::Unsigned, bits),
            (TypeInt, &[bits, _]) => scalar(Element::Signed, bits),
            (TypeVector, &[element, count]) if element < ty => {
                self.numbers(element).map_or(Form::Unknown, |numbers| Form::Numbers(Numbers { count, ..numbers }))
            }
            (TypeMatrix, &[column, count]) => Form::Matrix(column, count),
            (TypeArray, &[element, length]) => Form::Array(element, self.integer(length)),
            (TypeRuntimeArray, &[element]) => Form::Array(element, None),
            (TypeStruct, members) => Form::Struct(members),
            (TypePointer, &[class, pointee]) => Form::Pointer(class, pointee),
            (TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR | TypeRayQueryKHR, _) => {
                Form::Opaque
            }
            _ => Form::Unknown,
        }
    }

    pub fn numbers(&self, ty: Id) -> Option<Numbers> {
        if let Form::Numbers(numbers) = self.form(ty) { Some(numbers) } else { None }
    }

    /// The first operand of a type's instruction: a vector's element, a matrix's column, a sampled image's image.
    pub fn inner(&self, ty: Id) -> Id {
        self.instruction(ty).and_then(|(_, words)| words.get(1).copied()).unwrap_or(0)
    }

    /// The scalar type of a scalar, vector or matrix, or else zero.
    pub fn scalar_of(&self, ty: Id) -> Id {
        match self.form(ty) {
            Form::Numbers(Numbers { count: 1, .. }) => ty,
            Form::Numbers(_) => self.inner(ty),
            Form::Matrix(column, _) => self.inner(column),
            _ => 0,
        }
    }

    /// A type as the source would write it, as far as it can.
    pub fn name(&self, ty: Id) -> String {
        match self.form(ty) {
            Form::Void => "void".into(),
            Form::Numbers(Numbers { element, bits, count }) => {
                let stem = ["bool", "float", "int", "uint"][element as usize];
                let width = if matches!(bits, 1 | 32) { String::new() } else { format!("{bits}_t") };
                if count == 1 { format!("{stem}{width}") } else { format!("{stem}{width}{count}") }
            }
            Form::Matrix(column, count) => {
                format!("{}{count}x{}", self.name(self.inner(column)), self.numbers(column).map_or(0, |it| it.count))
            }
            Form::Array(element, Some(length)) => format!("{}[{length}]", self.name(element)),
            Form::Array(element, None) => format!("{}[]", self.name(element)),
            Form::Pointer(class, pointee) if pointee < ty => {
                format!("{} {}*", enumerant(Kind::StorageClass, class), self.name(pointee))
            }
            _ => self.opcode_name(ty).unwrap_or("?").into(),
        }
    }
}
