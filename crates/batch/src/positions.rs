//! Turns a line and column within a part into those within the file.

use firemaze_core::{Locator, ReadError};

/// The lines that a stream dropped from a part. Each entry is a line of the part, and the number
/// of lines that were dropped after it.
#[derive(Default)]
pub(crate) struct Gaps(pub Vec<(u64, u64)>);

impl Gaps {
    pub fn lines_before(&self, line: u64) -> u64 {
        self.0.iter().filter(|&&(after, _)| after < line).map(|&(_, lines)| lines).sum()
    }
}

/// The text on a part's first line that comes before the part, such as a count before a header.
#[derive(Default)]
pub(crate) struct LineStart {
    columns: u64,
    excerpt: String,
    typed: String,
}

impl LineStart {
    pub fn after(text: &[u8]) -> Self {
        if matches!(text.last(), Some(b'\n' | b'\r')) {
            return Self::default();
        }
        let mut start = Locator::new(text).error_at(text.len(), None, "", "");
        start.excerpt.truncate(start.excerpt_offset);
        Self { columns: start.column - 1, excerpt: start.excerpt, typed: start.typed.before }
    }

    pub fn prepend_to(&self, error: &mut ReadError) {
        let shows_line_start = error.excerpt_offset as u64 + 1 >= error.column;
        if shows_line_start {
            error.excerpt.insert_str(0, &self.excerpt);
            error.typed.before.insert_str(0, &self.typed);
            error.excerpt_offset += self.excerpt.len();
        }
        error.column += self.columns;
    }
}
