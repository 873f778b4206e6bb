//! Interning and substitution of types.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::{BinaryOp, IdVec, Number, Scalar};

use crate::Checker;
use crate::decl::Kind;
use crate::ty::{Args, DeclRef, Flavor, PointerKind, Ty, TyKind, Untyped};

#[derive(Clone)]
pub(crate) struct TypeTable<'a> {
    /// Each type, and whether it mentions a generic parameter.
    kinds: IdVec<Ty, (TyKind<'a>, bool)>,
    by_kind: FxHashMap<TyKind<'a>, Ty>,
}

impl Default for TypeTable<'_> {
    fn default() -> Self {
        let by_kind = FxHashMap::with_capacity_and_hasher(200, Default::default());
        let mut table = TypeTable { kinds: Vec::with_capacity(200).into(), by_kind };
        let others = [
            TyKind::Void,
            TyKind::Error,
            TyKind::String,
            TyKind::Scalar(Scalar::I32, Flavor::Literal),
            TyKind::Scalar(Scalar::F32, Flavor::Literal),
            TyKind::Untyped(Untyped::List),
            TyKind::Untyped(Untyped::None),
            TyKind::Untyped(Untyped::Null),
        ];
        for kind in Scalar::ALL.map(|scalar| TyKind::Scalar(scalar, Flavor::Plain)).into_iter().chain(others) {
            table.by_kind.insert(kind, table.kinds.push((kind, false)));
        }
        table
    }
}

/// The types that a type is made of.
pub(crate) fn operands(kind: TyKind<'_>) -> SmallVec<[Ty; 10]> {
    match kind {
        TyKind::Error
        | TyKind::Void
        | TyKind::Scalar(..)
        | TyKind::String
        | TyKind::Untyped(_)
        | TyKind::Int(_)
        | TyKind::Undeduced
        | TyKind::Param(_) => SmallVec::new(),
        TyKind::Array(a, None)
        | TyKind::Pointer(a, PointerKind { layout: None, .. })
        | TyKind::Extent { of: a, .. }
        | TyKind::Ordered(a, _)
        | TyKind::Const(a)
        | TyKind::ElementOf(a)
        | TyKind::Each(a)
        | TyKind::PackQuery(_, a) => SmallVec::from_slice(&[a]),
        TyKind::Vector(a, b)
        | TyKind::Array(a, Some(b))
        | TyKind::Arithmetic(_, a, b)
        | TyKind::WithElement(a, b)
        | TyKind::Pointer(a, PointerKind { layout: Some(b), .. })
        | TyKind::Expand { pattern: a, pack: b } => SmallVec::from_slice(&[a, b]),
        TyKind::Matrix(a, b, c) | TyKind::PackBranch { pack: a, empty: b, otherwise: c } => {
            SmallVec::from_slice(&[a, b, c])
        }
        TyKind::Struct(it)
        | TyKind::Enum(it)
        | TyKind::Interface(it)
        | TyKind::Specialized(it)
        | TyKind::Associated(it) => it.args.into(),
        TyKind::Conjunction(items) | TyKind::Tuple(items) | TyKind::Pack(items) => items.into(),
    }
}

impl<'a> Checker<'a> {
    #[inline]
    pub fn kind(&self, ty: Ty) -> TyKind<'a> {
        self.types.kinds[ty].0
    }

    pub fn intern(&mut self, kind: TyKind<'a>) -> Ty {
        if let Some(&ty) = self.types.by_kind.get(&kind) {
            return ty;
        }
        let parts = operands(kind);
        if parts.contains(&Ty::ERROR) {
            return Ty::ERROR;
        }
        let is_dependent = matches!(kind, TyKind::Param(_) | TyKind::Each(_) | TyKind::Undeduced)
            || parts.iter().any(|&part| self.is_dependent(part));
        let ty = self.types.kinds.push((kind, is_dependent));
        self.types.by_kind.insert(kind, ty);
        ty
    }

    /// Whether the type mentions a generic parameter.
    pub fn is_dependent(&self, ty: Ty) -> bool {
        self.types.kinds[ty].1
    }

    pub(crate) fn int(&mut self, value: i64) -> Ty {
        self.intern(TyKind::Int(value))
    }

    pub(crate) fn as_int(&self, term: Ty) -> Option<i64> {
        match self.kind(term) {
            TyKind::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_scalar(&self, ty: Ty) -> Option<Scalar> {
        match self.kind(ty) {
            TyKind::Scalar(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    pub(crate) fn vector(&mut self, element: Ty, count: usize) -> Ty {
        let count = self.int(count as i64);
        self.intern(TyKind::Vector(element, count))
    }

    /// Integer arithmetic on terms, folded where it can be.
    pub(crate) fn arithmetic(&mut self, op: BinaryOp, left: Ty, right: Ty) -> Ty {
        let number = |value: i64| Number::from_int(Scalar::I64, value.into());
        match (self.as_int(left), self.as_int(right), op) {
            (Some(a), Some(b), _) => {
                self.int(number(a).binary(op, number(b)).map_or(0, |result| result.to_int() as i64))
            }
            (_, Some(0), BinaryOp::Add | BinaryOp::Sub) | (_, Some(1), BinaryOp::Mul | BinaryOp::Div) => left,
            (Some(0), _, BinaryOp::Add) | (Some(1), _, BinaryOp::Mul) => right,
            // One order for both spellings makes `N + 1` and `1 + N` the same type argument.
            (_, _, BinaryOp::Add | BinaryOp::Mul) => {
                let key = |term: Ty| (self.as_int(term).is_some(), term);
                let (left, right) = if key(left) <= key(right) { (left, right) } else { (right, left) };
                self.intern(TyKind::Arithmetic(op, left, right))
            }
            _ => self.intern(TyKind::Arithmetic(op, left, right)),
        }
    }

    /// `sizeof` or `alignof` as a term, folded where it can be.
    pub(crate) fn extent_term(&mut self, of: Ty, is_alignment: bool) -> Ty {
        match self.natural_size(of) {
            Some((size, alignment)) => self.int(if is_alignment { alignment } else { size }),
            None => self.intern(TyKind::Extent { of, is_alignment }),
        }
    }

    /// Replaces each generic parameter by the argument at its position; one past the end of `args` stays.
    pub fn substitute(&mut self, ty: Ty, args: &[Ty]) -> Ty {
        self.substitute_at(ty, args, None)
    }

    /// Substitutes inside an expansion: `each` of a closed pack becomes the item at that position.
    pub fn substitute_at(&mut self, ty: Ty, args: &[Ty], item: Option<usize>) -> Ty {
        if !self.is_dependent(ty) {
            return ty;
        }
        let part = |checker: &mut Self, part: Ty| checker.substitute_at(part, args, item);
        let reference = |checker: &mut Self, it: DeclRef<'a>| checker.substitute_ref_at(it, args, item);
        let kind = match self.kind(ty) {
            TyKind::Param(param) => {
                let Kind::GenericParam { index, .. } = self.decls[param].kind else { return ty };
                return args.get(index as usize).copied().unwrap_or(ty);
            }
            TyKind::Vector(a, b) => TyKind::Vector(part(self, a), part(self, b)),
            TyKind::Matrix(a, b, c) => TyKind::Matrix(part(self, a), part(self, b), part(self, c)),
            TyKind::Array(a, b) => TyKind::Array(part(self, a), b.map(|b| part(self, b))),
            TyKind::Pointer(a, kind) => {
                let (a, layout) = (part(self, a), kind.layout.map(|layout| part(self, layout)));
                return self.pointer_to(a, PointerKind { layout, ..kind });
            }
            TyKind::Extent { of, is_alignment } => {
                let of = part(self, of);
                return self.extent_term(of, is_alignment);
            }
            TyKind::Ordered(a, order) => TyKind::Ordered(part(self, a), order),
            TyKind::Const(a) => TyKind::Const(part(self, a)),
            TyKind::Struct(it) => TyKind::Struct(reference(self, it)),
            TyKind::Enum(it) => TyKind::Enum(reference(self, it)),
            TyKind::Interface(it) => TyKind::Interface(reference(self, it)),
            TyKind::Specialized(it) => TyKind::Specialized(reference(self, it)),
            TyKind::Conjunction(items) => TyKind::Conjunction(self.substitute_all_at(items, args, item)),
            TyKind::Associated(it) => {
                let requirement = reference(self, it);
                return self.associated(requirement);
            }
            TyKind::Arithmetic(op, a, b) => {
                let (a, b) = (part(self, a), part(self, b));
                return self.arithmetic(op, a, b);
            }
            TyKind::ElementOf(a) => {
                let a = part(self, a);
                return self.element_of(a);
            }
            TyKind::WithElement(a, b) => {
                let (a, b) = (part(self, a), part(self, b));
                return self.with_element(a, b);
            }
            kind => return self.substitute_in_pack(kind, args, item),
        };
        self.intern(kind)
    }

    fn substitute_in_pack(&mut self, kind: TyKind<'a>, args: &[Ty], item: Option<usize>) -> Ty {
        match kind {
            TyKind::Tuple(items) | TyKind::Pack(items) => {
                let items = self.substitute_all_at(items, args, item);
                if matches!(kind, TyKind::Tuple(_)) { self.tuple_type(items) } else { self.pack_of(items) }
            }
            TyKind::Each(pack) => {
                let pack = self.substitute(pack, args);
                let known = item.and_then(|item| self.closed_items(pack)?.get(item));
                known.copied().unwrap_or_else(|| self.each(pack))
            }
            TyKind::Expand { pattern, pack } => {
                let (pattern, pack) = (self.substitute(pattern, args), self.substitute(pack, args));
                self.expansion(pattern, pack)
            }
            TyKind::PackQuery(query, pack) => {
                let pack = self.substitute_at(pack, args, item);
                self.query_pack(query, pack)
            }
            TyKind::PackBranch { pack, empty, otherwise } => {
                let pack = self.substitute_at(pack, args, item);
                self.pack_branch(pack, [empty, otherwise], |checker, branch| checker.substitute_at(branch, args, item))
            }
            _ => self.intern(kind),
        }
    }

    pub fn substitute_ref(&mut self, reference: DeclRef<'a>, args: &[Ty]) -> DeclRef<'a> {
        self.substitute_ref_at(reference, args, None)
    }

    pub fn substitute_ref_at(&mut self, reference: DeclRef<'a>, args: &[Ty], item: Option<usize>) -> DeclRef<'a> {
        DeclRef { decl: reference.decl, args: self.substitute_all_at(reference.args, args, item) }
    }

    pub(crate) fn substitute_all(&mut self, types: Args<'a>, args: &[Ty]) -> Args<'a> {
        self.substitute_all_at(types, args, None)
    }

    fn substitute_all_at(&mut self, types: Args<'a>, args: &[Ty], item: Option<usize>) -> Args<'a> {
        if !types.iter().any(|&ty| self.is_dependent(ty)) {
            return types;
        }
        let substituted: SmallVec<[Ty; 12]> = types.iter().map(|&ty| self.substitute_at(ty, args, item)).collect();
        self.slice(&substituted)
    }

    /// `args` and then `last`.
    pub(crate) fn append(&self, args: &[Ty], last: Ty) -> Args<'a> {
        self.session.arena().alloc_slice_fill_with(args.len() + 1, |index| args.get(index).copied().unwrap_or(last))
    }

    /// A copy of `types` that lives as long as the checker.
    pub fn list(&self, types: &[Ty]) -> Args<'a> {
        self.slice(types)
    }
}
