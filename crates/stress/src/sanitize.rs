//! Asks the compiler's sanitizers where a C or C++ solution goes out of bounds.

use std::thread;

use firemaze_cases::{LimitCase, TestCase};
use firemaze_judge::{Ending, Limits};

use crate::{
    Result, Warning, budget,
    lab::{File, Lab},
    random,
    shrink::shrink,
    subject::Subject,
    words,
};

/// The cases at the limits that fill every array.
const FILLING: [&str; 3] = ["one-fire-on-open-floor", "no-way-out", "fire-at-heels"];

fn build<'a>(lab: &'a Lab) -> Option<&'a (dyn Subject + Send)> {
    lab.sanitized.get_or_init(|| lab.rig.fed_subject().sanitized()).as_deref()
}

/// The build takes seconds, so it is best made while some long `work` leaves a core idle.
pub fn build_during<T>(lab: &mut Lab, work: impl FnOnce(&mut Lab) -> T) -> T {
    let subject = lab.rig.subject;
    if lab.threads() == 1 || lab.sanitized.get().is_some() || lab.rig.setup.input_file.is_some() {
        return work(lab);
    }
    thread::scope(|scope| {
        let building = scope.spawn(|| subject.sanitized());
        let result = work(lab);
        lab.sanitized.get_or_init(|| building.join().ok().flatten());
        result
    })
}

/// The line of the source that the sanitizers object to on `input`, and why.
pub fn objection(lab: &Lab, input: &[u8]) -> Result<Option<(u32, String)>> {
    let Some(build) = build(lab) else { return Ok(None) };
    let mut limits = Limits::default();
    ((limits.time, limits.memory), limits.is_time_a_judges) = (budget::SANITIZED, true);
    let run = build.run(input, limits)?;
    let errors = String::from_utf8_lossy(&run.error_tail);
    let after = |mark| errors.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let of_addresses =
        || Some(after("SUMMARY: AddressSanitizer: ")?.split(' ').next()?.replace('-', " "));
    let cause = after("runtime error: ").map(str::to_owned).or_else(of_addresses);
    Ok(run.source_line.zip(cause).filter(|_| matches!(run.ending, Ending::Crashed(_))))
}

/// Their first objection to a solution whose answers are all right.
pub fn warning(lab: &mut Lab) -> Result<Option<Warning>> {
    if build(lab).is_none() {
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
    let filling = filling.map(|limit| vec![limit.case(hunt.format, hunt.seed, lab.longest)]);
    [random::chosen_cases(lab)].into_iter().chain(filling).collect()
}
