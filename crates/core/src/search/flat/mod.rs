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

mod leap;
mod maze;
mod queue;

use maze::{Cells, Maze, TAKEN};
use queue::{Entry, Queue, cell};

use super::{Account, Outcome};
use crate::{GridView, Position, SimdLevel, Step, memory};

const NEVER: u32 = u32::MAX;
/// Among the runner's times, a cell that the fire took.
const BURNT: u32 = NEVER - 1;

/// The minutes between two looks at the fronts. They grow for as long as no leap pays.
const SHORTEST_PAUSE: u32 = 4;
const LONGEST_PAUSE: u32 = 128;
/// A leap over fewer cells than this costs more than the walk.
const WORTHWHILE_CELLS: usize = 24;
/// A grid crowded with fires is first tried with those within each reach of the runner.
const REACHES: [usize; 3] = [32, 256, 2048];

#[derive(Debug, Default)]
pub(super) struct Flat {
    cells: Cells,
    /// By offset in the text.
    times: Vec<u32>,
    queue: Queue,
    changes: leap::Changes,
    route: Vec<Step>,
    /// The minutes of the last race that were stepped through, and that were leapt over.
    pub steps: u32,
    leapt: u32,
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
        let time = is_inside.then(|| self.times[place.row * self.stride + place.col]);
        time.filter(|&time| time != NEVER)
    }
}

impl Flat {
    /// Sets the runner on his mark, with all the fires that can matter to him.
    pub fn start(&mut self, grid: &GridView, level: SimdLevel) -> &mut Self {
        let area = |reach| grid.around(grid.runner(), reach).map(|it| it.len()).iter().product();
        let is_worth_a_try = |&it: &usize| grid.len() / 3 > area(it) && grid.is_crowded(level);
        let mut reaches = REACHES.into_iter().take_while(is_worth_a_try);
        let reach = reaches.find(|&reach| self.try_within(grid, level, reach));
        self.light(grid, grid.live_fires_near(reach.unwrap_or(usize::MAX), level))
    }

    /// Races with the fires within `reach`, and tells whether that ends before he can meet another.
    /// He and that fire would each have to come half of the way.
    fn try_within(&mut self, grid: &GridView, level: SimdLevel, reach: usize) -> bool {
        let Self { cells, queue, .. } = self.light(grid, grid.live_fires_near(reach, level));
        let mut maze = Maze { grid, level, cells };
        (0..=reach / 2).any(|_| queue.run(&mut maze, 1).1 || queue.runner().is_empty())
    }

    fn light(&mut self, grid: &GridView, fires: impl Iterator<Item = usize>) -> &mut Self {
        self.queue.start(grid, fires);
        self.cells.clear(grid);
        self.changes.clear();
        (self.steps, self.leapt) = (0, 0);
        self
    }

    /// Goes on with the race, unless a `rival` wants a turn.
    pub fn race(&mut self, grid: &GridView, level: SimdLevel, rival: Option<&Account>) -> Outcome {
        let Self { cells, queue, changes, steps, leapt, .. } = self;
        let (mut maze, mut pause) = (Maze { grid, level, cells }, SHORTEST_PAUSE);
        let mut exits = grid.exits().peekable();
        while !rival.is_some_and(|it| it.wants_second_turn(*steps + *leapt, queue.len)) {
            let walked = if queue.len == 1 { queue.walk(&mut maze, pause - 1) } else { 0 };
            let (minutes, is_out) = queue.run(&mut maze, pause - walked);
            *steps += walked + minutes;
            // In a long race it pays to see whether any exit is left.
            let is_long = pause == LONGEST_PAUSE;
            while is_long && exits.next_if(|&exit| maze.cells.bytes[exit] == TAKEN).is_some() {}
            if is_out || queue.runner().is_empty() || is_long && exits.peek().is_none() {
                // Now they are in the cache, and would not be at the next start.
                maze.cells.clear(grid);
                return if is_out { Outcome::Escapes(*steps + *leapt) } else { Outcome::Trapped };
            }
            let minutes = leap::leap(queue, &mut maze, changes);
            *leapt += minutes;
            let has_paid = minutes as usize * queue.len >= WORTHWHILE_CELLS;
            pause = if has_paid { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause + pause / 2) };
        }
        Outcome::HandOver
    }

    pub fn route(&mut self, grid: &GridView, level: SimdLevel) -> Option<&[Step]> {
        let Self { cells, times, queue, route, .. } = self.start(grid, level);
        let (mut maze, mut minute) = (Maze { grid, level, cells }, 0);
        memory::refill(times, grid.len(), NEVER);
        loop {
            record(times, &queue.entries[..queue.fire_len], BURNT);
            record(times, queue.runner(), minute);
            if let (_, true) = queue.run(&mut maze, 1) {
                break;
            } else if queue.runner().is_empty() {
                return None;
            }
            minute += 1;
        }
        let is_exit = |&at: &usize| times[at] == minute && grid.is_on_border(grid.position_of(at));
        let mut at = queue.last[..queue.last_len].iter().map(|&it| cell(it)).find(is_exit)?;
        route.clear();
        for minute in (0..minute).rev() {
            let came_from =
                [at + grid.stride, at.wrapping_sub(grid.stride), at + 1, at.wrapping_sub(1)];
            let mut ways = Step::ALL.into_iter().zip(came_from);
            let (step, from) = ways.find(|&(_, from)| times.get(from) == Some(&minute))?;
            route.push(step);
            at = from;
        }
        route.reverse();
        Some(route)
    }

    pub fn fire_times(&mut self, grid: &GridView, level: SimdLevel) -> FireTimes<'_> {
        let Self { cells, times, queue, .. } = self.light(grid, grid.fire_offsets());
        let (mut maze, mut minute) = (Maze { grid, level, cells }, 0);
        // The runner leaves the race.
        queue.len = queue.fire_len;
        memory::refill(times, grid.len(), NEVER);
        while queue.len > 0 {
            record(times, &queue.entries[..queue.fire_len], minute);
            minute += queue.run(&mut maze, 1).0;
        }
        FireTimes { times, rows: grid.rows, cols: grid.cols, stride: grid.stride }
    }
}

/// Gives `time` to those cells of a `front` that have none yet.
fn record(times: &mut [u32], front: &[Entry], time: u32) {
    for &entry in front {
        let known = &mut times[cell(entry)];
        *known = if *known == NEVER { time } else { *known };
    }
}
