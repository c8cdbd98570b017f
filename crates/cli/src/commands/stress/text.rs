//! The report on one solution, for people.

use std::fmt::Write;

use anyhow::Result;
use console::style;
use firemaze_cases::TestCase;
use firemaze_core::Solver;
use firemaze_stress::{Bug, Verdict, Warning};

use super::{save, session::Outcome};
use crate::{
    args,
    messages::{count, escaped, shown},
    picture::{Scene, terminal},
};

/// A longer input is left to `--save`.
const PRINTED_LINES: usize = 14;
const PRINTED_LEN: usize = 600;
const PICTURED_ROWS: usize = 12;
const NAMED_UNTRIED: usize = 5;

pub fn describe(outcome: &Outcome, args: &args::Stress) -> Result<String> {
    let (report, mut text) = (&outcome.report, String::new());
    let passed = report.passed.values().sum();
    for (index, bug) in report.bugs.iter().enumerate() {
        describe_bug(&mut text, outcome, args, index, bug)?;
    }
    if outcome.is_ok() {
        describe_pass(&mut text, outcome)?;
    }
    for (index, warning) in report.warnings.iter().enumerate() {
        writeln!(text, "{} {}", style("warning:").yellow().bold(), warning_line(warning))?;
        let input = TestCase::input_file(&warning.cases, outcome.format);
        if !warning.cases.is_empty() {
            describe_input(&mut text, &input, &warning.cases, args, &save::name("warning", index))?;
        }
    }
    if let Some(standard) = outcome.standard {
        writeln!(
            text,
            "note: it was built as {standard}, since the usual standard refuses it; choose that on the judge too"
        )?;
    }
    if !outcome.is_ok() {
        let bugs = count(report.bugs.len() as u64, "bug");
        writeln!(
            text,
            "{bugs} found after {} ({:.1} s)",
            count(passed, "good case"),
            outcome.seconds
        )?;
        writeln!(text, "replay: {}", outcome.replay)?;
    }
    Ok(text)
}

fn describe_pass(text: &mut String, outcome: &Outcome) -> Result<()> {
    let Outcome { report, seconds, .. } = outcome;
    let cases = count(report.passed.values().sum(), "case");
    if report.untried.is_empty() {
        writeln!(text, "{} in {cases} ({seconds:.1} s)", style("no bug found").green().bold())?;
    } else {
        writeln!(
            text,
            "{} time ran out after {cases}, all right ({seconds:.1} s)",
            style("incomplete:").yellow().bold()
        )?;
        let (named, more) = report.untried.split_at(report.untried.len().min(NAMED_UNTRIED));
        let more = if more.is_empty() {
            String::new()
        } else {
            format!(", and {} more cases at the limits", more.len())
        };
        writeln!(text, "not tried: {}{more}; give it a longer --duration", named.join(", "))?;
    }
    if let Some((time, kind)) = &report.worst_time {
        writeln!(
            text,
            "worst time:   {:.2} s of {}, on {kind}",
            time.as_secs_f64(),
            outcome.time_limit.1
        )?;
    }
    if let Some((memory, kind)) = &report.worst_memory {
        writeln!(
            text,
            "worst memory: {} of {}, on {kind}",
            megabytes(*memory),
            outcome.memory_limit.1
        )?;
    }
    if let Some(warning) = near_the_limit(outcome) {
        writeln!(text, "{} {warning}", style("warning:").yellow().bold())?;
    }
    Ok(())
}

/// As judges count them.
pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1 << 20))
}

pub fn near_the_limit(outcome: &Outcome) -> Option<String> {
    let is_slow = outcome.report.worst_time.as_ref().is_some_and(|it| it.0 > outcome.time_limit.0);
    let is_large =
        outcome.report.worst_memory.as_ref().is_some_and(|it| it.0 > outcome.memory_limit.0);
    let over: Vec<_> =
        [(is_slow, "time"), (is_large, "memory")].iter().filter(|it| it.0).map(|it| it.1).collect();
    (!over.is_empty()).then(|| {
        format!("near the limit: over the judge's {} here, but machines differ", over.join(" and "))
    })
}

pub fn warning_line(warning: &Warning) -> String {
    let line = warning.source_line.map(|line| format!("line {line}: ")).unwrap_or_default();
    escaped(&format!("{line}{}", warning.message))
}

/// What is wrong, in one line.
pub fn explanation(bug: &Bug) -> String {
    let mut clauses = Vec::new();
    if let Some(format) = bug.likely_format {
        clauses.push(format!("it looks written for {}: try --format {format}", format.judge()));
    }
    clauses.extend(bug.mistake.map(|mistake| mistake.summary().to_owned()));
    clauses.extend(bug.fails_when.iter().cloned());
    if !bug.is_repeatable {
        clauses
            .push("it passed this input on another run: look for uninitialised memory".to_owned());
    }
    if bug.actual.starts_with("stack overflow") {
        clauses.push("the stack overflows".to_owned());
    }
    match (bug.source_line, &bug.undefined_behaviour) {
        (Some(line), Some(cause)) => clauses.push(format!("line {line}: {cause}")),
        (Some(line), None) if bug.likely_format.is_none() => {
            clauses.push(format!("at line {line}"));
        }
        _ => {}
    }
    if clauses.is_empty() {
        let is_about_answer =
            matches!(bug.verdict, Verdict::WrongAnswer | Verdict::MalformedOutput);
        clauses.push(if is_about_answer {
            format!("expected {}, found {}", bug.expected, bug.actual)
        } else {
            bug.actual.clone()
        });
    }
    escaped(&clauses.join("; ").replace("; only when", ", and when"))
}

/// What the solution did, with the limit as the user or the judge puts it.
pub fn actual(bug: &Bug, outcome: &Outcome) -> String {
    match bug.verdict {
        Verdict::TimeLimit => format!("{} (the limit is {})", bug.actual, outcome.time_limit.1),
        Verdict::MemoryLimit => format!("{} (the limit is {})", bug.actual, outcome.memory_limit.1),
        _ => bug.actual.clone(),
    }
}

fn describe_bug(
    text: &mut String,
    outcome: &Outcome,
    args: &args::Stress,
    index: usize,
    bug: &Bug,
) -> Result<()> {
    let bugs = outcome.report.bugs.len();
    let number = if bugs > 1 { format!("bug {} of {bugs}, ", index + 1) } else { String::new() };
    writeln!(
        text,
        "{} {}",
        style(format!("{number}{}:", bug.verdict.name())).red().bold(),
        style(explanation(bug)).bold()
    )?;
    if let Some(mistake) = bug.mistake {
        writeln!(text, "{}", mistake.advice())?;
    }
    if let Some((test, case)) = &bug.origin {
        writeln!(text, "It fails {test}, case {case}.")?;
    }
    writeln!(text)?;
    describe_input(text, &bug.input, &bug.cases, args, &save::name("counterexample", index))?;
    let is_about_limits = matches!(bug.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    if let Some(case) = bug.cases.last().filter(|it| !is_about_limits && it.cells() <= 2500) {
        let mut solver = Solver::new();
        let scene = Scene::new(case.grid.view(), case.deadline, outcome.format, None, &mut solver);
        let scene = if args.reference.is_some() {
            scene.without_answer()
        } else {
            scene.with_runner(&bug.route)
        };
        write!(text, "\n{}\n{}", scene.caption(), terminal::draw(&scene, Some(PICTURED_ROWS)))?;
    }
    writeln!(text, "\nexpected: {}\nactual:   {}", bug.expected, actual(bug, outcome))?;
    for line in String::from_utf8_lossy(&bug.error_tail).lines() {
        writeln!(text, "stderr:   {}", escaped(&line.replace('\t', "    ")))?;
    }
    Ok(writeln!(text)?)
}

fn describe_input(
    text: &mut String,
    input: &[u8],
    cases: &[TestCase],
    args: &args::Stress,
    name: &str,
) -> Result<()> {
    let saved = args
        .save
        .as_ref()
        .map(|folder| format!("saved as {}", shown(&folder.join(name).with_extension("in"))));
    let lines: Vec<_> =
        String::from_utf8_lossy(input).split_terminator('\n').map(escaped).collect();
    if lines.len() <= PRINTED_LINES && input.len() <= PRINTED_LEN {
        writeln!(
            text,
            "input{}:\n{}",
            saved.map(|it| format!(", {it}")).unwrap_or_default(),
            lines.join("\n")
        )?;
    } else if let Some(grid) = cases.last().map(|case| case.grid.view()) {
        let several = if cases.len() > 1 {
            format!("{} cases, the last ", cases.len())
        } else {
            String::new()
        };
        let (fires, saved) = (
            count(grid.fires().count() as u64, "fire"),
            saved.unwrap_or_else(|| "--save DIR writes it out".to_owned()),
        );
        writeln!(text, "input: {several}{} x {} with {fires}; {saved}", grid.rows(), grid.cols())?;
    }
    Ok(())
}
