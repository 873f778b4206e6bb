//! Programs that are deep in their declarations compile, or meet a stated limit, on a thread with a 2 MiB stack.

use verlan::{Code, Compiler, Error, MemoryFileSystem, Options, Output};

fn compile(name: &str, declarations: String, value: &str) -> Result<Output, Error> {
    let main = format!("[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ io[0] = {value}; }}");
    let files = MemoryFileSystem::new().with(name, format!("RWStructuredBuffer<int> io;\n{declarations}\n{main}"));
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let compile = || Compiler::new(files).compile(&[name], &Options::new());
    std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join().unwrap())
}

#[track_caller]
fn meets_a_limit(result: Result<Output, Error>) {
    let error = result.expect_err("there is a limit");
    let first = &error.diagnostics[0];
    assert!(first.code == Code::LIMIT && first.location.is_some(), "{first}");
}

/// One line for each link, from 1.
fn chain(links: usize, link: impl Fn(usize) -> String) -> String {
    (1..=links).map(link).collect::<Vec<_>>().join("\n")
}

#[test]
fn includes() {
    let nested = |depth| format!("#if __COUNTER__ < {depth}\n#include \"a.hlsl\"\n#endif");
    let preprocess = |depth| {
        let files = MemoryFileSystem::new().with("a.hlsl", nested(depth));
        Compiler::new(files).preprocess(&["a.hlsl"], &Options::new())
    };
    preprocess(190).unwrap();
    assert_eq!(preprocess(300).unwrap_err().diagnostics[0].code, Code::LIMIT);
}

#[test]
fn template_instances() {
    let count = "template <int N> struct Count { static const int value = Count<N - 1>::value + 1; };
        template <> struct Count<0> { static const int value = 0; };";
    compile("a.hlsl", count.into(), "Count<60>::value").unwrap();
    meets_a_limit(compile("a.hlsl", count.into(), "Count<5000>::value"));
}

#[test]
fn generic_instances() {
    meets_a_limit(compile("a.slang", "int deeper<let N : int>() { return deeper<N + 1>(); }".into(), "deeper<0>()"));
}

#[test]
fn calls() {
    let functions = chain(500, |n| format!("int f{n}(int x) {{ return f{}(x) + 1; }}", n - 1));
    compile("a.slang", format!("int f0(int x) {{ return x; }}\n{functions}"), "f500(io[1])").unwrap();
}

#[test]
fn structs() {
    let structs = chain(190, |n| format!("struct S{n} {{ S{} inner; }};", n - 1));
    let declarations = format!("struct S0 {{ int x; }};\n{structs}\nStructuredBuffer<S190> deep;");
    compile("a.hlsl", declarations, &format!("deep[0]{}.x", ".inner".repeat(190))).unwrap();
}

#[test]
fn constants_that_need_one_another() {
    let constants = |links| chain(links, |n| format!("static const int c{} = c{n} + 1;", n - 1));
    let program = |links| format!("{}\nstatic const int c{links} = 1;\nstatic int table[c0];", constants(links));
    compile("a.slang", program(100), "table[io[1]]").unwrap();
    meets_a_limit(compile("a.slang", program(3000), "table[io[1]]"));
}

#[test]
fn sizes() {
    meets_a_limit(compile("a.slang", "static int table[100000][100000];".into(), "table[0][0]"));
}
