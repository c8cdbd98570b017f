//! Two slow, plain solvers. They share no search code with each other or with the fast engines.

mod simulator;
mod two_pass;

use firemaze_core::{GridView, Position};
pub use simulator::simulate;
pub(crate) use two_pass::{NEVER, Times, fire_times, flood};
pub use two_pass::{escape_time, route};

/// Every place of a grid, in reading order.
pub(crate) fn places(grid: GridView<'_>) -> impl Iterator<Item = Position> + use<> {
    let cols = grid.cols();
    (0..grid.rows()).flat_map(move |row| (0..cols).map(move |col| Position::new(row, col)))
}
