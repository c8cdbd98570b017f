//! Asks the compiler's sanitizers where a C or C++ solution goes out of bounds.

use std::thread;

use firemaze_cases::{LimitCase, TestCase};
use firemaze_judge::Limits;

use crate::{
    Result, Warning, budget,
    lab::{File, Lab},
    random,
    shrink::shrink,
    words,
};

/// The cases at the limits that fill every array.
const FILLING: [&str; 3] = ["one-fire-on-open-floor", "no-way-out", "fire-at-heels"];

/// The build takes seconds, so it is best made while some long `work` leaves a core idle.
pub fn build_during<T>(lab: &mut Lab, work: impl FnOnce(&mut Lab) -> T) -> T {
    let subject = lab.rig.subject;
    thread::scope(|scope| {
        if lab.threads() > 1 {
            scope.spawn(|| drop(subject.sanitized()));
        }
        work(lab)
    })
}

/// The line of the source that the sanitizers object to on `input`, and why.
pub fn objection(lab: &Lab, input: &[u8]) -> Result<Option<(u32, String)>> {
    let Some(build) = lab.rig.fed_subject().sanitized() else { return Ok(None) };
    let mut limits = Limits::default();
    ((limits.time, limits.memory), limits.is_time_a_judges) = (budget::SANITIZED, true);
    let run = build.run(input, limits)?;
    lab.spend(&run);
    Ok(run.source_line.zip(run.objection))
}

/// Their first objection to a solution whose answers are all right.
pub fn warning(lab: &mut Lab) -> Result<Option<Warning>> {
    if lab.rig.fed_subject().sanitized().is_none() {
        return Ok(None);
    }
    let on = |lab: &Lab, cases: &[TestCase]| objection(lab, &lab.rig.input(&File::of(cases)));
    let (inputs, most) = (inputs(lab), budget::most_cases(lab.format()));
    for cases in inputs.iter().flat_map(|cases| cases.chunks(most)) {
        let Some(objection) = on(lab, cases)? else { continue };
        let cases = shrink(lab, cases.to_vec(), budget::BRIEF_SHRINKING, &mut |lab, cases| {
            Ok(on(lab, cases)?.as_ref() == Some(&objection))
        })?;
        let message = words::harmless_so_far(&objection.1);
        return Ok(Some(Warning { message, source_line: Some(objection.0), cases }));
    }
    Ok(None)
}

fn inputs(lab: &Lab) -> Vec<Vec<TestCase>> {
    let hunt = lab.hunt;
    if !hunt.tests.is_empty() {
        return hunt.tests.iter().map(|test| test.cases.clone()).collect();
    }
    let filling = LimitCase::all().filter(|limit| FILLING.contains(&limit.name()));
    let filling = filling.map(|limit| vec![limit.case(hunt.format, lab.seed, lab.longest)]);
    [random::chosen_cases(lab)].into_iter().chain(filling).collect()
}
