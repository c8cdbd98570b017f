//! One run of the solution on some cases, and the verdict on it.

use std::time::Duration;

use firemaze_core::{Format, Grid, Position};
use firemaze_judge::{Claim, Judge};

use super::{Hunt, Verdict, engines};
use crate::{Ending, FaultKind, Limits, Program, ProgramError, Run, TestCase};

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub verdict: Verdict,
    pub cases: Vec<TestCase>,
    /// The case with the bad answer, if the verdict is about one.
    pub culprit: Option<usize>,
    pub expected: String,
    pub actual: String,
    pub error_tail: Vec<u8>,
    /// Whether it has been seen twice.
    pub is_confirmed: bool,
}

pub(super) struct Trial<'a> {
    pub hunt: &'a Hunt,
    pub solution: Option<&'a Program>,
    /// The time of a run with next to nothing to do.
    pub start_up: Duration,
}

impl<'a> Trial<'a> {
    pub fn new(hunt: &'a Hunt, solution: Option<&'a Program>) -> Self {
        Self { hunt, solution, start_up: Duration::ZERO }
    }

    /// Times the solution on a trivial case, which it may already fail.
    pub fn calibrate(&mut self) -> Result<Option<Failure>, ProgramError> {
        let grid = Grid::new(3, 3, Position::new(1, 1));
        let case = TestCase::new(grid, self.hunt.format.max_deadline());
        let (failure, elapsed) = self.judge(&[case], self.hunt.limits)?;
        self.start_up = if elapsed < self.hunt.limits.time { elapsed } else { Duration::ZERO };
        Ok(failure)
    }

    /// Limits under which a hang on a small input shows sooner.
    pub fn impatient_limits(&self) -> Limits {
        let mut limits = self.hunt.limits;
        limits.time = limits.time.min(5 * self.start_up + Duration::from_millis(120));
        limits
    }

    pub fn run(&self, input: &[u8], format: Format, limits: Limits) -> Result<Run, ProgramError> {
        self.solution.map_or_else(|| Ok(engines::run(input, format)), |it| it.run_on(input, limits))
    }

    pub fn judge(
        &self,
        cases: &[TestCase],
        limits: Limits,
    ) -> Result<(Option<Failure>, Duration), ProgramError> {
        let answers = self.right_answers(cases)?;
        let input = TestCase::input_file(cases, self.hunt.format);
        let run = self.run(&input, self.hunt.format, limits)?;
        let mut judge = Judge::new(run.output.as_slice(), self.hunt.format);
        let last_answer = judge.describe(answers.last().copied().flatten());
        let (verdict, culprit, expected, actual) = match run.ending {
            Ending::Finished => {
                let mut faults =
                    cases.iter().zip(answers).enumerate().filter_map(|(index, (case, answer))| {
                        let fault = judge.next(answer, case.grid.view()).transpose()?;
                        Some((Some(index), fault))
                    });
                let first = faults.next().or_else(|| Some((None, judge.finish().transpose()?)));
                let Some((culprit, fault)) = first else { return Ok((None, run.elapsed)) };
                let fault = fault?;
                let is_wrong = fault.kind == FaultKind::Wrong;
                let verdict =
                    if is_wrong { Verdict::WrongAnswer } else { Verdict::MalformedOutput };
                (verdict, culprit, fault.expected, fault.actual)
            }
            Ending::Crashed(cause) => (Verdict::RunTimeError, None, last_answer, cause),
            Ending::OutOfTime => (
                Verdict::TimeLimit,
                None,
                last_answer,
                format!("still running after {:?}", limits.time),
            ),
            Ending::OutOfMemory => (
                Verdict::MemoryLimit,
                None,
                last_answer,
                format!("more than {} MiB in use", limits.memory >> 20),
            ),
            _ => (
                Verdict::EndlessOutput,
                None,
                last_answer,
                format!("more than {} MiB of output", limits.output >> 20),
            ),
        };
        let (cases, error_tail) = (cases.to_vec(), run.error_tail);
        let failure =
            Failure { verdict, cases, culprit, expected, actual, error_tail, is_confirmed: false };
        Ok((Some(failure), run.elapsed))
    }

    pub fn answer_file(&self, cases: &[TestCase]) -> Result<Vec<u8>, ProgramError> {
        let Some(reference) = &self.hunt.reference else {
            return Ok(TestCase::answer_file(cases, self.hunt.format));
        };
        // A reference is often a brute force, and its speed is not on trial.
        let mut limits = self.hunt.limits;
        (limits.time, limits.memory) = (Duration::from_secs(60), u64::MAX);
        let run = reference.run_on(&TestCase::input_file(cases, self.hunt.format), limits)?;
        match run.ending {
            Ending::Finished => Ok(run.output),
            Ending::Crashed(cause) => Err(ProgramError::BadReference(cause)),
            _ => Err(ProgramError::BadReference("it does not end within a minute".to_owned())),
        }
    }

    fn right_answers(&self, cases: &[TestCase]) -> Result<Vec<Option<u32>>, ProgramError> {
        if self.hunt.reference.is_none() {
            return Ok(cases.iter().map(TestCase::answer).collect());
        }
        let answers = read_answers(&self.answer_file(cases)?, cases, self.hunt.format);
        let unreadable = || {
            ProgramError::BadReference(format!("its output is not in {} format", self.hunt.format))
        };
        answers.ok_or_else(unreadable)
    }
}

/// `None` unless the output has a well-formed answer for each case.
pub(super) fn read_answers(
    output: &[u8],
    cases: &[TestCase],
    format: Format,
) -> Option<Vec<Option<u32>>> {
    let mut judge = Judge::new(output, format);
    let read = |case: &TestCase| match judge.claim(case.cells()).ok()? {
        Claim::Time(time) => Some(time),
        Claim::Route(moves) => Some(Some(moves.len() as u32 + 1)),
        _ => None,
    };
    cases.iter().map(read).collect()
}
