//! `firemaze gen`

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use firemaze_batch::Pool;
use firemaze_cases::{Generator, TestCase};
use firemaze_core::MAX_CELLS;

use crate::{
    args, finder,
    generated::{cases_for, write_cases},
    messages::{self, count, shown},
    output::{self, Output},
    progress::Progress,
};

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

fn write_suite(args: &args::Gen, folder: &Path, pool: &Pool) -> Result<()> {
    let write = |file: firemaze_cases::TestFile| {
        let path = folder.join(&file.name);
        output::create_folder(path.parent().unwrap_or(folder))?;
        for (extension, text) in
            [("in", TestCase::input_file as fn(&[_], _) -> _), ("ans", TestCase::answer_file)]
        {
            let mut output =
                Output::create(Some(&path.with_extension(extension)))?.warn_if_replacing();
            output
                .write_all(&text(&file.cases, args.format))
                .with_context(|| format!("cannot write into {}", shown(folder)))?;
            output.finish()?;
        }
        Ok::<(), anyhow::Error>(())
    };
    let mut files = 0;
    let flow = pool.map_in_order(firemaze_cases::suite(args.format, args.seed), write, |written| {
        files += 1;
        written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    flow.break_value().map_or(Ok(()), Err)?;
    messages::plain(format_args!(
        "wrote {} with answers to {}",
        count(files, "test"),
        shown(folder)
    ));
    let others = (finder::find(folder)?.tests.len() as u64).saturating_sub(files);
    if others > 0 {
        messages::warning(format_args!(
            "{} also holds {}",
            shown(folder),
            count(others, "older test")
        ));
    }
    Ok(())
}
