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
    block::{self, Block, COLS, Cells, EMPTY, ROWS},
};
use crate::{
    GridView, Position, SimdLevel,
    format::FLOOR,
    search::{Outcome, handover::Account},
    simd::with_simd,
};

const BANDS: usize = 5;
const FIRE: usize = 0;
const RUNNER: usize = 1;

/// Two blocks to a band, and an empty band above and below.
#[derive(Debug, Default)]
pub(in crate::search) struct Board([[Tile; 2]; BANDS + 2]);

#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    free: Block,
    exits: Block,
    fronts: [Block; 2],
}

impl Board {
    pub fn fits(grid: &GridView) -> bool {
        grid.rows <= BANDS * ROWS && grid.cols <= 2 * COLS
    }

    pub fn race(&mut self, grid: &GridView, level: SimdLevel, account: &mut Account) -> Outcome {
        let (bands, strips) = (grid.rows.div_ceil(ROWS).min(BANDS), grid.cols.div_ceil(COLS));
        with_simd!(level, simd => {
            let colour = self.set_up(simd, grid, bands, strips);
            match (bands, strips) {
                // A copy stays in registers, and there a block keeps up with the queue in any maze.
                (1, 1) => {
                    let none = [Tile::default(); 2];
                    run::<_, 1>(simd, &mut [none, self.0[1], none], colour, None)
                }
                (_, 1) => run::<_, 1>(simd, &mut self.0[..bands + 2], colour, Some(account)),
                (_, _) => run::<_, 2>(simd, &mut self.0[..bands + 2], colour, Some(account)),
            }
        })
    }

    /// Returns the runner's colour.
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, simd: S, grid: &GridView, bands: usize, strips: usize) -> usize {
        for strip in 0..strips {
            for band in 0..bands {
                let Tile { free, exits, fronts: [fire, runner] } = &mut self.0[band + 1][strip];
                let corner = Position::new(band * ROWS, strip * COLS);
                block::read(simd, grid, corner, [(FLOOR, free), (grid.symbols.fire, fire)]);
                let [even, odd] = block::border(simd, grid, corner);
                (*exits, *runner) = ([even.put(), odd.put()], EMPTY);
            }
            self.0[bands + 1][strip].fronts = [EMPTY; 2];
        }
        let runner = grid.runner();
        let tile = &mut self.0[runner.row / ROWS + 1][runner.col / COLS];
        block::insert(&mut tile.fronts[RUNNER], runner);
        block::colour(runner)
    }
}

#[inline(always)]
fn run<S: Simd, const STRIPS: usize>(
    simd: S,
    bands: &mut [[Tile; 2]],
    colour: usize,
    mut account: Option<&mut Account>,
) -> Outcome {
    let mut has_fire = true;
    for minute in 1.. {
        let is_out = match (colour + minute as usize) % 2 {
            0 => step::<S, 0, STRIPS>(simd, bands, minute, has_fire),
            _ => step::<S, 1, STRIPS>(simd, bands, minute, has_fire),
        };
        if is_out {
            return Outcome::Escapes(minute + 1);
        } else if minute == 2 || minute % (PERIOD / 2) == 0 {
            let [fire, runner] = patches::<S, STRIPS>(simd, bands);
            has_fire = fire > 0;
            if runner == 0 {
                return Outcome::Trapped;
            } else if let Some(account) = account.as_mut().filter(|_| minute % PERIOD == 0) {
                account.book((bands.len() - 2) * STRIPS, fire, runner);
                if account.is_overdrawn() {
                    break;
                }
            }
        }
    }
    Outcome::HandOver
}

/// Makes the fronts of colour `TO`, and tells whether the runner is on an exit.
#[inline(always)]
fn step<S: Simd, const TO: usize, const STRIPS: usize>(
    simd: S,
    bands: &mut [[Tile; 2]],
    minute: u32,
    has_fire: bool,
) -> bool {
    let mut at_exit = u32x16::splat(simd, 0);
    for band in 1..bands.len() - 1 {
        for strip in 0..STRIPS {
            let mut free = bands[band][strip].free[TO].get(simd);
            if has_fire {
                let mut fire = beside::<S, TO, STRIPS>(simd, bands, band, strip, FIRE).and(free);
                free = free.without(fire);
                let own = &mut bands[band][strip].fronts[FIRE][TO];
                if minute == 1 {
                    // A fire on the other colour joins a minute late, which changes no race.
                    fire = fire.or(own.get(simd));
                }
                *own = fire.put();
            }
            let runner = beside::<S, TO, STRIPS>(simd, bands, band, strip, RUNNER).and(free);
            let tile = &mut bands[band][strip];
            (tile.fronts[RUNNER][TO], tile.free[TO]) = (runner.put(), free.without(runner).put());
            at_exit |= runner.and(tile.exits[TO].get(simd)).folded();
        }
    }
    !at_exit.simd_eq(0).all_true()
}

/// The cells of colour `TO` in a block that are next to the front of `who`.
#[inline(always)]
fn beside<S: Simd, const TO: usize, const STRIPS: usize>(
    simd: S,
    bands: &[[Tile; 2]],
    band: usize,
    strip: usize,
    who: usize,
) -> Cells<S> {
    let at = |band: usize, strip: usize| {
        if strip < STRIPS { &bands[band][strip].fronts[who] } else { &EMPTY }
    };
    let (left, right) = (at(band, strip.wrapping_sub(1)), at(band, strip + 1));
    let around = [at(band, strip), at(band - 1, strip), at(band + 1, strip), left, right];
    block::neighbours::<S, TO>(simd, around)
}

/// In how many patches the fire's and the runner's last two fronts lie.
#[inline(always)]
fn patches<S: Simd, const STRIPS: usize>(simd: S, bands: &[[Tile; 2]]) -> [usize; 2] {
    let mut patches = [0; 2];
    for band in &bands[1..bands.len() - 1] {
        for tile in &band[..STRIPS] {
            for (patches, front) in patches.iter_mut().zip(&tile.fronts) {
                *patches += block::both(simd, front).patches().count_ones() as usize;
            }
        }
    }
    patches
}
