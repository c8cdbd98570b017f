//! A solver that has already solved a grid allocates nothing to solve it again, in any search.

use allocation_counter::measure;
use firemaze_core::{Cell, Engine, Grid, Position, Reader, Solver};

/// An open grid with the nearest exits walled up and a fire in a corner, so the fire is simulated.
fn open_grid(side: usize) -> Grid {
    let middle = side / 2;
    let mut grid = Grid::new(side, side, Position::new(middle, middle));
    for (row, col) in [(0, middle), (middle, 0), (side - 1, middle), (middle, side - 1)] {
        grid.set(Position::new(row, col), Cell::Wall);
    }
    grid.set(Position::new(0, 0), Cell::Fire);
    grid
}

/// A corridor that winds up and down. The bitset BFS hands it over to the queue BFS, which leaps.
fn corridor() -> Grid {
    Grid::drawn(201, 201, Position::new(1, 1), |Position { row, col }| {
        let is_turn = col > 0 && row == if col % 4 == 0 { 1 } else { 199 };
        let is_lane = col % 2 == 1 && row % 200 > 0;
        if is_turn || is_lane { Cell::Floor } else { Cell::Wall }
    })
}

fn assert_only_the_first_run_allocates(mut run: impl FnMut()) {
    assert!(measure(&mut run).count_total > 0);
    assert_eq!(measure(run).count_total, 0);
}

#[test]
fn the_bitset_bfs_takes_less_than_a_byte_for_each_cell() {
    let (grid, mut solver) = (open_grid(700), Solver::new());
    let cold = measure(|| assert_eq!(solver.escape_time(&grid), Some(351)));
    assert!((1..700 * 700).contains(&cold.bytes_total), "{cold:?}");
}

#[test]
fn a_warm_solver_allocates_nothing() {
    let (grids, corridor) = ([5, 60, 700].map(open_grid), corridor());
    for &engine in Engine::ALL {
        let mut solver = Solver::new().with_engine(engine);
        assert_only_the_first_run_allocates(|| {
            for grid in &grids {
                assert!(solver.escape_time(grid).is_some() && solver.route(grid).is_some());
                assert_eq!(solver.fire_times(grid).at(Position::new(1, 1)), Some(2));
            }
            assert_eq!(solver.escape_time(&corridor), Some(20000));
        });
    }
}

#[test]
fn stripes_of_a_giant_grid_are_reused() {
    let (grid, mut solver) = (open_grid(2100), Solver::new());
    assert_only_the_first_run_allocates(|| assert_eq!(solver.escape_time(&grid), Some(1051)));
}

#[test]
fn lanes_allocate_nothing() {
    let text = format!("100\n{}", "3 3\n#.#\n#J#\n#F#\n".repeat(100));
    let (mut reader, mut solver) = (Reader::new(text.as_bytes(), None).unwrap(), Solver::new());
    let run = measure(|| assert_eq!(solver.answer_run(&mut reader)[..50], [Some(2); 50]));
    assert_eq!(run.count_total, 0);
}

#[test]
fn fires_that_cannot_matter_are_not_queued() {
    let with_fires = |is_fire: fn(Position) -> bool| {
        let cell = |at| if is_fire(at) { Cell::Fire } else { Cell::Floor };
        Grid::drawn(1000, 1000, Position::new(500, 500), cell)
    };
    let (all_around, far_and_solid) =
        (with_fires(|at| at.col % 2 == 1), with_fires(|at| at.col < 250));
    for (grid, time) in [(all_around, None), (far_and_solid, Some(500))] {
        let mut solver = Solver::new().with_engine(Engine::Flat);
        let cold = measure(|| assert_eq!(solver.escape_time(&grid), time));
        assert!(cold.bytes_max < 2 * 1000 * 1000, "{cold:?}");
    }
}
