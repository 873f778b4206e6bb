//! Calls of functions whose derivative the user wrote.

use super::adjoint::Adjoint;
use super::forward::Forward;
use super::locations::find_companion;
use super::reverse::Reverse;
use super::{Pairing, Treatment};
use crate::{FunctionId, Inst, Op};

impl Forward<'_> {
    pub fn custom_call(&mut self, call: Inst, treatment: &Treatment, custom: FunctionId) {
        let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
        for (index, param) in treatment.params.iter().enumerate() {
            let (given, expected) = (self.to.out.function.operands(call)[index], self.to.param_type(custom, index));
            let pair = self.to.content_type(expected);
            let value = match param.pairing {
                _ if self.to.type_of(given) == expected => given,
                _ if self.to.content_type(self.to.type_of(given)) == pair => self.to.content(given),
                Pairing::Location => {
                    let companion = find_companion(&self.to.out.function, given);
                    self.to.location_pair(pair, given, companion, self.diagnostics)
                }
                _ => {
                    let primal = self.to.content(given);
                    let tangent = match self.tangents.get(&given) {
                        Some(&tangent) => self.to.content(tangent),
                        None => self.to.zero(self.to.type_of(primal)),
                    };
                    self.to.pair(pair, primal, tangent)
                }
            };
            arguments.push(self.to.pass(value, expected));
            if param.is_written && param.pairing == Pairing::Value && value != given {
                outputs.push((given, arguments[index]));
            }
        }
        let mut result = self.to.emit(Op::Call(custom), self.to.module.functions[custom].result, &arguments);
        for (variable, pair) in outputs {
            let pair = self.to.load(pair);
            let (primal, tangent) = self.to.unpair(pair);
            self.to.out.store(variable, primal);
            if let Some(&place) = self.tangents.get(&variable) {
                self.to.out.store(place, tangent);
            }
        }
        if self.to.type_of(result) != self.to.type_of(call.into()) {
            let tangent;
            (result, tangent) = self.to.unpair(result);
            self.tangents.insert(call.into(), tangent);
        }
        self.replacements.insert(call.into(), result);
    }
}

impl Reverse<'_> {
    pub fn custom_call(&mut self, call: Inst, treatment: &Treatment, custom: FunctionId) {
        let (mut arguments, mut inputs) = (Vec::new(), Vec::new());
        for (index, param) in treatment.params.iter().enumerate() {
            if param.pairing != Pairing::Value && !param.is_read {
                continue;
            }
            let (given, expected) =
                (self.to.out.function.operands(call)[index], self.to.param_type(custom, arguments.len()));
            let (content, ty) = (self.to.content_type(expected), self.to.content_type(self.to.type_of(given)));
            let before = self.tape.contents.get(&(call, index)).copied().unwrap_or(given);
            let adjoint = if param.is_written { self.take_stored(given) } else { self.to.zero(ty) };
            let value = match param.pairing {
                _ if !param.is_read => self.to.pack(adjoint, content),
                Pairing::Location if content != ty => {
                    let companion = find_companion(&self.to.out.function, given);
                    let (primal, companion) =
                        (self.primal(before), companion.map(|(root, path)| (self.primal(root), path)));
                    self.to.location_pair(content, primal, companion, self.diagnostics)
                }
                Pairing::Value if content != ty => {
                    let primal = self.primal(before);
                    let primal = self.to.content(primal);
                    inputs.push((given, arguments.len()));
                    self.to.pair(content, primal, adjoint)
                }
                _ => self.primal(before),
            };
            arguments.push(self.to.pass(value, expected));
        }
        if treatment.has_differentiable_result {
            let adjoint = self.take_adjoint(call);
            let adjoint = self.materialize(adjoint, self.to.type_of(call.into()));
            arguments.push(self.to.pack(adjoint, self.to.param_type(custom, arguments.len())));
        }
        self.to.emit(Op::Call(custom), self.to.module.functions[custom].result, &arguments);
        for (given, position) in inputs {
            let pair = self.to.content(arguments[position]);
            let (_, adjoint) = self.to.unpair(pair);
            self.accumulate(given, Adjoint::Whole(adjoint));
        }
    }
}
