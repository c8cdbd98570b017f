//! The report on one solution, for programs.

use std::{borrow::Cow, collections::BTreeMap};

use firemaze_cases::TestCase;
use firemaze_core::Format;
use serde::Serialize;

use super::{session::Outcome, text};

/// A solution that does not build has a score too, but no report.
#[derive(Serialize)]
pub struct Scored<'a> {
    score: Option<u8>,
    #[serde(flatten)]
    report: Option<Report<'a>>,
}

impl<'a> Scored<'a> {
    pub fn new(score: Option<u8>, outcome: Option<&'a Outcome>) -> Self {
        Self { score, report: outcome.map(Report::new) }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    format: &'static str,
    seed: u64,
    seconds: f64,
    complete: bool,
    untried: &'a [String],
    passed: u64,
    passed_at_limit: u64,
    excused_runs: u64,
    passed_by_shape: BTreeMap<&'static str, u64>,
    time_limit_seconds: f64,
    memory_limit_bytes: u64,
    worst_seconds: Option<f64>,
    worst_memory_bytes: Option<u64>,
    standard: Option<&'static str>,
    skills: Vec<Skill>,
    warnings: Vec<Warning>,
    bug: Option<Bug<'a>>,
    bugs: Vec<Bug<'a>>,
}

#[derive(Serialize)]
struct Skill {
    name: &'static str,
    status: &'static str,
    tried: usize,
    failed: usize,
}

#[derive(Serialize)]
struct Warning {
    message: String,
    line: Option<u32>,
    input: Option<String>,
}

#[derive(Serialize)]
struct Bug<'a> {
    verdict: String,
    explanation: String,
    cases: usize,
    rows: Option<usize>,
    cols: Option<usize>,
    input: Cow<'a, str>,
    expected: &'a str,
    actual: String,
    stderr: Cow<'a, str>,
    line: Option<u32>,
    repeatable: bool,
    consistent_with: Option<Mistake>,
    fails_when: Vec<String>,
    likely_format: Option<&'static str>,
    test: Option<Test<'a>>,
    replay: &'a str,
}

#[derive(Serialize)]
struct Mistake {
    name: &'static str,
    summary: &'static str,
    advice: &'static str,
}

#[derive(Serialize)]
struct Test<'a> {
    file: &'a str,
    case: u64,
}

impl<'a> Report<'a> {
    fn new(outcome: &'a Outcome) -> Self {
        let report = &outcome.report;
        let warnings = report.warnings.iter().map(|it| Warning {
            message: text::warning_line(it),
            line: it.source_line,
            input: String::from_utf8(TestCase::input_file(&it.cases, outcome.format))
                .ok()
                .filter(|_| !it.cases.is_empty()),
        });
        let skills = report.skills.iter().map(|it| Skill {
            name: it.name,
            status: it.status.name(),
            tried: it.tried,
            failed: it.failed,
        });
        let near = text::near_the_limit(outcome).map(|message| Warning {
            message,
            line: None,
            input: None,
        });
        Self {
            format: outcome.format.name(),
            seed: outcome.seed,
            seconds: outcome.seconds,
            complete: report.untried.is_empty(),
            untried: &report.untried,
            passed: report.passed.values().sum(),
            passed_at_limit: report.passed_at_limit,
            excused_runs: report.excused_runs,
            passed_by_shape: report
                .passed
                .iter()
                .map(|(shape, &cases)| (shape.name(), cases))
                .collect(),
            time_limit_seconds: outcome.time_limit.0.as_secs_f64(),
            memory_limit_bytes: outcome.memory_limit.0,
            worst_seconds: report.worst_time.as_ref().map(|it| it.0.as_secs_f64()),
            worst_memory_bytes: report.worst_memory.as_ref().map(|it| it.0),
            standard: outcome.standard,
            skills: skills.collect(),
            warnings: warnings.chain(near).collect(),
            bug: report.bugs.first().map(|bug| Bug::new(bug, outcome)),
            bugs: report.bugs.iter().map(|bug| Bug::new(bug, outcome)).collect(),
        }
    }
}

impl<'a> Bug<'a> {
    fn new(bug: &'a firemaze_stress::Bug, outcome: &'a Outcome) -> Self {
        let grid = bug.cases.get(text::shown_case(bug)).map(|case| case.grid.view());
        Self {
            verdict: bug.verdict.name().replace(' ', "-"),
            explanation: text::explanation(bug),
            cases: bug.cases.len(),
            rows: grid.map(|grid| grid.rows()),
            cols: grid.map(|grid| grid.cols()),
            input: String::from_utf8_lossy(&bug.input),
            expected: &bug.expected,
            actual: text::actual(bug, outcome),
            stderr: String::from_utf8_lossy(&bug.error_tail),
            line: bug.source_line,
            repeatable: bug.is_repeatable,
            consistent_with: bug.mistake.map(|it| Mistake {
                name: it.name(),
                summary: it.summary(),
                advice: it.advice(),
            }),
            fails_when: bug.fails_when.iter().cloned().chain(text::likely_cause(bug)).collect(),
            likely_format: bug.likely_format.map(Format::name),
            test: bug.origin.as_ref().map(|(file, case)| Test { file, case: *case }),
            replay: &outcome.replay,
        }
    }
}
