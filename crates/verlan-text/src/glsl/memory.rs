//! Loads, stores and device addresses.

use verlan_base::Scalar;
use verlan_base::options::MatrixOrder;
use verlan_ir::types::{LayoutRules, MemoryLayout};
use verlan_ir::{Op, Type, TypeKind, Value};

use super::{Glsl, Writer};
use crate::dialect::Types;
use crate::expr::Expr;

const NATURAL: MemoryLayout = MemoryLayout { rules: LayoutRules::Scalar, order: MatrixOrder::RowMajor };

impl Writer<'_> {
    pub(super) fn dereference(&mut self, address: Value) -> Expr {
        let (pointer, address) = (self.pointer_type(address), self.value(address));
        if !self.dialect.references.contains_key(&pointer) {
            self.enable("GL_EXT_buffer_reference");
            let layout = pointer.layout.unwrap_or(NATURAL);
            let packing = self.packing(&[(0, pointer.pointee, layout.order)], layout.rules);
            self.dialect.extensions.extend((packing == "scalar").then_some("GL_EXT_scalar_block_layout"));
            let alignment = self.layouts.extent(self.module, pointer.pointee, NATURAL).alignment;
            let order =
                self.order_qualifier(pointer.pointee, layout.order).map(|it| format!(", {it}")).unwrap_or_default();
            let (member, name) = (Glsl::declaration(self, "value", pointer.pointee), self.global_name("Reference"));
            let qualifiers = format!("buffer_reference, buffer_reference_align = {alignment}, {packing}{order}");
            self.declare(format!("layout({qualifiers}) buffer {name} {{ {member}; }};\n"));
            self.dialect.references.insert(pointer, name);
        }
        Expr::call(&self.dialect.references[&pointer], [address], pointer.pointee).member("value", pointer.pointee)
    }

    pub(super) fn address(&mut self, pointer: Value) -> Expr {
        let ty = self.type_of(pointer);
        let Some((op, &[parent, ref index @ ..])) = self.function().definition(pointer) else {
            return self.value(pointer);
        };
        let (whole, base) = (self.pointer_type(parent), self.value(parent));
        let layout = whole.layout.unwrap_or(NATURAL);
        let (count, stride) = match (op, self.module.types[whole.pointee]) {
            (Op::Field(field), TypeKind::Struct(id)) => {
                (None, self.layouts.of_struct(self.module, id, layout.rules).offsets[field as usize])
            }
            (Op::Offset, _) => (index.first(), self.layouts.array_stride(self.module, whole.pointee, layout)),
            _ => (index.first(), self.layouts.extent(self.module, whole.pointee, layout).stride),
        };
        let mut bytes = self.splat(Type::scalar(Scalar::U64), stride.into());
        if let Some(&count) = count {
            let count = self.value(count);
            let signed = self.cast(count, Scalar::I64);
            bytes = Expr::infix(&self.cast(signed, Scalar::U64), "*", &bytes, bytes.ty);
        }
        Expr::infix(&base, "+", &bytes, ty)
    }

    pub(super) fn load(&mut self, pointer: Value) -> Expr {
        let ty = self.pointer_type(pointer).pointee;
        if let Some(global) = self.module.as_global(pointer).filter(|&global| self.is_copied_by_vertex(global)) {
            return self.load_vertices(global, ty);
        }
        let Some(place) = self.builtin_place(pointer).or_else(|| self.place(pointer)) else { return self.zero(ty) };
        self.coerce(place, ty)
    }

    pub(super) fn store(&mut self, pointer: Value, value: Expr) {
        if let Some(place) = self.builtin_place(pointer).or_else(|| self.place(pointer)) {
            self.assign(&place, value);
        }
    }

    /// A built-in variable has GLSL's type, which may not be the one that the shader gave it.
    fn assign(&mut self, place: &Expr, value: Expr) {
        if let (true, TypeKind::Array(..)) = (place.ty != value.ty, self.module.types[value.ty]) {
            let value = self.bind(value);
            for index in 0..self.module.types.part_count(value.ty).unwrap_or(0) {
                let element = value.index(index, self.part_type(value.ty, 0));
                self.assign(&place.index(index, place.ty), element);
            }
            return;
        }
        let value = self.coerce(value, place.ty);
        self.effect(place.assignment(&value) + ";");
    }
}
