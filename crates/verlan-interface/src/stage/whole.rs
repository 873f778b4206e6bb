//! For HLSL, which has semantics of its own, each parameter of an entry point stays in one piece.

use verlan_ir::module::{ParamRole, StageParam, StageSignature, WholeSignature};
use verlan_ir::{Annotations, EntryPoint, Function, Global, GlobalId, Module, Op, Space, Type};

use super::ports::global;
use super::wrapper::{is_copy, pass_global, prepare_callee};
use super::{Call, Port};

/// A function with no parameters that runs the prologue and then makes `call`, through one global for each parameter.
pub fn wrap(
    module: &mut Module,
    entry: &EntryPoint,
    call: &Call,
    signature: &StageSignature,
    annotations: Annotations,
) -> WholeSignature {
    let variable = |(param, port): (&StageParam, &Port)| match (port.global(), param.role) {
        (Some(known), _) => known,
        (None, ParamRole::Out | ParamRole::InOut) => global(module, param, Space::Output),
        (None, _) => global(module, param, Space::Input),
    };
    let globals: Vec<GlobalId> = signature.params.iter().zip(&call.ports).map(variable).collect();
    let (result_type, types) = prepare_callee(module, call.function);
    let Function { name, span, .. } = &module.functions[call.function];
    let (name, span) = (name.clone(), *span);
    let result = (result_type != Type::VOID).then(|| {
        let pointer = module.types.pointer(result_type, Space::Output);
        module.globals.push(Global { annotations: annotations.clone(), ..Global::new("result", pointer, span) })
    });

    let function = module.functions.push(Function::new(name, Type::VOID, span));
    module.edit(function, |module, builder| {
        if let Some(prologue) = entry.prologue {
            builder.push(Op::Call(prologue), Type::VOID, &[]);
        }
        let params = || signature.params.iter().zip(&globals);
        let pass = |((param, &global), &ty): ((&StageParam, &GlobalId), &Type)| match module.types.as_pointer(ty) {
            Some(pointer) if param.role == ParamRole::Out && pointer.space == Space::Function => {
                builder.local(module, pointer.pointee)
            }
            _ => pass_global(module, builder, global, ty),
        };
        let arguments: Vec<_> = params().zip(&types).map(pass).collect();
        let value = builder.push(Op::Call(call.function), result_type, &arguments).into();
        for (((param, &global), port), &argument) in params().zip(&call.ports).zip(&arguments) {
            let is_written =
                matches!(param.role, ParamRole::Out | ParamRole::InOut) && !matches!(port, Port::Stream { .. });
            if is_written && is_copy(builder, argument) {
                let (address, value) = (module.address_of(global), builder.load(module, argument));
                builder.store(address, value);
            }
        }
        if let Some(result) = result {
            builder.store(module.address_of(result), value);
        }
        builder.terminate(Op::Return, &[]);
    });

    let params = signature.params.iter().cloned().zip(globals).zip(&call.ports);
    let params = params.filter(|(_, port)| !matches!(port, Port::Uniform(_))).map(|(param, _)| param).collect();
    WholeSignature { function, params, result, annotations }
}
