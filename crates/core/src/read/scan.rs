//! Lines, blanks and numbers, in all the ways that people save them.

use memchr::{memchr_iter, memchr2, memrchr2};

#[inline]
pub(super) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// The length of the blank that `text` starts with, or 0.
#[inline]
pub(super) fn blank_len(text: &[u8]) -> usize {
    match text {
        // Ctrl-Z ends files saved by DOS tools, and 0xA0 is the no-break space of Latin-1.
        [b' ' | b'\t' | 0x1A | 0xA0, ..] => 1,
        [0xC2, 0xA0, ..] => 2,
        // A byte order mark, which `cat` leaves in the middle of a file; then the narrow, wide and
        // zero-width spaces of web pages.
        [0xEF, 0xBB, 0xBF, ..]
        | [0xE2, 0x80, 0x80..=0x8D | 0xAF, ..]
        | [0xE2, 0x81, 0xA0, ..]
        | [0xE3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

/// Skips blanks within a line.
#[inline]
pub(super) fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    while let len @ 1.. = blank_len(&text[at..]) {
        at += len;
    }
    at
}

/// Skips blanks and line ends.
#[inline]
pub(super) fn skip_space(text: &[u8], at: usize) -> usize {
    skip_blanks(text, skip_blank_lines(text, at))
}

/// The start of the first line from `at` that has something on it, or the end of the text.
#[inline]
pub(super) fn skip_blank_lines(text: &[u8], mut at: usize) -> usize {
    loop {
        let content = skip_blanks(text, at);
        match text.get(content) {
            None => return content,
            Some(&byte) if is_line_end(byte) => at = content + 1,
            Some(_) => return at,
        }
    }
}

/// Where a digit starts the next line that is not empty, if one does. `line` is at a line end,
/// or just after one.
#[inline(always)]
pub(super) fn next_header(text: &[u8], mut line: usize) -> Option<usize> {
    while !text.get(line)?.is_ascii_digit() {
        line = is_line_end(text[line]).then_some(line + 1)?;
    }
    Some(line)
}

/// Skips what may stand between two numbers.
pub(super) fn skip_separator(text: &[u8], at: usize) -> usize {
    let at = skip_blanks(text, at);
    skip_space(text, at + usize::from(text.get(at) == Some(&b',')))
}

pub(super) fn line_start(text: &[u8], at: usize) -> usize {
    memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
}

#[inline]
pub(super) fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |len| at + len)
}

#[inline]
pub(super) fn is_at_line_end(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|&byte| is_line_end(byte))
}

/// Where the number at `at` ends, if the whole token there is one. It may have a sign.
pub(super) fn number_end(text: &[u8], at: usize) -> Option<usize> {
    let digits = at + usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let end = digits + text[digits..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let token_ends = is_at_line_end(text, end) || text[end] == b',' || blank_len(&text[end..]) > 0;
    (end > digits && token_ends).then_some(end)
}

/// How many numbers a line goes on with from `at`, and where whatever follows them starts.
pub(super) fn numbers_on_line(text: &[u8], mut at: usize) -> (usize, usize) {
    let mut numbers = 0;
    while let Some(end) = number_end(text, at) {
        at = skip_blanks(text, end);
        at = skip_blanks(text, at + usize::from(text.get(at) == Some(&b',')));
        numbers += 1;
    }
    (numbers, at)
}

pub(super) fn starts_with_number(text: &[u8], line: usize) -> bool {
    number_end(text, skip_blanks(text, line)).is_some()
}

/// Counts line ends: LF, CRLF and a lone CR.
pub fn count_lines(text: &[u8]) -> u64 {
    let (mut lines, mut start) = (0, 0);
    // The second pass over a piece finds it in the cache.
    for piece in text.chunks(16 << 10) {
        let is_lone = |at: &usize| text.get(start + at + 1) != Some(&b'\n');
        lines +=
            memchr_iter(b'\n', piece).count() + memchr_iter(b'\r', piece).filter(is_lone).count();
        start += piece.len();
    }
    lines as u64
}
