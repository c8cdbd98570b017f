//! `firemaze check`

mod compare;
mod folder;
mod report;
mod testlib;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use firemaze_batch::{Batch, Summary};
use firemaze_judge::{FaultKind, Findings};
use report::{Judged, Report};
use testlib::Verdict;

use crate::{
    args::{self, CheckProtocol},
    diagnostics,
    exit::{FOUND, KATTIS_ACCEPTED, KATTIS_REJECTED, TROUBLE},
    inputs::Source,
    messages, output,
    progress::Progress,
};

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
            _ => bail!("wrong number of files; see the usage lines of `firemaze check --help`"),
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

struct Checked {
    summary: Summary,
    /// Those of the output, and then those of the answer file if there is one.
    findings: Vec<Findings>,
    text: String,
}

impl Checked {
    fn fault(&self) -> Option<FaultKind> {
        self.findings[0].first.first().map(|finding| finding.fault.kind)
    }

    fn is_answer_file_wrong(&self) -> bool {
        self.findings.get(1).is_some_and(|it| !it.first.is_empty())
    }
}

pub fn run(args: &args::Check) -> Result<u8> {
    match (args.protocol, &args.files[..]) {
        (None, [folder]) if folder.is_dir() => return folder::run(args, folder),
        (Some(CheckProtocol::Testlib), _) => return Ok(for_testlib(args)),
        _ => {}
    }
    let files = Files::new(args)?;
    let checked = check(args, &files)?;
    diagnostics::warn(&files.input, &checked.summary);
    let is_ok = checked.fault().is_none() && !checked.is_answer_file_wrong();
    if let Some(report) = &files.report {
        output::write_file(report, format!("{}\n", checked.text).as_bytes())?;
        messages::plain(&checked.text);
        return Ok(if checked.is_answer_file_wrong() {
            TROUBLE
        } else if is_ok {
            KATTIS_ACCEPTED
        } else {
            KATTIS_REJECTED
        });
    }
    if args.json {
        let (output, answer) =
            (Judged::new(&checked.findings[0]), checked.findings.get(1).map(Judged::new));
        output::report_json(is_ok, Report { cases: checked.summary.cases, output, answer })?;
    } else {
        output::report(checked.text)?;
    }
    Ok(if is_ok { 0 } else { FOUND })
}

fn for_testlib(args: &args::Check) -> u8 {
    let files = match Files::new(args) {
        Ok(files) => files,
        Err(error) => {
            return testlib::conclude(Verdict::Failure, &format!("{error:#}"), None, false);
        }
    };
    let conclude = |verdict, message: &str| {
        testlib::conclude(verdict, message, files.report.as_deref(), args.appes)
    };
    if !files.output.is_stdin() && !files.output.path.exists() && files.input.path.exists() {
        return conclude(Verdict::Malformed, &format!("there is no output file {}", files.output));
    }
    let checked = match check(args, &files) {
        Ok(checked) => checked,
        Err(error) => return conclude(Verdict::Failure, &format!("{error:#}")),
    };
    let verdict = match checked.fault() {
        _ if checked.is_answer_file_wrong() => Verdict::Failure,
        None => Verdict::Accepted,
        Some(FaultKind::Malformed) => Verdict::Malformed,
        Some(_) => Verdict::Wrong,
    };
    let code = conclude(verdict, &checked.text);
    diagnostics::warn(&files.input, &checked.summary);
    code
}

fn check(args: &args::Check, files: &Files) -> Result<Checked> {
    let progress = Progress::bytes(files.input.len);
    let input =
        files.input.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
    // A judge does not unpack a contestant's output, even if it looks like an archive.
    let output = match args.protocol {
        None => files.output.open_text()?,
        Some(CheckProtocol::Testlib) => testlib::without_byte_order_mark(files.output.open_raw()?)?,
        Some(CheckProtocol::Kattis) => files.output.open_raw()?,
    };
    let mut outputs = vec![(&files.output, output)];
    if let Some(answer) = &files.answer {
        outputs.push((answer, answer.open_text()?));
    }
    let (summary, findings) =
        compare::compare(&Batch::new(args.reading.options()), &files.input, input, outputs)?;
    let describe = |findings| report::describe(args, &files.input, &summary, findings);
    let mut lines = describe(&findings[0]);
    if let Some((of_answer, answer)) =
        findings.get(1).filter(|it| !it.first.is_empty()).zip(files.answer.as_ref())
    {
        lines.push(format!("the answer file {answer} is itself wrong:"));
        lines.extend(describe(of_answer).iter().map(|line| format!("  {line}")));
    }
    Ok(Checked { summary, findings, text: lines.join("\n") })
}
