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

use std::{rc::Rc, time::Duration};

pub use files::try_only_large_cases;
use firemaze_cases::{Imitator, TestCase};
use firemaze_core::Format;
pub use lean::{Feature, Lean};
use skill::{Base, Skill};
pub use skill::{FULL_SIZE, SKILLS, WORDING};

use crate::{
    Result, Status, budget,
    finding::{Claim, Finding, Notes},
    lab::{Entry, Flaw, Lab, Slip},
    report,
};

/// The easiest case that still needs a search.
pub fn first_case(format: Format) -> TestCase {
    skill::without_hurry(skill::draw("##### ##### #F.J. ##### #####", skill::FOLLOWING), format)
}

pub fn skills_of(format: Format) -> impl Iterator<Item = &'static Skill> {
    SKILLS.iter().filter(move |skill| skill.is_part_of(format))
}

/// Judges every skill that can be started before `until`. False if the solution wants input that
/// we cannot give it, so that its answers mean nothing.
pub fn climb(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<bool> {
    let skills: Vec<_> = skills_of(lab.format()).collect();
    notes.skills = skills.iter().map(|skill| report::Skill::new(skill.name, 0, 0)).collect();
    let soon = until.min(lab.now() + budget::AFTER_A_BUG);
    let mut climb = Climb { lab, notes, until, base: skill::FOLLOWING, seen: Seen::default() };
    if !climb.find_footing()? {
        return Ok(false);
    }
    let small = skills.iter().take_while(|skill| skill.name != FULL_SIZE);
    // A skill with no rows is judged by the answers to the others.
    for skill in small.filter(|skill| !skill.rows.is_empty()) {
        climb.trusting_no_guess(|climb| match skill.name {
            _ if !climb.can_judge(skill) => Ok(()),
            skill::LONG_SIDE => climb.try_long_side(skill),
            skill::SEVERAL_CASES => climb.try_several_cases(skill),
            skill::MANY_CASES => climb.try_many_cases(skill),
            _ => climb.try_mazes(skill),
        })?;
    }
    if climb.lab.has_trouble && !climb.lab.hunt.is_marking {
        climb.until = soon;
    }
    climb.trusting_no_guess(Climb::try_large)?;
    if let Some(skill) = skills.iter().find(|skill| skill.name == skill::LARGE_CASES)
        && climb.can_judge(skill)
    {
        climb.trusting_no_guess(|climb| climb.try_large_cases(skill))?;
    }
    Ok(true)
}

struct Climb<'a, 'b> {
    lab: &'a mut Lab<'b>,
    notes: &'a mut Notes,
    until: Duration,
    base: Base,
    seen: Seen,
}

/// What the lower skills have shown.
#[derive(Default)]
struct Seen {
    /// The small mazes that were answered rightly.
    right: Vec<TestCase>,
    /// The skills with failures, but of a kind that later mazes can avoid or allow for.
    worked_round: Vec<&'static str>,
    leans: Vec<Lean>,
    /// Catalogued mistakes that would explain a failed skill. Their other failures are no news.
    suspects: Vec<Imitator>,
    /// The first finding of wrong answers that no such mistake explains. Nobody knows where else
    /// its bug shows.
    unexplained: Option<usize>,
}

impl Climb<'_, '_> {
    fn can_stand_on(&self, name: &'static str) -> bool {
        self.notes.status(name) == Status::Passed || self.seen.worked_round.contains(&name)
    }

    /// A fire that is walled off has no part in the answer, once the solution has shown that.
    fn quiet_base(&self) -> Base {
        let is_shown = self.notes.status(skill::FIRE_WALLED_OFF) == Status::Passed;
        if is_shown { skill::WALLED_OFF } else { self.base }
    }

    fn has_time(&mut self) -> bool {
        let has_time = self.lab.now() < self.until;
        self.notes.is_cut_short |= !has_time;
        has_time
    }

    /// Notes the skill as untried if time is up.
    fn can_judge(&mut self, skill: &Skill) -> bool {
        let has_time = self.has_time();
        if !has_time {
            self.notes.leave_untried(skill.name);
        }
        has_time && skill.stands_on().all(|name| self.can_stand_on(name))
    }

    /// If `step` takes an answer for right on a guess, what it passes is not judged, and what it
    /// fails gets no story. Nothing may stand on a guessed time, which can hide an offset.
    fn trusting_no_guess(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (first_run, first_finding) = (self.lab.log.len(), self.notes.findings.len());
        let before = self.notes.skills.clone();
        step(self)?;
        let runs = &self.lab.log[first_run..];
        if !runs.iter().any(|run| run.has_guess()) {
            return Ok(());
        }
        for finding in &mut self.notes.findings[first_finding..] {
            finding.likely_cause = None;
            finding.claims.retain(|claim| !matches!(claim, Claim::Lean(_)));
        }
        for (skill, before) in self.notes.skills.iter_mut().zip(before) {
            if skill.status == Status::Passed && before.status == Status::NotJudged {
                *skill = before;
                if !runs.iter().any(|run| run.has_guessed_time()) {
                    self.seen.worked_round.push(skill.name);
                }
            }
        }
        Ok(())
    }

    /// Records a skill's result, and returns its finding if it failed.
    fn judge(&mut self, skill: &Skill, tried: usize, failures: &[Rc<Entry>]) -> Option<Finding> {
        let finding = self.notes.judge(skill.name, tried, failures)?;
        let slip = finding.example.slip()?;
        let means_no_escape = slip == Slip::Nothing
            && self.can_stand_on(skill::CORRIDOR)
            && self.lab.entries().flat_map(|run| run.flaws()).any(|it| *it == Flaw::Silence);
        let likely_cause = skill.likely_cause(if means_no_escape { Slip::NoEscape } else { slip });
        Some(Finding { likely_cause, ..finding })
    }
}
