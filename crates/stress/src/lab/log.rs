//! Every run of a hunt: its input, its output and its cost.

use std::{rc::Rc, time::Duration};

use firemaze_cases::{Shape, TestCase};
use firemaze_judge::Run;

use super::{Flaw, Mark, Setup, Slip, Symptom};
use crate::{budget, edit::longer_side};

/// How long a run may take.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Patience {
    /// The hunt's limits, but tiny cases are stopped once they have surely hung.
    #[default]
    Usual,
    /// The hunt's limits, as for a test on the judge.
    Full,
    /// The same, but breaking them is no failure.
    Trial,
    /// The start-up time is not known yet.
    First,
    /// Very little: running out of it proves nothing.
    Hasty,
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
    pub patience: Patience,
}

impl File {
    pub fn of(cases: impl IntoIterator<Item = TestCase>) -> Self {
        Self { cases: cases.into_iter().collect(), ..Self::default() }
    }

    pub fn hasty(cases: &[TestCase]) -> Self {
        Self { patience: Patience::Hasty, ..Self::of(cases.to_vec()) }
    }

    pub fn is_tiny(&self) -> bool {
        self.cases.iter().all(|case| case.cells() <= budget::TINY_CELLS)
    }
}

pub struct Entry {
    pub file: File,
    pub setup: Setup,
    pub run: Run,
    /// One for each case, or none if the run failed as a whole.
    pub marks: Vec<Mark>,
    /// The first thing that went wrong.
    pub symptom: Option<Symptom>,
    /// It broke a limit that was ours and not the judge's, or only by the number of its cases.
    pub is_excused: bool,
    /// A hash of the set of words that the user's reference printed.
    pub reference_words: Option<u64>,
}

impl Entry {
    /// What the solution can be blamed for.
    pub fn failure(&self) -> Option<&Symptom> {
        self.symptom.as_ref().filter(|_| !self.is_excused)
    }

    pub fn slip(&self) -> Option<Slip> {
        self.failure().map(|symptom| symptom.slip)
    }

    pub fn fails_like(&self, other: &Self) -> bool {
        let both = self.failure().zip(other.failure());
        both.is_some_and(|(one, other)| one.slip == other.slip && one.actual == other.actual)
    }

    /// Whether a judge would accept it.
    pub fn is_clean(&self) -> bool {
        self.symptom.is_none() && self.flaws().next().is_none()
    }

    pub fn flaws(&self) -> impl Iterator<Item = &Flaw> {
        self.marks.iter().filter_map(|mark| mark.flaw.as_ref())
    }

    pub fn breaks_limit(&self) -> bool {
        self.failure().is_some_and(|it| it.slip.is_about_limits())
    }

    /// Whether its failure could come from matching answers to the wrong cases.
    pub fn may_be_misread(&self) -> bool {
        let is_of_output = |slip: Slip| !slip.is_about_limits() && !matches!(slip, Slip::Crash(_));
        self.file.cases.len() > 1 && self.slip().is_some_and(is_of_output)
    }

    pub fn marked(&self) -> impl Iterator<Item = (&TestCase, &Mark)> {
        self.file.cases.iter().zip(&self.marks)
    }

    pub fn cells(&self) -> usize {
        self.file.cases.iter().map(TestCase::cells).sum()
    }

    pub fn longest_side(&self) -> usize {
        self.file.cases.iter().map(longer_side).max().unwrap_or(0)
    }

    /// The time that it computed or slept, which a busy machine does not add to.
    pub fn time(&self) -> Duration {
        self.run.cpu_time + self.run.idle_time
    }
}

#[derive(Default)]
pub struct Log {
    entries: Vec<Rc<Entry>>,
    /// An open-ended hunt cannot keep its runs. While this is set, those that pass are only counted.
    pub forgets_passes: bool,
}

impl Log {
    pub fn add(&mut self, entry: Entry) -> Rc<Entry> {
        let entry = Rc::new(entry);
        // The first run only times the start-up.
        if entry.file.patience != Patience::First && !(self.forgets_passes && entry.is_clean()) {
            self.entries.push(Rc::clone(&entry));
        }
        entry
    }

    pub fn all(&self) -> impl Iterator<Item = &Rc<Entry>> + Clone {
        self.entries.iter()
    }

    /// The runs that were fed and read in one way. No claim about one way bears on another.
    pub fn under(&self, setup: Setup) -> impl Iterator<Item = &Rc<Entry>> + Clone {
        self.entries.iter().filter(move |entry| entry.setup == setup)
    }
}
