//! Leaps over many minutes at once while the runner's frontier slides along a straight corridor.
//!
//! Once the fire has stopped spreading, the next frontier depends only on this one and the cells
//! next to it. Suppose the last minute only shifted the frontier by one cell. Then every minute
//! does the same, for as long as the corridor's cross-section stays the same:
//!
//! ```text
//! # # # # # # # # # # #
//! . . o . . . . . . . #     Nine columns are alike, and the frontier with its margin takes four.
//! . o . . . . . . . . .     The frontier can leap five columns.
//! # # # # # # # # # . #
//! ```

use fearless_simd::{mask8x64, prelude::*};

use super::{
    moves::{Maze, VISITED},
    queue::{Entry, Queue, cell},
};
use crate::{
    GridView, Position,
    bits::{BLOCK, first_bits, load},
    simd::with_simd,
};

/// On a wide grid, each row of a vertical corridor costs a cache line, and the next corridor lies
/// in the same cache lines. So this many rows are compared at a time, and the result is cached.
const BAND: usize = 32;
/// The longest vertical leap. Without a limit, 64 columns could be compared to the end of the grid,
/// only for the next 64 to allow no leap.
const MAX_LEAP_ROWS: usize = 32 * BAND;

/// A cache with an entry for each 64 columns and [`BAND`] rows: a bit for each column that changes
/// in those rows.
pub(super) type Changes = Vec<Option<u64>>;

/// The bounding box of a frontier, with a margin of one cell. All four bounds are inclusive.
#[derive(Clone, Copy)]
struct Bounds {
    top: usize,
    bottom: usize,
    left: usize,
    right: usize,
}

/// Moves the runner's frontier as far as it can slide, and returns the minutes skipped. Returns 0
/// unless the fire's frontier is empty and the runner's is the previous one shifted by a step.
pub(super) fn leap(queue: &mut Queue, maze: &mut Maze, cache: &mut Changes) -> u32 {
    let (frontier, last) = (&mut queue.entries[..queue.len], &queue.last[..queue.last_len]);
    let shift = frontier[0].wrapping_sub(last[0]);
    if queue.fire_len > 0
        || !frontier.iter().map(|to| to.wrapping_sub(shift)).eq(last.iter().copied())
    {
        return 0;
    }
    // The runner has not escaped, so the previous frontier has no border cell and the margin fits.
    let (grid, step) = (maze.grid, shift as isize);
    let mut bounds = Bounds { top: usize::MAX, bottom: 0, left: usize::MAX, right: 0 };
    for &entry in last {
        let Position { row, col } = grid.position_of(cell(entry));
        (bounds.top, bounds.bottom) = (bounds.top.min(row - 1), bounds.bottom.max(row + 1));
        (bounds.left, bounds.right) = (bounds.left.min(col - 1), bounds.right.max(col + 1));
    }
    let (height, width) = (bounds.bottom - bounds.top, bounds.right - bounds.left);
    let minutes = with_simd!(maze.level, simd => match step.unsigned_abs() {
        // A scattered frontier has a large box, which is slow to compare and seldom repeats.
        _ if height.max(width) > last.len() + 1 => 0,
        1 => equal_columns(simd, grid, bounds, step > 0).saturating_sub(width),
        len if len == grid.stride => equal_rows(simd, grid, bounds, step > 0, cache).saturating_sub(height),
        _ => 0,
    });
    for entry in frontier.iter_mut().filter(|_| minutes > 0) {
        *entry = entry.wrapping_add(shift.wrapping_mul(minutes as Entry));
        // Mark two cells behind as visited, so the runner cannot turn back. One is not enough,
        // because the queue also holds some cells that were visited two minutes ago.
        for back in 1..=2 {
            *maze.at(cell(*entry).wrapping_add_signed(-back * step)) = VISITED;
        }
    }
    minutes as u32
}

/// How many rows ahead of the box's rear row equal that row, within the box's columns.
#[inline(always)]
fn equal_rows<S: Simd>(
    simd: S,
    grid: &GridView,
    bounds: Bounds,
    is_down: bool,
    cache: &mut Changes,
) -> usize {
    let GridView { text, rows, cols, stride, .. } = *grid;
    let furthest =
        [bounds.top.saturating_sub(MAX_LEAP_ROWS), (bounds.bottom + MAX_LEAP_ROWS).min(rows - 1)];
    let (rear, mut last) =
        if is_down { (bounds.top, furthest[1]) } else { (bounds.bottom, furthest[0]) };
    let ahead = |row: usize, by: usize| if is_down { row + by } else { row - by };
    let bands = if cols > BLOCK { rows / BAND } else { 0 };
    cache.resize(bands * cols.div_ceil(BLOCK), None);
    for strip in bounds.left / BLOCK..=bounds.right / BLOCK {
        let (col, cache) = (strip * BLOCK, &mut cache[strip * bands..][..bands]);
        let inside =
            first_bits(bounds.right + 1 - col) & !first_bits(bounds.left.saturating_sub(col));
        let (rear_row, mut row) = (load(simd, text, rear * stride + col), rear);
        while row != last {
            if row.is_multiple_of(BAND) && row.abs_diff(last) >= BAND && bands > 0 {
                let top = row.min(ahead(row, BAND));
                let changes = match cache[top / BAND] {
                    Some(changes) => changes,
                    None => *cache[top / BAND].insert(changes(simd, grid, top * stride + col)),
                };
                if changes & inside == 0 {
                    row = ahead(row, BAND);
                    continue;
                }
            }
            let next = load(simd, text, ahead(row, 1) * stride + col);
            if !next.simd_eq(rear_row).to_bitmask() & inside != 0 {
                break;
            }
            row = ahead(row, 1);
        }
        last = row;
    }
    last.abs_diff(rear)
}

/// Which of the 64 columns from `offset` change in the next [`BAND`] rows.
#[inline(always)]
fn changes<S: Simd>(simd: S, grid: &GridView, offset: usize) -> u64 {
    let (first, mut same) = (load(simd, grid.text, offset), mask8x64::splat(simd, true));
    for row in 0..BAND {
        same &= load(simd, grid.text, offset + (row + 1) * grid.stride).simd_eq(first);
    }
    !same.to_bitmask()
}

/// How many columns ahead of the box's rear column equal that column, within the box's rows.
#[inline(always)]
fn equal_columns<S: Simd>(simd: S, grid: &GridView, bounds: Bounds, is_right: bool) -> usize {
    let (rear, last) = if is_right { (bounds.left, grid.cols - 1) } else { (bounds.right, 0) };
    let (mut count, most) = (0, rear.abs_diff(last));
    while count < most {
        let ahead = if is_right { count + 1 } else { (count + BLOCK).wrapping_neg() };
        let mut same = mask8x64::splat(simd, true);
        for row in bounds.top..=bounds.bottom {
            let at = row * grid.stride + rear;
            same &= load(simd, grid.text, at.wrapping_add(ahead)).simd_eq(grid.text[at]);
        }
        let same = same.to_bitmask();
        if same != u64::MAX {
            count += if is_right { same.trailing_ones() } else { same.leading_ones() } as usize;
            break;
        }
        count += BLOCK;
    }
    count.min(most)
}
