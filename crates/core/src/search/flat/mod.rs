//! One breadth-first search, in which the fire moves first and whoever comes first keeps the cell.
//!
//! A fire that enters a cell after the runner can never catch up by that way, so one mark per cell
//! serves both, and so does one queue:
//!
//! ```text
//! # # # # # #
//! # F 1 1 J 1     The fire takes the cell on its right, and then finds no free one.
//! # # # # # #
//! ```
//!
//! Routes and fire times come from a `u32` time per cell, in a buffer reused like the others.

mod cells;
mod leap;
mod queue;

use std::ops::Range;

use cells::Cells;
use leap::Leaper;
use queue::{Fronts, Queue};

use super::Outcome;
use crate::{GridView, Position, SimdLevel, Step};

const NEVER: u32 = u32::MAX;

/// The minutes between two looks at the fronts. They grow for as long as no leap pays.
const SHORTEST_PAUSE: u32 = 4;
const LONGEST_PAUSE: u32 = 128;
/// A leap over fewer cells than this costs more than the walk.
const WORTHWHILE_CELLS: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Flat {
    cells: Cells,
    /// Laid out as `cells` is.
    times: Vec<u32>,
    queue: Queue,
    leaper: Leaper,
    route: Vec<Step>,
    /// The minutes of the last race that were not leapt over.
    pub steps: u32,
}

/// The minute at which the fire reaches each cell of a grid.
#[derive(Clone, Copy, Debug)]
pub struct FireTimes<'s> {
    times: &'s [u32],
    rows: usize,
    cols: usize,
    stride: usize,
}

impl FireTimes<'_> {
    /// When `place` catches fire: 0 if it starts burning, `None` if it never does.
    pub fn at(&self, place: Position) -> Option<u32> {
        let is_inside = place.row < self.rows && place.col < self.cols;
        let time = is_inside.then(|| self.times[(place.row + 1) * self.stride + place.col]);
        time.filter(|&time| time != NEVER)
    }
}

impl Flat {
    /// Races until the fronts have more cells than `widest` plus the number of minutes.
    pub fn race(&mut self, grid: &GridView, level: SimdLevel, widest: usize) -> Outcome {
        let mut fronts = self.start(grid, level);
        let Self { cells, queue, leaper, steps, .. } = self;
        let has_room_to_leap = grid.rows.max(grid.cols) > WORTHWHILE_CELLS;
        let mut pause = if has_room_to_leap { SHORTEST_PAUSE } else { LONGEST_PAUSE };
        let mut leapt = 0;
        let mut exits = grid.border().map(|offset| grid.stride + offset).peekable();
        let mut is_last_chance = false;
        while fronts.len().saturating_sub(*steps as usize) <= widest {
            let mut left = pause;
            if fronts.len() == 1 {
                left -= cells.walk(&mut queue.entries[fronts.start], pause - 1);
            }
            let run = loop {
                let run = queue.run(cells, fronts, left);
                (fronts, left) = (run.fronts, left - run.minutes);
                if run.is_out || left == 0 || fronts.runner().is_empty() {
                    break run;
                }
            };
            *steps += pause - left;
            if run.is_out {
                return Outcome::Escapes(*steps + leapt);
            } else if fronts.runner().is_empty() || is_last_chance {
                return Outcome::Trapped;
            }

            let mut minutes = 0;
            if fronts.fire().is_empty() && fronts.len() == fronts.start - run.last_start {
                minutes =
                    leaper.leap(level, grid, &mut queue.entries[run.last_start..fronts.end], cells);
            }
            leapt += minutes;
            let has_paid = minutes as usize * fronts.len() >= WORTHWHILE_CELLS;
            pause = if has_paid { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause + pause / 2) };

            // In a long race it pays to see whether any exit is left, other than one he stands on.
            if pause == LONGEST_PAUSE {
                while exits.next_if(|&cell| !cells.is_free(cell)).is_some() {}
                is_last_chance = exits.peek().is_none();
            }
        }
        Outcome::HandOver
    }

    pub fn route(&mut self, grid: &GridView, level: SimdLevel) -> Option<&[Step]> {
        let (mut fronts, mut minutes) = (self.start(grid, level), 0);
        self.clear_times(grid);
        let last_front = loop {
            self.record(fronts.runner(), minutes);
            let run = self.queue.run(&mut self.cells, fronts, 1);
            if run.is_out {
                break run.last_start + fronts.fire().len()..run.fronts.start;
            } else if run.fronts.runner().is_empty() {
                return None;
            }
            (fronts, minutes) = (run.fronts, minutes + 1);
        };
        let is_exit = |cell: &usize| grid.is_on_border(grid.position_of(cell - grid.stride));
        let mut cell =
            self.queue.entries[last_front].iter().map(|&it| it as usize).find(is_exit)?;
        self.route.clear();
        for minute in (0..minutes).rev() {
            let came_from = [cell + grid.stride, cell - grid.stride, cell + 1, cell - 1];
            let mut ways = Step::ALL.into_iter().zip(came_from);
            let (step, previous) = ways.find(|&(_, previous)| self.times[previous] == minute)?;
            self.route.push(step);
            cell = previous;
        }
        self.route.reverse();
        Some(&self.route)
    }

    pub fn fire_times(&mut self, grid: &GridView, level: SimdLevel) -> FireTimes<'_> {
        let (mut fronts, mut minute) = (self.start(grid, level), 0);
        self.clear_times(grid);
        // The runner leaves the race, and his cell can burn.
        fronts.end = fronts.fire_end;
        self.cells.free(grid.stride + grid.runner);
        while fronts.len() > 0 {
            self.record(fronts.fire(), minute);
            (fronts, minute) = (self.queue.run(&mut self.cells, fronts, 1).fronts, minute + 1);
        }
        FireTimes { times: &self.times, rows: grid.rows, cols: grid.cols, stride: grid.stride }
    }

    /// Lays out the cells, and returns the fronts of minute 0.
    fn start(&mut self, grid: &GridView, level: SimdLevel) -> Fronts {
        let mut fire_end = 0;
        self.cells.lay_out(grid, level, |fire| fire_end = self.queue.push(fire_end, fire));
        self.leaper.forget_grid();
        self.steps = 0;
        Fronts { start: 0, fire_end, end: self.queue.push(fire_end, grid.stride + grid.runner) }
    }

    fn clear_times(&mut self, grid: &GridView) {
        self.times.clear();
        self.times.resize((grid.rows + 2) * grid.stride, NEVER);
    }

    fn record(&mut self, front: Range<usize>, minute: u32) {
        for &cell in &self.queue.entries[front] {
            self.times[cell as usize] = minute;
        }
    }
}
