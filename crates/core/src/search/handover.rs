//! The one rule that chooses between the bit search and the queue: **the bits go on for as long as
//! they have cost less than half of what the queue would have,** plus a little credit.
//!
//! They pay for each block that is awake, and the queue would pay for each cell of a front:
//!
//! ```text
//!  a field              a maze               a corridor
//! . . o . . .          # o # . # .          # # # # # #
//! . o . o . .          . . # . . .          . . o . . .
//! o . . . o .          # . . . # o          . o . . . .
//! many cells a block:  one cell a block:    a small front of one size:
//! the bits go on       they hand over       the queue would leap, so they hand over
//! ```
//!
//! The queue then starts afresh. The bits get a second turn, with a larger credit, when its fronts
//! grow wide, or at once if many fires can spread. After that the queue runs on to the end. So the
//! bits waste at most two credits and two periods, and in each turn half of the queue's own work.

use super::blocks::{Board, PERIOD};
use crate::GridView;

// Costs of a period, in about a CPU cycle each. Reading a block is left out, as is the queue's
// laying out of the same cells.
const UPKEEP: u64 = 400;
const BYTES_PER_CYCLE: u64 = 16384;
const AWAKE_BLOCK: u64 = 250;
/// The queue's, for the cells in one patch of a front.
const PATCH: u64 = 220;

/// The most patches in a front that is taken to be in a corridor.
const CORRIDOR: usize = 64;
/// Fronts of more cells than this are worth another try.
const WIDE: usize = 128;

/// Besides two periods' upkeep, the first credit lets a front get going. The second lets it cross a
/// small maze, and is about half of what the queue needs to lay out the grid.
const MOST_FIRST_CREDIT: u64 = 6000;
const BYTES_PER_CREDIT: u64 = 6;
/// On a grid with a shorter side than this, blocks are mostly empty, and get no first credit.
const THIN: usize = 8;

/// What the bit search may cost, and what it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Account {
    pub allowed: u64,
    pub spent: u64,
    credit: u64,
    is_board: bool,
    /// Off a board, each period looks through a byte for each block: at least one for every 32 rows.
    upkeep: u64,
    last_patches: usize,
    minutes: u32,
}

impl Account {
    pub fn new(grid: &GridView) -> Self {
        let len = grid.len() as u64;
        let upkeep = UPKEEP + (len + 64 * grid.rows as u64) / BYTES_PER_CYCLE;
        let (is_board, upkeep) = if Board::fits(grid) { (true, 0) } else { (false, upkeep) };
        let credit = 2 * upkeep + len / BYTES_PER_CREDIT;
        let is_thin = grid.rows.min(grid.cols) < THIN;
        let allowed = if is_thin { 0 } else { credit.min(2 * upkeep + MOST_FIRST_CREDIT) };
        Self { allowed, spent: 0, credit, is_board, upkeep, last_patches: 0, minutes: 0 }
    }

    /// Whether a queue with so many `cells` at `minute` has met something that the bits have not.
    pub fn wants_second_turn(&self, minute: u32, cells: usize) -> bool {
        cells > WIDE && minute >= self.minutes
    }

    /// Opens the second turn.
    pub fn renew(&mut self) -> &mut Self {
        self.allowed = self.spent + self.credit;
        self
    }

    /// Books a period with `awake` blocks, after which the fronts lie in so many patches of 2 x 16.
    pub fn book(&mut self, awake: usize, fire: usize, runner: usize) {
        self.minutes += PERIOD;
        self.spent += self.upkeep + AWAKE_BLOCK * awake as u64;
        let is_steady = std::mem::replace(&mut self.last_patches, runner) == runner;
        // A board's corridors are too short for long leaps.
        if self.is_board || !(is_steady && fire == 0 && runner <= CORRIDOR) {
            self.allowed += UPKEEP / 2 + PATCH / 2 * (fire + runner) as u64;
        }
    }

    pub fn is_overdrawn(&self) -> bool {
        self.spent >= self.allowed
    }
}
