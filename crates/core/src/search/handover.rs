//! Chooses between the bitset BFS and the queue BFS. **The bitset BFS runs for as long as it has
//! cost less than half of what the queue BFS would have cost,** plus a small head start.
//!
//! The bitset BFS pays for each active block. The queue BFS pays for each cell of a frontier (`o`):
//!
//! ```text
//! open floor           a maze               a corridor
//! . . o . . .          # o # . # .          # # # # # #
//! . o . o . .          . . # . . .          . . o . . .
//! o . . . o .          # . . . # o          . o . . . .
//! many cells a block:  one cell a block:    a small frontier of constant size:
//! keep the bitsets     hand over            hand over, because the queue can leap
//! ```
//!
//! After a handover, the queue BFS starts from minute 0. The bitset BFS gets one retry, with a
//! larger head start. The retry comes when the queue's frontiers grow wide, or at once if many
//! fires can spread. If the retry gives up too, the queue BFS runs to the end.
//!
//! So each of the two tries wastes at most its head start, one [`PERIOD`], and half of the queue's
//! own work.

use super::blocks::{PERIOD, Small};
use crate::GridView;

// The costs of one period, in units of about a CPU cycle. Both searches must first convert the text
// that they visit, so that cost is left out for both.
const OVERHEAD: u64 = 400;
const BYTES_PER_CYCLE: u64 = 16384;
const ACTIVE_BLOCK: u64 = 250;
/// What the queue BFS pays for the frontier cells in one patch of 2 x 16 cells.
const PATCH: u64 = 220;

/// A frontier in more patches than this is not taken to be in a corridor.
const MAX_CORRIDOR_PATCHES: usize = 64;
/// A queue of more cells than this makes a retry of the bitset BFS worthwhile.
const WIDE_FRONTIER: usize = 128;

/// Each head start covers the overhead of two periods. The first try gets at most this much more,
/// which lets a frontier grow from its single cell.
const MAX_FIRST_HEAD_START: u64 = 6000;
/// The retry's head start adds a cycle for this many bytes of the grid. That is enough to cross a
/// small maze, and is about half of what the queue BFS pays to convert the whole text.
const BYTES_PER_HEAD_START_CYCLE: u64 = 6;
/// If a side of the grid is shorter than this, blocks are mostly empty, so the first try is
/// skipped.
const THIN_SIDE: usize = 8;

/// How much the bitset BFS may cost, and how much it has cost so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub allowed: u64,
    pub spent: u64,
    head_start: u64,
    is_small: bool,
    /// The fixed cost of a period, or 0 for [`Small`]. Each period scans one byte for each block,
    /// and there is at least one block for every 32 rows.
    overhead: u64,
    /// The patches of the runner's frontier after the previous period.
    last_patches: usize,
    /// The minutes that have been charged.
    minutes: u32,
}

impl Budget {
    pub fn new(grid: &GridView) -> Self {
        let len = grid.len() as u64;
        let overhead = OVERHEAD + (len + 64 * grid.rows as u64) / BYTES_PER_CYCLE;
        let (is_small, overhead) = if Small::fits(grid) { (true, 0) } else { (false, overhead) };
        let head_start = 2 * overhead + len / BYTES_PER_HEAD_START_CYCLE;
        let is_thin = grid.rows.min(grid.cols) < THIN_SIDE;
        let allowed = if is_thin { 0 } else { head_start.min(2 * overhead + MAX_FIRST_HEAD_START) };
        Self { allowed, spent: 0, head_start, is_small, overhead, last_patches: 0, minutes: 0 }
    }

    /// Whether a queue of `cells` cells at `minute` is a wide frontier that the bitset BFS has not
    /// reached.
    pub fn wants_retry(&self, minute: u32, cells: usize) -> bool {
        cells > WIDE_FRONTIER && minute >= self.minutes
    }

    /// Grants the head start for the retry.
    pub fn grant_retry(&mut self) -> &mut Self {
        self.allowed = self.spent + self.head_start;
        self
    }

    /// Charges for one period with `active` blocks. `fire` and `runner` count the patches that hold
    /// each frontier at the end of the period.
    pub fn charge(&mut self, active: usize, fire: usize, runner: usize) {
        self.minutes += PERIOD;
        self.spent += self.overhead + ACTIVE_BLOCK * active as u64;
        let is_steady = std::mem::replace(&mut self.last_patches, runner) == runner;
        // In a corridor the queue BFS would leap almost for free, so the budget does not grow. The
        // corridors of a small grid are too short for that.
        if self.is_small || !(is_steady && fire == 0 && runner <= MAX_CORRIDOR_PATCHES) {
            self.allowed += OVERHEAD / 2 + PATCH / 2 * (fire + runner) as u64;
        }
    }

    pub fn is_used_up(&self) -> bool {
        self.spent >= self.allowed
    }
}
