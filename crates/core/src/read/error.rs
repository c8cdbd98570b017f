//! What is wrong with an input, and where.

use std::fmt;

use super::scan::{blank_len, is_line_end, line_end, line_start};
use crate::printable::{in_ascii, printable};

/// The bytes of a line shown on each side of a mistake.
const CONTEXT: usize = 36;

/// An error with only a byte offset. Its line is counted when it is reported.
pub(super) struct Flaw {
    pub offset: usize,
    pub expected: String,
    pub found: String,
    pub is_about_count: bool,
}

impl Flaw {
    #[cold]
    pub fn new(offset: usize, expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self { offset, expected: expected.into(), found: found.into(), is_about_count: false }
    }

    pub fn about_count(self, is_about_count: bool) -> Self {
        Self { is_about_count, ..self }
    }

    pub fn because(self, cause: &str) -> Self {
        Self { found: format!("{} ({cause})", self.found), ..self }
    }

    /// An error that quotes the word at `offset`.
    #[cold]
    pub fn at_word(text: &[u8], offset: usize, expected: impl Into<String>) -> Self {
        let rest = &text[offset..];
        let ends_word = |&at: &usize| {
            is_line_end(rest[at])
                || blank_len(&rest[at..]) > 0
                    && (rest[at] != 0xA0 || at == 0 || rest[at - 1].is_ascii())
        };
        let shown = character_start(rest, rest.len().min(24));
        let found = match (0..shown).find(ends_word).unwrap_or(shown) {
            _ if rest.is_empty() => "the end of the input".to_owned(),
            0 => "the end of the line".to_owned(),
            len => format!("`{}`", printable(&rest[..len])),
        };
        Self::new(offset, expected, found + unreadable_cause(rest))
    }

    /// An error that quotes the character at `offset`.
    #[cold]
    pub fn at_character(text: &[u8], offset: usize, expected: String) -> Self {
        let rest = &text[offset..text.len().min(offset + 4)];
        let character = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let shown = printable(&rest[..character.map_or(1, char::len_utf8)]);
        Self::new(offset, expected, format!("`{shown}`{}", unreadable_cause(&rest[..1])))
    }
}

/// The start of `text` in backticks, safe to print.
pub(super) fn quoted(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let len = character_start(text, text.len().min(CONTEXT));
    format!("`{}{}`", printable(&text[..len]), if len < text.len() { "[..]" } else { "" })
}

/// A hint for binary or UTF-16 text. It looks at one line only, since the next line may lie in
/// another part of the file.
fn unreadable_cause(text: &[u8]) -> &'static str {
    let start = &text[..line_end(&text[..text.len().min(8)], 0)];
    if matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        " (the byte order mark of UTF-16)"
    } else if start.contains(&0) {
        " (NUL bytes: a binary file, or UTF-16 without a byte order mark?)"
    } else {
        ""
    }
}

/// The nearest start of a character at or before `at`.
fn character_start(text: &[u8], at: usize) -> usize {
    let is_start = |&at: &usize| text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rfind(is_start).unwrap_or(at)
}

/// The text of a [`ReadError`] with letters such as Korean left as they are. See [`printable`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AsTyped {
    /// What is there.
    pub found: String,
    /// The excerpt up to the mistake.
    pub before: String,
    /// The excerpt from the mistake on.
    pub after: String,
    /// Kept in this box so that a [`ReadError`] stays small.
    is_about_count: bool,
}

/// A located mistake in an input. All its text but `typed` is printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// Counted from 1.
    pub line: u64,
    /// Counted from 1, in characters.
    pub column: u64,
    /// Counted from 1. `None` before the first case.
    pub case: Option<u64>,
    /// What should be there.
    pub expected: String,
    /// What is there.
    pub found: String,
    /// The part of the line around the mistake.
    pub excerpt: String,
    /// Where in `excerpt` the mistake is.
    pub excerpt_offset: usize,
    /// `found` and `excerpt` with other letters than ASCII left as they were typed.
    pub typed: Box<AsTyped>,
}

impl ReadError {
    /// Whether the count line is missing, or does not match the cases.
    /// [`Reader::for_all_cases`](crate::Reader::for_all_cases) ignores that line.
    pub fn is_about_count(&self) -> bool {
        self.typed.is_about_count
    }

    pub(super) fn locate(flaw: Flaw, text: &[u8], line: u64, case: Option<u64>) -> Self {
        let Flaw { offset, expected, found, is_about_count } = flaw;
        let before = &text[line_start(text, offset)..offset];
        let after = &text[offset..line_end(&text[..text.len().min(offset + CONTEXT + 1)], offset)];
        let ellipsis = |part: &[u8]| if part.len() > CONTEXT { "[..]" } else { "" };
        let from = character_start(before, before.len().saturating_sub(CONTEXT));
        let typed = Box::new(AsTyped {
            found,
            before: ellipsis(before).to_owned() + &printable(&before[from..]),
            after: printable(&after[..character_start(after, after.len().min(CONTEXT))])
                + ellipsis(after),
            is_about_count,
        });
        let lead = in_ascii(&typed.before);
        let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
        Self {
            line,
            column: (before.len() - before.iter().filter(is_continuation).count()) as u64 + 1,
            case,
            expected,
            found: in_ascii(&typed.found),
            excerpt_offset: lead.len(),
            excerpt: lead + &in_ascii(&typed.after),
            typed,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)?;
        if let Some(case) = self.case {
            write!(formatter, ", case {case}")?;
        }
        write!(formatter, ": expected {}, found {}", self.expected, self.found)
    }
}

impl std::error::Error for ReadError {}
