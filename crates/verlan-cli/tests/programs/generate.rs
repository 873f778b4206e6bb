//! Makes a program from a seed.

use crate::program::{Expr, Function, OPERATORS, Place, STORES, Stmt, Store};
use crate::random::Random;

const FUNCTIONS: usize = 3;
const NESTING: usize = 3;

/// What the statement being made is inside.
#[derive(Clone, Copy, Default)]
struct Scope {
    function: usize,
    nesting: usize,
    loops: usize,
    can_break: bool,
}

/// The functions, and the buffer's first content.
pub fn program(seed: u64) -> (Vec<Function>, [u32; 4]) {
    let random = &mut Random::new(seed);
    let functions = (0..FUNCTIONS).map(|function| Function {
        attribute: ["", "", "[noinline]"][random.below(3)],
        body: (0..5).map(|_| statement(random, Scope { function, ..Scope::default() })).collect(),
    });
    (functions.collect(), std::array::from_fn(|_| random.below(1 << 30) as u32))
}

fn block(random: &mut Random, outer: Scope) -> Vec<Stmt> {
    let scope = Scope { nesting: outer.nesting + 1, ..outer };
    let mut stmts: Vec<Stmt> = (0..random.below(3)).map(|_| statement(random, scope)).collect();
    stmts.extend(match random.below(12) {
        0..3 if scope.can_break => Some(Stmt::Break),
        3 | 4 if scope.loops > 0 => Some(Stmt::Continue),
        5 => Some(Stmt::Return(expression(random, scope, 2))),
        _ => None,
    });
    stmts
}

fn statement(random: &mut Random, scope: Scope) -> Stmt {
    let value = expression(random, scope, 2);
    match random.below(if scope.nesting < NESTING { 16 } else { 8 }) {
        0 if scope.function > 0 => {
            Stmt::Call { function: random.below(scope.function), argument: value, copies: random.below(2) == 0 }
        }
        1 if random.below(2) == 0 => Stmt::Shuffle,
        1 => Stmt::CopyArray,
        2 | 3 => Stmt::Assign(place(random, scope, 1), value),
        8..11 => Stmt::If(value, block(random, scope), block(random, scope)),
        11..14 => {
            let count = if random.below(2) == 0 { Expr::Constant(2 + random.below(2) as u32) } else { value };
            let body = block(random, Scope { loops: scope.loops + 1, can_break: true, ..scope });
            Stmt::Loop { depth: scope.loops, count, is_do: random.below(3) == 0, body }
        }
        14 => Stmt::Switch(value, std::array::from_fn(|_| block(random, Scope { can_break: true, ..scope }))),
        15 if scope.function > 0 => Stmt::Call { function: scope.function - 1, argument: value, copies: false },
        _ => Stmt::Add(place(random, scope, 1), value),
    }
}

fn place(random: &mut Random, scope: Scope, depth: usize) -> Place {
    let store = STORES[random.below(STORES.len() + 3).saturating_sub(3)];
    let is_constant = matches!(store, Store::Scalars) || depth == 0 || random.below(2) == 0;
    Place(
        store,
        Box::new(if is_constant {
            Expr::Constant(random.below(4) as u32)
        } else {
            expression(random, scope, depth - 1)
        }),
    )
}

fn expression(random: &mut Random, scope: Scope, depth: usize) -> Expr {
    match random.below(if depth == 0 { 6 } else { 14 }) {
        0 => Expr::Constant([0, 1, 2, 7, u32::MAX, 0x9e37_79b9][random.below(6)]),
        1 | 2 if scope.loops > 0 => Expr::Counter(random.below(scope.loops)),
        1..6 => Expr::Read(place(random, scope, depth)),
        6 => Expr::Choose(Box::new(std::array::from_fn(|_| expression(random, scope, depth - 1)))),
        _ => Expr::Binary(
            OPERATORS[random.below(OPERATORS.len() + 3).saturating_sub(3)],
            Box::new(std::array::from_fn(|_| expression(random, scope, depth - 1))),
        ),
    }
}
