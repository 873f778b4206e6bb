//! Finds the entry points and their stages.

use verlan_base::options::EntryRequest;
use verlan_base::{Attr, Diagnostic, Span, Stage};

use crate::decl::Kind;
use crate::entity::Entity;
use crate::tree::{AttributeArg, EntryPoint};
use crate::ty::{DeclId, DeclRef};
use crate::{Checker, codes};

const NEEDS_ARGUMENTS: &str = "a generic entry point needs arguments; give them with `-specialize`";

impl<'a> Checker<'a> {
    /// Those that the options ask for, or else every function that says that it is one.
    pub fn entry_points(&mut self) -> Vec<EntryPoint<'a>> {
        let requests = &self.options().entry_points;
        if !requests.is_empty() {
            return requests.iter().filter_map(|request| self.requested_entry_point(request)).collect();
        }
        for decl in self.user_decls() {
            let data = &self.decls[decl];
            if self.has(decl, Attr::Shader)
                && matches!(data.kind, Kind::Function)
                && !data.params.is_empty()
                && self.modules[data.module].is_input
            {
                self.error(codes::ENTRY_POINT, self.span(decl), NEEDS_ARGUMENTS);
            }
        }
        let functions = self.defined_functions();
        let marked = functions.iter().filter(|&&decl| {
            self.has(decl, Attr::Shader) || self.has(decl, Attr::NumThreads) && !self.options().library
        });
        let mut chosen: Vec<DeclId> = marked.copied().collect();
        if chosen.is_empty() && !self.options().library {
            chosen.extend(functions.iter().find(|&&decl| self.name(decl) == "main"));
        }
        let entries: Vec<_> =
            chosen.into_iter().filter_map(|decl| self.entry_point(DeclRef { decl, args: &[] }, None)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        for entry in entries.iter().filter(|entry| !seen.insert((entry.name, entry.stage))) {
            let message = format!("there is another {} entry point named `{}`", entry.stage.name(), entry.name);
            self.error(codes::ENTRY_POINT, self.span(entry.function.decl), message);
        }
        entries
    }

    /// The functions that a library keeps for others to call.
    pub fn exports(&mut self) -> Vec<DeclRef<'a>> {
        let functions = self
            .defined_functions()
            .into_iter()
            .filter(|&decl| self.options().library && self.has(decl, Attr::Export) && !self.has(decl, Attr::Shader));
        functions.map(|decl| DeclRef { decl, args: &[] }).collect()
    }

    /// The inputs' functions that have a body and no generic parameters.
    fn defined_functions(&self) -> Vec<DeclId> {
        let mut functions = self.user_decls();
        functions.retain(|&decl| {
            let data = &self.decls[decl];
            matches!(data.kind, Kind::Function)
                && data.identity.is_empty()
                && self.modules[data.module].is_input
                && self.has_default(decl)
        });
        functions
    }

    fn requested_entry_point(&mut self, request: &'a EntryRequest) -> Option<EntryPoint<'a>> {
        let syntax = self.session.parse_expression(&request.name);
        let inputs: Vec<_> = self.modules.iter().filter(|(_, module)| module.is_input).map(|(id, _)| id).collect();
        let overloads = inputs.into_iter().find_map(|module| {
            match self.attempt(|checker| checker.within_module(module, |checker| checker.entity(syntax))) {
                Some(Entity::Overloads(overloads)) => Some(overloads),
                _ => None,
            }
        });
        let candidates =
            overloads.map_or(&[][..], |overloads| overloads.candidates).iter().map(|member| member.reference);
        let mut candidates: Vec<_> = candidates
            .filter(|it| {
                !self.is_core(it.decl)
                    && matches!(self.decls[it.decl].kind, Kind::Function)
                    && self.has_default(it.decl)
            })
            .collect();
        candidates.sort_by_key(|it| !self.has(it.decl, Attr::Shader) && !self.has(it.decl, Attr::NumThreads));
        let Some(&function) = candidates.first() else {
            let mut error = Diagnostic::error(
                codes::ENTRY_POINT,
                Span::NONE,
                format!("there is no function `{}` to use as the entry point", request.name),
            );
            let names: Vec<&str> =
                self.defined_functions().into_iter().rev().take(8).map(|decl| self.name(decl)).collect();
            if !names.is_empty() {
                error = error.help(format!("the source defines `{}`", names.join("`, `")));
            }
            self.report(error);
            return None;
        };
        let mut args = [function.args, overloads.and_then(|overloads| overloads.explicit).unwrap_or_default()].concat();
        for text in &request.specializations {
            let syntax = self.session.parse_expression(text);
            args.push(self.within_program(|checker| checker.generic_argument(syntax)));
        }
        let wanted = self.decls[function.decl].identity.len();
        if args.len() < wanted {
            self.error(codes::ENTRY_POINT, self.span(function.decl), NEEDS_ARGUMENTS);
            return None;
        }
        let function = DeclRef { args: self.slice(&args[..wanted]), ..function };
        if let Some(unmet) = self.unmet_constraint(function.decl, function.args) {
            self.error(codes::UNMET_CONSTRAINT, self.span(function.decl), self.describe_unmet(unmet));
            return None;
        }
        self.entry_point(function, Some(request))
    }

    fn entry_point(&mut self, function: DeclRef<'a>, request: Option<&'a EntryRequest>) -> Option<EntryPoint<'a>> {
        let decl = function.decl;
        let errors = self.diagnostics().error_count();
        let stage = request.and_then(|request| request.stage).or_else(|| self.declared_stage(decl));
        if stage.is_none() && self.diagnostics().error_count() > errors {
            return None;
        }
        let Some(stage) = stage else {
            let error = Diagnostic::error(
                codes::ENTRY_POINT,
                self.span(decl),
                format!("nothing says which stage `{}` is for", self.name(decl)),
            );
            self.report(error.help("mark it, as in `[shader(\"vertex\")]`, or name the stage on the command line"));
            return None;
        };
        if matches!(stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Fragment) {
            self.check_varyings(function);
        }
        let rename = request.and_then(|request| request.rename.as_deref());
        let entry =
            EntryPoint { function, stage, name: rename.unwrap_or(self.name(decl)), is_renamed: rename.is_some() };
        self.check_reachable(entry);
        Some(entry)
    }

    /// From `[shader]`, or else from what only one stage has.
    fn declared_stage(&mut self, decl: DeclId) -> Option<Stage> {
        let attributes = self.attributes(decl);
        let text_of = |wanted: Attr| {
            attributes.iter().find(|it| it.attr == wanted).and_then(|it| match it.args.first() {
                Some(&AttributeArg::Text(text)) => Some((text, it.span)),
                _ => None,
            })
        };
        if let Some((name, span)) = text_of(Attr::Shader) {
            return self.stage_named(name, span);
        }
        let signs = [
            (Attr::PatchConstantFunc, Stage::Hull),
            (Attr::Domain, Stage::Domain),
            (Attr::MaxVertexCount, Stage::Geometry),
            (Attr::OutputTopology, Stage::Mesh),
            (Attr::NumThreads, Stage::Compute),
        ];
        if let Some(&(_, stage)) = signs.iter().find(|&&(attr, _)| self.has(decl, attr)) {
            return Some(stage);
        }
        let result = self.signature(decl).result;
        let mut semantics: Vec<&str> = text_of(Attr::Semantic).map(|(text, _)| text).into_iter().collect();
        for field in self.fields(result).iter().filter_map(|field| field.decl) {
            semantics.extend(self.attributes(field).iter().filter(|it| it.attr == Attr::Semantic).filter_map(|it| {
                match it.args.first() {
                    Some(&AttributeArg::Text(text)) => Some(text),
                    _ => None,
                }
            }));
        }
        semantics.into_iter().map(str::to_ascii_lowercase).find_map(|semantic| match semantic.as_str() {
            "sv_position" => Some(Stage::Vertex),
            other => (other.starts_with("sv_target") || other.starts_with("sv_depth")).then_some(Stage::Fragment),
        })
    }

    pub(crate) fn stage_named(&self, name: &str, span: Span) -> Option<Stage> {
        let stage = Stage::from_name(name);
        if stage.is_none() {
            let (code, why) = if name == "node" {
                (verlan_base::Code::UNSUPPORTED, "work graphs are not supported".into())
            } else {
                (codes::ENTRY_POINT, format!("`{name}` is not a stage"))
            };
            let stages = "vertex hull domain geometry fragment pixel compute mesh amplification raygeneration intersection anyhit closesthit miss callable";
            self.report(crate::suggest::suggest(Diagnostic::error(code, span, why), name, stages.split(' ')));
        }
        stage
    }
}
