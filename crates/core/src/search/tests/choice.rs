//! Tests which search solves each shape, and with how much work. Work is counted and not timed, so
//! a wrong handover fails on any machine.

use super::*;

const SIDE: usize = 401;

/// Asserts that `search` finds the answer. The bitset BFS may spend `max_cost` for each byte of the
/// grid. The queue BFS may simulate `max_steps` minutes, not counting leaps. Returns the escape
/// time.
#[track_caller]
fn assert_solved_by(rows: &Rows, search: Search, max_cost: f64, max_steps: u32) -> Option<u32> {
    let grid: crate::Grid = str::from_utf8(&rows.join(&b'\n')).unwrap().parse().unwrap();
    let (mut solver, mut budget) = (Solver::new(), Budget::new(&grid.view()));
    let (outcome, last) = solver.search_auto(&grid.view(), &mut budget);
    let (cost, steps) = (budget.spent as f64 / grid.view().len() as f64, solver.flat.steps);
    let time = naive::simulate(rows).escape_time;
    assert_eq!((outcome, last), (time.map_or(Outcome::Trapped, Outcome::Escapes), search));
    assert!(cost <= max_cost && steps <= max_steps, "cost {cost}, {steps} steps");
    time
}

/// A square with the runner in the middle.
fn square(side: usize, is_wall: impl FnMut(usize, usize) -> bool) -> Rows {
    with(drawn(side, side, is_wall), &[(side / 2, side / 2, b'J')])
}

/// Open floor with rings of wall out to `radius`. Their gaps alternate between left and right.
fn rings(radius: usize, side: usize) -> Rows {
    let middle = side / 2;
    square(side, |row, col| {
        let ring = row.abs_diff(middle).max(col.abs_diff(middle));
        let is_gap = row == middle && (col > middle) == (ring % 4 == 1);
        ring <= radius && ring % 2 == 1 && !is_gap
    })
}

#[test]
fn open_floor_rubble_and_a_comb_stay_in_the_bitset_bfs() {
    let mut random = Random::new(10);
    for (side, search) in [(SIDE, Search::Blocks), (101, Search::Small)] {
        for percent in [2, 15, 30, 38] {
            let rows = with(square(side, |_, _| random.below(100) < percent), &[(5, 9, b'F')]);
            assert!(assert_solved_by(&rows, search, 3.0, 0) > Some(side as u32 / 2), "{percent}%");
        }
    }
    let comb = drawn(SIDE, SIDE, |row, col| row == 0 || col % 400 == 0 || row > 1 && col % 2 == 0);
    assert_solved_by(&with(comb, &[(1, 1, b'J')]), Search::Blocks, 3.0, 0);
}

#[test]
fn a_straight_escape_needs_no_search_unless_the_fire_may_reach_its_exit() {
    let open = |fire| with(drawn(SIDE, SIDE, |_, _| false), &[(100, 200, b'J'), (0, fire, b'F')]);
    assert_eq!(assert_solved_by(&open(99), Search::Straight, 0.0, 0), Some(101));
    assert_eq!(assert_solved_by(&open(100), Search::Blocks, 3.0, 0), Some(201));
}

#[test]
fn a_maze_goes_to_the_queue_and_comes_back_if_it_leads_to_open_floor() {
    assert!(assert_solved_by(&rings(SIDE, SIDE), Search::Flat, 0.1, 40_000) > Some(1000));
    assert!(assert_solved_by(&rings(99, 99), Search::Flat, 0.6, 3000) > Some(1000));
    assert!(assert_solved_by(&rings(31, 31), Search::Small, 0.0, 0) > Some(200));
    assert_solved_by(&rings(10, SIDE), Search::Blocks, 3.0, 300);
}

#[test]
fn open_floor_that_the_bitset_bfs_has_crossed_causes_no_retry() {
    let mut rows = with(winding(1, 199, SIDE), &[(1, 200, b'J')]);
    rows[2..100].iter_mut().for_each(|row| row[1..SIDE - 1].fill(b'.'));
    assert!(assert_solved_by(&rows, Search::Flat, 1.0, 2500) > Some(50_000));
}

#[test]
fn many_fires_go_to_the_bitset_bfs_on_open_floor_and_round_a_closed_maze() {
    let fires: Vec<_> = (0..45 * 45).map(|fire| (fire / 45 * 9, fire % 45 * 9, b'F')).collect();
    let rows = with(square(SIDE, |_, _| false), &fires);
    assert_eq!(assert_solved_by(&rows, Search::Blocks, 0.2, 0), None);
    let mut rows = with(rings(13, SIDE), &[(200, 213, b'#')]);
    rows[215..].iter_mut().for_each(|row| row[1..].copy_from_slice(&b"F.".repeat(200)));
    assert_eq!(assert_solved_by(&rows, Search::Blocks, 1.0, 0), None);
}

#[test]
fn a_winding_corridor_of_any_breadth_is_soon_handed_over_and_mostly_leapt() {
    for breadth in [1, 2, 3, 7, 20] {
        let turns = SIDE / (breadth + 1);
        let rows = with(winding(breadth, turns, SIDE), &[(1, 6, b'J'), (1, 1, b'F')]);
        let max_steps = (SIDE * turns / 4) as u32;
        for rows in [transposed(&rows), rows] {
            assert!(assert_solved_by(&rows, Search::Flat, 0.4, max_steps) > Some(3 * max_steps));
        }
    }
}

#[test]
fn a_thin_grid_starts_in_the_queue_even_beside_fires_that_cannot_spread() {
    let mut rows = with(vec![b"#...#F".to_vec(); 400], &[(5, 2, b'J'), (1, 1, b'F')]);
    rows[0].fill(b'#');
    assert_eq!(assert_solved_by(&rows, Search::Flat, 0.0, 20), Some(395));
}

#[test]
fn both_searches_stop_when_no_exit_is_left() {
    let burnt_door = [(0, 1, b'.'), (0, 2, b'F'), (0, 3, b'#')];
    let maze = with(rings(SIDE, 403), &[(201, 402, b'#')]);
    assert_eq!(assert_solved_by(&with(maze, &burnt_door), Search::Flat, 0.1, 600), None);
    let room = || square(1501, |row, col| row % 1500 == 0 || col % 1500 == 0);
    for rows in [room(), with(room(), &burnt_door)] {
        assert_eq!(assert_solved_by(&rows, Search::Blocks, 0.1, 0), None);
    }
}
