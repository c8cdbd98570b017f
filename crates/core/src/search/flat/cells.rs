//! A byte for each byte of the grid's text, with each line end as a fence that stands for the
//! outside on both sides:
//!
//! ```text
//!            o o o o o     o  OUTSIDE: the runner is out on meeting it
//! #.F#       x . x x o     .  FREE
//! #J..       x x . . o     x  SHUT: a wall, or taken
//!            o o o o o
//! ```
//!
//! So a neighbour is an offset of ±1 or ±stride, with no coordinates and no test for the edge.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use crate::{
    GridView, SimdLevel,
    bits::{BLOCK, first_bits, load, ones},
    format::FLOOR,
    memory,
    simd::with_simd,
};

pub(super) const SHUT: u8 = 0;
pub(super) const OUTSIDE: u8 = 1;
/// More than four of [`OUTSIDE`], weighted 1, 2, 4 and 8, add up to.
pub(super) const FREE: u8 = 32;

/// The queue's unsafe code counts on this: a free neighbour of an [inner](Self::inner) cell is an
/// inner one too.
#[derive(Debug, Default)]
pub(super) struct Cells {
    states: Vec<u8>,
    stride: usize,
    len: usize,
}

impl Cells {
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The cells that stand for the text. All four neighbours of each exist.
    pub fn inner(&self) -> Range<usize> {
        self.stride..self.stride + self.len
    }

    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.states.as_mut_ptr()
    }

    /// Lays out `grid`, and calls `on_fire` with the cell of each fire.
    pub fn lay_out(&mut self, grid: &GridView, level: SimdLevel, mut on_fire: impl FnMut(usize)) {
        let (GridView { text, stride, symbols, .. }, len) = (*grid, grid.len());
        (self.stride, self.len) = (stride, len);
        let size = len + 2 * stride;
        if self.states.len() < size + BLOCK {
            self.states = memory::zeros(size + BLOCK);
            memory::use_huge_pages(&self.states);
        }
        let (blocks, _) = self.states[stride..][..len.next_multiple_of(BLOCK)].as_chunks_mut();
        with_simd!(level, simd => for (index, states) in blocks.iter_mut().enumerate() {
            let (offset, all) = (index * BLOCK, |state| u8x64::splat(simd, state));
            let block = load(simd, text, offset);
            let is_fence = block.simd_eq(b'\n') | block.simd_eq(b'\r');
            let other = is_fence.select(all(OUTSIDE), all(SHUT));
            *states = block.simd_eq(FLOOR).select(all(FREE), other).to_array();
            let fires = block.simd_eq(symbols.fire);
            if fires.any_true() {
                for fire in ones(fires.to_bitmask() & first_bits(len - offset)) {
                    on_fire(stride + offset + fire);
                }
            }
        });
        self.states[..stride].fill(OUTSIDE);
        self.states[stride + len..size].fill(OUTSIDE);
    }

    pub fn is_free(&self, cell: usize) -> bool {
        self.states[cell] == FREE
    }

    pub fn shut(&mut self, cell: usize) {
        self.states[cell] = SHUT;
    }

    pub fn free(&mut self, cell: usize) {
        assert!(self.inner().contains(&cell));
        self.states[cell] = FREE;
    }

    /// Moves a lone `runner` on while he has one way to go, for up to `minutes`, and counts them.
    /// In a register he is twice as fast as in the queue.
    #[inline(never)]
    pub fn walk(&mut self, runner: &mut u32, minutes: u32) -> u32 {
        let (states, stride) = (self.states.as_mut_slice(), self.stride);
        let (mut cell, mut walked) = (*runner as usize, 0);
        while walked < minutes {
            let around = neighbours(cell, stride);
            if around.iter().map(|&next| u32::from(states[next])).sum::<u32>() != FREE.into() {
                break;
            }
            for next in around {
                if states[next] == FREE {
                    (cell, states[next]) = (next, SHUT);
                    break;
                }
            }
            walked += 1;
        }
        *runner = cell as u32;
        walked
    }
}

/// Left, right, up and down.
#[inline(always)]
pub(super) fn neighbours(cell: usize, stride: usize) -> [usize; 4] {
    [cell - 1, cell + 1, cell - stride, cell + stride]
}
