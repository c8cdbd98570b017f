//! One run in the log: its input, its output and its cost.

use std::time::Duration;

use firemaze_cases::{Shape, TestCase};
use firemaze_judge::Run;

use super::{CaseResult, FailureKind, FormatError, Setup, Symptom};
use crate::budget;

/// Which limits a run gets, and whether breaking them is a failure.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LimitRule {
    /// The hunt's limits, but a run on tiny cases is stopped as soon as it has clearly hung.
    #[default]
    Usual,
    /// The hunt's limits, as for a test on the judge.
    Full,
    /// The hunt's limits, but breaking them is no failure.
    WarnOnly,
    /// Like `WarnOnly`, but the run is stopped at the time limit itself, with no leeway.
    WideFront,
    /// Like `WarnOnly`, with a whole time limit for each case.
    PerCase,
    /// For trial runs: a very short time limit, and breaking it is no failure. A single case that
    /// is not tiny still gets the hunt's limits.
    Quick,
}

/// The input of one run.
#[derive(Clone, Default)]
pub struct File {
    pub cases: Vec<TestCase>,
    /// The user's own text, to be used in place of our own layout of the cases.
    pub text: Option<Vec<u8>>,
    /// The shape of each case, if they are random.
    pub shapes: Vec<Shape>,
    /// A few words that describe the file in a report. Ordinary small cases have none.
    pub label: Option<String>,
    /// The name of the user's test, and the number in that test of this file's first case.
    pub origin: Option<(String, u64)>,
    pub limit_rule: LimitRule,
}

impl File {
    pub fn of(cases: &[TestCase]) -> Self {
        Self { cases: cases.to_vec(), ..Self::default() }
    }

    pub fn one(case: TestCase) -> Self {
        Self { cases: vec![case], ..Self::default() }
    }

    pub fn labelled(label: &str, case: TestCase) -> Self {
        Self { label: Some(label.to_owned()), ..Self::one(case) }
    }

    pub fn quick(cases: &[TestCase]) -> Self {
        Self { limit_rule: LimitRule::Quick, ..Self::of(cases) }
    }

    /// A file of fewer or smaller `cases`, taken from `index` on. It keeps the limit rule unless it
    /// is tiny.
    pub fn part(&self, cases: &[TestCase], index: usize) -> Self {
        let part = Self { origin: self.origin_of(index), ..Self::of(cases) };
        if part.is_tiny() { part } else { Self { limit_rule: self.limit_rule, ..part } }
    }

    /// The user's test that the case at `index` comes from, and its number there.
    pub fn origin_of(&self, index: usize) -> Option<(String, u64)> {
        self.origin.clone().map(|(test, first)| (test, first + index as u64))
    }

    pub fn is_tiny(&self) -> bool {
        self.cases.iter().all(|case| case.cells() <= budget::TINY_CELLS)
    }
}

pub struct LogEntry {
    pub file: File,
    pub setup: Setup,
    pub run: Run,
    /// One for each case, or none if the run failed as a whole.
    pub results: Vec<CaseResult>,
    /// The first thing that went wrong.
    pub symptom: Option<Symptom>,
    /// The run broke a limit, but that is no failure. The limit was only ours, or the file had too
    /// many cases, or other runs were going on at once.
    pub is_excused: bool,
    /// Some text was read as "no escape", although it lacks the judge's word for that.
    pub lacks_word: bool,
}

impl LogEntry {
    /// How the run failed. `None` if it passed or is excused.
    pub fn failure_kind(&self) -> Option<FailureKind> {
        self.symptom.as_ref().filter(|_| !self.is_excused).map(|symptom| symptom.kind)
    }

    /// Whether anything but a format error went wrong, even if it is excused.
    pub fn has_symptom(&self) -> bool {
        self.symptom.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.failure_kind().is_some()
    }

    pub fn breaks_limit(&self) -> bool {
        self.failure_kind().is_some_and(FailureKind::is_about_limits)
    }

    pub fn fails_like(&self, other: &Self) -> bool {
        let both = self.symptom.as_ref().zip(other.symptom.as_ref());
        both.is_some_and(|(one, other)| one.kind == other.kind && one.actual == other.actual)
    }

    /// Whether a judge would accept it.
    pub fn is_accepted(&self) -> bool {
        !self.has_symptom() && self.format_errors().next().is_none()
    }

    /// Whether an answer was counted as right although it may have been meant differently.
    pub fn has_guess(&self) -> bool {
        self.lacks_word || self.results.iter().any(CaseResult::is_guess)
    }

    pub fn has_guessed_time(&self) -> bool {
        self.results.iter().any(|result| result.is_guess() && result.right.is_some())
    }

    pub fn format_errors(&self) -> impl Iterator<Item = &FormatError> {
        self.results.iter().filter_map(|result| result.format_error.as_ref())
    }

    pub fn case_results(&self) -> impl Iterator<Item = (&TestCase, &CaseResult)> {
        self.file.cases.iter().zip(&self.results)
    }

    pub fn right_cases(&self) -> impl Iterator<Item = &TestCase> {
        self.case_results().filter(|(_, result)| result.is_right).map(|(case, _)| case)
    }

    /// The index of the first wrong answer.
    pub fn wrong_case(&self) -> Option<usize> {
        self.results.iter().position(|result| !result.is_right)
    }

    pub fn cells(&self) -> usize {
        self.file.cases.iter().map(TestCase::cells).sum()
    }

    /// The time spent computing or sleeping. A busy machine does not add to it.
    pub fn time(&self) -> Duration {
        self.run.cpu_time + self.run.idle_time
    }
}
