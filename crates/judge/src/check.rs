//! Solves an input and judges outputs against it, as they stream by.

use std::{
    io::{self, BufReader, Read},
    ops::ControlFlow,
};

use firemaze_batch::{Batch, Error, Input, Job, Part, Summary};
use firemaze_core::{Case, Format, Grid, Position, Solver};

use crate::{Claim, Fault, Judge};

/// How many faults are described. The rest are counted.
const DESCRIBED: usize = 5;

/// One fault of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The case's number and its line in the input. `None` for output after the last answer.
    pub place: Option<(u64, u64)>,
    /// What is wrong there.
    pub fault: Fault,
}

/// What is wrong with an output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The first few faults. Empty if the output is right.
    pub first: Vec<Finding>,
    /// How many answers are wrong or missing.
    pub wrong_cases: u64,
}

/// Why a [`check`] came to no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The input is unreadable or malformed.
    #[error(transparent)]
    Input(Error),
    /// The output at this index is unreadable.
    #[error("cannot read an output")]
    Output(usize, #[source] io::Error),
}

/// Judges each of `outputs` as the answers to `input`. The findings are in the same order.
///
/// # Errors
/// If a file cannot be read.
pub fn check<R: Read>(
    batch: &Batch,
    input: Input<'_>,
    outputs: impl IntoIterator<Item = R>,
) -> Result<(Summary, Vec<Findings>), CheckError> {
    // An output can be judged only once the input has shown its format.
    let (mut outputs, mut candidates, mut current) = (outputs.into_iter(), Vec::new(), 0);
    let summary = batch.run(input, &Solve, |part, solutions| {
        candidates.extend(outputs.by_ref().map(|text| Candidate::new(text, part.format())));
        for (index, candidate) in candidates.iter_mut().enumerate() {
            current = index;
            candidate.judge_part(part, &solutions)?;
        }
        Ok(ControlFlow::Continue(()))
    });
    let summary = summary.map_err(|error| match error {
        Error::Output(cause) => CheckError::Output(current, cause),
        other => CheckError::Input(other),
    })?;
    candidates.extend(outputs.map(|text| Candidate::new(text, summary.format)));
    let finish = |(index, candidate): (usize, Candidate<R>)| {
        candidate.finish().map_err(|cause| CheckError::Output(index, cause))
    };
    Ok((summary, candidates.into_iter().enumerate().map(finish).collect::<Result<_, _>>()?))
}

struct Solve;

#[derive(Default)]
struct Solutions {
    times: Vec<Option<u32>>,
    /// Where our own routes end, in formats that want them.
    exits: Vec<Option<Position>>,
}

impl Job for Solve {
    type Output = Solutions;

    #[inline]
    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, found: &mut Solutions) {
        if !format.wants_route() {
            return found.times.push(case.in_time(solver.escape_time(case.grid)));
        }
        let (grid, route) = (case.grid, solver.route(case.grid));
        found.times.push(route.map(|steps| steps.len() as u32 + 1));
        found.exits.push(route.and_then(|steps| {
            steps.iter().try_fold(grid.runner(), |place, &step| grid.neighbour(place, step))
        }));
    }
}

struct Candidate<R> {
    judge: Judge<BufReader<R>>,
    findings: Findings,
}

impl<R: Read> Candidate<R> {
    fn new(text: R, format: Format) -> Self {
        let judge = Judge::new(BufReader::with_capacity(1 << 16, text), format);
        Self { judge, findings: Findings::default() }
    }

    fn judge_part(&mut self, part: &Part, solutions: &Solutions) -> io::Result<()> {
        let (mut cases, mut exits) = (part.reader(), solutions.exits.iter());
        // Only a route needs its grid, so other cases are not read again.
        let no_grid = Grid::new(1, 1, Position::new(0, 0));
        for (number, &time) in (part.first_case()..).zip(&solutions.times) {
            let exit = exits.next().copied();
            let case = exit.and_then(|_| cases.next_case()?.ok());
            let grid = case.map_or(no_grid.view(), |case| case.grid);
            let claim = self.judge.claim(grid.rows() * grid.cols())?;
            if claim != Claim::Time(time)
                && let Some(fault) = self.judge.assess_with_exit(claim, time, grid, exit.flatten())
            {
                self.findings.wrong_cases += 1;
                if self.findings.first.len() < DESCRIBED {
                    let place = Some((number, line_of(part, number)));
                    self.findings.first.push(Finding { place, fault });
                }
            }
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<Findings> {
        let extra = self.judge.finish()?;
        self.findings.first.extend(extra.map(|fault| Finding { place: None, fault }));
        Ok(self.findings)
    }
}

fn line_of(part: &Part, number: u64) -> u64 {
    let mut reader = part.reader();
    for _ in part.first_case()..number {
        reader.next_case();
    }
    part.line_at(reader.offset())
}
