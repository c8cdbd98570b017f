//! Writes counter-examples out.

use std::path::Path;

use anyhow::Result;
use firemaze_cases::TestCase;

use super::session::Outcome;
use crate::output;

/// `counterexample`, then `counterexample-2`.
pub fn name(stem: &str, index: usize) -> String {
    if index == 0 { stem.to_owned() } else { format!("{stem}-{}", index + 1) }
}

/// Removes the counter-examples of an earlier run, which would be taken for this run's.
pub fn remove_earlier_findings(folder: &Path) {
    for path in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        let is_test = path.extension().is_some_and(|it| it == "in" || it == "ans");
        if is_test && ["counterexample", "warning"].contains(&stem) {
            // If the folder cannot be changed, the next write will say so.
            let _ = std::fs::remove_file(&path);
        }
    }
}

pub fn findings(folder: &Path, outcome: &Outcome) -> Result<()> {
    for (index, bug) in outcome.report.bugs.iter().enumerate() {
        test(folder, &name("counterexample", index), &bug.input, &bug.answers)?;
    }
    for (index, warning) in
        outcome.report.warnings.iter().enumerate().filter(|(_, it)| !it.cases.is_empty())
    {
        let [input, answers] = [TestCase::input_file, TestCase::answer_file]
            .map(|file| file(&warning.cases, outcome.format));
        test(folder, &name("warning", index), &input, &answers)?;
    }
    Ok(())
}

pub fn test(folder: &Path, name: &str, input: &[u8], answers: &[u8]) -> Result<()> {
    output::create_folder(folder)?;
    output::write_file(&folder.join(name).with_extension("in"), input)?;
    output::write_file(&folder.join(name).with_extension("ans"), answers)
}
