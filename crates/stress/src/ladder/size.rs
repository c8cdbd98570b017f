//! Finds the size at which a solution starts to fail, by binary search.
//!
//! ```text
//! # # # # # # # # # # # #
//! # # # # # # # # F . J .     Only the walls grow, so only the length of a side can matter.
//! # # # # # # # # # # # #
//! ```

use std::rc::Rc;

use super::{
    Climb,
    skill::{self, Skill},
};
use crate::{
    Result, budget,
    edit::{self, Fresh},
    finding::{Claim, Measure},
    lab::{Entry, File},
    words,
};

const CORRIDOR: &str = "########/#f;J..../########";

impl Climb<'_, '_> {
    pub(super) fn try_long_side(&mut self, skill: &Skill) -> Result<()> {
        let (short, longest) = (skill::draw(CORRIDOR, self.base).view().cols(), self.lab.longest);
        if longest <= short {
            return Ok(());
        }
        // A corridor that fails while it is short says nothing about length.
        let controls = self.lab.run_each(self.corridors(short), Entry::breaks_limit)?;
        let ways: Vec<_> =
            (0..controls.len()).filter(|&way| controls[way].symptom.is_none()).collect();
        let pick = |it: &Self, ways: &[usize], side| -> Vec<_> {
            let all = it.corridors(side);
            ways.iter().map(|&way| all[way].clone()).collect()
        };
        let runs = self.lab.run_each(pick(self, &ways, longest), Entry::breaks_limit)?;
        let failed = ways.iter().zip(&runs).filter(|(_, run)| run.failure().is_some());
        let (ways, failures): (Vec<usize>, Vec<_>) =
            failed.map(|(&way, run)| (way, Rc::clone(run))).unzip();
        let Some(mut finding) = self.judge(skill, runs.len(), &failures) else { return Ok(()) };

        let mut right = short;
        if !finding.example.breaks_limit() {
            let is_tall = |run: &Rc<Entry>| Measure::Rows.of(&run.file.cases[0]) == longest;
            let measure = match failures.iter().filter(|run| is_tall(run)).count() {
                0 => Measure::Columns,
                tall if tall == failures.len() => Measure::Rows,
                _ => Measure::Side,
            };
            (right, finding.example) =
                self.bisect(short, longest, finding.example, |it, side| pick(it, &ways, side))?;
            let is_general = self.try_fresh_cases_up_to(right)?;
            finding.claims.push(Claim::RightUpTo { measure, right, is_general });
        }
        self.lab.longest = right;
        self.notes.findings.push(finding);
        Ok(())
    }

    /// With the exit at each end of a row, and of a column.
    fn corridors(&self, side: usize) -> Vec<File> {
        let grid = edit::padded(&skill::draw(CORRIDOR, self.base), 3, side);
        let file = |grid| File {
            label: Some(words::LONG_CORRIDOR.to_owned()),
            ..File::of([skill::without_hurry(grid, self.lab.format())])
        };
        skill::symmetries(grid).into_iter().step_by(2).map(file).collect()
    }

    /// Gives the log the runs that could prove a threshold false, and says whether all passed.
    fn try_fresh_cases_up_to(&mut self, side: usize) -> Result<bool> {
        let (mut fresh, until) = (Fresh::new(self.lab.hunt), self.lab.now() + budget::BISECTING);
        let thin = side.min(budget::TINY_SIDE);
        let sizes = [(side, thin), (thin, side), (side, side)].into_iter().cycle();
        let cases =
            sizes.take(budget::THRESHOLD_CHECKS).map(|(rows, cols)| fresh.sized(rows, cols));
        let runs =
            self.lab.run_all(cases, |it| File::of([it]), until, |it| it.symptom.is_some())?;
        Ok(runs.iter().filter(|run| run.symptom.is_none()).count() == budget::THRESHOLD_CHECKS)
    }

    /// The greatest size found at which all `files` pass, and a run that fails just above it.
    pub(super) fn bisect(
        &mut self,
        mut right: usize,
        mut wrong: usize,
        mut example: Rc<Entry>,
        files: impl Fn(&Self, usize) -> Vec<File>,
    ) -> Result<(usize, Rc<Entry>)> {
        let until = self.lab.now() + budget::BISECTING;
        while wrong - right > 1 && self.lab.now() < until {
            let middle = right.midpoint(wrong);
            let mut runs = self.lab.run_each(files(self, middle), |run| run.symptom.is_some())?;
            match runs.pop_if(|run| run.symptom.is_some()) {
                Some(failure) => (wrong, example) = (middle, failure),
                None => right = middle,
            }
        }
        Ok((right, example))
    }
}
