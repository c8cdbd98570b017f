//! The marks, for a spreadsheet.

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use super::Entry;
use crate::messages::shown;

/// Without this mark, Excel reads names in the machine's code page and not as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn csv(entries: &[&Entry], skills: &[&str]) -> Result<Vec<u8>> {
    let mut sheet =
        WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    sheet.write_record(["path", "verdict", "score", "first problem"].iter().chain(skills))?;
    for entry in entries {
        let status = |name: &&str| {
            let skill = entry.skills().iter().find(|skill| skill.name == *name);
            skill.map_or("", |skill| skill.status.name()).to_owned()
        };
        let cells = [
            escape_formula(&shown(&entry.submission.name)),
            entry.verdict().to_owned(),
            entry.score().map(|score| score.to_string()).unwrap_or_default(),
            escape_formula(&entry.first_problem()),
        ];
        sheet.write_record(cells.into_iter().chain(skills.iter().map(status)))?;
    }
    Ok(sheet.into_inner()?)
}

/// A spreadsheet takes a cell that starts with one of `=+-@` for a formula. In many countries a
/// new cell starts at each `;` too.
fn escape_formula(cell: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start().starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive(';').map(guard).collect()
}
