//! Checks a program's own files whole; what they import is checked as it is used.

use rustc_hash::FxHashSet;

use verlan_syntax::FileId;
use verlan_syntax::ast::DeclKind;

use crate::decl::{Kind, ROOT};
use crate::entity::Entity;
use crate::modules::ModuleId;

use crate::ty::DeclId;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub fn check_program(&mut self, files: &[FileId]) {
        let errors = self.diagnostics().error_count();
        self.check_capability_options();
        self.load_inputs(files);
        // After a syntax error, declarations are missing, and what checking said would be noise.
        if self.diagnostics().error_count() > errors {
            return;
        }
        if self.library_needs.is_some() && self.extends_library() {
            self.start_afresh();
            self.load_inputs(files);
        }
        self.attach_out_of_line();
        let all = self.user_decls();
        self.check_types(&all);
        for decl in all {
            if self.modules[self.decls[decl].module].is_input {
                self.check_declaration(decl);
            }
        }
        while let Some(instance) = self.pending_instances.pop() {
            self.check_instance(instance);
        }
        self.check_pending_constraints();
        // Compiling stops at an error, but the faults of the entry points belong in the same report.
        if self.diagnostics().error_count() > errors {
            self.entry_points();
        }
    }

    fn load_inputs(&mut self, files: &[FileId]) {
        for &file in files {
            let module = self.load_module(file, self.session.language_of(file));
            self.modules[module].is_input = true;
        }
    }

    /// Checks every declaration of the core library for the current target. Ordinary compiles never do.
    pub fn check_core_library(&mut self) {
        for key in self.core.keys() {
            match key.split_once('.') {
                Some((owner, name)) => self.load_core(Some(self.word(owner)), self.word(name)),
                None => self.load_core(None, self.word(key)),
            }
        }
        for decl in self.modules[ModuleId::CORE].decls.clone() {
            self.check_declaration(decl);
        }
    }

    /// What users' modules declare at namespace level, in the order of declaration.
    pub(crate) fn user_decls(&self) -> Vec<DeclId> {
        let mut all: Vec<DeclId> = self.modules.items()[1..].iter().flat_map(|module| &module.decls).copied().collect();
        all.sort_unstable();
        all
    }

    /// Runs `work` where the first input's names are visible.
    pub(crate) fn within_program<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let module = self.modules.iter().find(|(_, module)| module.is_input).map_or(ModuleId::CORE, |(id, _)| id);
        self.within_module(module, work)
    }

    pub(crate) fn within_module<T>(&mut self, module: ModuleId, work: impl FnOnce(&mut Self) -> T) -> T {
        let viewpoint = self.add_decl(Kind::Synthetic, self.decls[ROOT].name, ROOT, module);
        self.within(viewpoint, work)
    }

    /// The users' variables that are not local and not generic, in the order of declaration: the inputs' first,
    /// and then each imported module's before those of the modules that import it.
    pub fn globals(&mut self) -> Vec<DeclId> {
        let is_global = |decl: DeclId| {
            let data = &self.decls[decl];
            matches!(data.kind, Kind::Variable | Kind::Block)
                && !self.is_core(decl)
                && data.identity.is_empty()
                && !self.is_field(decl)
                && self
                    .ancestors(data.parent)
                    .all(|scope| matches!(self.decls[scope].kind, Kind::Namespace | Kind::Struct))
        };
        let mut globals: Vec<DeclId> = self.decls.ids().filter(|&decl| is_global(decl)).collect();
        globals.sort_by_key(|&decl| {
            let module = &self.modules[self.decls[decl].module];
            (!module.is_input, module.decls.last().copied())
        });
        globals
    }

    /// Finds structs that contain themselves, before anything walks their fields.
    pub(crate) fn check_types(&mut self, decls: &[DeclId]) {
        let mut finite = FxHashSet::default();
        let mut pending: Vec<DeclId> = decls.iter().rev().copied().collect();
        while let Some(decl) = pending.pop() {
            if matches!(self.decls[decl].kind, Kind::Struct) {
                self.check_finite(decl, &mut finite);
                pending.extend(self.decls[decl].children);
            }
        }
    }

    /// An instance's methods are checked only if they are called.
    fn check_instance(&mut self, instance: DeclId) {
        self.check_types(&[instance]);
        for &member in self.decls[instance].children {
            if matches!(self.decls[member].kind, Kind::StaticAssert) {
                self.check_declaration(member);
            }
        }
    }

    pub(crate) fn check_declaration(&mut self, decl: DeclId) {
        let data = self.decls[decl];
        match data.kind {
            Kind::Template => return self.check_template_redefinition(decl),
            Kind::Synthetic => return,
            _ => {}
        }
        self.attributes(decl);
        self.constraints(decl);
        self.check_pack_params(decl);
        self.within(decl, |checker| checker.check_placement(decl));
        match data.kind {
            Kind::Struct | Kind::Enum | Kind::Extension => {
                self.self_type(decl);
                self.check_conformances(decl);
            }
            Kind::Interface | Kind::AssociatedType => _ = self.bases(decl),
            Kind::Alias => _ = self.declared_type(decl),
            Kind::EnumCase => _ = self.enum_value(decl),
            Kind::Variable | Kind::Block => _ = (self.variable(decl), self.initializer(decl)),
            Kind::Function | Kind::Constructor | Kind::Accessor | Kind::Subscript | Kind::Property => {
                for param in self.signature(decl).params.iter().filter_map(|param| param.decl) {
                    self.initializer(param);
                }
                self.body(decl);
            }
            Kind::StaticAssert | Kind::Using => self.within(decl, |checker| checker.check_directive(decl)),
            _ => {}
        }
        self.check_derivatives(decl);
        self.validate(decl);
        for &child in data.children {
            self.check_declaration(child);
        }
    }

    fn check_directive(&mut self, decl: DeclId) {
        match self.decls[decl].syntax.kind {
            DeclKind::StaticAssert { condition, message } => {
                let is_undecided = self.static_assert(condition, message).is_some();
                if is_undecided && self.decls[decl].identity.is_empty() {
                    self.error(codes::NOT_CONSTANT, condition.span, "this condition is not known when compiling");
                }
            }
            DeclKind::Using { path, .. } => match self.entity(path) {
                Entity::Namespace(_) | Entity::Error => {}
                _ if self.cx.rules.is_hlsl() => {}
                _ => self.error(codes::INVALID_DECLARATION, path.span, "`using` needs a namespace"),
            },
            _ => {}
        }
    }
}
