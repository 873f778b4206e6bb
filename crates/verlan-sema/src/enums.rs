//! Enums and their cases.

use verlan_base::{Attr, BinaryOp, Number, Scalar, Span};
use verlan_syntax::ast::DeclKind;

use crate::Checker;
use crate::codes;
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};

impl<'a> Checker<'a> {
    /// The integer type that stores an enum; any other type is unchanged.
    #[inline]
    pub fn enum_base(&mut self, ty: Ty) -> Ty {
        if let TyKind::Enum(it) = self.kind(ty) { self.storage_of_enum(it.decl) } else { ty }
    }

    #[inline(never)]
    fn storage_of_enum(&mut self, decl: DeclId) -> Ty {
        self.bases(decl).iter().copied().find(|&base| self.as_scalar(base).is_some()).unwrap_or(Ty::INT)
    }

    /// Whether this is a generic parameter that stands for some enum.
    pub(crate) fn is_generic_enum(&mut self, ty: Ty) -> bool {
        self.is_opaque_param(ty) && self.declared_bounds(ty).iter().any(|&bound| matches!(self.kind(bound), TyKind::Interface(it) if self.is_core(it.decl) && self.name(it.decl) == "__EnumType"))
    }

    /// Whether this is an enum that only a cast makes an integer.
    pub(crate) fn is_scoped_hlsl_enum(&self, ty: Ty) -> bool {
        self.cx.rules.is_hlsl() && matches!(self.kind(ty), TyKind::Enum(it) if !self.is_unscoped_enum(it.decl))
    }

    pub(crate) fn enum_case(&mut self, case: DeclRef<'a>, span: Span) -> Expr<'a> {
        let value = self.enum_value(case.decl);
        let owner = self.decls[case.decl].parent;
        let ty = self.intern(TyKind::Enum(DeclRef { decl: owner, args: case.args }));
        // Among its own cases, a case is still an integer.
        let ty = if self.decls[self.cx.decl].parent == owner { self.enum_base(ty) } else { ty };
        Expr { kind: ExprKind::Term(self.substitute(value, case.args)), ty, span }
    }

    pub(crate) fn enum_value(&mut self, case: DeclId) -> Ty {
        if let Some(&Some(known)) = self.memos.enum_values.get(&case) {
            return known;
        }
        let owner = self.decls[case].parent;
        let cases = self.decls[owner].children;
        let position = cases.binary_search(&case).unwrap_or(0);
        let is_anchor = |other: &DeclId| {
            matches!(self.decls[*other].syntax.kind, DeclKind::EnumCase { value: Some(_) })
                || self.memos.enum_values.contains_key(other)
        };
        let start = cases[..=position].iter().rposition(is_anchor).unwrap_or(0);
        let mut previous = None;
        for &next in &cases[start..=position] {
            previous = Some(self.memoised(
                next,
                |memos| &mut memos.enum_values,
                Ty::ERROR,
                |checker| checker.next_enum_value(next, previous),
            ));
        }
        previous.unwrap_or(Ty::ERROR)
    }

    fn next_enum_value(&mut self, case: DeclId, previous: Option<Ty>) -> Ty {
        let owner = self.decls[case].parent;
        if let DeclKind::EnumCase { value: Some(syntax) } = self.decls[case].syntax.kind {
            let (value, own) = (self.value(syntax), self.self_type(owner));
            if self.as_scalar(value.ty).is_some_and(Scalar::is_float) {
                return self.fail(codes::TYPE_MISMATCH, syntax.span, "the value of a case must be an integer").ty;
            }
            let base = self.enum_base(own);
            let value = self.cast(value, base, syntax.span);
            return self.expect_term(value);
        }
        let is_flags = self.has(owner, Attr::Flags);
        let one = self.int(1);
        let next = match previous {
            None => self.int(is_flags.into()),
            Some(previous) if is_flags && self.as_int(previous) != Some(0) => {
                self.arithmetic(BinaryOp::Shl, previous, one)
            }
            Some(previous) => self.arithmetic(BinaryOp::Add, previous, one),
        };
        let own = self.self_type(owner);
        let base = self.enum_base(own);
        let Some((value, scalar)) = self.as_int(next).zip(self.as_scalar(base)) else { return next };
        let wrapped =
            if scalar == Scalar::Bool { value & 1 } else { Number::from_int(scalar, value.into()).to_int() as i64 };
        self.int(if is_flags && wrapped == 0 { 1 } else { wrapped })
    }
}
