//! Declares the input and output variables of an entry point.

use rustc_hash::FxHashMap;
use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostics, Options, Stage};
use verlan_ir::module::Decoration;
use verlan_ir::types::Length;
use verlan_ir::{Global, GlobalId, Module, Space, Type};

use super::signature::{Leaf, LeafId, Leaves, Rate, Side, scalar_count};
use crate::codes;
use crate::target::is_vulkan;

/// A built-in has one variable, however many parameters name it.
type Builtins = FxHashMap<(&'static str, Side), GlobalId>;

pub fn declare(module: &mut Module, leaves: &mut Leaves, stage: Stage, options: &Options, diagnostics: &Diagnostics) {
    join_distances(module, leaves);
    let mut builtins = Builtins::default();
    for leaf in leaves.items_mut() {
        let known = leaf.builtin().and_then(|builtin| builtins.get(&(builtin, leaf.side)).copied());
        let variable = known.unwrap_or_else(|| variable(module, leaf, stage, options, diagnostics));
        builtins.extend(leaf.builtin().map(|builtin| ((builtin, leaf.side), variable)));
        leaf.variable = Some(variable);
    }

    let is_slangc = options.convention == Convention::Slangc;
    for leaf in leaves.items_mut().iter_mut().filter(|leaf| leaf.system.is_some() && is_vulkan(options.target)) {
        let base = if leaf.has_semantic("SV_VERTEXID") && (is_slangc || options.stages.nonzero_base_vertex) {
            "BaseVertex"
        } else if leaf.has_semantic("SV_INSTANCEID") && (is_slangc || options.stages.nonzero_base_instance) {
            "BaseInstance"
        } else {
            continue;
        };
        leaf.base = Some(*builtins.entry((base, Side::Input)).or_insert_with(|| {
            let global = Global::new(base, module.types.pointer(Type::U32, Space::Input), leaf.source.span);
            module.globals.push(Global { decorations: vec![Decoration::Builtin(base.into())], ..global })
        }));
    }
}

/// Puts all the clip distances of one side in one array, in the order of their indices; and likewise the cull distances.
fn join_distances(module: &mut Module, leaves: &mut Leaves) {
    let mut distances: Vec<LeafId> = leaves.ids().filter(|&leaf| leaves[leaf].is_distance()).collect();
    distances.sort_by_key(|&leaf| leaves[leaf].semantic.as_ref().map(|semantic| semantic.index));
    let mut totals = FxHashMap::default();
    for &leaf in &distances {
        let leaf = &mut leaves[leaf];
        let total = totals.entry((leaf.builtin(), leaf.side)).or_insert(0);
        leaf.component = *total;
        *total += scalar_count(module, leaf.source.ty);
    }
    for leaf in distances {
        let leaf = &mut leaves[leaf];
        leaf.stored = module.types.array(Type::F32, Length::Fixed(totals[&(leaf.builtin(), leaf.side)]));
    }
}

fn variable(module: &mut Module, leaf: &Leaf, stage: Stage, options: &Options, diagnostics: &Diagnostics) -> GlobalId {
    let annotations = &leaf.source.annotations;
    let pointee = leaf.rate.count().map_or(leaf.stored, |count| module.types.array(leaf.stored, Length::Fixed(count)));
    let pointer = module.types.pointer(pointee, if leaf.side == Side::Input { Space::Input } else { Space::Output });
    let name = match (leaf.builtin(), &leaf.semantic, options.convention) {
        (Some(builtin), ..) => builtin.to_owned(),
        // Hosts that reflect DXC's modules find vertex attributes by these names.
        (_, Some(semantic), Convention::Dxc) => {
            format!("{}.var.{}", if leaf.side == Side::Input { "in" } else { "out" }, semantic.spelling)
        }
        _ => leaf.source.name.to_string(),
    };
    let mut global = Global::new(name, pointer, leaf.source.span);
    global.annotations = annotations.clone();

    let decorations = &mut global.decorations;
    decorations.extend(leaf.builtin().map(|builtin| Decoration::Builtin(builtin.into())));
    decorations.extend(leaf.location.map(Decoration::Location));
    if leaf.system.is_none() && leaf.component > 0 {
        decorations.push(Decoration::Component(leaf.component));
    }
    if let Some(attribute) = annotations.find(Attr::VkIndex) {
        let fail = |code, message| diagnostics.error(code, attribute.span, message);
        match attribute.int(0) {
            _ if (stage, leaf.side) != (Stage::Fragment, Side::Output) => {
                fail(codes::MISPLACED_ATTRIBUTE, "only a fragment shader's output can have a blend index")
            }
            Some(index @ (0 | 1)) => decorations.push(Decoration::Index(index as u32)),
            _ => fail(codes::BAD_NUMBER, "a blend index must be 0 or 1"),
        }
    }
    decorations.extend((leaf.stream > 0 && leaf.side == Side::Output).then_some(Decoration::Stream(leaf.stream)));
    let builtin = leaf.builtin().unwrap_or_default();
    match leaf.rate {
        Rate::Patch if builtin.is_empty() || builtin.starts_with("TessLevel") => decorations.push(Decoration::Patch),
        Rate::Primitives(_) if !builtin.ends_with("IndicesEXT") => decorations.push(Decoration::PerPrimitive),
        _ => {}
    }
    if builtin == "Position" && leaf.side == Side::Output && annotations.has(Attr::Precise) {
        decorations.push(Decoration::Invariant);
    }
    if builtin == "HelperInvocation" && !options.spirv.vulkan_memory_model {
        decorations.push(Decoration::Volatile);
    }
    if options.spirv.reflection_decorations {
        decorations.extend(leaf.semantic.as_ref().map(|semantic| Decoration::Semantic(semantic.spelling.clone())));
    }
    add_interpolation(module, leaf, stage, decorations);
    module.globals.push(global)
}

fn add_interpolation(module: &Module, leaf: &Leaf, stage: Stage, decorations: &mut Vec<Decoration>) {
    if matches!((stage, leaf.side), (Stage::Vertex, Side::Input) | (Stage::Fragment, Side::Output)) {
        return;
    }
    let has = |attr| leaf.source.annotations.has(attr);
    let scalar = module.types.scalar_of(module.types.innermost(leaf.stored));
    let can_interpolate = scalar.is_some_and(|scalar| scalar.bits() <= 32 && !scalar.is_integer());
    if stage == Stage::Fragment && !can_interpolate {
        return decorations.push(Decoration::Flat);
    }
    let builtin = leaf.builtin().unwrap_or_default();
    let is_ordinary = builtin.is_empty();
    let is_sampled = is_ordinary || builtin.starts_with("BaryCoord") || builtin == "FragCoord";
    if stage == Stage::Fragment && has(Attr::Primitives) {
        decorations.push(Decoration::PerPrimitive);
    }
    if is_ordinary && (has(Attr::NoInterpolation) || has(Attr::PerVertex)) {
        return decorations.push(Decoration::Flat);
    }
    if is_ordinary && has(Attr::NoPerspective) {
        decorations.push(Decoration::NoPerspective);
    }
    if is_sampled && has(Attr::Sample) {
        decorations.push(Decoration::Sample);
    } else if is_sampled && has(Attr::Centroid) {
        decorations.push(Decoration::Centroid);
    }
}
