//! The messages and exit codes of a testlib checker.

use std::{
    fmt::Write,
    io::{Cursor, Read},
    path::Path,
};

use anyhow::Result;

use crate::{
    exit::{FOUND, TESTLIB_FAILURE},
    messages, output,
};

#[derive(Clone, Copy)]
pub enum Verdict {
    Accepted,
    Wrong,
    Malformed,
    Failure,
}

/// Writes `message` to standard error and to the `report`, and returns the exit code.
pub fn conclude(verdict: Verdict, message: &str, report: Option<&Path>, is_xml: bool) -> u8 {
    // Hydro goes by the first words, and not by the code.
    let (code, prefix, outcome) = match verdict {
        Verdict::Accepted => (0, "ok", "accepted"),
        Verdict::Wrong => (FOUND, "wrong answer", "wrong-answer"),
        Verdict::Malformed => (2, "wrong output format", "presentation-error"),
        Verdict::Failure => (TESTLIB_FAILURE, "FAIL", "fail"),
    };
    let text = if is_xml { xml(outcome, message) } else { message.to_owned() };
    if let Some(Err(error)) =
        report.map(|path| output::write_file(path, format!("{text}\n").as_bytes()))
    {
        return conclude(Verdict::Failure, &format!("{error:#}"), None, false);
    }
    messages::plain(format_args!("{prefix} {}", message.strip_prefix("ok: ").unwrap_or(message)));
    code
}

/// The report for `-appes`. It is pure ASCII, which is valid in the encoding that testlib declares.
fn xml(outcome: &str, message: &str) -> String {
    let mut text =
        format!(r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#);
    for character in message.chars() {
        match character {
            '\u{fffe}' | '\u{ffff}' => text.push('?'),
            '<' | '>' | '&' | '"' | '\u{80}'.. => _ = write!(text, "&#{};", u32::from(character)),
            _ => text.push(character),
        }
    }
    text + "</result>"
}

pub fn without_byte_order_mark(mut text: Box<dyn Read>) -> Result<Box<dyn Read>> {
    let mut start = Vec::new();
    text.by_ref().take(3).read_to_end(&mut start)?;
    if start == "\u{feff}".as_bytes() {
        start.clear();
    }
    Ok(Box::new(Cursor::new(start).chain(text)))
}
