//! Statements.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use crate::expression::{Expr, TOTAL_OPERATORS};
use crate::generator::{Access, Generator, Memory};
use crate::place::Place;
use crate::types::{BOOL, Kind, Type, UINT};

const MAX_NESTING: usize = 3;
const DEPTH: usize = 2;

#[derive(Clone)]
pub struct Stmt {
    text: String,
    pub run: Run,
}

type Run = Rc<dyn Fn(&mut Memory) -> Result<(), Jump>>;

pub enum Jump {
    Break,
    Continue,
    Return(Vec<f64>),
}

/// What a statement is inside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub result: &'a Type,
    pub nesting: usize,
    pub loops: usize,
    pub can_break: bool,
}

impl Display for Stmt {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Stmt {
    pub fn new(text: String, run: impl Fn(&mut Memory) -> Result<(), Jump> + 'static) -> Stmt {
        Stmt { text, run: Rc::new(run) }
    }

    /// One that never jumps.
    pub fn plain(text: String, run: impl Fn(&mut Memory) + 'static) -> Stmt {
        Stmt::new(text, move |memory| {
            run(memory);
            Ok(())
        })
    }

    pub fn sequence(stmts: Vec<Stmt>) -> Stmt {
        let text = stmts.iter().map(Stmt::to_string).collect::<Vec<_>>().join("\n");
        Stmt::new(text, move |memory| stmts.iter().try_for_each(|stmt| (stmt.run)(memory)))
    }

    pub fn store(text: String, place: Place, value: Expr) -> Stmt {
        Stmt::plain(text, move |memory| {
            let (positions, value) = ((place.positions)(memory), (value.value)(memory));
            place.write(memory, positions, value);
        })
    }

    pub fn assign(place: Place, value: Expr) -> Stmt {
        Stmt::store(format!("{} = {value};", place.text), place, value)
    }

    pub fn leave(value: Expr) -> Stmt {
        Stmt::new(format!("return {value};"), move |memory| Err(Jump::Return((value.value)(memory))))
    }
}

impl Generator {
    /// Declares a local, which is the last variable in scope afterwards.
    pub fn declaration(&mut self, ty: Type) -> Stmt {
        let value = self.initializer(&ty, DEPTH);
        let variable = self.variable(None, ty, Access::Local);
        Stmt::store(format!("{} = {value};", variable.ty.declare(&variable.name)), variable.place(), value)
    }

    /// Some statements, and then a look at the variables that they declared, which stay in scope.
    pub fn statements(&mut self, count: usize, context: Context<'_>) -> Vec<Stmt> {
        let outer = self.scope.len();
        let mut stmts: Vec<Stmt> = (0..count).map(|_| self.statement(context)).collect();
        stmts.extend(self.observe_scope(outer));
        stmts
    }

    fn block(&mut self, outer: Context<'_>, may_jump: bool) -> Stmt {
        let (known, count) = (self.scope.len(), self.random.below(3) + usize::from(!may_jump));
        let mut stmts = self.statements(count, Context { nesting: outer.nesting + 1, ..outer });
        stmts.extend(match self.random.below(12) {
            _ if !may_jump => None,
            0..3 if outer.can_break => Some(Stmt::new("break;".into(), |_| Err(Jump::Break))),
            3..5 if outer.loops > 0 => Some(Stmt::new("continue;".into(), |_| Err(Jump::Continue))),
            5 => Some(Stmt::leave(self.expression(outer.result, DEPTH))),
            _ => None,
        });
        self.scope.truncate(known);
        let body = Stmt::sequence(stmts);
        Stmt { text: format!("{{\n{body}\n}}"), ..body }
    }

    fn statement(&mut self, context: Context<'_>) -> Stmt {
        match self.random.below(if context.nesting < MAX_NESTING { 19 } else { 12 }) {
            0 | 1 if context.loops < 2 && !self.functions.is_empty() => self.call(),
            2 => {
                let ty = self.any_type(false);
                self.declaration(ty)
            }
            3 if self.random.one_in(2) => self.byte_access(),
            4..8 => self.update(),
            12..15 => self.branch(context),
            15..18 => self.repetition(context),
            18 => self.switch(context),
            _ => {
                let place = self.destination(DEPTH);
                let value = self.expression(&place.ty, DEPTH + usize::from(place.ty.size() == 1));
                Stmt::assign(place, value)
            }
        }
    }

    fn update(&mut self) -> Stmt {
        let place = self.destination(0);
        let (value, old) = (self.expression(&place.ty, DEPTH), place.read());
        let Some(kind) = place.ty.kind() else { return Stmt::assign(place, value) };
        if kind == Kind::Float {
            let text = format!("{old} -= {value};");
            let difference = Expr::map(String::new(), [old.clone(), value], |[a, b]| a - b);
            return Stmt::sequence(vec![
                Stmt::store(text, place.clone(), difference),
                Stmt::assign(place, old.tamed()),
            ]);
        }
        let (op, operation) = self.random.pick(&TOTAL_OPERATORS);
        let text = format!("{old} {op}= {value};");
        Stmt::store(
            text,
            place,
            Expr::map(String::new(), [old, value], move |[a, b]| kind.wrap(operation(a as i64, b as i64))),
        )
    }

    fn byte_access(&mut self) -> Stmt {
        let raw = self.raw.clone().expect("the shader has the buffer");
        let index = self.index(raw.ty.parts().len(), DEPTH);
        let element = raw.place().element(index.clone());
        let (ty, offset) = (element.ty.clone(), format!("{index} * {}u", element.ty.size() * 4));
        if self.random.one_in(2) {
            let value = self.expression(&ty, DEPTH);
            return Stmt::store(format!("{}.Store<{ty}>({offset}, {value});", raw.name), element, value);
        }
        let local = self.variable(None, ty.clone(), Access::Local);
        Stmt::store(format!("{ty} {} = {}.Load<{ty}>({offset});", local.name, raw.name), local.place(), element.read())
    }

    /// Its condition may count in a variable, when the short circuit lets it.
    fn branch(&mut self, context: Context<'_>) -> Stmt {
        let condition = self.expression(&BOOL, DEPTH);
        let counter = self.place(&UINT, 0, |variable| variable.access > Access::Read).filter(|_| self.random.one_in(4));
        let suffix = counter.as_ref().map_or(String::new(), |place| format!(" && ({}++ & 1u) == 0u", place.text));
        let hint = self.random.pick(&["", "", "", "[branch] ", "[flatten] "]);
        let (then, otherwise) = (self.block(context, true), self.random.one_in(2).then(|| self.block(context, true)));
        let rest = otherwise.as_ref().map_or(String::new(), |otherwise| format!(" else {otherwise}"));
        Stmt::new(format!("{hint}if ({condition}{suffix}) {then}{rest}"), move |memory| {
            let holds = condition.scalar(memory) != 0.0
                && counter.as_ref().is_none_or(|place| {
                    let (positions, old) = ((place.positions)(memory), place.read().scalar(memory) as i64);
                    place.write(memory, positions, vec![Kind::Uint.wrap(old + 1)]);
                    old % 2 == 0
                });
            if holds { Some(&then) } else { otherwise.as_ref() }.map_or(Ok(()), |taken| (taken.run)(memory))
        })
    }

    /// The limit is computed again before each iteration.
    fn repetition(&mut self, context: Context<'_>) -> Stmt {
        let form = self.random.below(5);
        let limit = match form {
            0 | 1 => Expr::constant(&UINT, vec![1.0 + self.random.below(3) as f64]),
            _ => {
                let value = self.expression(&UINT, 1);
                Expr::map(format!("({value} % 3u + 1u)"), [value], |[x]| x % 3.0 + 1.0)
            }
        };
        let counter = self.variable(None, UINT, Access::Read);
        let may_jump = self.random.one_in(4);
        let body = self.block(Context { loops: context.loops + 1, can_break: true, ..context }, may_jump);
        self.scope.pop();
        let i = counter.name;
        let text = match form {
            0 => format!("[unroll] for (uint {i} = 0u; {i} < {limit}; {i}++) {body}"),
            1 | 2 => format!("for (uint {i} = 0u; {i} < {limit}; ++{i}) {body}"),
            3 => format!("uint {i} = 0u; do {body} while (++{i} < {limit});"),
            _ => format!("uint {i} = 4294967295u; [loop] while (({i} += 1u) < {limit}) {body}"),
        };
        Stmt::new(text, move |memory| {
            memory[counter.id][0] = 0.0;
            while memory[counter.id][0] < limit.scalar(memory) {
                match (body.run)(memory) {
                    Err(Jump::Break) => break,
                    Ok(()) | Err(Jump::Continue) => memory[counter.id][0] += 1.0,
                    leaving => return leaving,
                }
            }
            Ok(())
        })
    }

    /// Each case falls into the next unless it jumps. The last of the possible labels stands for `default`.
    fn switch(&mut self, context: Context<'_>) -> Stmt {
        const DEFAULT: usize = 5;
        let (value, count) = (self.expression(&Type::Scalar(Kind::Int), DEPTH), 2 + self.random.below(3));
        let labels = self.distinct(count, DEFAULT + 1);
        let cases: Vec<Stmt> =
            labels.iter().map(|_| self.block(Context { can_break: true, ..context }, true)).collect();
        let case_text = |(&label, body): (&usize, &Stmt)| match label {
            DEFAULT => format!("default: {body}\n"),
            _ => format!("case {}: {body}\n", label as i32 - 2),
        };
        let text =
            format!("switch ({value} % 3) {{\n{}}}", labels.iter().zip(&cases).map(case_text).collect::<String>());
        Stmt::new(text, move |memory| {
            let position = |wanted| labels.iter().position(|&label| label == wanted);
            let first = position((value.scalar(memory) % 3.0 + 2.0) as usize).or(position(DEFAULT)).unwrap_or(count);
            match cases[first..].iter().try_for_each(|case| (case.run)(memory)) {
                Err(Jump::Break) => Ok(()),
                other => other,
            }
        })
    }
}
