//! Asks the compiler's sanitizers where a C or C++ solution goes out of bounds.

use std::{
    cell::OnceCell,
    time::{Duration, Instant},
};

use firemaze_cases::TestCase;
use firemaze_judge::{Ending, Limits, Program};

use crate::{
    Result, Warning,
    schedule::{Round, Schedule},
    shrink::shrink,
    trial::Trial,
};

const SHRINKING: Duration = Duration::from_secs(1);
/// The cases at the limits that fill every array.
const FILLING: [&str; 3] = ["one-fire-on-open-floor", "no-way-out", "fire-at-heels"];

pub(crate) struct Sanitizer<'a> {
    trial: &'a Trial<'a>,
    /// Built when it is first needed.
    program: OnceCell<Option<Program>>,
}

impl<'a> Sanitizer<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Self {
        Self { trial, program: OnceCell::new() }
    }

    /// The line of the source that it objects to on `cases`, and why.
    pub fn objection(&self, cases: &[TestCase]) -> Result<Option<(u32, String)>> {
        let Some(program) = self.program.get_or_init(|| self.trial.solution()?.sanitized()) else {
            return Ok(None);
        };
        // It is several times slower and larger, and neither is on trial.
        let mut limits = Limits::default();
        (limits.time, limits.memory, limits.is_time_a_judges) =
            (Duration::from_secs(2), 2 << 30, true);
        let run = program.run_on(&(self.trial.write_input)(cases, self.trial.format), limits)?;
        let errors = String::from_utf8_lossy(&run.error_tail);
        let after = |mark: &str| {
            errors.lines().find_map(|line| line.split_once(mark)).map(|(_, rest)| rest)
        };
        let of_addresses = || {
            after("SUMMARY: AddressSanitizer: ")?
                .split(' ')
                .next()
                .map(|kind| kind.replace('-', " "))
        };
        let cause = after("runtime error: ").map(str::to_owned).or_else(of_addresses);
        Ok(run.source_line.zip(cause).filter(|_| matches!(run.ending, Ending::Crashed(_))))
    }

    /// Its first objection to a solution whose answers are all right.
    pub fn warning(&self) -> Result<Option<Warning>> {
        let hunt = self.trial.hunt;
        let (schedule, mut inputs) = (Schedule::new(hunt, Duration::ZERO), Vec::new());
        inputs.extend(hunt.tests.iter().map(|test| test.cases.clone()));
        if hunt.tests.is_empty() {
            let is_filling =
                |it: &Round| matches!(it, Round::Limit(limit) if FILLING.contains(&limit.name()));
            let rounds =
                [Round::Core].into_iter().chain(Round::at_limits().into_iter().filter(is_filling));
            inputs.extend(
                rounds.map(|round| {
                    schedule.cases(&round).into_iter().map(|(_, case)| case).collect()
                }),
            );
        }
        let per_run = hunt.format.max_cases().map_or(usize::MAX, |most| most as usize);
        for cases in inputs.iter().flat_map(|cases| cases.chunks(per_run)) {
            let Some(objection) = self.objection(cases)? else { continue };
            let cases =
                shrink(cases.to_vec(), hunt.format, Instant::now() + SHRINKING, &mut |cases| {
                    Ok(self.objection(cases)?.as_ref() == Some(&objection))
                })?;
            let message =
                format!("undefined behaviour, although the answers are right: {}", objection.1);
            return Ok(Some(Warning { message, source_line: Some(objection.0), cases }));
        }
        Ok(None)
    }
}
