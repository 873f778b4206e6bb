//! Syntax trees that are kept from one compile for the next, and room for what the checker makes of them.
//!
//! A file's tree is used again only if parsing would give the same one, spans and all, so a compile's result never
//! depends on those before it.

use std::any::Any;
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use verlan_base::options::Language;
use verlan_base::{Options, Span};

use crate::ast::Decl;
use crate::name::Table;
use crate::preprocess::{MacroUse, Preprocessor};
use crate::{Expansion, FileId, FileSystem, Name, Names, Session};

/// A shelf that grows past this is emptied.
const MOST_BYTES: usize = 32 << 20;
/// Of one file. A file that has had more is taken to differ in every compile.
const MOST_VERSIONS: usize = 4;

/// The names, the parsed files and the parsed pieces of the core library of earlier compiles.
#[derive(Default)]
pub struct Shelf {
    /// Not really static: these point into `arena`, and to nothing else that is not.
    content: Option<(Table<'static>, Trees<'static>)>,
    /// A later step's: see [`Session::on_shelf`].
    kept: RefCell<Kept>,
    arena: Bump,
}

type Kept = Option<Box<dyn Any + Send>>;

/// A shelf as a session has it.
pub(crate) struct OpenShelf<'a> {
    arena: &'a Bump,
    trees: RefCell<Trees<'a>>,
    kept: &'a RefCell<Kept>,
}

#[derive(Default)]
struct Trees<'a> {
    /// By offset.
    core: FxHashMap<u32, &'a [Decl<'a>]>,
    /// By [`Session::circumstances`].
    files: FxHashMap<u64, Vec<ParsedFile<'a>>>,
}

struct ParsedFile<'a> {
    source: Source<'a>,
    macros: MacroUse,
    /// Each path that an `#include` tried, and what was there.
    searches: Vec<(PathBuf, Span, Option<Source<'a>>)>,

    decls: &'a [Decl<'a>],
    slang_version: Option<u16>,
    expansions: Vec<Expansion>,
    /// What it added to the session's.
    type_names: Vec<Name>,
    template_names: Vec<Name>,
    anonymous_names: u32,
}

struct Source<'a> {
    path: PathBuf,
    start: u32,
    text: &'a str,
}

impl Shelf {
    /// Runs `work` in a session that takes what it can from this shelf, and adds to it.
    #[expect(unsafe_code)]
    pub fn with_session<T>(
        &mut self,
        arena: &Bump,
        options: &Options,
        file_system: &dyn FileSystem,
        work: impl for<'a> FnOnce(&'a Session<'a>) -> T,
    ) -> T {
        if self.arena.allocated_bytes() > MOST_BYTES {
            *self = Self::default();
        }
        let (names, trees) = self.content.take().unwrap_or_else(|| (Table::new(), Trees::default()));
        let mut session = Session::with_names(arena, options, file_system, Rc::new(Names::lasting(&self.arena, names)));
        session.shelf = Some(OpenShelf { arena: &self.arena, trees: trees.into(), kept: &self.kept });
        let result = work(&session);
        let content = session.shelf.as_ref().map(|shelf| (session.names.take(), shelf.trees.take()));
        // SAFETY: lasting names copy their texts to `self.arena`, as `OpenShelf::source` does, and the trees were made
        // by a session that had only that arena and those names to point to. The arena's memory does not move, and is
        // freed only along with `content`, which is lent only for as long as the arena is.
        self.content = unsafe {
            std::mem::transmute::<Option<(Table<'_>, Trees<'_>)>, Option<(Table<'static>, Trees<'static>)>>(content)
        };
        result
    }
}

impl<'a> OpenShelf<'a> {
    /// The tree of the core library's piece at `offset`.
    pub fn core(
        &self,
        session: &Session<'a>,
        offset: u32,
        parse: impl FnOnce(&Session<'a>) -> &'a [Decl<'a>],
    ) -> &'a [Decl<'a>] {
        if let Some(decls) = self.trees.borrow().core.get(&offset) {
            return decls;
        }
        let before = (session.diagnostics.mark(), session.anonymous_names.get());
        let decls = self.parse(session, parse);
        if before == (session.diagnostics.mark(), session.anonymous_names.get()) {
            self.trees.borrow_mut().core.insert(offset, decls);
        }
        decls
    }

    /// The tree of a file, given a preprocessor that is at its start.
    pub fn file(&self, session: &Session<'a>, mut preprocessor: Preprocessor<'_, 'a>) -> &'a [Decl<'a>] {
        let (file, language) = (preprocessor.root, preprocessor.language);
        let mut trees = self.trees.borrow_mut();
        let versions = trees.files.entry(session.circumstances(file, language)).or_default();
        if let Some(parsed) = versions.iter().find(|parsed| parsed.is_current(session, &preprocessor)) {
            return parsed.repeat(session, file);
        }
        if versions.len() >= MOST_VERSIONS {
            return session.parse_tokens(&preprocessor.tokens(), language, session.slang_version(file));
        }

        let traces = || (session.diagnostics.mark(), session.sources().warning_regions.len());
        let (traces_before, expansions_before) = (traces(), session.sources().expansions.len());
        let (types_before, templates_before) = (session.type_names.clone(), session.template_names.clone());
        let (tokens, inputs) = preprocessor.tokens_and_inputs();
        let (mark, anonymous_before) = (session.diagnostics.mark(), session.anonymous_names.get());
        let decls = self.parse(session, |lasting| lasting.parse_tokens(&tokens, language, session.slang_version(file)));
        if !session.diagnostics.take_since(mark).is_empty() {
            // To word an error the parser reads the sources and the earlier errors, which only the real session has.
            session.type_names.swap(&types_before);
            session.template_names.swap(&templates_before);
            session.anonymous_names.set(anonymous_before);
            return session.parse_tokens(&tokens, language, session.slang_version(file));
        }
        let Some(inputs) = inputs.filter(|_| traces() == traces_before) else { return decls };
        let added = |now: &RefCell<FxHashSet<Name>>, before: RefCell<_>| {
            now.borrow().difference(&before.into_inner()).copied().collect()
        };
        let with_source =
            |(path, span, found): (_, _, Option<_>)| (path, span, found.map(|it| self.source(session, it)));
        versions.push(ParsedFile {
            source: self.source(session, file),
            macros: inputs.macros,
            searches: inputs.searches.into_iter().map(with_source).collect(),
            decls,
            slang_version: session.sources().file(file).slang_version.get(),
            expansions: session.sources().expansions[expansions_before..].to_vec(),
            type_names: added(&session.type_names, types_before),
            template_names: added(&session.template_names, templates_before),
            anonymous_names: session.anonymous_names.get(),
        });
        decls
    }

    /// Runs the parser as `session` would, but into the shelf's arena.
    fn parse(&self, session: &Session<'a>, parse: impl FnOnce(&Session<'a>) -> &'a [Decl<'a>]) -> &'a [Decl<'a>] {
        let lasting = Session::with_names(self.arena, session.options, session.file_system, session.names.clone());
        let exchange = || {
            lasting.type_names.swap(&session.type_names);
            lasting.template_names.swap(&session.template_names);
            lasting.anonymous_names.swap(&session.anonymous_names);
        };
        exchange();
        let decls = parse(&lasting);
        exchange();
        lasting.diagnostics.take_since(0).into_iter().for_each(|diagnostic| session.diagnostics.report(diagnostic));
        decls
    }

    fn source(&self, session: &Session, file: FileId) -> Source<'a> {
        let sources = session.sources();
        let file = sources.file(file);
        Source { path: file.path.clone(), start: file.start, text: self.arena.alloc_str(file.text) }
    }
}

impl Session<'_> {
    /// Lends a later step's own part of the shelf, if there is a shelf. What `work` allocates lasts as long as that does.
    pub fn on_shelf<T>(&self, work: impl FnOnce(&mut Kept) -> T) -> Option<T> {
        let shelf = self.shelf.as_ref()?;
        let own = self.arena.replace(shelf.arena);
        let result = work(&mut shelf.kept.borrow_mut());
        self.arena.set(own);
        Some(result)
    }

    /// A hash of what a file's tree depends on besides text and macros.
    fn circumstances(&self, file: FileId, language: Language) -> u64 {
        let hash_of = |names: &RefCell<FxHashSet<Name>>| {
            names.borrow().iter().fold(0u64, |sum, name| sum.wrapping_add(FxBuildHasher.hash_one(name)))
        };
        let earlier_files = (hash_of(&self.type_names), hash_of(&self.template_names), self.anonymous_names.get());
        let (sources, Options { source, search_paths, .. }) = (self.sources(), self.options);
        let versions = (language as u8, source.hlsl_version, source.slang_version);
        FxBuildHasher.hash_one((
            sources.file(file).start,
            &sources.file(file).path,
            earlier_files,
            versions,
            search_paths,
        ))
    }
}

impl<'a> ParsedFile<'a> {
    /// It stops at the first difference, so it reads no file that the preprocessor would not.
    fn is_current(&self, session: &Session, preprocessor: &Preprocessor) -> bool {
        self.source.is(session, preprocessor.root)
            && preprocessor.starts_as(&self.macros)
            && self.searches.iter().all(|(path, span, found)| match (session.load(path, *span), found) {
                (Ok(file), Some(source)) => source.is(session, file),
                (now, before) => now.is_err() && before.is_none(),
            })
    }

    /// Does to the session what parsing did.
    fn repeat(&self, session: &Session, file: FileId) -> &'a [Decl<'a>] {
        let mut sources = session.sources.borrow_mut();
        sources.file(file).slang_version.set(self.slang_version);
        sources.expansions.extend_from_slice(&self.expansions);
        session.type_names.borrow_mut().extend(&self.type_names);
        session.template_names.borrow_mut().extend(&self.template_names);
        session.anonymous_names.set(self.anonymous_names);
        self.decls
    }
}

impl Source<'_> {
    fn is(&self, session: &Session, file: FileId) -> bool {
        let sources = session.sources();
        let file = sources.file(file);
        (file.start, file.path.as_os_str(), file.text) == (self.start, self.path.as_os_str(), self.text)
    }
}
