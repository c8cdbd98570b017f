//! Counts over all runs, even those that the log does not keep.

use std::{collections::BTreeMap, time::Duration};

use firemaze_cases::Shape;

use super::{Entry, Patience};
use crate::{Hunt, edit::longer_side, words};

/// The public fields mean what those of [`crate::Report`] do.
#[derive(Default)]
pub struct Totals {
    pub passed: BTreeMap<Shape, u64>,
    pub passed_at_limit: u64,
    pub excused_runs: u64,
    pub worst_time: Option<(Duration, String)>,
    pub worst_memory: Option<(u64, String)>,
    pub has_failed: bool,
    first_reference_words: Option<u64>,
    has_reference_varied: bool,
}

impl Totals {
    pub fn add(&mut self, entry: &Entry, hunt: &Hunt) {
        let Entry { file, run, .. } = entry;
        if let Some(words) = entry.reference_words {
            self.has_reference_varied |= *self.first_reference_words.get_or_insert(words) != words;
        }
        // The first run only times the start-up.
        let counted = entry.marked().filter(|_| file.patience != Patience::First);
        for (index, (case, mark)) in counted.enumerate() {
            self.has_failed |= !mark.is_right || mark.flaw.is_some();
            if !self.has_failed {
                let shape = file.shapes.get(index).copied().unwrap_or(Shape::Mix);
                *self.passed.entry(shape).or_default() += 1;
                self.passed_at_limit += u64::from(longer_side(case) >= hunt.longest_side());
            }
        }
        self.has_failed |= entry.failure().is_some() && file.patience != Patience::First;

        if entry.symptom.is_none() && (file.cases.len() == 1 || file.label.is_some()) {
            let time = if hunt.limits.is_time_a_judges { run.cpu_time } else { run.elapsed };
            if time > self.worst_time.as_ref().map_or(Duration::ZERO, |worst| worst.0) {
                self.worst_time = Some((time, words::kind_of_file(file)));
            }
            if run.peak_memory > self.worst_memory.as_ref().map_or(0, |worst| worst.0) {
                self.worst_memory = Some((run.peak_memory, words::kind_of_file(file)));
            }
        }
    }

    /// Agreeing with a reference that always says the same proves nothing.
    pub fn is_reference_constant(&self) -> bool {
        self.first_reference_words.is_some() && !self.has_reference_varied
    }
}
