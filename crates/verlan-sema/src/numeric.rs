//! Scalars, vectors and matrices as an element and a shape, including generic parameters that stand for them.

use verlan_base::Scalar;

use crate::Checker;
use crate::ty::{Flavor, Ty, TyKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeric {
    pub element: Ty,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    Vector(Ty),
    Matrix(Ty, Ty),
    /// Whatever shape this generic parameter has.
    Like(Ty),
}

/// What one of the core library's built-in interfaces accepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    /// A bit for each [`Scalar`].
    scalars: u16,
    /// Vectors and matrices of them too.
    pub any_shape: bool,
}

const BOOL: u16 = 1;
const INTEGERS: u16 = 0b1_1111_1110;
const SIGNED: u16 = 0b0_1010_1010;
const FLOATS: u16 = 0b1110_0000_0000;

impl Class {
    fn from_name(name: &str) -> Option<Class> {
        let (scalars, any_shape) = match name.strip_prefix("__")? {
            "BuiltinType" => (BOOL | INTEGERS | FLOATS, false),
            "BuiltinArithmeticType" => (INTEGERS | FLOATS, false),
            "BuiltinSignedArithmeticType" => (SIGNED | FLOATS, false),
            "BuiltinRealType" | "BuiltinFloatingPointType" => (FLOATS, false),
            "BuiltinIntegerType" => (INTEGERS, false),
            "BuiltinInt64Type" => (1 << Scalar::I64 as u16 | 1 << Scalar::U64 as u16, false),
            "BuiltinLogicalType" => (BOOL | INTEGERS, false),
            "Numeric" => (BOOL | INTEGERS | FLOATS, true),
            "Arithmetic" => (INTEGERS | FLOATS, true),
            "Integral" => (INTEGERS, true),
            "Floating" => (FLOATS, true),
            _ => return None,
        };
        Some(Class { scalars, any_shape })
    }

    fn of(scalar: Scalar) -> Class {
        Class { scalars: 1 << scalar as u16, any_shape: false }
    }

    pub fn accepts(self, scalar: Scalar) -> bool {
        self.scalars & Class::of(scalar).scalars != 0
    }

    pub fn is_float(self) -> bool {
        self.scalars & !FLOATS == 0
    }

    fn includes(self, other: Class) -> bool {
        other.scalars & !self.scalars == 0 && (self.any_shape || !other.any_shape)
    }
}

/// The built-in interfaces that a scalar conforms to directly.
pub(crate) fn scalar_interfaces(scalar: Scalar) -> &'static [&'static str] {
    match scalar {
        Scalar::Bool => &["__BuiltinLogicalType"],
        _ if scalar.is_float() => &["__BuiltinFloatingPointType", "__BuiltinRealType", "__BuiltinSignedArithmeticType"],
        _ if scalar.is_signed_integer() => {
            &["__BuiltinIntegerType", "__BuiltinLogicalType", "__BuiltinSignedArithmeticType"]
        }
        _ => &["__BuiltinIntegerType", "__BuiltinLogicalType"],
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn numeric(&mut self, ty: Ty) -> Option<Numeric> {
        let (element, shape) = match self.kind(ty) {
            TyKind::Scalar(..) | TyKind::ElementOf(_) => (ty, Shape::Scalar),
            TyKind::Vector(element, count) => (element, Shape::Vector(count)),
            TyKind::Matrix(element, rows, columns) => (element, Shape::Matrix(rows, columns)),
            TyKind::WithElement(like, element) => (element, Shape::Like(like)),
            _ if self.is_opaque_param(ty) => match self.class_of_param(ty)?.any_shape {
                true => (self.intern(TyKind::ElementOf(ty)), Shape::Like(ty)),
                false => (ty, Shape::Scalar),
            },
            _ => return None,
        };
        Some(Numeric { element, shape })
    }

    pub(crate) fn shaped(&mut self, element: Ty, shape: Shape) -> Ty {
        match shape {
            Shape::Scalar => element,
            Shape::Vector(count) => self.intern(TyKind::Vector(element, count)),
            Shape::Matrix(rows, columns) => self.intern(TyKind::Matrix(element, rows, columns)),
            Shape::Like(like) if self.kind(element) == TyKind::ElementOf(like) => like,
            Shape::Like(like) => self.intern(TyKind::WithElement(like, element)),
        }
    }

    pub(crate) fn element_of(&mut self, ty: Ty) -> Ty {
        match self.numeric(ty) {
            Some(numeric) => numeric.element,
            None if self.is_opaque_param(ty) => self.intern(TyKind::ElementOf(ty)),
            None => ty,
        }
    }

    pub(crate) fn with_element(&mut self, ty: Ty, element: Ty) -> Ty {
        let unknown = if self.is_opaque_param(ty) { Shape::Like(ty) } else { Shape::Scalar };
        let shape = self.numeric(ty).map_or(unknown, |numeric| numeric.shape);
        self.shaped(element, shape)
    }

    /// Whether only its constraints say anything about this type.
    pub(crate) fn is_opaque_param(&self, ty: Ty) -> bool {
        matches!(
            self.kind(ty),
            TyKind::Param(_)
                | TyKind::Associated(_)
                | TyKind::Each(_)
                | TyKind::PackQuery(..)
                | TyKind::PackBranch { .. }
        )
    }

    /// How many elements a shape has, if that is known.
    pub(crate) fn element_count(&self, shape: Shape) -> Option<i64> {
        match shape {
            Shape::Scalar => Some(1),
            Shape::Vector(count) => self.as_int(count),
            Shape::Matrix(rows, columns) => Some(self.as_int(rows)? * self.as_int(columns)?),
            Shape::Like(_) => None,
        }
    }

    pub(crate) fn class_of_interface(&self, interface: Ty) -> Option<Class> {
        match self.kind(interface) {
            TyKind::Interface(it) if self.is_core(it.decl) => Class::from_name(self.name(it.decl)),
            _ => None,
        }
    }

    fn class_of_param(&mut self, ty: Ty) -> Option<Class> {
        let narrowest = |checker: &Self, bounds: &[Ty]| {
            let classes = bounds.iter().filter_map(|&bound| checker.class_of_interface(bound));
            classes.reduce(|a, b| Class { scalars: a.scalars & b.scalars, any_shape: a.any_shape && b.any_shape })
        };
        // The direct bounds nearly always settle it, without loading their bases.
        let bounds = self.declared_bounds(ty);
        narrowest(self, &bounds).or_else(|| {
            let all = self.supertypes(ty);
            narrowest(self, all)
        })
    }

    /// The scalars that an element type can be.
    pub(crate) fn class_of_element(&mut self, element: Ty) -> Option<Class> {
        match self.kind(element) {
            TyKind::Scalar(scalar, _) => Some(Class::of(scalar)),
            TyKind::ElementOf(of) => {
                let scalars = self.class_of_param(of).map_or(BOOL | INTEGERS | FLOATS, |class| class.scalars);
                Some(Class { scalars, any_shape: false })
            }
            _ if self.is_opaque_param(element) => self.class_of_param(element),
            _ => None,
        }
    }

    pub(crate) fn is_in_class(&mut self, ty: Ty, class: Class) -> bool {
        self.numeric(ty).is_some_and(|numeric| {
            (class.any_shape || numeric.shape == Shape::Scalar)
                && self.class_of_element(numeric.element).is_some_and(|own| class.includes(own))
        })
    }

    /// The type that two elements convert to when an operator combines them.
    pub(crate) fn common_element(&self, a: Ty, b: Ty) -> Option<Ty> {
        let (TyKind::Scalar(first, first_flavor), TyKind::Scalar(second, second_flavor)) = (self.kind(a), self.kind(b))
        else {
            // A generic element absorbs a concrete one, so that `x * 2` stays in the type of `x`.
            return match (self.as_scalar(a), self.as_scalar(b)) {
                (Some(_), _) => Some(b),
                (_, Some(_)) => Some(a),
                _ => (a == b).then_some(a),
            };
        };
        if self.cx.rules.is_hlsl()
            && let Some(common) = self.hlsl_common_element((first, first_flavor), (second, second_flavor))
        {
            return Some(common);
        }
        let rank = |scalar: Scalar, flavor: Flavor| {
            let family = u8::from(scalar != Scalar::Bool) + u8::from(scalar.is_float());
            let width = match flavor {
                Flavor::Literal => 0,
                Flavor::Minimum => 15,
                Flavor::Half => 16,
                Flavor::Plain | Flavor::Address => scalar.bits(),
            };
            (family, width, !scalar.is_signed_integer())
        };
        let winner = if rank(first, first_flavor) >= rank(second, second_flavor) { a } else { b };
        let both_literal = first_flavor == Flavor::Literal && second_flavor == Flavor::Literal;
        Some(if both_literal { winner } else { self.settled_element(winner) })
    }

    fn settled_element(&self, element: Ty) -> Ty {
        match self.kind(element) {
            TyKind::Scalar(scalar, Flavor::Literal) => Ty::scalar(scalar),
            _ => element,
        }
    }

    /// The type of a literal where nothing else decides it; any other type is unchanged.
    pub(crate) fn settled(&mut self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TyKind::Vector(element @ (Ty::LITERAL_INT | Ty::LITERAL_FLOAT), count) => {
                self.intern(TyKind::Vector(self.settled_element(element), count))
            }
            TyKind::Pack(items) => {
                let items: Vec<Ty> = items.iter().map(|&item| self.settled(item)).collect();
                self.pack_of(&items)
            }
            _ => self.settled_element(ty),
        }
    }

    /// The shape that two operands convert to.
    pub(crate) fn common_shape(&mut self, a: Shape, b: Shape) -> Option<Shape> {
        let (first, second) = (self.element_count(a), self.element_count(b));
        let smaller = |checker: &Self, x: Ty, y: Ty| Some(if checker.as_int(x)? <= checker.as_int(y)? { x } else { y });
        match (a, b) {
            _ if a == b => Some(a),
            (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
            _ if first == Some(1) => Some(b),
            _ if second == Some(1) => Some(a),
            _ if !self.cx.rules.truncation => None,
            (Shape::Vector(x), Shape::Vector(y)) => smaller(self, x, y).map(Shape::Vector),
            (Shape::Matrix(r, c), Shape::Matrix(s, d)) => {
                Some(Shape::Matrix(smaller(self, r, s)?, smaller(self, c, d)?))
            }
            _ => Some(if first? <= second? { a } else { b }),
        }
    }

    /// The type that both convert to, if they are numeric or the same.
    pub(crate) fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if a == b {
            return Some(a);
        }
        let (a, b) = (self.numeric(a)?, self.numeric(b)?);
        let element = self.common_element(a.element, b.element)?;
        let shape = self.common_shape(a.shape, b.shape)?;
        Some(self.shaped(element, shape))
    }
}
