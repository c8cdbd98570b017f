//! Cuts a file into parts that can be read independently.
//!
//! A grid holds no digits, so a case can be found from anywhere without reading what came before.
//! A *boundary* is the start of a line that opens with a number, unless the line before it holds
//! only numbers too:
//!
//! ```text
//! 2 3     <- boundary
//! #J#
//! #.F
//! 1       <- boundary
//! 2          the rest of that header
//! J.
//! ```
//!
//! No case crosses a boundary, even if it is malformed. So any choice of cuts gives the same cases
//! and the same errors.

use std::ops::Range;

use super::header;
pub use super::scan::count_lines;
use super::scan::{
    is_at_line_end, is_line_end, line_end, line_start, numbers_on_line, skip_blanks, skip_space,
    starts_with_number,
};
use crate::{
    Format,
    bits::BLOCK,
    memory::{PREFETCH_DISTANCE, prefetch},
};

/// The first boundary within `range`. [`Reader::for_part`](crate::Reader::for_part) reads from it.
pub fn first_boundary(text: &[u8], range: Range<usize>) -> Option<usize> {
    let (mut from, end) = (range.start, range.end.min(text.len()));
    if from > 0 && from < end && !is_line_end(text[from - 1]) {
        from = line_end(&text[..end], from) + 1;
    }
    while from < end {
        // The last line may start within the range and have its number beyond it.
        let digit = first_digit(&text[from..end]).map_or(end - 1, |offset| from + offset);
        let line = from + line_start(&text[from..], digit - from);
        if is_boundary(text, line) {
            return Some(line);
        }
        from = line_end(&text[..end], digit) + 1;
    }
    None
}

/// The last boundary at or after `from` whose line is complete, so that more text cannot undo it.
pub fn last_boundary(text: &[u8], from: usize) -> Option<usize> {
    let mut end = line_start(text, text.len());
    while end > from {
        let block = end.saturating_sub(BLOCK).max(from);
        if !has_digit(&text[block..end]) {
            end = block;
            continue;
        }
        end = line_start(text, block + text[block..end].iter().rposition(u8::is_ascii_digit)?);
        if end >= from && is_boundary(text, end) {
            return Some(end);
        }
    }
    None
}

/// The least length of the case that `text` starts with, going by its header.
pub fn least_case_len(text: &[u8], format: Format) -> Option<usize> {
    let header = header::read(text, 0, format).ok()?;
    Some(header.end + header.rows * (header.cols + 1))
}

/// The length of the blanks and line ends that `text` starts with.
pub fn leading_space(text: &[u8]) -> usize {
    skip_space(text, 0)
}

pub(super) fn is_boundary(text: &[u8], line: usize) -> bool {
    starts_with_number(text, line) && !follows_numbers(text, line)
}

fn follows_numbers(text: &[u8], mut line: usize) -> bool {
    while line > 0 {
        line = line_start(text, line - 1);
        let at = skip_blanks(text, line);
        if !is_at_line_end(text, at) {
            return is_at_line_end(text, numbers_on_line(text, at).1);
        }
    }
    false
}

fn first_digit(text: &[u8]) -> Option<usize> {
    let (blocks, _) = text.as_chunks::<BLOCK>();
    let is_plain = |block: &&[u8; BLOCK]| {
        prefetch(*block, PREFETCH_DISTANCE);
        !has_digit(*block)
    };
    let block = blocks.iter().take_while(is_plain).count() * BLOCK;
    text[block..].iter().position(u8::is_ascii_digit).map(|offset| block + offset)
}

/// Has no early exit, so that the compiler vectorises it.
#[inline]
fn has_digit(block: &[u8]) -> bool {
    block.iter().fold(false, |found, byte| found | byte.is_ascii_digit())
}
