//! A compile checks only the declarations that it reaches, so this checks them all.

use bumpalo::Bump;
use verlan_base::{Diagnostic, Options};
use verlan_core::LIBRARY;
use verlan_sema::Checker;
use verlan_syntax::{MemoryFileSystem, Session};

#[test]
fn every_declaration_is_free_of_errors_and_warnings() {
    let (arena, options, files) = (Bump::new(), Options::default(), MemoryFileSystem::new());
    let session = Session::new(&arena, &options, &files);
    Checker::new(&session, LIBRARY).check_core_library();
    let faults: Vec<_> = session.diagnostics.take_since(0).iter().map(describe).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn describe(fault: &Diagnostic) -> String {
    let start = fault.span.start;
    let entry = LIBRARY.entries.iter().find(|entry| start < entry.text[1]);
    let source = LIBRARY.text[start as usize..].lines().next().unwrap_or_default();
    format!("{} in `{}` at `{source:.60}`", fault.message, entry.map_or("", |entry| LIBRARY.key(entry)))
}
