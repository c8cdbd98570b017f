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

/// Rows and columns in a block. Going down costs a cache line a step, so blocks are looked at whole.
const BLOCK: [usize; 2] = [32, 64];

/// For each block that has been looked at, the columns that are a corridor from its top to its
/// bottom. That stays true until the runner has gone through, and he never comes back.
#[derive(Debug, Default)]
pub(super) struct Shafts(Vec<Option<u64>>);

impl Shafts {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn has(&mut self, cells: &[u8], stride: usize, band: usize, col: usize) -> bool {
        let across = stride.div_ceil(BLOCK[1]);
        let index = band * across + col / BLOCK[1];
        if self.0.len() <= index {
            self.0.resize((band + 1) * across, None);
        }
        let first = band * BLOCK[0] * stride + col / BLOCK[1] * BLOCK[1];
        *self.0[index].get_or_insert_with(|| corridors(cells, first, stride).unwrap_or(0))
            >> (col % BLOCK[1])
            & 1
            == 1
    }
}

fn corridors(cells: &[u8], first: usize, stride: usize) -> Option<u64> {
    let mut obstacles = [0; BLOCK[1]];
    for row in 0..BLOCK[0] {
        let around: &[u8; BLOCK[1] + 2] =
            cells.get((first + row * stride).checked_sub(1)?..)?.first_chunk()?;
        for (col, obstacle) in obstacles.iter_mut().enumerate() {
            *obstacle |= around[col] | (around[col + 1] ^ FREE) | around[col + 2];
        }
    }
    Some((0..).zip(obstacles).map(|(col, obstacle)| u64::from(obstacle == 0) << col).sum())
}

/// With the fire out and one entry left, moves it along to the next fork, dead end or exit.
/// Returns the minutes that takes.
pub(super) fn follow(cells: &mut [u8], entry: &mut u32, stride: usize, shafts: &mut Shafts) -> u32 {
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
            _ => vertically(cells, cell, step, shafts).max(1),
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
fn vertically(cells: &[u8], cell: usize, step: isize, shafts: &mut Shafts) -> usize {
    let stride = step.unsigned_abs();
    let (start, col) =
        ((cell as u32 / stride as u32) as usize, (cell as u32 % stride as u32) as usize);
    let entrance = if step > 0 { 0 } else { BLOCK[0] - 1 };
    let mut row = start.wrapping_add_signed(step.signum());
    while let Some(&bytes) =
        cells.get((row * stride + col).wrapping_sub(1)..).and_then(<[u8]>::first_chunk)
        && u32::from_le_bytes(bytes) << 8 == CROSS_SECTION
    {
        let is_shaft = row % BLOCK[0] == entrance && shafts.has(cells, stride, row / BLOCK[0], col);
        row = row.wrapping_add_signed(step.signum() * if is_shaft { BLOCK[0] as isize } else { 1 });
    }
    row.abs_diff(start) - 1
}
