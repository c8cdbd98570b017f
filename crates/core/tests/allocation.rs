//! A warm solver allocates nothing.

use firemaze_core::{Cell, Grid, Position, Solver};

/// Walls on the four straight lines out leave the runner no dash, so the grid is really searched.
fn field(side: usize) -> Grid {
    let middle = side / 2;
    let mut grid = Grid::new(side, side, Position::new(middle, middle));
    for (row, col) in [(0, middle), (middle, 0), (side - 1, middle), (middle, side - 1)] {
        grid.set(Position::new(row, col), Cell::Wall);
    }
    grid.set(Position::new(0, 0), Cell::Fire);
    grid
}

#[test]
fn a_warm_solver_allocates_nothing() {
    let (grids, mut solver) = ([5, 60, 700].map(field), Solver::new());
    // The flat search needs a byte per cell, so it is the tiles that take this much less.
    let cold = allocation_counter::measure(|| assert_eq!(solver.escape_time(&grids[2]), Some(351)));
    assert!((1..700 * 700).contains(&cold.bytes_total), "{cold:?}");

    let mut solve_all = || {
        for grid in &grids {
            assert!(solver.escape_time(grid).is_some() && solver.route(grid).is_some());
            assert_eq!(solver.fire_times(grid).at(Position::new(1, 1)), Some(2));
        }
    };
    assert!(allocation_counter::measure(&mut solve_all).count_total > 0);
    assert_eq!(allocation_counter::measure(solve_all).count_total, 0);
}
