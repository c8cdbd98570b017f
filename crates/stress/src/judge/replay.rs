//! Walks a claimed route, since many routes can be right.

use firemaze_core::{Cell, GridView, Position, Step};

use crate::reference::fire_times;

/// Says what is wrong with `moves`, if anything is.
pub(super) fn replay(grid: GridView, moves: &[u8]) -> Result<(), String> {
    let fire = fire_times(grid);
    let name = |place: Position| format!("row {}, column {}", place.row + 1, place.col + 1);
    let mut place = grid.runner();
    for (minute, &letter) in (1..).zip(moves) {
        let blame =
            |what: &str| format!("a route whose step {minute} ({}) {what}", letter.escape_ascii());
        let step = Step::ALL.into_iter().find(|step| step.letter() == char::from(letter));
        let step = step.ok_or_else(|| blame("is not U, D, L or R"))?;
        place = grid.neighbour(place, step).ok_or_else(|| blame("leaves the grid"))?;
        if grid.cell(place) == Cell::Wall {
            return Err(blame(&format!("hits the wall at {}", name(place))));
        }
        if fire[place] <= minute {
            return Err(blame(&format!(
                "enters {}, burning since minute {}",
                name(place),
                fire[place]
            )));
        }
    }
    if grid.is_on_border(place) {
        Ok(())
    } else {
        Err(format!("a route that ends at {}, short of the border", name(place)))
    }
}
