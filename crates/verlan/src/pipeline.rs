//! The steps of a compile, in order. Each runs only if those before it reported no error.

use verlan_base::options::{DebugInfo, Target};
use verlan_ir::Module;
use verlan_sema::Checker;
use verlan_spirv::DebugSource;
use verlan_syntax::{FileId, Session};

use crate::{Options, Reflection};

pub(crate) struct Compiled {
    pub spirv: Vec<u32>,
    pub text: Option<String>,
    pub reflection: Option<Reflection>,
}

pub(crate) fn compile<'a>(session: &'a Session<'a>, files: &[FileId], options: &Options) -> Option<Compiled> {
    generate(session, &mut checked(session, files)?, options)
}

/// Some faults show only after inlining and folding, so the entry points are compiled too.
pub(crate) fn check<'a>(session: &'a Session<'a>, files: &[FileId], options: &Options) -> Option<()> {
    let mut checker = checked(session, files)?;
    if checker.entry_points().is_empty() { Some(()) } else { generate(session, &mut checker, options).map(drop) }
}

fn checked<'a>(session: &'a Session<'a>, files: &[FileId]) -> Option<Checker<'a>> {
    let mut checker = Checker::new(session, verlan_core::LIBRARY);
    checker.check_program(files);
    (!session.diagnostics.has_errors()).then_some(checker)
}

fn generate<'a>(session: &'a Session<'a>, checker: &mut Checker<'a>, options: &Options) -> Option<Compiled> {
    let (settings, diagnostics) = (session.options, &session.diagnostics);
    let after = |step: &str, module: &Module| {
        if let Some(trace) = options.trace {
            trace(step, &module.to_string());
        }
        (!diagnostics.has_errors()).then_some(())
    };
    let module = &mut verlan_lower::lower(checker);
    after("lower", module)?;
    verlan_ir::validate_after("lower", module, diagnostics).then_some(())?;
    verlan_spirv::resolve_asm(module, settings, diagnostics);
    after("resolve_asm", module)?;
    verlan_ir::expand_byte_addressing(module, settings, diagnostics);
    after("expand_byte_addressing", module)?;
    let parameters = verlan_interface::connect(module, settings, diagnostics);
    after("connect", module)?;
    verlan_ir::optimize(module, settings, diagnostics);
    after("optimize", module)?;
    verlan_interface::place(module, &parameters, settings, diagnostics);
    after("place", module)?;
    let reflection = options.reflect.then(|| Reflection {
        json: verlan_interface::reflection_json(module, &parameters, settings),
        table: verlan_interface::reflection_table(module, &parameters, settings),
    });
    verlan_ir::finish(module, settings, diagnostics);
    after("finish", module)?;
    Some(match settings.target {
        Target::Spirv => Compiled { spirv: emit(session, module), text: None, reflection },
        _ => Compiled { spirv: Vec::new(), text: Some(verlan_text::emit(module, settings, diagnostics)), reflection },
    })
}

fn emit(session: &Session, module: &mut Module) -> Vec<u32> {
    let sources = session.sources();
    let has_lines = session.options.debug_info > DebugInfo::Names;
    let files = sources.files().iter().filter(|file| has_lines && !file.is_generated);
    let files: Vec<_> = files.map(|file| (file.path.to_string_lossy(), file)).collect();
    let debug_sources: Vec<_> =
        files.iter().map(|(path, file)| DebugSource { path, text: file.text, start: file.start }).collect();
    verlan_spirv::emit(module, session.options, &debug_sources, &session.diagnostics)
}
