//! What differs between the text languages.

use verlan_base::{BinaryOp, Number, UnaryOp};
use verlan_ir::{EntryPoint, GlobalId, MathOp, Type, Value};

use crate::asm::Instruction;
use crate::expr::Expr;
use crate::writer::Writer;

/// A language, and the state that writing it needs. A function that repeats an operand first [`Writer::bind`]s it.
pub trait Dialect: Default {
    const NAME: &'static str;
    /// The lines around a region that runs once and that `break` leaves.
    const BLOCK: (&'static str, &'static str);
    /// What goes before the declaration of a value that may not be fused.
    const PRECISE: &'static str;

    fn is_reserved(name: &str) -> bool;
    /// Declares the type if it needs that.
    fn type_name(w: &mut Writer<'_, Self>, ty: Type) -> String;
    /// Declares a variable or a parameter. One of pointer type is passed by reference.
    fn declaration(w: &mut Writer<'_, Self>, name: &str, ty: Type) -> String;
    fn signature(w: &mut Writer<'_, Self>, name: &str, parameters: &[String], result: Type) -> String;
    /// Puts together the file, once its functions are written.
    fn file(w: &mut Writer<'_, Self>, entry: &EntryPoint) -> String;

    fn number(w: &mut Writer<'_, Self>, number: Number) -> Expr;
    fn zero(w: &mut Writer<'_, Self>, ty: Type) -> Expr;
    /// The parts are those that hold data.
    fn construct(w: &mut Writer<'_, Self>, ty: Type, parts: Vec<Expr>) -> Expr;
    fn unary(w: &mut Writer<'_, Self>, op: UnaryOp, operand: Expr) -> Expr;
    fn binary(w: &mut Writer<'_, Self>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr;
    fn math(w: &mut Writer<'_, Self>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr;
    /// To another element type.
    fn convert(w: &mut Writer<'_, Self>, value: Expr, ty: Type) -> Expr;
    fn bitcast(w: &mut Writer<'_, Self>, value: Expr, ty: Type) -> Expr;
    fn select(w: &mut Writer<'_, Self>, condition: Expr, then: Expr, otherwise: Expr) -> Expr;

    /// Declares a global, and gives what names it.
    fn global(w: &mut Writer<'_, Self>, global: GlobalId) -> Expr;
    fn load(w: &mut Writer<'_, Self>, pointer: Value) -> Expr;
    fn store(w: &mut Writer<'_, Self>, pointer: Value, value: Expr);
    /// A pointer as an operand: a device address, or else what it points to.
    fn pointer(w: &mut Writer<'_, Self>, pointer: Value) -> Expr;
    fn array_length(w: &mut Writer<'_, Self>, array: Value, ty: Type) -> Expr;
    fn non_uniform(w: &mut Writer<'_, Self>, index: Expr) -> Expr;
    fn discard(w: &mut Writer<'_, Self>);
    /// `None` if the language has no such instruction. One with no result is of type `void`, and becomes a statement.
    fn instruction(w: &mut Writer<'_, Self>, instruction: &Instruction<'_>) -> Option<Expr>;
}
