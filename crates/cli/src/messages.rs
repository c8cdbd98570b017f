//! Errors, warnings and notes, on standard error.

use std::{
    borrow::Cow,
    ffi::OsStr,
    fmt::Display,
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use console::{Color, style};

use crate::{args::testlib, progress};

static HAS_SHOWN_ERROR: AtomicBool = AtomicBool::new(false);

pub fn has_shown_error() -> bool {
    HAS_SHOWN_ERROR.load(Relaxed)
}

pub fn error(error: &anyhow::Error) {
    HAS_SHOWN_ERROR.store(true, Relaxed);
    plain(format_args!("{} {error:#}", style(error_label()).for_stderr().red().bold()));
}

/// Some judge systems go by the first word of a testlib checker, and not by its exit code.
pub fn error_label() -> &'static str {
    if testlib::is_asked_for() { "FAIL" } else { "error:" }
}

pub fn warning(text: impl Display) {
    print("warning", Color::Yellow, text);
}

pub fn note(text: impl Display) {
    print("note", Color::Cyan, text);
}

fn print(label: &str, colour: Color, text: impl Display) {
    plain(format_args!("{}: {text}", style(label).for_stderr().fg(colour).bold()));
}

pub fn plain(text: impl Display) {
    // If standard error is closed, there is nowhere to report that.
    progress::suspend(|| drop(writeln!(io::stderr(), "{text}")));
}

/// Escapes text from a user or a program, so that it cannot control the terminal.
pub fn escaped(text: &str) -> String {
    firemaze_core::printable(text.as_bytes())
}

pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// Quotes words so that a shell takes each as one word of plain text.
pub fn command_line<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> String {
    let quote = |word: W| {
        let printable = word.as_ref().to_str().filter(|text| escaped(text) == *text);
        let in_escapes = || format!("$'{}'", word.as_ref().as_encoded_bytes().escape_ascii());
        printable
            .and_then(|text| shlex::try_quote(text).ok())
            .map_or_else(in_escapes, Cow::into_owned)
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// `1 case`, `2 cases`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
