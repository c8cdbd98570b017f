//! Drops or replaces the default likely cause of a failure when the run shows another cause.

use crate::{
    messages,
    tester::{FailureKind, LogEntry},
};

/// Words in runtimes' error messages for the two usual causes of a crash: a bad index and misread
/// input.
const USUAL_ERRORS: [&str; 9] = [
    "index",
    "range",
    "undefined",
    "null",
    "format",
    "mismatch",
    "nosuchelement",
    "valueerror",
    "eof",
];

pub fn corrected(
    guess: Option<&'static str>,
    kind: FailureKind,
    example: &LogEntry,
    answers: &[u8],
    has_sanitizer_objected: bool,
) -> Option<&'static str> {
    let is_crash = matches!(kind, FailureKind::Crash(_));
    if guess != messages::usual_cause(kind) {
        guess
    } else if has_sanitizer_objected || shows_other_cause(example, is_crash) {
        None
    } else if is_crash && example.run.output.trim_ascii() == answers.trim_ascii() {
        Some(messages::BAD_END)
    } else {
        guess
    }
}

fn shows_other_cause(LogEntry { run, setup, .. }: &LogEntry, is_crash: bool) -> bool {
    let tail = String::from_utf8_lossy(&run.error_tail).to_lowercase();
    let errors: Vec<_> =
        tail.lines().filter(|it| it.contains("error") || it.contains("exception")).collect();
    if !is_crash {
        // An exception in a thread is no crash, but it is why nothing was printed.
        return !errors.is_empty();
    }
    let has_seen_maze = run.has_read_input || setup.input_file.is_some();
    let is_usual = |error: &&str| USUAL_ERRORS.iter().any(|it| error.contains(it));
    !has_seen_maze || !errors.is_empty() && !errors.iter().any(is_usual)
}
