//! Expected diagnostics, and those that the compiler printed.

use std::path::Path;

use anyhow::{Result, ensure};

/// From `//~ error V0201 some words`.
#[derive(Debug)]
pub struct Expected {
    /// `None` for a diagnostic that is in another file or has no place.
    line: Option<usize>,
    is_error: bool,
    code: String,
    words: String,
}

#[derive(Debug)]
struct Printed<'a> {
    line: Option<usize>,
    is_error: bool,
    code: &'a str,
    /// The message, with its notes and help.
    text: String,
}

impl Expected {
    /// Each leading `^` moves up one line, and `?` means no line of this file.
    pub fn parse(text: &str, line: usize) -> Result<Expected> {
        let rest = text.trim_start_matches(['^', '?']);
        let line = (!text.starts_with('?')).then(|| line.saturating_sub(text.len() - rest.len()));
        let mut parts = rest.trim().splitn(3, ' ');
        let (severity, code) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        ensure!(matches!(severity, "error" | "warning") && code.starts_with('V'), "write `//~ error V0123 words`");
        let words = parts.next().unwrap_or_default().into();
        Ok(Expected { line, is_error: severity == "error", code: code.into(), words })
    }

    pub fn is_error(&self) -> bool {
        self.is_error
    }

    fn matches(&self, printed: &Printed) -> bool {
        (self.line, self.is_error, &*self.code) == (printed.line, printed.is_error, printed.code)
            && printed.text.contains(&self.words)
    }
}

/// Every expected diagnostic must be printed, and every printed error expected.
pub fn compare(expected: &[Expected], stderr: &str, file: &Path) -> Result<()> {
    let printed = read(stderr, &file.file_name().unwrap_or_default().to_string_lossy());
    for wanted in expected {
        ensure!(printed.iter().any(|found| wanted.matches(found)), "missing {wanted:?}; the output was:\n{stderr}");
    }
    for found in printed.iter().filter(|found| found.is_error) {
        ensure!(expected.iter().any(|wanted| wanted.matches(found)), "unexpected error {}:\n{stderr}", found.code);
    }
    Ok(())
}

/// Reads both the one-line form, `file:3:1: error[V0201]: ..`, and the form with a `--> file:3:1` line.
fn read<'a>(stderr: &'a str, file: &str) -> Vec<Printed<'a>> {
    let line_in = |place: &str| place.split_once(&format!("{file}:"))?.1.split(':').next()?.parse().ok();
    let mut printed: Vec<Printed> = Vec::new();
    let mut awaits_place = false;
    for line in stderr.lines() {
        let heading = [("error[", true), ("warning[", false)].into_iter().find_map(|(severity, is_error)| {
            let (place, rest) = line.split_once(severity)?;
            let (code, message) = rest.split_once("]:")?;
            Some(Printed { line: line_in(place), is_error, code, text: message.into() })
        });
        if let Some(heading) = heading {
            awaits_place = heading.line.is_none();
            printed.push(heading);
        } else if let Some(last) = printed.last_mut() {
            if awaits_place && line.trim_start().starts_with("-->") {
                last.line = line_in(line);
                awaits_place = false;
            }
            // A quoted source line holds the expectation itself, which must not satisfy it.
            last.text.push_str(line.split("//~").next().unwrap_or_default());
        }
    }
    printed
}
