//! Which search a shape ends in, and after how much work. A wrong hand-over fails with no clock.

use super::*;
use crate::{Cell, Grid};

const SIDE: usize = 401;

/// Holds the bits to `most_cost` for each byte of the grid, and the queue to `most_steps` minutes
/// that it does not leap over. Returns the escape time.
#[track_caller]
fn assert_ends_in(grid: &Grid, search: Search, most_cost: f64, most_steps: u32) -> Option<u32> {
    let rows: Rows = grid.to_string().lines().map(Vec::from).collect();
    let (mut solver, mut account) = (Solver::new(), Account::new(&grid.view()));
    let (outcome, last) = solver.take_turns(&grid.view(), &mut account);
    let (cost, steps) = (account.spent as f64 / grid.view().len() as f64, solver.flat.steps);
    assert_eq!((outcome.time(), last), (naive::play(&rows).escape_time, search));
    assert!(cost <= most_cost && steps <= most_steps, "cost {cost}, {steps} steps");
    outcome.time()
}

/// A square with the runner in the middle.
fn square(side: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> Grid {
    let cell = |at: Position| if is_wall(at.row, at.col) { Cell::Wall } else { Cell::Floor };
    Grid::drawn(side, side, Position::new(side / 2, side / 2), cell)
}

fn with(mut grid: Grid, cells: &[(usize, usize, Cell)]) -> Grid {
    for &(row, col, cell) in cells {
        grid.set(Position::new(row, col), cell);
    }
    grid
}

/// Rings of wall out to `reach` in a field, with their gaps on either side by turns.
fn rings(reach: usize, side: usize) -> Grid {
    let middle = side / 2;
    square(side, |row, col| {
        let ring = row.abs_diff(middle).max(col.abs_diff(middle));
        let is_gap = row == middle && (col > middle) == (ring % 4 == 1);
        ring <= reach && ring % 2 == 1 && !is_gap
    })
}

#[test]
fn fields_rubble_and_a_comb_stay_in_the_bits() {
    let mut dice = Dice::new(10);
    for (side, search) in [(SIDE, Search::Blocks), (101, Search::Board)] {
        for percent in [1, 15, 30, 38] {
            let grid = with(square(side, |_, _| dice.below(100) < percent), &[(5, 9, Cell::Fire)]);
            assert!(assert_ends_in(&grid, search, 3.0, 0) > Some(side as u32 / 2), "{percent}%");
        }
    }
    let comb = square(SIDE, |row, col| row == 0 || col % 400 == 0 || row > 1 && col % 2 == 0);
    assert_ends_in(&with(comb, &[(1, 1, Cell::Runner)]), Search::Blocks, 3.0, 0);
}

#[test]
fn a_maze_goes_to_the_queue_and_comes_back_if_it_opens_on_a_field() {
    assert!(assert_ends_in(&rings(SIDE, SIDE), Search::Flat, 0.1, 40_000) > Some(1000));
    assert!(assert_ends_in(&rings(99, 99), Search::Flat, 0.6, 3000) > Some(1000));
    assert_ends_in(&rings(10, SIDE), Search::Blocks, 3.0, 300);
}

#[test]
fn fires_all_around_settle_the_race_near_the_runner() {
    let cell = |at: Position| [Cell::Floor, Cell::Fire][usize::from(at.row % 9 + at.col % 9 == 0)];
    let grid = Grid::drawn(SIDE, SIDE, Position::new(200, 200), cell);
    assert_eq!(assert_ends_in(&grid, Search::Blocks, 0.2, 0), None);
}

#[test]
fn a_winding_corridor_of_any_breadth_is_soon_handed_over_and_mostly_leapt() {
    for (pitch, is_upright) in [2, 3, 4, 8, 21].into_iter().flat_map(|n| [(n, false), (n, true)]) {
        let last = (SIDE - 1) / pitch * pitch;
        let grid = square(last + 1, |row, col| {
            let (across, along) = if is_upright { (col, row) } else { (row, col) };
            let to_turn = if (across / pitch).is_multiple_of(2) { along } else { last - along };
            across == 0 || along % last == 0 || across % pitch == 0 && to_turn >= pitch
        });
        let (row, col) = if is_upright { (6, 1) } else { (1, 6) };
        let grid = with(grid, &[(row, col, Cell::Runner), (1, 1, Cell::Fire)]);
        let most_steps = (last * (last / pitch - 1) / 4) as u32;
        assert!(assert_ends_in(&grid, Search::Flat, 0.4, most_steps) > Some(3 * most_steps));
    }
}

#[test]
fn a_thin_grid_starts_in_the_queue() {
    let cell = |at: Position| if at.row == 0 || at.col % 4 == 0 { Cell::Wall } else { Cell::Floor };
    let shaft = with(Grid::drawn(100, 5, Position::new(5, 2), cell), &[(1, 1, Cell::Fire)]);
    assert_eq!(assert_ends_in(&shaft, Search::Flat, 0.0, 20), Some(95));
}

#[test]
fn both_searches_stop_when_no_exit_is_left() {
    let burnt_door = [(0, 1, Cell::Floor), (0, 2, Cell::Fire), (0, 3, Cell::Wall)];
    let maze = with(rings(SIDE, 403), &[(201, 402, Cell::Wall)]);
    assert_eq!(assert_ends_in(&with(maze, &burnt_door), Search::Flat, 0.1, 600), None);
    let room = || square(1501, |row, col| row % 1500 == 0 || col % 1500 == 0);
    for grid in [room(), with(room(), &burnt_door)] {
        assert_eq!(assert_ends_in(&grid, Search::Blocks, 0.1, 0), None);
    }
}
