//! The fields of structs, as they are stored.

use rustc_hash::FxHashSet;
use verlan_base::options::Convention;
use verlan_base::{Diagnostic, Scalar, Span};

use crate::decl::Kind;
use crate::tree::{Expr, ExprKind, Field};
use crate::ty::{DeclId, DeclRef, Ty, TyKind, Untyped};
use crate::{Checker, codes};

/// Generic structs that nest without repeating a type end here.
const NESTING_LIMIT: usize = 200;

#[derive(Clone, Copy, Default)]
pub(crate) struct StructLayout<'a> {
    pub fields: &'a [Field<'a>],
    /// The declared fields, in order, and so sorted by id.
    pub members: &'a [Slot],
}

/// Where a declared field is stored.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub decl: DeclId,
    pub field: u32,
    /// Offset and width.
    pub bits: Option<(u8, u8)>,
}

impl<'a> Checker<'a> {
    pub fn fields(&mut self, ty: Ty) -> &'a [Field<'a>] {
        // An instance of a template comes into being in the middle of a body, which may walk its fields at once.
        if let TyKind::Struct(DeclRef { decl, .. }) = self.kind(ty)
            && self.ancestors(decl).any(|scope| matches!(self.decls[scope].kind, Kind::TemplateScope))
            && !self.memos.finite.contains_key(&decl)
        {
            self.memoised(
                decl,
                |memos| &mut memos.finite,
                true,
                |checker| checker.check_finite(decl, &mut FxHashSet::default()),
            );
        }
        self.unchecked_fields(ty)
    }

    fn unchecked_fields(&mut self, ty: Ty) -> &'a [Field<'a>] {
        let TyKind::Struct(it) = self.kind(ty) else { return &[] };
        let fields = self.struct_layout(it.decl).fields;
        if it.args.is_empty() {
            return fields;
        }
        let substituted: Vec<_> =
            fields.iter().map(|field| Field { ty: self.substitute(field.ty, it.args), ..*field }).collect();
        self.slice(&substituted)
    }

    pub(crate) fn struct_layout(&mut self, decl: DeclId) -> StructLayout<'a> {
        self.memoised(decl, |memos| &mut memos.layouts, StructLayout::default(), |checker| checker.lay_out(decl))
    }

    fn lay_out(&mut self, decl: DeclId) -> StructLayout<'a> {
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        let own = self.self_type(decl);
        fields.extend(self.base_struct(own).map(|ty| Field {
            name: "base",
            ty,
            decl: None,
            is_base: true,
            order: None,
        }));
        // The width of the storage that bit-fields are filling, and how much of it they have used.
        let mut open: Option<(u32, u32)> = None;
        for &member in self.decls[decl].children {
            if !self.is_field(member) {
                continue;
            }
            let variable = self.variable(member);
            let Some((scalar, width)) = self.bit_width(member, variable.ty) else {
                members.push(Slot { decl: member, field: fields.len() as u32, bits: None });
                fields.push(Field {
                    name: self.name(member),
                    ty: variable.ty,
                    decl: Some(member),
                    is_base: false,
                    order: variable.order,
                });
                open = None;
                continue;
            };
            let mixes_sizes = !self.cx.rules.is_hlsl() && !self.options().source.msvc_bitfields;
            let joined = open.filter(|&(size, used)| {
                (mixes_sizes || size == scalar.bits()) && used + width <= size.max(scalar.bits())
            });
            if width == 0 {
                open = None;
                continue;
            }
            let (size, used) = joined.map_or((scalar.bits(), 0), |(size, used)| (size.max(scalar.bits()), used));
            fields.truncate(fields.len() - usize::from(joined.is_some()));
            let from_top = self.options().source.msvc_bitfields;
            let offset = if from_top { size - used - width } else { used };
            members.push(Slot { decl: member, field: fields.len() as u32, bits: Some((offset as u8, width as u8)) });
            fields.push(Field {
                name: self.name(member),
                ty: Ty::scalar(Scalar::integer(size, false)),
                decl: None,
                is_base: false,
                order: None,
            });
            open = Some((size, used + width));
        }
        StructLayout { fields: self.slice(&fields), members: self.slice(&members) }
    }

    fn bit_width(&mut self, member: DeclId, ty: Ty) -> Option<(Scalar, u32)> {
        let syntax = self.variable_syntax(member)?.bit_width?;
        let width = self.within(member, |checker| checker.term(syntax));
        let base = self.enum_base(ty);
        match (self.as_scalar(base).filter(|scalar| !scalar.is_float()), self.as_int(width)) {
            (Some(scalar), Some(width)) if (0..=i64::from(scalar.bits())).contains(&width) => {
                return Some((scalar, width as u32));
            }
            (Some(_), _) => self.error(
                codes::INVALID_DECLARATION,
                syntax.span,
                format!("this width does not fit `{}`", self.type_name(ty)),
            ),
            (None, _) => self.error(codes::INVALID_TYPE, self.span(member), "a bit-field must be an integer"),
        }
        None
    }

    /// `base` is a value of the struct that declares the field.
    pub(crate) fn field_expr(&mut self, base: Expr<'a>, field: DeclRef<'a>, span: Span) -> Expr<'a> {
        let layout = self.struct_layout(self.decls[field.decl].parent);
        let Ok(position) = layout.members.binary_search_by_key(&field.decl, |slot| slot.decl) else {
            // A bit-field of no width.
            let ty = self.variable(field.decl).ty;
            return Expr { kind: ExprKind::Temporary(self.alloc(Expr { kind: ExprKind::Zero, ty, span })), ty, span };
        };
        let slot = layout.members[position];
        let ty = self.substitute(layout.fields[slot.field as usize].ty, field.args);
        let stored = Expr { kind: ExprKind::Field(self.alloc(base), slot.field), ty, span };
        let Some((offset, width)) = slot.bits else { return stored };
        Expr {
            kind: ExprKind::BitField { storage: self.alloc(stored), offset, width },
            ty: self.variable(field.decl).ty,
            span,
        }
    }

    /// Reports a struct that contains itself. `finite` remembers the types that do not.
    pub(crate) fn check_finite(&mut self, decl: DeclId, finite: &mut FxHashSet<Ty>) -> bool {
        let ty = self.self_type(decl);
        let mut path = Vec::new();
        let is_finite = self.is_finite(ty, &mut path, finite);
        if !is_finite {
            let (span, closer) = self.end_of_cycle(&path).unwrap_or((self.span(decl), decl));
            let error = Diagnostic::error(codes::CYCLE, span, format!("`{}` contains itself", self.name(closer)));
            self.report(error.help("a value of it would have no end; hold an index or a pointer"));
            // With no fields, nothing that walks it goes round for ever.
            let layout = self.struct_layout(decl);
            let fields: Vec<_> = layout.fields.iter().map(|field| Field { ty: Ty::ERROR, ..*field }).collect();
            self.memos.layouts.insert(decl, Some(StructLayout { fields: self.slice(&fields), ..layout }));
        }
        is_finite
    }

    /// If not, `path` is left as the types that lead to the repetition.
    fn is_finite(&mut self, ty: Ty, path: &mut Vec<Ty>, finite: &mut FxHashSet<Ty>) -> bool {
        if finite.contains(&ty) {
            return true;
        }
        if path.contains(&ty) || path.len() > NESTING_LIMIT {
            return false;
        }
        let parts: Vec<Ty> = match self.kind(ty) {
            TyKind::Array(element, _) => vec![element],
            TyKind::Tuple(items) => items.into(),
            TyKind::Struct(it) if self.intrinsic_type(ty).is_some_and(|(name, _)| name == "buffer") => {
                it.args.iter().take(1).copied().collect()
            }
            TyKind::Struct(_) => self.unchecked_fields(ty).iter().map(|field| field.ty).collect(),
            _ => return true,
        };
        path.push(ty);
        let is_finite = parts.into_iter().all(|part| self.is_finite(part, path, finite));
        if is_finite {
            path.pop();
            finite.insert(ty);
        }
        is_finite
    }

    /// The last of the users' structs on a path that goes round, at its name or at its buffer that leads back.
    fn end_of_cycle(&mut self, path: &[Ty]) -> Option<(Span, DeclId)> {
        let (position, decl) = path.iter().enumerate().rev().find_map(|(position, &ty)| match self.kind(ty) {
            TyKind::Struct(it) if !self.is_core(it.decl) => Some((position, it.decl)),
            _ => None,
        })?;
        let buffer = path.get(position + 1).filter(|&&next| self.intrinsic_type(next).is_some());
        let field =
            self.fields(path[position]).iter().find(|field| Some(&field.ty) == buffer).and_then(|field| field.decl);
        Some((self.span(field.unwrap_or(decl)), decl))
    }

    /// How many scalars and objects a value has, if that is known.
    pub(crate) fn leaf_count(&mut self, ty: Ty) -> Option<i64> {
        match self.kind(ty) {
            TyKind::Array(element, length) => self.leaf_count(element)?.checked_mul(self.as_int(length?)?),
            TyKind::Struct(_) if self.intrinsic_type(ty).is_none() => {
                self.fields(ty).iter().map(|field| self.leaf_count(field.ty)).sum()
            }
            TyKind::Tuple(items) => items.iter().map(|&item| self.leaf_count(item)).sum(),
            TyKind::Void => None,
            _ => self.numeric(ty).map_or(Some(1), |numeric| self.element_count(numeric.shape)),
        }
    }

    /// Whether every leaf is a number.
    pub(crate) fn is_plain_data(&mut self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Array(element, _) => self.is_plain_data(element),
            TyKind::Struct(_) => {
                self.intrinsic_type(ty).is_none() && self.fields(ty).iter().all(|field| self.is_plain_data(field.ty))
            }
            TyKind::Enum(_) | TyKind::Error => true,
            _ => self.numeric(ty).is_some(),
        }
    }

    /// Size and alignment by the scalar layout, if they are known.
    pub(crate) fn natural_size(&mut self, ty: Ty) -> Option<(i64, i64)> {
        match self.kind(ty) {
            TyKind::Scalar(scalar, _) => Some((i64::from(scalar.bits() / 8), i64::from(scalar.bits() / 8))),
            TyKind::Enum(_) => {
                let base = self.enum_base(ty);
                self.natural_size(base)
            }
            TyKind::Pointer(..) | TyKind::Untyped(Untyped::Null) => Some((8, 8)),
            TyKind::Void => Some((0, 1)),
            TyKind::Vector(element, _) | TyKind::Matrix(element, ..) => {
                let (size, alignment) = self.natural_size(element)?;
                Some((size * self.leaf_count(ty)?, alignment))
            }
            TyKind::Array(element, length) => {
                let (size, alignment) = self.natural_size(element)?;
                let count = self.as_int(length?)?;
                Some((
                    round_up(size, alignment).checked_mul((count - 1).max(0))?.checked_add(size * count.min(1))?,
                    alignment,
                ))
            }
            TyKind::Tuple(items) => self.natural_size_of_all(items),
            TyKind::Struct(_) if self.intrinsic_type(ty).is_none() => {
                let fields: Vec<Ty> = self.fields(ty).iter().map(|field| field.ty).collect();
                self.natural_size_of_all(&fields)
            }
            _ => None,
        }
    }

    /// HLSL counts the padding at the end of a struct, and Slang does not.
    fn natural_size_of_all(&mut self, fields: &[Ty]) -> Option<(i64, i64)> {
        let (mut end, mut largest) = (0, 1);
        for &field in fields {
            let (size, alignment) = self.natural_size(field)?;
            (end, largest) = (round_up(end, alignment).checked_add(size)?, largest.max(alignment));
        }
        Some((if self.options().convention == Convention::Dxc { round_up(end, largest) } else { end }, largest))
    }
}

fn round_up(size: i64, alignment: i64) -> i64 {
    (size + alignment - 1) / alignment * alignment
}
