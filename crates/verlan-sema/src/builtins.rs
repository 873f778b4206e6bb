//! The names that the checker defines itself: built-in types, and operators that look like functions.

use verlan_base::Attr;
use verlan_base::options::MatrixOrder;
use verlan_base::{Code, Scalar, Span};
use verlan_syntax::ast;

use crate::autodiff::Direction;
use crate::entity::Entity;
use crate::tree::{Expr, ExprKind};
use crate::ty::{Flavor, PackQuery, Ty, TyKind};
use crate::{Checker, codes};

/// The most elements that an array may have, counting those of nested arrays.
const ARRAY_LENGTH_LIMIT: i64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinType {
    Vector,
    Matrix,
    Array,
    Pointer,
    Tuple,
    ElementOf,
    WithElement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinFunction {
    SizeOf,
    AlignOf,
    CountOf,
    DeclType,
    Pack(PackQuery),
    PackBranch,
    AddressOf,
    Derivative(Direction),
    /// `__convert<T>`.
    Convert(Option<Ty>),
}

impl<'a> Checker<'a> {
    pub(crate) fn builtin(&mut self, name: &str, span: Span) -> Option<Entity<'a>> {
        let is_slang = !self.cx.rules.is_hlsl();
        let untyped = |ty: Ty| Entity::Value(Expr { kind: ExprKind::Zero, ty, span });
        Some(match name {
            "void" => Entity::Type(Ty::VOID),
            "string" | "String" | "NativeString" => Entity::Type(Ty::STRING),
            "vector" => Entity::BuiltinType(BuiltinType::Vector),
            "matrix" => Entity::BuiltinType(BuiltinType::Matrix),
            "Array" if is_slang => Entity::BuiltinType(BuiltinType::Array),
            "Ptr" | "ImmutablePtr" if is_slang => Entity::BuiltinType(BuiltinType::Pointer),
            "Tuple" if is_slang => Entity::BuiltinType(BuiltinType::Tuple),
            "__ElementOf" => Entity::BuiltinType(BuiltinType::ElementOf),
            "__WithElement" => Entity::BuiltinType(BuiltinType::WithElement),
            "sizeof" => Entity::BuiltinFunction(BuiltinFunction::SizeOf),
            "alignof" | "_Alignof" => Entity::BuiltinFunction(BuiltinFunction::AlignOf),
            "countof" if is_slang => Entity::BuiltinFunction(BuiltinFunction::CountOf),
            "decltype" | "__decltype" => Entity::BuiltinFunction(BuiltinFunction::DeclType),
            _ if is_slang && let Some(direction) = crate::autodiff::operator_named(name) => {
                Entity::BuiltinFunction(BuiltinFunction::Derivative(direction))
            }
            "nonempty" | "__first" | "__last" | "__trimFirst" | "__trimLast" if is_slang => Entity::BuiltinFunction(
                BuiltinFunction::Pack(PackQuery::ALL.into_iter().find(|query| query.name() == name)?),
            ),
            "__packBranch" => Entity::BuiltinFunction(BuiltinFunction::PackBranch),
            "__getAddress" => Entity::BuiltinFunction(BuiltinFunction::AddressOf),
            "__convert" => Entity::BuiltinFunction(BuiltinFunction::Convert(None)),
            "none" if is_slang => untyped(Ty::NONE),
            "nullptr" if is_slang => untyped(Ty::NULL),
            _ => Entity::Type(self.numeric_type_named(name)?),
        })
    }

    /// `float`, `uint3`, `half4x4` and the rest.
    fn numeric_type_named(&mut self, name: &str) -> Option<Ty> {
        let size = |digit: u8| i64::from(digit - b'0');
        match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                let element = self.scalar_named(&name[..name.len() - 3])?;
                let (rows, columns) = (self.int(size(rows)), self.int(size(columns)));
                Some(self.intern(TyKind::Matrix(element, rows, columns)))
            }
            [.., count @ b'1'..=b'4'] => {
                let element = self.scalar_named(&name[..name.len() - 1])?;
                Some(self.vector(element, size(count) as usize))
            }
            _ => self.scalar_named(name),
        }
    }

    pub(crate) fn scalar_named(&mut self, name: &str) -> Option<Ty> {
        let (scalar, flavor) = match name {
            "float" | "float32_t" => (Scalar::F32, Flavor::Plain),
            "int" | "int32_t" => (Scalar::I32, Flavor::Plain),
            "uint" | "uint32_t" | "dword" | "int8_t4_packed" | "uint8_t4_packed" => (Scalar::U32, Flavor::Plain),
            "bool" => (Scalar::Bool, Flavor::Plain),
            "double" | "float64_t" => (Scalar::F64, Flavor::Plain),
            "half" => (Scalar::F16, Flavor::Half),
            "float16_t" => (Scalar::F16, Flavor::Plain),
            "int16_t" => (Scalar::I16, Flavor::Plain),
            "uint16_t" => (Scalar::U16, Flavor::Plain),
            "int64_t" => (Scalar::I64, Flavor::Plain),
            "uint64_t" => (Scalar::U64, Flavor::Plain),
            "intptr_t" => return Some(self.intern(TyKind::Scalar(Scalar::I64, Flavor::Address))),
            "uintptr_t" => return Some(self.intern(TyKind::Scalar(Scalar::U64, Flavor::Address))),
            "int8_t" if !self.cx.rules.is_hlsl() => (Scalar::I8, Flavor::Plain),
            "uint8_t" if !self.cx.rules.is_hlsl() => (Scalar::U8, Flavor::Plain),
            "min16float" | "min10float" => (Scalar::F16, Flavor::Minimum),
            "min16int" | "min12int" => (Scalar::I16, Flavor::Minimum),
            "min16uint" => (Scalar::U16, Flavor::Minimum),
            _ => return None,
        };
        if self.cx.rules.narrow_half || scalar.bits() != 16 {
            return Some(Ty::scalar(scalar));
        }
        let wide = if scalar.is_float() { Scalar::F32 } else { Scalar::integer(32, scalar.is_signed_integer()) };
        (flavor != Flavor::Plain).then(|| self.intern(TyKind::Scalar(wide, flavor)))
    }

    pub(crate) fn apply_builtin_type(&mut self, builtin: BuiltinType, args: &[Ty], span: Span) -> Ty {
        if args.contains(&Ty::ERROR) {
            return Ty::ERROR;
        }
        let is_term = |index: usize| args.get(index).is_none_or(|&arg| self.is_term(arg));
        let starts_with_type = args.first().is_none_or(|&arg| !self.is_term(arg));
        match (builtin, args) {
            (BuiltinType::Vector, [] | [_] | [_, _])
            | (BuiltinType::Matrix, [] | [_] | [_, _] | [_, _, _] | [_, _, _, _])
                if starts_with_type && is_term(1) && is_term(2) =>
            {
                self.vector_or_matrix(builtin, args, span)
            }
            (BuiltinType::Array, &[element] | &[element, _]) if starts_with_type && is_term(1) => {
                self.array_of(element, args.get(1).copied(), span)
            }
            (BuiltinType::Pointer, [pointee, options @ ..]) if starts_with_type => {
                self.pointer_type(*pointee, options, span)
            }
            (BuiltinType::Tuple, _) => self.tuple_type(args),
            (BuiltinType::ElementOf, &[ty]) => self.element_of(ty),
            (BuiltinType::WithElement, &[ty, element]) => self.with_element(ty, element),
            _ => self.fail(codes::GENERIC_ARGUMENTS, span, "these arguments do not fit this built-in type").ty,
        }
    }

    fn vector_or_matrix(&mut self, builtin: BuiltinType, args: &[Ty], span: Span) -> Ty {
        let element = args.first().copied().unwrap_or(Ty::FLOAT);
        let four = self.int(4);
        let [first, second] = [1, 2].map(|index| args.get(index).copied().unwrap_or(four));
        if !self.is_dependent(element) && self.as_scalar(element).is_none() {
            let message =
                format!("the element of a vector or matrix must be a scalar, not `{}`", self.type_name(element));
            return self.fail(codes::INVALID_TYPE, span, message).ty;
        }
        if let Some(size) =
            [first, second].into_iter().filter_map(|size| self.as_int(size)).find(|size| !(1..=4).contains(size))
        {
            return self
                .fail(codes::INVALID_TYPE, span, format!("a vector or matrix has a size from 1 to 4, not {size}"))
                .ty;
        }
        if builtin == BuiltinType::Vector {
            return self.intern(TyKind::Vector(element, first));
        }
        let matrix = self.intern(TyKind::Matrix(element, first, second));
        if let Some(TyKind::Param(param)) = args.get(3).map(|&order| self.kind(order)) {
            self.tables.order_params.insert(param);
        }
        match args.get(3).and_then(|&order| self.as_int(order)) {
            Some(1) => self.intern(TyKind::Ordered(matrix, MatrixOrder::RowMajor)),
            Some(2) => self.intern(TyKind::Ordered(matrix, MatrixOrder::ColumnMajor)),
            _ => matrix,
        }
    }

    pub(crate) fn array_of(&mut self, element: Ty, length: Option<Ty>, span: Span) -> Ty {
        if let TyKind::Const(inner) = self.kind(element) {
            let array = self.array_of(inner, length, span);
            return self.with_const(array);
        }
        if let TyKind::Ordered(inner, order) = self.kind(element) {
            let array = self.array_of(inner, length, span);
            return self.intern(TyKind::Ordered(array, order));
        }
        let count = length.and_then(|length| self.as_int(length)).unwrap_or(1);
        if element == Ty::VOID {
            return self.fail(codes::INVALID_TYPE, span, "an array cannot hold `void`").ty;
        }
        if count < i64::from(self.cx.rules.is_hlsl()) {
            return self.fail(codes::INVALID_TYPE, span, format!("an array cannot have {count} elements")).ty;
        }
        let (mut total, mut inner) = (count, element);
        while let TyKind::Array(next, length) = self.kind(inner) {
            (total, inner) = (total.saturating_mul(length.and_then(|length| self.as_int(length)).unwrap_or(1)), next);
        }
        if total > ARRAY_LENGTH_LIMIT {
            return self.fail(Code::LIMIT, span, format!("an array can have at most {ARRAY_LENGTH_LIMIT} elements")).ty;
        }
        self.intern(TyKind::Array(element, length))
    }

    pub(crate) fn call_builtin(
        &mut self,
        function: BuiltinFunction,
        args: &'a [ast::Expr<'a>],
        span: Span,
    ) -> Entity<'a> {
        let value = match (function, args) {
            (BuiltinFunction::Derivative(direction), [operand]) => {
                let function = self.entity(operand);
                return self.differentiate(direction, function, operand.span);
            }
            (BuiltinFunction::Pack(query), [operand]) => {
                let operand = self.entity(operand);
                return self.pack_query(query, operand, span);
            }
            (BuiltinFunction::PackBranch, _) if let Ok(args) = args.try_into() => {
                return Entity::Type(self.checked_pack_branch(args));
            }
            (BuiltinFunction::DeclType, [operand]) => return Entity::Type(self.declared_type_of(operand)),
            (BuiltinFunction::SizeOf | BuiltinFunction::AlignOf, [operand]) => {
                let ty = self.type_of_operand(operand);
                let is_literal = matches!(
                    operand.kind,
                    ast::ExprKind::Int { suffix: None, .. } | ast::ExprKind::Float { suffix: None, .. }
                );
                if self.cx.rules.is_hlsl()
                    && (ty == Ty::VOID || self.is_incomplete(ty) || is_literal && self.cx.rules.adaptive_literals)
                {
                    self.error(codes::INVALID_TYPE, operand.span, "this has no size");
                }
                let kind =
                    if function == BuiltinFunction::SizeOf { ExprKind::SizeOf(ty) } else { ExprKind::AlignOf(ty) };
                Expr { kind, ty: if self.cx.rules.is_hlsl() { Ty::UINT } else { Ty::INT }, span }
            }
            (BuiltinFunction::SizeOf | BuiltinFunction::AlignOf, [operand, syntax]) => {
                let (of, layout) = (self.type_of_operand(operand), self.resolve_type(syntax));
                if !self.core_interface("IBufferDataLayout").is_some_and(|bound| self.is_subtype(layout, bound)) {
                    self.error(codes::UNMET_CONSTRAINT, syntax.span, "this is not a data layout");
                }
                let is_alignment = function == BuiltinFunction::AlignOf;
                Expr { kind: ExprKind::ExtentIn { of, layout, is_alignment }, ty: Ty::INT, span }
            }
            (BuiltinFunction::CountOf, [operand]) => return self.count_of(operand, span),
            (BuiltinFunction::AddressOf, [operand]) => self.address_of(operand, span),
            (BuiltinFunction::Convert(Some(ty)), [operand]) => {
                let operand = self.value(operand);
                Expr { kind: ExprKind::Convert(self.alloc(operand)), ty, span }
            }
            _ => self.fail(codes::NO_OVERLOAD, span, "this operator takes one operand"),
        };
        Entity::Value(value)
    }

    fn count_of(&mut self, operand: &'a ast::Expr<'a>, span: Span) -> Entity<'a> {
        let operand = self.entity(operand);
        if let Entity::Value(Expr { ty, .. }) | Entity::Type(ty) = operand
            && let TyKind::Array(_, Some(count)) | TyKind::Vector(_, count) = self.kind(ty)
        {
            return Entity::Value(Expr { kind: ExprKind::Term(count), ty: Ty::INT, span });
        }
        self.pack_query(PackQuery::Count, operand, span)
    }

    /// The operand if it is a type, or else its type.
    pub(crate) fn type_of_operand(&mut self, operand: &'a ast::Expr<'a>) -> Ty {
        let ty = self.declared_type_of(operand);
        self.split_order(ty).0
    }

    /// As `type_of_operand`, but in HLSL the name of a `const` variable has a `const` type.
    fn declared_type_of(&mut self, operand: &'a ast::Expr<'a>) -> Ty {
        let outer = std::mem::replace(&mut self.cx.is_unevaluated, true);
        let entity = self.entity(operand);
        self.cx.is_unevaluated = outer;
        let Entity::Value(value) = entity else { return self.expect_type(entity, operand.span) };
        let is_const = match value.kind {
            ExprKind::Local(local) => self.cx.locals[local].is_read_only,
            ExprKind::Variable(variable) => self.has(variable.decl, Attr::Const),
            ExprKind::Field(base, index) => self.is_const_field(base.ty, index),
            _ => false,
        };
        let ty = self.settled(value.ty);
        if is_const && self.cx.rules.is_hlsl() { self.with_const(ty) } else { ty }
    }
}
