//! A queue that takes a cell's free neighbours in one vector store, with no branch on the maze.
//!
//! A table has, for each set of open ways, the steps to those neighbours, packed to the front. All
//! four are stored, and the end moves past the ones that count:
//!
//! ```text
//! open: right, down     cell + [ +1, +stride, junk, junk ]     end += 2
//! ```
//!
//! A cell is taken as it leaves the queue, and passed over if it is taken already.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x4};

use super::{OUTSIDE, SHUT, neighbours};

/// Spare entries, so that the queue is seldom moved, and yet stays in the cache.
const SLACK: usize = 2048;

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Indices of cells.
    pub entries: Vec<u32>,
    stride: usize,
    steps: [[u32; 4]; 16],
}

/// The live part of the queue: the fire's front, then the runner's.
#[derive(Clone, Copy, Default)]
pub(super) struct Fronts {
    pub start: usize,
    pub fire_end: usize,
    pub end: usize,
}

impl Queue {
    pub fn set_stride(&mut self, stride: usize) {
        if std::mem::replace(&mut self.stride, stride) != stride {
            let steps = neighbours(stride, stride).map(|next| next.wrapping_sub(stride) as u32);
            for ways in 1..16_usize {
                let [a, b, c, _] = self.steps[ways & (ways - 1)];
                self.steps[ways] = [steps[ways.trailing_zeros() as usize], a, b, c];
            }
        }
    }

    /// Queues the free neighbours of a starting cell at `end`, and returns the new end.
    #[inline(always)]
    pub fn start_from(&mut self, cells: &[u8], cell: usize, end: usize) -> usize {
        if self.entries.len() < end + 4 {
            self.grow(0..end, 2 * end);
        }
        let ways = weigh(neighbours(cell, self.stride).map(|next| cells[next])) % 16;
        let next = self.steps[ways as usize].map(|step| step.wrapping_add(cell as u32));
        self.entries[end..end + 4].copy_from_slice(&next);
        end + ways.count_ones() as usize
    }

    /// Makes sure that the fronts of the next minute fit after these.
    #[inline(always)]
    pub fn make_room(&mut self, fronts: Fronts) -> Fronts {
        let Fronts { start, fire_end, end } = fronts;
        let live = end - start;
        if end + 4 * live <= self.entries.len() {
            return fronts;
        }
        if 5 * live <= self.entries.len() {
            self.entries.copy_within(start..end, 0);
        } else {
            self.grow(start..end, 8 * live);
        }
        Fronts { start: 0, fire_end: fire_end - start, end: live }
    }

    /// Fresh zeroed memory costs nothing until it is touched, which `resize` would do.
    #[cold]
    fn grow(&mut self, kept: Range<usize>, len: usize) {
        let old = std::mem::replace(&mut self.entries, vec![0; len + SLACK]);
        self.entries[..kept.len()].copy_from_slice(&old[kept]);
    }

    /// Takes the cells of a front that are still free, and queues their free neighbours at `end`.
    /// Returns the new end, and whether the outside was met.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn spread<S: Simd>(
        &mut self,
        simd: S,
        cells: &mut [u8],
        front: Range<usize>,
        mut end: usize,
    ) -> (usize, bool) {
        if front.is_empty() {
            return (end, false);
        }
        let (entries, stride) = (self.entries.as_mut_slice(), self.stride.max(1));
        assert!(front.end <= end && end + 4 * front.len() <= entries.len());
        let inner_len = cells.len().saturating_sub(2 * stride);
        let mut met = 0;
        for index in front {
            // SAFETY: by the first assertion, `index` is in `entries`, and so are four slots at
            // `end`, which grows by at most four a turn. By the second, `cell` is at least `stride`,
            // and at least 1, from both ends of `cells`. Checking each access is markedly slower.
            unsafe {
                let entry = *entries.get_unchecked(index);
                let cell = entry as usize;
                assert!(cell.wrapping_sub(stride) < inner_len);
                let is_live = std::mem::replace(cells.get_unchecked_mut(cell), SHUT);
                let states = weigh(neighbours(cell, stride).map(|next| *cells.get_unchecked(next)))
                    * u32::from(is_live);
                let next = u32x4::from_slice(simd, &self.steps[states as usize % 16]) + entry;
                next.store_slice(entries.get_unchecked_mut(end..end + 4));
                end += (states % 16).count_ones() as usize;
                met |= states;
            }
        }
        (end, met >= u32::from(OUTSIDE))
    }
}

/// The low four bits are the free ones among a cell's [`neighbours`].
#[inline(always)]
fn weigh([left, right, up, down]: [u8; 4]) -> u32 {
    u32::from(left) + 2 * u32::from(right) + 4 * (u32::from(up) + 2 * u32::from(down))
}
