//! Checks a tree of tests against their answer files.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::Result;
use firemaze_batch::{Batch, Summary};
use firemaze_judge::Findings;
use serde::Serialize;

use super::{
    compare::compare,
    report::{self, Judged},
};
use crate::{
    args, diagnostics,
    exit::{FOUND, TROUBLE},
    finder,
    inputs::Source,
    messages::{self, count, shown},
    output,
    progress::Progress,
};

/// A test, and what is wrong with each of its answer files.
struct Checked<'a> {
    input: &'a Source,
    summary: Summary,
    answers: Vec<(Source, Findings)>,
}

impl Checked<'_> {
    fn wrong_answers(&self) -> impl Iterator<Item = &(Source, Findings)> {
        self.answers.iter().filter(|(_, findings)| !findings.first.is_empty())
    }
}

#[derive(Default)]
struct Results<'a> {
    checked: Vec<Checked<'a>>,
    /// Each with the kind of file that it lacks.
    without_partner: Vec<(&'a Path, &'static str)>,
    unreadable: usize,
    skipped: u64,
}

pub fn run(args: &args::Check, path: &Path) -> Result<u8> {
    let folder = finder::find(path)?;
    let batch = Batch::new(args.reading.options());
    let progress = Progress::bytes(folder.tests.iter().map(|(input, _)| input.len).sum());
    let mut results = Results { skipped: folder.skipped, ..Results::default() };
    for (input, answers) in &folder.tests {
        if answers.is_empty() {
            results.without_partner.push((&input.path, "answer"));
            continue;
        }
        match check(args, &batch, &progress, input, answers) {
            Ok(checked) => results.checked.push(checked),
            Err(error) => {
                messages::error(&error);
                results.unreadable += 1;
            }
        }
    }
    drop(progress);
    results.without_partner.extend(folder.lone_answers.iter().map(|path| (&**path, "input")));
    if args.json {
        output::report_json(results.is_ok(), Report::new(&results))?;
    } else {
        output::report(results.describe(args))?;
    }
    Ok(match results.unreadable {
        0 if results.is_ok() => 0,
        0 => FOUND,
        _ => TROUBLE,
    })
}

fn check<'a>(
    args: &args::Check,
    batch: &Batch,
    progress: &Progress,
    input: &'a Source,
    answers: &[PathBuf],
) -> Result<Checked<'a>> {
    let answers: Vec<Source> = answers.iter().map(|path| Source::new(path)).collect();
    let text = input.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    let outputs = answers.iter().map(|answer| Ok((answer, answer.open_text()?)));
    let (summary, findings) = compare(batch, input, text, outputs.collect::<Result<_>>()?)?;
    diagnostics::warn(input, &summary);
    Ok(Checked { input, summary, answers: answers.into_iter().zip(findings).collect() })
}

impl Results<'_> {
    fn wrong_tests(&self) -> usize {
        self.checked.iter().filter(|test| test.wrong_answers().next().is_some()).count()
    }

    fn is_ok(&self) -> bool {
        self.wrong_tests() == 0 && self.without_partner.is_empty() && self.unreadable == 0
    }

    fn describe(&self, args: &args::Check) -> String {
        let mut lines = Vec::new();
        for test in &self.checked {
            for (answer, findings) in test.wrong_answers() {
                let faults = report::describe(args, test.input, &test.summary, findings);
                lines.push(format!("{answer} is wrong:\n  {}", faults.join("\n  ")));
            }
        }
        for (path, missing) in &self.without_partner {
            lines.push(format!("{} has no {missing} file", shown(path)));
        }
        let right = count((self.checked.len() - self.wrong_tests()) as u64, "test");
        let mut totals = vec![format!("{right} right")];
        for (number, what) in [
            (self.wrong_tests(), "wrong"),
            (self.without_partner.len(), "unpaired"),
            (self.unreadable, "unreadable"),
            (
                self.skipped as usize,
                if self.skipped == 1 { "other file skipped" } else { "other files skipped" },
            ),
        ] {
            totals.extend((number > 0).then(|| format!("{number} {what}")));
        }
        lines.push(format!(
            "{}: {}",
            if self.is_ok() { "ok" } else { "not ok" },
            totals.join(", ")
        ));
        lines.join("\n")
    }
}

#[derive(Serialize)]
struct Report<'a> {
    /// One for each answer file.
    tests: Vec<Test<'a>>,
    without_partner: Vec<Cow<'a, str>>,
    unreadable: usize,
    skipped_files: u64,
}

#[derive(Serialize)]
struct Test<'a> {
    file: Cow<'a, str>,
    answer_file: Cow<'a, str>,
    cases: u64,
    #[serde(flatten)]
    answer: Judged<'a>,
}

impl<'a> Report<'a> {
    fn new(results: &'a Results) -> Self {
        let tests = results.checked.iter().flat_map(|test| {
            test.answers.iter().map(|(answer, findings)| Test {
                file: test.input.path.to_string_lossy(),
                answer_file: answer.path.to_string_lossy(),
                cases: test.summary.cases,
                answer: Judged::new(findings),
            })
        });
        let without_partner =
            results.without_partner.iter().map(|(path, _)| path.to_string_lossy());
        Self {
            tests: tests.collect(),
            without_partner: without_partner.collect(),
            unreadable: results.unreadable,
            skipped_files: results.skipped,
        }
    }
}
