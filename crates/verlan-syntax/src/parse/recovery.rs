//! What to say of a token that cannot come here, and where to go on from.

use verlan_base::{Diagnostic, Span};

use super::{Failed, Parser};
use crate::token::TokenKind;
use crate::{Name, Token, codes, words};

/// What word processors and input methods put in place of ASCII.
const LOOKALIKES: [(char, char); 13] = [
    ('−', '-'),
    ('–', '-'),
    ('—', '-'),
    ('×', '*'),
    ('“', '"'),
    ('”', '"'),
    ('‘', '\''),
    ('’', '\''),
    ('；', ';'),
    ('，', ','),
    ('：', ':'),
    ('（', '('),
    ('）', ')'),
];

impl Parser<'_, '_> {
    #[cold]
    pub(super) fn unexpected(&mut self, wanted: &str) -> Failed {
        let token = self.peek();
        let text = self.text(token.text);
        let (code, message) = match (token.kind, text) {
            (TokenKind::End, _) => (codes::UNEXPECTED_TOKEN, format!("expected {wanted}, but the text ends here")),
            (TokenKind::Stray, "\"" | "'") => (codes::UNTERMINATED, "this quote is not closed on its line".to_owned()),
            _ => (codes::UNEXPECTED_TOKEN, format!("expected {wanted}, found `{text}`")),
        };
        let is_statement = matches!(token.text, words::IF | words::ELSE | words::FOR | words::WHILE | words::RETURN);
        let help = match LOOKALIKES.iter().find(|(odd, _)| text.contains(*odd)) {
            Some((odd, plain)) => {
                Some(format!("`{odd}` is U+{:04X}, which only looks like `{plain}`", u32::from(*odd)))
            }
            None if text.starts_with("SV_") => Some("a semantic comes after a `:`".to_owned()),
            None if is_statement && !self.is_in_body() => {
                Some("this is outside any function; a `}` before it may be one too many".to_owned())
            }
            None => None,
        };
        self.report(Diagnostic { help, ..Diagnostic::error(code, token.span, message) })
    }

    /// The text has ended inside the group that `open` began.
    #[cold]
    pub(super) fn unclosed(&mut self, open: Token, close: Name) -> Failed {
        self.position = self.tokens.len();
        // The preprocessor stops early at a comment with no end, or at a limit, and has said so.
        if self.errors == 0 && !self.is_in_body() && self.session.diagnostics.has_errors() {
            return Failed;
        }
        let message = format!("expected `{}`, but the text ends here", self.text(close));
        let note = format!("this `{}` is never closed", self.text(open.text));
        let mut error = Diagnostic::error(codes::UNEXPECTED_TOKEN, self.end.span, message).note(open.span, note);
        if let Some(suspect) = self.misaligned_brace(open).filter(|_| !self.attempting) {
            error = error.note(suspect, "by the indentation, it is this `{` that lacks its `}`");
        }
        self.report(error)
    }

    /// The first `{` inside `open` whose line is indented further than that of its `}`.
    fn misaligned_brace(&self, open: Token) -> Option<Span> {
        let sources = self.session.sources();
        let indentation = |span: Span| {
            let (line, _) = sources.file(sources.file_at(span)?).line_at(span.start);
            Some(line.len() - line.trim_start().len())
        };
        let mut opened = Vec::new();
        let mut inside = self.tokens.iter().skip_while(|token| token.span != open.span).skip(1);
        inside.find_map(|token| {
            if token.text == words::OPEN_BRACE {
                opened.push(token.span);
            }
            let start = opened.pop_if(|_| token.text == words::CLOSE_BRACE)?;
            (token.has(Token::STARTS_LINE) && indentation(start) > indentation(token.span)).then_some(start)
        })
    }

    /// After an error in the statement or declaration that began at `start`, moves to the next one.
    #[cold]
    pub(super) fn recover(&mut self, start: usize) {
        if self.peek().is_end() {
            return;
        }
        let read = &self.tokens[start..self.position];
        let step = |token: &Token, open, close| i32::from(token.text == open) - i32::from(token.text == close);
        let braces = |token: &Token| step(token, words::OPEN_BRACE, words::CLOSE_BRACE);
        let mut depth = read.iter().map(braces).sum::<i32>().max(0);
        // A `;` in parentheses, as in the header of a `for`, ends nothing unless it ends the line.
        let mut in_parens = read.iter().any(|token| token.text == words::FOR)
            || read.iter().map(|token| step(token, words::OPEN_PAREN, words::CLOSE_PAREN)).sum::<i32>() > 0;
        loop {
            let token = self.peek();
            if token.is_end() || token.text == words::CLOSE_BRACE && depth == 0 {
                return;
            }
            self.position += 1;
            depth += braces(&token);
            in_parens &= !self.peek().has(Token::STARTS_LINE);
            let ends = token.text == words::CLOSE_BRACE || token.text == words::SEMICOLON && !in_parens;
            let goes_on =
                matches!(self.peek().text, words::ELSE | words::COMMA | words::CLOSE_PAREN | words::SEMICOLON);
            if depth == 0 && ends && !goes_on {
                return;
            }
        }
    }
}
