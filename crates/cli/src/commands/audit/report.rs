//! What an audit found, as text or JSON.

use std::{borrow::Cow, fmt::Write};

use anyhow::Result;
use console::style;
use firemaze_core::Format;
use firemaze_judge::{Audit, Catch, Spread};
use serde::Serialize;

use super::fill::Written;
use crate::{
    inputs::Source,
    messages::{count, shown},
};

pub fn describe(audit: &Audit, sources: &[Source], written: &[Written]) -> Result<String> {
    let (cases, files) = (count(audit.cases, "case"), count(sources.len() as u64, "file"));
    let mut text = format!("{cases} in {files} ({})\n\n", audit.format.unwrap_or_default());
    for (mistake, catch) in audit.mistakes() {
        let summary = mistake.summary();
        match catch {
            Some(Catch { file, case, .. }) => {
                writeln!(text, "caught    {summary}: {}, case {case}", sources[file])?;
            }
            None => writeln!(text, "{}  {summary}", style("SURVIVES").red().bold())?,
        }
    }
    for (title, spread) in [("longer side", &audit.sides), ("answer", &audit.answers)] {
        writeln!(text, "\nCases by {title} (at most {}):", spread.largest())?;
        for (least, greatest, cases) in spread.classes() {
            let class = match least {
                0 => "no escape".to_owned(),
                1 => "1".to_owned(),
                _ => format!("{least}-{greatest}"),
            };
            let percent = 100.0 * cases as f64 / audit.cases as f64;
            writeln!(text, "{class:>15} {cases:>9} {percent:>4.0}%")?;
        }
    }
    writeln!(
        text,
        "\nNot checked, because these do not change the answers:\n  {}",
        Audit::NOT_JUDGED.join("\n  ")
    )?;
    let caught = audit.mistakes().filter(|(_, catch)| catch.is_some()).count();
    write!(text, "\n{caught} of {} mistakes are caught", audit.mistakes().count())?;
    for Written { path, mistakes } in written {
        write!(text, "\n\nwrote {}, which catches:", shown(path))?;
        for mistake in mistakes {
            write!(text, "\n  {}", mistake.summary())?;
        }
    }
    Ok(text)
}

#[derive(Serialize)]
pub struct Report<'a> {
    format: Option<&'static str>,
    cases: u64,
    mistakes: Vec<Mistake<'a>>,
    not_judged: &'static [&'static str],
    longer_sides: Vec<Class>,
    answers: Vec<Class>,
    written: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    file: Cow<'a, str>,
    catches: Vec<&'static str>,
}

#[derive(Serialize)]
struct Mistake<'a> {
    name: &'static str,
    summary: &'static str,
    caught_by: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: Cow<'a, str>,
    case: u64,
}

#[derive(Serialize)]
struct Class {
    min: u64,
    max: u64,
    cases: u64,
}

impl<'a> Report<'a> {
    pub fn new(audit: &Audit, sources: &'a [Source], written: &'a [Written]) -> Self {
        let place =
            |it: Catch| Place { file: sources[it.file].path.to_string_lossy(), case: it.case };
        let mistakes = audit.mistakes().map(|(it, catch)| Mistake {
            name: it.name(),
            summary: it.summary(),
            caught_by: catch.map(place),
        });
        let classes = |spread: &Spread| {
            spread.classes().map(|(min, max, cases)| Class { min, max, cases }).collect()
        };
        let test = |it: &'a Written| Test {
            file: it.path.to_string_lossy(),
            catches: it.mistakes.iter().map(|mistake| mistake.name()).collect(),
        };
        Self {
            format: audit.format.map(Format::name),
            cases: audit.cases,
            mistakes: mistakes.collect(),
            not_judged: Audit::NOT_JUDGED,
            longer_sides: classes(&audit.sides),
            answers: classes(&audit.answers),
            written: written.iter().map(test).collect(),
        }
    }
}
