//! The marks, for a terminal.

use std::{cmp::Reverse, fmt::Write};

use anyhow::Result;
use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};
use firemaze_stress::Status;

use super::{Entry, Roster};
use crate::{
    commands::stress::text,
    messages::{count, shown},
};

/// A longer name widens only its own row. It is not cut, since any part may identify the student.
const NAME_WIDTH: usize = 64;
const NAMED_FILES: usize = 8;
const NAMED_SKILLS: usize = 5;

pub fn describe(entries: &[&Entry], roster: &Roster, saved: Option<String>) -> Result<String> {
    let mut text = rows(entries)?;
    let passed = entries.iter().filter(|it| it.is_ok()).count();
    write!(text, "\n{passed} of {} passed", count(entries.len() as u64, "solution"))?;
    let unscored = entries.iter().filter(|it| it.score().is_none()).count();
    if unscored > 0 {
        write!(text, "; {unscored} got no score")?;
    }
    let unknown_files: Vec<_> = roster.unknown_files().map(shown).collect();
    if !unknown_files.is_empty() {
        let files = count(unknown_files.len() as u64, "file");
        write!(
            text,
            "\nskipped {files} in no known language: {}",
            text::first(&unknown_files, NAMED_FILES)
        )?;
    }
    writeln!(text)?;
    for folder in &roster.without_solution {
        writeln!(text, "no solution in {}", shown(folder))?;
    }
    saved.map(|line| writeln!(text, "{line}")).transpose()?;

    let failures = commonest_failures(entries);
    if !failures.is_empty() {
        writeln!(text, "\nthe commonest failed skills:")?;
    }
    for (name, failed) in failures.into_iter().take(NAMED_SKILLS) {
        writeln!(text, "{failed:5}  {name}")?;
    }
    Ok(text)
}

fn rows(entries: &[&Entry]) -> Result<String> {
    let width = Term::stdout().size_checked().map_or(usize::MAX, |(_, cols)| cols.into());
    let names = entries.iter().map(|it| measure_text_width(&shown(&it.submission.name)));
    let name_width = names.fold("solution".len(), usize::max).min(NAME_WIDTH);
    let mut text = format!("{:name_width$}  verdict    score  problem\n", "solution");
    for entry in entries {
        let verdict = style(entry.verdict());
        let verdict = if entry.is_ok() { verdict.green() } else { verdict.red() };
        let score = entry.score().map_or("-".to_owned(), |score| score.to_string());
        let name = shown(&entry.submission.name);
        let start = format!(
            "{}  {verdict:10} {score:>5}  ",
            pad_str(&name, name_width, Alignment::Left, None)
        );
        // On a narrow terminal the problem wraps, rather than vanish.
        let room = width.saturating_sub(measure_text_width(&start)).max(width / 2);
        writeln!(text, "{}", (start + &truncate_str(&problem(entry), room, "...")).trim_end())?;
    }
    Ok(text)
}

fn problem(entry: &Entry) -> String {
    let Some(outcome) = entry.outcome().filter(|it| it.report.untried.is_empty() || !it.is_ok())
    else {
        return entry.first_problem();
    };
    let report = &outcome.report;
    let warnings =
        report.warnings.iter().map(text::warning_line).chain(text::near_the_limit(outcome));
    let warnings = warnings.filter(|_| outcome.is_ok()).map(|it| format!("warning: {it}"));
    report.bugs.iter().map(text::explanation).chain(warnings).collect::<Vec<_>>().join(" + ")
}

/// The failed skills with their counts, commonest first. In a tie the easier skill comes first.
fn commonest_failures(entries: &[&Entry]) -> Vec<(&'static str, usize)> {
    let skills = entries.iter().map(|it| it.skills()).max_by_key(|it| it.len()).unwrap_or_default();
    let failed = |index| {
        let statuses = entries.iter().filter_map(|it| it.skills().get(index));
        statuses.filter(|skill: &&firemaze_stress::Skill| skill.status == Status::Failed).count()
    };
    let counts = skills.iter().enumerate().map(|(index, skill)| (skill.name, failed(index)));
    let mut counts: Vec<_> = counts.filter(|&(_, failed)| failed > 0).collect();
    counts.sort_by_key(|&(_, failed)| Reverse(failed));
    counts
}
