//! Wraps each entry point in a function with no parameters, which reads and writes the stage's variables.

mod locations;
mod modes;
mod payloads;
mod ports;
mod queries;
pub mod signature;
mod system;
mod transfer;
mod variables;
mod whole;
mod wrapper;

use verlan_base::options::{Convention, Target};
use verlan_base::{Attr, Code, Diagnostics, Number, Options, Scalar, Stage};
use verlan_ir::module::{ParamRole, StageParam, StageSignature};
use verlan_ir::{Annotations, EntryPoint, FunctionId, GlobalId, Module, Type, Value};

use crate::codes;
use crate::target::is_vulkan;
pub use locations::repeats;
pub use modes::workgroup_size;
pub use ports::Port;
use signature::{Leaf, Leaves, Rate, Side, Source, Splitter, Varying};
use system::{Meaning, Place};
pub use transfer::Transfer;

/// An entry point's link to the stages around it.
#[derive(Debug)]
pub struct Connected {
    /// In the source, whatever the module calls it.
    pub name: Box<str>,
    pub stage: Stage,
    pub leaves: Leaves,
    pub main: Call,
    pub patch_constants: Option<Call>,
    /// The index of a hull shader's control point.
    invocation: Option<Varying>,
    pub uniforms: Vec<GlobalId>,
    /// For the globals that are marked `in` or `out`.
    global_ports: Vec<(GlobalId, Port)>,
}

/// A function of the source that the wrapper calls.
#[derive(Debug)]
pub struct Call {
    pub function: FunctionId,
    pub ports: Vec<Port>,
    pub result: Option<Varying>,
}

impl Connected {
    pub fn transfer<'a>(&'a self, options: &'a Options) -> Transfer<'a> {
        Transfer { leaves: &self.leaves, stage: self.stage, options }
    }
}

pub fn uint(module: &mut Module, value: u32) -> Value {
    module.constants.number(Number::from_int(Scalar::U32, value.into())).into()
}

/// DXC gives an interlock to a fragment shader that names an ordered view, even in code that has no effect.
pub fn mark_ordered(module: &mut Module, options: &Options) {
    use verlan_ir::{TypeKind, types::Access};
    let is_ordered = |module: &Module, global| match module.types
        [module.types.innermost(crate::binding::pointee_of(module, global))]
    {
        TypeKind::Texture(texture) => texture.access == Access::RasterizerOrdered,
        TypeKind::Buffer(buffer) => buffer.access == Access::RasterizerOrdered,
        _ => false,
    };
    if options.convention != Convention::Dxc || !module.globals.ids().any(|global| is_ordered(module, global)) {
        return;
    }
    for index in 0..module.entry_points.len() {
        let EntryPoint { function, span, .. } = module.entry_points[index];
        if crate::place::used_globals(module, function).into_iter().any(|global| is_ordered(module, global)) {
            let mark = verlan_ir::Annotation { attr: Attr::RasterizerOrdered, args: Vec::new(), span };
            module.entry_points[index].annotations.0.push(mark);
        }
    }
}

pub fn connect(
    module: &mut Module,
    declared: &[GlobalId],
    options: &Options,
    diagnostics: &Diagnostics,
) -> Vec<Connected> {
    let globals = ports::global_varyings(module, declared);
    let mut entries = std::mem::take(&mut module.entry_points);
    let connected =
        entries.iter_mut().map(|entry| connect_entry(module, entry, &globals, options, diagnostics)).collect();
    if let ([entry], Convention::Slangc) = (&mut entries[..], options.convention) {
        let is_renamed = options.entry_points.iter().any(|request| request.rename.is_some());
        if is_vulkan(options.target) && !options.stages.keep_entry_name && !is_renamed {
            entry.name = "main".into();
        }
    }
    module.entry_points = entries;
    if !diagnostics.has_errors() {
        queries::answer(module, diagnostics);
    }
    connected
}

fn connect_entry(
    module: &mut Module,
    entry: &mut EntryPoint,
    globals: &[(GlobalId, StageParam)],
    options: &Options,
    diagnostics: &Diagnostics,
) -> Connected {
    let (stage, errors) = (entry.stage, diagnostics.error_count());
    let mut splitter = Splitter { leaves: Leaves::default(), stage, stream: 0, options, diagnostics };
    let points = entry.annotations.find(Attr::OutputControlPoints).and_then(|count| u32::try_from(count.int(0)?).ok());
    let result_rate = if stage == Stage::Hull { Rate::Vertices(points.unwrap_or(1)) } else { Rate::Invocation };
    let global_ports = globals.iter().map(|(id, param)| (*id, splitter.port(module, param, None))).collect();
    let main = call(module, &mut splitter, entry.function, &entry.signature, &entry.annotations, result_rate, None);
    let patch_source = entry.patch_constants.take().filter(|_| stage == Stage::Hull);
    let patch_constants = patch_source.as_ref().map(|&(function, ref signature)| {
        let annotations = module.functions[function].annotations.clone();
        call(module, &mut splitter, function, signature, &annotations, Rate::Patch, Some(&main))
    });
    let invocation = match Place::new(stage, Side::Input, Rate::Invocation).builtin("InvocationId") {
        Meaning::Builtin(system) if stage == Stage::Hull => {
            let (order, annotations) = Default::default();
            let source = Source { name: "invocation".into(), ty: Type::U32, order, annotations, span: entry.span };
            Some(splitter.fixed(module, source, Side::Input, Rate::Invocation, system))
        }
        _ => None,
    };
    if stage == Stage::Hull && patch_constants.is_none() && options.convention == Convention::Dxc {
        diagnostics.error(codes::INCOMPLETE_ENTRY_POINT, entry.span, "a hull shader needs `[patchconstantfunc]`");
    }

    let mut leaves = splitter.leaves;
    for side in [Side::Input, Side::Output] {
        locations::assign(module, &mut leaves, stage, side, options, diagnostics);
    }
    variables::declare(module, &mut leaves, stage, options, diagnostics);
    let global_params: Vec<StageParam> = globals.iter().map(|(_, param)| param.clone()).collect();
    entry.modes = modes::of(module, entry, &global_params, &leaves, options, diagnostics);
    let is_kept = |leaf: &&Leaf| options.stages.preserve_unused || matters_unused(leaf, stage);
    entry.kept.extend(leaves.items().iter().filter(is_kept).flat_map(|leaf| [leaf.variable, leaf.base]).flatten());
    entry.kept.sort();
    entry.kept.dedup();

    let ports = main.ports.iter().chain(patch_constants.iter().flat_map(|call| &call.ports));
    let uniforms =
        ports.filter_map(|port| if let Port::Uniform(global) = port { Some(*global) } else { None }).collect();
    let connected = Connected {
        name: entry.name.clone(),
        stage,
        leaves,
        main,
        patch_constants,
        invocation,
        uniforms,
        global_ports,
    };
    if diagnostics.error_count() > errors {
        return connected;
    }
    if options.target == Target::Hlsl {
        if let Some((_, param)) = globals.first() {
            diagnostics.error(
                Code::UNSUPPORTED,
                param.span,
                "HLSL has no global inputs or outputs; make this a parameter",
            );
        }
        let mut wrappers =
            vec![whole::wrap(module, entry, &connected.main, &entry.signature, entry.annotations.clone())];
        if let Some((call, (function, signature))) = connected.patch_constants.as_ref().zip(patch_source) {
            wrappers.push(whole::wrap(module, entry, call, &signature, module.functions[function].annotations.clone()));
        }
        (entry.function, entry.whole) = (wrappers[0].function, wrappers);
        entry.kept.clear();
    } else {
        entry.function = wrapper::build(module, entry, &connected, options);
    }
    entry.prologue = None;
    connected
}

fn matters_unused(leaf: &Leaf, stage: Stage) -> bool {
    match stage {
        // These decide how often the shader runs.
        Stage::Fragment => {
            leaf.side == Side::Input
                && (matches!(leaf.builtin(), Some("SampleId" | "ShadingRateKHR"))
                    || leaf.source.annotations.has(Attr::Sample))
        }
        // The next stage may declare an input for it.
        _ => leaf.side == Side::Output && leaf.location.is_some(),
    }
}

/// `hull` is the call of the hull shader, if this is its patch constant function.
fn call(
    module: &mut Module,
    splitter: &mut Splitter<'_>,
    function: FunctionId,
    signature: &StageSignature,
    annotations: &Annotations,
    result_rate: Rate,
    hull: Option<&Call>,
) -> Call {
    // The order decides the locations of the outputs.
    let is_result_first = splitter.options.convention == Convention::Dxc;
    let mut result =
        is_result_first.then(|| split_result(module, splitter, function, annotations, result_rate)).flatten();
    let mut ports = Vec::new();
    for param in &signature.params {
        let mut shared = hull.iter().flat_map(|hull| {
            let function = &module.functions[hull.function];
            hull.ports.iter().zip(function.params().iter().map(|&param| function.insts[param].ty))
        });
        let shared = shared.find(|(port, _)| param.role == ParamRole::InputPatch && matches!(port, Port::Vertices(_)));
        ports.push(match shared {
            Some((_, patch)) if module.types.part_count(patch) != module.types.part_count(param.ty) => {
                splitter.invalid(param, "it must be as long as the hull shader's own input patch")
            }
            Some((port @ Port::Vertices(point), _)) if module.types.part(param.ty, 0) == point.ty => port.clone(),
            _ => splitter.port(module, param, hull.and_then(|hull| hull.result.as_ref())),
        });
    }
    splitter.join_payloads(module, &signature.params, &mut ports);
    if !is_result_first {
        result = split_result(module, splitter, function, annotations, result_rate);
    }
    Call { function, ports, result }
}

fn split_result(
    module: &mut Module,
    splitter: &mut Splitter<'_>,
    function: FunctionId,
    annotations: &Annotations,
    rate: Rate,
) -> Option<Varying> {
    let (ty, span) = (module.functions[function].result, module.functions[function].span);
    (ty != Type::VOID).then(|| {
        let order = splitter.options.layout.matrix_order;
        // The attributes that decorate by number belong to the function, unless it has a semantic.
        let mut annotations = annotations.clone();
        let has_semantic = annotations.has(Attr::Semantic);
        annotations.0.retain(|annotation| has_semantic || annotation.attr != Attr::VkExtDecorate);
        splitter.split(module, Source { name: "result".into(), ty, order, annotations, span }, Side::Output, rate)
    })
}
