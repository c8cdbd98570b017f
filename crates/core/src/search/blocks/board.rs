//! A grid of a few blocks keeps them all awake, and lights its fires at once.
//!
//! To choose among so few would cost more than to move them all. With no laziness, only the fronts
//! need be kept, and whoever comes first takes a cell off the floor:
//!
//! ```text
//! F . # . .       . F # J .
//! . . . J .       F . J . J
//! ```

use fearless_simd::{prelude::*, u32x16};

use super::{
    PERIOD,
    block::{self, Block, COLS, EMPTY, Half, ROWS},
};
use crate::{
    GridView, Position, SimdLevel,
    format::FLOOR,
    search::{Outcome, handover::Account},
    simd::with_simd,
};

const BANDS: usize = 5;

/// Two blocks to a band, and an empty band above and below.
#[derive(Debug, Default)]
pub(in crate::search) struct Board([[Tile; 2]; BANDS + 2]);

#[derive(Debug, Default)]
struct Tile {
    free: Block,
    exits: Block,
    /// The fire's and the runner's.
    fronts: [Block; 2],
    /// Fires that are not on the runner's colour join a minute late, which changes no race.
    late: Half,
}

impl Board {
    pub fn fits(grid: &GridView) -> bool {
        grid.rows <= BANDS * ROWS && grid.cols <= 2 * COLS
    }

    pub fn race(&mut self, grid: &GridView, level: SimdLevel, account: &mut Account) -> Outcome {
        let (bands, strips) = (grid.rows.div_ceil(ROWS).min(BANDS), grid.cols.div_ceil(COLS));
        with_simd!(level, simd => {
            let (mut colour, mut minute) = (self.set_up(simd, grid, bands, strips), 0);
            loop {
                (colour, minute) = (1 - colour, minute + 1);
                let is_out = match (colour, strips) {
                    (0, 1) => self.step::<_, 0, 1>(simd, bands),
                    (_, 1) => self.step::<_, 1, 1>(simd, bands),
                    (0, _) => self.step::<_, 0, 2>(simd, bands),
                    (_, _) => self.step::<_, 1, 2>(simd, bands),
                };
                if is_out {
                    return Outcome::Escapes(minute + 1);
                }
                if minute == 1 {
                    for Tile { fronts: [fire, _], late, .. } in self.tiles(bands, strips) {
                        fire[colour] = fire[colour].get(simd).or(late.get(simd)).put();
                    }
                }
                if minute == 2 || minute % (PERIOD / 2) == 0 {
                    let mut patches = [0; 2];
                    for tile in self.tiles(bands, strips) {
                        for (patches, front) in patches.iter_mut().zip(&tile.fronts) {
                            *patches += front[colour].get(simd).patches().count_ones() as usize;
                        }
                    }
                    if patches[1] == 0 {
                        return Outcome::Trapped;
                    }
                    if minute % PERIOD == 0 {
                        account.book(bands * strips, patches[0], patches[1]);
                        if account.is_overdrawn() {
                            return Outcome::HandOver;
                        }
                    }
                }
            }
        })
    }

    #[inline(always)]
    fn tiles(&mut self, bands: usize, strips: usize) -> impl Iterator<Item = &mut Tile> {
        self.0[1..=bands].iter_mut().flat_map(move |band| &mut band[..strips])
    }

    /// Returns the runner's colour.
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, simd: S, grid: &GridView, bands: usize, strips: usize) -> usize {
        let (runner, colour) = (grid.runner(), block::colour(grid.runner()));
        for strip in 0..strips {
            for band in 0..bands {
                let Tile { free, exits, fronts, late } = &mut self.0[band + 1][strip];
                let corner = Position::new(band * ROWS, strip * COLS);
                let [fire, runner] = fronts;
                block::read(simd, grid, corner, [(FLOOR, free), (grid.symbols.fire, fire)]);
                let [even, odd] = block::border(simd, grid, corner);
                (*exits, *runner, *late) = ([even.put(), odd.put()], EMPTY, fire[1 - colour]);
            }
            self.0[bands + 1][strip].fronts = [EMPTY; 2];
        }
        let tile = &mut self.0[runner.row / ROWS + 1][runner.col / COLS];
        block::insert(&mut tile.fronts[1], runner);
        colour
    }

    /// Makes the fronts of colour `TO`, and tells whether the runner is on an exit.
    #[inline(always)]
    fn step<S: Simd, const TO: usize, const STRIPS: usize>(
        &mut self,
        simd: S,
        bands: usize,
    ) -> bool {
        let mut at_exit = u32x16::splat(simd, 0);
        for band in 1..bands + 1 {
            for strip in 0..STRIPS {
                let mut free = self.0[band][strip].free[TO].get(simd);
                for who in 0..2 {
                    let at = |band: usize, strip: usize| {
                        if strip < STRIPS { &self.0[band][strip].fronts[who] } else { &EMPTY }
                    };
                    let around = [
                        at(band, strip),
                        at(band - 1, strip),
                        at(band + 1, strip),
                        at(band, strip.wrapping_sub(1)),
                        at(band, strip + 1),
                    ];
                    let front = block::neighbours::<S, TO>(simd, around).and(free);
                    free = free.without(front);
                    self.0[band][strip].fronts[who][TO] = front.put();
                }
                let tile = &mut self.0[band][strip];
                tile.free[TO] = free.put();
                at_exit |= tile.fronts[1][TO].get(simd).and(tile.exits[TO].get(simd)).folded();
            }
        }
        !at_exit.simd_eq(0).all_true()
    }
}
