//! The errors and warnings about an input file.

use anyhow::anyhow;
use console::{measure_text_width, truncate_str};
use firemaze_batch::{Error, Summary};
use firemaze_core::{AsTyped, ReadError};

use crate::{
    inputs::Source,
    messages::{count, error, note, warning},
};

const QUOTED_WIDTH: usize = 60;
pub const COUNT_TIP: &str = "`firemaze solve --all` answers every case, whatever the count says";

/// A mistake in a file, drawn as a compiler would.
fn snippet(source: &Source, error: &ReadError) -> String {
    let ReadError { line, column, expected, typed, .. } = error;
    let AsTyped { found, before, after, .. } = &**typed;
    let case = error.case.map(|case| format!("case {case}: ")).unwrap_or_default();
    let gutter = " ".repeat(line.to_string().len());
    let indent = " ".repeat(measure_text_width(before));
    let tip =
        if error.is_about_count() { format!("\n{gutter} = {COUNT_TIP}") } else { String::new() };
    format!(
        "{case}expected {expected}, found {found}\n\
         {gutter}--> {source}:{line}:{column}\n\
         {line} | {before}{after}\n\
         {gutter} | {indent}^{tip}"
    )
}

/// Names the file in a batch error.
pub fn error_in(source: &Source, error: Error) -> anyhow::Error {
    match error {
        Error::Malformed(error) => anyhow!(snippet(source, &error)),
        Error::Input(cause) => anyhow!(cause).context(format!("cannot read {source}")),
        other => other.into(),
    }
}

/// Warns of the parts of a file that were skipped.
pub fn warn(source: &Source, summary: &Summary) {
    print_warnings(source, summary, "");
}

/// The same, for a file that may not have been read to its end.
pub fn warn_so_far(source: &Source, summary: &Summary) {
    print_warnings(source, summary, "at least ");
}

fn print_warnings(source: &Source, summary: &Summary, at_least: &str) {
    let cases = count(summary.cases, "case");
    if summary.prose_lines > 0 {
        let lines = count(summary.prose_lines, "line");
        let last = truncate_str(&summary.last_prose_line, QUOTED_WIDTH, "[..]");
        let uncounted = if summary.format.has_case_count() {
            String::new()
        } else {
            format!(", and read {at_least}{cases} with no count line")
        };
        note(format_args!(
            "{source}: skipped {lines} of text at the top, up to `{last}`{uncounted}"
        ));
    }
    if let Some(line) = summary.extra_line {
        let held = format!("{at_least}{}", summary.cases + summary.extra_cases);
        let surplus = match summary.joined_line {
            Some(joined) => format!(
                "another input follows at line {joined}, as if files were joined end to end, making {held} in all"
            ),
            None if summary.extra_cases > 0 => format!("holds {held}"),
            None if summary.extra_errors > 0 => {
                "goes on with a maze that cannot be read".to_owned()
            }
            None => "goes on with other text".to_owned(),
        };
        warning(format_args!(
            "{source} declares {cases} but {surplus}; all from line {line} on is ignored; {COUNT_TIP}"
        ));
    } else if let Some(line) = summary.first_note_line {
        let lines = count(summary.note_lines, "line");
        warning(format_args!(
            "{source}: skipped {at_least}{lines} of other text among the cases, the first at line {line}"
        ));
    }
    for mistake in &summary.errors {
        error(&anyhow!(snippet(source, mistake)));
    }
    let hidden = summary.error_count - summary.errors.len() as u64;
    if hidden > 0 {
        note(format_args!("{source} has {}", count(hidden, "more error")));
    }
}
