//! The table of macros, and `#define`.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use verlan_base::{Diagnostic, Id, Span};

use super::Preprocessor;
use crate::token::TokenKind;
use crate::{Name, Token, codes, words};

#[derive(Clone, Copy)]
pub(crate) struct Macro<'a> {
    pub kind: MacroKind,
    pub body: &'a [Token],
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MacroKind {
    Object,
    /// The `...` of a variadic macro is its last parameter.
    Function {
        parameters: usize,
        is_variadic: bool,
    },
    Line,
    File,
    Counter,
    Pragma,
    /// `__has_include` and its kin.
    Query,
}

/// Indexed by name, since every word of the source is looked up here.
#[derive(Default)]
pub(super) struct Macros<'a> {
    definitions: Vec<Option<&'a Macro<'a>>>,
    disabled: Vec<bool>,
    /// The names that have been set, in order.
    pub history: Vec<Name>,
    /// If present, it collects the names that are looked up.
    pub asked: Option<RefCell<FxHashSet<Name>>>,
}

impl<'a> Macros<'a> {
    #[inline]
    pub fn get(&self, name: Name) -> Option<&'a Macro<'a>> {
        if let Some(asked) = &self.asked {
            asked.borrow_mut().insert(name);
        }
        *self.definitions.get(name.index())?
    }

    pub fn set(&mut self, name: Name, definition: Option<&'a Macro<'a>>) {
        if self.definitions.len() <= name.index() {
            self.definitions.resize(name.index() + 1, None);
            self.disabled.resize(name.index() + 1, false);
        }
        self.definitions[name.index()] = definition;
        self.history.push(name);
    }

    #[inline]
    pub fn is_disabled(&self, name: Name) -> bool {
        self.disabled.get(name.index()) == Some(&true)
    }

    pub fn set_disabled(&mut self, name: Name, disabled: bool) {
        self.disabled[name.index()] = disabled;
    }
}

type Parameters = SmallVec<[Name; 8]>;

impl<'a> Preprocessor<'_, 'a> {
    /// Reads what follows `#define`.
    pub(super) fn define(&mut self) -> Option<()> {
        let name = self.macro_name()?;
        let mut token = self.current.lexer.next_in_line();
        let mut parameters = Parameters::new();
        let mut kind = MacroKind::Object;
        if token.text == words::OPEN_PAREN && !token.has(Token::AFTER_SPACE) {
            let is_variadic = self.parameters(&mut parameters)?;
            kind = MacroKind::Function { parameters: parameters.len(), is_variadic };
            token = self.current.lexer.next_in_line();
        }
        let mut body = SmallVec::<[Token; 32]>::new();
        token.flags = 0;
        while !token.is_end() {
            if let Some(index) = parameters.iter().position(|&parameter| parameter == token.text) {
                (token.kind, token.text) = (TokenKind::Parameter, Name(u32::MAX - index as u32));
            }
            body.push(token);
            token = self.current.lexer.next_in_line();
        }
        self.check_operators(&body, kind)?;
        let definition = Macro { kind, body: self.session.arena().alloc_slice_copy(&body), span: name.span };
        if let Some(old) = self.macros.get(name.text).filter(|old| old.span.is_user() && !old.is_same(&definition)) {
            let message = format!("the macro `{}` is defined again with another body", self.text(name));
            let warning = Diagnostic::warning(codes::MACRO_REDEFINED, name.span, message);
            self.session.diagnostics.report(warning.note(old.span, "the earlier definition"));
        }
        self.macros.set(name.text, Some(self.session.arena().alloc(definition)));
        Some(())
    }

    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.current.lexer.next_in_line();
        if name.is_word() && name.text != words::DEFINED {
            return Some(name);
        }
        self.bad_macro(name, "expected the name of a macro")
    }

    fn bad_macro<T>(&self, at: Token, message: &str) -> Option<T> {
        self.error(codes::BAD_MACRO, at.span, message);
        None
    }

    /// Reads up to the `)`, and says whether the macro is variadic.
    fn parameters(&mut self, parameters: &mut Parameters) -> Option<bool> {
        loop {
            let mut token = self.current.lexer.next_in_line();
            match token.text {
                words::CLOSE_PAREN if parameters.is_empty() => return Some(false),
                words::ELLIPSIS => parameters.push(words::VA_ARGS),
                name if parameters.contains(&name) => return self.bad_macro(token, "two parameters have this name"),
                name if token.is_word() => {
                    parameters.push(name);
                    token = self.current.lexer.next_in_line();
                }
                _ => return self.bad_macro(token, "expected the name of a parameter"),
            }
            let is_variadic = token.text == words::ELLIPSIS;
            if is_variadic {
                token = self.current.lexer.next_in_line();
            }
            match token.text {
                words::CLOSE_PAREN => return Some(is_variadic),
                words::COMMA if !is_variadic => {}
                _ => return self.bad_macro(token, "expected `)` after the macro's parameters"),
            }
        }
    }

    fn check_operators(&self, body: &[Token], kind: MacroKind) -> Option<()> {
        for (index, &token) in body.iter().enumerate() {
            let next = body.get(index + 1);
            if token.text == words::PASTE && (index == 0 || next.is_none()) {
                return self.bad_macro(token, "`##` needs a token on each side");
            }
            let has_operand = next.is_some_and(|next| next.kind == TokenKind::Parameter);
            if token.text == words::HASH && kind != MacroKind::Object && !has_operand {
                return self.bad_macro(token, "`#` must be followed by a parameter of the macro");
            }
        }
        Some(())
    }
}

impl Macro<'_> {
    fn is_same(&self, other: &Macro) -> bool {
        self.kind == other.kind
            && self.body.iter().map(|token| token.text).eq(other.body.iter().map(|token| token.text))
    }
}

/// The number of a parameter in a macro's body. Its text counts down from the top, so as to equal no real name.
pub(super) fn parameter_index(token: Token) -> Option<usize> {
    (token.kind == TokenKind::Parameter).then(|| (u32::MAX - token.text.0) as usize)
}
