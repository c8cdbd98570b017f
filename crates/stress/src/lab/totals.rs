//! Counts over all runs, even those that the log does not keep.

use std::time::Duration;

use firemaze_cases::Shape;

use super::{Entry, Lab, Patience};
use crate::{edit::longer_side, words};

impl Lab<'_> {
    pub(super) fn count(&mut self, entry: &Entry) {
        let (Entry { file, run, .. }, totals) = (entry, &mut self.totals);
        for (index, (case, mark)) in entry.marked().enumerate() {
            self.has_trouble |= !mark.is_right || mark.flaw.is_some();
            if !self.has_trouble {
                let shape = file.shapes.get(index).copied().unwrap_or(Shape::Mix);
                *totals.passed.entry(shape).or_default() += 1;
                totals.passed_at_limit += u64::from(longer_side(case) >= self.hunt.longest_side());
            }
        }
        self.has_trouble |= entry.has_failed();
        (self.progress)(totals.passed.values().sum());

        let is_one_test = file.label.is_some() && file.patience != Patience::PerCase;
        if !entry.has_symptom() && (file.cases.len() == 1 || is_one_test) {
            let time = if self.hunt.limits.is_time_a_judges { run.cpu_time } else { run.elapsed };
            if time > totals.worst_time.as_ref().map_or(Duration::ZERO, |worst| worst.0) {
                totals.worst_time = Some((time, words::kind_of_file(file)));
            }
            if run.peak_memory > totals.worst_memory.as_ref().map_or(0, |worst| worst.0) {
                totals.worst_memory = Some((run.peak_memory, words::kind_of_file(file)));
            }
        }
    }
}
