//! Places in source text.

/// A byte range in one address space that holds the core library first and then every file read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place.
    pub const NONE: Span = Span { start: 0, end: 0 };
    /// Offsets below this are in the core library's text; users' files start here.
    pub const FIRST_USER_OFFSET: u32 = 1 << 24;

    /// Whether a user wrote this text. A fault elsewhere is reported at the user's call.
    pub fn is_user(self) -> bool {
        self.start >= Self::FIRST_USER_OFFSET
    }

    /// This span if a user wrote it, or else `fallback`.
    pub fn or(self, fallback: Span) -> Span {
        if self.is_user() || fallback == Span::NONE { self } else { fallback }
    }

    /// From the start of this span to the end of `last`. Macros can put `last` first, and then it is left out.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: self.end.max(last.end) }
    }
}
