//! C++ and CUDA. Resources are data, and every function is a member of one struct that holds an invocation's state.

mod cooperative;
mod images;
mod intrinsics;
mod kernel;
mod operators;
mod surfaces;
mod types;
mod waves;
mod words;

use std::collections::BTreeMap;

use verlan_base::Scalar;
use verlan_base::options::Target;
use verlan_ir::function::Hint;
use verlan_ir::types::{BufferKind, StructId};
use verlan_ir::{EntryPoint, GlobalId, Op, Space, Type, TypeKind, Value};

use crate::asm::Instruction;
use crate::dialect::{Dialect, Types};
use crate::expr::{Expr, Level, joined};
use crate::storage::Memory;

type Writer<'a> = crate::writer::Writer<'a, Native>;

#[derive(Default)]
pub struct Native {
    /// The short names of vectors and matrices.
    aliases: BTreeMap<Type, String>,
    /// Structs that so far are only pointed to.
    undefined: Vec<StructId>,
    kernel: kernel::Kernel,
}

impl Writer<'_> {
    fn is_cuda(&self) -> bool {
        self.options.target == Target::Cuda
    }
}

fn largest_integer(scalar: Scalar) -> i128 {
    (1 << (scalar.bits() - u32::from(scalar.is_signed_integer()))) - 1
}

impl Dialect for Native {
    const MEMORY: Memory = Memory::Native;
    const HAS_SWIZZLES: bool = false;

    fn helpers(target: Target) -> &'static [&'static str] {
        const COMMON: &str = include_str!("common.h");
        if target == Target::Cuda { &[COMMON, include_str!("cuda.h")] } else { &[COMMON, include_str!("cpu.h")] }
    }

    fn has_wide_texels(target: Target) -> bool {
        target == Target::Cuda
    }

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, _: Space) -> (String, Expr) {
        (format!("{}& {name}", w.type_name(ty)), Expr::atom(name, ty))
    }

    fn signature(w: &mut Writer<'_>, name: &str, parameters: &[String], result: Type) -> String {
        format!(
            "{}{} {name}({})",
            if w.is_cuda() { "__device__ " } else { "" },
            w.type_name(result),
            joined(parameters)
        )
    }

    fn hint(w: &mut Writer<'_>, hint: Hint) -> Option<&'static str> {
        match hint {
            Hint::Unroll | Hint::ForceUnroll if w.is_cuda() => Some("#pragma unroll"),
            Hint::DontUnroll if w.is_cuda() => Some("#pragma unroll 1"),
            _ => None,
        }
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, name: &str) {
        w.write_entry(entry, name);
    }

    fn exported_name<'n>(source: &'n str, written: &'n str) -> &'n str {
        match source {
            "main" => "main_0",
            _ if words::is_reserved(source) || !source.is_ascii() => written,
            _ => source,
        }
    }

    fn file(w: &mut Writer<'_>) -> String {
        w.file()
    }

    fn global(w: &mut Writer<'_>, global: GlobalId) -> Expr {
        w.declare_global(global)
    }

    fn step(w: &mut Writer<'_>, whole: &Expr, pointer: Value) -> Option<Expr> {
        let address = whole.text.strip_prefix('*').filter(|_| whole.level == Level::Prefix)?;
        let ((Op::Field(index), _), TypeKind::Struct(id)) =
            (w.function().definition(pointer)?, w.module.types[whole.ty])
        else {
            return None;
        };
        let name = w.field_names(id)[index as usize].clone()?;
        Some(Expr::postfix(format!("{address}->{name}"), w.part_type(whole.ty, index)))
    }

    fn dereference(w: &mut Writer<'_>, pointer: Value) -> Expr {
        let ty = w.pointer_type(pointer).pointee;
        // The members of a struct can be named only once it is defined.
        w.type_name(ty);
        Expr { ty, ..Expr::prefix("*", &w.value(pointer)) }
    }

    fn address(w: &mut Writer<'_>, pointer: Value) -> Expr {
        let ty = w.type_of(pointer);
        if let Some((Op::Offset, &[base, count])) = w.function().definition(pointer) {
            return Expr::infix(&w.value(base), "+", &w.value(count), ty);
        }
        match w.place(pointer) {
            Some(place) => Expr { ty, ..Expr::prefix("&", &place) },
            None => Self::zero(w, ty),
        }
    }

    fn content(w: &mut Writer<'_>, op: Op, buffer: Expr, ty: Type) -> Expr {
        let TypeKind::Buffer(declared) = w.module.types[buffer.ty] else { return w.inexpressible("this buffer", ty) };
        match (declared.kind, op == Op::BufferCounter) {
            (BufferKind::Append | BufferKind::Consume, true) => buffer.member("counter.data[0]", ty),
            (_, true) => w.inexpressible("the counter of a structured buffer", ty),
            (BufferKind::Append | BufferKind::Consume, _) => buffer.member("elements.data", ty),
            (BufferKind::ByteAddress, _) if w.part_type(ty, 0) != Type::U32 => {
                let unit = w.type_name(w.part_type(ty, 0));
                Expr::call(&format!("reinterpret_cast<{unit}*>"), [buffer.member("data", ty)], ty)
            }
            (BufferKind::Structured | BufferKind::ByteAddress, _) => buffer.member("data", ty),
            _ => Expr { ty, ..Expr::prefix("*", &buffer) },
        }
    }

    fn load(w: &mut Writer<'_>, pointer: Value) -> Expr {
        let ty = w.pointer_type(pointer).pointee;
        if w.has_data(ty) { w.load_place(pointer) } else { Self::zero(w, ty) }
    }

    fn store(w: &mut Writer<'_>, pointer: Value, value: Expr) {
        if w.has_data(value.ty) {
            w.store_place(pointer, &value);
        }
    }

    fn array_length(w: &mut Writer<'_>, array: Value) -> Option<Expr> {
        let (Op::BufferContent, &[buffer]) = w.function().definition(array)? else { return None };
        let (buffer, size) = (w.value(buffer), Type::scalar(Scalar::U64));
        let TypeKind::Buffer(declared) = w.module.types[buffer.ty] else { return None };
        Some(match declared.kind {
            BufferKind::ByteAddress => {
                Expr::infix(&buffer.member("sizeInBytes", size), "/", &Expr::atom("4", size), size)
            }
            BufferKind::Structured => buffer.member("count", size),
            _ => buffer.member("elements.count", size),
        })
    }

    fn discard(w: &mut Writer<'_>) {
        w.inexpressible("`discard`", Type::VOID);
    }

    fn builtin(w: &mut Writer<'_>, name: &str) -> Option<Expr> {
        w.builtin(name)
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction).filter(|_| instruction.status.is_none())
    }
}
