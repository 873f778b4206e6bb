//! Preprocessed source as text.

use std::fmt::Write;
use std::path::PathBuf;

use verlan_base::options::Language;

use super::Preprocessor;
use crate::lexer::scan;
use crate::{FileId, Session, Token, literal};

/// A gap of more lines than this is bridged by a `#line` directive rather than by empty lines.
const LONGEST_GAP: u32 = 8;

pub(crate) fn to_text(session: &Session, file: FileId, language: Language, mark_lines: bool) -> String {
    let mut preprocessor = Preprocessor::new(session, file, language);
    preprocessor.kept_pragmas = Some(Vec::new());
    let mut out = String::new();
    let (mut path, mut line) = (PathBuf::new(), 0);
    let mut previous = "";
    loop {
        let token = preprocessor.next_output();
        for pragma in preprocessor.kept_pragmas.iter_mut().flat_map(std::mem::take) {
            end_line(&mut out);
            _ = writeln!(out, "#pragma {pragma}");
            path.clear();
        }
        let Some(token) = token else { break };
        let text = preprocessor.text(token);
        let sources = session.sources();
        let location = sources.file_at(token.span).map(|file| sources.file(file).locate(token.span.start));
        // The arguments of a macro may lie on later lines than its body's tokens, and must not break its line.
        let moved = location.filter(|place| place.path != path || place.line != line);
        if let Some(place) = moved
            .filter(|_| preprocessor.pending.len() <= 1 || token.has(Token::STARTS_LINE) || path.as_os_str().is_empty())
        {
            end_line(&mut out);
            if mark_lines && place.path == path && (1..=LONGEST_GAP).contains(&place.line.wrapping_sub(line)) {
                out.extend((line + 1..place.line).map(|_| '\n'));
            } else if mark_lines {
                _ = writeln!(out, "#line {} {}", place.line, literal::quote(&place.path.to_string_lossy()));
            }
            (path, line) = (place.path.to_owned(), place.line);
        } else if token.has(Token::AFTER_SPACE) || would_join(previous, text) {
            out.push(' ');
        }
        out.push_str(text);
        previous = text;
    }
    end_line(&mut out);
    out
}

fn end_line(out: &mut String) {
    if !out.is_empty() && !out.ends_with('\n') {
        out.push('\n');
    }
}

/// Whether two tokens with no space between them would be read back as something else.
fn would_join(left: &str, right: &str) -> bool {
    !left.is_empty()
        && (left == "/" && right.starts_with(['/', '*']) || scan([left, right].concat().as_bytes()).1 != left.len())
}
