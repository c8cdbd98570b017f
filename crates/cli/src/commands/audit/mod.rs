//! `firemaze audit`

mod fill;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use firemaze_batch::Batch;
use firemaze_judge::Audit;
use report::Report;

use crate::{
    args, diagnostics,
    exit::FOUND,
    finder,
    inputs::{self, Source},
    output,
    progress::Progress,
};

/// Files up to this size count as equal, and so stay in the order given.
const SMALL_FILE: u64 = 4096;

pub fn run(args: &args::Audit) -> Result<u8> {
    // `--fill` leaves its folder empty if nothing survives.
    let is_empty = |path: &&PathBuf| path.read_dir().is_ok_and(|mut it| it.next().is_none());
    let paths: Vec<_> = args.inputs.iter().filter(|path| !is_empty(path)).cloned().collect();
    let mut sources = finder::expand(if paths.is_empty() { &args.inputs } else { &paths })?;
    sources.sort_by_key(|source| source.len.unwrap_or(0).max(SMALL_FILE));
    let audit = audit(args, &sources)?;
    let survivors = audit.mistakes().filter(|(_, catch)| catch.is_none());
    let survivors: Vec<_> = survivors.map(|(mistake, _)| mistake).collect();
    let written = match &args.fill {
        Some(folder) => fill::write_tests(folder, audit.format.unwrap_or_default(), &survivors)?,
        None => Vec::new(),
    };
    let is_ok = survivors.is_empty() || args.fill.is_some();
    if args.json {
        output::report_json(is_ok, Report::new(&audit, &sources, &written))?;
    } else {
        output::report(report::describe(&audit, &sources, &written)?)?;
    }
    Ok(if is_ok { 0 } else { FOUND })
}

fn audit(args: &args::Audit, sources: &[Source]) -> Result<Audit> {
    let batch = Batch::new(args.reading.options());
    let progress = Progress::bytes(inputs::total_len(sources));
    let mut audit = Audit::default();
    for source in sources {
        let input =
            source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
        let summary =
            audit.add(&batch, input).map_err(|error| diagnostics::error_in(source, error))?;
        diagnostics::warn(source, &summary);
        let (format, first) = (summary.format, audit.format.unwrap_or_default());
        ensure!(
            format == first,
            "{source} is in {format} format, but {} is in {first}",
            sources[0]
        );
    }
    Ok(audit)
}
