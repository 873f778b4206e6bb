//! `base.name` and `base[index]`.

use smallvec::SmallVec;
use verlan_base::{Diagnostic, Span};
use verlan_syntax::ast::{self, Ident};

use crate::checker::error_expr;
use crate::entity::{Entity, Overloads};
use crate::numeric::Shape;
use crate::tree::{Expr, ExprKind, Mode};
use crate::ty::{DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn member(&mut self, base: Entity<'a>, name: Ident, base_span: Span) -> Entity<'a> {
        let (ty, found) = match base {
            Entity::Namespace(namespace) => return self.namespace_member(namespace, name),
            Entity::Overloads(_) if let Some(direction) = crate::autodiff::operator_named(self.text(name.name)) => {
                return self.differentiate(direction, base, base_span);
            }
            Entity::Value(value) => (value.ty, self.value_member(value, name)),
            _ => {
                let ty = self.expect_type(base, base_span);
                (ty, self.static_member(ty, name))
            }
        };
        found.unwrap_or_else(|| {
            if ty != Ty::ERROR {
                let (ty, text) = (self.buffer_content(ty).unwrap_or(ty), self.text(name.name));
                let error = Diagnostic::error(
                    codes::NO_MEMBER,
                    name.span,
                    format!("`{}` has no member `{text}`", self.type_name(ty)),
                );
                let error = self.with_member_suggestion(error, ty, text);
                self.report(error);
            }
            Entity::Error
        })
    }

    fn static_member(&mut self, ty: Ty, name: Ident) -> Option<Entity<'a>> {
        let found = self.members_named(ty, name.name);
        // Inside a method, `Base::member` means that member of `this`.
        let this =
            self.cx.this.map(|this| self.local_expr(this, name.span)).filter(|this| self.is_subtype(this.ty, ty));
        (!found.is_empty()).then(|| self.entity_of(found, this.map(|this| self.alloc(this)), name))
    }

    fn value_member(&mut self, base: Expr<'a>, name: Ident) -> Option<Entity<'a>> {
        let base = self.look_through_buffer(base);
        // A method that an extension adds may be named like a swizzle.
        let is_added = self
            .tables
            .extension_members
            .get(&name.name)
            .is_some_and(|members| members.iter().any(|&it| !self.is_core(it) && self.is_function(it)))
            && !self.members_named(base.ty, name.name).is_empty();
        if !is_added && let Some(builtin) = self.builtin_member(base, name) {
            return Some(builtin);
        }
        let base = self.settle(base);
        let found = self.members_named(base.ty, name.name);
        if !found.is_empty() {
            return Some(self.entity_of(found, Some(self.alloc(base)), name));
        }
        let target = match self.kind(base.ty) {
            TyKind::Pointer(..) => self.dereference(base, base.span),
            _ => self.handle_target(base)?,
        };
        self.value_member(target, name)
    }

    /// What a handle stands for: the library gives such types a `__get` method.
    pub(crate) fn handle_target(&mut self, handle: Expr<'a>) -> Option<Expr<'a>> {
        let getter = self.members_named(handle.ty, self.word("__get")).first()?.reference;
        Some(self.finish_call(getter, Some(self.alloc(handle)), &[], handle.span))
    }

    fn builtin_member(&mut self, base: Expr<'a>, name: Ident) -> Option<Entity<'a>> {
        let (text, span) = (self.text(name.name), base.span.to(name.span));
        let value = match self.kind(base.ty) {
            TyKind::Struct(_) => return None,
            TyKind::Array(_, count) if text == "getCount" => {
                let kind = count.map_or_else(|| ExprKind::Length(self.alloc(base)), ExprKind::Term);
                return Some(Entity::ArrayCount(Expr { kind, ty: Ty::INT, span }));
            }
            TyKind::Array(_, Some(count)) if text == "Length" && self.cx.rules.is_hlsl() => {
                Expr { kind: ExprKind::Term(count), ty: Ty::UINT, span }
            }
            TyKind::Tuple(items) | TyKind::Pack(items) => self.tuple_member(base, items, text, span)?,
            _ => {
                let numeric = self.numeric(base.ty)?;
                match numeric.shape {
                    Shape::Matrix(rows, columns) => {
                        let cells = matrix_swizzle(text)?;
                        let fits = |index: u8, size: Ty| self.as_int(size).is_none_or(|size| i64::from(index) < size);
                        cells.iter().all(|&(row, column)| fits(row, rows) && fits(column, columns)).then_some(())?;
                        Expr {
                            kind: ExprKind::MatrixSwizzle(self.alloc(base), self.slice(&cells)),
                            ty: self.swizzle_type(numeric.element, cells.len()),
                            span,
                        }
                    }
                    shape => {
                        let lanes = swizzle(text)?;
                        self.element_count(shape)
                            .is_none_or(|count| lanes.iter().all(|&lane| i64::from(lane) < count))
                            .then_some(())?;
                        Expr {
                            kind: ExprKind::Swizzle(self.alloc(base), self.slice(&lanes)),
                            ty: self.swizzle_type(numeric.element, lanes.len()),
                            span,
                        }
                    }
                }
            }
        };
        Some(Entity::Value(value))
    }

    fn swizzle_type(&mut self, element: Ty, count: usize) -> Ty {
        if count == 1 { element } else { self.vector(element, count) }
    }

    /// `t._0`, or `t._2_0` for a tuple of some elements.
    fn tuple_member(&mut self, base: Expr<'a>, items: &[Ty], text: &str, span: Span) -> Option<Expr<'a>> {
        let single = items.iter().take_while(|&&item| !self.is_pack(item)).count();
        let indices = text
            .strip_prefix('_')?
            .split('_')
            .map(|digits| digits.parse().ok().filter(|&index: &u8| usize::from(index) < single));
        let indices = indices.collect::<Option<Vec<_>>>()?;
        let types: Vec<Ty> = indices.iter().map(|&index| items[usize::from(index)]).collect();
        Some(match indices[..] {
            [index] => Expr { kind: ExprKind::Field(self.alloc(base), index.into()), ty: types[0], span },
            _ => Expr {
                kind: ExprKind::Swizzle(self.alloc(base), self.slice(&indices)),
                ty: self.tuple_type(&types),
                span,
            },
        })
    }

    /// `this` as a value of the type that declares `member`, which may be a base of its own.
    pub(crate) fn receiver_for(&mut self, this: Expr<'a>, member: DeclRef<'a>) -> Expr<'a> {
        let owner = self.owner_type(member);
        self.coerce(this, owner)
    }

    pub(crate) fn property(&mut self, property: DeclRef<'a>, this: Option<&'a Expr<'a>>, span: Span) -> Expr<'a> {
        self.finish_call(property, this, &[], span)
    }

    /// A getter that may write to `this` needs it in memory.
    pub(crate) fn accessor_receiver(&mut self, storage: DeclRef<'a>, this: Expr<'a>) -> Expr<'a> {
        let accessors = self.accessors(storage.decl);
        let mode = accessors
            .get
            .or(accessors.by_ref)
            .map_or(Mode::In, |reader| self.signature(reader).params.first().map_or(Mode::In, |this| this.mode));
        if mode != Mode::In {
            self.note_address_taken(&this);
        }
        this
    }

    pub(crate) fn index(&mut self, base: Expr<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Expr<'a> {
        let args = self.values(args);
        self.subscript(base, &args, span)
    }

    pub(crate) fn subscript(&mut self, base: Expr<'a>, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        let base = self.look_through_buffer(base);
        if base.ty == Ty::ERROR || args.iter().any(|arg| arg.ty == Ty::ERROR) {
            return error_expr(span);
        }
        let (ty, count) = match (self.kind(base.ty), args) {
            (TyKind::Array(element, count), [_]) => (element, count),
            (TyKind::Vector(element, count), [_]) => (element, Some(count)),
            (TyKind::Matrix(element, rows, columns), [_]) => {
                (self.intern(TyKind::Vector(element, columns)), Some(rows))
            }
            (TyKind::Pointer(..), &[index]) => {
                let index = self.index_value(index);
                return self
                    .dereference(Expr { kind: ExprKind::Offset(self.alloc(base), self.alloc(index)), ..base }, span);
            }
            (TyKind::Tuple(items) | TyKind::Pack(items), &[index]) => {
                let index = self.expect_term(index);
                let member =
                    self.as_int(index).and_then(|index| self.tuple_member(base, items, &format!("_{index}"), span));
                return member
                    .unwrap_or_else(|| self.fail(codes::INVALID_INDEX, span, "this index is not in the tuple"));
            }
            _ => return self.user_subscript(base, args, span),
        };
        let index = self.index_value(args[0]);
        let is_named = matches!(args[0].kind, ExprKind::Local(_) | ExprKind::Variable(_)) && !self.cx.rules.is_hlsl();
        let is_written_out = is_named || matches!(args[0].kind, ExprKind::Number(_));
        if let Some((position, count)) =
            self.evaluate_number(&index).filter(|_| is_written_out).zip(count.and_then(|count| self.as_int(count)))
            && !(0..i128::from(count)).contains(&position.to_int())
            // An array of one is the traditional way to end a struct with an open array.
&& !(count == 1 && matches!(base.kind, ExprKind::Field(..))) && !self.is_in_instance()
        {
            return self.fail(
                codes::INVALID_INDEX,
                index.span,
                format!("index {} is outside `{}`", position.to_int(), self.type_name(base.ty)),
            );
        }
        Expr { kind: ExprKind::Index(self.alloc(base), self.alloc(index)), ty, span }
    }

    fn index_value(&mut self, index: Expr<'a>) -> Expr<'a> {
        let index = self.settle(index);
        let base = self.enum_base(index.ty);
        match self.as_scalar(base) {
            Some(scalar) if scalar.is_integer() => self.converted(index, base),
            None if self.numeric(base).is_some_and(|numeric| numeric.shape == Shape::Scalar) => {
                self.converted(index, Ty::INT)
            }
            _ => self.coerce(index, Ty::INT),
        }
    }

    fn user_subscript(&mut self, base: Expr<'a>, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        for text in ["__subscript", "operator[]"] {
            let name = Ident { name: self.word(text), span };
            let candidates = self.members_named(base.ty, name.name);
            if !candidates.is_empty() {
                return self.call_overloads(
                    Overloads { name, candidates, this: Some(self.alloc(base)), explicit: None },
                    args,
                    span,
                );
            }
        }
        match self.handle_target(base) {
            Some(target) => self.subscript(target, args, span),
            None => self.fail(codes::INVALID_INDEX, span, format!("`{}` cannot be indexed", self.type_name(base.ty))),
        }
    }
}

fn swizzle(text: &str) -> Option<SmallVec<[u8; 4]>> {
    let lanes = |letters: &[u8; 4]| {
        text.bytes()
            .map(|letter| letters.iter().position(|&it| it == letter).map(|lane| lane as u8))
            .collect::<Option<_>>()
    };
    (text.len() <= 4).then(|| lanes(b"xyzw").or_else(|| lanes(b"rgba")))?
}

/// `_m00_m11` counts from zero, and `_11_22` from one.
fn matrix_swizzle(text: &str) -> Option<SmallVec<[(u8, u8); 4]>> {
    let from_zero = text.starts_with("_m");
    let cells = text.strip_prefix('_')?.split('_').map(|cell| match *cell.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] if from_zero => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] if !from_zero => Some((row - b'1', column - b'1')),
        _ => None,
    });
    cells.collect::<Option<SmallVec<_>>>().filter(|cells| cells.len() <= 4)
}
