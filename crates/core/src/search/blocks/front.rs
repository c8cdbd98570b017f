//! The fire or the runner, and the blocks in which it can still spread.
//!
//! In a period nothing moves more than sixteen cells, so the cells that were new in its last minute
//! say which blocks must be awake in the next. The others sleep, and cost nothing:
//!
//! ```text
//! +--------+--------+--------+
//! | awake  | awake  |        |     A new cell wakes its own block,
//! +--------+--------+--------+     and those within sixteen rows and columns.
//! | awake  |o awake |        |
//! |        |        |        |
//! +--------+--------+--------+
//! ```

use fearless_simd::prelude::*;

use super::{
    PERIOD,
    block::{self, Row},
    map::{Home, Map},
    reached::Reached,
};
use crate::{
    GridView, SimdLevel,
    bits::{BLOCK, load, ones},
    memory,
};

/// About this many awake blocks fit the fastest cache.
const CACHED_BLOCKS: usize = 40;

#[derive(Debug, Default)]
pub(super) struct Front {
    pub reached: Reached,
    /// Those of the awake blocks, in order.
    pub places: Vec<usize>,
    /// Cuts the awake blocks into bands.
    band_starts: Vec<usize>,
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

    /// Starts from some `cells` of a `row` of the grid, in the block of `slot`.
    pub fn seed(&mut self, map: &Map, slot: usize, row: usize, cells: Row) {
        let patches = block::insert(self.reached.at_mut(slot), row, cells);
        wake(&mut self.woken, &map.homes[slot], patches);
        self.woken_end = map.places();
    }

    /// Starts a period: the woken blocks become the awake ones.
    #[inline(always)]
    pub fn get_up<S: Simd>(&mut self, simd: S, level: SimdLevel, grid: &GridView, map: &mut Map) {
        self.places.clear();
        for first in (0..std::mem::take(&mut self.woken_end)).step_by(BLOCK) {
            for bit in ones(load(simd, &self.woken, first).simd_eq(1).to_bitmask()) {
                self.woken[first + bit] = 0;
                self.places.push(first + bit);
                map.slot(level, grid, first + bit);
            }
        }
        let awake = self.places.iter().map(|&place| map.slots_around(place));
        self.reached.set_awake(map.floors.len(), awake);
    }

    /// One minute, which makes `colour`. Seeds of that colour stay only if it `keeps` them.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, map: &Map, colour: usize, keeps: bool) {
        let all = 0..self.places.len();
        if keeps {
            self.reached.step(simd, map, all, colour, |_, old, next| next.or(old));
        } else {
            self.reached.step(simd, map, all, colour, |_, _, next| next);
        }
    }

    /// Whether [`Self::steps`] is faster than single ones.
    pub fn overflows_cache(&self) -> bool {
        self.places.len() > CACHED_BLOCKS * 3 / 2
    }

    /// All but the last minute of a period that starts on `colour`. A few bands at a time go through
    /// them all, moving up by a band each minute, as a band needs the last minute of the one below.
    #[inline(always)]
    pub fn steps<S: Simd>(&mut self, simd: S, map: &Map, colour: usize) {
        let (starts, mut band_end) = (&mut self.band_starts, 0);
        starts.clear();
        for (index, &place) in self.places.iter().enumerate() {
            if place >= band_end {
                starts.push(index);
                band_end = place.next_multiple_of(map.width);
            }
        }
        let bands = starts.len();
        starts.push(self.places.len());
        let chunk = (bands * CACHED_BLOCKS / self.places.len()).max(2);
        for first in (0..bands + PERIOD as usize).step_by(chunk) {
            for lag in 0..PERIOD as usize - 1 {
                let start = |band: usize| starts[band.saturating_sub(lag).min(bands)];
                let some = start(first)..start(first + chunk);
                self.reached.step(simd, map, some, (colour + 1 + lag) % 2, |_, _, next| next);
            }
        }
    }

    /// The last minute of a period. Its new cells wake blocks, unless the `rival` has them. Returns
    /// the number of their patches.
    #[inline(always)]
    pub fn last_step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map,
        colour: usize,
        rival: Option<&Self>,
    ) -> usize {
        let (mut count, all) = (0, 0..self.places.len());
        self.reached.step(
            simd,
            map,
            all,
            colour,
            #[inline(always)]
            |slot, old, next| {
                let taken = rival.map_or(&block::EMPTY, |rival| rival.reached.at(slot));
                let patches = next.without(old).without(taken[colour].get(simd)).patches();
                if patches != 0 {
                    count += patches.count_ones() as usize;
                    wake(&mut self.woken, &map.homes[slot], patches);
                }
                next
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

/// Wakes the blocks that some [patches](block::Cells::patches) at `home` can reach in a period.
#[inline(always)]
fn wake(woken: &mut [u8], home: &Home, patches: u64) {
    const UPPER: u64 = u64::MAX >> 32;
    const LEFT: u64 = 0x1111_1111_1111_1111;
    const RIGHT: u64 = LEFT << 3;
    let Home { place, steps: [up, down, left, right], .. } = *home;
    let step = |step: u32, near: u64| step as usize * usize::from(patches & near != 0);
    let (above, below) = (place - step(up, UPPER), place + step(down, !UPPER));
    for (middle, near) in [(above, UPPER), (place, u64::MAX), (below, !UPPER)] {
        woken[middle - step(left, LEFT & near)] = 1;
        woken[middle] = 1;
        woken[middle + step(right, RIGHT & near)] = 1;
    }
}
