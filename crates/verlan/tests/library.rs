//! The public interface.

use std::io;
use std::path::Path;

use verlan::{Code, Compiler, Error, FileSystem, MemoryFileSystem, Options, Output, Severity, Stage, Style};

fn shader(body: &str) -> String {
    format!(
        "RWStructuredBuffer<float> o;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {{ float x = o[0];\n{body}\no[1] = x; }}"
    )
}

fn compile(source: &str, options: &Options) -> Result<Output, Error> {
    Compiler::new(MemoryFileSystem::new().with("a.slang", source)).compile(&["a.slang"], options)
}

#[test]
fn the_output_names_every_file_that_was_read() {
    let files = MemoryFileSystem::new()
        .with("a.slang", format!("import lib.twice;\n{}", shader("x = twice(x);")))
        .with("modules/lib/twice.slang", "#include \"factor.h\"\nfloat twice(float x) { return FACTOR * x; }")
        .with("modules/lib/factor.h", "#define FACTOR TWO");
    let options = Options::new().search_path("modules").define("TWO", "2").reflect(true);
    let output = Compiler::new(files).compile(&["a.slang"], &options).unwrap();
    assert_eq!(output.dependencies, ["a.slang", "modules/lib/twice.slang", "modules/lib/factor.h"].map(Path::new));
    assert!(output.to_assembly().contains("OpFMul"));
    assert!(output.reflection.unwrap().json.contains("\"o\""));
}

#[test]
fn each_module_starts_with_the_macros_of_the_options() {
    let main = format!("#undef FACTOR\n#define FACTOR 3\nimport scale;\n{}", shader("x = scale(x) + FACTOR;"));
    let files = MemoryFileSystem::new()
        .with("a.slang", main)
        .with("scale.slang", "float scale(float x) { return FACTOR * x; }");
    let output = Compiler::new(files)
        .compile(&["a.slang"], &Options::new().define("FACTOR", "5").define("FACTOR", "7"))
        .unwrap();
    let assembly = output.to_assembly();
    let constants: Vec<_> = assembly.lines().filter(|line| line.contains("OpConstant ")).collect();
    let has = |value: &str| constants.iter().any(|line| line.trim_end_matches(".0").ends_with(value));
    assert!(has(" 3") && has(" 7") && !has(" 5"), "{assembly}");
    assert_eq!(output.warnings.len(), 1, "one for the second definition, however many modules there are");
}

#[test]
fn an_entry_point_can_be_named_with_its_stage() {
    let options = Options::new().entry_point("shade", Some(Stage::Fragment)).spirv_version(1, 3);
    let output = compile("float4 shade() : SV_Target { return 1; }", &options).unwrap();
    assert_eq!(output.to_bytes()[..8], [3, 2, 0x23, 7, 0, 3, 1, 0]);
    assert!(output.to_assembly().contains("OpEntryPoint Fragment"));
}

#[test]
fn an_error_has_its_place_in_characters_and_its_source_line() {
    let error = compile(&shader("/* é */ x = 1 +;"), &Options::new()).unwrap_err();
    let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
    assert_eq!(diagnostic.render(Style::Short), "a.slang:4:16: error V0130: expected an expression, found `;`");
    assert!(error.to_string().contains("4 | /* é */ x = 1 +;\n  |                ^"), "{error}");
}

#[test]
fn an_error_leads_back_through_macros_and_includes() {
    let files =
        MemoryFileSystem::new().with("a.slang", "\n#include \"b.h\"").with("b.h", "#define CLOSE )\nint a = CLOSE;");
    let error = Compiler::new(files).check(&["a.slang"], &Options::new()).unwrap_err();
    let notes: Vec<_> = error.diagnostics[0].notes.iter().map(|note| note.message.as_str()).collect();
    assert_eq!(notes, ["this comes from the macro `CLOSE`", "included from a.slang:2"]);
}

#[test]
fn warnings_can_be_dropped_or_made_errors() {
    let source = format!("#warning look\n{}", shader(""));
    let warning = compile(&source, &Options::new()).unwrap().warnings.remove(0);
    assert_eq!(warning.severity, Severity::Warning);
    assert_eq!(compile(&source, &Options::new().deny_warnings(true)).unwrap_err().diagnostics[0].code, warning.code);
    assert_eq!(compile(&source, &Options::new().deny_warnings(true).allow_warning(warning.code)).unwrap().warnings, []);
}

#[test]
fn pragmas_change_warnings_from_their_place_on_and_into_includes() {
    let source = "#warning a\n#pragma dxc diagnostic push\n#pragma warning(disable : 4000 15901)\n#include \"b.h\"\n#warning c\n#pragma warning(pop)\n#pragma warning(suppress : 15901)\n#warning hidden\n#warning d\n#pragma warning(error : V0116)\n#warning e";
    let files = MemoryFileSystem::new().with("a.slang", source).with("b.h", "#warning b");
    let error = Compiler::new(files).check(&["a.slang"], &Options::new()).unwrap_err();
    let found: Vec<_> = error.diagnostics.iter().map(|item| format!("{} {}", item.severity, item.message)).collect();
    assert_eq!(found, ["warning #warning a", "warning #warning d", "error #warning e"]);
}

#[test]
fn the_number_of_errors_is_capped() {
    let error = compile(&shader(&"x = +;\n".repeat(70)), &Options::new()).unwrap_err();
    assert_eq!(error.diagnostics.len(), 51);
    assert_eq!(error.diagnostics[50].code, verlan::codes::TOO_MANY);
}

#[test]
fn a_panic_becomes_a_diagnostic() {
    struct Faulty;
    impl FileSystem for Faulty {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            panic!("out of order")
        }
    }
    let error = Compiler::new(Faulty).compile(&["a.slang"], &Options::new()).unwrap_err();
    assert_eq!(error.diagnostics[0].code, Code::INTERNAL);
    assert!(error.diagnostics[0].message.contains("out of order"));
}

#[test]
fn deep_input_compiles_or_meets_a_limit_on_a_small_stack() {
    let shapes: [fn(usize) -> String; 6] = [
        |depth| format!("x = {}x{};", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("{}x++;{}", "{".repeat(depth), "}".repeat(depth)),
        |depth| format!("x = {}x;", "- ".repeat(depth)),
        |depth| format!("x = x{};", " + x".repeat(depth * 16)),
        |depth| format!("{}x = 0;", "if (x > o[2]) x++; else ".repeat(depth * 2)),
        |depth| format!("#define ID(a) a\nx = {}x{};", "ID(".repeat(depth), ")".repeat(depth)),
    ];
    let run = move || {
        for shape in shapes {
            compile(&shader(&shape(240)), &Options::new()).unwrap();
            let error = compile(&shader(&shape(2100)), &Options::new()).unwrap_err();
            assert_eq!(error.diagnostics.iter().map(|item| item.code).collect::<Vec<_>>(), [Code::LIMIT]);
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn threads_that_share_a_compiler_get_the_same_bytes() {
    let compiler = Compiler::new(MemoryFileSystem::new().with("a.slang", shader("x = sin(x) + o[2];")));
    let compile = || compiler.compile(&["a.slang"], &Options::new()).unwrap().spirv;
    std::thread::scope(|scope| assert_eq!(scope.spawn(compile).join().unwrap(), compile()));
}
