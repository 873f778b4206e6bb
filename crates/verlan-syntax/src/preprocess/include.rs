//! `#include`, and what lets a file be skipped the second time.

use std::path::{Path, PathBuf};

use verlan_base::{Diagnostic, Span};

use super::{OpenFile, Preprocessor};
use crate::file_system::match_case;
use crate::{FileId, Name, Token, codes, limits};

/// How far a file has matched `#ifndef NAME .. #endif` with nothing around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Start,
    Open(Name),
    Closed(Name),
    None,
}

impl Guard {
    #[inline]
    pub fn see_content(&mut self) {
        if !matches!(self, Guard::Open(_)) {
            *self = Guard::None;
        }
    }
}

/// When including a file again would give nothing.
#[derive(Clone, Copy)]
pub(super) enum Skip {
    Always,
    IfDefined(Name),
}

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, directive: Token) {
        let (header, span) = match self.current.lexer.header_name() {
            Some((header, span)) => (header.to_owned(), span),
            None => {
                let tokens = self.rest_of_line();
                let tokens = self.expand_all(&tokens);
                (self.spell(&tokens), tokens.first().unwrap_or(&directive).span)
            }
        };
        self.current.lexer.skip_line();
        let Some(path) = header_path(&header) else {
            return self.error(codes::BAD_DIRECTIVE, span, "expected `\"file\"` or `<file>` after `#include`");
        };
        let Some(file) = self.find_header(&header, span) else {
            let error = Diagnostic::error(codes::MISSING_FILE, span, format!("cannot find `{}`", path.display()));
            self.session.diagnostics.report(error.help("add the folder that holds it with `-I`"));
            // All that the file would have declared would be reported as missing too.
            self.stopped = true;
            return;
        };
        match self.skips.get(&file) {
            Some(Skip::Always) => {}
            Some(&Skip::IfDefined(name)) if self.macros.get(name).is_some() => {}
            _ if self.includers.len() >= limits::INCLUDE_DEPTH => {
                self.stop_at_limit(span, "files included inside one another", limits::INCLUDE_DEPTH);
            }
            _ => {
                // Counted, so that files that hold only includes cannot multiply without end.
                self.file_tokens += 64;
                if self.file_tokens > limits::FILE_TOKENS {
                    self.stop_at_limit(span, "tokens in a file", limits::FILE_TOKENS);
                }
                self.end_warning_region();
                let included = OpenFile::new(self.session, file, self.conditionals.len());
                self.includers.push(std::mem::replace(&mut self.current, included));
            }
        }
    }

    /// Searches beside the current file (not for `<path>`), in the search paths, beside each includer, and last in the
    /// current folder.
    pub(super) fn find_header(&self, header: &str, span: Span) -> Option<FileId> {
        let path = header_path(header)?;
        let session = self.session;
        let folders = || {
            let beside = std::iter::once(&self.current).chain(self.includers.iter().rev());
            let mut beside = beside.map(|open| session.folder_of(open.file));
            let own = if header.starts_with('"') { beside.next() } else { None };
            own.into_iter().chain(session.options.search_paths.iter().cloned()).chain(beside).chain([PathBuf::new()])
        };
        let search = |folder: PathBuf| {
            let path = folder.join(&path);
            let found = session.load(&path, span).ok();
            if let Some(searches) = &mut *self.searches.borrow_mut() {
                searches.push((path, span, found));
            }
            found
        };
        folders().find_map(search).or_else(|| {
            self.searches.take();
            folders().find_map(|folder| {
                let found = match_case(session.file_system, &folder, &path)?;
                let file = session.load(&found, span).ok()?;
                let message = format!("the file is spelled `{}`, in another letter case", found.display());
                session.diagnostics.warning(codes::INCLUDE_CASE, span, message);
                Some(file)
            })
        })
    }
}

fn header_path(header: &str) -> Option<PathBuf> {
    let inside = |open, close| header.strip_prefix(open)?.strip_suffix(close);
    let path = inside('"', '"').or_else(|| inside('<', '>')).filter(|path| !path.is_empty())?;
    Some(Path::new(&path.replace('\\', "/")).components().collect())
}
