//! `firemaze gen`

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use firemaze_batch::Pool;
use firemaze_core::MAX_CELLS;
use firemaze_stress::{Generator, TestCase};

use crate::{
    args, inputs,
    messages::{self, count, shown},
    output::{self, Output},
    progress::Progress,
};

/// The text that a thread makes at a time.
const TASK_BYTES: u64 = 1 << 19;

pub fn run(args: &args::Gen) -> Result<u8> {
    let pool = Pool::new(args.threads.jobs);
    if let Some(folder) = &args.suite {
        return write_suite(args, folder, &pool).map(|()| 0);
    }
    let longest = [&args.rows, &args.cols].map(|sides| sides.as_ref().map_or(1, |it| *it.end()));
    ensure!(
        longest[0].saturating_mul(longest[1]) <= MAX_CELLS,
        "a grid may have at most 2^30 cells"
    );
    let mut generator = Generator::new(args.format, args.seed);
    generator.shape = args.shape;
    (generator.rows, generator.cols) = (args.rows.clone(), args.cols.clone());
    (generator.wall_density, generator.fire_density) = (args.wall_density, args.fire_density);

    let usual = if args.format.has_case_count() { 100 } else { 1 };
    let cases = args.size.map_or(args.cases.unwrap_or(usual), |size| cases_for(&generator, size.0));
    if let Some(most) = args.format.max_cases().filter(|&most| cases > most) {
        messages::note(format_args!("the judge allows only {} in a file", count(most, "case")));
    }
    let mut output = Output::create(args.output.as_deref())?;
    let is_on_terminal = matches!(output, Output::Stdout) && io::stdout().is_terminal();
    let progress = Progress::steps(cases).hidden_if(is_on_terminal);
    let report = |done| progress.show(done, format!("{done}/{cases} cases"));
    write_cases(&generator, cases, &pool, &mut output, report)
        .context("cannot write the output")?;
    output.finish().map(|()| 0)
}

fn case_len(generator: &Generator, index: u64) -> u64 {
    let (rows, cols) = generator.size(index);
    let deadline = if generator.format.has_deadline() { 4 } else { 0 };
    (rows * (cols + 1)) as u64 + u64::from(rows.ilog10() + cols.ilog10() + 4 + deadline)
}

/// The number of cases that first reaches `bytes`. The count opens the file, so it is needed early.
pub fn cases_for(generator: &Generator, bytes: u64) -> u64 {
    const EXACT_CASES: u64 = 1 << 22;
    let (mut cases, mut len) = (0, 0);
    while len < bytes && cases < EXACT_CASES {
        len += case_len(generator, cases);
        cases += 1;
    }
    // So many cases give their mean size closely enough for the rest.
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
    let mut opening = Vec::new();
    generator.format.write_case_count(cases, &mut opening);
    output.write_all(&opening)?;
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

fn write_suite(args: &args::Gen, folder: &Path, pool: &Pool) -> Result<()> {
    let write = |file: firemaze_stress::TestFile| {
        let path = folder.join(&file.name);
        output::create_folder(path.parent().unwrap_or(folder))?;
        output::write_file(
            &path.with_extension("in"),
            &TestCase::input_file(&file.cases, args.format),
        )?;
        output::write_file(
            &path.with_extension("ans"),
            &TestCase::answer_file(&file.cases, args.format),
        )
    };
    let mut files = 0;
    let flow =
        pool.map_in_order(firemaze_stress::suite(args.format, args.seed), write, |written| {
            files += 1;
            written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
    flow.break_value().map_or(Ok(()), Err)?;
    messages::plain(format_args!(
        "wrote {} with answers to {}",
        count(files, "test"),
        shown(folder)
    ));
    let others = (inputs::expand(&[folder.to_owned()])?.len() as u64).saturating_sub(files);
    if others > 0 {
        messages::warning(format_args!(
            "{} also holds {}",
            shown(folder),
            count(others, "older test")
        ));
    }
    Ok(())
}
