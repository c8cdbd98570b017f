//! Counts over all runs, even those that the log does not keep.

use std::{collections::BTreeMap, time::Duration};

use firemaze_cases::Shape;

use super::Entry;
use crate::{Hunt, edit::longer_side, words};

/// The fields mean what those of [`crate::Report`] do.
#[derive(Default)]
pub struct Totals {
    pub passed: BTreeMap<Shape, u64>,
    pub passed_at_limit: u64,
    pub excused_runs: u64,
    pub worst_time: Option<(Duration, String)>,
    pub worst_memory: Option<(u64, String)>,
    /// Whether any run so far would have been refused by the judge.
    pub has_trouble: bool,
}

impl Totals {
    pub fn add(&mut self, entry: &Entry, hunt: &Hunt) {
        let Entry { file, run, .. } = entry;
        for (index, (case, mark)) in entry.marked().enumerate() {
            self.has_trouble |= !mark.is_right || mark.flaw.is_some();
            if !self.has_trouble {
                let shape = file.shapes.get(index).copied().unwrap_or(Shape::Mix);
                *self.passed.entry(shape).or_default() += 1;
                self.passed_at_limit += u64::from(longer_side(case) >= hunt.longest_side());
            }
        }
        self.has_trouble |= entry.has_failed();

        if !entry.has_symptom() && (file.cases.len() == 1 || file.label.is_some()) {
            let time = if hunt.limits.is_time_a_judges { run.cpu_time } else { run.elapsed };
            if time > self.worst_time.as_ref().map_or(Duration::ZERO, |worst| worst.0) {
                self.worst_time = Some((time, words::kind_of_file(file)));
            }
            if run.peak_memory > self.worst_memory.as_ref().map_or(0, |worst| worst.0) {
                self.worst_memory = Some((run.peak_memory, words::kind_of_file(file)));
            }
        }
    }
}
