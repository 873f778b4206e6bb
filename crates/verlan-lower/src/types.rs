//! Source types as IR types. Every `Ty` here is concrete.

use verlan_base::options::{BufferLayout, Convention, MatrixOrder};
use verlan_base::{Attr, Code, Scalar, Span};
use verlan_ir::types::{Buffer, Field, LayoutRules, Length, MemoryLayout, Pointer, Struct};
use verlan_ir::{Annotations, Space, Type, TypeKind};
use verlan_sema::ty::{AddressSpace, DeclRef, Flavor, PointerKind, Ty, TyKind, Untyped};

use crate::packs::NO_ITEM;
use crate::report::Lowered;
use crate::{Lowering, codes};

const MAX_ARRAY_LENGTH: i64 = 1 << 30;

/// A scalar, vector, matrix or enum as the source sees it. A vector is one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
    pub is_matrix: bool,
}

impl Shape {
    pub fn count(self) -> u8 {
        self.rows * self.columns
    }

    /// Whether the IR has it as a matrix too.
    pub fn has_rows(self) -> bool {
        self.rows > 1 && self.columns > 1
    }
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn lower_type(&mut self, ty: Ty) -> Lowered<Type> {
        if let Some(&known) = self.types.get(&ty) {
            if let Some(definition) =
                self.module.types.as_struct(known).filter(|_| self.enclosing_structs.contains(&ty))
            {
                let message = format!("`{}` contains itself", self.checker.type_name(ty));
                return self.at(definition.span, |this| this.fail(codes::BAD_TYPE, message));
            }
            return Ok(known);
        }
        let lowered = self.nested(|this| this.lower_new_type(ty));
        match lowered {
            Ok(lowered) => self.types.insert(ty, lowered),
            Err(_) => self.types.remove(&ty),
        };
        lowered
    }

    fn lower_new_type(&mut self, ty: Ty) -> Lowered<Type> {
        if let Some(shape) = self.shape(ty)? {
            return Ok(self.shape_type(shape));
        }
        match self.checker.kind(ty) {
            TyKind::Error => self.fail_again(),
            TyKind::Void => Ok(Type::VOID),
            TyKind::String => Ok(self.module.types.intern(TypeKind::String)),
            TyKind::Ordered(inner, _) => self.lower_type(inner),
            TyKind::Array(element, length) => {
                let element = self.lower_type(element)?;
                let length = length.map_or(Ok(Length::Unbounded), |length| self.array_length(length))?;
                Ok(self.module.types.array(element, length))
            }
            TyKind::Untyped(Untyped::Null) => self.device_pointer(Ty::VOID, None),
            TyKind::Pointer(pointee, PointerKind { space: AddressSpace::Device, layout, .. }) => {
                let rules = self.named_layout(layout.as_slice())?;
                self.device_pointer(pointee, rules)
            }
            TyKind::Pointer(pointee, _) => {
                let pointee = self.lower_type(pointee)?;
                Ok(self.module.types.pointer(pointee, Space::Workgroup))
            }
            TyKind::Struct(_) if self.checker.is_unlinked(ty) => self.fail(
                codes::UNDEFINED,
                format!("no module exports the `extern` type `{}`", self.checker.type_name(ty)),
            ),

            TyKind::Struct(declaration) => match self.find_attribute(declaration.decl, Attr::IntrinsicType) {
                Some(marker) => self.intrinsic_type(marker, declaration),
                None => self.struct_type(ty, declaration),
            },
            TyKind::Tuple(elements) | TyKind::Pack(elements) => {
                let mut fields = Vec::with_capacity(elements.len());
                for (index, &element) in elements.iter().enumerate() {
                    let ty = if element == Ty::VOID { NO_ITEM } else { self.lower_type(element)? };
                    fields.push(Field {
                        order: self.matrix_order(element, None),
                        ..self.plain_field(format!("_{index}"), ty)
                    });
                }
                Ok(self.module.types.add_struct(Struct { name: "Tuple".into(), fields, ..Struct::default() }))
            }
            _ if self.is_existential(ty) => self.existential_type(ty),
            _ => self.fail(codes::BAD_TYPE, format!("`{}` is not the type of a value", self.checker.type_name(ty))),
        }
    }

    fn struct_type(&mut self, ty: Ty, declaration: DeclRef<'a>) -> Lowered<Type> {
        let span = self.checker.span(declaration.decl);
        let annotations = self.annotations_of(declaration)?;
        let name = self.checker.name(declaration.decl).into();
        let id = self.module.types.structs.push(Struct { name, annotations, span, ..Struct::default() });
        let lowered = self.module.types.intern(TypeKind::Struct(id));
        // A field may point to its own struct.
        self.types.insert(ty, lowered);
        for field in self.checked(|this| this.checker.fields(ty))? {
            let span = field.decl.map_or(span, |decl| self.checker.span(decl));
            let annotations = match field.decl {
                Some(decl) => self.annotations_of(DeclRef { decl, args: declaration.args })?,
                None => Annotations::default(),
            };
            self.has_precise_fields |= annotations.has(Attr::Precise);
            let field = Field {
                name: field.name.into(),
                ty: self.at(span, |this| this.field_type(ty, field.ty, field.order))?,
                order: self.matrix_order(field.ty, field.order),
                is_base: field.is_base,
                annotations,
                span,
            };
            self.module.types.structs[id].fields.push(field);
        }
        Ok(lowered)
    }

    fn field_type(&mut self, owner: Ty, ty: Ty, order: Option<MatrixOrder>) -> Lowered<Type> {
        self.enclosing_structs.push(owner);
        let lowered = self.declared_type(ty, order);
        self.enclosing_structs.pop();
        lowered
    }

    /// The type of a variable or field. A buffer's own type holds the order that the declaration gives its matrices.
    pub(crate) fn declared_type(&mut self, ty: Ty, order: Option<MatrixOrder>) -> Lowered<Type> {
        let lowered = self.lower_type(ty)?;
        let kind = match (self.checker.kind(ty), self.module.types[lowered]) {
            _ if order.is_none() => return Ok(lowered),
            (TyKind::Array(element, _), TypeKind::Array(_, length)) => {
                TypeKind::Array(self.declared_type(element, order)?, length)
            }
            (TyKind::Struct(DeclRef { args: &[element, ..], .. }), TypeKind::Buffer(buffer)) => {
                TypeKind::Buffer(Buffer { order: self.matrix_order(element, order), ..buffer })
            }
            _ => return Ok(lowered),
        };
        Ok(self.module.types.intern(kind))
    }

    pub(crate) fn plain_field(&self, name: impl Into<Box<str>>, ty: Type) -> Field {
        let order = MatrixOrder::ColumnMajor;
        Field { name: name.into(), ty, order, is_base: false, annotations: Annotations::default(), span: Span::NONE }
    }

    fn array_length(&mut self, length: Ty) -> Lowered<Length> {
        match self.checker.kind(length) {
            TyKind::Int(count @ 0..=MAX_ARRAY_LENGTH) => Ok(Length::Fixed(count as u32)),
            TyKind::Int(count @ ..0) => self.fail(codes::BAD_TYPE, format!("an array cannot have {count} elements")),
            TyKind::Int(_) => self.fail(Code::LIMIT, format!("an array has at most {MAX_ARRAY_LENGTH} elements")),
            _ => Ok(Length::Specialized(self.specialized_global(length)?)),
        }
    }

    pub(crate) fn device_pointer(&mut self, pointee: Ty, rules: Option<LayoutRules>) -> Lowered<Type> {
        let usual = if self.options.layout.buffers == BufferLayout::C { LayoutRules::C } else { LayoutRules::Scalar };
        let layout = Some(MemoryLayout { rules: rules.unwrap_or(usual), order: self.matrix_order(pointee, None) });
        let enclosing = std::mem::take(&mut self.enclosing_structs);
        let pointee = self.lower_type(if pointee == Ty::VOID { Ty::UINT } else { pointee });
        self.enclosing_structs = enclosing;
        let pointee = pointee?;
        Ok(self.module.types.intern(TypeKind::Pointer(Pointer { pointee, space: Space::Device, layout })))
    }

    /// The order of the matrices in a type: what its declaration says, or the type itself, or else the default. For what
    /// the IR has as a vector, `RowMajor` means that it is stored as a matrix with one element in each vector.
    pub(crate) fn matrix_order(&self, ty: Ty, declared: Option<MatrixOrder>) -> MatrixOrder {
        let order = declared.unwrap_or(self.options.layout.matrix_order);
        match self.checker.kind(ty) {
            TyKind::Ordered(inner, order) => self.matrix_order(inner, declared.or(Some(order))),
            TyKind::Array(element, _) => self.matrix_order(element, declared),
            // slangc stores matrices of anything but floats by rows, whatever the default.
            TyKind::Matrix(element, ..)
                if declared.is_none()
                    && self.options.convention == Convention::Slangc
                    && matches!(self.checker.kind(element), TyKind::Scalar(scalar, _) if !scalar.is_float()) =>
            {
                self.matrix_order(ty, Some(MatrixOrder::RowMajor))
            }
            TyKind::Matrix(_, rows, _) if self.checker.kind(rows) == TyKind::Int(1) => match order {
                MatrixOrder::RowMajor => MatrixOrder::ColumnMajor,
                MatrixOrder::ColumnMajor => MatrixOrder::RowMajor,
            },
            TyKind::Matrix(..) => order,
            _ => MatrixOrder::ColumnMajor,
        }
    }

    /// `None` if the type is no scalar, vector, matrix or enum.
    pub(crate) fn shape(&mut self, ty: Ty) -> Lowered<Option<Shape>> {
        let (element, rows, columns) = match self.checker.kind(ty) {
            TyKind::Scalar(scalar, flavor) => {
                // A literal that no context has given a type must not ask the device for 64-bit arithmetic.
                let narrow = if scalar.is_float() { Scalar::F32 } else { Scalar::I32 };
                let scalar = if flavor == Flavor::Literal { narrow } else { scalar };
                return Ok(Some(Shape { scalar, rows: 1, columns: 1, is_matrix: false }));
            }
            TyKind::Enum(_) => {
                let base = self.checker.enum_base(ty);
                return self.shape(base);
            }
            TyKind::Ordered(inner, _) => return self.shape(inner),
            TyKind::Vector(element, count) => (element, None, count),
            TyKind::Matrix(element, rows, columns) => (element, Some(rows), columns),
            _ => return Ok(None),
        };
        let Some(Shape { scalar, rows: 1, columns: 1, .. }) = self.shape(element)? else {
            return self.fail(codes::BAD_TYPE, format!("`{}` must have scalar elements", self.checker.type_name(ty)));
        };
        let size = |size| match self.checker.kind(size) {
            TyKind::Int(size @ 1..=4) => Ok(size as u8),
            _ => self.fail(codes::BAD_TYPE, format!("each size of `{}` must be 1 to 4", self.checker.type_name(ty))),
        };
        Ok(Some(Shape { scalar, rows: rows.map_or(Ok(1), size)?, columns: size(columns)?, is_matrix: rows.is_some() }))
    }

    pub(crate) fn numeric_shape(&mut self, ty: Ty) -> Lowered<Shape> {
        self.shape(ty)?.map_or_else(
            || {
                self.fail(
                    codes::BAD_OPERAND,
                    format!("`{}` is no scalar, vector or matrix", self.checker.type_name(ty)),
                )
            },
            Ok,
        )
    }

    pub(crate) fn shape_type(&mut self, shape: Shape) -> Type {
        let Shape { scalar, rows, columns, .. } = shape;
        if shape.has_rows() {
            self.module.types.intern(TypeKind::Matrix { scalar, rows, columns })
        } else {
            self.module.types.vector(scalar, shape.count())
        }
    }

    /// A compile-time integer that may not depend on a specialisation constant.
    pub(crate) fn known_int(&self, term: Ty) -> Lowered<i64> {
        match self.checker.kind(term) {
            TyKind::Int(value) => Ok(value),
            TyKind::Error => self.fail_again(),
            _ => self.fail(codes::NOT_CONSTANT, format!("`{}` is not a constant", self.checker.type_name(term))),
        }
    }

    /// Whether a type is made of numbers and device addresses alone, in a known amount.
    pub(crate) fn is_plain_data(&self, ty: Type) -> bool {
        match self.module.types[ty] {
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } => true,
            TypeKind::Pointer(pointer) => pointer.space == Space::Device,
            TypeKind::Array(element, length) => length != Length::Unbounded && self.is_plain_data(element),
            TypeKind::Struct(_) if self.plain_structs.borrow().contains(&ty) => true,
            TypeKind::Struct(id) => {
                let is_plain = !self.existentials.is_undefined(ty)
                    && self.module.types.structs[id].fields.iter().all(|field| self.is_plain_data(field.ty));
                self.plain_structs.borrow_mut().extend(is_plain.then_some(ty));
                is_plain
            }
            _ => false,
        }
    }
}
