//! Writes cases and answers in each judge's format.

use crate::{Format, GridView, Step, format::Header};

/// The answer to one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer<'r> {
    /// The runner cannot get out, or not by the deadline.
    NoEscape,
    /// The minutes that the escape takes, including the step out of the grid.
    Time(u32),
    /// The moves up to a border cell; the step out is not among them.
    Route(&'r [Step]),
}

impl Answer<'_> {
    /// The escape time, if there is an escape.
    #[inline]
    pub fn time(self) -> Option<u32> {
        match self {
            Self::NoEscape => None,
            Self::Time(minutes) => Some(minutes),
            Self::Route(steps) => Some(steps.len() as u32 + 1),
        }
    }
}

impl From<Option<u32>> for Answer<'_> {
    #[inline]
    fn from(time: Option<u32>) -> Self {
        time.map_or(Self::NoEscape, Self::Time)
    }
}

impl Format {
    /// Appends the line that opens a file of `cases` cases, if this format has one.
    pub fn write_case_count(self, cases: u64, out: &mut Vec<u8>) {
        if self.has_case_count() {
            write_number(cases, b'\n', out);
        }
    }

    /// Appends a case: its header and its grid. If the format needs a deadline and `deadline` is
    /// `None`, the case gets one that every escape meets.
    pub fn write_case(self, grid: GridView<'_>, deadline: Option<u64>, out: &mut Vec<u8>) {
        let (rows, cols) = (grid.rows as u64, grid.cols as u64);
        let (first, second) =
            if self.header() == Header::ColsRows { (cols, rows) } else { (rows, cols) };
        write_number(first, b' ', out);
        if self.has_deadline() {
            write_number(second, b' ', out);
            write_number(deadline.unwrap_or(rows * cols), b'\n', out);
        } else {
            write_number(second, b'\n', out);
        }
        grid.write_rows(self.symbols(), out);
    }

    /// Appends `Case N: ` if this format numbers its answers. `number` counts from 1.
    pub fn write_label(self, number: u64, out: &mut Vec<u8>) {
        if self.numbers_answers() {
            out.extend_from_slice(b"Case ");
            write_number(number, b':', out);
            out.push(b' ');
        }
    }

    /// Appends an answer for each of `times`, as [`Self::write_answer`] would but faster.
    pub fn write_times(self, times: &[Option<u32>], out: &mut Vec<u8>) {
        // To avoid branches, every answer copies this many bytes. `end` then advances by the
        // answer's real length.
        const WIDTH: usize = 16;
        let no_escape = self.no_escape_text().as_bytes();
        if no_escape.len() >= WIDTH {
            return times.iter().for_each(|&time| self.write_answer(time.into(), out));
        }
        let mut failure = [b'\n'; WIDTH];
        failure[..no_escape.len()].copy_from_slice(no_escape);
        let mut text = [0; 64 * WIDTH];
        for times in times.chunks(text.len() / WIDTH) {
            let mut end = 0;
            for &time in times {
                let minutes = time.unwrap_or(0);
                let Some(&digits) = SHORT_LINES.get(minutes as usize) else {
                    out.extend_from_slice(&text[..std::mem::take(&mut end)]);
                    write_number(minutes.into(), b'\n', out);
                    continue;
                };
                text[end..end + WIDTH].copy_from_slice(&failure);
                let start = std::hint::select_unpredictable(
                    time.is_some(),
                    digits,
                    [failure[0], failure[1], failure[2], failure[3]],
                );
                text[end..end + 4].copy_from_slice(&start);
                end += std::hint::select_unpredictable(
                    time.is_some(),
                    usize::from(digits[3]),
                    no_escape.len() + 1,
                );
            }
            out.extend_from_slice(&text[..end]);
        }
    }

    /// Appends an answer and its line feed. A format that [wants a route](Self::wants_route) only
    /// gets one from an [`Answer::Route`].
    #[inline]
    pub fn write_answer(self, answer: Answer<'_>, out: &mut Vec<u8>) {
        match (answer, answer.time()) {
            (Answer::Route(steps), _) if self.wants_route() => {
                out.extend_from_slice(b"YES\n");
                write_number(steps.len() as u64, b'\n', out);
                out.extend(steps.iter().map(|step| step.letter() as u8));
                out.push(b'\n');
            }
            (_, Some(minutes)) => write_number(minutes.into(), b'\n', out),
            (_, None) => {
                out.extend_from_slice(self.no_escape_text().as_bytes());
                out.push(b'\n');
            }
        }
    }
}

/// For each number below 100: its digits and a line feed, with their length in the last byte.
static SHORT_LINES: [[u8; 4]; 100] = {
    let (mut lines, mut number) = ([[0; 4]; 100], 0);
    while number < 100 {
        let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
        lines[number as usize] =
            if number < 10 { [ones, b'\n', 0, 2] } else { [tens, ones, b'\n', 3] };
        number += 1;
    }
    lines
};

#[inline]
fn write_number(number: u64, terminator: u8, out: &mut Vec<u8>) {
    if number < 10 {
        out.extend_from_slice(&[b'0' + number as u8, terminator]);
    } else {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        out.push(terminator);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_written_as_single_answers_are() {
        let times: Vec<_> = (0..1200).chain([u32::MAX]).map(|n| (n % 7 > 0).then_some(n)).collect();
        for &format in Format::ALL {
            let (mut together, mut apart) = (Vec::new(), Vec::new());
            format.write_times(&times, &mut together);
            for &time in &times {
                format.write_answer(time.into(), &mut apart);
            }
            assert_eq!(together, apart, "{format}");
        }
    }
}
