//! The floor of one stripe, as blocks. A block is read from the text when a frontier first comes
//! near it.
//!
//! Each block has an *id*, which counts in reading order and includes a frame of padding. A block
//! that has been read also has a *slot*, which counts in the order that the blocks were read.
//! Bitsets are stored by slot, so memory is only used where the frontiers go:
//!
//! ```text
//!     ids             slots
//!  0  1  2  3        0 0 0 0
//!  4 [5  6  7]       0 3 1 0     Three blocks have been read.
//!  8 [9 10 11]       0 0 2 0     Slot 0 is empty, and stands for all the others.
//! 12 13 14 15        0 0 0 0
//! ```

use std::ops::Range;

use super::block::{self, Block, COLS, ROWS};
use crate::{
    GridView, Position, SimdLevel, format::FLOOR, huge_page_vec::HugePageVec, memory,
    simd::with_simd,
};

const UNREAD: u32 = 0;

/// Where a block lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    pub id: usize,
    /// The top left cell.
    pub corner: Position,
    /// The distance in ids to the block above, below, to the left and to the right, or 0 if there
    /// is none.
    pub steps: [u32; 4],
}

#[derive(Debug, Default)]
pub(super) struct Map {
    pub block_rows: Range<usize>,
    /// The grid rows that this stripe computes correctly. That excludes the outer half of a shared
    /// row of blocks, which frontiers in the other stripe can reach.
    pub own_rows: Range<usize>,
    /// The distance in ids from a block to the one below it.
    pub width: usize,
    /// Indexed by id.
    slots: Vec<u32>,
    /// Indexed by slot, as is `locations`.
    pub floors: HugePageVec<Block>,
    pub locations: Vec<Location>,
    /// How many slots to reserve.
    pub capacity: usize,
}

impl Map {
    pub fn reset(&mut self, grid: &GridView, block_rows: Range<usize>) {
        for location in self.locations.drain(..) {
            self.slots[location.id] = UNREAD;
        }
        self.width = grid.cols.div_ceil(COLS) + 1;
        // The blocks of a thin grid are mostly empty, and few of them are ever read.
        self.capacity = block_rows.len() * grid.cols.div_ceil(COLS).min(grid.cols / 16) + 1;
        let margin = |is_shared: bool| usize::from(is_shared) * ROWS / 2;
        let (top, bottom) = (block_rows.start * ROWS, block_rows.end * ROWS);
        self.own_rows = top + margin(top > 0)..bottom - margin(bottom < grid.rows);
        self.block_rows = block_rows;
        if self.slots.len() < self.id_count() {
            self.slots = memory::zeros(self.id_count());
        }
        self.floors.clear_for(self.capacity);
        self.locations.push(Location { id: 0, corner: Position::new(0, 0), steps: [0; 4] });
    }

    pub fn id_count(&self) -> usize {
        (self.block_rows.len() + 2) * self.width
    }

    /// The id of the block that holds `cell`, if it is in this stripe.
    pub fn id_of(&self, cell: Position) -> Option<usize> {
        let (block_row, first) = (cell.row / ROWS, self.block_rows.start);
        self.block_rows
            .contains(&block_row)
            .then(|| (block_row - first + 1) * self.width + cell.col / COLS + 1)
    }

    /// The slots of block `id`, and of the blocks above, below, to the left and to the right.
    #[inline(always)]
    pub fn slots_around(&self, id: usize) -> [u32; 5] {
        [id, id - self.width, id + self.width, id - 1, id + 1].map(|it| self.slots[it])
    }

    /// The slot of block `id`. Reads the block first if necessary.
    #[inline(always)]
    pub fn slot(&mut self, level: SimdLevel, grid: &GridView, id: usize) -> usize {
        if self.slots[id] == UNREAD {
            self.read(level, grid, id);
        }
        self.slots[id] as usize
    }

    /// Reads block `id`. On a wide grid it reads a few neighbours in the row too, because one long
    /// read from memory is much faster than several short ones.
    #[inline(never)]
    fn read(&mut self, level: SimdLevel, grid: &GridView, id: usize) {
        let (width, block_col) = (self.width, id % self.width - 1);
        let (block_row, len) = (self.block_rows.start + id / width - 1, (width / 16).clamp(1, 4));
        let block_cols = block_col / len * len..(block_col / len * len + len).min(width - 1);
        for row in (block_row * ROWS..(block_row + 1) * ROWS).take_while(|_| len > 1) {
            for block_col in block_cols.start..=block_cols.end {
                memory::prefetch(grid.text, row * grid.stride + block_col * COLS);
            }
        }
        for (block_col, id) in block_cols.clone().zip(id - block_col + block_cols.start..) {
            let (slot, corner) =
                (self.locations.len(), Position::new(block_row * ROWS, block_col * COLS));
            let steps = [
                width as u32 * u32::from(block_row > self.block_rows.start),
                width as u32 * u32::from(block_row + 1 < self.block_rows.end),
                u32::from(block_col > 0),
                u32::from(block_col + 2 < width),
            ];
            self.slots[id] = slot as u32;
            self.locations.push(Location { id, corner, steps });
            let floor = self.floors.grown_to(slot);
            with_simd!(level, simd => block::read(simd, grid, corner, [(FLOOR, floor)]));
        }
    }
}
