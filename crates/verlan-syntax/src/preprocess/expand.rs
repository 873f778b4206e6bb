//! Macro expansion.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use verlan_base::{Diagnostic, Span};

use super::Preprocessor;
use super::macros::{Macro, MacroKind, parameter_index};
use crate::token::TokenKind;
use crate::{Expansion, Name, Token, codes, limits, literal, words};

/// How far into the use of a macro those that it uses in turn are recorded, for errors to name.
const RECORDED_TOKENS: usize = 128;

/// The arguments of one use of a macro.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    ranges: SmallVec<[Range<usize>; 4]>,
    /// Each argument after expansion, once the body has needed that.
    expanded: SmallVec<[Option<Vec<Token>>; 4]>,
    /// The index of the `...` parameter.
    variadic: Option<usize>,
}

impl Arguments {
    fn raw(&self, index: usize) -> &[Token] {
        &self.tokens[self.ranges[index].clone()]
    }
}

impl<'a> Preprocessor<'_, 'a> {
    #[inline]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_raw();
            let Some(definition) = self.macros.get(token.text) else { return token };
            if self.macros.is_disabled(token.text) {
                token.flags |= Token::INERT;
            }
            if token.has(Token::INERT) || self.stopped || !self.expand(token, definition) {
                return token;
            }
        }
    }

    /// Expands tokens on their own, as is done for an argument or a directive.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        if tokens.iter().all(|token| self.macros.get(token.text).is_none()) {
            return tokens.to_vec();
        }
        if self.depth >= limits::MACRO_DEPTH {
            self.stop_at_limit(tokens[0].span, "macros inside one another's arguments", limits::MACRO_DEPTH as usize);
        }
        self.spend(tokens.len(), tokens[0].span);
        self.enter(tokens);
        let expanded = std::iter::repeat_with(|| self.next_expanded()).take_while(|token| !token.is_end()).collect();
        self.depth -= 1;
        expanded
    }

    /// Makes `tokens` and an end the next input. The caller reads through that end, and then lowers `depth`.
    pub(super) fn enter(&mut self, tokens: &[Token]) {
        self.depth += 1;
        self.pending.push(Token::end(tokens.last().map_or(Span::NONE, |last| last.span)));
        self.pending.extend(tokens.iter().rev());
    }

    fn spend(&mut self, tokens: usize, span: Span) {
        self.expansion_tokens += tokens + 1;
        if self.expansion_tokens > limits::EXPANSION_TOKENS {
            self.stop_at_limit(span, "tokens in the expansion of a macro", limits::EXPANSION_TOKENS);
        }
    }

    /// Puts the macro's result in front of the input, unless this is no use of it.
    fn expand(&mut self, name: Token, definition: &'a Macro<'a>) -> bool {
        let is_outermost = self.pending.is_empty();
        if is_outermost {
            (self.expansion_tokens, self.result_tokens) = (0, 0);
        }
        let mut span = name.span;
        let mut arguments = Arguments::default();
        match definition.kind {
            MacroKind::Object => {}
            MacroKind::Function { parameters, is_variadic } => {
                if !self.eat_open_paren() {
                    return false;
                }
                arguments.variadic = is_variadic.then(|| parameters - 1);
                let Some(close) = self.collect(name, &mut arguments) else { return true };
                if !self.check_count(name, definition, parameters, &mut arguments) {
                    return true;
                }
                if is_outermost {
                    span = span.to(close);
                }
            }
            MacroKind::Query => {
                let answer = if self.query(name) { words::ONE } else { words::ZERO };
                self.pending.push(Token::new(TokenKind::Number, answer, span).spaced_like(name));
                return true;
            }
            MacroKind::Pragma => return self.pragma_operator(name),
            MacroKind::Line | MacroKind::File | MacroKind::Counter => {
                let value = self.builtin_value(definition.kind, span);
                self.pending.extend(self.lex_made(&value, span).map(|token| token.spaced_like(name)));
                return true;
            }
        }
        if definition.span.is_user() && self.expansion_tokens < RECORDED_TOKENS {
            let expansion = Expansion { name: name.text, used_at: span, defined_at: definition.span };
            self.session.sources.borrow_mut().expansions.push(expansion);
        }
        let mut result = Vec::with_capacity(definition.body.len());
        self.substitute(definition.body, &mut arguments, span, &mut result);
        if let Some(first) = result.first_mut() {
            *first = first.spaced_like(name);
        }
        self.spend(result.len(), span);
        self.macros.set_disabled(name.text, true);
        self.pending.push(Token::new(TokenKind::EndOfMacro, name.text, span));
        self.pending.extend(result.iter().rev());
        true
    }

    fn builtin_value(&mut self, kind: MacroKind, span: Span) -> String {
        if kind == MacroKind::Counter {
            self.counter += 1;
            return (self.counter - 1).to_string();
        }
        let sources = self.session.sources();
        let Some(file) = sources.file_at(span) else { return 0.to_string() };
        let location = sources.file(file).locate(span.start);
        match kind {
            MacroKind::Line => location.line.to_string(),
            _ => literal::quote(&location.path.to_string_lossy()),
        }
    }

    fn eat_open_paren(&mut self) -> bool {
        let next = self.next_raw();
        if next.text != words::OPEN_PAREN {
            self.pending.push(next);
        }
        next.text == words::OPEN_PAREN
    }

    /// Reads through the closing parenthesis, and gives its place.
    fn collect(&mut self, name: Token, arguments: &mut Arguments) -> Option<Span> {
        let (mut depth, mut start) = (0u32, 0);
        loop {
            let mut token = self.next_raw();
            match token.text {
                words::OPEN_PAREN => depth += 1,
                words::CLOSE_PAREN if depth > 0 => depth -= 1,
                words::CLOSE_PAREN => {
                    arguments.ranges.push(start..arguments.tokens.len());
                    return Some(token.span);
                }
                words::COMMA if depth == 0 && arguments.variadic != Some(arguments.ranges.len()) => {
                    arguments.ranges.push(start..arguments.tokens.len());
                    start = arguments.tokens.len();
                    continue;
                }
                _ if token.is_end() => {
                    let message = format!("the arguments of the macro `{}` have no closing `)`", self.text(name));
                    self.error(codes::MACRO_ARGUMENTS, name.span, message);
                    self.pending.push(token);
                    return None;
                }
                word if self.macros.is_disabled(word) => token.flags |= Token::INERT,
                _ => {}
            }
            token.flags &= !Token::STARTS_LINE;
            arguments.tokens.push(token);
        }
    }

    fn check_count(&self, name: Token, definition: &Macro, wanted: usize, arguments: &mut Arguments) -> bool {
        let given = arguments.ranges.len();
        if arguments.variadic == Some(given) {
            arguments.ranges.push(0..0);
        } else if given != wanted && !(wanted == 0 && given == 1 && arguments.tokens.is_empty()) {
            let (least, wanted) = arguments.variadic.map_or(("", wanted), |named| ("at least ", named));
            let plural = if wanted == 1 { "" } else { "s" };
            let message =
                format!("the macro `{}` takes {least}{wanted} argument{plural}, not {given}", self.text(name));
            let error = Diagnostic::error(codes::MACRO_ARGUMENTS, name.span, message);
            self.session.diagnostics.report(error.note(definition.span, "the macro is defined here"));
            return false;
        }
        arguments.expanded = smallvec![None; wanted];
        true
    }

    fn expanded_argument<'t>(&mut self, arguments: &'t mut Arguments, index: usize) -> &'t [Token] {
        let raw = &arguments.tokens[arguments.ranges[index].clone()];
        arguments.expanded[index].get_or_insert_with(|| self.expand_all(raw))
    }

    fn substitute(&mut self, mut body: &[Token], arguments: &mut Arguments, span: Span, out: &mut Vec<Token>) {
        let mut pastes = false;
        // The first operand of a chain of `##`, whose spacing the result has.
        let mut leader = Token::end(span);
        // Where the left operand of a `##` starts; it is empty if that is the end of `out`.
        let mut operand_start = out.len();
        while let [token, rest @ ..] = body {
            let token = *token;
            body = rest;
            if token.text == words::PASTE || self.stopped {
                pastes = true;
                continue;
            }
            let start = out.len();
            let next_parameter = rest.first().copied().and_then(parameter_index);
            if let Some(index) = parameter_index(token) {
                let is_raw = pastes || rest.first().is_some_and(|next| next.text == words::PASTE);
                let after_comma = start > operand_start && out[start - 1].text == words::COMMA;
                let tokens = if is_raw { arguments.raw(index) } else { self.expanded_argument(arguments, index) };
                out.extend_from_slice(tokens);
                // `, ## __VA_ARGS__` drops the comma when there is nothing to follow it.
                if pastes && after_comma && arguments.variadic == Some(index) {
                    pastes = false;
                    if out.len() == start {
                        out.pop();
                    }
                }
                self.spend(out.len().saturating_sub(start), span);
            } else if let (words::HASH, Some(index)) = (token.text, next_parameter) {
                body = &rest[1..];
                out.push(Token::new(TokenKind::String, self.stringize(arguments.raw(index)), span));
            } else if let (words::VA_OPT, Some(index)) = (token.text, arguments.variadic)
                && let Some(close) = closing_paren(rest)
                && !rest[..close].iter().any(|inner| inner.text == words::VA_OPT)
            {
                body = &rest[close + 1..];
                if !self.expanded_argument(arguments, index).is_empty() {
                    self.substitute(&rest[1..close], arguments, span, out);
                }
            } else {
                out.push(Token { span, ..token });
            }
            if !pastes {
                leader = token;
            }
            if let Some(first) = out.get_mut(start) {
                *first = first.spaced_like(leader);
            }
            if !std::mem::take(&mut pastes) {
                operand_start = start.min(out.len());
            } else if operand_start < start && start < out.len() {
                self.paste(out, start - 1, span);
            }
        }
    }

    /// Joins two tokens. As in both peers, those that form no single token stay apart.
    fn paste(&mut self, tokens: &mut Vec<Token>, at: usize, span: Span) {
        let left = tokens[at];
        let joined = [self.text(left), self.text(tokens[at + 1])].concat();
        self.spend(joined.len() / 4, span);
        tokens.splice(at..at + 2, self.lex_made(&joined, span));
        if let Some(first) = tokens.get_mut(at) {
            *first = first.spaced_like(left);
        }
    }

    fn stringize(&mut self, tokens: &[Token]) -> Name {
        let text = literal::quote(&self.spell(tokens));
        self.spend(text.len() / 4, tokens.first().map_or(Span::NONE, |first| first.span));
        self.session.names.intern(&text)
    }

    /// `_Pragma("text")`.
    fn pragma_operator(&mut self, name: Token) -> bool {
        // Inside an argument it waits for the place where the argument is used.
        if self.depth > 0 || !self.eat_open_paren() {
            return false;
        }
        let mut arguments = Arguments::default();
        self.collect(name, &mut arguments);
        let mut text = String::new();
        match self.expand_all(&arguments.tokens)[..] {
            [string]
                if string.kind == TokenKind::String && literal::unescape(self.text(string), &mut text).is_some() =>
            {
                let tokens: Vec<_> = self.lex_made(&text, name.span).collect();
                self.pragma(&tokens);
            }
            _ => self.error(codes::BAD_PRAGMA, name.span, "`_Pragma` takes one string"),
        }
        true
    }
}

/// The index of the `)` that matches the `(` with which the tokens start.
fn closing_paren(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += i32::from(token.text == words::OPEN_PAREN) - i32::from(token.text == words::CLOSE_PAREN);
        depth <= 0
    });
    close.filter(|&close| close > 0)
}
