//! Solves an input and judges outputs against it, as they stream by.

mod candidate;
mod shift;

use std::{
    io::{self, Read},
    ops::ControlFlow,
};

use candidate::Candidate;
use firemaze_batch::{Batch, Error, Input, Job, Summary};
use firemaze_core::{Case, Format, Position, Solver};
pub use shift::Shift;

use crate::Fault;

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
    let boxed = |text| Box::new(text) as Box<dyn Read>;
    check_boxed(batch, input, outputs.into_iter().map(boxed).collect())
}

/// Not generic, so that it is compiled with this crate's optimisation.
fn check_boxed(
    batch: &Batch,
    input: Input<'_>,
    outputs: Vec<Box<dyn Read + '_>>,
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
    let finish = |(index, candidate): (usize, Candidate<_>)| {
        candidate.finish().map_err(|cause| CheckError::Output(index, cause))
    };
    Ok((summary, candidates.into_iter().enumerate().map(finish).collect::<Result<_, _>>()?))
}

struct Solve;

#[derive(Default)]
struct Solutions {
    times: Vec<Option<u32>>,
    /// The answers as text, in formats with no labels and no routes.
    text: Vec<u8>,
    /// Only in formats that want routes.
    routes: Vec<Route>,
}

struct Route {
    /// Where our own route ends.
    exit: Option<Position>,
    /// The size of the grid, which bounds the length of a route.
    cells: usize,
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
        let exit = route.and_then(|steps| grid.walk(steps.iter().copied()).last());
        found.routes.push(Route { exit, cells: grid.rows() * grid.cols() });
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
