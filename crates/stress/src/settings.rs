//! The settings of a hunt.

use std::{num::NonZeroUsize, time::Duration};

use firemaze_cases::{TestCase, max_side};
use firemaze_core::{Format, ReadError, Reader};
use firemaze_judge::{Limits, Program};

use crate::{skills, tester::KnownAnswers};

/// The settings of a hunt. Start from [`Hunt::new`] and assign to fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunt {
    /// The judge whose format and size limits the cases follow.
    pub format: Format,
    /// Different seeds try unrelated random cases.
    pub seed: u64,
    /// How long to look for bugs. Explaining them takes some seconds more.
    pub duration: Duration,
    /// How long the skills, the fixed small cases and the cases at the limits may take, if that is
    /// longer than `duration`.
    pub patience: Duration,
    /// What one run of the solution may use.
    pub limits: Limits,
    /// How many runs go on at once. One per core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// A program whose answers count as right, in place of the built-in reference's.
    pub reference: Option<Program>,
    /// The longest side of any case that is made, if not the judge's limit.
    pub max_side: Option<NonZeroUsize>,
    /// The user's tests. They run first, however long they take. If `duration` is zero, other cases
    /// are run only to explain a failure on them.
    pub tests: Vec<OwnTest>,
    /// Marks a submission, so that its score is the same on every run. A bug does not shorten the
    /// time for the skills, and only the solution's own time is counted. `seed` affects only the
    /// random cases that fill `duration`.
    pub is_marking: bool,
    pub(crate) answers: KnownAnswers,
}

impl Hunt {
    /// A hunt of ten seconds with seed 1.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            seed: 1,
            duration: Duration::from_secs(10),
            patience: Duration::ZERO,
            limits: Limits::default(),
            threads: None,
            reference: None,
            max_side: None,
            tests: Vec::new(),
            is_marking: false,
            answers: KnownAnswers::default(),
        }
    }

    /// The names of the skills that this hunt judges, easiest first.
    pub fn skills(&self) -> Vec<&'static str> {
        let skills = skills::skills_of(self.format).filter(|_| self.reference.is_none());
        skills.map(|skill| skill.name).collect()
    }

    pub(crate) fn longest_side(&self) -> usize {
        // Where the judge's limit is not confirmed, the user may know better.
        let most = self.format.max_side().or(Format::Uva.max_side()).unwrap_or(usize::MAX);
        self.max_side.map_or(max_side(self.format), |side| side.get().min(most))
    }
}

/// One of the user's own test files.
#[derive(Clone, Debug)]
pub struct OwnTest {
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
    pub(crate) cases: Vec<TestCase>,
    format: Format,
}

impl OwnTest {
    /// Reads a test, whose `text` the solution will get as it is.
    ///
    /// # Errors
    /// If the text is malformed, or not in `format`.
    pub fn new(name: String, text: Vec<u8>, format: Option<Format>) -> Result<Self, ReadError> {
        let (mut reader, mut cases) = (Reader::new(&text, format)?, Vec::new());
        while let Some(case) = reader.next_case() {
            cases.push(case.map(|case| TestCase::new(case.grid.to_grid(), case.deadline))?);
        }
        let format = reader.format();
        Ok(Self { name, text, cases, format })
    }

    /// The format that was named or detected.
    pub fn format(&self) -> Format {
        self.format
    }
}
