//! Variables, and their fields, elements and swizzles.

use std::rc::Rc;

use crate::expression::Expr;
use crate::generator::{Access, Generator, Memory, Variable};
use crate::types::{Type, UINT};

#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub ty: Type,
    pub variable: usize,
    pub positions: Positions,
}

/// Which of its variable's scalars a place is.
type Positions = Rc<dyn Fn(&Memory) -> Vec<usize>>;

impl Variable {
    pub fn place(&self) -> Place {
        let size = self.ty.size();
        Place {
            text: self.name.clone(),
            ty: self.ty.clone(),
            variable: self.id,
            positions: Rc::new(move |_| (0..size).collect()),
        }
    }
}

impl Place {
    pub fn read(&self) -> Expr {
        let (variable, positions) = (self.variable, self.positions.clone());
        Expr::new(self.text.clone(), move |memory| {
            positions(memory).into_iter().map(|at| memory[variable][at]).collect()
        })
    }

    pub fn write(&self, memory: &mut Memory, positions: Vec<usize>, value: Vec<f64>) {
        positions.into_iter().zip(value).for_each(|(at, number)| memory[self.variable][at] = number);
    }

    /// `select` gives positions within this place.
    fn narrow(self, suffix: &str, ty: Type, select: impl Fn(&Memory) -> Vec<usize> + 'static) -> Place {
        let positions = move |memory: &Memory| {
            let whole = (self.positions)(memory);
            select(memory).into_iter().map(|at| whole[at]).collect()
        };
        Place { text: self.text + suffix, ty, variable: self.variable, positions: Rc::new(positions) }
    }

    pub fn element(self, index: Expr) -> Place {
        let ty = self.ty.parts().swap_remove(0);
        let size = ty.size();
        self.narrow(&format!("[{index}]"), ty, move |memory| {
            let start = index.scalar(memory) as usize * size;
            (start..start + size).collect()
        })
    }
}

impl Generator {
    /// Somewhere to write. With a depth of zero, no index depends on what can be written.
    pub fn destination(&mut self, depth: usize) -> Place {
        let writable: Vec<&Variable> = self.scope.iter().filter(|variable| variable.access > Access::Read).collect();
        let whole = writable[recent(&mut self.random, writable.len())].place();
        let mut ty = whole.ty.clone();
        let mut is_buffer = whole.text == "data";
        while !ty.parts().is_empty() && (std::mem::take(&mut is_buffer) || !self.random.one_in(3)) {
            ty = match ty {
                Type::Vector(kind, count) if self.random.one_in(2) => {
                    Type::Vector(kind, 2 + self.random.below(count - 1))
                }
                _ => self.random.pick(&ty.parts()),
            };
        }
        self.descend(whole, &ty, depth)
    }

    /// A place of this type, in one of the variables that `allows`.
    pub fn place(&mut self, ty: &Type, depth: usize, allows: impl Fn(&Variable) -> bool) -> Option<Place> {
        let fitting: Vec<&Variable> = self.scope.iter().filter(|it| allows(it) && it.ty.reaches(ty)).collect();
        let whole = (!fitting.is_empty()).then(|| fitting[recent(&mut self.random, fitting.len())].place())?;
        Some(self.descend(whole, ty, depth))
    }

    fn descend(&mut self, place: Place, wanted: &Type, depth: usize) -> Place {
        let part = match (place.ty.clone(), wanted) {
            (Type::Vector(_, count), _) if self.random.one_in(2) || (wanted.size() != 1 && wanted.size() != count) => {
                let picks = self.distinct(wanted.size(), count);
                let letters: String = picks.iter().map(|&pick| ['x', 'y', 'z', 'w'][pick]).collect();
                return place.narrow(&format!(".{letters}"), wanted.clone(), move |_| picks.clone());
            }
            (own, _) if own == *wanted => return place,
            (Type::Matrix(_, rows, columns), _) if self.random.one_in(4) => {
                let picks = self.distinct(wanted.size(), rows * columns);
                let names: String =
                    picks.iter().map(|pick| format!("_m{}{}", pick / columns, pick % columns)).collect();
                return place.narrow(&format!(".{names}"), wanted.clone(), move |_| picks.clone());
            }
            (Type::Struct(_, fields), _) => {
                let fitting: Vec<usize> = (0..fields.len()).filter(|&index| fields[index].reaches(wanted)).collect();
                let index = self.random.pick(&fitting);
                let (start, size) = (fields[..index].iter().map(Type::size).sum(), fields[index].size());
                place.narrow(&format!(".f{index}"), fields[index].clone(), move |_| (start..start + size).collect())
            }
            (own, _) => place.element(self.index(own.parts().len(), depth)),
        };
        self.descend(part, wanted, depth)
    }

    /// A `uint` below `count`.
    pub fn index(&mut self, count: usize, depth: usize) -> Expr {
        let value = match self.random.below(4) {
            0 if depth > 0 => Some(self.expression(&UINT, depth - 1)),
            0 | 1 => self.place(&UINT, 0, |it| it.access == Access::Read && it.ty == UINT).map(|place| place.read()),
            _ => None,
        };
        match value {
            Some(value) => Expr::map(format!("({value} % {count}u)"), [value], move |[x]| x % count as f64),
            None => Expr::constant(&UINT, vec![self.random.below(count) as f64]),
        }
    }

    pub fn distinct(&mut self, count: usize, bound: usize) -> Vec<usize> {
        let mut left: Vec<usize> = (0..bound).collect();
        (0..count).map(|_| left.swap_remove(self.random.below(left.len()))).collect()
    }
}

/// A position in a list of variables, more often a late one: locals are where the optimiser does most.
fn recent(random: &mut crate::random::Random, count: usize) -> usize {
    random.below(count).max(random.below(count))
}
