//! `firemaze solve`

use std::{
    collections::HashMap,
    io::{self, IsTerminal, Seek, Write},
    ops::ControlFlow,
    path::Path,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use firemaze_batch::{Batch, Error, Solved};

use crate::{
    args, diagnostics,
    exit::TROUBLE,
    finder,
    inputs::{self, Source},
    messages::{self, count, shown},
    output::{self, Output},
    progress::Progress,
};

/// Smaller files are solved side by side, larger ones one at a time by all threads.
const SMALL_FILE: u64 = 4 << 20;

pub fn run(args: &args::Solve) -> Result<u8> {
    let started = Instant::now();
    let sources = finder::expand(&args.inputs)?;
    check_targets(args, &sources)?;
    let mut options = args.reading.options();
    (options.engine, options.keep_going) = (args.engine, args.keep_going);
    (options.simd, options.all_cases) = (args.simd.unwrap_or_default(), args.all);
    let mut output = Output::create(args.output.as_deref())?;
    let answers_on_terminal =
        matches!(output, Output::Stdout) && args.out_dir.is_none() && io::stdout().is_terminal();
    let progress = Progress::bytes(inputs::total_len(&sources)).hidden_if(answers_on_terminal);
    let run = Run { args, batch: Batch::new(options), progress };

    let mut totals = Totals::default();
    let is_small = |source: &Source| source.len.is_some_and(|len| len < SMALL_FILE);
    for group in sources.chunk_by(|a, b| is_small(a) && is_small(b)) {
        match group {
            [source] => totals.add(source, run.solve(source, &mut output))?,
            _ => run.solve_side_by_side(group, &mut output, &mut totals)?,
        }
    }
    drop(run.progress);
    // The end of the process frees the solvers' buffers faster than we could.
    std::mem::forget(run.batch);
    if totals.failed_files == 0 {
        output.finish()?;
    }
    if args.stats {
        totals.report(started);
    }
    Ok(if totals.failed_files > 0 || totals.errors > 0 { TROUBLE } else { 0 })
}

fn check_targets(args: &args::Solve, sources: &[Source]) -> Result<()> {
    if let Some(path) = &args.output {
        output::refuse_to_overwrite(path, sources)?;
    }
    let Some(folder) = &args.out_dir else { return Ok(()) };
    // An input is lost only if an answer file has its path, so one look-up for each is enough.
    let by_name: HashMap<_, _> =
        sources.iter().filter_map(|it| Some((it.path.canonicalize().ok()?, it))).collect();
    let stdin = sources.iter().find(|it| it.is_stdin());
    let mut taken = HashMap::new();
    for source in sources {
        let target = folder.join(source.answer_name());
        let same_path = target.canonicalize().ok().and_then(|name| by_name.get(&name).copied());
        output::refuse_to_overwrite(&target, same_path.into_iter().chain(stdin))?;
        if let Some(other) = taken.insert(target.clone(), source) {
            bail!("{other} and {source} would both be answered in {}", shown(&target));
        }
    }
    Ok(())
}

struct Run<'a> {
    args: &'a args::Solve,
    batch: Batch,
    progress: Progress,
}

/// A bad file stops only itself. A failure of the shared output stops everything.
enum Failure {
    File(anyhow::Error),
    Output(anyhow::Error),
}

impl Run<'_> {
    fn solve(&self, source: &Source, shared: impl Write) -> Result<Solved, Failure> {
        let input = source.open(self.args.reading.no_mmap).map_err(Failure::File)?;
        let input = input.with_progress(|bytes| self.progress.advance(bytes));
        let Some(folder) = &self.args.out_dir else {
            return self.batch.solve(input, shared).map_err(|error| match error {
                Error::Output(_) => Failure::Output(error.into()),
                _ => Failure::File(diagnostics::error_in(source, error)),
            });
        };
        let to_own_file = |target: &Path| {
            output::create_folder(target.parent().unwrap_or(folder))?;
            let mut output = Output::create(Some(target))?.warn_if_replacing();
            let solved = self.batch.solve(input, &mut output);
            let solved = solved.map_err(|error| diagnostics::error_in(source, error))?;
            output.finish().map(|()| solved)
        };
        to_own_file(&folder.join(source.answer_name())).map_err(Failure::File)
    }

    fn solve_side_by_side(
        &self,
        sources: &[Source],
        output: &mut Output,
        totals: &mut Totals,
    ) -> Result<()> {
        let solve = |source| {
            // A small archive can hold a great many cases.
            let mut answers = tempfile::spooled_tempfile(SMALL_FILE as usize);
            (source, self.solve(source, &mut answers), answers)
        };
        let flow =
            self.batch.pool().map_in_order(sources, solve, |(source, solved, mut answers)| {
                let copied = answers.rewind().and_then(|()| io::copy(&mut answers, output));
                let done = copied
                    .context("cannot write the output")
                    .and_then(|_| totals.add(source, solved));
                done.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
        flow.break_value().map_or(Ok(()), Err)
    }
}

#[derive(Default)]
struct Totals {
    cases: u64,
    escapes: u64,
    bytes: u64,
    errors: u64,
    failed_files: u64,
}

impl Totals {
    fn add(&mut self, source: &Source, result: Result<Solved, Failure>) -> Result<()> {
        match result {
            Ok(Solved { summary, escapes, .. }) => {
                diagnostics::warn(source, &summary);
                self.cases += summary.cases;
                self.escapes += escapes;
                self.bytes += summary.bytes;
                self.errors += summary.error_count;
            }
            Err(Failure::File(error)) => {
                messages::error(&error);
                self.failed_files += 1;
            }
            Err(Failure::Output(error)) => return Err(error),
        }
        Ok(())
    }

    fn report(&self, started: Instant) {
        let seconds = started.elapsed().as_secs_f64();
        messages::plain(format_args!(
            "{}, {}, {} in {seconds:.3} s: {:.0} MB/s, {:.0} cases/s",
            count(self.cases, "case"),
            count(self.escapes, "escape"),
            ByteSize(self.bytes).display().si(),
            self.bytes as f64 / 1e6 / seconds,
            self.cases as f64 / seconds,
        ));
    }
}
