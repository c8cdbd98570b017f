//! `firemaze check`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use firemaze_batch::{Batch, Summary};
use firemaze_core::Format;
use firemaze_judge::{CheckError, FaultKind, Finding, Findings};
use serde::Serialize;

use crate::{
    FOUND, KATTIS_ACCEPTED, KATTIS_REJECTED, TESTLIB_FAILURE, TROUBLE,
    args::{self, CheckProtocol},
    inputs::Source,
    messages::{self, command_line, count},
    output,
    progress::Progress,
    remarks,
};

const TESTLIB_PRESENTATION_ERROR: u8 = 2;

struct Files {
    input: Source,
    output: Source,
    answer: Option<Source>,
    report: Option<PathBuf>,
}

impl Files {
    fn new(args: &args::Check) -> Result<Self> {
        let (input, output, answer, report) = match (args.protocol, args.files.as_slice()) {
            (None, [input, output, answer @ ..]) if answer.len() <= 1 => {
                (input, output.as_path(), answer.first(), None)
            }
            (Some(CheckProtocol::Testlib), [input, output, answer, report @ ..])
                if report.len() <= 1 =>
            {
                (input, output.as_path(), Some(answer), report.first().cloned())
            }
            (Some(CheckProtocol::Kattis), [input, answer, feedback, ..]) => {
                (input, Path::new("-"), Some(answer), Some(feedback.join("judgemessage.txt")))
            }
            _ => bail!("wrong number of files; `firemaze check --help` lists them"),
        };
        let answer = answer.map(|path| Source::new(path));
        let files = Self { input: Source::new(input), output: Source::new(output), answer, report };
        ensure!(
            files.sources().filter(|it| it.is_stdin()).count() <= 1,
            "only one file can be `-`"
        );
        if let Some(report) = &files.report {
            output::refuse_to_overwrite(report, files.sources())?;
        }
        Ok(files)
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.input, &self.output].into_iter().chain(&self.answer)
    }
}

pub fn run(args: &args::Check) -> Result<u8> {
    match check(args) {
        Err(error) if args.protocol == Some(CheckProtocol::Testlib) => {
            messages::error(&error);
            Ok(TESTLIB_FAILURE)
        }
        result => result,
    }
}

fn check(args: &args::Check) -> Result<u8> {
    let files = Files::new(args)?;
    let progress = Progress::bytes(files.input.len);
    let input =
        files.input.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    // To a judge a contestant's bytes are what they are, even if they look like an archive.
    let output = if args.protocol.is_some() {
        files.output.open_raw()?
    } else {
        files.output.open_text()?
    };
    let answer = files.answer.as_ref().map(Source::open_text).transpose()?;
    let (batch, outputs) = (Batch::new(args.reading.options()), [output].into_iter().chain(answer));
    let (summary, findings) =
        firemaze_judge::check(&batch, input, outputs).map_err(|error| match error {
            CheckError::Input(error) => remarks::about(&files.input, error),
            CheckError::Output(index, cause) => {
                let source = files.sources().nth(1 + index).unwrap_or(&files.output);
                anyhow!(cause).context(format!("cannot read {source}"))
            }
            other => other.into(),
        })?;
    drop(progress);
    remarks::mention(&files.input, &summary);

    let (of_output, of_answer) = (&findings[0], findings.get(1).filter(|it| !it.first.is_empty()));
    let is_ok = of_output.first.is_empty() && of_answer.is_none();
    let mut lines = describe(args, &files.input, &summary, of_output);
    if let (Some(of_answer), Some(answer)) = (of_answer, &files.answer) {
        lines.push(format!("the answer file {answer} is itself wrong:"));
        lines.extend(
            describe(args, &files.input, &summary, of_answer)
                .iter()
                .map(|line| format!("  {line}")),
        );
    }
    let text = lines.join("\n");
    if let Some(report) = &files.report {
        output::write_file(report, format!("{text}\n").as_bytes())?;
    }
    if args.json {
        let (output, answer) = (Judged::new(of_output), findings.get(1).map(Judged::new));
        output::report_json(is_ok, Report { cases: summary.cases, output, answer })?;
    } else if args.protocol.is_some() {
        messages::plain(text);
    } else {
        output::report(text)?;
    }

    let fault = of_output.first.first().map(|finding| finding.fault.kind);
    Ok(match (args.protocol, fault) {
        (Some(CheckProtocol::Testlib), _) if of_answer.is_some() => TESTLIB_FAILURE,
        (Some(CheckProtocol::Testlib), Some(FaultKind::Malformed)) => TESTLIB_PRESENTATION_ERROR,
        (Some(CheckProtocol::Kattis), _) if of_answer.is_some() => TROUBLE,
        (Some(CheckProtocol::Kattis), Some(_)) => KATTIS_REJECTED,
        (Some(CheckProtocol::Kattis), None) => KATTIS_ACCEPTED,
        _ if is_ok => 0,
        _ => FOUND,
    })
}

fn describe(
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
            fault.actual
        ));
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
struct Report<'a> {
    cases: u64,
    output: Judged<'a>,
    answer: Option<Judged<'a>>,
}

#[derive(Serialize)]
struct Judged<'a> {
    ok: bool,
    wrong_cases: u64,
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
    fn new(findings: &'a Findings) -> Self {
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
        Self { ok: findings.first.is_empty(), wrong_cases: findings.wrong_cases, first_faults }
    }
}
