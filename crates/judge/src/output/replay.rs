//! Walks a claimed route, since many routes can be right.
//!
//! A fire that catches the runner anywhere can follow him to the end. So a route is safe exactly if
//! its last cell is, and any route to a known safe exit needs no search if it is there in time.
//!
//! ```text
//! # # # # #
//! # J 1 2 #      Both ways reach x in 4 steps, so both are safe or neither is.
//! # 1 2 3 x
//! ```

use firemaze_cases::reference::fire_times;
use firemaze_core::{Cell, GridView, Position, Step};

/// Says after how many `moves` what is wrong, if anything is. `safe_exit` is a border cell, and an
/// escape time with which it is known to be reached before the fire.
pub(super) fn replay(
    grid: GridView,
    moves: &[u8],
    safe_exit: Option<(Position, u32)>,
) -> Result<(), (usize, String)> {
    if let Some((exit, time)) = safe_exit
        && moves.len() < time as usize
        && walk(grid, moves, |_, _| None) == Ok(exit)
    {
        return Ok(());
    }
    let fire = fire_times(grid);
    walk(grid, moves, |place, minute| Some(fire[place]).filter(|&lit| lit <= minute)).map(drop)
}

/// The start, and each place in the grid that `moves` lead to.
pub(super) fn places(grid: GridView, moves: &[u8]) -> Vec<Position> {
    let mut moves = moves.iter();
    let next = |&place: &Position| grid.neighbour(place, step(*moves.next()?)?);
    std::iter::successors(Some(grid.runner()), next).collect()
}

fn step(letter: u8) -> Option<Step> {
    Step::ALL.into_iter().find(|step| step.letter() == char::from(letter))
}

/// The last cell of a route that leads to the border.
fn walk(
    grid: GridView,
    moves: &[u8],
    burning_since: impl Fn(Position, u32) -> Option<u32>,
) -> Result<Position, (usize, String)> {
    let name = |place: Position| format!("row {}, column {}", place.row + 1, place.col + 1);
    let mut place = grid.runner();
    for (minute, &letter) in (1..).zip(moves) {
        let blame = |what: &str| {
            (
                minute as usize,
                format!("a route whose step {minute} ({}) {what}", letter.escape_ascii()),
            )
        };
        let step = step(letter).ok_or_else(|| blame("is not U, D, L or R"))?;
        place = grid.neighbour(place, step).ok_or_else(|| blame("leaves the grid"))?;
        if grid.cell(place) == Cell::Wall {
            return Err(blame(&format!("hits the wall at {}", name(place))));
        }
        if let Some(lit) = burning_since(place, minute) {
            return Err(blame(&format!("enters {}, burning since minute {lit}", name(place))));
        }
    }
    if grid.is_on_border(place) {
        Ok(place)
    } else {
        Err((moves.len(), format!("a route that ends at {}, short of the border", name(place))))
    }
}
