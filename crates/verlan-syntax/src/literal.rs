//! The values of number, character and string literals.

use verlan_base::Scalar;

use crate::ast::ExprKind;
use crate::lexer::splice_length;

/// An `Int` or a `Float`, or what is wrong with the text.
pub(crate) fn number(text: &str) -> Result<ExprKind<'static>, String> {
    // Most numbers are plain decimal ones.
    let whole = text.bytes().take_while(u8::is_ascii_digit).count();
    let plain = match text.as_bytes() {
        [b'0', _, ..] if whole == text.len() => None,
        _ if whole == text.len() => {
            text.parse().ok().map(|value| ExprKind::Int { value, suffix: None, is_decimal: true })
        }
        bytes if bytes[whole] == b'.' => decimal_float(text),
        _ => None,
    };
    plain.map_or_else(|| any_number(text), Ok)
}

#[inline(never)]
fn any_number(text: &str) -> Result<ExprKind<'static>, String> {
    if text.bytes().any(|byte| byte == b'_') {
        return number(&text.replace('_', ""));
    }
    let hash = text.bytes().position(|byte| byte == b'#');
    if let Some(suffix) = hash.map(|at| &text[at + 1..]).filter(|rest| rest.starts_with("INF")) {
        return Ok(ExprKind::Float {
            value: f64::INFINITY,
            suffix: float_suffix(&suffix[3..]).ok_or_else(|| invalid(text))?.1,
        });
    }
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, suffix) = body.split_at(body.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(body.len()));
    let suffix = match suffix {
        "" => None,
        _ if radix == 16 && suffix.starts_with(['.', 'p', 'P']) => return hex_float(body).ok_or_else(|| invalid(text)),
        _ if radix == 10 && suffix.starts_with(['.', 'e', 'E', 'f', 'F', 'h', 'H']) => {
            return decimal_float(text).ok_or_else(|| invalid(text));
        }
        _ => Some(integer_suffix(suffix).ok_or_else(|| format!("`{suffix}` is not a suffix of an integer"))?),
    };
    let radix = if radix == 10 && digits.len() > 1 && digits.starts_with('0') { 8 } else { radix };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int { value, suffix, is_decimal: radix == 10 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err(format!("`{text}` does not fit in 64 bits"))
        }
        Err(_) => Err(invalid(text)),
    }
}

fn invalid(text: &str) -> String {
    format!("`{text}` is not a valid number")
}

fn integer_suffix(suffix: &str) -> Option<Scalar> {
    match suffix.to_ascii_lowercase().as_str() {
        "u" => Some(Scalar::U32),
        "l" | "ll" | "z" => Some(Scalar::I64),
        "ul" | "lu" | "ull" | "llu" | "uz" | "zu" => Some(Scalar::U64),
        _ => None,
    }
}

/// Splits a float after its last digit or point, and reads the suffix.
fn float_suffix(text: &str) -> Option<(&str, Option<Scalar>)> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let suffix = match &text[digits.len()..] {
        "" => None,
        "f" | "F" => Some(Scalar::F32),
        "h" | "H" | "hf" | "HF" | "fh" | "FH" => Some(Scalar::F16),
        "l" | "L" | "lf" | "LF" | "fl" | "FL" => Some(Scalar::F64),
        _ => return None,
    };
    Some((digits, suffix))
}

fn decimal_float(text: &str) -> Option<ExprKind<'static>> {
    let (digits, suffix) = float_suffix(text)?;
    // Rounding twice, through a double, could give the float next to the right one.
    let value = if suffix == Some(Scalar::F32) { digits.parse::<f32>().ok()?.into() } else { digits.parse().ok()? };
    Some(ExprKind::Float { value, suffix })
}

fn hex_float(text: &str) -> Option<ExprKind<'static>> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (exponent, suffix) = float_suffix(exponent)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut value = 0.0;
    for digit in whole.chars().chain(fraction.chars()) {
        value = value * 16.0 + f64::from(digit.to_digit(16)?);
    }
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    // Two steps, so that a subnormal result does not need a scale that is itself too small.
    let value = value * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    Some(ExprKind::Float { value, suffix })
}

/// Appends the characters that a quoted literal stands for. `None` if an escape names no character.
pub(crate) fn unescape(literal: &str, out: &mut String) -> Option<()> {
    if let Some(raw) = literal.strip_prefix('R') {
        let open = raw.find('(')?;
        out.push_str(raw.get(open + 1..raw.len() - open - 1)?);
        return Some(());
    }
    let mut rest = &literal[1..literal.len() - 1];
    while let Some(backslash) = rest.find('\\') {
        out.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        if let splice @ 1.. = splice_length(rest.as_bytes()) {
            rest = &rest[splice..];
            continue;
        }
        let code;
        (code, rest) = escape(&rest[1..])?;
        out.push(char::from_u32(code)?);
    }
    out.push_str(rest);
    Some(())
}

/// The code that the text after a backslash stands for, and the rest of that text.
fn escape(text: &str) -> Option<(u32, &str)> {
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    match first {
        '0'..='7' => numeric_escape(text, 8, 3),
        'x' | 'u' if after.starts_with('{') => {
            numeric_escape(&after[1..], 16, usize::MAX).and_then(|(code, rest)| Some((code, rest.strip_prefix('}')?)))
        }
        'x' => numeric_escape(after, 16, usize::MAX),
        'u' => numeric_escape(after, 16, 4),
        'U' => numeric_escape(after, 16, 8),
        _ => Some(("abfnrtv".find(first).map_or(first.into(), |index| b"\x07\x08\x0c\n\r\t\x0b"[index].into()), after)),
    }
}

fn numeric_escape(text: &str, radix: u32, most_digits: usize) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.chars().take(most_digits).take_while(|c| c.is_digit(radix)).count());
    Some((u32::from_str_radix(digits, radix).ok()?, rest))
}

/// The code of a character literal.
pub(crate) fn character(literal: &str) -> Option<u64> {
    let inside = &literal[1..literal.len() - 1];
    match inside.strip_prefix('\\') {
        Some(escaped) => escape(escaped).filter(|(_, rest)| rest.is_empty()).map(|(code, _)| code.into()),
        None => inside.parse::<char>().ok().filter(|&found| found != char::REPLACEMENT_CHARACTER).map(u64::from),
    }
}

/// The string literal that stands for `text`.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
