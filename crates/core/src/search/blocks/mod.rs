//! The bit search. The runner spreads as if there were no fire, until a fire could matter.
//!
//! A fire that cuts his route can follow it, and reaches the exit no later than he does. So only
//! the exits need a test, and not even they if no fire could be there yet through the walls:
//!
//! ```text
//! . . x . . .
//! . # | . . .     The runner is at x after 2 minutes, and the fire needs at least 5.
//! . . J # . F     It is never lit.
//! ```
//!
//! Otherwise the fire is lit and catches up, and from then on both move together. It is also lit
//! when it is close to him, so that a runner who is cut off does not roam on. Near fires are lit
//! first, and on a grid that is full of them they settle the race.
//!
//! A [`slab`] runs the minutes, sixteen to a period. Its [`map`] reads each [`block`] on demand, a
//! [`front`] knows which are awake, and [`reached`] moves them on. [`exits`] waits for the fire.

mod block;
mod exits;
mod front;
mod map;
mod reached;
mod slab;

use block::{COLS, ROWS};
use slab::{Period, Slab, Tally};

use super::{Outcome, handover::Account};
use crate::{GridView, Join, Position, SimdLevel, join::IN_TURN};

/// The minutes between two looks at the fronts: half the rows of a block.
const PERIOD: u32 = ROWS as u32 / 2;

/// A fire within this many steps of the runner's start is lit as soon as it could be there.
const ALWAYS_CLOSE: u32 = 24;

/// After this many minutes it pays to see whether there is any exit.
const LONG_RACE: u32 = 16 * PERIOD;

/// Rather than look at more fires than this one by one, it lights them.
const MOST_LOOKED_AT: usize = 32;

/// Fewer awake blocks than this are not worth sharing with another thread.
const LEAST_SHARED: usize = 128;

#[derive(Debug)]
pub(super) struct Blocks {
    /// A grid is cut into a slab for each this many cells of its shorter side.
    pub slab_side: usize,
    slabs: Vec<Slab>,
}

impl Default for Blocks {
    fn default() -> Self {
        Self { slab_side: 1024, slabs: Vec::new() }
    }
}

struct Race<'a> {
    grid: &'a GridView<'a>,
    /// Where he starts.
    runner: Position,
    to_border: usize,
    level: SimdLevel,
    join: Join,
    slabs: &'a mut [Slab],
    account: &'a mut Account,
    /// How far the runner has come.
    minute: u32,
    /// The fires within this many rows and columns of his start are lit.
    lit: usize,
    last: Tally,
}

impl Blocks {
    /// Races for as long as `account` allows. The runner must not start on the border.
    pub fn race(
        &mut self,
        grid: &GridView,
        level: SimdLevel,
        join: Join,
        account: &mut Account,
    ) -> Outcome {
        let (runner, last_band) = (grid.runner(), (grid.rows - 1) / ROWS);
        let count = (grid.rows.min(grid.cols) / self.slab_side).min(last_band).max(1);
        if self.slabs.len() < count {
            self.slabs.resize_with(count, Slab::default);
        }
        let slabs = &mut self.slabs[..count];
        let mut first = 0;
        for (slab, number) in slabs.iter_mut().zip(1..) {
            let last = if number == count { last_band } else { number * last_band / count };
            slab.start(level, grid, first..last + 1);
            first = last;
        }
        let (to_border, last) = (grid.steps_to_border(runner), Tally::default());
        Race { grid, runner, to_border, level, join, slabs, account, minute: 0, lit: 0, last }.run()
    }
}

impl Race<'_> {
    fn run(&mut self) -> Outcome {
        // No route is shorter than a straight line to the nearest side.
        let straight = self.to_border as u32;
        if self.grid.straight_exits().any(|exit| !self.has_unlit_fire(exit, straight)) {
            return Outcome::Escapes(straight + 1);
        }
        while !self.account.is_overdrawn() {
            self.minute += PERIOD;
            self.period(self.minute - PERIOD, true);
            let is_sealed_in = self.minute == LONG_RACE && !self.grid.has_exit();
            let is_alive = self.last.runner_patches > 0 && !is_sealed_in;
            let must_light = match self.last.escape {
                Some((minute, exit)) => self.has_unlit_fire(exit, minute),
                None => is_alive && self.is_fire_close(),
            };
            if must_light {
                self.light();
                for start in (0..self.minute).step_by(PERIOD as usize) {
                    if self.account.is_overdrawn() {
                        return Outcome::HandOver;
                    }
                    self.period(start, false);
                }
            }
            match self.last.escape {
                Some((minute, _)) => return Outcome::Escapes(minute + 1),
                None if !is_alive => return Outcome::Trapped,
                None => {}
            }
        }
        Outcome::HandOver
    }

    /// Whether a fire that is not lit may well have cut him off. It looks ever more seldom.
    fn is_fire_close(&self) -> bool {
        let close = (self.minute / 4).max(self.minute.min(ALWAYS_CLOSE));
        self.minute.is_power_of_two() && self.has_unlit_fire(self.runner, close)
    }

    /// Whether a fire that is not lit might be at `cell` within `minutes`, if there were no walls.
    fn has_unlit_fire(&self, cell: Position, minutes: u32) -> bool {
        let Self { grid, runner, lit, .. } = *self;
        let steps = |a: Position, b: Position| a.row.abs_diff(b.row) + a.col.abs_diff(b.col);
        let span = |a: Position, b: Position| a.row.abs_diff(b.row).max(a.col.abs_diff(b.col));
        let reach = minutes as usize;
        lit < (span(cell, runner) + reach).min(grid.rows.max(grid.cols))
            && grid.fires_around(cell, reach, 1).enumerate().any(|(count, fire)| {
                count == MOST_LOOKED_AT || steps(fire, cell) <= reach && span(fire, runner) > lit
            })
    }

    /// Starts the fire afresh. A fire can have met the runner only if it is within twice his minutes
    /// of his start. Lighting half as far again puts off the next fresh start.
    fn light(&mut self) {
        self.slabs.iter_mut().for_each(Slab::put_out_fire);
        self.lit = (self.minute as usize).saturating_mul(3);
        for fire in self.grid.fires_around(self.runner, self.lit, COLS) {
            for slab in &mut *self.slabs {
                slab.light(self.level, self.grid, fire);
            }
        }
    }

    fn period(&mut self, start: u32, moves_runner: bool) {
        let Self { grid, level, runner, to_border, minute, last, .. } = *self;
        let period = Period {
            grid,
            level,
            start,
            colour: block::colour(runner),
            moves_runner,
            is_level: start + PERIOD == minute,
            may_get_out: to_border <= minute as usize,
        };
        let join = if last.awake < LEAST_SHARED { IN_TURN } else { self.join };
        self.last = share(self.slabs, &period, join);
        self.account.book(self.last.awake, self.last.fire_patches, self.last.runner_patches);
    }
}

fn share(slabs: &mut [Slab], period: &Period, join: Join) -> Tally {
    if let [slab] = slabs {
        return slab.run(period);
    }
    let (upper, lower) = slabs.split_at_mut(slabs.len() / 2);
    upper[upper.len() - 1].trade(&mut lower[0], period);
    let (mut above, mut below) = (Tally::default(), Tally::default());
    join(&mut || above = share(upper, period, join), &mut || below = share(lower, period, join));
    above.and(below)
}
