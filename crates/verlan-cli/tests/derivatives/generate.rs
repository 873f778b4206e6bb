//! Writes a random differentiable program: branches, loops, early exits, arrays, structs, matrices, calls, `out` and
//! `inout`, generics, interface values, `defer`, `throw`, lambdas, and derivatives within derivatives.

use std::ops::Range;

use crate::random::Random;

const HELPERS: usize = 2;
const MAX_DEPTH: usize = 3;
const LOCALS: &str = "double3 v = double3(a, b, 0.25l);\ndouble list[3] = { c, b, a };\n\
    double2x2 m = double2x2(a, 0.5l, c, b);\nIShape shape = no_diff firstShape(n);\n";
const RESULT: &str = "a + b * c + dot(r.pair, v.yx) + r.items[n % 3] + list[(n + 1) % 3] * v.z \
    + r.inners[n % 2].value * m[1][0] + show(r.secret)";

struct Generator {
    random: Random,
    /// For each helper so far: whether it takes `path` as a parameter, and so has no effects.
    helpers: Vec<bool>,
    is_pure: bool,
    is_root: bool,
    /// The integers in scope. None is negative.
    counters: Vec<String>,
    is_in_loop: bool,
    labels: usize,
}

/// The members of a struct that conforms to `IProgram`.
pub fn program(seed: u64) -> String {
    let (random, counters) = (Random::new(seed), vec!["n".into()]);
    let mut generator = Generator {
        random,
        helpers: Vec::new(),
        is_pure: false,
        is_root: false,
        counters,
        is_in_loop: false,
        labels: 0,
    };
    let mut text = String::new();
    for index in 0..HELPERS {
        let attribute = generator.random.pick(&["", "[noinline]", "[PreferCheckpoint]", "[PreferRecompute]"]);
        generator.is_pure = attribute == "[PreferRecompute]";
        let path = if generator.is_pure { ", inout uint path" } else { "" };
        let head = format!("helper{index}(double a, inout double b, out double c, inout Record r, int n{path})");
        text += attribute;
        text += &generator.function(&head, "c = a * b;", MAX_DEPTH - 1..MAX_DEPTH + 1);
        generator.helpers.push(generator.is_pure);
    }
    (generator.is_pure, generator.is_root) = (false, true);
    let record = "Record r = { double2(b, c), { a, 0.5l, c }, 1, { { b, 2 }, { a, 3 } }, 0.75l, hide(a) };";
    text + &generator.function("run(double a, double b, double c, int n)", record, 0..MAX_DEPTH + 1)
}

impl Generator {
    /// It has a statement for each depth, which is how deeply that one counts as nested already.
    fn function(&mut self, head: &str, start: &str, depths: Range<usize>) -> String {
        let body: String = depths.map(|depth| self.statement(depth)).collect();
        let area = if body.contains("shape") { " + shape.area(a)" } else { "" };
        format!("[Differentiable] static double {head} {{\n{start}\n{LOCALS}{body}return squash({RESULT}{area});\n}}\n")
    }

    fn index(&mut self, length: usize) -> String {
        let (counter, offset) = (self.random.below(self.counters.len() + 1), self.random.below(length));
        self.counters.get(counter).map_or(offset.to_string(), |counter| format!("({counter} + {offset}) % {length}"))
    }

    fn place(&mut self) -> String {
        match self.random.below(12) {
            0 => format!("list[{}]", self.index(3)),
            1 => format!("r.items[{}]", self.index(3)),
            2 => format!("v[{}]", self.index(3)),
            3 => format!("m[{}][{}]", self.index(2), self.index(2)),
            4 => format!("r.inners[{}].value", self.index(2)),
            _ => self.random.pick(&["a", "b", "c", "a", "v.y", "r.pair.x", "r.pair.y"]).into(),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        let choice = self.random.below(if depth < 2 { 16 } else { 5 });
        if choice < 5 {
            return if choice == 0 { self.random.pick(&["0.25l", "1.25l", "r.weight"]).into() } else { self.place() };
        }
        let (x, y) = (self.value(depth + 1), self.value(depth + 1));
        match choice {
            5 => format!("({x} + {y})"),
            6 => format!("({x} - {y})"),
            7 => format!("({x} / (2.0l + squash({y})))"),
            8 => format!("squash(dot(v, double3({x}, r.pair)) + {y})"),
            9 => format!("lerp({x}, {y}, squash(a))"),
            10 => format!("squash(mul(double2x2({x}, b, c, {y}), v.zx).y)"),
            11 => format!("({} ? {x} : {y})", self.condition()),
            12 => self.random.pick(&[
                format!("max({x}, {y} + 0.1371l)"),
                format!("clamp({x}, -0.4137l, abs({y} + 0.1371l))"),
                format!("length(double3({x}, {y}, 0.5l))"),
                format!("squash(determinant(m) * {x} - {y})"),
                format!("shape.area({x} + {y})"),
            ]),
            _ => format!("squash({x} * {y})"),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.below(3) {
            0 => format!("{} == 1", self.index(3)),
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
        format!("{{\npath = path * 31 + {label};\n{body}{jump}}}\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        let choice = match depth {
            0 => 10 + self.random.below(6),
            _ => self.random.below(if depth < MAX_DEPTH { 16 } else { 10 }),
        };
        match choice {
            0 => format!("{} {}= squash({});\n", self.place(), self.random.pick(&["+", "-", "*"]), self.value(1)),
            1 | 2 | 6 => self.aggregate_statement(),
            3 | 4 if !self.helpers.is_empty() => self.call(),
            5 => format!("{{ let y = {}; c = squash(blend(b, y)); }}\n", self.value(1)),
            10 => format!("if ({}) {}", self.condition(), self.block(depth, true)),
            11 | 12 => format!("if ({}) {}else {}", self.condition(), self.block(depth, true), self.block(depth, true)),
            13 => {
                let (selector, [a, b, c]) = (self.index(3), [(); 3].map(|()| self.block(depth, true)));
                format!("switch ({selector}) {{\ncase 0: {a}case 1: {b}break;\ndefault: {c}break;\n}}\n")
            }
            14 | 15 => self.repetition(depth),
            _ => format!("{} = {};\n", self.place(), self.value(0)),
        }
    }

    fn aggregate_statement(&mut self) -> String {
        let (x, test, i) = (self.value(1), self.condition(), self.index(2));
        self.random.pick(&[
            format!("v.zx = r.pair * squash({x}) + v.xy * 0.5l;\n"),
            "list = r.items;\n".into(),
            format!("r.secret = hide(squash(show(r.secret) * {x}));\n"),
            format!(
                "do {{ b = squash(try doubled({x})); }} catch (error : Inner) {{ c = squash(error.value * c); }}\n"
            ),
            format!("{{ let scaled = (double t) => squash(t * a + v.y); b = scaled({x}) * scaled(b); }}\n"),
            format!("r.items = either({test}, list, r.items);\n"),
            "v = normalize(cross(v, double3(a, b, 1.5l)) + 3.0l);\n".into(),
            format!("m = mul(m, transpose(m)) * (0.25l * squash({x}));\n"),
            format!("m[{i}] = mul(v.xy, m) * 0.5l;\n"),
            format!("swap(r.inners[{i}], r.inners[1 - {i}]);\n"),
            "swap(list, r.items);\n".into(),
            format!("{{ Record old = r; r.pair.x = {x}; r = either({test}, old, r); }}\n"),
            format!("shape = Disc({x});\n"),
            format!("if ({test}) shape = Box(2, double2({x}, c));\n"),
            format!("shape.grow({x});\n"),
            format!("defer b = squash(b + {x});\n"),
        ])
    }

    fn call(&mut self) -> String {
        let helper = self.random.below(self.helpers.len());
        let (x, n, is_pure) = (self.value(1), self.index(3), self.helpers[helper]);
        if self.is_pure && !is_pure {
            return format!("a = {x};\n");
        }
        let (before, trail, after) =
            if is_pure { ("uint trail = path;", ", trail", "path = trail;") } else { ("", "", "") };
        if !self.is_root || !self.random.one_in(5) {
            let b = self.random.pick(&["b", "list[n % 3]", "m[n % 2].y"]);
            return format!("{{ {before} a = helper{helper}({x}, {b}, c, r, {n}{trail}); {after} }}\n");
        }
        format!(
            "{{ {before} var pb = diffPair(b, a), pc = diffPair(c); var pr = diffPair(r);\n\
             let pa = fwd_diff(helper{helper})(diffPair({x}, c), pb, pc, pr, {n}{trail}); {after}\n\
             r = pr.p; a = squash(pa.d); b = squash(pb.p + pb.d); c = squash(pa.p + pc.d + pr.d.pair.x); }}\n"
        )
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (i, limit) = (format!("i{depth}"), self.index(3));
        self.counters.push(i.clone());
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        let may_jump = self.random.one_in(4);
        let body = self.block(depth, may_jump);
        self.is_in_loop = was_in_loop;
        self.counters.pop();
        match self.random.below(6) {
            0 => format!("for (int {i} = 0; {i} < 3; {i}++) {body}"),
            1 => format!("[ForceUnroll] for (int {i} = 1; {i} >= 0; {i}--) {body}"),
            2 => format!("{{ int {i} = 0; [MaxIters(3)] do {body}while (++{i} <= {limit}); }}\n"),
            3 => format!("{{ int {i} = 1; [MaxIters(3)] while (({i} *= 2) < 5 + 2 * n) {body}}}\n"),
            4 => format!("[MaxIters(3)] for (int {i} = {limit} * 2; {i} >= 0; {i} -= 2) {body}"),
            _ => format!("[MaxIters(3)] for (int {i} = 0; {i} <= {limit}; {i}++) {body}"),
        }
    }
}
