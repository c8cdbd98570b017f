//! A visit to each awake tile: fetch its fronts, move them on, and hand them to its neighbours.

use fearless_simd::{prelude::*, u64x8};

use super::{
    FIRE, RUNNER,
    fronts::{Fronts, owned, spread_alone},
    layout::{K, Layout, MARGIN_BITS, OWNED, OWNED_BITS, OWNED_LANES, TILE_WORDS},
};
use crate::{
    GridView, Join, SimdLevel,
    search::checkerboard::{self as board, LANES, Plane, Words, any},
    simd::with_simd,
};

/// The owned cells that lie in the margin of the tile to the left, and to the right.
const SEEN_FROM_LEFT: u64 = ((1 << MARGIN_BITS) - 1) << MARGIN_BITS;
const SEEN_FROM_RIGHT: u64 = SEEN_FROM_LEFT.reverse_bits();

/// Fewer visits than this are not worth handing to another thread.
const SHARED_VISITS: usize = 128;

/// One tile's turn in a pass, and what came of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Visit {
    pub tile: u32,
    /// Whether the fire, and the runner, may be on the board.
    pub has: [bool; 2],
    pub is_new: bool,
    /// Whether a front has come from the strip to the right, and from that to the left.
    pub is_woken_sideways: [bool; 2],
    /// Which of the 3 x 3 tiles around the fire, and the runner, will be on next.
    pub wakes: [u16; 2],
    /// A low estimate.
    pub front_cells: u16,
    /// The minute of the pass at which the runner stood on the border.
    pub exit_minute: Option<u8>,
}

/// What a pass writes, from strip `first` on. Threads share a pass by splitting this.
pub(super) struct Strips<'a> {
    pub first: usize,
    pub free: &'a mut [u64],
    pub fronts: &'a mut [u64],
}

/// What a pass reads.
pub(super) struct Pass<'a> {
    pub grid: &'a GridView<'a>,
    pub layout: &'a Layout,
    pub fronts: &'a [u64],
    /// The first pass takes its fronts from the text.
    pub is_first: bool,
    pub simd: SimdLevel,
    pub join: Join,
}

impl Pass<'_> {
    /// Makes `visits`, which are in tile order.
    pub fn visit_all(&self, visits: &mut [Visit], mut strips: Strips) {
        let layout = self.layout;
        if visits.len() >= SHARED_VISITS {
            let (middle, _) = layout.strip_and_band(visits[visits.len() / 2].tile as usize);
            let cut = visits.partition_point(|visit| (visit.tile as usize) < middle * layout.bands);
            if cut > 0 {
                let Strips { first, free, fronts } = strips;
                let visits = visits.split_at_mut(cut);
                let free = free.split_at_mut((middle - first) * layout.bands * TILE_WORDS);
                let fronts = fronts.split_at_mut((middle - first) * layout.strip_words());
                return (self.join)(
                    &mut || {
                        self.visit_all(visits.0, Strips { first, free: free.0, fronts: fronts.0 });
                    },
                    &mut || {
                        let strips = Strips { first: middle, free: free.1, fronts: fronts.1 };
                        self.visit_all(visits.1, strips);
                    },
                );
            }
        }
        with_simd!(self.simd, simd => for index in 0..visits.len() {
            if let Some(next) = visits.get(index + 1).filter(|next| next.is_new) {
                let (strip, band) = layout.strip_and_band(next.tile as usize);
                board::prefetch_cells::<K>(self.grid, layout.origin(strip, band));
            }
            self.visit(simd, &mut visits[index], &mut strips);
        });
    }

    #[inline(always)]
    fn visit<S: Simd>(&self, simd: S, visit: &mut Visit, strips: &mut Strips) {
        let Self { grid, layout, .. } = *self;
        let (strip, band) = layout.strip_and_band(visit.tile as usize);
        let origin = layout.origin(strip, band);
        let stored = free_planes(strips.free, visit.tile as usize - strips.first * layout.bands);
        let after = &mut strips.fronts[(strip - strips.first) * layout.strip_words()..];
        let may_exit = visit.has[RUNNER] && layout.is_on_rim(strip, band);
        if visit.is_new && !self.is_first {
            *stored = [[[0; LANES]; K]; 2];
            board::read_cells(simd, grid, origin, stored, None);
        }
        if visit.has[FIRE] != visit.has[RUNNER] && !may_exit && !self.is_first {
            let kind = if visit.has[FIRE] { FIRE } else { RUNNER };
            let front = spread_alone(simd, self.gather(simd, kind, strip, band, visit), stored);
            return self.publish(simd, &front, kind, band, after, visit);
        }
        let mut fronts = if self.is_first {
            Fronts::at_start(simd, grid, origin, stored)
        } else {
            let fire = self.gather(simd, FIRE, strip, band, visit);
            Fronts { fire, runner: self.gather(simd, RUNNER, strip, band, visit), late_fire: None }
        };
        let exits = if may_exit { Some(board::exits(simd, grid, origin)) } else { None };
        visit.exit_minute = fronts.race(simd, exits.as_ref(), stored);
        self.publish(simd, &fronts.fire, FIRE, band, after, visit);
        self.publish(simd, &fronts.runner, RUNNER, band, after, visit);
    }

    /// A board's front, put together from the owned cells of up to nine tiles.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        kind: usize,
        strip: usize,
        band: usize,
        visit: &Visit,
    ) -> Plane<S, K> {
        let [from_right, from_left] = visit.is_woken_sideways;
        let mut front = self.front_in(simd, kind, strip, band);
        if from_left {
            for (vector, left) in front.iter_mut().zip(self.front_in(simd, kind, strip - 1, band)) {
                *vector |= left >> OWNED_BITS;
            }
        }
        if from_right {
            for (vector, right) in front.iter_mut().zip(self.front_in(simd, kind, strip + 1, band))
            {
                *vector |= right << OWNED_BITS;
            }
        }
        front
    }

    #[inline(always)]
    fn front_in<S: Simd>(&self, simd: S, kind: usize, strip: usize, band: usize) -> Plane<S, K> {
        let (layout, mut front) = (self.layout, [u64x8::splat(simd, 0); K]);
        let runs = &self.fronts[strip * layout.strip_words() + layout.front_offset(kind, band)..];
        for (run, vector) in front.iter_mut().enumerate() {
            *vector = u64x8::from_slice(simd, &runs[run * layout.run_words()..][..LANES]);
        }
        front
    }

    /// Writes the owned part of a front to the tile's strip, and notes who must see it.
    #[inline(always)]
    fn publish<S: Simd>(
        &self,
        simd: S,
        front: &Plane<S, K>,
        kind: usize,
        band: usize,
        strip: &mut [u64],
        visit: &mut Visit,
    ) {
        let union = board::fold(front) & owned(simd);
        // An old front may stay, and one of a kind that was not awake can only be an echo of one.
        if !any(union) || !visit.has[kind] {
            return;
        }
        let mut at = self.layout.front_offset(kind, band) + 1;
        for &vector in front {
            let words = (vector & OWNED).shift_elements_left::<1>(0).to_array();
            strip[at..at + OWNED_LANES].copy_from_slice(&words[..OWNED_LANES]);
            at += self.layout.run_words();
        }
        visit.wakes[kind] = bands_that_see(union & SEEN_FROM_LEFT)
            | bands_that_see(union) << 3
            | bands_that_see(union & SEEN_FROM_RIGHT) << 6;
        visit.front_cells += board::count(union) as u16;
    }
}

/// Three bits: whether the tile above, this one and the one below see any of these owned cells.
#[inline(always)]
fn bands_that_see<S: Simd>(cells: u64x8<S>) -> u16 {
    let lanes = !cells.simd_eq(0).to_bitmask() as u8;
    u16::from(lanes >> 1 & 1 | u8::from(lanes != 0) << 1 | (lanes >> OWNED_LANES & 1) << 2)
}

#[inline(always)]
fn free_planes(free: &mut [u64], tile: usize) -> &mut [Words<K>; 2] {
    let vectors = free[tile * TILE_WORDS..].as_chunks_mut().0;
    vectors.as_chunks_mut().0.first_chunk_mut().expect("each tile has two planes")
}

pub(super) fn clear_front(layout: &Layout, tile: usize, kind: usize, fronts: &mut [u64]) {
    let (strip, band) = layout.strip_and_band(tile);
    let first = strip * layout.strip_words() + layout.front_offset(kind, band) + 1;
    for run in 0..K {
        fronts[first + run * layout.run_words()..][..OWNED_LANES].fill(0);
    }
}
