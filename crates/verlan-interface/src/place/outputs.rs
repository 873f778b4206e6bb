//! Outputs that code writes as it runs: a geometry shader's streams and a mesh shader's arrays.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::{Diagnostic, Diagnostics, Options, Stage};
use verlan_ir::{Builder, FunctionId, GlobalId, Inst, Module, Op, Space, Type, Value};

use crate::codes;
use crate::stage::signature::{Parts, Varying};
use crate::stage::{Connected, Port, Transfer, uint};

/// What a pointer into a mesh shader's array stands for.
#[derive(Clone)]
struct Target<'a> {
    transfer: Transfer<'a>,
    varying: &'a Varying,
    /// The vertex or primitive; `None` for the whole array.
    at: Option<Value>,
    /// Further indices, into a value that is not stored as the source has it.
    within: SmallVec<[Value; 2]>,
}

struct Placer<'a> {
    ports: FxHashMap<GlobalId, (Transfer<'a>, &'a Port)>,
    targets: FxHashMap<Inst, Target<'a>>,
    diagnostics: &'a Diagnostics,
}

pub fn place(
    module: &mut Module,
    functions: &[FunctionId],
    stages: &[Connected],
    options: &Options,
    diagnostics: &Diagnostics,
) {
    let mut placer = Placer { ports: FxHashMap::default(), targets: FxHashMap::default(), diagnostics };
    for stage in stages {
        for port in &stage.main.ports {
            if let Port::Stream { stand_in, .. } | Port::MeshArray { stand_in, .. } = port {
                placer.ports.insert(*stand_in, (stage.transfer(options), port));
            }
        }
    }
    if placer.ports.is_empty() {
        return;
    }
    for &function in functions {
        placer.targets.clear();
        module
            .rewrite(function, &mut |module, builder, inst, operands| placer.rewrite(module, builder, inst, operands));
        verlan_ir::remove_dead_code(module, function);
    }
    report_mesh_reads(module, diagnostics);
}

/// Vulkan does not define what a mesh shader reads from its outputs.
fn report_mesh_reads(module: &Module, diagnostics: &Diagnostics) {
    let roots: Vec<FunctionId> =
        module.entry_points.iter().filter(|entry| entry.stage == Stage::Mesh).map(|entry| entry.function).collect();
    for function in module.reachable_from(&roots) {
        let function = &module.functions[function];
        for inst in function.walk().filter(|&inst| function.insts[inst].op == Op::Load) {
            let pointer = module.types.as_pointer(module.type_of(function, function.operands(inst)[0]));
            if pointer.is_some_and(|pointer| pointer.space == Space::Output) {
                let message = "a mesh shader cannot read its outputs";
                diagnostics.report(
                    Diagnostic::error(codes::MESH_OUTPUT_READ, function.insts[inst].span, message)
                        .help("work on a local variable, and then assign it"),
                );
            }
        }
    }
}

impl<'a> Placer<'a> {
    fn rewrite(&mut self, module: &mut Module, builder: &mut Builder, inst: Inst, operands: &[Value]) -> Option<Value> {
        let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        if matches!(op, Op::EmitVertex | Op::EndPrimitive) {
            return Some(self.emit(module, builder, op, operands));
        }
        let mut target = self.target(module, *operands.first()?)?;
        match (op, &target.varying.parts) {
            (Op::Load, _) => return Some(read(module, builder, &target, ty)),
            (Op::Store, _) => {
                write(module, builder, &target, operands[1]);
                return Some(operands[1]);
            }
            (Op::Element, _) if target.at.is_none() => target.at = Some(operands[1]),
            (Op::Element, Parts::Leaf(_)) => target.within.push(operands[1]),
            (Op::Field(index), Parts::Many(fields)) => target.varying = &fields[index as usize],
            (Op::Element, Parts::Many(elements)) => {
                match module.as_number(operands[1]).and_then(|index| elements.get(index.bits as usize)) {
                    Some(element) => target.varying = element,
                    None => {
                        return Some(self.misuse(module, builder, ty, "an array of structs needs a constant index"));
                    }
                }
            }
            _ => return Some(self.misuse(module, builder, ty, "it can only be read and written")),
        }
        if let Parts::Leaf(leaf) = target.varying.parts {
            let leaf = &target.transfer.leaves[leaf];
            if target.transfer.is_direct(leaf) {
                return Some(target.transfer.address(module, builder, leaf, target.at));
            }
        }
        self.targets.insert(inst, target);
        None
    }

    fn target(&self, module: &Module, pointer: Value) -> Option<Target<'a>> {
        if let Some(inst) = pointer.as_inst() {
            return self.targets.get(&inst).cloned();
        }
        let &(transfer, Port::MeshArray { element, .. }) = self.ports.get(&module.as_global(pointer)?)? else {
            return None;
        };
        Some(Target { transfer, varying: element, at: None, within: SmallVec::new() })
    }

    fn emit(&self, module: &mut Module, builder: &mut Builder, op: Op, operands: &[Value]) -> Value {
        let address = match builder.function.definition(operands[0]) {
            Some((Op::Load, &[address])) => address,
            _ => operands[0],
        };
        let port = module.as_global(address).and_then(|global| self.ports.get(&global));
        let Some(&(transfer, Port::Stream { number, vertex, .. })) = port else {
            return self.misuse(module, builder, Type::VOID, "the stream must be a parameter of the entry point");
        };
        if let Some(&value) = operands.get(1) {
            transfer.write(module, builder, vertex, None, value);
        }
        let number = uint(module, *number);
        builder.push(op, Type::VOID, &[number]).into()
    }

    fn misuse(&self, module: &mut Module, builder: &Builder, ty: Type, reason: &str) -> Value {
        self.diagnostics.error(
            codes::BAD_STAGE_PARAMETER,
            builder.span,
            format!("this output cannot be used so: {reason}"),
        );
        module.undefined(ty).into()
    }
}

fn read(module: &mut Module, builder: &mut Builder, target: &Target<'_>, ty: Type) -> Value {
    if target.at.is_none() {
        return target.transfer.read_all(module, builder, target.varying, ty);
    }
    if target.within.is_empty() {
        return target.transfer.read(module, builder, target.varying, target.at);
    }
    let (_, part) = copy_out(module, builder, target);
    builder.load(module, part)
}

fn write(module: &mut Module, builder: &mut Builder, target: &Target<'_>, mut value: Value) {
    if target.at.is_none() {
        for index in 0..module.types.part_count(builder.type_of(module, value)).unwrap_or(0) {
            let (at, element) = (uint(module, index), builder.extract(module, value, index));
            target.transfer.write(module, builder, target.varying, Some(at), element);
        }
        return;
    }
    if let (Parts::Leaf(leaf), &[index]) = (&target.varying.parts, &target.within[..])
        && target.transfer.write_part(module, builder, &target.transfer.leaves[*leaf], target.at, index, value)
    {
        return;
    }
    if !target.within.is_empty() {
        let (whole, part) = copy_out(module, builder, target);
        builder.store(part, value);
        value = builder.load(module, whole);
    }
    target.transfer.write(module, builder, target.varying, target.at, value);
}

/// A variable with the value of a whole output, and the address of the target in it.
fn copy_out(module: &mut Module, builder: &mut Builder, target: &Target<'_>) -> (Value, Value) {
    let whole = builder.local(module, target.varying.ty);
    let value = target.transfer.read(module, builder, target.varying, target.at);
    builder.store(whole, value);
    (whole, target.within.iter().fold(whole, |pointer, &index| builder.element(module, pointer, index)))
}
