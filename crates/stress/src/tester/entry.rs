//! One run in the log: its input, its output and its cost.

use std::time::Duration;

use firemaze_cases::{Shape, TestCase};
use firemaze_judge::Run;

use super::{CaseResult, FailureKind, FormatError, Setup, Symptom};
use crate::budget;

/// How long a run may take.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LimitRule {
    /// The hunt's limits, but tiny cases are stopped once they have surely hung.
    #[default]
    Usual,
    /// The hunt's limits, as for a test on the judge.
    Full,
    /// The hunt's limits, but breaking them is no failure.
    WarnOnly,
    /// As a trial, for a crowded front of fire. It accuses nobody, so it needs no leeway.
    WideFront,
    /// As a trial, with the whole time limit for each case.
    PerCase,
    /// Very little: running out of it proves nothing.
    Quick,
}

/// The input of one run.
#[derive(Clone, Default)]
pub struct File {
    pub cases: Vec<TestCase>,
    /// The user's own text, if the cases are not to be written plainly.
    pub text: Option<Vec<u8>>,
    /// The shape of each case, if they are random.
    pub shapes: Vec<Shape>,
    /// What it is, in a few words, if it is more than small cases.
    pub label: Option<String>,
    /// The user's test, and the number in it of the first case.
    pub origin: Option<(String, u64)>,
    pub patience: LimitRule,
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
        Self { patience: LimitRule::Quick, ..Self::of(cases) }
    }

    /// Fewer or smaller cases, that stand at `index` here. Large ones keep their time.
    pub fn part(&self, cases: &[TestCase], index: usize) -> Self {
        let part = Self { origin: self.origin_of(index), ..Self::of(cases) };
        if part.is_tiny() { part } else { Self { patience: self.patience, ..part } }
    }

    /// Where the case of this index stands in the user's test.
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
    /// It broke a limit, but one of ours, or only by the number of its cases, or beside other runs.
    pub is_excused: bool,
    /// Other text without the judge's word was read as no escape.
    pub lacks_word: bool,
}

impl LogEntry {
    /// What the solution can be blamed for.
    pub fn failure_kind(&self) -> Option<FailureKind> {
        self.symptom.as_ref().filter(|_| !self.is_excused).map(|symptom| symptom.kind)
    }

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

    /// Whether an answer counts as right that may have been meant otherwise.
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

    /// The time that it computed or slept, which a busy machine does not add to.
    pub fn time(&self) -> Duration {
        self.run.cpu_time + self.run.idle_time
    }
}
