//! What every experiment works with, and what it comes to.

use std::time::Instant;

use firemaze_cases::{Mistake, TestCase, core_set};
use firemaze_core::Format;

use crate::{
    Result,
    edit::Fresh,
    known::Known,
    schedule::longer_side,
    trial::{Sample, Trial},
};

#[derive(Default)]
pub(crate) struct Explanation {
    pub mistake: Option<Mistake>,
    pub likely_format: Option<Format>,
    pub fails_when: Vec<String>,
    /// Whether its one sentence is about how answers are written, and not about what they are.
    pub is_only_layout: bool,
}

impl Explanation {
    pub fn saying(sentences: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { fails_when: sentences.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

pub(crate) struct Lab<'a> {
    pub trial: &'a Trial<'a>,
    pub known: &'a Known,
    pub fresh: Fresh,
    pub stop: Instant,
}

impl<'a> Lab<'a> {
    pub fn new(trial: &'a Trial<'a>, known: &'a Known, stop: Instant) -> Self {
        Self { trial, known, fresh: Fresh::new(trial.hunt), stop }
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.stop
    }

    pub fn probe(&self, cases: Vec<TestCase>) -> Result<Vec<Sample>> {
        self.trial.probe(cases, self.stop)
    }

    pub fn core_set(&self, format: Format) -> Vec<TestCase> {
        let longest = self.trial.hunt.longest_side();
        core_set(format).into_iter().filter(|case| longer_side(case) <= longest).collect()
    }

    /// How the solution does on the chosen cases, each by itself.
    pub fn survey(&self) -> Result<Vec<Sample>> {
        self.probe(self.core_set(self.trial.format))
    }
}
