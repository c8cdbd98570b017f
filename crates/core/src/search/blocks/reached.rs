//! The search's inner loop: a minute in each block that is awake.
//!
//! A set holds every cell that was ever reached, so there is no front to keep. A minute simply
//! makes one colour anew, as the floor beside the other:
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
use crate::pile::Pile;

/// Slots are kept times this, because an address can be eight times a register at no cost.
const SCALE: usize = size_of::<Block>() / 8;

#[derive(Debug, Default)]
pub(super) struct Reached {
    /// By slot.
    blocks: Pile<Block>,
    /// The scaled slots of each awake block, and of those above, below, to the left and to the
    /// right. All are within `blocks`.
    awake: Vec<[u32; 5]>,
}

impl Reached {
    /// Forgets everything, and makes room for `slots`.
    pub fn clear(&mut self, slots: usize) {
        self.awake.clear();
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

    /// Replaces the awake blocks. Each comes with its neighbours, and there are `slots` in all.
    #[inline(always)]
    pub fn set_awake(&mut self, slots: usize, awake: impl Iterator<Item = [u32; 5]>) {
        self.awake.clear();
        for block in awake {
            assert!(block.iter().all(|&slot| (slot as usize) < slots));
            self.at_mut(slots - 1);
            self.awake.push(block.map(|slot| slot * SCALE as u32));
        }
    }

    /// The slots of the awake blocks.
    #[inline(always)]
    pub fn awake(&self) -> impl Iterator<Item = usize> {
        self.awake.iter().map(|block| block[0] as usize / SCALE)
    }

    /// Makes `colour` anew in the awake blocks. `keeps` gets each one's slot, its old cells and its
    /// new ones, and says whether old ones that are not floor must stay.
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
        for around in &self.awake {
            // SAFETY: awake slots are within `blocks`, and so within `floors`. The shared borrows
            // end before the write. Five checks would add a third to the instructions.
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
