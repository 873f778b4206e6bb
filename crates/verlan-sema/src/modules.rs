//! Loads users' modules whole, and the core library a name at a time.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::options::Language;
use verlan_base::{Attr, Diagnostic, Options, define_id};
use verlan_syntax::ast::{self, DeclKind};
use verlan_syntax::{FileId, Name};

use crate::decl::{Kind, ROOT};
use crate::rules::Rules;
use crate::ty::DeclId;
use crate::{Checker, codes};

define_id!(pub(crate) struct ModuleId);

impl ModuleId {
    pub const CORE: ModuleId = ModuleId(0);
}

pub(crate) struct Module<'a> {
    pub rules: Rules,
    /// Those of its `module` line.
    pub modifiers: &'a [ast::Modifier<'a>],
    /// Its declarations at namespace level, in order.
    pub decls: Vec<DeclId>,
    /// What its first file holds.
    pub syntax: &'a [ast::Decl<'a>],
    /// What each file that `__include` adds holds.
    pub included: FxHashMap<FileId, &'a [ast::Decl<'a>]>,
    /// The file that each `import` and `__include` names, by where it starts.
    pub named_files: FxHashMap<u32, FileId>,
    /// The modules whose public declarations it sees.
    pub visible: FxHashSet<ModuleId>,
    pub reexports: Vec<ModuleId>,
    /// It has a `module` line or an access modifier, so its declarations are internal unless marked `public`.
    pub has_access_control: bool,
    /// It was named on the command line.
    pub is_input: bool,
}

impl Module<'_> {
    pub fn core(options: &Options) -> Self {
        Module::new(Rules::new(
            Language::Slang,
            2018,
            &verlan_base::options::SourceOptions {
                enable_16bit_types: options.source.enable_16bit_types,
                ..Default::default()
            },
        ))
    }

    fn new(rules: Rules) -> Self {
        let (included, named_files, visible, reexports) = Default::default();
        Module {
            rules,
            modifiers: &[],
            decls: Vec::new(),
            syntax: &[],
            included,
            named_files,
            visible,
            reexports,
            has_access_control: false,
            is_input: false,
        }
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn load_module(&mut self, file: FileId, language: Language) -> ModuleId {
        if let Some(&module) = self.module_of_file.get(&file) {
            return module;
        }
        let decls = self.parse(file, language);
        let rules = Rules::new(language, self.session.slang_version(file), &self.options().source);
        let module = self.modules.push(Module::new(rules));
        self.module_of_file.insert(file, module);
        self.modules[module].syntax = decls;
        self.declare_top_level(decls, ROOT, module);
        module
    }

    fn parse(&self, file: FileId, language: Language) -> &'a [ast::Decl<'a>] {
        self.parsed.get(&file).copied().unwrap_or_else(|| self.session.parse_file(file, language))
    }

    /// Forgets all that is declared, the shared part of the library too, but not the syntax trees.
    pub(crate) fn start_afresh(&mut self) {
        let earlier = std::mem::replace(self, Checker::new(self.session, self.core));
        for (&file, &module) in &earlier.module_of_file {
            let module = &earlier.modules[module];
            self.parsed.insert(file, module.included.get(&file).copied().unwrap_or(module.syntax));
        }
        self.capabilities = earlier.capabilities;
    }

    pub(crate) fn follow_directive(&mut self, syntax: &'a ast::Decl<'a>, module: ModuleId) {
        if matches!(syntax.kind, DeclKind::Module | DeclKind::Implementing) {
            self.modules[module].has_access_control = true;
            if syntax.modifiers.iter().any(|modifier| modifier.attr == Attr::Require) {
                self.check_require_attributes(syntax.modifiers);
                (self.modules[module].modifiers, self.capabilities.is_in_use) = (syntax.modifiers, true);
            }
            return;
        }
        let path = self.text(syntax.name.name);
        let Some(file) = self.session.find_module(path, syntax.span) else {
            if path == "glsl" {
                self.error(verlan_base::Code::UNSUPPORTED, syntax.name.span, "GLSL is not supported as input");
            } else if path != "core" {
                let error = Diagnostic::error(
                    codes::MODULE_NOT_FOUND,
                    syntax.name.span,
                    format!("cannot find the module `{path}`"),
                );
                self.report(
                    error.help("modules are looked for beside this file, and then in the folders given with `-I`"),
                );
            }
            return;
        };
        self.modules[module].named_files.insert(syntax.span.start, file);
        if matches!(syntax.kind, DeclKind::Include) {
            if let std::collections::hash_map::Entry::Vacant(entry) = self.module_of_file.entry(file) {
                entry.insert(module);
                let decls = self.parse(file, Language::Slang);
                self.modules[module].included.insert(file, decls);
                self.declare_top_level(decls, ROOT, module);
            }
            return;
        }
        let imported = self.load_module(file, Language::Slang);
        if imported == module {
            self.error(codes::CYCLE, syntax.name.span, format!("the module `{path}` imports itself"));
        }
        if syntax.modifiers.iter().any(|modifier| modifier.attr == Attr::Exported) {
            self.modules[module].reexports.push(imported);
        }
        let mut pending = vec![imported];
        while let Some(next) = pending.pop() {
            if self.modules[module].visible.insert(next) {
                pending.extend(&self.modules[next].reexports);
            }
        }
    }

    /// Declares what the core library has for `name`: at the top level if there is no `owner`, and else as a member.
    #[inline]
    pub(crate) fn load_core(&mut self, owner: Option<Name>, name: Name) {
        let is_new = match owner {
            Some(owner) => self.tables.core_members_loaded.insert((owner, name)),
            None => !std::mem::replace(&mut self.tables.names.edit(name).is_core_loaded, true),
        };
        if is_new {
            self.declare_core_piece(owner, name);
        }
    }

    fn declare_core_piece(&mut self, owner: Option<Name>, name: Name) {
        let piece = match owner {
            Some(owner) => self.core.piece(&[self.text(owner), ".", self.text(name)].concat()),
            None => self.core.piece(self.text(name)),
        };
        if let Some((text, offset)) = piece {
            self.library_needs.iter_mut().for_each(|needs| needs.pieces.push((owner, name)));
            let decls = self.session.parse_core(text, offset);
            self.declare_top_level(decls, ROOT, ModuleId::CORE);
        }
    }

    /// A top-level declaration of the core library, whatever users have declared.
    pub(crate) fn core_decl(&mut self, text: &str) -> Option<DeclId> {
        let name = self.word(text);
        self.load_core(None, name);
        self.declared(ROOT, name).into_iter().find(|&decl| self.is_core(decl))
    }

    /// Whether the current module can find a declaration of a namespace.
    pub(crate) fn is_visible(&self, decl: DeclId) -> bool {
        let data = &self.decls[decl];
        // A namespace belongs to no one module, but in HLSL it too comes into being where it is first opened.
        if matches!(data.kind, Kind::Namespace) && data.module != self.cx.module {
            return true;
        }
        if data.module == ModuleId::CORE {
            let hidden_by = if self.cx.rules.is_hlsl() { Attr::SlangOnly } else { Attr::HlslOnly };
            return self.cx.module == ModuleId::CORE || !self.has(decl, hidden_by);
        }
        if data.module == self.cx.module {
            return !self.cx.rules.declaration_order || data.position <= self.decls[self.cx.decl].position;
        }
        self.modules[self.cx.module].visible.contains(&data.module)
    }
}
