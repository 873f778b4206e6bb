//! What has been checked of the core library, kept from one compile for the next.
//!
//! A compile starts from a copy of it. Afterwards, the questions that the compile asked of the library are put again to
//! a checker that has seen no program, so nothing of one program reaches another.

use std::any::Any;
use std::ptr;

use rustc_hash::FxHashMap;
use verlan_base::options::{Convention, MatrixOrder, SourceOptions, Target};
use verlan_base::{CoreLibrary, IdVec, Options};
use verlan_syntax::{Name, Session, ast};

use crate::Checker;
use crate::checker::{Memos, Tables};
use crate::decl::{DeclData, Kind, ROOT};
use crate::ty::DeclId;
use crate::types::TypeTable;

/// Past this, copying would cost a small compile more than it saves.
const MOST_DECLS: usize = 4096;
/// Of different options.
const MOST_VERSIONS: usize = 8;

/// The checker's state, as far as the library alone makes it.
#[derive(Clone)]
pub(crate) struct Checked<'a> {
    pub types: TypeTable<'a>,
    pub decls: IdVec<DeclId, DeclData<'a>>,
    pub tables: Tables<'a>,
    pub memos: Memos<'a>,
}

/// What a compile has needed of the library besides what it started with.
#[derive(Default)]
pub(crate) struct Needs {
    /// By owner and name.
    pub pieces: Vec<(Option<Name>, Name)>,
    pub decls: Vec<DeclId>,
}

/// The options that checking the library reads.
type Version = (Target, Convention, MatrixOrder, Vec<String>, SourceOptions);

/// Not really static: it points into the shelf that holds it.
type Versions = Vec<(Version, Checked<'static>)>;

/// Whether a declaration has some answer, and how to ask for that.
type Question = (fn(&Memos<'_>, &DeclId) -> bool, fn(&mut Checker<'_>, DeclId));

const QUESTIONS: [Question; 7] = [
    (|memos, decl| memos.types.contains_key(decl), |checker, decl| _ = checker.declared_type(decl)),
    (|memos, decl| memos.constraints.contains_key(decl), |checker, decl| _ = checker.constraints(decl)),
    (|memos, decl| memos.bases.contains_key(decl), |checker, decl| _ = checker.bases(decl)),
    (|memos, decl| memos.attributes.contains_key(decl), |checker, decl| _ = checker.attributes(decl)),
    (|memos, decl| memos.signatures.contains_key(decl), |checker, decl| _ = checker.signature(decl)),
    (|memos, decl| memos.bodies.contains_key(decl), |checker, decl| _ = checker.body(decl)),
    (|memos, decl| memos.initializers.contains_key(decl), |checker, decl| _ = checker.initializer(decl)),
];

impl<'a> Checker<'a> {
    /// As [`new`](Self::new), but it starts with what the session's shelf has of the library.
    pub fn sharing(session: &'a Session<'a>, core: CoreLibrary) -> Self {
        let copy = session.on_shelf(|kept| {
            let wanted = version(session.options);
            versions(kept).iter().find(|(version, _)| *version == wanted).map(|(_, checked)| checked.clone())
        });
        let needs = copy.is_some().then(Needs::default);
        let mut checker = copy.flatten().map_or_else(|| Self::new(session, core), |it| Self::resume(session, core, it));
        checker.library_needs = needs;
        checker
    }

    /// Adds to the shelf what this compile has checked of the library.
    #[expect(unsafe_code)]
    pub fn share_library(&self) {
        let Some(needs) = self.library_needs.as_ref().filter(|it| !it.pieces.is_empty() || !it.decls.is_empty()) else {
            return;
        };
        let (session, wanted) = (self.session, version(self.options()));
        session.on_shelf(|kept| {
            let versions = versions(kept);
            let mut library = match versions.iter().position(|(version, _)| *version == wanted) {
                Some(index) if versions[index].1.decls.len() > MOST_DECLS => return,
                Some(index) => Self::resume(session, self.core, versions.swap_remove(index).1),
                None if versions.len() >= MOST_VERSIONS => return,
                None => Self::new(session, self.core),
            };
            let mark = session.diagnostics.mark();
            library.repeat(self, needs);
            // A later compile would not report these.
            if session.diagnostics.take_since(mark).is_empty() {
                let Checker { types, decls, tables, mut memos, .. } = library;
                memos.derivatives.forget_links();
                let checked = Checked { types, decls, tables, memos };
                // SAFETY: `library` has seen no file and keeps no text of the options. So it points only to the core
                // library, to the shelf's names and trees, and to what was allocated inside `on_shelf`. All of that
                // lives as long as `kept`, from which only `sharing` lends copies, to a session of the same shelf.
                versions.push((wanted, unsafe { std::mem::transmute::<Checked<'a>, Checked<'static>>(checked) }));
            }
        });
    }

    /// Asks what `compile` has asked. The two number their declarations differently, but share the syntax trees.
    fn repeat(&mut self, compile: &Checker<'a>, needs: &Needs) {
        needs.pieces.iter().for_each(|&(owner, name)| self.load_core(owner, name));
        let asked: FxHashMap<_, _> = needs.decls.iter().filter_map(|&it| Some((compile.written(it)?, it))).collect();
        let mut next = DeclId(0);
        // An answer can declare more, such as a function's parameters.
        while (next.0 as usize) < self.decls.len() {
            if let Some(theirs) = self.written(next).and_then(|syntax| asked.get(&syntax)) {
                QUESTIONS.iter().filter(|(has, _)| has(&compile.memos, theirs)).for_each(|(_, ask)| ask(self, next));
            }
            next.0 += 1;
        }
    }

    /// The address of a declaration's syntax, if it has some of its own.
    fn written(&self, decl: DeclId) -> Option<*const ast::Decl<'a>> {
        let data = &self.decls[decl];
        let is_own = data.syntax.span != verlan_base::Span::NONE && !matches!(data.kind, Kind::Synthetic);
        is_own.then_some(ptr::from_ref(data.syntax))
    }

    /// Whether the program that has been declared adds to the library, and so could change what its code means.
    pub(crate) fn extends_library(&self) -> bool {
        self.user_decls().into_iter().map(|it| &self.decls[it]).any(|data| {
            matches!(data.kind, Kind::Extension) || self.ancestors(data.parent).any(|it| it != ROOT && self.is_core(it))
        })
    }
}

fn version(options: &Options) -> Version {
    let Options { target, convention, layout, capabilities, source, .. } = options;
    (*target, *convention, layout.matrix_order, capabilities.clone(), source.clone())
}

fn versions(kept: &mut Option<Box<dyn Any + Send>>) -> &mut Versions {
    kept.get_or_insert_with(|| Box::new(Versions::new())).downcast_mut().expect("only the checker keeps anything here")
}
