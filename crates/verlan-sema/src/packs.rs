//! Variadic packs as types.
//!
//! A pack is closed if its length is known: a `Pack` of single items. Otherwise it is open: a pack parameter, an
//! `Expand`, or a `Pack` in which one of those stands for any number of items. Packs never nest.

use smallvec::SmallVec;
use verlan_base::Span;
use verlan_syntax::ast::{self, ConstraintKind};

use crate::decl::Kind;
use crate::infer::{Bindings, Slot};
use crate::ty::{Args, DeclId, PackQuery, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

pub(crate) type Items = SmallVec<[Ty; 10]>;

impl<'a> Checker<'a> {
    pub(crate) fn is_pack_param(&self, param: DeclId) -> bool {
        self.generic_param_syntax(param).is_some_and(|syntax| syntax.is_pack)
    }

    pub(crate) fn is_pack(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Param(param) => self.is_pack_param(param),
            TyKind::PackQuery(query, _) => matches!(query, PackQuery::WithoutFirst | PackQuery::WithoutLast),
            kind => matches!(kind, TyKind::Pack(_) | TyKind::Expand { .. }),
        }
    }

    pub(crate) fn closed_items(&self, pack: Ty) -> Option<Args<'a>> {
        match self.kind(pack) {
            TyKind::Pack(items) if !items.iter().any(|&item| self.is_pack(item)) => Some(items),
            _ => None,
        }
    }

    /// The items of a pack, or the type alone.
    pub(crate) fn items_of(&self, ty: Ty) -> Items {
        match self.kind(ty) {
            TyKind::Pack(items) => items.into(),
            _ => Items::from_slice(&[ty]),
        }
    }

    fn spliced(&self, items: &[Ty]) -> Args<'a> {
        self.slice(&items.iter().flat_map(|&item| self.items_of(item)).collect::<Items>())
    }

    pub(crate) fn pack_of(&mut self, items: &[Ty]) -> Ty {
        match self.spliced(items) {
            &[only] if self.is_pack(only) => only,
            items => self.intern(TyKind::Pack(items)),
        }
    }

    pub(crate) fn tuple_type(&mut self, items: &[Ty]) -> Ty {
        self.intern(TyKind::Tuple(self.spliced(items)))
    }

    /// A pack, or the elements of a tuple as one.
    pub(crate) fn as_pack(&mut self, ty: Ty, span: Span) -> Ty {
        match self.kind(ty) {
            TyKind::Tuple(items) => self.pack_of(items),
            _ if self.is_pack(ty) || ty == Ty::ERROR => ty,
            _ => self.fail(codes::INVALID_PACK, span, format!("`{}` is no pack or tuple", self.type_name(ty))).ty,
        }
    }

    /// The current item of a pack, inside an expansion.
    pub(crate) fn each(&mut self, pack: Ty) -> Ty {
        match self.kind(pack) {
            TyKind::Expand { pattern, .. } => pattern,
            _ => self.intern(TyKind::Each(pack)),
        }
    }

    /// `pattern` once for each item of `pack`.
    pub(crate) fn expansion(&mut self, pattern: Ty, pack: Ty) -> Ty {
        match (self.closed_items(pack), self.kind(pattern), self.kind(pack)) {
            (Some(items), ..) => {
                let items: Items =
                    (0..items.len()).map(|index| self.substitute_at(pattern, &[], Some(index))).collect();
                self.pack_of(&items)
            }
            (_, TyKind::Each(same), _) => same,
            (_, _, TyKind::Expand { pack, .. }) => self.expansion(pattern, pack),
            _ => self.intern(TyKind::Expand { pattern, pack }),
        }
    }

    /// Answers a query if the pack is known well enough.
    pub(crate) fn query_pack(&mut self, query: PackQuery, pack: Ty) -> Ty {
        let items = self.items_of(pack);
        let is_single = |item: &Ty| !self.is_pack(*item);
        match (query, &items[..]) {
            (PackQuery::Count, _) if items.iter().all(is_single) => self.int(items.len() as i64),
            (PackQuery::IsNonEmpty, []) => self.int(0),
            (PackQuery::IsNonEmpty, _) if items.iter().any(is_single) => self.int(1),
            (PackQuery::Count | PackQuery::IsNonEmpty, _) if let TyKind::Expand { pack, .. } = self.kind(pack) => {
                self.query_pack(query, pack)
            }
            (PackQuery::First, [item, ..]) | (PackQuery::Last, [.., item]) if is_single(item) => *item,
            (PackQuery::WithoutFirst, [item, rest @ ..]) | (PackQuery::WithoutLast, [rest @ .., item])
                if is_single(item) =>
            {
                self.pack_of(rest)
            }
            (PackQuery::WithoutFirst | PackQuery::WithoutLast, []) => pack,
            _ => self.intern(TyKind::PackQuery(query, pack)),
        }
    }

    pub(crate) fn is_known_non_empty(&mut self, pack: Ty) -> bool {
        let (test, yes) = (self.query_pack(PackQuery::IsNonEmpty, pack), self.int(1));
        self.cx.non_empty_packs.contains(&pack) || self.is_same_type(test, yes)
    }

    /// `__packBranch(pack, empty, otherwise)`.
    pub(crate) fn checked_pack_branch(&mut self, [pack, empty, otherwise]: &'a [ast::Expr<'a>; 3]) -> Ty {
        let (ty, empty) = (self.generic_argument(pack), self.resolve_type(empty));
        let pack = self.as_pack(ty, pack.span);
        self.cx.non_empty_packs.push(pack);
        let otherwise = self.resolve_type(otherwise);
        self.cx.non_empty_packs.pop();
        self.pack_branch(pack, [empty, otherwise], |_, branch| branch)
    }

    /// Only a branch that can be taken goes through `finish`.
    pub(crate) fn pack_branch(&mut self, pack: Ty, branches: [Ty; 2], finish: impl Fn(&mut Self, Ty) -> Ty) -> Ty {
        let test = self.query_pack(PackQuery::IsNonEmpty, pack);
        match self.as_int(test) {
            Some(taken) => finish(self, branches[taken as usize]),
            None => {
                let [empty, otherwise] = branches.map(|branch| finish(self, branch));
                self.intern(TyKind::PackBranch { pack, empty, otherwise })
            }
        }
    }

    /// An item of a pack, as the type that a `where` clause says all its items are.
    pub(crate) fn stated_item_type(&mut self, item: Ty) -> Ty {
        let TyKind::Each(pack) = self.kind(item) else { return item };
        let stated = self.constraints_on(pack, ConstraintKind::Equals);
        stated.first().copied().filter(|&ty| !self.is_pack(ty)).unwrap_or(item)
    }

    /// Gives one item to each place that is no pack, and shares the rest evenly among those that are.
    pub(crate) fn share<'i, T>(is_pack: &[bool], items: &'i [T]) -> Option<SmallVec<[&'i [T]; 6]>> {
        let packs = is_pack.iter().filter(|&&is_pack| is_pack).count();
        let spare = items.len().checked_sub(is_pack.len() - packs)?;
        let each = spare.checked_div(packs).filter(|each| each * packs == spare)?;
        let mut rest = items;
        is_pack.iter().map(|&is_pack| rest.split_off(..if is_pack { each } else { 1 })).collect()
    }

    /// Generic arguments as written, with those of each pack parameter made into one. Otherwise they are unchanged.
    pub(crate) fn group_generic_arguments(&mut self, generic: DeclId, written: &[Ty]) -> Items {
        let is_pack: SmallVec<[bool; 10]> =
            self.decls[generic].params.iter().map(|&param| self.is_pack_param(param)).collect();
        let Some(shares) = Self::share(&is_pack, written) else { return written.into() };
        shares
            .iter()
            .zip(is_pack)
            .map(|(share, is_pack)| if is_pack { self.pack_of(share) } else { share[0] })
            .collect()
    }

    pub(crate) fn unify_lists(&mut self, patterns: &[Ty], actuals: &[Ty], bindings: &mut Bindings<'a>) {
        let is_pack: SmallVec<[bool; 10]> = patterns.iter().map(|&pattern| self.is_pack(pattern)).collect();
        let Some(shares) = Self::share(&is_pack, actuals) else {
            return self.unify_all(patterns, actuals, bindings, false);
        };
        for ((&pattern, share), is_pack) in patterns.iter().zip(shares).zip(is_pack) {
            let actual = if is_pack { self.pack_of(share) } else { share[0] };
            self.unify(pattern, actual, bindings, false);
        }
    }

    /// Learns each pack in `pattern` item by item.
    pub(crate) fn unify_expansion(&mut self, pattern: Ty, actual: Ty, bindings: &mut Bindings<'a>, is_loose: bool) {
        let params = self.decls[bindings.owner].params;
        let mut learnt: SmallVec<[Option<Items>; 4]> = params
            .iter()
            .zip(&bindings.slots)
            .map(|(&param, &slot)| (slot == Slot::Unknown && self.is_pack_param(param)).then(Items::new))
            .collect();
        for item in self.items_of(actual) {
            let is_open = self.is_pack(item);
            let one = if is_open { self.each(item) } else { item };
            self.unify(pattern, one, bindings, is_loose);
            for (slot, items) in bindings.slots.iter_mut().zip(&mut learnt).filter(|(_, items)| items.is_some()) {
                let found = std::mem::replace(slot, Slot::Unknown).ty();
                let found = found.map(|found| if is_open { self.expansion(found, item) } else { found });
                *items = items.take().zip(found).map(|(items, found)| items.into_iter().chain([found]).collect());
            }
        }
        for (slot, items) in bindings.slots.iter_mut().zip(learnt) {
            if let Some(items) = items.filter(|items| !items.is_empty()) {
                *slot = Slot::Exact(self.pack_of(&items));
            }
        }
    }

    /// Reports a parameter that follows a pack, and a clause about the length of what is not the declaration's own pack.
    pub(crate) fn check_pack_params(&mut self, decl: DeclId) {
        let params = self.decls[decl].params;
        if let Some(pair) = params.windows(2).find(|pair| self.is_pack_param(pair[0]) && !self.is_pack_param(pair[1]))
            && !matches!(self.decls[decl].kind, Kind::Template)
        {
            self.error(codes::INVALID_PACK, self.span(pair[0]), "only other packs may follow a pack parameter");
        }
        let syntax = self.decls[decl].syntax.generics.map_or(&[][..], |generics| generics.constraints);
        for (constraint, syntax) in self.constraints(decl).iter().zip(syntax) {
            let is_length =
                |ty| matches!(self.kind(ty), TyKind::PackQuery(PackQuery::Count | PackQuery::IsNonEmpty, _));
            let is_own = |ty| matches!(self.kind(ty), TyKind::Param(param) if params.contains(&param));
            let (subject, bound) = (constraint.subject, constraint.bound);
            if (is_length(subject) || is_length(bound))
                && !(is_length(subject) && operands(self.kind(subject)).into_iter().all(is_own))
            {
                let message = "a clause about a length must start with one of this declaration's own packs";
                self.error(codes::INVALID_PACK, syntax.subject.span, message);
            }
        }
    }
}
