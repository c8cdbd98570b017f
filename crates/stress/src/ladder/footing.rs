//! Finds a way to feed and read the solution in which it gets the easiest mazes right, so that the
//! climb can start behind a bug that touches every answer.
//!
//! ```text
//! # # # # # # # #     It says 4, not 5. If most answers are 1 too small, that is
//! # F . J . . . .     reported once, and 1 is added to every answer from here on.
//! # # # # # # # #
//! ```

use std::rc::Rc;

use firemaze_core::Format;

use super::{
    Climb,
    skill::{BASES, Base, Maze},
    table::{BEND, CORRIDOR, COUNTING, READING, SKILLS, WORDING},
};
use crate::{
    Result,
    edit::longer_side,
    finding::Claim,
    lab::{Entry, Reply, Setup, Slant},
};

/// The answers to the easiest mazes, read in the way that makes most of them right.
struct Footing {
    base: Base,
    slant: Option<Slant>,
    mazes: Vec<Maze>,
    replies: Vec<Reply>,
    right: usize,
}

impl Footing {
    fn is_firm(&self) -> bool {
        2 * self.right > self.mazes.len()
    }

    /// How many answers a judge would accept.
    fn clean(&self) -> usize {
        let is_clean = |it: &&Reply| it.mark().is_some_and(|it| it.is_right && it.flaw.is_none());
        self.replies.iter().filter(is_clean).count()
    }

    fn failures(&self) -> Vec<&Rc<Entry>> {
        self.replies.iter().filter(|it| it.slip().is_some()).map(|it| &it.entry).collect()
    }

    fn counts(&self) -> (usize, usize) {
        (self.replies.len(), self.failures().len())
    }
}

impl Climb<'_, '_> {
    /// Says whether there is any use in climbing.
    pub(super) fn find_footing(&mut self) -> Result<bool> {
        let mut footing = self.best_footing(&BASES)?;
        if footing.right > 0 {
            self.counts.insert(READING, (footing.replies.len(), 0));
        }
        if !footing.is_firm()
            && let Some(&example) = footing.failures().first()
        {
            if let Some((name, fed)) = self.footing_from_file()? {
                self.fail(READING, footing.counts(), example, Claim::ReadsFile(name));
                footing = fed;
            } else if let Some((name, _)) = self.lab.rig.readers.first()
                && self.lab.entries().all(|it| it.run.output == example.run.output)
                && self.lab.entries().all(|it| !it.run.has_read_input)
            {
                self.fail(READING, footing.counts(), example, Claim::NamesFile(name.clone()));
                return Ok(false);
            }
        }
        if footing.clean() == 0
            && footing.slant.is_none()
            && let Some(first) = footing.replies.first()
            && let Some(format) = self.other_format()?
        {
            let counts = (footing.replies.len(), footing.replies.len());
            self.fail(WORDING, counts, &first.entry, Claim::OtherFormat(format));
            return Ok(false);
        }
        self.base = footing.base;
        self.allow_for_slant(&footing)?;
        Ok(true)
    }

    fn allow_for_slant(&mut self, footing: &Footing) -> Result<()> {
        let Some(slant) = footing.slant else {
            if footing.is_firm() {
                self.counts.insert(COUNTING, (footing.right, 0));
            }
            return Ok(());
        };
        let mut slanted = Vec::new();
        for reply in footing.replies.iter().filter(|it| it.slip().is_some()) {
            if self.lab.is_right_with(slant, reply)? {
                slanted.push(&reply.entry);
            }
        }
        let example = self.without_padding(&footing.mazes, Rc::clone(slanted[0]))?;
        self.fail(COUNTING, (footing.replies.len(), slanted.len()), &example, Claim::Slant(slant));
        self.lab.rig.setup.slant = Some(slant);
        Ok(())
    }

    fn best_footing(&mut self, bases: &[Base]) -> Result<Footing> {
        let mut best = self.footing(bases[0])?;
        for &base in &bases[1..] {
            if best.right < best.mazes.len() {
                let other = self.footing(base)?;
                best = if other.right > best.right { other } else { best };
            }
        }
        Ok(best)
    }

    fn footing(&mut self, base: Base) -> Result<Footing> {
        let format = self.lab.format();
        let easiest = SKILLS.iter().filter(|skill| [CORRIDOR, BEND].contains(&skill.name));
        let mut mazes: Vec<_> = easiest.flat_map(|skill| skill.mazes(base, format)).collect();
        mazes.retain(|maze| longer_side(&maze.case) <= self.lab.longest);
        let cases: Vec<_> = mazes.iter().map(|maze| maze.case.clone()).collect();
        let replies: Vec<_> = self.lab.ask(&cases)?.into_iter().flatten().collect();
        let right = replies.iter().filter(|reply| reply.slip().is_none()).count();
        let mut footing = Footing { base, slant: None, mazes, replies, right };
        for slant in Slant::possible_in(format) {
            let mut right = 0;
            for reply in &footing.replies {
                right += usize::from(self.lab.is_right_with(slant, reply)?);
            }
            if right > footing.right && 2 * right > footing.mazes.len() {
                (footing.slant, footing.right) = (Some(slant), right);
            }
        }
        Ok(footing)
    }

    /// Puts the input in each file that the source names. If that helps, it goes there from now on.
    fn footing_from_file(&mut self) -> Result<Option<(String, Footing)>> {
        for index in 0..self.lab.rig.readers.len() {
            self.lab.rig.setup.input_file = Some(index);
            let footing = self.best_footing(&BASES)?;
            if footing.is_firm() {
                return Ok(Some((self.lab.rig.readers[index].0.clone(), footing)));
            }
        }
        self.lab.rig.setup.input_file = None;
        Ok(None)
    }

    fn other_format(&mut self) -> Result<Option<Format>> {
        let setup = self.lab.rig.setup;
        let mut found = None;
        for format in Format::ALL.iter().copied().filter(|&format| format != setup.format) {
            self.lab.rig.setup = Setup { format, ..setup };
            if found.is_none() && self.lab.is_surely_right_on(super::first_case(format))? {
                let footing = self.best_footing(&BASES)?;
                found = Some(format).filter(|_| 2 * footing.clean() > footing.mazes.len());
            }
        }
        self.lab.rig.setup = setup;
        Ok(found)
    }
}
