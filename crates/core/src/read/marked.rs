//! Finds a row of a maze that has other text on its line. Skipping that line would lose the row.
//!
//! No list of comment marks or tags is needed. A run of cell symbols is a row if no ordinary text
//! looks like it, or if it has the width that the line above calls for:
//!
//! ```text
//! // 2 4
//! // ####          as wide as a number above
//! #FJ.<br>         three or more cells, not all alike
//! ## Case #2...    no row
//! ```

use std::ops::Range;

use super::{
    error::{Flaw, quoted},
    scan::{line_end, skip_blanks},
};
use crate::format::{Symbols, WALL};

/// A row that shares its line with other text.
pub(super) struct MarkedRow {
    /// Where its cells start.
    pub offset: usize,
    /// Says what else is on the line.
    pub marks: String,
}

impl MarkedRow {
    /// Looks in the line that starts at `line`. A row there would have one of the `widths`.
    #[cold]
    pub fn find(text: &[u8], line: usize, widths: &[usize], symbols: Symbols) -> Option<Self> {
        let start = skip_blanks(text, line);
        let line = text[start..line_end(text, start)].trim_ascii_end();
        let runs = runs(line, symbols, widths.contains(&1));
        let row = runs.filter(|run| is_row(line, run.clone(), widths, symbols)).last()?;
        let marks = match (&line[..row.start], &line[skip_blanks(line, row.end)..]) {
            ([], []) => return None,
            ([], after) => format!("{} after it", quoted(after)),
            (before, []) => format!("{} before it", quoted(before)),
            (before, after) => format!("{} and {} around it", quoted(before), quoted(after)),
        };
        Some(Self { offset: start + row.start, marks })
    }

    pub fn flaw(&self) -> Flaw {
        Flaw::new(self.offset, "a row of a maze to be alone on its line", &self.marks)
            .because("take comment marks, tags and remarks off the maze")
    }
}

/// The numbers of a line such as `// 3 4`, if it has two side by side as a header does.
pub(super) fn header_numbers(line: &[u8]) -> Vec<usize> {
    let line = String::from_utf8_lossy(line);
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let numbers = |piece: &str| piece.split(is_gap).flat_map(str::parse).take(4).collect();
    let mut pieces = line.split(|c: char| !c.is_ascii_digit() && !is_gap(c)).map(numbers);
    pieces.find(|numbers: &Vec<usize>| numbers.len() > 1).unwrap_or_default()
}

fn is_row(line: &[u8], run: Range<usize>, widths: &[usize], symbols: Symbols) -> bool {
    let cells = || line[run.clone()].iter().copied().filter(|&byte| symbols.has(byte));
    let touches_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let stands_apart = !touches_word(line[..run.start].last()) && !touches_word(line.get(run.end));
    let is_mixed = cells().count() >= 3 && cells().min() != cells().max();
    // Without a wall, `U.S.` and `it's...` must not pass for rows.
    let is_unlike_prose = cells().any(|cell| cell == WALL)
        || stands_apart && !cells().any(|cell| cell.is_ascii_lowercase());
    is_mixed && is_unlike_prose || stands_apart && widths.contains(&cells().count())
}

/// The runs of cells in `line`. Single cells with blanks between them, as in `# J .`, are one run,
/// unless the maze `is_one_column`.
fn runs(line: &[u8], symbols: Symbols, is_one_column: bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut run = next_cells(line, at, symbols)?;
        let is_spaced = run.len() == 1 && !is_one_column;
        while is_spaced
            && let Some(next) = next_cells(line, run.end, symbols)
            && next.len() == 1
            && next.start == skip_blanks(line, run.end)
        {
            run.end = next.end;
        }
        at = run.end;
        Some(run)
    })
}

/// The first cells from `at` that touch each other. The `F` of `Fire` is no cell.
fn next_cells(line: &[u8], mut at: usize, symbols: Symbols) -> Option<Range<usize>> {
    let mut start = at;
    for word in line[at..].chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic()) {
        if !word.iter().all(|&byte| symbols.has(byte)) {
            if start < at {
                break;
            }
            start = at + word.len();
        }
        at += word.len();
    }
    (start < at).then_some(start..at)
}
