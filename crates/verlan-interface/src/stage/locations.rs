//! Gives the inputs, or the outputs, of an entry point their locations.

use rustc_hash::FxHashMap;
use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostic, Diagnostics, Options, Scalar, Span, Stage};
use verlan_ir::{Module, TypeKind};

use super::signature::{Leaf, Leaves, Side, location_count};
use crate::codes;
use crate::ranges::Ranges;

/// The components of one location.
const COMPONENTS: u32 = 4;

pub fn assign(
    module: &Module,
    leaves: &mut Leaves,
    stage: Stage,
    side: Side,
    options: &Options,
    diagnostics: &Diagnostics,
) {
    let is_dxc = options.convention == Convention::Dxc;
    let mut leaves: Vec<&mut Leaf> = leaves.items_mut().iter_mut().filter(|leaf| leaf.side == side).collect();
    check_duplicates(&leaves, is_dxc, diagnostics);
    leaves.retain(|leaf| leaf.system.is_none());

    if is_dxc {
        assign_as_dxc(module, leaves, (stage, side), options, diagnostics);
    } else {
        assign_as_slangc(module, &mut leaves, stage, diagnostics);
    }
}

/// Each value is placed on its own.
fn assign_as_dxc(
    module: &Module,
    mut leaves: Vec<&mut Leaf>,
    place: (Stage, Side),
    options: &Options,
    diagnostics: &Diagnostics,
) {
    check_all_or_none(&leaves, diagnostics);
    // A hull shader and its domain shader list these in different orders, and still have to agree.
    let is_tessellation = matches!(place, (Stage::Hull, Side::Output) | (Stage::Domain, Side::Input));
    if options.stages.alphabetical_locations || is_tessellation {
        leaves.sort_by_cached_key(|leaf| leaf.semantic.as_ref().map(|semantic| semantic.spelling.clone()));
    }
    for leaf in leaves.iter_mut().filter(|leaf| leaf.has_semantic("SV_TARGET")) {
        leaf.location = leaf.location.or(leaf.semantic.as_ref().map(|semantic| semantic.index));
    }
    let mut taken = check_overlaps(module, &leaves, diagnostics);
    leaves.retain(|leaf| leaf.location.is_none());
    if options.stages.pack_signature && place != (Stage::Vertex, Side::Input) {
        return pack(module, &mut leaves, &mut taken, is_tessellation);
    }
    for leaf in leaves {
        leaf.location = Some(taken.take_next(0, location_count(module, leaf.stored)));
    }
}

/// Each parameter takes one run of locations.
fn assign_as_slangc(module: &Module, leaves: &mut [&mut Leaf], stage: Stage, diagnostics: &Diagnostics) {
    let mut parameters: Vec<_> = leaves.chunk_by_mut(|a, b| a.root == b.root).collect();
    parameters.sort_by_key(|leaves| leaves[0].origin.is_none());
    let mut taken = Ranges::default();
    for leaves in parameters {
        let is_implicit = leaves.iter().all(|leaf| leaf.origin.is_none() && leaf.location.is_none());
        let mut size = 0u32;
        for leaf in leaves.iter_mut() {
            size = size.max(leaf.location.get_or_insert(size).saturating_add(leaf.width));
        }
        let size = size.saturating_mul(repeats(leaves[0], stage));
        let origin = leaves[0].origin.unwrap_or_else(|| taken.first_free(0, size));
        taken.take(origin, size);
        for leaf in leaves {
            let location = origin.saturating_add(leaf.location.unwrap_or(0));
            (leaf.origin, leaf.location) = (Some(origin), Some(location));
            let target = leaf.semantic.as_ref().filter(|_| is_implicit && leaf.has_semantic("SV_TARGET"));
            if let Some(target) = target.filter(|target| target.index != location) {
                let message = format!(
                    "`{}` goes to attachment {location}, since slangc numbers outputs in order",
                    target.spelling
                );
                let help = format!("write `[[vk::location({})]]` to choose the attachment", target.index);
                diagnostics
                    .report(Diagnostic::warning(codes::TARGET_OUT_OF_ORDER, leaf.source.span, message).help(help));
            }
        }
    }
    check_overlaps(module, leaves, diagnostics);
}

/// slangc sets locations aside for each vertex of a geometry shader's input.
pub fn repeats(leaf: &Leaf, stage: Stage) -> u32 {
    leaf.rate.count().filter(|_| stage == Stage::Geometry).unwrap_or(1)
}

/// Gives the locations that are taken so far.
fn check_overlaps(module: &Module, leaves: &[&mut Leaf], diagnostics: &Diagnostics) -> Ranges {
    // The second source of dual-source blending has locations of its own.
    let mut taken: FxHashMap<u32, Ranges> = FxHashMap::default();
    for leaf in leaves {
        let Some(location) = leaf.location else { continue };
        let is_free = taken.entry(leaf.blend_index()).or_default().take(location, location_count(module, leaf.stored));
        if !is_free && !leaf.source.annotations.has(Attr::VkExtDecorate) {
            let message =
                format!("`{}` overlaps another {} at location {location}", leaf.source.name, leaf.side.name());
            diagnostics.error(codes::OVERLAPPING_LOCATIONS, leaf.source.span, message);
        }
    }
    taken.remove(&0).unwrap_or_default()
}

/// Lets values share a location if they are interpolated alike.
fn pack(module: &Module, leaves: &mut [&mut Leaf], taken: &mut Ranges, is_tessellation: bool) {
    let modifiers = [Attr::NoInterpolation, Attr::NoPerspective, Attr::Centroid, Attr::Sample];
    let mut filled = Vec::new();
    for leaf in leaves {
        let element = module.types.innermost(leaf.stored);
        let unit = module.types.scalar_of(element).map_or(1, |scalar| scalar.bits().div_ceil(32));
        // Integers are never interpolated, which matters only where a fragment shader may follow.
        let is_integer = !is_tessellation && module.types.scalar_of(element).is_some_and(Scalar::is_integer);
        let class = (leaf.rate, is_integer, modifiers.map(|modifier| leaf.source.annotations.has(modifier)));
        let width = match module.types[element] {
            TypeKind::Scalar(_) => unit,
            TypeKind::Vector(_, count) => (unit * u32::from(count)).min(COMPONENTS),
            _ => COMPONENTS,
        };
        let count = location_count(module, leaf.stored) as usize;
        let used = |at: usize| match filled.get(at) {
            Some(&Some((other, used))) if other == class => u32::next_multiple_of(used, unit),
            _ if taken.is_free(at as u32, 1) => 0,
            _ => COMPONENTS,
        };
        let fits = |start: usize| {
            Some((start, (start..start + count).map(used).max()?)).filter(|fit| fit.1 + width <= COMPONENTS)
        };
        let (start, component) = (0..(filled.len() + 1).saturating_sub(count))
            .find_map(fits)
            .unwrap_or((taken.first_free(0, count as u32) as usize, 0));
        filled.resize(filled.len().max(start + count), None);
        filled[start..start + count].fill(Some((class, component + width)));
        taken.take(start as u32, count as u32);
        (leaf.location, leaf.component) = (Some(start as u32), component);
    }
}

/// slangc matches stages by location alone, so only its system values have to be distinct.
fn check_duplicates(leaves: &[&mut Leaf], is_dxc: bool, diagnostics: &Diagnostics) {
    let mut seen: FxHashMap<_, Span> = FxHashMap::default();
    for leaf in leaves {
        let may_repeat = match leaf.system {
            Some(_) => leaf.side == Side::Input || leaf.source.annotations.has(Attr::VkBuiltin),
            None => !is_dxc,
        };
        let Some(semantic) = leaf.semantic.as_ref().filter(|_| !may_repeat) else { continue };
        // The three depth semantics are one value.
        let key = if leaf.builtin() == Some("FragDepth") { ("SV_DEPTH", 0) } else { (&*semantic.name, semantic.index) };
        if let Some(earlier) = seen.insert((key, leaf.rate, leaf.stream), leaf.source.span) {
            let message = format!("another {} has the semantic `{}`", leaf.side.name(), semantic.spelling);
            diagnostics.report(
                Diagnostic::error(codes::DUPLICATE_SEMANTIC, leaf.source.span, message).note(earlier, "this one"),
            );
        }
    }
}

fn check_all_or_none(leaves: &[&mut Leaf], diagnostics: &Diagnostics) {
    let placed =
        leaves.iter().find(|leaf| leaf.location.is_some() && !leaf.source.annotations.has(Attr::VkExtDecorate));
    let loose = leaves.iter().find(|leaf| leaf.location.is_none() && !leaf.has_semantic("SV_TARGET"));
    if let Some((placed, loose)) = placed.zip(loose) {
        let message =
            format!("`{}` needs `[[vk::location]]`, since another {} has it", loose.source.name, loose.side.name());
        let error = Diagnostic::error(codes::PARTIAL_LOCATIONS, loose.source.span, message);
        diagnostics.report(error.note(placed.source.span, "this one"));
    }
}
