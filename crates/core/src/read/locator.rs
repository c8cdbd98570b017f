//! Turns offsets into lines and columns.

use super::{ReadError, error::Flaw, scan::count_lines};

/// Finds places in a text. It counts lines only when asked, starting from the last place found.
#[derive(Debug)]
pub struct Locator<'t> {
    text: &'t [u8],
    offset: usize,
    line: u64,
}

impl<'t> Locator<'t> {
    /// A locator for `text`, whose first line is line 1.
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    /// The line that holds the byte at `offset`.
    ///
    /// # Panics
    /// If `offset` is beyond the text.
    pub fn line_at(&mut self, mut offset: usize) -> u64 {
        // Both bytes of a CRLF belong to the line that they end.
        if offset > 0 && self.text[offset - 1..].starts_with(b"\r\n") {
            offset -= 1;
        }
        if offset >= self.offset {
            self.line += count_lines(&self.text[self.offset..offset]);
        } else {
            self.line -= count_lines(&self.text[offset..self.offset]);
        }
        self.offset = offset;
        self.line
    }

    /// An error at `offset` in case number `case`, for checks that go beyond reading.
    ///
    /// # Panics
    /// If `offset` is beyond the text.
    pub fn error_at(
        &mut self,
        offset: usize,
        case: Option<u64>,
        expected: &str,
        found: &str,
    ) -> ReadError {
        self.locate(Flaw::new(offset, expected, found), case)
    }

    pub(super) fn locate(&mut self, flaw: Flaw, case: Option<u64>) -> ReadError {
        let line = self.line_at(flaw.offset);
        ReadError::locate(flaw, self.text, line, case)
    }
}
