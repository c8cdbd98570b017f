//! Runs the user's own tests. The solution gets each file exactly as it is written.

use std::rc::Rc;

use crate::{
    OwnTest, Result,
    finding::{Draft, Fact, Finding},
    random,
    tester::{File, LimitRule, LogEntry, Tester},
};

/// Stops at the first test that fails.
pub fn run(tester: &mut Tester, draft: &mut Draft) -> Result<()> {
    for test in &tester.hunt.tests {
        if !draft.findings.is_empty() {
            draft.leave_untried(&test.name);
        } else if let Some(run) = tester.first_failure(files(test, tester))? {
            draft.findings.push(explain(tester, run)?);
        }
    }
    Ok(())
}

fn files(test: &OwnTest, tester: &Tester) -> Vec<File> {
    let file = |number, cases: &[_], text| File {
        text,
        label: Some(test.name.clone()),
        origin: Some((test.name.clone(), number)),
        limit_rule: LimitRule::Full,
        ..File::of(cases)
    };
    if tester.format().has_case_count() || test.cases.len() == 1 {
        return vec![file(1, &test.cases, Some(test.text.clone()))];
    }
    // This judge gives its cases one at a time.
    (1..).zip(test.cases.chunks(1)).map(|(number, case)| file(number, case, None)).collect()
}

fn explain(tester: &mut Tester, run: Rc<LogEntry>) -> Result<Finding> {
    let plain = File { text: None, ..run.file.clone() };
    let is_plain = tester.harness.input(&plain) == tester.harness.input(&run.file);
    let plain = if is_plain { Rc::clone(&run) } else { tester.run(plain)? };
    if plain.has_failed() {
        return random::shrunk(tester, plain);
    }
    // A run that is near a limit may pass by luck.
    let is_slow_anyway = !run.file.is_tiny() || 2 * plain.time() > run.time();
    let is_near_limit = run.breaks_limit() && is_slow_anyway;
    Ok(Finding::new(run, (!is_near_limit).then_some(Fact::Layout)))
}

/// Runs the user's failed test again with the workaround that the skill tests found. If it now
/// passes, it becomes the counter-example of the bug that was worked around.
pub fn merge_with_workaround(tester: &mut Tester, draft: &mut Draft) -> Result<()> {
    let [own, others @ ..] = &mut draft.findings[..] else { return Ok(()) };
    let Some(worked_around) = others.iter_mut().find(|finding| finding.has_workaround) else {
        return Ok(());
    };
    if own.example.file.origin.is_some() && !own.example.breaks_limit() {
        let again = tester.run(File { text: None, ..own.example.file.clone() })?;
        if again.has_failed() {
            own.example = again;
        } else if own.example.file.text.is_none() {
            worked_around.example = Rc::clone(&own.example);
            draft.findings.remove(0);
        }
    }
    Ok(())
}
