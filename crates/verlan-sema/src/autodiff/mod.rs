//! Automatic differentiation: `fwd_diff` and `bwd_diff`, and the signatures of derivatives.
//!
//! The derivative of a function is a declaration of its own, with the function's generic parameters and no body. So
//! overloading, inference and nesting need nothing new, and lowering asks [`Checker::derivation`] what it stands for.

mod custom;
mod differential;
mod flow;
mod loops;
mod placement;

use rustc_hash::FxHashMap;
use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::ast::{self, DeclKind};

use crate::decl::{DeclData, Kind};
use crate::entity::{Entity, Overloads};
use crate::members::Member;
use crate::memo::Memo;
use crate::tree::{Expr, ExprKind, Mode, Param, Signature};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

pub use custom::{Replacement, is_about_derivatives};
pub use verlan_base::derivative::{Direction, FieldDerivative, Pairing};

/// What a declaration that the checker derived from a function stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Derivation {
    pub original: DeclId,
    /// `None` is the function itself, as `no_diff` calls it.
    pub direction: Option<Direction>,
    /// It is called on an object, which has no derivative. Otherwise any `this` is an ordinary first parameter.
    pub is_method: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Derivatives<'a> {
    derived: FxHashMap<Derivation, DeclId>,
    derivations: FxHashMap<DeclId, Derivation>,
    /// The `Differential` that was made for each struct or extension.
    pub(crate) differentials: Memo<Option<DeclId>>,
    /// What the attributes of all modules say, once that has been asked.
    links: Option<Vec<custom::Link<'a>>>,
}

impl Derivatives<'_> {
    /// For a checker to which modules will be added.
    pub(crate) fn forget_links(&mut self) {
        self.links = None;
    }
}

impl<'a> Checker<'a> {
    pub fn derivation(&self, decl: DeclId) -> Option<Derivation> {
        self.memos.derivatives.derivations.get(&decl).copied()
    }

    /// What each parameter of a function becomes in its derivatives, and then what its result does.
    pub fn pairings(&mut self, function: DeclId, is_method: bool) -> (Vec<Pairing>, Pairing) {
        let (signature, (params, result)) = (self.signature(function), self.exclusions(function, is_method));
        self.within(function, |checker| {
            let mut pairing = |ty, is_excluded| if is_excluded { Pairing::None } else { checker.pairing(ty) };
            let params = signature.params.iter().zip(params).map(|(param, is_excluded)| pairing(param.ty, is_excluded));
            (params.collect(), pairing(signature.result, result))
        })
    }

    /// Which parameters of a function the source says are constants, and whether it says so of the result.
    pub fn exclusions(&mut self, function: DeclId, is_method: bool) -> (Vec<bool>, bool) {
        let signature = self.signature(function);
        let storage =
            if matches!(self.decls[function].kind, Kind::Accessor) { self.decls[function].parent } else { function };
        let is_excluded = |(index, param): (usize, &Param<'a>)| match param.decl {
            _ if signature.has_this && index == 0 => {
                is_method || self.has(function, Attr::NoDiffThis) || self.has(storage, Attr::NoDiffThis)
            }
            decl => decl.is_some_and(|decl| self.is_marked_no_diff(decl)),
        };
        (
            signature.params.iter().enumerate().map(is_excluded).collect(),
            self.is_marked_no_diff(function) || self.is_marked_no_diff(storage),
        )
    }

    /// Whether this is the struct that stands for a lambda or a named function, or its `operator()`.
    pub fn is_lambda(&self, decl: DeclId) -> bool {
        let closure = if matches!(self.decls[decl].kind, Kind::Synthetic) { self.decls[decl].parent } else { decl };
        matches!(self.decls[closure].kind, Kind::Struct)
            && !matches!(self.decls[closure].syntax.kind, DeclKind::Struct { .. })
    }

    /// `no_diff` may stand among a declaration's modifiers or in its type.
    fn is_marked_no_diff(&self, decl: DeclId) -> bool {
        let ty = match self.decls[decl].syntax.kind {
            DeclKind::Variable(variable) => variable.ty,
            DeclKind::Function(function) => function.result,
            DeclKind::Subscript { ty, .. } | DeclKind::Property { ty, .. } => Some(ty),
            _ => None,
        };
        self.has(decl, Attr::NoDiff)
            || matches!(ty.map(|ty| ty.kind), Some(ast::ExprKind::Modified { modifiers, .. }) if modifiers.iter().any(|it| it.attr == Attr::NoDiff))
    }

    /// Whether derivatives are taken from a function's own code.
    pub fn has_differentiable_body(&mut self, function: DeclId, direction: Direction) -> bool {
        if let Some(derivation) = self.derivation(function) {
            return derivation.direction.is_some();
        }
        let is_marked = |decl| {
            self.has(decl, Attr::Differentiable)
                || self.has(decl, Attr::BackwardDifferentiable)
                || direction == Direction::Forward && self.has(decl, Attr::ForwardDifferentiable)
        };
        let data = &self.decls[function];
        self.is_core(function)
            || matches!(data.kind, Kind::Synthetic)
            || is_marked(function)
            || matches!(data.kind, Kind::Accessor) && is_marked(data.parent)
    }

    /// Whether a function has a derivative of any kind.
    fn is_differentiable(&mut self, function: DeclId, direction: Direction) -> bool {
        match self.derivation(function) {
            Some(Derivation { original, direction: Some(Direction::Forward), .. })
                if self.is_differentiable(original, direction) =>
            {
                true
            }
            Some(_) => self.is_linked(function, direction),
            None => {
                self.has_differentiable_body(function, direction)
                    || self.has(function, Attr::TreatAsDifferentiable)
                    || self.has(function, Attr::MaybeDifferentiable)
                    || self.is_linked(function, direction)
            }
        }
    }

    /// `fwd_diff(f)` or `bwd_diff(f)`.
    pub(crate) fn differentiate(&mut self, direction: Direction, function: Entity<'a>, span: Span) -> Entity<'a> {
        let overloads = match function {
            Entity::Overloads(overloads) => overloads,
            Entity::Error => return Entity::Error,
            other => {
                self.error(
                    codes::NOT_DIFFERENTIABLE,
                    span,
                    format!("expected a function, found {}", self.describe(other)),
                );
                return Entity::Error;
            }
        };
        let mut candidates = overloads.candidates.to_vec();
        candidates.retain(|member| {
            !self.is_hidden_by_language(member.reference.decl)
                && self.is_differentiable(member.reference.decl, direction)
        });
        if candidates.is_empty() {
            let (name, (word, attribute)) = (self.text(overloads.name.name), direction_words(direction));
            let error =
                Diagnostic::error(codes::NOT_DIFFERENTIABLE, span, format!("`{name}` has no {word} derivative"));
            self.report(error.help(format!("mark it `[Differentiable]`, or give it a `[{attribute}(..)]`")));
            return Entity::Error;
        }
        Entity::Overloads(
            self.derivatives_of(Overloads { candidates: self.slice(&candidates), ..overloads }, direction),
        )
    }

    fn derivatives_of(&mut self, overloads: Overloads<'a>, direction: Direction) -> Overloads<'a> {
        let mut candidates = Vec::new();
        for &member in overloads.candidates {
            let original = member.reference.decl;
            for is_method in [false, true] {
                if !is_method || (overloads.this.is_some() && self.signature(original).has_this) {
                    let decl = self.derived(Derivation { original, direction: Some(direction), is_method });
                    candidates.push(Member { reference: DeclRef { decl, ..member.reference }, ..member });
                }
            }
        }
        Overloads { candidates: self.slice(&candidates), ..overloads }
    }

    pub fn derived(&mut self, derivation: Derivation) -> DeclId {
        if let Some(&known) = self.memos.derivatives.derived.get(&derivation) {
            return known;
        }
        let signature = match derivation.direction {
            Some(direction) => self.derivative_signature(derivation, direction),
            None => self.signature(derivation.original),
        };
        let data = self.decls[derivation.original];
        // Overload resolution counts parameters and their defaults in the syntax.
        let plain = ast::Decl { kind: DeclKind::Module, modifiers: &[], ..*data.syntax };
        let syntax_of =
            |param: &Param<'a>| param.decl.filter(|_| param.has_default).map_or(plain, |decl| *self.decls[decl].syntax);
        let params = self.slice(&signature.explicit_params().iter().map(syntax_of).collect::<Vec<_>>());
        let function = self.alloc(ast::Function { params, result: None, throws: None, is_const: false, body: None });
        let syntax = self.alloc(ast::Decl {
            kind: DeclKind::Function(function),
            modifiers: self.access_modifiers(derivation.original),
            ..*data.syntax
        });
        let decl = self.decls.push(DeclData { kind: Kind::Function, syntax, previous: None, children: &[], ..data });
        self.memos.signatures.insert(decl, Some(signature));
        self.memos.derivatives.derived.insert(derivation, decl);
        self.memos.derivatives.derivations.insert(decl, derivation);
        decl
    }

    fn access_modifiers(&self, decl: DeclId) -> &'a [ast::Modifier<'a>] {
        let is_access =
            |modifier: &&ast::Modifier<'a>| matches!(modifier.attr, Attr::Public | Attr::Internal | Attr::Private);
        self.slice(&self.decls[decl].syntax.modifiers.iter().filter(is_access).copied().collect::<Vec<_>>())
    }

    fn derivative_signature(
        &mut self,
        Derivation { original, is_method, .. }: Derivation,
        direction: Direction,
    ) -> Signature<'a> {
        let signature = self.signature(original);
        let (pairings, result_pairing) = self.pairings(original, is_method);
        self.within(original, |checker| {
            let mut params = Vec::new();
            for (&param, pairing) in signature.params.iter().zip(pairings) {
                let pair = checker.pair_type(param.ty, pairing);
                let is_input = matches!(param.mode, Mode::In | Mode::ConstRef);
                let (ty, mode) = match (direction, pairing, param.mode) {
                    (Direction::Forward, Pairing::None, mode) => (pair, mode),
                    (Direction::Forward, _, mode) => (pair, if is_input { Mode::In } else { mode }),
                    (_, Pairing::Value, Mode::Out) => (checker.differential(param.ty), Mode::In),
                    (_, Pairing::Value, _) => (pair, Mode::InOut),
                    (_, _, Mode::Out) => continue,
                    (_, _, mode) => (pair, if mode == Mode::InOut { Mode::In } else { mode }),
                };
                params.push(Param { ty, mode, has_default: param.has_default && ty == param.ty, ..param });
            }
            let result = match direction {
                Direction::Forward => checker.pair_type(signature.result, result_pairing),
                Direction::Backward => Ty::VOID,
            };
            if direction == Direction::Backward && result_pairing == Pairing::Value {
                let ty = checker.differential(signature.result);
                params.push(Param {
                    name: "dResult",
                    ty,
                    mode: Mode::In,
                    is_constexpr: false,
                    has_default: false,
                    decl: None,
                });
            }
            Signature { params: checker.slice(&params), has_this: is_method, result, returns_ref: false, ..signature }
        })
    }

    fn pair_type(&mut self, ty: Ty, pairing: Pairing) -> Ty {
        let name = match pairing {
            Pairing::None => return ty,
            Pairing::Value => "DifferentialPair",
            Pairing::Location => "DifferentialPtrPair",
        };
        self.core_decl(name)
            .map_or(Ty::ERROR, |decl| self.intern(TyKind::Struct(DeclRef { decl, args: self.slice(&[ty]) })))
    }

    /// `no_diff value`.
    pub(crate) fn without_derivative(&mut self, value: Expr<'a>) -> Expr<'a> {
        self.check_no_diff(&value);
        if let ExprKind::Call { callee, args } = value.kind
            && !self.is_core(callee.decl)
            && !self.signature(callee.decl).returns_ref
        {
            let decl = self.derived(Derivation { original: callee.decl, direction: None, is_method: true });
            return Expr { kind: ExprKind::Call { callee: self.alloc(DeclRef { decl, ..*callee }), args }, ..value };
        }
        self.through("detach", value)
    }

    /// Passes a differentiable value through a function of the library.
    fn through(&mut self, function: &str, value: Expr<'a>) -> Expr<'a> {
        let value = self.settle(value);
        match self.core_decl(function).filter(|_| self.pairing(value.ty) == Pairing::Value) {
            Some(decl) => self.finish_call(DeclRef { decl, args: self.slice(&[value.ty]) }, None, &[value], value.span),
            None => value,
        }
    }

    /// `value`, with no derivative if it is about to become an `interface` value that cannot hold one.
    pub(crate) fn for_interface(&mut self, value: Expr<'a>, interface: Ty) -> Expr<'a> {
        let is_in_derivative = !self.is_core(self.cx.decl)
            && self.function_syntax(self.cx.decl).is_some()
            && self.has_differentiable_body(self.cx.decl, Direction::Forward);
        if is_in_derivative && self.pairing(interface) == Pairing::None {
            self.through("__loseDerivative", value)
        } else {
            value
        }
    }

    /// A function of the core library that lowering needs for derivatives.
    pub fn core_function(&mut self, name: &str, args: &[Ty]) -> Option<DeclRef<'a>> {
        Some(DeclRef { decl: self.core_decl(name)?, args: self.slice(args) })
    }

    /// Checks what a declaration of the program says about derivatives.
    pub(crate) fn check_derivatives(&mut self, decl: DeclId) {
        if self.is_core(decl) {
            return;
        }
        match self.decls[decl].kind {
            Kind::Struct | Kind::Extension if !self.base_syntax(decl).is_empty() => {
                self.check_differentiable_type(decl)
            }
            Kind::Variable => self.check_derivative_member(decl),
            Kind::Function | Kind::Constructor | Kind::Accessor if !self.decls[decl].syntax.modifiers.is_empty() => {
                self.check_requirement_attributes(decl);
                self.check_links(decl);
                self.check_derivative_flow(decl);
            }
            _ => {}
        }
    }

    fn placeholder(&self, ty: Ty, span: Span) -> Expr<'a> {
        Expr { kind: ExprKind::Default, ty, span }
    }
}

/// The direction of the operator with this name.
pub(crate) fn operator_named(name: &str) -> Option<Direction> {
    match name {
        "fwd_diff" | "__fwd_diff" => Some(Direction::Forward),
        "bwd_diff" | "__bwd_diff" => Some(Direction::Backward),
        _ => None,
    }
}

/// The adjective, and the attribute that gives such a derivative.
fn direction_words(direction: Direction) -> (&'static str, &'static str) {
    match direction {
        Direction::Forward => ("forward", "ForwardDerivative"),
        Direction::Backward => ("backward", "BackwardDerivative"),
    }
}
