//! Writes a generated file of any size, on all threads.

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use firemaze_batch::Pool;
use firemaze_cases::Generator;

/// The bytes of text that a thread generates at a time.
const TASK_BYTES: u64 = 1 << 19;

fn case_len(generator: &Generator, index: u64) -> u64 {
    let (rows, cols) = generator.size(index);
    let deadline = if generator.format.has_deadline() { 4 } else { 0 };
    (rows * (cols + 1)) as u64 + u64::from(rows.ilog10() + cols.ilog10() + 4 + deadline)
}

/// How many cases it takes to fill `bytes`. The file starts with this count, so it is needed before
/// any case is generated.
pub fn cases_for(generator: &Generator, bytes: u64) -> u64 {
    const EXACT_CASES: u64 = 1 << 22;
    let (mut cases, mut len) = (0, 0);
    while len < bytes && cases < EXACT_CASES {
        len += case_len(generator, cases);
        cases += 1;
    }
    // After so many cases, their mean size is accurate enough to estimate the rest.
    if len < bytes {
        (u128::from(bytes) * u128::from(cases) / u128::from(len)) as u64
    } else {
        cases
    }
}

pub fn write_cases(
    generator: &Generator,
    cases: u64,
    pool: &Pool,
    output: &mut impl Write,
    progress: impl Fn(u64),
) -> io::Result<()> {
    const SAMPLE: u64 = 1000;
    let mean_len = (0..SAMPLE).map(|index| case_len(generator, index)).sum::<u64>() / SAMPLE;
    let per_task = (TASK_BYTES / mean_len).max(1);
    let mut count_line = Vec::new();
    generator.format.write_case_count(cases, &mut count_line);
    output.write_all(&count_line)?;
    let make = |first: u64| {
        let (end, mut text) = (cases.min(first.saturating_add(per_task)), Vec::new());
        for case in (first..end).map(|index| generator.case(index)) {
            generator.format.write_case(case.grid.view(), case.deadline, &mut text);
        }
        (end, text)
    };
    let flow = pool.map_in_order((0..cases).step_by(per_task as usize), make, |(done, text)| {
        progress(done);
        output.write_all(&text).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    flow.break_value().map_or(Ok(()), Err)
}
