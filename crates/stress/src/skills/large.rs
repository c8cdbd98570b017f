//! The skills with large mazes. All their mazes grow together, so the first to fail is the one that
//! the solution finds hardest. The simpler maze of the same size has then just passed.
//!
//! ```text
//! side     a hall     one fire     a chase     many fires
//!   10     right      right        right       right
//!   62     right      right        right       right
//!  333     0.01 s     0.02 s       too slow                   Time grows with the minutes.
//! ```

use std::rc::Rc;

use super::{
    SkillTests,
    family::{ALL, Family},
    skill::{SKILLS, Skill},
};
use crate::{
    Result, Status, budget,
    edit::longer_side,
    finding::{Fact, Finding, Measure},
    messages,
    tester::{FailureKind, File, LogEntry},
};

/// What the cost may grow with, and a run on an input that lacks that thing.
type Contrast = Option<(&'static str, Rc<LogEntry>)>;

impl SkillTests<'_, '_> {
    pub(super) fn try_large(&mut self) -> Result<()> {
        let is_large = |skill: &&Skill| skill.families().next().is_some();
        let mut skills: Vec<_> = SKILLS.iter().filter(is_large).collect();
        skills.retain(|skill| self.can_judge(skill));
        let (sides, behind, format) = (self.sides(), self.harmless_behind(), self.tester.format());
        let (mut queue, mut first_finding) = (Vec::new(), None);
        for level in 0..sides.len() {
            for &skill in &skills {
                queue.extend(skill.families().map(|family| (level, skill, family)));
            }
        }
        while let Some(&(level, ..)) = queue.first().filter(|_| self.has_time()) {
            // Only one maze for each thread, so that the clock is checked often.
            let next = queue.iter().take(self.tester.threads());
            let families = next.take_while(|it| it.0 == level).map(|it| it.2);
            let files = families.map(|family| family.file(sides[level], ALL, behind, format));
            let mut runs = self.tester.run_all(files, LogEntry::has_failed)?;
            let failure = runs.pop_if(|run| run.has_failed());
            queue.drain(..runs.len());
            let Some(failure) = failure else { continue };
            let (_, skill, family) = queue[0];
            let breaks_limit = failure.breaks_limit();
            let is_of_scale = match first_finding {
                _ if level == 0 => false,
                Some(first) if !breaks_limit => {
                    let finding = self.draft.judge(skill.name, level + 1, &[failure]);
                    finding.map(|it| self.draft.add(it, Some(first))).is_some()
                }
                _ => self.explain(skill, family, &sides[..level], failure)?,
            };
            // A bug that needs a large maze would probably fail the other skills too, so they are
            // run only for a class's scores. After a broken limit they are never run: they would
            // take long, and their results would depend on the machine's speed.
            if is_of_scale && (breaks_limit || !self.tester.hunt.is_marking) {
                self.draft.is_cut_short |= !breaks_limit;
                break;
            }
            if is_of_scale && first_finding.is_none() {
                first_finding = self.draft.findings.len().checked_sub(1);
            }
            queue.retain(|it| it.1.name != skill.name);
            skills.retain(|it| it.name != skill.name);
        }
        for skill in skills {
            if queue.iter().all(|it| it.1.name != skill.name) {
                self.draft.judge(skill.name, sides.len() * skill.families().count(), &[]);
            } else if self.draft.status(skill.name) == Status::NotJudged {
                self.draft.leave_untried(skill.name);
            }
        }
        Ok(())
    }

    /// The sides to try. Empty if the solution is known to fail on a long side.
    fn sides(&self) -> Vec<usize> {
        let longest = self.tester.longest;
        let larger = budget::SCALE_STEPS.map(|part| longest / part);
        let larger = larger.into_iter().filter(|&side| side > budget::CONTROL_SIDE);
        let fits = longest >= budget::CONTROL_SIDE && longest == self.tester.hunt.longest_side();
        [budget::CONTROL_SIDE].into_iter().chain(larger).filter(|_| fits).collect()
    }

    /// Records the failure if it is due to the size, and returns whether it is. Otherwise it is a
    /// logic bug that a small maze could show.
    fn explain(
        &mut self,
        skill: &Skill,
        family: &Family,
        right_sides: &[usize],
        failure: Rc<LogEntry>,
    ) -> Result<bool> {
        let (behind, format) = (self.harmless_behind(), self.tester.format());
        let (tried, right_side) = (right_sides.len() + 1, right_sides[right_sides.len() - 1]);
        if failure.breaks_limit() {
            if !self.tester.is_unclear(&failure) {
                let contrast = self.contrast(family, right_side, &failure)?;
                let finding = self.judge_slow(skill, tried, &failure, contrast);
                self.draft.findings.extend(finding);
            }
            return Ok(true);
        }

        let by_side = |side| vec![family.file(side, ALL, behind, format)];
        let (right, mut example) = self.bisect(right_side, Measure::Side, failure, by_side)?;
        let (side, mut threshold) = (longer_side(&example.file.cases[0]), (Measure::Side, right));
        let is_small = example.cells() <= budget::SMALL_CELLS;
        if side < budget::LEAST_SCALE_SIDE || is_small && self.is_known_failure(&example) {
            return Ok(false);
        }
        if family.measure != Measure::Side {
            let by_amount = |amount| vec![family.file(side, amount, behind, format)];
            let (right, least) = self.bisect(0, family.measure, Rc::clone(&example), by_amount)?;
            if right > 0 {
                (threshold, example) = ((family.measure, right), least);
            }
        }
        let facts = vec![Fact::RightUpTo(threshold.0, threshold.1)];
        let finding = self.judge(skill, tried, &[example]);
        self.draft.findings.extend(finding.map(|it| Finding { facts, ..it }));
        Ok(true)
    }

    fn contrast(
        &mut self,
        family: &Family,
        right_side: usize,
        slow: &LogEntry,
    ) -> Result<Contrast> {
        let (behind, format) = (self.harmless_behind(), self.tester.format());
        let side = longer_side(&slow.file.cases[0]);
        let (simpler, growth, simpler_side) = match family.simpler {
            _ if side <= budget::EXPLOSION_SIDE => (family, messages::EXPLODES, right_side),
            Some((simpler, growth)) => (simpler, growth, side),
            None => return Ok(None),
        };
        let cases = simpler.file(simpler_side, ALL, behind, format).cases;
        let mut contrast = self.tester.entries().find(|run| run.file.cases == cases).cloned();
        // A hall takes many minutes too, so the contrast is a short corridor. But first the hall
        // must pass: it has twice the floor, so that shows that open cells are not to blame.
        if family.measure == Measure::Answer && simpler_side == side {
            if contrast.is_none_or(|hall| hall.has_symptom()) {
                return Ok(None);
            }
            let short = family.file(side, budget::CONTROL_SIDE, behind, format);
            let label = Some(messages::SHORT_CORRIDOR.to_owned());
            contrast = Some(self.tester.run(File { label, ..short })?);
        }
        Ok(contrast.map(|run| (growth, run)))
    }

    /// Records a broken limit. The skill's own likely cause is given only if the contrast is far
    /// cheaper. Otherwise the solution is slow on every cell.
    pub(super) fn judge_slow(
        &mut self,
        skill: &Skill,
        tried: usize,
        slow: &Rc<LogEntry>,
        with: Contrast,
    ) -> Option<Finding> {
        let mut finding = self.judge(skill, tried, &[Rc::clone(slow)])?;
        let contrast = with.filter(|(_, run)| is_far_cheaper(run, slow));
        finding.likely_cause = match contrast {
            None => (!slow.file.is_tiny()).then_some(messages::SLOW_PER_CELL),
            Some((messages::EXPLODES, _)) => Some(messages::MARKED_LATE),
            Some(_) => finding.likely_cause,
        };
        finding.facts.extend(contrast.map(|(growth, run)| Fact::Growth(growth, run)));
        Some(finding)
    }
}

fn is_far_cheaper(run: &LogEntry, slow: &LogEntry) -> bool {
    let cost = |run: &LogEntry| match slow.failure_kind() {
        Some(FailureKind::Memory) => run.run.peak_memory as f64,
        _ => run.time().as_secs_f64(),
    };
    !run.has_symptom() && cost(run) * budget::LEAST_COST_RATIO <= cost(slow)
}
