//! Hunts for a case that a solution gets wrong: try many, isolate one, shrink it, name the bug.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use firemaze_batch::Pool;
use firemaze_core::Format;

use crate::{
    Limits, Mistake, Program, ProgramError, Shape, TestCase, diagnose, reference,
    schedule::Schedule,
    shrink,
    trial::{Failure, Trial},
};

/// The settings of a hunt. Start from [`Hunt::new`] and assign to fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunt {
    /// The judge whose format and limits the cases keep to.
    pub format: Format,
    /// Different seeds try unrelated cases.
    pub seed: u64,
    /// How long to look. Shrinking what is found takes a few seconds more.
    pub duration: Duration,
    /// What one run of the solution may use.
    pub limits: Limits,
    /// How many runs go on at once. One per core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// A program whose answers count as right, in place of the built-in reference's.
    pub reference: Option<Program>,
}

/// The way in which a solution fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// An answer is not the right one.
    WrongAnswer,
    /// Answers are missing, extra or not in the judge's format.
    MalformedOutput,
    /// It writes without end.
    EndlessOutput,
    /// It dies of a signal, or exits with a code other than 0.
    RunTimeError,
    /// It hangs or is too slow.
    TimeLimit,
    /// It takes too much memory.
    MemoryLimit,
}

impl Verdict {
    /// The verdict in lower-case words.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong answer",
            Self::MalformedOutput => "malformed output",
            Self::EndlessOutput => "endless output",
            Self::RunTimeError => "run-time error",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
        }
    }
}

/// A counter-example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bug {
    /// The way in which the solution fails.
    pub verdict: Verdict,
    /// The input. It has several cases only if the last does not fail by itself.
    pub cases: Vec<TestCase>,
    /// A right output for the input.
    pub answers: Vec<u8>,
    /// The right answer to the last case.
    pub expected: String,
    /// What the solution said or did.
    pub actual: String,
    /// The end of the solution's standard error.
    pub error_tail: Vec<u8>,
    /// Whether it failed again when the same input was run once more.
    pub is_repeatable: bool,
    /// A catalogued mistake that explains every answer that was looked at.
    pub mistake: Option<Mistake>,
    /// Another format, in which the solution does much better.
    pub likely_format: Option<Format>,
}

/// What a hunt tried and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The cases in runs that passed, by shape.
    pub passed: BTreeMap<Shape, u64>,
    /// How many of them had a side at the judge's limit.
    pub passed_at_limit: u64,
    /// The runs that broke a time or memory limit with no case to blame, and were not counted.
    pub excused_runs: u64,
    /// `None` if every run passed or was excused.
    pub bug: Option<Bug>,
}

impl Hunt {
    /// Ten seconds with seed 1.
    pub fn new(format: Format) -> Self {
        let (duration, limits) = (Duration::from_secs(10), Limits::default());
        Self { format, seed: 1, duration, limits, threads: None, reference: None }
    }

    /// Tests `solution`, or firemaze's own engines if there is none. Calls `progress` with the
    /// number of cases passed so far.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn run(
        &self,
        solution: Option<&Program>,
        mut progress: impl FnMut(u64),
    ) -> Result<Report, ProgramError> {
        let started = Instant::now();
        let mut trial = Trial::new(self, solution);
        let mut report = Report::default();
        let mut suspect = trial.calibrate()?;
        let (schedule, pool) = (Schedule::new(self, trial.start_up), Pool::new(self.threads));
        let has_time = || started.elapsed() < self.duration;
        loop {
            // Suspects are examined with nothing else running, so a busy machine fails nobody.
            if let Some(failure) = suspect.take() {
                if let Some(failure) = shrink::minimise(&trial, failure)? {
                    report.bug = Some(self.describe(&trial, failure, &report)?);
                    return Ok(report);
                }
                report.excused_runs += 1;
            }
            if !has_time() {
                return Ok(report);
            }
            let rounds = std::iter::from_fn(|| has_time().then(|| schedule.next_round()));
            let play =
                |round| if has_time() { schedule.play(&round, &trial) } else { Ok(Ok(Vec::new())) };
            let flow = pool.map_in_order(rounds, play, |result| {
                let Ok(Ok(passed)) = result else {
                    return ControlFlow::Break(result.map(Result::err));
                };
                for (shape, is_at_limit) in passed {
                    *report.passed.entry(shape).or_default() += 1;
                    report.passed_at_limit += u64::from(is_at_limit);
                }
                progress(report.passed.values().sum());
                ControlFlow::Continue(())
            });
            suspect = flow.break_value().transpose()?.flatten();
        }
    }

    fn describe(
        &self,
        trial: &Trial,
        failure: Failure,
        report: &Report,
    ) -> Result<Bug, ProgramError> {
        // The literal simulator has the last word wherever it is quick enough.
        for grid in
            failure.cases.iter().filter(|case| case.cells() <= 2500).map(|it| it.grid.view())
        {
            if reference::simulate(grid) != reference::escape_time(grid) {
                return Err(ProgramError::BadReference(format!(
                    "firemaze's own two disagree on\n{grid}"
                )));
            }
        }
        let is_repeatable =
            failure.is_confirmed || trial.judge(&failure.cases, self.limits)?.0.is_some();
        let (mut mistake, mut likely_format) = (None, None);
        if is_repeatable && trial.solution.is_some() && self.reference.is_none() {
            mistake = diagnose::explain(trial, &failure)?;
            // A solution for another judge fails at once.
            if mistake.is_none() && report.passed.is_empty() {
                likely_format = diagnose::likely_format(trial)?;
            }
        }
        let Failure { verdict, cases, expected, actual, error_tail, .. } = failure;
        let answers = trial.answer_file(&cases)?;
        Ok(Bug {
            verdict,
            cases,
            answers,
            expected,
            actual,
            error_tail,
            is_repeatable,
            mistake,
            likely_format,
        })
    }
}
