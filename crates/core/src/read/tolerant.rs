//! Reads a grid however it was saved, into a clean copy, or says what is wrong with it.

use super::{
    error::Flaw,
    header::Dimensions,
    marked::MarkedRow,
    scan::{blank_len, line_end, line_start, skip_blank_lines, skip_blanks, starts_with_number},
    split::{count_lines, is_boundary},
};
use crate::{
    Format, GridView,
    format::{FLOOR, Symbols, WALL},
};

/// Reads the rows into `copy`. Returns the grid and the offset just after its last row.
pub(super) fn read<'c>(
    text: &[u8],
    header_at: usize,
    Dimensions { rows, cols, end: mut at, .. }: Dimensions,
    symbols: Symbols,
    copy: &'c mut Vec<u8>,
) -> Result<(GridView<'c>, usize), Flaw> {
    copy.clear();
    let mut runner = None;
    for row in 1..=rows {
        let start = skip_blank_lines(text, at);
        if start == text.len() || is_boundary(text, start) {
            // The next line may lie in another part of the file, so report the end of this one.
            let expected = format!("row {row} of {rows}");
            return Err(Flaw::new(last_content(text, start), expected, "the end of the case"));
        }
        at = line_end(text, start);
        let line = text[start..at].trim_ascii_end();
        let is_plain = |byte: u8| (byte == FLOOR) | (byte == WALL) | (byte == symbols.fire);
        if line.len() == cols && line.iter().fold(true, |all, &byte| all & is_plain(byte)) {
            copy.extend_from_slice(line);
        } else {
            read_row(&text[..at], start, cols, symbols, &mut runner, copy)?;
        }
        copy.push(b'\n');
    }
    let runner = runner.ok_or_else(|| {
        let expected = format!("a runner `{}` in this grid", char::from(symbols.runner));
        Flaw::new(skip_blanks(text, header_at), expected, "none")
    })?;
    let stride = cols + 1;
    Ok((GridView { text: copy, rows, cols, stride, symbols, runner, fire_bands: u64::MAX }, at))
}

/// Reads the row that runs from `at` to the end of `text`.
fn read_row(
    text: &[u8],
    mut at: usize,
    cols: usize,
    symbols: Symbols,
    runner: &mut Option<usize>,
    copy: &mut Vec<u8>,
) -> Result<(), Flaw> {
    let mut cells = 0;
    while let Some(byte) = text.get(at) {
        let symbol = byte.to_ascii_uppercase();
        if !symbols.has(symbol) {
            match blank_len(&text[at..]) {
                0 if cells == cols && byte.is_ascii_digit() => {
                    let cause = "were two files joined with no line break between them?";
                    return Err(unknown_symbol(text, at, symbols).because(cause));
                }
                0 => return Err(unknown_symbol(text, at, symbols)),
                len => at += len,
            }
            continue;
        }
        if cells == cols {
            return Err(Flaw::new(at, format!("a row of {}", count_cells(cols)), "more"));
        }
        if symbol == symbols.runner && runner.replace(copy.len()).is_some() {
            return Err(Flaw::new(at, "one runner", format!("a second `{}`", char::from(*byte))));
        }
        copy.push(symbol);
        (cells, at) = (cells + 1, at + 1);
    }
    if cells < cols {
        return Err(Flaw::new(at, format!("a row of {}", count_cells(cols)), count_cells(cells)));
    }
    Ok(())
}

/// Where the next case starts. `at` is the offset just after the last row of `grid`.
pub(super) fn next_case(text: &[u8], at: usize, grid: &GridView) -> Result<usize, Flaw> {
    let next = skip_blank_lines(text, at);
    let surplus = |offset, found| {
        Err(Flaw::new(offset, format!("the case to end after row {}", grid.rows), found))
    };
    if looks_like_row(text, next, grid.symbols) {
        return surplus(skip_blanks(text, next), "another row".to_owned());
    }
    // Such a line may lie in another part of the file, and the fast path takes it for a header.
    if text.get(next).is_none_or(u8::is_ascii_digit) || starts_with_number(text, next) {
        return Ok(next);
    }
    // Below a blank line, `### Output` is a heading even if the maze is 3 wide.
    let widths: &[usize] = if count_lines(&text[at..next]) == 1 { &[grid.cols] } else { &[] };
    match MarkedRow::find(text, next, widths, grid.symbols) {
        Some(row) => {
            surplus(row.offset, format!("what looks like another row, with {}", row.marks))
        }
        None => Ok(next),
    }
}

/// Adds a hint to `flaw` if the rows fit the header once its sides are swapped.
#[cold]
pub(super) fn with_swap_hint(
    flaw: Flaw,
    text: &[u8],
    header: Dimensions,
    symbols: Symbols,
) -> Flaw {
    let (rows, cols) = (header.cols, header.rows);
    let fits =
        read(text, header.end, Dimensions { rows, cols, ..header }, symbols, &mut Vec::new())
            .is_ok_and(|(grid, end)| next_case(text, end, &grid).is_ok());
    if !fits {
        return flaw;
    }
    flaw.because(&format!("the grid is {rows} by {cols}: the header's sides may be swapped"))
}

/// Whether the line at `at` starts with cell symbols and nothing else.
pub(super) fn looks_like_row(text: &[u8], mut at: usize, symbols: Symbols) -> bool {
    // A few cells tell a row from prose, and a stream need not wait for the end of the line.
    for cells in 0..16 {
        at = skip_blanks(text, at);
        match text.get(at) {
            None | Some(b'\n' | b'\r') => return cells > 0,
            Some(&byte) if symbols.has(byte) => at += 1,
            Some(_) => return false,
        }
    }
    true
}

/// As [`looks_like_row`], in the symbols of any format.
pub(super) fn looks_like_any_row(text: &[u8], at: usize) -> bool {
    Format::ALL.iter().any(|format| looks_like_row(text, at, format.symbols()))
}

/// The end of the last line before `line` that has something on it.
fn last_content(text: &[u8], mut line: usize) -> usize {
    loop {
        let start = line_start(text, line);
        if start == 0 || skip_blanks(&text[..line], start) < line {
            return line;
        }
        line = start - 1;
    }
}

fn unknown_symbol(text: &[u8], at: usize, Symbols { runner, fire }: Symbols) -> Flaw {
    let (runner, fire) = (char::from(runner), char::from(fire));
    Flaw::at_character(text, at, format!("one of `#`, `.`, `{runner}`, `{fire}`"))
}

fn count_cells(cells: usize) -> String {
    format!("{cells} cell{}", if cells == 1 { "" } else { "s" })
}
