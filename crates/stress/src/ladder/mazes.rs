//! Judges a skill by its small mazes.

use std::rc::Rc;

use firemaze_cases::{Imitator, TestCase};

use super::{
    Climb, Lean,
    skill::{Maze, Skill},
    table::NOT_SQUARE,
};
use crate::{
    Result,
    edit::longer_side,
    finding::{Claim, Finding},
    lab::{Entry, File, Reply, Slip},
    name, words,
};

impl Climb<'_, '_> {
    pub(super) fn try_mazes(&mut self, skill: &Skill) -> Result<()> {
        let mut mazes = skill.mazes(self.quiet_base(), self.lab.format());
        mazes.retain(|Maze { case, .. }| {
            longer_side(case) <= self.lab.longest && !self.leans.iter().any(|it| it.is_in(case))
        });
        let cases: Vec<_> = mazes.iter().map(|maze| maze.case.clone()).collect();
        let replies = self.lab.ask(&cases)?.into_iter().flatten();
        let (passes, mut failures): (Vec<_>, Vec<_>) = replies.partition(|it| it.slip().is_none());
        let format = self.lab.format();
        self.suspects.retain(|it| passes.iter().all(|pass| name::explains(it, pass, format)));
        let old_news = failures.extract_if(.., |failure| self.is_old_news(failure)).count();
        if old_news > 0 && failures.is_empty() {
            self.worked_round.extend(passes.first().map(|_| skill.name));
            self.right.extend(passes);
            return Ok(());
        }

        let (tried, lean) = (passes.len() + failures.len(), Lean::find(&failures, &passes));
        self.right.extend(passes);
        let runs: Vec<_> = failures.iter().map(|it| Rc::clone(&it.entry)).collect();
        let Some(mut finding) = self.judge(skill, tried, &runs) else { return Ok(()) };

        if skill.name == NOT_SQUARE && self.is_right_with_sides_swapped(&cases)? {
            self.worked_round.push(skill.name);
            self.fail(skill.name, (tried, runs.len()), &runs[0], Claim::SwapsSides);
            return Ok(());
        }
        if let Some(lean) = lean {
            self.leans.push(lean);
            self.worked_round.push(skill.name);
            finding.claims.push(Claim::Lean(lean));
        }
        let is_explained = self.suspect_mistakes(&failures);
        // The one thing that a skill adds is there however its mazes are turned.
        let is_wrong = finding.example.slip().is_some_and(Slip::is_wrong_answer);
        if is_wrong && !is_explained && lean.is_none() && 4 * runs.len() <= tried {
            finding.likely_cause = Some(words::ONE_WAY_ROUND);
        }
        let may_be_echo = is_wrong && !is_explained && runs.len() < tried;
        finding.example = self.without_padding(&mazes, finding.example)?;
        let place = self.add(finding, self.unexplained.filter(|_| may_be_echo));
        if is_wrong && !is_explained {
            self.unexplained.get_or_insert(place);
        }
        Ok(())
    }

    /// Whether a wrong answer is to be expected after a skill that failed earlier.
    pub(super) fn is_old_news(&self, reply: &Reply) -> bool {
        reply.slip().is_some_and(Slip::is_wrong_answer)
            && self.suspects.iter().any(|it| name::is_wrong_on(it, reply.case(), self.lab.format()))
    }

    /// Says whether one mistake explains them all.
    fn suspect_mistakes(&mut self, failures: &[Reply]) -> bool {
        let format = self.lab.format();
        let fits = |form: &Imitator| {
            failures.iter().any(|failure| name::explains(form, failure, format))
                && self.right.iter().all(|pass| name::explains(form, pass, format))
        };
        let new: Vec<_> = name::catalogue(format).filter(fits).collect();
        let explains_all = |form| failures.iter().all(|it| name::explains(form, it, format));
        let is_explained = new.iter().any(explains_all);
        self.suspects.extend(new);
        is_explained
    }

    /// If so, they stay swapped from here on.
    fn is_right_with_sides_swapped(&mut self, cases: &[TestCase]) -> Result<bool> {
        self.lab.rig.setup.swaps_sides = true;
        let replies = self.lab.ask(cases)?;
        let is_right = replies.iter().all(|it| it.as_ref().is_some_and(|it| it.slip().is_none()));
        self.lab.rig.setup.swaps_sides = is_right;
        Ok(is_right)
    }

    /// The smaller picture is the better example, if it fails in just the same way.
    pub(super) fn without_padding(
        &mut self,
        mazes: &[Maze],
        padded: Rc<Entry>,
    ) -> Result<Rc<Entry>> {
        let maze =
            mazes.iter().find(|it| it.case == padded.file.cases[0] && it.unpadded != it.case);
        let Some(maze) = maze.filter(|_| !padded.breaks_limit() && !padded.setup.swaps_sides)
        else {
            return Ok(padded);
        };
        let unpadded = self.lab.run(File::of([maze.unpadded.clone()]))?;
        Ok(if unpadded.fails_like(&padded) { unpadded } else { padded })
    }

    /// Returns its place among the findings. It joins one like it, or that it may be an `echo_of`.
    pub(super) fn add(&mut self, finding: Finding, echo_of: Option<usize>) -> usize {
        let is_same = |earlier: &Finding| !earlier.is_allowed_for() && earlier.is_like(&finding);
        let findings = &mut self.notes.findings;
        let place = echo_of.or_else(|| findings.iter().position(is_same)).unwrap_or(findings.len());
        match findings.get_mut(place) {
            Some(earlier) => earlier.absorb(finding),
            None => findings.push(finding),
        }
        place
    }
}
