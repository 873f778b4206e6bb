//! Source files and line numbers, for debuggers.

mod records;

use spirv::{Op, SourceLanguage};
use verlan_base::Span;
use verlan_base::options::{Convention, DebugInfo};

use crate::emitter::Emitter;
use crate::writer::{Id, MAX_WORDS};

/// A file that the module was compiled from.
#[derive(Clone, Copy, Debug)]
pub struct DebugSource<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The offset that spans give to the first byte of `text`.
    pub start: u32,
}

pub struct Lines<'a> {
    sources: &'a [DebugSource<'a>],
    /// Where each line starts, with its file's name and its number, in order of offset.
    starts: Vec<(u32, Id, u32)>,
    /// The line that the last `OpLine` in this block names.
    current: Option<usize>,
    records: records::Records,
}

impl<'a> Lines<'a> {
    pub fn new(sources: &'a [DebugSource<'a>]) -> Self {
        Lines { sources, starts: Vec::new(), current: None, records: records::Records::default() }
    }

    /// A line's effect ends with its block.
    pub fn start_block(&mut self) {
        self.current = None;
    }

    /// The position in `starts` of the line that holds a span.
    fn find(&self, span: Span) -> Option<usize> {
        self.starts.partition_point(|line| line.0 <= span.start).checked_sub(1)
    }
}

impl Emitter<'_> {
    pub fn write_sources(&mut self) {
        let head = match self.options.convention {
            Convention::Dxc => {
                let (major, minor) = self.options.shader_model.unwrap_or((6, 0));
                [SourceLanguage::HLSL as u32, u32::from(major) * 100 + u32::from(minor) * 10]
            }
            // Drivers that predate the number for Slang refuse it.
            _ => [SourceLanguage::Unknown as u32, 1],
        };
        if self.options.debug_info == DebugInfo::Names || self.lines.sources.is_empty() {
            return self.out.strings.push(Op::Source, &head);
        }
        for source in self.lines.sources {
            let file = self.out.string(source.path);
            let ends = source.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            let starts = [0].into_iter().chain(ends).zip(1..);
            self.lines.starts.extend(starts.map(|(offset, line)| (source.start + offset, file, line)));

            let head = [head[0], head[1], file];
            if self.options.debug_info != DebugInfo::Source {
                self.out.strings.push(Op::Source, &head);
                continue;
            }
            let mut text = pieces(source.text);
            self.out.strings.push_text(Op::Source, &head, text.next().unwrap_or_default());
            text.for_each(|piece| self.out.strings.push_text(Op::SourceContinued, &[], piece));
        }
        self.lines.starts.sort_unstable();
        if self.options.debug_info == DebugInfo::Variables {
            let is_hlsl = self.options.convention == Convention::Dxc;
            self.record_sources(if is_hlsl { SourceLanguage::HLSL } else { SourceLanguage::Slang } as u32);
        }
    }

    /// Attributes the next instructions to the line that holds `span`.
    pub fn mark_line(&mut self, span: Span) {
        let Some(index) = self.lines.find(span) else { return };
        let (start, file, line) = self.lines.starts[index];
        match self.lines.current.replace(index) {
            Some(before) if before == index => {}
            before if self.has_records() => self.record_line(span, before.is_none()),
            _ => self.body.code.push(Op::Line, &[file, line, span.start - start + 1]),
        }
    }
}

/// A text in parts that each fit in an instruction.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary((MAX_WORDS - 8) * 4));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}
