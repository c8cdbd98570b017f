//! What to do with each case of a file.

use firemaze_core::{Case, Format, Locator, ReadError, Reader, Solver};

use crate::positions::{Gaps, LineStart};

/// Work on single cases, done on many threads at once by [`Batch::run`](crate::Batch::run).
pub trait Job: Sync {
    /// Collects the results for one [`Part`] of the file.
    type Output: Default + Send;

    /// Handles one case. Its number and offset count from the start of its part.
    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, output: &mut Self::Output);

    /// Whether the job needs only the escape time of each case. If so, consecutive tiny cases go
    /// to [`Self::times`] instead of [`Self::case`]. That is several times faster.
    fn takes_times(&self, _format: Format) -> bool {
        false
    }

    /// Handles consecutive cases, given each one's escape time if it meets the deadline.
    ///
    /// # Panics
    /// The default panics, because doing nothing would lose the cases. Override it if
    /// [`Self::takes_times`] can return true.
    fn times(&self, _times: &[Option<u32>], _format: Format, _output: &mut Self::Output) {
        panic!("a `Job` whose `takes_times` is true must override `times`");
    }

    /// Handles a case that cannot be read, under [`keep_going`](crate::Options::keep_going).
    fn bad_case(&self, _output: &mut Self::Output) {}
}

/// Consecutive cases of a file, handed over in file order once a [`Job`] is done with them.
pub struct Part<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) gaps: &'a Gaps,
    pub(crate) line_start: &'a LineStart,
    pub(crate) format: Format,
    pub(crate) declared_cases: Option<u64>,
    pub(crate) first_case: u64,
    pub(crate) cases: u64,
    /// A mapped file counts its lines only if asked.
    pub(crate) first_line: &'a dyn Fn() -> u64,
}

impl<'a> Part<'a> {
    /// The file's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of cases that the file says it has.
    pub fn declared_cases(&self) -> Option<u64> {
        self.declared_cases
    }

    /// The number in the file of the first case here, counted from 1.
    pub fn first_case(&self) -> u64 {
        self.first_case
    }

    /// How many cases there are, bad ones included.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// Reads the cases again, now with their numbers in the file. Its lines count from the start
    /// of the part: see [`Self::line_at`].
    pub fn reader(&self) -> Reader<'a> {
        Reader::for_part(self.text, self.text.len(), self.format)
            .with_numbers(self.first_case, Some(self.first_case + self.cases - 1))
            .with_counts_ignored(self.declared_cases.is_none())
    }

    /// Finds places in this part. Its lines too count from the start of the part.
    pub fn locator(&self) -> Locator<'a> {
        Locator::new(self.text)
    }

    /// The line in the file of the byte at `offset` in this part.
    ///
    /// # Panics
    /// If `offset` is beyond the part.
    pub fn line_at(&self, offset: usize) -> u64 {
        self.line_in_file(self.locator().line_at(offset))
    }

    /// Moves an error that came from [`Self::reader`] or [`Self::locator`] to its place in the file.
    pub fn locate(&self, mut error: ReadError) -> ReadError {
        if error.line == 1 {
            self.line_start.prepend_to(&mut error);
        }
        error.line = self.line_in_file(error.line);
        error
    }

    fn line_in_file(&self, line: u64) -> u64 {
        (self.first_line)() + line - 1 + self.gaps.lines_before(line)
    }
}

impl std::fmt::Debug for Part<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Part of {} cases from case {}", self.cases, self.first_case)
    }
}
