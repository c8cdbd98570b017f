//! The skills of a whole file. Its cases are mazes that were right before, so only their company
//! can make them fail.

use std::{rc::Rc, time::Duration};

use firemaze_cases::TestCase;

use super::{
    Climb,
    family::halls_in_a_row,
    skill::{Base, LARGE_CASES, SEVERAL_CASES, Skill, WALLED_OFF, without_hurry},
};
use crate::{
    Result, Status, budget,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Patience},
    random, words,
};

impl Climb<'_, '_> {
    pub(super) fn try_several_cases(&mut self, skill: &Skill) -> Result<()> {
        let cases = self.mixed(budget::MIXED_FILES * budget::FEW_CASES);
        let files = cases.chunks(budget::FEW_CASES).map(File::of);
        let runs = self.lab.run_all(files, Entry::breaks_limit)?;
        self.judge_files(skill, runs)
    }

    pub(super) fn try_many_cases(&mut self, skill: &Skill) -> Result<()> {
        if self.notes.status(SEVERAL_CASES) == Status::Failed {
            return Ok(());
        }
        let (len, patience) = match self.lab.format().max_cases() {
            Some(_) => (budget::most_cases(self.lab.format()), Patience::Full),
            None => (budget::MANY_CASES, Patience::Trial),
        };
        let cases = self.mixed(len);
        let file = File { label: Some(words::file_of_tiny(len)), patience, ..File::of(&cases) };
        let runs = self.lab.run_all([file], Entry::has_failed)?;
        if runs[0].is_excused {
            self.notes.warn(words::slow_on_many_cases(&runs[0]));
            self.seen.worked_round.push(skill.name);
        } else if runs[0].breaks_limit() {
            let one = self.lab.run(File::of(&cases[..1]))?;
            let finding = self.judge_slow(skill, 1, &runs[0], Some((words::WITH_CASES, one)));
            let own_test = self.notes.findings.iter_mut().find(|Finding { example, .. }| {
                example.breaks_limit() && example.file.is_tiny() && example.file.cases.len() == len
            });
            match (own_test, finding) {
                (Some(own_test), Some(finding)) => own_test.absorb(finding),
                (_, finding) => self.notes.findings.extend(finding),
            }
        } else {
            self.judge_files(skill, runs)?;
        }
        Ok(())
    }

    pub(super) fn try_large_cases(&mut self, skill: &Skill) -> Result<()> {
        let base = self.quiet_base();
        let run = run_large_cases(self.lab, self.notes, base)?;
        self.judge_files(skill, vec![run])
    }

    /// Right mazes in an order in which neighbours come from different skills.
    fn mixed(&self, len: usize) -> Vec<TestCase> {
        const STRIDE: usize = 7919;
        (0..len).map(|at| self.seen.right[at * STRIDE % self.seen.right.len()].clone()).collect()
    }

    fn judge_files(&mut self, skill: &Skill, mut runs: Vec<Rc<Entry>>) -> Result<()> {
        if runs.iter().any(|run| self.lab.is_unclear(run)) {
            return Ok(());
        }
        let tried = runs.iter().filter(|run| !run.is_excused).count();
        runs.retain(|run| run.has_failed());
        let mut claims = Vec::new();
        if let Some(first) = runs.first_mut() {
            Finding { example: *first, claims, .. } = random::shrunk(self.lab, Rc::clone(first))?;
        }
        // A case that fails by itself says nothing about files.
        if runs.first().is_none_or(|first| first.file.cases.len() > 1)
            && let Some(finding) = self.judge(skill, tried, &runs)
        {
            let own_test = self.notes.findings.iter().position(|it| {
                let slips = it.example.slip().zip(finding.example.slip());
                it.skills.is_empty()
                    && matches!(it.claims[..], [Claim::RightAlone])
                    && slips.is_some_and(|(one, other)| one.is_like(other))
            });
            self.notes.add(Finding { claims, ..finding }, own_test);
        }
        Ok(())
    }
}

/// For a hunt with no climb, as no random file has two large cases.
pub fn try_only_large_cases(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    if !lab.format().has_case_count() || lab.longest < budget::CONTROL_SIDE {
        return Ok(());
    }
    if lab.has_trouble || lab.now() >= until {
        notes.leave_untried(LARGE_CASES);
    } else {
        run_large_cases(lab, notes, WALLED_OFF)?;
    }
    Ok(())
}

fn run_large_cases(lab: &mut Lab, notes: &mut Notes, base: Base) -> Result<Rc<Entry>> {
    let halls = halls_in_a_row(lab.longest, base);
    let cases = Vec::from(halls.map(|grid| without_hurry(grid, lab.format())));
    let (label, patience) = (Some(words::file_of_large(cases.len())), Patience::PerCase);
    let run = lab.run(File { cases, label, patience, ..File::default() })?;
    if run.is_excused {
        notes.warn(words::slow_on_many_cases(&run));
    }
    Ok(run)
}
