//! Many solutions at once, with a line for each.

use std::{
    borrow::Cow,
    fmt::Write,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Component, Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Result, ensure};
use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};
use firemaze_batch::Pool;
use firemaze_judge::{Language, Program};
use firemaze_stress::{Bug, Verdict};
use serde::Serialize;

use super::{
    json, save,
    session::{Outcome, Session},
    text,
};
use crate::{
    FOUND, finder,
    messages::{count, escaped, shown},
    output::{self, Json},
    progress::Progress,
};

/// Each solution's time for random cases, unless the user gives a duration.
const DURATION: Duration = Duration::from_secs(2);
const NAME_WIDTH: usize = 32;

struct Entry {
    path: PathBuf,
    /// Without what all the paths have in common.
    name: PathBuf,
    result: Result<(Program, Outcome)>,
}

pub fn run(session: &Session) -> Result<u8> {
    let args = session.args;
    let (paths, skipped) = find_sources(&args.sources)?;
    let entries = test_all(session, &paths);
    let tests = args.save.as_ref().map(|folder| save_all(session, folder, &entries)).transpose()?;
    let is_ok = entries.iter().all(Entry::is_ok);
    if args.json {
        output::report_json(
            is_ok,
            Report { skipped_files: skipped, solutions: entries.iter().map(Entry::json).collect() },
        )?;
    } else {
        let mut text = table(&entries)?;
        let passed = entries.iter().filter(|it| it.is_ok()).count();
        write!(text, "\n{passed} of {} passed", count(entries.len() as u64, "solution"))?;
        if skipped > 0 {
            write!(text, "; skipped {} in no known language", count(skipped, "file"))?;
        }
        if let Some((tests, folder)) = tests.zip(args.save.as_ref()) {
            write!(
                text,
                "\nsaved in {}: each counter-example, and {} that between them fail every wrong solution",
                shown(folder),
                count(tests, "test")
            )?;
        }
        output::report(text)?;
    }
    Ok(if is_ok { 0 } else { FOUND })
}

/// Also counts the other files in the folders.
fn find_sources(named: &[PathBuf]) -> Result<(Vec<PathBuf>, u64)> {
    let (mut sources, mut skipped) = (Vec::new(), 0);
    for path in named {
        let is_source = |file: &PathBuf| {
            Language::of(file).next().is_some() && (file.is_file() || !file.exists())
        };
        let files = if path.is_dir() { finder::files_under(path) } else { vec![path.clone()] };
        // A shell's `*` names notes and tests too.
        let is_runnable =
            |file: &PathBuf| file == path && (!file.is_file() || Program::is_executable(file));
        let (found, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| is_source(file) || is_runnable(file));
        sources.extend(found);
        skipped += others.len() as u64;
    }
    ensure!(
        !sources.is_empty(),
        "no source in a known language was found; `firemaze stress --help` lists them"
    );
    Ok((sources, skipped))
}

fn test_all(session: &Session, paths: &[PathBuf]) -> Vec<Entry> {
    let args = session.args;
    // A limit by the wall clock is fair only with nothing else running.
    let is_side_by_side = args.time_limit.is_none() && paths.len() > 1;
    let pool = Pool::new(if is_side_by_side { args.threads.jobs } else { NonZeroUsize::new(1) });
    let (progress, done) = (Progress::steps(paths.len() as u64), AtomicU64::new(0));
    let common =
        paths[0].ancestors().skip(1).find(|it| paths.iter().all(|path| path.starts_with(it)));
    let test = |path: &PathBuf| {
        let name = path.strip_prefix(common.unwrap_or(Path::new(""))).unwrap_or(path).to_owned();
        let show = |_| {
            progress.show(
                done.load(Relaxed),
                format!("{}/{} {}", done.load(Relaxed), paths.len(), shown(&name)),
            );
        };
        show(0);
        let result = session.build(path).and_then(|program| {
            let mut hunt = session.hunt_for(Some(&program));
            hunt.threads = if is_side_by_side { NonZeroUsize::new(1) } else { hunt.threads };
            hunt.duration = args.duration.unwrap_or(hunt.duration.min(DURATION));
            session.test(&hunt, Some(&program), Some(path), show).map(|outcome| (program, outcome))
        });
        done.fetch_add(1, Relaxed);
        Entry { path: path.clone(), name, result }
    };
    let mut entries = Vec::new();
    let _: ControlFlow<()> = pool.map_in_order(paths, test, |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    entries
}

/// Writes each solution's findings, and the fewest of them found to fail all. Returns how many.
fn save_all(session: &Session, folder: &Path, entries: &[Entry]) -> Result<u64> {
    let mut wrong = Vec::new();
    for entry in entries {
        let Ok((program, outcome)) = &entry.result else { continue };
        let inside: PathBuf =
            entry.name.components().filter(|it| matches!(it, Component::Normal(_))).collect();
        save::findings(&folder.join(inside), outcome)?;
        wrong.extend(
            (!outcome.is_ok())
                .then(|| (program, &outcome.report.bugs, session.hunt_for(Some(program)))),
        );
    }
    let mut candidates: Vec<(&Bug, Vec<usize>)> = Vec::new();
    for bug in wrong.iter().flat_map(|(_, bugs, _)| *bugs) {
        let mut failed = Vec::new();
        for (index, (program, bugs, hunt)) in wrong.iter().enumerate() {
            // A large case would keep every slow solution busy up to its limit.
            let is_small = bug.input.len() < 1000
                && bug.input == firemaze_cases::TestCase::input_file(&bug.cases, hunt.format);
            if bugs.iter().any(|own| own.input == bug.input)
                || is_small && hunt.is_failed(program, &bug.cases)?
            {
                failed.push(index);
            }
        }
        candidates.push((bug, failed));
    }
    let mut tests = 0;
    while let Some((bug, failed)) =
        candidates.iter().rev().max_by_key(|it| it.1.len()).filter(|it| !it.1.is_empty()).cloned()
    {
        tests += 1;
        save::test(&folder.join("tests"), &format!("{tests:02}"), &bug.input, &bug.answers)?;
        for (_, others) in &mut candidates {
            others.retain(|index| !failed.contains(index));
        }
    }
    Ok(tests)
}

impl Entry {
    fn is_ok(&self) -> bool {
        self.result.as_ref().is_ok_and(|(_, outcome)| outcome.is_ok())
    }

    /// The verdict, and what is wrong in a few words.
    fn findings(&self) -> (&'static str, String) {
        let outcome = match &self.result {
            Ok((_, outcome)) => outcome,
            Err(error) => {
                let words = format!("{error:#}");
                let first =
                    words.lines().skip(1).find_map(|line| line.find("rror").map(|at| (line, at)));
                let first = first.map(|(line, at)| {
                    line[..at].rfind(' ').map_or(line, |start| &line[start + 1..])
                });
                return ("no build", escaped(first.unwrap_or(&words)));
            }
        };
        let report = &outcome.report;
        let Some(first) = report.bugs.first() else {
            let warnings =
                report.warnings.iter().map(text::warning_line).chain(text::near_the_limit(outcome));
            let warnings =
                warnings.map(|it| format!("warning: {it}")).collect::<Vec<_>>().join(" + ");
            if report.untried.is_empty() {
                return ("pass", warnings);
            }
            return ("incomplete", format!("not tried: {}", text::untried(report)));
        };
        let verdict = match first.verdict {
            Verdict::WrongAnswer => "wrong",
            Verdict::RunTimeError => "crash",
            Verdict::TimeLimit => "too slow",
            Verdict::MemoryLimit => "memory",
            Verdict::NoOutput => "no output",
            _ => "bad output",
        };
        (verdict, report.bugs.iter().map(text::explanation).collect::<Vec<_>>().join(" + "))
    }

    fn json(&self) -> Json<Solution<'_>> {
        let outcome = self.result.as_ref().map(|(_, outcome)| json::Report::new(outcome));
        let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        Json::new(
            self.is_ok(),
            Solution { path: self.path.to_string_lossy(), error, report: outcome.ok() },
        )
    }
}

fn table(entries: &[Entry]) -> Result<String> {
    let mut rows: Vec<_> = entries.iter().map(|entry| (entry, entry.findings())).collect();
    rows.sort_by_key(|(entry, findings)| (entry.is_ok(), findings.clone()));
    let width = Term::stdout().size_checked().map_or(120, |(_, cols)| cols.into());
    let name_width = entries
        .iter()
        .map(|it| measure_text_width(&shown(&it.name)))
        .fold(8, usize::max)
        .min(NAME_WIDTH);
    let mut text = format!(
        "{:name_width$}  {:10} {:>7} {:>7}  bug\n",
        "solution", "verdict", "time", "memory"
    );
    for (entry, (verdict, words)) in rows {
        let report = entry.result.as_ref().ok().map(|(_, outcome)| &outcome.report);
        let time =
            report.and_then(|it| Some(format!("{:.2} s", it.worst_time.as_ref()?.0.as_secs_f64())));
        let memory = report.and_then(|it| Some(text::megabytes(it.worst_memory.as_ref()?.0)));
        // The end of a path tells more than its start.
        let name: Vec<char> = shown(&entry.name).chars().collect();
        let name: String = name[name.len().saturating_sub(name_width)..].iter().collect();
        let verdict = if entry.is_ok() { style(verdict).green() } else { style(verdict).red() };
        let line = format!(
            "{}  {verdict:10} {:>7} {:>7}  {words}",
            pad_str(&name, name_width, Alignment::Left, None),
            time.as_deref().unwrap_or("-"),
            memory.as_deref().unwrap_or("-"),
        );
        writeln!(text, "{}", truncate_str(line.trim_end(), width, "..."))?;
    }
    Ok(text)
}

#[derive(Serialize)]
struct Report<'a> {
    skipped_files: u64,
    solutions: Vec<Json<Solution<'a>>>,
}

#[derive(Serialize)]
struct Solution<'a> {
    path: Cow<'a, str>,
    /// Why it could not be built or run.
    error: Option<String>,
    #[serde(flatten)]
    report: Option<json::Report<'a>>,
}
