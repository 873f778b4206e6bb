//! Globals, fields and static locals: their types, storage and initialisers.

use verlan_base::{Attr, Code, Diagnostic, Span};
use verlan_syntax::ast::{self, DeclKind};

use crate::checker::error_expr;
use crate::decl::Kind;
use crate::tree::{Body, Expr, ExprKind, Stmt, StmtKind, Storage, Variable};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

const BROKEN: Variable = Variable { ty: Ty::ERROR, storage: Storage::Static, order: None };

impl<'a> Checker<'a> {
    /// The type written in a declaration: of a variable, an alias, a value parameter, or an extension's target.
    pub(crate) fn declared_type(&mut self, decl: DeclId) -> Ty {
        self.memoised(decl, |memos| &mut memos.types, Ty::ERROR, |checker| checker.resolve_declared_type(decl))
    }

    pub(crate) fn resolve_declared_type(&mut self, decl: DeclId) -> Ty {
        let syntax = self.decls[decl].syntax;
        if let Some(param) = self.generic_param_syntax(decl) {
            let ast::GenericParamKind::Value(Some(ty)) = param.kind else { return Ty::INT };
            return self.within(self.decls[decl].parent, |checker| checker.resolve_type(ty));
        }
        match syntax.kind {
            DeclKind::Variable(ast::Variable { ty: Some(ty), .. }) => {
                let ty = self.ordered_type(ty);
                self.with_variable_order(ty, decl)
            }
            DeclKind::Alias { ty } | DeclKind::Struct { alias: Some(ty), .. } => {
                let ty = self.ordered_type(ty);
                self.with_order(ty, syntax.modifiers)
            }
            DeclKind::Extension { target, .. } => self.resolve_type(target),

            _ => Ty::ERROR,
        }
    }

    /// slangc heeds `row_major` and `column_major` on a matrix, but not on an array or a buffer of them. It has no
    /// `#pragma pack_matrix`, so a header that uses that keeps HLSL's rule.
    pub(crate) fn with_variable_order(&mut self, ty: Ty, decl: DeclId) -> Ty {
        let ordered = self.with_order(ty, self.decls[decl].syntax.modifiers);
        let (plain, order) = self.split_order(ty);
        if ordered == ty
            || self.cx.rules.is_hlsl()
            || !matches!(self.kind(plain), TyKind::Array(..) | TyKind::Struct(_))
            || self.variable_syntax(decl).is_some_and(|variable| variable.pack_matrix.is_some())
        {
            return ordered;
        }
        let is_laid_out = match self.decls[self.decls[decl].parent].kind {
            Kind::Namespace | Kind::Struct => !self.has(decl, Attr::Static) && !self.has(decl, Attr::GroupShared),
            _ => self.has(decl, Attr::Uniform),
        };
        if is_laid_out && self.split_order(ordered).1 != order.or(Some(self.options().layout.matrix_order)) {
            let message = "the matrix order of a variable that is not itself a matrix is ignored, as in slangc";
            let warning = Diagnostic::warning(Code::UNSUPPORTED, self.span(decl), message);
            self.report(warning.help("give the order to the matrix type, as in `typedef row_major float4x4 Rows;`"));
        }
        ty
    }

    pub fn variable(&mut self, decl: DeclId) -> Variable {
        self.memoised(
            decl,
            |memos| &mut memos.variables,
            BROKEN,
            |checker| {
                let Some(syntax) = checker.variable_syntax(decl) else { return checker.block_variable(decl) };
                let declared = syntax.ty.map(|_| checker.declared_type(decl)).map(|ty| checker.split_order(ty));
                let ty = match declared {
                    Some((ty, _)) if syntax.init.is_none() || !matches!(checker.kind(ty), TyKind::Array(_, None)) => ty,
                    _ => match checker.initial_value(decl) {
                        Some(value) => value.ty,
                        None => {
                            checker
                                .fail(codes::EXPECTED_TYPE, checker.span(decl), "a variable needs a type or a value")
                                .ty
                        }
                    },
                };
                if ty == Ty::VOID {
                    checker.error(codes::INVALID_TYPE, checker.span(decl), "a variable cannot be `void`");
                }
                Variable {
                    ty,
                    storage: checker.storage(decl, syntax),
                    order: declared.and_then(|(_, order)| order).or(syntax.pack_matrix),
                }
            },
        )
    }

    fn storage(&self, decl: DeclId, syntax: &ast::Variable<'_>) -> Storage {
        let is_const = self.has(decl, Attr::Const) || self.has(decl, Attr::Constexpr) || syntax.immutable;
        let is_slang_constant = syntax.immutable && syntax.init.is_some() && !self.has(decl, Attr::Uniform);
        if self.has(decl, Attr::GroupShared) {
            Storage::GroupShared
        } else if self.has(decl, Attr::VkConstantId) || self.has(decl, Attr::SpecializationConstant) {
            Storage::Specialization
        } else if self.has(decl, Attr::Static) || is_slang_constant {
            if is_const && !self.has(decl, Attr::VkExtBuiltinInput) { Storage::Constant } else { Storage::Static }
        } else {
            Storage::Parameter
        }
    }

    fn block_variable(&mut self, block: DeclId) -> Variable {
        let data = self.decls[block];
        let DeclKind::Buffer { is_texture_buffer, .. } = data.syntax.kind else { return BROKEN };
        let Some(buffer) = self.core_decl(if is_texture_buffer { "TextureBuffer" } else { "ConstantBuffer" }) else {
            return BROKEN;
        };
        let content = self.self_type(data.children[0]);
        let ty = self.apply_generic(DeclRef { decl: buffer, args: &[] }, &[content], data.name.span);
        Variable { ty: self.expect_type(ty, data.name.span), storage: Storage::Block, order: None }
    }

    /// The `cbuffer` whose members this struct holds; it is declared just before it.
    pub(crate) fn block_of(&self, content: DeclId) -> Option<DeclId> {
        let block = DeclId(content.0.checked_sub(1)?);
        matches!(self.decls[block].kind, Kind::Block).then_some(block)
    }

    /// The code of a variable's, a field's or a parameter's initialiser.
    pub fn initializer(&mut self, decl: DeclId) -> Option<Body<'a>> {
        if let Some(&Some(known)) = self.memos.initializers.get(&decl) {
            return known;
        }
        let syntax = self.variable_syntax(decl)?;
        if syntax.init.is_none() && !self.has(decl, Attr::Static) {
            return None;
        }
        if syntax.init.is_none()
            && let Some(definition) = self.member_definition(decl)
        {
            let initializer = self.defined_value(decl, definition);
            self.memos.initializers.insert(decl, Some(initializer));
            return initializer;
        }
        self.memoised(
            decl,
            |memos| &mut memos.initializers,
            None,
            |checker| {
                let declared = syntax.ty.map(|_| checker.declared_type(decl)).map(|ty| checker.split_order(ty).0);
                let value = match syntax.init {
                    Some(init) => checker.initialize(declared, init),
                    None => checker.implicit_value(declared?, checker.span(decl))?,
                };
                Some(checker.body_of_value(value))
            },
        )
    }

    pub(crate) fn initial_value(&mut self, decl: DeclId) -> Option<&'a Expr<'a>> {
        match self.initializer(decl)?.stmts {
            &[Stmt { kind: StmtKind::Return(value), .. }] => value,
            _ => None,
        }
    }

    /// The first value of a variable. Its type completes a missing or unsized `declared`.
    pub(crate) fn initialize(&mut self, declared: Option<Ty>, init: &'a ast::Expr<'a>) -> Expr<'a> {
        let value = self.initial_expr(init);
        match (declared.map(|ty| (ty, self.kind(ty))), self.kind(value.ty)) {
            (Some((_, TyKind::Array(wanted, None))), TyKind::Array(element, Some(_))) if wanted == element => value,
            (Some((ty, _)), _) => self.coerce(value, ty),
            (None, TyKind::Untyped(_)) => {
                self.fail(codes::EXPECTED_TYPE, init.span, "this does not tell the variable's type")
            }
            (None, _) => self.settle(value),
        }
    }

    pub(crate) fn is_field(&self, decl: DeclId) -> bool {
        matches!(self.decls[decl].kind, Kind::Variable)
            && self.is_type_scope(self.container(decl))
            && !self.has(decl, Attr::Static)
            && !self.has(decl, Attr::GroupShared)
    }

    /// A use of a variable or a field.
    pub(crate) fn variable_expr(&mut self, reference: DeclRef<'a>, this: Option<&'a Expr<'a>>, span: Span) -> Expr<'a> {
        let decl = reference.decl;
        self.note_use(decl, span);
        if !self.is_field(decl) {
            let ty = self.variable(decl).ty;
            let subject = this.filter(|it| self.is_interface_value(it.ty) && self.receiver(reference).is_some());
            let kind = subject.map_or(ExprKind::Variable(reference), |subject| {
                ExprKind::HeldConstant(subject, self.alloc(reference))
            });
            return Expr { kind, ty: self.substitute(ty, reference.args), span };
        }
        let parent = self.decls[decl].parent;
        let base = match (self.block_of(parent), this) {
            (Some(block), _) => {
                let ty = self.variable(block).ty;
                self.look_through_buffer(Expr {
                    kind: ExprKind::Variable(DeclRef { decl: block, args: &[] }),
                    ty,
                    span,
                })
            }
            (None, Some(&this)) if matches!(self.decls[parent].kind, Kind::Struct) => {
                self.receiver_for(this, reference)
            }
            _ => {
                return self.fail(
                    codes::EXPECTED_VALUE,
                    span,
                    format!("the field `{}` needs an object", self.name(decl)),
                );
            }
        };
        if base.ty == Ty::ERROR { error_expr(span) } else { self.field_expr(base, reference, span) }
    }
}
