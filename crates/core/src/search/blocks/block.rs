//! 32 x 64 cells as bits, laid out so that a minute is two shifts and two shuffles.
//!
//! Colour the grid like a checkerboard. Every step changes colour, so a minute makes one colour
//! from the other, and touches only half of the cells. A colour is two vectors, the even rows and
//! the odd rows. A row is a lane, and bit `b` is column `2b` or `2b + 1`:
//!
//! ```text
//! A b A b A b     A and B have colour 0, a and b colour 1.
//! a B a B a B     Beside an A are the b of the same bit, and of the bit before.
//! A b A b A b     Above and below it are the a of the lane before, and of the same lane.
//! ```

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64, u16x32, u32x16};

use crate::{
    GridView, Position,
    bits::{first_bits, load},
    format::FLOOR,
};

pub(super) const ROWS: usize = 32;
pub(super) const COLS: usize = 64;
const LANES: usize = ROWS / 2;

/// A set of cells, by colour.
pub(super) type Block = [Half; 2];

pub(super) const EMPTY: Block = [Half([[0; LANES]; 2]); 2];

/// The cells of one colour: by the parity of the row, and then by lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Half([[u32; LANES]; 2]);

/// A [`Half`] in registers.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd>([u32x16<S>; 2]);

pub(super) fn colour(cell: Position) -> usize {
    (cell.row + cell.col) % 2
}

/// The cells of one row of a block: those in even columns, and those in odd ones.
pub(super) type Row = [u32; 2];

/// The row that holds only `cell`.
pub(super) fn lone(cell: Position) -> Row {
    let bit = 1 << (cell.col % COLS / 2);
    if cell.col.is_multiple_of(2) { [bit, 0] } else { [0, bit] }
}

/// Adds `cells` to a `row` of the grid, and returns their [patches](Cells::patches).
pub(super) fn insert(block: &mut Block, row: usize, cells: Row) -> u64 {
    let (parity, lane) = (row % 2, row % ROWS / 2);
    block[parity].0[parity][lane] |= cells[0];
    block[1 - parity].0[parity][lane] |= cells[1];
    let quarters = (cells[0] | cells[1]).to_le_bytes().into_iter().enumerate();
    quarters.map(|(index, cells)| u64::from(cells != 0) << (4 * lane + index)).sum()
}

/// Gives each of two blocks the cells of both.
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

    /// One of the cells, given their `colour` and the top left cell of their block.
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

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.0[0] | self.0[1]).simd_eq(0).all_true()
    }

    /// A bit for each patch of 2 x 16 cells that holds any, in reading order.
    #[inline(always)]
    pub fn patches(self) -> u64 {
        !(self.0[0] | self.0[1]).bitcast::<u8x64<S>>().simd_eq(0).to_bitmask()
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

/// Writes the floor cells from `corner` on to `block`.
#[inline(always)]
pub(super) fn read_floor<S: Simd>(simd: S, grid: &GridView, corner: Position, block: &mut Block) {
    let GridView { text, rows, cols, stride, .. } = *grid;
    let mut offset = corner.row * stride + corner.col;
    for lane in 0..ROWS.min(rows - corner.row).div_ceil(2) {
        for parity in 0..2 {
            [block[parity].0[parity][lane], block[1 - parity].0[parity][lane]] =
                read_row(simd, text, offset, FLOOR);
            offset += stride;
        }
    }
    // What lies beyond the grid is other text.
    if corner.row + ROWS > rows || corner.col + COLS > cols {
        let [even, odd] = in_rows(simd, corner, &(0..rows)).0;
        let inside = first_cols(cols - corner.col);
        for (colour, half) in block.iter_mut().enumerate() {
            *half =
                half.get(simd).and(Cells([even & inside[colour], odd & inside[1 - colour]])).put();
        }
    }
}

/// The fires in the row of a block that holds `cell`.
#[inline(always)]
pub(super) fn read_fires<S: Simd>(simd: S, grid: &GridView, cell: Position) -> Row {
    let col = cell.col / COLS * COLS;
    let [even, odd] = read_row(simd, grid.text, cell.row * grid.stride + col, grid.symbols.fire);
    let inside = first_cols(grid.cols - col);
    [even & inside[0], odd & inside[1]]
}

#[inline(always)]
fn read_row<S: Simd>(simd: S, text: &[u8], offset: usize, symbol: u8) -> Row {
    let pairs: u16x32<S> = load(simd, text, offset).bitcast();
    let (even, odd) = (|byte| u16::from_ne_bytes([byte, 0]), |byte| u16::from_ne_bytes([0, byte]));
    [
        (pairs & even(0xFF)).simd_eq(even(symbol)).to_bitmask() as u32,
        (pairs & odd(0xFF)).simd_eq(odd(symbol)).to_bitmask() as u32,
    ]
}

#[inline(always)]
fn first_cols(count: usize) -> Row {
    [first_bits(count.div_ceil(2)) as u32, first_bits(count / 2) as u32]
}

/// By colour, the cells from `corner` on that lie on the grid's border, and some outside the grid.
#[inline(always)]
pub(super) fn border<S: Simd>(simd: S, grid: &GridView, corner: Position) -> [Cells<S>; 2] {
    let last_col = grid.cols - 1 - corner.col;
    let right = u32::from(last_col < COLS) << (last_col % COLS / 2);
    let (even_cols, odd_cols) = if last_col.is_multiple_of(2) { (right, 0) } else { (0, right) };
    let even_cols = even_cols | u32::from(corner.col == 0);
    let [even, odd] = in_rows(simd, corner, &(1..grid.rows - 1)).0;
    [Cells([!even | even_cols, !odd | odd_cols]), Cells([!even | odd_cols, !odd | even_cols])]
}

/// The cells from `corner` on that lie in `rows`, of either colour.
#[inline(always)]
pub(super) fn in_rows<S: Simd>(simd: S, corner: Position, rows: &Range<usize>) -> Cells<S> {
    let (none, all) = (u32x16::splat(simd, 0), u32x16::splat(simd, u32::MAX));
    let first = corner.row.wrapping_sub(rows.start) as u32;
    let even = u32x16::from_fn(simd, |lane| 2 * lane as u32) + first;
    let len = rows.len() as u32;
    Cells([even.simd_lt(len).select(all, none), (even + 1).simd_lt(len).select(all, none)])
}
