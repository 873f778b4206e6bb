//! GLSL for Vulkan. A source row is a GLSL column, and a device pointer is its address as a `uint64_t`.

mod builtins;
mod globals;
mod images;
mod intrinsics;
mod memory;
mod operators;
mod stage;
mod types;
mod words;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use verlan_base::{BinaryOp, Number, UnaryOp};
use verlan_ir::types::Pointer;
use verlan_ir::{EntryPoint, GlobalId, MathOp, Space, Type, Value};

use crate::asm::Instruction;
use crate::dialect::Dialect;
use crate::expr::{Expr, joined};

type Writer<'a> = crate::writer::Writer<'a, Glsl>;

#[derive(Default)]
pub struct Glsl {
    extensions: BTreeSet<&'static str>,
    structs: FxHashMap<Type, String>,
    /// The functions that give a struct or an array of zeros.
    zeros: FxHashMap<Type, String>,
    /// The buffer references through which device pointers are used.
    references: FxHashMap<Pointer, String>,
    /// Of ray payloads and callable data, in order.
    locations: Vec<GlobalId>,
}

impl Writer<'_> {
    fn enable(&mut self, extension: &'static str) {
        self.dialect.extensions.insert(extension);
    }
}

impl Dialect for Glsl {
    const NAME: &'static str = "GLSL";
    const BLOCK: (&'static str, &'static str) = ("do {", "} while (false);");
    const PRECISE: &'static str = "precise ";

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        let (base, lengths) = w.type_parts(ty);
        base + &lengths
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        let referent =
            w.module.types.as_pointer(ty).filter(|pointer| pointer.space != Space::Device).map(|it| it.pointee);
        let (base, lengths) = w.type_parts(referent.unwrap_or(ty));
        let passing = if referent.is_some() && base != "rayQueryEXT" { "inout " } else { "" };
        format!("{passing}{base} {name}{lengths}")
    }

    fn signature(w: &mut Writer<'_>, name: &str, parameters: &[String], result: Type) -> String {
        format!("{} {name}({})", Self::type_name(w, result), joined(parameters))
    }

    fn file(w: &mut Writer<'_>, entry: &EntryPoint) -> String {
        let modes = w.stage_layout(entry);
        let extensions: String =
            w.dialect.extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
        format!("#version 460\n{extensions}\n{modes}{}{}", w.declarations, w.functions)
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        w.number(number)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        w.zero(ty)
    }

    fn construct(w: &mut Writer<'_>, ty: Type, mut parts: Vec<Expr>) -> Expr {
        let is_vector = matches!(w.module.types[ty], verlan_ir::TypeKind::Vector(..));
        if is_vector && parts.iter().all(|part| part.text == parts[0].text && w.shape(part.ty).1 == 1) {
            parts.truncate(1);
        }
        Expr::call(&Self::type_name(w, ty), parts, ty)
    }

    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        w.unary(op, operand)
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        w.binary(op, left, right, ty)
    }

    fn math(w: &mut Writer<'_>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr {
        w.math(op, operands, ty)
    }

    fn convert(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        Expr::call(&Self::type_name(w, ty), [value], ty)
    }

    fn bitcast(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        w.bitcast(value, ty)
    }

    fn select(_: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition.ty {
            Type::BOOL => Expr::conditional(&condition, &then, &otherwise),
            _ => Expr::call("mix", [&otherwise, &then, &condition], then.ty),
        }
    }

    fn global(w: &mut Writer<'_>, global: GlobalId) -> Expr {
        w.declare_global(global)
    }

    fn load(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.load(pointer)
    }

    fn store(w: &mut Writer<'_>, pointer: Value, value: Expr) {
        w.store(pointer, value);
    }

    fn pointer(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.pointer_operand(pointer)
    }

    fn array_length(w: &mut Writer<'_>, array: Value, ty: Type) -> Expr {
        let Some(array) = w.place(array) else { return w.zero(ty) };
        w.cast(array.member("length()", Type::I32), w.shape(ty).0)
    }

    fn non_uniform(w: &mut Writer<'_>, index: Expr) -> Expr {
        w.enable("GL_EXT_nonuniform_qualifier");
        Expr::call("nonuniformEXT", [&index], index.ty)
    }

    fn discard(w: &mut Writer<'_>) {
        w.effect("discard;");
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction)
    }
}
