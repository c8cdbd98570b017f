//! Finds what a solution's time or memory grows with.
//!
//! A right method costs about the same on any grid of one size. So a grid is grown until it costs
//! something, and then one thing is taken away. If most of the cost goes with it, that is the cause:
//!
//! ```text
//! F . . .   0.3 s      F . . .   0.01 s     "time grows with the number of fires"
//! F . . .              . . . .
//! F . J .              . . J .
//! ```

use std::time::{Duration, Instant};

use firemaze_cases::{TestCase, reference};
use firemaze_core::{Cell, Grid, Position};
use firemaze_judge::{Ending, Limits, Program};

use super::{Lab, threshold::limit_grid};
use crate::{Result, Verdict, edit, trial::Failure};

/// Costs are counted in these units, which are well above the noise.
const TIME_UNIT: Duration = Duration::from_millis(250);
const MEMORY_UNIT: f64 = (48 << 20) as f64;
/// What is taken away must bring the cost down this many times.
const DROP: f64 = 6.0;
/// No experiment runs longer.
const MOST_UNITS: f64 = 32.0;
/// On an open grid of this side, only an exponential method costs a unit.
const SMALL_SIDE: usize = 72;

struct Meter<'l> {
    lab: &'l Lab<'l>,
    is_memory: bool,
}

/// A sentence, with a smaller counter-example if there is one. `None` if the cost is in step with
/// the cells, or there was no time to tell.
pub(crate) fn find(lab: &Lab, failure: &Failure) -> Result<Option<(Option<Failure>, String)>> {
    if failure.cases.len() > 1 {
        return Ok(None);
    }
    let meter = Meter { lab, is_memory: failure.symptom.verdict == Verdict::MemoryLimit };
    let resource = if meter.is_memory { "memory" } else { "time" };
    for (name, mover) in [("no-way-out", "runner"), ("one-fire-on-open-floor", "fire")] {
        if let Some(example) = meter.explosion(name)? {
            let sentence = format!(
                "time and memory double with each step of the {mover} on an open grid: cells are queued more than once, \
                 as when they are marked only on leaving the queue"
            );
            return Ok(Some((Some(example), sentence)));
        }
    }
    Ok(meter.cause()?.map(|cause| (None, format!("{resource} grows {cause}"))))
}

/// How many times slower than a judge's this machine is, if that may be why an interpreted solution
/// with a right method is over its limit. Such a one needs most of its allowance anywhere.
pub(crate) fn machine_to_blame(lab: &Lab) -> Result<Option<f64>> {
    /// What our plain reference takes for a cell on a current core.
    const USUAL_CELL_TIME: Duration = Duration::from_nanos(10);
    const SIDE: usize = 400;
    let is_interpreted = lab.trial.solution().is_some_and(Program::is_interpreted);
    let Some(grid) = limit_grid("one-fire-on-open-floor", SIDE, lab).filter(|_| is_interpreted)
    else {
        return Ok(None);
    };
    let time = |_| {
        let started = Instant::now();
        std::hint::black_box(reference::escape_time(grid.view()));
        started.elapsed()
    };
    let slowness = (0..5)
        .map(time)
        .min()
        .unwrap_or_default()
        .div_duration_f64(USUAL_CELL_TIME * (SIDE * SIDE) as u32);
    // A sixth of the cells must take a like share of the limit, or its time goes on something else.
    let is_in_step = lab.trial.hunt.longest_side() > SIDE
        && TIME_UNIT.mul_f64(Meter { lab, is_memory: false }.cost(&grid)?)
            > lab.trial.limits.time / 10;
    Ok((slowness > 1.2 && is_in_step).then_some(slowness.min(4.0)))
}

impl Meter<'_> {
    fn case(&self, grid: Grid) -> [TestCase; 1] {
        [TestCase::new(grid, self.lab.trial.format.max_deadline())]
    }

    /// The time and the memory beyond those of an idle run, in units. A run is cut short at `most`.
    fn costs(&self, grid: &Grid, most: u32) -> Result<[f64; 2]> {
        let trial = self.lab.trial;
        // Even past the time limit, which would hide how steep the climb is.
        let mut limits = trial.limits;
        limits.time = (trial.start_up + most * TIME_UNIT) / Limits::LEEWAY;
        limits.is_time_a_judges = true;
        let run =
            trial.run(&(trial.write_input)(&self.case(grid.clone()), trial.format), limits)?;
        let time = run.cpu_time.saturating_sub(trial.start_up).div_duration_f64(TIME_UNIT);
        let memory = run.peak_memory.saturating_sub(trial.least_memory) as f64 / MEMORY_UNIT;
        Ok([time, if run.ending == Ending::OutOfMemory { memory.max(1.0) } else { memory }])
    }

    fn cost(&self, grid: &Grid) -> Result<f64> {
        Ok(self.costs(grid, 16)?[usize::from(self.is_memory)])
    }

    /// A small open grid that breaks the limit, if the cost climbs to it by doubling.
    fn explosion(&self, name: &str) -> Result<Option<Failure>> {
        let (lab, longest) = (self.lab, self.lab.trial.hunt.longest_side().min(SMALL_SIDE));
        let cost = |side| -> Result<f64> {
            let costs = limit_grid(name, side, lab).map(|grid| self.costs(&grid, 2)).transpose()?;
            Ok(costs.map_or(0.0, |[time, memory]| time.max(memory)))
        };
        if cost(longest)? < 1.0 {
            return Ok(None);
        }
        let mut costs = vec![0.0; 2];
        for side in (6..=longest).step_by(2).take_while(|_| lab.has_time()) {
            costs.push(cost(side)?);
            let Some(&[earlier, last, now]) = costs.last_chunk().filter(|it| it[2] >= 1.0) else {
                continue;
            };
            // A hang would cost nothing until it costs all.
            if now < 2.4 * earlier || last < 0.01 {
                break;
            }
            let Some(grid) = limit_grid(name, (side + 20).min(lab.trial.hunt.longest_side()), lab)
            else {
                break;
            };
            let cases = self.case(grid).to_vec();
            let symptom = lab.trial.attempt(&cases, lab.trial.limits)?.symptom;
            return Ok(symptom
                .filter(|it| it.verdict.is_about_limits())
                .map(|symptom| Failure { cases, symptom }));
        }
        Ok(None)
    }

    /// The smallest grid of a kind that costs a unit, and its cost, if that is out of step with the
    /// cells. Each grid has about twice the cells of the one before.
    fn grow(&self, name: &str, change: fn(Grid) -> Grid) -> Result<Option<(Grid, f64)>> {
        let longest = self.lab.trial.hunt.longest_side();
        let mut sides: Vec<_> = std::iter::successors(Some(longest), |side| Some(side * 7 / 10))
            .take_while(|&it| it >= 20)
            .collect();
        let mut costs = vec![0.0; 2];
        while let Some(grid) = sides
            .pop()
            .filter(|_| self.lab.has_time())
            .and_then(|side| limit_grid(name, side, self.lab))
        {
            let grid = change(grid);
            let cost = self.cost(&grid)?;
            if cost >= 1.0 {
                // A quarter of the cells should cost a quarter, but so small a cost is mostly noise.
                let is_steep = cost > 5.5 * costs[costs.len() - 2]
                    && self.goes_on_climbing(name, change, &grid, cost)?;
                return Ok(is_steep.then_some((grid, cost)));
            }
            costs.push(cost);
        }
        Ok(None)
    }

    /// Caches and garbage collectors bend any curve a little, but not towards the cube of the side.
    fn goes_on_climbing(
        &self,
        name: &str,
        change: fn(Grid) -> Grid,
        grid: &Grid,
        cost: f64,
    ) -> Result<bool> {
        let side = grid.view().rows();
        let larger = (2 * side).min(self.lab.trial.hunt.longest_side());
        // With no larger grid to try, the small cost counts only if starting up does not blur it.
        let Some(grid) = limit_grid(name, larger, self.lab).filter(|_| larger > side) else {
            return Ok(self.lab.trial.start_up < TIME_UNIT / 50);
        };
        let steep = (cost * (larger as f64 / side as f64).powf(2.75)).min(MOST_UNITS);
        Ok(self.costs(&change(grid), steep as u32 + 1)?[usize::from(self.is_memory)] > steep)
    }

    /// The cause, if a long race in a corridor is what costs.
    fn of_long_race(&self, change: fn(Grid) -> Grid) -> Result<Option<&'static str>> {
        let Some((grid, cost)) = self.grow("corridor-beside-fire", change)? else {
            return Ok(None);
        };
        if DROP * self.cost(&at_exit(&edit::with_fires(&grid, 0)))? > cost {
            return Ok(None);
        }
        // The corridor is in the upper half, so the lower half only adds cells.
        let rows = grid.view().rows();
        let corridor =
            edit::without_lines(&grid, 0, rows / 2 + 1..rows).unwrap_or_else(|| grid.clone());
        Ok(Some(if 1.4 * self.cost(&corridor)? < cost {
            "with cells x minutes: the whole grid is gone over, or copied, at each step"
        } else {
            "with the square of the route's length: what lies behind is gone over, or copied, at each step"
        }))
    }

    fn cause(&self) -> Result<Option<&'static str>> {
        if let Some(cause) = self.of_long_race(|grid| edit::with_fires(&grid, 0))? {
            return Ok(Some(cause));
        }
        if let Some((grid, cost)) = self.grow("corridor-beside-fire", |grid| grid)?
            && DROP * self.cost(&at_exit(&grid))?.max(self.cost(&edit::with_fires(&grid, 0))?)
                < cost
        {
            return Ok(Some(
                "with burning cells x minutes: every burning cell is gone over each minute, not only the new ones",
            ));
        }
        if let Some((grid, cost)) = self.grow("columns-of-fires", |grid| grid)?
            && DROP * self.cost(&edit::with_fires(&grid, 1))? < cost
        {
            return Ok(Some("with the number of fires, as when each has a search of its own"));
        }
        if let Some(cause) = self.of_long_race(|grid| with_fire_at_heels(&grid))? {
            return Ok(Some(cause));
        }
        for name in ["no-way-out", "one-fire-on-open-floor"] {
            if self.grow(name, |grid| grid)?.is_some() {
                return Ok(Some("faster than the number of cells that are searched"));
            }
        }
        Ok(None)
    }
}

fn with_fire_at_heels(corridor: &Grid) -> Grid {
    let ahead = edit::with_cell(&edit::with_fires(corridor, 0), Position::new(1, 2), Cell::Runner);
    edit::with_cell(&ahead, Position::new(1, 1), Cell::Fire)
}

/// The same grid, with the runner where he would get out, or else in a corner.
fn at_exit(grid: &Grid) -> Grid {
    let (view, steps) = (grid.view(), reference::route(grid.view()));
    let exit = steps.and_then(|steps| {
        steps.iter().try_fold(view.runner(), |place, &step| view.neighbour(place, step))
    });
    edit::with_cell(grid, exit.unwrap_or(Position::new(0, 0)), Cell::Runner)
}
