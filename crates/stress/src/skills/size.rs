//! Finds the size at which a solution starts to fail, by binary search.
//!
//! ```text
//! # # # # # # # # # # # #
//! # # # # # # # # F . J .     Only the walls grow, so only the length of a side can matter.
//! # # # # # # # # # # # #
//! ```

use std::rc::Rc;

use super::{
    SkillTests,
    skill::{self, Skill},
};
use crate::{
    Result, budget, edit,
    finding::{Fact, Measure},
    messages,
    tester::{File, LogEntry},
};

const DRAWING: &str = "######## #f;J.... ########";
/// The number of columns in `DRAWING`.
pub const SHORT: usize = 8;

impl SkillTests<'_, '_> {
    pub(super) fn try_long_side(&mut self, skill: &Skill) -> Result<()> {
        let (short, format) = (skill::draw(DRAWING, self.behind), self.tester.format());
        let (mut right, longest) = (SHORT, self.tester.longest);
        // The four `ways` put the exit at the right, left, bottom and top end.
        let corridors = |ways: &[usize], side| -> Vec<_> {
            let all = edit::symmetries(edit::padded(&short, 3, side));
            let case = |way: &usize| skill::with_max_deadline(all[2 * way].clone(), format);
            ways.iter().map(|way| File::labelled(messages::LONG_CORRIDOR, case(way))).collect()
        };
        // A corridor that fails while it is short says nothing about length.
        let mut ways = if longest > right { vec![0, 1, 2, 3] } else { return Ok(()) };
        let controls = self.tester.run_all(corridors(&ways, right), LogEntry::breaks_limit)?;
        ways.retain(|&way| controls.get(way).is_some_and(|run| !run.has_symptom()));
        let runs = self.tester.run_all(corridors(&ways, longest), LogEntry::breaks_limit)?;
        let tried = runs.len();
        let (ways, failures): (Vec<_>, Vec<_>) =
            ways.into_iter().zip(runs).filter(|(_, run)| run.has_failed()).unzip();
        let Some(mut finding) = self.judge(skill, tried, &failures) else { return Ok(()) };

        if !finding.example.breaks_limit() {
            let is_tall = |run: &&Rc<LogEntry>| Measure::Rows.of(&run.file.cases[0]) == longest;
            let measure = match failures.iter().filter(is_tall).count() {
                0 => Measure::Columns,
                tall if tall == failures.len() => Measure::Rows,
                _ => Measure::Side,
            };
            (right, finding.example) =
                self.bisect(right, measure, finding.example, |side| corridors(&ways, side))?;
            finding.facts.push(Fact::RightUpTo(measure, right));
        }
        self.tester.longest = right;
        self.draft.findings.push(finding);
        Ok(())
    }

    /// Returns the greatest amount found at which all `files` pass, and the smallest failing run
    /// found.
    pub(super) fn bisect(
        &mut self,
        mut right: usize,
        measure: Measure,
        mut example: Rc<LogEntry>,
        files: impl Fn(usize) -> Vec<File>,
    ) -> Result<(usize, Rc<LogEntry>)> {
        let mut wrong = measure.of(&example.file.cases[0]);
        let until = self.tester.now() + budget::BISECTING;
        while right + 1 < wrong && self.tester.now() < until {
            let middle = right.midpoint(wrong);
            match self.tester.first_failure(files(middle))? {
                Some(failure) => (wrong, example) = (middle, failure),
                None => right = middle,
            }
        }
        Ok((right, example))
    }
}
