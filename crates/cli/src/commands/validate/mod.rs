//! `firemaze validate`

mod flaws;

use std::{io::Write, ops::ControlFlow};

use anyhow::{Result, ensure};
use firemaze_batch::{Batch, Error, Job, Part, Summary};
use firemaze_core::{Case, Format, ReadError, Reader, Solver};
use serde_json::{Value, json};

use super::{KATTIS_ACCEPTED, KATTIS_REJECTED};
use crate::{
    FOUND, TROUBLE, args,
    inputs::{self, Source},
    messages::{self, count},
    output::{self, Output},
    progress::Progress,
};

/// How many problems are listed for a file. The rest are counted.
const LISTED: usize = 20;

pub fn run(args: &args::Validate) -> Result<u8> {
    let sources = inputs::expand(&args.inputs)?;
    if let Some(path) = &args.output {
        ensure!(sources.len() == 1, "--fix takes one input");
        ensure!(!inputs::is_dash(path), "--fix writes a file; standard output holds the report");
        output::refuse_to_overwrite(path, &sources)?;
    }
    let mut options = args.reading.options();
    options.keep_going = true;
    let (batch, progress) = (Batch::new(options), Progress::bytes(inputs::total_len(&sources)));
    let (mut reports, mut is_valid, mut has_trouble) = (Vec::new(), true, false);
    for source in &sources {
        match validate(args, source, &batch, &progress) {
            Ok(problems) => {
                is_valid &= problems.count == 0;
                reports.push((source, problems));
            }
            Err(error) => {
                messages::error(&error);
                has_trouble = true;
            }
        }
    }
    drop(progress);
    if args.json {
        let files: Vec<Value> =
            reports.iter().map(|(source, problems)| problems.to_json(source)).collect();
        output::report_json(is_valid && !has_trouble, json!({ "files": files }))?;
    } else {
        reports.iter().try_for_each(|(source, problems)| problems.print(source, args.fix))?;
    }
    Ok(match (args.protocol, is_valid) {
        _ if has_trouble => TROUBLE,
        (Some(_), true) => KATTIS_ACCEPTED,
        (Some(_), false) => KATTIS_REJECTED,
        (None, true) => 0,
        (None, false) => FOUND,
    })
}

/// Counts flaws. When it `fixes`, it keeps each case's exact text and minds only the limits.
struct Inspect {
    fixes: bool,
}

#[derive(Default)]
struct Inspection {
    flaws: u64,
    exact: Vec<u8>,
}

impl Inspect {
    #[inline]
    fn flaws(
        &self,
        case: &Case,
        format: Format,
        exact: &mut Vec<u8>,
    ) -> impl Iterator<Item = flaws::Flaw> + use<> {
        if !self.fixes {
            exact.clear();
        }
        format.write_case(case.grid, case.deadline, exact);
        let in_layout = if self.fixes { None } else { flaws::in_layout(case.source, exact) };
        flaws::in_limits(case, format).into_iter().chain(in_layout)
    }

    /// Finds again, with their places, the flaws that a worker counted.
    fn locate(&self, part: &Part, problems: &mut Vec<ReadError>) {
        let (mut cases, mut locator, mut exact) = (part.reader(), part.reader(), Vec::new());
        while problems.len() < LISTED
            && let Some(case) = cases.next_case()
        {
            let Ok(case) = case else { continue };
            for flaw in self.flaws(&case, part.format(), &mut exact) {
                let offset = case.offset + flaw.offset;
                problems.push(part.locate(locator.error_at(
                    offset,
                    Some(case.number),
                    &flaw.expected,
                    &flaw.found,
                )));
            }
        }
    }
}

impl Job for Inspect {
    type Output = Inspection;

    #[inline]
    fn case(&self, case: &Case<'_>, format: Format, _: &mut Solver, inspection: &mut Inspection) {
        inspection.flaws += self.flaws(case, format, &mut inspection.exact).count() as u64;
    }
}

#[derive(Default)]
struct Problems {
    first: Vec<ReadError>,
    count: u64,
    is_fixed: bool,
}

fn validate(
    args: &args::Validate,
    source: &Source,
    batch: &Batch,
    progress: &Progress,
) -> Result<Problems> {
    let input = source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    let input = if args.fix { input } else { input.keeping_encoding() };
    let mut fixed = args.output.as_deref().map(|path| Output::create(Some(path))).transpose()?;
    let (job, mut problems) = (Inspect { fixes: args.fix }, Problems::default());
    let result = batch.run(input, &job, |part, inspection| {
        problems.count += inspection.flaws;
        if inspection.flaws > 0 {
            job.locate(part, &mut problems.first);
        }
        if let Some(fixed) = &mut fixed {
            if part.first_case() == 1 {
                fixed.write_all(&exact_opening(part.format(), part.declared_cases()))?;
            }
            fixed.write_all(&inspection.exact)?;
        }
        Ok(ControlFlow::Continue(()))
    });
    let summary = match result {
        Ok(summary) => summary,
        Err(Error::Malformed(error)) => {
            return Ok(Problems { first: vec![error], count: 1, is_fixed: false });
        }
        Err(error) => return Err(messages::about(source, error)),
    };
    // A copy that lacks a bad or undeclared case would lose it.
    let is_whole = summary.error_count == 0 && summary.extra_line.is_none();
    if let Some(mut fixed) = fixed.filter(|_| is_whole) {
        if summary.cases == 0 {
            fixed.write_all(&exact_opening(summary.format, summary.declared_cases))?;
        }
        fixed.finish()?;
        problems.is_fixed = true;
    }
    let at_top = opening_problems(&summary, args.fix);
    problems.count += summary.error_count + at_top.len() as u64;
    problems.first.extend(at_top.into_iter().chain(summary.errors));
    problems.first.sort_by_key(|problem| (problem.line, problem.column));
    problems.first.truncate(LISTED);
    Ok(problems)
}

fn exact_opening(format: Format, declared_cases: Option<u64>) -> Vec<u8> {
    let mut opening = Vec::new();
    format.write_case_count(declared_cases.unwrap_or(0), &mut opening);
    opening
}

fn opening_problems(summary: &Summary, fixes: bool) -> Vec<ReadError> {
    let Summary { format, cases, .. } = *summary;
    let held = cases + summary.extra_cases;
    let flaw = |expected, found| flaws::Flaw { offset: 0, expected, found };
    let exact = exact_opening(format, summary.declared_cases);
    let flaws = [
        flaws::in_layout(&summary.opening, &exact).filter(|_| !fixes),
        summary.extra_line.map(|line| {
            let found =
                if held > cases { held.to_string() } else { format!("more text at line {line}") };
            flaw(format!("{}, as declared", count(cases, "case")), found)
        }),
        (format.max_cases().filter(|&most| held > most))
            .map(|most| flaw(format!("at most {}", count(most, "case")), held.to_string())),
    ];
    let mut locator = Reader::for_part(&summary.opening, 0, format);
    flaws
        .into_iter()
        .flatten()
        .map(|it| locator.error_at(it.offset, None, &it.expected, &it.found))
        .collect()
}

impl Problems {
    fn print(&self, source: &Source, was_to_fix: bool) -> Result<()> {
        for ReadError { line, column, case, expected, found, .. } in &self.first {
            let case = case.map(|case| format!("case {case}: ")).unwrap_or_default();
            output::report(format_args!(
                "{source}:{line}:{column}: {case}expected {expected}, found {found}"
            ))?;
        }
        let problems = count(self.count, "problem");
        let verdict = match self.count {
            0 if was_to_fix => "fixed".to_owned(),
            0 => "valid".to_owned(),
            _ if self.is_fixed => format!("layout fixed, but still {problems}"),
            _ if was_to_fix => format!("{problems} that only you can fix; nothing was written"),
            all if all > LISTED as u64 => {
                format!("{problems}, of which the first {LISTED} are listed")
            }
            _ => problems,
        };
        output::report(format_args!("{source}: {verdict}"))
    }

    fn to_json(&self, source: &Source) -> Value {
        let problem = |it: &ReadError| {
            json!({
                "line": it.line,
                "column": it.column,
                "case": it.case,
                "expected": it.expected,
                "actual": it.found,
            })
        };
        let first: Vec<Value> = self.first.iter().map(problem).collect();
        json!({
            "file": source.path.to_string_lossy(),
            "fixed": self.is_fixed,
            "problems": self.count,
            "first_problems": first,
        })
    }
}
