//! Says which catalogued mistakes a set of tests lets through.

mod spread;

use std::{
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
};

use firemaze_batch::{Batch, Error, Input, Job, Part, Summary};
use firemaze_cases::{Imitator, Mistake, answers_agree};
use firemaze_core::{Case, Format, Solver};
pub use spread::Spread;

/// Where a mistake first gives a wrong answer.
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
    /// That of the first file.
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

    /// Tries the mistakes that are still at large on one more file.
    ///
    /// # Errors
    /// If it is unreadable or malformed.
    pub fn add(&mut self, batch: &Batch, input: Input<'_>) -> Result<Summary, Error> {
        let probe = Probe(Mutex::new(self.caught.iter().map(|&(mistake, _)| mistake).collect()));
        let (file, mut with_memory) = (self.files, Vec::new());
        self.files += 1;
        let summary = batch.run(input, &probe, |part, probed| {
            self.probe_in_order(file, part, &mut with_memory);
            for (mistake, number) in probed.caught {
                self.caught.push((mistake, Catch { file, case: part.first_case() + number - 1 }));
                probe.0.lock().unwrap_or_else(PoisonError::into_inner).push(mistake);
            }
            self.sides.merge(&probed.sides);
            self.answers.merge(&probed.answers);
            Ok(ControlFlow::Continue(()))
        })?;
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

    /// Tries the mistakes that carry state from case to case, and so cannot be shared out.
    fn probe_in_order(
        &mut self,
        file: usize,
        part: &Part,
        at_large: &mut Vec<(Mistake, Imitator)>,
    ) {
        if part.first_case() == 1 {
            let mistakes = Mistake::possible_in(part.format())
                .filter(|&it| it.needs_earlier_cases() && self.catch(it).is_none());
            *at_large = mistakes.map(|mistake| (mistake, Imitator::new(mistake))).collect();
        }
        let (mut reader, mut solver) = (part.reader(), Solver::new());
        while !at_large.is_empty()
            && let Some(Ok(case)) = reader.next_case()
        {
            let time = solver.escape_time(case.grid);
            let fooled = at_large
                .extract_if(.., |(_, imitator)| is_caught(imitator, &case, part.format(), time));
            self.caught.extend(fooled.map(|(it, _)| (it, Catch { file, case: case.number })));
        }
    }
}

/// The mistakes that earlier parts have caught, which need no more tries.
struct Probe(Mutex<Vec<Mistake>>);

#[derive(Default)]
struct Probed {
    /// Set up at the first case.
    at_large: Option<Vec<(Mistake, Imitator)>>,
    /// With the number, within the part, of the case that caught each.
    caught: Vec<(Mistake, u64)>,
    sides: Spread,
    answers: Spread,
}

impl Job for Probe {
    type Output = Probed;

    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, probed: &mut Probed) {
        let at_large = probed.at_large.get_or_insert_with(|| {
            let caught = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let mistakes = Mistake::possible_in(format)
                .filter(|it| !it.needs_earlier_cases() && !caught.contains(it));
            mistakes.map(|mistake| (mistake, Imitator::new(mistake))).collect()
        });
        let time = solver.escape_time(case.grid);
        let fooled =
            at_large.extract_if(.., |(_, imitator)| is_caught(imitator, case, format, time));
        probed.caught.extend(fooled.map(|(mistake, _)| (mistake, case.number)));
        probed.sides.add(case.grid.rows().max(case.grid.cols()) as u64);
        probed.answers.add(case.in_time(time).map_or(0, u64::from));
    }
}

fn is_caught(imitator: &mut Imitator, case: &Case, format: Format, time: Option<u32>) -> bool {
    !answers_agree(format, imitator.answer(case.grid, case.deadline, time), case.in_time(time))
}
