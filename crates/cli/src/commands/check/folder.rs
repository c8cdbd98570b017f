//! Checks a tree of tests against their answer files.

use std::{borrow::Cow, path::Path};

use anyhow::{Result, ensure};
use firemaze_batch::Batch;
use serde::Serialize;

use super::{
    compare::compare,
    report::{self, Judged},
};
use crate::{
    FOUND, TROUBLE, args,
    finder::{self, Names},
    inputs::Source,
    messages::{self, count, shown},
    output,
    progress::Progress,
    remarks,
};

#[derive(Serialize)]
struct Report<'a> {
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

pub fn run(args: &args::Check, folder: &Path) -> Result<u8> {
    let tests = finder::find(folder, Names::Any);
    ensure!(
        !tests.pairs.is_empty(),
        "{} has no tests named like 1.in, input1.txt or 01",
        shown(folder)
    );
    let batch = Batch::new(args.reading.options());
    let progress = Progress::bytes(tests.pairs.iter().map(|(input, _)| input.len).sum());
    let (mut checked, mut lone, mut unreadable) = (Vec::new(), Vec::new(), 0);
    for (source, answer) in &tests.pairs {
        let Some(answer) = answer.as_deref().map(Source::new) else {
            lone.push((&source.path, "answer"));
            continue;
        };
        let result = source.open(args.reading.no_mmap).and_then(|input| {
            compare(
                &batch,
                source,
                input.with_progress(|bytes| progress.advance(bytes)),
                vec![(&answer, answer.open_text()?)],
            )
        });
        match result {
            Ok((summary, mut findings)) => {
                remarks::mention(source, &summary);
                checked.push((source, answer, summary, findings.remove(0)));
            }
            Err(error) => {
                messages::error(&error);
                unreadable += 1;
            }
        }
    }
    drop(progress);
    lone.extend(tests.lone_answers.iter().map(|path| (path, "input")));
    let wrong: Vec<_> =
        checked.iter().filter(|(.., findings)| !findings.first.is_empty()).collect();
    let is_ok = wrong.is_empty() && lone.is_empty() && unreadable == 0;
    if args.json {
        let tests_json = checked.iter().map(|(source, answer, summary, findings)| Test {
            file: source.path.to_string_lossy(),
            answer_file: answer.path.to_string_lossy(),
            cases: summary.cases,
            answer: Judged::new(findings),
        });
        let without_partner = lone.iter().map(|(path, _)| path.to_string_lossy()).collect();
        output::report_json(
            is_ok,
            Report {
                tests: tests_json.collect(),
                without_partner,
                unreadable,
                skipped_files: tests.skipped,
            },
        )?;
    } else {
        for (source, answer, summary, findings) in &wrong {
            output::report(format_args!(
                "{answer} is wrong:\n  {}",
                report::describe(args, source, summary, findings).join("\n  ")
            ))?;
        }
        for (path, missing) in &lone {
            output::report(format_args!("{} has no {missing} file", shown(path)))?;
        }
        let others = [
            (wrong.len(), "wrong"),
            (lone.len(), "with no partner"),
            (unreadable, "unreadable"),
            (tests.skipped as usize, "other files skipped"),
        ];
        let others = others
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(number, what)| format!(", {number} {what}"))
            .collect::<Vec<_>>()
            .concat();
        output::report(format_args!(
            "{}: {} right{others}",
            if is_ok { "ok" } else { "not ok" },
            count((checked.len() - wrong.len()) as u64, "test")
        ))?;
    }
    Ok(if unreadable > 0 {
        TROUBLE
    } else if is_ok {
        0
    } else {
        FOUND
    })
}
