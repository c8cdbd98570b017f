//! A queue that takes a cell and queues all its ways in one vector store, with no branch on the maze.
//!
//! A table has, for each set of ways, the steps to those neighbours, packed to the front. All four
//! are stored, and the end moves past the ones that count:
//!
//! ```text
//! ways: right, down     cell + [ +1, +stride, junk, junk ]     end += 2
//! ```
//!
//! A cell may be queued twice, and the second time it has no ways left.
#![allow(unsafe_code)]

use std::{hint::select_unpredictable, ops::Range};

use fearless_simd::{prelude::*, u64x4};

use super::maze::{DOWN, EXIT, LEFT, Maze, RIGHT, TAKEN, TURN, UNLAID, UP};
use crate::{GridView, memory, simd::with_simd};

/// A cell in the lower half, and in the upper half the ways that may be taken from there.
pub(super) type Entry = u64;

/// Spare entries, so that the buffers seldom grow.
const SLACK: usize = 400;

const SIDEWAYS: u8 = LEFT | RIGHT;
const UPRIGHT: u8 = UP | DOWN;
const TURNS: u8 = SIDEWAYS << TURN;
/// The ways that may follow a step to the left, to the right, up and down.
const ONWARD: [u8; 4] = [LEFT | UPRIGHT, RIGHT | UPRIGHT, UP | TURNS, DOWN | TURNS];

pub(super) fn cell(entry: Entry) -> usize {
    entry as u32 as usize
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// The fire's front and then the runner's, with room to spare.
    pub entries: Vec<Entry>,
    pub fire_len: usize,
    pub len: usize,
    /// The same of the minute before.
    pub last: Vec<Entry>,
    pub last_len: usize,
    /// The stride that `table` was made for.
    stride: usize,
    table: Box<Table>,
}

/// A set of ways is a multiple of [`LEFT`], which is 4.
#[derive(Debug)]
#[repr(C, align(64))]
struct Table {
    /// By a quarter of the set, what to add to a cell.
    steps: [[Entry; 4]; 64],
    /// By the set, how much of that counts.
    bytes: [u8; 256],
}

impl Default for Table {
    fn default() -> Self {
        Self { steps: [[0; 4]; 64], bytes: [0; 256] }
    }
}

impl Queue {
    pub fn start(&mut self, grid: &GridView, fires: impl Iterator<Item = usize>) {
        self.len = 0;
        for cell in fires.chain([grid.runner]) {
            if self.len == self.entries.len() {
                self.entries.push(0);
            }
            self.entries[self.len] = cell as Entry | Entry::from(SIDEWAYS | UPRIGHT) << 32;
            self.len += 1;
        }
        self.fire_len = self.len - 1;
        if std::mem::replace(&mut self.stride, grid.stride) != grid.stride {
            self.fill_table();
        }
    }

    fn fill_table(&mut self) {
        let offsets = [-1, 1, -(self.stride as i64), self.stride as i64];
        for set in 1..16 {
            // Its two ways to the side may also be given as turns.
            for index in [set, (set % 4) << TURN | set & !3] {
                let mut count = 0;
                for (way, offset) in offsets.into_iter().enumerate() {
                    let onward = Entry::from(ONWARD[way]) << 32;
                    self.table.steps[index][count] = onward.wrapping_add_signed(offset);
                    count += set >> way & 1;
                }
                self.table.bytes[4 * index] = (count * size_of::<Entry>()) as u8;
            }
        }
    }

    pub fn runner(&self) -> &[Entry] {
        &self.entries[self.fire_len..self.len]
    }

    /// Moves a lone runner on while he has one way to go, for up to `minutes`, and counts them.
    /// In a register he is twice as fast as in the queue.
    #[inline(never)]
    pub fn walk(&mut self, maze: &mut Maze, minutes: u32) -> u32 {
        let [left, right, up, down] = self.table.steps[15];
        let (mut entry, mut walked) = (self.entries[0], 0);
        while walked < minutes {
            let byte = maze.at(cell(entry));
            let ways = *byte & (entry >> 32) as u8;
            if !ways.is_power_of_two() || *byte & EXIT != 0 {
                break;
            }
            let sideways = select_unpredictable(ways & (LEFT | LEFT << TURN) != 0, left, right);
            let upright = select_unpredictable(ways & UP != 0, up, down);
            let step = select_unpredictable(ways & UPRIGHT != 0, upright, sideways);
            (*byte, entry, walked) = (TAKEN, step.wrapping_add(cell(entry) as Entry), walked + 1);
        }
        self.entries[0] = entry;
        walked
    }

    /// Races for up to `minutes`, at least one. Stops early when the runner is out or gone, or the
    /// fronts need more room. Returns the minutes, and whether he is out.
    pub fn run(&mut self, maze: &mut Maze, minutes: u32) -> (u32, bool) {
        if 4 * self.len > self.entries.len().min(self.last.len()) {
            self.last = memory::zeros(5 * self.len + SLACK);
            let old = std::mem::replace(&mut self.entries, memory::zeros(self.last.len()));
            self.entries[..self.len].copy_from_slice(&old[..self.len]);
        }
        maze.cells.queue_len = self.len;
        let run = with_simd!(maze.level, simd => self.run_with(simd, maze, minutes));
        if run.0 % 2 == 1 {
            std::mem::swap(&mut self.entries, &mut self.last);
        }
        run
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, maze: &mut Maze, minutes: u32) -> (u32, bool) {
        let (widest, table) = (self.entries.len().min(self.last.len()) / 4, &*self.table);
        assert!(self.fire_len <= self.len && self.len <= widest && self.stride == maze.grid.stride);
        assert!(maze.grid.len() <= maze.cells.bytes.len());
        let is_sound = |&it: &Entry| cell(it) < maze.grid.len() && (it >> 32) % 4 == 0;
        assert!(self.entries[..self.len].iter().all(is_sound));
        let (mut front, mut next) = (self.entries.as_mut_ptr(), self.last.as_mut_ptr());
        // SAFETY: both buffers have room for four times the widest front. The first entries were
        // asserted to be sound, and later ones follow ways of the maze, so are too.
        unsafe {
            let (mut fire_end, mut end) = (front.add(self.fire_len), front.add(self.len));
            let mut left = minutes;
            loop {
                let (next_fire_end, _) = spread(simd, maze, table, front..fire_end, next);
                let (next_end, met) = spread(simd, maze, table, fire_end..end, next_fire_end);
                let (is_out, len) = (met & EXIT != 0, next_end.offset_from_unsigned(next));
                left -= 1;
                if is_out || left == 0 || next_fire_end == next_end || len > widest {
                    self.last_len = end.offset_from_unsigned(front);
                    (self.fire_len, self.len) = (next_fire_end.offset_from_unsigned(next), len);
                    return (minutes - left, is_out);
                }
                (front, next, fire_end, end) = (next, front, next_fire_end, next_end);
            }
        }
    }
}

/// Takes the cells of a front, and queues at `end` where their ways lead. Returns the new end, and
/// the union of their bytes.
///
/// # Safety
/// `front` must hold cells of the maze with sets of ways, and for each of them four entries from
/// `end` on must be writable. With checks, a maze takes a third longer.
#[inline(always)]
unsafe fn spread<S: Simd>(
    simd: S,
    maze: &mut Maze,
    table: &Table,
    mut front: Range<*mut Entry>,
    mut end: *mut Entry,
) -> (*mut Entry, u8) {
    let (mut cells, mut met) = (maze.cells.bytes.as_mut_ptr(), 0);
    while front.start < front.end {
        // SAFETY: as above, and `end` grows by at most four a turn.
        unsafe {
            let entry = front.start.read();
            let mut byte = usize::from(cells.add(cell(entry)).read());
            if byte == UNLAID.into() {
                maze.lay_out(cell(entry));
                cells = maze.cells.bytes.as_mut_ptr();
                byte = cells.add(cell(entry)).read().into();
            }
            cells.add(cell(entry)).write(TAKEN);
            let ways = byte & (entry >> 32) as usize;
            let steps = &*table.steps.as_ptr().byte_add(8 * ways);
            let steps = u64x4::load_array_ref(simd, steps) + cell(entry) as Entry;
            end.cast::<[Entry; 4]>().write(steps.to_array());
            (front.start, end, met) =
                (front.start.add(1), end.byte_add(table.bytes[ways].into()), met | byte);
        }
    }
    (end, met as u8)
}
