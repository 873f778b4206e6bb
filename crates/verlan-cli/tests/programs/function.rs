//! Functions and calls.

use std::rc::Rc;

use crate::expression::Expr;
use crate::generator::{Access, Generator, Variable};
use crate::place::Place;
use crate::statement::{Context, Jump, Stmt};
use crate::types::Type;

const STATEMENTS: usize = 4;

pub struct Function {
    name: String,
    params: Vec<(&'static str, Variable)>,
    result: Type,
    body: Stmt,
}

impl Generator {
    /// The text of a new function, which later ones may call.
    pub fn function(&mut self, name: String) -> String {
        let (globals, result) = (self.scope.len(), self.result_type(false));
        let (mut params, mut stmts) = (Vec::new(), Vec::new());
        for _ in 0..2 + self.random.below(2) {
            let mode = self.random.pick(&["in", "in", "inout", "inout", "out"]);
            let ty = if mode == "out" { self.result_type(false) } else { self.any_type(false) };
            let first_value = (mode == "out").then(|| self.expression(&ty, 1));
            let param = self.variable(None, ty, Access::Local);
            stmts.extend(first_value.map(|value| Stmt::assign(param.place(), value)));
            params.push((mode, param));
        }
        let ty = self.any_type(false);
        stmts.push(self.declaration(ty));
        let local = self.scope[self.scope.len() - 1].place();
        stmts.extend(self.statements(STATEMENTS, Context { result: &result, nesting: 0, loops: 0, can_break: false }));
        stmts.extend([self.observe(&local), Stmt::leave(self.expression(&result, 2))]);
        self.scope.truncate(globals);

        let (body, attribute) = (Stmt::sequence(stmts), self.random.pick(&["", "", "", "[noinline] "]));
        let list: Vec<String> = params.iter().map(|(mode, it)| format!("{mode} {}", it.ty.declare(&it.name))).collect();
        let text = format!("{attribute}{result} {name}({}) {{\n{body}\n}}\n\n", list.join(", "));
        self.functions.push(Rc::new(Function { name, params, result, body }));
        text
    }

    pub fn call(&mut self) -> Stmt {
        let function = self.random.pick(&self.functions);
        self.call_of(function)
    }

    /// Declares what the arguments need, and a variable for the result. No two outputs are of one variable.
    pub fn call_of(&mut self, function: Rc<Function>) -> Stmt {
        let (mut stmts, mut inputs, mut outputs) = (Vec::new(), Vec::<Expr>::new(), Vec::<(usize, Place)>::new());
        for (mode, param) in &function.params {
            let is_free =
                |it: &Variable| it.access == Access::Local && outputs.iter().all(|(_, place)| place.variable != it.id);
            if *mode == "in" && param.ty.kind().is_some() {
                inputs.push(self.expression(&param.ty, 2));
                continue;
            }
            let place = self.place(&param.ty, 1, |it| *mode == "in" || is_free(it)).unwrap_or_else(|| {
                stmts.push(self.declaration(param.ty.clone()));
                self.scope[self.scope.len() - 1].place()
            });
            inputs.push(place.read());
            outputs.extend((*mode != "in").then_some((param.id, place)));
        }
        let result = self.variable(None, function.result.clone(), Access::Local);
        let arguments = inputs.iter().map(Expr::to_string).collect::<Vec<_>>().join(", ");
        stmts.push(Stmt::plain(
            format!("{} {} = {}({arguments});", result.ty, result.name, function.name),
            move |memory| {
                let addresses: Vec<Vec<usize>> = outputs.iter().map(|(_, place)| (place.positions)(memory)).collect();
                for ((_, param), input) in function.params.iter().zip(&inputs) {
                    memory[param.id] = (input.value)(memory);
                }
                let Err(Jump::Return(value)) = (function.body.run)(memory) else {
                    panic!("a function ends with `return`")
                };
                memory[result.id] = value;
                for ((param, place), positions) in outputs.iter().zip(addresses) {
                    let value = memory[*param].clone();
                    place.write(memory, positions, value);
                }
            },
        ));
        Stmt::sequence(stmts)
    }
}
