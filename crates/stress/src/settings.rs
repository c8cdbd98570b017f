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
    /// The judge whose format and limits the cases keep to.
    pub format: Format,
    /// Different seeds try unrelated random cases.
    pub seed: u64,
    /// How long to look. Explaining what is found takes some seconds more.
    pub duration: Duration,
    /// How long the chosen cases and those at the limits may go on, if that is longer.
    pub patience: Duration,
    /// What one run of the solution may use.
    pub limits: Limits,
    /// How many runs go on at once. One per core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// A program whose answers count as right, in place of the built-in reference's.
    pub reference: Option<Program>,
    /// The longest side of any case that is made, if not the judge's limit.
    pub max_side: Option<NonZeroUsize>,
    /// Run first, however long they take. With no `duration`, only a failure on them is explored.
    pub tests: Vec<OwnTest>,
    /// Makes the score the same on every run. A bug does not cut the ladder short, all times are
    /// the solution's own, and `seed` only counts for the random cases that fill the `duration`.
    pub is_marking: bool,
    pub(crate) answers: KnownAnswers,
}

impl Hunt {
    /// Ten seconds with seed 1.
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

    /// The names of the skills that it judges, from the lowest up.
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
