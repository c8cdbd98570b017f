//! The user's own reference, whose answers count as right.

use std::{collections::BTreeSet, sync::OnceLock};

use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::{Ending, Limits, ProgramError, Run};

use super::checker::tokens;
use crate::{Result, budget, messages, subject::Subject};

pub struct Reference<'a> {
    subject: &'a dyn Subject,
    first_words: OnceLock<BTreeSet<Vec<u8>>>,
    has_varied: OnceLock<()>,
}

impl<'a> Reference<'a> {
    pub fn new(subject: &'a dyn Subject) -> Self {
        Self { subject, first_words: OnceLock::new(), has_varied: OnceLock::new() }
    }

    pub fn output(&self, cases: &[TestCase], format: Format) -> Result<Vec<u8>> {
        let mut limits = Limits::default();
        (limits.time, limits.memory) = (budget::REFERENCE_TIME, u64::MAX);
        let Run { ending, output, .. } =
            self.subject.run(&TestCase::input_file(cases, format), limits)?;
        if ending != Ending::Finished || !cases.is_empty() && output.trim_ascii().is_empty() {
            return Err(ProgramError::BadReference(messages::bad_reference(ending)));
        }
        // Labels such as the `7:` in `Case 7:` vary even if the answers do not.
        let words = tokens(&output).filter(|word| !word.ends_with(b":"));
        let words: BTreeSet<_> = words.map(<[u8]>::to_vec).collect();
        if !cases.is_empty() && *self.first_words.get_or_init(|| words.clone()) != words {
            self.has_varied.get_or_init(|| ());
        }
        Ok(output)
    }

    /// Agreeing with a reference that always says the same proves nothing.
    pub fn is_constant(&self) -> bool {
        self.has_varied.get().is_none()
    }
}
