//! Text to tokens.

// The other searches first ask the processor what it supports, which is slow in a virtual machine.
use memchr::arch::all::memchr::{One, Three, Two};
use verlan_base::Span;

use crate::token::TokenKind;
use crate::{Name, Session, Token, codes, words};

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'s, 'a> {
    session: &'s Session<'a>,
    text: &'a str,
    position: usize,
    /// Where the text starts in the address space of spans.
    base: u32,
    flags: u8,
    /// Where errors point, for text that is in no file.
    origin: Option<Span>,
}

impl<'s, 'a> Lexer<'s, 'a> {
    pub fn new(session: &'s Session<'a>, text: &'a str, base: u32) -> Self {
        Self { session, text, position: 0, base, flags: Token::STARTS_LINE, origin: None }
    }

    pub fn of_made_text(session: &'s Session<'a>, text: &'a str, origin: Span) -> Self {
        Self { origin: Some(origin), ..Self::new(session, text, origin.start) }
    }

    pub fn offset(&self) -> u32 {
        self.base + self.position as u32
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn span(&self, length: usize) -> Span {
        self.origin.unwrap_or(Span { start: self.offset(), end: self.offset() + length as u32 })
    }

    pub fn next(&mut self) -> Token {
        self.next_inlined()
    }

    /// For the loops that read whole texts, which then keep the token in registers.
    #[inline(always)]
    pub fn next_inlined(&mut self) -> Token {
        let (bytes, mut start, mut flags) = (self.text.as_bytes(), self.position, self.flags);
        let class_at = |at: usize| bytes.get(at).map_or(Class::Other, |&byte| CLASSES[usize::from(byte)]);
        // Nearly all of a source is blanks, plain words and lone punctuators.
        let (kind, end, text) = loop {
            match class_at(start) {
                Class::Blank => flags |= Token::AFTER_SPACE,
                Class::LineEnd => flags |= Token::AFTER_SPACE | Token::STARTS_LINE,
                Class::Letter => {
                    let end = start + word_length(&bytes[start..]);
                    if !matches!(bytes.get(end), Some(b'\\' | b'"')) {
                        break (TokenKind::Word, end, self.session.names.intern_borrowed(&self.text[start..end]));
                    }
                    return self.next_from(start, flags);
                }
                Class::Separator(word) => break (TokenKind::Punctuator, start + 1, Name(word.into())),
                Class::Operator(word) if !matches!(class_at(start + 1), Class::Operator(_) | Class::Other) => {
                    break (TokenKind::Punctuator, start + 1, Name(word.into()));
                }
                _ => return self.next_from(start, flags),
            }
            start += 1;
        };
        (self.position, self.flags) = (end, 0);
        Token { flags, ..Token::new(kind, text, Span { start: self.base + start as u32, end: self.base + end as u32 }) }
    }

    #[inline(never)]
    fn next_from(&mut self, position: usize, flags: u8) -> Token {
        (self.position, self.flags) = (position, flags);
        if !self.rest().first().is_some_and(u8::is_ascii_digit) {
            self.skip_space(true);
        }
        self.token()
    }

    /// The core library's index writes a function's body as `@LENGTH{..}`. After that `@`, gives only the two braces.
    #[inline]
    pub fn skip_measured_body(&mut self, token: Token) -> Option<[Token; 2]> {
        if token.kind != TokenKind::Stray || token.span.is_user() {
            return None;
        }
        let (digits, _) = self.text[self.position..].split_once('{')?;
        let end = self.position + digits.len() + digits.parse::<usize>().ok()?;
        self.position += digits.len();
        let open = self.next();
        self.position = end - 1;
        Some([open, self.next()])
    }

    /// Makes the token that was just read the next.
    pub fn put_back(&mut self, token: Token) {
        (self.position, self.flags) = ((token.span.start - self.base) as usize, token.flags);
    }

    /// The next token of a directive, which ends with its line.
    pub fn next_in_line(&mut self) -> Token {
        self.skip_space(false);
        if matches!(self.rest(), [b'\n' | b'\r', ..]) { Token::end(self.span(0)) } else { self.token() }
    }

    /// Passes over the rest of the line, and returns its text.
    pub fn skip_line(&mut self) -> &'a str {
        self.skip_space(false);
        let start = self.position;
        let mut end = start;
        while !matches!(self.rest(), [] | [b'\n' | b'\r', ..]) {
            self.position += scan(self.rest()).1;
            end = self.position;
            self.skip_space(false);
        }
        &self.text[start..end]
    }

    /// Passes over whole lines, interning nothing, and returns the `#` of the next directive or the end.
    pub fn skip_to_directive(&mut self) -> Token {
        loop {
            // Only a comment, a quote or a continuation can make a line go on past its end.
            let rest = self.rest();
            let length = Two::new(b'\n', b'\r').find(rest).unwrap_or(rest.len());
            if Three::new(b'*', b'"', b'\\').find(&rest[..length]).is_none() {
                self.position += length;
            } else {
                self.skip_line();
            }
            self.skip_space(true);
            if matches!(self.rest(), [] | [b'#', ..]) {
                return self.token();
            }
        }
    }

    /// The text between the quotes or angle brackets of an `#include`, where a backslash is no escape.
    pub fn header_name(&mut self) -> Option<(&'a str, Span)> {
        self.skip_space(false);
        let close = match self.rest().first()? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let end = 1 + self.rest()[1..].iter().position(|&byte| matches!(byte, b'\n' | b'\r') || byte == close)?;
        (self.rest()[end] == close).then(|| {
            let found = (&self.text[self.position..=self.position + end], self.span(end + 1));
            self.position += end + 1;
            found
        })
    }

    #[inline]
    fn skip_space(&mut self, cross_lines: bool) {
        loop {
            let length = match self.rest() {
                [b' ' | b'\t' | 0x0b | 0x0c | 0 | 0x1a, ..] => 1,
                [b'\n' | b'\r', ..] if cross_lines => {
                    self.flags |= Token::STARTS_LINE;
                    1
                }
                rest @ [b'/', b'/', ..] => line_comment_length(rest),
                [b'/', b'*', ..] => self.block_comment_length(),
                rest @ [b'\\', ..] if splice_length(rest) > 0 => {
                    if splice_length(rest) == rest.len() && self.flags & Token::STARTS_LINE != 0 {
                        self.session.diagnostics.error(
                            codes::UNTERMINATED,
                            self.span(1),
                            "the file ends where this line should go on",
                        );
                    }
                    self.position += splice_length(rest);
                    continue;
                }
                // A no-break space, and a byte order mark that joining files left in the middle.
                [0xc2, 0xa0, ..] => 2,
                [0xef, 0xbb, 0xbf, ..] => 3,
                _ => return,
            };
            self.position += length;
            self.flags |= Token::AFTER_SPACE;
        }
    }

    fn block_comment_length(&self) -> usize {
        let inside = &self.rest()[2..];
        match One::new(b'*').iter(inside).find(|&star| inside.get(star + 1) == Some(&b'/')) {
            Some(length) => length + 4,
            None => {
                self.session.diagnostics.error(codes::UNTERMINATED, self.span(2), "this comment has no closing `*/`");
                self.rest().len()
            }
        }
    }

    #[inline]
    fn token(&mut self) -> Token {
        let rest = self.rest();
        if rest.is_empty() {
            return Token::end(self.span(0));
        }
        let (mut kind, mut length) = scan(rest);
        let text = if rest.get(length) == Some(&b'\\') && splice_length(&rest[length..]) > 0 {
            let text;
            (kind, length, text) = self.spliced_token(length);
            text
        } else if let (1, Class::Separator(word) | Class::Operator(word)) = (length, CLASSES[usize::from(rest[0])]) {
            Name(word.into())
        } else {
            self.session.names.intern_borrowed(&self.text[self.position..self.position + length])
        };
        let token = Token { flags: std::mem::take(&mut self.flags), ..Token::new(kind, text, self.span(length)) };
        self.position += length;
        token
    }

    /// A token that may go on after the line continuation that follows its first `length` bytes.
    #[cold]
    fn spliced_token(&self, mut length: usize) -> (TokenKind, usize, Name) {
        let rest = &self.text[self.position..];
        let mut joined = rest[..length].to_owned();
        loop {
            let mut next = length;
            while let splice @ 1.. = splice_length(&rest.as_bytes()[next..]) {
                next += splice;
            }
            let known = joined.len();
            if next > length && next < rest.len() {
                joined.push_str(&rest[next..next + scan(&rest.as_bytes()[next..]).1]);
            }
            let (kind, whole) = scan(joined.as_bytes());
            joined.truncate(whole);
            if whole <= known {
                return (kind, length, self.session.names.intern(&joined));
            }
            length = next + whole - known;
        }
    }
}

/// What a token that starts with some byte can be. A punctuator of one byte has its name here, and needs no hashing.
#[derive(Clone, Copy)]
enum Class {
    Blank,
    LineEnd,
    Letter,
    /// It is never part of a longer token.
    Separator(u8),
    /// It is a token of its own unless a digit or punctuation follows.
    Operator(u8),
    Other,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Other; 256];
    let mut index = 0;
    while index < words::TEXTS.len() {
        match *words::TEXTS[index].as_bytes() {
            [byte @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';')] => {
                classes[byte as usize] = Class::Separator(index as u8)
            }
            [byte] if byte.is_ascii_punctuation() => classes[byte as usize] = Class::Operator(index as u8),
            _ => {}
        }
        index += 1;
    }
    let mut byte = 0u8;
    while byte < 128 {
        match byte {
            b' ' | b'\t' => classes[byte as usize] = Class::Blank,
            b'\n' | b'\r' => classes[byte as usize] = Class::LineEnd,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => classes[byte as usize] = Class::Letter,
            _ => {}
        }
        byte += 1;
    }
    classes
};

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..);
        byte += 1;
    }
    table
};

/// The length of the line continuation that starts here, or 0. Blanks may come between the backslash and the line's end.
pub(crate) fn splice_length(bytes: &[u8]) -> usize {
    let [b'\\', after @ ..] = bytes else { return 0 };
    let blanks = after.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match after[blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\r' | b'\n', ..] => blanks + 2,
        _ => 0,
    }
}

fn line_comment_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(found) = Three::new(b'\n', b'\r', b'\\').find(&bytes[length..]) {
        length += found;
        if bytes[length] != b'\\' {
            return length;
        }
        length += splice_length(&bytes[length..]).max(1);
    }
    bytes.len()
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

#[inline]
fn word_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while length < bytes.len() && is_word_byte(bytes[length]) {
        length += 1;
    }
    length
}

/// The kind and length of the token at the start of `bytes`, which is not empty.
#[inline]
pub(crate) fn scan(bytes: &[u8]) -> (TokenKind, usize) {
    let length = match *bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return (TokenKind::Number, number_length(bytes)),
        [b'R', b'"', ..] => return raw_string_length(bytes).map_or((TokenKind::Word, 1), |n| (TokenKind::String, n)),
        [first, ..] if is_word_byte(first) => return (TokenKind::Word, word_length(bytes)),
        [b'"', ..] => return quoted(bytes, TokenKind::String),
        [b'\'', ..] => return quoted(bytes, TokenKind::Character),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => 3,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!', b'=', ..]
        | [b'-' | b'=', b'>', ..] => 2,
        [first @ (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b':' | b'#'), second, ..] if first == second => 2,
        [b'\\' | b'@' | b'`' | ..=b' ' | 0x7f, ..] => return (TokenKind::Stray, 1),
        _ => 1,
    };
    (TokenKind::Punctuator, length)
}

fn quoted(bytes: &[u8], kind: TokenKind) -> (TokenKind, usize) {
    let mut length = 1;
    loop {
        match bytes.get(length) {
            None | Some(b'\n' | b'\r') => return (TokenKind::Stray, 1),
            Some(b'\\') => length += splice_length(&bytes[length..]).max(2),
            Some(&byte) if byte == bytes[0] => return (kind, length + 1),
            Some(_) => length += 1,
        }
    }
}

/// `R"tag(text)tag"`.
fn raw_string_length(bytes: &[u8]) -> Option<usize> {
    let open = bytes.iter().take(20).position(|&byte| byte == b'(')?;
    let close = [b")", &bytes[2..open], b"\""].concat();
    Some(open + bytes[open..].windows(close.len()).position(|window| window == close)? + close.len())
}

/// Unlike C's, a number stops before a swizzle: `1.xxx`, `0.5.rr`.
fn number_length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let exponent = if is_hex { b'p' } else { b'e' };
    let mut length = word_length(bytes);
    if let [b'.', after @ ..] = &bytes[length..] {
        let word = &after[..word_length(after)];
        let is_swizzle = !word.is_empty() && word.iter().all(|byte| b"xyzwrgba".contains(byte));
        let is_plain = is_hex || bytes[..length].iter().all(|&byte| byte.is_ascii_digit() || byte == b'_');
        if is_plain && !is_swizzle && !after.starts_with(b"..") {
            length += 1 + word.len();
        }
    }
    if bytes[length..].starts_with(b"#INF") {
        return length + 1 + word_length(&bytes[length + 1..]);
    }
    if bytes[length - 1].to_ascii_lowercase() == exponent && matches!(bytes[length..], [b'+' | b'-', b'0'..=b'9', ..]) {
        length += 1 + word_length(&bytes[length + 1..]);
    }
    length
}
