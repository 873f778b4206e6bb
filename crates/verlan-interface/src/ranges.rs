//! Hands out bindings, sets, locations and ids.

use std::collections::BTreeMap;

use verlan_base::Diagnostics;
use verlan_ir::Annotation;

use crate::codes;

/// The numbers that are taken, as runs that do not touch: the start of each, and its end.
#[derive(Clone, Debug, Default)]
pub struct Ranges(BTreeMap<u32, u32>);

impl Ranges {
    pub fn is_free(&self, start: u32, count: u32) -> bool {
        self.0.range(..start.saturating_add(count)).next_back().is_none_or(|(_, &end)| end <= start)
    }

    /// Takes these numbers, and says whether all of them were free.
    pub fn take(&mut self, mut start: u32, count: u32) -> bool {
        if count == 0 {
            return true;
        }
        let was_free = self.is_free(start, count);
        let mut end = start.saturating_add(count);
        while let Some((&first, &last)) = self.0.range(..=end).next_back().filter(|&(_, &last)| last >= start) {
            self.0.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.0.insert(start, end);
        was_free
    }

    /// The first of the lowest `count` free numbers in a row, from `start` on.
    pub fn first_free(&self, mut start: u32, count: u32) -> u32 {
        for (&first, &end) in &self.0 {
            if first >= start.saturating_add(count) {
                break;
            }
            start = start.max(end);
        }
        start
    }

    pub fn take_next(&mut self, from: u32, count: u32) -> u32 {
        let start = self.first_free(from, count);
        self.take(start, count);
        start
    }
}

/// An argument of an attribute that numbers something. One that is out of range is an error.
pub fn number_argument(annotation: &Annotation, index: usize, diagnostics: &Diagnostics) -> Option<u32> {
    let value = annotation.int(index)?;
    let number = u32::try_from(value).ok();
    if number.is_none() {
        let message = format!("this number must be from 0 to {}, and it is {value}", u32::MAX);
        diagnostics.error(codes::BAD_NUMBER, annotation.span, message);
    }
    number
}

#[cfg(test)]
mod tests {
    use super::Ranges;

    #[test]
    fn fills_the_first_gap_that_fits() {
        let mut ranges = Ranges::default();
        assert!(ranges.take(1, 2) && ranges.take(5, 1));
        assert!(!ranges.take(2, 1));
        assert_eq!([3, 2, 1, 1].map(|count| ranges.take_next(0, count)), [6, 3, 0, 9]);
        assert_eq!(ranges.take_next(20, 1), 20);
    }
}
