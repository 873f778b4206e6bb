//! `expand` and `each`, and packs as arguments.
//!
//! An expansion of closed packs is checked once for each item, and its values join the list that it stands in. One of
//! open packs is checked once, and lowering repeats it.

use smallvec::SmallVec;
use verlan_base::Span;
use verlan_syntax::ast;

use crate::checker::error_expr;
use crate::entity::Entity;
use crate::expr::Values;
use crate::packs::Items;
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclId, PackQuery, Ty, TyKind};
use crate::{Checker, codes};

/// The innermost `expand` that is being checked.
#[derive(Default)]
pub(crate) struct Expansion {
    /// The packs that `each` has named so far.
    packs: SmallVec<[Ty; 2]>,
    /// The item that `each` stands for, where it is one in particular.
    item: Option<usize>,
}

impl<'a> Checker<'a> {
    pub(crate) fn expand(&mut self, pattern: &'a ast::Expr<'a>, span: Span) -> Entity<'a> {
        let ((_, packs), _) = self.speculate(|checker| checker.in_expansion(pattern, None));
        let counts: Option<SmallVec<[usize; 2]>> =
            packs.iter().map(|&pack| Some(self.closed_items(pack)?.len())).collect();
        let Some(counts) = counts.filter(|counts| !counts.is_empty()) else { return self.expand_open(pattern, span) };
        if counts.iter().any(|&count| count != counts[0]) {
            return Entity::Value(self.fail(codes::INVALID_PACK, span, "these packs have different lengths"));
        }
        let items: Vec<_> = (0..counts[0]).map(|item| self.in_expansion(pattern, Some(item)).0).collect();
        if items.iter().any(|item| matches!(item, Entity::Type(_))) {
            let types: Items = items.into_iter().map(|item| self.expect_type(item, span)).collect();
            return Entity::Type(self.pack_of(&types));
        }
        let values: Values<'a> = items.into_iter().map(|item| self.expect_value(item, span)).collect();
        Entity::Value(self.pack_value(&values, span))
    }

    fn expand_open(&mut self, pattern: &'a ast::Expr<'a>, span: Span) -> Entity<'a> {
        let (entity, packs) = self.in_expansion(pattern, None);
        match (entity, packs.first()) {
            (Entity::Error | Entity::Type(Ty::ERROR) | Entity::Value(Expr { ty: Ty::ERROR, .. }), _) => Entity::Error,
            (_, None) => Entity::Value(self.fail(codes::INVALID_PACK, span, "this has no `each` to expand")),
            (Entity::Type(ty), Some(&pack)) => Entity::Type(self.expansion(ty, pack)),
            (_, Some(&pack)) => {
                let value = self.expect_value(entity, span);
                let value = self.typed(value);
                let kind = ExprKind::Expand { pattern: self.alloc(value), packs: self.slice(&packs) };
                Entity::Value(Expr { kind, ty: self.expansion(value.ty, pack), span })
            }
        }
    }

    fn in_expansion(&mut self, pattern: &'a ast::Expr<'a>, item: Option<usize>) -> (Entity<'a>, SmallVec<[Ty; 2]>) {
        let outer = self.cx.expansion.replace(Expansion { item, ..Expansion::default() });
        let entity = self.entity(pattern);
        (entity, std::mem::replace(&mut self.cx.expansion, outer).unwrap_or_default().packs)
    }

    pub(crate) fn each_of(&mut self, operand: &'a ast::Expr<'a>, span: Span) -> Entity<'a> {
        let Some(mut expansion) = self.cx.expansion.take() else {
            return Entity::Value(self.fail(codes::INVALID_PACK, span, "`each` must be inside an `expand`"));
        };
        let entity = self.entity(operand);
        let pack = self.pack_in(entity, operand.span);
        expansion.packs.push(pack);
        let known =
            expansion.item.zip(self.closed_items(pack)).and_then(|(item, items)| Some((item, *items.get(item)?)));
        self.cx.expansion = Some(expansion);
        let item = known.map_or_else(|| self.each(pack), |(_, item)| item);
        match entity {
            _ if pack == Ty::ERROR => Entity::Error,
            Entity::Value(value) if self.is_term(pack) => Entity::Value(Expr { kind: ExprKind::Term(item), ..value }),
            Entity::Value(value) => {
                let whole = self.alloc(value);
                let kind = known.map_or(ExprKind::Each(whole), |(index, _)| ExprKind::Field(whole, index as u32));
                Entity::Value(Expr { kind, ty: self.stated_item_type(item), span })
            }
            _ => Entity::Type(item),
        }
    }

    /// The pack that a type is, that a value has as its type, or that a pack of integers is.
    fn pack_in(&mut self, entity: Entity<'a>, span: Span) -> Ty {
        let ty = match entity {
            Entity::Value(value) => self.term_pack(&value).unwrap_or(value.ty),
            _ => self.expect_type(entity, span),
        };
        self.as_pack(ty, span)
    }

    /// A value as a pack of compile-time integers.
    pub(crate) fn term_pack(&mut self, value: &Expr<'a>) -> Option<Ty> {
        match value.kind {
            ExprKind::Term(term) => self.is_pack(term).then_some(term),
            ExprKind::Expand { pattern, packs } => {
                let pattern = self.evaluate(pattern, &[]).and_then(|constant| self.constant_term(constant))?;
                Some(self.expansion(pattern, packs[0]))
            }
            _ => None,
        }
    }

    /// `countof`, `nonempty`, `__first` and their kin.
    pub(crate) fn pack_query(&mut self, query: PackQuery, operand: Entity<'a>, span: Span) -> Entity<'a> {
        let pack = self.pack_in(operand, span);
        if matches!(query, PackQuery::First | PackQuery::Last) && !self.is_known_non_empty(pack) {
            return Entity::Value(self.fail(
                codes::INVALID_PACK,
                span,
                "this pack may be empty; say `where nonempty(..)`",
            ));
        }
        let answer = self.query_pack(query, pack);
        let term = |ty| Entity::Value(Expr { kind: ExprKind::Term(answer), ty, span });
        match (query, operand) {
            _ if answer == Ty::ERROR => Entity::Error,
            (PackQuery::Count, _) => term(Ty::INT),
            (PackQuery::IsNonEmpty, _) => term(Ty::BOOL),
            (_, Entity::Value(value)) if self.is_term(pack) => term(value.ty),
            (_, Entity::Value(value)) => {
                let is_tuple = matches!(self.kind(value.ty), TyKind::Tuple(_)) && self.is_pack(answer);
                let ty = if is_tuple { self.tuple_type(&[answer]) } else { answer };
                Entity::Value(Expr { kind: ExprKind::PackPart(query, self.alloc(value)), ty, span })
            }
            _ => Entity::Type(answer),
        }
    }

    fn pack_value(&mut self, items: &[Expr<'a>], span: Span) -> Expr<'a> {
        match items {
            &[only] if self.is_pack(only.ty) => only,
            _ if items.iter().any(|item| item.ty == Ty::ERROR) => error_expr(span),
            _ => {
                let types: Items = items.iter().map(|item| item.ty).collect();
                Expr { kind: ExprKind::Aggregate(self.slice(items)), ty: self.pack_of(&types), span }
            }
        }
    }

    /// Adds a value to a list, or if it is a closed pack, its items.
    pub(crate) fn push_items(&mut self, value: Expr<'a>, list: &mut Values<'a>) {
        match (self.closed_items(value.ty), value.kind) {
            (Some(_), ExprKind::Aggregate(items)) => list.extend_from_slice(items),
            (Some(types), ExprKind::Local(_)) => {
                let whole = self.alloc(value);
                list.extend((0..).zip(types).map(|(index, &ty)| Expr {
                    kind: ExprKind::Field(whole, index),
                    ty,
                    ..value
                }))
            }
            _ => list.push(value),
        }
    }

    /// The arguments of a function that has pack parameters, with those of each pack made into one.
    pub(crate) fn group_arguments(&mut self, function: DeclId, args: &[Expr<'a>]) -> Option<Values<'a>> {
        if !self.decls[function].identity.iter().any(|&param| self.is_pack(param)) {
            return None;
        }
        let params = self.signature(function).explicit_params();
        let is_pack: SmallVec<[bool; 10]> = params.iter().map(|param| self.is_pack(param.ty)).collect();
        let span = args.first().map_or(Span::NONE, |first| first.span);
        let shares = Self::share(&is_pack, args)?.into_iter().zip(is_pack);
        Some(shares.map(|(share, is_pack)| if is_pack { self.pack_value(share, span) } else { share[0] }).collect())
    }

    /// The items of a pack that is written out, each with the type that it must take in the pack `to`.
    pub(crate) fn paired_items(&mut self, value: &Expr<'a>, to: Ty) -> Option<SmallVec<[(Expr<'a>, Ty); 4]>> {
        let (ExprKind::Aggregate(items), TyKind::Pack(types)) = (value.kind, self.kind(to)) else { return None };
        let fits = self.is_pack(value.ty) && items.len() == types.len();
        fits.then(|| items.iter().copied().zip(types.iter().copied()).collect())
    }
}
