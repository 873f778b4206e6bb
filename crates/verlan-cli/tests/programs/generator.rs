//! What is known while a shader is written, and while it is computed.

use std::rc::Rc;

use crate::function::Function;
use crate::random::Random;
use crate::types::{Kind, NUMBERS, Type};

/// The content of each variable. No function is recursive, so locals are here too.
pub type Memory = Vec<Vec<f64>>;

pub struct Generator {
    pub random: Random,
    /// What each variable holds at the start.
    pub memory: Memory,
    pub scope: Vec<Variable>,
    pub structs: Vec<Type>,
    /// Those that can be called.
    pub functions: Vec<Rc<Function>>,
    /// The variable that sums up all that the shader has observed.
    pub hash: usize,
    /// The function that observes each type.
    pub observers: Vec<(Type, String)>,
    /// The byte address buffer, which is an array of structs.
    pub raw: Option<Variable>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub id: usize,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    /// A callee sees it too, so it cannot be an `inout` argument.
    Global,
    Local,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator {
            random: Random::new(seed),
            memory: vec![vec![0.0]],
            scope: Vec::new(),
            structs: Vec::new(),
            functions: Vec::new(),
            hash: 0,
            observers: Vec::new(),
            raw: None,
        }
    }

    /// Brings a new variable into scope.
    pub fn variable(&mut self, name: Option<&str>, ty: Type, access: Access) -> Variable {
        let id = self.memory.len();
        let content = ty.scalars().into_iter().map(|kind| self.number(kind)).collect();
        self.memory.push(content);
        let variable = Variable { name: name.map_or_else(|| format!("v{id}"), String::from), ty, id, access };
        self.scope.push(variable.clone());
        variable
    }

    pub fn number(&mut self, kind: Kind) -> f64 {
        match kind {
            Kind::Bool => self.random.below(2) as f64,
            Kind::Float if self.random.one_in(3) => self.random.pick(&[0.0, 1.0, -1.0, 2.0, 0.5]),
            Kind::Float => self.random.below(128) as f64 / 4.0 - 16.0,
            _ if self.random.one_in(3) => kind.wrap(self.random.below(1 << 32) as i64),
            _ => kind.wrap(self.random.pick(&[0, 1, 1, 2, 3, 7, 16, 31, 255, -1, -2, i32::MAX.into()])),
        }
    }

    /// The peers disagree on how a buffer holds a matrix of integers, so one that may be there is of floats.
    pub fn numeric_type(&mut self, is_for_buffer: bool) -> Type {
        let (kind, [rows, columns]) = (self.random.pick(&NUMBERS), [(); 2].map(|()| 2 + self.random.below(3)));
        match self.random.below(7) {
            0 => Type::Matrix(if is_for_buffer { Kind::Float } else { kind }, rows, columns),
            1..3 => Type::Vector(kind, columns),
            _ => Type::Scalar(kind),
        }
    }

    /// Anything but an array.
    pub fn result_type(&mut self, is_for_buffer: bool) -> Type {
        match !self.structs.is_empty() && self.random.one_in(6) {
            true => self.random.pick(&self.structs[..self.structs.len().min(2)]),
            false => self.numeric_type(is_for_buffer),
        }
    }

    pub fn any_type(&mut self, is_for_buffer: bool) -> Type {
        let mut ty = self.result_type(is_for_buffer);
        while ty.size() < 12 && self.random.one_in(4) {
            ty = Type::Array(Rc::new(ty), 1 + self.random.below(3));
        }
        ty
    }
}
