//! A block is a bitset of 32 x 64 cells, laid out so that a BFS layer is two shifts and two
//! shuffles.
//!
//! Colour the grid like a checkerboard. Every step changes colour, so each minute computes one
//! colour from the other and touches only half of the cells.
//!
//! Each colour is stored as two vectors: one for the even rows, and one for the odd rows. Each lane
//! of a vector is one row. Bit `i` of a lane is column `2i` or `2i + 1`:
//!
//! ```text
//! A b A b A b     A and B have colour 0, a and b colour 1.
//! a B a B a B     Left and right of an A are the b of the bit before, and of the same bit.
//! A b A b A b     Above and below it are the a of the lane before, and of the same lane.
//! ```

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64, u32x16};

use crate::{
    GridView, Position,
    bits::{first_bits, load},
};

pub(super) const ROWS: usize = 32;
pub(super) const COLS: usize = 64;
const LANES: usize = ROWS / 2;

/// A set of cells, indexed by colour.
pub(super) type Block = [Half; 2];

pub(super) const EMPTY: Block = [Half([[0; LANES]; 2]); 2];

/// The four corner triangles. Only their cells can be within sixteen steps of a diagonally adjacent
/// block.
pub(super) const CORNERS: Half = {
    let (mut lanes, mut lane) = ([0; LANES], 0);
    while lane < LANES / 2 {
        let triangles = 0xFF >> lane | 0xFF00_0000 << lane;
        (lanes[lane], lanes[LANES - 1 - lane], lane) = (triangles, triangles, lane + 1);
    }
    Half([lanes; 2])
};

/// The cells of one colour, indexed by the parity of the row and then by lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Half([[u32; LANES]; 2]);

/// A [`Half`] in registers.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd>([u32x16<S>; 2]);

pub(super) fn colour(cell: Position) -> usize {
    (cell.row + cell.col) % 2
}

pub(super) fn insert(block: &mut Block, cell: Position) {
    block[colour(cell)].0[cell.row % 2][cell.row % ROWS / 2] |= 1 << (cell.col % COLS / 2);
}

pub(super) fn contains(block: &Block, cell: Position) -> bool {
    block[colour(cell)].0[cell.row % 2][cell.row % ROWS / 2] >> (cell.col % COLS / 2) & 1 == 1
}

/// The OR of the two colours.
#[inline(always)]
pub(super) fn both<S: Simd>(simd: S, block: &Block) -> Cells<S> {
    block[0].get(simd).or(block[1].get(simd))
}

/// Sets both blocks to their union.
pub(super) fn unite(ours: &mut Block, theirs: &mut Block) {
    for (ours, theirs) in ours.iter_mut().zip(theirs) {
        for (word, other) in ours.0.as_flattened_mut().iter_mut().zip(theirs.0.as_flattened()) {
            *word |= other;
        }
        *theirs = *ours;
    }
}

impl Half {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> Cells<S> {
        Cells([u32x16::load_array_ref(simd, &self.0[0]), u32x16::load_array_ref(simd, &self.0[1])])
    }

    /// The position of any one cell in the set. `corner` is the block's top left cell.
    pub fn any_cell(&self, colour: usize, corner: Position) -> Option<Position> {
        let (index, word) = self.0.as_flattened().iter().enumerate().find(|it| *it.1 != 0)?;
        let row = 2 * (index % LANES) + index / LANES;
        let col = 2 * word.trailing_zeros() as usize + (row + colour) % 2;
        Some(Position::new(corner.row + row, corner.col + col))
    }
}

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn put(self) -> Half {
        Half([self.0[0].to_array(), self.0[1].to_array()])
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    /// The OR of the even rows and the odd rows.
    #[inline(always)]
    pub fn folded(self) -> u32x16<S> {
        self.0[0] | self.0[1]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.folded().simd_eq(0).all_true()
    }

    /// Cuts the block into 64 patches of 2 x 16 cells. Returns a bit for each patch that is not
    /// empty, in reading order.
    #[inline(always)]
    pub fn patches(self) -> u64 {
        !self.folded().bitcast::<u8x64<S>>().simd_eq(0).to_bitmask()
    }
}

/// The cells of colour `TO` that are next to a cell of the set. The set is given as this block and
/// those above, below, to the left and to the right.
#[inline(always)]
pub(super) fn neighbours<S: Simd, const TO: usize>(simd: S, blocks: [&Block; 5]) -> Cells<S> {
    let [here, above, below, left, right] = blocks;
    let from = 1 - TO;
    let rows @ [even, odd] = here[from].get(simd).0;
    let over = above[from].get(simd).0[1].slide::<{ LANES - 1 }>(odd);
    let under = even.slide::<1>(below[from].get(simd).0[0]);
    let mut beside = rows;
    beside[TO] = rows[TO] << 1 | left[from].get(simd).0[TO] >> 31;
    beside[from] = rows[from] >> 1 | right[from].get(simd).0[from] << 31;
    let both = even | odd;
    Cells([both | beside[0] | over, both | beside[1] | under])
}

/// Reads the block at `corner` from the text. Each of `sets` gets the cells that hold its symbol.
#[inline(always)]
pub(super) fn read<S: Simd, const N: usize>(
    simd: S,
    grid: &GridView,
    corner: Position,
    mut sets: [(u8, &mut Block); N],
) {
    let GridView { text, rows, cols, stride, .. } = *grid;
    // Four rows at a time. One comparison fills two lanes.
    for pair in 0..ROWS.min(rows - corner.row).div_ceil(4) {
        for parity in 0..2 {
            let offset = (corner.row + 4 * pair + parity) * stride + corner.col;
            let (upper, lower) = (load(simd, text, offset), load(simd, text, offset + 2 * stride));
            let (even, odd) = upper.deinterleave(lower);
            for (symbol, block) in &mut sets {
                for (colour, bytes) in [(parity, even), (1 - parity, odd)] {
                    let bits = bytes.simd_eq(*symbol).to_bitmask();
                    block[colour].0[parity].as_chunks_mut().0[pair] =
                        [bits as u32, (bits >> 32) as u32];
                }
            }
        }
    }
    // Clear the bits outside the grid, which came from unrelated text.
    if corner.row + ROWS > rows || corner.col + COLS > cols {
        let [even, odd] = in_rows(simd, corner, &(0..rows)).0;
        let inside = [0, 1].map(|odd| first_bits((cols - corner.col - odd).div_ceil(2)) as u32);
        for (_, block) in sets {
            for (colour, half) in block.iter_mut().enumerate() {
                *half = half
                    .get(simd)
                    .and(Cells([even & inside[colour], odd & inside[1 - colour]]))
                    .put();
            }
        }
    }
}

/// The border cells in the block at `corner`, by colour. Some cells outside the grid are included.
#[inline(always)]
pub(super) fn border<S: Simd>(simd: S, grid: &GridView, corner: Position) -> [Cells<S>; 2] {
    let last_col = grid.cols - 1 - corner.col;
    let right = u32::from(last_col < COLS) << (last_col % COLS / 2);
    let (even_cols, odd_cols) = if last_col.is_multiple_of(2) { (right, 0) } else { (0, right) };
    let even_cols = even_cols | u32::from(corner.col == 0);
    let [even, odd] = in_rows(simd, corner, &(1..grid.rows - 1)).0;
    [Cells([!even | even_cols, !odd | odd_cols]), Cells([!even | odd_cols, !odd | even_cols])]
}

/// The cells in the block at `corner` that lie in `rows`. The mask is the same for both colours.
#[inline(always)]
pub(super) fn in_rows<S: Simd>(simd: S, corner: Position, rows: &Range<usize>) -> Cells<S> {
    let (none, all) = (u32x16::splat(simd, 0), u32x16::splat(simd, u32::MAX));
    let first = corner.row.wrapping_sub(rows.start) as u32;
    let even = u32x16::from_fn(simd, |lane| 2 * lane as u32) + first;
    let len = rows.len() as u32;
    Cells([even.simd_lt(len).select(all, none), (even + 1).simd_lt(len).select(all, none)])
}
