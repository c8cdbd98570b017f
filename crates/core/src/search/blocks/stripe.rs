//! Runs one period on a stripe, which is some whole rows of blocks, without reading other stripes.
//!
//! A giant grid is cut into stripes so that threads can share it. Two neighbouring stripes overlap
//! by one row of blocks. Nothing crosses more than half a block in a period, so each stripe gets
//! its own half of that row right. The two merge their copies of the row before the next period:
//!
//! ```text
//! . . . . . .  \
//! - - - - - -   | upper stripe
//! o o o o o o   |  \
//! o o o o o o  /    | lower stripe     o  the shared row of blocks
//! - - - - - -       |
//! . . . . . .      /
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    PERIOD,
    bfs::Bfs,
    block::{self, COLS, ROWS},
    exits::Exits,
    map::Map,
    reached::Reached,
};
use crate::{GridView, Position, SimdLevel, grid::Area, simd::with_simd};

/// What a period cost and found.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PeriodResult {
    pub active: usize,
    /// How many patches of 2 x 16 cells hold a cell of each frontier.
    pub fire_patches: usize,
    pub runner_patches: usize,
    /// The first minute at which the runner was on an exit before the simulated fires, and that
    /// exit.
    pub escape: Option<(u32, Position)>,
}

impl PeriodResult {
    pub fn merge(self, other: Self) -> Self {
        Self {
            active: self.active + other.active,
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
    /// Where the runner was at minute 0.
    pub runner: Position,
    pub start: u32,
    /// The runner's minute when the period ends. The fire may be at an earlier one.
    pub minute: u32,
    /// If false, only the fire moves, to catch up with the runner.
    pub moves_runner: bool,
}

/// Aligned, so that two threads never share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Stripe {
    map: Map,
    fire: Bfs,
    runner: Bfs,
    exits: Exits,
}

impl Stripe {
    /// Starts a search with only the runner, and no fire.
    pub fn start(
        &mut self,
        &Period { grid, level, runner, .. }: &Period,
        block_rows: Range<usize>,
    ) {
        self.map.reset(grid, block_rows);
        self.fire.clear(&self.map);
        self.runner.clear(&self.map);
        if let Some(id) = self.map.id_of(runner) {
            let slot = self.map.slot(level, grid, id);
            // Make the runner's start a floor cell, so that recomputing its colour does not drop
            // it.
            block::insert(&mut self.map.floors[slot], runner);
            block::insert(self.runner.reached.at_mut(slot), runner);
            with_simd!(level, simd => self.runner.activate_sources(simd, &self.map, slot));
        }
    }

    /// Restarts the fire from the fires in every block that overlaps an area. Returns the number of
    /// patches that hold one.
    pub fn start_fire(
        &mut self,
        &Period { grid, level, .. }: &Period,
        [rows, cols]: Area,
    ) -> usize {
        let (Self { map, fire, .. }, mut fires, mut count) = (self, block::EMPTY, 0);
        fire.clear(map);
        let (mut row, end) =
            (rows.start.max(map.block_rows.start * ROWS), rows.end.min(map.block_rows.end * ROWS));
        while let Some(first) = grid.fires_in([row..end, cols.clone()]).next() {
            row = first.row / ROWS * ROWS;
            with_simd!(level, simd => for col in (cols.start / COLS * COLS..cols.end).step_by(COLS) {
                let corner = Position::new(row, col);
                block::read(simd, grid, corner, [(grid.symbols.fire, &mut fires)]);
                let patches = block::both(simd, &fires).patches().count_ones() as usize;
                if patches > 0 && let Some(id) = map.id_of(corner) {
                    let slot = map.slot(level, grid, id);
                    (*fire.reached.at_mut(slot), count) = (fires, count + patches);
                    fire.activate_sources(simd, map, slot);
                }
            });
            row += ROWS;
        }
        count
    }

    pub fn has_burnt(&self, cell: Position) -> bool {
        let slot = self.map.id_of(cell).map(|id| self.map.slots_around(id)[0] as usize);
        slot.is_some_and(|slot| block::contains(self.fire.reached.at(slot), cell))
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, period: &Period) -> PeriodResult {
        let Self { map, fire, runner, exits } = self;
        let Period { grid, start, moves_runner, .. } = *period;
        let (end, mut result) = (start + PERIOD, PeriodResult::default());
        let colour = |minute: u32| (block::colour(period.runner) + minute as usize) % 2;
        if moves_runner {
            result.active += runner.start_period(simd, period, map);
            exits.open.clear();
            if grid.steps_to_border(period.runner) <= end as usize {
                exits.watch(simd, grid, map, &fire.reached, &runner.reached);
            }
            for minute in start + 1..end {
                runner.reached.step(simd, map, colour(minute), |_, _, _| false);
                exits.record(&runner.reached, minute, colour(minute));
            }
        }
        result.active += fire.start_period(simd, period, map);
        for minute in start + 1..=end {
            if minute < end {
                // A fire that starts on the other colour than the runner joins a minute late. By
                // parity it could never tie with him, so the answer is the same.
                fire.reached.step(simd, map, colour(minute), |_, _, _| true);
            } else if moves_runner {
                // The fire wins a tie, so in the last minute it goes first.
                result.fire_patches = fire.last_step(simd, map, colour(end), &runner.reached);
                result.runner_patches = runner.last_step(simd, map, colour(end), &fire.reached);
                exits.record(&runner.reached, end, colour(end));
            } else {
                result.fire_patches = fire.last_step(simd, map, colour(end), &Reached::default());
            }
            if end == period.minute && result.escape.is_none() {
                let exit = exits.safe_exit(simd, map, &fire.reached, minute, colour(minute));
                result.escape = exit.map(|exit| (minute, exit));
            }
        }
        result
    }

    /// Merges this stripe with the one `below`, on the row of blocks that they share.
    pub fn sync(&mut self, below: &mut Self, period: &Period) {
        let maps = [&self.map, &below.map];
        self.fire.sync(&mut below.fire, maps);
        if period.moves_runner {
            self.runner.sync(&mut below.runner, maps);
        }
    }
}
