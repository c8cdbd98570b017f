//! Public items that a hunt does not need. They stay for programs written for earlier releases.

use std::io::{self, BufRead};

pub use firemaze_cases::{
    Generator, Imitator, Mistake, Shape, TestCase, TestFile, answers_agree, reference, suite,
};
use firemaze_core::{Format, Grid, GridView, MAX_CELLS, Position};
use firemaze_judge::Claim;
pub use firemaze_judge::{
    Ending, Fault, FaultKind, Limits, Program, ProgramError, Run, kill_programs,
};

/// Reads an output one answer at a time. New code is safer with [`firemaze_judge::Judge`].
#[derive(Debug)]
pub struct Judge<R>(firemaze_judge::Judge<R>);

impl<R: BufRead> Judge<R> {
    /// Starts reading at the beginning of `output`.
    pub fn new(output: R, format: Format) -> Self {
        Self(firemaze_judge::Judge::new(output, format))
    }

    /// Compares the next answer with the `expected` escape time. A route is replayed on `grid`.
    ///
    /// # Errors
    /// If the output cannot be read, or holds a route and there is no grid.
    pub fn next(
        &mut self,
        expected: Option<u32>,
        grid: Option<GridView<'_>>,
    ) -> io::Result<Option<Fault>> {
        if let Some(grid) = grid {
            return self.0.next(expected, grid);
        }
        match self.0.claim(MAX_CELLS)? {
            Claim::Route(_) => {
                Err(io::Error::new(io::ErrorKind::InvalidInput, "judging a route takes its grid"))
            }
            claim => {
                Ok(self.0.assess(claim, expected, Grid::new(1, 1, Position::new(0, 0)).view()))
            }
        }
    }

    /// Checks that nothing follows the last answer.
    ///
    /// # Errors
    /// If the output cannot be read.
    pub fn finish(&mut self) -> io::Result<Option<Fault>> {
        self.0.finish()
    }
}
