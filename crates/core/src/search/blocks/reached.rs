//! The inner loop of the bitset BFS: one minute in each active block.
//!
//! The bitsets hold every cell reached so far, so no separate frontier is stored. Each minute
//! recomputes one colour, as the floor next to the reached cells of the other colour:
//!
//! ```text
//! . . # .      . o # .      o o # .
//! . o . #      o o o #      o o o #
//! . . . .      . o . .      o o o .
//! ```
#![allow(unsafe_code)]

use fearless_simd::prelude::*;

use super::{
    block::{self, Block, Cells},
    map::Map,
};
use crate::huge_page_vec::HugePageVec;

/// Slots are stored multiplied by this. The CPU multiplies by the remaining 8 for free when it
/// computes an address.
const SCALE: usize = size_of::<Block>() / 8;

#[derive(Debug, Default)]
pub(super) struct Reached {
    /// Indexed by slot.
    blocks: HugePageVec<Block>,
    /// For each active block: its scaled slot, and those of the blocks above, below, to the left
    /// and to the right. All are within `blocks`.
    active: Vec<[u32; 5]>,
}

impl Reached {
    /// Removes all cells, and reserves space for `slots` blocks.
    pub fn clear(&mut self, slots: usize) {
        self.active.clear();
        self.blocks.clear_for(slots);
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> &Block {
        self.blocks.get(slot).unwrap_or(&block::EMPTY)
    }

    #[inline(always)]
    pub fn at_mut(&mut self, slot: usize) -> &mut Block {
        self.blocks.grown_to(slot)
    }

    /// Replaces the active blocks. Each item is a block's slot and its neighbours' slots. `slots`
    /// is the number of slots in use.
    #[inline(always)]
    pub fn set_active(&mut self, slots: usize, active: impl Iterator<Item = [u32; 5]>) {
        self.active.clear();
        for block in active {
            assert!(block.iter().all(|&slot| (slot as usize) < slots));
            self.at_mut(slots - 1);
            self.active.push(block.map(|slot| slot * SCALE as u32));
        }
    }

    /// The slots of the active blocks.
    #[inline(always)]
    pub fn active(&self) -> impl Iterator<Item = usize> {
        self.active.iter().map(|block| block[0] as usize / SCALE)
    }

    /// Recomputes `colour` in the active blocks.
    ///
    /// `keeps` is called with each block's slot, old cells and new cells. It returns whether to
    /// keep the old cells too, which matters for sources that are not floor.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map,
        colour: usize,
        keeps: impl FnMut(usize, Cells<S>, Cells<S>) -> bool,
    ) {
        match colour {
            0 => self.step_to::<S, 0>(simd, map, keeps),
            _ => self.step_to::<S, 1>(simd, map, keeps),
        }
    }

    #[inline(always)]
    fn step_to<S: Simd, const TO: usize>(
        &mut self,
        simd: S,
        map: &Map,
        mut keeps: impl FnMut(usize, Cells<S>, Cells<S>) -> bool,
    ) {
        assert!(self.blocks.len() <= map.floors.len());
        let (blocks, floors) = (self.blocks.as_mut_ptr(), map.floors.as_ptr());
        for around in &self.active {
            // SAFETY: active slots are within `blocks`, and so within `floors`. The shared borrows
            // end before the write. Five bounds checks would add a third to the instructions.
            unsafe {
                let set = |side: usize| blocks.byte_add(8 * around[side] as usize);
                let sets = [&*set(0), &*set(1), &*set(2), &*set(3), &*set(4)];
                let floor = &*floors.byte_add(8 * around[0] as usize);
                let next = block::neighbours::<S, TO>(simd, sets).and(floor[TO].get(simd));
                let old = sets[0][TO].get(simd);
                let is_kept = keeps(around[0] as usize / SCALE, old, next);
                (*set(0))[TO] = if is_kept { next.or(old) } else { next }.put();
            }
        }
    }
}
