//! Checks every byte of a grid that is laid out as judges write it, 64 bytes at a time.
//!
//! If each row ends where the header says, and the number of cell symbols is rows x columns, then
//! no byte is left over to be anything else:
//!
//! ```text
//! text    # J . \n . F # \n
//! cells   1 1 1 0  1 1 1 0     six of them, and a line end at 3 and at 7
//! ```
//!
//! This module only says yes or no. On a no, [`super::tolerant`] reads the grid or finds the error.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::header::Dimensions;
use crate::{
    GridView, Join, SimdLevel,
    bits::{BLOCK, FIRST_BITS, LINE_ENDS, TINY_BYTES, first_bits, load},
    format::{FLOOR, Symbols, WALL},
    grid::band_len,
    simd::with_simd,
};

/// Less text than this is not worth handing to another thread.
const SHARED_BYTES: usize = 2 << 20;

/// The grid that `text` starts with, if it is clean.
#[inline(always)]
pub(super) fn read(
    text: &[u8],
    Dimensions { rows, cols, .. }: Dimensions,
    symbols: Symbols,
    level: SimdLevel,
    join: Join,
) -> Option<GridView<'_>> {
    let stride = if text.get(cols) == Some(&b'\r') { cols + 2 } else { cols + 1 };
    let mut grid = GridView { text, rows, cols, stride, symbols, runner: 0, fire_bands: 1 };
    match text.first_chunk() {
        Some(text) if rows * stride <= TINY_BYTES && stride == cols + 1 => {
            let len = rows * stride;
            grid.runner = with_simd!(level, simd => tiny_runner(simd, text, len, stride, symbols))?;
        }
        _ => (grid.runner, grid.fire_bands) = runner_and_fire_bands(&grid, level, join)?,
    }
    Some(grid)
}

#[inline(always)]
fn is_cell<S: Simd>(block: u8x64<S>, symbols: Symbols) -> mask8x64<S> {
    let plain = block.simd_eq(FLOOR) | block.simd_eq(WALL);
    plain | block.simd_eq(symbols.fire) | block.simd_eq(symbols.runner)
}

/// The runner's offset in a clean tiny grid. No branch depends on the grid's size.
#[inline(always)]
fn tiny_runner<S: Simd>(
    simd: S,
    text: &[u8; TINY_BYTES],
    len: usize,
    stride: usize,
    symbols: Symbols,
) -> Option<usize> {
    let (mut strays, mut runners, mut runner) = (0, 0, 0);
    for word in 0..TINY_BYTES / BLOCK {
        let block = load(simd, text, word * BLOCK);
        let (inside, line_ends) = (FIRST_BITS[len][word], LINE_ENDS[stride][word]);
        let line_feeds = block.simd_eq(b'\n').to_bitmask();
        let cells = is_cell(block, symbols).to_bitmask();
        strays |= inside & !(line_feeds & line_ends | cells & !line_ends);
        let here = block.simd_eq(symbols.runner).to_bitmask() & inside;
        runners += here.count_ones();
        runner += usize::from(here != 0) * (word * BLOCK + here.trailing_zeros() as usize);
    }
    (strays == 0 && runners == 1).then_some(runner)
}

#[derive(Default)]
struct Census {
    cells: usize,
    runners: usize,
    runner: usize,
    fire_bands: u64,
    has_misplaced_line_end: bool,
}

fn runner_and_fire_bands(grid: &GridView, level: SimdLevel, join: Join) -> Option<(usize, u64)> {
    let len = grid.len();
    let last_line_end: &[u8] = if grid.stride == grid.cols + 1 { b"\n" } else { b"\r\n" };
    let after = grid.text.get(len..)?;
    if !after.is_empty() && !after.starts_with(last_line_end) {
        return None;
    }
    let census = survey(grid, 0..len, level, join);
    let is_clean = census.cells == grid.rows * grid.cols && !census.has_misplaced_line_end;
    (is_clean && census.runners == 1).then_some((census.runner, census.fire_bands))
}

/// Surveys `bytes`, which starts at a band.
fn survey(grid: &GridView, bytes: Range<usize>, level: SimdLevel, join: Join) -> Census {
    let band_len = band_len(grid.len());
    if bytes.len() < SHARED_BYTES || bytes.len() <= band_len {
        return with_simd!(level, simd => survey_bands(simd, grid, bytes, band_len));
    }
    let middle = bytes.start + (bytes.len() / 2).next_multiple_of(band_len);
    let (mut left, mut right) = (Census::default(), Census::default());
    join(&mut || left = survey(grid, bytes.start..middle, level, join), &mut || {
        right = survey(grid, middle..bytes.end, level, join);
    });
    Census {
        cells: left.cells + right.cells,
        runners: left.runners + right.runners,
        runner: left.runner.max(right.runner),
        fire_bands: left.fire_bands | right.fire_bands,
        has_misplaced_line_end: left.has_misplaced_line_end || right.has_misplaced_line_end,
    }
}

#[inline(always)]
fn survey_bands<S: Simd>(simd: S, grid: &GridView, bytes: Range<usize>, band_len: usize) -> Census {
    let GridView { text, cols, stride, symbols, .. } = *grid;
    let mut census = Census::default();
    let mut row_end = if bytes.start == 0 { cols } else { bytes.start / stride * stride + cols };
    let mut band = if bytes.start == 0 { 0 } else { bytes.start / band_len };
    let mut start = bytes.start;
    while start < bytes.end {
        let end = bytes.end.min(start + band_len);
        let mut fires = mask8x64::splat(simd, false);
        let blocks = text[start..end].chunks_exact(BLOCK);
        let tail = end - blocks.remainder().len();
        for (index, block) in blocks.enumerate() {
            let block = u8x64::from_slice(simd, block);
            fires |= block.simd_eq(symbols.fire);
            census.count(block, start + index * BLOCK, u64::MAX, symbols);
        }
        let (block, inside) = (load(simd, text, tail), first_bits(end - tail));
        census.count(block, tail, inside, symbols);
        let fires = fires.to_bitmask() | block.simd_eq(symbols.fire).to_bitmask() & inside;
        census.fire_bands |= u64::from(fires != 0) << band;

        let first_of_line_end = if stride == cols + 1 { b'\n' } else { b'\r' };
        while row_end < end {
            census.has_misplaced_line_end |=
                (text[row_end] != first_of_line_end) | (text[row_end + stride - cols - 1] != b'\n');
            row_end += stride;
        }
        (start, band) = (end, band + 1);
    }
    census
}

impl Census {
    #[inline(always)]
    fn count<S: Simd>(&mut self, block: u8x64<S>, offset: usize, inside: u64, symbols: Symbols) {
        self.cells += (is_cell(block, symbols).to_bitmask() & inside).count_ones() as usize;
        let runners = block.simd_eq(symbols.runner);
        if runners.any_true() && runners.to_bitmask() & inside != 0 {
            self.runners += (runners.to_bitmask() & inside).count_ones() as usize;
            self.runner = offset + runners.to_bitmask().trailing_zeros() as usize;
        }
    }
}
