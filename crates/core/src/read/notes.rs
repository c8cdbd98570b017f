//! Skips the labels and answers that people paste between cases, where no count line is obeyed.
//!
//! ```text
//! #..#
//! 3          <- a note
//! ans: 3     <- a note
//! 3 3           a header is never a note, even with no rows below it
//! // ###        a row is never a note, even with other text on its line
//! ```

use super::{
    error::Flaw,
    marked::SkippedLines,
    scan::{is_at_line_end, line_end, numbers_on_line, skip_blank_lines, skip_blanks},
    split::is_boundary,
    tolerant::looks_like_row,
};
use crate::Format;

/// The most text between two boundaries that counts as notes. A stream need not hold more.
const MAX_VISIBLE_BYTES: usize = 1 << 16;

pub(super) struct Notes {
    pub lines: u64,
    pub end: usize,
    /// Whether the last line is a number alone with a header below it, as a count line is.
    pub ends_with_count: bool,
    /// Set if the notes end at a row that shares its line with other text.
    pub flaw: Option<Flaw>,
}

/// Skips the notes that start at `line`. Stops at the first boundary from `stop` on.
pub(super) fn skip(text: &[u8], line: usize, stop: usize, format: Format) -> Notes {
    let mut notes = Notes { lines: 0, end: line, ends_with_count: false, flaw: None };
    // The lines since the last boundary, each with whether it is a number alone.
    let mut above: Vec<(usize, bool)> = Vec::new();
    let (mut visible, mut skipped) = (0, SkippedLines::default());
    while notes.end < text.len() {
        let line = notes.end;
        if is_boundary(text, line) {
            if line >= stop {
                break;
            }
            (visible, above, skipped) = Default::default();
        }
        let (start, end) = (skip_blanks(text, line), line_end(text, line));
        let (numbers, after) = numbers_on_line(text, start);
        visible +=
            text[start..end].iter().filter(|byte| byte.is_ascii_graphic() || **byte > 0xC2).count();
        if numbers > 1 {
            notes.ends_with_count = matches!(above[..], [.., (_, true)]);
            break;
        }
        if visible <= MAX_VISIBLE_BYTES {
            notes.flaw = skipped.check(text, line);
        }
        if notes.flaw.is_some() {
            break;
        }
        if looks_like_row(text, line, format.symbols()) {
            // The lines above a row are its header: a broken one, or one number to a line.
            let single_numbers = above.iter().rev().take_while(|&&(_, is_number)| is_number);
            let header_lines = single_numbers.count().clamp(1, format.header_numbers());
            if let Some(first) = above.len().checked_sub(header_lines) {
                (notes.end, notes.lines) = (above[first].0, notes.lines - header_lines as u64);
            }
            break;
        }
        if visible > MAX_VISIBLE_BYTES || text[start..end].contains(&0) {
            break;
        }
        above.drain(..above.len().saturating_sub(format.header_numbers()));
        above.push((line, numbers == 1 && is_at_line_end(text, after)));
        (notes.end, notes.lines) = (skip_blank_lines(text, end), notes.lines + 1);
    }
    notes
}
