//! Calls of functions whose derivative the user wrote.

use super::adjoint::Adjoint;
use super::forward::Forward;
use super::locations::find_companion;
use super::reverse::Reverse;
use super::{Pairing, Treatment};
use crate::{FunctionId, Inst, Type, Value};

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
        let mut result = self.to.call(custom, &arguments);
        for (variable, pair) in outputs {
            let pair = self.to.load(pair);
            let (primal, tangent) = self.to.unpair(pair);
            self.to.store(variable, primal);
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
    /// The adjoint of a value of the forward sweep, as a `Differential`.
    pub fn differential(&mut self, mut adjoint: Value, value: Value, ty: Type) -> Value {
        if self.to.holds_interface(self.to.type_of(adjoint)) {
            let primal = self.primal(value);
            let primal = self.to.content(primal);
            adjoint = self.to.tagged_like(adjoint, primal);
        }
        self.to.pack(adjoint, ty)
    }

    pub fn custom_call(&mut self, call: Inst, treatment: &Treatment, custom: FunctionId) {
        let (mut arguments, mut inputs) = (Vec::new(), Vec::new());
        for (index, param) in treatment.params.iter().enumerate() {
            if param.pairing != Pairing::Value && !param.is_read {
                continue;
            }
            let (given, expected) =
                (self.to.out.function.operands(call)[index], self.to.param_type(custom, arguments.len()));
            let (content, ty) = (self.to.content_type(expected), self.to.content_type(self.to.type_of(given)));
            let kept = self.tape.contents.get(&(call, index)).copied().unwrap_or(given);
            let adjoint = if param.is_written { self.take_stored(given) } else { self.to.zero(ty) };
            let value = match param.pairing {
                _ if !param.is_read => self.differential(adjoint, kept, content),
                Pairing::Location if content != ty => {
                    let companion = find_companion(&self.to.out.function, given);
                    let (primal, companion) =
                        (self.primal(kept), companion.map(|(root, path)| (self.primal(root), path)));
                    self.to.location_pair(content, primal, companion, self.diagnostics)
                }
                Pairing::Value if content != ty => {
                    let primal = self.primal(kept);
                    let primal = self.to.content(primal);
                    inputs.push((given, arguments.len()));
                    self.to.pair(content, primal, adjoint)
                }
                _ => self.primal(kept),
            };
            arguments.push(self.to.pass(value, expected));
        }
        if treatment.has_differentiable_result {
            let adjoint = self.take_adjoint(call);
            let adjoint = self.materialize(adjoint, self.to.type_of(call.into()));
            let ty = self.to.param_type(custom, arguments.len());
            arguments.push(self.differential(adjoint, call.into(), ty));
        }
        self.to.call(custom, &arguments);
        for (given, position) in inputs {
            let pair = self.to.content(arguments[position]);
            let (_, adjoint) = self.to.unpair(pair);
            self.accumulate(given, Adjoint::Whole(adjoint));
        }
    }
}
