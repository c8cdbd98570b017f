//! Tells an output that is merely shifted by one line from one that is wrong throughout.
//!
//! ```text
//! right    4 7 2 9 5
//! output   4 2 9 5         from the first difference on, each answer is the next case's
//! ```

/// The one line that an output lacks, or has too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shift {
    /// Whether a line is missing at the first fault. If not, the line there is extra.
    pub is_missing: bool,
}

/// Follows both possibilities from the first fault on. Answers are compared as their last words,
/// since a label is out of step too.
pub(super) struct Watch {
    expected: String,
    said: String,
    may_be_missing: bool,
    may_be_extra: bool,
}

impl Watch {
    pub fn new(expected: &str, said: &str) -> Self {
        Self {
            expected: last_word(expected),
            said: last_word(said),
            may_be_missing: true,
            may_be_extra: true,
        }
    }

    pub fn is_open(&self) -> bool {
        self.may_be_missing || self.may_be_extra
    }

    pub fn next(&mut self, expected: &str, said: &str) {
        let (expected, said) = (last_word(expected), last_word(said));
        self.may_be_missing &= self.said == expected;
        self.may_be_extra &= said == self.expected;
        (self.expected, self.said) = (expected, said);
    }

    /// `rest` is what follows the last answer, line by line.
    pub fn finish(self, has_run_out: bool, rest: &[String]) -> Option<Shift> {
        match rest {
            [] => (self.may_be_missing && has_run_out).then_some(Shift { is_missing: true }),
            [last] => (self.may_be_extra && last_word(last) == self.expected)
                .then_some(Shift { is_missing: false }),
            _ => None,
        }
    }
}

fn last_word(text: &str) -> String {
    text.rsplit(' ').next().unwrap_or_default().to_owned()
}
