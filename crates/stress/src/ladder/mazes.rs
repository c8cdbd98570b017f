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
    name,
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
        failures.retain(|failure| !self.is_old_news(failure));

        let [passed, failed] = [&passes, &failures].map(|it| it.iter().map(Reply::case).collect());
        let [passed, failed]: [Vec<&TestCase>; 2] = [passed, failed];
        let (tried, lean) = (passed.len() + failed.len(), Lean::find(&failed, &passed));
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
        self.suspect_mistakes(&failures);
        finding.example = self.without_padding(&mazes, finding.example)?;
        self.add(finding);
        Ok(())
    }

    /// Whether a wrong answer is to be expected after a skill that failed earlier.
    pub(super) fn is_old_news(&self, reply: &Reply) -> bool {
        reply.slip().is_some_and(Slip::is_wrong_answer)
            && self.suspects.iter().any(|it| name::is_wrong_on(it, reply.case(), self.lab.format()))
    }

    fn suspect_mistakes(&mut self, failures: &[Reply]) {
        let format = self.lab.format();
        let fits = |form: &Imitator| {
            failures.iter().any(|failure| name::explains(form, failure, format))
                && self.right.iter().all(|pass| name::explains(form, pass, format))
        };
        let new: Vec<_> = name::catalogue(format).filter(fits).collect();
        self.suspects.extend(new);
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
        let maze = mazes.iter().find(|it| it.case == padded.file.cases[0] && it.bare != it.case);
        let Some(maze) = maze.filter(|_| !padded.breaks_limit() && !padded.setup.swaps_sides)
        else {
            return Ok(padded);
        };
        let bare = self.lab.run(File::of([maze.bare.clone()]))?;
        Ok(if fails_alike(&bare, &padded) { bare } else { padded })
    }

    /// A crash at one line is one finding, however many skills it fails. So is a hang.
    fn add(&mut self, finding: Finding) {
        let is_same = |earlier: &&mut Finding| {
            let [old, new] = [&earlier.example, &finding.example];
            earlier.skill.is_some()
                && (old.breaks_limit() && new.breaks_limit()
                    || matches!(new.slip(), Some(Slip::Crash(_))) && fails_alike(old, new))
        };
        match self.notes.findings.iter_mut().find(is_same) {
            Some(earlier) => earlier.absorb(finding),
            None => self.notes.findings.push(finding),
        }
    }
}

fn fails_alike(one: &Entry, other: &Entry) -> bool {
    let both = one.failure().zip(other.failure());
    both.is_some_and(|(one, other)| one.slip == other.slip && one.actual == other.actual)
}
