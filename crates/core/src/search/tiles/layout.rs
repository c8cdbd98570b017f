//! Where tiles lie in the grid, and their data in memory.
//!
//! Tiles stand in vertical strips and are numbered down each strip. A ring of unused tiles
//! surrounds the grid, so that every tile in it has eight neighbours.

use crate::{
    GridView, Position,
    search::checkerboard::{COLS, LANES, Origin},
};

/// Vectors in a plane, and so rows in a lane.
pub(super) const K: usize = 8;
/// One lane above and below, four bits left and right.
pub(super) const MARGIN: usize = K;
pub(super) const OWNED_LANES: usize = LANES - 2;
const OWNED_ROWS: usize = OWNED_LANES * K;
const OWNED_COLS: usize = COLS - 2 * MARGIN;
pub(super) const MARGIN_BITS: u32 = MARGIN as u32 / 2;
pub(super) const OWNED_BITS: u32 = 64 - 2 * MARGIN_BITS;
/// The owned bits of a word.
pub(super) const OWNED: u64 = ((1 << OWNED_BITS) - 1) << MARGIN_BITS;

/// The words of a tile's two planes of free cells.
pub(super) const TILE_WORDS: usize = 2 * K * LANES;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub strips: usize,
    /// Tiles in a strip.
    pub bands: usize,
    /// Moves the grid down by a row if that puts the runner on colour 0.
    spare_rows: usize,
}

impl Layout {
    pub fn new(grid: &GridView) -> Self {
        let spare_rows = (grid.runner().row + grid.runner().col) % 2;
        Self {
            strips: grid.cols.div_ceil(OWNED_COLS) + 2,
            bands: (grid.rows + spare_rows).div_ceil(OWNED_ROWS) + 2,
            spare_rows,
        }
    }

    pub fn tiles(&self) -> usize {
        self.strips * self.bands
    }

    pub fn tiles_in_grid(&self) -> impl Iterator<Item = usize> {
        let bands = self.bands;
        (1..self.strips - 1).flat_map(move |strip| strip * bands + 1..(strip + 1) * bands - 1)
    }

    #[inline]
    pub fn strip_and_band(&self, tile: usize) -> (usize, usize) {
        let strip = (tile as u32 / self.bands as u32) as usize;
        (strip, tile - strip * self.bands)
    }

    #[inline]
    pub fn origin(&self, strip: usize, band: usize) -> Origin {
        Origin {
            row: ((band - 1) * OWNED_ROWS) as isize - (MARGIN + self.spare_rows) as isize,
            col: ((strip - 1) * OWNED_COLS) as isize - MARGIN as isize,
        }
    }

    /// Whether a tile may own cells of the grid's border.
    #[inline]
    pub fn is_on_rim(&self, strip: usize, band: usize) -> bool {
        strip == 1 || band == 1 || strip == self.strips - 2 || band == self.bands - 2
    }

    /// The tile that owns `place`, and which of the 3 x 3 around it have `place` on their board.
    pub fn tiles_that_see(&self, place: Position) -> (usize, u16) {
        let row = place.row + self.spare_rows;
        let near = |at: usize, owned: usize| {
            u16::from(at % owned < MARGIN) | 0b010 | u16::from(at % owned >= owned - MARGIN) << 2
        };
        let (down, across) = (near(row, OWNED_ROWS), near(place.col, OWNED_COLS));
        let around = (0..3).map(|strip| ((across >> strip & 1) * down) << (3 * strip)).sum();
        ((place.col / OWNED_COLS + 1) * self.bands + row / OWNED_ROWS + 1, around)
    }

    /// The words of a strip's fronts: for fire and runner, `K` runs of lanes down the whole strip.
    /// A board's vector is eight consecutive words of a run, its neighbours' lanes included.
    #[inline]
    pub fn strip_words(&self) -> usize {
        2 * K * self.run_words()
    }

    #[inline]
    pub fn run_words(&self) -> usize {
        // An odd length keeps a board's vectors out of each other's cache sets.
        (self.bands - 2) * OWNED_LANES + 3
    }

    /// Where in its strip's fronts the first vector of a board starts.
    #[inline]
    pub fn front_offset(&self, kind: usize, band: usize) -> usize {
        kind * K * self.run_words() + (band - 1) * OWNED_LANES
    }
}
