//! The top of a file: prose to skip, the format, and the number of cases.

use std::ops::Range;

use super::{
    error::Flaw,
    header::{self, MAX_NUMBER_LEN},
    marked::SkippedLines,
    scan::{
        is_at_line_end, line_end, number_end, numbers_on_line, skip_blank_lines, skip_blanks,
        skip_separator, skip_space,
    },
    split::first_boundary,
    tolerant::looks_like_any_row,
};
use crate::{
    Format,
    bits::BLOCK,
    format::{FLOOR, WALL},
    memory::{PREFETCH_DISTANCE, prefetch},
};

/// A heading is short. With more lines or longer ones, this is not a maze file.
const MAX_PROSE_LINES: u64 = 200;
const MAX_PROSE_LINE_LEN: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Prose {
    pub lines: u64,
    pub last: Range<usize>,
}

pub(super) struct Preamble {
    pub format: Format,
    pub declared_cases: Option<u64>,
    pub prose: Prose,
    pub end: usize,
}

pub(super) fn read(
    text: &[u8],
    named: Option<Format>,
    ignores_counts: bool,
) -> Result<Preamble, Flaw> {
    let (line, prose) = skip_prose(text)?;
    let start = skip_blanks(text, line);
    let (numbers, first_row) = count_numbers(text, start);
    let by_symbols = formats_by_symbols(text, first_row);
    let fits_with_any_count =
        |format: &Format| matches!(numbers.checked_sub(format.header_numbers()), Some(0 | 1));
    let fits = |format: &Format| {
        numbers == format.header_numbers() + usize::from(format.has_case_count())
            || ignores_counts && numbers >= format.header_numbers()
    };
    let evident = by_symbols.iter().copied().find(fits);
    let format = match (named, evident) {
        (Some(named), Some(evident)) if !(fits(&named) && by_symbols.contains(&named)) => {
            let found = format!("one that looks like {evident} ({})", evident.judge());
            return Err(Flaw::new(start, format!("a file in {named} format"), found)
                .about_count(fits_with_any_count(&named) && by_symbols.contains(&named)));
        }
        (Some(format), _) | (None, Some(format)) => format,
        // The file is broken or has no cases. Take the format that explains it best.
        (None, None) => (by_symbols.first().copied())
            .or_else(|| Format::ALL.iter().copied().find(fits))
            .unwrap_or_default(),
    };
    let starts_with_header = numbers == format.header_numbers();
    let has_count = if ignores_counts { !starts_with_header } else { format.has_case_count() };
    if !has_count {
        return Ok(Preamble { format, declared_cases: None, prose, end: line });
    }
    if starts_with_header && numbers_on_line(text, start).0 == numbers && !by_symbols.is_empty() {
        let expected = format!("the number of cases, which a {format} file starts with");
        return Err(Flaw::new(start, expected, "a header: the count is missing").about_count(true));
    }
    let (cases, end) = header::number(text, start, "the number of cases", 0)?;
    let end = skip_blanks(text, end);
    let end = skip_blank_lines(text, end + usize::from(text.get(end) == Some(&b',')));
    Ok(Preamble { format, declared_cases: (!ignores_counts).then_some(cases), prose, end })
}

/// Finds the first line of data, and the lines of text before it.
fn skip_prose(text: &[u8]) -> Result<(usize, Prose), Flaw> {
    let (mut line, mut prose) = (skip_blank_lines(text, 0), Prose::default());
    let mut skipped = SkippedLines::default();
    while prose.lines <= MAX_PROSE_LINES {
        let start = skip_blanks(text, line);
        let end = line_end(&text[..text.len().min(start + MAX_PROSE_LINE_LEN)], start);
        let (numbers, after) = numbers_on_line(text, start);
        if numbers > 1 || numbers == 1 && is_at_line_end(text, after) {
            return Ok((line, prose));
        }
        let words = text[start..end].trim_ascii_end();
        if words.contains(&0) {
            break;
        }
        if let Some(flaw) = skipped.check(&text[..end], line) {
            return Err(flaw);
        }
        let is_row = looks_like_any_row(text, line);
        // Skipping a mistyped number or a row would lose a case. A title such as `11624 - Fire!`
        // has more than one word.
        if is_row || words.first().is_some_and(u8::is_ascii_digit) && !words.contains(&b' ') {
            return Err(Flaw::at_word(text, start, "a number"));
        }
        if start == end || end - start == MAX_PROSE_LINE_LEN {
            break;
        }
        prose = Prose { lines: prose.lines + 1, last: start..start + words.len() };
        line = skip_blank_lines(text, end);
    }
    Err(Flaw::at_word(text, skip_space(text, 0), "a number"))
}

fn count_numbers(text: &[u8], mut at: usize) -> (usize, usize) {
    let mut numbers = 0;
    while let Some(end) = number_end(text, at).filter(|end| end - at <= MAX_NUMBER_LEN) {
        (numbers, at) = (numbers + 1, skip_separator(text, end));
    }
    (numbers, at)
}

/// The formats whose symbols the first grid uses. Reads only up to the first runner or fire.
fn formats_by_symbols(text: &[u8], first_row: usize) -> Vec<Format> {
    const STRETCH: usize = 1 << 16;
    for start in (first_row..text.len()).step_by(STRETCH) {
        let stretch = &text[start..text.len().min(start + STRETCH)];
        let is_common = |byte: u8| (byte == FLOOR) | (byte <= WALL);
        let is_plain = |block: &[u8]| {
            prefetch(block, PREFETCH_DISTANCE);
            block.iter().fold(true, |all, &byte| all & is_common(byte))
        };
        let (blocks, rest) = stretch.as_chunks::<BLOCK>();
        if blocks.iter().all(|block| is_plain(block)) && is_plain(rest) {
            continue;
        }
        let next_case = first_boundary(text, start..start + STRETCH);
        let stretch = &stretch[..next_case.map_or(stretch.len(), |end| end - start)];
        // Notes may follow the rows. The `a` and `s` of `ans` are no runners.
        let using = |symbol: fn(Format) -> u8| -> Vec<Format> {
            let first_use = |format: &Format| {
                let is_letter = |at: usize| {
                    stretch
                        .get(at)
                        .is_some_and(|&it| it.is_ascii_lowercase() && !format.symbols().has(it))
                };
                memchr::memchr2_iter(symbol(*format), symbol(*format).to_ascii_lowercase(), stretch)
                    .find(|&at| !is_letter(at.wrapping_sub(1)) && !is_letter(at + 1))
            };
            let mut formats: Vec<_> =
                Format::ALL.iter().copied().filter(|it| first_use(it).is_some()).collect();
            formats.sort_by_key(first_use);
            formats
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
