//! The document that `slangc -reflection-json` writes.

use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};
use verlan_base::options::Slot;
use verlan_base::{Attr, Options, Stage};
use verlan_ir::layout::Layouts;
use verlan_ir::module::{Decoration, ModeOperand, ParamRole, StageParam};
use verlan_ir::types::MemoryLayout;
use verlan_ir::{Annotations, EntryPoint, GlobalId, Module, Space, TypeKind};

use super::types::{Describer, Home, binding, bindings_of, payload_size, set_if, with_bindings, with_user_attributes};

use super::varyings::Run;
use crate::Parameters;
use crate::binding::tree::{Binding, NodeId};
use crate::binding::usage::{Kind, Usage};
use crate::binding::{Parameter, Scope, pointee_of, shifted, space_of};
use crate::place::used_globals;
use crate::stage::signature::Varying;

use crate::stage::{Connected, Port};
use crate::target::binding_options;

/// The parameters and entry points of a module that has been placed.
pub fn reflection_json(module: &Module, parameters: &Parameters, options: &Options) -> String {
    let Parameters { bindings, stages } = parameters;
    let options = &*binding_options(options);
    let mut describer =
        Describer { module, nodes: &bindings.nodes, layouts: Layouts::new(options.convention), options };
    let scope = &bindings.globals;
    let describe =
        |parameter: &Parameter| (parameter.global, Some(parameter.node), describer.parameter(scope, parameter));
    let mut globals: Vec<_> = scope.parameters.iter().map(describe).collect();
    globals.extend(module.globals.ids().filter_map(|global| Some((global, None, describer.constant(global)?))));
    globals.sort_by_key(|&(global, ..)| global);

    let mut entries = Vec::new();
    for ((entry, stage), scope) in module.entry_points.iter().zip(stages).zip(&bindings.entries) {
        let mut described = describer.entry_point(entry, stage, scope);
        let used = used_slots(module, entry);
        let uses = globals.iter().map(|(_, node, parameter)| {
            let mut own: Vec<Json> = parameter.get("bindings").and_then(Json::as_array).cloned().unwrap_or_default();
            own.extend(parameter.get("binding").cloned());
            if let Some(node) = *node {
                let is_used = u8::from(describer.is_used(node, &used));
                own.iter_mut()
                    .filter(|binding| binding["kind"] != "uniform")
                    .for_each(|it| it["used"] = is_used.into());
            }
            with_bindings(json!({ "name": parameter["name"] }), own)
        });
        described["bindings"] = uses.collect();
        entries.push(described);
    }
    let globals: Json = globals.into_iter().map(|(.., described)| described).collect();
    format!(
        "{:#}\n",
        json!({ "parameters": globals, "entryPoints": entries, "bindlessSpaceIndex": bindings.bindless_set })
    )
}

/// The bindings that an entry point uses; `None` stands for the push constants or the shader record.
fn used_slots(module: &Module, entry: &EntryPoint) -> FxHashSet<Option<Slot>> {
    let slot_of = |global: GlobalId| match space_of(module, global) {
        Space::PushConstant | Space::ShaderRecord => Some(None),
        _ => module.globals[global].decorations.iter().find_map(|decoration| match *decoration {
            Decoration::Binding(slot) => Some(Some(slot)),
            _ => None,
        }),
    };
    used_globals(module, entry.function).into_iter().filter_map(slot_of).collect()
}

impl Describer<'_> {
    fn is_used(&self, node: NodeId, used: &FxHashSet<Option<Slot>>) -> bool {
        let node = &self.nodes[node];
        let is_own_used = node.descriptor().is_some_and(|descriptor| match descriptor.binding {
            Some(Binding::At(slot)) => used.contains(&Some(slot)),
            _ => descriptor.kind.is_some() && used.contains(&None),
        });
        is_own_used || node.children().iter().any(|&child| self.is_used(child, used))
    }

    fn parameter(&mut self, scope: &Scope, parameter: &Parameter) -> Json {
        let (module, node) = (self.module, &self.nodes[parameter.node]);
        let declared = &node.declared;
        let mut start = parameter.start;
        Kind::ALL.into_iter().for_each(|kind| start[kind] = shifted(self.options, kind.class(), start[kind]));
        // slangc repeats a written binding even where there is no descriptor.
        let mut size = node.size;
        if size[Kind::ShaderRecord] > 0
            && [Attr::VkBinding, Attr::Register].iter().any(|&it| declared.annotations.has(it))
        {
            size[Kind::Binding] = size[Kind::Binding].max(1);
        }
        let mut bindings = bindings_of(size, start);

        let block = scope.block.map(|block| &self.nodes[block]).zip(parameter.field);
        let placement = block.and_then(|(block, field)| {
            let TypeKind::Struct(id) = module.types[block.declared.ty] else { return None };
            let rules = block.descriptor()?.layout?.rules;
            let offset = self.layouts.of_struct(module, id, rules).offsets[field as usize];
            Some((MemoryLayout { rules, order: declared.order }, offset))
        });
        let (layout, offset) = placement.unzip();
        bindings.extend(self.uniform(declared.ty, layout, offset.unwrap_or(0)));

        let is_wrapped = node.is_wrapped(module);
        let home = Home::Parameter { node: Some(parameter.node), layout, shift: Usage::default() };
        let home = if is_wrapped { Home::Nowhere } else { home };
        let mut described = self.variable(&declared.name, declared.ty, &declared.annotations, home, bindings);
        if is_wrapped {
            described["type"] = self.group("constantBuffer", declared.ty, Some(node));
        } else if declared.is_transparent {
            // The struct of a `cbuffer` has no name in the source.
            for element in ["/type/elementType", "/type/elementVarLayout/type"] {
                described.pointer_mut(element).and_then(Json::as_object_mut).map(|element| element.remove("name"));
            }
        }
        described
    }

    fn constant(&mut self, id: GlobalId) -> Option<Json> {
        let global = &self.module.globals[id];
        let number = global.decorations.iter().find_map(|decoration| match *decoration {
            Decoration::SpecializationId(number) => Some(number),
            _ => None,
        })?;
        let bindings = vec![binding("specializationConstant", 0, number, 1)];
        Some(self.variable(&global.name, pointee_of(self.module, id), &global.annotations, Home::Nowhere, bindings))
    }

    fn entry_point(&mut self, entry: &EntryPoint, stage: &Connected, scope: &Scope) -> Json {
        let params = entry.signature.params.iter().zip(&stage.main.ports);
        let parameters: Json = params.map(|(param, port)| self.port(param, port, stage, scope)).collect();
        let mut described = json!({ "name": stage.name, "parameters": parameters });
        set_if(&mut described, "stage", !entry.stage.is_ray_tracing(), entry.stage.name());
        if let Some(size) = entry.modes.iter().find(|mode| mode.name == "LocalSize" && entry.stage == Stage::Compute) {
            // slangc gives zero for a specialisation constant.
            let extent = |operand: &ModeOperand| if let ModeOperand::Literal(extent) = *operand { extent } else { 0 };
            described["threadGroupSize"] = size.operands.iter().map(extent).collect();
        }
        let mut leaves = stage.leaves.items().iter();
        let is_per_sample =
            leaves.any(|leaf| leaf.has_semantic("SV_SAMPLEINDEX") || leaf.source.annotations.has(Attr::Sample));
        set_if(&mut described, "usesAnySampleRateInput", is_per_sample && entry.stage == Stage::Fragment, true);
        if let Some(result) = &stage.main.result {
            let bindings = Vec::from_iter(Run::of(result, stage).map(|run| run.of_parameter(stage)));
            let mut result = self.variable(
                "",
                result.ty,
                &Annotations::default(),
                Home::Varying { varying: result, stage },
                bindings,
            );
            result.as_object_mut().map(|result| result.remove("name"));
            described["result"] = result;
        }
        with_user_attributes(described, &entry.annotations)
    }

    fn port(&mut self, param: &StageParam, port: &Port, stage: &Connected, scope: &Scope) -> Json {
        let varyings: Vec<&Varying> = match port {
            Port::Varying { input, output } => input.iter().chain(output).collect(),
            Port::Vertices(varying)
            | Port::Stream { vertex: varying, .. }
            | Port::MeshArray { element: varying, .. } => {
                vec![varying]
            }
            Port::Uniform(global) => {
                let parameter = scope.parameters.iter().find(|parameter| parameter.global == *global);
                return parameter.map_or(Json::Null, |parameter| self.parameter(scope, parameter));
            }
            Port::Memory(global) | Port::Field(global, _) => {
                return self.payload(param, space_of(self.module, *global));
            }
            Port::Invalid => Vec::new(),
        };
        let bindings =
            varyings.iter().filter_map(|varying| Some(Run::of(varying, stage)?.of_parameter(stage))).collect();
        let home = varyings.first().map_or(Home::Nowhere, |&varying| Home::Varying { varying, stage });
        let mut described = self.variable(&param.name, param.ty, &param.annotations, home, bindings);
        // slangc does not describe patches or a mesh shader's arrays.
        let is_opaque = matches!(port, Port::MeshArray { .. })
            || matches!(param.role, ParamRole::InputPatch | ParamRole::OutputPatch);
        set_if(&mut described, "type", is_opaque, json!({ "kind": "None" }));
        described
    }

    fn payload(&mut self, param: &StageParam, space: Space) -> Json {
        let kind = match space {
            Space::HitAttribute => "hitAttributes",
            Space::IncomingRayPayload => "rayPayload",
            Space::IncomingCallableData => "callablePayload",
            Space::TaskPayload => "varyingInput",
            _ => return self.variable(&param.name, param.ty, &param.annotations, Home::Nowhere, Vec::new()),
        };
        let count = payload_size(self.module, param.ty, param.order);
        let bindings = Vec::from_iter((count > 0).then(|| binding(kind, 0, 0, count)));
        self.variable(&param.name, param.ty, &param.annotations, Home::Payload(kind), bindings)
    }
}
