//! `firemaze validate`

use std::borrow::Cow;

use anyhow::{Result, ensure};
use firemaze_core::ReadError;
use firemaze_judge::{Validation, Validator};
use serde::Serialize;

use crate::{
    args::{self, ValidateProtocol},
    diagnostics,
    exit::{self, FOUND, KATTIS_ACCEPTED, KATTIS_REJECTED, TESTLIB_FAILURE},
    finder,
    inputs::{self, Source},
    messages::{self, count},
    output::{self, Output},
    progress::Progress,
};

pub fn run(args: &args::Validate) -> Result<u8> {
    let sources = finder::expand(&args.inputs)?;
    if let Some(path) = &args.output {
        ensure!(sources.len() == 1, "--fix takes one input");
        ensure!(!inputs::is_dash(path), "--fix writes a file; standard output holds the report");
        output::refuse_to_overwrite(path, &sources)?;
    }
    let validator = Validator::new(args.reading.options());
    let (progress, mut reports) = (Progress::bytes(inputs::total_len(&sources)), Vec::new());
    for source in &sources {
        match validate(args, source, &validator, &progress) {
            Ok(found) => reports.push((source, found)),
            Err(error) => messages::error(&error),
        }
    }
    drop(progress);
    let has_trouble = reports.len() < sources.len();
    let is_valid = reports.iter().all(|(_, found)| found.problems == 0);
    let is_for_testlib = args.protocol == Some(ValidateProtocol::Testlib);
    for path in args.testlib_files.paths() {
        output::refuse_to_overwrite(path, &sources)?;
        output::write_file(path, b"")?;
    }
    if args.json {
        let files = reports.iter().map(|(source, found)| File::new(source, found, args.fix));
        output::report_json(is_valid && !has_trouble, Report { files: files.collect() })?;
    } else {
        for (source, found) in &reports {
            let text = describe(source, found, args.fix);
            match found.problems {
                0 if is_for_testlib => {}
                _ if is_for_testlib => messages::plain(format_args!("FAIL {text}")),
                _ => output::report(text)?,
            }
        }
    }
    if args.protocol.is_none() && !args.json && reports.iter().any(|(_, it)| it.is_miscounted) {
        messages::note(diagnostics::COUNT_TIP);
    }
    Ok(match (args.protocol, is_valid) {
        _ if has_trouble => exit::trouble(),
        (None | Some(ValidateProtocol::Testlib), true) => 0,
        (Some(ValidateProtocol::Testlib), false) => TESTLIB_FAILURE,
        (Some(_), true) => KATTIS_ACCEPTED,
        (Some(_), false) => KATTIS_REJECTED,
        (None, false) => FOUND,
    })
}

fn validate(
    args: &args::Validate,
    source: &Source,
    validator: &Validator,
    progress: &Progress,
) -> Result<Validation> {
    let input = source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    let Some(path) = &args.output else {
        let found = if args.protocol.is_some() {
            validator.validate_as_stored(input)
        } else {
            validator.validate(input)
        };
        return found.map_err(|error| diagnostics::error_in(source, error));
    };
    let mut fixed = Output::create(Some(path))?;
    let found =
        validator.fix(input, &mut fixed).map_err(|error| diagnostics::error_in(source, error))?;
    if found.is_whole {
        fixed.finish()?;
    }
    Ok(found)
}

fn describe(source: &Source, found: &Validation, was_to_fix: bool) -> String {
    let line = |ReadError { line, column, case, expected, typed, .. }: &ReadError| {
        let case = case.map(|case| format!("case {case}: ")).unwrap_or_default();
        format!("{source}:{line}:{column}: {case}expected {expected}, found {}\n", typed.found)
    };
    let lines: String = found.first.iter().map(line).collect();
    let (problems, listed) = (count(found.problems, "problem"), found.first.len());
    let dropped = match found.other_lines {
        0 => String::new(),
        lines => format!("; dropped {} of other text", count(lines, "line")),
    };
    let verdict = match found.problems {
        0 if was_to_fix => format!("fixed{dropped}"),
        0 => "valid".to_owned(),
        _ if was_to_fix && found.is_whole => format!("layout fixed, but still {problems}{dropped}"),
        _ if was_to_fix => format!("{problems} that only you can fix; nothing was written"),
        all if all > listed as u64 => format!("{problems}, of which the first {listed} are listed"),
        _ => problems,
    };
    format!("{lines}{source}: {verdict}")
}

#[derive(Serialize)]
struct Report<'a> {
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(rename = "file")]
    path: Cow<'a, str>,
    fixed: bool,
    dropped_lines: u64,
    problems: u64,
    first_problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    line: u64,
    column: u64,
    case: Option<u64>,
    expected: &'a str,
    actual: &'a str,
}

impl<'a> File<'a> {
    fn new(source: &'a Source, found: &'a Validation, was_to_fix: bool) -> Self {
        let problem = |it: &'a ReadError| {
            let ReadError { line, column, case, .. } = *it;
            Problem { line, column, case, expected: &it.expected, actual: &it.found }
        };
        let fixed = was_to_fix && found.is_whole;
        Self {
            path: source.path.to_string_lossy(),
            fixed,
            dropped_lines: if fixed { found.other_lines } else { 0 },
            problems: found.problems,
            first_problems: found.first.iter().map(problem).collect(),
        }
    }
}
