//! A small language of unsigned integers, and its text in what HLSL and Slang have in common.

use std::fmt::{self, Display, Formatter};

/// Each array has four elements, and every index is masked to fit.
#[derive(Clone, Copy)]
pub enum Store {
    /// `x0` is an `in` parameter, `x1` an `inout` one, and the others are locals. The index is constant.
    Scalars,
    LocalArray,
    /// These three are fields of an `inout` struct.
    Array,
    Vector,
    Matrix,
    Static,
    Buffer,
}

pub const STORES: [Store; 7] =
    [Store::Scalars, Store::LocalArray, Store::Array, Store::Vector, Store::Matrix, Store::Static, Store::Buffer];
pub const OPERATORS: [&str; 14] = ["+", "-", "*", "^", "|", "&", "<<", ">>", "/", "%", "<", "==", "&&", "||"];

pub struct Place(pub Store, pub Box<Expr>);

pub enum Expr {
    Constant(u32),
    /// The counter of the loop at this depth.
    Counter(usize),
    Read(Place),
    Binary(&'static str, Box<[Expr; 2]>),
    Choose(Box<[Expr; 3]>),
}

pub enum Stmt {
    Assign(Place, Expr),
    Add(Place, Expr),
    /// `s.vector.xz = s.vector.wx`.
    Shuffle,
    CopyArray,
    /// Calls an earlier function, with the struct or with a copy of it.
    Call {
        function: usize,
        argument: Expr,
        copies: bool,
    },
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Runs `count & 3` times; a `do` loop at least once.
    Loop {
        depth: usize,
        count: Expr,
        is_do: bool,
        body: Vec<Stmt>,
    },
    /// Cases 0, 1, the default and 2, in that order, each falling into the next.
    Switch(Expr, [Vec<Stmt>; 4]),
    Break,
    Continue,
    Return(Expr),
}

pub struct Function {
    pub attribute: &'static str,
    pub body: Vec<Stmt>,
}

pub fn source(functions: &[Function]) -> String {
    let mut text = String::from(
        "RWStructuredBuffer<uint> io;\nstatic uint g[4] = { 1, 2, 3, 4 };\nstruct State { uint a[4]; uint4 v; uint2x2 m; };\n",
    );
    for (index, Function { attribute, body }) in functions.iter().enumerate() {
        text += &format!("{attribute} uint f{index}(inout State s, uint x0, inout uint x1) {{\n");
        text += &format!(
            "uint x2 = 2, x3 = 3, l[4] = {{ 5, 6, 7, 8 }};\n{}\nreturn x0 + x2 * 3 + x3 * 5 + l[x1 & 3];\n}}\n",
            Block(body)
        );
    }
    text + &format!(
        "[numthreads(1, 1, 1)] void main() {{\nState s = (State)0;\nuint x = io[1];\nuint result = f{}(s, io[0], x);\n\
         for (uint i = 0; i < 4; i++) io[i] += result + x * 3 + s.a[i] * 5 + s.v[i] * 7 + s.m[i / 2][i % 2] * 11 + g[i] * 13;\n}}\n",
        functions.len() - 1
    )
}

struct Block<'a>(&'a [Stmt]);

impl Display for Block<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{{")?;
        self.0.iter().try_for_each(|stmt| writeln!(out, "{stmt}"))?;
        write!(out, "}}")
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let index = &self.1;
        match (self.0, &**index) {
            (Store::Scalars, Expr::Constant(number)) => write!(out, "x{}", number & 3),
            (Store::Matrix, _) => write!(out, "s.m[{index} >> 1 & 1][{index} & 1]"),
            (store, _) => write!(out, "{}[{index} & 3]", ["", "l", "s.a", "s.v", "", "g", "io"][store as usize]),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Constant(value) => write!(out, "{value}u"),
            Expr::Counter(depth) => write!(out, "i{depth}"),
            Expr::Read(place) => write!(out, "{place}"),
            Expr::Binary(op @ ("/" | "%"), sides) => write!(out, "({} {op} ({} | 1u))", sides[0], sides[1]),
            Expr::Binary(op @ ("<<" | ">>"), sides) => write!(out, "({} {op} ({} & 31u))", sides[0], sides[1]),
            Expr::Binary(op, sides) => write!(out, "uint({} {op} {})", sides[0], sides[1]),
            Expr::Choose(parts) => write!(out, "(({} & 1) != 0 ? {} : {})", parts[0], parts[1], parts[2]),
        }
    }
}

impl Display for Stmt {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Stmt::Assign(place, value) => write!(out, "{place} = {value};"),
            Stmt::Add(place, value) => write!(out, "{place} += {value};"),
            Stmt::Shuffle => write!(out, "s.v.xz = s.v.wx;"),
            Stmt::CopyArray => write!(out, "l = s.a;"),
            Stmt::Call { function, argument, copies: false } => write!(out, "x2 = f{function}(s, {argument}, x3);"),
            Stmt::Call { function, argument, .. } => {
                write!(out, "{{ State t = s; x2 = f{function}(t, {argument}, x3); s.v = t.v; }}")
            }
            Stmt::If(condition, then, otherwise) => {
                write!(out, "if (({condition} & 1) != 0) {} else {}", Block(then), Block(otherwise))
            }
            Stmt::Loop { depth: d, count, is_do: true, body } => {
                write!(out, "{{ uint i{d} = 0, n{d} = {count} & 3; do {} while (++i{d} < n{d}); }}", Block(body))
            }
            Stmt::Loop { depth: d, count, body, .. } => {
                let hint = if matches!(count, Expr::Constant(_)) { "[unroll] " } else { "" };
                write!(out, "{hint}for (uint i{d} = 0, n{d} = {count} & 3; i{d} < n{d}; i{d}++) {}", Block(body))
            }
            Stmt::Switch(selector, cases) => {
                let [a, b, c, d] = cases.each_ref().map(|case| Block(case));
                write!(out, "switch ({selector} & 3) {{\ncase 0: {a}\ncase 1: {b}\ndefault: {c}\ncase 2: {d}\n}}")
            }
            Stmt::Break => write!(out, "break;"),
            Stmt::Continue => write!(out, "continue;"),
            Stmt::Return(value) => write!(out, "return {value};"),
        }
    }
}
