//! How a run went.

use std::io;

use firemaze_core::{Format, ReadError};

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first mistake in the file. Every case before it has been handled.
    #[error(transparent)]
    Malformed(#[from] ReadError),
    /// The input could not be read or unpacked.
    #[error("cannot read the input")]
    Input(#[source] io::Error),
    /// The results could not be written.
    #[error("cannot write the output")]
    Output(#[source] io::Error),
}

/// What a run found in its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The format that was named or detected.
    pub format: Format,
    /// The first 256 bytes of the text before the first case: prose and the number of cases.
    pub opening: Vec<u8>,
    /// Lines of prose, such as `Sample Input`, that were skipped at the top.
    pub prose_lines: u64,
    /// The last of them, made [`printable`](firemaze_core::printable).
    pub last_prose_line: String,
    /// The lines of notes, such as labels and answers, that were skipped among or after the cases.
    pub note_lines: u64,
    /// The line of the first of them.
    pub first_note_line: Option<u64>,
    /// The number of cases that the file says it has.
    pub declared_cases: Option<u64>,
    /// The cases handled, bad ones included.
    pub cases: u64,
    /// The line at which the file goes on after its declared cases, if it does.
    pub extra_line: Option<u64>,
    /// The readable cases from there on, which are not handled.
    pub extra_cases: u64,
    /// The unreadable cases and stray rows from there on.
    pub extra_errors: u64,
    /// The line at which, among them, another input starts with a count of its own.
    pub joined_line: Option<u64>,
    /// The bytes of text, after unpacking.
    pub bytes: u64,
    /// The number of mistakes passed over under [`keep_going`](crate::Options::keep_going).
    pub error_count: u64,
    /// The first hundred of them.
    pub errors: Vec<ReadError>,
}
