//! Uses the compiler's sanitizers to find undefined behaviour in a C or C++ solution.

use std::thread;

use firemaze_cases::{LimitCase, TestCase};
use firemaze_judge::Limits;

use crate::{
    Result, Warning, budget, messages, random,
    shrink::shrink,
    tester::{File, Tester},
};

/// The cases at the limits that fill every array.
const FILLING: [&str; 3] = ["one-fire-on-open-floor", "no-way-out", "fire-at-heels"];

/// Makes the sanitized build on a spare core while `work` runs, because the build takes seconds.
pub fn build_during<T>(tester: &mut Tester, work: impl FnOnce(&mut Tester) -> T) -> T {
    let subject = tester.harness.subject;
    thread::scope(|scope| {
        if tester.threads() > 1 {
            scope.spawn(|| drop(subject.sanitized()));
        }
        work(tester)
    })
}

/// The source line and the message of the sanitizers' first error on `input`.
pub fn objection(tester: &Tester, input: &[u8]) -> Result<Option<(u32, String)>> {
    let Some(build) = tester.harness.active_subject().sanitized() else { return Ok(None) };
    let mut limits = Limits::default();
    ((limits.time, limits.memory), limits.is_time_a_judges) = (budget::SANITIZED, true);
    let run = build.run(input, limits)?;
    tester.spend(&run);
    Ok(run.source_line.zip(run.objection))
}

/// Looks for undefined behaviour in a solution whose answers are all right.
pub fn warning(tester: &mut Tester) -> Result<Option<Warning>> {
    if tester.harness.active_subject().sanitized().is_none() {
        return Ok(None);
    }
    let on = |tester: &Tester, cases: &[TestCase]| {
        objection(tester, &tester.harness.input(&File::of(cases)))
    };
    let (inputs, most) = (inputs(tester), budget::most_cases(tester.format()));
    for cases in inputs.iter().flat_map(|cases| cases.chunks(most)) {
        let Some(objection) = on(tester, cases)? else { continue };
        let cases =
            shrink(tester, cases.to_vec(), budget::BRIEF_SHRINKING, &mut |tester, cases| {
                Ok(on(tester, cases)?.as_ref() == Some(&objection))
            })?;
        let message = messages::undefined_behaviour(&objection.1);
        return Ok(Some(Warning { message, source_line: Some(objection.0), cases }));
    }
    Ok(None)
}

fn inputs(tester: &Tester) -> Vec<Vec<TestCase>> {
    let hunt = tester.hunt;
    if !hunt.tests.is_empty() {
        return hunt.tests.iter().map(|test| test.cases.clone()).collect();
    }
    let filling = LimitCase::all().filter(|limit| FILLING.contains(&limit.name()));
    let filling = filling.map(|limit| vec![limit.case(hunt.format, tester.seed, tester.longest)]);
    [random::chosen_cases(tester)].into_iter().chain(filling).collect()
}
