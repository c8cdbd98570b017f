//! With the fire out, a narrow front is followed in a window of 16 x 16 bits.
//!
//! A minute there is a few shifts. When the front touches the rim, the window moves on ahead of it.
//! Only the last cells that were left are shut, since all earlier ones lie behind them:
//!
//! ```text
//! x x x x x x x x
//! . . x 1 2 3 4 5      1 is the front. At 5 it is on the rim, the 4s are shut,
//! . x 1 2 3 4 5 .      and the 5s go to the left of a new window.
//! x x x x x x x x
//! ```

use fearless_simd::{prelude::*, u8x16, u64x4};

use super::{FREE, OUTSIDE, SHUT};
use crate::{
    bits::{clipped, ones},
    search::tiny::{any, spread},
};

const SIDE: usize = 16;
/// A wider front would leave the window no room to move.
const WIDEST: usize = 9;
pub(super) const MOST_CELLS: usize = 24;

const SIDES: u64 = 0x8001_8001_8001_8001;
const RIM: [u64; 4] = [SIDES | 0xFFFF, SIDES, SIDES, SIDES | 0xFFFF << 48];

/// Rows and columns, from any origin.
type Front = ([[isize; 2]; MOST_CELLS], usize);

/// Moves the first `len` entries on while they stay close together, short of the border and more
/// than one. Returns the minutes that takes, and their new number.
#[inline(always)]
pub(super) fn follow<S: Simd>(
    simd: S,
    cells: &mut [u8],
    entries: &mut [u32],
    len: usize,
    stride: usize,
) -> (u32, usize) {
    let mut front: Front = ([[0; 2]; MOST_CELLS], 0);
    for &entry in entries[..len].iter().filter(|&&entry| cells[entry as usize] == FREE) {
        front.0[front.1] = [entry / stride as u32, entry % stride as u32].map(|it| it as isize);
        front.1 += 1;
    }
    let offset = |[row, col]: [isize; 2]| (row * stride as isize + col) as usize;
    let (mut minutes, mut origin) = (0, None);
    while let Some(corner) = window_for(&front.0[..front.1], origin) {
        let mut words = [0_u64; 4];
        for [row, col] in &front.0[..front.1] {
            let bit = (row - corner[0]) as usize * SIDE + (col - corner[1]) as usize;
            words[bit / 64 % 4] |= 1 << (bit % 64);
        }
        let (mut free, outside) = read_window(simd, cells, offset(corner), stride);
        let stop = u64x4::from_slice(simd, &RIM) | spread(outside, SIDE as u32);
        let (mut last, mut now, mut steps) =
            (u64x4::splat(simd, 0), u64x4::from_slice(simd, &words), 0);
        while any(now) & !any(now & stop) {
            free ^= now;
            (last, now, steps) = (now, spread(now, SIDE as u32) & free, steps + 1);
        }
        if steps == 0
            || now.to_array().iter().map(|word| word.count_ones()).sum::<u32>() as usize
                > MOST_CELLS
        {
            break;
        }
        for_each_cell(last.to_array(), corner, |place| cells[offset(place)] = SHUT);
        front.1 = 0;
        for_each_cell(now.to_array(), corner, |place| {
            front.0[front.1] = place;
            front.1 += 1;
        });
        (minutes, origin) = (minutes + steps, Some(corner));
    }
    for (entry, &place) in entries.iter_mut().zip(&front.0[..front.1]) {
        *entry = offset(place) as u32;
    }
    (minutes, front.1)
}

/// The corner of a window with room in the direction that the front went through the last one.
#[inline(always)]
fn window_for(front: &[[isize; 2]], previous: Option<[isize; 2]>) -> Option<[isize; 2]> {
    const LAST: isize = SIDE as isize - 1;
    let (mut least, mut most) = (*front.first().filter(|_| front.len() > 1)?, front[0]);
    for place in front {
        (least, most) = (
            [0, 1].map(|axis| least[axis].min(place[axis])),
            [0, 1].map(|axis| most[axis].max(place[axis])),
        );
    }
    let corner = |axis: usize| match previous {
        Some(previous) if most[axis] == previous[axis] + LAST => least[axis] - 2,
        Some(previous) if least[axis] == previous[axis] => most[axis] + 2 - LAST,
        _ => (least[axis] + most[axis] - LAST) / 2,
    };
    [0, 1]
        .iter()
        .all(|&axis| most[axis] - least[axis] < WIDEST as isize)
        .then(|| [corner(0), corner(1)])
}

#[inline(always)]
fn for_each_cell(words: [u64; 4], corner: [isize; 2], mut visit: impl FnMut([isize; 2])) {
    for (index, word) in words.into_iter().enumerate() {
        for bit in ones(word).map(|bit| index * 64 + bit) {
            visit([corner[0] + (bit / SIDE) as isize, corner[1] + (bit % SIDE) as isize]);
        }
    }
}

/// The free cells and those outside. The window may reach beyond `cells`, and over their fences.
#[inline(always)]
fn read_window<S: Simd>(
    simd: S,
    cells: &[u8],
    corner: usize,
    stride: usize,
) -> (u64x4<S>, u64x4<S>) {
    let (mut free, mut outside) = ([0; 4], [0; 4]);
    for word in 0..4 {
        let mut rows = [u8x16::splat(simd, SHUT); 4];
        for (row, bytes) in (4 * word..).zip(&mut rows) {
            let at = corner.wrapping_add(row * stride);
            match (at < cells.len() - SIDE).then(|| &cells[at..at + SIDE]) {
                Some(rest) => *bytes = u8x16::from_slice(simd, rest),
                None if at.wrapping_add(SIDE) < cells.len() + SIDE => {
                    *bytes = u8x16::from_slice(simd, &clipped(cells, at)[..SIDE]);
                }
                None => {}
            }
        }
        let block = rows[0].combine(rows[1]).combine(rows[2].combine(rows[3]));
        (free[word], outside[word]) =
            (block.simd_eq(FREE).to_bitmask(), block.simd_eq(OUTSIDE).to_bitmask());
    }
    (u64x4::from_slice(simd, &free), u64x4::from_slice(simd, &outside))
}
