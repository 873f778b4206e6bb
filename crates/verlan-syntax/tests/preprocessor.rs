//! Text in, preprocessed text and diagnostics out.

use std::path::Path;

use bumpalo::Bump;
use verlan_base::options::Language;
use verlan_base::{Code, Options};
use verlan_syntax::{MemoryFileSystem, Session, codes};

/// The output for `main.hlsl`, and each diagnostic's code and line.
fn run(files: &MemoryFileSystem, options: &Options, mark_lines: bool) -> (String, Vec<(Code, u32)>) {
    let arena = Bump::new();
    let session = Session::new(&arena, options, files);
    let text = session.preprocess_file(session.open(Path::new("main.hlsl")).unwrap(), Language::Hlsl, mark_lines);
    let sources = session.sources();
    let line = |span| sources.file(sources.file_at(span).unwrap()).locate(span.start).line;
    (text, session.diagnostics.take_since(0).iter().map(|item| (item.code, line(item.span))).collect())
}

fn main_file(source: impl Into<Vec<u8>>) -> MemoryFileSystem {
    MemoryFileSystem::new().with("main.hlsl", source)
}

#[track_caller]
fn files_give(files: &MemoryFileSystem, expected: &str) {
    let (text, diagnostics) = run(files, &Options::default(), false);
    assert_eq!(diagnostics, []);
    assert_eq!(text.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

#[track_caller]
fn gives(source: &str, expected: &str) {
    files_give(&main_file(source), expected);
}

#[track_caller]
fn reports(source: &str, code: Code, line: u32) {
    assert_eq!(run(&main_file(source), &Options::default(), false).1, [(code, line)]);
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    gives("#define A B + A\n#define B A * B\nA", "A * B + A");
    gives("#define ID(x) x\n#define SELF ID(SELF)\nID(ID(SELF))", "SELF");
    gives("#define ID(x) x\nID(ID)(1)", "ID(1)");
}

#[test]
fn a_result_takes_its_arguments_from_the_text_after_it() {
    gives("#define PICK() ADD\n#define ADD(a, b) a + b\nPICK()(1, (2, 3)) ADD;", "1 + (2, 3) ADD;");
    gives("#define A(x) x B\n#define B(x) x A\nA(1)(2)(3)", "1 2 3 B");
}

#[test]
fn deferred_calls_wait_for_another_scan() {
    let macros = "#define EMPTY()\n#define LATER(f) f EMPTY()\n#define SCAN(x) x\n#define ONE() 1\n";
    gives(&format!("{macros}LATER(ONE)() SCAN(LATER(ONE)())"), "ONE() 1");
}

#[test]
fn operands_of_paste_and_stringize_are_not_expanded() {
    let macros = "#define N 4\n#define CAT(a, b) a ## b\n#define XCAT(a, b) CAT(a, b)\n#define S(x) #x\n";
    gives(
        &format!("{macros}CAT(float, N) XCAT(float, N) CAT(, N) CAT(<, <) S( N  \"\\n\" )"),
        r#"floatN float4 4 << "N \"\\n\"""#,
    );
    gives(
        "#define THREE(a, b, c) [a ## b ## c]\nTHREE(1,,3) THREE(,,) THREE(,2,) THREE(a b,c,d e)",
        "[13] [] [2] [a bcd e]",
    );
}

#[test]
fn variadic_macros_can_drop_their_comma() {
    gives("#define F(a, ...) f(a, ## __VA_ARGS__)\nF(1) F(1, 2, 3)", "f(1) f(1, 2, 3)");
    gives("#define F(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\n#define NONE\nF(1, NONE) F(1, 2)", "f(1) f(1 , 2)");
    gives("#define F(rest...) [rest]\nF(1, 2)", "[1, 2]");
}

#[test]
fn conditions_use_64_bits_and_short_circuit() {
    for condition in
        ["-1 > 0u", "(1 << 40) >> 39 == 2", "1 || 1 / 0", "(0 ? 1 / 0 : 'a') == 97", "!UNKNOWN && true", "-7 / 2 == -3"]
    {
        gives(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    gives("#define X 0\n#define HAS defined(X)\n#if HAS && defined X && !defined(Y)\nyes\n#endif", "yes");
}

#[test]
fn only_the_first_true_branch_is_read() {
    gives("#if 0\n#if bad (\ndon't\n#else\n#bad\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif", "a");
    gives("#if 0\n/*\n#endif\n*/ \"/*\"\n#elifndef X\na\n#endif", "a");
}

#[test]
fn directives_work_inside_arguments() {
    gives("#define F(a, b) b a\nF(1,\n#ifdef X\n2\n#else\n3\n#endif\n)", "3 1");
}

#[test]
fn continuations_join_lines_anywhere() {
    gives("#def\\\nine LO\\ \r\nNG 1 +\\\n= 2 // more \\\n comment\nLONG", "1 += 2");
}

#[test]
fn built_in_macros_follow_line_directives() {
    gives("__LINE__\n#line 40 \"dir\\a.h\"\n\n__LINE__ __FILE__ __COUNTER__ __COUNTER__", r#"1 41 "dir\\a.h" 0 1"#);
    reports("#line 70\n\n#error stop", codes::USER_MESSAGE, 71);
}

#[test]
fn pushed_macros_come_back() {
    gives("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
}

#[test]
fn pragmas_that_matter_later_stay_in_the_text() {
    gives("#define ROWS _Pragma(\"pack_matrix(row_major)\")\na ROWS b", "a #pragma pack_matrix(row_major) b");
}

#[test]
fn printed_tokens_do_not_run_together() {
    gives("#define NEG(x) -x\n#define ID(x) x\n-NEG(-1) ID(a)ID(b) ID(/)ID(/)", "- - -1 a b / /");
}

#[test]
fn printed_text_keeps_its_line_numbers() {
    let files = main_file("a\n\n#include \"b.h\"\nc\n\nd").with("b.h", "\nb");
    let expected = "#line 1 \"main.hlsl\"\na\n#line 2 \"b.h\"\nb\n#line 4 \"main.hlsl\"\nc\n\nd\n";
    assert_eq!(run(&files, &Options::default(), true).0, expected);
}

#[test]
fn includes_are_found_beside_the_includer_and_then_in_search_paths() {
    let files = main_file("#include \"lib\\a.h\"\n#define NAME <b.h>\n#include NAME\n#if __has_include(\"b.h\") && !__has_include(<c.h>)\nend\n#endif")
        .with("lib/a.h", "#include \"b.h\"")
        .with("lib/b.h", "beside")
        .with("path/b.h", "searched");
    let options = Options { search_paths: vec!["path".into()], ..Options::default() };
    assert_eq!(run(&files, &options, false), ("beside\nsearched\nend\n".to_owned(), vec![]));
}

#[test]
fn guards_and_pragma_once_skip_only_what_they_cover() {
    let twice = "#include \"a.h\"\n#include \"x/../a.h\"";
    files_give(&main_file(twice).with("a.h", "#pragma once\na"), "a");
    files_give(&main_file(twice).with("a.h", "#ifndef A\n#define A\na\n#endif"), "a");
    files_give(&main_file(twice).with("a.h", "#ifndef A\n#define A\na\n#endif\nb"), "a b b");
    files_give(&main_file(twice).with("a.h", "#ifndef A\n#define A\na\n#else\nb\n#endif"), "a b");
    files_give(&main_file(twice).with("a.h", "#ifndef A\n#define A\na\n#undef A\n#endif"), "a a");
}

#[test]
fn an_include_in_another_letter_case_works_with_a_warning() {
    let files = main_file("#include \"lib/math.h\"").with("Lib/Math.h", "found");
    assert_eq!(run(&files, &Options::default(), false), ("found\n".to_owned(), vec![(codes::INCLUDE_CASE, 1)]));
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let source = "\u{feff}// é\r#define A 1\r\nA __LINE__";
    files_give(&main_file(source), "1 3");
    files_give(&main_file(source.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), "1 3");
    files_give(&main_file(*b"// \xe9\n1"), "1");
}

#[test]
fn options_define_macros() {
    let options = Options { defines: vec![("TWICE(x)".into(), "x x".into())], ..Options::default() };
    assert_eq!(run(&main_file("TWICE(__HLSL_VERSION)"), &options, false).0, "2021 2021\n");
}

#[test]
fn faults_are_reported_at_their_line() {
    reports("\n#if 1\n", codes::UNBALANCED_CONDITIONAL, 2);
    reports("#if 1\n#else\n#else\n#endif", codes::UNBALANCED_CONDITIONAL, 3);
    reports("#endif", codes::UNBALANCED_CONDITIONAL, 1);
    reports("#if 1 % 0\n#endif", codes::BAD_CONDITION, 1);
    reports("#if 1.5\n#endif", codes::BAD_CONDITION, 1);
    reports("#define F(a, a)", codes::BAD_MACRO, 1);
    reports("#define F(a) a ##", codes::BAD_MACRO, 1);
    reports("#define A 1\n#define A 1\n#define A 2", codes::MACRO_REDEFINED, 3);
    reports("#define F(a)\nF(1, 2)", codes::MACRO_ARGUMENTS, 2);
    reports("#define F(a)\nF(1\n", codes::MACRO_ARGUMENTS, 2);
    reports("#include \"absent.h\"\n#error unreached", codes::MISSING_FILE, 1);
    reports("#defin A", codes::BAD_DIRECTIVE, 1);
    reports("\n/* open", codes::UNTERMINATED, 2);
}

#[test]
fn endless_input_meets_a_limit() {
    reports("#include \"main.hlsl\"\n#include \"main.hlsl\"", Code::LIMIT, 1);
    reports(&format!("#define WIDE(x) {}\nWIDE(WIDE(WIDE(1)))", "x ".repeat(300)), Code::LIMIT, 2);
}

#[test]
fn queries_are_answered_outside_conditions_too() {
    gives("__has_feature(hlsl_vk_buffer_pointer) __has_extension(other) __has_include(\"main.hlsl\")", "1 0 1");
    gives("#if defined(__has_feature) && !__has_feature(other)\nyes\n#endif", "yes");
}

#[test]
fn files_of_equal_text_are_still_two_files() {
    let header = "#pragma once\nword";
    let source = "#include \"a.h\"\n#include \"b.h\"\n#include \"c/../a.h\"\n#include \"c/../b.h\"";
    files_give(&main_file(source).with("a.h", header).with("b.h", header), "word word");
}

#[test]
fn skipped_text_hides_directives_in_comments_and_continued_lines() {
    gives("#if 0\na /*\n#else\n*/ b \\\n#else\n\"/*\" // c\n#else\nyes\n#endif", "yes");
}
