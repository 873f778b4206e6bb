//! The function that a stage really starts in.

use verlan_base::{BinaryOp, Options};

use verlan_ir::function::{Hint, Inlining};
use verlan_ir::{
    Builder, ControlKind, Effects, EntryPoint, Function, FunctionId, GlobalId, Module, Op, Space, Type, Value,
};

use super::{Call, Connected, Port, Transfer, uint};
use crate::asm;
use crate::binding::pointee_of;

const SCOPE_WORKGROUP: u32 = 2;
const SCOPE_INVOCATION: u32 = 4;
/// Acquire and release, of output memory.
const SEMANTICS_OUTPUTS: u32 = 0x1008;

pub fn build(module: &mut Module, entry: &EntryPoint, connected: &Connected, options: &Options) -> FunctionId {
    let wrapper = module.functions.push(Function::new(entry.name.clone(), Type::VOID, entry.span));
    module.edit(wrapper, |module, builder| fill(module, builder, entry, connected, options));
    wrapper
}

fn fill(module: &mut Module, builder: &mut Builder, entry: &EntryPoint, connected: &Connected, options: &Options) {
    let transfer = connected.transfer(options);
    for (global, port) in &connected.global_ports {
        if matches!(port, Port::Varying { input: Some(_), .. } | Port::Vertices(_)) {
            let value = argument(module, builder, transfer, port, pointee_of(module, *global));
            builder.store(module.address_of(*global), value);
        }
    }
    if let Some(prologue) = entry.prologue {
        builder.push(Op::Call(prologue), Type::VOID, &[]);
    }
    let invocation = connected.invocation.as_ref().map(|index| transfer.read(module, builder, index, None));
    call(module, builder, transfer, &connected.main, invocation);
    for (global, port) in &connected.global_ports {
        if let Port::Varying { output: Some(output), .. } = port {
            let address = module.address_of(*global);
            let value = builder.load(module, address);
            transfer.write(module, builder, output, None, value);
        }
    }

    if let Some((patch_constants, invocation)) = connected.patch_constants.as_ref().zip(invocation) {
        wait_for_control_points(module, builder, options);
        let zero = uint(module, 0);
        let is_first = builder.binary(module, BinaryOp::Eq, invocation, zero);
        let outer = builder.region;
        let choice = builder.control(ControlKind::If, &[is_first], Hint::None);
        builder.enter(choice, 0);
        call(module, builder, transfer, patch_constants, None);
        builder.terminate(Op::Exit(choice), &[]);
        builder.enter(choice, 1);
        builder.terminate(Op::Exit(choice), &[]);
        builder.region = outer;
    }
    builder.terminate(Op::Return, &[]);
}

/// `at` is the element of the result's variables to write.
fn call(module: &mut Module, builder: &mut Builder, transfer: Transfer<'_>, call: &Call, at: Option<Value>) {
    let (result_type, types) = prepare_callee(module, call.function);
    let pass = |(port, &ty): (&Port, &Type)| argument(module, builder, transfer, port, ty);
    let arguments: Vec<Value> = call.ports.iter().zip(&types).map(pass).collect();
    let result = builder.push(Op::Call(call.function), result_type, &arguments).into();

    for (port, &argument) in call.ports.iter().zip(&arguments) {
        match port {
            Port::Varying { output: Some(output), .. } => {
                let value = builder.load(module, argument);
                transfer.write(module, builder, output, None, value);
            }
            Port::Memory(global) if is_copy(builder, argument) => {
                let (address, value) = (module.address_of(*global), builder.load(module, argument));
                builder.store(address, value);
            }
            _ => {}
        }
    }
    if let Some(varying) = &call.result {
        transfer.write(module, builder, varying, at, result);
    }
}

/// Marks a function of the source to be inlined, and gives the types of its result and its parameters.
pub fn prepare_callee(module: &mut Module, function: FunctionId) -> (Type, Vec<Type>) {
    let callee = &mut module.functions[function];
    callee.inlining = Inlining::Always;
    (callee.result, callee.params().iter().map(|&param| callee.insts[param].ty).collect())
}

pub fn is_copy(builder: &Builder, argument: Value) -> bool {
    matches!(builder.function.definition(argument), Some((Op::Local, _)))
}

fn argument(module: &mut Module, builder: &mut Builder, transfer: Transfer<'_>, port: &Port, ty: Type) -> Value {
    let value_type =
        module.types.as_pointer(ty).filter(|it| it.space != Space::Device).map_or(ty, |pointer| pointer.pointee);
    let value = match (port, port.global()) {
        (_, Some(global)) => return pass_global(module, builder, global, ty),
        (&Port::Field(global, index), _) => {
            let payloads = module.address_of(global);
            let address = builder.field(module, payloads, index);
            return pass_memory(module, builder, address, ty);
        }
        (Port::Varying { input: Some(input), .. }, _) => transfer.read(module, builder, input, None),
        (Port::Vertices(vertex), _) => transfer.read_all(module, builder, vertex, value_type),
        _ => return builder.local(module, value_type),
    };
    pass(module, builder, value, ty)
}

/// A global as an argument of type `ty`: its address, its value, or the address of a copy.
pub fn pass_global(module: &mut Module, builder: &mut Builder, global: GlobalId, ty: Type) -> Value {
    let address = module.address_of(global);
    pass_memory(module, builder, address, ty)
}

fn pass_memory(module: &mut Module, builder: &mut Builder, address: Value, ty: Type) -> Value {
    if builder.type_of(module, address) == ty {
        return address;
    }
    let value = builder.load(module, address);
    pass(module, builder, value, ty)
}

fn pass(module: &mut Module, builder: &mut Builder, value: Value, ty: Type) -> Value {
    let value_type = builder.type_of(module, value);
    if value_type == ty {
        return value;
    }
    let local = builder.local(module, value_type);
    builder.store(local, value);
    local
}

/// The patch constant function may read what every invocation has written.
fn wait_for_control_points(module: &mut Module, builder: &mut Builder, options: &Options) {
    let (scope, semantics) =
        if options.spirv.vulkan_memory_model { (SCOPE_WORKGROUP, SEMANTICS_OUTPUTS) } else { (SCOPE_INVOCATION, 0) };
    let operands = [SCOPE_WORKGROUP, scope, semantics].map(|number| uint(module, number));
    asm::push(module, builder, spirv::Op::ControlBarrier, Type::VOID, &operands, Effects::ALL);
}
