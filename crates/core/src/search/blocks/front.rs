//! The fire or the runner, and the blocks in which it can still spread.
//!
//! In a period nothing moves more than sixteen cells, so the cells that were new in its last minute
//! say which blocks must be awake in the next. The others sleep, and cost nothing:
//!
//! ```text
//! +--------+--------+--------+
//! | awake  | awake  |        |     A new cell wakes its own block,
//! +--------+--------+--------+     and those within sixteen steps.
//! | awake  |o awake |        |
//! |        |        |        |
//! +--------+--------+--------+
//! ```

use fearless_simd::prelude::*;

use super::{
    block::{self, Cells},
    map::{Home, Map},
    reached::Reached,
    slab::Period,
};
use crate::{
    bits::{BLOCK, load, ones},
    memory,
};

#[derive(Debug, Default)]
pub(super) struct Front {
    pub reached: Reached,
    /// Those of the awake blocks, in order.
    places: Vec<usize>,
    /// By place, 1 for a block that must be awake in the next period.
    woken: Vec<u8>,
    /// 0 if none is woken, and otherwise a place beyond all that are.
    woken_end: usize,
}

impl Front {
    /// Forgets everything, for a start on `map`.
    pub fn clear(&mut self, map: &Map) {
        self.woken[..std::mem::take(&mut self.woken_end)].fill(0);
        if self.woken.len() < map.places() + BLOCK {
            self.woken = memory::zeros(map.places() + BLOCK);
        }
        self.places.clear();
        self.reached.clear(map.room);
    }

    /// Starts from the cells that have been put in the block of `slot`.
    #[inline(always)]
    pub fn wake_seeds<S: Simd>(&mut self, simd: S, map: &Map, slot: usize) {
        wake(simd, &mut self.woken, &map.homes[slot], block::both(simd, self.reached.at(slot)));
        self.woken_end = map.places();
    }

    /// Starts a period: the woken blocks become the awake ones. Returns their number.
    #[inline(always)]
    pub fn get_up<S: Simd>(&mut self, simd: S, period: &Period, map: &mut Map) -> usize {
        self.places.clear();
        for first in (0..std::mem::take(&mut self.woken_end)).step_by(BLOCK) {
            for bit in ones(load(simd, &self.woken, first).simd_eq(1).to_bitmask()) {
                self.woken[first + bit] = 0;
                self.places.push(first + bit);
                map.slot(period.level, period.grid, first + bit);
            }
        }
        let awake = self.places.iter().map(|&place| map.slots_around(place));
        self.reached.set_awake(map.floors.len(), awake);
        self.places.len()
    }

    /// The last minute of a period. Its new cells wake blocks, unless the `rival` has them. Returns
    /// the number of their patches.
    #[inline(always)]
    pub fn last_step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map,
        colour: usize,
        rival: &Reached,
    ) -> usize {
        let mut count = 0;
        self.reached.step(
            simd,
            map,
            colour,
            #[inline(always)]
            |slot, old, next| {
                let new = next.without(old).without(rival.at(slot)[colour].get(simd));
                if new.patches() != 0 {
                    count += new.patches().count_ones() as usize;
                    wake(simd, &mut self.woken, &map.homes[slot], new);
                }
                true
            },
        );
        self.woken_end = if count > 0 { map.places() } else { 0 };
        count
    }

    /// Lets this front and the one `below` agree on the band that their `maps` share. The same
    /// blocks were awake there in both.
    pub fn trade(&mut self, below: &mut Self, maps: [&Map; 2]) {
        let (width, last_band) = (maps[0].width, maps[0].bands.len() * maps[0].width);
        let first = self.places.partition_point(|&place| place < last_band);
        for (&ours, &theirs) in self.places[first..].iter().zip(&below.places) {
            let ours = self.reached.at_mut(maps[0].slots_around(ours)[0] as usize);
            block::unite(ours, below.reached.at_mut(maps[1].slots_around(theirs)[0] as usize));
        }
        let ours = self.woken[last_band..][..width].iter_mut();
        for (ours, theirs) in ours.zip(&mut below.woken[width..]) {
            if *ours != *theirs {
                (*ours, *theirs) = (1, 1);
                (self.woken_end, below.woken_end) = (maps[0].places(), maps[1].places());
            }
        }
    }
}

/// Wakes the blocks that some `cells` at `home` can reach in a period.
#[inline(always)]
fn wake<S: Simd>(simd: S, woken: &mut [u8], home: &Home, cells: Cells<S>) {
    const UPPER: u64 = u64::MAX >> 32;
    const LEFT: u64 = 0x1111_1111_1111_1111;
    const RIGHT: u64 = LEFT << 3;
    let Home { place, steps: [up, down, left, right], .. } = *home;
    let step = |step: u32, near: u64| step as usize * usize::from(near != 0);
    let (all, corners) = (cells.patches(), cells.and(block::CORNERS.get(simd)).patches());
    let (above, below) = (place - step(up, all & UPPER), place + step(down, all & !UPPER));
    for (middle, near) in [(above, corners & UPPER), (place, all), (below, corners & !UPPER)] {
        woken[middle - step(left, LEFT & near)] = 1;
        woken[middle] = 1;
        woken[middle + step(right, RIGHT & near)] = 1;
    }
}
