//! WGSL. A source row is a WGSL column, and a matrix that is not of floats is an array of its rows.

mod globals;
mod images;
mod intrinsics;
mod operators;
mod stage;
mod types;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use verlan_base::options::Target;
use verlan_ir::{EntryPoint, GlobalId, Op, Space, Type, TypeKind, Value};

use crate::asm::Instruction;
use crate::dialect::{Dialect, Types};
use crate::expr::{Expr, Level, joined};
use crate::storage::Memory;

type Writer<'a> = crate::writer::Writer<'a, Wgsl>;

#[derive(Default)]
pub struct Wgsl {
    extensions: BTreeSet<&'static str>,
    /// The kinds of operations that the source may use where control flow is not uniform.
    divergent: BTreeSet<&'static str>,
    /// The private variables that hold built-ins for functions to read, by the name of the built-in.
    copies: BTreeMap<&'static str, Expr>,
}

impl Writer<'_> {
    fn enable(&mut self, extension: &'static str) {
        self.dialect.extensions.insert(extension);
    }

    /// A reference to the atomic that `pointer` points into, if it does.
    fn atomic_place(&mut self, pointer: Value) -> Option<Expr> {
        let (Op::Field(_), &[parent]) = self.function().definition(pointer)? else { return None };
        let TypeKind::Struct(id) = self.module.types[self.pointer_type(parent).pointee] else { return None };
        self.storage.atomics.get(&id)?;
        self.place(parent).map(Wgsl::pass_reference)
    }
}

impl Dialect for Wgsl {
    const MEMORY: Memory = Memory::Wgsl;
    const BLOCK: (&'static str, &'static str) = ("switch (0) { default: {", "} }");
    const HAS_CONDITIONAL: bool = false;
    const DROP: &'static str = "_ = ";

    fn helpers(_: Target) -> &'static [&'static str] {
        &[include_str!("helpers.wgsl")]
    }

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn local(w: &mut Writer<'_>, name: &str, ty: Type, is_mutable: bool) -> String {
        let declaration = Self::declaration(w, name, ty);
        if is_mutable { format!("var {declaration}") } else { format!("let {name}") }
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, space: Space) -> (String, Expr) {
        let space = if space == Space::Private { "private" } else { "function" };
        (format!("{name}: ptr<{space}, {}>", w.type_name(ty)), Expr::prefix("*", &Expr::atom(name, ty)))
    }

    fn pass_reference(place: Expr) -> Expr {
        match place.text.strip_prefix('*').filter(|_| place.level == Level::Prefix) {
            Some(pointer) => Expr::atom(pointer, place.ty),
            None => Expr::prefix("&", &place),
        }
    }

    fn captured(w: &mut Writer<'_>, global: GlobalId) -> Option<String> {
        let input = (w.pointer_to(global).space == Space::Input).then(|| w.global(global))?;
        Some(Self::declaration(w, &input.text, input.ty))
    }

    fn signature(w: &mut Writer<'_>, name: &str, parameters: &[String], result: Type) -> String {
        let result = if result == Type::VOID { String::new() } else { format!(" -> {}", w.type_name(result)) };
        format!("fn {name}({}){result}", joined(parameters))
    }

    fn case(labels: &[Expr]) -> String {
        format!("case {}:", joined(labels))
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, name: &str) {
        w.write_entry(entry, name);
    }

    fn file(w: &mut Writer<'_>) -> String {
        let mut extensions = w.dialect.extensions.clone();
        extensions.extend(w.module.extensions.iter().map(|name| &**name));
        let enables = extensions.iter().map(|name| format!("enable {name};\n"));
        let filters = w.dialect.divergent.iter().map(|kind| format!("diagnostic(off, {kind}_uniformity);\n"));
        let head = enables.chain(filters).collect::<String>() + &w.preludes();
        let gap = if head.is_empty() { "" } else { "\n" };
        format!("{head}{gap}{}{}{}", w.helpers(""), w.declarations, w.functions)
    }

    fn global(w: &mut Writer<'_>, global: GlobalId) -> Expr {
        w.declare_global(global)
    }

    fn step(w: &mut Writer<'_>, whole: &Expr, _: Value) -> Option<Expr> {
        Some(Expr { ty: w.buffer_array(whole.ty)?, ..whole.clone() })
    }

    fn load(w: &mut Writer<'_>, pointer: Value) -> Expr {
        match w.atomic_place(pointer) {
            Some(atomic) => Expr::call("atomicLoad", [atomic], w.pointer_type(pointer).pointee),
            None => w.load_place(pointer),
        }
    }

    fn store(w: &mut Writer<'_>, pointer: Value, value: Expr) {
        match w.atomic_place(pointer) {
            Some(atomic) => w.effect(format!("atomicStore({atomic}, {value});")),
            None => w.store_place(pointer, &value),
        }
    }

    fn array_length(w: &mut Writer<'_>, array: Value) -> Option<Expr> {
        Some(Expr::call("arrayLength", [Self::pass_reference(w.place(array)?)], Type::U32))
    }

    fn builtin(w: &mut Writer<'_>, name: &str) -> Option<Expr> {
        w.copy_of_builtin(name)
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction).filter(|_| instruction.status.is_none())
    }
}
