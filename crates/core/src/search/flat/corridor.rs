//! A runner alone in a straight corridor can cross it in one go.
//!
//! ```text
//! x x x x x x x
//! J . . . . . x     four cells to the right of J are free and have both sides shut
//! x x x x x . x
//! ```

use super::{FREE, SHUT, neighbours};

const WORD: usize = 8;
/// Three cells across a vertical corridor, shifted left so as to drop a fourth.
const CROSS_SECTION: u32 = u32::from_le_bytes([0, SHUT, FREE, SHUT]);

/// With the fire out and one entry left, moves it along to the next fork, dead end or exit.
/// Returns the minutes that takes.
pub(super) fn follow(cells: &mut [u8], entry: &mut u32, stride: usize) -> u32 {
    let (mut cell, mut minutes, down) = (*entry as usize, 0, stride as isize);
    while cells[cell] == FREE {
        let step = match neighbours(cell, stride).map(|next| cells[next]) {
            [FREE, SHUT, SHUT, SHUT] => -1,
            [SHUT, FREE, SHUT, SHUT] => 1,
            [SHUT, SHUT, FREE, SHUT] => -down,
            [SHUT, SHUT, SHUT, FREE] => down,
            _ => break,
        };
        let steps = match step {
            _ if cells[cell.wrapping_add_signed(2 * step)] != FREE => 1,
            -1 => leftwards(cells, cell, stride).max(1),
            1 => rightwards(cells, cell, stride).max(1),
            _ => vertically(cells, cell, step).max(1),
        };
        minutes += steps as u32;
        // Shutting the two ends of a straight stretch shuts all of it.
        cells[cell] = SHUT;
        cell = cell.wrapping_add_signed(step * steps as isize);
        cells[cell.wrapping_add_signed(-step)] = SHUT;
    }
    *entry = cell as u32;
    minutes
}

/// A byte is zero for each corridor cell among the eight from `first`.
#[inline(always)]
fn obstacles(cells: &[u8], first: usize, stride: usize) -> u64 {
    let word =
        |at: usize| cells[at..].first_chunk().map_or(u64::MAX, |&bytes| u64::from_le_bytes(bytes));
    (word(first) ^ u64::from_le_bytes([FREE; WORD])) | word(first - stride) | word(first + stride)
}

#[inline(always)]
fn rightwards(cells: &[u8], cell: usize, stride: usize) -> usize {
    let mut len = 0;
    loop {
        match obstacles(cells, cell + 1 + len, stride) {
            0 => len += WORD,
            obstacles => return len + obstacles.trailing_zeros() as usize / 8,
        }
    }
}

#[inline(always)]
fn leftwards(cells: &[u8], cell: usize, stride: usize) -> usize {
    let mut len = 0;
    while cell - len >= stride + WORD {
        match obstacles(cells, cell - len - WORD, stride) {
            0 => len += WORD,
            obstacles => return len + obstacles.leading_zeros() as usize / 8,
        }
    }
    len
}

#[inline(always)]
fn vertically(cells: &[u8], cell: usize, step: isize) -> usize {
    let (mut left, mut len) = ((cell - 1).wrapping_add_signed(step), 0);
    while let Some(&bytes) = cells.get(left..).and_then(<[u8]>::first_chunk)
        && u32::from_le_bytes(bytes) << 8 == CROSS_SECTION
    {
        (left, len) = (left.wrapping_add_signed(step), len + 1);
    }
    len
}
