//! Expressions as text, with enough kept to know when they need parentheses.

use std::fmt;

use verlan_base::{Number, Scalar};
use verlan_ir::Type;

/// How tightly an expression holds together, from the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// A name or a literal, which can be repeated freely.
    Atom,
    Postfix,
    Prefix,
    Product,
    Sum,
    Comparison,
    /// Operators whose order readers do not remember, and some languages do not define.
    Loose,
    /// A list in braces, which can only be the first value of a variable.
    List,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub text: String,
    pub ty: Type,
    pub level: Level,
    pub form: Form,
}

/// What an expression is made of, where another that takes it in can be shorter for knowing.
#[derive(Clone, Debug)]
pub enum Form {
    Other,
    /// An arithmetic or bitwise operator, with the length of the text on its left.
    Infix(usize),
    /// A vector with this scalar in every position.
    Splat(Box<Expr>),
    Transpose(Box<Expr>),
}

impl Expr {
    /// The result of what has been written as statements.
    pub const NOTHING: Expr = Expr { text: String::new(), ty: Type::VOID, level: Level::Atom, form: Form::Other };

    pub fn new(text: String, ty: Type, level: Level) -> Expr {
        Expr { text, ty, level, form: Form::Other }
    }

    pub fn literal(text: String, ty: Type) -> Expr {
        let level = if text.starts_with('-') { Level::Prefix } else { Level::Atom };
        Expr::new(text, ty, level)
    }

    /// A `bool` or an integer as C, GLSL and HLSL all write it. `name` is its type's.
    pub fn c_integer(number: Number, name: &str) -> Expr {
        let (ty, integer) = (Type::scalar(number.scalar), number.to_int());
        match number.scalar {
            Scalar::Bool => Expr::literal(number.is_true().to_string(), ty),
            Scalar::I32 if integer == i32::MIN.into() => Expr::call(name, ["0x80000000u"], ty),
            Scalar::I32 => Expr::literal(integer.to_string(), ty),
            Scalar::U32 => Expr::literal(format!("{integer}u"), ty),
            _ => Expr::call(name, [integer], ty),
        }
    }

    pub fn atom(text: impl Into<String>, ty: Type) -> Expr {
        Expr::new(text.into(), ty, Level::Atom)
    }

    pub fn postfix(text: impl Into<String>, ty: Type) -> Expr {
        Expr::new(text.into(), ty, Level::Postfix)
    }

    pub fn call<T: fmt::Display>(callee: &str, arguments: impl IntoIterator<Item = T>, ty: Type) -> Expr {
        let mut arguments: Vec<String> = arguments.into_iter().map(|argument| argument.to_string()).collect();
        // `a < b, c > d` would start the arguments of a template.
        let last_greater = arguments.iter().rposition(|argument| argument.contains(" >")).unwrap_or(0);
        for argument in arguments[..last_greater].iter_mut().filter(|argument| argument.contains(" < ")) {
            *argument = format!("({argument})");
        }
        Expr::postfix(format!("{callee}({})", arguments.join(", ")), ty)
    }

    pub fn prefix(operator: &str, operand: &Expr) -> Expr {
        Expr::new(format!("{operator}{}", operand.within(Level::Postfix)), operand.ty, Level::Prefix)
    }

    pub fn infix(left: &Expr, operator: &str, right: &Expr, ty: Type) -> Expr {
        let (level, on_left, on_right) = match operator {
            "*" | "/" | "%" => (Level::Product, Level::Product, Level::Prefix),
            "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => (Level::Comparison, Level::Sum, Level::Sum),
            "&&" | "||" => (Level::Loose, Level::Comparison, Level::Comparison),
            _ => (Level::Loose, Level::Prefix, Level::Prefix),
        };
        let left = left.within(on_left);
        let is_logical = level == Level::Comparison || matches!(operator, "&&" | "||");
        let form = if is_logical { Form::Other } else { Form::Infix(left.len()) };
        Expr { text: format!("{left} {operator} {}", right.within(on_right)), ty, level, form }
    }

    /// The assignment of `value` to this place, with no semicolon.
    pub fn assignment(&self, value: &Expr) -> String {
        let rest = match value.form {
            Form::Infix(left) if value.text[..left] == self.text => value.text[left + 1..].split_once(' '),
            _ => None,
        };
        match rest {
            Some((operator @ ("+" | "-"), "1" | "1u" | "1i")) if self.level == Level::Atom && self.is_word() => {
                format!("{self}{operator}{operator}")
            }
            Some((operator, right)) => format!("{self} {operator}= {right}"),
            None => format!("{self} = {value}"),
        }
    }

    fn is_word(&self) -> bool {
        matches!(self.ty, Type::I32 | Type::U32)
    }

    pub fn conditional(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        let [c, a, b] = [condition, then, otherwise].map(|part| part.within(Level::Comparison));
        Expr::new(format!("{c} ? {a} : {b}"), then.ty, Level::Loose)
    }

    pub fn member(&self, name: &str, ty: Type) -> Expr {
        Expr::postfix(format!("{}.{name}", self.within(Level::Postfix)), ty)
    }

    pub fn method<T: fmt::Display>(&self, name: &str, arguments: impl IntoIterator<Item = T>, ty: Type) -> Expr {
        Expr::call(&self.member(name, ty).text, arguments, ty)
    }

    pub fn index(&self, index: impl fmt::Display, ty: Type) -> Expr {
        Expr::postfix(format!("{}[{index}]", self.within(Level::Postfix)), ty)
    }

    /// The elements of a vector at these positions.
    pub fn swizzle(&self, picks: impl IntoIterator<Item = u8>, ty: Type) -> Expr {
        self.member(&picks.into_iter().map(|pick| char::from(b"xyzw"[usize::from(pick)])).collect::<String>(), ty)
    }

    /// The text, in parentheses if it is looser than `level`.
    pub fn within(&self, level: Level) -> String {
        if self.level <= level { self.text.clone() } else { format!("({})", self.text) }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

pub fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Text as a string literal of C.
pub fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".into(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// The identifiers and numbers in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
}

/// The operator in a language where `!` and `~` both apply to vectors.
pub(crate) fn unary_symbol(op: verlan_base::UnaryOp, is_bool: bool) -> &'static str {
    match op {
        verlan_base::UnaryOp::Negate => "-",
        _ if is_bool => "!",
        _ => "~",
    }
}
