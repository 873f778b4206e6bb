//! The state of the one body or header that is being checked.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use verlan_base::{IdVec, Span};
use verlan_syntax::Name;
use verlan_syntax::ast::Ident;

use crate::expansion::Expansion;
use crate::modules::ModuleId;
use crate::rules::Rules;
use crate::tree::{Body, Expr, ExprKind, LabelId, Local, LocalId, Stmt, StmtKind};
use crate::ty::{DeclId, Ty};
use crate::{Checker, codes};

const MOST_KEPT_BINDINGS: usize = 256;

pub(crate) struct Context<'a> {
    pub decl: DeclId,
    pub module: ModuleId,
    pub rules: Rules,
    pub locals: IdVec<LocalId, LocalState<'a>>,
    pub this: Option<LocalId>,
    pub result: Ty,
    pub returns_ref: bool,
    /// The statements around the current one that a `break` or `continue` can name.
    pub jumps: Vec<Jump>,
    pub label_count: u32,
    pub guard: crate::capabilities::Guard,
    /// The name being looked up must be a type or a namespace.
    pub wants_scope: bool,
    /// Inside `decltype` or `sizeof`, where nothing is really written.
    pub is_unevaluated: bool,
    /// Some local is declared with no value.
    pub has_unset_local: bool,
    /// The parser skipped a part of the body, and with it any names that it declares.
    pub has_syntax_error: bool,

    /// How many of `jumps` are outside the innermost `defer`, if there is one.
    pub defer_floor: Option<usize>,
    /// The types of error that can be thrown from here; `None` is any.
    pub handlers: Vec<Option<Ty>>,
    /// Inside a `try`, how many calls in it can throw.
    pub tried_calls: Option<u32>,
    /// Inside a lambda, the type of its result once a `return` has given it.
    pub lambda_result: Option<Option<Ty>>,
    pub expansion: Option<Expansion>,
    /// The types that an enclosing `if` has tested with `is`.
    pub tested_types: Vec<Ty>,
    /// For a local, the interface value whose `This` or associated type its type is.
    pub subjects: FxHashMap<LocalId, LocalId>,
    /// The packs that the enclosing `__packBranch`es have found not to be empty.
    pub non_empty_packs: Vec<Ty>,
    bindings: FxHashMap<Name, (Binding, u32)>,
    /// What each binding of the open scopes hid.
    hidden: Vec<(Name, Option<(Binding, u32)>)>,
    scope_depth: u32,
}

pub(crate) struct LocalState<'a> {
    pub local: Local<'a>,
    pub is_read_only: bool,
    /// Some expression has named it.
    pub is_named: bool,
    pub is_used: Cell<bool>,
    /// The initialiser of a `const` or `let`, which may turn out to be a compile-time constant.
    pub value: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Local(LocalId),
    Decl(DeclId),
}

pub(crate) struct Jump {
    pub label: LabelId,
    pub name: Option<Name>,
    pub kind: JumpKind,
    pub has_continue: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JumpKind {
    Loop,
    Switch,
    Labelled,
}

impl<'a> Context<'a> {
    pub fn new(decl: DeclId, module: ModuleId, rules: Rules) -> Self {
        Context {
            decl,
            module,
            rules,
            locals: IdVec::default(),
            this: None,
            result: Ty::VOID,
            returns_ref: false,
            jumps: Vec::new(),
            label_count: 0,
            guard: Default::default(),
            wants_scope: false,
            is_unevaluated: false,
            has_unset_local: false,
            has_syntax_error: false,

            defer_floor: None,
            handlers: Vec::new(),
            tried_calls: None,
            lambda_result: None,
            expansion: None,
            tested_types: Vec::new(),
            subjects: FxHashMap::default(),
            non_empty_packs: Vec::new(),
            bindings: FxHashMap::default(),
            hidden: Vec::new(),
            scope_depth: 0,
        }
    }

    /// As [`new`](Self::new), but the tables keep their room. The pattern makes sure that no field is forgotten.
    pub fn reset(&mut self, new_decl: DeclId, new_module: ModuleId, new_rules: Rules) {
        #[rustfmt::skip]
        let Context {
            decl, module, rules, locals, this, result, returns_ref, jumps, label_count, guard, wants_scope, is_unevaluated,
            has_unset_local, has_syntax_error, defer_floor, handlers, tried_calls, lambda_result, expansion, tested_types,
            subjects, non_empty_packs, bindings, hidden, scope_depth,
        } = self;
        (*decl, *module, *rules, *result) = (new_decl, new_module, new_rules, Ty::VOID);
        (*this, *guard, *defer_floor, *tried_calls, *lambda_result, *expansion) = Default::default();
        (*returns_ref, *wants_scope, *is_unevaluated, *has_unset_local, *has_syntax_error) = Default::default();
        (*label_count, *scope_depth) = (0, 0);
        locals.items_mut().clear();
        jumps.clear();
        handlers.clear();
        tested_types.clear();
        non_empty_packs.clear();
        hidden.clear();
        empty(subjects);
        empty(bindings);
    }

    #[inline]
    pub fn binding(&self, name: Name) -> Option<Binding> {
        self.bindings.get(&name).map(|&(binding, _)| binding)
    }

    pub fn bound_names(&self) -> impl Iterator<Item = Name> {
        self.bindings.keys().copied()
    }
}

impl<'a> Checker<'a> {
    /// Runs `work` in a block scope of its own.
    pub(crate) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.cx.hidden.len();
        self.cx.scope_depth += 1;
        let result = work(self);
        self.cx.scope_depth -= 1;
        for (name, hidden) in self.cx.hidden.drain(mark..).rev() {
            match hidden {
                Some(binding) => self.cx.bindings.insert(name, binding),
                None => self.cx.bindings.remove(&name),
            };
        }
        result
    }

    pub(crate) fn bind(&mut self, name: Ident, binding: Binding) {
        let hidden = self.cx.bindings.insert(name.name, (binding, self.cx.scope_depth));
        self.cx.hidden.push((name.name, hidden));
        let is_repeated = hidden.is_some_and(|(_, depth)| depth == self.cx.scope_depth);
        // A misspelt keyword reads as an unknown type: `retrun x;`.
        let has_no_type = matches!(binding, Binding::Local(local) if self.cx.locals[local].local.ty == Ty::ERROR);
        if is_repeated && !has_no_type && name.name != Name::EMPTY && !self.cx.rules.leaky_for_scope {
            let message = format!("`{}` is already declared in this scope", self.text(name.name));
            self.error(codes::REDEFINITION, name.span, message);
        }
    }

    pub(crate) fn add_local(&mut self, name: &'a str, ty: Ty, span: Span) -> LocalId {
        let local = Local { name, ty, is_written: false, attributes: &[], span };
        self.cx.locals.push(LocalState {
            local,
            is_read_only: false,
            is_named: false,
            is_used: Cell::new(false),
            value: None,
        })
    }

    /// Adds a read-only copy of each local of the body around a lambda, under the names that are not taken.
    pub(crate) fn adopt_locals(&mut self, outer: &Context<'a>) {
        let first = self.cx.locals.len() as u32;
        let copy = |local: LocalId| LocalId(first + local.0);
        for LocalState { local, .. } in outer.locals.items() {
            let copy = self.add_local(local.name, local.ty, local.span);
            self.cx.locals[copy].is_read_only = true;
        }
        for (&name, &(binding, _)) in &outer.bindings {
            let binding = if let Binding::Local(local) = binding { Binding::Local(copy(local)) } else { binding };
            self.cx.bindings.entry(name).or_insert((binding, 0));
        }
        self.cx.this = outer.this.map(copy);
        self.cx.tested_types.clone_from(&outer.tested_types);
    }

    pub(crate) fn local_expr(&self, local: LocalId, span: Span) -> Expr<'a> {
        self.cx.locals[local].is_used.set(true);
        Expr { kind: ExprKind::Local(local), ty: self.cx.locals[local].local.ty, span }
    }

    /// Evaluates `value` once, however often `body` uses it.
    pub(crate) fn with_value(
        &mut self,
        value: Expr<'a>,
        body: impl FnOnce(&mut Self, Expr<'a>) -> Expr<'a>,
    ) -> Expr<'a> {
        let local = self.add_local("", value.ty, value.span);
        let body = body(self, self.local_expr(local, value.span));
        Expr { kind: ExprKind::Let { local, value: self.alloc(value), body: self.alloc(body) }, ..body }
    }

    pub(crate) fn finish_body(&mut self, stmts: &[Stmt<'a>]) -> Body<'a> {
        let locals = self.cx.locals.items().iter().map(|state| state.local);
        Body { locals: self.session.arena().alloc_slice_fill_iter(locals), stmts: self.slice(stmts) }
    }

    /// A body that returns `value`.
    pub(crate) fn body_of_value(&mut self, value: Expr<'a>) -> Body<'a> {
        let stmt = plain(StmtKind::Return(Some(self.alloc(value))), value.span);
        self.finish_body(&[stmt])
    }
}

/// One huge body must not make the table slow to clear for every later one.
#[inline]
fn empty<K, V>(table: &mut FxHashMap<K, V>) {
    if table.capacity() > MOST_KEPT_BINDINGS {
        *table = FxHashMap::default()
    } else if !table.is_empty() {
        table.clear()
    }
}

/// A statement with no attributes.
pub(crate) fn plain(kind: StmtKind<'_>, span: Span) -> Stmt<'_> {
    Stmt { kind, attributes: &[], span }
}
