//! What all the steps of one compile share, and the ways into the preprocessor and the parser.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashSet};
use verlan_base::options::Language;
use verlan_base::{Diagnostic, Diagnostics, Options, Severity, Span};

use crate::ast::{Decl, Expr, LateBody, NameKind, Stmt};
use crate::lexer::Lexer;
use crate::parse::{Parser, Scopes};
use crate::preprocess::{Macro, Preprocessor};
use crate::shelf::OpenShelf;
use crate::{FileId, FileSystem, MemoryFileSystem, Name, Names, Sources, Token, codes, preprocess};

/// Of Slang, as the core library is written.
const CORE_VERSION: u16 = 2018;

pub struct Session<'a> {
    pub(crate) arena: Cell<&'a Bump>,
    pub names: Rc<Names<'a>>,
    pub options: &'a Options,
    pub diagnostics: Diagnostics,
    /// The time spent on the preprocessor is added to this, if it is present.
    pub preprocessing_time: Cell<Option<Duration>>,
    pub(crate) shelf: Option<OpenShelf<'a>>,
    pub(crate) file_system: &'a dyn FileSystem,
    pub(crate) sources: RefCell<Sources<'a>>,
    pub(crate) anonymous_names: Cell<u32>,
    /// The names of all the types declared so far in any scope, to guess whether `(A::B)-x` is a cast.
    pub(crate) type_names: RefCell<FxHashSet<Name>>,
    /// Likewise of templates, to tell that `A::b<c> >= d` has arguments.
    pub(crate) template_names: RefCell<FxHashSet<Name>>,
    /// Those of [`Options::defines`], in order.
    pub(crate) option_macros: OnceCell<Vec<(Name, &'a Macro<'a>)>>,
    /// Scratch space, reused for each piece of the core library.
    core_tokens: RefCell<Vec<Token>>,
    /// Empty, but with the room that earlier bodies needed.
    pub(crate) spare_scopes: Cell<Scopes>,
}

impl<'a> Session<'a> {
    pub fn new(arena: &'a Bump, options: &'a Options, file_system: &'a dyn FileSystem) -> Self {
        Self::with_names(arena, options, file_system, Rc::new(Names::new(arena)))
    }

    pub(crate) fn with_names(
        arena: &'a Bump,
        options: &'a Options,
        file_system: &'a dyn FileSystem,
        names: Rc<Names<'a>>,
    ) -> Self {
        let (diagnostics, sources, anonymous_names, type_names, template_names, core_tokens) = Default::default();
        Self {
            arena: Cell::new(arena),
            names,
            options,
            diagnostics,
            preprocessing_time: Cell::new(None),
            shelf: None,
            file_system,
            sources,
            anonymous_names,
            type_names,
            template_names,
            option_macros: OnceCell::new(),
            core_tokens,
            spare_scopes: Cell::default(),
        }
    }

    #[inline]
    pub fn arena(&self) -> &'a Bump {
        self.arena.get()
    }

    pub fn sources(&self) -> Ref<'_, Sources<'a>> {
        self.sources.borrow()
    }

    /// Reads an input file, and reports it if that fails.
    pub fn open(&self, path: &Path) -> Option<FileId> {
        let report = |error| {
            self.diagnostics.error(
                codes::MISSING_FILE,
                Span::NONE,
                format!("cannot read `{}`: {error}", path.display()),
            )
        };
        self.load(path, Span::NONE).map_err(report).ok()
    }

    pub(crate) fn load(&self, path: &Path, included_at: Span) -> io::Result<FileId> {
        let sources = &mut *self.sources.borrow_mut();
        if let Some(known) = sources.by_path.get(path.as_os_str()) {
            return known.ok_or_else(|| io::ErrorKind::NotFound.into());
        }
        let loaded = self.file_system.read(path).and_then(|bytes| {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let identity = sources.by_text.get(&fingerprint(&text)).map(|&twin| {
                sources.by_identity.entry(self.file_system.identity(&sources.files[twin].path)).or_insert(twin);
                self.file_system.identity(path)
            });
            if let Some(&file) = identity.as_ref().and_then(|identity| sources.by_identity.get(identity)) {
                return Ok(file);
            }
            let text = &*self.arena().alloc_str(&text);
            let file = sources.add(path.to_owned(), text, included_at).ok_or(io::ErrorKind::FileTooLarge)?;
            match identity {
                Some(identity) => sources.by_identity.insert(identity, file),
                None => sources.by_text.insert(fingerprint(text), file),
            };
            Ok(file)
        });
        sources.by_path.insert(path.into(), loaded.as_ref().ok().copied());
        loaded
    }

    /// Adds text that comes from the options, with a place of its own for errors to point at.
    pub fn add_generated(&self, name: &str, text: &str) -> Option<FileId> {
        let sources = &mut *self.sources.borrow_mut();
        let file = sources.add(name.into(), self.arena().alloc_str(text), Span::NONE)?;
        sources.files[file].is_generated = true;
        Some(file)
    }

    pub(crate) fn lex_argument(&self, text: &str) -> Lexer<'_, 'a> {
        let file = self.add_generated("<command line>", text);
        let sources = self.sources();
        let (text, start) = file.map_or(("", 0), |file| (sources.file(file).text, sources.file(file).start));
        Lexer::new(self, text, start)
    }

    pub(crate) fn folder_of(&self, file: FileId) -> PathBuf {
        self.sources().file(file).path.parent().map(Path::to_owned).unwrap_or_default()
    }

    /// Searches for the file of an `import` or `__include`, beside `from` and then in the search paths.
    pub fn find_module(&self, path: &str, from: Span) -> Option<FileId> {
        let path = path.replace('\\', "/");
        let mut names = vec![format!("{path}.slang"), format!("{}.slang", path.replace('_', "-"))];
        if Path::new(&path).extension().is_some() {
            names.insert(0, path);
        }
        let importer = self.sources().file_at(from);
        let beside = importer.map(|file| self.folder_of(file));
        let current = PathBuf::new();
        let mut folders = beside.iter().chain(&self.options.search_paths).chain([&current]);
        folders.find_map(|folder| names.iter().find_map(|name| self.load(&folder.join(name), Span::NONE).ok()))
    }

    pub fn language_of(&self, file: FileId) -> Language {
        self.options.language.unwrap_or_else(|| Language::of_path(&self.sources().file(file).path))
    }

    /// The year of the file's `#language`, or else that of the options. It is known once the file is parsed.
    pub fn slang_version(&self, file: FileId) -> u16 {
        self.sources().file(file).slang_version.get().unwrap_or(self.options.source.slang_version)
    }

    /// The file after preprocessing, as text; with `#line` directives if `mark_lines`.
    pub fn preprocess_file(&self, file: FileId, language: Language, mark_lines: bool) -> String {
        preprocess::to_text(self, file, language, mark_lines)
    }

    pub fn parse_file(&self, file: FileId, language: Language) -> &'a [Decl<'a>] {
        let mut preprocessor = Preprocessor::new(self, file, language);
        match &self.shelf {
            Some(shelf) => shelf.file(self, preprocessor),
            None => self.parse_tokens(&preprocessor.tokens(), language, self.slang_version(file)),
        }
    }

    pub(crate) fn parse_tokens(&self, tokens: &[Token], language: Language, slang_version: u16) -> &'a [Decl<'a>] {
        let mut parser = Parser::new(self, tokens, language, None);
        parser.slang_version = slang_version;
        parser.file()
    }

    /// Parses a piece of the core library, which is already preprocessed.
    pub fn parse_core(&self, text: &'static str, offset: u32) -> &'a [Decl<'a>] {
        let parse = |session: &Session<'a>| {
            let mut tokens = self.core_tokens.take();
            lex_all(Lexer::new(session, text, offset), &mut tokens);
            let decls = session.parse_tokens(&tokens, Language::Slang, CORE_VERSION);
            self.core_tokens.replace(tokens);
            decls
        };
        match &self.shelf {
            Some(shelf) => shelf.core(self, offset, parse),
            None => parse(self),
        }
    }

    /// Gives a block. `classify` knows parameters, members and globals; the parser tracks the body's own declarations.
    /// `core` is the core library's text, whose bodies are not even lexed before now.
    pub fn parse_body(
        &self,
        body: LateBody<'a>,
        core: &'a str,
        classify: &mut dyn FnMut(Name) -> NameKind,
    ) -> &'a Stmt<'a> {
        if !body.span.is_user() && body.tokens.len() == 2 {
            let Span { start, end } = body.span;
            let mut tokens = Vec::with_capacity((end - start) as usize / 2);
            lex_all(Lexer::new(self, &core[start as usize..end as usize], start), &mut tokens);
            return Parser::new(self, &tokens, body.language, Some(classify)).body();
        }
        Parser::new(self, body.tokens, body.language, Some(classify)).body()
    }

    /// Parses a Slang type or value that was given as an option.
    pub fn parse_expression(&self, text: &str) -> &'a Expr<'a> {
        let mut tokens = Vec::new();
        lex_all(self.lex_argument(text), &mut tokens);
        Parser::new(self, &tokens, Language::Slang, None).lone_expression()
    }
}

/// Equal for equal texts, and seldom for others.
fn fingerprint(text: &str) -> u64 {
    let bytes = text.as_bytes();
    FxBuildHasher.hash_one((bytes.len(), &bytes[bytes.len().saturating_sub(512)..]))
}

fn lex_all(mut lexer: Lexer, tokens: &mut Vec<Token>) {
    tokens.clear();
    loop {
        let token = lexer.next_inlined();
        if token.is_end() {
            return;
        }
        match lexer.skip_measured_body(token) {
            Some(braces) => tokens.extend(braces),
            None => token.push_split(tokens),
        }
    }
}

/// Preprocesses Slang text that includes nothing. Comments go, and each line's tokens stay on a line of their own.
///
/// # Errors
/// Each error as `name:line: message`, one a line.
pub fn preprocess_text(name: &str, text: &str) -> Result<String, String> {
    let (arena, options, files) = (Bump::new(), Options::default(), MemoryFileSystem::new().with(name, text));
    let session = Session::new(&arena, &options, &files);
    let output = session.open(Path::new(name)).map(|file| session.preprocess_file(file, Language::Slang, false));
    let describe = |diagnostic: &Diagnostic| {
        let sources = session.sources();
        let line = sources.file_at(diagnostic.span).map(|file| sources.file(file).locate(diagnostic.span.start).line);
        format!("{name}:{}: {}\n", line.unwrap_or_default(), diagnostic.message)
    };
    let diagnostics = session.diagnostics.take_since(0);
    let errors: String = diagnostics.iter().filter(|item| item.severity == Severity::Error).map(describe).collect();
    output.filter(|_| errors.is_empty()).ok_or(errors)
}
