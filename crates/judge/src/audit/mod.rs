//! Says which known mistakes a set of tests lets through.

mod spread;
mod window;

use std::ops::ControlFlow;

use firemaze_batch::{Batch, Error, Input, Job, Summary};
use firemaze_cases::{Imitator, Mistake};
use firemaze_core::{Case, Format, Solver};
pub use spread::Spread;
use window::{Held, Window};

/// A case on which a mistake gives a wrong answer. Small cases are tried first, in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Catch {
    /// Counted from 0, in the order in which the files were added.
    pub file: usize,
    /// Counted from 1.
    pub case: u64,
}

/// What a set of tests, all in one format, has shown so far. Start from the default.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// The format of the first file.
    pub format: Option<Format>,
    /// How many cases there are.
    pub cases: u64,
    /// The longer side of each case.
    pub sides: Spread,
    /// The answer to each case, with 0 for no escape.
    pub answers: Spread,
    files: usize,
    caught: Vec<(Mistake, Catch)>,
}

impl Audit {
    /// Faults that show in a program's running time or input handling, never in a test's answers.
    pub const NOT_JUDGED: &[&str] = &[
        "rescanning the grid every minute",
        "one search per fire",
        "marking cells when they leave the queue",
        "copying the grid for each state",
        "breaking on CRLF line ends",
    ];

    /// Tries the mistakes that have survived so far on one more file. It is fastest to add the
    /// small files first.
    ///
    /// # Errors
    /// If the file is unreadable or malformed.
    pub fn add(&mut self, batch: &Batch, input: Input<'_>) -> Result<Summary, Error> {
        let all_are_caught = self.format.is_some() && self.mistakes().all(|it| it.1.is_some());
        let (job, file) = (Collect { keeps_cases: !all_are_caught }, self.files);
        let mut window = None;
        self.files += 1;
        let summary = batch.run(input, &job, |part, collected| {
            self.sides.merge(&collected.sides);
            self.answers.merge(&collected.answers);
            let window = window.get_or_insert_with(|| {
                let survivors =
                    Mistake::possible_in(part.format()).filter(|&it| self.catch(it).is_none());
                Window::new(part.format(), batch.pool(), survivors.map(Imitator::new).collect())
            });
            for case in collected.cases {
                window.push(Held { number: part.first_case() + case.number - 1, ..case });
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let caught = window.into_iter().flat_map(Window::finish);
        self.caught.extend(caught.map(|(mistake, case)| (mistake, Catch { file, case })));
        self.format.get_or_insert(summary.format);
        self.cases += summary.cases;
        Ok(summary)
    }

    /// Each mistake that is possible in the format, and where it is caught.
    pub fn mistakes(&self) -> impl Iterator<Item = (Mistake, Option<Catch>)> {
        Mistake::possible_in(self.format.unwrap_or_default()).map(|it| (it, self.catch(it)))
    }

    fn catch(&self, mistake: Mistake) -> Option<Catch> {
        self.caught.iter().find(|(caught, _)| *caught == mistake).map(|&(_, catch)| catch)
    }
}

/// Solves and counts the cases.
struct Collect {
    keeps_cases: bool,
}

#[derive(Default)]
struct Collected {
    cases: Vec<Held>,
    sides: Spread,
    answers: Spread,
}

impl Job for Collect {
    type Output = Collected;

    fn case(&self, case: &Case<'_>, _: Format, solver: &mut Solver, collected: &mut Collected) {
        let Case { grid, deadline, number, .. } = *case;
        let time = solver.escape_time(grid);
        collected.sides.add(grid.rows().max(grid.cols()) as u64);
        collected.answers.add(case.in_time(time).map_or(0, u64::from));
        if self.keeps_cases {
            collected.cases.push(Held { grid: grid.to_grid(), deadline, time, number });
        }
    }
}
