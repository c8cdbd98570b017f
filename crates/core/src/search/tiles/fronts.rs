//! Eight minutes on one tile's board.

use fearless_simd::{prelude::*, u64x8};

use super::layout::{K, MARGIN, OWNED};
use crate::{
    GridView,
    search::checkerboard::{
        self as board, LANES, Origin, Plane, Words, advance, any, grow, overlap, plane,
    },
};

pub(super) const MINUTES: u32 = MARGIN as u32;

pub(super) struct Fronts<S: Simd> {
    pub fire: Plane<S, K>,
    pub runner: Plane<S, K>,
    /// The fires on colour 1, which join after the first minute.
    pub late_fire: Option<Plane<S, K>>,
}

impl<S: Simd> Fronts<S> {
    /// Reads the fronts of minute 0 from the text, and the free cells into `stored`.
    #[inline(always)]
    pub fn at_start(simd: S, grid: &GridView, origin: Origin, stored: &mut [Words<K>; 2]) -> Self {
        let mut fires = [[[0; LANES]; K]; 2];
        *stored = fires;
        board::read_cells(simd, grid, origin, stored, Some(&mut fires));
        let runner = board::runner(simd, grid, origin);
        Self { fire: plane(simd, &fires[0]), runner, late_fire: Some(plane(simd, &fires[1])) }
    }

    /// Moves both on, and stops at the minute in which the runner stands on one of `exits`.
    #[inline(always)]
    pub fn race(
        &mut self,
        simd: S,
        exits: Option<&[Plane<S, K>; 2]>,
        stored: &mut [Words<K>; 2],
    ) -> Option<u8> {
        let Self { fire, runner, late_fire } = self;
        let mut free = [plane(simd, &stored[0]), plane(simd, &stored[1])];
        for minute in (0..MINUTES as u8).step_by(2) {
            if let Some(exits) = exits
                && any(overlap(runner, &exits[0]) & owned(simd))
            {
                return Some(minute);
            }
            advance::<S, K, 0>(fire, &mut free[1]);
            advance::<S, K, 0>(runner, &mut free[1]);
            if let Some(late_fire) = late_fire.take() {
                board::add(fire, &late_fire);
            }
            if let Some(exits) = exits
                && any(overlap(runner, &exits[1]) & owned(simd))
            {
                return Some(minute + 1);
            }
            advance::<S, K, 1>(fire, &mut free[0]);
            advance::<S, K, 1>(runner, &mut free[0]);
        }
        store(&free, stored);
        None
    }
}

/// Moves on a front that has the board to itself and no exit to look for.
#[inline(always)]
pub(super) fn spread_alone<S: Simd>(
    simd: S,
    mut front: Plane<S, K>,
    stored: &mut [Words<K>; 2],
) -> Plane<S, K> {
    let mut free = [plane(simd, &stored[0]), plane(simd, &stored[1])];
    board::add(&mut free[0], &front);
    for _ in 0..MINUTES / 2 - 1 {
        grow::<S, K, 0>(&mut front, &free[1]);
        grow::<S, K, 1>(&mut front, &free[0]);
    }
    // All that was reached is taken only now, so that the last step leaves just the true front.
    for i in 0..K {
        free[0][i] &= !front[i];
    }
    advance::<S, K, 0>(&mut front, &mut free[1]);
    advance::<S, K, 1>(&mut front, &mut free[0]);
    store(&free, stored);
    front
}

#[inline(always)]
pub(super) fn owned<S: Simd>(simd: S) -> u64x8<S> {
    u64x8::from_slice(simd, &[0, OWNED, OWNED, OWNED, OWNED, OWNED, OWNED, 0])
}

#[inline(always)]
fn store<S: Simd>(planes: &[Plane<S, K>; 2], words: &mut [Words<K>; 2]) {
    for (vector, words) in planes.as_flattened().iter().zip(words.as_flattened_mut()) {
        vector.store_slice(words);
    }
}
