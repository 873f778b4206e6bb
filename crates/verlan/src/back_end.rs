//! Hands a finished module to the back end of its target, if that feature is on.

use verlan_base::options::Target;
use verlan_base::{Code, Diagnostic, Span};
use verlan_ir::Module;
use verlan_syntax::Session;

use crate::Reflection;

/// The words of SPIR-V, or else the text.
pub(crate) fn emit(
    session: &Session,
    module: &mut Module,
    reflection: Option<&mut Reflection>,
) -> Option<(Vec<u32>, Option<String>)> {
    let Session { options, diagnostics, .. } = session;
    #[cfg(feature = "spirv")]
    if options.target == Target::Spirv {
        return Some((emit_spirv(session, module), None));
    }
    let text = verlan_text::emit(module, options, &|span| locate(session, span), diagnostics);
    // A text target renames an entry point whose name it reserves.
    for (reflected, entry) in
        reflection.into_iter().flat_map(|it| &mut it.interface.entry_points).zip(&module.entry_points)
    {
        reflected.name = entry.name.to_string();
    }
    if text.is_none() {
        let name = Target::name(options.target);
        let error = Diagnostic::error(Code::UNSUPPORTED, Span::NONE, format!("this build cannot write `{name}`"));
        diagnostics.report(error.help(format!("turn on the Cargo feature `{name}` of the crate `verlan`")));
    }
    Some((Vec::new(), Some(text?)))
}

fn locate(session: &Session, span: Span) -> Option<(String, u32)> {
    let sources = session.sources();
    let location = sources.file(sources.file_at(span)?).locate(span.start);
    Some((location.path.display().to_string(), location.line))
}

#[cfg(feature = "spirv")]
fn emit_spirv(session: &Session, module: &mut Module) -> Vec<u32> {
    use verlan_base::options::DebugInfo;
    use verlan_spirv::DebugSource;

    let sources = session.sources();
    let has_lines = session.options.debug_info > DebugInfo::Names;
    let files = sources.files().iter().filter(|file| has_lines && !file.is_generated);
    let files: Vec<_> = files.map(|file| (file.path.to_string_lossy(), file)).collect();
    let debug_sources: Vec<_> =
        files.iter().map(|(path, file)| DebugSource { path, text: file.text, start: file.start }).collect();
    verlan_spirv::emit(module, session.options, &debug_sources, &session.diagnostics)
}
