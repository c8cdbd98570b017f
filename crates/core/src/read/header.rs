//! The numbers above a grid.

use super::{
    error::Flaw,
    scan::{
        is_at_line_end, number_end, numbers_on_line, skip_blank_lines, skip_blanks, skip_separator,
        skip_space,
    },
};
use crate::{Format, MAX_CELLS, format::Header};

/// A longer number is an error, so a stream need not wait for its end.
pub(super) const MAX_NUMBER_LEN: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dimensions {
    pub rows: usize,
    pub cols: usize,
    pub deadline: Option<u64>,
    /// The offset of the first row's line.
    pub end: usize,
}

impl Dimensions {
    #[inline(always)]
    fn new(format: Format, [first, second]: [usize; 2], deadline: Option<u64>, end: usize) -> Self {
        let (rows, cols) =
            if format.header() == Header::ColsRows { (second, first) } else { (first, second) };
        Self { rows, cols, deadline, end }
    }
}

/// Reads a header as judges write it, with numbers below 10000. On `None`, try [`read`].
#[inline(always)]
pub(super) fn read_clean(text: &[u8], at: usize, format: Format) -> Option<Dimensions> {
    let line: &[u8; 32] = text.get(at..)?.first_chunk()?;
    let (first, first_end) = short_number(line, 0)?;
    let (second, second_end) = short_number(line, first_end + 1)?;
    let (mut deadline, mut end) = (None, second_end);
    if format.has_deadline() {
        let (minutes, third_end) = short_number(line, end + 1).filter(|_| line[end] == b' ')?;
        (deadline, end) = (Some(minutes as u64), third_end);
    }
    if line[end] == b'\r' {
        end += 1;
    }
    (line[first_end] == b' ' && line[end] == b'\n')
        .then(|| Dimensions::new(format, [first, second], deadline, at + end + 1))
}

/// As [`read_clean`], but quicker where a header is two numbers of one or two digits.
#[inline(always)]
pub(super) fn read_tiny(text: &[u8], at: usize, format: Format) -> Option<Dimensions> {
    if format.has_deadline() {
        return read_clean(text, at, format);
    }
    let line = u64::from_le_bytes(*text.get(at..)?.first_chunk()?);
    let (first, first_len, line) = tiny_number(line)?;
    let (second, second_len, mut rest) = tiny_number(line >> 8)?;
    let mut end = at + first_len + second_len + 2;
    if rest as u8 == b'\r' {
        // Forces a branch. The CPU predicts it, so the next header's offset need not wait for it.
        std::hint::black_box(());
        (rest, end) = (rest >> 8, end + 1);
    }
    (line as u8 == b' ' && rest as u8 == b'\n')
        .then(|| Dimensions::new(format, [first, second], None, end))
}

/// The positive number that `bytes` start with, its length, and the bytes after it.
#[inline(always)]
fn tiny_number(bytes: u64) -> Option<(usize, usize, u64)> {
    let [tens, ones] =
        [bytes as u8, (bytes >> 8) as u8].map(|byte| usize::from(byte.wrapping_sub(b'0')));
    let read = std::hint::select_unpredictable(
        ones < 10,
        (10 * tens + ones, 2, bytes >> 16),
        (tens, 1, bytes >> 8),
    );
    (1..10).contains(&tens).then_some(read)
}

/// A positive number of up to four digits, and its end. No branch depends on its length, because
/// all four bytes are worked on as one word. For `123\n`, first byte first:
///
/// ```text
/// values     1  2  3 3A     a digit is now below 10
/// aligned    0  1  2  3     what follows the number is shifted out
/// pairs         1    23     ten times one byte plus the next
/// number            123     a hundred times one pair plus the next
/// ```
#[inline(always)]
fn short_number(line: &[u8; 32], at: usize) -> Option<(usize, usize)> {
    const EACH_BYTE: u32 = 0x0101_0101;
    let values = u32::from_le_bytes(*line[at..].first_chunk()?) ^ (u32::from(b'0') * EACH_BYTE);
    // Adding 6 carries the values 10 to 15 into a byte's upper half, where greater ones show anyway.
    let not_digits = (values | values.wrapping_add(6 * EACH_BYTE)) & (0xF0 * EACH_BYTE);
    let len = not_digits.trailing_zeros() / 8;
    let aligned = (u64::from(values) << (32 - 8 * len)) as u32;
    let pairs = (aligned.wrapping_mul((10 << 8) + 1) >> 8) & 0x00FF_00FF;
    let number = pairs.wrapping_mul((100 << 16) + 1) >> 16;
    (number > 0).then_some((number as usize, at + len as usize))
}

/// Reads a header however it is laid out.
pub(super) fn read(text: &[u8], at: usize, format: Format) -> Result<Dimensions, Flaw> {
    let mut names = ["the number of rows", "the number of columns"];
    if format.header() == Header::ColsRows {
        names.reverse();
    }
    let start = skip_space(text, at);
    let (first, end) = number(text, start, names[0], 1)?;
    let (second, mut end) = next_number(text, end, names[1])?;
    let mut deadline = None;
    if format.has_deadline() {
        let (minutes, after) = next_number(text, end, "the deadline")?;
        (deadline, end) = (Some(minutes), after);
    }
    if first.saturating_mul(second) > MAX_CELLS as u64 {
        let expected = format!("a grid of at most {MAX_CELLS} cells");
        return Err(Flaw::new(start, expected, format!("{first} x {second}")));
    }
    end = skip_blanks(text, end);
    if !is_at_line_end(text, end) {
        return Err(leftover(text, start, end, format));
    }
    let sides = [first as usize, second as usize];
    Ok(Dimensions::new(format, sides, deadline, skip_blank_lines(text, end)))
}

/// The error for text that follows the header that runs from `start` to `end`.
#[cold]
fn leftover(text: &[u8], start: usize, end: usize, format: Format) -> Flaw {
    let (numbers, after) = numbers_on_line(text, start);
    if numbers == 1 && is_at_line_end(text, after) && number_end(text, end).is_some() {
        return Flaw::at_word(text, start, format!("a {format} header"))
            .because("a number alone: an answer, or the count of another input?");
    }
    let flaw = Flaw::at_word(text, end, format!("the end of a {format} header"));
    let word = text[end..].iter().take(MAX_NUMBER_LEN).take_while(|byte| byte.is_ascii_graphic());
    let is_row =
        text[end].is_ascii_graphic() && word.into_iter().all(|&byte| format.symbols().has(byte));
    if is_row { flaw.because("a row: were the line breaks lost?") } else { flaw }
}

fn next_number(text: &[u8], previous_end: usize, name: &str) -> Result<(u64, usize), Flaw> {
    let at = skip_separator(text, previous_end);
    // A missing number is reported on the header's own line.
    let line_goes_on = !is_at_line_end(text, skip_blanks(text, previous_end));
    if !line_goes_on && number_end(text, at).is_none() {
        return Err(Flaw::new(previous_end, name, "the end of the line"));
    }
    number(text, at, name, 1)
}

/// The number at `at`, and its end.
pub(super) fn number(text: &[u8], at: usize, name: &str, least: u64) -> Result<(u64, usize), Flaw> {
    let end = number_end(text, at).ok_or_else(|| Flaw::at_word(text, at, name))?;
    let token = str::from_utf8(&text[at..end]).ok().filter(|token| token.len() <= MAX_NUMBER_LEN);
    match token.and_then(|token| token.parse::<u64>().ok()) {
        Some(value) if value >= least => Ok((value, end)),
        None if text[at] != b'-' => Err(Flaw::at_word(text, at, format!("{name}, below 2^64"))),
        _ => Err(Flaw::at_word(text, at, format!("{name}, at least {least}"))),
    }
}
