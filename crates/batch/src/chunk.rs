//! A stretch of a file with whole cases in it, and the work that one thread does on it.

use firemaze_core::{Format, ReadError, Reader, Solver};

use crate::Job;

/// Lines that a stream dropped after line `after` of a chunk, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub after: u64,
    pub lines: u64,
}

/// What stands on a line before the place where a reader starts, such as the count before a header.
#[derive(Default)]
pub(crate) struct Lead {
    columns: u64,
    excerpt: String,
}

impl Lead {
    pub fn after(text: &[u8]) -> Self {
        if matches!(text.last(), Some(b'\n' | b'\r')) {
            return Self::default();
        }
        let mut reader = Reader::for_part(text, 0, Format::default());
        let mut start = reader.error_at(text.len(), None, "", "");
        start.excerpt.truncate(start.excerpt_offset);
        Self { columns: start.column - 1, excerpt: start.excerpt }
    }

    pub fn prepend_to(&self, error: &mut ReadError) {
        let shows_line_start = error.excerpt_offset as u64 + 1 >= error.column;
        if shows_line_start {
            error.excerpt.insert_str(0, &self.excerpt);
            error.excerpt_offset += self.excerpt.len();
        }
        error.column += self.columns;
    }
}

/// What a job made of a chunk.
#[derive(Default)]
pub(crate) struct Tally<T> {
    pub output: T,
    /// Bad ones included.
    pub cases: u64,
    pub bad_cases: u64,
    pub bytes: usize,
}

/// Runs `job` on a reader's cases. Unless it `keeps_going`, those after a bad one are only counted.
pub(crate) fn work<J: Job>(
    job: &J,
    mut reader: Reader,
    solver: &mut Solver,
    keeps_going: bool,
) -> Tally<J::Output> {
    let (format, mut tally) = (reader.format(), Tally::default());
    loop {
        // Matching in place spares a copy that costs a tiny case a tenth of its time.
        match reader.next_case() {
            Some(Ok(ref case)) if keeps_going || tally.bad_cases == 0 => {
                job.case(case, format, solver, &mut tally.output);
            }
            Some(Ok(_)) => {}
            Some(Err(_)) => {
                tally.bad_cases += 1;
                if keeps_going {
                    job.bad_case(&mut tally.output);
                }
            }
            None => break,
        }
        tally.cases += 1;
    }
    tally.bytes = reader.offset();
    tally
}
