//! A likely cause that was guessed from the slip alone gives way to what the run shows.

use firemaze_judge::Run;

use crate::{lab::Slip, words};

/// Runtimes' words for the two usual causes of a crash: a bad index, and misreading the input.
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
    slip: Slip,
    run: &Run,
    answers: &[u8],
    has_sanitizer_objected: bool,
) -> Option<&'static str> {
    let is_crash = matches!(slip, Slip::Crash(_));
    if guess != words::usual_cause(slip) {
        guess
    } else if has_sanitizer_objected || is_crash && names_unusual_error(&run.error_tail) {
        None
    } else if is_crash && run.output.trim_ascii() == answers.trim_ascii() {
        Some(words::BAD_END)
    } else {
        guess
    }
}

fn names_unusual_error(errors: &[u8]) -> bool {
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    let is_error = |line: &&str| line.contains("error") || line.contains("exception");
    let mut lines = errors.lines().filter(is_error).peekable();
    lines.peek().is_some() && !lines.any(|line| USUAL_ERRORS.iter().any(|it| line.contains(it)))
}
