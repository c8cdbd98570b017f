//! One run of the solution on some cases, and the verdict on it.

use std::{
    collections::HashMap,
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use firemaze_batch::Pool;
use firemaze_cases::TestCase;
use firemaze_core::{Format, Position};
use firemaze_judge::{Claim, Ending, Fault, FaultKind, Judge, Limits, Program, ProgramError, Run};

use crate::{Answer, Hunt, Result, Verdict, engines};

/// No right method spends noticeable time on a case of this many cells.
pub(crate) const TINY_CELLS: usize = 150;
const REMEMBERED_RUNS: usize = 5000;

/// How a run went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Symptom {
    pub verdict: Verdict,
    pub expected: String,
    pub actual: String,
    /// The wrong answer, if it reads as one.
    pub said: Option<Answer>,
    pub route: Vec<Position>,
    pub error_tail: Vec<u8>,
    pub source_line: Option<u32>,
}

impl Symptom {
    /// A search without end runs out of time or of memory, whichever comes first.
    pub fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.source_line == other.source_line
            || self.verdict.is_about_limits() && other.verdict.is_about_limits()
    }
}

/// Cases of which the last, or the run as a whole, fails.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub cases: Vec<TestCase>,
    pub symptom: Symptom,
}

impl Failure {
    pub fn last(&self) -> &TestCase {
        &self.cases[self.cases.len() - 1]
    }
}

pub(crate) struct Attempt {
    pub run: Run,
    pub symptom: Option<Symptom>,
    /// The case with the wrong answer, if that is the symptom.
    pub culprit: Option<usize>,
}

/// What came of one case in a run of its own.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub case: TestCase,
    pub symptom: Option<Symptom>,
}

impl Sample {
    pub fn said(&self) -> Option<Answer> {
        self.symptom.as_ref().map_or_else(|| Some(self.case.answer()), |symptom| symptom.said)
    }
}

type Repair = Arc<dyn Fn(&Run, Vec<u8>) -> Vec<u8> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Trial<'a> {
    pub hunt: &'a Hunt,
    pub pool: &'a Pool,
    pub format: Format,
    /// The hunt's, unless a slow machine has stretched them.
    pub limits: Limits,
    solution: Option<Program>,
    /// The time and memory of a run with next to nothing to do.
    pub start_up: Duration,
    pub least_memory: u64,
    /// These work round bugs that are known already, so that the next can be seen.
    pub write_input: fn(&[TestCase], Format) -> Vec<u8>,
    pub repairs: Vec<Repair>,
    /// Experiments ask about the same small cases again and again.
    runs: Arc<Mutex<HashMap<Vec<u8>, Run>>>,
}

impl<'a> Trial<'a> {
    pub fn new(hunt: &'a Hunt, pool: &'a Pool, solution: Option<&Program>) -> Self {
        Self {
            hunt,
            pool,
            format: hunt.format,
            limits: hunt.limits,
            solution: solution.cloned(),
            start_up: Duration::ZERO,
            least_memory: 0,
            write_input: TestCase::input_file,
            repairs: Vec::new(),
            runs: Arc::default(),
        }
    }

    pub fn solution(&self) -> Option<&Program> {
        self.solution.as_ref()
    }

    pub fn with_solution(&self, solution: Program) -> Self {
        Self { solution: Some(solution), runs: Arc::default(), ..self.clone() }
    }

    /// The hunt's limits, but with a stop after `time` on the CPU or asleep, if that is sooner.
    pub fn limits_within(&self, time: Duration) -> Limits {
        let mut limits = self.limits;
        if time < limits.most_time() {
            (limits.time, limits.is_time_a_judges) = (time / Limits::LEEWAY, true);
        }
        limits
    }

    /// Limits beyond which a tiny case has surely hung.
    pub fn tiny_limits(&self) -> Limits {
        self.limits_within(3 * self.start_up + Duration::from_millis(700))
    }

    /// Limits for experiments, which accuse nobody and so may be short.
    pub fn probing_limits(&self, cases: &[TestCase]) -> Limits {
        if cases.iter().any(|case| case.cells() > 10 * TINY_CELLS) {
            return self.limits;
        }
        self.limits_within((1 + cases.len() as u32) * self.start_up + Duration::from_millis(100))
    }

    /// How many runs an experiment may take.
    pub fn affordable_runs(&self) -> usize {
        (Duration::from_secs(1).div_duration_f64(self.start_up) as usize).clamp(16, 100)
    }

    /// Runs each case by itself. Those that there is no time for by `stop` are left out.
    pub fn probe(&self, cases: Vec<TestCase>, stop: Instant) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        let ask = |case| (Instant::now() < stop).then(|| self.sample(case));
        let flow = self.pool.map_in_order(cases, ask, |sample| match sample.transpose() {
            Ok(sample) => {
                samples.extend(sample);
                ControlFlow::Continue(())
            }
            Err(error) => ControlFlow::Break(error),
        });
        flow.break_value().map_or(Ok(samples), Err)
    }

    pub fn sample(&self, case: TestCase) -> Result<Sample> {
        let cases = std::slice::from_ref(&case);
        let symptom = self.attempt(cases, self.probing_limits(cases))?.symptom;
        Ok(Sample { case, symptom })
    }

    pub fn attempt(&self, cases: &[TestCase], limits: Limits) -> Result<Attempt> {
        self.attempt_minding(cases, limits, &|_, _| true)
    }

    /// Passes over the wrong answers that it does not `mind`.
    pub fn attempt_minding(
        &self,
        cases: &[TestCase],
        limits: Limits,
        minds: Minds,
    ) -> Result<Attempt> {
        let input = (self.write_input)(cases, self.format);
        let remembered = self.runs().get(&input).cloned();
        let run = remembered.map_or_else(|| self.run(&input, limits), Ok)?;
        let is_worth_keeping =
            matches!(cases, [case] if case.cells() <= TINY_CELLS) && run.output.len() < 4096;
        if is_worth_keeping
            && run.ending != Ending::OutOfTime
            && self.runs().len() < REMEMBERED_RUNS
        {
            self.runs().insert(input, run.clone());
        }
        self.judge(run, cases, minds)
    }

    /// As [`Self::attempt_minding`], with a new run for certain.
    pub fn attempt_again(
        &self,
        cases: &[TestCase],
        limits: Limits,
        minds: Minds,
    ) -> Result<Attempt> {
        self.judge(self.run(&(self.write_input)(cases, self.format), limits)?, cases, minds)
    }

    fn runs(&self) -> MutexGuard<'_, HashMap<Vec<u8>, Run>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn run(&self, input: &[u8], limits: Limits) -> Result<Run> {
        self.solution()
            .map_or_else(|| Ok(engines::run(input, self.format)), |it| it.run_on(input, limits))
    }

    pub fn judge(&self, run: Run, cases: &[TestCase], minds: Minds) -> Result<Attempt> {
        let symptom = |verdict, expected, actual| Symptom {
            verdict,
            expected,
            actual,
            said: None,
            route: Vec::new(),
            error_tail: run.error_tail.clone(),
            source_line: run.source_line.filter(|_| verdict == Verdict::RunTimeError),
        };
        let found = if let Some((verdict, actual)) = self.misbehaviour(&run) {
            Some((None, symptom(verdict, self.expected(cases)?, actual)))
        } else {
            let output =
                self.repairs.iter().fold(run.output.clone(), |output, repair| repair(&run, output));
            let of_fault = |fault: Fault, said| {
                let is_wrong = fault.kind == FaultKind::Wrong;
                let verdict =
                    if is_wrong { Verdict::WrongAnswer } else { Verdict::MalformedOutput };
                Symptom {
                    said,
                    route: fault.route,
                    ..symptom(verdict, fault.expected, fault.typed)
                }
            };
            match self.right_answers(cases)? {
                Ok(answers) => {
                    first_fault(Judge::new(&output, self.format), cases, answers, of_fault, minds)?
                }
                Err(right) => differing_tokens(&right, &output)
                    .map(|[right, said]| (None, symptom(Verdict::WrongAnswer, right, said))),
            }
        };
        let (culprit, symptom) = found.unzip();
        Ok(Attempt { run, symptom, culprit: culprit.flatten() })
    }

    fn misbehaviour(&self, run: &Run) -> Option<(Verdict, String)> {
        let limits = self.limits;
        let time =
            if limits.is_time_a_judges { run.cpu_time.max(run.idle_time) } else { run.elapsed };
        let doing = if run.idle_time > run.cpu_time { "waiting" } else { "running" };
        Some(match &run.ending {
            Ending::Finished => return None,
            Ending::Crashed(cause) => (Verdict::RunTimeError, cause.clone()),
            Ending::OutOfTime => {
                (Verdict::TimeLimit, format!("still {doing} after {:.1} s", time.as_secs_f64()))
            }
            Ending::OutOfMemory => (
                Verdict::MemoryLimit,
                format!("{} MB in use, and wanting more", run.peak_memory >> 20),
            ),
            _ => {
                (Verdict::EndlessOutput, format!("more than {} MB of output", limits.output >> 20))
            }
        })
    }

    /// The right answer to the last case, in words.
    fn expected(&self, cases: &[TestCase]) -> Result<String> {
        Ok(match self.right_answers(&cases[cases.len().saturating_sub(1)..])? {
            Ok(answers) => {
                Judge::new(&[][..], self.format).describe(answers.last().copied().flatten())
            }
            Err(output) => quoted(tokens(&output)),
        })
    }

    pub fn answer_file(&self, cases: &[TestCase]) -> Result<Vec<u8>> {
        let Some(reference) = &self.hunt.reference else {
            return Ok(TestCase::answer_file(cases, self.format));
        };
        // A reference is often a brute force, and its speed is not on trial.
        let mut limits = Limits::default();
        (limits.time, limits.memory) = (Duration::from_secs(60), u64::MAX);
        let run = reference.run_on(&TestCase::input_file(cases, self.format), limits)?;
        match run.ending {
            Ending::Finished if tokens(&run.output).next().is_some() || cases.is_empty() => {
                Ok(run.output)
            }
            Ending::Finished => Err(ProgramError::BadReference("it writes nothing".to_owned())),
            Ending::Crashed(cause) => Err(ProgramError::BadReference(cause)),
            _ => Err(ProgramError::BadReference("it does not end within a minute".to_owned())),
        }
    }

    /// The answers, or else the output of a reference that does not write them as the format does.
    fn right_answers(
        &self,
        cases: &[TestCase],
    ) -> Result<std::result::Result<Vec<Answer>, Vec<u8>>> {
        if self.hunt.reference.is_none() {
            return Ok(Ok(cases.iter().map(TestCase::answer).collect()));
        }
        let output = self.answer_file(cases)?;
        let mut judge = Judge::new(output.as_slice(), self.format);
        let answers: Option<Vec<_>> =
            cases.iter().map(|case| said(&judge.claim(case.cells()).ok()?)).collect();
        let is_all = judge.finish()?.is_none();
        Ok(answers.filter(|_| is_all).ok_or(output))
    }
}

pub(crate) type Minds<'a> = &'a (dyn Fn(&TestCase, &Symptom) -> bool + Sync);

fn said(claim: &Claim) -> Option<Answer> {
    match claim {
        Claim::Time(time) => Some(*time),
        Claim::Route(moves) => Some(Some(moves.len() as u32 + 1)),
        _ => None,
    }
}

/// After a malformed answer the rest cannot be matched to their cases, so it has no culprit.
fn first_fault(
    mut judge: Judge<&[u8]>,
    cases: &[TestCase],
    answers: Vec<Answer>,
    symptom: impl Fn(Fault, Option<Answer>) -> Symptom,
    minds: Minds,
) -> Result<Option<(Option<usize>, Symptom)>> {
    for (index, (case, answer)) in cases.iter().zip(answers).enumerate() {
        let claim = judge.claim(case.cells())?;
        let said = said(&claim);
        match judge.assess(claim, answer, case.grid.view()).map(|fault| symptom(fault, said)) {
            Some(symptom) if symptom.verdict != Verdict::WrongAnswer => {
                return Ok(Some((None, symptom)));
            }
            Some(symptom) if minds(case, &symptom) => return Ok(Some((Some(index), symptom))),
            _ => {}
        }
    }
    Ok(judge.finish()?.map(|fault| (None, symptom(fault, None))))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn quoted<'t>(tokens: impl Iterator<Item = &'t [u8]>) -> String {
    let words: Vec<_> =
        tokens.take(8).map(|it| it[..it.len().min(40)].escape_ascii().to_string()).collect();
    if words.is_empty() { "nothing".to_owned() } else { words.join(" ") }
}

/// What each text has from the first token at which they differ.
fn differing_tokens(right: &[u8], said: &[u8]) -> Option<[String; 2]> {
    let same = tokens(right).zip(tokens(said)).take_while(|(a, b)| a == b).count();
    tokens(right)
        .ne(tokens(said))
        .then(|| [right, said].map(|text| quoted(tokens(text).skip(same))))
}
