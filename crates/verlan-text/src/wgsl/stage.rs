//! Entry points. Each input is a parameter, and the outputs are variables that are returned as one struct.

use verlan_base::{Scalar, Stage};
use verlan_ir::module::Decoration;
use verlan_ir::{EntryPoint, Global, GlobalId, Space, Type, TypeKind};

use super::{Wgsl, Writer};
use crate::dialect::{Dialect, Types};
use crate::expr::{Expr, joined};
use crate::resources::{builtin_name, decoration};

/// A scalar or vector that passes between stages.
struct Port {
    attributes: String,
    name: String,
    /// As WGSL has it.
    ty: Type,
    /// The indices that lead to it in its variable.
    path: Vec<u32>,
}

impl Writer<'_> {
    pub(super) fn write_entry(&mut self, entry: &EntryPoint, name: &str) {
        let head = match entry.stage {
            Stage::Vertex => "@vertex".into(),
            Stage::Fragment => "@fragment".into(),
            Stage::Compute => {
                format!("@compute @workgroup_size({})", joined(self.workgroup_size(entry).unwrap_or_default()))
            }
            other => return drop(self.inexpressible(format!("a {} shader", other.name()), Type::VOID)),
        };
        // The promises about depth are only hints.
        let is_harmless = |mode: &str| ["LocalSize", "Origin", "Depth"].iter().any(|start| mode.starts_with(start));
        for mode in entry.modes.iter().filter(|mode| !is_harmless(mode.name)) {
            self.inexpressible(format!("the execution mode `{}`", mode.name), Type::VOID);
        }
        self.refuse_shared_bindings(entry);
        self.write_callees(entry.function);
        self.begin_function(entry.function);
        let mut globals = [self.globals_named_by(entry.function), entry.kept.clone()].concat();
        globals.sort();
        globals.dedup();

        let (mut parameters, mut members, mut results) = (Vec::new(), String::new(), Vec::new());
        for global in globals {
            match self.pointer_to(global).space {
                Space::Input => parameters.extend(self.receive(global)),
                Space::Output => {
                    let variable = self.global(global);
                    self.variable(variable.text.clone(), variable.ty, None);
                    for port in self.ports(global) {
                        members += &format!("    {},\n", self.declare_port(&port));
                        let part =
                            port.path.iter().fold(variable.clone(), |it, &at| it.index(at, self.part_type(it.ty, 0)));
                        results.push(self.coerce(part, port.ty));
                    }
                }
                _ => {}
            }
        }
        if entry.stage == Stage::Vertex && !members.contains("@builtin(position)") {
            self.inexpressible("a vertex shader that gives no position", Type::VOID);
        }
        let mut result = String::new();
        if !results.is_empty() {
            let outputs = self.global_name(&format!("{name}_Outputs"));
            self.declare(format!("\nstruct {outputs}\n{{\n{members}}}"));
            self.body.outputs = Some(Expr::call(&outputs, results, Type::VOID));
            result = format!(" -> {outputs}");
        }

        let prologue = std::mem::take(&mut self.body.text);
        self.write_region(self.function().body);
        let body = std::mem::replace(&mut self.body.text, prologue);
        self.fill_copies(&mut parameters);
        self.body.text += &body;
        let parameters: Vec<String> = parameters.iter().map(|port| self.declare_port(port)).collect();
        let parameters =
            if parameters.len() > 1 { format!("\n    {}", parameters.join(",\n    ")) } else { joined(parameters) };
        self.close_function(&format!("{head}\nfn {name}({parameters}){result}"));
    }

    fn declare_port(&mut self, port: &Port) -> String {
        format!("{} {}", port.attributes, Wgsl::declaration(self, &port.name, port.ty))
    }

    /// The parameters for an input. If it is not one itself, it is put together from them.
    fn receive(&mut self, global: GlobalId) -> Vec<Port> {
        let (variable, mut ports) = (self.global(global), self.ports(global));
        if !matches!(&ports[..], [only] if only.ty == variable.ty) {
            ports.iter_mut().for_each(|port| port.name = self.names.local(&port.name, Wgsl::is_reserved));
            let value = self.assemble(variable.ty, &mut ports.iter());
            self.define(variable.text, &value);
        }
        ports
    }

    fn assemble<'p>(&mut self, ty: Type, ports: &mut impl Iterator<Item = &'p Port>) -> Expr {
        if let TypeKind::Array(..) | TypeKind::Matrix { .. } = self.module.types[ty] {
            let count = self.module.types.part_count(ty).unwrap_or(0);
            let parts = (0..count).map(|_| self.assemble(self.part_type(ty, 0), ports)).collect();
            return self.construct(ty, parts);
        }
        match ports.next() {
            Some(port) => self.coerce(Expr::atom(&port.name, port.ty), ty),
            None => Wgsl::zero(self, ty),
        }
    }

    fn ports(&mut self, id: GlobalId) -> Vec<Port> {
        let (global, variable, space) = (&self.module.globals[id], self.global(id), self.pointer_to(id).space);
        let (mut leaf, mut paths) = (variable.ty, vec![Vec::new()]);
        while let TypeKind::Array(..) | TypeKind::Matrix { .. } = self.module.types[leaf] {
            let count = self.module.types.part_count(leaf).unwrap_or(0);
            paths = paths.iter().flat_map(|path| (0..count).map(|index| [&path[..], &[index]].concat())).collect();
            leaf = self.part_type(leaf, 0);
        }
        let outer = std::mem::replace(&mut self.span, global.span);
        let ports = match builtin_name(global) {
            Some(name) => self.builtin_port(global, name, variable, paths.swap_remove(0), space).into_iter().collect(),
            None => {
                let first = decoration!(global, Location).copied().unwrap_or(0);
                let rest = self.varying_attributes(global, leaf, space);
                let port = |(path, location): (Vec<u32>, u32)| Port {
                    attributes: format!("@location({location}){rest}"),
                    name: path.iter().fold(variable.text.clone(), |name, index| format!("{name}_{index}")),
                    ty: leaf,
                    path,
                };
                paths.into_iter().zip(first..).map(port).collect()
            }
        };
        self.span = outer;
        ports
    }

    fn builtin_port(
        &mut self,
        global: &Global,
        name: &str,
        variable: Expr,
        path: Vec<u32>,
        space: Space,
    ) -> Option<Port> {
        let (builtin, ty, path) = match self.builtin_form(name) {
            Some((builtin, ty)) => (builtin, ty, path),
            None if name == "ClipDistance" && space == Space::Output => {
                self.enable("clip_distances");
                ("clip_distances", variable.ty, Vec::new())
            }
            None => {
                self.inexpressible(format!("the built-in `{name}`"), Type::VOID);
                return None;
            }
        };
        let invariant = if global.decorations.contains(&Decoration::Invariant) { " @invariant" } else { "" };
        Some(Port { attributes: format!("@builtin({builtin}){invariant}"), name: variable.text, ty, path })
    }

    fn varying_attributes(&mut self, global: &Global, leaf: Type, space: Space) -> String {
        let has = |decoration| global.decorations.contains(&decoration);
        if decoration!(global, Component).is_some() || has(Decoration::PerVertex) || has(Decoration::PerPrimitive) {
            self.inexpressible("the way that this value passes between stages", Type::VOID);
        }
        if let Some(index) = decoration!(global, Index) {
            self.enable("dual_source_blending");
            return format!(" @blend_src({index})");
        }
        let kind = if has(Decoration::NoPerspective) { "linear" } else { "perspective" };
        match (self.stage, space) {
            (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output) => String::new(),
            _ if has(Decoration::Flat) || !self.shape(leaf).0.is_float() => " @interpolate(flat)".into(),
            _ if has(Decoration::Sample) => format!(" @interpolate({kind}, sample)"),
            _ if has(Decoration::Centroid) => format!(" @interpolate({kind}, centroid)"),
            _ if has(Decoration::NoPerspective) => " @interpolate(linear)".into(),
            _ => String::new(),
        }
    }

    /// WGSL's name and type for a built-in, from its SPIR-V name.
    pub(super) fn builtin_form(&mut self, name: &str) -> Option<(&'static str, Type)> {
        use Scalar::{Bool, F32, U32};
        let (builtin, scalar, count, extension) = match name {
            "Position" | "FragCoord" => ("position", F32, 4, None),
            "VertexIndex" => ("vertex_index", U32, 1, None),
            "InstanceIndex" => ("instance_index", U32, 1, None),
            "FrontFacing" => ("front_facing", Bool, 1, None),
            "FragDepth" => ("frag_depth", F32, 1, None),
            "SampleId" => ("sample_index", U32, 1, None),
            "SampleMask" => ("sample_mask", U32, 1, None),
            "PrimitiveId" => ("primitive_index", U32, 1, Some("primitive_index")),
            "GlobalInvocationId" => ("global_invocation_id", U32, 3, None),
            "LocalInvocationId" => ("local_invocation_id", U32, 3, None),
            "LocalInvocationIndex" => ("local_invocation_index", U32, 1, None),
            "WorkgroupId" => ("workgroup_id", U32, 3, None),
            "NumWorkgroups" => ("num_workgroups", U32, 3, None),
            "SubgroupSize" => ("subgroup_size", U32, 1, Some("subgroups")),
            "SubgroupLocalInvocationId" => ("subgroup_invocation_id", U32, 1, Some("subgroups")),
            "SubgroupId" => ("subgroup_id", U32, 1, Some("subgroups")),
            "NumSubgroups" => ("num_subgroups", U32, 1, Some("subgroups")),
            _ => return None,
        };
        self.dialect.extensions.extend(extension);
        Some((builtin, self.vector(scalar, count)))
    }

    /// A built-in that any function may read.
    pub(super) fn copy_of_builtin(&mut self, name: &str) -> Option<Expr> {
        let (builtin, ty) = self.builtin_form(name)?;
        if !self.dialect.copies.contains_key(builtin) {
            let name = self.global_name(&format!("current_{builtin}"));
            let declaration = Wgsl::declaration(self, &name, ty);
            self.declare(format!("var<private> {declaration};"));
            self.dialect.copies.insert(builtin, Expr::atom(name, ty));
        }
        self.dialect.copies.get(builtin).cloned()
    }

    /// Assigns the copies of built-ins that this entry point's code reads.
    fn fill_copies(&mut self, parameters: &mut Vec<Port>) {
        for (builtin, copy) in self.dialect.copies.clone() {
            if self.stage == Stage::Vertex && builtin.contains("group") {
                continue;
            }
            let attributes = format!("@builtin({builtin})");
            let known = parameters.iter().position(|port| port.attributes == attributes).unwrap_or_else(|| {
                let name = self.names.local(builtin, Wgsl::is_reserved);
                parameters.push(Port { attributes, name, ty: copy.ty, path: Vec::new() });
                parameters.len() - 1
            });
            self.line(format!("{copy} = {};", parameters[known].name));
        }
    }
}
