//! Which search a shape ends in, and after how much work. A wrong hand-over fails with no clock.

use super::*;
use crate::{Cell, Grid};

const SIDE: usize = 401;
const MIDDLE: Position = Position::new(SIDE / 2, SIDE / 2);

struct Trail {
    search: Search,
    minutes: u32,
    /// The bit search's cost, for each byte of the grid.
    bit_cost: f64,
    /// The minutes that the queue did not leap over.
    queue_steps: u32,
}

fn trail(grid: &Grid) -> Trail {
    let rows: Rows = grid.to_string().lines().map(Vec::from).collect();
    let (mut solver, grid) = (Solver::new(), grid.view());
    let mut account = Account::new(&grid);
    let (outcome, search) = solver.take_turns(&grid, &mut account);
    assert_eq!(outcome.time(), naive::play(&rows).escape_time);
    Trail {
        search,
        minutes: outcome.time().unwrap_or(0),
        bit_cost: account.spent as f64 / grid.len() as f64,
        queue_steps: solver.flat.steps,
    }
}

fn walls(
    rows: usize,
    cols: usize,
    runner: Position,
    mut is_wall: impl FnMut(usize, usize) -> bool,
) -> Grid {
    Grid::drawn(
        rows,
        cols,
        runner,
        |at| if is_wall(at.row, at.col) { Cell::Wall } else { Cell::Floor },
    )
}

/// A corridor that winds from the top left to a door at the bottom, with the fire behind.
fn corridor(breadth: usize, is_upright: bool) -> Grid {
    let side = (SIDE - 1) / (breadth + 1) * (breadth + 1) + 1;
    let mut grid = walls(side, side, Position::new(1, 1), |row, col| {
        let (across, along) = if is_upright { (col, row) } else { (row, col) };
        let to_turn =
            if (across / (breadth + 1)).is_multiple_of(2) { along } else { side - 1 - along };
        let is_divider = across % (breadth + 1) == 0 && to_turn > breadth;
        across == 0 || along == 0 || along == side - 1 || is_divider
    });
    grid.set(if is_upright { Position::new(6, 1) } else { Position::new(1, 6) }, Cell::Runner);
    grid.set(Position::new(1, 1), Cell::Fire);
    grid
}

/// A depth-first maze of `side` cells each way with one door, in the middle of a field.
fn maze(side: usize, field: usize) -> Grid {
    let (mut dice, mut is_open) = (Dice::new(9), vec![vec![false; side]; side]);
    let start = (side / 2) | 1;
    let mut path = vec![(start, start)];
    while let Some(&(row, col)) = path.last() {
        is_open[row][col] = true;
        let around = [
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        let is_new = |&(row, col): &(usize, usize)| row < side && col < side && !is_open[row][col];
        let ways: Vec<_> = around.into_iter().filter(is_new).collect();
        if ways.is_empty() {
            path.pop();
        } else {
            let next = ways[dice.below(ways.len())];
            is_open[row.midpoint(next.0)][col.midpoint(next.1)] = true;
            path.push(next);
        }
    }
    is_open[0][1] = true;
    let margin = (field - side) / 2;
    walls(field, field, Position::new(margin + start, margin + start), |row, col| {
        let row = is_open.get(row.wrapping_sub(margin));
        row.and_then(|row| row.get(col.wrapping_sub(margin))) == Some(&false)
    })
}

#[test]
fn fields_and_rubble_stay_in_the_bits() {
    let mut dice = Dice::new(10);
    for percent in [0, 15, 30] {
        let mut grid = walls(SIDE, SIDE, MIDDLE, |_, _| dice.below(100) < percent);
        grid.set(Position::new(20, 150), Cell::Fire);
        let Trail { search, minutes, bit_cost, queue_steps } = trail(&grid);
        assert_eq!((search, queue_steps), (Search::Blocks, 0), "{percent}%");
        assert!(minutes > 200 && bit_cost < 2.0, "{percent}%: {minutes} minutes cost {bit_cost}");
    }
}

#[test]
fn a_small_maze_in_a_field_stays_in_the_bits() {
    assert_eq!(trail(&maze(21, SIDE)).search, Search::Blocks);
}

#[test]
fn fires_all_around_settle_the_race_near_the_runner() {
    let is_fire = |at: Position| at.row.is_multiple_of(9) && at.col.is_multiple_of(9);
    let grid =
        Grid::drawn(SIDE, SIDE, MIDDLE, |at| if is_fire(at) { Cell::Fire } else { Cell::Floor });
    let Trail { search, minutes, bit_cost, .. } = trail(&grid);
    assert_eq!((search, minutes), (Search::Blocks, 0));
    assert!(bit_cost < 0.2, "{bit_cost}");
}

#[test]
fn a_maze_is_soon_handed_to_the_queue() {
    let Trail { search, minutes, bit_cost, .. } = trail(&maze(SIDE, SIDE));
    assert_eq!(search, Search::Flat);
    assert!(minutes > 1000 && bit_cost < 0.3, "{minutes} minutes, {bit_cost}");
}

#[test]
fn a_corridor_of_any_breadth_is_soon_handed_over_and_mostly_leapt() {
    for breadth in [1, 2, 3, 7, 20] {
        for is_upright in [false, true] {
            let Trail { search, minutes, bit_cost, queue_steps } =
                trail(&corridor(breadth, is_upright));
            assert_eq!(search, Search::Flat, "{breadth}");
            assert!(bit_cost < 0.4, "{breadth}: {bit_cost}");
            assert!(5 * queue_steps < minutes, "{breadth}: {queue_steps} of {minutes}");
        }
    }
}

#[test]
fn on_a_small_grid_only_a_wide_front_starts_the_bits() {
    let mut shaft = walls(100, 5, Position::new(5, 2), |row, col| row == 0 || col % 4 == 0);
    shaft.set(Position::new(1, 1), Cell::Fire);
    for narrow in [shaft, maze(21, 21)] {
        let Trail { search, bit_cost, .. } = trail(&narrow);
        assert!(search == Search::Flat && bit_cost == 0.0, "{narrow}");
    }
    let Trail { search, queue_steps, .. } = trail(&Grid::new(40, 40, Position::new(20, 20)));
    assert_eq!((search, queue_steps), (Search::Blocks, 4));
}

#[test]
fn the_queue_stops_when_no_exit_is_left() {
    let mut grid = maze(SIDE, SIDE);
    grid.set(Position::new(1, 1), Cell::Fire);
    let Trail { search, minutes, queue_steps, .. } = trail(&grid);
    assert_eq!((search, minutes), (Search::Flat, 0));
    assert!(queue_steps < 600, "{queue_steps}");
}
