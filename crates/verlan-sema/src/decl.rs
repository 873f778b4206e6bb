//! Declarations and the scopes that name them. Declaring looks nothing up.

use smallvec::SmallVec;
use verlan_base::{Attr, Span};
use verlan_syntax::Name;
use verlan_syntax::ast::{self, DeclKind, GenericParamKind, Ident};

use crate::Checker;
use crate::modules::ModuleId;
use crate::ty::{Args, DeclId, DeclRef, Ty, TyKind};

/// The global namespace. All modules and the core library share it, and lookup filters by module.
pub(crate) const ROOT: DeclId = DeclId(0);

static NO_SYNTAX: ast::Decl<'static> = ast::Decl {
    kind: DeclKind::Module,
    name: Ident { name: Name::EMPTY, span: Span::NONE },
    qualifier: None,
    modifiers: &[],
    generics: None,
    span: Span::NONE,
};

#[derive(Clone, Copy)]
pub(crate) struct DeclData<'a> {
    pub kind: Kind<'a>,
    pub name: Ident,
    pub syntax: &'a ast::Decl<'a>,
    pub parent: DeclId,
    pub module: ModuleId,
    /// The declaration at namespace level that holds its text. Ids follow the source's order, so this says what precedes it.
    pub position: DeclId,
    /// An earlier declaration of the same name in the same scope.
    pub previous: Option<DeclId>,
    /// Each generic parameter in scope, as the argument for itself.
    pub identity: Args<'a>,
    /// The generic parameters that this declaration adds, without an implicit `This`.
    pub params: &'a [DeclId],
    /// Members, cases or accessors, in order.
    pub children: &'a [DeclId],
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Namespace,
    Struct,
    Interface,
    Extension,
    Enum,
    EnumCase,
    Alias,
    AssociatedType,
    Variable,
    /// A `cbuffer` or `tbuffer`: a variable whose one child is the struct of its members.
    Block,
    Parameter,
    Function,
    Constructor,
    Subscript,
    Property,
    Accessor,
    /// `syntax` is `None` for the implicit `This`.
    GenericParam {
        index: u32,
        syntax: Option<&'a ast::GenericParam<'a>>,
    },
    /// An HLSL template. Its parameters are only patterns for deduction; each instance is a declaration of its own.
    Template,
    /// Holds the `Bound` parameters around an instance of a template.
    TemplateScope,
    /// `ty` is the type of a value parameter.
    Bound {
        argument: Ty,
        ty: Option<Ty>,
    },
    Using,
    StaticAssert,
    /// A function whose signature and body the checker made.
    Synthetic,
}

impl<'a> Checker<'a> {
    pub fn name(&self, decl: DeclId) -> &'a str {
        self.text(self.decls[decl].name.name)
    }

    pub fn span(&self, decl: DeclId) -> Span {
        self.decls[decl].name.span
    }

    #[inline]
    pub fn is_core(&self, decl: DeclId) -> bool {
        self.decls[decl].module == ModuleId::CORE
    }

    #[inline]
    pub(crate) fn has(&self, decl: DeclId, attr: Attr) -> bool {
        self.modifier(decl, attr).is_some()
    }

    #[inline]
    pub(crate) fn modifier(&self, decl: DeclId, attr: Attr) -> Option<&'a ast::Modifier<'a>> {
        self.decls[decl].syntax.modifiers.iter().find(|modifier| modifier.attr == attr)
    }

    /// A declaration with its own generic parameters as arguments.
    pub(crate) fn identity_ref(&self, decl: DeclId) -> DeclRef<'a> {
        DeclRef { decl, args: self.decls[decl].identity }
    }

    /// The enclosing declaration, not counting the parameters of a template instance.
    pub(crate) fn container(&self, decl: DeclId) -> DeclId {
        let parent = self.decls[decl].parent;
        if matches!(self.decls[parent].kind, Kind::TemplateScope) { self.container(parent) } else { parent }
    }

    /// `decl` and what encloses it, from the inside out.
    pub(crate) fn ancestors(&self, decl: DeclId) -> impl Iterator<Item = DeclId> {
        std::iter::successors(Some(decl), |&decl| (decl != ROOT).then(|| self.decls[decl].parent))
    }

    #[inline]
    pub(crate) fn is_type_scope(&self, decl: DeclId) -> bool {
        matches!(self.decls[decl].kind, Kind::Struct | Kind::Interface | Kind::Extension | Kind::Enum)
    }

    pub(crate) fn function_syntax(&self, decl: DeclId) -> Option<&'a ast::Function<'a>> {
        match self.decls[decl].syntax.kind {
            DeclKind::Function(function) | DeclKind::Constructor(function) | DeclKind::Accessor(function) => {
                Some(function)
            }
            _ => None,
        }
    }

    pub(crate) fn variable_syntax(&self, decl: DeclId) -> Option<&'a ast::Variable<'a>> {
        match &self.decls[decl].syntax.kind {
            DeclKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Every declaration of a name in one scope, earliest first. The library's are last, whenever they were loaded.
    #[inline]
    pub(crate) fn declared(&self, scope: DeclId, name: Name) -> SmallVec<[DeclId; 4]> {
        let (mut found, mut next) = (SmallVec::new(), self.tables.scopes.get(&(scope, name)).copied());
        while let Some(decl) = next {
            found.push(decl);
            next = self.decls[decl].previous;
        }
        if found.len() > 1 {
            found.reverse();
            if self.is_core(found[0]) {
                let first_own = found.iter().position(|&decl| !self.is_core(decl));
                found.rotate_left(first_own.unwrap_or(0));
            }
        }
        found
    }

    pub(crate) fn declare_root(&mut self) {
        self.decls.push(DeclData {
            kind: Kind::Namespace,
            name: NO_SYNTAX.name,
            syntax: &NO_SYNTAX,
            parent: ROOT,
            position: ROOT,
            module: ModuleId::CORE,
            previous: None,
            identity: &[],
            params: &[],
            children: &[],
        });
    }

    /// A declaration with no syntax, in no scope.
    pub(crate) fn add_decl(&mut self, kind: Kind<'a>, name: Ident, parent: DeclId, module: ModuleId) -> DeclId {
        let identity = self.decls[parent].identity;
        let (syntax, previous) = (&NO_SYNTAX, None);
        let outer = &self.decls[parent];
        let position =
            if matches!(outer.kind, Kind::Namespace) { DeclId(self.decls.len() as u32) } else { outer.position };
        self.decls.push(DeclData {
            kind,
            name,
            syntax,
            parent,
            position,
            module,
            previous,
            identity,
            params: &[],
            children: &[],
        })
    }

    /// Makes a declaration findable by its name in `scope`.
    pub(crate) fn enter(&mut self, scope: DeclId, decl: DeclId) {
        let name = self.decls[decl].name.name;
        self.tables.names.edit(name).is_declared = true;
        self.decls[decl].previous = self.tables.scopes.insert((scope, name), decl);
        if matches!(self.decls[scope].kind, Kind::Extension) {
            self.tables.extension_members.entry(name).or_default().push(decl);
        }
    }

    /// Declares `syntax` and all that it contains, and enters it in its parent's scope.
    pub(crate) fn declare(&mut self, syntax: &'a ast::Decl<'a>, parent: DeclId, module: ModuleId) -> Option<DeclId> {
        match syntax.kind {
            DeclKind::Namespace { .. } if !matches!(self.decls[parent].kind, Kind::Namespace) => {
                self.error(
                    crate::codes::INVALID_DECLARATION,
                    syntax.name.span,
                    "a namespace can only be inside a namespace",
                );
                return None;
            }
            DeclKind::Namespace { members } => {
                let namespace = self.namespace_for(syntax, parent, module);
                self.declare_top_level(members, namespace, module);
                return None;
            }
            DeclKind::Import | DeclKind::Include | DeclKind::Module | DeclKind::Implementing => {
                self.follow_directive(syntax, module);
                return None;
            }
            _ => {}
        }
        let is_template = syntax.generics.is_some_and(|generics| generics.is_template);
        let decl = self.declare_unnamed(syntax, parent, module, is_template);
        let name = syntax.name.name;
        if module != ModuleId::CORE && self.text(name).starts_with("operator") {
            self.tables.has_user_operators = true;
            self.tables.has_free_operators |= !self.is_type_scope(self.container(decl)) || self.has(decl, Attr::Static);
        }
        if syntax.qualifier.is_some() {
            self.tables.out_of_line.entry(name).or_default().push(decl);
        } else if is_specialization(syntax) {
            self.tables.specializations.entry((parent, name)).or_default().push(decl);
        } else {
            match (self.decls[decl].kind, syntax.kind) {
                (Kind::Using, _) => self.tables.usings.entry(parent).or_default().push(decl),
                (Kind::Extension, DeclKind::Extension { bases: [_, ..], .. }) => {
                    self.tables.conforming_extensions.push(decl)
                }
                (Kind::Extension | Kind::StaticAssert | Kind::Block, _) => {}
                _ => self.enter(parent, decl),
            }
        }
        Some(decl)
    }

    pub(crate) fn declare_top_level(&mut self, members: &'a [ast::Decl<'a>], namespace: DeclId, module: ModuleId) {
        for member in members {
            self.modules[module].has_access_control |= module != ModuleId::CORE
                && member.modifiers.iter().any(|it| matches!(it.attr, Attr::Public | Attr::Internal));
            if let Some(decl) = self.declare(member, namespace, module) {
                self.modules[module].decls.push(decl);
            }
        }
    }

    fn namespace_for(&mut self, syntax: &'a ast::Decl<'a>, parent: DeclId, module: ModuleId) -> DeclId {
        if syntax.name.name == Name::EMPTY {
            return parent;
        }
        let mut same_name = self.declared(parent, syntax.name.name).into_iter();
        same_name.find(|&decl| matches!(self.decls[decl].kind, Kind::Namespace)).unwrap_or_else(|| {
            let namespace = self.add_decl(Kind::Namespace, syntax.name, parent, module);
            self.enter(parent, namespace);
            namespace
        })
    }

    /// Declares `syntax` without entering it in any scope. An instance of a template passes `is_template` as false.
    pub(crate) fn declare_unnamed(
        &mut self,
        syntax: &'a ast::Decl<'a>,
        parent: DeclId,
        module: ModuleId,
        is_template: bool,
    ) -> DeclId {
        let (kind, members) = if is_template { (Kind::Template, &[][..]) } else { kind_and_members(syntax) };
        let decl = self.add_decl(kind, syntax.name, parent, module);
        self.decls[decl].syntax = syntax;
        self.capabilities.is_in_use |= module != ModuleId::CORE && self.has(decl, Attr::Require);
        let generics = syntax.generics.filter(|generics| generics.is_template == is_template);
        self.declare_generic_params(decl, generics.map_or(&[], |generics| generics.params));
        let owner =
            if matches!(kind, Kind::Block) { self.add_decl(Kind::Struct, syntax.name, parent, module) } else { decl };
        let children: SmallVec<[DeclId; 16]> =
            members.iter().filter_map(|member| self.declare(member, owner, module)).collect();
        self.decls[owner].children = self.slice(&children);
        if owner != decl {
            self.decls[decl].children = self.slice(&[owner]);
        }
        if owner != decl || self.is_unscoped_enum(decl) {
            for child in children {
                self.expose(child, self.container(decl));
            }
        }
        decl
    }

    pub(crate) fn is_unscoped_enum(&self, decl: DeclId) -> bool {
        let data = &self.decls[decl];
        matches!(data.syntax.kind, DeclKind::Enum { scoped: false, .. })
            && (self.modules[data.module].rules.unscoped_enums
                || self.has(decl, Attr::UnscopedEnum)
                || !self.name(decl).starts_with(|first: char| first.is_alphabetic() || first == '_'))
    }

    /// Lets a member of a `cbuffer` or of an unscoped enum be named from the scope around it.
    fn expose(&mut self, member: DeclId, scope: DeclId) {
        let DeclData { name, module, .. } = self.decls[member];
        let alias = self.add_decl(Kind::Using, name, scope, module);
        self.decls[alias].children = self.slice(&[member]);
        self.decls[alias].position = self.decls[member].position;
        self.enter(scope, alias);
    }

    /// The declaration itself, or the member that it exposes.
    pub(crate) fn exposed(&self, decl: DeclId) -> DeclId {
        match self.decls[decl] {
            DeclData { kind: Kind::Using, children: &[member], .. } => member,
            _ => decl,
        }
    }

    fn declare_generic_params(&mut self, owner: DeclId, params: &'a [ast::GenericParam<'a>]) {
        let DeclData { kind, module, identity, name, .. } = self.decls[owner];
        let has_this = matches!(kind, Kind::Interface | Kind::Extension);
        if params.is_empty() && !has_this {
            return;
        }
        let mut identity: SmallVec<[Ty; 12]> = identity.into();
        let mut own: SmallVec<[DeclId; 12]> = SmallVec::new();
        for syntax in params.iter().map(Some).chain(has_this.then_some(None)) {
            let name = syntax.map_or_else(|| Ident { name: self.word("This"), span: name.span }, |param| param.name);
            let param = self.add_decl(Kind::GenericParam { index: identity.len() as u32, syntax }, name, owner, module);
            self.tables.names.edit(name.name).is_declared = true;
            identity.push(self.intern(TyKind::Param(param)));
            own.extend(syntax.map(|_| param));
        }
        self.decls[owner].identity = self.slice(&identity);
        self.decls[owner].params = self.slice(&own);
    }

    pub(crate) fn generic_param_syntax(&self, param: DeclId) -> Option<&'a ast::GenericParam<'a>> {
        match self.decls[param].kind {
            Kind::GenericParam { syntax, .. } => syntax,
            _ => None,
        }
    }

    pub(crate) fn is_value_param(&self, param: DeclId) -> bool {
        self.generic_param_syntax(param).is_some_and(|syntax| matches!(syntax.kind, GenericParamKind::Value(_)))
    }
}

pub(crate) fn is_specialization(syntax: &ast::Decl<'_>) -> bool {
    syntax.generics.is_some_and(|it| it.specialization.is_some() || it.is_template && it.params.is_empty())
}

fn kind_and_members<'a>(syntax: &'a ast::Decl<'a>) -> (Kind<'a>, &'a [ast::Decl<'a>]) {
    match syntax.kind {
        DeclKind::Variable(_) => (Kind::Variable, &[]),
        DeclKind::Function(_) => (Kind::Function, &[]),
        DeclKind::Constructor(_) => (Kind::Constructor, &[]),
        DeclKind::Accessor(_) => (Kind::Accessor, &[]),
        DeclKind::Subscript { accessors, .. } => {
            (Kind::Subscript, if accessors.is_empty() { &IMPLICIT_GETTER } else { accessors })
        }
        DeclKind::Property { accessors, .. } => {
            (Kind::Property, if accessors.is_empty() { &IMPLICIT_GETTER } else { accessors })
        }
        DeclKind::Struct { alias: Some(_), .. } | DeclKind::Alias { .. } => (Kind::Alias, &[]),
        DeclKind::Struct { members, .. } => (Kind::Struct, members.unwrap_or_default()),
        DeclKind::Interface { members, .. } => (Kind::Interface, members),
        DeclKind::Extension { members, .. } => (Kind::Extension, members),
        DeclKind::Enum { cases, .. } => (Kind::Enum, cases),
        DeclKind::EnumCase { .. } => (Kind::EnumCase, &[]),
        DeclKind::AssociatedType { .. } => (Kind::AssociatedType, &[]),
        DeclKind::Buffer { members, .. } => (Kind::Block, members),
        DeclKind::Using { .. } => (Kind::Using, &[]),
        DeclKind::StaticAssert { .. } => (Kind::StaticAssert, &[]),
        DeclKind::Namespace { .. }
        | DeclKind::Import
        | DeclKind::Include
        | DeclKind::Module
        | DeclKind::Implementing => (Kind::Namespace, &[]),
    }
}

/// A subscript or property that lists no accessors can be read.
static IMPLICIT_GETTER: [ast::Decl<'static>; 1] = [ast::Decl {
    kind: DeclKind::Accessor(&ast::Function { params: &[], result: None, throws: None, is_const: false, body: None }),
    ..NO_SYNTAX
}];
