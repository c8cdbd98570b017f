//! Tests every engine and search, at every SIMD level, against the naive simulator.

mod choice;
mod naive;
mod runs;
mod shapes;

use shapes::*;

use super::*;
use crate::{Position, Reader};

/// One solver for each SIMD level. They are reused, so state left over from an earlier grid would
/// show.
struct Checker(Vec<Solver>);

impl Checker {
    fn new() -> Self {
        let in_parallel: Join = |left, right| {
            std::thread::scope(|scope| {
                scope.spawn(left);
                right();
            });
        };
        let solver = |level| Solver::new().with_simd(level).with_join(in_parallel);
        Self(SimdLevel::available().into_iter().map(solver).collect())
    }

    fn check(&mut self, rows: &Rows, line_end: &str) -> Option<u32> {
        let expected = naive::simulate(rows);
        let mut text = format!("{} {}{line_end}", rows.len(), rows[0].len()).into_bytes();
        for row in rows {
            text.extend(row.iter().chain(line_end.as_bytes()));
        }
        // What follows a grid must not leak into it.
        text.extend(b"1 200\nJ".iter().chain(b".F".iter().cycle().take(199)));
        let mut routes = Vec::new();
        for solver in &mut self.0 {
            let mut reader = Reader::new(&text, None).unwrap().with_simd(solver.simd);
            let grid = reader.next_case().unwrap().unwrap().grid;
            check_escape_times(solver, &grid, expected.escape_time);
            let times = solver.fire_times(grid);
            let is_wrong = |at: &Position| times.at(*at) != expected.fire_times[at.row][at.col];
            assert_eq!(grid.places().find(is_wrong), None, "fire times\n{grid:?}");
            for minutes in [0, 1, 3, 20] {
                check_early_fire_times(solver, grid, minutes, &expected);
            }
            routes.push(solver.route(grid).map(<[Step]>::to_vec));
            check_route(routes.last().unwrap().as_deref(), grid, &expected);
        }
        assert!(routes.iter().all(|route| *route == routes[0]));
        expected.escape_time
    }
}

fn check_early_fire_times(solver: &mut Solver, grid: GridView, minutes: u32, race: &naive::Race) {
    let (times, start) = (solver.early_fire_times(grid, minutes), grid.runner());
    for at in grid.places() {
        let (found, right) = (times.at(at), race.fire_times[at.row][at.col]);
        let is_near = at.row.abs_diff(start.row) + at.col.abs_diff(start.col) <= minutes as usize;
        let must_be_exact = is_near && right.is_some_and(|time| time <= minutes);
        let is_later = right.is_some_and(|right| found.is_none_or(|time| time > right));
        assert!(found == right || is_later && !must_be_exact, "{at:?} in {minutes}\n{grid:?}");
    }
}

fn check_escape_times(solver: &mut Solver, grid: &GridView, expected: Option<u32>) {
    let level = solver.simd;
    for &engine in Engine::ALL {
        solver.engine = engine;
        assert_eq!(solver.escape_time(*grid), expected, "{engine:?} at {level}\n{grid:?}");
    }
    let expected = expected.map_or(Outcome::Trapped, Outcome::Escapes);
    let outcome = solver.flat.start(grid, level).search(grid, level, None);
    assert_eq!(outcome, expected, "flat at {level}\n{grid:?}");
    if grid.is_on_border(grid.runner()) {
        return;
    }
    let mut unlimited = Budget::new(grid);
    unlimited.allowed = u64::MAX / 2;
    if Small::fits(grid) {
        let outcome = solver.small.search(grid, level, &mut unlimited);
        assert_eq!(outcome, expected, "small at {level}\n{grid:?}");
    }
    for more in [1000, 0] {
        solver.blocks.more_stripes = more;
        let outcome = solver.blocks.search(grid, level, solver.join, &mut unlimited);
        assert_eq!(outcome, expected, "blocks at {level}, {more} more stripes\n{grid:?}");
    }
}

fn check_route(route: Option<&[Step]>, grid: GridView, expected: &naive::Race) {
    assert_eq!(route.map(|steps| steps.len() as u32 + 1), expected.escape_time, "{grid:?}");
    let Some(steps) = route else { return };
    let mut place = grid.runner();
    for (minute, &step) in (1..).zip(steps) {
        place = grid.neighbour(place, step).unwrap();
        assert_eq!(grid.cell(place), crate::Cell::Floor, "{grid:?}");
        assert!(expected.fire_times[place.row][place.col].is_none_or(|fire| minute < fire));
    }
    assert!(grid.is_on_border(place), "{grid:?}");
}

#[test]
fn every_three_by_three_grid() {
    let mut checker = Checker::new();
    for (runner, code) in (0..9).flat_map(|runner| (0..3_usize.pow(8)).map(move |n| (runner, n))) {
        let mut cells: Vec<u8> = (0..8).map(|cell| b".#F"[code / 3_usize.pow(cell) % 3]).collect();
        cells.insert(runner, b'J');
        checker.check(&cells.chunks(3).map(<[u8]>::to_vec).collect(), "\n");
    }
}

#[test]
fn small_grids() {
    let (mut checker, mut random) = (Checker::new(), Random::new(1));
    let mut escapes = 0;
    for _ in 0..6000 {
        let (height, width) = (1 + random.below(20), 1 + random.below(20));
        let time = checker.check(&random.grid(height, width), random.line_end());
        escapes += usize::from(time > Some(2));
    }
    assert!((500..5500).contains(&escapes), "{escapes} escapes make a lopsided test");
}

#[test]
fn sides_around_word_and_block_sizes() {
    let (mut checker, mut random) = (Checker::new(), Random::new(2));
    let sides =
        [2, 8, 16, 32, 48, 64, 96, 128, 160, 192, 256].map(|side| [side - 1, side, side + 1]);
    for &height in sides.as_flattened() {
        for &width in sides.as_flattened() {
            checker.check(&random.grid(height, width), random.line_end());
        }
    }
}

#[test]
fn grids_large_enough_to_share_between_threads() {
    let (mut checker, mut random) = (Checker::new(), Random::new(3));
    for (height, width) in [(1100, 2100), (600, 4200)] {
        let fires = [(); 150].map(|()| (random.below(height / 2), random.below(width), b'F'));
        let rows = with(random.rubble(height, width), &fires);
        checker.check(&with(rows, &[(height * 2 / 3, random.below(width), b'J')]), "\n");
    }
}

#[test]
fn long_races_from_the_middle() {
    let (mut checker, mut random) = (Checker::new(), Random::new(8));
    let mut long_escapes = 0;
    for round in 0..60 {
        let side = if round < 4 { 700 } else { 60 };
        let (height, width) = (side + random.below(150), side + random.below(150));
        let rows = with(random.rubble(height, width), &[(height / 2, width / 2, b'J')]);
        long_escapes += usize::from(checker.check(&rows, random.line_end()) > Some(32));
    }
    assert!((15..55).contains(&long_escapes), "{long_escapes} make a lopsided test");
}

#[test]
fn the_last_exit_is_taken_by_the_runner_or_the_fire() {
    let mut checker = Checker::new();
    // A zigzag allows no leap. For some `door`, the queue BFS checks for unvisited exits just as
    // the runner stands on the last one.
    for (door, start) in (170..210).step_by(2).flat_map(|door| [(door, 0), (door, 1), (door, 2)]) {
        for lag in [-8, 8] {
            let zigzag = |cells: &[u8]| cells.repeat(120);
            let mut rows = vec![zigzag(b"####"), zigzag(b"#..."), zigzag(b"..#."), zigzag(b"####")];
            (rows[2][0], rows[1][479], rows[2][479]) = (b'#', b'#', b'#');
            let fire = (2 * door + 1_usize).wrapping_add_signed(lag);
            (rows[1][1 + start], rows[0][door + 1], rows[1][fire]) = (b'J', b'.', b'F');
            assert_eq!(checker.check(&rows, "\n").is_some(), lag > 0);
        }
    }
}

#[test]
fn winding_corridors_with_pillars_side_doors_and_fires() {
    let (mut checker, mut random) = (Checker::new(), Random::new(5));
    let mut long_escapes = 0;
    for round in 0..350 {
        let breadth = if round < 150 { 1 } else { 1 + random.below(6) };
        let turns = random.below(if round < 150 { 70 } else { 5 });
        let mut rows =
            winding(breadth, turns, 16 + random.below(if turns > 5 { 130 } else { 300 }));
        let (height, width) = (rows.len(), rows[0].len());
        for change in 0..random.below(breadth * breadth * 4) {
            let cell = if change < 3 { random.one_of(b"..#F") } else { b'#' };
            rows[1 + random.below(height - 1)][1 + random.below(width - 1)] = cell;
        }
        rows[1][1] = random.one_of(b".F");
        rows[1 + random.below(breadth)][2 + random.below(12)] = b'J';
        let time = checker.check(&rows, random.line_end());
        assert_eq!(checker.check(&transposed(&rows), random.line_end()), time);
        long_escapes += usize::from(time > Some(100));
    }
    assert!((50..300).contains(&long_escapes), "{long_escapes} make a lopsided test");
}

#[test]
fn a_fire_that_is_ignored_at_first_still_counts() {
    let mut checker = Checker::new();
    for (exit, lead) in (10..64).chain(126..131).flat_map(|exit| (0..5).map(move |n| (exit, n))) {
        // The runner comes along row 1, and the fire along the border.
        let (door, fire) = (200 + exit, 199 + 2 * exit + lead);
        let mut rows = drawn(5, 2000, |row, col| row > 1 || [col < door, col > door][row]);
        // Many fires behind a wall make the queue BFS try the near fires first.
        rows[3] = b"F.".repeat(1000);
        let rows = with(rows, &[(1, 0, b'#'), (1, 200, b'J'), (0, fire, b'F')]);
        assert_eq!(checker.check(&rows, "\n").is_some(), lead > 2);
    }
}

#[test]
fn a_long_chunk_computed_over_short_ones_keeps_their_visited_marks() {
    // For some `start`, the runner meets the fire in his corridor just as the frontier of the other
    // fire grows wide.
    for start in 8..24 {
        let rows = drawn(260, 260, |row, col| row != 1 && !(3..40).contains(&row) || col == 259);
        let rows = with(rows, &[(0, 3, b'.'), (1, 2, b'F'), (1, start, b'J'), (20, 130, b'F')]);
        assert_eq!(Checker::new().check(&rows, "\n"), None);
    }
}
