//! Looks for a way to give the input and read the output in which the solution gets the easiest
//! mazes right. The other skills can then be tested despite a bug that affects every answer.
//!
//! ```text
//! # # # # # # # #     The solution says 4, not 5. If most answers are 1 too small, that is
//! # F . J . . . .     reported once, and 1 is added to every answer from here on.
//! # # # # # # # #
//! ```

use std::rc::Rc;

use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::Ending;

use super::{
    SkillTests,
    skill::{
        BEHIND_CHOICES, BEND, CORRIDOR, COUNTING, CellsBehind, OUTPUT_FORMAT, READING, SKILLS,
    },
};
use crate::{
    Result,
    edit::longer_side,
    finding::Fact,
    tester::{Distortion, File, LogEntry, Setup},
};

/// The runs on the easiest mazes, read in the way that makes most of them right.
struct Baseline {
    behind: CellsBehind,
    distortion: Option<Distortion>,
    runs: Vec<Rc<LogEntry>>,
    /// The runs that are right when read in that way.
    right: Vec<Rc<LogEntry>>,
}

impl Baseline {
    fn is_mostly_right(&self) -> bool {
        2 * self.right.len() > self.runs.len()
    }

    /// How many answers a judge would accept.
    fn accepted(&self) -> usize {
        self.runs.iter().filter(|run| run.is_accepted()).count()
    }

    /// Whether the program never reads standard input, and not just because it always crashes
    /// first.
    fn ignores_input(&self) -> bool {
        let runs = || self.runs.iter().map(|it| &it.run);
        let ends_well = runs().any(|it| it.ending == Ending::Finished && it.source_line.is_none());
        let prints_garbage = runs().any(|it| it.output != self.runs[0].run.output);
        runs().all(|it| !it.has_read_input) && (ends_well || prints_garbage)
    }
}

impl SkillTests<'_, '_> {
    /// Returns whether the other skills are worth testing.
    pub(super) fn find_baseline(&mut self) -> Result<bool> {
        let mut baseline = self.best_baseline()?;
        // Not even the easiest mazes fit the longest side.
        if baseline.runs.is_empty() {
            return Ok(true);
        }
        if !baseline.right.is_empty() {
            self.draft.judge(READING, baseline.runs.len(), &[]);
        }
        if !baseline.is_mostly_right() {
            if let Some((name, fed)) = self.baseline_from_file()? {
                self.record_workaround(
                    READING,
                    &baseline.runs,
                    &baseline.runs,
                    Fact::ReadsFile(name),
                );
                baseline = fed;
            } else if let Some((name, _)) = self.tester.harness.file_readers.first()
                && baseline.ignores_input()
            {
                let why = Fact::NamesFile(name.clone());
                self.record_workaround(READING, &baseline.runs, &baseline.runs, why);
                return Ok(false);
            }
        }
        if baseline.accepted() == 0 && baseline.distortion.is_none() {
            self.draft.other_format = self.other_format()?;
        }
        // Stop only if the answers cannot be read in our format. With a mere `Case 1:` in front,
        // they can.
        if let Some(format) = self.draft.other_format.filter(|_| !baseline.is_mostly_right()) {
            self.record_workaround(
                OUTPUT_FORMAT,
                &baseline.runs,
                &baseline.runs,
                Fact::OtherFormat(format),
            );
            return Ok(false);
        }
        self.tester.harness.learn_pattern(if baseline.is_mostly_right() {
            &baseline.right
        } else {
            &[]
        });
        if let Some(distortion) = baseline.distortion {
            baseline.runs.retain(|run| !run.has_guess());
            baseline.right.retain(|run| run.has_failed());
            baseline.right[0] = self.without_padding(&baseline.right[0])?;
            self.record_workaround(
                COUNTING,
                &baseline.runs,
                &baseline.right,
                Fact::Distortion(distortion),
            );
        } else if baseline.is_mostly_right() && !baseline.right.iter().any(|run| run.has_guess()) {
            self.draft.judge(COUNTING, baseline.right.len(), &[]);
        }
        (self.behind, self.tester.harness.setup.distortion) =
            (baseline.behind, baseline.distortion);
        Ok(true)
    }

    /// Records a skill that failed for a known reason, which needs no likely cause.
    fn record_workaround(
        &mut self,
        name: &str,
        tried: &[Rc<LogEntry>],
        runs: &[Rc<LogEntry>],
        why: Fact,
    ) {
        let failures: Vec<_> = runs.iter().filter(|run| !run.is_accepted()).cloned().collect();
        let finding = self.draft.judge(name, tried.len(), &failures);
        self.draft.findings.extend(finding.map(|it| it.with_workaround(why)));
    }

    fn best_baseline(&mut self) -> Result<Baseline> {
        let mut best = self.baseline(BEHIND_CHOICES[0])?;
        for &behind in &BEHIND_CHOICES[1..] {
            if best.right.len() < best.runs.len() {
                let other = self.baseline(behind)?;
                best = if other.right.len() > best.right.len() { other } else { best };
            }
        }
        Ok(best)
    }

    fn baseline(&mut self, behind: CellsBehind) -> Result<Baseline> {
        let (format, longest) = (self.tester.format(), self.tester.longest);
        let easiest = SKILLS.iter().filter(|skill| [CORRIDOR, BEND].contains(&skill.name));
        let mazes = easiest.flat_map(|skill| skill.mazes(behind, format));
        let fits = |maze: &TestCase| longer_side(maze) <= longest;
        let runs =
            self.tester.run_all(mazes.filter(fits).map(File::one), LogEntry::breaks_limit)?;
        let right = runs.iter().filter(|run| !run.has_failed()).cloned().collect();
        let mut baseline = Baseline { behind, distortion: None, runs, right };
        for distortion in Distortion::possible_in(format) {
            let mut right = Vec::new();
            for run in &baseline.runs {
                right.extend(
                    self.tester.harness.is_right_with(distortion, run)?.then(|| Rc::clone(run)),
                );
            }
            if right.len() > baseline.right.len() && 2 * right.len() > baseline.runs.len() {
                (baseline.distortion, baseline.right) = (Some(distortion), right);
            }
        }
        Ok(baseline)
    }

    /// Tries the input in each file that the source mentions. If one helps, later runs use it too.
    fn baseline_from_file(&mut self) -> Result<Option<(String, Baseline)>> {
        for index in 0..self.tester.harness.file_readers.len() {
            self.tester.harness.setup.input_file = Some(index);
            let baseline = self.best_baseline()?;
            if baseline.is_mostly_right() {
                return Ok(Some((self.tester.harness.file_readers[index].0.clone(), baseline)));
            }
        }
        self.tester.harness.setup.input_file = None;
        Ok(None)
    }

    fn other_format(&mut self) -> Result<Option<Format>> {
        let (setup, mut found) = (self.tester.harness.setup, None);
        for &format in Format::ALL.iter().filter(|&&format| format != setup.format) {
            self.tester.harness.setup = Setup { format, ..setup };
            if found.is_none()
                && self.tester.run(File::quick(&[super::first_case(format)]))?.is_accepted()
            {
                let baseline = self.best_baseline()?;
                found = Some(format).filter(|_| 2 * baseline.accepted() > baseline.runs.len());
            }
        }
        self.tester.harness.setup = setup;
        Ok(found)
    }
}
