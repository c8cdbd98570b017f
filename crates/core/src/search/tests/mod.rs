//! Every engine and search, at every SIMD level, against the naive simulator.

mod choice;
mod naive;
mod runs;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use super::*;
use crate::{Position, Reader};

type Rows = Vec<Vec<u8>>;

/// Holds one solver per level, so that each also has to cope with what the last grid left behind.
struct Examiner(Vec<Solver>);

impl Examiner {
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

    fn examine(&mut self, rows: &Rows, line_end: &str) -> Option<u32> {
        let expected = naive::play(rows);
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
            check_fire_times(solver, grid, &expected);
            routes.push(solver.route(grid).map(<[Step]>::to_vec));
            check_route(routes.last().unwrap().as_deref(), grid, &expected);
        }
        assert!(routes.iter().all(|route| *route == routes[0]));
        expected.escape_time
    }
}

fn check_escape_times(solver: &mut Solver, grid: &GridView, expected: Option<u32>) {
    let level = solver.simd;
    for &engine in Engine::ALL {
        solver.engine = engine;
        assert_eq!(solver.escape_time(*grid), expected, "{engine:?} at {level}\n{grid:?}");
    }
    let expected = expected.map_or(Outcome::Trapped, Outcome::Escapes);
    let outcome = solver.flat.start(grid).race(grid, level, None);
    assert_eq!(outcome, expected, "flat at {level}\n{grid:?}");
    if grid.is_on_border(grid.runner()) {
        return;
    }
    if Board::fits(grid) {
        let outcome = solver.board.race(grid, level, &mut Account::endless());
        assert_eq!(outcome, expected, "board at {level}\n{grid:?}");
    }
    // The first cuts a slab for every band.
    for side in [1, solver.blocks.slab_side] {
        solver.blocks.slab_side = side;
        let outcome = solver.blocks.race(grid, level, solver.join, &mut Account::endless());
        assert_eq!(outcome, expected, "blocks at {level}, slabs of {side}\n{grid:?}");
    }
}

fn check_fire_times(solver: &mut Solver, grid: GridView, expected: &naive::Race) {
    let times = solver.fire_times(grid);
    for (row, expected) in expected.fire_times.iter().enumerate() {
        let actual = (0..grid.cols).map(|col| times.at(Position::new(row, col)));
        assert!(actual.eq(expected.iter().copied()), "fire in row {row}\n{grid:?}");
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

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    /// Rubble, often fenced so that the race runs long.
    fn grid(&mut self, height: usize, width: usize) -> Rows {
        let (walls, fence) = ([0, 10, 25, 38][self.below(4)], [0, 90, 99][self.below(3)]);
        let mut rows = vec![vec![b'.'; width]; height];
        for (row, col) in (0..height).flat_map(|row| (0..width).map(move |col| (row, col))) {
            let is_border = row == 0 || col == 0 || row == height - 1 || col == width - 1;
            if self.below(100) < if is_border { fence } else { walls } {
                rows[row][col] = b'#';
            }
        }
        for _ in 0..[0, 1, 1, 2, 3, 6, 40][self.below(7)] {
            rows[self.below(height)][self.below(width)] = b'F';
        }
        rows[self.below(height)][self.below(width)] = b'J';
        rows
    }

    fn line_end(&mut self) -> &'static str {
        ["\n", "\n", "\r\n", " \n"][self.below(4)]
    }
}

#[test]
fn every_three_by_three_grid() {
    let mut examiner = Examiner::new();
    for (runner, code) in (0..9).flat_map(|runner| (0..3_usize.pow(8)).map(move |n| (runner, n))) {
        let mut cells: Vec<u8> = (0..8).map(|cell| b".#F"[code / 3_usize.pow(cell) % 3]).collect();
        cells.insert(runner, b'J');
        examiner.examine(&cells.chunks(3).map(<[u8]>::to_vec).collect(), "\n");
    }
}

#[test]
fn small_grids() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(1));
    let mut escapes = 0;
    for _ in 0..6000 {
        let (height, width) = (1 + dice.below(20), 1 + dice.below(20));
        let time = examiner.examine(&dice.grid(height, width), dice.line_end());
        escapes += usize::from(time > Some(2));
    }
    assert!((500..5500).contains(&escapes), "{escapes} escapes make a lopsided test");
}

#[test]
fn sides_around_word_and_block_sizes() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(2));
    let sides =
        [2, 8, 16, 32, 48, 64, 96, 128, 160, 192, 256].map(|side| [side - 1, side, side + 1]);
    for &height in sides.as_flattened() {
        for &width in sides.as_flattened() {
            examiner.examine(&dice.grid(height, width), dice.line_end());
        }
    }
}

#[test]
fn grids_large_enough_to_share_between_threads() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(3));
    for _ in 0..2 {
        let mut rows = dice.grid(1100, 1950);
        for _ in 0..150 {
            let cell = &mut rows[dice.below(500)][dice.below(1950)];
            *cell = if *cell == b'J' { b'J' } else { b'F' };
        }
        examiner.examine(&rows, "\n");
    }
}

#[test]
fn long_races_from_the_middle() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(8));
    let mut long_escapes = 0;
    for round in 0..60 {
        let side = if round < 4 { 700 } else { 60 };
        let (height, width) = (side + dice.below(150), side + dice.below(150));
        let mut rows = dice.grid(height, width);
        rows.iter_mut().flatten().filter(|cell| **cell == b'J').for_each(|cell| *cell = b'.');
        rows[height / 2 + dice.below(2)][width / 2] = b'J';
        long_escapes += usize::from(examiner.examine(&rows, dice.line_end()) > Some(32));
    }
    assert!((15..55).contains(&long_escapes), "{long_escapes} make a lopsided test");
}

#[test]
fn the_last_exit_is_taken_by_the_runner_or_the_fire() {
    let mut examiner = Examiner::new();
    // A zigzag allows no leap. For some door, the queue looks for exits just as he stands on it.
    for (door, start) in (170..210).step_by(2).flat_map(|door| [(door, 0), (door, 1), (door, 2)]) {
        for lag in [-8, 8] {
            let zigzag = |cells: &[u8]| cells.repeat(120);
            let mut rows = vec![zigzag(b"####"), zigzag(b"#..."), zigzag(b"..#."), zigzag(b"####")];
            (rows[2][0], rows[1][479], rows[2][479]) = (b'#', b'#', b'#');
            let fire = (2 * door + 1_usize).wrapping_add_signed(lag);
            (rows[1][1 + start], rows[0][door + 1], rows[1][fire]) = (b'J', b'.', b'F');
            assert_eq!(examiner.examine(&rows, "\n").is_some(), lag > 0);
        }
    }
}

#[test]
fn winding_corridors_with_side_rooms() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(4));
    for _ in 0..150 {
        let (height, width) = (5 + 2 * dice.below(70), 5 + dice.below(140));
        let mut rows = vec![vec![b'#'; width]; height];
        for row in (1..height - 1).step_by(2) {
            rows[row][1..width - 1].fill(b'.');
            rows[row + 1][if row % 4 == 1 { width - 2 } else { 1 }] = b'.';
        }
        for _ in 0..dice.below(4) {
            rows[1 + dice.below(height - 2)][1 + dice.below(width - 2)] = b"..#F"[dice.below(4)];
        }
        rows[1][1] = b".F"[dice.below(2)];
        rows[1][2 + dice.below(width - 3)] = b'J';
        let turned = (0..width).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
        assert_eq!(examiner.examine(&rows, "\n"), examiner.examine(&turned, dice.line_end()));
    }
}

#[test]
fn halls_and_strips_with_pillars() {
    let (mut examiner, mut dice) = (Examiner::new(), Dice::new(5));
    let mut long_escapes = 0;
    for _ in 0..200 {
        let (breadth, turns) = (1 + dice.below(6), dice.below(5));
        let (height, width) = ((turns + 1) * (breadth + 1) + 1, 20 + dice.below(300));
        let mut rows = vec![vec![b'#'; width]; height];
        for row in 1..height - 1 {
            let turn = [1..1 + breadth, width - 1 - breadth..width - 1];
            let is_wall = row % (breadth + 1) == 0;
            let open = if is_wall { turn[row / (breadth + 1) % 2].clone() } else { 1..width - 1 };
            rows[row][open].fill(b'.');
        }
        for _ in 0..dice.below(breadth * breadth * 4) {
            rows[1 + dice.below(height - 2)][1 + dice.below(width - 2)] = b'#';
        }
        for _ in 0..dice.below(3) / 2 {
            rows[1 + dice.below(height - 2)][1 + dice.below(width - 2)] = b'F';
        }
        rows[height - 1 - dice.below(2)][[1, width - 2, width - 1][dice.below(3)]] = b'.';
        rows[1][1] = b".F"[dice.below(2)];
        rows[1 + dice.below(breadth)][2 + dice.below(12)] = b'J';
        let turned = (0..width).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
        let time = examiner.examine(&rows, dice.line_end());
        assert_eq!(examiner.examine(&turned, dice.line_end()), time);
        long_escapes += usize::from(time > Some(100));
    }
    assert!((20..180).contains(&long_escapes), "{long_escapes} make a lopsided test");
}

#[test]
fn a_fire_too_far_to_be_lit_at_first_still_counts() {
    let mut examiner = Examiner::new();
    for (exit, fire) in (20..64).flat_map(|exit| (-2..=2).map(move |lead| (exit, 2 * exit + lead)))
    {
        let mut rows = vec![vec![b'#'; 400], vec![b'.'; 400], vec![b'#'; 400]];
        (rows[1][0], rows[1][200]) = (b'#', b'J');
        (rows[0][200 + exit as usize], rows[1][200 + fire as usize]) = (b'.', b'F');
        assert_eq!(examiner.examine(&rows, "\n").is_some(), fire > 2 * exit);
    }
}
