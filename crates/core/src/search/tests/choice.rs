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

/// Rings of wall out to `reach` in a field, with their gaps on either side by turns.
fn rings(reach: usize, side: usize) -> Grid {
    let middle = side / 2;
    walls(side, side, Position::new(middle, middle), |row, col| {
        let ring = row.abs_diff(middle).max(col.abs_diff(middle));
        let is_gap = row == middle && (col > middle) == (ring % 4 == 1);
        ring <= reach && ring % 2 == 1 && !is_gap
    })
}

#[test]
fn fields_and_rubble_stay_in_the_bits() {
    let mut dice = Dice::new(10);
    for percent in [1, 15, 30, 38] {
        let mut grid = walls(SIDE, SIDE, MIDDLE, |_, _| dice.below(100) < percent);
        grid.set(Position::new(20, 150), Cell::Fire);
        let Trail { search, minutes, bit_cost, queue_steps } = trail(&grid);
        assert_eq!((search, queue_steps), (Search::Blocks, 0), "{percent}%");
        assert!(
            minutes > 200 && (0.1..3.0).contains(&bit_cost),
            "{percent}%: {minutes} minutes cost {bit_cost}"
        );
    }
}

#[test]
fn a_small_maze_in_a_field_and_a_comb_stay_in_the_bits() {
    let comb = walls(1500, 401, Position::new(1, 1), |row, col| {
        row == 0 || col % 400 == 0 || row > 1 && col % 2 == 0
    });
    for grid in [rings(10, SIDE), comb] {
        assert_eq!(trail(&grid).search, Search::Blocks);
    }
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
    let Trail { search, minutes, bit_cost, .. } = trail(&rings(SIDE, SIDE));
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
            assert!(4 * queue_steps < minutes, "{breadth}: {queue_steps} of {minutes}");
        }
    }
}

#[test]
fn on_a_small_grid_only_a_wide_front_starts_the_bits() {
    let mut shaft = walls(100, 5, Position::new(5, 2), |row, col| row == 0 || col % 4 == 0);
    shaft.set(Position::new(1, 1), Cell::Fire);
    for narrow in [shaft, rings(21, 21)] {
        let Trail { search, bit_cost, .. } = trail(&narrow);
        assert!(search == Search::Flat && bit_cost == 0.0, "{narrow}");
    }
    let Trail { search, queue_steps, .. } = trail(&Grid::new(40, 40, Position::new(20, 20)));
    assert_eq!((search, queue_steps), (Search::Blocks, 4));
}

#[test]
fn both_searches_stop_when_there_is_no_exit() {
    let mut burnt_door = fenced(&rings(SIDE, SIDE));
    burnt_door.set(Position::new(0, 1), Cell::Floor);
    burnt_door.set(Position::new(0, 2), Cell::Fire);
    let Trail { search, minutes, queue_steps, .. } = trail(&burnt_door);
    assert!((search, minutes) == (Search::Flat, 0) && queue_steps < 600, "{queue_steps}");
    let Trail { search, bit_cost, .. } = trail(&fenced(&Grid::new(900, 900, Position::new(1, 1))));
    assert!(search == Search::Blocks && bit_cost < 0.1, "{bit_cost}");
}

fn fenced(grid: &Grid) -> Grid {
    let grid = grid.view();
    let cell = |at| if grid.is_on_border(at) { Cell::Wall } else { grid.cell(at) };
    Grid::drawn(grid.rows, grid.cols, grid.runner(), cell)
}
