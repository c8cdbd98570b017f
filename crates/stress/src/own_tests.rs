//! The user's own tests. The solution gets each just as it is written.

use std::rc::Rc;

use crate::{
    OwnTest, Result,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Patience},
    random,
};

/// Stops at the first that fails.
pub fn run(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    for test in &lab.hunt.tests {
        if !notes.findings.is_empty() {
            notes.leave_untried(&test.name);
        } else if let Some(run) = lab.first_failure(files(test, lab))? {
            notes.findings.push(explain(lab, run)?);
        }
    }
    Ok(())
}

fn files(test: &OwnTest, lab: &Lab) -> Vec<File> {
    let file = |number, cases: &[_], text| File {
        text,
        label: Some(test.name.clone()),
        origin: Some((test.name.clone(), number)),
        patience: Patience::Full,
        ..File::of(cases)
    };
    if lab.format().has_case_count() || test.cases.len() == 1 {
        return vec![file(1, &test.cases, Some(test.text.clone()))];
    }
    // This judge gives its cases one at a time.
    (1..).zip(test.cases.chunks(1)).map(|(number, case)| file(number, case, None)).collect()
}

fn explain(lab: &mut Lab, run: Rc<Entry>) -> Result<Finding> {
    let plain = File { text: None, ..run.file.clone() };
    let is_plain = lab.rig.input(&plain) == lab.rig.input(&run.file);
    let plain = if is_plain { Rc::clone(&run) } else { lab.run(plain)? };
    if plain.has_failed() {
        return random::shrunk(lab, plain);
    }
    // A run that is near a limit may pass by luck.
    let is_dear = !run.file.is_tiny() || 2 * plain.time() > run.time();
    let is_near_limit = run.breaks_limit() && is_dear;
    Ok(Finding::new(run, (!is_near_limit).then_some(Claim::Layout)))
}

/// If the ladder has found a bug to allow for, and that is all that ails the user's test, the test
/// becomes that bug's example.
pub fn merge_with_allowance(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    let [own, others @ ..] = &mut notes.findings[..] else { return Ok(()) };
    let Some(allowed) = others.iter_mut().find(|finding| finding.is_allowed_for) else {
        return Ok(());
    };
    if own.example.file.origin.is_some() && !own.example.breaks_limit() {
        let again = lab.run(File { text: None, ..own.example.file.clone() })?;
        if again.has_failed() {
            own.example = again;
        } else if own.example.file.text.is_none() {
            allowed.example = Rc::clone(&own.example);
            notes.findings.remove(0);
        }
    }
    Ok(())
}
