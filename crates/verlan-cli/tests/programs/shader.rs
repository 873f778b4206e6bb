//! A shader: random structs, buffers of them, and programs that run one after another and each record a hash.

use std::rc::Rc;

use crate::expression::{Expr, TAME};
use crate::generator::{Access, Generator, Memory, Variable};
use crate::layout::{Layout, Rules};
use crate::observe::HASH;
use crate::statement::Stmt;
use crate::types::{Type, UINT};

const STRUCTS: usize = 3;
const FUNCTIONS_PER_PROGRAM: usize = 2;

pub struct Shader {
    source: String,
    constants: Variable,
    structured: [Variable; 3],
    raw: Variable,
    before: Memory,
    after: Memory,
}

impl Shader {
    pub fn new(seed: u64, programs: usize, raw_has_triples: bool) -> Shader {
        let mut generator = Generator::new(seed);
        let structs: String = (0..STRUCTS).map(|number| generator.structure(number, raw_has_triples)).collect();
        let [small, medium, large] = [0, 1, 2].map(|number| generator.structs[number].clone());
        let mut source = format!(
            "ConstantBuffer<{large}> constants;\nStructuredBuffer<{medium}> inputs;\n\
             RWStructuredBuffer<{large}> data;\nRWStructuredBuffer<uint> hashes;\nRWByteAddressBuffer raw;\n"
        );
        let array = |element: &Type, count| Type::Array(Rc::new(element.clone()), count);
        let hashes = generator.variable(Some("hashes"), array(&UINT, programs), Access::Global);
        let raw = generator.variable(Some("raw"), array(&small, 3), Access::Global);
        (generator.raw, generator.scope) = (Some(raw.clone()), Vec::new());
        let constants = generator.variable(Some("constants"), large.clone(), Access::Read);
        // A buffer is not an array value, and no array that a program makes is of these types.
        let inputs = generator.variable(Some("inputs"), array(&medium, 4), Access::Read);
        let data = generator.variable(Some("data"), array(&large, 2), Access::Global);

        let statics = [small, medium].map(|ty| generator.variable(None, ty, Access::Global));
        for Variable { name, ty, id, .. } in &statics {
            source += &format!("static {ty} {name} = {};\n", initial_value(ty, &mut &generator.memory[*id][..]));
        }

        let mut shared: Vec<Stmt> = statics.iter().map(|variable| generator.observe(&variable.place())).collect();
        shared.push(generator.observe(&data.place()));
        let shared = Stmt::sequence(shared);
        source += &format!("[noinline] void observeGlobals() {{\n{shared}\n}}\n\n");
        let mut main = Vec::new();
        for program in 0..programs {
            let name = format!("program{}", seed + program as u64);
            let body = generator.program(&name, &mut source);
            let slot = hashes.place().element(Expr::constant(&UINT, vec![program as f64]));
            let hash = generator.hash;
            let record = Stmt::assign(slot, Expr::new("hash".into(), move |memory| memory[hash].clone()));
            let both = Stmt::sequence(vec![body, shared.clone()]);
            main.extend([Stmt::new(format!("{name}(); observeGlobals();"), move |memory| (both.run)(memory)), record]);
        }
        let main = Stmt::sequence(main);
        source += &format!("[numthreads(1, 1, 1)] void main() {{\n{main}\n}}\n");
        let observers: String = generator.observers.iter().map(|(_, text)| text.as_str()).collect();
        let source = [TAME, HASH, &structs, &observers, &source].concat();
        let mut after = generator.memory.clone();
        assert!((main.run)(&mut after).is_ok(), "no program jumps out of `main`");
        Shader { source, constants, structured: [inputs, hashes, data], raw, before: generator.memory, after }
    }

    /// The directives for the buffers in these layouts, and the source.
    pub fn test(&self, constant: Layout, structured: Layout) -> String {
        let bytes = Layout { rules: Rules::Scalar, ..structured };
        let buffers = self.structured.iter().map(|buffer| (buffer, structured));
        let mut text = String::from("//@ tolerance: 0\n");
        for (Variable { name, ty, id, access }, layout) in
            buffers.chain([(&self.constants, constant), (&self.raw, bytes)])
        {
            text += &format!("//@ buffer {name}: {}\n", layout.words(ty, &self.before[*id]));
            if *access != Access::Read {
                text += &format!("//@ expect {name}: {}\n", layout.words(ty, &self.after[*id]));
            }
        }
        text + &self.source
    }
}

impl Generator {
    /// The first is for the byte address buffer, and has no arrays: slangc 2026.14.1 crashes on loading some.
    fn structure(&mut self, number: usize, raw_has_triples: bool) -> String {
        let is_allowed = |ty: &Type| raw_has_triples || !ty.size().is_multiple_of(3);
        let field = |_| match number {
            0 => std::iter::repeat_with(|| self.numeric_type(true)).find(is_allowed).expect("there is no end"),
            _ => self.any_type(true),
        };
        let fields: Vec<Type> = (0..3 + number).map(field).collect();
        let members: String = (0..).zip(&fields).map(|(index, ty)| ty.declare(&format!("f{index}")) + "; ").collect();
        self.structs.push(Type::Struct(number, fields.into()));
        format!("struct S{number} {{ {members}}};\n")
    }

    /// Adds some functions to the source, and one of this name that calls each. Gives the body of that one.
    fn program(&mut self, name: &str, source: &mut String) -> Stmt {
        self.functions.clear();
        (0..FUNCTIONS_PER_PROGRAM).for_each(|index| *source += &self.function(format!("{name}_{index}")));
        let globals = self.scope.len();
        let mut stmts: Vec<Stmt> = self.functions.clone().into_iter().map(|function| self.call_of(function)).collect();
        stmts.extend(self.observe_scope(globals));
        self.scope.truncate(globals);
        let body = Stmt::sequence(stmts);
        *source += &format!("void {name}() {{\n{body}\n}}\n\n");
        body
    }
}

/// An initialiser that takes its numbers from the front of a list.
fn initial_value(ty: &Type, numbers: &mut &[f64]) -> Expr {
    match ty.kind() {
        Some(_) => Expr::constant(ty, numbers.split_off(..ty.size()).expect("there are enough").to_vec()),
        None => Expr::list(["{ ", " }"], ty.parts().iter().map(|part| initial_value(part, numbers)).collect()),
    }
}
