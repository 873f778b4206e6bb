//! The order in which shader parameters take their bindings and offsets.
//!
//! HLSL's is that of declaration. slangc goes breadth first, both through a module and through the graph of imports.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use verlan_syntax::ast::{self, DeclKind};

use crate::Checker;
use crate::modules::{Module, ModuleId};
use crate::ty::DeclId;

/// A file or a namespace of one file: the members of each of its openings.
type Scope<'a> = Vec<&'a [ast::Decl<'a>]>;

impl<'a> Checker<'a> {
    /// Sorts global variables that are in the order of declaration.
    pub fn sort_as_bound(&self, globals: &mut [DeclId]) {
        let inputs = self.modules.iter().filter(|(_, module)| module.is_input);
        let mut modules: Vec<ModuleId> = inputs.map(|(id, _)| id).collect();
        if modules.iter().all(|&module| self.modules[module].rules.is_hlsl()) {
            return;
        }
        let mut ranks = FxHashMap::default();
        let mut next = 0;
        while let Some(&module) = modules.get(next) {
            next += 1;
            let module = &self.modules[module];
            for member in members_breadth_first(&files_breadth_first(module)) {
                if matches!(member.kind, DeclKind::Import) {
                    let file = module.named_files.get(&member.span.start);
                    let imported = file.and_then(|file| self.module_of_file.get(file));
                    modules.extend(imported.filter(|imported| !modules.contains(imported)));
                } else {
                    ranks.insert(std::ptr::from_ref(member), ranks.len());
                }
            }
        }
        globals.sort_by_key(|&decl| ranks.get(&std::ptr::from_ref(self.decls[decl].syntax)));
    }
}

fn files_breadth_first<'a>(module: &Module<'a>) -> Vec<&'a [ast::Decl<'a>]> {
    let mut files = vec![module.syntax];
    let mut unseen = module.included.clone();
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        next += 1;
        let includes = members_breadth_first(&[file]).into_iter();
        let includes = includes.filter(|member| matches!(member.kind, DeclKind::Include));
        files.extend(includes.filter_map(|include| unseen.remove(module.named_files.get(&include.span.start)?)));
    }
    files
}

/// The directives, variables and buffers of a module. Its other files count as the last namespaces of its first.
fn members_breadth_first<'a>(files: &[&'a [ast::Decl<'a>]]) -> Vec<&'a ast::Decl<'a>> {
    let mut files = files.iter().map(|&file| vec![file]);
    let mut pending: VecDeque<Scope<'a>> = files.next().into_iter().collect();
    let mut found = Vec::new();
    while let Some(scope) = pending.pop_front() {
        let mut namespaces = FxHashMap::default();
        for member in scope.into_iter().flatten() {
            match member.kind {
                DeclKind::Namespace { members } => {
                    let place = *namespaces.entry(member.name.name).or_insert_with(|| {
                        pending.push_back(Vec::new());
                        pending.len() - 1
                    });
                    pending[place].push(members);
                }
                DeclKind::Import | DeclKind::Include | DeclKind::Variable { .. } | DeclKind::Buffer { .. } => {
                    found.push(member)
                }
                _ => {}
            }
        }
        pending.extend(&mut files);
    }
    found
}
