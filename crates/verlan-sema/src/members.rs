//! The members of a type: its own, its extensions', its base's and its interfaces'.

use verlan_base::Attr;
use verlan_syntax::Name;
use verlan_syntax::ast::{DeclKind, ExprKind as Syntax};

use crate::Checker;
use crate::decl::Kind;
use crate::infer::Bindings;
use crate::lookup::Found;
use crate::ty::{Args, DeclId, DeclRef, Ty, TyKind};

/// A declaration with the arguments of the generics around it, but not yet its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a> {
    pub reference: DeclRef<'a>,
    /// How far lookup went for it. The closer of two equally good overloads wins.
    pub distance: u16,
}

const EXTENSION: u16 = 1;
const BLANKET_EXTENSION: u16 = 2;
const INHERITED: u16 = 3;

impl<'a> Checker<'a> {
    /// The type of `this` inside a type or an extension.
    pub(crate) fn self_type(&mut self, scope: DeclId) -> Ty {
        let reference = self.identity_ref(scope);
        let implicit_this = reference.args.last().copied().unwrap_or(Ty::ERROR);
        match self.decls[scope].kind {
            Kind::Struct => self.intern(TyKind::Struct(reference)),
            Kind::Enum => self.intern(TyKind::Enum(reference)),
            Kind::Extension => {
                let target = self.declared_type(scope);
                if matches!(self.kind(target), TyKind::Interface(_)) { implicit_this } else { target }
            }
            _ => implicit_this,
        }
    }

    /// The type that a member belongs to.
    pub(crate) fn owner_type(&mut self, member: DeclRef<'a>) -> Ty {
        let ty = self.self_type(self.container(member.decl));
        self.substitute(ty, member.args)
    }

    /// Closest first.
    pub(crate) fn members_named(&mut self, ty: Ty, name: Name) -> &'a [Member<'a>] {
        if let Some(&known) = self.memos.members.get(&(ty, name)) {
            return known;
        }
        let mut found = Found::new();
        self.collect_members(ty, name, &mut found);
        found.sort_by_key(|member| member.distance);
        let found = self.slice(&found);
        // What a generic parameter has depends on the constraints in scope.
        if !self.is_dependent(ty) && self.partial_supertypes.is_empty() {
            self.memos.members.insert((ty, name), found);
        }
        found
    }

    fn collect_members(&mut self, ty: Ty, name: Name, found: &mut Found<'a>) {
        let kind = self.kind(ty);
        if let TyKind::Struct(it) | TyKind::Enum(it) = kind {
            self.push_declared(it, name, 0, found);
        }
        let is_settled = |checker: &Self, found: &Found<'a>| {
            found.first().is_some_and(|first| !checker.is_function(first.reference.decl))
        };
        if ty == Ty::ERROR || is_settled(self, found) {
            return;
        }
        self.push_from_extensions(ty, name, found);
        if found.is_empty() {
            found.extend(self.synthesized_differential(ty, name));
        }
        if let Some(base) = self.base_struct(ty) {
            let inherited = self
                .members_named(base, name)
                .iter()
                .filter(|member| !matches!(self.decls[member.reference.decl].kind, Kind::Constructor));
            found.extend(inherited.map(|member| Member { distance: member.distance + INHERITED, ..*member }));
        }
        let is_abstract = self.is_abstract(ty) || !self.stated_bounds(ty).is_empty();
        let is_builtin = !matches!(kind, TyKind::Struct(it) | TyKind::Enum(it) if !self.is_core(it.decl));
        if is_settled(self, found) || !is_abstract && is_builtin && !self.has_user_conformances() {
            return;
        }
        for (position, &supertype) in self.supertypes(ty).iter().enumerate() {
            if let TyKind::Interface(it) = self.kind(supertype) {
                let before = found.len();
                let with_this = DeclRef { decl: it.decl, args: self.append(it.args, ty) };
                self.push_declared(with_this, name, INHERITED + 1 + position.min(8) as u16, found);
                // A concrete type has its own version of a requirement, unless the interface gives a default.
                let mut index = 0;
                found.retain(|member| {
                    index += 1;
                    index <= before || is_abstract || self.has_default(member.reference.decl)
                });
            }
        }
    }

    fn has_user_conformances(&self) -> bool {
        self.tables.conforming_extensions.iter().any(|&extension| !self.is_core(extension))
    }

    /// Whether values of this type are known only by their interfaces.
    pub(crate) fn is_abstract(&self, ty: Ty) -> bool {
        self.is_opaque_param(ty)
            || self.is_unlinked(ty)
            || matches!(self.kind(ty), TyKind::Interface(_) | TyKind::Conjunction(_) | TyKind::ElementOf(_))
    }

    /// Whether a member of an interface comes with its own code or value.
    pub(crate) fn has_default(&self, decl: DeclId) -> bool {
        match self.decls[decl].syntax.kind {
            DeclKind::Variable(variable) => variable.init.is_some(),
            DeclKind::Subscript { .. } | DeclKind::Property { .. } => {
                self.decls[decl].children.iter().any(|&accessor| self.has_default(accessor))
            }
            DeclKind::AssociatedType { .. } => false,
            _ => self.function_syntax(decl).is_none_or(|function| function.body.is_some()),
        }
    }

    fn push_declared(&self, owner: DeclRef<'a>, name: Name, distance: u16, found: &mut Found<'a>) {
        let members = self.declared(owner.decl, name).into_iter().map(|decl| self.exposed(decl));
        found.extend(members.map(|decl| Member { reference: DeclRef { decl, args: owner.args }, distance }));
    }

    fn push_from_extensions(&mut self, ty: Ty, name: Name, found: &mut Found<'a>) {
        self.load_core_members(ty, name);
        let mut last: Option<(DeclId, Option<Args<'a>>)> = None;
        let mut index = 0;
        while let Some(&decl) = self.tables.extension_members.get(&name).and_then(|members| members.get(index)) {
            index += 1;
            let extension = self.decls[decl].parent;
            let args = match last {
                Some((same, args)) if same == extension => args,
                _ => self.match_extension(extension, ty),
            };
            last = Some((extension, args));
            if let Some(args) = args {
                let target = self.declared_type(extension);
                let distance = if self.is_abstract(target) { BLANKET_EXTENSION } else { EXTENSION };
                // The requirement itself serves a generic parameter better than one way of meeting it.
                let distance = if self.is_abstract(ty) && self.is_core(decl) { 14 } else { distance };
                found.push(Member { reference: DeclRef { decl: self.exposed(decl), args }, distance });
            }
        }
    }

    /// Loads the library's extensions that could give `ty` a member of this name.
    pub(crate) fn load_core_members(&mut self, ty: Ty, name: Name) {
        let head = match self.kind(ty) {
            TyKind::Scalar(scalar, _) => Some(self.word(scalar.name())),
            TyKind::Vector(..) => Some(self.word("vector")),
            TyKind::Matrix(..) => Some(self.word("matrix")),
            TyKind::Array(..) => Some(self.word("Array")),
            TyKind::Pointer(..) => Some(self.word("Ptr")),
            TyKind::Tuple(_) => Some(self.word("Tuple")),
            TyKind::Struct(it) | TyKind::Enum(it) if self.is_core(it.decl) => Some(self.decls[it.decl].name.name),
            _ => None,
        };
        if head.is_some() {
            self.load_core(head, name);
        }
        self.load_core(Some(Name::EMPTY), name);
    }

    /// The extension's arguments, if it applies to `ty`.
    pub(crate) fn match_extension(&mut self, extension: DeclId, ty: Ty) -> Option<Args<'a>> {
        if self.memos.types.get(&extension) == Some(&None) || self.has_other_literal(extension, ty) {
            return None;
        }
        let target = self.declared_type(extension);
        // No arguments would give the target another head.
        match (self.kind(target), self.kind(ty)) {
            (TyKind::Struct(wanted), TyKind::Struct(given)) if wanted.decl == given.decl => {}
            (TyKind::Vector(..), TyKind::Vector(..)) | (TyKind::Matrix(..), TyKind::Matrix(..)) => {}
            (TyKind::Struct(_) | TyKind::Scalar(..) | TyKind::Vector(..) | TyKind::Matrix(..), _) if target != ty => {
                return None;
            }
            _ => {}
        }
        let is_of_interface = matches!(self.kind(target), TyKind::Interface(_));
        let mut bindings = Bindings::new(self, extension, self.decls[self.decls[extension].parent].identity);
        self.unify(target, ty, &mut bindings, false);
        let args = self.solve(bindings).ok()?;
        let target = self.substitute(target, &args);
        let applies = if is_of_interface { self.is_subtype(ty, target) } else { target == ty };
        applies.then(|| self.append(&args, ty))
    }

    /// A texture's method comes in many extensions that differ in a number, and resolving each one's target is slow.
    fn has_other_literal(&self, extension: DeclId, ty: Ty) -> bool {
        let (DeclKind::Extension { target, .. }, TyKind::Struct(it)) =
            (self.decls[extension].syntax.kind, self.kind(ty))
        else {
            return false;
        };
        let Syntax::Generic { base, args } = target.kind else { return false };
        self.is_core(extension)
            && matches!(base.kind, Syntax::Name(name) if name == self.decls[it.decl].name.name)
            && args.len() == it.args.len()
            && args.iter().zip(it.args).any(|(written, &actual)| {
                matches!((written.kind, self.as_int(actual)), (Syntax::Int { value, .. }, Some(own)) if value != own as u64)
            })
    }

    /// Whether the other language's declarations hide this one from the current module.
    pub(crate) fn is_hidden_by_language(&self, decl: DeclId) -> bool {
        let hidden_by = if self.cx.rules.is_hlsl() { Attr::SlangOnly } else { Attr::HlslOnly };
        self.is_core(decl) && !self.is_core(self.cx.decl) && self.has(decl, hidden_by)
    }
}
