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
use verlan_ir::{EntryPoint, GlobalId, MathOp, Type, Value};

use crate::asm::Instruction;
use crate::codes;
use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::storage::Memory;

type Writer<'a> = crate::writer::Writer<'a, Glsl>;

#[derive(Default)]
pub struct Glsl {
    extensions: BTreeSet<&'static str>,
    /// The layout qualifiers of the stage.
    modes: String,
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
    const MEMORY: Memory = Memory::Glsl;
    const PRECISE: &'static str = "precise ";

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        let (base, lengths) = w.type_parts(ty);
        base + &lengths
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        let (base, lengths) = w.type_parts(ty);
        format!("{base} {name}{lengths}")
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, _: verlan_ir::Space) -> (String, Expr) {
        let passing = if w.module.types[ty] == verlan_ir::TypeKind::RayQuery { "" } else { "inout " };
        (format!("{passing}{}", Self::declaration(w, name, ty)), Expr::atom(name, ty))
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, _: &str) {
        w.write_callees(entry.function);
        w.begin_function(entry.function);
        w.end_function("void main()");
        w.dialect.modes = w.stage_layout(entry);
    }

    fn file(w: &mut Writer<'_>) -> String {
        if let [_, second, ..] = &w.module.entry_points[..] {
            let message = "a GLSL file has one entry point, and this is a second: choose one";
            w.diagnostics.error(codes::ONE_ENTRY_POINT, second.span, message);
        }
        let mut extensions = w.dialect.extensions.clone();
        extensions.extend(w.locate.map(|_| "GL_GOOGLE_cpp_style_line_directive"));
        extensions.extend(w.module.extensions.iter().map(|name| &**name));
        let extensions: String = extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
        format!("#version 460\n{extensions}{}\n{}{}{}", w.preludes(), w.dialect.modes, w.declarations, w.functions)
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        w.number(number)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        w.zero(ty)
    }

    fn construct(w: &mut Writer<'_>, ty: Type, mut parts: Vec<Expr>) -> Expr {
        if w.is_splat(ty, &parts) {
            parts.truncate(1);
        }
        Expr::call(&Self::type_name(w, ty), parts, ty)
    }

    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        w.unary(op, operand)
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        w.spell_binary(op, left, right, ty)
    }

    fn math(w: &mut Writer<'_>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr {
        w.spell_math(op, operands, ty)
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

    fn dereference(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.dereference(pointer)
    }

    fn address(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.address(pointer)
    }

    fn array_length(w: &mut Writer<'_>, array: Value) -> Option<Expr> {
        Some(w.place(array)?.member("length()", Type::I32))
    }

    fn non_uniform(w: &mut Writer<'_>, index: Expr) -> Expr {
        w.enable("GL_EXT_nonuniform_qualifier");
        Expr::call("nonuniformEXT", [&index], index.ty)
    }

    fn builtin(w: &mut Writer<'_>, name: &str) -> Option<Expr> {
        Some(w.builtin(name, false))
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction)
    }
}
