//! A likely cause that was only guessed gives way to what the run shows.

use crate::{
    lab::{Entry, Slip},
    words,
};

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
    Entry { run, setup, .. }: &Entry,
    answers: &[u8],
    has_sanitizer_objected: bool,
) -> Option<&'static str> {
    let is_crash = matches!(slip, Slip::Crash(_));
    let errors = String::from_utf8_lossy(&run.error_tail).to_lowercase();
    let errors: Vec<_> =
        errors.lines().filter(|it| it.contains("error") || it.contains("exception")).collect();
    // An exception in a thread is no crash, but it is why nothing was printed.
    let fits = |error: &&str| is_crash && USUAL_ERRORS.iter().any(|it| error.contains(it));
    let names_other_cause = !errors.is_empty() && !errors.iter().any(fits);
    let has_seen_maze = run.has_read_input || setup.input_file.is_some();
    if !has_seen_maze {
        None
    } else if guess != words::usual_cause(slip) {
        guess
    } else if has_sanitizer_objected || names_other_cause {
        None
    } else if is_crash && run.output.trim_ascii() == answers.trim_ascii() {
        Some(words::BAD_END)
    } else {
        guess
    }
}
