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
use verlan_base::options::{Slot, Target};
use verlan_ir::function::Hint;
use verlan_ir::types::StructId;
use verlan_ir::{EntryPoint, GlobalId, Space, Type, Value};

use crate::asm::Instruction;
use crate::dialect::{Dialect, Types};
use crate::expr::Expr;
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
    /// The result of the current entry point, if it needs no variable.
    returned: Option<GlobalId>,
}

impl Dialect for Hlsl {
    const MEMORY: Memory = Memory::Hlsl;
    const PRECISE: &'static str = "precise ";

    fn helpers(_: Target) -> &'static [&'static str] {
        &[include_str!("helpers.hlsl")]
    }

    fn has_wide_texels(_: Target) -> bool {
        false
    }

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, _: Space) -> (String, Expr) {
        (format!("inout {}", Self::declaration(w, name, ty)), Expr::atom(name, ty))
    }

    fn captured(w: &mut Writer<'_>, global: GlobalId) -> Option<String> {
        w.dialect.stage_variables.get(&global).cloned()
    }

    fn hint(_: &mut Writer<'_>, hint: Hint) -> Option<&'static str> {
        Some(match hint {
            Hint::None => return None,
            Hint::Unroll | Hint::ForceUnroll => "[unroll]",
            Hint::DontUnroll => "[loop]",
            Hint::Flatten => "[flatten]",
            Hint::DontFlatten => "[branch]",
        })
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, name: &str) {
        w.write_entry(entry, name);
    }

    fn file(w: &mut Writer<'_>) -> String {
        format!("{}{}{}{}", w.preludes(), w.helpers(""), w.declarations, w.functions)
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
        if w.dialect.returned.is_some() && w.dialect.returned == w.module.as_global(pointer) {
            w.body.outputs = Some(value);
            return;
        }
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
