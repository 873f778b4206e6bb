//! Random integer programs, in the form that lowering gives.

use verlan_base::{BinaryOp, Scalar, Span};
use verlan_ir::function::{Hint, Inlining};
use verlan_ir::types::{Field, Length, Struct};
use verlan_ir::{Builder, ControlId, ControlKind, Function, FunctionId, Global, Module, Op, Space, Type, Value};

pub struct Generator {
    module: Module,
    state: u64,
    /// A struct of a scalar, a vector and an array.
    record: Type,
    variables: Vec<Value>,
    /// The constructs that an exit may leave.
    enclosing: Vec<ControlId>,
}

/// A module whose one export takes two `int`s and returns one.
pub fn program(seed: u64) -> (Module, FunctionId) {
    let mut module = Module::default();
    let parts = [Type::I32, module.types.vector(Scalar::I32, 4), module.types.array(Type::I32, Length::Fixed(4))];
    let field = |ty| Field {
        name: "f".into(),
        ty,
        order: Default::default(),
        is_base: false,
        annotations: Default::default(),
        span: Span::NONE,
    };
    let record =
        module.types.add_struct(Struct { name: "Record".into(), fields: parts.map(field).into(), ..Struct::default() });
    let (pointer, initial) = (module.types.pointer(record, Space::Private), Some(module.zero(record)));
    let global = module.globals.push(Global { initial, ..Global::new("g", pointer, Span::NONE) });
    let variables = vec![module.address_of(global)];
    let mut generator = Generator {
        module,
        state: seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1,
        record,
        variables,
        enclosing: Vec::new(),
    };
    (0..3).for_each(|_| _ = generator.function(false));
    let main = generator.function(true);
    generator.module.exports.push(main);
    (generator.module, main)
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 20) as usize % limit
    }

    fn int(&mut self, value: usize) -> Value {
        self.module.int(Scalar::I32, value as i64)
    }

    /// Other than the main one, a function takes an `int` and the address of a record.
    fn function(&mut self, is_main: bool) -> FunctionId {
        let mut out = Builder::new(Function::new("f", Type::I32, Span::NONE));
        out.function.inlining = [Inlining::Default, Inlining::Always, Inlining::Never][self.below(3)];
        self.variables.truncate(1);
        let first = out.add_param(Type::I32);
        let second =
            out.add_param(if is_main { Type::I32 } else { self.module.types.pointer(self.record, Space::Function) });
        self.variables.extend((!is_main).then_some(second));
        self.declare(&mut out, first);
        self.declare(&mut out, if is_main { second } else { first });
        self.statements(&mut out, 0);
        if !out.is_terminated() {
            self.return_sum(&mut out);
        }
        self.module.functions.push(out.function)
    }

    fn declare(&mut self, out: &mut Builder, seed: Value) {
        let variable = out.local(&mut self.module, self.record);
        let value = self.filled(out, self.record, seed);
        out.store(variable, value);
        self.variables.push(variable);
    }

    fn filled(&mut self, out: &mut Builder, ty: Type, seed: Value) -> Value {
        let Some(count) = self.module.types.part_count(ty) else {
            let number = self.below(9);
            return if number < 4 { seed } else { self.int(number) };
        };
        let part = |index| {
            let ty = self.module.types.part(ty, index);
            self.filled(out, ty, seed)
        };
        let parts: Vec<Value> = (0..count).map(part).collect();
        out.emit(&mut self.module, Op::Construct, ty, &parts)
    }

    fn return_sum(&mut self, out: &mut Builder) {
        let mut sum = self.expression(out, 0);
        for _ in 0..4 {
            let address = self.address(out, 2);
            let (term, factor) = (out.load(&mut self.module, address), self.int(31));
            sum = out.binary(&mut self.module, BinaryOp::Mul, sum, factor);
            sum = out.binary(&mut self.module, BinaryOp::Add, sum, term);
        }
        out.terminate(Op::Return, &[sum]);
    }

    fn variable(&mut self) -> Value {
        let index = self.below(self.variables.len());
        self.variables[index]
    }

    fn index(&mut self, out: &mut Builder, depth: usize) -> Value {
        let (any, mask) = (self.below(64), self.int(3));
        let index = if depth < 2 && any < 12 { self.expression(out, depth + 1) } else { self.int(any) };
        out.binary(&mut self.module, BinaryOp::BitAnd, index, mask)
    }

    /// Of an `int`.
    fn address(&mut self, out: &mut Builder, depth: usize) -> Value {
        let (variable, field) = (self.variable(), self.below(5).saturating_sub(2));
        let address = out.field(&mut self.module, variable, field as u32);
        if field == 0 {
            return address;
        }
        let index = self.index(out, depth);
        out.element(&mut self.module, address, index)
    }

    fn expression(&mut self, out: &mut Builder, depth: usize) -> Value {
        match self.below(if depth < 2 { 8 } else { 4 }) {
            0 => {
                let number = self.below(4);
                self.int(number)
            }
            1..=3 => {
                let address = self.address(out, depth);
                out.load(&mut self.module, address)
            }
            4 => {
                let variable = self.variable();
                let record = out.load(&mut self.module, variable);
                let array = out.extract(&mut self.module, record, 2);
                self.assign(out, depth + 1);
                let index = self.index(out, 0);
                out.emit(&mut self.module, Op::ExtractDynamic, Type::I32, &[array, index])
            }
            _ => {
                let op = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::BitXor][self.below(4)];
                let (left, right) = (self.expression(out, depth + 1), self.expression(out, depth + 1));
                out.binary(&mut self.module, op, left, right)
            }
        }
    }

    fn assign(&mut self, out: &mut Builder, depth: usize) {
        let (value, address) = (self.expression(out, depth), self.address(out, depth));
        out.store(address, value);
    }

    fn statements(&mut self, out: &mut Builder, depth: usize) {
        let scope = self.variables.len();
        for _ in 0..1 + self.below(if depth == 0 { 6 } else { 3 }) {
            self.statement(out, depth);
        }
        if depth > 0 && self.below(3) == 0 {
            match self.below(self.enclosing.len() + 1).checked_sub(1) {
                Some(index) => out.terminate(Op::Exit(self.enclosing[index]), &[]),
                None => self.return_sum(out),
            }
        }
        self.variables.truncate(scope);
    }

    fn statement(&mut self, out: &mut Builder, depth: usize) {
        match self.below(if depth < 4 { 11 } else { 6 }) {
            0 => {
                let seed = self.expression(out, 0);
                self.declare(out, seed);
            }
            1 => {
                let (from, to) = (self.variable(), self.variable());
                let value = out.load(&mut self.module, from);
                out.store(to, value);
            }
            2 if !self.module.functions.is_empty() => {
                let callee = FunctionId(self.below(self.module.functions.len()) as u32);
                let arguments = [self.expression(out, 1), self.variables[self.variables.len() - 1]];
                let result = out.emit(&mut self.module, Op::Call(callee), Type::I32, &arguments);
                let address = self.address(out, 1);
                out.store(address, result);
            }
            6 | 7 => {
                let (left, right) = (self.expression(out, 1), self.expression(out, 1));
                let test = out.binary(&mut self.module, BinaryOp::Lt, left, right);
                self.construct(out, ControlKind::If, &[test], depth);
            }
            8 => {
                let selector = self.index(out, 0);
                self.construct(out, ControlKind::Switch { labels: vec![vec![0], vec![1, 3]] }, &[selector], depth);
            }
            9 | 10 => self.counted_loop(out, depth),
            _ => self.assign(out, 0),
        }
    }

    fn construct(&mut self, out: &mut Builder, kind: ControlKind, operands: &[Value], depth: usize) {
        let (outer, control) = (out.region, out.control(kind, operands, Hint::None));
        self.enclosing.push(control);
        for index in 0..out.function.controls[control].regions.len() {
            out.enter(control, index);
            self.statements(out, depth + 1);
            out.terminate(Op::Exit(control), &[]);
        }
        self.enclosing.pop();
        out.region = outer;
    }

    fn counted_loop(&mut self, out: &mut Builder, depth: usize) {
        let (counter, limit) = (out.local(&mut self.module, Type::I32), self.index(out, 0));
        out.store(counter, self.int(0));
        let hint = [Hint::None, Hint::Unroll][self.below(2)];
        let (outer, control) = (out.region, out.control(ControlKind::Loop { max_iterations: None }, &[], hint));
        out.enter(control, 0);
        let (body, count) = (out.region, out.load(&mut self.module, counter));
        let goes_on = out.binary(&mut self.module, BinaryOp::Lt, count, limit);
        let test = out.control(ControlKind::If, &[goes_on], Hint::None);
        for (index, target) in [test, control].into_iter().enumerate() {
            out.enter(test, index);
            out.terminate(Op::Exit(target), &[]);
        }
        out.region = body;
        self.enclosing.push(control);
        self.declare(out, count);
        self.construct(out, ControlKind::Block, &[], depth);
        self.variables.pop();
        self.enclosing.pop();
        let one = self.int(1);
        let next = out.binary(&mut self.module, BinaryOp::Add, count, one);
        out.store(counter, next);
        out.terminate(Op::Repeat(control), &[]);
        out.region = outer;
    }
}
