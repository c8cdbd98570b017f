//! What a check found, as text or JSON.

use std::path::Path;

use firemaze_batch::Summary;
use firemaze_core::Format;
use firemaze_judge::{Finding, Findings};
use serde::Serialize;

use crate::{
    args,
    inputs::Source,
    messages::{command_line, count},
};

pub fn describe(
    args: &args::Check,
    input: &Source,
    summary: &Summary,
    findings: &Findings,
) -> Vec<String> {
    let mut lines = Vec::new();
    for Finding { place, fault, .. } in &findings.first {
        let place = place.map(|(case, line)| format!("case {case} ({input}:{line}): "));
        lines.push(format!(
            "{}expected {}, found {}",
            place.unwrap_or_default(),
            fault.expected,
            fault.typed
        ));
    }
    if let Some(shift) = findings.shift {
        lines.truncate(1);
        let cause = if shift.is_missing { "a line is missing there" } else { "that line is extra" };
        lines
            .push(format!("wrong: {cause}, and the answers after it are right but shifted by one"));
        return lines;
    }
    let cases = count(summary.cases, "case");
    let described = findings.first.iter().filter(|finding| finding.place.is_some()).count() as u64;
    lines.push(match findings.wrong_cases {
        0 if lines.is_empty() => format!("ok: {cases}"),
        0 => format!("wrong: extra output after {cases}"),
        wrong if wrong > described => {
            format!("wrong: {wrong} of {cases}, {} not shown", wrong - described)
        }
        wrong => format!("wrong: {wrong} of {cases}"),
    });
    let is_labelled = |first: &Finding| first.fault.actual.starts_with("Case 1:");
    if !summary.format.numbers_answers() && findings.first.first().is_some_and(is_labelled) {
        lines.push(format!("the answers are numbered: try --format {}", Format::LightOj));
    } else if let Some((case, _)) = findings.first.first().and_then(|finding| finding.place) {
        let format =
            args.reading.format.map(|format| format!(" --format {format}")).unwrap_or_default();
        // A leading dash would make the name an option.
        let is_optionlike =
            !input.is_stdin() && input.path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = Path::new(if is_optionlike { "." } else { "" }).join(&input.path);
        lines.push(format!("see it: firemaze show {} --case {case}{format}", command_line([path])));
    }
    lines
}

#[derive(Serialize)]
pub struct Report<'a> {
    pub cases: u64,
    pub output: Judged<'a>,
    pub answer: Option<Judged<'a>>,
}

#[derive(Serialize)]
pub struct Judged<'a> {
    ok: bool,
    wrong_cases: u64,
    /// `missing` or `extra`, if one such line accounts for all faults.
    shifted_by: Option<&'static str>,
    first_faults: Vec<Fault<'a>>,
}

#[derive(Serialize)]
struct Fault<'a> {
    case: Option<u64>,
    line: Option<u64>,
    kind: &'static str,
    expected: &'a str,
    actual: &'a str,
}

impl<'a> Judged<'a> {
    pub fn new(findings: &'a Findings) -> Self {
        let fault = |Finding { place, fault, .. }: &'a Finding| {
            let (case, line) = place.unzip();
            Fault {
                case,
                line,
                kind: fault.kind.name(),
                expected: &fault.expected,
                actual: &fault.actual,
            }
        };
        let first_faults = findings.first.iter().map(fault).collect();
        Self {
            ok: findings.first.is_empty(),
            wrong_cases: findings.wrong_cases,
            shifted_by: findings.shift.map(|it| if it.is_missing { "missing" } else { "extra" }),
            first_faults,
        }
    }
}
