//! Interned types. A generic's value arguments are terms of the same kind, so one substitution serves both.

use verlan_base::options::MatrixOrder;
use verlan_base::{BinaryOp, Scalar, define_id};

define_id! {
    /// A type, or a compile-time integer. Equal types have equal ids.
    pub struct Ty
}
define_id!(pub struct DeclId);

/// The arguments of a declaration's generic parameters and of those around it, outermost first. Inside an interface,
/// `This` follows the interface's own parameters.
pub type Args<'a> = &'a [Ty];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclRef<'a> {
    pub decl: DeclId,
    pub args: Args<'a>,
}

/// After substituting concrete arguments, none of the variants from `Param` on remains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TyKind<'a> {
    /// Already reported; it converts to and from anything.
    Error,
    Void,
    Scalar(Scalar, Flavor),
    /// Element and count.
    Vector(Ty, Ty),
    /// Element, rows and columns.
    Matrix(Ty, Ty, Ty),
    /// Element and length.
    Array(Ty, Option<Ty>),
    Pointer(Ty, PointerKind),
    /// Also built-in types that the core library declares with `__intrinsic_type`.
    Struct(DeclRef<'a>),
    Enum(DeclRef<'a>),
    /// As a bound, or as the type of a value of any conforming type.
    Interface(DeclRef<'a>),
    /// `A & B`.
    Conjunction(Args<'a>),
    Tuple(Args<'a>),
    /// The arguments of a variadic parameter. A value of this type is laid out as a tuple.
    Pack(Args<'a>),
    String,
    /// Of an expression that takes its type from a conversion. It is never in a finished tree.
    Untyped(Untyped),
    /// A matrix, or an array or buffer of them, with its order. It is taken off where a declaration uses the type.
    Ordered(Ty, MatrixOrder),
    /// A `const` type, which only an HLSL template tells from the plain one. It is taken off as `Ordered` is.
    Const(Ty),
    Int(i64),
    /// An array length that is a specialisation constant.
    Specialized(DeclRef<'a>),

    Param(DeclId),
    /// In a template's pattern, an argument such as `Traits<T>::type`, from which nothing is deduced.
    Undeduced,
    /// An associated type or constant of an interface; the arguments end with the conforming type.
    Associated(DeclRef<'a>),
    Arithmetic(BinaryOp, Ty, Ty),
    /// The size of a type in bytes by the scalar layout, or its alignment.
    Extent {
        of: Ty,
        is_alignment: bool,
    },
    /// The element type of a scalar, vector or matrix.
    ElementOf(Ty),
    /// The shape of the first type with the second as its element.
    WithElement(Ty, Ty),
    /// One element of a pack, inside an `Expand`.
    Each(Ty),
    /// `pattern` once for each item of `pack`.
    Expand {
        pattern: Ty,
        pack: Ty,
    },
    PackQuery(PackQuery, Ty),
    PackBranch {
        pack: Ty,
        empty: Ty,
        otherwise: Ty,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PackQuery {
    Count,
    IsNonEmpty,
    First,
    Last,
    WithoutFirst,
    WithoutLast,
}

impl PackQuery {
    pub(crate) const ALL: [PackQuery; 6] =
        [Self::Count, Self::IsNonEmpty, Self::First, Self::Last, Self::WithoutFirst, Self::WithoutLast];

    pub(crate) fn name(self) -> &'static str {
        ["countof", "nonempty", "__first", "__last", "__trimFirst", "__trimLast"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Untyped {
    List,
    None,
    Null,
}

/// Tells apart scalar types that are stored alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    /// HLSL's `min16float` and its kin, where they are 32 bits wide.
    Minimum,
    /// HLSL's `half`, where it is 32 bits wide.
    Half,
    /// Slang's `intptr_t` and `uintptr_t`.
    Address,
    /// An HLSL literal with no suffix, which takes the type that its context needs.
    Literal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointerKind {
    pub space: AddressSpace,
    pub is_read_only: bool,
    /// One of the core library's data layouts, unless it is the default.
    pub layout: Option<Ty>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    #[default]
    Device,
    GroupShared,
}

impl Ty {
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const INT: Ty = Ty::scalar(Scalar::I32);
    pub const UINT: Ty = Ty::scalar(Scalar::U32);
    pub const FLOAT: Ty = Ty::scalar(Scalar::F32);
    pub const VOID: Ty = Ty(Scalar::ALL.len() as u32);
    pub const ERROR: Ty = Ty(Self::VOID.0 + 1);
    pub const STRING: Ty = Ty(Self::VOID.0 + 2);
    pub const LITERAL_INT: Ty = Ty(Self::VOID.0 + 3);
    pub const LITERAL_FLOAT: Ty = Ty(Self::VOID.0 + 4);
    pub(crate) const LIST: Ty = Ty(Self::VOID.0 + 5);
    pub(crate) const NONE: Ty = Ty(Self::VOID.0 + 6);
    pub(crate) const NULL: Ty = Ty(Self::VOID.0 + 7);

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty(scalar as u32)
    }
}
