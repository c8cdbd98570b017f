//! The standard workloads. Each stresses a different part of the solver.

use std::{
    fs::{self, File},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result};
use firemaze_batch::Pool;
use firemaze_cases::{Generator, Shape, TestCase};
use firemaze_core::{Cell, Grid, Position, Solver};

use crate::{args, generated};

pub struct Workload {
    pub name: &'static str,
    cases: Cases,
}

enum Cases {
    Random(Shape, RangeInclusive<usize>),
    /// Rubble, with a blank line before each case.
    Spaced(RangeInclusive<usize>),
    /// The same grid again and again.
    Drawn(fn() -> Grid),
    /// A single case as large as the file.
    Giant,
}

const fn random(name: &'static str, shape: Shape, sides: RangeInclusive<usize>) -> Workload {
    Workload { name, cases: Cases::Random(shape, sides) }
}

pub static STANDARD: [Workload; 13] = [
    random("tiny", Shape::Rubble, 1..=12),
    Workload { name: "spaced", cases: Cases::Spaced(1..=12) },
    random("small", Shape::Rubble, 20..=100),
    random("medium", Shape::Rubble, 100..=300),
    random("open", Shape::Open, 1000..=1000),
    random("rubble", Shape::Rubble, 1000..=1000),
    random("many-fires", Shape::ManyFires, 1000..=1000),
    random("rooms", Shape::Rooms, 1000..=1000),
    random("maze", Shape::Maze, 999..=999),
    random("snake", Shape::Snake, 999..=999),
    Workload { name: "hall", cases: Cases::Drawn(hall) },
    Workload { name: "strip", cases: Cases::Drawn(strip) },
    Workload { name: "giant", cases: Cases::Giant },
];

impl Workload {
    pub fn write(&self, args: &args::Bench, path: &Path) -> Result<()> {
        let format = args.format.unwrap_or_default();
        let mut generator = Generator::new(format, args.seed);
        generator.shape = Shape::Rubble;
        let count_with = |generator: &mut Generator, sides: &RangeInclusive<usize>| {
            (generator.rows, generator.cols) = (Some(sides.clone()), Some(sides.clone()));
            generated::cases_for(generator, args.size.0).max(1)
        };
        let written = match &self.cases {
            Cases::Random(shape, sides) => {
                generator.shape = *shape;
                let count = count_with(&mut generator, sides);
                File::create(path).and_then(|mut file| {
                    generated::write_cases(&generator, count, &Pool::new(None), &mut file, |_| ())
                })
            }
            Cases::Spaced(sides) => {
                let (count, mut text) = (count_with(&mut generator, sides), Vec::new());
                format.write_case_count(count, &mut text);
                for case in (0..count).map(|index| generator.case(index)) {
                    text.push(b'\n');
                    format.write_case(case.grid.view(), case.deadline, &mut text);
                }
                fs::write(path, text)
            }
            Cases::Drawn(draw) => {
                let case = TestCase::new(draw(), None);
                let count = (args.size.0 as usize).div_ceil(case.cells());
                fs::write(path, TestCase::input_file(&vec![case; count.max(1)], format))
            }
            Cases::Giant => {
                let side = args.size.0.isqrt().clamp(1, 1 << 15) as usize;
                fs::write(path, TestCase::input_file(&[long_race(&generator, side)], format))
            }
        };
        written.context("cannot write a temporary file")
    }
}

/// A winding corridor three cells wide.
fn hall() -> Grid {
    chase(997, 1000, |row, col| row % 4 == 0 && if row % 8 == 0 { col > 3 } else { col < 996 })
}

/// Five columns, with a pillar now and then.
fn strip() -> Grid {
    chase(200_000, 5, |row, col| row % 7 == 6 && col == 1 + row % 3)
}

/// A grid with a wall around it. The fire starts in the top left corner, the runner starts near it,
/// and the only exit is at the bottom right.
fn chase(rows: usize, cols: usize, is_wall: fn(usize, usize) -> bool) -> Grid {
    let mut grid = Grid::new(rows, cols, Position::new(3, 3));
    for place in grid.view().places() {
        if grid.view().is_on_border(place) || is_wall(place.row, place.col) {
            grid.set(place, Cell::Wall);
        }
    }
    grid.set(Position::new(1, 1), Cell::Fire);
    grid.set(Position::new(rows - 1, cols - 2), Cell::Floor);
    grid
}

/// A square case with a long escape. A case that ends at once would only time the reading.
fn long_race(generator: &Generator, side: usize) -> TestCase {
    const TRIES: u64 = 16;
    let mut generator = generator.sized(side..=side, side..=side);
    generator.wall_density = Some(0.25);
    let mut solver = Solver::new();
    let is_long = |case: &TestCase| solver.escape_time(&case.grid) > Some(side as u32 / 3);
    let long = (0..TRIES).map(|index| generator.case(index)).find(is_long);
    long.unwrap_or_else(|| generator.case(TRIES))
}

#[cfg(test)]
mod tests {
    use firemaze_core::Format;

    use super::*;

    #[test]
    fn the_runner_goes_the_whole_way_through_a_hall_and_a_strip() {
        for grid in [hall(), strip()] {
            assert!(Solver::new().escape_time(&grid) > Some(190_000));
        }
    }

    #[test]
    fn the_giant_workload_is_a_long_race_with_any_seed() {
        for seed in 0..20 {
            let mut generator = Generator::new(Format::Uva, seed);
            generator.shape = Shape::Rubble;
            assert!(long_race(&generator, 150).answer() > Some(50), "seed {seed}");
        }
    }
}
