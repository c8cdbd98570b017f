//! The bitset BFS. The runner spreads as if there were no fire, until a fire could matter.
//!
//! A fire that cuts the runner's route can follow that route, and reaches the exit no later than he
//! does. So it is enough to compare their times at the exits. If every fire is too far from his
//! exit even without walls, the fire is not simulated at all:
//!
//! ```text
//! . . x . . .
//! . # | . . .     The runner is at x after 2 minutes, and the fire needs at least 5.
//! . . J # . F     The fire is never simulated.
//! ```
//!
//! Otherwise the fire's BFS starts and catches up with the runner's. From then on both advance
//! together. The fire starts sooner if it is close to the runner or to his nearest side, so that a
//! trapped runner's BFS ends early. The fires near him start first, and on a grid full of fires
//! those are enough.
//!
//! The grid is cut into [`block`]s of 32 x 64 cells. Time is cut into periods of 16 minutes. The
//! size of a frontier is measured in *patches*: the pieces of 2 x 16 cells that hold any of it.
//!
//! - [`stripe`] runs one period on some rows of blocks.
//! - [`map`] reads a block from the text when it is first needed.
//! - [`bfs`] chooses the active blocks, which are those near a frontier.
//! - [`reached`] advances the active blocks by one minute.
//! - [`exits`] compares the runner's and the fire's times at the exits.
//! - [`small`] is a simpler search for grids of only a few blocks.

mod bfs;
mod block;
mod exits;
mod map;
mod reached;
mod small;
mod stripe;

use block::ROWS;
pub(super) use small::Small;
use stripe::{Period, PeriodResult, Stripe};

use super::{Outcome, handover::Budget};
use crate::{GridView, Join, Position, SimdLevel, join::IN_TURN, simd::with_simd};

/// The minutes for which the active blocks stay the same: half the rows of a block.
pub(super) const PERIOD: u32 = ROWS as u32 / 2;
/// A fire within this many steps of the runner's start is started as soon as it could be there.
const ALWAYS_CLOSE: u32 = 24;
/// After this many minutes, it saves time to check whether any exit is left.
const LONG_RACE: u32 = 16 * PERIOD;
/// At most this many exits are checked one by one for fires nearby.
const FEW_EXITS: usize = 32;

/// Fewer active blocks than this are not worth sharing with another thread.
const MIN_SHARED_BLOCKS: usize = 128;
/// A grid gets one stripe for every this many cells of its shorter side. Thinner stripes would
/// share the work more evenly, but would not fill a huge page even on a giant grid.
const STRIPE_SIDE: usize = 1400;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// Extra stripes, so that tests can cut small grids too.
    pub more_stripes: usize,
    stripes: Vec<Stripe>,
}

struct State<'a> {
    /// The period that ran last.
    period: Period<'a>,
    join: Join,
    stripes: &'a mut [Stripe],
    budget: &'a mut Budget,
    /// The fires within this many rows and columns of the runner's start are simulated. Others may
    /// be ignored.
    fire_radius: usize,
    last: PeriodResult,
}

impl Blocks {
    /// Searches for as long as `budget` allows. The runner must not start on the border.
    pub fn search(
        &mut self,
        grid: &GridView,
        level: SimdLevel,
        join: Join,
        budget: &mut Budget,
    ) -> Outcome {
        // Rows of blocks. Each stripe's last row is also the next stripe's first.
        let last_row = (grid.rows - 1) / ROWS;
        let count =
            (grid.rows.min(grid.cols) / STRIPE_SIDE + self.more_stripes).min(last_row).max(1);
        self.stripes.resize_with(count.max(self.stripes.len()), Stripe::default);
        let period =
            Period { grid, level, runner: grid.runner(), start: 0, minute: 0, moves_runner: true };
        let stripes = &mut self.stripes[..count];
        for (index, stripe) in stripes.iter_mut().enumerate() {
            stripe.start(&period, index * last_row / count..(index + 1) * last_row / count + 1);
        }
        State { period, join, stripes, budget, fire_radius: 0, last: PeriodResult::default() }.run()
    }
}

impl State<'_> {
    fn run(&mut self) -> Outcome {
        while !self.budget.is_used_up() {
            self.period.minute += PERIOD;
            let minute = self.period.minute;
            self.advance(minute - PERIOD, true);
            let is_alive = self.last.runner_patches > 0;
            if let Some(radius) = self.fire_radius_needed() {
                self.start_fire(radius);
                for start in (0..minute).step_by(PERIOD as usize) {
                    if self.budget.is_used_up() {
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

    /// The radius in which to start the fires, if a fire that is ignored so far could matter.
    ///
    /// Only the first test, of the exit that the runner has reached, is needed for a right answer.
    /// The other tests save time, and run only when the minute is a power of two.
    fn fire_radius_needed(&self) -> Option<usize> {
        let Period { runner, minute, .. } = self.period;
        // A fire can only have met the runner if it began within `2 * minute` of his start. A
        // radius of `3 * minute` puts off the next restart.
        let near = (minute as usize).saturating_mul(3);
        if let Some((minute, exit)) = self.last.escape {
            return self.may_ignored_fire_reach(exit, minute).then_some(near);
        } else if self.last.runner_patches == 0 || !minute.is_power_of_two() {
            return None;
        } else if self.may_ignored_fire_reach(runner, (minute / 4).max(minute.min(ALWAYS_CLOSE))) {
            return Some(near);
        } else if self.is_nearest_side_at_risk() {
            return Some(usize::MAX);
        }
        let is_at_risk =
            |(count, exit)| count < FEW_EXITS && self.may_ignored_fire_reach(exit, minute);
        let mut exits = self.exits_left()?.enumerate().peekable();
        (exits.peek().is_some() && exits.all(is_at_risk)).then_some(usize::MAX)
    }

    /// Whether ignored fires could beat the runner to each of his nearest border cells, allowing
    /// him a detour of a quarter. This is tested once, when he may have come a quarter of the way.
    ///
    /// Frontiers that advance together block each other, so it saves time to start such fires
    /// early.
    fn is_nearest_side_at_risk(&self) -> bool {
        let Period { grid, runner, minute, .. } = self.period;
        let steps = grid.steps_to_border(runner) as u32;
        (steps / 4..steps / 2).contains(&minute)
            && grid
                .nearest_border_cells()
                .all(|(end, _)| self.may_ignored_fire_reach(end, steps + steps / 4))
    }

    /// The exits that are not known to have burnt, or `None` if this is not a minute to check them.
    fn exits_left(&self) -> Option<impl Iterator<Item = Position>> {
        let Period { grid, minute, .. } = self.period;
        let exits = grid.exits().map(|offset| grid.position_of(offset));
        let left = exits.filter(|&exit| !self.stripes.iter().any(|stripe| stripe.has_burnt(exit)));
        (minute >= LONG_RACE && minute.is_power_of_two()).then_some(left)
    }

    /// Whether a fire that is ignored so far could reach `cell` within `minutes`, if there were no
    /// walls.
    fn may_ignored_fire_reach(&self, cell: Position, minutes: u32) -> bool {
        let (Period { grid, runner, .. }, fire_radius, steps) =
            (self.period, self.fire_radius, minutes as usize);
        let span = |at: Position| at.row.abs_diff(runner.row).max(at.col.abs_diff(runner.col));
        fire_radius < (span(cell) + steps).min(grid.rows.max(grid.cols))
            && grid.may_burn(cell, steps, |fire| span(fire) > fire_radius)
    }

    /// Restarts the fire at minute 0, in the blocks within `radius` rows and columns of the
    /// runner's start.
    fn start_fire(&mut self, radius: usize) {
        self.fire_radius = radius;
        let area = self.period.grid.around(self.period.runner, radius);
        let patches =
            self.stripes.iter_mut().map(|stripe| stripe.start_fire(&self.period, area.clone()));
        // This is charged as one period. The queue BFS pays little for fires that cannot spread, so
        // only a quarter of the patches count.
        self.budget.charge(0, patches.sum::<usize>() / 4, 0);
    }

    fn advance(&mut self, start: u32, moves_runner: bool) {
        self.period = Period { start, moves_runner, ..self.period };
        let join = if self.last.active < MIN_SHARED_BLOCKS { IN_TURN } else { self.join };
        self.last = run_all(self.stripes, &self.period, join);
        self.budget.charge(self.last.active, self.last.fire_patches, self.last.runner_patches);
    }
}

/// Runs one period on every stripe, after neighbours have synced their shared blocks.
fn run_all(stripes: &mut [Stripe], period: &Period, join: Join) -> PeriodResult {
    if let [stripe] = stripes {
        return with_simd!(period.level, simd => stripe.run(simd, period));
    }
    let (upper, lower) = stripes.split_at_mut(stripes.len() / 2);
    upper[upper.len() - 1].sync(&mut lower[0], period);
    let (mut above, mut below) = (PeriodResult::default(), PeriodResult::default());
    let mut run_upper = || above = run_all(upper, period, join);
    join(&mut run_upper, &mut || below = run_all(lower, period, join));
    above.merge(below)
}
