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
    block::{self, COLS, ROWS},
    exits::Exits,
    front::Front,
    map::Map,
    reached::Reached,
};
use crate::{GridView, Position, SimdLevel, grid::Area, simd::with_simd};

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
    /// Where he was at minute 0.
    pub runner: Position,
    pub start: u32,
    /// The runner's minute when the period ends. The fire may be at an earlier one.
    pub minute: u32,
    /// If not, the fire is catching up with him.
    pub moves_runner: bool,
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
    pub fn start(&mut self, &Period { grid, level, runner, .. }: &Period, bands: Range<usize>) {
        self.map.reset(grid, bands);
        self.fire.clear(&self.map);
        self.runner.clear(&self.map);
        if let Some(place) = self.map.place_of(runner) {
            let slot = self.map.slot(level, grid, place);
            // As floor, his cell stays in his sets, so they never shrink.
            block::insert(&mut self.map.floors[slot], runner);
            block::insert(self.runner.reached.at_mut(slot), runner);
            with_simd!(level, simd => self.runner.wake_seeds(simd, &self.map, slot));
        }
    }

    /// Starts the fire afresh in the blocks that have part of an area, and counts its patches.
    pub fn light(&mut self, &Period { grid, level, .. }: &Period, [rows, cols]: Area) -> usize {
        let (Self { map, fire, .. }, mut fires, mut count) = (self, block::EMPTY, 0);
        fire.clear(map);
        let (mut row, end) =
            (rows.start.max(map.bands.start * ROWS), rows.end.min(map.bands.end * ROWS));
        while let Some(first) = grid.fires_in([row..end, cols.clone()]).next() {
            row = first.row / ROWS * ROWS;
            with_simd!(level, simd => for col in (cols.start / COLS * COLS..cols.end).step_by(COLS) {
                let corner = Position::new(row, col);
                block::read(simd, grid, corner, [(grid.symbols.fire, &mut fires)]);
                let patches = block::both(simd, &fires).patches().count_ones() as usize;
                if patches > 0 && let Some(place) = map.place_of(corner) {
                    let slot = map.slot(level, grid, place);
                    (*fire.reached.at_mut(slot), count) = (fires, count + patches);
                    fire.wake_seeds(simd, map, slot);
                }
            });
            row += ROWS;
        }
        count
    }

    pub fn has_burnt(&self, cell: Position) -> bool {
        let slot = self.map.place_of(cell).map(|place| self.map.slots_around(place)[0] as usize);
        slot.is_some_and(|slot| block::contains(self.fire.reached.at(slot), cell))
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, period: &Period) -> Tally {
        let Self { map, fire, runner, exits } = self;
        let Period { grid, start, moves_runner, .. } = *period;
        let (end, mut tally) = (start + PERIOD, Tally::default());
        let colour = |minute: u32| (block::colour(period.runner) + minute as usize) % 2;
        if moves_runner {
            tally.awake += runner.get_up(simd, period, map);
            exits.open.clear();
            if grid.steps_to_border(period.runner) <= end as usize {
                exits.watch(simd, grid, map, &fire.reached, &runner.reached);
            }
            for minute in start + 1..end {
                runner.reached.step(simd, map, colour(minute), |_, _, _| false);
                exits.note(&runner.reached, minute, colour(minute));
            }
        }
        tally.awake += fire.get_up(simd, period, map);
        for minute in start + 1..=end {
            if minute < end {
                // A fire on the other colour joins a minute late, which changes no race.
                fire.reached.step(simd, map, colour(minute), |_, _, _| true);
            } else if moves_runner {
                // The fire wins a tie, so in the last minute it goes first.
                tally.fire_patches = fire.last_step(simd, map, colour(end), &runner.reached);
                tally.runner_patches = runner.last_step(simd, map, colour(end), &fire.reached);
                exits.note(&runner.reached, end, colour(end));
            } else {
                tally.fire_patches = fire.last_step(simd, map, colour(end), &Reached::default());
            }
            if end == period.minute && tally.escape.is_none() {
                let exit = exits.safe_one(simd, map, &fire.reached, minute, colour(minute));
                tally.escape = exit.map(|exit| (minute, exit));
            }
        }
        tally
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
