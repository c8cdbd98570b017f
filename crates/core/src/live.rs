//! Finds the live fires, those beside floor, 64 bytes at a time. No other can catch the runner.
//!
//! ```text
//! F F # F .     Only the last fire of the first row is live.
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

/// To queue more fires than this is a cost worth avoiding.
const CROWD: usize = 256;

impl GridView<'_> {
    /// Whether more than [`CROWD`] fires are live.
    pub(crate) fn is_crowded(&self, level: SimdLevel) -> bool {
        self.len() > 4 * CROWD && self.live_fires(0..self.len(), level).nth(CROWD).is_some()
    }

    /// The offsets of the live fires within `reach` rows and columns of the runner.
    pub(crate) fn live_fires_near(
        &self,
        reach: usize,
        level: SimdLevel,
    ) -> impl Iterator<Item = usize> {
        let [rows, cols] = self.around(self.runner(), reach);
        // Whole rows make one stretch of text.
        let height = if cols.len() == self.cols { rows.len() } else { 1 };
        rows.step_by(height).flat_map(move |row| {
            let last_row = row + height - 1;
            self.live_fires(
                row * self.stride + cols.start..last_row * self.stride + cols.end,
                level,
            )
        })
    }

    /// The text after the grid may make a fire in the last row seem live, which does no harm.
    fn live_fires(&self, mut bytes: Range<usize>, level: SimdLevel) -> impl Iterator<Item = usize> {
        let Self { text, stride, symbols, .. } = *self;
        let next_block = move || {
            let at = self.first_fire(bytes.clone())?;
            bytes.start = at + BLOCK;
            let live = with_simd!(level, simd => {
                let mut is_beside_floor = load(simd, text, at + 1).simd_eq(FLOOR);
                for side in [at.wrapping_sub(1), at.wrapping_sub(stride), at + stride] {
                    is_beside_floor |= load(simd, text, side).simd_eq(FLOOR);
                }
                (load(simd, text, at).simd_eq(symbols.fire) & is_beside_floor).to_bitmask()
            });
            Some(ones(live & first_bits(bytes.end - at)).map(move |bit| at + bit))
        };
        iter::from_fn(next_block).flatten()
    }
}
