//! Runs cases, many at a time, up to the first failure that no known bug explains.
//!
//! A run that fails as a whole is never excused unseen. It is split until one case is to blame, or
//! until all parts pass, and then it is the company that matters:
//!
//! ```text
//! a b c d e F g h     crashes
//! a b|c d|e F|g h     one part crashes
//!         e|F
//! ```

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use firemaze_cases::{TestCase, reference};
use firemaze_judge::Limits;

use crate::{
    Result, Verdict,
    known::Known,
    trial::{Failure, Symptom, TINY_CELLS, Trial},
};

const PARTS: usize = 4;
const HURRIED: Duration = Duration::from_secs(2);
/// With more cells catching fire in one minute, even accepted habits such as JavaScript's `shift`
/// turn quadratic.
const CROWDED_FRONT: usize = 12_000;

#[derive(Default)]
pub(crate) struct Played {
    /// How many cases, from the first, were run with no new failure.
    pub done: usize,
    pub failure: Option<Failure>,
    pub has_known_failure: bool,
    pub excused_runs: u64,
    /// Summed over the runs that count.
    pub time: Duration,
    /// The most time and memory that one of them took on a single case.
    pub worst: (Duration, u64),
}

pub(crate) struct Player<'a> {
    pub trial: &'a Trial<'a>,
    pub known: &'a Known,
    /// The most cases in one run.
    pub pack_len: usize,
    /// What each case is expected to add to a run.
    pub case_time: Duration,
    /// Whether a large case is given up early, for an experiment to say if the method is slow.
    pub is_hurried: bool,
    pub stop: Option<Instant>,
}

impl Player<'_> {
    pub fn play(&self, cases: &[TestCase]) -> Result<Played> {
        if cases.is_empty() || self.stop.is_some_and(|stop| Instant::now() >= stop) {
            return Ok(Played::default());
        }
        if cases.len() > self.pack_len {
            return self.play_in_parts(cases, self.pack_len);
        }
        let is_new = |case: &TestCase, symptom: &Symptom| {
            !self.known.explains(case, symptom, self.trial.format)
        };
        let attempt = self.trial.attempt_minding(cases, self.limits(cases), &is_new)?;
        let time = attempt.run.cpu_time + attempt.run.idle_time;
        let mut played = Played { done: cases.len(), time, ..Played::default() };
        match (attempt.symptom, attempt.culprit, cases) {
            (None, _, [_]) => played.worst = cost(self.trial, &attempt.run),
            (None, ..) => {}
            (Some(symptom), Some(culprit), _) => {
                (played.done, played.failure) =
                    (culprit, Some(Failure { cases: cases[..=culprit].to_vec(), symptom }));
            }
            (Some(symptom), None, [case]) if is_new(case, &symptom) => {
                (played.done, played.failure) =
                    (0, Some(Failure { cases: cases.to_vec(), symptom }));
            }
            (Some(_), None, [_]) => played.has_known_failure = true,
            (Some(symptom), None, _) => return self.follow_up(cases, symptom),
        }
        Ok(played)
    }

    fn limits(&self, cases: &[TestCase]) -> Limits {
        let Self { trial, case_time, .. } = *self;
        let limits = trial.limits;
        match cases {
            [case] if case.cells() <= TINY_CELLS => trial.tiny_limits(),
            [_] if self.is_hurried => trial.limits_within(trial.start_up + HURRIED),
            _ if cases.len() == 1 || cases.iter().any(|case| case.cells() > 100 * TINY_CELLS) => {
                limits
            }
            _ => trial.limits_within(
                2 * trial.start_up
                    + Duration::from_millis(250)
                    + 3 * cases.len() as u32 * case_time,
            ),
        }
    }

    fn play_in_parts(&self, cases: &[TestCase], part_len: usize) -> Result<Played> {
        let (mut all, mut wanted) = (Played::default(), 0);
        let flow = self.trial.pool.map_in_order(
            cases.chunks(part_len),
            |part| self.play(part),
            |played| {
                let Ok(played) = played else { return ControlFlow::Break(played.err()) };
                wanted = cases.len().min(wanted + part_len);
                all.done += played.done;
                all.failure = played.failure;
                all.has_known_failure |= played.has_known_failure;
                all.excused_runs += played.excused_runs;
                all.time += played.time;
                all.worst = (all.worst.0.max(played.worst.0), all.worst.1.max(played.worst.1));
                if all.done < wanted { ControlFlow::Break(None) } else { ControlFlow::Continue(()) }
            },
        );
        flow.break_value().flatten().map_or(Ok(all), Err)
    }

    fn follow_up(&self, cases: &[TestCase], mut symptom: Symptom) -> Result<Played> {
        let mut apart = self.play_in_parts(cases, cases.len().div_ceil(PARTS))?;
        let is_known = self.known.explains(&cases[cases.len() - 1], &symptom, self.trial.format);
        if apart.done < cases.len() || apart.has_known_failure || is_known {
            return Ok(apart);
        }
        if symptom.verdict.is_about_limits() {
            // Only cases that are cheap apart show, by failing together, that one disturbs another.
            let ample = self.trial.tiny_limits().most_time().min(self.trial.limits.most_time() / 2)
                + 3 * apart.time;
            if ample > self.trial.limits.most_time()
                || symptom.verdict == Verdict::MemoryLimit && cases.len() > 4 * PARTS
            {
                apart.excused_runs += 1;
                return Ok(apart);
            }
            let again = self.trial.attempt(cases, self.trial.limits_within(ample))?.symptom;
            let Some(again) = again.filter(|it| it.verdict.is_about_limits()) else {
                return Ok(apart);
            };
            symptom = again;
        }
        Ok(Played {
            done: cases.len() - 1,
            failure: Some(Failure { cases: cases.to_vec(), symptom }),
            ..apart
        })
    }
}

/// The time, as the hunt's limit counts it, and the memory.
pub(crate) fn cost(trial: &Trial, run: &firemaze_judge::Run) -> (Duration, u64) {
    (if trial.limits.is_time_a_judges { run.cpu_time } else { run.elapsed }, run.peak_memory)
}

/// Whether the fire's front grows wider than a judge's tests are likely to make it.
pub(crate) fn is_crowded(case: &TestCase) -> bool {
    let grid = case.grid.view();
    // A front from a few fires is at most a few times round the grid.
    if case.cells() <= CROWDED_FRONT || grid.fires().nth(4).is_none() {
        return false;
    }
    let (times, mut lit) = (reference::fire_times(grid), vec![0; grid.rows() + grid.cols()]);
    for place in grid.places() {
        if let Some(count) = lit.get_mut(times[place] as usize) {
            *count += 1;
        }
    }
    lit.into_iter().any(|count| count > CROWDED_FRONT)
}
