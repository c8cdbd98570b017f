//! The course of a hunt: the user's tests, the chosen cases, a burst of random ones, the limits, and
//! then all sizes in turn. Each failure is examined with nothing else running, and the hunt goes on
//! round it.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use firemaze_batch::Pool;
use firemaze_cases::{Shape, TestCase};
use firemaze_judge::{Ending, Program};

use crate::{
    Hunt, OwnTest, Report, Result,
    inquiry::Inquiry,
    play::{Played, Player, cost},
    schedule::{Round, Schedule, longer_side},
    trial::{Failure, Trial},
};

/// How long random small cases go on before the limits.
const BURST: Duration = Duration::from_millis(600);
/// Even a hang on the very first case is reported within ten seconds.
const FIRST_RUN: Duration = Duration::from_secs(8);

impl Hunt {
    /// Tests `solution`, or firemaze's own engines if there is none. Calls `progress` with the
    /// number of cases passed so far.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn run(&self, solution: Option<&Program>, mut progress: impl FnMut(u64)) -> Result<Report> {
        let (started, pool) = (Instant::now(), Pool::new(self.threads));
        let mut trial = Trial::new(self, &pool, solution);
        let first_failure = calibrate(&mut trial)?;
        let schedule = Schedule::new(self, trial.start_up);
        let inquiry = Inquiry::new(trial, started);
        let mut course =
            Course { inquiry, schedule, report: Report::default(), progress: &mut progress };
        if let Some(failure) = first_failure {
            course.inquiry.examine(failure)?;
        }
        for test in &self.tests {
            course.run_test(test)?;
        }
        if self.tests.is_empty() || !self.duration.is_zero() {
            course.hunt(if self.tests.is_empty() { started } else { Instant::now() })?;
        }
        let Course { inquiry, mut report, .. } = course;
        inquiry.conclude(&mut report)?;
        Ok(report)
    }

    /// Whether `solution` gives a wrong output for `cases` or crashes. Limits do not count here.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn is_failed(&self, solution: &Program, cases: &[TestCase]) -> Result<bool> {
        let pool = Pool::new(self.threads);
        let trial = Trial::new(self, &pool, Some(solution));
        let symptom = trial.attempt(cases, trial.limits_within(Duration::from_secs(1)))?.symptom;
        Ok(symptom.is_some_and(|symptom| !symptom.verdict.is_about_limits()))
    }
}

/// Times the solution on a trivial case. Returns its failure if it does not even end.
fn calibrate(trial: &mut Trial) -> Result<Option<Failure>> {
    let cases = Schedule::new(trial.hunt, Duration::ZERO).cases(&Round::Core);
    let cases: Vec<_> = cases.into_iter().take(1).map(|(_, case)| case).collect();
    let limits = trial.limits;
    let limits = if limits.is_time_a_judges {
        trial.limits_within(FIRST_RUN.max(limits.time))
    } else {
        limits
    };
    let attempt = trial.attempt(&cases, limits)?;
    if attempt.run.ending != Ending::OutOfTime {
        trial.start_up = attempt.run.cpu_time + attempt.run.idle_time;
        trial.least_memory = attempt.run.peak_memory;
        return Ok(None);
    }
    Ok(attempt.symptom.map(|symptom| Failure { cases, symptom }))
}

struct Course<'a> {
    inquiry: Inquiry<'a>,
    schedule: Schedule,
    report: Report,
    progress: &'a mut dyn FnMut(u64),
}

impl Course<'_> {
    fn hunt(&mut self, started: Instant) -> Result<()> {
        let hunt = self.inquiry.trial.hunt;
        let (end, last_call) =
            (started + hunt.duration, started + hunt.duration.max(hunt.patience));
        self.require(vec![Round::Core], last_call)?;
        let burst_end = last_call.min(Instant::now() + BURST.min(hunt.duration / 4));
        while self.has_time(burst_end) {
            self.play(burst_end, &mut |schedule| Some(schedule.small_round()))?;
        }
        self.require(Round::at_limits(), last_call)?;
        while self.has_time(end) && !self.inquiry.has_bug() {
            self.play(end, &mut |schedule| Some(schedule.any_round()))?;
        }
        Ok(())
    }

    fn has_time(&self, stop: Instant) -> bool {
        !self.inquiry.is_over() && Instant::now() < stop
    }

    /// Plays each of `rounds` to its end, and notes those that there is no time for.
    fn require(&mut self, mut rounds: Vec<Round>, stop: Instant) -> Result<()> {
        while self.has_time(stop) {
            let has_bug = self.inquiry.has_bug();
            let wanted: Vec<_> =
                rounds.iter().filter(|it| !has_bug || it.is_telling()).cloned().collect();
            if wanted.is_empty() {
                break;
            }
            let mut wanted = wanted.into_iter();
            let finished = self.play(stop, &mut |_| wanted.next())?;
            rounds.retain(|round| !finished.contains(round));
        }
        self.report.untried.extend(rounds.iter().map(|round| round.summary().to_owned()));
        Ok(())
    }

    /// Plays rounds side by side until one fails, and examines that. Returns the required rounds
    /// that are finished.
    fn play(
        &mut self,
        stop: Instant,
        next: &mut dyn FnMut(&Schedule) -> Option<Round>,
    ) -> Result<Vec<Round>> {
        let Self { inquiry, schedule, report, progress } = self;
        let (stop, has_failed) =
            (inquiry.stop.map_or(stop, |last| last.min(stop)), AtomicBool::new(false));
        let goes_on = || Instant::now() < stop && !has_failed.load(Relaxed);
        let rounds = std::iter::from_fn(|| goes_on().then(|| next(schedule))?);
        let play = |round: Round| -> Option<Result<_>> {
            let mut cases = goes_on().then(|| schedule.cases(&round))?;
            cases.retain(|(_, case)| !inquiry.known.avoids(case));
            let (shapes, cases): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
            let player = Player {
                case_time: schedule.case_time(&round),
                stop: Some(stop),
                ..inquiry.player()
            };
            Some(player.play(&cases).map(|played| {
                has_failed.fetch_or(played.failure.is_some(), Relaxed);
                if matches!(round, Round::Small(_)) && played.done == cases.len() {
                    schedule.adapt(cases.len(), played.time);
                }
                (round, shapes, cases, played)
            }))
        };
        let (mut finished, mut failure) = (Vec::new(), None);
        let flow = inquiry.trial.pool.map_in_order(rounds, play, |result| {
            let (round, shapes, cases, played) = match result {
                Some(Ok(result)) => result,
                other => {
                    return other
                        .and_then(Result::err)
                        .map_or(ControlFlow::Continue(()), ControlFlow::Break);
                }
            };
            let is_before_bugs = failure.is_none() && !inquiry.has_bug();
            let kind = match &cases[..] {
                [case] => format!(
                    "{} ({} x {})",
                    round.summary(),
                    case.grid.view().rows(),
                    case.grid.view().cols()
                ),
                _ => "a small case".to_owned(),
            };
            let passed =
                shapes.into_iter().zip(&cases).take(if is_before_bugs { played.done } else { 0 });
            note(report, inquiry.trial.hunt, passed, &played, &kind);
            progress(report.passed.values().sum());
            if played.done == cases.len() && matches!(round, Round::Core | Round::Limit(_)) {
                finished.push(round);
            }
            failure = failure.take().or(played.failure);
            ControlFlow::Continue(())
        });
        flow.break_value().map_or(Ok(()), Err)?;
        failure.map(|failure| inquiry.examine(failure)).transpose()?;
        Ok(finished)
    }

    /// Runs a test as it is. If that fails, its cases are run as any others, to find the one.
    fn run_test(&mut self, test: &OwnTest) -> Result<()> {
        let Self { inquiry, report, progress, .. } = self;
        if inquiry.is_over() {
            report.untried.push(test.name.clone());
            return Ok(());
        }
        let (hunt, had_bug) = (inquiry.trial.hunt, inquiry.has_bug());
        let (mut as_it_is, mut played) =
            (None, Played { done: test.cases.len(), ..Played::default() });
        // A list of cases for a judge that gives them one at a time is no test as it is.
        let is_one_input = hunt.format.has_case_count() || test.cases.len() == 1;
        if is_one_input && !had_bug {
            let attempt = inquiry.trial.judge(
                inquiry.trial.run(&test.text, inquiry.trial.limits)?,
                &test.cases,
                &|_, _| true,
            )?;
            played.worst = if attempt.symptom.is_none() {
                cost(&inquiry.trial, &attempt.run)
            } else {
                played.worst
            };
            as_it_is = Some(attempt.symptom);
        }
        let mut passed = None;
        while !matches!(as_it_is, Some(None)) && !inquiry.is_over() {
            let numbered = (1..).zip(&test.cases).filter(|(_, case)| !inquiry.known.avoids(case));
            let (numbers, cases): (Vec<u64>, Vec<_>) =
                numbered.map(|(number, case)| (number, case.clone())).unzip();
            played = inquiry.player().play(&cases)?;
            passed.get_or_insert(played.done);
            let Some(failure) = played.failure.take() else { break };
            inquiry.origin = Some((test.name.clone(), numbers[played.done]));
            inquiry.examine(failure)?;
        }
        if let Some(symptom) =
            as_it_is.flatten().filter(|_| !inquiry.has_bug() && !test.cases.is_empty())
        {
            inquiry.origin = Some((test.name.clone(), test.cases.len() as u64));
            inquiry.blame_whole_test(test, symptom)?;
            passed = Some(0);
        }
        inquiry.origin = None;
        let passed =
            test.cases.iter().take(if had_bug { 0 } else { passed.unwrap_or(played.done) });
        note(report, hunt, passed.map(|case| (Shape::Mix, case)), &played, &test.name);
        progress(report.passed.values().sum());
        Ok(())
    }
}

fn note<'c>(
    report: &mut Report,
    hunt: &Hunt,
    passed: impl Iterator<Item = (Shape, &'c TestCase)>,
    played: &Played,
    kind: &str,
) {
    for (shape, case) in passed {
        *report.passed.entry(shape).or_default() += 1;
        report.passed_at_limit += u64::from(longer_side(case) >= hunt.longest_side());
    }
    report.excused_runs += played.excused_runs;
    let (time, memory) = played.worst;
    if time > report.worst_time.as_ref().map_or(Duration::ZERO, |worst| worst.0) {
        report.worst_time = Some((time, kind.to_owned()));
    }
    if memory > report.worst_memory.as_ref().map_or(0, |worst| worst.0) {
        report.worst_memory = Some((memory, kind.to_owned()));
    }
}
