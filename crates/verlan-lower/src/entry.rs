//! Entry points and exported functions: what the outside calls.

use verlan_base::{Attr, Stage};
use verlan_ir::module::{ParamRole, StageParam, StageSignature};
use verlan_ir::{Annotations, FunctionId, Space};
use verlan_sema::tree::{AttributeArg, EntryPoint, Mode, Param};
use verlan_sema::ty::{DeclRef, Ty, TyKind};

use crate::Lowering;
use crate::instance::{Instance, Passed};
use crate::report::Lowered;

impl<'a> Lowering<'a, '_> {
    pub(crate) fn declare_entry_points(&mut self) {
        for entry in self.checker.entry_points() {
            let span = self.checker.span(entry.function.decl);
            let lowered = self.at(span, |this| this.entry_point(entry));
            self.module.entry_points.extend(lowered);
        }
        for export in self.checker.exports() {
            let lowered =
                self.at(self.checker.span(export.decl), |this| this.outside_function(export, Space::Function));
            self.module.exports.extend(lowered.map(|(function, _)| function));
        }
        if self.options.library && !self.options.exports.is_empty() {
            self.keep_chosen_exports();
        }
    }

    fn keep_chosen_exports(&mut self) {
        let (options, module, mut kept) = (self.options, &mut self.module, Vec::new());
        let mut rename = |name: &mut Box<str>| {
            let chosen = options.exports.iter().find(|chosen| *chosen.0 == **name);
            chosen.inspect(|chosen| *name = chosen.1.as_str().into()).inspect(|chosen| kept.push(&chosen.0)).is_some()
        };
        module.entry_points.retain_mut(|entry| rename(&mut entry.name));
        module.exports.retain(|&function| rename(&mut module.functions[function].name));
        if let Some((name, _)) = options.exports.iter().find(|chosen| !kept.contains(&&chosen.0)) {
            _ = self.fail::<()>(
                crate::codes::UNDEFINED,
                format!("`-exports` names `{name}`, which is neither a shader nor marked `export`"),
            );
        }
    }

    fn entry_point(&mut self, entry: EntryPoint<'a>) -> Lowered<verlan_ir::EntryPoint> {
        if self.checker.signature(entry.function.decl).throws.is_some() {
            return self
                .fail(crate::codes::UNCAUGHT_ERROR, "an entry point cannot throw, since nothing would catch it");
        }
        // A ray's payload is written in place, since `IgnoreHit` and its kin never return.
        let outputs = match entry.stage {
            Stage::AnyHit | Stage::ClosestHit | Stage::Miss => Space::IncomingRayPayload,
            Stage::Callable => Space::IncomingCallableData,
            _ => Space::Function,
        };
        let (function, signature) = self.outside_function(entry.function, outputs)?;
        let patch_attribute = self.find_attribute(entry.function.decl, Attr::PatchConstantFunc);
        let patch_constants = match patch_attribute.and_then(|attribute| attribute.args.first()) {
            Some(&AttributeArg::Function(patch_function)) => {
                let patch_function = self.checker.substitute_ref(patch_function, entry.function.args);
                Some(self.outside_function(patch_function, Space::Function)?)
            }
            _ => None,
        };
        Ok(verlan_ir::EntryPoint {
            name: entry.name.into(),
            stage: entry.stage,
            function,
            prologue: None,
            signature,
            patch_constants,
            annotations: self.module.functions[function].annotations.clone(),
            modes: Vec::new(),
            kept: Vec::new(),
            whole: Vec::new(),
            span: self.checker.span(entry.function.decl),
        })
    }

    /// `outputs` is where its `out` and `inout` arguments are.
    fn outside_function(&mut self, function: DeclRef<'a>, outputs: Space) -> Lowered<(FunctionId, StageSignature)> {
        let function = self.checker.implementation(function);
        let mut instance = Instance { function, params: Default::default() };
        let mut signature = StageSignature::default();
        for param in self.checker.signature(function.decl).params {
            let span = self.checker.span(param.decl.unwrap_or(function.decl));
            let source_type = self.checker.substitute(param.ty, function.args);
            let declared = param.decl.and_then(|decl| self.checker.variable(decl).order);
            let ty = self.at(span, |this| this.declared_type(source_type, declared))?;
            let annotations = match param.decl {
                Some(decl) => self.annotations_of(DeclRef { decl, ..function })?,
                None => Annotations::default(),
            };
            let role = self.role(param, source_type, &annotations);
            instance.params.push(match role {
                ParamRole::In | ParamRole::Uniform | ParamRole::InputPatch | ParamRole::OutputPatch => {
                    Passed::Value(ty)
                }
                ParamRole::Out | ParamRole::InOut => Passed::Address(self.module.types.pointer(ty, outputs)),
                _ => Passed::Address(self.module.types.pointer(ty, Space::Output)),
            });
            let order = self.matrix_order(source_type, declared);
            signature.params.push(StageParam { name: param.name.into(), ty, role, order, annotations, span });
        }
        Ok((self.instance(instance)?, signature))
    }

    fn role(&mut self, param: &Param<'a>, ty: Ty, annotations: &Annotations) -> ParamRole {
        match self.marker_of(ty).map_or("", |marker| marker.name) {
            "inputPatch" => ParamRole::InputPatch,
            "outputPatch" => ParamRole::OutputPatch,
            "meshVertices" => ParamRole::MeshVertices,
            "meshIndices" => ParamRole::MeshIndices,
            "meshPrimitives" => ParamRole::MeshPrimitives,
            _ if annotations.has(Attr::Vertices) => ParamRole::MeshVertices,
            _ if annotations.has(Attr::Indices) => ParamRole::MeshIndices,
            _ if annotations.has(Attr::Primitives) => ParamRole::MeshPrimitives,
            _ if annotations.has(Attr::Uniform) => ParamRole::Uniform,
            // As in slangc, a pointer that is itself a parameter comes from the host.
            _ if param.mode == Mode::In && matches!(self.checker.kind(ty), TyKind::Pointer(..)) => ParamRole::Uniform,
            _ => match param.mode {
                Mode::In | Mode::ConstRef => ParamRole::In,
                Mode::Out => ParamRole::Out,
                Mode::InOut | Mode::Ref => ParamRole::InOut,
            },
        }
    }
}
