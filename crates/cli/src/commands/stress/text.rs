//! The report on one solution, for people.

use std::{fmt::Write, path::Path};

use anyhow::Result;
use console::style;
use firemaze_cases::{Mistake, TestCase};
use firemaze_core::Solver;
use firemaze_stress::{Bug, Report, Status, Verdict, Warning};

use super::{save, session::Outcome};
use crate::{
    messages::{count, escaped, shown},
    picture::{Scene, terminal},
};

/// An input with more lines or bytes than these is not printed. `--save` writes it out.
const PRINTED_LINES: usize = 14;
const PRINTED_LEN: usize = 250;
const PICTURED_ROWS: usize = 12;
const NAMED_UNTRIED: usize = 3;

/// `saved_in` is the folder with the failing inputs. `replay` is a command that finds them again.
pub fn describe(
    outcome: &Outcome,
    saved_in: Option<&Path>,
    replay: Option<&str>,
) -> Result<String> {
    let (report, mut text) = (&outcome.report, String::new());
    for (index, bug) in report.bugs.iter().enumerate() {
        describe_bug(&mut text, outcome, saved_in, index, bug)?;
    }
    if outcome.is_ok() {
        describe_pass(&mut text, outcome)?;
    }
    for (index, warning) in report.warnings.iter().enumerate() {
        writeln!(text, "{} {}", style("warning:").yellow().bold(), warning_line(warning))?;
        let input = TestCase::input_file(&warning.cases, outcome.format);
        if !warning.cases.is_empty() {
            let name = save::name("warning", index);
            describe_input(&mut text, &input, &warning.cases, outcome, saved_in, &name)?;
        }
    }
    if let Some(standard) = outcome.standard {
        let language = if standard.contains("++") { "C++, with " } else { "" };
        writeln!(
            text,
            "note: it was built as {language}{standard}, since the usual way for such a file fails; choose that on the judge too"
        )?;
    }
    if !outcome.is_ok() {
        describe_rest(&mut text, outcome)?;
        if let Some(replay) = replay {
            writeln!(text, "replay: {replay} ({:.1} s)", outcome.seconds)?;
        }
    }
    Ok(text)
}

/// The lines after the bugs: what passed, what was not judged and what was not tried.
fn describe_rest(text: &mut String, outcome: &Outcome) -> Result<()> {
    let report = &outcome.report;
    let skills = |status| skills_with(report, status);
    let noun = if skills(Status::Failed) == 0 { "skill" } else { "other skill" };
    if skills(Status::Passed) > 0 {
        writeln!(text, "{} {}", style("passes:").green(), count(skills(Status::Passed), noun))?;
    }
    if skills(Status::NotJudged) > 0 {
        writeln!(text, "not judged: {}", count(skills(Status::NotJudged), "skill"))?;
    }
    if !report.untried.is_empty() {
        writeln!(text, "not tried: {}", untried(report))?;
    }
    Ok(())
}

fn skills_with(report: &Report, status: Status) -> u64 {
    report.skills.iter().filter(|it| it.status == status).count() as u64
}

pub fn untried(report: &Report) -> String {
    escaped(&first(&report.untried, NAMED_UNTRIED))
}

/// Lists the first `most` items, as in `a; b; and 3 more`.
pub fn first(items: &[String], most: usize) -> String {
    let (named, more) = items.split_at(items.len().min(most));
    let more = (!more.is_empty()).then(|| format!("and {} more", more.len()));
    named.iter().cloned().chain(more).collect::<Vec<_>>().join("; ")
}

fn describe_pass(text: &mut String, outcome: &Outcome) -> Result<()> {
    let Outcome { report, seconds, .. } = outcome;
    let cases = count(report.passed.values().sum(), "case");
    if report.untried.is_empty() {
        writeln!(text, "{} in {cases} ({seconds:.1} s)", style("no bug found").green().bold())?;
    } else {
        let label = style("incomplete:").yellow().bold();
        writeln!(text, "{label} {cases} passed, but some tests did not run ({seconds:.1} s)")?;
        writeln!(text, "not tried: {}", untried(report))?;
    }
    let unjudged = skills_with(report, Status::NotJudged);
    if unjudged > 0 {
        writeln!(text, "not judged: {}", count(unjudged, "skill"))?;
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

/// Judges count 2^20 bytes as one MB.
fn megabytes(bytes: u64) -> String {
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

/// What was seen, in sentences. There is at least one.
fn facts(bug: &Bug) -> Vec<String> {
    let mut facts = bug.fails_when.clone();
    if !bug.is_repeatable {
        facts.push("it passed this input on another run: look for uninitialised memory".to_owned());
    }
    match (bug.source_line, &bug.undefined_behaviour) {
        (Some(line), Some(cause)) => facts.push(format!("line {line}: {cause}")),
        (Some(line), None) if bug.skill.is_none() => facts.push(format!("at line {line}")),
        _ => {}
    }
    if facts.is_empty() {
        facts.push(match bug.verdict {
            Verdict::WrongAnswer | Verdict::MalformedOutput | Verdict::NoOutput => {
                format!("expected {}, found {}", bug.expected, bug.actual)
            }
            _ => bug.actual.clone(),
        });
    }
    facts.iter().map(|fact| escaped(fact)).collect()
}

pub fn likely_cause(bug: &Bug) -> Option<String> {
    let cause = bug.mistake.map(Mistake::summary).or(bug.likely_cause)?;
    Some(format!("likely cause: {cause}"))
}

/// What is wrong, in one line.
pub fn explanation(bug: &Bug) -> String {
    match bug.mistake {
        Some(mistake) => mistake.summary().to_owned(),
        None => facts(bug).into_iter().chain(likely_cause(bug)).collect::<Vec<_>>().join("; "),
    }
}

/// What the solution did, with the limit as the user or the judge puts it.
pub fn actual(bug: &Bug, outcome: &Outcome) -> String {
    match bug.verdict {
        Verdict::TimeLimit => format!("{} (the limit is {})", bug.actual, outcome.time_limit.1),
        Verdict::MemoryLimit => format!("{} (the limit is {})", bug.actual, outcome.memory_limit.1),
        _ => bug.actual.clone(),
    }
}

/// The index of the case that `expected` is about.
pub fn shown_case(bug: &Bug) -> usize {
    bug.wrong_case.unwrap_or(bug.cases.len().saturating_sub(1))
}

fn describe_bug(
    text: &mut String,
    outcome: &Outcome,
    saved_in: Option<&Path>,
    index: usize,
    bug: &Bug,
) -> Result<()> {
    let label = if bug.skill.is_some() { "fails" } else { bug.verdict.name() };
    let facts = facts(bug);
    writeln!(text, "{} {}", style(format!("{label}:")).red().bold(), style(&facts[0]).bold())?;
    let origin = bug.origin.as_ref().map(|(test, case)| match bug.cases.len() {
        1 => format!("found on {test}, case {case}"),
        _ => format!("found on {test}"),
    });
    let advice = bug.mistake.map(|mistake| mistake.advice().to_owned());
    for line in facts[1..].iter().cloned().chain(origin).chain(likely_cause(bug)).chain(advice) {
        writeln!(text, "  {line}")?;
    }
    let name = save::name("counterexample", index);
    describe_input(text, &bug.input, &bug.cases, outcome, saved_in, &name)?;
    let is_about_limits = matches!(bug.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    let drawn = shown_case(bug);
    if let Some(case) = bug.cases.get(drawn).filter(|it| !is_about_limits && it.cells() <= 2500) {
        let mut solver = Solver::new();
        let scene = Scene::new(case.grid.view(), case.deadline, outcome.format, None, &mut solver);
        let scene = if outcome.has_reference {
            scene.without_answer()
        } else {
            scene.with_runner(&bug.route)
        };
        let which = match bug.cases.len() {
            1 => String::new(),
            len if drawn + 1 == len => "the last case: ".to_owned(),
            _ => format!("case {}: ", drawn + 1),
        };
        write!(
            text,
            "{which}{}\n{}",
            scene.caption(),
            terminal::draw(&scene, Some(PICTURED_ROWS))
        )?;
    }
    writeln!(text, "expected: {}", escaped(&bug.expected))?;
    writeln!(text, "actual:   {}", escaped(&actual(bug, outcome)))?;
    for line in String::from_utf8_lossy(&bug.error_tail).lines() {
        writeln!(text, "stderr:   {}", escaped(&line.replace('\t', "    ")))?;
    }
    Ok(writeln!(text)?)
}

fn describe_input(
    text: &mut String,
    input: &[u8],
    cases: &[TestCase],
    outcome: &Outcome,
    saved_in: Option<&Path>,
    name: &str,
) -> Result<()> {
    let saved = saved_in
        .map(|folder| format!("saved as {}", shown(&folder.join(name).with_extension("in"))));
    let lines: Vec<_> =
        String::from_utf8_lossy(input).split_terminator('\n').map(escaped).collect();
    if lines.len() <= PRINTED_LINES && input.len() <= PRINTED_LEN {
        let saved = saved.map(|it| format!(", {it}")).unwrap_or_default();
        // An input that we wrote has no character that is special to a shell or to printf.
        if cases.len() == 1 && input == TestCase::input_file(cases, outcome.format) {
            writeln!(text, "input{saved}: printf '{}\\n'", lines.join("\\n"))?;
        } else {
            writeln!(text, "input{saved}:\n{}", lines.join("\n"))?;
        }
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
