//! Makes a counter-example small: drop what can be dropped while the failure stays.
//!
//! Big pieces go first, then ever smaller ones: cases, then rows and columns, then fires and walls.
//!
//! ```text
//! # # . # #      # # . #      # . #
//! # . . F #      # . . F      . . F      Any change is tried on the real program.
//! # . J . #      # . J .      . J .
//! # # # # #      # # # #      . . .
//! ```

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use firemaze_core::{Cell, Grid, Position};

use super::{
    Verdict,
    isolate::isolate,
    trial::{Failure, Trial},
};
use crate::{Limits, ProgramError, TestCase, reference};

const BUDGET: Duration = Duration::from_secs(5);
/// Each try on a hang lasts until its limit, so it gets fewer.
const HANG_BUDGET: Duration = Duration::from_secs(2);
/// A time-out on more cells than this is taken for slowness, which shrinking would only hide.
const HANG_CELLS: usize = 2500;
/// A limit that only more cases than this can break is not held against the solution.
const FEW_CASES: usize = 8;
/// The places at which a piece of one size is tried, on a long side or list.
const TRIES_PER_SIZE: usize = 8;
const MANY_FIRES: usize = 30;

/// A smaller failure of the same kind, or `None` if a limit was broken only by the sheer number of
/// cases or by a busy machine.
pub(super) fn minimise(trial: &Trial, failure: Failure) -> Result<Option<Failure>, ProgramError> {
    let limits = trial.hunt.limits;
    let is_slow = failure.verdict == Verdict::TimeLimit;
    let is_about_limits = is_slow || failure.verdict == Verdict::MemoryLimit;
    let quick_limits = if is_slow { trial.impatient_limits() } else { limits };
    let (best, time_apart) = isolate(trial, failure, quick_limits)?;
    // Only cases that are quick apart show, by timing out together, that one disturbs another.
    if is_slow && 2 * time_apart > limits.time {
        return Ok(None);
    }
    let mut shrinker =
        Shrinker { trial, limits: quick_limits, best, stop: Instant::now() + BUDGET };
    shrinker.drop_cases()?;
    let isolated = shrinker.best.cases.clone();
    let is_small = isolated.iter().map(TestCase::cells).sum::<usize>() <= HANG_CELLS;
    if !is_about_limits {
        shrinker.stop = Instant::now() + BUDGET;
        shrinker.shrink_cases()?;
        return Ok(Some(shrinker.best));
    }
    if isolated.len() > 1 && !(is_small && isolated.len() <= FEW_CASES) {
        return Ok(None);
    }
    if is_small {
        shrinker.stop = Instant::now() + HANG_BUDGET;
        shrinker.shrink_cases()?;
    }
    let mut candidates = vec![shrinker.best.cases, isolated];
    candidates.dedup();
    for cases in candidates {
        if let (Some(failure), _) = trial.judge(&cases, limits)? {
            return Ok(Some(Failure { is_confirmed: true, ..failure }));
        }
    }
    Ok(None)
}

struct Shrinker<'a> {
    trial: &'a Trial<'a>,
    limits: Limits,
    best: Failure,
    stop: Instant,
}

type Shrunk = Result<bool, ProgramError>;

impl Shrinker<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.stop
    }

    /// Keeps `cases` if they fail as the best so far does, on the last of them.
    fn attempt(&mut self, cases: &[TestCase]) -> Shrunk {
        if cases.is_empty() || !self.has_time() {
            return Ok(false);
        }
        let failure = self.trial.judge(cases, self.limits)?.0;
        let is_alike = |failure: &Failure| {
            failure.verdict == self.best.verdict
                && failure.culprit.is_none_or(|it| it + 1 == cases.len())
        };
        Ok(failure.filter(is_alike).map(|failure| self.best = failure).is_some())
    }

    fn drop_cases(&mut self) -> Result<(), ProgramError> {
        self.drop_pieces(
            |it| it.best.cases.len(),
            |it, piece| {
                let cases = &it.best.cases;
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

    fn shrink_cases(&mut self) -> Result<(), ProgramError> {
        self.crowd_fires()?;
        let mut has_shrunk = true;
        while has_shrunk && self.has_time() {
            has_shrunk = false;
            for index in (0..self.best.cases.len()).rev() {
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
        let index = self.best.cases.len() - 1;
        let mut grid = self.best.cases[index].grid.clone();
        if grid.view().fires().nth(MANY_FIRES).is_none() {
            return Ok(false);
        }
        grid.view().places().for_each(|place| grid.set(place, Cell::Fire));
        self.attempt_grid(index, grid)
    }

    /// Takes rows and columns in turn, so that the area falls fast and later tries are cheap.
    fn drop_lines(&mut self, index: usize) -> Shrunk {
        let sides = |it: &Self| {
            let grid = it.best.cases[index].grid.view();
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
                        without_lines(&it.best.cases[index].grid, axis, lines)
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
            let grid = it.best.cases[index].grid.view();
            grid.places().filter(|&place| grid.cell(place) == kind).collect()
        };
        self.drop_pieces(
            |it| find(it).len(),
            |it, piece| {
                let mut grid = it.best.cases[index].grid.clone();
                find(it)[piece].iter().for_each(|&place| grid.set(place, Cell::Floor));
                it.attempt_grid(index, grid)
            },
        )
    }

    /// Tries a new grid, with the deadline as far from its answer as it was from the old one.
    fn attempt_grid(&mut self, index: usize, grid: Grid) -> Shrunk {
        let mut cases = self.best.cases.clone();
        let case = &mut cases[index];
        if let (Some(deadline), Some(latest)) =
            (case.deadline, self.trial.hunt.format.max_deadline())
            && let Some(old) = reference::escape_time(case.grid.view())
            && let Some(new) = reference::escape_time(grid.view())
        {
            case.deadline =
                Some((deadline + u64::from(new)).saturating_sub(old.into()).clamp(1, latest));
        }
        case.grid = grid;
        self.attempt(&cases)
    }

    /// Stops at a deadline that is plainly not the issue.
    fn lower_deadline(&mut self, index: usize) -> Shrunk {
        let mut cases = self.best.cases.clone();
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

/// The grid without some rows (`axis` 0) or columns. A runner on them moves to the next line.
fn without_lines(grid: &Grid, axis: usize, lines: Range<usize>) -> Option<Grid> {
    let old = grid.view();
    let (mut sides, mut runner) = ([old.rows(), old.cols()], [old.runner().row, old.runner().col]);
    sides[axis] -= lines.len();
    let before_runner = runner[axis].clamp(lines.start, lines.end) - lines.start;
    runner[axis] = (runner[axis] - before_runner).min(sides[axis].checked_sub(1)?);
    let mut new = Grid::new(sides[0], sides[1], Position::new(runner[0], runner[1]));
    for place in new.view().places() {
        let mut from = [place.row, place.col];
        from[axis] += if from[axis] >= lines.start { lines.len() } else { 0 };
        new.set(place, old.cell(Position::new(from[0], from[1])));
    }
    Some(new)
}
