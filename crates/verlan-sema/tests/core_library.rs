//! Compiles check only the library declarations that they use, so this checks them all.

use bumpalo::Bump;
use verlan_base::Options;
use verlan_base::options::Target;
use verlan_sema::Checker;
use verlan_syntax::{MemoryFileSystem, Session};

#[test]
fn every_declaration_checks_for_every_target() {
    let text = verlan_core::LIBRARY.text;
    for target in [Target::Spirv, Target::Hlsl, Target::Glsl, Target::Wgsl, Target::Cuda, Target::Cpp] {
        let (arena, options, files) = (Bump::new(), Options { target, ..Options::default() }, MemoryFileSystem::new());
        let session = Session::new(&arena, &options, &files);
        Checker::new(&session, verlan_core::LIBRARY).check_core_library();
        let mut report = String::new();
        for diagnostic in session.diagnostics.take_since(0) {
            let at = diagnostic.span.start as usize;
            let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            let rest = text[at..].lines().next().unwrap_or_default();
            report += &format!("{}: {}>>>{rest}\n", diagnostic.message, &text[line_start..at]);
        }
        assert!(report.is_empty(), "for {target:?}:\n{report}");
    }
}
