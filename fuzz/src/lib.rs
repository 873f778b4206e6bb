//! What the fuzz targets share: the meaning of an input, and what must hold of a diagnostic.

mod words;

use std::io;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use verlan::{
    Code, Compiler, Diagnostic, FileSystem, Language, MemoryFileSystem, Options, Severity, Stage, Style, Target, codes,
};

pub use words::mutate;

/// The file that is compiled. It can include or import itself.
pub const MAIN: &str = "a.slang";

/// An input is a source file. The header that a test shader has, as in `//@ dxc -T ps_6_0 -E shade`, gives its options,
/// so that test shaders are seeds as they stand. A line `//---` starts a second file, `b.slang`.
pub fn read(input: &[u8]) -> (MemoryFileSystem, Options) {
    let second = input.windows(6).position(|window| window == b"\n//---").unwrap_or(input.len());
    let files = MemoryFileSystem::new().with(MAIN, &input[..second]).with("b.slang", &input[second..]);
    let text = String::from_utf8_lossy(input);
    let is_command = |line: &&str| ["dxc", "slangc", "compile"].iter().any(|command| line.starts_with(command));
    let header = text.lines().filter_map(|line| line.strip_prefix("//@ ")).find(is_command);
    (files, options(&header.unwrap_or_default().split(' ').collect::<Vec<_>>()))
}

/// The files of the latest input.
#[derive(Default)]
pub struct Latest(Mutex<MemoryFileSystem>);

impl FileSystem for Latest {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path)
    }
}

/// One compiler serves every input, since fresh working memory costs more than most compiles.
pub fn compiler_for(files: MemoryFileSystem) -> &'static Compiler<Latest> {
    static COMPILER: LazyLock<Compiler<Latest>> = LazyLock::new(|| Compiler::new(Latest::default()));
    *COMPILER.files().0.lock().unwrap() = files;
    &COMPILER
}

fn options(words: &[&str]) -> Options {
    let value = |flag: &str| words.windows(2).find(|pair| pair[0].trim_start_matches('-') == flag).map(|pair| pair[1]);
    let mut options = Options::new()
        .target(value("target").and_then(Target::from_name).unwrap_or_default())
        .enable_16bit_types(words.contains(&"-enable-16bit-types"))
        .optimize(!words.contains(&"-O0"))
        .debug_info(words.contains(&"-g"))
        .reflect(true);
    if words[0] == "dxc" {
        options = options.language(Language::Hlsl).convention(verlan::Convention::Dxc);
    }
    let stage = value("stage").and_then(Stage::from_name).or_else(|| Stage::of_profile(value("T")?.split('_').next()?));
    match value("E").or(value("entry")).or(stage.map(|_| "main")) {
        Some(name) => options.entry_point(name, stage),
        None => options,
    }
}

/// Panics if a diagnostic is an internal fault, or if no error says where it is.
pub fn check(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        assert_ne!(diagnostic.code, Code::INTERNAL, "{diagnostic}");
    }
    // Showing them all would take most of the time.
    std::hint::black_box(diagnostics.last().map(|last| last.render(Style::Plain)));
    let is_placed = |error: &Diagnostic| match &error.location {
        Some(location) => location.path.as_os_str() != "<core library>",
        None => error.code == codes::NO_ENTRY_POINT || error.message.contains("entry point"),
    };
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).peekable();
    if let Some(&first) = errors.peek() {
        assert!(errors.any(is_placed), "no error has a place: {first}");
    }
}
