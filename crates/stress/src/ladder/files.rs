//! The skills of a whole file. Its cases are mazes that were right before, so only their company
//! can make them fail.

use std::rc::Rc;

use firemaze_cases::TestCase;

use super::{Climb, skill::Skill, table::SEVERAL_CASES};
use crate::{
    Result, Status, budget,
    finding::{Claim, Growth},
    lab::{Entry, File, Patience},
    shrink, words,
};

impl Climb<'_, '_> {
    pub(super) fn try_several_cases(&mut self, skill: &Skill) -> Result<()> {
        if self.lab.has_loose_output() {
            return Ok(());
        }
        let cases = self.mixed(budget::MIXED_FILES * budget::FEW_CASES);
        let files = cases.chunks(budget::FEW_CASES).map(|few| File::of(few.to_vec()));
        let mut runs = self.lab.run_each(files, Entry::breaks_limit)?;
        runs.retain(|run| !run.is_excused);
        let failures: Vec<_> = runs.iter().filter(|it| it.failure().is_some()).cloned().collect();
        self.judge_files(skill, runs.len(), failures)
    }

    pub(super) fn try_many_cases(&mut self, skill: &Skill) -> Result<()> {
        if self.result(SEVERAL_CASES).status == Status::Failed {
            return Ok(());
        }
        let stated = self.lab.format().max_cases().map(|most| most as usize);
        let cases = self.mixed(stated.unwrap_or(budget::MANY_CASES).min(budget::MOST_CASES));
        let (first, len) = (File::of(cases[..1].to_vec()), cases.len());
        let patience = if stated.is_some() { Patience::Full } else { Patience::Trial };
        let file = File { label: Some(words::tiny_cases(len)), patience, ..File::of(cases) };
        let run = self.lab.run_large(&[file])?.remove(0);
        if run.is_excused {
            self.notes.warn(words::slow_on_many_cases(&run));
        } else if run.breaks_limit() {
            let one = self.lab.run(first)?;
            let finding = self.judge(skill, 1, &[Rc::clone(&run)]);
            self.add_slow(finding, Growth::Cases, Some(one));
        } else if !(self.lab.has_loose_output() && run.may_be_misread()) {
            let failures = run.failure().map(|_| Rc::clone(&run)).into_iter().collect();
            self.judge_files(skill, 1, failures)?;
        }
        Ok(())
    }

    /// Right mazes in an order in which neighbours come from different skills.
    fn mixed(&self, len: usize) -> Vec<TestCase> {
        const STRIDE: usize = 7919;
        (0..len).map(|at| self.right[at * STRIDE % self.right.len()].case().clone()).collect()
    }

    fn judge_files(
        &mut self,
        skill: &Skill,
        tried: usize,
        mut failures: Vec<Rc<Entry>>,
    ) -> Result<()> {
        let mut claim = None;
        if let Some(first) = failures.first_mut() {
            let small = shrink::smallest_like(self.lab, Rc::clone(first))?;
            // A case that fails by itself says nothing about files.
            if small.file.cases.len() == 1 {
                return Ok(());
            }
            claim = self.lab.are_right_alone(&small.file.cases)?.then_some(Claim::RightAlone);
            *first = small;
        }
        if let Some(mut finding) = self.judge(skill, tried, &failures) {
            finding.claims.extend(claim);
            self.add(finding, None);
        }
        Ok(())
    }
}
