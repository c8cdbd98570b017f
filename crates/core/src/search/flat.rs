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
//! So a neighbour is an index ±1 or ±stride, with no coordinates and no test for the edge. Routes
//! and fire times come from a `u32` time per cell, in a buffer that is reused like the others.

use fearless_simd::{prelude::*, u8x64};

use crate::{
    GridView, Position, SimdLevel, Step,
    bits::{BLOCK, first_bits, load, ones},
    format::FLOOR,
    simd::with_simd,
};

const SHUT: u8 = 0;
const FREE: u8 = 1;
const OUTSIDE: u8 = 2;

const NEVER: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Flat {
    cells: Vec<u8>,
    queue: Vec<u32>,
    times: Vec<u32>,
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

/// The live part of the queue: the fire's front, then the runner's.
struct Fronts {
    start: usize,
    fire_end: usize,
    end: usize,
}

impl Flat {
    pub fn escape_time(&mut self, grid: &GridView, level: SimdLevel) -> Option<u32> {
        self.race::<false>(grid, level).map(|(minutes, _)| minutes)
    }

    pub fn route(&mut self, grid: &GridView, level: SimdLevel) -> Option<&[Step]> {
        self.clear_times(grid);
        let (minutes, mut cell) = self.race::<true>(grid, level)?;
        self.route.clear();
        for minute in (0..minutes - 1).rev() {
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
        let fires = with_simd!(level, simd => self.load(simd, grid));
        self.cells[grid.stride + grid.runner] = FREE;
        let mut fronts = Fronts { start: 0, fire_end: fires, end: fires };
        let mut minute = 0;
        while fronts.start < fronts.end {
            self.make_room(&mut fronts, grid);
            self.record(fronts.start..fronts.end, minute);
            let (end, _) = self.spread(fronts.start..fronts.end, fronts.end, grid.stride);
            fronts = Fronts { start: fronts.end, fire_end: end, end };
            minute += 1;
        }
        FireTimes { times: &self.times, rows: grid.rows, cols: grid.cols, stride: grid.stride }
    }

    /// The escape time and, if `RECORD` keeps the runner's times, the last cell of the route.
    fn race<const RECORD: bool>(
        &mut self,
        grid: &GridView,
        level: SimdLevel,
    ) -> Option<(u32, usize)> {
        let stride = grid.stride;
        let fires = with_simd!(level, simd => self.load(simd, grid));
        self.queue[fires] = (stride + grid.runner) as u32;
        let mut fronts = Fronts { start: 0, fire_end: fires, end: fires + 1 };
        let mut minute = 0;
        while fronts.fire_end < fronts.end {
            if !RECORD && fronts.end - fronts.start == 1 {
                minute += self.follow_corridor(fronts.start, stride);
            }
            self.make_room(&mut fronts, grid);
            let runners = fronts.fire_end..fronts.end;
            if RECORD {
                self.record(runners.clone(), minute);
            }
            let (fire_end, _) = self.spread(fronts.start..fronts.fire_end, fronts.end, stride);
            let (end, met) = self.spread(runners.clone(), fire_end, stride);
            minute += 1;
            if met & OUTSIDE != 0 {
                let is_exit = |&cell: &usize| {
                    neighbours(cell, stride).iter().any(|&next| self.cells[next] == OUTSIDE)
                };
                let mut cells = self.queue[runners].iter().map(|&cell| cell as usize);
                return Some((minute, if RECORD { cells.find(is_exit)? } else { 0 }));
            }
            fronts = Fronts { start: fronts.end, fire_end, end };
        }
        None
    }

    /// Queues the free neighbours of a front at `end`. Returns the new end, and the union of the
    /// states met. Every neighbour is written and only a free one kept, so no branch is needed.
    #[inline(always)]
    fn spread(
        &mut self,
        front: std::ops::Range<usize>,
        mut end: usize,
        stride: usize,
    ) -> (usize, u8) {
        let (cells, queue) = (self.cells.as_mut_slice(), self.queue.as_mut_slice());
        let mut met = SHUT;
        for index in front {
            for next in neighbours(queue[index] as usize, stride) {
                let state = cells[next];
                queue[end] = next as u32;
                end += usize::from(state & FREE);
                cells[next] = state & OUTSIDE;
                met |= state;
            }
        }
        (end, met)
    }

    /// With the fire out and one cell in the front, moves that cell, `queue[index]`, along its
    /// corridor to the next fork, dead end or exit. Returns the minutes that takes.
    fn follow_corridor(&mut self, index: usize, stride: usize) -> u32 {
        let cells = self.cells.as_mut_slice();
        let (mut cell, mut minutes) = (self.queue[index] as usize, 0);
        loop {
            let (step, side) = match neighbours(cell, stride).map(|next| cells[next]) {
                [FREE, SHUT, SHUT, SHUT] => (-1, stride),
                [SHUT, FREE, SHUT, SHUT] => (1, stride),
                [SHUT, SHUT, FREE, SHUT] => (-(stride as isize), 1),
                [SHUT, SHUT, SHUT, FREE] => (stride as isize, 1),
                _ => break,
            };
            loop {
                cell = cell.wrapping_add_signed(step);
                minutes += 1;
                let ahead = cells[cell.wrapping_add_signed(step)];
                if ahead != FREE || cells[cell - side] | cells[cell + side] != SHUT {
                    break;
                }
            }
            // Shutting the two ends of a straight stretch shuts all of it.
            cells[cell] = SHUT;
            cells[cell.wrapping_add_signed(-step)] = SHUT;
        }
        self.queue[index] = cell as u32;
        minutes
    }

    /// Sets up the cells and queues the fires, with room for one more entry. Returns their number.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, grid: &GridView) -> usize {
        let (len, stride) = (grid.len(), grid.stride);
        let size = (grid.rows + 2) * stride;
        if self.cells.len() < size + BLOCK {
            self.cells = vec![SHUT; size + BLOCK];
        }
        let mut fires = 0;
        let states = |state| u8x64::splat(simd, state);
        let blocks = self.cells[stride..].chunks_exact_mut(BLOCK);
        for (offset, cells) in (0..len).step_by(BLOCK).zip(blocks) {
            let block = load(simd, grid.text, offset);
            let fence = block.simd_eq(b'\n') | block.simd_eq(b'\r');
            let inner = block.simd_eq(FLOOR).select(states(FREE), states(SHUT));
            fence.select(states(OUTSIDE), inner).store_slice(cells);
            let burning = block.simd_eq(grid.symbols.fire);
            if burning.any_true() {
                grow(&mut self.queue, fires + BLOCK);
                for bit in ones(burning.to_bitmask() & first_bits(len - offset)) {
                    self.queue[fires] = (stride + offset + bit) as u32;
                    fires += 1;
                }
            }
        }
        self.cells[..stride].fill(OUTSIDE);
        self.cells[stride + len..size].fill(OUTSIDE);
        grow(&mut self.queue, fires + 1);
        fires
    }

    /// Makes sure that the next fronts fit. Moving the live part back keeps the queue in the cache.
    #[inline(always)]
    fn make_room(&mut self, fronts: &mut Fronts, grid: &GridView) {
        let live = fronts.end - fronts.start;
        if fronts.end + 4 * live >= self.queue.len() {
            self.queue.copy_within(fronts.start..fronts.end, 0);
            *fronts = Fronts { start: 0, fire_end: fronts.fire_end - fronts.start, end: live };
            grow(&mut self.queue, (5 * live).min(grid.len()) + 1);
        }
    }

    fn clear_times(&mut self, grid: &GridView) {
        self.times.clear();
        self.times.resize((grid.rows + 2) * grid.stride, NEVER);
    }

    fn record(&mut self, front: std::ops::Range<usize>, minute: u32) {
        for &cell in &self.queue[front] {
            self.times[cell as usize] = minute;
        }
    }
}

#[inline(always)]
fn neighbours(cell: usize, stride: usize) -> [usize; 4] {
    [cell - 1, cell + 1, cell - stride, cell + stride]
}

#[inline(always)]
fn grow(queue: &mut Vec<u32>, len: usize) {
    if queue.len() < len {
        queue.resize(len + 2048, 0);
    }
}
