//! The standard shapes. Each strains a different part of the solver.

use std::{fs::File, ops::RangeInclusive, path::Path};

use anyhow::{Context, Result};
use firemaze_batch::Pool;
use firemaze_stress::{Generator, Shape};

use crate::{args, commands::generate};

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
        let mut generator = Generator::new(args.format.unwrap_or_default(), args.seed);
        let giant_side = args.size.0.isqrt().clamp(1, 1 << 15) as usize;
        generator.shape = self.shape;
        generator.rows = self.sides.clone().or(Some(giant_side..=giant_side));
        generator.cols.clone_from(&generator.rows);
        generator.wall_density = self.sides.is_none().then_some(0.25);
        let cases = if self.sides.is_some() {
            generate::cases_for(&generator, args.size.0).max(1)
        } else {
            1
        };
        let write = |mut file| {
            generate::write_cases(&generator, cases, &Pool::new(None), &mut file, |_| ())
        };
        File::create(path).and_then(write).context("cannot write a temporary file")
    }
}
