//! Makes a counter-example small: drop what can be dropped while the failure stays.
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

use firemaze_cases::TestCase;
use firemaze_core::{Cell, Grid, Position};

use crate::{
    Result, budget, edit,
    lab::{Entry, File, Lab},
};

/// Whether some cases still show the failure.
type Test<'a> = &'a mut dyn FnMut(&mut Lab, &[TestCase]) -> Result<bool>;

/// The smallest cases found within `time` that still fail.
pub(crate) fn shrink(
    lab: &mut Lab,
    cases: Vec<TestCase>,
    time: Duration,
    fails: Test,
) -> Result<Vec<TestCase>> {
    let mut shrinker = Shrinker { stop: lab.now() + time, lab, fails, best: cases };
    shrinker.drop_cases()?;
    shrinker.shrink_cases()?;
    if shrinker.try_tiny_pairs()? {
        shrinker.shrink_cases()?;
    }
    Ok(shrinker.best)
}

/// A run that fails as `entry` does, on an input as small as can be found. If that has several
/// cases, each was right by itself.
pub(crate) fn smallest_like(lab: &mut Lab, entry: Rc<Entry>) -> Result<Rc<Entry>> {
    let Some(slip) = entry.failure().map(|it| it.slip) else { return Ok(entry) };
    // A smaller input would only just break the limit, and prove less.
    if entry.breaks_limit() && !entry.file.is_tiny() {
        return Ok(entry);
    }
    let fails = |lab: &mut Lab, cases: &[TestCase]| -> Result<bool> {
        let run = lab.run(File::hasty(cases))?;
        Ok(run.symptom.as_ref().is_some_and(|it| it.slip.is_like(slip)))
    };
    let time = if entry.breaks_limit() { budget::BRIEF_SHRINKING } else { budget::SHRINKING };
    let mut best = entry.file.cases.clone();
    if let Some(culprit) = entry.failure().and_then(|it| it.case).filter(|_| best.len() > 1) {
        best.truncate(culprit + 1);
    }
    let needs_company = best.len() > 1 && lab.are_right_alone(&best)?;
    let best = shrink(lab, best, time, &mut |lab, cases| {
        Ok(fails(lab, cases)? && (!needs_company || lab.are_right_alone(cases)?))
    })?;
    let small = lab.run(File { origin: entry.file.origin.clone(), ..File::of(best) })?;
    Ok(if small.failure().is_some() { small } else { entry })
}

struct Shrinker<'a, 'b> {
    lab: &'a mut Lab<'b>,
    fails: Test<'a>,
    best: Vec<TestCase>,
    stop: Duration,
}

type Shrunk = Result<bool>;

impl Shrinker<'_, '_> {
    fn has_time(&self) -> bool {
        self.lab.now() < self.stop
    }

    fn attempt(&mut self, cases: &[TestCase]) -> Shrunk {
        let fails = !cases.is_empty() && self.has_time() && (self.fails)(self.lab, cases)?;
        if fails {
            self.best = cases.to_vec();
        }
        Ok(fails)
    }

    fn drop_cases(&mut self) -> Result<()> {
        self.drop_pieces(
            |it| it.best.len(),
            |it, piece| {
                let cases = &it.best;
                it.attempt(&[&cases[..piece.start], &cases[piece.end..]].concat())
            },
        )?;
        Ok(())
    }

    /// Offers `try_drop` ever smaller pieces of a list whose length is `len`.
    fn drop_pieces(
        &mut self,
        len: impl Fn(&Self) -> usize,
        mut try_drop: impl FnMut(&mut Self, Range<usize>) -> Shrunk,
    ) -> Shrunk {
        let (mut size, mut has_shrunk) = (len(self), false);
        while size > 0 && self.has_time() {
            has_shrunk |= self.drop_pieces_of(size, &len, &mut try_drop)?;
            size = if size == 1 { 0 } else { size.min(len(self)).div_ceil(2) };
        }
        Ok(has_shrunk)
    }

    fn drop_pieces_of(
        &mut self,
        size: usize,
        len: impl Fn(&Self) -> usize,
        mut try_drop: impl FnMut(&mut Self, Range<usize>) -> Shrunk,
    ) -> Shrunk {
        let (mut end, mut has_shrunk) = (len(self), false);
        while end > 0 && self.has_time() {
            let start = end.saturating_sub(size);
            if try_drop(self, start..end)? {
                (end, has_shrunk) = (start.min(len(self)), true);
            } else {
                let (len, tries) = (len(self), budget::TRIES_PER_SIZE);
                let stride = if len > 4 * tries { len / tries } else { 1 };
                end = end.saturating_sub(size.max(stride));
            }
        }
        Ok(has_shrunk)
    }

    fn shrink_cases(&mut self) -> Result<()> {
        let mut has_shrunk = true;
        while has_shrunk && self.has_time() {
            has_shrunk = self.drop_shared_lines()?;
            for index in (0..self.best.len()).rev() {
                has_shrunk |= self.drop_lines(index)?;
                has_shrunk |= self.clear(index, Cell::Fire)?;
                has_shrunk |= self.clear(index, Cell::Wall)?;
                has_shrunk |= self.lower_deadline(index)?;
            }
        }
        Ok(())
    }

    /// Takes rows and columns in turn, so that the area falls fast and later tries are cheap.
    fn drop_lines(&mut self, index: usize) -> Shrunk {
        let sides = |it: &Self| {
            let grid = it.best[index].grid.view();
            [grid.rows(), grid.cols()]
        };
        let (mut size, mut has_shrunk) =
            (sides(self).into_iter().max().unwrap_or(1).next_power_of_two(), false);
        while size > 1 {
            size /= 2;
            for axis in [0, 1] {
                has_shrunk |= self.drop_pieces_of(
                    size,
                    |it| sides(it)[axis],
                    |it, lines| {
                        edit::without_lines(&it.best[index].grid, axis, lines)
                            .map_or(Ok(false), |grid| it.attempt_grid(index, grid))
                    },
                )?;
            }
        }
        Ok(has_shrunk)
    }

    /// State that is left over lies at the same place in both grids, so they must shrink together.
    fn drop_shared_lines(&mut self) -> Shrunk {
        let mut has_shrunk = false;
        if self.best.len() != 2 {
            return Ok(false);
        }
        for axis in [0, 1] {
            let side = |case: &TestCase| [case.grid.view().rows(), case.grid.view().cols()][axis];
            let shared = |it: &Self| it.best.iter().map(side).min().unwrap_or(0);
            has_shrunk |= self.drop_pieces_of(1, shared, |it, lines| {
                let smaller = |case: &TestCase| {
                    let grid = edit::without_lines(&case.grid, axis, lines.clone())?;
                    Some(edit::with_grid(case, grid, it.lab.format()))
                };
                let both: Option<Vec<_>> = it.best.iter().map(smaller).collect();
                both.map_or(Ok(false), |both| it.attempt(&both))
            })?;
        }
        Ok(has_shrunk)
    }

    /// Two cases can be stuck at a size from which no one change leads down, so start afresh.
    fn try_tiny_pairs(&mut self) -> Shrunk {
        let mut fresh = edit::Fresh::new(self.lab.hunt);
        if self.best.len() == 2 && self.best.iter().any(|case| case.cells() > 3 * 3) {
            for _ in 0..budget::TINY_PAIRS {
                let [first, second] = [(); 2].map(|()| fresh.sized(3, 3));
                if self.attempt(&[first.clone(), second])?
                    || self.attempt(&[first.clone(), first])?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Turns cells of one kind into floor.
    fn clear(&mut self, index: usize, kind: Cell) -> Shrunk {
        let find = |it: &Self| -> Vec<Position> {
            let grid = it.best[index].grid.view();
            grid.places().filter(|&place| grid.cell(place) == kind).collect()
        };
        self.drop_pieces(
            |it| find(it).len(),
            |it, piece| {
                let mut grid = it.best[index].grid.clone();
                find(it)[piece].iter().for_each(|&place| grid.set(place, Cell::Floor));
                it.attempt_grid(index, grid)
            },
        )
    }

    fn attempt_grid(&mut self, index: usize, grid: Grid) -> Shrunk {
        let mut cases = self.best.clone();
        cases[index] = edit::with_grid(&cases[index], grid, self.lab.format());
        self.attempt(&cases)
    }

    /// Stops at a deadline that is plainly not the issue.
    fn lower_deadline(&mut self, index: usize) -> Shrunk {
        let mut cases = self.best.clone();
        let ample = cases[index].cells() as u64;
        let Some(deadline) = cases[index].deadline.filter(|&it| it > ample) else {
            return Ok(false);
        };
        for lower in [ample, ample.midpoint(deadline)] {
            cases[index].deadline = Some(lower);
            if self.attempt(&cases)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
