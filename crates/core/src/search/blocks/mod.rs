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
//! Otherwise the fire is lit and catches up, and from then on both move together. It is lit sooner
//! if it is close to him or to his nearest side, so that a runner who is cut off does not roam on.
//! Near fires are lit first, and on a grid that is full of them they settle the race.
//!
//! A [`slab`] runs the minutes, sixteen to a period. Its [`map`] reads each [`block`] on demand, a
//! [`front`] knows which are awake, and [`reached`] moves them on. [`exits`] waits for the fire.
//! A grid of a few blocks needs none of that, and races on a [`board`].

mod block;
mod board;
mod exits;
mod front;
mod map;
mod reached;
mod slab;

use block::ROWS;
pub(super) use board::Board;
use slab::{Period, Slab, Tally};

use super::{Outcome, handover::Account};
use crate::{GridView, Join, Position, SimdLevel, join::IN_TURN, simd::with_simd};

/// The minutes between two looks at the fronts: half the rows of a block.
pub(super) const PERIOD: u32 = ROWS as u32 / 2;
/// A fire within this many steps of the runner's start is lit as soon as it could be there.
const ALWAYS_CLOSE: u32 = 24;
/// After this many minutes it pays to see whether any exit is left.
const LONG_RACE: u32 = 16 * PERIOD;
/// No more exits than this are looked at one by one.
const FEW_EXITS: usize = 32;

/// Fewer awake blocks than this are not worth sharing with another thread.
const LEAST_SHARED: usize = 128;
/// A grid is cut into a slab for each this many cells of its shorter side. Thinner slabs share
/// the work more evenly, but even on a giant grid would not fill a huge page.
const SLAB_SIDE: usize = 1400;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// Lets the tests cut small grids too.
    pub more_slabs: usize,
    slabs: Vec<Slab>,
}

struct Race<'a> {
    /// The latest.
    period: Period<'a>,
    join: Join,
    slabs: &'a mut [Slab],
    account: &'a mut Account,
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
        let last_band = (grid.rows - 1) / ROWS;
        let count = (grid.rows.min(grid.cols) / SLAB_SIDE + self.more_slabs).min(last_band).max(1);
        self.slabs.resize_with(count.max(self.slabs.len()), Slab::default);
        let period =
            Period { grid, level, runner: grid.runner(), start: 0, minute: 0, moves_runner: true };
        let slabs = &mut self.slabs[..count];
        for (index, slab) in slabs.iter_mut().enumerate() {
            slab.start(&period, index * last_band / count..(index + 1) * last_band / count + 1);
        }
        Race { period, join, slabs, account, lit: 0, last: Tally::default() }.run()
    }
}

impl Race<'_> {
    fn run(&mut self) -> Outcome {
        while !self.account.is_overdrawn() {
            self.period.minute += PERIOD;
            let minute = self.period.minute;
            self.advance(minute - PERIOD, true);
            let is_alive = self.last.runner_patches > 0;
            if let Some(reach) = self.fires_that_matter() {
                self.light(reach);
                for start in (0..minute).step_by(PERIOD as usize) {
                    if self.account.is_overdrawn() {
                        return Outcome::HandOver;
                    }
                    self.advance(start, false);
                }
            }
            if let Some((minute, _)) = self.last.escape {
                return Outcome::Escapes(minute + 1);
            } else if !is_alive || self.exits_left().is_some_and(|mut it| it.next().is_none()) {
                return Outcome::Trapped;
            }
        }
        Outcome::HandOver
    }

    /// How far from his start to light the fires, if one that is not lit may be at his exit. Only
    /// that first test is needed for a right answer. The others save time, and run ever more seldom.
    fn fires_that_matter(&self) -> Option<usize> {
        let Period { runner, minute, .. } = self.period;
        // A fire can have met the runner only if it is within twice his minutes of his start.
        // Half as far again puts off the next fresh start.
        let near = (minute as usize).saturating_mul(3);
        if let Some((minute, exit)) = self.last.escape {
            return self.has_unlit_fire(exit, minute).then_some(near);
        } else if self.last.runner_patches == 0 || !minute.is_power_of_two() {
            return None;
        } else if self.has_unlit_fire(runner, (minute / 4).max(minute.min(ALWAYS_CLOSE))) {
            return Some(near);
        } else if self.is_nearest_side_at_risk() {
            return Some(usize::MAX);
        }
        let is_at_risk = |(count, exit)| count < FEW_EXITS && self.has_unlit_fire(exit, minute);
        let mut exits = self.exits_left()?.enumerate().peekable();
        (exits.peek().is_some() && exits.all(is_at_risk)).then_some(usize::MAX)
    }

    /// Fronts that move together stop each other, so a fire that will matter is best lit early. This
    /// looks once, when he may have come a quarter of the way, and allows him a detour of a quarter.
    fn is_nearest_side_at_risk(&self) -> bool {
        let Period { grid, runner, minute, .. } = self.period;
        let steps = grid.steps_to_border(runner) as u32;
        (steps / 4..steps / 2).contains(&minute)
            && grid.nearest_ends().all(|(end, _)| self.has_unlit_fire(end, steps + steps / 4))
    }

    /// The exits that are not known to have burnt, if it is time to look for them.
    fn exits_left(&self) -> Option<impl Iterator<Item = Position>> {
        let Period { grid, minute, .. } = self.period;
        let exits = grid.exits().map(|offset| grid.position_of(offset));
        let left = exits.filter(|&exit| !self.slabs.iter().any(|slab| slab.has_burnt(exit)));
        (minute >= LONG_RACE && minute.is_power_of_two()).then_some(left)
    }

    /// Whether a fire that is not lit might be at `cell` within `minutes`, if there were no walls.
    fn has_unlit_fire(&self, cell: Position, minutes: u32) -> bool {
        let (Period { grid, runner, .. }, lit, reach) = (self.period, self.lit, minutes as usize);
        let span = |at: Position| at.row.abs_diff(runner.row).max(at.col.abs_diff(runner.col));
        lit < (span(cell) + reach).min(grid.rows.max(grid.cols))
            && grid.may_burn(cell, reach, |fire| span(fire) > lit)
    }

    /// Starts the fire afresh, in the blocks within `reach` rows and columns of his start.
    fn light(&mut self, reach: usize) {
        self.lit = reach;
        let area = self.period.grid.around(self.period.runner, reach);
        let patches = self.slabs.iter_mut().map(|slab| slab.light(&self.period, area.clone()));
        // This counts as a period. The queue pays little for fires that cannot spread, hence the 4.
        self.account.book(0, patches.sum::<usize>() / 4, 0);
    }

    fn advance(&mut self, start: u32, moves_runner: bool) {
        self.period = Period { start, moves_runner, ..self.period };
        let join = if self.last.awake < LEAST_SHARED { IN_TURN } else { self.join };
        self.last = share(self.slabs, &self.period, join);
        self.account.book(self.last.awake, self.last.fire_patches, self.last.runner_patches);
    }
}

fn share(slabs: &mut [Slab], period: &Period, join: Join) -> Tally {
    if let [slab] = slabs {
        return with_simd!(period.level, simd => slab.run(simd, period));
    }
    let (upper, lower) = slabs.split_at_mut(slabs.len() / 2);
    upper[upper.len() - 1].trade(&mut lower[0], period);
    let (mut above, mut below) = (Tally::default(), Tally::default());
    join(&mut || above = share(upper, period, join), &mut || below = share(lower, period, join));
    above.and(below)
}
