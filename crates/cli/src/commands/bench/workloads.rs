//! The standard shapes. Each strains a different part of the solver.

use std::{
    fs::{self, File},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result};
use firemaze_batch::Pool;
use firemaze_cases::{Generator, Shape, TestCase};
use firemaze_core::Solver;

use crate::{args, generated};

pub struct Workload {
    pub name: &'static str,
    shape: Shape,
    /// `None` for a single case as large as the file.
    sides: Option<RangeInclusive<usize>>,
}

const fn workload(name: &'static str, shape: Shape, sides: RangeInclusive<usize>) -> Workload {
    Workload { name, shape, sides: Some(sides) }
}

pub static STANDARD: [Workload; 9] = [
    workload("tiny", Shape::Rubble, 1..=12),
    workload("small", Shape::Rubble, 20..=100),
    workload("open", Shape::Open, 1000..=1000),
    workload("rubble", Shape::Rubble, 1000..=1000),
    workload("many-fires", Shape::ManyFires, 1000..=1000),
    workload("rooms", Shape::Rooms, 1000..=1000),
    workload("maze", Shape::Maze, 999..=999),
    workload("snake", Shape::Snake, 999..=999),
    Workload { name: "giant", shape: Shape::Rubble, sides: None },
];

impl Workload {
    pub fn write(&self, args: &args::Bench, path: &Path) -> Result<()> {
        let format = args.format.unwrap_or_default();
        let mut generator = Generator::new(format, args.seed);
        generator.shape = self.shape;
        let written = if let Some(sides) = &self.sides {
            (generator.rows, generator.cols) = (Some(sides.clone()), Some(sides.clone()));
            let cases = generated::cases_for(&generator, args.size.0).max(1);
            File::create(path).and_then(|mut file| {
                generated::write_cases(&generator, cases, &Pool::new(None), &mut file, |_| ())
            })
        } else {
            let side = args.size.0.isqrt().clamp(1, 1 << 15) as usize;
            fs::write(path, TestCase::input_file(&[long_race(generator, side)], format))
        };
        written.context("cannot write a temporary file")
    }
}

/// A square case in which the runner goes far. One that ends at once would time only the reading.
fn long_race(mut generator: Generator, side: usize) -> TestCase {
    const TRIES: u64 = 16;
    (generator.rows, generator.cols) = (Some(side..=side), Some(side..=side));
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
    fn the_giant_workload_is_a_long_race_with_any_seed() {
        for seed in 0..20 {
            let mut generator = Generator::new(Format::Uva, seed);
            generator.shape = Shape::Rubble;
            assert!(long_race(generator, 150).answer() > Some(50), "seed {seed}");
        }
    }
}
