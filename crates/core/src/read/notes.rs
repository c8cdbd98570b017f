//! In a format with no count, people paste labels and answers between the cases.
//!
//! ```text
//! #..#
//! 3          <- a note
//! ans: 3     <- a note
//! 3 3           a header, with or without rows, is never one
//! ###           and neither is a row
//! ```

use super::{
    lexis::{is_at_line_end, line_end, numbers_on_line, skip_blank_lines, skip_blanks},
    split::is_boundary,
    tolerant::looks_like_row,
};
use crate::format::Symbols;

/// Between two boundaries. More is no note, and a stream need not hold it.
const MAX_VISIBLE_BYTES: usize = 1 << 16;

/// Skips the notes at `line`, up to the first boundary from `stop`. Returns where they end, and how
/// many lines they are.
pub(super) fn skip(text: &[u8], mut line: usize, stop: usize, symbols: Symbols) -> (usize, u64) {
    let (mut lines, mut visible) = (0, 0);
    // The two lines before this one, each with whether it is a number alone.
    let mut earlier: [Option<(usize, bool)>; 2] = [None; 2];
    while line < text.len() {
        if is_boundary(text, line) {
            if line >= stop {
                break;
            }
            (visible, earlier) = (0, [None; 2]);
        }
        if looks_like_row(text, line, symbols) {
            // What stands above rows is their header: one split over two lines, or a broken one.
            return match earlier {
                [Some((header, true)), Some((_, true))] => (header, lines - 2),
                [_, Some((header, _))] => (header, lines - 1),
                _ => (line, lines),
            };
        }
        let (start, end) = (skip_blanks(text, line), line_end(text, line));
        let (numbers, after) = numbers_on_line(text, start);
        visible +=
            text[start..end].iter().filter(|byte| byte.is_ascii_graphic() || **byte > 0xC2).count();
        if numbers > 1 || visible > MAX_VISIBLE_BYTES || text[start..end].contains(&0) {
            break;
        }
        earlier = [earlier[1], Some((line, numbers == 1 && is_at_line_end(text, after)))];
        (line, lines) = (skip_blank_lines(text, end), lines + 1);
    }
    (line, lines)
}
