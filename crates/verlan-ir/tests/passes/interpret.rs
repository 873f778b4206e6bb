//! Runs IR directly. Every value is a constant, and the builder's folding does the arithmetic.

use std::collections::HashMap;

use verlan_base::Span;
use verlan_ir::{Builder, ControlId, ControlKind, Function, FunctionId, Inst, Module, Op, RegionId, Type, Value};

#[derive(Clone)]
enum Datum {
    Value(Value),
    /// A variable, and a path into it.
    Address(usize, Vec<u32>),
}

enum Jump {
    Exit(ControlId, Vec<Datum>),
    Repeat(Vec<Datum>),
    Return(Option<Datum>),
}

struct Machine<'a> {
    module: &'a mut Module,
    folder: Builder,
    /// The globals, and then the local variables.
    memory: Vec<Value>,
}

/// The numbers that a function returns for these arguments.
pub fn run(module: &mut Module, function: FunctionId, arguments: &[Value]) -> Vec<verlan_base::Number> {
    let mut machine =
        Machine { module, folder: Builder::new(Function::new("", Type::VOID, Span::NONE)), memory: Vec::new() };
    for id in machine.module.globals.ids() {
        let global = &machine.module.globals[id];
        let (initial, ty) = (global.initial, machine.module.types.as_pointer(global.pointer).unwrap().pointee);
        machine.memory.push(initial.unwrap_or_else(|| machine.module.zero(ty)).into());
    }
    let result = machine.call(function, arguments.iter().map(|&value| Datum::Value(value)).collect());
    machine.module.as_numbers(result.unwrap().value()).expect("a defined result").into_vec()
}

impl Datum {
    fn value(&self) -> Value {
        match self {
            Datum::Value(value) => *value,
            Datum::Address(..) => panic!("an address is not a value"),
        }
    }
}

impl Machine<'_> {
    fn call(&mut self, id: FunctionId, arguments: Vec<Datum>) -> Option<Datum> {
        let function = self.module.functions[id].clone();
        match self.region(&function, function.body, arguments, &mut HashMap::new()) {
            Jump::Return(result) => result,
            _ => panic!("a jump left its function"),
        }
    }

    fn region(
        &mut self,
        function: &Function,
        region: RegionId,
        arguments: Vec<Datum>,
        data: &mut HashMap<Inst, Datum>,
    ) -> Jump {
        data.extend(function.regions[region].params.iter().copied().zip(arguments));
        for &inst in &function.regions[region].insts {
            let datum_of = |&operand: &Value| match (operand.as_inst(), self.module.as_global(operand)) {
                (Some(inst), _) => data[&inst].clone(),
                (_, Some(global)) => Datum::Address(global.0 as usize, Vec::new()),
                _ => Datum::Value(operand),
            };
            let mut operands: Vec<Datum> = function.operands(inst).iter().map(datum_of).collect();
            match function.insts[inst].op {
                Op::Exit(target) => return Jump::Exit(target, operands),
                Op::Repeat(_) => return Jump::Repeat(operands),
                Op::Return => return Jump::Return(operands.pop()),
                Op::Call(callee) => data.extend(self.call(callee, operands).map(|result| (inst, result))),
                Op::Control(id) => loop {
                    let control = &function.controls[id];
                    let selector = || self.module.as_number(operands[0].value()).expect("a defined selector").bits;
                    let index = match &control.kind {
                        ControlKind::If => usize::from(selector() == 0),
                        ControlKind::Switch { labels } => {
                            labels.iter().position(|case| case.contains(&selector())).unwrap_or(labels.len())
                        }
                        _ => 0,
                    };
                    match self.region(function, control.regions[index], operands, data) {
                        Jump::Repeat(next) => operands = next,
                        Jump::Exit(target, results) if target == id => {
                            break data.extend(control.results.iter().copied().zip(results));
                        }
                        jump => return jump,
                    }
                },
                op => data.extend(self.operation(op, function.insts[inst].ty, &operands).map(|result| (inst, result))),
            }
        }
        panic!("a region has no terminator")
    }

    fn operation(&mut self, op: Op, ty: Type, operands: &[Datum]) -> Option<Datum> {
        Some(match (op, operands) {
            (Op::Local, _) => {
                self.memory.push(self.module.zero(self.module.types.as_pointer(ty).unwrap().pointee).into());
                Datum::Address(self.memory.len() - 1, Vec::new())
            }
            (Op::Field(index), [Datum::Address(variable, path)]) => {
                Datum::Address(*variable, [path, &[index][..]].concat())
            }
            (Op::Element, [Datum::Address(variable, path), index]) => {
                let index = self.module.as_number(index.value()).expect("a defined index").bits as u32;
                Datum::Address(*variable, [path, &[index][..]].concat())
            }
            (Op::Load, [Datum::Address(variable, path)]) => Datum::Value(
                path.iter()
                    .fold(self.memory[*variable], |whole, &index| self.folder.extract(self.module, whole, index)),
            ),
            (Op::Store, [Datum::Address(variable, path), value]) => {
                self.memory[*variable] = self.replace(self.memory[*variable], path, value.value());
                return None;
            }
            _ => {
                let operands: Vec<Value> = operands.iter().map(Datum::value).collect();
                let result = self.folder.emit(self.module, op, ty, &operands);
                Datum::Value(if result.as_constant().is_some() { result } else { self.module.undefined(ty).into() })
            }
        })
    }

    fn replace(&mut self, whole: Value, path: &[u32], value: Value) -> Value {
        let Some((&index, rest)) = path.split_first() else { return value };
        let ty = self.folder.type_of(self.module, whole);
        let count = self.module.types.part_count(ty).unwrap();
        let mut parts: Vec<Value> = (0..count).map(|index| self.folder.extract(self.module, whole, index)).collect();
        parts[index as usize] = self.replace(parts[index as usize], rest, value);
        self.folder.emit(self.module, Op::Construct, ty, &parts)
    }
}
