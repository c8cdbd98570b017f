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
    memory::{PREFETCH_DISTANCE, prefetch},
    simd::with_simd,
};

/// Less text than this is not worth handing to another thread.
const SHARED_BYTES: usize = 2 << 20;
/// How many bytes of a grid are counted before the first test of the counts.
pub(super) const FIRST_STRETCH: usize = 1 << 16;
/// The same once the file has had an error, so that many bad cases stay cheap.
pub(super) const AFTER_ERROR: usize = BLOCK;
const GROWTH: usize = 8;
const THIN: usize = BLOCK / 4;

/// The grid that `text` starts with, if it is clean.
#[inline(always)]
pub(super) fn read(
    text: &[u8],
    Dimensions { rows, cols, .. }: Dimensions,
    symbols: Symbols,
    level: SimdLevel,
    join: Join,
    first_stretch: usize,
) -> Option<GridView<'_>> {
    let stride = if text.get(cols) == Some(&b'\r') { cols + 2 } else { cols + 1 };
    let (runner, fire_bands) = match text.first_chunk() {
        Some(tiny) if rows * stride <= TINY_BYTES && stride == cols + 1 => {
            prefetch(text, PREFETCH_DISTANCE);
            let len = rows * stride;
            (tiny_runner(level, tiny, len, stride, symbols)?, 1)
        }
        _ => {
            let grid = GridView { text, rows, cols, stride, symbols, runner: 0, fire_bands: 0 };
            runner_and_fire_bands(&grid, level, join, first_stretch)?
        }
    };
    Some(GridView { text, rows, cols, stride, symbols, runner, fire_bands })
}

#[inline(always)]
fn is_cell<S: Simd>(block: u8x64<S>, symbols: Symbols) -> mask8x64<S> {
    let plain = block.simd_eq(FLOOR) | block.simd_eq(WALL);
    plain | block.simd_eq(symbols.fire) | block.simd_eq(symbols.runner)
}

/// The runner's offset in a clean tiny grid.
#[inline(never)]
fn tiny_runner(
    level: SimdLevel,
    text: &[u8; TINY_BYTES],
    len: usize,
    stride: usize,
    symbols: Symbols,
) -> Option<usize> {
    let (mut bad_bytes, mut runners, mut runner) = (0, 0, 0);
    with_simd!(level, simd => for word in 0..len.div_ceil(BLOCK) {
        let block = load(simd, text, word * BLOCK);
        let (inside, line_ends) = (FIRST_BITS[len][word], LINE_ENDS[stride][word]);
        let line_feeds = block.simd_eq(b'\n').to_bitmask();
        let cells = is_cell(block, symbols).to_bitmask();
        bad_bytes |= inside & !(line_feeds & line_ends | cells & !line_ends);
        let here = block.simd_eq(symbols.runner).to_bitmask() & inside;
        runners += here.count_ones();
        runner += usize::from(here != 0) * (word * BLOCK + here.trailing_zeros() as usize);
    });
    (bad_bytes == 0 && runners == 1).then_some(runner)
}

#[derive(Default)]
struct Counts {
    cells: usize,
    runners: usize,
    runner: usize,
    fire_bands: u64,
    has_misplaced_line_end: bool,
}

/// Counts in ever longer stretches, and stops at the first bad one. So a header that promises too
/// many rows costs little.
fn runner_and_fire_bands(
    grid: &GridView,
    level: SimdLevel,
    join: Join,
    first_stretch: usize,
) -> Option<(usize, u64)> {
    let len = grid.len();
    let ends_well = match grid.text.get(len..)? {
        [] => true,
        [b'\n', ..] => grid.stride == grid.cols + 1,
        [b'\r', b'\n', ..] => grid.stride == grid.cols + 2,
        _ => false,
    };
    let (mut counts, mut end) = (Counts::default(), 0);
    while ends_well && end < len {
        let stretch = end..len.min(first_stretch.max(GROWTH * end));
        end = stretch.end;
        counts = counts.and(&count_cells(grid, stretch, level, join));
        let cells = if end == len {
            grid.rows * grid.cols
        } else {
            end / grid.stride * grid.cols + grid.cols.min(end % grid.stride)
        };
        if counts.cells != cells || counts.has_misplaced_line_end {
            return None;
        }
    }
    (counts.runners == 1).then_some((counts.runner, counts.fire_bands))
}

fn count_cells(grid: &GridView, bytes: Range<usize>, level: SimdLevel, join: Join) -> Counts {
    if bytes.len() < SHARED_BYTES {
        return with_simd!(level, simd => count_in_bands(simd, grid, bytes, band_len(grid.len())));
    }
    let middle = bytes.start + (bytes.len() / 2).next_multiple_of(BLOCK);
    let (mut left, mut right) = (Counts::default(), Counts::default());
    join(&mut || left = count_cells(grid, bytes.start..middle, level, join), &mut || {
        right = count_cells(grid, middle..bytes.end, level, join);
    });
    left.and(&right)
}

#[inline(always)]
fn count_in_bands<S: Simd>(
    simd: S,
    grid: &GridView,
    bytes: Range<usize>,
    band_len: usize,
) -> Counts {
    let GridView { text, cols, stride, symbols, .. } = *grid;
    let mut counts = Counts::default();
    let mut row_end = if bytes.start == 0 { cols } else { bytes.start / stride * stride + cols };
    let mut band = if bytes.start == 0 { 0 } else { bytes.start / band_len };
    let mut start = bytes.start;
    while start < bytes.end {
        let end = bytes.end.min((band + 1) * band_len);
        let (blocks, rest) = text[start..end].as_chunks();
        let mut fires = mask8x64::splat(simd, false);
        for (index, block) in blocks.iter().enumerate() {
            prefetch(block, PREFETCH_DISTANCE);
            let block = u8x64::load_array_ref(simd, block);
            counts.cells += is_cell(block, symbols).to_bitmask().count_ones() as usize;
            fires |= block.simd_eq(symbols.fire);
            let runners = block.simd_eq(symbols.runner);
            if runners.any_true() {
                counts.add_runners(runners.to_bitmask(), start + index * BLOCK);
            }
        }
        let (last, inside) = (load(simd, text, end - rest.len()), first_bits(rest.len()));
        counts.cells += (is_cell(last, symbols).to_bitmask() & inside).count_ones() as usize;
        counts.add_runners(last.simd_eq(symbols.runner).to_bitmask() & inside, end - rest.len());
        let fires = fires.to_bitmask() | last.simd_eq(symbols.fire).to_bitmask() & inside;
        counts.fire_bands |= u64::from(fires != 0) << band;

        // The rows of a thin grid are checked many at a time.
        while stride <= THIN && row_end - cols + BLOCK <= end {
            let block = load(simd, text, row_end - cols);
            let feeds = LINE_ENDS[stride][0];
            let returns = if stride == cols + 1 { 0 } else { feeds >> 1 };
            let missing = feeds & !block.simd_eq(b'\n').to_bitmask()
                | returns & !block.simd_eq(b'\r').to_bitmask();
            counts.has_misplaced_line_end |= missing != 0;
            row_end += BLOCK - feeds.leading_zeros() as usize;
        }
        let first_of_line_end = if stride == cols + 1 { b'\n' } else { b'\r' };
        while row_end < end {
            counts.has_misplaced_line_end |=
                (text[row_end] != first_of_line_end) | (text[row_end + stride - cols - 1] != b'\n');
            row_end += stride;
        }
        (start, band) = (end, band + 1);
    }
    counts
}

impl Counts {
    fn and(&self, other: &Self) -> Self {
        Self {
            cells: self.cells + other.cells,
            runners: self.runners + other.runners,
            runner: self.runner.max(other.runner),
            fire_bands: self.fire_bands | other.fire_bands,
            has_misplaced_line_end: self.has_misplaced_line_end || other.has_misplaced_line_end,
        }
    }

    /// Adds the `runners` of the block at `offset`.
    #[inline(always)]
    fn add_runners(&mut self, runners: u64, offset: usize) {
        if runners != 0 {
            self.runners += runners.count_ones() as usize;
            self.runner = offset + runners.trailing_zeros() as usize;
        }
    }
}
