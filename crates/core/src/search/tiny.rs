//! A tiny grid is one 256-bit number, and a minute is four shifts of it.
//!
//! Each byte of the text is a bit. A line end is never free, so it keeps the rows apart:
//!
//! ```text
//! text     # . # \n . J . \n # # # \n
//! free     0 1 0 0  1 0 1 0  0 0 0 0
//! runner   0 0 0 0  0 1 0 0  0 0 0 0
//! next     0 1 0 0  1 0 1 0  0 0 0 0     runner shifted by ±1 and ±stride, where free
//! ```

use fearless_simd::{prelude::*, u64x4};

use crate::{
    GridView,
    bits::{BLOCK, FIRST_BITS, LINE_ENDS, TINY_BYTES, load},
    format::FLOOR,
};

#[inline]
pub(super) fn fits(grid: &GridView) -> bool {
    (grid.rows * grid.stride <= TINY_BYTES) & (grid.stride < 64)
}

/// The runner must not start on the border.
#[inline(always)]
pub(super) fn escape_time<S: Simd>(simd: S, grid: &GridView) -> Option<u32> {
    let (len, stride) = (grid.rows * grid.stride, grid.stride as u32);
    let first_bits = |count: usize| u64x4::from_slice(simd, &FIRST_BITS[count]);
    let line_ends = u64x4::from_slice(simd, &LINE_ENDS[grid.stride]);
    let exits = first_bits(grid.stride)
        | !first_bits(len - grid.stride)
        | shift_up(line_ends, 1)
        | shift_down(line_ends, stride - grid.cols as u32);
    let mut runner = first_bits(grid.runner + 1) ^ first_bits(grid.runner);
    let (mut free, mut fire) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
    for word in (0..grid.len().div_ceil(BLOCK)).rev() {
        let block = load(simd, grid.text, word * BLOCK);
        free = free.shift_elements_right::<1>(block.simd_eq(FLOOR).to_bitmask());
        fire = fire.shift_elements_right::<1>(block.simd_eq(grid.symbols.fire).to_bitmask());
    }
    free &= first_bits(len);
    fire &= first_bits(len);
    let mut minutes = 1;
    loop {
        fire = spread(fire, stride) & free;
        free ^= fire;
        runner = spread(runner, stride) & free;
        free ^= runner;
        minutes += 1;
        let is_out = any(runner & exits);
        if is_out | !any(runner) {
            return is_out.then_some(minutes);
        }
    }
}

#[inline(always)]
pub(super) fn spread<S: Simd>(front: u64x4<S>, stride: u32) -> u64x4<S> {
    shift_up(front, 1) | shift_down(front, 1) | shift_up(front, stride) | shift_down(front, stride)
}

#[inline(always)]
fn shift_up<S: Simd>(bits: u64x4<S>, by: u32) -> u64x4<S> {
    (bits << by) | (bits.shift_elements_right::<1>(0) >> (64 - by))
}

#[inline(always)]
fn shift_down<S: Simd>(bits: u64x4<S>, by: u32) -> u64x4<S> {
    (bits >> by) | (bits.shift_elements_left::<1>(0) << (64 - by))
}

#[inline(always)]
pub(super) fn any<S: Simd>(bits: u64x4<S>) -> bool {
    !bits.simd_eq(0).all_true()
}
