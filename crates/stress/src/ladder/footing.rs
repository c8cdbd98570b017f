//! Finds a way to feed and read the solution in which it gets the easiest mazes right, so that the
//! climb can start behind a bug that touches every answer.
//!
//! ```text
//! # # # # # # # #     It says 4, not 5. If most answers are 1 too small, that is
//! # F . J . . . .     reported once, and 1 is added to every answer from here on.
//! # # # # # # # #
//! ```

use std::rc::Rc;

use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::Ending;

use super::{
    Climb,
    skill::{BASES, BEND, Base, CORRIDOR, COUNTING, READING, SKILLS, WORDING},
};
use crate::{
    Result,
    edit::longer_side,
    finding::Claim,
    lab::{Entry, File, Setup, Slant},
};

/// The answers to the easiest mazes, read in the way that makes most of them right.
struct Footing {
    base: Base,
    slant: Option<Slant>,
    runs: Vec<Rc<Entry>>,
    /// Those that are right when read in that way.
    right: Vec<Rc<Entry>>,
}

impl Footing {
    fn is_firm(&self) -> bool {
        2 * self.right.len() > self.runs.len()
    }

    /// How many answers a judge would accept.
    fn clean(&self) -> usize {
        self.runs.iter().filter(|run| run.is_clean()).count()
    }

    /// Whether it takes nothing from standard input, and not because it always dies on the way.
    fn ignores_input(&self) -> bool {
        let runs = || self.runs.iter().map(|it| &it.run);
        let ends_well = runs().any(|it| it.ending == Ending::Finished && it.source_line.is_none());
        let prints_garbage = runs().any(|it| it.output != self.runs[0].run.output);
        runs().all(|it| !it.has_read_input) && (ends_well || prints_garbage)
    }
}

impl Climb<'_, '_> {
    /// Says whether there is any use in climbing.
    pub(super) fn find_footing(&mut self) -> Result<bool> {
        let mut footing = self.best_footing()?;
        // Not even the easiest mazes fit the longest side.
        if footing.runs.is_empty() {
            return Ok(true);
        }
        if !footing.right.is_empty() {
            self.notes.judge(READING, footing.runs.len(), &[]);
        }
        if !footing.is_firm() {
            if let Some((name, fed)) = self.footing_from_file()? {
                self.allow_for(READING, &footing.runs, &footing.runs, Claim::ReadsFile(name));
                footing = fed;
            } else if let Some((name, _)) = self.lab.rig.readers.first()
                && footing.ignores_input()
            {
                let why = Claim::NamesFile(name.clone());
                self.allow_for(READING, &footing.runs, &footing.runs, why);
                return Ok(false);
            }
        }
        if footing.clean() == 0 && footing.slant.is_none() {
            self.notes.other_format = self.other_format()?;
        }
        // Stop only if its answers cannot be read in our format. Behind `Case 1:` they can.
        if let Some(format) = self.notes.other_format.filter(|_| !footing.is_firm()) {
            self.allow_for(WORDING, &footing.runs, &footing.runs, Claim::OtherFormat(format));
            return Ok(false);
        }
        self.lab.rig.learn_frame(if footing.is_firm() { &footing.right } else { &[] });
        if let Some(slant) = footing.slant {
            footing.runs.retain(|run| !run.has_guess());
            footing.right.retain(|run| run.has_failed());
            footing.right[0] = self.without_padding(&footing.right[0])?;
            self.allow_for(COUNTING, &footing.runs, &footing.right, Claim::Slant(slant));
        } else if footing.is_firm() && !footing.right.iter().any(|run| run.has_guess()) {
            self.notes.judge(COUNTING, footing.right.len(), &[]);
        }
        (self.base, self.lab.rig.setup.slant) = (footing.base, footing.slant);
        Ok(true)
    }

    /// Records a skill that failed for a reason that is known, so that no guess is needed.
    fn allow_for(&mut self, name: &str, tried: &[Rc<Entry>], runs: &[Rc<Entry>], why: Claim) {
        let failures: Vec<_> = runs.iter().filter(|run| !run.is_clean()).cloned().collect();
        let finding = self.notes.judge(name, tried.len(), &failures);
        self.notes.findings.extend(finding.map(|it| it.allowing_for(why)));
    }

    fn best_footing(&mut self) -> Result<Footing> {
        let mut best = self.footing(BASES[0])?;
        for &base in &BASES[1..] {
            if best.right.len() < best.runs.len() {
                let other = self.footing(base)?;
                best = if other.right.len() > best.right.len() { other } else { best };
            }
        }
        Ok(best)
    }

    fn footing(&mut self, base: Base) -> Result<Footing> {
        let (format, longest) = (self.lab.format(), self.lab.longest);
        let easiest = SKILLS.iter().filter(|skill| [CORRIDOR, BEND].contains(&skill.name));
        let mazes = easiest.flat_map(|skill| skill.mazes(base, format));
        let fits = |maze: &TestCase| longer_side(maze) <= longest;
        let runs = self.lab.run_all(mazes.filter(fits).map(File::one), Entry::breaks_limit)?;
        let right = runs.iter().filter(|run| !run.has_failed()).cloned().collect();
        let mut footing = Footing { base, slant: None, runs, right };
        for slant in Slant::possible_in(format) {
            let mut right = Vec::new();
            for run in &footing.runs {
                right.extend(self.lab.rig.is_right_with(slant, run)?.then(|| Rc::clone(run)));
            }
            if right.len() > footing.right.len() && 2 * right.len() > footing.runs.len() {
                (footing.slant, footing.right) = (Some(slant), right);
            }
        }
        Ok(footing)
    }

    /// Puts the input in each file that the source names. If that helps, it goes there from now on.
    fn footing_from_file(&mut self) -> Result<Option<(String, Footing)>> {
        for index in 0..self.lab.rig.readers.len() {
            self.lab.rig.setup.input_file = Some(index);
            let footing = self.best_footing()?;
            if footing.is_firm() {
                return Ok(Some((self.lab.rig.readers[index].0.clone(), footing)));
            }
        }
        self.lab.rig.setup.input_file = None;
        Ok(None)
    }

    fn other_format(&mut self) -> Result<Option<Format>> {
        let (setup, mut found) = (self.lab.rig.setup, None);
        for &format in Format::ALL.iter().filter(|&&format| format != setup.format) {
            self.lab.rig.setup = Setup { format, ..setup };
            if found.is_none()
                && self.lab.run(File::hasty(&[super::first_case(format)]))?.is_clean()
            {
                let footing = self.best_footing()?;
                found = Some(format).filter(|_| 2 * footing.clean() > footing.runs.len());
            }
        }
        self.lab.rig.setup = setup;
        Ok(found)
    }
}
