//! The reader, each search and the pipeline, timed apart.

use std::{hint::black_box, io, ops::RangeInclusive};

use criterion::{Criterion, Throughput};
use firemaze_batch::{Batch, Input, Options};
use firemaze_cases::{Generator, Shape, TestCase};
use firemaze_core::{Engine, Format, Reader, Solver};

/// Searches are private, so each is reached through the grids that it is chosen for.
const WORKLOADS: [(&str, Shape, RangeInclusive<usize>, u64); 6] = [
    ("lanes", Shape::Rubble, 3..=12, 50_000),
    ("blocks-small", Shape::Rubble, 20..=100, 1000),
    ("blocks-large", Shape::Rubble, 1000..=1000, 8),
    ("blocks-near-fires", Shape::ManyFires, 1000..=1000, 8),
    ("flat", Shape::Maze, 999..=999, 8),
    ("flat-leaps", Shape::Snake, 999..=999, 8),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (name, shape, sides, count) in WORKLOADS {
        let mut generator = Generator::new(Format::Uva, 1);
        (generator.shape, generator.rows, generator.cols) =
            (shape, Some(sides.clone()), Some(sides));
        let cases: Vec<TestCase> = (0..count).map(|index| generator.case(index)).collect();
        let text = TestCase::input_file(&cases, Format::Uva);
        let checksum = cases.iter().filter_map(TestCase::answer).sum::<u32>();

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        group.bench_function("read", |bencher| {
            bencher.iter(|| sum_over(&text, |case| Some(case.grid.rows() as u32)));
        });
        for &engine in Engine::ALL {
            let mut solver = Solver::new().with_engine(engine);
            group.bench_function(format!("read+{}", engine.name()), |bencher| {
                bencher.iter(|| {
                    assert_eq!(sum_over(&text, |case| solver.escape_time(case.grid)), checksum);
                });
            });
        }
        let batch = Batch::new(Options::default());
        group.bench_function("pipeline", |bencher| {
            bencher.iter(|| batch.solve(Input::from_reader(text.as_slice()), io::sink()).unwrap());
        });
    }
    criterion.final_summary();
}

fn sum_over(text: &[u8], mut value: impl FnMut(&firemaze_core::Case) -> Option<u32>) -> u32 {
    let (mut reader, mut sum) = (Reader::new(black_box(text), None).unwrap(), 0);
    while let Some(case) = reader.next_case() {
        sum += value(&case.unwrap()).unwrap_or(0);
    }
    sum
}
