//! The one rule that chooses between the bit search and the queue: **the bits go on for as long as
//! they have cost less than a third of what the queue would have,** plus a little credit.
//!
//! They pay for each block that is awake, and the queue would pay for each cell of a front:
//!
//! ```text
//!  a field              a maze               a corridor
//! . . o . . .          # o # . # .          # # # # # #
//! . o . o . .          . . # . . .          . . o . . .
//! o . . . o .          # . . . # o          . o . . . .
//! many cells a block:  one cell a block:    a front that keeps its size:
//! the bits go on       they hand over       the queue would leap, so they hand over
//! ```
//!
//! The queue then starts afresh and runs to the end. So no more is wasted than the credit, a third
//! of the queue's own work, and one period.
//!
//! On a small grid one period costs as much as a whole race may, so there the bits wait until the
//! queue has met a front that grows fast.

use crate::GridView;

// Costs, in about a CPU cycle each. Reading a block is left out, as is the queue's laying out of
// the same cells.
const PERIOD: u64 = 400;
const PLACES_PER_CYCLE: u64 = 8;
const AWAKE_BLOCK: u64 = 250;
/// The queue's, for a period of the cells in one patch of a front.
const PATCH: u64 = 240;

/// The bits may cost one part in this many of the queue's cost.
const SHARE: u64 = 3;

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

/// A period of the bit search.
pub(super) struct Work {
    /// The blocks in the grid, and those that were awake.
    pub places: usize,
    pub awake: usize,
    /// How many patches of 2 x 16 cells hold a cell of a front.
    pub patches: usize,
    /// Whether the runner is alone, and his front has kept its size.
    pub slides: bool,
}

/// What the bit search may cost, and what it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Account {
    pub allowed: u64,
    pub spent: u64,
}

impl Account {
    pub fn new(grid: &GridView) -> Self {
        Self { allowed: LEAST_CREDIT + grid.len() as u64 / BYTES_PER_CREDIT, spent: 0 }
    }

    pub fn book(&mut self, work: &Work) {
        self.spent += PERIOD + work.places as u64 / PLACES_PER_CYCLE;
        self.spent += AWAKE_BLOCK * work.awake as u64;
        if !work.slides {
            self.allowed += PATCH * work.patches as u64 / SHARE;
        }
    }

    pub fn is_overdrawn(&self) -> bool {
        self.spent > self.allowed
    }
}
