//! Lines that start with `#`.

use verlan_base::options::Language;
use verlan_base::{Code, Span};

use super::Preprocessor;
use super::include::Guard;
use crate::source::LineMark;
use crate::token::TokenKind;
use crate::{Token, codes, literal, words};

/// An `#if` whose `#endif` has not come yet.
pub(super) struct Conditional {
    pub span: Span,
    taken: bool,
    has_else: bool,
}

impl Preprocessor<'_, '_> {
    /// Obeys the directive whose `#` was just read, and passes over any text that it turns off.
    pub(super) fn directive(&mut self) {
        let name = self.current.lexer.next_in_line();
        let is_first = self.current.guard == Guard::Start;
        self.current.guard.see_content();
        let mut active = true;
        match self.text(name) {
            "" => {}
            "if" | "ifdef" | "ifndef" => {
                let tested = { self.current.lexer }.next_in_line();
                if is_first && self.text(name) == "ifndef" {
                    self.current.guard = Guard::Open(tested.text);
                }
                active = self.test(name);
                self.conditionals.push(Conditional { span: name.span, taken: active, has_else: false });
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => active = self.next_branch(name),
            "define" => _ = self.define(),
            "undef" => {
                if let Some(name) = self.macro_name() {
                    self.macros.set(name.text, None);
                }
            }
            "include" => return self.include(name),
            "pragma" => {
                let tokens = self.rest_of_line();
                self.pragma(&tokens);
            }
            "error" => {
                let message = format!("#error {}", self.current.lexer.skip_line());
                self.error(codes::USER_MESSAGE, name.span, message);
            }
            "warning" => {
                let message = format!("#warning {}", self.current.lexer.skip_line());
                self.session.diagnostics.warning(codes::USER_MESSAGE, name.span, message);
            }
            "line" => self.line(name, None),
            _ if name.kind == TokenKind::Number => self.line(name, Some(name)),
            "language" | "lang" if self.language == Language::Slang => self.language(name),
            // slangc ignores these in headers that are shared with GLSL.
            "extension" if self.language == Language::Slang => {}
            "version" if self.language == Language::Slang && !self.includers.is_empty() => {}
            "version" => self.error(Code::UNSUPPORTED, name.span, "GLSL is not supported as input"),
            other => self.error(codes::BAD_DIRECTIVE, name.span, format!("`#{other}` is not a preprocessor directive")),
        }
        self.current.lexer.skip_line();
        if !active {
            self.skip_branches();
        }
    }

    pub(super) fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.current.lexer.next_in_line()).take_while(|token| !token.is_end()).collect()
    }

    fn test(&mut self, directive: Token) -> bool {
        let text = self.text(directive);
        if !text.ends_with("def") {
            return text == "else" || self.condition(directive);
        }
        self.macro_name().is_some_and(|name| self.macros.get(name.text).is_some() != text.ends_with("ndef"))
    }

    /// Handles an `#elif`, `#else` or `#endif`, and says whether the text after it is on.
    fn next_branch(&mut self, directive: Token) -> bool {
        let text = self.text(directive);
        let open = self.conditionals.len() - self.current.outer_conditionals;
        if open == 0 {
            self.error(codes::UNBALANCED_CONDITIONAL, directive.span, format!("`#{text}` has no `#if` before it"));
            return true;
        }
        if let (1, Guard::Open(name)) = (open, self.current.guard) {
            self.current.guard = if text == "endif" { Guard::Closed(name) } else { Guard::None };
        }
        let Some(conditional) = self.conditionals.pop().filter(|_| text != "endif") else { return true };
        if conditional.has_else {
            self.error(codes::UNBALANCED_CONDITIONAL, directive.span, format!("`#{text}` comes after `#else`"));
        }
        let active = !conditional.taken && self.test(directive);
        self.conditionals.push(Conditional {
            taken: conditional.taken || active,
            has_else: text == "else",
            ..conditional
        });
        active
    }

    /// Passes over text up to the branch of the innermost conditional that is taken, or its end.
    fn skip_branches(&mut self) {
        let mut depth = 0u32;
        while !self.current.lexer.skip_to_directive().is_end() {
            let name = self.current.lexer.next_in_line();
            match self.text(name) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 && self.next_branch(name) => break,
                _ => {}
            }
        }
        self.current.lexer.skip_line();
    }

    /// `#line 12 "file"`, or `# 12 "file" flags` as other preprocessors write it.
    fn line(&mut self, directive: Token, number: Option<Token>) {
        let tokens: Vec<_> = number.into_iter().chain(self.rest_of_line()).collect();
        let tokens = self.expand_all(&tokens);
        let offset = self.current.lexer.offset();
        let sources = self.session.sources();
        let file = sources.file(self.current.file);
        let mut mark = LineMark { offset, line: None, path: None };
        if let Some(&first) = tokens.first().filter(|first| first.text != words::DEFAULT) {
            mark.line = self.text(first).parse().ok();
            mark.path = file.line_mark_before(offset).and_then(|earlier| earlier.path);
            match tokens.get(1) {
                _ if mark.line.is_none() => self.error(codes::BAD_DIRECTIVE, first.span, "expected a line number"),
                Some(&path) if path.kind == TokenKind::String => {
                    let mut text = String::new();
                    // A Windows path is often written with bare backslashes.
                    let spelling = self.text(path);
                    let is_escaped = spelling.contains("\\\\") || spelling.contains("\\\"");
                    mark.path = Some(match is_escaped && literal::unescape(spelling, &mut text).is_some() {
                        true => self.session.arena().alloc_str(&text),
                        false => spelling.trim_matches('"'),
                    });
                }
                Some(other) if other.kind != TokenKind::Number => {
                    self.error(
                        codes::BAD_DIRECTIVE,
                        directive.span,
                        "expected a file name in quotes after the line number",
                    );
                }
                _ => {}
            }
        }
        file.line_marks.borrow_mut().push(mark);
        self.searches.take();
    }

    /// `#language slang 2026`.
    fn language(&mut self, directive: Token) {
        let tokens = self.rest_of_line();
        let words: Vec<_> = tokens.iter().map(|&token| self.text(token).to_ascii_lowercase()).collect();
        let version = match &words[..] {
            [language, ..] if language == "glsl" => {
                return self.error(Code::UNSUPPORTED, tokens[0].span, "GLSL is not supported as input");
            }
            [language] if language == "slang" => return,
            [language, version] if language == "slang" => verlan_base::options::slang_version(version),
            [version] => verlan_base::options::slang_version(version),
            _ => None,
        };
        if version.is_none() {
            let message = "expected `#language slang` and a version: `legacy`, `2025`, `2026` or `latest`";
            self.error(codes::BAD_LANGUAGE, directive.span, message);
        }
        self.session.sources().file(self.root).slang_version.set(version);
    }
}
