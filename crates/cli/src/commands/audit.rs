//! `firemaze audit`

use std::{borrow::Cow, fmt::Write};

use anyhow::{Result, ensure};
use console::style;
use firemaze_batch::Batch;
use firemaze_core::Format;
use firemaze_judge::{Audit, Catch, Spread};
use serde::Serialize;

use crate::{
    args,
    exit::FOUND,
    finder,
    inputs::{self, Source},
    messages::count,
    output,
    progress::Progress,
    remarks,
};

pub fn run(args: &args::Audit) -> Result<u8> {
    let sources = finder::expand(&args.inputs)?;
    let (batch, progress) =
        (Batch::new(args.reading.options()), Progress::bytes(inputs::total_len(&sources)));
    let mut audit = Audit::default();
    for source in &sources {
        let input =
            source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
        let summary = audit.add(&batch, input).map_err(|error| remarks::about(source, error))?;
        remarks::mention(source, &summary);
        let (format, first) = (summary.format, audit.format.unwrap_or_default());
        ensure!(
            format == first,
            "{source} is in {format} format, but the files before it are in {first}"
        );
    }
    drop(progress);
    let catches_all = audit.mistakes().all(|(_, catch)| catch.is_some());
    if args.json {
        output::report_json(catches_all, Report::new(&audit, &sources))?;
    } else {
        output::report(describe(&audit, &sources)?)?;
    }
    Ok(if catches_all { 0 } else { FOUND })
}

fn describe(audit: &Audit, sources: &[Source]) -> Result<String> {
    let (cases, files) = (count(audit.cases, "case"), count(sources.len() as u64, "file"));
    let mut text = format!("{cases} in {files} ({})\n\n", audit.format.unwrap_or_default());
    for (mistake, catch) in audit.mistakes() {
        let summary = mistake.summary();
        match catch {
            Some(Catch { file, case, .. }) => {
                writeln!(text, "caught    {summary}: {}, case {case}", sources[file])?;
            }
            None => writeln!(text, "{}  {summary}", style("SURVIVES").red().bold())?,
        }
    }
    for (title, spread) in [("longer side", &audit.sides), ("answer", &audit.answers)] {
        writeln!(text, "\n{title} (at most {})", spread.largest())?;
        for (least, greatest, cases) in spread.classes() {
            let class = match least {
                0 => "no escape".to_owned(),
                1 => "1".to_owned(),
                _ => format!("{least}-{greatest}"),
            };
            let percent = 100.0 * cases as f64 / audit.cases as f64;
            writeln!(text, "{class:>15} {cases:>9} {percent:>4.0}%")?;
        }
    }
    writeln!(text, "\nAnswers alone cannot show:\n  {}", Audit::NOT_JUDGED.join("\n  "))?;
    let caught = audit.mistakes().filter(|(_, catch)| catch.is_some()).count();
    write!(text, "\n{caught} of {} mistakes are caught", audit.mistakes().count())?;
    Ok(text)
}

#[derive(Serialize)]
struct Report<'a> {
    format: Option<&'static str>,
    cases: u64,
    mistakes: Vec<Mistake<'a>>,
    not_judged: &'static [&'static str],
    longer_sides: Vec<Class>,
    answers: Vec<Class>,
}

#[derive(Serialize)]
struct Mistake<'a> {
    name: &'static str,
    summary: &'static str,
    caught_by: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: Cow<'a, str>,
    case: u64,
}

#[derive(Serialize)]
struct Class {
    min: u64,
    max: u64,
    cases: u64,
}

impl<'a> Report<'a> {
    fn new(audit: &Audit, sources: &'a [Source]) -> Self {
        let place =
            |it: Catch| Place { file: sources[it.file].path.to_string_lossy(), case: it.case };
        let mistakes = audit.mistakes().map(|(it, catch)| Mistake {
            name: it.name(),
            summary: it.summary(),
            caught_by: catch.map(place),
        });
        let classes = |spread: &Spread| {
            spread.classes().map(|(min, max, cases)| Class { min, max, cases }).collect()
        };
        Self {
            format: audit.format.map(Format::name),
            cases: audit.cases,
            mistakes: mistakes.collect(),
            not_judged: Audit::NOT_JUDGED,
            longer_sides: classes(&audit.sides),
            answers: classes(&audit.answers),
        }
    }
}
