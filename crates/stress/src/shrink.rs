//! Shrinks a counter-example: drop a piece, and keep the change if the solution still fails.
//!
//! Big pieces go first, then ever smaller ones: cases, then rows and columns, then fires and walls.
//!
//! ```text
//! # # . # #      # # . #      # . #
//! # . . F #      # . . F      . . F      Each change must still fail.
//! # . J . #      # . J .      . J .
//! # # # # #      # # # #      . . .
//! ```

use std::{ops::Range, rc::Rc, time::Duration};

use firemaze_cases::{Generator, TestCase};
use firemaze_core::{Cell, Format, Position};

use crate::{
    Result, budget, edit,
    tester::{File, LogEntry, Tester},
};

/// Whether some cases still show the failure.
type Test<'a> = &'a mut dyn FnMut(&mut Tester, &[TestCase]) -> Result<bool>;

/// The smallest cases found within `time` that still fail.
pub fn shrink(
    tester: &mut Tester,
    cases: Vec<TestCase>,
    time: Duration,
    fails: Test,
) -> Result<Vec<TestCase>> {
    let mut shrinker = Shrinker { stop: tester.now() + time, tester, fails, best: cases };
    shrinker.shorten(&[List::Cases])?;
    shrinker.shrink_grids()?;
    shrinker.try_tiny_pairs()?;
    Ok(shrinker.best)
}

/// Shrinks the input of `entry`, and returns a run that fails in the same way.
pub fn smallest_like(tester: &mut Tester, entry: Rc<LogEntry>) -> Result<Rc<LogEntry>> {
    // A smaller input would only just break the limit, and prove less.
    let can_shrink = entry.file.is_tiny() || !entry.breaks_limit();
    let Some(kind) = entry.failure_kind().filter(|_| can_shrink) else { return Ok(entry) };
    let time = if entry.breaks_limit() { budget::BRIEF_SHRINKING } else { budget::SHRINKING };
    let mut cases = entry.file.cases.clone();
    cases.truncate(entry.wrong_case().map_or(usize::MAX, |index| index + 1));
    let needs_several_cases = cases.len() > 1 && tester.are_right_alone(&cases)?;
    let cases = shrink(tester, cases, time, &mut |tester, cases| {
        let run = tester.run(File::quick(cases))?;
        let fails = run.symptom.as_ref().is_some_and(|it| it.kind.is_like(kind));
        Ok(fails && (!needs_several_cases || tester.are_right_alone(cases)?))
    })?;
    let small = tester.run(entry.file.part(&cases, entry.wrong_case().unwrap_or(0)))?;
    Ok(if small.failure_kind().is_some_and(|it| it.is_like(kind)) { small } else { entry })
}

/// Something in an input that pieces can be dropped from.
enum List {
    Cases,
    /// The rows or columns of some of the cases, along this axis.
    Lines(Range<usize>, usize),
    /// The cells of one kind in one case. They become floor.
    Cells(usize, Cell),
}

impl List {
    fn len(&self, cases: &[TestCase]) -> usize {
        match self {
            Self::Cases => cases.len(),
            Self::Lines(some, axis) => {
                cases[some.clone()].iter().map(|it| edit::sides(&it.grid)[*axis]).min().unwrap_or(0)
            }
            Self::Cells(index, kind) => places(&cases[*index], *kind).len(),
        }
    }

    fn without(
        &self,
        piece: Range<usize>,
        cases: &[TestCase],
        format: Format,
    ) -> Option<Vec<TestCase>> {
        let mut cases = cases.to_vec();
        match self {
            Self::Cases => drop(cases.drain(piece)),
            Self::Lines(some, axis) => {
                for case in &mut cases[some.clone()] {
                    let grid = edit::along(&case.grid, *axis, |it| drop(it.drain(piece.clone())))?;
                    *case = edit::with_grid(case, grid, format);
                }
            }
            &Self::Cells(index, kind) => {
                let mut grid = cases[index].grid.clone();
                places(&cases[index], kind)[piece].iter().for_each(|&it| grid.set(it, Cell::Floor));
                cases[index] = edit::with_grid(&cases[index], grid, format);
            }
        }
        Some(cases).filter(|cases| !cases.is_empty())
    }
}

fn places(case: &TestCase, kind: Cell) -> Vec<Position> {
    case.grid.view().places().filter(|&place| case.grid.view().cell(place) == kind).collect()
}

struct Shrinker<'a, 'b> {
    tester: &'a mut Tester<'b>,
    fails: Test<'a>,
    best: Vec<TestCase>,
    stop: Duration,
}

impl Shrinker<'_, '_> {
    fn attempt(&mut self, cases: Vec<TestCase>) -> Result<bool> {
        let fails = self.tester.now() < self.stop && (self.fails)(self.tester, &cases)?;
        if fails {
            self.best = cases;
        }
        Ok(fails)
    }

    fn shrink_grids(&mut self) -> Result<()> {
        let (len, mut before) = (self.best.len(), Vec::new());
        while before != self.best {
            before.clone_from(&self.best);
            // Left-over state affects the same cell in both grids, so they are shrunk together.
            if len == 2 {
                self.shorten(&[0, 1].map(|axis| List::Lines(0..len, axis)))?;
            }
            for index in (0..len).rev() {
                self.shorten(&[0, 1].map(|axis| List::Lines(index..index + 1, axis)))?;
                self.shorten(&[Cell::Fire, Cell::Wall].map(|kind| List::Cells(index, kind)))?;
            }
        }
        Ok(())
    }

    /// Takes the lists in turn at each size, so that the area falls fast and later tries are cheap.
    fn shorten(&mut self, lists: &[List]) -> Result<()> {
        let longest = lists.iter().map(|list| list.len(&self.best)).max().unwrap_or(0);
        for size in (0..=longest.next_power_of_two().ilog2()).rev().map(|power| 1 << power) {
            for list in lists {
                self.drop_pieces(list, size)?;
            }
        }
        Ok(())
    }

    fn drop_pieces(&mut self, list: &List, size: usize) -> Result<()> {
        let (len, tries) = (list.len(&self.best), budget::TRIES_PER_SIZE);
        let stride = if len > 4 * tries { len / tries } else { 1 };
        // The whole list is tried at one size only.
        let mut end = if size < 2 * len { len } else { 0 };
        while end > 0 && self.tester.now() < self.stop {
            let shorter =
                list.without(end.saturating_sub(size)..end, &self.best, self.tester.format());
            let is_dropped = shorter.map_or(Ok(false), |cases| self.attempt(cases))?;
            end = end.saturating_sub(if is_dropped { size } else { size.max(stride) });
        }
        Ok(())
    }

    /// Two cases can get stuck at a size where every single change passes, so try new 3 x 3 pairs.
    fn try_tiny_pairs(&mut self) -> Result<()> {
        let tiny = Generator::new(self.tester.format(), self.tester.seed).sized(3..=3, 3..=3);
        let is_stuck = self.best.len() == 2 && self.best.iter().any(|case| case.cells() > 3 * 3);
        // Every other pair is one case twice.
        for index in (0..budget::TINY_PAIRS).filter(|_| is_stuck) {
            if self.attempt(vec![tiny.case(index), tiny.case(index + index % 2)])? {
                return self.shrink_grids();
            }
        }
        Ok(())
    }
}
