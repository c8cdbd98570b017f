//! The skills of scale. All their mazes grow together, so the first to fail is the one that the
//! solution finds hardest, and its twin of the same size has just passed.
//!
//! ```text
//! side     a hall     one fire     a chase     many fires
//!   10     right      right        right       right
//!   62     right      right        right       right
//!  333     0.01 s     0.02 s       too slow                   Time grows with the minutes.
//! ```

use std::rc::Rc;

use super::{
    Climb,
    family::Family,
    skill::{self, Skill, Test},
};
use crate::{
    Result, budget,
    finding::{Claim, Finding, Growth, Measure},
    lab::{Entry, File, Reply, Slip},
    words,
};

impl Climb<'_, '_> {
    pub(super) fn try_large(&mut self, skills: &[&'static Skill]) -> Result<()> {
        let mut left: Vec<(&Skill, &Family)> = Vec::new();
        for &skill in skills {
            if let Test::Large(families) = skill.test
                && self.can_judge(skill)
            {
                left.extend(families.iter().map(|family| (skill, family)));
            }
        }
        let (sides, mut unclear) = (self.sides(), Vec::new());
        for (level, &side) in sides.iter().enumerate() {
            let mut next = 0;
            while next < left.len() {
                if self.lab.now() >= self.until {
                    self.give_up(&left);
                    return Ok(());
                }
                let files: Vec<_> =
                    left[next..].iter().map(|(_, it)| self.drawn(it, side, usize::MAX)).collect();
                let mut runs = self.lab.run_large(&files)?;
                let failure = runs.pop_if(|run| run.failure().is_some());
                next += runs.len();
                let Some(failure) = failure else { break };
                let (skill, family) = left.remove(next);
                if level > 0 && self.explain(skill, family, sides[level - 1], failure, level)? {
                    // The same bug would most likely fail the others too.
                    self.give_up(&left);
                    return Ok(());
                }
                unclear.push(skill.name);
            }
        }
        for (skill, _) in left.iter().filter(|(skill, _)| !unclear.contains(&skill.name)) {
            self.counts.entry(skill.name).or_default().0 += sides.len();
        }
        Ok(())
    }

    fn give_up(&mut self, left: &[(&Skill, &Family)]) {
        let mut names: Vec<_> = left.iter().map(|(skill, _)| skill.name).collect();
        names.dedup();
        names.retain(|name| !self.counts.contains_key(name));
        self.notes.untried.extend(names.into_iter().map(str::to_owned));
    }

    /// None, if the solution is known to fail on a long side.
    fn sides(&self) -> Vec<usize> {
        let longest = self.lab.longest;
        let larger = budget::SCALE_STEPS.map(|part| longest / part);
        let larger = larger.into_iter().filter(|&side| side > budget::CONTROL_SIDE);
        let fits = longest >= budget::CONTROL_SIDE && longest == self.lab.hunt.longest_side();
        [budget::CONTROL_SIDE].into_iter().chain(larger).filter(|_| fits).collect()
    }

    fn drawn(&self, family: &Family, side: usize, amount: usize) -> File {
        let grid = (family.draw)(side, amount, family.base.unwrap_or(self.quiet_base()));
        let case = skill::without_hurry(grid, self.lab.format());
        File { label: Some(family.label.to_owned()), ..File::of([case]) }
    }

    /// Says whether the failure is one of scale, and not one of logic that a small maze could show.
    fn explain(
        &mut self,
        skill: &Skill,
        family: &Family,
        right_side: usize,
        failure: Rc<Entry>,
        passes: usize,
    ) -> Result<bool> {
        let side = failure.longest_side();
        if failure.breaks_limit() {
            // Printing the other text may be all that takes the time.
            if self.lab.has_loose_output() {
                self.notes.untried.push(skill.name.to_owned());
                return Ok(true);
            }
            let (label, growth, twin_side) = match family.twin {
                Some((twin, growth)) if side > budget::EXPLOSION_SIDE => (twin, growth, side),
                _ => (family.label, Growth::Explosion, right_side),
            };
            let is_twin = |run: &&Rc<Entry>| {
                run.file.label.as_deref() == Some(label) && run.longest_side() == twin_side
            };
            let twin = self.lab.entries().find(is_twin).cloned();
            let twin =
                twin.filter(|_| growth != Growth::Explosion || side <= budget::EXPLOSION_SIDE);
            // A hall differs from a corridor in its walls too, so the corridor is also cut short.
            let is_dear_anyway = growth == Growth::Minutes && {
                let short = File { label: None, ..self.drawn(family, side, budget::CONTROL_SIDE) };
                self.lab.run(short)?.time().mul_f64(budget::DROP) > failure.time()
            };
            let twin = twin.filter(|_| !is_dear_anyway);
            let finding = self.judge(skill, passes + 1, &[failure]);
            self.add_slow(finding, growth, twin);
            return Ok(true);
        }

        let by_side = |it: &Self, side| vec![it.drawn(family, side, usize::MAX)];
        let (mut right, mut example) = self.bisect(right_side, side, failure, by_side)?;
        let reply = Reply { entry: Rc::clone(&example), index: 0 };
        let is_small = example.cells() <= budget::SMALL_CELLS;
        if example.longest_side() < budget::LEAST_SCALE_SIDE || is_small && self.is_old_news(&reply)
        {
            return Ok(false);
        }
        let mut measure = Measure::Side;
        if family.measure != Measure::Side {
            let (side, most) = (example.longest_side(), family.measure.of(&example.file.cases[0]));
            let by_amount = |it: &Self, amount| vec![it.drawn(family, side, amount)];
            let (amount, least) = self.bisect(0, most, Rc::clone(&example), by_amount)?;
            if amount > 0 {
                (measure, right, example) = (family.measure, amount, least);
            }
        }
        if let Some(mut finding) = self.judge(skill, passes + 1, &[example]) {
            finding.claims.push(Claim::RightUpTo { measure, right, is_general: false });
            self.notes.findings.push(finding);
        }
        Ok(true)
    }

    /// The skill's own cause fits only if the twin is far cheaper. Otherwise all is slow alike.
    pub(super) fn add_slow(
        &mut self,
        finding: Option<Finding>,
        growth: Growth,
        twin: Option<Rc<Entry>>,
    ) {
        let Some(mut finding) = finding else { return };
        let cost = |run: &Entry| match finding.slip {
            Some(Slip::Memory) => run.run.peak_memory as f64,
            _ => run.time().as_secs_f64(),
        };
        let is_cheap = |twin: &Rc<Entry>| {
            twin.symptom.is_none() && cost(twin) * budget::DROP <= cost(&finding.example)
        };
        match twin.filter(is_cheap) {
            Some(twin) => {
                finding.claims.push(Claim::Growth(growth, twin));
                if growth == Growth::Explosion {
                    finding.likely_cause = Some(words::MARKED_LATE);
                }
            }
            None => finding.likely_cause = Some(words::DEAR_CELLS),
        }
        self.notes.findings.push(finding);
    }
}
