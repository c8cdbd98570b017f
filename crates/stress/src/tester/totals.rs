//! Counts over all runs, even those that the log does not keep.

use std::time::Duration;

use firemaze_cases::Shape;

use super::{LimitRule, LogEntry, Tester};
use crate::{edit::longer_side, messages};

impl Tester<'_> {
    pub(super) fn count(&mut self, entry: &LogEntry) {
        let (LogEntry { file, run, .. }, totals) = (entry, &mut self.totals);
        for (index, (case, result)) in entry.case_results().enumerate() {
            self.is_rejected |= !result.is_right || result.format_error.is_some();
            if !self.is_rejected {
                let shape = file.shapes.get(index).copied().unwrap_or(Shape::Mix);
                *totals.passed.entry(shape).or_default() += 1;
                totals.passed_at_limit += u64::from(longer_side(case) >= self.hunt.longest_side());
            }
        }
        self.is_rejected |= entry.has_failed();
        (self.progress)(totals.passed.values().sum());

        let is_one_test = file.label.is_some() && file.limit_rule != LimitRule::PerCase;
        if !entry.has_symptom() && (file.cases.len() == 1 || is_one_test) {
            let time = if self.hunt.limits.is_time_a_judges { run.cpu_time } else { run.elapsed };
            if time > totals.worst_time.as_ref().map_or(Duration::ZERO, |worst| worst.0) {
                totals.worst_time = Some((time, messages::kind_of_file(file)));
            }
            if run.peak_memory > totals.worst_memory.as_ref().map_or(0, |worst| worst.0) {
                totals.worst_memory = Some((run.peak_memory, messages::kind_of_file(file)));
            }
        }
    }
}
