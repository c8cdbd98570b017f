//! `firemaze stress`

use std::{collections::BTreeMap, ffi::OsString, fmt::Write, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use console::style;
use firemaze_core::Solver;
use firemaze_stress::{Bug, Hunt, Program, Report, TestCase};
use serde::Serialize;

use crate::{
    FOUND, args,
    messages::{command_line, count, escaped, shown},
    output,
    picture::{Scene, terminal},
    programs::Workshop,
    progress::Progress,
};

/// A longer input is left to `--save`.
const PRINTED_INPUT_LEN: usize = 600;

pub fn run(args: &args::Stress) -> Result<u8> {
    let workshop = Workshop::new()?;
    let solution = match (&args.source, args.command.split_first()) {
        (Some(source), _) => Some(workshop.build(source)?),
        (None, command) => command.map(|(name, arguments)| Program::new(name, arguments)),
    };
    let mut hunt = Hunt::new(args.format);
    (hunt.seed, hunt.duration, hunt.threads) = (args.seed, args.duration, args.threads.jobs);
    (hunt.limits.time, hunt.limits.memory) = (args.time_limit, args.memory_limit.0);
    hunt.reference = args.reference.as_deref().map(|text| workshop.program(text)).transpose()?;
    // A folder that cannot be made should show before the hunt, not after.
    args.save.as_deref().map(output::create_folder).transpose()?;

    let (started, progress) = (Instant::now(), Progress::steps(args.duration.as_millis() as u64));
    let report = hunt.run(solution.as_ref(), |passed| {
        progress.show(started.elapsed().as_millis() as u64, format!("{passed} cases passed"));
    })?;
    drop(progress);
    let seconds = started.elapsed().as_secs_f64();

    ensure!(
        report.bug.is_some() || !report.passed.is_empty(),
        "no run of the solution was finished in time; give it a longer --duration"
    );
    let saved = args.save.as_ref().map(|folder| folder.join("counterexample.in"));
    if let (Some(bug), Some(path)) = (&report.bug, &saved) {
        output::write_file(path, &TestCase::input_file(&bug.cases, args.format))?;
        output::write_file(&path.with_extension("ans"), &bug.answers)?;
    }
    match &report.bug {
        _ if args.json => {
            output::report_json(report.bug.is_none(), to_json(args, &report, seconds))?;
        }
        Some(bug) => output::report(describe_bug(args, bug, saved, &report, seconds)?.trim_end())?,
        None => output::report(describe_pass(&report, seconds)?.trim_end())?,
    }
    Ok(if report.bug.is_some() { FOUND } else { 0 })
}

fn describe_pass(report: &Report, seconds: f64) -> Result<String> {
    let cases = count(report.passed.values().sum(), "case");
    let mut text =
        format!("{} in {cases} ({seconds:.1} s)\n", style("no bug found").green().bold());
    for (shape, cases) in &report.passed {
        writeln!(text, "{cases:>10} {}", shape.name())?;
    }
    writeln!(text, "{} of them had a side at the judge's limit", report.passed_at_limit)?;
    if report.excused_runs > 0 {
        let runs = count(report.excused_runs, "run");
        writeln!(text, "not counted: {runs} that broke a limit, though no case does so alone")?;
    }
    Ok(text)
}

fn describe_bug(
    args: &args::Stress,
    bug: &Bug,
    saved: Option<PathBuf>,
    report: &Report,
    seconds: f64,
) -> Result<String> {
    let passed = count(report.passed.values().sum(), "good case");
    let mut text =
        format!("{} after {passed} ({seconds:.1} s)\n\n", style(bug.verdict.name()).red().bold());
    if bug.cases.len() > 1 {
        writeln!(
            text,
            "The last of these {} cases fails only after the ones before it.\n",
            bug.cases.len()
        )?;
    }
    let input = TestCase::input_file(&bug.cases, args.format);
    if input.len() <= PRINTED_INPUT_LEN {
        writeln!(text, "input:\n{}", String::from_utf8_lossy(&input))?;
    }
    if let Some(case) = bug.cases.last() {
        let mut solver = Solver::new();
        let scene = Scene::new(case.grid.view(), case.deadline, args.format, None, &mut solver);
        writeln!(text, "{}\n{}", scene.caption(), terminal::draw(&scene, Some(16)))?;
    }
    writeln!(text, "expected: {}\nactual:   {}", bug.expected, bug.actual)?;
    let errors = String::from_utf8_lossy(&bug.error_tail);
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    for line in &lines[lines.len().saturating_sub(8)..] {
        writeln!(text, "stderr:   {}", escaped(&line.replace('\t', "    ")))?;
    }
    writeln!(text)?;
    if !bug.is_repeatable {
        writeln!(text, "It passed this input on a second run. Look for uninitialised memory.")?;
    }
    if let Some(mistake) = bug.mistake {
        writeln!(
            text,
            "{} {}\n  {}",
            style("consistent with:").bold(),
            mistake.summary(),
            mistake.advice()
        )?;
    }
    if let Some(format) = bug.likely_format {
        writeln!(text, "The solution looks written for {}: try --format {format}", format.judge())?;
    }
    match saved {
        Some(path) => writeln!(text, "saved:  {} and .ans", shown(&path))?,
        None if input.len() > PRINTED_INPUT_LEN => {
            writeln!(text, "The input is long; --save DIR writes it out.")?;
        }
        None => {}
    }
    writeln!(text, "replay: {}", replay_command(args))?;
    Ok(text)
}

/// The user's own command, with the seed made explicit.
fn replay_command(args: &args::Stress) -> String {
    let given: Vec<OsString> = std::env::args_os().skip(2).collect();
    let options = given.split(|word| word == "--").next().unwrap_or_default();
    let has_seed = options.iter().any(|word| word.as_encoded_bytes().starts_with(b"--seed"));
    let seed = if has_seed { String::new() } else { format!("--seed {} ", args.seed) };
    format!("firemaze stress {seed}{}", command_line(given)).trim_end().to_owned()
}

#[derive(Serialize)]
struct ReportJson<'a> {
    format: &'static str,
    seed: u64,
    seconds: f64,
    passed: u64,
    passed_at_limit: u64,
    excused_runs: u64,
    passed_by_shape: BTreeMap<&'static str, u64>,
    bug: Option<BugJson<'a>>,
}

#[derive(Serialize)]
struct BugJson<'a> {
    verdict: String,
    cases: usize,
    rows: Option<usize>,
    cols: Option<usize>,
    input: String,
    expected: &'a str,
    actual: &'a str,
    stderr: String,
    repeatable: bool,
    consistent_with: Option<MistakeJson>,
    likely_format: Option<&'static str>,
    replay: String,
}

#[derive(Serialize)]
struct MistakeJson {
    name: &'static str,
    summary: &'static str,
    advice: &'static str,
}

fn to_json<'a>(args: &args::Stress, report: &'a Report, seconds: f64) -> ReportJson<'a> {
    let bug = report.bug.as_ref().map(|bug| BugJson {
        verdict: bug.verdict.name().replace(' ', "-"),
        cases: bug.cases.len(),
        rows: bug.cases.last().map(|case| case.grid.view().rows()),
        cols: bug.cases.last().map(|case| case.grid.view().cols()),
        input: String::from_utf8_lossy(&TestCase::input_file(&bug.cases, args.format)).into(),
        expected: &bug.expected,
        actual: &bug.actual,
        stderr: String::from_utf8_lossy(&bug.error_tail).into(),
        repeatable: bug.is_repeatable,
        consistent_with: bug.mistake.map(|it| MistakeJson {
            name: it.name(),
            summary: it.summary(),
            advice: it.advice(),
        }),
        likely_format: bug.likely_format.map(firemaze_core::Format::name),
        replay: replay_command(args),
    });
    ReportJson {
        format: args.format.name(),
        seed: args.seed,
        seconds,
        passed: report.passed.values().sum(),
        passed_at_limit: report.passed_at_limit,
        excused_runs: report.excused_runs,
        passed_by_shape: report
            .passed
            .iter()
            .map(|(shape, &cases)| (shape.name(), cases))
            .collect(),
        bug,
    }
}
