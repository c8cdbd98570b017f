//! What there is to say about an input file.

use anyhow::anyhow;
use firemaze_batch::{Error, Summary};
use firemaze_core::ReadError;

use crate::{
    inputs::Source,
    messages::{count, error, note, warning},
};

/// A mistake in a file, drawn as a compiler would.
fn snippet(source: &Source, error: &ReadError) -> String {
    let ReadError { line, column, expected, found, excerpt, .. } = error;
    let case = error.case.map(|case| format!("case {case}: ")).unwrap_or_default();
    let gutter = " ".repeat(line.to_string().len());
    let indent = " ".repeat(error.excerpt_offset);
    format!(
        "{case}expected {expected}, found {found}\n\
         {gutter}--> {source}:{line}:{column}\n\
         {line} | {excerpt}\n\
         {gutter} | {indent}^"
    )
}

/// Names the file in a batch error.
pub fn about(source: &Source, error: Error) -> anyhow::Error {
    match error {
        Error::Malformed(error) => anyhow!(snippet(source, &error)),
        Error::Input(cause) => anyhow!(cause).context(format!("cannot read {source}")),
        other => other.into(),
    }
}

/// Mentions the parts of a file that were passed over.
pub fn mention(source: &Source, summary: &Summary) {
    if summary.prose_lines > 0 {
        let lines = count(summary.prose_lines, "line");
        note(format_args!("{source}: skipped {lines} of text before the first number"));
    }
    if let Some(line) = summary.extra_line {
        let surplus = match summary.extra_cases {
            0 => "goes on".to_owned(),
            extra => format!("holds {}", summary.cases + extra),
        };
        let declared = count(summary.cases, "case");
        warning(format_args!(
            "{source} declares {declared} but {surplus}; all from line {line} on is ignored"
        ));
    }
    for mistake in &summary.errors {
        error(&anyhow!(snippet(source, mistake)));
    }
    let untold = summary.error_count - summary.errors.len() as u64;
    if untold > 0 {
        note(format_args!("{source} has {}", count(untold, "more error")));
    }
}
