//! Diagnostics as text.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Location, Severity};

/// A way to write a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// With the source line, and the place underlined.
    Plain,
    /// The same, with a terminal's colour codes.
    Colored,
    /// `file:line:column: error V0130: message`, and a line like it for each note, as editors parse.
    Short,
}

impl Diagnostic {
    /// This diagnostic as text, with no line break at the end.
    pub fn render(&self, style: Style) -> String {
        match style {
            Style::Plain => self.with_source(&Renderer::plain()),
            Style::Colored => self.with_source(&Renderer::styled()),
            Style::Short => self.short(),
        }
    }

    fn short(&self) -> String {
        let line = |location: &Option<Location>, kind: &str, message: &str| match location {
            Some(location) => format!("{location}: {kind}: {message}"),
            None => format!("{kind}: {message}"),
        };
        let mut lines = vec![line(&self.location, &format!("{} {}", self.severity, self.code), &self.message)];
        lines.extend(self.notes.iter().map(|note| line(&note.location, "note", &note.message)));
        lines.extend(self.help.iter().map(|help| line(&self.location, "help", help)));
        lines.join("\n")
    }

    fn with_source(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message).id(self.code.to_string());
        let mut groups = vec![Group::with_title(title).elements(self.location.iter().map(snippet))];
        let notes = self.notes.iter().map(|note| (Level::NOTE, &note.message, &note.location));
        for (level, message, location) in notes.chain(self.help.iter().map(|help| (Level::HELP, help, &None))) {
            let group = match location {
                Some(location) => Some(level.secondary_title(message).element(snippet(location))),
                None => groups.pop().map(|last| last.element(level.message(message))),
            };
            groups.extend(group);
        }
        renderer.render(&groups)
    }
}

fn snippet(location: &Location) -> Snippet<'_, Annotation<'_>> {
    Snippet::source(&location.line_text)
        .path(location.path.to_string_lossy())
        .line_start(location.line as usize)
        .annotation(AnnotationKind::Primary.span(location.range.clone()))
}
