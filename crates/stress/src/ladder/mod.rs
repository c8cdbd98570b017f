//! The ladder of skills. Each skill's mazes differ from a harmless base in one thing, so a failure
//! points at that thing. A skill that stands on a failed one is not judged.
//!
//! ```text
//! a straight corridor     a race lost by one minute     a tie with the fire
//! # # # # # # # #         # # # # # # # #               # # # # # # # #
//! # F . J . . . .         # J . . . . . .               # J . . . . . .
//! # # # # # # # #         # # # # . # # #               # # # . # # # #
//!                         # # # # F # # #               # # # F # # # #
//! ```

mod family;
mod files;
mod footing;
mod large;
mod lean;
mod mazes;
mod size;
mod skill;
mod table;

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use firemaze_cases::{Imitator, TestCase};
use firemaze_core::Format;
pub use lean::{Feature, Lean, Side};
use skill::{Base, Skill, Test};
use table::SKILLS;
pub use table::{FULL_SIZE, WORDING};

use crate::{
    Result, Status, budget,
    finding::{Claim, Finding, Notes},
    lab::{Entry, Flaw, Lab, Reply, Slip},
    report,
};

/// The easiest case that still needs a search.
pub fn first_case(format: Format) -> TestCase {
    skill::without_hurry(skill::draw("#####/#####/#f;J./#####/#####", skill::BASES[0]), format)
}

/// Judges every skill that can be started before `until`.
pub fn climb(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    let format = lab.format();
    let skills: Vec<_> = SKILLS.iter().filter(|skill| skill.is_part_of(format)).collect();
    let soon = until.min(lab.now() + budget::AFTER_A_BUG);
    let mut climb = Climb::new(lab, notes, until);
    if climb.find_footing()? {
        for &skill in &skills {
            match skill.test {
                Test::Footing | Test::Large(_) => {}
                _ if !climb.can_judge(skill) => {}
                Test::Mazes { .. } => climb.try_mazes(skill)?,
                Test::LongSide => climb.try_long_side(skill)?,
                Test::SeveralCases => climb.try_several_cases(skill)?,
                Test::ManyCases => climb.try_many_cases(skill)?,
            }
        }
        if climb.lab.has_trouble() {
            climb.until = soon;
        }
        climb.try_large(&skills)?;
    }
    climb.notes.skills = skills.iter().map(|skill| climb.result(skill.name)).collect();
    Ok(())
}

struct Climb<'a, 'b> {
    lab: &'a mut Lab<'b>,
    notes: &'a mut Notes,
    until: Duration,
    base: Base,
    /// How many inputs were tried and how many failed, for each skill that was judged.
    counts: BTreeMap<&'static str, (usize, usize)>,
    /// The skills with failures, but of a kind that later mazes can avoid or allow for.
    worked_round: Vec<&'static str>,
    leans: Vec<Lean>,
    /// Catalogued mistakes that would explain a failed skill. Their other failures are no news.
    suspects: Vec<Imitator>,
    /// The first finding of wrong answers that no such mistake explains. Nobody knows where else
    /// its bug shows.
    unexplained: Option<usize>,
    /// The small mazes that were answered rightly.
    right: Vec<Reply>,
}

impl<'a, 'b> Climb<'a, 'b> {
    fn new(lab: &'a mut Lab<'b>, notes: &'a mut Notes, until: Duration) -> Self {
        Self {
            lab,
            notes,
            until,
            base: skill::BASES[0],
            counts: BTreeMap::new(),
            worked_round: Vec::new(),
            leans: Vec::new(),
            suspects: Vec::new(),
            unexplained: None,
            right: Vec::new(),
        }
    }

    fn result(&self, name: &'static str) -> report::Skill {
        let (tried, failed) = self.counts.get(name).copied().unwrap_or_default();
        report::Skill::new(name, tried, failed)
    }

    fn can_stand_on(&self, name: &'static str) -> bool {
        self.result(name).status == Status::Passed || self.worked_round.contains(&name)
    }

    /// A fire that is walled off has no part in the answer, once the solution has shown that.
    fn quiet_base(&self) -> Base {
        if self.result(table::WALLED_OFF).status == Status::Passed {
            skill::WALLED_OFF
        } else {
            self.base
        }
    }

    /// Notes the skill as untried if only time is lacking.
    fn can_judge(&mut self, skill: &Skill) -> bool {
        let stands = skill.stands_on.iter().all(|name| self.can_stand_on(name));
        let has_time = self.lab.now() < self.until;
        if !has_time {
            self.notes.untried.push(skill.name.to_owned());
        }
        stands && has_time
    }

    /// Records a skill's result, and returns its finding if it failed. The first failure is the
    /// example.
    fn judge(&mut self, skill: &Skill, tried: usize, failures: &[Rc<Entry>]) -> Option<Finding> {
        self.counts.insert(skill.name, (tried, failures.len()));
        let (example, slip) = (failures.first()?, failures.first()?.slip()?);
        let is_silence = |flaw: &Flaw| *flaw == Flaw::Silence;
        let means_no_escape = slip == Slip::Nothing
            && self.can_stand_on(table::CORRIDOR)
            && self.lab.entries().flat_map(|run| run.flaws()).any(is_silence);
        Some(Finding {
            skill: Some(self.result(skill.name)),
            slip: Some(slip).filter(|_| failures.iter().all(|it| it.slip() == Some(slip))),
            likely_cause: skill.likely_cause(if means_no_escape { Slip::NoEscape } else { slip }),
            ..Finding::new(Rc::clone(example), [])
        })
    }

    /// Records a skill that failed for a reason that is known, so that no guess is needed.
    fn fail(
        &mut self,
        name: &'static str,
        counts: (usize, usize),
        example: &Rc<Entry>,
        why: Claim,
    ) {
        self.counts.insert(name, counts);
        let finding = Finding::new(Rc::clone(example), [why]);
        self.notes.findings.push(Finding { skill: Some(self.result(name)), ..finding });
    }
}
