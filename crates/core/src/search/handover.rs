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
//! The queue then starts afresh and runs to the end. So no more is wasted than the credit, half
//! of the queue's own work, and one period. (The queue may do less than the bits foresee: it
//! knows sooner when every exit has burnt.)
//!
//! On a small grid one period costs as much as a whole race may, so there the bits wait until the
//! queue has met a front that grows fast.

use crate::GridView;

// Costs of a period, in about a CPU cycle each. Reading a block is left out, as is the queue's
// laying out of the same cells.
const BITS_PERIOD: u64 = 400;
const BYTES_PER_CYCLE: u64 = 16384;
const AWAKE_BLOCK: u64 = 250;
/// The queue's, for the cells in one patch of a front.
const PATCH: u64 = 280;

/// The most patches in a front that is taken to be in a corridor.
const CORRIDOR: usize = 64;

/// The credit lets a front get going, or cross a small maze in a field. It is a period, and about
/// half of what the queue needs to lay out the grid.
const LEAST_CREDIT: u64 = 900;
const BYTES_PER_CREDIT: u64 = 6;

/// The most bytes in a small grid.
const SMALL: usize = 2560;

/// On a small grid, how many more cells than minutes the queue's fronts may hold before the bits
/// have a turn.
pub(super) fn first_look(grid: &GridView) -> Option<usize> {
    // The smaller the grid, the sooner even a wide front is done.
    (grid.len() <= SMALL).then(|| (2 * SMALL / grid.len()).max(4))
}

/// What the bit search may cost, and what it has.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    pub allowed: u64,
    pub spent: u64,
    /// Each period looks through a byte for each block. A thin grid has one for every 32 rows.
    period: u64,
    last_patches: usize,
}

impl Account {
    pub fn new(grid: &GridView) -> Self {
        let len = grid.len() as u64;
        let period = BITS_PERIOD + (len + 64 * grid.rows as u64) / BYTES_PER_CYCLE;
        Self { allowed: LEAST_CREDIT + len / BYTES_PER_CREDIT, period, ..Self::default() }
    }

    /// Books a period with `awake` blocks, after which the fronts lie in so many patches of 2 x 16.
    pub fn book(&mut self, awake: usize, fire: usize, runner: usize) {
        self.spent += self.period + AWAKE_BLOCK * awake as u64;
        let is_steady = std::mem::replace(&mut self.last_patches, runner) == runner;
        if !(is_steady && fire == 0 && runner <= CORRIDOR) {
            self.allowed += PATCH * (fire + runner) as u64 / 2;
        }
    }

    pub fn is_overdrawn(&self) -> bool {
        self.spent > self.allowed
    }
}
