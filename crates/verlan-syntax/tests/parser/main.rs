//! Text in, the shape of its tree and its errors out.

mod shape;

use std::path::Path;

use bumpalo::Bump;
use verlan_base::{Code, Options};
use verlan_syntax::{MemoryFileSystem, Session, codes};

/// The shapes of a file's declarations, and each error's code and line.
fn parse(name: &str, source: &str) -> (String, Vec<(Code, u32)>) {
    let (arena, options, files) = (Bump::new(), Options::default(), MemoryFileSystem::new().with(name, source));
    let session = Session::new(&arena, &options, &files);
    let file = session.open(Path::new(name)).unwrap();
    let shape = shape::Shape(&session).decls(session.parse_file(file, session.language_of(file)));
    let sources = session.sources();
    let errors = session.diagnostics.take_since(0);
    (shape, errors.iter().map(|item| (item.code, sources.file(file).line_number(item.span.start))).collect())
}

#[track_caller]
fn file_is(name: &str, source: &str, expected: &str) {
    assert_eq!(parse(name, source), (expected.to_owned(), vec![]));
}

/// In a body, lookup says that names in upper case are types, that `f` and `g` are functions, and the rest values.
#[track_caller]
fn body_is(name: &str, body: &str, expected: &str) {
    file_is(name, &format!("void f() {{ {body} }}"), &format!("(fn f () void {{{expected}}})"));
}

#[test]
fn operators_bind_as_in_c() {
    body_is("a.hlsl", "a = b += c ? d : e = 1;", "(= a (+= b (? c d (= e 1))))");
    body_is(
        "a.hlsl",
        "a || b && c | d ^ e & h == i < j << k + l * -m++;",
        "(|| a (&& b (| c (^ d (& e (== h (< i (<< j (+ k (* l (Negate (post+ m))))))))))))",
    );
    body_is("a.hlsl", "a - b - c, a >>= b >> c >= d;", "(, (- (- a b) c) (>>= a (>= (>> b c) d)))");
}

#[test]
fn lookup_settles_angle_brackets() {
    body_is("a.hlsl", "g(a < b, c > (d));", "g((< a b), (> c d))");
    body_is("a.hlsl", "g(f<A, 2>(d));", "g(f<A, 2>(d))");
    body_is("a.hlsl", "A<B<C, (1 > 2)>> x;", "(var x A<B<C, (> 1 2)>>)");
    body_is("a.hlsl", "int A; A < b > (c);", "(var A int) (> (< A b) c)");
}

#[test]
fn members_are_generic_only_where_that_reads_well() {
    body_is("a.hlsl", "b.Load<A>(0);", "b.Load<A>(0)");
    body_is("a.hlsl", "p.left < 0 || p.left > (n);", "(|| (< p.left 0) (> p.left n))");
    body_is("a.hlsl", "p.size < n >> (1);", "(< p.size (>> n 1))");
    body_is("a.hlsl", "A::template get<B>();", "A.get<B>()");
}

#[test]
fn lookup_settles_casts() {
    body_is(
        "a.hlsl",
        "(A)-x; (a)-x; (f)(x); (A::b)-x; (float[2])x;",
        "(cast A (Negate x)) (- a x) f(x) (- A.b x) (cast float[2] x)",
    );
    file_is("a.hlsl", "uint a = (uint)-1, b = (a)-1;", "(var a uint (cast uint (Negate 1))) (var b uint (- a 1))");
}

#[test]
fn a_star_declares_a_pointer_only_after_a_type() {
    body_is("a.slang", "A * p; a * p;", "(var p A*) (* a p)");
}

#[test]
fn operators_that_can_join_types_do_not_make_declarations_or_casts() {
    body_is(
        "a.slang",
        "if (p.mask & (int)E::bit) a; if (E::k * x > 1) a;",
        "(if (& p.mask (cast int E.bit)) a) (if (> (* E.k x) 1) a)",
    );
    body_is("a.slang", "(p.mask & bit) - 1;", "(- (& p.mask bit) 1)");
}

#[test]
fn modifier_words_can_be_names() {
    body_is(
        "a.hlsl",
        "float sample; sample = line[point]; out[0] = in.x;",
        "(var sample float) (= sample line[point]) (= out[0] in.x)",
    );
    file_is(
        "a.hlsl",
        "struct point; void f(point p, point A q[1]);",
        "(struct point) (fn f ((var p point) (var Point q A{1})) void)",
    );
}

#[test]
fn numbers_have_their_values_and_stop_before_swizzles() {
    body_is("a.hlsl", "g(0x1Fu, 017, 0b11, 1ull, 'a', '\\n');", "g(31U32, 15, 3, 1U64, 97, 10)");
    body_is(
        "a.hlsl",
        "g(1., .5h, 1e+2f, 0x1.8p1, 2.0L, 1.#INF, 0xe+1);",
        "g(1.0, 0.5F16, 100.0F32, 3.0, 2.0F64, inf, (+ 14 1))",
    );
    body_is("a.hlsl", "g(1.xx, 1.5.rr, 2.f.x, 3..y);", "g(1.xx, 1.5.rr, 2.0F32.x, 3.0.y)");
    body_is("a.slang", r#"g("a\x41" "\"", R"x(\)")x");"#, r#"g("aA\"", "\\)\"")"#);
}

#[test]
fn declarators_add_to_their_type() {
    file_is("a.hlsl", "static unsigned int a[2][3], b = 1;", "(var Static a uint{3}{2}) (var Static b uint 1)");
    file_is("a.hlsl", "struct S { uint x : 3; } s;", "(struct S (var x uint 3)) (var s S)");
    file_is("a.hlsl", "typedef struct S {} S; typedef S Two[2];", "(struct S) (alias Two S{2})");
}

#[test]
fn annotations_become_modifiers() {
    file_is(
        "a.hlsl",
        "[[vk::binding(1, 2)]] T t : register(T3, space4);",
        r#"(var VkBinding(1, 2) Register("t", 3, 4) t T)"#,
    );
    file_is(
        "a.hlsl",
        "float a : packoffset(c1.z), b : COLOR0;",
        r#"(var PackOffset(24) a float) (var Semantic("COLOR0") b float)"#,
    );
    file_is("a.slang", "layout(set = 1, binding = 2) T t;", "(var VkBinding(2, 1) t T)");
}

#[test]
fn templates_and_generics_keep_their_parameters() {
    file_is(
        "a.hlsl",
        "template <class T, int N = 2> struct S; template <> struct S<int, 1> {};",
        "(struct S<T, N>) (struct S<>[int, 1])",
    );
    file_is(
        "a.slang",
        "func f<T : I, let N : int>(x : T) -> T where T : J, K;",
        "(fn f<T, N, T: I, T: J, T: K> ((var x T)) T)",
    );
    file_is(
        "a.hlsl",
        "bool operator>>(S b); float operator[](int i);",
        "(fn operator>> ((var b S)) bool) (fn operator[] ((var i int)) float)",
    );
}

#[test]
fn variable_templates_take_arguments() {
    let source =
        "template <template <class> class, class T> bool v; bool a = v<int> || n::w<int> - 1; using U = __decltype(a);";
    file_is(
        "a.hlsl",
        source,
        "(var v<(anonymous 1), T> bool) (var a bool (|| v<int> (- n.w<int> 1))) (alias U decltype(a))",
    );
    body_is("a.hlsl", "v<A, 1> && v < a;", "(&& v<A, 1> (< v a))");
}

#[test]
fn slang_words_are_names_in_hlsl() {
    body_is("a.hlsl", "int let, as; defer = as;", "(var let int) (var as int) (= defer as)");
    body_is("a.slang", "let x = (int y) => y as A;", "(var x (lambda ((var y int)) (return (as y A))))");
}

#[test]
fn a_condition_can_declare() {
    body_is("a.hlsl", "if (int x = 1) a; else if (b) c;", "{(var x int 1) (if x a (if b c))}");
}

#[test]
fn several_errors_are_found_and_the_rest_is_kept() {
    let source =
        "int a = ;\nvoid f() {\n  a = (1;\n  for (int i = 0; i < ; i++) {}\n  b = 2\n  c = 3;\n}\nint 4;\nint d;";
    let (shape, errors) = parse("a.hlsl", source);
    assert_eq!(shape, "(var a int error) (fn f () void {error error (= b 2) (= c 3)}) (var d int)");
    assert_eq!(errors, [1, 8, 3, 4, 5].map(|line| (codes::UNEXPECTED_TOKEN, line)));
}

#[test]
fn bad_literals_and_annotations_are_errors() {
    let errors = parse("a.hlsl", "int a = 09;\nint b = 1q;\nint c = 99999999999999999999;\nT t : register(x1);").1;
    assert_eq!(
        errors,
        [(codes::BAD_LITERAL, 1), (codes::BAD_LITERAL, 2), (codes::BAD_LITERAL, 3), (codes::BAD_ANNOTATION, 4)]
    );
}

#[test]
fn every_truncation_of_a_program_ends_with_a_tree() {
    let source = "[a(1)] struct S<T> : I where T : J { property p : int { get { return f<T>(x)[0]; } } }
        void f(out int a = 1) { do { $for (i in Range(2)) spirv_asm { %r : $$int = OpX $a A|B }; } catch (e : E) {} }";
    assert_eq!(parse("a.slang", source).1, []);
    let rejected = (1..source.len()).filter(|&length| !parse("a.slang", &source[..length]).1.is_empty()).count();
    assert!(rejected > source.len() * 9 / 10);
}

/// Random runs of what the lexer, the preprocessor and the parser each treat specially.
#[test]
fn any_soup_of_tokens_ends_with_its_errors_inside_the_file() {
    const PARTS: &str = "( ( ) ) [ ] { { } } < < > > >> >= , , ; ; : :: . ... = * & + ++ ? -> => $ % | ! a a A A f 1 1. 0x 1e+ \
        ' 'é' \"\\x\" \" R\"( é \\ \\\n \n \r /* */ // # ## M M( __VA_ARGS__ __VA_OPT__ _Pragma __LINE__ __has_include defined \
        \n#define\tM(a,...) \n#define\tM \n#if \n#else\n \n#endif\n \n#line \n#include \n#pragma\twarning( if else for while \
        do switch case return struct enum class typedef template typename operator const in sample register packoffset \
        namespace using cbuffer unsigned sizeof let func property get __init __subscript extension where each as catch \
        spirv_asm builtin __target_switch layout import functype void\tf(){ void\tf(){";
    let parts: Vec<_> = PARTS.split(' ').collect();
    let rounds = std::env::var("VERLAN_SOUP_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..rounds {
        let soup: String = (0..random.usize(1..40))
            .flat_map(|_| [parts[random.usize(..parts.len())], ["", " ", " "][random.usize(..3)]])
            .collect();
        let source = if round % 4 < 2 { soup } else { format!("void f() {{ {soup}\n}}") };
        let parsed = std::panic::catch_unwind(|| parse(["a.slang", "a.hlsl"][round % 2], &source));
        let lines = source.split(['\n', '\r']).count() as u32;
        assert!(
            parsed.is_ok_and(|(_, errors)| errors.iter().all(|error| (1..=lines).contains(&error.1))),
            "{source:?}"
        );
    }
}
