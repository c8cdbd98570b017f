//! The skills that put several cases in one file. The solution has already passed such mazes, so a
//! failure comes from sharing the file.

use std::{rc::Rc, time::Duration};

use firemaze_cases::TestCase;

use super::{
    SkillTests,
    family::halls_in_a_row,
    skill::{CellsBehind, LARGE_CASES, SEVERAL_CASES, Skill, WALLED_OFF, with_max_deadline},
};
use crate::{
    Result, Status, budget,
    finding::{Draft, Fact, Finding},
    messages, random,
    tester::{File, LimitRule, LogEntry, Tester},
};

impl SkillTests<'_, '_> {
    pub(super) fn try_several_cases(&mut self, skill: &Skill) -> Result<()> {
        let cases = self.mixed(budget::MIXED_FILES * budget::FEW_CASES);
        let files = cases.chunks(budget::FEW_CASES).map(File::of);
        let runs = self.tester.run_all(files, LogEntry::breaks_limit)?;
        self.judge_files(skill, runs)
    }

    pub(super) fn try_many_cases(&mut self, skill: &Skill) -> Result<()> {
        if self.draft.status(SEVERAL_CASES) == Status::Failed {
            return Ok(());
        }
        let (len, limit_rule) = match self.tester.format().max_cases() {
            Some(_) => (budget::most_cases(self.tester.format()), LimitRule::Full),
            None => (budget::MANY_CASES, LimitRule::WarnOnly),
        };
        let cases = self.mixed(len);
        let file =
            File { label: Some(messages::file_of_tiny(len)), limit_rule, ..File::of(&cases) };
        let runs = self.tester.run_all([file], LogEntry::has_failed)?;
        if runs[0].is_excused {
            self.draft.warn(messages::slow_on_many_cases(&runs[0]));
            self.seen.non_blocking.push(skill.name);
        } else if runs[0].breaks_limit() {
            let one = self.tester.run(File::of(&cases[..1]))?;
            let finding = self.judge_slow(skill, 1, &runs[0], Some((messages::WITH_CASES, one)));
            let own_test = self.draft.findings.iter_mut().find(|Finding { example, .. }| {
                example.breaks_limit() && example.file.is_tiny() && example.file.cases.len() == len
            });
            match (own_test, finding) {
                (Some(own_test), Some(finding)) => own_test.absorb(finding),
                (_, finding) => self.draft.findings.extend(finding),
            }
        } else {
            self.judge_files(skill, runs)?;
        }
        Ok(())
    }

    pub(super) fn try_large_cases(&mut self, skill: &Skill) -> Result<()> {
        let behind = self.harmless_behind();
        let run = run_large_cases(self.tester, self.draft, behind)?;
        self.judge_files(skill, vec![run])
    }

    /// `len` mazes that were right before, ordered so that neighbours come from different skills.
    fn mixed(&self, len: usize) -> Vec<TestCase> {
        const STRIDE: usize = 7919;
        (0..len).map(|at| self.seen.right[at * STRIDE % self.seen.right.len()].clone()).collect()
    }

    fn judge_files(&mut self, skill: &Skill, mut runs: Vec<Rc<LogEntry>>) -> Result<()> {
        if runs.iter().any(|run| self.tester.is_unclear(run)) {
            return Ok(());
        }
        let tried = runs.iter().filter(|run| !run.is_excused).count();
        runs.retain(|run| run.has_failed());
        let mut facts = Vec::new();
        if let Some(first) = runs.first_mut() {
            Finding { example: *first, facts, .. } = random::shrunk(self.tester, Rc::clone(first))?;
        }
        // A case that fails by itself says nothing about files.
        if runs.first().is_none_or(|first| first.file.cases.len() > 1)
            && let Some(finding) = self.judge(skill, tried, &runs)
        {
            let own_test = self.draft.findings.iter().position(|it| {
                let kinds = it.example.failure_kind().zip(finding.example.failure_kind());
                it.skills.is_empty()
                    && matches!(it.facts[..], [Fact::RightAlone])
                    && kinds.is_some_and(|(one, other)| one.is_like(other))
            });
            self.draft.add(Finding { facts, ..finding }, own_test);
        }
        Ok(())
    }
}

/// Runs the file of large cases when no skills are tested, since no random file has two large
/// cases.
pub fn try_only_large_cases(tester: &mut Tester, draft: &mut Draft, until: Duration) -> Result<()> {
    if !tester.format().has_case_count() || tester.longest < budget::CONTROL_SIDE {
        return Ok(());
    }
    if tester.is_rejected || tester.now() >= until {
        draft.leave_untried(LARGE_CASES);
    } else {
        run_large_cases(tester, draft, WALLED_OFF)?;
    }
    Ok(())
}

fn run_large_cases(
    tester: &mut Tester,
    draft: &mut Draft,
    behind: CellsBehind,
) -> Result<Rc<LogEntry>> {
    let halls = halls_in_a_row(tester.longest, behind);
    let cases = Vec::from(halls.map(|grid| with_max_deadline(grid, tester.format())));
    let (label, limit_rule) = (Some(messages::file_of_large(cases.len())), LimitRule::PerCase);
    let run = tester.run(File { cases, label, limit_rule, ..File::default() })?;
    if run.is_excused {
        draft.warn(messages::slow_on_many_cases(&run));
    }
    Ok(run)
}
