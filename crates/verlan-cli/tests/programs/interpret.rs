//! What a program computes.

use crate::program::{Expr, Function, Place, STORES, Stmt, Store};

struct Machine<'a> {
    functions: &'a [Function],
    memory: [[u32; 4]; STORES.len()],
    counters: Vec<u32>,
}

enum Jump {
    Break,
    Continue,
    Return(u32),
}

/// The buffer's content after the program.
pub fn run(functions: &[Function], input: [u32; 4]) -> [u32; 4] {
    let mut machine = Machine { functions, memory: Default::default(), counters: Vec::new() };
    machine.memory[Store::Static as usize] = [1, 2, 3, 4];
    machine.memory[Store::Buffer as usize] = input;
    let (result, x) = machine.call(functions.len() - 1, input[0], input[1]);
    let [_, _, a, v, m, g, io] = machine.memory;
    std::array::from_fn(|i| weighted(&[(io[i], 1), (result, 1), (x, 3), (a[i], 5), (v[i], 7), (m[i], 11), (g[i], 13)]))
}

fn weighted(terms: &[(u32, u32)]) -> u32 {
    terms.iter().fold(0, |sum, &(value, weight)| sum.wrapping_add(value.wrapping_mul(weight)))
}

impl Machine<'_> {
    /// Gives the result and the `inout` parameter.
    fn call(&mut self, function: usize, x0: u32, x1: u32) -> (u32, u32) {
        let caller = (self.memory[0], self.memory[1], std::mem::take(&mut self.counters));
        (self.memory[0], self.memory[1]) = ([x0, x1, 2, 3], [5, 6, 7, 8]);
        let ending = self.block(&self.functions[function].body);
        let [[x0, x1, x2, x3], local, ..] = self.memory;
        (self.memory[0], self.memory[1], self.counters) = caller;
        match ending {
            Err(Jump::Return(value)) => (value, x1),
            _ => (weighted(&[(x0, 1), (x2, 3), (x3, 5), (local[x1 as usize & 3], 1)]), x1),
        }
    }

    fn block(&mut self, stmts: &[Stmt]) -> Result<(), Jump> {
        stmts.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<(), Jump> {
        match stmt {
            Stmt::Assign(place, value) => *self.slot(place) = self.value(value),
            Stmt::Add(place, value) => *self.slot(place) = self.value(value).wrapping_add(*self.slot(place)),
            Stmt::Shuffle => {
                let vector = &mut self.memory[Store::Vector as usize];
                (vector[0], vector[2]) = (vector[3], vector[0]);
            }
            Stmt::CopyArray => self.memory[Store::LocalArray as usize] = self.memory[Store::Array as usize],
            Stmt::Call { function, argument, copies } => {
                let (argument, before) = (self.value(argument), self.memory);
                (self.memory[0][2], self.memory[0][3]) = self.call(*function, argument, before[0][3]);
                for store in [Store::Array, Store::Matrix].into_iter().filter(|_| *copies) {
                    self.memory[store as usize] = before[store as usize];
                }
            }
            Stmt::If(condition, then, otherwise) => {
                let is_true = self.value(condition) & 1 != 0;
                self.block(if is_true { then } else { otherwise })?;
            }
            Stmt::Loop { depth, count, is_do, body } => {
                for counter in 0..(self.value(count) & 3).max(u32::from(*is_do)) {
                    self.counters.truncate(*depth);
                    self.counters.push(counter);
                    match self.block(body) {
                        Err(Jump::Break) => break,
                        Ok(()) | Err(Jump::Continue) => {}
                        leaving => return leaving,
                    }
                }
            }
            Stmt::Switch(selector, cases) => {
                let first = [0, 1, 3, 2][self.value(selector) as usize & 3];
                match cases[first..].iter().try_for_each(|case| self.block(case)) {
                    Err(Jump::Break) => {}
                    other => other?,
                }
            }
            Stmt::Break => return Err(Jump::Break),
            Stmt::Continue => return Err(Jump::Continue),
            Stmt::Return(value) => return Err(Jump::Return(self.value(value))),
        }
        Ok(())
    }

    fn slot(&mut self, Place(store, index): &Place) -> &mut u32 {
        let index = self.value(index) as usize & 3;
        &mut self.memory[*store as usize][index]
    }

    fn value(&mut self, expr: &Expr) -> u32 {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Counter(depth) => self.counters[*depth],
            Expr::Read(place) => *self.slot(place),
            Expr::Choose(parts) => {
                let is_true = self.value(&parts[0]) & 1 != 0;
                self.value(&parts[if is_true { 1 } else { 2 }])
            }
            Expr::Binary(op, sides) => {
                let (a, b) = (self.value(&sides[0]), self.value(&sides[1]));
                match *op {
                    "+" => a.wrapping_add(b),
                    "-" => a.wrapping_sub(b),
                    "*" => a.wrapping_mul(b),
                    "^" => a ^ b,
                    "|" => a | b,
                    "&" => a & b,
                    "<<" => a.wrapping_shl(b),
                    ">>" => a.wrapping_shr(b),
                    "/" => a / (b | 1),
                    "%" => a % (b | 1),
                    "<" => (a < b).into(),
                    "==" => (a == b).into(),
                    "&&" => (a != 0 && b != 0).into(),
                    _ => (a != 0 || b != 0).into(),
                }
            }
        }
    }
}
