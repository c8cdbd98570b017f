//! Finds a row of a maze that has other text on its line. Skipping that line would lose the row.
//!
//! No list of comment marks or tags is needed. A run of cell symbols counts as a row in two cases:
//!
//! ```text
//! // 2 4
//! // ####          it is as wide as the header or the maze above says
//! #FJ.<br>         it has three or more cells, not all the same, with a wall or the runner
//! ## Case #2...    neither
//! ```
//!
//! A statement may name the symbols, as in `#, ., J, F` or `**#**`. Only its width makes that a row.

use std::ops::Range;

use super::{
    error::{Flaw, quoted},
    scan::{line_end, skip_blanks},
    tolerant::{looks_like_any_row, looks_like_row},
};
use crate::{
    Format,
    format::{Symbols, WALL},
};

/// A row that shares its line with other text.
pub(super) struct MarkedRow {
    /// Where its cells start.
    pub offset: usize,
    /// Says what else is on the line.
    pub marks: String,
}

/// Watches the lines that a reader is about to skip.
#[derive(Default)]
pub(super) struct SkippedLines<'t> {
    /// The last one with a letter or a digit. A `>` alone is a blank line in a quote.
    last: &'t [u8],
}

impl<'t> SkippedLines<'t> {
    /// The error for skipping the line at `line`, if it holds such a row in any format's symbols.
    pub fn check(&mut self, text: &'t [u8], line: usize) -> Option<Flaw> {
        let content = &text[skip_blanks(text, line)..line_end(text, line)];
        let widths = widths_in_header(self.last, content);
        if has_word(content) {
            self.last = content;
        }
        row_in_any_format(text, line, &widths)
    }
}

fn row_in_any_format(text: &[u8], line: usize, widths: &[usize]) -> Option<Flaw> {
    // A row with nothing else on its line is left to the caller. But `# J.` is no such row if
    // `# 1 2` is above it.
    if widths.is_empty() && looks_like_any_row(text, line) {
        return None;
    }
    let rows =
        Format::ALL.iter().filter_map(|it| MarkedRow::find(text, line, widths, it.symbols()));
    let MarkedRow { offset, marks } = rows.min_by_key(|row| row.marks.len())?;
    let found = format!("what looks like a row of a maze, with {marks}");
    let advice = "take comment marks, tags and remarks off a maze, or delete the line";
    Some(Flaw::new(offset, "a case or a note", found).because(advice))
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
            ([], []) if looks_like_row(line, 0, symbols) => return None,
            ([], []) => "marks between its cells".to_owned(),
            ([], after) => format!("{} after it", quoted(after)),
            (before, []) => format!("{} before it", quoted(before)),
            (before, after) => format!("{} and {} around it", quoted(before), quoted(after)),
        };
        Some(Self { offset: start + row.start, marks })
    }
}

/// The numbers of a `header` such as `// 3 4` or `3x4`. Empty if that line is no header.
fn widths_in_header(header: &[u8], next_line: &[u8]) -> Vec<usize> {
    // `Posted Jan 1, 2011` is prose. A mark such as `REM` is on the next line too.
    let before = &header[..header.iter().position(u8::is_ascii_digit).unwrap_or(0)];
    if has_word(before) && !next_line.starts_with(before) {
        return Vec::new();
    }
    let header = String::from_utf8_lossy(header);
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | 'x' | '×');
    let numbers = |piece: &str| piece.split(is_gap).flat_map(str::parse).take(4).collect();
    let mut pieces = header.rsplit(|c: char| !c.is_ascii_digit() && !is_gap(c)).map(numbers);
    // Only the last numbers count, and they must be sides: not `2024-05-02 10:30` or `1,000`.
    match pieces.find(|numbers: &Vec<usize>| !numbers.is_empty()) {
        Some(numbers) if matches!(numbers[..], [1..=1000, 1..=1000, ..]) => numbers,
        _ => Vec::new(),
    }
}

fn is_row(line: &[u8], run: Range<usize>, widths: &[usize], symbols: Symbols) -> bool {
    let cells = || line[run.clone()].iter().copied().filter(|&byte| symbols.has(byte));
    let is_in_word =
        |at: usize| line.get(at).is_some_and(u8::is_ascii_alphanumeric) && !is_escaped(line, at);
    let stands_apart = !is_in_word(run.start.wrapping_sub(1)) && !is_in_word(run.end);
    let is_mixed = cells().count() >= 3 && cells().min() != cells().max();
    // Without a wall, `U.S.`, `it's...` and `(bold).**` must not pass for rows.
    let has = |symbol: u8| cells().any(|cell| cell == symbol);
    let is_unlike_prose = has(WALL) || stands_apart && has(symbols.runner);
    // `Each cell is one of #, ., J, F.` lists the symbols, and may end with a full stop.
    let is_legend = || {
        let mut listed: Vec<u8> = cells().collect();
        let is_spaced = listed.len() < run.len();
        listed.pop_if(|last| *last == b'.');
        listed.sort_unstable();
        is_spaced
            && listed.windows(2).all(|pair| pair[0] != pair[1])
            && (has_word(&line[..run.start]) || has_word(&line[run.end..]))
    };
    let is_bold_symbol = matches!(line[run.clone()], [b'*', b'*', _, b'*', b'*']);
    is_mixed && is_unlike_prose && !is_bold_symbol && !is_legend()
        || stands_apart && widths.contains(&cells().count())
}

/// The runs of cells in `line`. Single cells with no word between them, as in `# J .` or
/// `'#','J','.'`, are one run, unless the maze `is_one_column`.
fn runs(line: &[u8], symbols: Symbols, is_one_column: bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut run = next_cells(line, at, symbols)?;
        let is_spaced = run.len() == 1 && !is_one_column;
        while is_spaced
            && let Some(next) = next_cells(line, run.end, symbols)
            && next.len() == 1
            && !has_word(&line[run.end..next.start])
        {
            run.end = next.end;
        }
        at = run.end;
        Some(run)
    })
}

fn has_word(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).contains(char::is_alphanumeric)
}

/// The first cells from `at` that touch each other. The `F` of `Fire` is no cell.
fn next_cells(line: &[u8], mut at: usize, symbols: Symbols) -> Option<Range<usize>> {
    let mut start = at;
    while at < line.len() {
        let letters = line[at..].iter().take_while(|byte| byte.is_ascii_alphabetic());
        let len = if is_escaped(line, at) { 1 } else { letters.count().max(1) };
        if !line[at..at + len].iter().all(|&byte| symbols.has(byte)) {
            if start < at {
                break;
            }
            start = at + len;
        }
        at += len;
    }
    (start < at).then_some(start..at)
}

/// The `n` of a `\n` in a string literal belongs to no word.
fn is_escaped(line: &[u8], at: usize) -> bool {
    line[..at].ends_with(b"\\")
}
