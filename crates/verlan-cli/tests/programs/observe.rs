//! Adds values to the shader's hash, which is all that shows what a program computed.

use crate::generator::Generator;
use crate::place::Place;
use crate::statement::Stmt;
use crate::types::{Kind, Type};

pub const HASH: &str = "static uint hash = 0u;\nvoid observe(uint word) { hash = hash * 31u + word; }\n";

impl Generator {
    pub fn observe(&mut self, place: &Place) -> Stmt {
        let (hash, kinds, value) = (self.hash, place.ty.scalars(), place.read());
        Stmt::plain(self.observation(&place.ty, &place.text), move |memory| {
            for (number, &kind) in (value.value)(memory).into_iter().zip(&kinds) {
                let word = if kind == Kind::Float { number * 4.0 } else { number };
                memory[hash][0] = Kind::Uint.wrap(memory[hash][0] as i64 * 31 + word as i64);
            }
        })
    }

    /// The variables in scope from this position on.
    pub fn observe_scope(&mut self, first: usize) -> Vec<Stmt> {
        let places: Vec<Place> = self.scope[first..].iter().map(|variable| variable.place()).collect();
        places.iter().map(|place| self.observe(place)).collect()
    }

    /// An array is observed where it is, and any other composite by a function for its type.
    fn observation(&mut self, ty: &Type, value: &str) -> String {
        match ty {
            Type::Scalar(Kind::Float) => format!("observe(uint(int({value} * 4.0f)));"),
            Type::Scalar(_) => format!("observe(uint({value}));"),
            Type::Array(..) => self.observation_of_parts(ty, value),
            _ => {
                if !self.observers.iter().any(|(known, _)| known == ty) {
                    let body = self.observation_of_parts(ty, "value");
                    self.observers.push((ty.clone(), format!("void observe_{ty}({ty} value) {{ {body} }}\n")));
                }
                format!("observe_{ty}({value});")
            }
        }
    }

    fn observation_of_parts(&mut self, ty: &Type, value: &str) -> String {
        let part = |(index, part)| match ty {
            Type::Struct(..) => self.observation(&part, &format!("{value}.f{index}")),
            _ => self.observation(&part, &format!("{value}[{index}]")),
        };
        ty.parts().into_iter().enumerate().map(part).collect::<Vec<_>>().join(" ")
    }
}
