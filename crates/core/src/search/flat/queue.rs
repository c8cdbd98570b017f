//! A queue that takes a cell's free neighbours in one vector store, with no branch on the maze.
//!
//! A table has, for each set of open ways, the steps to those neighbours, packed to the front. All
//! four are stored, and the end moves past the ones that count:
//!
//! ```text
//! open: right, down     cell + [ +1, +stride, junk, junk ]     end += 2
//! ```
//!
//! Only the live part of the queue is kept, so it stays in the cache.
#![allow(unsafe_code)]

use std::ops::Range;

use super::cells::{Cells, FREE, OUTSIDE, SHUT, neighbours};
use crate::memory;

/// Spare entries, so that the live part is seldom moved.
const SLACK: usize = 2048;

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Indices of cells.
    pub entries: Vec<u32>,
    /// The stride that `ways` was made for.
    stride: usize,
    ways: [Ways; 16],
}

/// It takes up [`FREE`] bytes, so the sum of a cell's weighted neighbours is its address.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Ways {
    steps: [u32; 4],
    count: usize,
}

/// The live part of the queue: the fire's front, then the runner's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fronts {
    pub start: usize,
    pub fire_end: usize,
    pub end: usize,
}

/// Where some minutes of the race have led.
pub(super) struct Run {
    pub minutes: u32,
    pub is_out: bool,
    pub fronts: Fronts,
    /// The fronts of the minute before still lie from here up to those.
    pub last_start: usize,
}

impl Fronts {
    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn fire(self) -> Range<usize> {
        self.start..self.fire_end
    }

    pub fn runner(self) -> Range<usize> {
        self.fire_end..self.end
    }

    /// Whether those of the next minute are sure to fit after them, in `room` entries.
    fn fit(self, room: usize) -> bool {
        self.end + 4 * self.len() <= room
    }
}

impl Queue {
    /// Puts a starting cell at `end`, and returns the new end.
    #[inline(always)]
    pub fn push(&mut self, end: usize, cell: usize) -> usize {
        if end == self.entries.len() {
            self.grow(0..end, 2 * end);
        }
        self.entries[end] = cell as u32;
        end + 1
    }

    /// Races for up to `minutes`, at least one, and stops early when the runner is out or gone, or
    /// the fronts must be moved.
    #[inline(always)]
    pub fn run(&mut self, cells: &mut Cells, fronts: Fronts, minutes: u32) -> Run {
        if self.stride != cells.stride() {
            self.find_ways(cells.stride());
        }
        let fronts = if fronts.fit(self.entries.len()) { fronts } else { self.make_room(fronts) };
        let (room, inner) = (self.entries.len(), cells.inner());
        assert!(fronts.start <= fronts.fire_end && fronts.fire_end <= fronts.end);
        let live = &self.entries[fronts.start..fronts.end];
        assert!(fronts.fit(room) && live.iter().all(|&cell| inner.contains(&(cell as usize))));

        let maze = Maze { cells: cells.as_mut_ptr(), stride: self.stride, ways: &self.ways };
        let entries = self.entries.as_mut_ptr();
        // SAFETY: the fronts lie in order within `entries`, and so do four more entries for each of
        // their cells. That was asserted for the first minute, and is tested for each later one.
        // The first cells were asserted to be inner ones, and later ones were free, so are too.
        unsafe {
            let [mut start, mut fire_end, mut end, limit] =
                [fronts.start, fronts.fire_end, fronts.end, room].map(|index| entries.add(index));
            let mut left = minutes;
            loop {
                let (next_fire_end, _) = maze.spread::<OUTSIDE>(start..fire_end, end);
                let (next_end, is_out) = maze.spread::<SHUT>(fire_end..end, next_fire_end);
                let last_start = start;
                (start, fire_end, end, left) = (end, next_fire_end, next_end, left - 1);
                let is_full = end.addr() + 4 * (end.addr() - start.addr()) > limit.addr();
                if is_out || left == 0 || fire_end == end || is_full {
                    let [last_start, start, fire_end, end] = [last_start, start, fire_end, end]
                        .map(|entry| entry.offset_from_unsigned(entries));
                    let fronts = Fronts { start, fire_end, end };
                    return Run { minutes: minutes - left, is_out, fronts, last_start };
                }
            }
        }
    }

    fn find_ways(&mut self, stride: usize) {
        self.stride = stride;
        let steps = neighbours(stride, stride).map(|next| next.wrapping_sub(stride) as u32);
        for set in 1..16_usize {
            let Ways { steps: [a, b, c, _], count } = self.ways[set & (set - 1)];
            let first = steps[set.trailing_zeros() as usize];
            self.ways[set] = Ways { steps: [first, a, b, c], count: count + 1 };
        }
    }

    #[cold]
    fn make_room(&mut self, fronts: Fronts) -> Fronts {
        let (Fronts { start, fire_end, end }, live) = (fronts, fronts.len());
        if 5 * live <= self.entries.len() {
            self.entries.copy_within(start..end, 0);
        } else {
            self.grow(start..end, 8 * live);
        }
        Fronts { start: 0, fire_end: fire_end - start, end: live }
    }

    #[cold]
    fn grow(&mut self, kept: Range<usize>, len: usize) {
        let old = std::mem::replace(&mut self.entries, memory::zeros(len + SLACK));
        self.entries[..kept.len()].copy_from_slice(&old[kept]);
    }
}

struct Maze<'a> {
    cells: *mut u8,
    stride: usize,
    ways: &'a [Ways; 16],
}

impl Maze<'_> {
    /// Takes the free neighbours of a front, and queues them at `end`. Returns the new end, and
    /// whether the outside was met. A line end serves two rows, so the fire must leave it `KEPT`.
    ///
    /// # Safety
    /// `front` must hold [inner](Cells::inner) cells, and for each of them four entries from `end`
    /// on must be writable. Even one check for each cell costs a twelfth of the time.
    #[inline(always)]
    unsafe fn spread<const KEPT: u8>(
        &self,
        mut front: Range<*mut u32>,
        mut end: *mut u32,
    ) -> (*mut u32, bool) {
        let mut met = 0;
        while front.start < front.end {
            // SAFETY: an inner cell has all its neighbours, and `end` grows by at most four a turn.
            unsafe {
                let cell = front.start.read();
                let here = self.cells.add(cell as usize);
                let around =
                    [here.sub(1), here.add(1), here.sub(self.stride), here.add(self.stride)];
                let [left, right, up, down] = around.map(|next| usize::from(next.read()));
                around[0].write(left as u8 & KEPT);
                around[2].write(SHUT);
                around[3].write(SHUT);
                around[1].write(right as u8 & KEPT);
                // The set of free neighbours times `FREE`, plus the set of those outside.
                let sum = left + 2 * right + 4 * (up + 2 * down);
                let Ways { steps, count } = self.ways[sum / usize::from(FREE) % 16];
                end.cast::<[u32; 4]>().write(steps.map(|step| step.wrapping_add(cell)));
                (front.start, end, met) = (front.start.add(1), end.add(count), met | sum);
            }
        }
        (end, met % usize::from(FREE) != 0)
    }
}
