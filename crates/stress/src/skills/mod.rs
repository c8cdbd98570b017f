//! Tests the skills, easiest first. A *skill* is one thing that a solution must get right. Its
//! mazes differ from an easy maze in only that thing, so a failure points at it. A skill that
//! builds on a failed one is not judged.
//!
//! ```text
//! a straight corridor     a race lost by one minute     a tie with the fire
//! # # # # # # # #         # # # # # # # #               # # # # # # # #
//! # F . J . . . .         # J . . . . . .               # J . . . . . .
//! # # # # # # # #         # # # # . # # #               # # # . # # # #
//!                         # # # # F # # #               # # # F # # # #
//! ```

mod baseline;
mod direction;
mod family;
mod files;
mod large;
mod mazes;
mod size;
mod skill;

use std::{rc::Rc, time::Duration};

pub use direction::{Direction, Feature};
pub use files::try_only_large_cases;
use firemaze_cases::{Imitator, TestCase};
use firemaze_core::Format;
use skill::{CellsBehind, Skill};
pub use skill::{FULL_SIZE, OUTPUT_FORMAT, SKILLS};

use crate::{
    Result, Status, budget,
    finding::{Draft, Fact, Finding},
    report,
    tester::{FailureKind, FormatError, LogEntry, Tester},
};

/// The easiest case that still needs a search.
pub fn first_case(format: Format) -> TestCase {
    skill::with_max_deadline(skill::draw("##### ##### #F.J. ##### #####", skill::FOLLOWING), format)
}

pub fn skills_of(format: Format) -> impl Iterator<Item = &'static Skill> {
    SKILLS.iter().filter(move |skill| skill.is_part_of(format))
}

/// Judges every skill that can be started before `until`. Returns false if the solution wants input
/// that we cannot give it, so that its answers mean nothing.
pub fn test_all(tester: &mut Tester, draft: &mut Draft, until: Duration) -> Result<bool> {
    let skills: Vec<_> = skills_of(tester.format()).collect();
    draft.skills = skills.iter().map(|skill| report::Skill::new(skill.name, 0, 0)).collect();
    let soon = until.min(tester.now() + budget::AFTER_A_BUG);
    let mut tests =
        SkillTests { tester, draft, until, behind: skill::FOLLOWING, seen: Seen::default() };
    if !tests.find_baseline()? {
        return Ok(false);
    }
    let small = skills.iter().take_while(|skill| skill.name != FULL_SIZE);
    // A skill with no rows is judged by the answers to the others.
    for skill in small.filter(|skill| !skill.rows.is_empty()) {
        tests.discounting_guesses(|tests| match skill.name {
            _ if !tests.can_judge(skill) => Ok(()),
            skill::LONG_SIDE => tests.try_long_side(skill),
            skill::SEVERAL_CASES => tests.try_several_cases(skill),
            skill::MANY_CASES => tests.try_many_cases(skill),
            _ => tests.try_mazes(skill),
        })?;
    }
    if tests.tester.is_rejected && !tests.tester.hunt.is_marking {
        tests.until = soon;
    }
    tests.discounting_guesses(SkillTests::try_large)?;
    if let Some(skill) = skills.iter().find(|skill| skill.name == skill::LARGE_CASES)
        && tests.can_judge(skill)
    {
        tests.discounting_guesses(|tests| tests.try_large_cases(skill))?;
    }
    Ok(true)
}

struct SkillTests<'a, 'b> {
    tester: &'a mut Tester<'b>,
    draft: &'a mut Draft,
    until: Duration,
    behind: CellsBehind,
    seen: Seen,
}

/// What the earlier skills have shown.
#[derive(Default)]
struct Seen {
    /// The small mazes that got the right answer.
    right: Vec<TestCase>,
    /// Skills that did not pass, but that later skills may still build on, for example by avoiding
    /// the mazes that fail.
    non_blocking: Vec<&'static str>,
    directions: Vec<Direction>,
    /// Known mistakes that would explain a failed skill. Other failures that they predict are not
    /// reported.
    suspects: Vec<Imitator>,
    /// The index of the first finding of wrong answers that no known mistake explains. Its bug
    /// could show in any later skill.
    unexplained: Option<usize>,
}

impl SkillTests<'_, '_> {
    fn can_build_on(&self, name: &'static str) -> bool {
        self.draft.status(name) == Status::Passed || self.seen.non_blocking.contains(&name)
    }

    /// The cells to put behind the runner. A walled-off fire cannot affect the answer, so it is
    /// used once the solution has passed that skill.
    fn harmless_behind(&self) -> CellsBehind {
        let is_shown = self.draft.status(skill::FIRE_WALLED_OFF) == Status::Passed;
        if is_shown { skill::WALLED_OFF } else { self.behind }
    }

    fn has_time(&mut self) -> bool {
        let has_time = self.tester.now() < self.until;
        self.draft.is_cut_short |= !has_time;
        has_time
    }

    /// Whether there is time for `skill` and it can build on its prerequisites. If time is up, the
    /// skill is listed as not tried.
    fn can_judge(&mut self, skill: &Skill) -> bool {
        let has_time = self.has_time();
        if !has_time {
            self.draft.leave_untried(skill.name);
        }
        has_time && skill.prerequisites().all(|name| self.can_build_on(name))
    }

    /// Runs `step`, and weakens its results if any answer was right only by a guess at its meaning.
    /// Skills that it passed become not judged, and its findings lose their likely cause and
    /// direction. If a time was guessed, no skill may build on them, since the guess can hide an
    /// offset.
    fn discounting_guesses(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (first_run, first_finding) = (self.tester.log.len(), self.draft.findings.len());
        let before = self.draft.skills.clone();
        step(self)?;
        let runs = &self.tester.log[first_run..];
        if !runs.iter().any(|run| run.has_guess()) {
            return Ok(());
        }
        for finding in &mut self.draft.findings[first_finding..] {
            finding.likely_cause = None;
            finding.facts.retain(|fact| !matches!(fact, Fact::Direction(_)));
        }
        for (skill, before) in self.draft.skills.iter_mut().zip(before) {
            if skill.status == Status::Passed && before.status == Status::NotJudged {
                *skill = before;
                if !runs.iter().any(|run| run.has_guessed_time()) {
                    self.seen.non_blocking.push(skill.name);
                }
            }
        }
        Ok(())
    }

    /// Records a skill's result, and returns its finding if it failed.
    fn judge(&mut self, skill: &Skill, tried: usize, failures: &[Rc<LogEntry>]) -> Option<Finding> {
        let finding = self.draft.judge(skill.name, tried, failures)?;
        let kind = finding.example.failure_kind()?;
        let means_no_escape = kind == FailureKind::NoOutput
            && self.can_build_on(skill::CORRIDOR)
            && self
                .tester
                .entries()
                .flat_map(|run| run.format_errors())
                .any(|it| *it == FormatError::Silence);
        let likely_cause =
            skill.likely_cause(if means_no_escape { FailureKind::NoEscape } else { kind });
        Some(Finding { likely_cause, ..finding })
    }
}
