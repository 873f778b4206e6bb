//! The C preprocessor.
//!
//! Tokens come from a stack of open files, or from `pending`, which holds the results of macros in reverse order.
//! A macro is disabled until the marker under its result is popped.

mod condition;
mod directive;
mod expand;
mod include;
mod inputs;
mod macros;
mod pragma;
mod predefined;
mod print;

use std::cell::RefCell;
use std::time::Instant;

use rustc_hash::FxHashMap;
use verlan_base::options::{Language, MatrixOrder};
use verlan_base::{Code, Span};

use self::directive::Conditional;
use self::include::{Guard, Skip};
pub(crate) use self::inputs::MacroUse;
use self::inputs::Search;
pub(crate) use self::macros::Macro;
use self::macros::Macros;
pub(crate) use self::print::to_text;
use crate::lexer::Lexer;
use crate::source::WarningRules;
use crate::token::TokenKind;
use crate::{FileId, Name, Session, Token, codes, limits, words};

pub(crate) struct Preprocessor<'s, 'a> {
    session: &'s Session<'a>,
    pub language: Language,
    pub root: FileId,
    current: OpenFile<'s, 'a>,
    includers: Vec<OpenFile<'s, 'a>>,
    pending: Vec<Token>,
    macros: Macros<'a>,
    pushed_macros: FxHashMap<Name, Vec<Option<&'a Macro<'a>>>>,
    conditionals: Vec<Conditional>,
    skips: FxHashMap<FileId, Skip>,
    pack_matrix: Option<MatrixOrder>,
    warning_rules: WarningRules<'a>,
    pushed_warning_rules: Vec<WarningRules<'a>>,
    /// When the output is text, the pragmas that it must repeat.
    kept_pragmas: Option<Vec<String>>,
    /// Collected only for [`inputs`], and dropped by what a later compile could not repeat.
    searches: RefCell<Option<Vec<Search>>>,
    counter: u32,
    /// Expansions of arguments that are under way.
    depth: u32,
    /// Tokens spent on the current use of a macro.
    expansion_tokens: usize,
    result_tokens: usize,
    file_tokens: usize,
    errors_at_start: usize,
    stopped: bool,
}

struct OpenFile<'s, 'a> {
    file: FileId,
    lexer: Lexer<'s, 'a>,
    /// How many conditionals were open when the file was entered.
    outer_conditionals: usize,
    guard: Guard,
    /// Where the text starts that no warning region covers yet.
    region_start: u32,
}

impl<'s, 'a> OpenFile<'s, 'a> {
    fn new(session: &'s Session<'a>, file: FileId, outer_conditionals: usize) -> Self {
        let sources = session.sources();
        let source = sources.file(file);
        source.line_marks.borrow_mut().clear();
        Self {
            file,
            lexer: Lexer::new(session, source.text, source.start),
            outer_conditionals,
            guard: Guard::Start,
            region_start: source.start,
        }
    }
}

impl<'s, 'a> Preprocessor<'s, 'a> {
    pub fn new(session: &'s Session<'a>, root: FileId, language: Language) -> Self {
        let mut preprocessor = Self {
            session,
            language,
            root,
            current: OpenFile::new(session, root, 0),
            includers: Vec::new(),
            pending: Vec::new(),
            macros: Macros::default(),
            pushed_macros: FxHashMap::default(),
            conditionals: Vec::new(),
            skips: FxHashMap::default(),
            pack_matrix: None,
            warning_rules: &[],
            pushed_warning_rules: Vec::new(),
            kept_pragmas: None,
            searches: RefCell::new(None),
            counter: 0,
            depth: 0,
            expansion_tokens: 0,
            result_tokens: 0,
            file_tokens: 0,
            errors_at_start: session.diagnostics.error_count(),
            stopped: false,
        };
        preprocessor.predefine();
        preprocessor
    }

    /// The tokens that the parser takes. There are none if a limit or a missing file stopped the work.
    pub fn tokens(&mut self) -> Vec<Token> {
        let timer = self.session.preprocessing_time.get().map(|before| (before, Instant::now()));
        let mut tokens = Vec::with_capacity(self.session.sources().file(self.root).text.len() / 4);
        while let Some(token) = self.next_output() {
            token.push_split(&mut tokens);
            self.copy_plain_tokens(&mut tokens);
        }
        self.session.preprocessing_time.set(timer.map(|(before, began)| before + began.elapsed()));
        if self.stopped { Vec::new() } else { tokens }
    }

    #[inline]
    fn next_output(&mut self) -> Option<Token> {
        let token = self.next_expanded();
        self.result_tokens = if self.pending.is_empty() { 0 } else { self.result_tokens + 1 };
        if self.result_tokens > limits::RESULT_TOKENS {
            self.stop_at_limit(token.span, "tokens in the result of a macro", limits::RESULT_TOKENS);
        }
        self.file_tokens += 1;
        if self.file_tokens > limits::FILE_TOKENS {
            self.stop_at_limit(token.span, "tokens in a file", limits::FILE_TOKENS);
        }
        (!token.is_end() && !self.stopped).then_some(Token { pack_matrix: self.pack_matrix, ..token })
    }

    /// After a token of the file's own, passes on those that follow it, up to a directive, a macro or the end.
    #[inline(never)]
    fn copy_plain_tokens(&mut self, tokens: &mut Vec<Token>) {
        if !self.pending.is_empty() {
            return;
        }
        let (lexer, pack_matrix, first) = (&mut self.current.lexer, self.pack_matrix, tokens.len());
        let limit = first + limits::FILE_TOKENS.saturating_sub(self.file_tokens);
        while tokens.len() < limit {
            let token = lexer.next_inlined();
            if token.text == words::HASH || token.is_end() || self.macros.get(token.text).is_some() {
                lexer.put_back(token);
                break;
            }
            Token { pack_matrix, ..token }.push_split(tokens);
        }
        if tokens.len() > first {
            self.current.guard.see_content();
            self.file_tokens += tokens.len() - first;
        }
    }

    /// The next token before expansion, with directives obeyed.
    #[inline]
    fn next_raw(&mut self) -> Token {
        while let Some(token) = self.pending.pop() {
            if token.kind != TokenKind::EndOfMacro {
                return token;
            }
            self.macros.set_disabled(token.text, false);
        }
        while !self.stopped {
            let token = self.current.lexer.next();
            if token.text == words::HASH && token.has(Token::STARTS_LINE) {
                self.directive();
                if self.session.diagnostics.error_count() > self.errors_at_start + limits::ERRORS {
                    self.stopped = true;
                }
            } else if !token.is_end() {
                self.current.guard.see_content();
                return token;
            } else if !self.leave_file() {
                return token;
            }
        }
        Token::end(Span::NONE)
    }

    /// Whether there is an includer to go back to.
    fn leave_file(&mut self) -> bool {
        self.end_warning_region();
        for open in self.conditionals.split_off(self.current.outer_conditionals) {
            self.error(codes::UNBALANCED_CONDITIONAL, open.span, "this conditional has no `#endif`");
        }
        if let Guard::Closed(name) = self.current.guard {
            self.skips.entry(self.current.file).or_insert(Skip::IfDefined(name));
        }
        self.includers.pop().map(|includer| self.current = includer).is_some()
    }

    fn text(&self, token: Token) -> &'a str {
        self.session.names.text(token.text)
    }

    #[cold]
    fn error(&self, code: Code, span: Span, message: impl Into<String>) {
        if !self.stopped {
            self.session.diagnostics.error(code, span, message);
        }
    }

    #[cold]
    fn stop_at_limit(&mut self, span: Span, what: &str, limit: usize) {
        self.error(Code::LIMIT, span, format!("too many {what}: the limit is {limit}"));
        self.stopped = true;
    }

    /// The tokens of text that the preprocessor made, all placed at `span`.
    fn lex_made(&self, text: &str, span: Span) -> impl Iterator<Item = Token> + use<'s, 'a> {
        let names = &self.session.names;
        let mut lexer = Lexer::of_made_text(self.session, names.text(names.intern(text)), span);
        std::iter::from_fn(move || Some(lexer.next()).filter(|token| !token.is_end())).map(move |token| Token {
            span,
            flags: token.flags & Token::AFTER_SPACE,
            ..token
        })
    }

    /// The spelling of tokens, with one space wherever there was any.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.has(Token::AFTER_SPACE) && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.text(token));
        }
        text
    }
}
