//! Puts many small cases in one file, to save start-ups. A file is split only when it fails.

use std::{rc::Rc, time::Duration};

use firemaze_cases::{Shape, TestCase};

use super::{File, LogEntry, Tester};
use crate::{Result, budget};

impl Tester<'_> {
    /// Ambiguous answers are hard to match to their cases, and `run_until_failure` does not repeat
    /// a case alone.
    fn shares_files(&self) -> bool {
        self.may_share_files && !self.has_ambiguous_output()
    }

    pub fn most_in_a_file(&self) -> usize {
        if self.shares_files() { budget::most_cases(self.format()) } else { 1 }
    }

    /// When a class is marked, a fixed number of random cases replaces a time budget.
    pub fn fixed_cases(&self) -> Option<usize> {
        let len = (budget::MARKING_FILES * self.most_in_a_file()).min(budget::MARKING_CASES);
        self.hunt.is_marking.then_some(len)
    }

    /// Returns the cases that get the right answer, and a failed run for each other case by itself.
    /// Hangs are slow, so the cases after a hang may be in neither list.
    pub fn run_tiny_cases(
        &mut self,
        cases: &[TestCase],
    ) -> Result<(Vec<TestCase>, Vec<Rc<LogEntry>>)> {
        let files = cases.chunks(budget::FEW_CASES).filter(|_| self.may_share_files).map(File::of);
        let shared = self.run_all(files.collect::<Vec<_>>(), LogEntry::breaks_limit)?;
        // If an answer was guessed, the file's cases are run again alone, which is easier to read.
        let sure = shared.iter().filter(|run| !run.has_guess());
        let mut right: Vec<_> = sure.flat_map(|run| run.right_cases()).cloned().collect();

        let rest = cases.iter().filter(|case| !right.contains(case)).cloned().map(File::one);
        let mut alone = self.run_all(rest, LogEntry::breaks_limit)?;
        right.extend(alone.iter().flat_map(|run| run.right_cases()).cloned());
        alone.retain(|run| run.has_failed());
        // If the cases failed only when they shared a file, stop sharing files.
        self.may_share_files &= !alone.is_empty() || !shared.iter().any(|run| run.has_symptom());
        Ok((right, alone))
    }

    /// Whether each of a few cases is right in a file of its own.
    pub fn are_right_alone(&mut self, cases: &[TestCase]) -> Result<bool> {
        let files = cases.iter().cloned().map(File::one);
        Ok(cases.len() <= budget::FEW_CASES && self.first_failure(files)?.is_none())
    }

    /// What one more tiny case costs.
    pub fn case_time(&self) -> Duration {
        let alone = self.harness.start_up.max(budget::CHEAPEST_RUN);
        self.case_time.filter(|_| self.shares_files()).unwrap_or(alone)
    }

    /// Runs small cases in files that each take a moment, and returns the first run that fails.
    pub fn run_until_failure(
        &mut self,
        cases: &mut impl Iterator<Item = (Shape, TestCase)>,
        until: Duration,
    ) -> Result<Option<Rc<LogEntry>>> {
        while self.now() < until {
            let file_time = budget::FILE_TIME + 2 * self.harness.start_up;
            let most = self.most_in_a_file();
            let len = (file_time.div_duration_f64(self.case_time()) as usize).clamp(1, most);
            let file = |_| {
                let (shapes, cases): (_, Vec<_>) = cases.by_ref().take(len).unzip();
                (!cases.is_empty()).then(|| File { cases, shapes, ..File::default() })
            };
            let files: Vec<_> = (0..self.threads()).map_while(file).collect();
            if files.is_empty() {
                break;
            }
            for run in self.run_all(files, |_| false)?.into_iter().filter(|it| it.has_symptom()) {
                let failure = if run.is_excused { self.isolate_failure(run)? } else { Some(run) };
                if failure.is_some() {
                    return Ok(failure);
                }
            }
        }
        Ok(None)
    }

    /// Splits a failing file again and again, and returns the smallest part that still fails.
    /// `None` if the file broke a limit only because it has many cases.
    ///
    /// ```text
    /// a b c d e F g h     crashes
    /// a b|c d|e F|g h     one part crashes
    ///         e|F
    /// ```
    pub fn isolate_failure(&mut self, entry: Rc<LogEntry>) -> Result<Option<Rc<LogEntry>>> {
        let cases = &entry.file.cases;
        let len = cases.len().div_ceil(budget::PARTS).max(1);
        let splits = (0..cases.len()).step_by(len).map(|first| first..cases.len().min(first + len));
        let parts = entry.wrong_case().map(|at| at..at + 1).into_iter().chain(splits);
        for range in parts.filter(|range| range.len() < cases.len()) {
            let part = self.run(entry.file.part(&cases[range.clone()], range.start))?;
            if part.has_symptom()
                && let Some(least) = self.isolate_failure(part)?
            {
                return Ok(Some(least));
            }
        }
        self.totals.excused_runs += u64::from(entry.is_excused);
        Ok(Some(entry).filter(|entry| !entry.is_excused))
    }
}
