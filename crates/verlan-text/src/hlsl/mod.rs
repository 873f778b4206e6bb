//! HLSL 2021, for Direct3D's registers and packing.

mod globals;
mod images;
mod intrinsics;
mod operators;
mod rays;
mod stage;
mod types;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::options::Slot;
use verlan_base::{BinaryOp, Number, Scalar, UnaryOp};
use verlan_ir::types::StructId;
use verlan_ir::{EntryPoint, GlobalId, MathOp, Space, Type, TypeKind, Value};

use crate::asm::Instruction;
use crate::dialect::Dialect;
use crate::expr::{Expr, Level, joined};
use crate::storage::Memory;

type Writer<'a> = crate::writer::Writer<'a, Hlsl>;

#[derive(Default)]
pub struct Hlsl {
    /// The `typedef`s of arrays.
    arrays: FxHashMap<Type, String>,
    /// The parameters of entry points, as another function would declare them.
    stage_variables: FxHashMap<GlobalId, String>,
    /// The structs that pass between stages, each of whose fields needs a semantic.
    stage_structs: FxHashSet<StructId>,
    /// A byte address buffer has one global for each width that it is used at, and one name.
    byte_buffers: FxHashMap<(char, Slot), String>,
    /// The members of the constant buffers that have `packoffset`s, which are globals in HLSL.
    loose_members: FxHashMap<(GlobalId, u32), Expr>,
}

impl Dialect for Hlsl {
    const NAME: &'static str = "HLSL";
    const MEMORY: Memory = Memory::Hlsl;
    const PRECISE: &'static str = "precise ";
    const HELPERS: &'static [&'static str] = &[include_str!("helpers.hlsl")];
    const HAS_WIDE_TEXELS: bool = false;

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        w.type_name(ty)
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        let (element, lengths) = w.array_parts(ty);
        format!("{} {name}{lengths}", w.type_name(element))
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, _: Space) -> (String, Expr) {
        (format!("inout {}", Self::declaration(w, name, ty)), Expr::atom(name, ty))
    }

    fn captured(w: &mut Writer<'_>, global: GlobalId) -> Option<String> {
        w.dialect.stage_variables.get(&global).cloned()
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, name: &str) {
        w.write_entry(entry, name);
    }

    fn file(w: &mut Writer<'_>) -> String {
        format!("{}{}{}{}", w.preludes(), w.helpers(""), w.declarations, w.functions)
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        w.number(number)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        match w.module.types[ty] {
            TypeKind::Void => Expr::NOTHING,
            TypeKind::Scalar(_) => w.splat(ty, 0),
            _ => w.c_cast(&Expr::atom("0", ty), ty),
        }
    }

    fn construct(w: &mut Writer<'_>, ty: Type, parts: Vec<Expr>) -> Expr {
        match w.module.types[ty] {
            _ if w.is_splat(ty, &parts) => w.c_cast(&parts[0], ty),
            TypeKind::Vector(..) | TypeKind::Matrix { .. } => Expr::call(&w.type_name(ty), parts, ty),
            _ => Expr { text: format!("{{ {} }}", joined(parts)), ty, level: Level::List },
        }
    }

    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        let is_bool = w.shape(operand.ty).0 == Scalar::Bool;
        Expr::prefix(crate::expr::unary_symbol(op, is_bool), &operand)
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

    fn select(w: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match w.module.types[then.ty] {
            TypeKind::Vector(..) if condition.ty != Type::BOOL => {
                Expr::call("select", [&condition, &then, &otherwise], then.ty)
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) => Expr::conditional(&condition, &then, &otherwise),
            _ => w.select_by_branch(&condition, &then, &otherwise),
        }
    }

    fn global(w: &mut Writer<'_>, global: GlobalId) -> Expr {
        w.declare_global(global)
    }

    fn step(w: &mut Writer<'_>, whole: &Expr, pointer: Value) -> Option<Expr> {
        w.step_into_buffer(whole, pointer)
    }

    fn load(w: &mut Writer<'_>, pointer: Value) -> Expr {
        let ty = w.pointer_type(pointer).pointee;
        match w.byte_access(pointer) {
            Some((buffer, offset)) => buffer.method(&w.byte_method("Load", ty), [offset], ty),
            None => w.load_patch(pointer).unwrap_or_else(|| w.load_place(pointer)),
        }
    }

    fn store(w: &mut Writer<'_>, pointer: Value, value: Expr) {
        let Some((buffer, offset)) = w.byte_access(pointer) else { return w.store_place(pointer, &value) };
        let call = buffer.method(&w.byte_method("Store", value.ty), [offset, value], Type::VOID);
        w.effect(format!("{call};"));
    }

    fn array_length(w: &mut Writer<'_>, array: Value) -> Option<Expr> {
        w.buffer_length(array)
    }

    fn non_uniform(_: &mut Writer<'_>, index: Expr) -> Expr {
        Expr::call("NonUniformResourceIndex", [&index], index.ty)
    }

    fn builtin(w: &mut Writer<'_>, name: &str) -> Option<Expr> {
        w.system_function(name)
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction)
    }
}
