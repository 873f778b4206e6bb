//! The checker's state, and the machinery of on-demand queries.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Code, CoreLibrary, Diagnostic, Diagnostics, IdVec, Options, Span};
use verlan_syntax::{FileId, Name, Session, ast};

use crate::codes;
use crate::constant::Constant;
use crate::context::Context;
use crate::decl::{DeclData, ROOT};
use crate::entity::Entity;
use crate::generics::Constraint;
use crate::members::Member;
use crate::memo::{Memo, NameTable};
use crate::modules::{Module, ModuleId};
use crate::shared_library::{Checked, Needs};
use crate::structs::StructLayout;
use crate::tree::{Attribute, Body, Expr, ExprKind, Signature, Variable};
use crate::ty::{Args, DeclId, DeclRef, Ty};
use crate::types::TypeTable;

/// How deep one declaration's check may need another's. It bounds template instantiation too.
const QUERY_DEPTH_LIMIT: u32 = 256;

/// Answers questions about a program, checking each declaration only as far as a question needs.
pub struct Checker<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) core: CoreLibrary,
    pub(crate) types: TypeTable<'a>,
    pub(crate) decls: IdVec<DeclId, DeclData<'a>>,
    pub(crate) modules: IdVec<ModuleId, Module<'a>>,
    pub(crate) module_of_file: FxHashMap<FileId, ModuleId>,
    pub(crate) tables: Tables<'a>,
    pub(crate) memos: Memos<'a>,
    pub(crate) cx: Box<Context<'a>>,
    /// Contexts that have been left, kept for the room in their tables.
    #[expect(clippy::vec_box)]
    spare_contexts: Vec<Box<Context<'a>>>,
    /// Generic applications whose constraints are checked once every declaration's bases are known.
    pub(crate) pending_constraints: Vec<(DeclRef<'a>, Span, DeclId)>,
    /// Types whose supertypes are being collected, with those found so far.
    pub(crate) partial_supertypes: Vec<(Ty, Vec<Ty>)>,
    /// Instances of class templates whose fields and assertions are still to be checked.
    pub(crate) pending_instances: Vec<DeclId>,
    /// A user-defined conversion is being chosen.
    pub(crate) is_converting: bool,
    pub(crate) capabilities: crate::capabilities::State,
    /// Slang functions that can end without a value.
    pub(crate) falls_off_end: Vec<DeclId>,
    /// Present if what is checked of the library is shared with other compiles.
    pub(crate) library_needs: Option<Needs>,
    /// The syntax trees that `start_afresh` keeps, so that no file is parsed twice.
    pub(crate) parsed: FxHashMap<FileId, &'a [ast::Decl<'a>]>,
    depth: u32,
    pub(crate) speculating: bool,
    /// What memoised queries reported during speculation. It must outlive the speculation, as their answers do.
    held: Vec<Diagnostic>,
}

/// What declaring fills in.
#[derive(Clone, Default)]
pub(crate) struct Tables<'a> {
    /// The latest declaration of a name in a scope; the others follow through `DeclData::previous`.
    pub scopes: FxHashMap<(DeclId, Name), DeclId>,
    pub has_user_operators: bool,
    /// Some operator of the users' is no method, so it may apply to built-in types.
    pub has_free_operators: bool,
    pub names: NameTable,
    /// By owner and name.
    pub core_members_loaded: FxHashSet<(Name, Name)>,
    pub extension_members: FxHashMap<Name, Vec<DeclId>>,
    pub conforming_extensions: Vec<DeclId>,
    pub usings: FxHashMap<DeclId, Vec<DeclId>>,
    /// Definitions written outside their type or namespace, by name.
    pub out_of_line: FxHashMap<Name, Vec<DeclId>>,
    /// Generic parameters that stand for the order of a matrix, which is no part of its type here.
    pub order_params: FxHashSet<DeclId>,
    /// The explicit specialisations of single members of an instance.
    pub replacements: FxHashMap<DeclId, DeclId>,
    /// Specialisations of templates, by the primary's scope and name.
    pub specializations: FxHashMap<(DeclId, Name), Vec<DeclId>>,
    pub instances: FxHashMap<DeclRef<'a>, Option<DeclId>>,
    /// The template and arguments of each instance.
    pub origins: FxHashMap<DeclId, DeclRef<'a>>,
    /// The declaration that first asked for each scope of template arguments.
    pub requesters: FxHashMap<DeclId, DeclId>,
}

#[derive(Clone, Default)]
pub(crate) struct Memos<'a> {
    /// What an alias, an extension's target, an enum's base or a value parameter's type is.
    pub types: Memo<Ty>,
    pub signatures: Memo<Signature<'a>>,
    pub bodies: Memo<Option<Body<'a>>>,
    pub initializers: Memo<Option<Body<'a>>>,
    pub variables: Memo<Variable>,
    pub attributes: Memo<&'a [Attribute<'a>]>,
    pub bases: Memo<Args<'a>>,
    pub constraints: Memo<&'a [Constraint]>,
    pub layouts: Memo<StructLayout<'a>>,
    /// Whether an instance of a template does not contain itself.
    pub finite: Memo<bool>,
    pub enum_values: Memo<Ty>,
    /// The scope that each `using` opens.
    pub usings: FxHashMap<DeclId, Entity<'a>>,
    pub constants: FxHashMap<DeclRef<'a>, Option<Constant<'a>>>,
    pub supertypes: FxHashMap<Ty, Args<'a>>,
    pub members: FxHashMap<(Ty, Name), &'a [Member<'a>]>,
    pub derivatives: crate::autodiff::Derivatives<'a>,
    pub implementations: FxHashMap<DeclRef<'a>, DeclRef<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(session: &'a Session<'a>, core: CoreLibrary) -> Self {
        let (types, tables, memos) = Default::default();
        // Room for a small shader and what it reaches of the core library.
        let decls = Vec::with_capacity(256).into();
        let mut checker = Self::resume(session, core, Checked { types, decls, tables, memos });
        checker.declare_root();
        checker
    }

    pub(crate) fn resume(session: &'a Session<'a>, core: CoreLibrary, library: Checked<'a>) -> Self {
        let (core_module, Checked { types, decls, tables, memos }) = (Module::core(session.options), library);
        Checker {
            session,
            core,
            types,
            decls,
            cx: Box::new(Context::new(ROOT, ModuleId::CORE, core_module.rules)),
            spare_contexts: Vec::new(),
            modules: vec![core_module].into(),
            module_of_file: FxHashMap::default(),
            tables,
            memos,
            pending_constraints: Vec::new(),
            partial_supertypes: Vec::new(),
            is_converting: false,
            pending_instances: Vec::new(),
            capabilities: Default::default(),
            falls_off_end: Vec::new(),
            library_needs: None,
            parsed: FxHashMap::default(),
            depth: 0,
            speculating: false,
            held: Vec::new(),
        }
    }

    pub fn options(&self) -> &'a Options {
        self.session.options
    }

    pub fn diagnostics(&self) -> &'a Diagnostics {
        &self.session.diagnostics
    }

    #[cold]
    pub(crate) fn error(&self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub(crate) fn warning(&self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, span, message));
    }

    #[cold]
    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics().report(self.with_instantiation_notes(diagnostic));
    }

    /// Reports an error, and gives an expression that silences what would follow from it.
    #[cold]
    pub(crate) fn fail(&self, code: Code, span: Span, message: impl Into<String>) -> Expr<'a> {
        self.error(code, span, message);
        error_expr(span)
    }

    #[inline]
    pub(crate) fn text(&self, name: Name) -> &'a str {
        self.session.names.text(name)
    }

    pub(crate) fn word(&self, text: &str) -> Name {
        self.session.names.intern(text)
    }

    pub(crate) fn alloc<T>(&self, value: T) -> &'a T {
        self.session.arena().alloc(value)
    }

    pub(crate) fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        if items.is_empty() { &[] } else { self.session.arena().alloc_slice_copy(items) }
    }

    /// Runs `work` where names mean what they do inside `decl`, with no local variables.
    pub(crate) fn within<T>(&mut self, decl: DeclId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter_context(decl);
        let result = work(self);
        self.leave_context(outer);
        result
    }

    #[inline(never)]
    fn enter_context(&mut self, decl: DeclId) -> Box<Context<'a>> {
        let module = self.decls[decl].module;
        let rules = self.modules[module].rules;
        let mut inner = self.spare_contexts.pop().unwrap_or_else(|| Box::new(Context::new(decl, module, rules)));
        inner.reset(decl, module, rules);
        self.depth += 1;
        std::mem::replace(&mut self.cx, inner)
    }

    #[inline(never)]
    fn leave_context(&mut self, outer: Box<Context<'a>>) {
        self.depth -= 1;
        self.spare_contexts.push(std::mem::replace(&mut self.cx, outer));
    }

    /// Whether queries nest too deeply to start another; reports it if so.
    pub(crate) fn is_too_deep(&mut self, span: Span) -> bool {
        if self.depth < QUERY_DEPTH_LIMIT {
            return false;
        }
        let message = format!("declarations or templates depend on each other more than {QUERY_DEPTH_LIMIT} deep");
        let diagnostic = Diagnostic::error(Code::LIMIT, span, message);
        if self.speculating {
            self.held.push(diagnostic)
        } else {
            self.diagnostics().report(diagnostic)
        }
        true
    }

    /// Computes a fact about `decl` once, within it. `fallback` stands in where the fact depends on itself.
    #[inline]
    pub(crate) fn memoised<T: Copy>(
        &mut self,
        decl: DeclId,
        table: impl for<'m> Fn(&'m mut Memos<'a>) -> &'m mut Memo<T>,
        fallback: T,
        compute: impl FnOnce(&mut Self) -> T,
    ) -> T {
        match table(&mut self.memos).get(&decl) {
            Some(&Some(answer)) => answer,
            Some(None) => {
                self.report_cycle(decl);
                fallback
            }
            None => self.compute_once(decl, table, compute).unwrap_or(fallback),
        }
    }

    #[cold]
    fn report_cycle(&self, decl: DeclId) {
        self.error(codes::CYCLE, self.span(decl), format!("`{}` depends on itself", self.name(decl)));
    }

    #[inline(never)]
    fn compute_once<T: Copy>(
        &mut self,
        decl: DeclId,
        table: impl for<'m> Fn(&'m mut Memos<'a>) -> &'m mut Memo<T>,
        compute: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.begin_query(decl)?;
        table(&mut self.memos).insert(decl, None);
        let mark = self.diagnostics().mark();
        let answer = self.within(decl, compute);
        if self.speculating {
            self.held.extend(self.diagnostics().take_since(mark));
        }
        table(&mut self.memos).insert(decl, Some(answer));
        Some(answer)
    }

    /// `None` if queries nest too deeply.
    #[inline(never)]
    fn begin_query(&mut self, decl: DeclId) -> Option<()> {
        if let Some(needs) = self.library_needs.as_mut().filter(|_| self.decls[decl].module == ModuleId::CORE) {
            needs.decls.push(decl);
        }
        (!self.is_too_deep(self.span(decl))).then_some(())
    }

    /// Runs `work` and discards its diagnostics. Gives its result, and whether it had no error.
    pub(crate) fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (mark, errors) = (self.diagnostics().mark(), self.diagnostics().error_count());
        let outer = std::mem::replace(&mut self.speculating, true);
        let result = work(self);
        self.speculating = outer;
        let is_clean = self.diagnostics().error_count() == errors;
        self.diagnostics().take_since(mark);
        if !outer {
            for diagnostic in std::mem::take(&mut self.held) {
                self.diagnostics().report(diagnostic);
            }
        }
        (result, is_clean)
    }

    /// The result of `work`, if it reports no error.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (result, is_clean) = self.speculate(work);
        is_clean.then_some(result)
    }
}

pub(crate) fn error_expr<'a>(span: Span) -> Expr<'a> {
    Expr { kind: ExprKind::Error, ty: Ty::ERROR, span }
}
