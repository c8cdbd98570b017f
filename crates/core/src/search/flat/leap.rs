//! A front that has only slid along for a minute goes on sliding for as long as the text repeats.
//!
//! With no fire left to spread, what a minute does depends only on the front and the cells beside
//! it. So if every line across the corridor equals the last, the minutes can be skipped:
//!
//! ```text
//! # # # # # # # # # # #
//! . . o . . . . . . . #     Nine columns are alike, and the front with its margin takes up four.
//! . o . . . . . . . . .     It can leap five.
//! # # # # # # # # # . #
//! ```

use fearless_simd::{mask8x64, prelude::*};

use super::{
    maze::{Maze, TAKEN},
    queue::{Entry, Queue, cell},
};
use crate::{
    GridView, Position,
    bits::{BLOCK, first_bits, load},
    simd::with_simd,
};

/// On a wide grid, going down costs a cache line a row, and the next corridor is in the same lines.
/// So this many rows are compared at a time, and the result is kept.
const BAND: usize = 32;
/// The longest leap. With no limit, 64 columns could be compared to the end, all in vain.
const MOST_ROWS: usize = 32 * BAND;

/// For each 64 columns and each band that have been looked at, the columns that change.
pub(super) type Changes = Vec<Option<u64>>;

/// The rows and columns of a front, with a margin of one cell. Both ends count.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    bottom: usize,
    left: usize,
    right: usize,
}

/// If the runner's front is the only one, and is the last moved by a step, moves it on as far as it
/// can, and returns the minutes.
pub(super) fn leap(queue: &mut Queue, maze: &mut Maze, known: &mut Changes) -> u32 {
    let (front, last) = (&mut queue.entries[..queue.len], &queue.last[..queue.last_len]);
    let way = front[0].wrapping_sub(last[0]);
    if queue.fire_len > 0 || !front.iter().map(|to| to.wrapping_sub(way)).eq(last.iter().copied()) {
        return 0;
    }
    // He is not out, so the last front was not on the border.
    let (grid, step) = (maze.grid, way as isize);
    let mut frame = Frame { top: usize::MAX, bottom: 0, left: usize::MAX, right: 0 };
    for &entry in last {
        let Position { row, col } = grid.position_of(cell(entry));
        (frame.top, frame.bottom) = (frame.top.min(row - 1), frame.bottom.max(row + 1));
        (frame.left, frame.right) = (frame.left.min(col - 1), frame.right.max(col + 1));
    }
    let (height, width) = (frame.bottom - frame.top, frame.right - frame.left);
    let minutes = with_simd!(maze.level, simd => match step.unsigned_abs() {
        // Between fronts that are far apart there is much to compare, and it seldom repeats.
        _ if height.max(width) > last.len() + 1 => 0,
        1 => equal_columns(simd, grid, frame, step > 0).saturating_sub(width),
        len if len == grid.stride => equal_rows(simd, grid, frame, step > 0, known).saturating_sub(height),
        _ => 0,
    });
    for entry in front.iter_mut().filter(|_| minutes > 0) {
        *entry = entry.wrapping_add(way.wrapping_mul(minutes as Entry));
        // He must not turn back. A front also holds some cells that were taken two minutes ago.
        for back in 1..=2 {
            *maze.at(cell(*entry).wrapping_add_signed(-back * step)) = TAKEN;
        }
    }
    minutes as u32
}

/// How many rows after the frame's rear one are the same as it.
#[inline(always)]
fn equal_rows<S: Simd>(
    simd: S,
    grid: &GridView,
    frame: Frame,
    is_down: bool,
    known: &mut Changes,
) -> usize {
    let GridView { text, rows, cols, stride, .. } = *grid;
    let furthest = [frame.top.saturating_sub(MOST_ROWS), (frame.bottom + MOST_ROWS).min(rows - 1)];
    let (rear, mut last) =
        if is_down { (frame.top, furthest[1]) } else { (frame.bottom, furthest[0]) };
    let ahead = |row: usize, by: usize| if is_down { row + by } else { row - by };
    let bands = if cols > BLOCK { rows / BAND } else { 0 };
    known.resize(bands * cols.div_ceil(BLOCK), None);
    for strip in frame.left / BLOCK..=frame.right / BLOCK {
        let (col, known) = (strip * BLOCK, &mut known[strip * bands..][..bands]);
        let inside =
            first_bits(frame.right + 1 - col) & !first_bits(frame.left.saturating_sub(col));
        let (model, mut row) = (load(simd, text, rear * stride + col), rear);
        while row != last {
            if row.is_multiple_of(BAND) && row.abs_diff(last) >= BAND && bands > 0 {
                let top = row.min(ahead(row, BAND));
                let changes = match known[top / BAND] {
                    Some(changes) => changes,
                    None => *known[top / BAND].insert(changes(simd, grid, top * stride + col)),
                };
                if changes & inside == 0 {
                    row = ahead(row, BAND);
                    continue;
                }
            }
            let next = load(simd, text, ahead(row, 1) * stride + col);
            if !next.simd_eq(model).to_bitmask() & inside != 0 {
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

/// How many columns after the frame's rear one are the same as it.
#[inline(always)]
fn equal_columns<S: Simd>(simd: S, grid: &GridView, frame: Frame, is_right: bool) -> usize {
    let (rear, last) = if is_right { (frame.left, grid.cols - 1) } else { (frame.right, 0) };
    let (mut count, most) = (0, rear.abs_diff(last));
    while count < most {
        let ahead = if is_right { count + 1 } else { (count + BLOCK).wrapping_neg() };
        let mut same = mask8x64::splat(simd, true);
        for row in frame.top..=frame.bottom {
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
