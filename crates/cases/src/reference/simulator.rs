//! Follows the statement literally, by redrawing the whole grid once a minute.
//!
//! ```text
//! # # # #      # # # #      # # # #
//! # J F #      # F F #      # F F #      J is everywhere that the runner could be.
//! # . . #      # J F #      # F F #
//! # . . #      # . . #      # J F #      On the border after 2 minutes, so out after 3.
//! ```

use firemaze_core::{Cell, GridView, Position, Step};

/// The escape time, found at a cost of rows x columns for every minute.
pub fn simulate(grid: GridView<'_>) -> Option<u32> {
    let index = |place: Position| place.row * grid.cols() + place.col;
    let mut picture: Vec<Cell> = grid.places().map(|place| grid.cell(place)).collect();
    for minute in 1.. {
        if grid
            .places()
            .any(|place| picture[index(place)] == Cell::Runner && grid.is_on_border(place))
        {
            return Some(minute);
        }
        let is_beside = |place, cell| {
            let mut around = Step::ALL.into_iter().filter_map(|step| grid.neighbour(place, step));
            around.any(|next| picture[index(next)] == cell)
        };
        let redraw = |place| match picture[index(place)] {
            Cell::Wall => Cell::Wall,
            _ if is_beside(place, Cell::Fire) => Cell::Fire,
            Cell::Floor if is_beside(place, Cell::Runner) => Cell::Runner,
            cell => cell,
        };
        let next: Vec<Cell> = grid.places().map(redraw).collect();
        if next == picture {
            break;
        }
        picture = next;
    }
    None
}
