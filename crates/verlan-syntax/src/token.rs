//! Tokens.

use verlan_base::Span;
use verlan_base::options::MatrixOrder;

use crate::Name;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// The spelling; a literal keeps its quotes, so only a word or a punctuator equals one of the known words.
    pub text: Name,
    /// A token from a macro's body has the span of the macro's use.
    pub span: Span,
    pub(crate) kind: TokenKind,
    pub(crate) flags: u8,
    /// The `#pragma pack_matrix` in force.
    pub(crate) pack_matrix: Option<MatrixOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    String,
    Character,
    Punctuator,
    /// A stray character, or a quote that nothing closes.
    Stray,
    /// The end of the input, of a directive, or of a macro's argument.
    End,
    /// In the preprocessor only: the expansion of the macro named by the text ends here.
    EndOfMacro,
    /// In a macro's body only: the text encodes the parameter's number.
    Parameter,
}

impl Token {
    pub(crate) const STARTS_LINE: u8 = 1;
    pub(crate) const AFTER_SPACE: u8 = 2;
    /// A macro's name that was met inside its own expansion, and is never expanded.
    pub(crate) const INERT: u8 = 4;
    /// A `>` that was split from the `>` or `=` after it, since it may close generic arguments.
    pub(crate) const JOINED: u8 = 8;

    pub(crate) fn new(kind: TokenKind, text: Name, span: Span) -> Token {
        Token { text, span, kind, flags: 0, pack_matrix: None }
    }

    pub(crate) fn end(span: Span) -> Token {
        Token::new(TokenKind::End, Name::EMPTY, span)
    }

    pub(crate) fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    pub(crate) fn is_word(self) -> bool {
        self.kind == TokenKind::Word
    }

    pub(crate) fn is_end(self) -> bool {
        self.kind == TokenKind::End
    }

    /// This token with the white space that `other` has before it.
    pub(crate) fn spaced_like(self, other: Token) -> Token {
        const SPACING: u8 = Token::STARTS_LINE | Token::AFTER_SPACE;
        Token { flags: self.flags & !SPACING | other.flags & SPACING, ..self }
    }

    /// Appends this token as the parser takes it, with each `>` on its own.
    #[inline]
    pub(crate) fn push_split(self, tokens: &mut Vec<Token>) {
        use crate::words::{ASSIGN, GREATER, GREATER_EQUAL, SHIFT_RIGHT, SHIFT_RIGHT_ASSIGN};
        let parts: &[Name] = match self.text {
            GREATER_EQUAL => &[GREATER, ASSIGN],
            SHIFT_RIGHT => &[GREATER, GREATER],
            SHIFT_RIGHT_ASSIGN => &[GREATER, GREATER, ASSIGN],
            _ => return tokens.push(self),
        };
        for (index, &text) in parts.iter().enumerate() {
            tokens.push(Token { text, flags: if index + 1 < parts.len() { Token::JOINED } else { 0 }, ..self });
        }
    }
}
