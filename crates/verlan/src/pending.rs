//! Stands in for the checker and lowering: it parses, and refuses to compile.
use verlan_syntax::{FileId, Session};
pub struct Checker<'a>(&'a Session<'a>);
impl<'a> Checker<'a> {
    pub fn new(session: &'a Session<'a>, _: verlan_base::CoreLibrary) -> Self {
        Self(session)
    }
    pub fn check_program(&mut self, files: &[FileId]) {
        files.iter().for_each(|&file| _ = self.0.parse_file(file, self.0.language_of(file)));
    }
    pub fn entry_points(&mut self) -> Vec<()> {
        Vec::new()
    }
    fn diagnostics(&self) -> &'a verlan_base::Diagnostics {
        &self.0.diagnostics
    }
}
pub mod verlan_lower {
    pub fn lower(checker: &mut super::Checker) -> verlan_ir::Module {
        checker.diagnostics().error(
            verlan_base::Code::UNSUPPORTED,
            verlan_base::Span::NONE,
            "lowering is not wired in",
        );
        verlan_ir::Module::default()
    }
}
