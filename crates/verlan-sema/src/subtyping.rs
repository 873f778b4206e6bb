//! Which interfaces a type conforms to, and which struct it inherits from.

use smallvec::SmallVec;
use verlan_syntax::ast::{self, DeclKind};

use crate::decl::Kind;
use crate::numeric::scalar_interfaces;
use crate::ty::{Args, DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn base_syntax(&self, decl: DeclId) -> &'a [ast::Expr<'a>] {
        match self.decls[decl].syntax.kind {
            _ if self.is_template(decl) => &[],
            DeclKind::Struct { bases, .. }
            | DeclKind::Interface { bases, .. }
            | DeclKind::Extension { bases, .. }
            | DeclKind::Enum { bases, .. } => bases,
            DeclKind::AssociatedType { bounds } => bounds,
            _ => &[],
        }
    }

    /// What follows the `:` of a declaration.
    pub(crate) fn bases(&mut self, decl: DeclId) -> Args<'a> {
        let syntax = self.base_syntax(decl);
        // A base's arguments may name the type's own members, and looking those up asks for the bases.
        if let Some(known) = self.memos.bases.get(&decl).copied().or(syntax.is_empty().then_some(None)) {
            return known.unwrap_or_default();
        }
        self.memoised(
            decl,
            |memos| &mut memos.bases,
            &[],
            |checker| {
                let bases: SmallVec<[Ty; 4]> = syntax.iter().map(|base| checker.checked_base(decl, base)).collect();
                checker.slice(&bases)
            },
        )
    }

    fn checked_base(&mut self, decl: DeclId, syntax: &'a ast::Expr<'a>) -> Ty {
        let base = self.resolve_type(syntax);
        match (self.decls[decl].kind, self.kind(base)) {
            (Kind::Struct, TyKind::Struct(it)) | (Kind::Interface, TyKind::Interface(it)) if !self.is_core(decl) => {
                self.bases(it.decl);
                if self.memos.bases.get(&it.decl) == Some(&None) {
                    return self
                        .fail(codes::CYCLE, syntax.span, format!("`{}` inherits from itself", self.name(decl)))
                        .ty;
                }
                base
            }
            (_, TyKind::Interface(_) | TyKind::Conjunction(_) | TyKind::Error)
            | (Kind::Enum, TyKind::Scalar(..))
            | (Kind::Struct, TyKind::Struct(_)) => base,
            _ => {
                self.fail(codes::INVALID_TYPE, syntax.span, format!("`{}` cannot be a base here", self.type_name(base)))
                    .ty
            }
        }
    }

    pub(crate) fn base_struct(&mut self, ty: Ty) -> Option<Ty> {
        let TyKind::Struct(it) = self.kind(ty) else { return None };
        if self.is_core(it.decl) {
            return None;
        }
        let base = self.bases(it.decl).iter().copied().find(|&base| matches!(self.kind(base), TyKind::Struct(_)))?;
        Some(self.substitute(base, it.args))
    }

    /// Whether `ty` is `other`, conforms to it or inherits from it.
    pub fn is_subtype(&mut self, ty: Ty, other: Ty) -> bool {
        if ty == other || ty == Ty::ERROR || other == Ty::ERROR {
            return true;
        }
        if let TyKind::Pack(items) = self.kind(ty) {
            return items.iter().all(|&item| self.is_subtype(item, other));
        }
        if let TyKind::Expand { pattern, .. } = self.kind(ty) {
            return self.is_subtype(pattern, other);
        }
        if let Some(class) = self.class_of_interface(other) {
            return self.is_in_class(ty, class);
        }
        match self.kind(other) {
            TyKind::Conjunction(parts) => parts.iter().all(|&part| self.is_subtype(ty, part)),
            TyKind::Interface(it) => {
                self.is_named_by_core_extension(ty, it)
                    || self.direct_supertypes(ty).contains(&other)
                    || self.supertypes(ty).contains(&other)
            }
            TyKind::Struct(_) => self.base_struct(ty).is_some_and(|base| self.is_subtype(base, other)),
            _ => false,
        }
    }

    /// A short way to learn that `float4` is an `ITexelElement`, which does not load its many other interfaces.
    fn is_named_by_core_extension(&mut self, ty: Ty, interface: DeclRef<'a>) -> bool {
        let is_plain = self.is_core(interface.decl) && interface.args.is_empty() && self.partial_supertypes.is_empty();
        let is_numeric = matches!(self.kind(ty), TyKind::Scalar(..) | TyKind::Vector(..));
        if !is_plain || !is_numeric || self.is_dependent(ty) || self.memos.supertypes.contains_key(&ty) {
            return false;
        }
        self.load_core_members(ty, self.word(":"));
        let wanted = self.decls[interface.decl].name.name;
        (0..self.tables.conforming_extensions.len()).any(|index| {
            let extension = self.tables.conforming_extensions[index];
            let is_wanted = |base: &ast::Expr<'_>| matches!(base.kind, ast::ExprKind::Name(name) if name == wanted);
            self.is_core(extension)
                && self.base_syntax(extension).iter().any(is_wanted)
                && self.match_extension(extension, ty).is_some()
        })
    }

    /// Every interface and base struct of a type, the direct ones first. An interface is among its own.
    pub(crate) fn supertypes(&mut self, ty: Ty) -> Args<'a> {
        if let Some(&known) = self.memos.supertypes.get(&ty) {
            return known;
        }
        if let Some((_, so_far)) = self.partial_supertypes.iter().find(|(other, _)| *other == ty) {
            return self.slice(so_far);
        }
        if self.is_too_deep(self.span(self.cx.decl)) {
            return &[];
        }
        let level = self.partial_supertypes.len();
        self.partial_supertypes.push((ty, Vec::new()));
        let direct = self.direct_supertypes(ty);
        self.add_supertypes(level, &direct);
        self.load_core_members(ty, self.word(":"));
        // One extension's conformance can be what makes another apply.
        let mut waiting = self.tables.conforming_extensions.clone();
        // The order in which the library's were loaded must not show.
        waiting.sort_by_key(|&extension| self.is_core(extension).then(|| self.span(extension).start));
        loop {
            let before = waiting.len();
            waiting.retain(|&extension| {
                let Some(args) = self.match_extension(extension, ty) else { return true };
                let bases = self.bases(extension);
                let bases = self.substitute_all(bases, args);
                self.add_supertypes(level, bases);
                false
            });
            if waiting.len() == before {
                break;
            }
        }
        let all = self.partial_supertypes.pop().map_or(&[][..], |(_, all)| self.slice(&all));
        let is_complete = !matches!(self.kind(ty), TyKind::Struct(it) if self.memos.bases.get(&it.decl) == Some(&None));
        if !self.is_dependent(ty) && is_complete {
            self.memos.supertypes.insert(ty, all);
        }
        all
    }

    fn direct_supertypes(&mut self, ty: Ty) -> SmallVec<[Ty; 4]> {
        let mut direct = self.stated_bounds(ty);
        match self.kind(ty) {
            TyKind::Scalar(scalar, _) => {
                direct.extend(scalar_interfaces(scalar).iter().filter_map(|name| self.core_interface(name)))
            }
            TyKind::ElementOf(_) => {
                for name in
                    ["__BuiltinFloatingPointType", "__BuiltinIntegerType", "__BuiltinArithmeticType", "__BuiltinType"]
                {
                    direct.extend(self.core_interface(name).filter(|&interface| self.is_subtype(ty, interface)));
                }
            }
            TyKind::Struct(it) | TyKind::Enum(it) => {
                let bases = self.bases(it.decl);
                direct.extend(
                    self.substitute_all(bases, it.args).iter().copied().filter(|&base| self.as_scalar(base).is_none()),
                );
                if matches!(self.kind(ty), TyKind::Enum(_)) {
                    direct.extend(self.core_interface("__EnumType"));
                }
            }
            TyKind::Interface(_) | TyKind::Conjunction(_) => direct.push(ty),
            _ if self.is_opaque_param(ty) => return self.declared_bounds(ty),
            _ => {}
        }
        direct
    }

    pub(crate) fn core_interface(&mut self, name: &str) -> Option<Ty> {
        let decl = self.core_decl(name)?;
        Some(self.intern(TyKind::Interface(DeclRef { decl, args: &[] })))
    }

    fn add_supertypes(&mut self, level: usize, direct: &[Ty]) {
        let this = self.partial_supertypes[level].0;
        let mut queue: std::collections::VecDeque<Ty> = direct.iter().copied().collect();
        while let Some(next) = queue.pop_front() {
            if next == Ty::ERROR || self.partial_supertypes[level].1.contains(&next) {
                continue;
            }
            match self.kind(next) {
                TyKind::Conjunction(parts) => queue.extend(parts),
                TyKind::Interface(it) => {
                    self.partial_supertypes[level].1.push(next);
                    let bases = self.bases(it.decl);
                    queue.extend(self.substitute_all(bases, self.append(it.args, this)));
                }
                _ => {
                    self.partial_supertypes[level].1.push(next);
                    queue.extend(self.supertypes(next));
                }
            }
        }
    }
}
