//! Solves an input and judges outputs against it, as they stream by.

mod shift;

use std::{
    io::{self, BufRead, BufReader, Read},
    ops::ControlFlow,
};

use firemaze_batch::{Batch, Error, Input, Job, Part, Summary};
use firemaze_core::{Case, Format, Grid, Position, Solver};

pub use shift::Shift;
use shift::Watch;

use crate::{Claim, Fault, FaultKind, Judge};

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
    /// The one line that accounts for several faults, if there is one.
    pub shift: Option<Shift>,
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
    /// The same as a judge writes them, in formats where that takes only the time.
    text: Vec<u8>,
    /// Where our own routes end, in formats that want them.
    exits: Vec<Option<Position>>,
}

impl Job for Solve {
    type Output = Solutions;

    #[inline]
    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, found: &mut Solutions) {
        if !format.wants_route() {
            let time = case.in_time(solver.escape_time(case.grid));
            if !format.numbers_answers() {
                format.write_answer(time.into(), &mut found.text);
            }
            return found.times.push(time);
        }
        let (grid, route) = (case.grid, solver.route(case.grid));
        found.times.push(route.map(|steps| steps.len() as u32 + 1));
        found.exits.push(route.and_then(|steps| {
            steps.iter().try_fold(grid.runner(), |place, &step| grid.neighbour(place, step))
        }));
    }

    fn takes_times(&self, format: Format) -> bool {
        !format.wants_route()
    }

    fn times(&self, times: &[Option<u32>], format: Format, found: &mut Solutions) {
        found.times.extend_from_slice(times);
        if !format.numbers_answers() {
            format.write_times(times, &mut found.text);
        }
    }
}

struct Candidate<R> {
    judge: Judge<BufReader<R>>,
    findings: Findings,
    /// From the first fault on.
    shift: Option<Watch>,
    has_run_out: bool,
}

impl<R: Read> Candidate<R> {
    fn new(text: R, format: Format) -> Self {
        let judge = Judge::new(BufReader::with_capacity(1 << 16, text), format);
        Self { judge, findings: Findings::default(), shift: None, has_run_out: false }
    }

    fn judge_part(&mut self, part: &Part, solutions: &Solutions) -> io::Result<()> {
        let (mut cases, mut exits) = (part.reader(), solutions.exits.iter());
        // Only a route needs its grid, so other cases are not read again.
        let no_grid = Grid::new(1, 1, Position::new(0, 0));
        let (mut index, mut text) = (0, solutions.text.as_slice());
        loop {
            if !text.is_empty() && !self.shift.as_ref().is_some_and(Watch::is_open) {
                index += self.judge.skip_right(&mut text)?;
            }
            let Some(&time) = solutions.times.get(index) else { return Ok(()) };
            let number = part.first_case() + index as u64;
            index += 1;
            text.skip_until(b'\n')?;
            let exit = exits.next().copied();
            let case = exit.and_then(|_| cases.next_case()?.ok());
            let grid = case.map_or(no_grid.view(), |case| case.grid);
            let claim = self.judge.claim(grid.rows() * grid.cols())?;
            if claim == Claim::Time(time) && !self.shift.as_ref().is_some_and(Watch::is_open) {
                continue;
            }
            let fault = self.judge.assess_with_exit(claim, time, grid, exit.flatten());
            if exit.is_none() {
                self.watch_for_shift(time, fault.as_ref());
            }
            if let Some(fault) = fault {
                self.findings.wrong_cases += 1;
                if self.findings.first.len() < DESCRIBED {
                    let place = Some((number, line_of(part, number)));
                    self.findings.first.push(Finding { place, fault });
                }
            }
        }
    }

    fn watch_for_shift(&mut self, time: Option<u32>, fault: Option<&Fault>) {
        if self.shift.as_ref().is_none_or(Watch::is_open) {
            let expected = self.judge.describe(time);
            let said = fault.map_or(&expected, |fault| &fault.actual);
            self.has_run_out = fault.is_some_and(|fault| fault.kind == FaultKind::Missing);
            match &mut self.shift {
                Some(shift) => shift.next(&expected, said),
                None => self.shift = Some(Watch::new(&expected, said)),
            }
        }
    }

    fn finish(mut self) -> io::Result<Findings> {
        let extra = [self.judge.finish()?, self.judge.finish()?];
        let rest: Vec<_> = extra.iter().flatten().map(|fault| fault.actual.clone()).collect();
        let [extra, _] = extra;
        self.findings.first.extend(extra.map(|fault| Finding { place: None, fault }));
        let shift = self.shift.filter(|_| self.findings.first.len() > 1);
        Ok(Findings {
            shift: shift.and_then(|it| it.finish(self.has_run_out, &rest)),
            ..self.findings
        })
    }
}

fn line_of(part: &Part, number: u64) -> u64 {
    let mut reader = part.reader();
    for _ in part.first_case()..number {
        reader.next_case();
    }
    let offset = reader.offset();
    part.line_at(reader.next_case().and_then(Result::ok).map_or(offset, |case| case.offset))
}
