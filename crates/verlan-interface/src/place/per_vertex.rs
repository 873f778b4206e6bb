//! Fragment inputs that are read at a triangle's vertices become arrays over those vertices.

use rustc_hash::FxHashMap;
use verlan_base::Diagnostics;
use verlan_ir::module::Decoration;
use verlan_ir::types::Length;
use verlan_ir::{Builder, Function, FunctionId, GlobalId, Module, Op, Space, Value};

use super::contains;
use crate::binding::{pointee_of, space_of};
use crate::codes;
use crate::stage::uint;

const VERTICES: u32 = 3;
/// The most operations between an input variable and its use.
const MAX_STEPS: usize = 256;

/// For each input that is read at a vertex, the array that replaces it.
type Arrays = FxHashMap<GlobalId, GlobalId>;

pub fn place(module: &mut Module, functions: &[FunctionId], diagnostics: &Diagnostics) {
    let mut arrays = Arrays::default();
    for &function in functions {
        if !contains(module, function, |op| op == Op::InputAtVertex) {
            continue;
        }
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let data = Some(builder.function.insts[inst]).filter(|data| data.op == Op::InputAtVertex)?;
            if !is_input(module, &builder.function, operands[0], &mut { MAX_STEPS }) {
                diagnostics.error(codes::NOT_AN_INPUT, data.span, "only a fragment input can be read at a vertex");
                return Some(operands[0]);
            }
            Some(at_vertex(module, builder, &mut arrays, operands[0], operands[1]))
        });
    }
    if arrays.is_empty() {
        return;
    }

    // A plain read gives the provoking vertex.
    for &function in functions {
        module.rewrite(function, &mut |module, builder, _, operands| {
            for operand in operands {
                if let Some(&array) = module.as_global(*operand).and_then(|input| arrays.get(&input)) {
                    let (array, first) = (module.address_of(array), uint(module, 0));
                    *operand = builder.element(module, array, first);
                }
            }
            None
        });
    }
    for kept in module.entry_points.iter_mut().flat_map(|entry| &mut entry.kept) {
        *kept = arrays.get(kept).copied().unwrap_or(*kept);
    }
}

/// Whether a value is made only of ordinary inputs, as the wrapper reshapes them.
fn is_input(module: &Module, function: &Function, value: Value, steps: &mut usize) -> bool {
    let Some((op, operands)) = function.definition(value) else {
        let has_location =
            |input| module.globals[input].decorations.iter().any(|it| matches!(it, Decoration::Location(_)));
        return module
            .as_global(value)
            .is_some_and(|input| space_of(module, input) == Space::Input && has_location(input));
    };
    *steps = steps.saturating_sub(1);
    let sources = match op {
        Op::Load | Op::Element | Op::Extract(_) | Op::ExtractDynamic | Op::Convert => &operands[..1],
        Op::Construct | Op::Shuffle(_) => operands,
        _ => return false,
    };
    *steps > 0 && sources.iter().all(|&source| is_input(module, function, source, steps))
}

fn at_vertex(module: &mut Module, builder: &mut Builder, arrays: &mut Arrays, value: Value, vertex: Value) -> Value {
    if let Some(input) = module.as_global(value) {
        let array = *arrays.entry(input).or_insert_with(|| array_over_vertices(module, input));
        let array = module.address_of(array);
        return builder.element(module, array, vertex);
    }
    let Some((op, operands)) = builder.function.definition(value) else { return value };
    let (mut operands, ty) = (operands.to_vec(), builder.type_of(module, value));
    let count = if matches!(op, Op::Construct | Op::Shuffle(_)) { operands.len() } else { 1 };
    for operand in &mut operands[..count] {
        *operand = at_vertex(module, builder, arrays, *operand, vertex);
    }
    builder.emit(module, op, ty, &operands)
}

fn array_over_vertices(module: &mut Module, input: GlobalId) -> GlobalId {
    let array = module.types.array(pointee_of(module, input), Length::Fixed(VERTICES));
    let mut global = module.globals[input].clone();
    global.pointer = module.types.pointer(array, Space::Input);
    global.decorations.push(Decoration::PerVertex);
    module.globals.push(global)
}
