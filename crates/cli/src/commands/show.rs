//! `firemaze show`

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
    path::Path,
};

use anyhow::{Context, Result};
use firemaze_batch::{Batch, Job};
use firemaze_core::{Case, FireTimes, Format, GridView, Position, Solver};
use serde::{Serialize, Serializer};

use crate::{
    args, diagnostics,
    inputs::Source,
    messages::count,
    output::{self, Json},
    picture::{Scene, svg, terminal},
    progress::Progress,
};

pub fn run(args: &args::Show) -> Result<u8> {
    let source = Source::new(&args.file);
    if let Some(path) = &args.svg {
        output::refuse_to_overwrite(path, [&source])?;
    }
    if args.raw {
        let text = find_case(args, &source, one_case_file)?;
        return output::write_file(Path::new("-"), &text).map(|()| 0);
    }
    let (format, grid, deadline) =
        find_case(args, &source, |case, format| (format, case.grid.to_grid(), case.deadline))?;
    let mut solver = Solver::new();
    if args.json {
        return print_json(args, format, grid.view(), deadline, &mut solver).map(|()| 0);
    }
    let scene = Scene::new(grid.view(), deadline, format, args.minute, &mut solver);
    let title = format!("{source}, case {}", args.case);
    match &args.svg {
        Some(path) => output::write_file(path, svg::draw(&scene, &title)?.as_bytes())?,
        None => output::report(format_args!(
            "{title}\n{}\n{}",
            scene.caption(),
            terminal::draw(&scene, None).trim_end()
        ))?,
    }
    Ok(0)
}

#[derive(Serialize)]
struct Report<'a> {
    format: &'static str,
    case: u64,
    rows: usize,
    cols: usize,
    deadline: Option<u64>,
    /// The escape time, if there is one within the deadline.
    answer: Option<u32>,
    /// The row and column of the start, counted from 0.
    start: [usize; 2],
    /// The moves up to a border cell, even if they miss the deadline.
    route: Option<String>,
    fire_times: Rows<'a>,
}

/// The fire times. They are serialised row by row, since as text they are far larger than the grid.
struct Rows<'a>(GridView<'a>, FireTimes<'a>);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |row| {
            (0..self.0.cols()).map(|col| self.1.at(Position::new(row, col))).collect::<Vec<_>>()
        };
        serializer.collect_seq((0..self.0.rows()).map(row))
    }
}

fn print_json(
    args: &args::Show,
    format: Format,
    grid: GridView,
    deadline: Option<u64>,
    solver: &mut Solver,
) -> Result<()> {
    let route: Option<String> =
        solver.route(grid).map(|steps| steps.iter().map(|step| step.letter()).collect());
    let time = route.as_ref().map(|moves| moves.len() as u32 + 1);
    let report = Report {
        format: format.name(),
        case: args.case.get(),
        rows: grid.rows(),
        cols: grid.cols(),
        deadline,
        answer: time.filter(|&time| deadline.is_none_or(|last| u64::from(time) <= last)),
        start: [grid.runner().row, grid.runner().col],
        route,
        fire_times: Rows(grid, solver.fire_times(grid)),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let written =
        serde_json::to_writer(&mut out, &Json::new(true, report)).map_err(io::Error::from);
    written
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush())
        .context("cannot write the output")
}

fn one_case_file(case: &Case, format: Format) -> Vec<u8> {
    let mut text = Vec::new();
    format.write_case_count(1, &mut text);
    format.write_case(case.grid, case.deadline, &mut text);
    text
}

/// A job that does nothing. The batch still counts the cases.
struct Skip;

impl Job for Skip {
    type Output = ();

    fn case(&self, _: &Case<'_>, _: Format, _: &mut Solver, (): &mut ()) {}
}

/// Finds the wanted case. It borrows from its part of the file, so `keep` copies what is needed.
fn find_case<T>(args: &args::Show, source: &Source, keep: fn(&Case, Format) -> T) -> Result<T> {
    let (wanted, mut found) = (args.case.get(), None);
    let progress = Progress::bytes(source.len);
    let input = source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    let summary = Batch::new(args.reading.options()).run(input, &Skip, |part, ()| {
        let mut reader = part.reader();
        // At a bad case this stops, and the run reports it.
        while wanted < part.first_case() + part.cases()
            && let Some(Ok(case)) = reader.next_case()
        {
            if case.number == wanted {
                found = Some(keep(&case, part.format()));
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    });
    let summary = summary.map_err(|error| diagnostics::error_in(source, error))?;
    let warn = if found.is_some() { diagnostics::warn_so_far } else { diagnostics::warn };
    warn(source, &summary);
    let missing =
        || format!("there is no case {wanted}: {source} has {}", count(summary.cases, "case"));
    found.with_context(missing)
}
