//! Judges a skill by its small mazes.

use std::rc::Rc;

use firemaze_cases::{Imitator, TestCase};

use super::{
    Climb, Lean,
    skill::{CORRIDOR, NOT_SQUARE, Skill},
};
use crate::{
    Result,
    edit::{self, longer_side},
    finding::{Claim, Finding},
    lab::{Entry, File, Slip},
    name::{catalogue, gets_right, gives_answers},
    words,
};

impl Climb<'_, '_> {
    pub(super) fn try_mazes(&mut self, skill: &Skill) -> Result<()> {
        let format = self.lab.format();
        let mut mazes = skill.mazes(self.quiet_base(), format);
        mazes.retain(|maze| longer_side(maze) <= self.lab.longest);
        mazes.retain(|maze| !self.seen.leans.iter().any(|lean| lean.touches(maze)));
        let (passes, mut failures) = self.lab.ask(&mazes)?;
        self.seen.suspects.retain(|it| passes.iter().all(|pass| gets_right(it, pass, format)));
        self.seen.right.extend_from_slice(&passes);
        let old_news = failures.extract_if(.., |failure| self.is_old_news(failure)).count();
        if old_news > 0 && failures.is_empty() {
            self.seen.worked_round.extend(passes.first().map(|_| skill.name));
            return Ok(());
        }
        let tried = passes.len() + failures.len();
        let Some(mut finding) = self.judge(skill, tried, &failures) else { return Ok(()) };

        if skill.name == NOT_SQUARE && self.allow_for_swapped_sides(&mazes)? {
            self.seen.worked_round.push(skill.name);
            self.notes.findings.push(finding.allowing_for(Claim::SwapsSides));
            return Ok(());
        }
        let lean = Lean::find(&failures, &passes, skill.name == CORRIDOR);
        if let Some(lean) = lean {
            self.seen.leans.push(lean);
            self.seen.worked_round.push(skill.name);
            finding.claims.push(Claim::Lean(lean));
        }
        let is_unexplained = !self.suspect_mistakes(&failures)
            && finding.example.slip().is_some_and(Slip::is_wrong_answer);
        // The one thing that a skill adds is there however its mazes are turned.
        if is_unexplained && lean.is_none() && 4 * failures.len() <= tried {
            finding.likely_cause = Some(words::ONE_WAY_ROUND);
        }
        finding.example = self.without_padding(&finding.example)?;
        let echo_of = self.seen.unexplained.filter(|_| is_unexplained && !passes.is_empty());
        let place = self.notes.add(finding, self.suspected_own_test().or(echo_of));
        if is_unexplained {
            self.seen.unexplained.get_or_insert(place);
        }
        Ok(())
    }

    /// The place of the finding on the user's test, if a suspect explains it and no skill does yet.
    fn suspected_own_test(&self) -> Option<usize> {
        self.notes.findings.iter().position(|Finding { skills, example, .. }| {
            let explains = |form| example.wrong_case().is_some() && gives_answers(form, example);
            skills.is_empty() && self.seen.suspects.iter().any(explains)
        })
    }

    /// Whether a wrong answer is to be expected after a skill that failed earlier.
    pub(super) fn is_old_news(&self, run: &Entry) -> bool {
        let (case, format) = (&run.file.cases[0], self.lab.format());
        let expects = |it: &Imitator| {
            !gets_right(it, case, format)
                || format.wants_route() && it.goes_astray(case.grid.view())
        };
        run.slip().is_some_and(Slip::is_wrong_answer) && self.seen.suspects.iter().any(expects)
    }

    /// Says whether one mistake explains them all.
    fn suspect_mistakes(&mut self, failures: &[Rc<Entry>]) -> bool {
        let (format, mut is_explained) = (self.lab.format(), false);
        for form in catalogue(format) {
            let explains = |run: &&Rc<Entry>| !run.marks.is_empty() && gives_answers(&form, run);
            let explained = failures.iter().filter(explains).count();
            if explained > 0 && self.seen.right.iter().all(|it| gets_right(&form, it, format)) {
                is_explained |= explained == failures.len();
                self.seen.suspects.push(form);
            }
        }
        is_explained
    }

    /// Swaps the sides from here on, if that makes all of `mazes` right.
    fn allow_for_swapped_sides(&mut self, mazes: &[TestCase]) -> Result<bool> {
        self.lab.rig.setup.swaps_sides = true;
        self.lab.rig.setup.swaps_sides = self.lab.ask(mazes)?.0.len() == mazes.len();
        Ok(self.lab.rig.setup.swaps_sides)
    }

    /// The smaller picture is the better example, if it fails in just the same way.
    pub(super) fn without_padding(&mut self, padded: &Rc<Entry>) -> Result<Rc<Entry>> {
        let TestCase { grid, deadline, .. } = &padded.file.cases[0];
        if !padded.breaks_limit() && !padded.setup.swaps_sides {
            let trimmed = self.lab.run(File::one(TestCase::new(edit::trimmed(grid), *deadline)))?;
            if trimmed.fails_like(padded) {
                return Ok(trimmed);
            }
        }
        Ok(Rc::clone(padded))
    }
}
