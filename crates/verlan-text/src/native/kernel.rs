//! Global variables, and the functions that the host calls. These follow slangc's conventions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use verlan_base::{Scalar, Stage};
use verlan_ir::{EntryPoint, GlobalId, Op, Space, Type};

use super::{Native, Writer};
use crate::dialect::{Dialect, Types};
use crate::expr::{Expr, joined, words};
use crate::resources::builtin_name;

const CPU_HEADERS: [(&str, &str); 9] = [
    ("VERLAN_MATH", "cmath"),
    ("", "cstddef"),
    ("", "cstdint"),
    ("printf", "cstdio"),
    ("memcpy", "cstring"),
    ("std::atomic", "atomic"),
    ("std::mutex", "condition_variable"),
    ("std::thread", "thread"),
    ("std::vector", "vector"),
];

#[derive(Default)]
pub struct Kernel {
    /// The members of an invocation, and those of a workgroup on the CPU.
    private: String,
    shared: String,
    /// The members that hold built-ins, by their SPIR-V names.
    builtins: BTreeMap<&'static str, Expr>,
    /// What names each shader parameter.
    parameters: BTreeMap<GlobalId, Expr>,
    has_globals: bool,
    /// The private variables that something may write, once that is known.
    written: Option<BTreeSet<GlobalId>>,
    entries: Vec<Entry>,
    /// Whether invocations wait for each other.
    pub has_barrier: bool,
}

struct Entry {
    exported: String,
    method: String,
    size: Vec<String>,
    /// The struct of its uniform parameters, the member that points to it, and each one's declaration and name.
    uniforms: Option<(String, String, Members)>,
}

type Members = Vec<(String, String)>;

impl Writer<'_> {
    pub(super) fn declare_global(&mut self, id: GlobalId) -> Expr {
        let (global, pointer) = (&self.module.globals[id], self.pointer_to(id));
        let ty = pointer.pointee;
        if let Some(function) = global.derivation {
            return self.derived_constant(function, |declaration, value| format!("constexpr {declaration} = {value};"));
        }
        if let Some(name) = builtin_name(global) {
            return self.builtin(name).unwrap_or_else(|| self.inexpressible(format!("the built-in `{name}`"), ty));
        }
        if pointer.space == Space::Parameter {
            let known = self.dialect.kernel.parameters.get(&id).cloned();
            return known.unwrap_or_else(|| self.inexpressible("a descriptor heap", ty));
        }
        let name = self.global_name(&global.name);
        let (declaration, initializer) = (Native::declaration(self, &name, ty), self.initializer(id));
        // A constant of the file must need no code to compute it.
        let is_literal = !initializer.is_empty() && !initializer.contains("half(") && !initializer.contains(">(");
        match pointer.space {
            Space::Specialization if is_literal => self.declare(format!("constexpr {declaration}{initializer};")),
            Space::Private if is_literal && !self.is_written(id) => {
                self.declare(format!(
                    "{}const {declaration}{initializer};",
                    if self.is_cuda() { "__device__ " } else { "" }
                ));
            }
            Space::Private | Space::Specialization => {
                _ = writeln!(self.dialect.kernel.private, "{declaration}{initializer};")
            }
            Space::Workgroup if self.is_cuda() => self.declare(format!("__shared__ {declaration};")),
            Space::Workgroup => {
                _ = writeln!(self.dialect.kernel.shared, "    {declaration};");
                return Expr::atom(format!("workgroup->{name}"), ty);
            }
            _ if self.stage != Stage::Compute => {}
            _ => return self.inexpressible("this storage class", ty),
        }
        Expr::atom(name, ty)
    }

    fn is_written(&mut self, global: GlobalId) -> bool {
        let module = self.module;
        let written = self.dialect.kernel.written.get_or_insert_with(|| {
            let mut written = BTreeSet::new();
            for function in module.reachable().into_iter().map(|id| &module.functions[id]) {
                let may_write = |&inst: &_| !matches!(function.insts[inst].op, Op::Load | Op::Field(_) | Op::Element);
                let operands = function.walk().filter(may_write).flat_map(|inst| function.operands(inst));
                written.extend(operands.filter_map(|&operand| module.as_global(function.root_of(operand))));
            }
            written
        });
        written.contains(&global)
    }

    pub(super) fn builtin(&mut self, name: &str) -> Option<Expr> {
        let (key, member, count) = match name {
            "GlobalInvocationId" => ("GlobalInvocationId", "dispatch_thread_id", 3),
            "LocalInvocationId" => ("LocalInvocationId", "group_thread_id", 3),
            "WorkgroupId" => ("WorkgroupId", "group_id", 3),
            "LocalInvocationIndex" => ("LocalInvocationIndex", "group_index", 1),
            "NumWorkgroups" if self.is_cuda() => ("NumWorkgroups", "group_count", 3),
            "SubgroupSize" if self.is_cuda() => return Some(self.splat(Type::U32, 32)),
            "SubgroupLocalInvocationId" if self.is_cuda() => return Some(Expr::postfix("lane_index()", Type::U32)),
            "SubgroupId" if self.is_cuda() => return Some(Expr::postfix("(thread_index() / 32u)", Type::U32)),
            "NumSubgroups" if self.is_cuda() => return Some(Expr::postfix("wave_count()", Type::U32)),
            _ => return self.lane_mask(name).filter(|_| self.is_cuda()),
        };
        if !self.dialect.kernel.builtins.contains_key(key) {
            let member = Expr::atom(self.global_name(member), self.vector(Scalar::U32, count));
            let declaration = Native::declaration(self, &member.text, member.ty);
            _ = writeln!(self.dialect.kernel.private, "{declaration};");
            self.dialect.kernel.builtins.insert(key, member);
        }
        self.dialect.kernel.builtins.get(key).cloned()
    }

    /// The shader parameters that an entry point declares, or with `None` those that none does.
    fn parameters_of(&self, owner: Option<&EntryPoint>) -> Vec<GlobalId> {
        let is_own = |&id: &GlobalId| {
            let global = &self.module.globals[id];
            let declares = |entry: &EntryPoint| {
                entry.signature.params.iter().any(|it| (it.span, &it.name) == (global.span, &global.name))
            };
            self.pointer_to(id).space == Space::Parameter
                && !matches!(&*global.name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
                && owner.map_or_else(|| !self.module.entry_points.iter().any(declares), declares)
        };
        self.module.globals.ids().filter(is_own).collect()
    }

    /// Declares a struct of parameters, whose members are reached by `path`. Gives their declarations and names.
    fn declare_parameters(&mut self, struct_name: &str, path: &str, globals: Vec<GlobalId>) -> Vec<(String, String)> {
        let mut members = Vec::new();
        for id in globals {
            let (global, ty) = (&self.module.globals[id], self.pointer_to(id).pointee);
            self.span = global.span;
            let name = self.global_name(&global.name);
            self.dialect.kernel.parameters.insert(id, Expr::atom(format!("{path}{name}"), ty));
            if self.has_data(ty) {
                members.push((Native::declaration(self, &name, ty), name));
            }
        }
        if !members.is_empty() {
            let lines: String = members.iter().map(|member| format!("    {};\n", member.0)).collect();
            self.declare(format!("\nstruct {struct_name}\n{{\n{lines}}};\n"));
        }
        members
    }

    pub(super) fn write_entry(&mut self, entry: &EntryPoint, name: &str) {
        if entry.stage != Stage::Compute {
            self.inexpressible(format!("a {} shader", entry.stage.name()), Type::VOID);
            return;
        }
        if self.dialect.kernel.entries.is_empty() {
            let path = if self.is_cuda() { "SLANG_globalParams." } else { "globals->" };
            self.dialect.kernel.has_globals =
                !self.declare_parameters("GlobalParams", path, self.parameters_of(None)).is_empty();
        }
        let (struct_name, pointer) = (self.global_name(&format!("{name}_Params")), self.global_name("params"));
        let members = self.declare_parameters(&struct_name, &format!("{pointer}->"), self.parameters_of(Some(entry)));
        if !members.is_empty() {
            _ = writeln!(self.dialect.kernel.private, "{struct_name}* {pointer};");
        }
        self.write_callees(entry.function);
        self.begin_function(entry.function);
        let signature = Native::signature(self, name, &[], Type::VOID);
        self.end_function(&signature);
        let entry = Entry {
            exported: Native::exported_name(&entry.name, name).into(),
            method: name.into(),
            size: self.workgroup_size(entry).unwrap_or_default(),
            uniforms: (!members.is_empty()).then_some((struct_name, pointer, members)),
        };
        self.dialect.kernel.entries.push(entry);
    }

    pub(super) fn file(&mut self) -> String {
        while let Some(id) = self.dialect.undefined.pop() {
            self.define_struct(id);
        }
        let kernel = &self.dialect.kernel;
        let mut state = String::new();
        match (kernel.has_globals, self.is_cuda()) {
            (true, true) => self.declarations += "extern \"C\" { __constant__ GlobalParams SLANG_globalParams; }\n",
            (true, false) => state += "GlobalParams* globals;\n",
            _ => {}
        }
        if !self.is_cuda() && kernel.is_cooperative() {
            let barrier = if kernel.has_barrier { "    GroupBarrier barrier;\n" } else { "" };
            _ = writeln!(self.declarations, "\nstruct Workgroup\n{{\n{}{barrier}}};", kernel.shared);
            state += "Workgroup* workgroup;\n";
        }
        let members = state + &kernel.private + &self.functions;
        let members: String = members.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
        let exports: String = kernel
            .entries
            .iter()
            .map(|it| if self.is_cuda() { kernel.cuda_entry(it) } else { kernel.cpu_entry(it) })
            .collect();
        let helpers = self.helpers(&exports);
        let body = format!("{helpers}{}\nstruct Invocation\n{{\n{members}}};\n", self.declarations);
        if self.is_cuda() {
            return format!(
                "{}{}\nnamespace shader {{\n\n{body}{exports}\n}}\n",
                self.preludes(),
                include_str!("cuda_head.h")
            );
        }
        let headers = CPU_HEADERS.iter().filter(|header| body.contains(header.0) || exports.contains(header.0));
        let headers: String = headers.map(|header| format!("#include <{}>\n", header.1)).collect();
        let has_textures = words(&body).any(|word| matches!(word, "ITexture" | "IRWTexture" | "SamplerState"));
        let head =
            [include_str!("cpu_head.h"), if has_textures { include_str!("cpu_textures.h") } else { "" }].concat();
        format!(
            "{headers}{}\n{head}\nnamespace shader {{\nnamespace {{\n\n{body}\n}}\n{exports}\n}}\n",
            self.preludes()
        )
    }
}

impl Kernel {
    fn is_cooperative(&self) -> bool {
        self.has_barrier || !self.shared.is_empty()
    }

    /// The lines that fill an invocation's built-ins, from the names of three vectors.
    fn fill_builtins(&self, group: &str, thread: &str, size: &[String]) -> String {
        let each = |spell: &dyn Fn(&str, &str) -> String| {
            format!("{{{}}}", joined(["x", "y", "z"].iter().zip(size).map(|(axis, size)| spell(axis, size))))
        };
        let fill = |(&name, member): (&&str, &Expr)| {
            let value = match name {
                "GlobalInvocationId" => each(&|axis, size| format!("{group}.{axis} * {size} + {thread}.{axis}")),
                "LocalInvocationId" => each(&|axis, _| format!("{thread}.{axis}")),
                "WorkgroupId" => each(&|axis, _| format!("{group}.{axis}")),
                "NumWorkgroups" => each(&|axis, _| format!("gridDim.{axis}")),
                _ => format!("({thread}.z * {} + {thread}.y) * {} + {thread}.x", size[1], size[0]),
            };
            format!("    invocation.{member} = {value};\n")
        };
        self.builtins.iter().map(fill).collect()
    }

    fn cuda_entry(&self, entry: &Entry) -> String {
        let (mut parameters, mut setup) = (String::new(), String::new());
        if let Some((struct_name, pointer, members)) = &entry.uniforms {
            parameters = joined(members.iter().map(|member| &member.0));
            let values = joined(members.iter().map(|member| &member.1));
            setup = format!("    {struct_name} {pointer} = {{{values}}};\n    invocation.{pointer} = &{pointer};\n");
        }
        let builtins =
            self.fill_builtins("blockIdx", "threadIdx", &["x", "y", "z"].map(|axis| format!("blockDim.{axis}")));
        let Entry { exported, method, size, .. } = entry;
        format!(
            "\n// [numthreads({})]\nextern \"C\" __global__ void {exported}({parameters})\n{{\n    Invocation invocation;\n\
             {setup}{builtins}    invocation.{method}();\n}}\n",
            joined(size)
        )
    }

    fn cpu_entry(&self, entry: &Entry) -> String {
        let Entry { exported, method, size, .. } = entry;
        let (width, height, count) = (&size[0], &size[1], size.join(" * "));
        let mut setup = self.fill_builtins("input->groupID", "input->groupThreadID", size);
        if self.has_globals {
            setup += "    invocation.globals = static_cast<GlobalParams*>(globalParams);\n";
        }
        if let Some((struct_name, pointer, _)) = &entry.uniforms {
            setup += &format!("    invocation.{pointer} = static_cast<{struct_name}*>(entryPointParams);\n");
        }
        let (rest, passed) = ("void* entryPointParams, void* globalParams", "entryPointParams, globalParams");
        // One invocation cannot run alone if it shares memory with others.
        let (linkage, parameter, argument, storage) = match self.is_cooperative() {
            true => {
                setup += "    invocation.workgroup = workgroup;\n";
                ("static", ", Workgroup* workgroup", ", &workgroup", "    Workgroup workgroup;\n")
            }
            false => ("VERLAN_EXPORT", "", "", ""),
        };
        let run = match self.has_barrier {
            true => format!("    workgroup.barrier.run({count}, invoke);\n"),
            false => {
                format!("    for (uint32_t index = 0; index < uint32_t({count}); index++)\n        invoke(index);\n")
            }
        };
        format!(
            "
{linkage} void {exported}_Thread(ComputeThreadVaryingInput* input, {rest}{parameter})
{{
    Invocation invocation;
{setup}    invocation.{method}();
}}

VERLAN_EXPORT void {exported}_Group(ComputeVaryingInput* input, {rest})
{{
{storage}    auto invoke = [&](uint32_t index) {{
        ComputeThreadVaryingInput thread = {{input->startGroupID, {{index % {width}, index / {width} % {height}, index / {width} / {height}}}}};
        {exported}_Thread(&thread, {passed}{argument});
    }};
{run}}}

VERLAN_EXPORT void {exported}(ComputeVaryingInput* input, {rest})
{{
    ComputeVaryingInput group = *input;
    auto& at = group.startGroupID;
    for (at.z = input->startGroupID.z; at.z < input->endGroupID.z; at.z++)
        for (at.y = input->startGroupID.y; at.y < input->endGroupID.y; at.y++)
            for (at.x = input->startGroupID.x; at.x < input->endGroupID.x; at.x++)
                {exported}_Group(&group, {passed});
}}
"
        )
    }
}
