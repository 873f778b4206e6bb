//! Writes a random differentiable program: branches, loops, early exits, arrays, structs, calls, `out` and `inout`.

use std::ops::Range;

use crate::random::Random;

const HELPERS: usize = 2;
const MAX_DEPTH: usize = 3;

struct Generator {
    random: Random,
    /// How many helpers can be called so far.
    helpers: usize,
    /// The integers in scope. None is negative.
    counters: Vec<String>,
    is_in_loop: bool,
    labels: usize,
}

/// The members of a struct that conforms to `IProgram`.
pub fn program(seed: u64) -> String {
    let random = Random::new(seed);
    let mut generator = Generator { random, helpers: 0, counters: vec!["n".into()], is_in_loop: false, labels: 0 };
    let mut text = String::new();
    for index in 0..HELPERS {
        let params = "double a, inout double b, out double c, inout Record r, int n";
        text += &generator.function(&format!("helper{index}({params})"), "c = a * b;", MAX_DEPTH - 1..MAX_DEPTH + 1);
        generator.helpers += 1;
    }
    text + &generator.function(
        "run(double a, double b, double c, int n)",
        "Record r = { double2(b, c), { a, 0.5l, c }, 1 };",
        0..MAX_DEPTH + 1,
    )
}

impl Generator {
    /// It has a statement for each depth, which is how deeply that one counts as nested already.
    fn function(&mut self, head: &str, start: &str, depths: Range<usize>) -> String {
        let body: String = depths.map(|depth| self.statement(depth)).collect();
        let result = "a + b * c + dot(r.pair, v.yx) + r.items[n % 3] + list[(n + 1) % 3] * v.z";
        format!(
            "[Differentiable] static double {head} {{\n{start}\ndouble3 v = double3(a, b, 0.25l);\n\
             double list[3] = {{ c, b, a }};\n{body}return squash({result});\n}}\n"
        )
    }

    fn index(&mut self) -> String {
        let (counter, offset) = (self.random.below(self.counters.len() + 1), self.random.below(3));
        self.counters.get(counter).map_or(offset.to_string(), |counter| format!("({counter} + {offset}) % 3"))
    }

    fn place(&mut self) -> String {
        match self.random.below(10) {
            0 => format!("list[{}]", self.index()),
            1 => format!("r.items[{}]", self.index()),
            2 => format!("v[{}]", self.index()),
            other => ["a", "b", "c", "a", "v.y", "r.pair.x", "r.pair.y"][other - 3].into(),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        let choice = self.random.below(if depth < 2 { 12 } else { 4 });
        if choice < 4 {
            return if choice == 0 { format!("{}.25l", self.random.below(3)) } else { self.place() };
        }
        let (x, y) = (self.value(depth + 1), self.value(depth + 1));
        match choice {
            4 => format!("({x} + {y})"),
            5 => format!("({x} - {y})"),
            6 => format!("({x} / (2.0l + squash({y})))"),
            7 => format!("squash(dot(v, double3({x}, r.pair)) + {y})"),
            8 => format!("lerp({x}, {y}, squash(a))"),
            9 => format!("squash(mul(double2x2({x}, b, c, {y}), v.zx).y)"),
            _ => format!("squash({x} * {y})"),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.below(3) {
            0 => format!("{} == 1", self.index()),
            _ => format!("{} > 0.1371l", self.value(1)),
        }
    }

    /// A block that records that it ran, and may end with a jump.
    fn block(&mut self, depth: usize, may_jump: bool) -> String {
        self.labels += 1;
        let label = self.labels;
        let body: String = (0..1 + self.random.below(2)).map(|_| self.statement(depth + 1)).collect();
        let jump = match self.random.below(if may_jump { 6 } else { 1 }) {
            1 if self.is_in_loop => "break;\n".into(),
            2 if self.is_in_loop => "continue;\n".into(),
            3 => format!("return {};\n", self.value(0)),
            _ => String::new(),
        };
        format!("{{\nvisit({label});\n{body}{jump}}}\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        let choice = match depth {
            0 => 8 + self.random.below(6),
            _ => self.random.below(if depth < MAX_DEPTH { 14 } else { 8 }),
        };
        match choice {
            0 => format!("{} += {};\n", self.place(), self.value(1)),
            1 => format!("v.zx = r.pair * squash({}) + v.xy * 0.5l;\n", self.value(1)),
            2 => ["list = r.items;\n", "r.items = list;\n", "v = normalize(cross(v, double3(a, b, 1.5l)) + 3.0l);\n"]
                [self.random.below(3)]
            .into(),
            3 if self.helpers > 0 => {
                let (helper, value, index) = (self.random.below(self.helpers), self.value(1), self.index());
                format!("a = helper{helper}({value}, {}, c, r, {index});\n", ["b", "list[n % 3]"][self.random.below(2)])
            }
            4 => format!("{{ let y = {}; c = squash(blend(b, y)); }}\n", self.value(1)),
            8 => format!("if ({}) {}", self.condition(), self.block(depth, true)),
            9 | 10 => format!("if ({}) {}else {}", self.condition(), self.block(depth, true), self.block(depth, true)),
            11 => {
                let (selector, cases) = (self.index(), [0, 1, 2].map(|_| self.block(depth, true)));
                format!(
                    "switch ({selector}) {{\ncase 0: {}case 1: {}break;\ndefault: {}break;\n}}\n",
                    cases[0], cases[1], cases[2]
                )
            }
            12 | 13 => self.repetition(depth),
            _ => format!("{} = {};\n", self.place(), self.value(0)),
        }
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (i, limit) = (format!("i{depth}"), self.index());
        self.counters.push(i.clone());
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        let body = self.block(depth, false);
        self.is_in_loop = was_in_loop;
        self.counters.pop();
        match self.random.below(5) {
            0 => format!("for (int {i} = 0; {i} < 3; {i}++) {body}"),
            1 => format!("[ForceUnroll] for (int {i} = 1; {i} >= 0; {i}--) {body}"),
            2 => format!("{{ int {i} = 0; [MaxIters(3)] do {body}while (++{i} <= {limit}); }}\n"),
            3 => format!("{{ int {i} = 1; [MaxIters(3)] while (({i} *= 2) < 5 + 2 * n) {body}}}\n"),
            _ => format!("[MaxIters(3)] for (int {i} = 0; {i} <= {limit}; {i}++) {body}"),
        }
    }
}
