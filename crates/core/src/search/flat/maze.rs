//! A byte for each byte of the grid's text, which says where to go from there.
//!
//! Of two equally short ways round a corner, only the one that starts sideways is taken. So whoever
//! goes up or down turns only where he passes a wall, and in a field each cell is queued once:
//!
//! ```text
//! . . J . .       < < J > >
//! . # . . .       v # v v v
//! . . . . .       v < v v v     The turn is needed, as the way through the wall is shut.
//! ```
//!
//! The bytes are laid out when the search first comes there: a page at a time, or only 64 for a
//! front so narrow that it may never see the rest.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use crate::{
    GridView, SimdLevel,
    bits::{BLOCK, window},
    format::FLOOR,
    memory,
    simd::with_simd,
};

pub(super) const UNLAID: u8 = 0;
/// Set in every cell that is laid out, and all that is left of one that is taken.
pub(super) const TAKEN: u8 = 1;
pub(super) const EXIT: u8 = 2;
pub(super) const LEFT: u8 = 4;
pub(super) const RIGHT: u8 = 8;
pub(super) const UP: u8 = 16;
pub(super) const DOWN: u8 = 32;
/// A way to the side that passes a wall is also a turn, so many bits higher.
pub(super) const TURN: u8 = 4;

/// A page of many rows reads each of them from memory once, and not three times.
const PAGE_ROWS: usize = 32;
const SHORTEST_PAGE: usize = 2 << 10;
const LONGEST_PAGE: usize = 32 << 10;
const SHORT_QUEUE: usize = 8;

/// The queue's unsafe code counts on this: there is a byte for each cell of the grid, and a way
/// leads only to another cell.
#[derive(Debug, Default)]
pub(super) struct Cells {
    pub bytes: Vec<u8>,
    laid: Vec<Range<usize>>,
    pub queue_len: usize,
}

impl Cells {
    pub fn clear(&mut self, grid: &GridView) {
        self.laid.drain(..).for_each(|page| self.bytes[page].fill(UNLAID));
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
        if self.cells.bytes[cell] == UNLAID {
            self.lay_out(cell);
        }
        &mut self.cells.bytes[cell]
    }

    /// Lays out the page or the piece that holds `cell`.
    #[cold]
    #[inline(never)]
    pub fn lay_out(&mut self, cell: usize) {
        let GridView { rows, stride, .. } = *self.grid;
        let page = (PAGE_ROWS * stride).clamp(SHORTEST_PAGE, LONGEST_PAGE).next_power_of_two();
        // Pieces cost more than pages on a small or thin grid, and once each row has had three.
        let do_pieces_pay = rows.min(stride) > 4 * BLOCK && self.cells.laid.len() < 3 * rows;
        let len = if self.cells.queue_len <= SHORT_QUEUE && do_pieces_pay { BLOCK } else { page };
        with_simd!(self.level, simd => {
            let (text, stride) = (&self.grid.text[..self.grid.len()], self.grid.stride);
            let (start, runner) = (cell & !(len - 1), self.grid.symbols.runner);
            let page = start..(start + len).min(text.len().next_multiple_of(BLOCK));
            self.cells.laid.push(page.clone());
            for (index, block) in self.cells.bytes[page].as_chunks_mut().0.iter_mut().enumerate() {
                // A piece that is there already may have cells taken.
                if block[0] == UNLAID {
                    *block = ways(simd, text, start + index * BLOCK, stride, runner).to_array();
                }
            }
        });
    }
}

/// The bytes of the 64 cells from `start`. The `runner`'s cell is open, as a fire may pass through.
#[inline(always)]
fn ways<S: Simd>(simd: S, text: &[u8], start: usize, stride: usize, runner: u8) -> u8x64<S> {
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
        // Line ends, and the zeros around the text, come before all symbols.
        (EXIT, left.min(right).min(up.min(down)).simd_lt(b' ')),
    ];
    let mut ways = u8x64::splat(simd, TAKEN);
    for (bit, is_set) in bits {
        ways |= is_set.select(u8x64::splat(simd, bit), u8x64::splat(simd, 0));
    }
    ways
}
