//! Which compiles take the core library's checked code from earlier ones.

use std::path::Path;

use bumpalo::Bump;
use verlan_base::Options;
use verlan_base::options::Target;
use verlan_sema::Checker;
use verlan_sema::tree::{Expr, ExprKind, StmtKind};
use verlan_syntax::{MemoryFileSystem, Shelf};

const MAIN: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { GroupMemoryBarrier(); }\n";

/// Whether two later compiles, of `MAIN` with `extra` after it, have one body for the function that `main` calls.
fn is_shared(extra: &str, options: [Options; 2]) -> bool {
    let (mut shelf, arena) = (Shelf::default(), Bump::new());
    let mut address_of_body = |text: String, options: &Options| {
        shelf.with_session(&arena, options, &MemoryFileSystem::new().with("main.slang", text), |session| {
            let mut checker = Checker::sharing(session, verlan_core::LIBRARY);
            checker.check_program(&[session.open(Path::new("main.slang")).unwrap()]);
            let main = checker.entry_points()[0].function.decl;
            let StmtKind::Expr(&Expr { kind: ExprKind::Call { callee, .. }, .. }) =
                checker.body(main).unwrap().stmts[0].kind
            else {
                panic!("`main` starts with a call");
            };
            let body = checker.body(callee.decl).unwrap();
            checker.share_library();
            assert!(!session.diagnostics.has_errors() && !body.stmts.is_empty());
            body.stmts.as_ptr().addr()
        })
    };
    address_of_body(
        format!("{MAIN} float4 other(float4 x) {{ vk::ReadClock(vk::SubgroupScope); return x; }}"),
        &Options::default(),
    );
    let [first, second] = options.map(|options| address_of_body([MAIN, extra].concat(), &options));
    first == second
}

#[test]
fn other_programs_and_macros_share_it() {
    let with_macro = Options { defines: vec![("A".into(), "1".into())], ..Options::default() };
    assert!(is_shared("struct Own { int x; } namespace own { int y; }", [Options::default(), with_macro]));
}

#[test]
fn another_target_does_not() {
    assert!(!is_shared("", [Options::default(), Options { target: Target::Wgsl, ..Options::default() }]));
}

#[test]
fn a_program_that_adds_to_the_library_does_not() {
    for extra in ["extension float { float twice() { return 2 * this; } }", "namespace vk { static int own; }"] {
        assert!(!is_shared(extra, Default::default()), "{extra}");
    }
}
