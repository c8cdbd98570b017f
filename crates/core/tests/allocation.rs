//! A warm solver allocates nothing.

use firemaze_core::{Cell, Grid, Position, Solver};

#[test]
fn a_warm_solver_allocates_nothing() {
    let grids = [5, 60, 700].map(|side| {
        let mut grid = Grid::new(side, side, Position::new(side / 2, side / 2));
        grid.set(Position::new(0, 0), Cell::Fire);
        grid
    });
    let mut solver = Solver::new();
    let mut solve_all = || {
        for grid in &grids {
            assert!(solver.escape_time(grid).is_some() && solver.route(grid).is_some());
            assert_eq!(solver.fire_times(grid).at(Position::new(1, 1)), Some(2));
        }
    };
    assert!(allocation_counter::measure(&mut solve_all).count_total > 0);
    assert_eq!(allocation_counter::measure(solve_all).count_total, 0);
}
