//! Which expressions name memory, and which of those can be written.

use verlan_base::{Attr, Diagnostic};

use crate::tree::{Expr, ExprKind, Mode, Storage};
use crate::ty::{AddressSpace, PointerKind, Ty, TyKind};
use crate::{Checker, codes};

/// What a part is a part of.
pub(crate) fn whole<'a>(place: &Expr<'a>) -> Option<&'a Expr<'a>> {
    match place.kind {
        ExprKind::Field(base, _)
        | ExprKind::Each(base)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::MatrixSwizzle(base, _)
        | ExprKind::BitField { storage: base, .. } => Some(base),
        _ => None,
    }
}

fn root<'e, 'a>(place: &'e Expr<'a>) -> &'e Expr<'a> {
    whole(place).map_or(place, root)
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().any(|(index, item)| items[..index].contains(item))
}

impl<'a> Checker<'a> {
    pub(crate) fn is_place(&mut self, expr: &Expr<'a>) -> bool {
        match root(expr).kind {
            ExprKind::Local(_)
            | ExprKind::Variable(_)
            | ExprKind::Deref(_)
            | ExprKind::Content(_)
            | ExprKind::Temporary(_)
            | ExprKind::Error => true,
            ExprKind::Accessor { storage, .. } => self.accessors(storage.decl).by_ref.is_some(),
            ExprKind::Call { callee, .. } => self.signature(callee.decl).returns_ref,
            _ => false,
        }
    }

    pub(crate) fn is_group_shared(&mut self, place: &Expr<'a>) -> bool {
        match root(place).kind {
            ExprKind::Variable(variable) => self.has(variable.decl, Attr::GroupShared),
            ExprKind::Local(local) => {
                self.cx.locals[local].local.attributes.iter().any(|it| it.attr == Attr::GroupShared)
            }
            _ => self.pointer_behind(place).is_some_and(|pointer| pointer.space == AddressSpace::GroupShared),
        }
    }

    /// The kind of pointer that a place is reached through, if any.
    pub(crate) fn pointer_behind(&self, place: &Expr<'a>) -> Option<PointerKind> {
        match root(place).kind {
            ExprKind::Deref(pointer) if let TyKind::Pointer(_, kind) = self.kind(pointer.ty) => Some(kind),
            _ => None,
        }
    }

    /// Records that a local must live in memory.
    pub(crate) fn note_address_taken(&mut self, place: &Expr<'a>) {
        match root(place).kind {
            ExprKind::Local(local) => self.cx.locals[local].local.is_written = true,
            ExprKind::Accessor { storage, args: [this, ..] } if self.accessor_writes_this(storage.decl) => {
                self.note_address_taken(this)
            }
            ExprKind::Convert(inner) => self.note_address_taken(inner),
            _ => {}
        }
    }

    fn accessor_writes_this(&mut self, storage: crate::ty::DeclId) -> bool {
        let accessors = self.accessors(storage);
        accessors.set.or(accessors.by_ref).is_some_and(|accessor| {
            let signature = self.signature(accessor);
            signature.has_this && signature.params[0].mode != Mode::In
        })
    }

    /// Reports a place that cannot be written, and otherwise records the write.
    pub(crate) fn require_writable(&mut self, place: &Expr<'a>) -> bool {
        if let Some((reason, help)) = self.why_not_writable(place) {
            let mut error = Diagnostic::error(codes::NOT_WRITABLE, place.span, format!("cannot write to {reason}"));
            if let ExprKind::Local(local) = root(place).kind
                && self.cx.locals[local].is_read_only
                && self.cx.this != Some(local)
            {
                let local = self.cx.locals[local].local;
                error = error.note(local.span, format!("`{}` is declared here", local.name));
            }
            self.report(if help.is_empty() { error } else { error.help(help) });
            return false;
        }
        self.note_address_taken(place);
        place.ty != Ty::ERROR
    }

    /// What the expression is, and any advice.
    pub(crate) fn why_not_writable(&mut self, place: &Expr<'a>) -> Option<(&'static str, &'static str)> {
        match place.kind {
            _ if place.ty == Ty::ERROR => None,
            ExprKind::Swizzle(_, lanes) if has_repeats(lanes) => Some(("a swizzle that repeats an element", "")),
            ExprKind::MatrixSwizzle(_, cells) if has_repeats(cells) => Some(("a swizzle that repeats an element", "")),
            ExprKind::Field(base, _) if self.optional_payload(base.ty).is_some() && !self.is_core(self.cx.decl) => {
                Some(("a part of an `Optional`", "assign the whole"))
            }
            ExprKind::Field(base, index) if self.is_const_field(base.ty, index) => Some(("a `const` field", "")),
            _ if let Some(base) = whole(place) => self.why_not_writable(base),
            ExprKind::Local(local) if !self.cx.locals[local].is_read_only => None,
            ExprKind::Local(local) if self.cx.this == Some(local) => Some((
                "`this` in this method",
                if self.cx.rules.is_hlsl() { "remove its `const`" } else { "mark it `[mutating]`" },
            )),
            ExprKind::Local(_) => Some(("a constant", "")),
            ExprKind::Variable(variable) => match self.variable(variable.decl).storage {
                Storage::Static | Storage::GroupShared if !self.has(variable.decl, Attr::Const) => None,
                Storage::Parameter
                    if self.has(variable.decl, Attr::VkExtStorageClass) || self.has(variable.decl, Attr::Out) =>
                {
                    None
                }
                Storage::Parameter | Storage::Block => {
                    Some(("a shader parameter", "a global that the shader changes must be `static`"))
                }
                _ => Some(("a constant", "")),
            },
            ExprKind::Content(_) => Some(("a constant buffer", "")),
            ExprKind::Accessor { storage, args } => {
                let accessors = self.accessors(storage.decl);
                match args.first() {
                    Some(this) if self.is_read_only_buffer(this.ty) => {
                        Some(("a read-only buffer", "its `RW` form can be written"))
                    }
                    this if accessors.set.is_none() && accessors.by_ref.is_none() => {
                        Some(match this.and_then(|this| self.texture_name(this.ty)) {
                            Some(_) => ("a read-only texture", "its `RW` form can be written"),
                            None => ("a subscript or property that has no `set`", ""),
                        })
                    }
                    Some(this) if self.accessor_writes_this(storage.decl) => self.why_not_writable(this),
                    _ => None,
                }
            }
            ExprKind::Deref(_) if self.pointer_behind(place).is_some_and(|pointer| pointer.is_read_only) => {
                Some(("what a read-only pointer points to", ""))
            }
            ExprKind::Deref(_) | ExprKind::Temporary(_) => None,
            ExprKind::Update { gives_old: false, .. } if self.cx.rules.is_hlsl() => None,
            ExprKind::Call { callee, .. } if self.signature(callee.decl).returns_ref => None,
            // HLSL lets a cast that only drops elements name a part of its operand.
            ExprKind::Convert(inner)
                if self.cx.rules.is_hlsl() && self.element_of(inner.ty) == self.element_of(place.ty) =>
            {
                self.why_not_writable(inner)
            }
            _ => Some(("a temporary value", "")),
        }
    }

    pub(crate) fn is_const_field(&mut self, owner: Ty, index: u32) -> bool {
        let TyKind::Struct(it) = self.kind(owner) else { return false };
        let decl = self.struct_layout(it.decl).fields.get(index as usize).and_then(|field| field.decl);
        !matches!(self.decls[self.cx.decl].kind, crate::decl::Kind::Constructor)
            && decl.is_some_and(|decl| {
                self.has(decl, Attr::Const) || self.variable_syntax(decl).is_some_and(|field| field.immutable)
            })
    }

    fn is_read_only_buffer(&self, ty: Ty) -> bool {
        let TyKind::Struct(it) = self.kind(ty) else { return false };
        let access = self.modifier(it.decl, Attr::IntrinsicType).and_then(|modifier| modifier.args.get(2));
        access.is_some_and(|access| matches!(access.kind, verlan_syntax::ast::ExprKind::Int { value: 0, .. }))
    }

    /// Whether evaluating this could change a variable. It errs towards yes.
    pub(crate) fn may_write(&self, expr: &Expr<'a>) -> bool {
        match expr.kind {
            ExprKind::Number(_)
            | ExprKind::Local(_)
            | ExprKind::Variable(_)
            | ExprKind::Term(_)
            | ExprKind::Content(_) => false,
            ExprKind::Convert(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Field(operand, _) => self.may_write(operand),
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                self.may_write(left) || self.may_write(right)
            }
            _ => !matches!(expr.ty, Ty::LITERAL_INT | Ty::LITERAL_FLOAT),
        }
    }
}
