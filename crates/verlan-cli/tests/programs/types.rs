//! Types. A value of any of them is the list of its scalars, and an `f64` holds each of those exactly.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Uint,
    Float,
    Bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Scalar(Kind),
    Vector(Kind, usize),
    /// With its rows and columns.
    Matrix(Kind, usize, usize),
    Array(Rc<Type>, usize),
    /// With its number.
    Struct(usize, Rc<[Type]>),
}

pub const NUMBERS: [Kind; 4] = [Kind::Int, Kind::Uint, Kind::Float, Kind::Float];
pub const UINT: Type = Type::Scalar(Kind::Uint);
pub const BOOL: Type = Type::Scalar(Kind::Bool);

impl Kind {
    /// An integer, wrapped into this kind's range.
    pub fn wrap(self, value: i64) -> f64 {
        if self == Kind::Int { (value as i32).into() } else { (value as u32).into() }
    }

    /// Bare literals have no fixed width in HLSL, so each states its type.
    pub fn literal(self, value: f64) -> String {
        match self {
            Kind::Int => format!("int({value})"),
            Kind::Uint => format!("{value}u"),
            Kind::Float => format!("({value:?}f)"),
            Kind::Bool => (value != 0.0).to_string(),
        }
    }
}

impl Type {
    /// The element of a scalar, vector or matrix.
    pub fn kind(&self) -> Option<Kind> {
        match *self {
            Type::Scalar(kind) | Type::Vector(kind, _) | Type::Matrix(kind, ..) => Some(kind),
            _ => None,
        }
    }

    pub fn with_kind(&self, kind: Kind) -> Type {
        match *self {
            Type::Vector(_, count) => Type::Vector(kind, count),
            Type::Matrix(_, rows, columns) => Type::Matrix(kind, rows, columns),
            _ => Type::Scalar(kind),
        }
    }

    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Scalar(_) => Vec::new(),
            &Type::Vector(kind, count) => vec![Type::Scalar(kind); count],
            &Type::Matrix(kind, rows, columns) => vec![Type::Vector(kind, columns); rows],
            Type::Array(element, count) => vec![Type::clone(element); *count],
            Type::Struct(_, fields) => fields.to_vec(),
        }
    }

    pub fn scalars(&self) -> Vec<Kind> {
        if let Type::Scalar(kind) = *self { vec![kind] } else { self.parts().iter().flat_map(Type::scalars).collect() }
    }

    pub fn size(&self) -> usize {
        match self {
            Type::Scalar(_) => 1,
            Type::Vector(_, count) => *count,
            Type::Matrix(_, rows, columns) => rows * columns,
            Type::Array(element, count) => element.size() * count,
            Type::Struct(_, fields) => fields.iter().map(Type::size).sum(),
        }
    }

    /// Whether fields, indices and swizzles can lead from this type to that one.
    pub fn reaches(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            _ if self == wanted => true,
            (Type::Vector(own, available), Type::Vector(kind, count)) => own == kind && count <= available,
            (Type::Array(element, _), _) => element.reaches(wanted),
            _ => self.parts().iter().any(|part| part.reaches(wanted)),
        }
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Array(element, count) => element.declare(&format!("{name}[{count}]")),
            _ => format!("{self} {name}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(kind) => out.write_str(["int", "uint", "float", "bool"][*kind as usize]),
            Type::Vector(kind, count) => write!(out, "{}{count}", Type::Scalar(*kind)),
            Type::Matrix(kind, rows, columns) => write!(out, "{}{rows}x{columns}", Type::Scalar(*kind)),
            Type::Array(element, count) => write!(out, "{element}[{count}]"),
            Type::Struct(number, _) => write!(out, "S{number}"),
        }
    }
}
