//! Picks a few counter-examples that between them fail every wrong solution. This is greedy set
//! cover: always take the input that fails the most remaining solutions.

use std::{ops::ControlFlow, path::Path};

use anyhow::Result;
use firemaze_batch::Pool;
use firemaze_cases::TestCase;
use firemaze_judge::Program;
use firemaze_stress::Bug;

use super::Entry;
use crate::commands::stress::{
    save,
    session::{Outcome, Session},
};

/// A larger input is not tried on other solutions: it would keep every slow one busy up to its
/// limit.
const MOST_BYTES: usize = 1000;

/// Saves the tests in `folder`, and returns their number.
pub fn save(session: &Session, pool: &Pool, folder: &Path, entries: &[&Entry]) -> Result<u64> {
    let tried = entries.iter().filter_map(|entry| entry.result.as_ref().ok());
    let wrong: Vec<_> = tried.filter(|(_, outcome)| !outcome.is_ok()).collect();
    let mut bugs: Vec<&Bug> = wrong.iter().flat_map(|(_, outcome)| &outcome.report.bugs).collect();
    bugs.sort_by_key(|bug| (bug.input.len(), &bug.input));
    bugs.dedup_by_key(|bug| &bug.input);

    // For each solution, whether each of the inputs fails it.
    let mut left: Vec<Vec<bool>> = Vec::new();
    let failures = |(program, outcome): &(Program, Outcome)| {
        let (hunt, own) = (session.hunt_for(Some(program)), &outcome.report.bugs);
        let fails = |bug: &&Bug| {
            let is_small = bug.input.len() < MOST_BYTES
                && bug.input == TestCase::input_file(&bug.cases, hunt.format);
            // If the solution cannot be run now, its own counter-example still covers it.
            own.iter().any(|own| own.input == bug.input)
                || is_small && hunt.is_failed(program, &bug.cases).unwrap_or(false)
        };
        bugs.iter().map(fails).collect()
    };
    let _: ControlFlow<()> = pool.map_in_order(wrong, failures, |row| {
        left.push(row);
        ControlFlow::Continue(())
    });

    let mut tests = 0;
    while !left.is_empty() {
        let failed = |&index: &usize| left.iter().filter(|row| row[index]).count();
        let best = (0..bugs.len()).rev().max_by_key(failed).unwrap_or(0);
        tests += 1;
        save::test(folder, &format!("{tests:02}"), &bugs[best].input, &bugs[best].answers)?;
        left.retain(|row| !row[best]);
    }
    Ok(tests)
}
