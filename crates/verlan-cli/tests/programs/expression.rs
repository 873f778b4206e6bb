//! Expressions with no effects.
//!
//! Float arithmetic never rounds, so every legal order gives one result. A stored float is a multiple of a quarter
//! within ±16, and `TAME` brings a result back there before another operation could need more than 24 bits.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use crate::generator::{Generator, Memory};
use crate::types::{BOOL, Kind, NUMBERS, Type};

pub const TAME: &str = "#define TAME(x) (floor(frac((x) * 0.03125f + 0.5f) * 128.0f) * 0.25f - 16.0f)\n";
/// The most bits that an operand may have gained, at either end.
const MAX_GROWTH: u32 = 2;

#[derive(Clone)]
pub struct Expr {
    text: String,
    pub value: Evaluate,
    growth: u32,
}

type Evaluate = Rc<dyn Fn(&Memory) -> Vec<f64>>;
pub type Operation = fn(i64, i64) -> i64;

/// The operators that are defined for all integers.
pub const TOTAL_OPERATORS: [(&str, Operation); 6] = [
    ("+", |a, b| a + b),
    ("-", |a, b| a - b),
    ("*", i64::wrapping_mul),
    ("^", |a, b| a ^ b),
    ("|", |a, b| a | b),
    ("&", |a, b| a & b),
];

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Expr {
    pub fn new(text: String, value: impl Fn(&Memory) -> Vec<f64> + 'static) -> Expr {
        Expr { text, value: Rc::new(value), growth: 0 }
    }

    pub fn constant(ty: &Type, value: Vec<f64>) -> Expr {
        let literals: Vec<String> = ty.scalars().into_iter().zip(&value).map(|(kind, &it)| kind.literal(it)).collect();
        let text = if literals.len() == 1 { literals.concat() } else { format!("{ty}({})", literals.join(", ")) };
        Expr::new(text, move |_| value.clone())
    }

    /// A function of whole operands, with the growth of the largest.
    fn of<const N: usize>(
        text: String,
        operands: [Expr; N],
        compute: impl Fn([Vec<f64>; N]) -> Vec<f64> + 'static,
    ) -> Expr {
        let growth = operands.iter().map(|operand| operand.growth).max().unwrap_or(0);
        Expr { growth, ..Expr::new(text, move |memory| compute(operands.each_ref().map(|it| (it.value)(memory)))) }
    }

    /// A function of each element, where a scalar stands for all.
    pub fn map<const N: usize>(text: String, operands: [Expr; N], compute: impl Fn([f64; N]) -> f64 + 'static) -> Expr {
        Expr::of(text, operands, move |values| {
            let size = values.iter().map(Vec::len).max().unwrap_or(0);
            (0..size).map(|at| compute(values.each_ref().map(|value| value[at % value.len()]))).collect()
        })
    }

    /// The parts one after another, between the two ends of `brackets`.
    pub fn list(brackets: [&str; 2], parts: Vec<Expr>) -> Expr {
        let text = parts.iter().map(Expr::to_string).collect::<Vec<_>>().join(", ");
        let growth = parts.iter().map(|part| part.growth).max().unwrap_or(0);
        let value = move |memory: &Memory| parts.iter().flat_map(|part| (part.value)(memory)).collect();
        Expr { growth, ..Expr::new(brackets.join(&text), value) }
    }

    pub fn scalar(&self, memory: &Memory) -> f64 {
        (self.value)(memory)[0]
    }

    pub fn tamed(self) -> Expr {
        let tame = |[x]: [f64; 1]| ((x / 32.0 + 0.5).rem_euclid(1.0) * 128.0).floor() / 4.0 - 16.0;
        Expr { growth: 0, ..Expr::map(format!("TAME({self})"), [self], tame) }
    }

    fn within(self, growth: u32) -> Expr {
        if self.growth > growth { self.tamed() } else { self }
    }

    fn grown(self, bits: u32) -> Expr {
        Expr { growth: self.growth + bits, ..self }
    }

    fn exact(self) -> Expr {
        Expr { growth: 0, ..self }
    }
}

impl Generator {
    /// A value that may be stored. An aggregate must be reachable from a variable.
    pub fn expression(&mut self, ty: &Type, depth: usize) -> Expr {
        self.computation(ty, depth).within(0)
    }

    /// The same for a declaration, where an aggregate may be a list.
    pub fn initializer(&mut self, ty: &Type, depth: usize) -> Expr {
        if ty.kind().is_some() {
            return self.expression(ty, depth);
        }
        match self.place(ty, depth, |_| true).filter(|_| ty.size() > 12 || self.random.one_in(2)) {
            Some(place) => place.read(),
            None => Expr::list(["{ ", " }"], ty.parts().iter().map(|part| self.initializer(part, depth / 2)).collect()),
        }
    }

    fn operands<const N: usize>(&mut self, ty: &Type, depth: usize) -> [Expr; N] {
        [(); N].map(|()| self.computation(ty, depth - 1).within(MAX_GROWTH))
    }

    fn computation(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some(kind) = ty.kind() else { return self.place(ty, depth, |_| true).expect("a variable has one").read() };
        match (kind, self.random.below(12)) {
            (Kind::Bool, _) => self.truth(ty, depth.max(1)),
            (_, choice) if depth == 0 || choice < 2 => self.leaf(ty, depth),
            (_, 2) => {
                let (condition, [a, b]) = (self.truth(&BOOL, depth), self.operands(ty, depth));
                Expr::map(
                    format!("({condition} ? {a} : {b})"),
                    [condition, a, b],
                    |[c, a, b]| if c != 0.0 { a } else { b },
                )
            }
            (_, 3) if matches!(ty, Type::Vector(..)) => {
                let (condition, [a, b]) = (self.truth(&ty.with_kind(Kind::Bool), depth), self.operands(ty, depth));
                Expr::map(
                    format!("select({condition}, {a}, {b})"),
                    [condition, a, b],
                    |[c, a, b]| if c != 0.0 { a } else { b },
                )
            }
            (_, 4) if !ty.parts().is_empty() => Expr::list(
                [&format!("{ty}("), ")"],
                ty.parts().iter().map(|part| self.computation(part, depth - 1)).collect(),
            ),
            (_, 5) => self.conversion(ty, kind, depth),
            (_, 6) => {
                let [a, b] = self.operands(ty, depth);
                let (name, choose) = self.random.pick(&[("min", f64::min as fn(f64, f64) -> f64), ("max", f64::max)]);
                Expr::map(format!("{name}({a}, {b})"), [a, b], move |[a, b]| choose(a, b))
            }
            (Kind::Float, 7) => self.product(ty, depth),
            (Kind::Float, _) => self.float_arithmetic(ty, depth),
            _ => self.integer_arithmetic(ty, kind, depth),
        }
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> Expr {
        match self.place(ty, depth, |_| true).filter(|_| !self.random.one_in(5)) {
            Some(place) => place.read(),
            None if ty.size() > 1 && self.random.one_in(2) => {
                Expr::list([&format!("{ty}("), ")"], ty.parts().iter().map(|part| self.leaf(part, 0)).collect())
            }
            None => Expr::constant(ty, ty.scalars().into_iter().map(|kind| self.number(kind)).collect()),
        }
    }

    fn truth(&mut self, ty: &Type, depth: usize) -> Expr {
        let choice = if *ty == BOOL && depth > 1 { self.random.below(10) } else { 9 };
        if choice < 3 {
            let [a, b] = self.operands(ty, depth);
            return match choice {
                0 => Expr::map(format!("({a} && {b})"), [a, b], |[a, b]| a.min(b)),
                1 => Expr::map(format!("({a} || {b})"), [a, b], |[a, b]| a.max(b)),
                _ => Expr::map(format!("(!{a})"), [a], |[a]| 1.0 - a),
            };
        }
        if choice == 3 {
            let (ty, is_all) = (Type::Vector(Kind::Bool, 2 + self.random.below(3)), self.random.one_in(2));
            let truths = self.truth(&ty, depth - 1);
            let reduce =
                move |[it]: [Vec<f64>; 1]| vec![f64::from(if is_all { !it.contains(&0.0) } else { it.contains(&1.0) })];
            return Expr::of(format!("{}({truths})", if is_all { "all" } else { "any" }), [truths], reduce);
        }
        let compared = ty.with_kind(self.random.pick(&NUMBERS));
        let [a, b] = self.operands(&compared, depth);
        let (op, compare) = self.random.pick(&[
            ("<", f64::lt as fn(&f64, &f64) -> bool),
            ("<=", f64::le),
            (">", f64::gt),
            (">=", f64::ge),
            ("==", f64::eq),
            ("!=", f64::ne),
        ]);
        Expr::map(format!("({a} {op} {b})"), [a, b], move |[a, b]| compare(&a, &b).into()).exact()
    }

    fn conversion(&mut self, ty: &Type, kind: Kind, depth: usize) -> Expr {
        let from = self.random.pick(&[Kind::Int, Kind::Uint, Kind::Float, Kind::Bool]);
        let shape = if from == Kind::Bool && matches!(ty, Type::Matrix(..)) { &BOOL } else { ty };
        let ([value], size) = (self.operands(&shape.with_kind(from), depth), ty.size());
        let (text, convert): (String, fn(Kind, f64) -> f64) = match (from, kind) {
            (Kind::Int, Kind::Float) => (format!("{value} >> 27"), |_, x| f64::from(x as i32 >> 27)),
            (Kind::Uint, Kind::Float) => (format!("{value} & 15u"), |_, x| x % 16.0),
            (Kind::Float, Kind::Uint) => (format!("abs({value})"), |_, x| x.abs().trunc()),
            (_, Kind::Float) => (value.to_string(), |_, x| x),
            _ => (value.to_string(), |kind, x| kind.wrap(x as i64)),
        };
        let all = move |[it]: [Vec<f64>; 1]| it.iter().cycle().take(size).map(|&x| convert(kind, x)).collect();
        let converted = Expr::of(format!("(({ty})({text}))"), [value], all);
        if kind == Kind::Float { converted } else { converted.exact() }
    }

    /// A second operand, which may be one scalar for all elements.
    fn beside(&mut self, ty: &Type, depth: usize) -> Expr {
        let scalar = ty.kind().map(Type::Scalar).filter(|_| self.random.one_in(4));
        let [value] = self.operands(scalar.as_ref().unwrap_or(ty), depth);
        value
    }

    fn integer_arithmetic(&mut self, ty: &Type, kind: Kind, depth: usize) -> Expr {
        let ([a], b) = (self.operands(ty, depth), self.beside(ty, depth));
        let (is_signed, is_matrix) = (kind == Kind::Int, matches!(ty, Type::Matrix(..)));
        let (text, operation): (String, Operation) = match (self.random.below(16), is_signed) {
            (0, _) => (format!("({a} << ({b} & {}))", kind.literal(31.0)), |a, b| a << (b & 31)),
            (1, _) => (format!("({a} >> ({b} & {}))", kind.literal(31.0)), |a, b| a >> (b & 31)),
            (2, true) => (format!("({a} / (({b} & 12) - 6))"), |a, b| a / ((b & 12) - 6)),
            (3, true) => (format!("({a} % (({b} & 12) - 6))"), |a, b| a % ((b & 12) - 6)),
            (2, false) => (format!("({a} / ({b} | 1u))"), |a, b| a / (b | 1)),
            (3, false) => (format!("({a} % ({b} | 1u))"), |a, b| a % (b | 1)),
            (4, _) => (format!("(~{a})"), |a, _| !a),
            (5, true) => (format!("(-{a})"), |a, _| -a),
            (6, true) => (format!("abs({a} | 1)"), |a, _| (a | 1).abs()),
            (5, false) if !is_matrix => (format!("countbits({a})"), |a, _| a.count_ones().into()),
            (6, false) if !is_matrix => (format!("reversebits({a})"), |a, _| (a as u32).reverse_bits().into()),
            _ => {
                let (op, operation) = self.random.pick(&TOTAL_OPERATORS);
                (format!("({a} {op} {b})"), operation)
            }
        };
        Expr::map(text, [a, b], move |[a, b]| kind.wrap(operation(a as i64, b as i64))).exact()
    }

    fn float_arithmetic(&mut self, ty: &Type, depth: usize) -> Expr {
        let ([a, b, c], other) = (self.operands(ty, depth), self.beside(ty, depth));
        match self.random.below(16) {
            0..3 => Expr::map(format!("({a} + {other})"), [a, other], |[a, b]| a + b).grown(1),
            3..5 => Expr::map(format!("({other} - {a})"), [other, a], |[a, b]| a - b).grown(1),
            5..8 => Expr::map(format!("({a} * {other})"), [a, other], |[a, b]| a * b).grown(MAX_GROWTH + 1),
            8 => Expr::map(format!("({a} / 2.0f)"), [a], |[a]| a / 2.0).grown(1),
            9 => Expr::map(format!("mad({a}, {b}, {c})"), [a, b, c], |[a, b, c]| a * b + c).grown(MAX_GROWTH + 1),
            10 => {
                Expr::map(format!("lerp({a}, {b}, {c})"), [a, b, c], |[a, b, t]| a + (b - a) * t).grown(MAX_GROWTH + 1)
            }
            11 => Expr::map(format!("step({a}, {b})"), [a, b], |[edge, x]| (x >= edge).into()),
            _ => {
                let (name, compute) = self.random.pick(&[
                    ("-", (|x| -x) as fn(f64) -> f64),
                    ("abs", f64::abs),
                    ("floor", f64::floor),
                    ("ceil", f64::ceil),
                    ("trunc", f64::trunc),
                    ("frac", |x| x - x.floor()),
                    ("saturate", |x| x.clamp(0.0, 1.0)),
                ]);
                Expr::map(format!("({name}({a}))"), [a], move |[x]| compute(x))
            }
        }
    }

    /// `dot`, `mul` or `transpose`.
    fn product(&mut self, ty: &Type, depth: usize) -> Expr {
        let inner = 2 + self.random.below(3);
        let (vector, matrix) =
            (Type::Vector(Kind::Float, inner), |rows, columns| Type::Matrix(Kind::Float, rows, columns));
        let (name, left, right) = match (ty, self.random.one_in(2)) {
            (&Type::Matrix(_, rows, columns), true) => {
                let [other] = self.operands(&matrix(columns, rows), depth);
                let transposed =
                    move |[it]: [Vec<f64>; 1]| (0..it.len()).map(|at| it[at % columns * rows + at / columns]).collect();
                return Expr::of(format!("transpose({other})"), [other], transposed);
            }
            (&Type::Matrix(_, rows, columns), false) => ("mul", matrix(rows, inner), matrix(inner, columns)),
            (&Type::Vector(_, count), true) => ("mul", matrix(count, inner), vector),
            (&Type::Vector(_, count), false) => ("mul", vector, matrix(inner, count)),
            _ => ("dot", vector.clone(), vector),
        };
        let ([a], [b], columns) = (self.operands(&left, depth), self.operands(&right, depth), right.size() / inner);
        let multiply = move |[a, b]: [Vec<f64>; 2]| {
            let element = |row: &[f64], column| (0..inner).map(|k| row[k] * b[k * columns + column]).sum();
            a.chunks(inner).flat_map(|row| (0..columns).map(move |column| element(row, column))).collect()
        };
        Expr::of(format!("{name}({a}, {b})"), [a, b], multiply).grown(MAX_GROWTH + 1)
    }
}
