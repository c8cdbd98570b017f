//! Sixteen minutes of the race on some bands of a grid, with no look at the others.
//!
//! A giant grid is cut into slabs, so that threads can share it. Two neighbours both work on the
//! band between them. In a period nothing crosses half of it, so each gets its own half right, and
//! they trade before the next:
//!
//! ```text
//! . . . . . .  \
//! - - - - - -   | upper slab
//! o o o o o o   |  \
//! o o o o o o  /    | lower slab     o  the shared band
//! - - - - - -       |
//! . . . . . .      /
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    PERIOD,
    block::{self, ROWS},
    exits::Exits,
    front::Front,
    map::Map,
};
use crate::{GridView, Position, SimdLevel, simd::with_simd};

/// What a period cost and found.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub awake: usize,
    /// How many patches of 2 x 16 cells hold a cell of each front.
    pub fire_patches: usize,
    pub runner_patches: usize,
    /// The first minute at which the runner stood on an exit, ahead of the fires that are lit.
    pub escape: Option<(u32, Position)>,
}

impl Tally {
    pub fn and(self, other: Self) -> Self {
        Self {
            awake: self.awake + other.awake,
            fire_patches: self.fire_patches + other.fire_patches,
            runner_patches: self.runner_patches + other.runner_patches,
            escape: self.escape.into_iter().chain(other.escape).min(),
        }
    }
}

/// The sixteen minutes after `start`.
#[derive(Clone, Copy)]
pub(super) struct Period<'a> {
    pub grid: &'a GridView<'a>,
    pub level: SimdLevel,
    pub start: u32,
    /// The colour of the runner's cell at minute 0.
    pub colour: usize,
    /// If not, the fire is catching up with him.
    pub moves_runner: bool,
    /// Whether this is his latest period.
    pub is_level: bool,
    /// Whether he could be on the border by the end, if there were no walls.
    pub may_get_out: bool,
}

impl Period<'_> {
    fn end(&self) -> u32 {
        self.start + PERIOD
    }

    fn colour_at(&self, minute: u32) -> usize {
        (self.colour + minute as usize) % 2
    }
}

/// Aligned, so that two threads share no cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Slab {
    map: Map,
    fire: Front,
    runner: Front,
    exits: Exits,
}

impl Slab {
    /// Sets the runner on his mark, with no fire lit.
    pub fn start(&mut self, level: SimdLevel, grid: &GridView, bands: Range<usize>) {
        let runner = grid.runner();
        self.map.reset(grid, bands);
        self.fire.clear(&self.map);
        self.runner.clear(&self.map);
        if let Some(slot) = self.slot_of(level, grid, runner) {
            // As floor, his cell stays in his sets, so they never shrink.
            block::insert(&mut self.map.floors[slot], runner.row, block::lone(runner));
            self.runner.seed(&self.map, slot, runner.row, block::lone(runner));
        }
    }

    pub fn put_out_fire(&mut self) {
        self.fire.clear(&self.map);
    }

    /// Lights `fire`, and all others in its row of its block.
    pub fn light(&mut self, level: SimdLevel, grid: &GridView, fire: Position) {
        if let Some(slot) = self.slot_of(level, grid, fire) {
            let fires = with_simd!(level, simd => block::read_fires(simd, grid, fire));
            self.fire.seed(&self.map, slot, fire.row, fires);
        }
    }

    fn slot_of(&mut self, level: SimdLevel, grid: &GridView, cell: Position) -> Option<usize> {
        let is_here = self.map.bands.contains(&(cell.row / ROWS));
        is_here.then(|| self.map.slot(level, grid, self.map.place_of(cell)))
    }

    pub fn run(&mut self, period: &Period) -> Tally {
        let Period { level, colour, moves_runner, .. } = *period;
        with_simd!(level, simd => {
            let mut tally = Tally::default();
            if moves_runner {
                self.move_runner(simd, period);
                tally.awake = self.runner.places.len();
            }
            tally.escape = self.move_fire(simd, period);
            tally.awake += self.fire.places.len();

            // The fire wins a tie, so in the last minute it goes first.
            let Self { map, fire, runner, exits } = self;
            tally.fire_patches = fire.last_step(simd, map, colour, moves_runner.then_some(runner));
            if moves_runner {
                tally.runner_patches = runner.last_step(simd, map, colour, Some(fire));
                exits.note(&runner.reached, period.end(), colour);
            }
            if period.is_level && tally.escape.is_none() {
                tally.escape = self.escape_at(simd, period, period.end());
            }
            tally
        })
    }

    /// All but the last minute.
    #[inline(always)]
    fn move_runner<S: Simd>(&mut self, simd: S, period: &Period) {
        let Self { map, fire, runner, exits } = self;
        runner.get_up(simd, period.level, period.grid, map);
        exits.open.clear();
        if period.may_get_out {
            exits.watch(simd, period.grid, map, &fire.reached, &runner.reached);
        }
        if runner.overflows_cache() && exits.open.is_empty() {
            return runner.steps(simd, map, period.colour);
        }
        for minute in period.start + 1..period.end() {
            runner.step(simd, map, period.colour_at(minute), false);
            exits.note(&runner.reached, minute, period.colour_at(minute));
        }
    }

    /// All but the last minute, or up to an escape.
    #[inline(always)]
    fn move_fire<S: Simd>(&mut self, simd: S, period: &Period) -> Option<(u32, Position)> {
        // The runner's sets only grow, so the latest of each colour tells whether he met an exit.
        let is_close = period.is_level
            && (self.escape_at(simd, period, period.end() - 1).is_some()
                || self.escape_at(simd, period, period.end() - 2).is_some());
        self.fire.get_up(simd, period.level, period.grid, &mut self.map);
        if self.fire.overflows_cache() && !is_close && period.start > 0 {
            self.fire.steps(simd, &self.map, period.colour);
        } else if is_close || !self.fire.places.is_empty() {
            for minute in period.start + 1..period.end() {
                // A fire on the other colour joins a minute late, which changes no race.
                self.fire.step(simd, &self.map, period.colour_at(minute), minute == 1);
                if is_close && let escape @ Some(_) = self.escape_at(simd, period, minute) {
                    return escape;
                }
            }
        }
        None
    }

    /// The runner's escape at `minute`, if the fire came no further than it has.
    #[inline(always)]
    fn escape_at<S: Simd>(&self, simd: S, period: &Period, minute: u32) -> Option<(u32, Position)> {
        let (fire, colour) = (&self.fire.reached, period.colour_at(minute));
        Some((minute, self.exits.safe_one(simd, &self.map, fire, minute, colour)?))
    }

    /// Lets this slab and the one `below` agree on the band that they share.
    pub fn trade(&mut self, below: &mut Self, period: &Period) {
        let maps = [&self.map, &below.map];
        self.fire.trade(&mut below.fire, maps);
        if period.moves_runner {
            self.runner.trade(&mut below.runner, maps);
        }
    }
}
