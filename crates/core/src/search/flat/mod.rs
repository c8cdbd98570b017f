//! One breadth-first search, in which the fire moves first and whoever comes first keeps the cell.
//!
//! A fire that enters a cell after the runner can never catch up by that way, so one mark per cell
//! serves both. The cells are the grid's own text, byte for byte, with each line end as a fence
//! that stands for the outside on both sides:
//!
//! ```text
//!            o o o o o     o  OUTSIDE: the runner is out on meeting it
//! #.F#       x . x x o     .  FREE
//! #J..       x x . . o     x  SHUT: a wall, or taken
//!            o o o o o
//! ```
//!
//! So a neighbour is an offset of ±1 or ±stride, with no coordinates and no test for the edge.
//! Routes and fire times come from a `u32` time per cell, in a buffer reused like the others.

mod corridor;
mod passage;
mod queue;

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};
use queue::{Fronts, Queue};

use super::Outcome;
use crate::{
    GridView, Position, SimdLevel, Step,
    bits::{BLOCK, load},
    format::FLOOR,
    memory::zeros,
    simd::with_simd,
};

const SHUT: u8 = 0;
const FREE: u8 = 1;
/// Four states, weighted 1, 2, 4 and 8, add up to less than this unless one of them is it.
const OUTSIDE: u8 = 16;

const NEVER: u32 = u32::MAX;

/// More entries than this are no lone front, and another search may do better.
const NARROW: usize = passage::MOST_CELLS;
/// The minutes until a front that was too scattered to follow is looked at again.
const RETRY_MINUTES: u32 = 64;

#[derive(Debug, Default)]
pub(super) struct Flat {
    /// A cell is one `stride` further on here than in the text, because of the fence above.
    cells: Vec<u8>,
    /// Laid out as `cells` is.
    times: Vec<u32>,
    queue: Queue,
    shafts: corridor::Shafts,
    route: Vec<Step>,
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
    /// The runner must not start on the border.
    pub fn escape_time(&mut self, grid: &GridView, level: SimdLevel) -> Option<u32> {
        with_simd!(level, simd => self.race::<_, false>(simd, grid, usize::MAX)).0.time()
    }

    /// Gives up when the fronts grow wide. The runner must not start on the border.
    pub fn race_while_narrow(&mut self, grid: &GridView, level: SimdLevel) -> Outcome {
        with_simd!(level, simd => self.race::<_, false>(simd, grid, NARROW)).0
    }

    pub fn route(&mut self, grid: &GridView, level: SimdLevel) -> Option<&[Step]> {
        self.route.clear();
        if grid.is_on_border(grid.runner()) {
            return Some(&self.route);
        }
        self.clear_times(grid);
        self.times[grid.stride + grid.runner] = 0;
        let (outcome, front) =
            with_simd!(level, simd => self.race::<_, true>(simd, grid, usize::MAX));
        let minutes = outcome.time()? - 1;
        let is_exit = |&cell: &usize| {
            self.times[cell] == minutes
                && neighbours(cell, grid.stride).iter().any(|&next| self.cells[next] == OUTSIDE)
        };
        let mut cell = self.queue.entries[front].iter().map(|&cell| cell as usize).find(is_exit)?;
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
        self.clear_times(grid);
        with_simd!(level, simd => self.burn(simd, grid));
        FireTimes { times: &self.times, rows: grid.rows, cols: grid.cols, stride: grid.stride }
    }

    /// Also returns where in the queue the runner's front is when he reaches the border. `RECORD`
    /// keeps his times.
    #[inline(always)]
    fn race<S: Simd, const RECORD: bool>(
        &mut self,
        simd: S,
        grid: &GridView,
        most_entries: usize,
    ) -> (Outcome, Range<usize>) {
        self.set_up_cells(simd, grid);
        let fire_end = self.light_fires(grid);
        let end = self.queue.start_from(&self.cells, grid.stride + grid.runner, fire_end);
        let (mut fronts, mut minute) = (Fronts { start: 0, fire_end, end }, 1);
        self.shafts.clear();
        let mut next_try = RETRY_MINUTES;
        while fronts.fire_end < fronts.end {
            let (len, is_fire_out) = (fronts.end - fronts.start, fronts.start == fronts.fire_end);
            if len > most_entries {
                return (Outcome::Undecided, 0..0);
            }
            if !RECORD && len == 1 {
                minute += corridor::follow(
                    &mut self.cells,
                    &mut self.queue.entries[fronts.start],
                    grid.stride,
                    &mut self.shafts,
                );
            } else if !RECORD && minute >= next_try && is_fire_out && len <= passage::MOST_CELLS {
                self.queue.entries.copy_within(fronts.start..fronts.end, 0);
                let (minutes, end) = passage::follow(
                    simd,
                    &mut self.cells,
                    &mut self.queue.entries,
                    len,
                    grid.stride,
                );
                (fronts, minute) = (Fronts { start: 0, fire_end: 0, end }, minute + minutes);
                next_try = minute + if minutes < RETRY_MINUTES / 4 { RETRY_MINUTES } else { 1 };
            }
            fronts = self.queue.make_room(fronts);
            let (fires, runners) = (fronts.start..fronts.fire_end, fronts.fire_end..fronts.end);
            let (fire_end, _) = self.queue.spread(simd, &mut self.cells, fires, fronts.end);
            if RECORD {
                self.record(runners.clone(), minute);
            }
            let (end, is_out) = self.queue.spread(simd, &mut self.cells, runners.clone(), fire_end);
            if is_out {
                return (Outcome::Escapes(minute + 1), runners);
            }
            (fronts, minute) = (Fronts { start: fronts.end, fire_end, end }, minute + 1);
        }
        (Outcome::Trapped, 0..0)
    }

    #[inline(always)]
    fn burn<S: Simd>(&mut self, simd: S, grid: &GridView) {
        self.set_up_cells(simd, grid);
        self.cells[grid.stride + grid.runner] = FREE;
        grid.fire_offsets().for_each(|fire| self.times[grid.stride + fire] = 0);
        let end = self.light_fires(grid);
        let (mut fronts, mut minute) = (Fronts { start: 0, fire_end: end, end }, 1);
        while fronts.start < fronts.end {
            fronts = self.queue.make_room(fronts);
            self.record(fronts.start..fronts.end, minute);
            let (end, _) =
                self.queue.spread(simd, &mut self.cells, fronts.start..fronts.end, fronts.end);
            (fronts, minute) = (Fronts { start: fronts.end, fire_end: end, end }, minute + 1);
        }
    }

    /// Queues the fire's front of minute 1, and returns its length.
    #[inline(always)]
    fn light_fires(&mut self, grid: &GridView) -> usize {
        self.queue.set_stride(grid.stride);
        grid.fire_offsets()
            .fold(0, |end, fire| self.queue.start_from(&self.cells, grid.stride + fire, end))
    }

    fn clear_times(&mut self, grid: &GridView) {
        self.times.clear();
        self.times.resize((grid.rows + 2) * grid.stride, NEVER);
    }

    /// Notes the time of the cells that a front is about to take.
    #[inline(always)]
    fn record(&mut self, front: Range<usize>, minute: u32) {
        for &cell in &self.queue.entries[front] {
            let (time, is_free) =
                (&mut self.times[cell as usize], self.cells[cell as usize] == FREE);
            *time = std::hint::select_unpredictable(is_free, minute, *time);
        }
    }

    #[inline(always)]
    fn set_up_cells<S: Simd>(&mut self, simd: S, grid: &GridView) {
        let (len, stride) = (grid.len(), grid.stride);
        let size = (grid.rows + 2) * stride;
        if self.cells.len() < size + BLOCK {
            self.cells = zeros(size + BLOCK);
        }
        let states = |state| u8x64::splat(simd, state);
        for (index, cells) in
            self.cells[stride..][..len.next_multiple_of(BLOCK)].chunks_exact_mut(BLOCK).enumerate()
        {
            let block = load(simd, grid.text, index * BLOCK);
            let fence =
                (block.simd_eq(b'\n') | block.simd_eq(b'\r')).select(states(OUTSIDE), states(SHUT));
            (fence | block.simd_eq(FLOOR).select(states(FREE), states(SHUT))).store_slice(cells);
        }
        self.cells[..stride].fill(OUTSIDE);
        self.cells[stride + len..size].fill(OUTSIDE);
    }
}

#[inline(always)]
fn neighbours(cell: usize, stride: usize) -> [usize; 4] {
    [cell - 1, cell + 1, cell - stride, cell + stride]
}
