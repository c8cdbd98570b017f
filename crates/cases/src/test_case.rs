//! A case that owns its grid.

use firemaze_core::{Answer, Format, Grid};

use crate::reference;

/// A maze and, for formats that have one, its deadline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestCase {
    /// The maze.
    pub grid: Grid,
    /// The latest escape time that counts.
    pub deadline: Option<u64>,
}

impl TestCase {
    /// A case from its parts.
    pub fn new(grid: Grid, deadline: Option<u64>) -> Self {
        Self { grid, deadline }
    }

    /// The right answer, from the reference solver: the escape time if it meets the deadline.
    pub fn answer(&self) -> Option<u32> {
        in_time(reference::escape_time(self.grid.view()), self.deadline)
    }

    /// An input file that holds `cases`.
    pub fn input_file(cases: &[Self], format: Format) -> Vec<u8> {
        let mut text = Vec::new();
        format.write_case_count(cases.len() as u64, &mut text);
        for case in cases {
            format.write_case(case.grid.view(), case.deadline, &mut text);
        }
        text
    }

    /// The answer file for `cases`, from the reference solver.
    pub fn answer_file(cases: &[Self], format: Format) -> Vec<u8> {
        let mut text = Vec::new();
        for (number, case) in (1..).zip(cases) {
            let route = reference::route(case.grid.view())
                .filter(|steps| in_time(Some(steps.len() as u32 + 1), case.deadline).is_some());
            format.write_label(number, &mut text);
            format
                .write_answer(route.as_deref().map_or(Answer::NoEscape, Answer::Route), &mut text);
        }
        text
    }

    /// Rows times columns.
    pub fn cells(&self) -> usize {
        self.grid.view().rows() * self.grid.view().cols()
    }
}

/// An escape `time`, if it meets the deadline.
/// The core has this test too, but the reference must share no code with it.
pub(crate) fn in_time(time: Option<u32>, deadline: Option<u64>) -> Option<u32> {
    time.filter(|&time| deadline.is_none_or(|last| u64::from(time) <= last))
}

/// Whether a judge treats two escape times as the same answer. A route need not be the shortest, so
/// a format that wants one only compares whether there is an escape.
pub fn answers_agree(format: Format, a: Option<u32>, b: Option<u32>) -> bool {
    if format.wants_route() { a.is_some() == b.is_some() } else { a == b }
}
