//! The files of a compile, in one address space of spans.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use verlan_base::{Code, IdVec, Severity, Span, define_id};

use crate::Name;

/// Of a file's offset. A small change to one file then seldom moves the spans of those after it, whose trees are kept.
const FILE_ALIGNMENT: u32 = 4096;

define_id! {
    /// A file that was read. Every spelling of its path gives the same id.
    pub struct FileId
}

#[derive(Default)]
pub struct Sources<'a> {
    pub(crate) files: IdVec<FileId, SourceFile<'a>>,
    /// By each path that was tried. `None` if nothing is there.
    pub(crate) by_path: FxHashMap<OsString, Option<FileId>>,
    /// The first file with each fingerprint of a text. Finding a path's identity is slow, and needed only once one comes again.
    pub(crate) by_text: FxHashMap<u64, FileId>,
    pub(crate) by_identity: FxHashMap<PathBuf, FileId>,
    pub(crate) expansions: Vec<Expansion>,
    /// Stretches of text in which pragmas change warnings.
    pub(crate) warning_regions: Vec<(Span, WarningRules<'a>)>,
}

/// What each warning becomes, where `None` drops it.
pub(crate) type WarningRules<'a> = &'a [(Code, Option<Severity>)];

pub struct SourceFile<'a> {
    /// As the user wrote it, or as the search found it.
    pub path: PathBuf,
    pub text: &'a str,
    /// The offset of the text in the address space of spans.
    pub start: u32,
    /// The first `#include` that reached this file.
    pub included_at: Span,
    /// Not from the file system: the text of the options' macros, or of an expression.
    pub is_generated: bool,
    pub(crate) slang_version: Cell<Option<u16>>,
    /// In the order of their offsets.
    pub(crate) line_marks: RefCell<Vec<LineMark<'a>>>,
    line_starts: OnceCell<Vec<u32>>,
}

/// A use of a macro. One in the body of another has the place of the outermost use.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub name: Name,
    pub used_at: Span,
    pub defined_at: Span,
}

/// A `#line` directive.
#[derive(Clone, Copy)]
pub(crate) struct LineMark<'a> {
    /// The end of the directive.
    pub offset: u32,
    /// The number of the next line; `None` goes back to the true numbers.
    pub line: Option<u32>,
    pub path: Option<&'a str>,
}

/// A place as people see it, after `#line`.
#[derive(Clone, Copy, Debug)]
pub struct Location<'s> {
    pub path: &'s Path,
    /// From 1.
    pub line: u32,
}

impl<'a> Sources<'a> {
    /// `None` if the address space is full.
    pub(crate) fn add(&mut self, path: PathBuf, text: &'a str, included_at: Span) -> Option<FileId> {
        let start = self
            .files
            .items()
            .last()
            .map_or(Span::FIRST_USER_OFFSET, |last| (last.end() + 1).next_multiple_of(FILE_ALIGNMENT));
        u32::try_from(u64::from(start) + text.len() as u64 + u64::from(FILE_ALIGNMENT)).ok()?;
        Some(self.files.push(SourceFile::new(path, text, start, included_at)))
    }

    /// In the order in which they were read, which is that of their offsets.
    pub fn files(&self) -> &[SourceFile<'a>] {
        self.files.items()
    }

    pub fn file(&self, file: FileId) -> &SourceFile<'a> {
        &self.files[file]
    }

    /// The file in which a span starts; `None` in the core library.
    pub fn file_at(&self, span: Span) -> Option<FileId> {
        let after = self.files().partition_point(|file| file.start <= span.start);
        Some(FileId(after.checked_sub(1)? as u32))
    }

    /// What the pragmas in force make of a warning; `None` drops it.
    pub fn warning_severity(&self, code: Code, span: Span) -> Option<Severity> {
        let region = self.warning_regions.iter().find(|(region, _)| (region.start..region.end).contains(&span.start));
        let rule = region.and_then(|(_, rules)| rules.iter().find(|rule| rule.0 == code));
        rule.map_or(Some(Severity::Warning), |rule| rule.1)
    }

    /// The use of a macro that a span lies in, and then those that it made of others.
    pub fn expansions_at(&self, span: Span) -> impl Iterator<Item = Expansion> {
        self.expansions.iter().filter(move |expansion| expansion.used_at == span).copied()
    }
}

impl<'a> SourceFile<'a> {
    pub fn new(path: PathBuf, text: &'a str, start: u32, included_at: Span) -> Self {
        let (slang_version, line_marks, line_starts) = Default::default();
        Self { path, text, start, included_at, is_generated: false, slang_version, line_marks, line_starts }
    }

    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// Where each line starts in the text. Lines end with LF, CR LF or CR.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0)
                .chain(memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).map(|at| at as u32 + 1))
                .collect()
        })
    }

    /// The true number, from 1, of the line that holds an offset.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset - self.start) as u32
    }

    /// The line that holds an offset, without its end, and the offset's position in it.
    pub fn line_at(&self, offset: u32) -> (&'a str, usize) {
        let start = self.line_starts()[self.line_number(offset) as usize - 1];
        let line = self.text[start as usize..].split(['\n', '\r']).next().unwrap_or_default();
        (line, line.floor_char_boundary((offset - self.start - start) as usize))
    }

    pub fn locate(&self, offset: u32) -> Location<'_> {
        let line = self.line_number(offset);
        match self.line_mark_before(offset) {
            Some(LineMark { offset: marked, line: Some(first), path }) => Location {
                path: path.map_or(&self.path, Path::new),
                line: first.saturating_add(line - self.line_number(marked)).saturating_sub(1),
            },
            _ => Location { path: &self.path, line },
        }
    }

    pub(crate) fn line_mark_before(&self, offset: u32) -> Option<LineMark<'a>> {
        let marks = self.line_marks.borrow();
        marks[..marks.partition_point(|mark| mark.offset < offset)].last().copied()
    }
}
