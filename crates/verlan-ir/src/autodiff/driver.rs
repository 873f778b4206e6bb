//! The first body of a derivative: it unpacks the pairs, calls the original, and marks the inputs and outputs.

use super::differential::Emitter;
use super::{Marker, Pairing, Request};
use crate::{Op, Type, Value};

impl Emitter<'_> {
    pub fn forward_driver(&mut self, Request { original, is_trivial, .. }: Request) {
        let treatment = &self.derivatives.functions[&original];
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for (index, param) in treatment.params.iter().enumerate() {
            let (given, expected) = (self.out.function.params()[index].into(), self.param_type(original, index));
            let value = match param.pairing {
                Pairing::None => given,
                Pairing::Location => self.with_companion(given),
                Pairing::Value if param.is_read => {
                    let pair = self.content(given);
                    let (primal, tangent) = self.unpair(pair);
                    self.mark(Marker::Seed, &[primal, tangent])
                }
                Pairing::Value => self.variable_for(expected),
            };
            arguments.push(self.pass(value, expected));
            if param.pairing == Pairing::Value && param.is_written {
                outputs.push((given, arguments[index]));
            }
        }
        let mut result = self.call(original, &arguments);
        for (pair, variable) in outputs {
            let value = self.load(variable);
            let ty = self.content_type(self.type_of(pair));
            let value = self.with_tangent(ty, value, is_trivial);
            self.store(pair, value);
        }
        if treatment.has_differentiable_result {
            result = self.with_tangent(self.out.function.result, result, is_trivial);
        }
        self.out.terminate(Op::Return, &[result][..usize::from(self.out.function.result != Type::VOID)]);
    }

    pub fn backward_driver(&mut self, Request { original, .. }: Request) {
        let treatment = &self.derivatives.functions[&original];
        let mut own = self.out.function.params().to_vec().into_iter().map(Value::from);
        let mut next = || own.next().expect("a derivative has a parameter for each input");
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for (index, param) in treatment.params.iter().enumerate() {
            let expected = self.param_type(original, index);
            let (value, differential) = match (param.pairing, param.is_read) {
                (Pairing::Location, _) => (self.with_companion(next()), None),
                (Pairing::None, true) => (next(), None),
                (Pairing::Value, true) => {
                    let pointer = next();
                    let pair = self.load(pointer);
                    let (primal, place) = (self.extract(pair, 0), self.out.field(self.module, pointer, 1));
                    (self.mark(Marker::Source, &[primal, place]), param.is_written.then(|| self.extract(pair, 1)))
                }
                (pairing, false) => (self.variable_for(expected), (pairing == Pairing::Value).then(&mut next)),
            };
            arguments.push(self.pass(value, expected));
            outputs.extend(differential.map(|differential| (arguments[index], differential)));
        }
        let result = self.call(original, &arguments);
        for (variable, differential) in outputs {
            let value = self.load(variable);
            self.sink(value, differential);
        }
        if treatment.has_differentiable_result {
            self.sink(result, next());
        }
        self.out.terminate(Op::Return, &[]);
    }

    fn variable_for(&mut self, param: Type) -> Value {
        let content = self.content_type(param);
        self.out.local(self.module, content)
    }

    pub fn mark(&mut self, marker: Marker, operands: &[Value]) -> Value {
        self.emit(Op::Derivative(marker), self.type_of(operands[0]), operands)
    }

    pub fn with_companion(&mut self, pair: Value) -> Value {
        let pair = self.content(pair);
        let halves = [self.extract(pair, 0), self.extract(pair, 1)];
        self.mark(Marker::Companion, &halves)
    }

    fn with_tangent(&mut self, pair: Type, value: Value, is_trivial: bool) -> Value {
        let narrow = self.narrow(self.type_of(value));
        if let Some(&dzero) = self.derivatives.zeros.get(&narrow).filter(|_| is_trivial) {
            let zero = self.call(dzero, &[]);
            return self.emit(Op::Construct, pair, &[value, zero]);
        }
        let tangent = self.mark(Marker::Tangent, &[value]);
        self.pair(pair, value, tangent)
    }

    fn sink(&mut self, value: Value, differential: Value) {
        let adjoint = self.unpack(differential, self.type_of(value));
        self.out.push(Op::Derivative(Marker::Sink), Type::VOID, &[value, adjoint]);
    }
}
