//! A clear straight line to the nearest border needs no search, if no fire is near its end.
//!
//! No route is shorter. And a fire that met the runner anywhere on it could follow him to the exit
//! in time, so it is enough that every fire is further from the exit than he is, walls or no walls:
//!
//! ```text
//! . . x . . .
//! . . | . . .     The runner is 2 steps from x, and the fire at least 5.
//! . . J . . F
//! ```

use crate::{Cell, GridView, Position};

/// `None` proves nothing.
pub(super) fn escape_time(grid: &GridView) -> Option<u32> {
    let runner @ Position { row, col } = grid.runner();
    let exits = [(0, col), (grid.rows - 1, col), (row, 0), (row, grid.cols - 1)];
    let exits = exits.map(|(row, col)| Position::new(row, col));
    let steps = exits.iter().map(|&exit| distance(runner, exit)).min()?;
    let is_safe = |&exit: &Position| {
        let rows = row.min(exit.row)..=row.max(exit.row);
        let mut line = rows.flat_map(|row| {
            (col.min(exit.col)..=col.max(exit.col)).map(move |col| Position::new(row, col))
        });
        line.all(|place| grid.cell(place) != Cell::Wall)
            && grid.fires().all(|fire| distance(fire, exit) > steps)
    };
    exits
        .iter()
        .filter(|&&exit| distance(runner, exit) == steps)
        .any(is_safe)
        .then_some(steps as u32 + 1)
}

fn distance(a: Position, b: Position) -> usize {
    a.row.abs_diff(b.row) + a.col.abs_diff(b.col)
}
