//! Which trees a later compile takes from the shelf.

use std::path::Path;

use bumpalo::Bump;
use verlan_base::Options;
use verlan_base::options::Language;
use verlan_syntax::{MemoryFileSystem, Shelf};

const MAIN: &str = "#include <header.h>\n#ifdef EXTRA\nint extra;\n#endif\nint size[JOIN(SI, ZE)];";

fn files() -> MemoryFileSystem {
    MemoryFileSystem::new().with("main.slang", MAIN).with("second/header.h", "#define JOIN(a, b) a##b")
}

/// Whether the tree of a first compile, with `SIZE=1` and `UNUSED=1`, serves a second with these inputs.
fn is_reused(later_files: &MemoryFileSystem, later_defines: &[(&str, &str)]) -> bool {
    let (mut shelf, arena) = (Shelf::default(), Bump::new());
    let mut address_of_tree = |files: &MemoryFileSystem, defines: &[(&str, &str)]| {
        let defines = defines.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let options = Options { defines, search_paths: vec!["first".into(), "second".into()], ..Options::default() };
        shelf.with_session(&arena, &options, files, |session| {
            let decls = session.parse_file(session.open(Path::new("main.slang")).unwrap(), Language::Slang);
            assert!(!decls.is_empty() && !session.diagnostics.has_errors());
            decls.as_ptr().addr()
        })
    };
    address_of_tree(&files(), &[("SIZE", "1"), ("UNUSED", "1")]) == address_of_tree(later_files, later_defines)
}

#[test]
fn a_tree_is_reused_unless_a_macro_that_it_names_differs() {
    assert!(is_reused(&files(), &[("SIZE", "1"), ("UNUSED", "1000")]));
    assert!(!is_reused(&files(), &[("SIZE", "2"), ("UNUSED", "1")]));
    assert!(!is_reused(&files(), &[("SIZE", "1"), ("EXTRA", "1")]));
}

#[test]
fn a_tree_is_reused_unless_a_file_that_it_reads_differs() {
    let is_reused_with = |path, text: &str| is_reused(&files().with(path, text), &[("SIZE", "1"), ("UNUSED", "1")]);
    assert!(is_reused_with("other.h", "int other;"));
    assert!(!is_reused_with("main.slang", &MAIN.replace("size", "area")));
    assert!(!is_reused_with("second/header.h", "#define JOIN(a, b) 1234"));
    assert!(!is_reused_with("first/header.h", "#define JOIN(a, b) a##b"));
}
