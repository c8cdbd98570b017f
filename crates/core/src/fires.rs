//! Finds the fires that can spread, which are those next to floor. No other fire can catch the
//! runner. The text is checked 64 bytes at a time.
//!
//! ```text
//! F F # F .     Only the last fire of the first row can spread.
//! # # F # #
//! ```

use std::{iter, ops::Range};

use fearless_simd::prelude::*;

use crate::{
    GridView, SimdLevel,
    bits::{BLOCK, first_bits, load, ones},
    format::FLOOR,
    simd::with_simd,
};

/// Queueing more fires than this is slow enough to be worth avoiding.
const MANY_FIRES: usize = 256;

impl GridView<'_> {
    /// Whether more than [`MANY_FIRES`] fires can spread.
    pub(crate) fn has_many_fires(&self, level: SimdLevel) -> bool {
        self.len() > 4 * MANY_FIRES
            && self.spreading_fires(0..self.len(), level).nth(MANY_FIRES).is_some()
    }

    /// The offsets of the fires that can spread, within `radius` rows and columns of the runner.
    pub(crate) fn spreading_fires_near(
        &self,
        radius: usize,
        level: SimdLevel,
    ) -> impl Iterator<Item = usize> {
        let [rows, cols] = self.around(self.runner(), radius);
        // Whole rows are adjacent in the text, so they are scanned as one range.
        let height = if cols.len() == self.cols { rows.len() } else { 1 };
        rows.step_by(height).flat_map(move |row| {
            let last_row = row + height - 1;
            self.spreading_fires(
                row * self.stride + cols.start..last_row * self.stride + cols.end,
                level,
            )
        })
    }

    /// The offsets of the fires in `bytes` that can spread. The text after the grid may look like
    /// floor and add a fire of the last row, which does no harm.
    fn spreading_fires(
        &self,
        mut bytes: Range<usize>,
        level: SimdLevel,
    ) -> impl Iterator<Item = usize> {
        let Self { text, stride, symbols, .. } = *self;
        let next_block = move || {
            let at = self.first_fire(bytes.clone())?;
            bytes.start = at + BLOCK;
            let spreading = with_simd!(level, simd => {
                let mut is_beside_floor = load(simd, text, at + 1).simd_eq(FLOOR);
                for side in [at.wrapping_sub(1), at.wrapping_sub(stride), at + stride] {
                    is_beside_floor |= load(simd, text, side).simd_eq(FLOOR);
                }
                (load(simd, text, at).simd_eq(symbols.fire) & is_beside_floor).to_bitmask()
            });
            Some(ones(spreading & first_bits(bytes.end - at)).map(move |bit| at + bit))
        };
        iter::from_fn(next_block).flatten()
    }
}
