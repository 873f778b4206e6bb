//! What differs between the text languages. The defaults are those of C.

use verlan_base::options::Target;
use verlan_base::{BinaryOp, Number, UnaryOp};
use verlan_ir::function::Hint;
use verlan_ir::{EntryPoint, GlobalId, MathOp, Op, Space, Type, Value};

use crate::asm::Instruction;
use crate::expr::{Expr, joined};
use crate::storage::Memory;
use crate::writer::Writer;

/// A language, and the state that writing it needs. A function that repeats an operand first [`Writer::bind`]s it.
pub trait Dialect: Default + Operators {
    const MEMORY: Memory;
    /// The lines around a region that runs once and that `break` leaves.
    const BLOCK: (&'static str, &'static str) = ("do {", "} while (false);");
    /// What goes before the declaration of a value that may not be fused.
    const PRECISE: &'static str = "";
    /// What goes before an expression whose value is dropped.
    const DROP: &'static str = "";
    /// Whether it has swizzles, and arithmetic between a vector and a scalar.
    const HAS_SWIZZLES: bool = true;
    /// Whether it has `?:`, which evaluates only one side.
    const HAS_CONDITIONAL: bool = true;

    /// Definitions that a file gets if it names them, in the format of [`crate::helpers`].
    fn helpers(_: Target) -> &'static [&'static str] {
        &[]
    }
    /// Whether image operations give and take four elements, whatever the texture's type says.
    fn has_wide_texels(_: Target) -> bool {
        true
    }
    fn is_reserved(name: &str) -> bool;
    /// The declaration of a variable, up to its first value.
    fn local(w: &mut Writer<'_, Self>, name: &str, ty: Type, _is_mutable: bool) -> String {
        Self::declaration(w, name, ty)
    }
    /// Declares a parameter that is passed by reference, and gives what names its referent.
    fn reference(w: &mut Writer<'_, Self>, name: &str, ty: Type, space: Space) -> (String, Expr);
    /// The argument for such a parameter.
    fn pass_reference(place: Expr) -> Expr {
        place
    }
    /// Declares the parameter through which a function gets a global that only the entry point can name.
    fn captured(_: &mut Writer<'_, Self>, _: GlobalId) -> Option<String> {
        None
    }
    fn signature(w: &mut Writer<'_, Self>, name: &str, parameters: &[String], result: Type) -> String {
        format!("{} {name}({})", Self::type_name(w, result), joined(parameters))
    }
    fn case(labels: &[Expr]) -> String {
        labels.iter().map(|label| format!("case {label}:")).collect::<Vec<_>>().join(" ")
    }
    /// The line before a loop or a branch that asks the next compiler to unroll or flatten it, or not to.
    fn hint(_: &mut Writer<'_, Self>, _: Hint) -> Option<&'static str> {
        None
    }
    /// Writes an entry point, and the functions that it calls.
    fn entry(w: &mut Writer<'_, Self>, entry: &EntryPoint, name: &str);
    /// What the host calls an entry point, given its name in the source and the one that was free in the text.
    fn exported_name<'n>(_source: &'n str, written: &'n str) -> &'n str {
        written
    }
    /// Puts together the file, once its functions are written.
    fn file(w: &mut Writer<'_, Self>) -> String;

    /// Declares a global, and gives what names it.
    fn global(w: &mut Writer<'_, Self>, global: GlobalId) -> Expr;
    /// The field or element of `whole` that `pointer` reaches, where the language does not spell it as C does.
    fn step(_: &mut Writer<'_, Self>, _whole: &Expr, _pointer: Value) -> Option<Expr> {
        None
    }
    /// What the device address `pointer` points to.
    fn dereference(w: &mut Writer<'_, Self>, pointer: Value) -> Expr {
        w.inexpressible("a pointer", w.pointer_type(pointer).pointee)
    }
    /// The device address that a `Field`, `Element` or `Offset` computes.
    fn address(w: &mut Writer<'_, Self>, pointer: Value) -> Expr {
        w.inexpressible("a pointer", w.type_of(pointer))
    }
    /// The `BufferContent` or `BufferCounter` of a buffer, where buffers are values.
    fn content(w: &mut Writer<'_, Self>, _: Op, _buffer: Expr, ty: Type) -> Expr {
        w.inexpressible("a buffer that is not bound", ty)
    }
    fn load(w: &mut Writer<'_, Self>, pointer: Value) -> Expr {
        w.load_place(pointer)
    }
    fn store(w: &mut Writer<'_, Self>, pointer: Value, value: Expr) {
        w.store_place(pointer, &value);
    }
    fn array_length(w: &mut Writer<'_, Self>, array: Value) -> Option<Expr>;
    fn non_uniform(_: &mut Writer<'_, Self>, index: Expr) -> Expr {
        index
    }
    fn discard(w: &mut Writer<'_, Self>) {
        w.effect("discard;");
    }
    /// An input, by its SPIR-V name. An array may have the type of its elements.
    fn builtin(w: &mut Writer<'_, Self>, name: &str) -> Option<Expr>;
    /// `None` if the language has no such instruction. One with no result is of type `void`, and becomes a statement.
    fn instruction(w: &mut Writer<'_, Self>, instruction: &Instruction<'_>) -> Option<Expr>;
}

/// Types, and their values.
pub trait Types: Sized {
    /// Declares the type if it needs that.
    fn type_name(w: &mut Writer<'_, Self>, ty: Type) -> String;
    /// A name with its type, as in a struct.
    fn declaration(w: &mut Writer<'_, Self>, name: &str, ty: Type) -> String;
    fn number(w: &mut Writer<'_, Self>, number: Number) -> Expr;
    fn zero(w: &mut Writer<'_, Self>, ty: Type) -> Expr;
    /// The parts are those that hold data.
    fn construct(w: &mut Writer<'_, Self>, ty: Type, parts: Vec<Expr>) -> Expr;
}

/// Operations on values.
pub trait Operators: Types {
    fn unary(w: &mut Writer<'_, Self>, op: UnaryOp, operand: Expr) -> Expr;
    /// Of booleans, `op` is only `BitAnd`, `BitOr`, `Eq` or `Ne`.
    fn binary(w: &mut Writer<'_, Self>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr;
    fn math(w: &mut Writer<'_, Self>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr;
    /// To another element type.
    fn convert(w: &mut Writer<'_, Self>, value: Expr, ty: Type) -> Expr {
        Expr::call(&Self::type_name(w, ty), [value], ty)
    }
    fn bitcast(w: &mut Writer<'_, Self>, value: Expr, ty: Type) -> Expr;
    fn select(w: &mut Writer<'_, Self>, condition: Expr, then: Expr, otherwise: Expr) -> Expr;
}
