//! The inner loop of the queue BFS. It visits a cell and pushes all its neighbours with one vector
//! store, without branching on walls.
//!
//! For each set of moves, a table lists the offsets of those neighbours first and junk after them.
//! All four entries are stored, and the end of the queue advances past the real ones only:
//!
//! ```text
//! moves: right, down     cell + [ +1, +stride, junk, junk ]     end += 2
//! ```
//!
//! A cell may be queued twice. The second time it is already visited, so it has no moves left.
#![allow(unsafe_code)]

use std::{hint::select_unpredictable, ops::Range};

use fearless_simd::{prelude::*, u64x4};

use super::moves::{DOWN, EXIT, LEFT, Maze, NOT_COMPUTED, RIGHT, TURN, UP, VISITED};
use crate::{GridView, memory, simd::with_simd};

/// The low 32 bits are a cell's offset. The high 32 bits are the moves that may follow the step
/// into that cell.
pub(super) type Entry = u64;

/// Spare entries, so that the buffers seldom grow.
const SLACK: usize = 400;

const HORIZONTAL: u8 = LEFT | RIGHT;
const VERTICAL: u8 = UP | DOWN;
const TURNS: u8 = HORIZONTAL << TURN;
/// The moves that may follow a step to the left, to the right, up and down.
const NEXT_MOVES: [u8; 4] = [LEFT | VERTICAL, RIGHT | VERTICAL, UP | TURNS, DOWN | TURNS];

pub(super) fn cell(entry: Entry) -> usize {
    entry as u32 as usize
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// The fire's frontier, then the runner's frontier, then spare entries.
    pub entries: Vec<Entry>,
    pub fire_len: usize,
    pub len: usize,
    /// The `entries` of the previous minute.
    pub last: Vec<Entry>,
    pub last_len: usize,
    /// The stride that `table` was made for.
    stride: usize,
    table: Box<Table>,
}

/// A set of moves is a bit mask. Its lowest bit is [`LEFT`], so it is a multiple of 4.
#[derive(Debug)]
#[repr(C, align(64))]
struct Table {
    /// `steps[set / 4]` holds what to add to a cell to get the entries of its neighbours.
    steps: [[Entry; 4]; 64],
    /// `bytes[set]` is the size in bytes of the real entries among those four.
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
            self.entries[self.len] = cell as Entry | Entry::from(HORIZONTAL | VERTICAL) << 32;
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
            // The set's horizontal moves may also be given as turns.
            for index in [set, (set % 4) << TURN | set & !3] {
                let mut count = 0;
                for (direction, offset) in offsets.into_iter().enumerate() {
                    let next_moves = Entry::from(NEXT_MOVES[direction]) << 32;
                    self.table.steps[index][count] = next_moves.wrapping_add_signed(offset);
                    count += set >> direction & 1;
                }
                self.table.bytes[4 * index] = (count * size_of::<Entry>()) as u8;
            }
        }
    }

    pub fn runner(&self) -> &[Entry] {
        &self.entries[self.fire_len..self.len]
    }

    /// Follows the queue's only entry, the runner, while he has exactly one move, for up to
    /// `minutes`. Returns the minutes walked. Keeping him in a register is twice as fast as using
    /// the queue.
    #[inline(never)]
    pub fn walk(&mut self, maze: &mut Maze, minutes: u32) -> u32 {
        let [left, right, up, down] = self.table.steps[15];
        let (mut entry, mut walked) = (self.entries[0], 0);
        while walked < minutes {
            let byte = maze.at(cell(entry));
            let moves = *byte & (entry >> 32) as u8;
            if !moves.is_power_of_two() || *byte & EXIT != 0 {
                break;
            }
            let horizontal = select_unpredictable(moves & (LEFT | LEFT << TURN) != 0, left, right);
            let vertical = select_unpredictable(moves & UP != 0, up, down);
            let step = select_unpredictable(moves & VERTICAL != 0, vertical, horizontal);
            (*byte, entry, walked) = (VISITED, step.wrapping_add(cell(entry) as Entry), walked + 1);
        }
        self.entries[0] = entry;
        walked
    }

    /// Runs up to `minutes` BFS layers, and at least one. Stops early if the runner escapes, his
    /// frontier is empty, or the buffers must grow. Returns the minutes run, and whether he
    /// escaped.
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
        let is_valid = |&it: &Entry| cell(it) < maze.grid.len() && (it >> 32) % 4 == 0;
        assert!(self.entries[..self.len].iter().all(is_valid));
        let (mut frontier, mut next) = (self.entries.as_mut_ptr(), self.last.as_mut_ptr());
        // SAFETY: each buffer can hold four times the widest frontier. The first entries were
        // asserted to be valid. Later entries follow legal moves, so they are valid too.
        unsafe {
            let (mut fire_end, mut end) = (frontier.add(self.fire_len), frontier.add(self.len));
            let mut left = minutes;
            loop {
                let (next_fire_end, _) = spread(simd, maze, table, frontier..fire_end, next);
                let (next_end, seen) = spread(simd, maze, table, fire_end..end, next_fire_end);
                let (is_out, len) = (seen & EXIT != 0, next_end.offset_from_unsigned(next));
                left -= 1;
                if is_out || left == 0 || next_fire_end == next_end || len > widest {
                    self.last_len = end.offset_from_unsigned(frontier);
                    (self.fire_len, self.len) = (next_fire_end.offset_from_unsigned(next), len);
                    return (minutes - left, is_out);
                }
                (frontier, next, fire_end, end) = (next, frontier, next_fire_end, next_end);
            }
        }
    }
}

/// Visits the cells of `frontier`, and pushes their neighbours at `end`. Returns the new end, and
/// the OR of the visited cells' bytes.
///
/// # Safety
/// Each entry of `frontier` must be a cell of the grid with a set of moves. For each entry, four
/// entries from `end` on must be writable. With bounds checks, a maze takes a third longer.
#[inline(always)]
unsafe fn spread<S: Simd>(
    simd: S,
    maze: &mut Maze,
    table: &Table,
    mut frontier: Range<*mut Entry>,
    mut end: *mut Entry,
) -> (*mut Entry, u8) {
    let (mut cells, mut seen) = (maze.cells.bytes.as_mut_ptr(), 0);
    while frontier.start < frontier.end {
        // SAFETY: the caller promises the above, and `end` grows by at most four for each entry.
        unsafe {
            let entry = frontier.start.read();
            let mut byte = usize::from(cells.add(cell(entry)).read());
            if byte == NOT_COMPUTED.into() {
                maze.compute_chunk(cell(entry));
                cells = maze.cells.bytes.as_mut_ptr();
                byte = cells.add(cell(entry)).read().into();
            }
            cells.add(cell(entry)).write(VISITED);
            let moves = byte & (entry >> 32) as usize;
            let steps = &*table.steps.as_ptr().byte_add(8 * moves);
            let steps = u64x4::load_array_ref(simd, steps) + cell(entry) as Entry;
            end.cast::<[Entry; 4]>().write(steps.to_array());
            (frontier.start, end, seen) =
                (frontier.start.add(1), end.byte_add(table.bytes[moves].into()), seen | byte);
        }
    }
    (end, seen as u8)
}
