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

use std::{ops::Range, time::Instant};

use firemaze_cases::TestCase;
use firemaze_core::{Cell, Format, Grid, Position};

use crate::{Result, edit};

/// The places at which a piece of one size is tried, on a long side or list.
const TRIES_PER_SIZE: usize = 8;
const MANY_FIRES: usize = 30;

/// The smallest cases found by `stop` that still fail.
pub(crate) fn shrink(
    cases: Vec<TestCase>,
    format: Format,
    stop: Instant,
    fails: &mut dyn FnMut(&[TestCase]) -> Result<bool>,
) -> Result<Vec<TestCase>> {
    let mut shrinker = Shrinker { fails, format, best: cases, stop };
    shrinker.drop_cases()?;
    shrinker.shrink_cases()?;
    Ok(shrinker.best)
}

struct Shrinker<'a> {
    fails: &'a mut dyn FnMut(&[TestCase]) -> Result<bool>,
    format: Format,
    best: Vec<TestCase>,
    stop: Instant,
}

type Shrunk = Result<bool>;

impl Shrinker<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.stop
    }

    fn attempt(&mut self, cases: &[TestCase]) -> Shrunk {
        let fails = !cases.is_empty() && self.has_time() && (self.fails)(cases)?;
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
                let stride =
                    if len(self) > 4 * TRIES_PER_SIZE { len(self) / TRIES_PER_SIZE } else { 1 };
                end = end.saturating_sub(size.max(stride));
            }
        }
        Ok(has_shrunk)
    }

    fn shrink_cases(&mut self) -> Result<()> {
        self.crowd_fires()?;
        let mut has_shrunk = true;
        while has_shrunk && self.has_time() {
            has_shrunk = false;
            for index in (0..self.best.len()).rev() {
                has_shrunk |= self.drop_lines(index)?;
                has_shrunk |= self.clear(index, Cell::Fire)?;
                has_shrunk |= self.clear(index, Cell::Wall)?;
                has_shrunk |= self.lower_deadline(index)?;
            }
        }
        Ok(())
    }

    /// If it is the number of fires that matters, a grid full of them can shrink much further.
    fn crowd_fires(&mut self) -> Shrunk {
        let index = self.best.len() - 1;
        let mut grid = self.best[index].grid.clone();
        if grid.view().fires().nth(MANY_FIRES).is_none() {
            return Ok(false);
        }
        grid.view().places().for_each(|place| grid.set(place, Cell::Fire));
        self.attempt_grid(index, grid)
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
        cases[index] = edit::with_grid(&cases[index], grid, self.format);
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
