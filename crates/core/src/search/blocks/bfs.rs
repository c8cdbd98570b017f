//! One BFS, the fire's or the runner's, and the blocks in which it can still spread.
//!
//! Nothing moves more than sixteen cells in a period. So the frontier at the end of one period
//! decides which blocks are active in the next. The other blocks cost nothing:
//!
//! ```text
//! +--------+--------+--------+
//! | active | active |        |     A frontier cell (o) activates its own block,
//! +--------+--------+--------+     and those within sixteen steps.
//! | active |o active|        |
//! |        |        |        |
//! +--------+--------+--------+
//! ```

use fearless_simd::prelude::*;

use super::{
    block::{self, Cells},
    map::{Location, Map},
    reached::Reached,
    stripe::Period,
};
use crate::{
    bits::{BLOCK, load, ones},
    memory,
};

#[derive(Debug, Default)]
pub(super) struct Bfs {
    pub reached: Reached,
    /// The ids of the active blocks, in increasing order.
    active: Vec<usize>,
    /// Indexed by id: 1 if the block must be active in the next period.
    next_active: Vec<u8>,
    /// 0 if `next_active` is all zeros, and otherwise an id beyond its last 1.
    next_active_end: usize,
}

impl Bfs {
    /// Resets the BFS for a new search on `map`.
    pub fn clear(&mut self, map: &Map) {
        self.next_active[..std::mem::take(&mut self.next_active_end)].fill(0);
        if self.next_active.len() < map.id_count() + BLOCK {
            self.next_active = memory::zeros(map.id_count() + BLOCK);
        }
        self.active.clear();
        self.reached.clear(map.capacity);
    }

    /// Activates the blocks around the sources that have been put in the block of `slot`.
    #[inline(always)]
    pub fn activate_sources<S: Simd>(&mut self, simd: S, map: &Map, slot: usize) {
        let (next_active, location) = (&mut self.next_active, &map.locations[slot]);
        activate(simd, next_active, location, block::both(simd, self.reached.at(slot)));
        self.next_active_end = map.id_count();
    }

    /// Makes the blocks in `next_active` the active ones, and returns their number.
    #[inline(always)]
    pub fn start_period<S: Simd>(&mut self, simd: S, period: &Period, map: &mut Map) -> usize {
        self.active.clear();
        for first in (0..std::mem::take(&mut self.next_active_end)).step_by(BLOCK) {
            for bit in ones(load(simd, &self.next_active, first).simd_eq(1).to_bitmask()) {
                self.next_active[first + bit] = 0;
                self.active.push(first + bit);
                map.slot(period.level, period.grid, first + bit);
            }
        }
        let active = self.active.iter().map(|&id| map.slots_around(id));
        self.reached.set_active(map.floors.len(), active);
        self.active.len()
    }

    /// Runs the last minute of a period, and activates the blocks around the new frontier. Cells
    /// that the `other` BFS has reached are left out of that frontier. Returns the number of its
    /// patches.
    #[inline(always)]
    pub fn last_step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map,
        colour: usize,
        other: &Reached,
    ) -> usize {
        let mut count = 0;
        self.reached.step(
            simd,
            map,
            colour,
            #[inline(always)]
            |slot, old, next| {
                let new = next.without(old).without(other.at(slot)[colour].get(simd));
                if new.patches() != 0 {
                    count += new.patches().count_ones() as usize;
                    activate(simd, &mut self.next_active, &map.locations[slot], new);
                }
                true
            },
        );
        self.next_active_end = if count > 0 { map.id_count() } else { 0 };
        count
    }

    /// Merges this BFS with the one `below`, on the row of blocks that their `maps` share. The same
    /// blocks of that row were active in both.
    pub fn sync(&mut self, below: &mut Self, maps: [&Map; 2]) {
        let (width, last_row_start) = (maps[0].width, maps[0].block_rows.len() * maps[0].width);
        let first = self.active.partition_point(|&id| id < last_row_start);
        for (&ours, &theirs) in self.active[first..].iter().zip(&below.active) {
            let ours = self.reached.at_mut(maps[0].slots_around(ours)[0] as usize);
            block::unite(ours, below.reached.at_mut(maps[1].slots_around(theirs)[0] as usize));
        }
        let ours = self.next_active[last_row_start..][..width].iter_mut();
        for (ours, theirs) in ours.zip(&mut below.next_active[width..]) {
            if *ours != *theirs {
                (*ours, *theirs) = (1, 1);
                (self.next_active_end, below.next_active_end) =
                    (maps[0].id_count(), maps[1].id_count());
            }
        }
    }
}

/// Marks every block that `cells`, in the block at `location`, can reach within a period.
#[inline(always)]
fn activate<S: Simd>(simd: S, next_active: &mut [u8], location: &Location, cells: Cells<S>) {
    const UPPER: u64 = u64::MAX >> 32;
    const LEFT: u64 = 0x1111_1111_1111_1111;
    const RIGHT: u64 = LEFT << 3;
    let Location { id, steps: [up, down, left, right], .. } = *location;
    let step = |step: u32, near: u64| step as usize * usize::from(near != 0);
    let (all, corners) = (cells.patches(), cells.and(block::CORNERS.get(simd)).patches());
    let (above, below) = (id - step(up, all & UPPER), id + step(down, all & !UPPER));
    for (middle, near) in [(above, corners & UPPER), (id, all), (below, corners & !UPPER)] {
        next_active[middle - step(left, LEFT & near)] = 1;
        next_active[middle] = 1;
        next_active[middle + step(right, RIGHT & near)] = 1;
    }
}
