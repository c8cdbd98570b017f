//! The top of a file: prose to skip, the format, and the number of cases.

use super::{
    error::Flaw,
    header::{self, MAX_NUMBER_LEN},
    lexis::{
        line_end, number_end, skip_blank_lines, skip_blanks, skip_separator, skip_space,
        starts_with_number,
    },
    split::first_boundary,
    tolerant::looks_like_row,
};
use crate::{
    Format,
    format::{FLOOR, WALL},
};

/// A heading is short. With more lines or longer ones, this is not a maze file.
const MAX_PROSE_LINES: u64 = 200;
const MAX_PROSE_LINE_LEN: usize = 4096;

pub(super) struct Preamble {
    pub format: Format,
    pub declared_cases: Option<u64>,
    pub prose_lines: u64,
    pub end: usize,
}

pub(super) fn read(text: &[u8], named: Option<Format>) -> Result<Preamble, Flaw> {
    let (line, prose_lines) = skip_prose(text)?;
    let start = skip_blanks(text, line);
    let (numbers, first_row) = count_numbers(text, start);
    let by_symbols = formats_by_symbols(text, first_row);
    let fits = |format: &Format| leading_numbers(*format) == numbers;
    let evident = by_symbols.iter().copied().find(fits);
    let format = match (named, evident) {
        (Some(named), Some(evident)) if !(fits(&named) && by_symbols.contains(&named)) => {
            let found = format!("one that looks like {evident} ({})", evident.judge());
            return Err(Flaw::new(start, format!("a file in {named} format"), found));
        }
        (Some(format), _) | (None, Some(format)) => format,
        // The file is broken or has no cases. Take the format that explains it best.
        (None, None) => (by_symbols.first().copied())
            .or_else(|| Format::ALL.iter().copied().find(fits))
            .unwrap_or_default(),
    };
    if !format.has_case_count() {
        return Ok(Preamble { format, declared_cases: None, prose_lines, end: line });
    }
    let (cases, end) = header::number(text, start, "the number of cases", 0)?;
    let end = skip_blanks(text, end);
    let end = skip_blank_lines(text, end + usize::from(text.get(end) == Some(&b',')));
    Ok(Preamble { format, declared_cases: Some(cases), prose_lines, end })
}

/// Finds the first line that starts with a number, and counts the lines of text before it.
fn skip_prose(text: &[u8]) -> Result<(usize, u64), Flaw> {
    let mut line = skip_blank_lines(text, 0);
    for prose_lines in 0..=MAX_PROSE_LINES {
        if starts_with_number(text, line) {
            return Ok((line, prose_lines));
        }
        let start = skip_blanks(text, line);
        let end = line_end(&text[..text.len().min(start + MAX_PROSE_LINE_LEN)], start);
        // Skipping a mistyped number or a grid would lose a case without a word.
        let is_data = Format::ALL.iter().any(|format| looks_like_row(text, line, format.symbols()))
            || text.get(start).is_some_and(u8::is_ascii_digit);
        if is_data {
            return Err(Flaw::at_word(text, start, "a number"));
        }
        if start == end || end - start == MAX_PROSE_LINE_LEN {
            break;
        }
        line = skip_blank_lines(text, end);
    }
    Err(Flaw::at_word(text, skip_space(text, 0), "a number"))
}

fn leading_numbers(format: Format) -> usize {
    2 + usize::from(format.has_case_count()) + usize::from(format.has_deadline())
}

fn count_numbers(text: &[u8], mut at: usize) -> (usize, usize) {
    let mut numbers = 0;
    while let Some(end) = number_end(text, at).filter(|end| end - at <= MAX_NUMBER_LEN) {
        (numbers, at) = (numbers + 1, skip_separator(text, end));
    }
    (numbers, at)
}

/// The formats whose symbols the first grid uses. Stops at the first stretch that tells.
fn formats_by_symbols(text: &[u8], first_row: usize) -> Vec<Format> {
    const STRETCH: usize = 1 << 16;
    for start in (first_row..text.len()).step_by(STRETCH) {
        let stretch = &text[start..text.len().min(start + STRETCH)];
        let tells_nothing = |byte: u8| (byte == FLOOR) | (byte <= WALL);
        if stretch.iter().fold(true, |all, &byte| all & tells_nothing(byte)) {
            continue;
        }
        let next_case = first_boundary(text, start..start + STRETCH);
        let stretch = &stretch[..next_case.map_or(stretch.len(), |end| end - start)];
        let using = |symbol: fn(Format) -> u8| -> Vec<Format> {
            let is_used = |symbol: u8| {
                memchr::memchr2(symbol, symbol.to_ascii_lowercase(), stretch).is_some()
            };
            Format::ALL.iter().copied().filter(|&format| is_used(symbol(format))).collect()
        };
        let mut formats = using(|format| format.symbols().runner);
        if formats.is_empty() {
            formats = using(|format| format.symbols().fire);
        }
        if !formats.is_empty() || next_case.is_some() {
            return formats;
        }
    }
    Vec::new()
}
