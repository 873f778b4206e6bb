//! The parser alone, bodies included, whatever errors come before them.

#![no_main]

use std::path::Path;

use bumpalo::Bump;
use verlan_base::Span;
use verlan_fuzz::{MAIN, read};
use verlan_syntax::Session;
use verlan_syntax::ast::{Decl, DeclKind, NameKind};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ((files, options), arena) = (read(input), Bump::new());
    let session = Session::new(&arena, &options.settings, &files);
    let file = session.open(Path::new(MAIN)).expect("the input is there");
    parse_bodies(&session, session.parse_file(file, session.language_of(file)));
    for diagnostic in session.diagnostics.take_since(0) {
        let Span { start, end } = diagnostic.span;
        let sources = session.sources();
        let file = sources.file_at(diagnostic.span).map(|file| sources.file(file));
        assert!(file.is_some_and(|file| start <= file.end()) && start <= end, "{diagnostic:?}");
    }
});

fn parse_bodies<'a>(session: &Session<'a>, decls: &[Decl<'a>]) {
    for decl in decls {
        match decl.kind {
            DeclKind::Function(function) | DeclKind::Constructor(function) | DeclKind::Accessor(function) => {
                if let Some(body) = function.body {
                    session.parse_body(body, "", &mut |name| guess(session.names.text(name)));
                }
            }
            DeclKind::Struct { members: Some(members), .. }
            | DeclKind::Interface { members, .. }
            | DeclKind::Extension { members, .. }
            | DeclKind::Namespace { members }
            | DeclKind::Buffer { members, .. }
            | DeclKind::Subscript { accessors: members, .. }
            | DeclKind::Property { accessors: members, .. } => parse_bodies(session, members),
            _ => {}
        }
    }
}

/// Stands in for the checker's lookup.
fn guess(name: &str) -> NameKind {
    if name.starts_with(char::is_uppercase) || ["float", "int", "uint", "bool"].iter().any(|ty| name.starts_with(ty)) {
        NameKind::Type
    } else {
        [NameKind::Function, NameKind::Value, NameKind::Unknown][name.len() % 3]
    }
}
