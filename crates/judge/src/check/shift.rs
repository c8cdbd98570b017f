//! Finds out whether an output is only shifted by one line.
//!
//! ```text
//! right    4 7 2 9 5
//! output   4 2 9 5         from the first difference on, each answer is the next case's
//! ```

use crate::output::Said;

/// The one line that an output lacks, or has too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shift {
    /// Whether a line is missing at the first fault. If not, the line there is extra.
    pub is_missing: bool,
}

/// Follows both possibilities from the first fault on.
pub(super) struct Watch {
    expected: Option<u32>,
    said: Said,
    may_be_missing: bool,
    may_be_extra: bool,
}

impl Watch {
    pub fn new(expected: Option<u32>, said: Said) -> Self {
        Self { expected, said, may_be_missing: true, may_be_extra: true }
    }

    pub fn is_open(&self) -> bool {
        self.may_be_missing || self.may_be_extra
    }

    #[inline]
    pub fn next(&mut self, expected: Option<u32>, said: Said) {
        self.may_be_missing &= self.said == Some(expected);
        self.may_be_extra &= said == Some(self.expected);
        (self.expected, self.said) = (expected, said);
    }

    /// `missing` is the number of cases with no answer. `rest` is the lines after the last answer.
    pub fn finish(self, missing: u64, rest: &[Said]) -> Option<Shift> {
        match rest {
            [] => (self.may_be_missing && missing == 1).then_some(Shift { is_missing: true }),
            [last] => (self.may_be_extra && *last == Some(self.expected))
                .then_some(Shift { is_missing: false }),
            _ => None,
        }
    }
}
