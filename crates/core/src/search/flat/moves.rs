//! The legal moves from each cell, as one byte for each byte of the grid's text.
//!
//! There are two equally short paths round a corner, and only the one that starts horizontally is
//! searched. So a vertical path turns only just after it passes a wall. On open floor, this queues
//! each cell only once:
//!
//! ```text
//! . . J . .       < < J > >
//! . # . . .       v # v v v
//! . . . . .       v < v v v     This turn is needed, because the wall blocks the other path.
//! ```
//!
//! The bytes are computed a chunk at a time, when the search first gets there. A chunk is 2 to 32
//! KB, or only 64 bytes for a narrow frontier that may never visit the rest.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use crate::{
    GridView, SimdLevel,
    bits::{BLOCK, window},
    format::FLOOR,
    memory,
    simd::with_simd,
};

pub(super) const NOT_COMPUTED: u8 = 0;
/// Every computed cell has this bit. A visited cell has only this bit, so it has no moves left.
pub(super) const VISITED: u8 = 1;
pub(super) const EXIT: u8 = 2;
pub(super) const LEFT: u8 = 4;
pub(super) const RIGHT: u8 = 8;
pub(super) const UP: u8 = 16;
pub(super) const DOWN: u8 = 32;
/// `LEFT << TURN` and `RIGHT << TURN` are the horizontal moves that may follow a vertical one,
/// because they go round a wall.
pub(super) const TURN: u8 = 4;

/// A chunk of many rows loads each row from memory once, and not three times.
const CHUNK_ROWS: usize = 32;
const MIN_CHUNK: usize = 2 << 10;
const MAX_CHUNK: usize = 32 << 10;
const SHORT_QUEUE: usize = 8;

/// The queue's unsafe code relies on two facts. `bytes` has a byte for each cell of the grid, and
/// every move leads to another cell of the grid.
#[derive(Debug, Default)]
pub(super) struct Cells {
    pub bytes: Vec<u8>,
    /// The chunks that have been computed. Only these need clearing.
    computed: Vec<Range<usize>>,
    pub queue_len: usize,
}

impl Cells {
    pub fn clear(&mut self, grid: &GridView) {
        self.computed.drain(..).for_each(|chunk| self.bytes[chunk].fill(NOT_COMPUTED));
        if self.bytes.len() < grid.len() + BLOCK {
            self.bytes = memory::zeros_to_read(grid.len() + BLOCK);
        }
    }
}

pub(super) struct Maze<'a> {
    pub grid: &'a GridView<'a>,
    pub level: SimdLevel,
    pub cells: &'a mut Cells,
}

impl Maze<'_> {
    #[inline(always)]
    pub fn at(&mut self, cell: usize) -> &mut u8 {
        if self.cells.bytes[cell] == NOT_COMPUTED {
            self.compute_chunk(cell);
        }
        &mut self.cells.bytes[cell]
    }

    /// Computes the chunk that holds `cell`.
    #[cold]
    #[inline(never)]
    pub fn compute_chunk(&mut self, cell: usize) {
        let GridView { rows, stride, .. } = *self.grid;
        let chunk = (CHUNK_ROWS * stride).clamp(MIN_CHUNK, MAX_CHUNK).next_power_of_two();
        // 64-byte chunks are slower on a small or thin grid, and once there have been three for
        // each row.
        let are_short_chunks_faster =
            rows.min(stride) > 4 * BLOCK && self.cells.computed.len() < 3 * rows;
        let len = if self.cells.queue_len <= SHORT_QUEUE && are_short_chunks_faster {
            BLOCK
        } else {
            chunk
        };
        with_simd!(self.level, simd => {
            let (text, stride) = (&self.grid.text[..self.grid.len()], self.grid.stride);
            let (start, runner) = (cell & !(len - 1), self.grid.symbols.runner);
            let chunk = start..(start + len).min(text.len().next_multiple_of(BLOCK));
            self.cells.computed.push(chunk.clone());
            for (index, block) in self.cells.bytes[chunk].as_chunks_mut().0.iter_mut().enumerate() {
                // Do not overwrite an earlier 64-byte chunk, which may have visited cells.
                if block[0] == NOT_COMPUTED {
                    *block = moves(simd, text, start + index * BLOCK, stride, runner).to_array();
                }
            }
        });
    }
}

/// The bytes of the 64 cells from `start`. The runner's start counts as floor, because a fire may
/// pass through it.
#[inline(always)]
fn moves<S: Simd>(simd: S, text: &[u8], start: usize, stride: usize, runner: u8) -> u8x64<S> {
    let is_open = |bytes: u8x64<S>| bytes.simd_eq(FLOOR) | bytes.simd_eq(runner);
    let [up_left, up, up_right] = window(simd, text, start.wrapping_sub(stride));
    let [left, _, right] = window(simd, text, start);
    let [down_left, down, down_right] = window(simd, text, start + stride);
    let (to_left, to_right) = (is_open(left), is_open(right));
    let bits = [
        (LEFT, to_left),
        (RIGHT, to_right),
        (UP, is_open(up)),
        (DOWN, is_open(down)),
        (LEFT << TURN, to_left & !(up_left.simd_eq(FLOOR) & down_left.simd_eq(FLOOR))),
        (RIGHT << TURN, to_right & !(up_right.simd_eq(FLOOR) & down_right.simd_eq(FLOOR))),
        // Line ends, and the zeros outside the text, are smaller than every cell symbol.
        (EXIT, left.min(right).min(up.min(down)).simd_lt(b' ')),
    ];
    let mut moves = u8x64::splat(simd, VISITED);
    for (bit, is_set) in bits {
        moves |= is_set.select(u8x64::splat(simd, bit), u8x64::splat(simd, 0));
    }
    moves
}
