//! Judges a skill by its small mazes.

use std::rc::Rc;

use firemaze_cases::{Imitator, TestCase};

use super::{
    Direction, SkillTests,
    skill::{CORRIDOR, NOT_SQUARE, Skill},
};
use crate::{
    Result,
    edit::{self, longer_side},
    finding::{Fact, Finding},
    identify::{catalogue, gets_right, gives_answers},
    messages,
    tester::{FailureKind, File, LogEntry},
};

impl SkillTests<'_, '_> {
    pub(super) fn try_mazes(&mut self, skill: &Skill) -> Result<()> {
        let format = self.tester.format();
        let mut mazes = skill.mazes(self.harmless_behind(), format);
        mazes.retain(|maze| longer_side(maze) <= self.tester.longest);
        mazes.retain(|maze| {
            !self.seen.directions.iter().any(|direction| direction.may_affect(maze))
        });
        let (passes, mut failures) = self.tester.run_tiny_cases(&mazes)?;
        self.seen.suspects.retain(|it| passes.iter().all(|pass| gets_right(it, pass, format)));
        self.seen.right.extend_from_slice(&passes);
        let known_failures =
            failures.extract_if(.., |failure| self.is_known_failure(failure)).count();
        if known_failures > 0 && failures.is_empty() {
            self.seen.non_blocking.extend(passes.first().map(|_| skill.name));
            return Ok(());
        }
        let tried = passes.len() + failures.len();
        let Some(mut finding) = self.judge(skill, tried, &failures) else { return Ok(()) };

        if skill.name == NOT_SQUARE && self.try_swapped_sides(&mazes)? {
            self.seen.non_blocking.push(skill.name);
            self.draft.findings.push(finding.with_workaround(Fact::SwapsSides));
            return Ok(());
        }
        let direction = Direction::find(&failures, &passes, skill.name == CORRIDOR);
        if let Some(direction) = direction {
            self.seen.directions.push(direction);
            self.seen.non_blocking.push(skill.name);
            finding.facts.push(Fact::Direction(direction));
        }
        let is_unexplained = !self.suspect_mistakes(&failures)
            && finding.example.failure_kind().is_some_and(FailureKind::is_wrong_answer);
        // Every rotation of a maze tests the skill, so if only a few fail, the skill is not the
        // cause.
        if is_unexplained && direction.is_none() && 4 * failures.len() <= tried {
            finding.likely_cause = Some(messages::ONE_ORIENTATION);
        }
        finding.example = self.without_padding(&finding.example)?;
        let merge_into = self.seen.unexplained.filter(|_| is_unexplained && !passes.is_empty());
        let place = self.draft.add(finding, self.suspected_own_test().or(merge_into));
        if is_unexplained {
            self.seen.unexplained.get_or_insert(place);
        }
        Ok(())
    }

    /// The index of the finding on the user's test, if a suspected mistake explains it and it has
    /// no skill yet.
    fn suspected_own_test(&self) -> Option<usize> {
        self.draft.findings.iter().position(|Finding { skills, example, .. }| {
            let explains =
                |candidate| example.wrong_case().is_some() && gives_answers(candidate, example);
            skills.is_empty() && self.seen.suspects.iter().any(explains)
        })
    }

    /// Whether a mistake that is suspected from an earlier skill predicts a wrong answer here.
    pub(super) fn is_known_failure(&self, run: &LogEntry) -> bool {
        let (case, format) = (&run.file.cases[0], self.tester.format());
        let expects = |it: &Imitator| {
            !gets_right(it, case, format)
                || format.wants_route() && it.goes_astray(case.grid.view())
        };
        run.failure_kind().is_some_and(FailureKind::is_wrong_answer)
            && self.seen.suspects.iter().any(expects)
    }

    /// Adds the known mistakes that fit any of `failures` to the suspects. Returns whether one fits
    /// them all.
    fn suspect_mistakes(&mut self, failures: &[Rc<LogEntry>]) -> bool {
        let (format, mut is_explained) = (self.tester.format(), false);
        for candidate in catalogue(format) {
            let explains =
                |run: &&Rc<LogEntry>| !run.results.is_empty() && gives_answers(&candidate, run);
            let explained = failures.iter().filter(explains).count();
            if explained > 0 && self.seen.right.iter().all(|it| gets_right(&candidate, it, format))
            {
                is_explained |= explained == failures.len();
                self.seen.suspects.push(candidate);
            }
        }
        is_explained
    }

    /// Swaps the numbers of rows and columns in all later inputs, if that makes all of `mazes`
    /// right.
    fn try_swapped_sides(&mut self, mazes: &[TestCase]) -> Result<bool> {
        self.tester.harness.setup.swaps_sides = true;
        self.tester.harness.setup.swaps_sides =
            self.tester.run_tiny_cases(mazes)?.0.len() == mazes.len();
        Ok(self.tester.harness.setup.swaps_sides)
    }

    /// Removes the padding of walls from a counter-example, if it then fails in the same way.
    pub(super) fn without_padding(&mut self, padded: &Rc<LogEntry>) -> Result<Rc<LogEntry>> {
        let TestCase { grid, deadline, .. } = &padded.file.cases[0];
        if !padded.breaks_limit() && !padded.setup.swaps_sides {
            let trimmed =
                self.tester.run(File::one(TestCase::new(edit::trimmed(grid), *deadline)))?;
            if trimmed.fails_like(padded) {
                return Ok(trimmed);
            }
        }
        Ok(Rc::clone(padded))
    }
}
