//! A grid of up to 127 x 128 cells fits one [checkerboard](super::checkerboard), where a minute
//! costs a few dozen vector operations however wide the fronts are.
//!
//! On a larger grid the same race on the part around the runner often settles the matter:
//!
//! ```text
//! . . . . . . . . .
//! . +-----------+ .     A runner who is trapped inside the window is trapped:
//! F | . F . F . | .     the fires outside can only make it worse.
//! . | F . J . F | F
//! . +-----------+ .
//! ```

use fearless_simd::prelude::*;

use super::{
    Outcome,
    checkerboard::{self as board, COLS, LANES, Origin, advance, any, fold, overlap, plane},
};
use crate::{GridView, Position, SimdLevel, simd::with_simd};

/// One row is kept spare, to move the runner onto colour 0.
const ROWS: usize = 16 * LANES - 1;

pub(super) fn fits(grid: &GridView) -> bool {
    grid.rows <= ROWS && grid.cols <= COLS
}

/// Minutes between two looks at the width of the fronts.
const REVIEW_MINUTES: u32 = 16;

/// Races on a grid that [`fits`]. Gives up on narrow fronts, which suit a queue.
pub(super) fn race(grid: &GridView, level: SimdLevel) -> Outcome {
    race_with_credit(grid, level, 0)
}

pub(super) fn race_with_credit(grid: &GridView, level: SimdLevel, credit: i32) -> Outcome {
    let runner = grid.runner();
    let spare_rows = (runner.row + runner.col) % 2;
    let origin = Origin { row: -(spare_rows as isize), col: 0 };
    match (grid.rows + spare_rows).div_ceil(LANES) {
        ..=4 => with_simd!(level, simd => race_on_board::<_, 4>(simd, grid, origin, credit)),
        5..=8 => with_simd!(level, simd => race_on_board::<_, 8>(simd, grid, origin, credit)),
        9..=12 => with_simd!(level, simd => race_on_board::<_, 12>(simd, grid, origin, credit)),
        _ => with_simd!(level, simd => race_on_board::<_, 16>(simd, grid, origin, credit)),
    }
}

/// Races on the part of a large grid around the runner, and returns what holds for the whole.
pub(super) fn race_near_runner(grid: &GridView, level: SimdLevel) -> Outcome {
    let runner = grid.runner();
    let mut nearest_cut = usize::MAX;
    let mut around = |centre: usize, len: usize, most: usize| {
        let start = centre.saturating_sub(most / 2).min(len.saturating_sub(most));
        let end = len.min(start + most);
        if start > 0 {
            nearest_cut = nearest_cut.min(centre - start);
        }
        if end < len {
            nearest_cut = nearest_cut.min(end - 1 - centre);
        }
        start..end
    };
    let part = grid.crop(around(runner.row, grid.rows, ROWS), around(runner.col, grid.cols, COLS));
    match race(&part, level) {
        // A fire from beyond the cut might have met the runner half way.
        Outcome::Escapes(minutes) if 2 * (minutes as usize - 1) >= nearest_cut => {
            Outcome::Undecided
        }
        outcome => outcome,
    }
}

#[inline(always)]
fn race_on_board<S: Simd, const K: usize>(
    simd: S,
    grid: &GridView,
    origin: Origin,
    mut credit: i32,
) -> Outcome {
    let (mut free, mut fires) = ([[[0; LANES]; K]; 2], [[[0; LANES]; K]; 2]);
    board::read_cells(simd, grid, origin, &mut free, Some(&mut fires));
    let mut free = [plane(simd, &free[0]), plane(simd, &free[1])];
    let mut fire = plane(simd, &fires[0]);
    let mut runner = board::runner(simd, grid, origin);
    let exits = board::exits(simd, grid, origin);

    let Position { row, col } = grid.runner();
    let earliest_exit = row.min(col).min(grid.rows - 1 - row).min(grid.cols - 1 - col) as u32;
    let late_fire = plane(simd, &fires[1]);
    let mut is_burning = any(fold(&fire) | fold(&late_fire));

    let mut minute = 0;
    while credit >= 0 {
        if minute >= earliest_exit && any(overlap(&runner, &exits[0])) {
            return Outcome::Escapes(minute + 1);
        }
        if is_burning {
            advance::<S, K, 0>(&mut fire, &mut free[1]);
        }
        advance::<S, K, 0>(&mut runner, &mut free[1]);
        if minute == 0 {
            board::add(&mut fire, &late_fire);
        }
        if minute + 1 >= earliest_exit && any(overlap(&runner, &exits[1])) {
            return Outcome::Escapes(minute + 2);
        }
        if is_burning {
            advance::<S, K, 1>(&mut fire, &mut free[0]);
        }
        advance::<S, K, 1>(&mut runner, &mut free[0]);
        minute += 2;
        if minute % 4 == 0 && !any(fold(&runner)) {
            return Outcome::Trapped;
        }
        if minute % REVIEW_MINUTES == 0 {
            is_burning = any(fold(&fire));
            // A minute here costs what a cell per vector does in the queue. Folding hides about half.
            credit += board::count(fold(&fire) | fold(&runner)) as i32 - K as i32 / 2;
        }
    }
    Outcome::Undecided
}
