//! Operations that need a fragment input's variable, where the source gives them its value.

use rustc_hash::FxHashMap;
use spirv::GlslStd450Op as Glsl;
use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostics, Options};
use verlan_ir::asm::{AsmInst, AsmOperandKind};
use verlan_ir::module::Decoration;
use verlan_ir::types::Length;
use verlan_ir::{Builder, Function, FunctionId, GlobalId, Module, Op, Space, Type, TypeKind, Value};

use super::contains;
use crate::binding::{pointee_of, space_of};
use crate::codes;
use crate::stage::uint;

const VERTICES: u32 = 3;
/// The most operations between an input variable and its use.
const MAX_STEPS: usize = 256;

/// Gives what takes the place of a load from an address in an input variable.
type Reload<'a> = dyn FnMut(&mut Module, &mut Builder, Value) -> Value + 'a;

pub fn place(module: &mut Module, functions: &[FunctionId], options: &Options, diagnostics: &Diagnostics) {
    // An input that is read at a vertex becomes an array over the vertices.
    let mut arrays: FxHashMap<GlobalId, GlobalId> = FxHashMap::default();
    for &function in functions {
        if !contains(module, function, |op| op == Op::InputAtVertex || interpolant(module, op).is_some()) {
            continue;
        }
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let op = builder.function.insts[inst].op;
            let position = if op == Op::InputAtVertex { 0 } else { interpolant(module, op)? };
            let input = operands[position];
            if module.types.as_pointer(builder.type_of(module, input)).is_some() {
                return None;
            }
            if !is_input(module, &builder.function, input, &mut { MAX_STEPS }) {
                diagnostics.error(
                    codes::NOT_AN_INPUT,
                    builder.span,
                    "this needs an input of the fragment shader, unchanged",
                );
                return Some(input);
            }
            Some(reload(module, builder, input, &mut |module, builder, address| {
                if op != Op::InputAtVertex {
                    return interpolate(module, builder, op, operands, position, address);
                }
                let input = module.as_global(builder.function.root_of(address));
                if input.is_some_and(|input| !module.globals[input].decorations.contains(&Decoration::Flat)) {
                    diagnostics.error(
                        codes::NOT_AN_INPUT,
                        builder.span,
                        "an input must be `nointerpolation` to be read at a vertex",
                    );
                }
                let address = at_vertex(module, builder, &mut arrays, address, operands[1]);
                builder.load(module, address)
            }))
        });
    }
    if arrays.is_empty() {
        return;
    }
    // DXC then does the same to every input that is marked `nointerpolation`.
    for input in module.globals.ids().filter(|_| options.convention == Convention::Dxc) {
        let is_plain =
            is_ordinary_input(module, input) && !module.globals[input].decorations.contains(&Decoration::PerVertex);
        if is_plain && module.globals[input].annotations.has(Attr::NoInterpolation) && module.entry_points.len() == 1 {
            array_for(module, &mut arrays, input);
        }
    }
    read_provoking_vertex(module, functions, &arrays);
}

/// Which operand of inline SPIR-V is interpolated, if it is one `InterpolateAt` instruction.
fn interpolant(module: &Module, op: Op) -> Option<usize> {
    let Op::Asm(block) = op else { return None };
    let [inst @ AsmInst { operands, .. }] = &module.asm_blocks[block].insts[..] else { return None };
    let names = [Glsl::InterpolateAtCentroid, Glsl::InterpolateAtSample, Glsl::InterpolateAtOffset];
    let is_extended =
        matches!(inst.opcode.kind, AsmOperandKind::Literal(opcode) if opcode == spirv::Op::ExtInst as u32);
    operands.windows(3).filter(|_| is_extended).find_map(|three| match [0, 1, 2].map(|index| &three[index].kind) {
        [AsmOperandKind::InstructionSet(set), &AsmOperandKind::Literal(number), &AsmOperandKind::Value(position)] => {
            (&**set == "GLSL.std.450" && names.iter().any(|&name| name as u32 == number)).then_some(position as usize)
        }
        _ => None,
    })
}

fn interpolate(
    module: &mut Module,
    builder: &mut Builder,
    op: Op,
    operands: &[Value],
    position: usize,
    address: Value,
) -> Value {
    let ty = module.types.as_pointer(builder.type_of(module, address)).map_or(Type::VOID, |pointer| pointer.pointee);
    let part_count = module.types.part_count(ty).unwrap_or(0);
    let (Op::Asm(block), TypeKind::Scalar(_) | TypeKind::Vector(..)) = (op, module.types[ty]) else {
        let interpolate_part = |index| {
            let part = builder.part_address(module, address, index);
            interpolate(module, builder, op, operands, position, part)
        };
        let parts: Vec<Value> = (0..part_count).map(interpolate_part).collect();
        return builder.emit(module, Op::Construct, ty, &parts);
    };
    let mut block = module.asm_blocks[block].clone();
    for inst in &mut block.insts {
        for operand in inst.result_type.iter_mut().chain(&mut inst.operands) {
            if let AsmOperandKind::Type(result) = &mut operand.kind {
                *result = ty;
            }
        }
    }
    let mut operands = operands.to_vec();
    operands[position] = address;
    builder.push(Op::Asm(module.asm_blocks.push(block)), ty, &operands).into()
}

/// How many of an operation's first operands are the value that it rearranges, if that is all that it does.
fn rearranged(op: Op, operands: &[Value]) -> Option<usize> {
    match op {
        Op::Extract(_) | Op::ExtractDynamic | Op::Convert => Some(1),
        Op::Construct | Op::Shuffle(_) => Some(operands.len()),
        _ => None,
    }
}

fn is_ordinary_input(module: &Module, global: GlobalId) -> bool {
    let mut decorations = module.globals[global].decorations.iter();
    space_of(module, global) == Space::Input && decorations.any(|it| matches!(it, Decoration::Location(_)))
}

/// Whether a value is made only of ordinary inputs.
fn is_input(module: &Module, function: &Function, value: Value, steps: &mut usize) -> bool {
    *steps = steps.saturating_sub(1);
    match function.definition(value) {
        Some((Op::Load, &[address])) => {
            module.as_global(function.root_of(address)).is_some_and(|input| is_ordinary_input(module, input))
        }
        Some((op, operands)) if *steps > 0 => rearranged(op, operands)
            .is_some_and(|count| operands[..count].iter().all(|&source| is_input(module, function, source, steps))),
        _ => false,
    }
}

/// Computes `value` again, with something else for each load.
fn reload(module: &mut Module, builder: &mut Builder, value: Value, load: &mut Reload<'_>) -> Value {
    let Some((op, operands)) = builder.function.definition(value) else { return value };
    let (mut operands, ty) = (operands.to_vec(), builder.type_of(module, value));
    let Some(count) = rearranged(op, &operands) else { return load(module, builder, operands[0]) };
    for operand in &mut operands[..count] {
        *operand = reload(module, builder, *operand, load);
    }
    builder.emit(module, op, ty, &operands)
}

fn at_vertex(
    module: &mut Module,
    builder: &mut Builder,
    arrays: &mut FxHashMap<GlobalId, GlobalId>,
    address: Value,
    vertex: Value,
) -> Value {
    if let Some((Op::Element, &[outer, index])) = builder.function.definition(address) {
        let outer = at_vertex(module, builder, arrays, outer, vertex);
        return builder.element(module, outer, index);
    }
    let Some(input) = module.as_global(address) else { return address };
    let array = array_for(module, arrays, input);
    let array = module.address_of(array);
    builder.element(module, array, vertex)
}

fn array_for(module: &mut Module, arrays: &mut FxHashMap<GlobalId, GlobalId>, input: GlobalId) -> GlobalId {
    *arrays.entry(input).or_insert_with(|| {
        let array = module.types.array(pointee_of(module, input), Length::Fixed(VERTICES));
        let mut global = module.globals[input].clone();
        global.pointer = module.types.pointer(array, Space::Input);
        global.decorations.push(Decoration::PerVertex);
        module.globals.push(global)
    })
}

/// Moves the plain reads of the inputs that have become arrays.
fn read_provoking_vertex(module: &mut Module, functions: &[FunctionId], arrays: &FxHashMap<GlobalId, GlobalId>) {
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
