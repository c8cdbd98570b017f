//! The queue BFS. The fire and the runner share one queue and one visited array.
//!
//! In each minute the fire moves first, and a cell belongs to whoever reaches it first. The fire
//! need not enter a cell that the runner has visited, because it could never catch up with him from
//! there:
//!
//! ```text
//! # # # # # #
//! # F 1 1 J 1     The fire takes the cell on its right, and then finds no free one.
//! # # # # # #
//! ```
//!
//! [`moves`] holds the legal moves and the visited marks, [`queue`] is the inner loop, and [`leap`]
//! skips along straight corridors. Routes and fire times also record a `u32` time for each cell.

mod leap;
mod moves;
mod queue;

use moves::{Cells, Maze, VISITED};
use queue::{Entry, Queue, cell};

use super::{Budget, Outcome};
use crate::{GridView, Position, SimdLevel, Step, memory};

const NEVER: u32 = u32::MAX;
/// In the runner's times, marks a cell that the fire reached first.
const BURNT: u32 = NEVER - 1;

/// The minutes between two tries to leap. The interval grows until a leap is worthwhile.
const MIN_INTERVAL: u32 = 4;
const MAX_INTERVAL: u32 = 128;
/// A leap over fewer cells than this costs more than visiting them.
const WORTHWHILE_CELLS: usize = 24;
/// A grid with many fires is first tried with only the fires within each of these distances of the
/// runner.
const FIRE_RADII: [usize; 3] = [32, 256, 2048];

#[derive(Debug, Default)]
pub(super) struct Flat {
    cells: Cells,
    /// Indexed by offset in the text.
    times: Vec<u32>,
    queue: Queue,
    changes: leap::Changes,
    route: Vec<Step>,
    /// How many minutes of the latest search were simulated one by one, and how many were leapt
    /// over.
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
    /// [`Solver::early_fire_times`](crate::Solver::early_fire_times) promises less.
    pub fn at(&self, place: Position) -> Option<u32> {
        let is_inside = place.row < self.rows && place.col < self.cols;
        let time = is_inside.then(|| self.times[place.row * self.stride + place.col]);
        time.filter(|&time| time != NEVER)
    }
}

impl Flat {
    /// Starts a search: queues the runner, and every fire that can affect the answer.
    pub fn start(&mut self, grid: &GridView, level: SimdLevel) -> &mut Self {
        let area = |radius| grid.around(grid.runner(), radius).map(|it| it.len()).iter().product();
        let is_worth_a_try = |&it: &usize| grid.len() / 3 > area(it) && grid.has_many_fires(level);
        let mut radii = FIRE_RADII.into_iter().take_while(is_worth_a_try);
        let radius = radii.find(|&radius| self.is_radius_enough(grid, level, radius));
        self.start_with(grid, grid.spreading_fires_near(radius.unwrap_or(usize::MAX), level))
    }

    /// Searches with only the fires within `radius`, and tells whether that is enough. It is enough
    /// if the search ends within about `radius / 2` minutes, since the runner cannot meet another
    /// fire that soon.
    fn is_radius_enough(&mut self, grid: &GridView, level: SimdLevel, radius: usize) -> bool {
        let Self { cells, queue, .. } =
            self.start_with(grid, grid.spreading_fires_near(radius, level));
        let mut maze = Maze { grid, level, cells };
        (0..=radius / 2).any(|_| queue.run(&mut maze, 1).1 || queue.runner().is_empty())
    }

    fn start_with(&mut self, grid: &GridView, fires: impl Iterator<Item = usize>) -> &mut Self {
        self.queue.start(grid, fires);
        self.cells.clear(grid);
        self.changes.clear();
        (self.steps, self.leapt) = (0, 0);
        self
    }

    /// Continues the search. If there is a `retry_budget` and it asks for a retry of the bitset
    /// BFS, this hands over, and can be called again later.
    pub fn search(
        &mut self,
        grid: &GridView,
        level: SimdLevel,
        retry_budget: Option<&Budget>,
    ) -> Outcome {
        let Self { cells, queue, changes, steps, leapt, .. } = self;
        let (mut maze, mut interval) = (Maze { grid, level, cells }, MIN_INTERVAL);
        let mut exits = grid.exits().peekable();
        while !retry_budget.is_some_and(|it| it.wants_retry(*steps + *leapt, queue.len)) {
            let walked = if queue.len == 1 { queue.walk(&mut maze, interval - 1) } else { 0 };
            let (minutes, is_out) = queue.run(&mut maze, interval - walked);
            *steps += walked + minutes;
            // In a long search, it saves time to stop once no unvisited exit is left.
            let is_long = interval == MAX_INTERVAL;
            while is_long && exits.next_if(|&exit| maze.cells.bytes[exit] == VISITED).is_some() {}
            if is_out || queue.runner().is_empty() || is_long && exits.peek().is_none() {
                // Clear the cells now, while they are still in the cache.
                maze.cells.clear(grid);
                return if is_out { Outcome::Escapes(*steps + *leapt) } else { Outcome::Trapped };
            }
            let minutes = leap::leap(queue, &mut maze, changes);
            *leapt += minutes;
            let was_worthwhile = minutes as usize * queue.len >= WORTHWHILE_CELLS;
            interval = if was_worthwhile {
                MIN_INTERVAL
            } else {
                MAX_INTERVAL.min(interval + interval / 2)
            };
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
            let mut candidates = Step::ALL.into_iter().zip(came_from);
            let (step, from) = candidates.find(|&(_, from)| times.get(from) == Some(&minute))?;
            route.push(step);
            at = from;
        }
        route.reverse();
        Some(route)
    }

    pub fn fire_times(&mut self, grid: &GridView, level: SimdLevel) -> FireTimes<'_> {
        self.start_with(grid, grid.fire_offsets()).spread(grid, level, NEVER)
    }

    /// A fire more than `2 * minutes` away cannot meet the runner in that time.
    pub fn early_fire_times(
        &mut self,
        grid: &GridView,
        level: SimdLevel,
        minutes: u32,
    ) -> FireTimes<'_> {
        let near = grid.around(grid.runner(), (minutes as usize).saturating_mul(2));
        let fires = grid.fires_in(near).map(|fire| grid.offset_of(fire));
        self.start_with(grid, fires).spread(grid, level, minutes)
    }

    /// Spreads the queued fires up to `last_minute`.
    fn spread(&mut self, grid: &GridView, level: SimdLevel, last_minute: u32) -> FireTimes<'_> {
        let Self { cells, times, queue, .. } = self;
        let (mut maze, mut minute) = (Maze { grid, level, cells }, 0);
        // Drop the runner from the queue.
        queue.len = queue.fire_len;
        memory::refill(times, grid.len(), NEVER);
        while queue.len > 0 && minute <= last_minute {
            record(times, &queue.entries[..queue.fire_len], minute);
            minute += queue.run(&mut maze, 1).0;
        }
        FireTimes { times, rows: grid.rows, cols: grid.cols, stride: grid.stride }
    }
}

/// Sets `time` for each cell of `frontier` that has no time yet.
fn record(times: &mut [u32], frontier: &[Entry], time: u32) {
    for &entry in frontier {
        let known = &mut times[cell(entry)];
        *known = if *known == NEVER { time } else { *known };
    }
}
