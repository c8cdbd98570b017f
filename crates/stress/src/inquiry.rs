//! Turns failures into distinct bugs. A wrong explanation is worse than none, so each is withdrawn
//! as soon as a later failure speaks against it.

use std::time::{Duration, Instant};

use firemaze_cases::{Mistake, TestCase, reference};
use firemaze_judge::{Limits, ProgramError};

use crate::{
    Bug, OwnTest, Report, Result, Verdict, Warning,
    explain::{Explanation, Lab, condition, cure, growth, name, sanitize::Sanitizer, threshold},
    known::{Known, Scope},
    play::{Player, is_crowded},
    shrink::shrink,
    trial::{Failure, Symptom, TINY_CELLS, Trial},
};

const MOST_BUGS: usize = 3;
const MOST_EXAMINATIONS: usize = 10;
/// How long the hunt goes on for more bugs after the first failure.
const AFTERMATH: Duration = Duration::from_secs(25);
/// When it all ends after a hang, so that the last run is over within ten seconds.
const AFTER_HANG: Duration = Duration::from_millis(7500);
const SHRINKING: Duration = Duration::from_secs(4);

/// What a bug's explanation rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Basis {
    Cure,
    Name,
    Size,
    Cost,
    /// Conditions, or nothing at all.
    Experiment,
}

struct Finding {
    basis: Basis,
    failure: Failure,
    explanation: Explanation,
    is_repeatable: bool,
    origin: Option<(String, u64)>,
    /// The text to report, if not that of the cases.
    input: Option<Vec<u8>>,
}

pub(crate) struct Inquiry<'a> {
    pub trial: Trial<'a>,
    pub known: Known,
    /// The user's test and case that is being examined.
    pub origin: Option<(String, u64)>,
    pub stop: Option<Instant>,
    started: Instant,
    /// Each has the scope at the same index in `known`. A failure that is not reported has `None`.
    findings: Vec<Option<Finding>>,
    warnings: Vec<Warning>,
    examinations: usize,
    /// Whether answers are picked out of other text, which may pick wrongly.
    guesses_answers: bool,
    /// Failing cases that any name has to fit.
    evidence: Vec<TestCase>,
}

impl<'a> Inquiry<'a> {
    pub fn new(trial: Trial<'a>, started: Instant) -> Self {
        let (known, findings, warnings, evidence) = Default::default();
        Self {
            trial,
            known,
            origin: None,
            stop: None,
            started,
            findings,
            warnings,
            examinations: 0,
            guesses_answers: false,
            evidence,
        }
    }

    pub fn has_bug(&self) -> bool {
        self.findings().next().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.stop.is_some_and(|stop| Instant::now() >= stop)
            || self.findings().count() >= MOST_BUGS
            || self.has_bug() && self.examinations >= MOST_EXAMINATIONS
    }

    pub fn player(&self) -> Player<'_> {
        let most = if self.guesses_answers { Some(1) } else { self.trial.format.max_cases() };
        Player {
            trial: &self.trial,
            known: &self.known,
            pack_len: most.map_or(usize::MAX, |most| most as usize),
            case_time: Duration::ZERO,
            is_hurried: self.has_bug()
                && self.trial.limits.is_time_a_judges
                && self.origin.is_none(),
            stop: self.stop,
        }
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().flatten()
    }

    /// Our experiments know only our rule, and have nothing to say about our own engines.
    fn can_explain(&self) -> bool {
        self.trial.solution().is_some() && self.trial.hunt.reference.is_none()
    }

    fn lab(&self) -> Lab<'_> {
        Lab::new(&self.trial, &self.known, self.stop.unwrap_or_else(|| Instant::now() + AFTERMATH))
    }

    fn end_by(&mut self, stop: Instant) {
        self.stop = Some(self.stop.map_or(stop, |earlier| earlier.min(stop)));
    }

    fn add(
        &mut self,
        basis: Basis,
        failure: Failure,
        explanation: Explanation,
        scope: Scope,
    ) -> &mut Finding {
        self.end_by(Instant::now() + AFTERMATH);
        self.known.scopes.push(scope);
        let origin = self.origin.clone();
        self.findings.push(None);
        let last = self.findings.len() - 1;
        self.findings[last].insert(Finding {
            basis,
            failure,
            explanation,
            is_repeatable: true,
            origin,
            input: None,
        })
    }

    /// Passes over such failures from now on.
    fn dismiss(&mut self, scope: Scope) {
        self.known.scopes.push(scope);
        self.findings.push(None);
    }

    /// Takes back findings. The failures that they stood for may then come up again.
    fn withdraw(&mut self, is_refuted: impl Fn(&Finding, &Known) -> bool) {
        for index in (0..self.findings.len()).rev() {
            if self.findings[index].as_ref().is_some_and(|it| is_refuted(it, &self.known)) {
                self.findings.remove(index);
                self.known.scopes.remove(index);
            }
        }
    }

    fn add_last(&mut self, failure: Failure, explanation: Explanation) -> &mut Finding {
        self.end_by(Instant::now());
        self.add(Basis::Cure, failure, explanation, Scope::default())
    }

    pub fn examine(&mut self, failure: Failure) -> Result<()> {
        self.examinations += 1;
        if failure.symptom.verdict.is_about_limits() {
            return self.examine_cost(failure);
        }
        let Some(failure) = self.reproduce(&failure, self.trial.limits)? else {
            if self.has_bug() {
                self.dismiss(like(&failure));
            } else {
                self.add_last(failure, Explanation::default()).is_repeatable = false;
            }
            return Ok(());
        };
        if !self.can_explain() {
            let failure = self.shrunk(failure)?;
            let explanation = self.after_others(&failure);
            self.add_last(failure, explanation);
        } else if !(self.try_cures(&failure)? || self.try_names()? || self.try_sizes(&failure)?) {
            let failure = self.shrunk(failure)?;
            self.examine_small(failure)?;
        }
        Ok(())
    }

    /// The same failure again: on the last case alone if that is enough.
    fn reproduce(&self, failure: &Failure, limits: Limits) -> Result<Option<Failure>> {
        let is_new = |case: &TestCase, symptom: &Symptom| {
            !self.known.explains(case, symptom, self.trial.format)
        };
        for cases in [std::slice::from_ref(failure.last()), &failure.cases] {
            let attempt = self.trial.attempt_again(cases, limits, &is_new)?;
            let cases = &cases[..attempt.culprit.map_or(cases.len(), |culprit| culprit + 1)];
            if let Some(symptom) = attempt.symptom.filter(|it| is_new(&cases[cases.len() - 1], it))
            {
                return Ok(Some(Failure { cases: cases.to_vec(), symptom }));
            }
        }
        Ok(None)
    }

    fn shrunk(&self, mut best: Failure) -> Result<Failure> {
        let Self { trial, known, .. } = self;
        let is_new =
            |case: &TestCase, symptom: &Symptom| !known.explains(case, symptom, trial.format);
        let is_hang = best.symptom.verdict.is_about_limits();
        let stop = Instant::now() + if is_hang { SHRINKING / 4 } else { SHRINKING };
        let stop = self.stop.filter(|_| is_hang).map_or(stop, |last| last.min(stop));
        shrink(best.cases.clone(), trial.format, stop, &mut |cases| {
            let attempt = trial.attempt_minding(cases, trial.probing_limits(cases), &is_new)?;
            let is_last = attempt.culprit.is_none_or(|culprit| culprit + 1 == cases.len());
            let symptom = attempt.symptom.filter(|it| is_last && it.is_like(&best.symptom));
            Ok(symptom.map(|symptom| best = Failure { cases: cases.to_vec(), symptom }).is_some())
        })?;
        Ok(best)
    }

    fn try_cures(&mut self, failure: &Failure) -> Result<bool> {
        if failure.cases.len() > 1 || self.findings().any(|it| it.basis != Basis::Cure) {
            return Ok(false);
        }
        if !self.has_bug()
            && let Some(explanation) = cure::beyond_cure(&self.lab(), failure)?
        {
            self.add_last(failure.clone(), explanation);
            return Ok(true);
        }
        let Some(cure) =
            cure::find(&self.trial, &cure::survey(&mut self.lab(), failure)?, failure)?
        else {
            return Ok(false);
        };
        let failure = self.shrunk(failure.clone())?;
        self.guesses_answers |= cure.guesses_answers;
        // Text that is harmless on a small case may flood on a large one.
        let large = |case: &TestCase| case.cells() > TINY_CELLS;
        let scope =
            Scope { cases: cure.guesses_answers.then(|| Box::new(large) as _), symptom: None };
        self.add(Basis::Cure, failure, cure.explanation, scope);
        (self.trial, self.examinations) = (cure.trial, 0);
        Ok(true)
    }

    /// Whether new names were found. They replace all that they may account for.
    fn try_names(&mut self) -> Result<bool> {
        let Some(naming) = name::find(&mut self.lab(), &self.evidence)? else { return Ok(false) };
        let before = std::mem::replace(&mut self.known.forms, naming.forms);
        if before.first().is_some_and(|old| old.mistakes() == self.known.forms[0].mistakes()) {
            return Ok(false);
        }
        self.withdraw(|it, known| {
            it.basis == Basis::Name
                || it.basis == Basis::Experiment && known.touches(it.failure.last())
        });
        for (mistake, failure) in naming.examples {
            self.add(
                Basis::Name,
                failure,
                Explanation { mistake: Some(mistake), ..Explanation::default() },
                Scope::default(),
            );
        }
        Ok(true)
    }

    fn try_sizes(&mut self, failure: &Failure) -> Result<bool> {
        let Some(found) = threshold::find(&mut self.lab(), failure)? else { return Ok(false) };
        // An array that is too small breaks in many ways, and the least size is the one to tell.
        self.withdraw(|it, _| it.basis == Basis::Size && (found.beyond)(it.failure.last()));
        self.add(
            Basis::Size,
            found.failure,
            found.explanation,
            Scope { cases: Some(found.beyond), symptom: None },
        );
        Ok(true)
    }

    /// A shrunk failure that no cure, name or size accounts for.
    fn examine_small(&mut self, failure: Failure) -> Result<()> {
        let is_wrong_answer = failure.cases.len() == 1 && failure.symptom.said.is_some();
        if is_wrong_answer && failure.last().cells() <= 4 * TINY_CELLS {
            self.evidence.push(failure.last().clone());
            if self.try_names()?
                || self.known.explains(failure.last(), &failure.symptom, self.trial.format)
            {
                return Ok(());
            }
        }
        let is_touched = self.known.touches(failure.last());
        let is_past_size = self.findings().any(|it| it.basis == Basis::Size)
            && failure.last().cells() > TINY_CELLS;
        if is_touched && is_wrong_answer && !self.guesses_answers {
            self.known.forms.clear();
            self.withdraw(|it, _| it.basis == Basis::Name);
        } else if is_touched && failure.cases.len() > 1 {
            // What it reads beyond the grid changes from case to case, so no name foretells it all.
            for finding in self.findings.iter_mut().flatten().filter(|it| it.basis == Basis::Name) {
                let sentence = |it: Mistake| {
                    format!(
                        "on a case by itself, {}; after other cases its answers vary",
                        it.summary()
                    )
                };
                finding
                    .explanation
                    .fails_when
                    .extend(finding.explanation.mistake.take().map(sentence));
            }
            let forms = self.known.forms.clone();
            let touched =
                move |case: &TestCase| forms.iter().any(|form| form.goes_astray(case.grid.view()));
            self.dismiss(Scope { cases: Some(Box::new(touched)), symptom: None });
            return Ok(());
        } else if is_touched
            || is_past_size
            || self.guesses_answers && failure.symptom.verdict != Verdict::RunTimeError
        {
            self.dismiss(like(&failure));
            return Ok(());
        }
        self.add_by_experiment(failure)
    }

    fn add_by_experiment(&mut self, mut failure: Failure) -> Result<()> {
        // A second failure of one kind is more likely a hole in the first one's conditions.
        let is_twin = |it: &Finding| {
            it.basis == Basis::Experiment && it.failure.symptom.is_like(&failure.symptom)
        };
        if failure.cases.len() > 1 {
            if self.findings().any(|it| it.basis == Basis::Experiment) {
                self.dismiss(like(&failure));
                return Ok(());
            }
            let mut explanation = self.after_others(&failure);
            explanation.mistake = name::left_over_state(&self.lab(), &failure)?;
            let scope = like(&failure);
            self.add(Basis::Experiment, failure, explanation, scope);
            return Ok(());
        }
        let twin = self.findings().find(|it| is_twin(it)).map(|it| it.failure.clone());
        self.withdraw(|it, _| is_twin(it));
        self.evidence.push(failure.last().clone());
        let (fails_when, cases) = condition::find(&mut self.lab(), &failure, &self.evidence)?;
        let is_settled = cases.is_none() || self.examinations + 2 >= MOST_EXAMINATIONS;
        let scope = Scope { cases, symptom: is_settled.then(|| failure.symptom.clone()) };
        if let Some(twin) =
            twin.filter(|it| it.cases.len() == 1 && it.last().cells() <= failure.last().cells())
        {
            failure = twin;
        }
        // Where one bug has no known bounds, another failure may be that one in a new guise.
        if self.findings.iter().zip(&self.known.scopes).any(|(it, scope)| {
            it.as_ref().is_some_and(|it| it.basis == Basis::Experiment) && scope.cases.is_none()
        }) {
            self.dismiss(like(&failure));
            return Ok(());
        }
        self.add(
            Basis::Experiment,
            failure,
            Explanation { fails_when, ..Explanation::default() },
            scope,
        );
        Ok(())
    }

    fn after_others(&self, failure: &Failure) -> Explanation {
        let is_after_others = failure.cases.len() > 1 && self.trial.solution().is_some();
        Explanation::saying(is_after_others.then_some("only after an earlier case"))
    }

    fn examine_cost(&mut self, failure: Failure) -> Result<()> {
        if failure.cases.iter().all(|case| case.cells() <= TINY_CELLS) {
            let is_certain = self.trial.limits.is_time_a_judges;
            let failure = if is_certain { Some(failure) } else { self.confirm(failure)? };
            return failure.map_or(Ok(()), |failure| self.examine_hang(failure));
        }
        let beyond = |cells: usize, failure: &Failure| Scope {
            cases: Some(Box::new(move |case| case.cells() > cells)),
            ..like(failure)
        };
        let is_softened =
            failure.symptom.verdict == Verdict::TimeLimit && self.trial.limits.is_time_a_judges;
        let is_crowd = is_softened && self.origin.is_none() && is_crowded(failure.last());
        if !is_crowd && let Some((example, sentence)) = growth::find(&self.lab(), &failure)? {
            // A wrong method needs no second run, unless the first was cut short.
            let scope = beyond(TINY_CELLS, &failure);
            let failure = match example {
                None if self.has_bug() => self.confirm(failure)?,
                example => example.or(Some(failure)),
            };
            if let Some(failure) = failure {
                self.add(Basis::Cost, failure, Explanation::saying([sentence]), scope);
            }
        } else if is_softened && self.has_bug() {
            // Beside another bug, only a wrong method is worth telling.
            self.dismiss(beyond(100 * TINY_CELLS, &failure));
        } else if is_softened && self.stretch_time_limit()? {
            // The case will be run again.
        } else if is_crowd {
            let message = "it breaks the time limit when tens of thousands of cells catch fire at once, which a judge may \
                           not test; taking from the front of an array, as shift() and pop(0) do, is slow there";
            self.warnings.push(Warning {
                message: message.to_owned(),
                source_line: None,
                cases: failure.cases,
            });
            self.dismiss(Scope { cases: Some(Box::new(is_crowded)), symptom: None });
        } else if let Some(failure) = self.confirm(failure)? {
            let (scope, explanation) = (
                beyond(failure.last().cells().min(10 * TINY_CELLS) - 1, &failure),
                self.after_others(&failure),
            );
            self.add(Basis::Cost, failure, explanation, scope);
        }
        Ok(())
    }

    /// Runs the cases again under the true limits, with nothing else running.
    fn confirm(&mut self, failure: Failure) -> Result<Option<Failure>> {
        let again = self.trial.attempt_again(&failure.cases, self.trial.limits, &|_, _| false)?;
        if let Some(symptom) = again.symptom.filter(|it| it.verdict.is_about_limits()) {
            return Ok(Some(Failure { symptom, ..failure }));
        }
        let case = failure.last().clone();
        if case.cells() <= TINY_CELLS {
            self.trial.start_up = self.trial.start_up.max(again.run.cpu_time + again.run.idle_time);
        }
        self.dismiss(Scope { cases: Some(Box::new(move |other| *other == case)), symptom: None });
        Ok(None)
    }

    /// Whether it did, which is at most once.
    fn stretch_time_limit(&mut self) -> Result<bool> {
        let time = self.trial.hunt.limits.time;
        let slowness = if self.trial.limits.time == time {
            growth::machine_to_blame(&self.lab())?
        } else {
            None
        };
        let Some(slowness) = slowness else { return Ok(false) };
        let message = format!(
            "this machine is about {slowness:.1} times slower than a judge's, and the time limit was stretched to match"
        );
        self.warnings.push(Warning { message, source_line: None, cases: Vec::new() });
        self.trial.limits.time = time.mul_f64(slowness);
        Ok(true)
    }

    fn examine_hang(&mut self, failure: Failure) -> Result<()> {
        if !self.has_bug() {
            self.end_by(
                (self.started + AFTER_HANG).max(Instant::now() + Duration::from_millis(500)),
            );
        }
        // A cure or another format helps only a solution that hangs on the very first case.
        if self.can_explain() && self.trial.start_up.is_zero() && self.try_cures(&failure)? {
            return Ok(());
        }
        // The short limits of shrinking accuse nobody, so what they leave must hang under the true one.
        let small = self.shrunk(failure.clone())?;
        let limits = if self.trial.limits.is_time_a_judges {
            self.trial.tiny_limits()
        } else {
            self.trial.limits
        };
        let is_worth_a_run = small.cases != failure.cases && !self.is_over();
        let again = is_worth_a_run
            .then(|| self.trial.attempt_again(&small.cases, limits, &|_, _| false))
            .transpose()?;
        let symptom = again.and_then(|it| it.symptom).filter(|it| it.verdict.is_about_limits());
        let failure = symptom.map_or(failure, |symptom| Failure { symptom, ..small });
        if self.known.touches(failure.last()) {
            self.dismiss(like(&failure));
        } else if self.can_explain() {
            self.add_by_experiment(failure)?;
        } else {
            let explanation = self.after_others(&failure);
            self.add_last(failure, explanation);
        }
        Ok(())
    }

    /// A test that fails as it is, although its cases pass as we write them.
    pub fn blame_whole_test(&mut self, test: &OwnTest, symptom: Symptom) -> Result<()> {
        let again = self.trial.judge(
            self.trial.run(&test.text, self.trial.limits)?,
            &test.cases,
            &|_, _| true,
        )?;
        let is_about_limits = symptom.verdict.is_about_limits();
        let sentence = match (again.symptom.is_some(), is_about_limits) {
            (false, true) => return Ok(()),
            (true, true) if test.cases.len() > 1 => {
                Some("only on the whole file: each of its cases keeps to the limit")
            }
            _ if again.symptom.is_none()
                || test.text == TestCase::input_file(&test.cases, self.trial.format) =>
            {
                None
            }
            _ if test.text.contains(&b'\r') => Some(
                "only with this file's layout, which has Windows line ends: its cases, written plainly, are answered rightly",
            ),
            _ => Some(
                "only with this file's layout: its cases, written plainly, are answered rightly",
            ),
        };
        let finding = self.add_last(
            Failure { cases: test.cases.clone(), symptom },
            Explanation::saying(sentence),
        );
        (finding.input, finding.is_repeatable) = (Some(test.text.clone()), again.symptom.is_some());
        Ok(())
    }

    pub fn conclude(self, report: &mut Report) -> Result<()> {
        let Self { trial, findings, mut warnings, examinations, .. } = self;
        let sanitizer = Sanitizer::new(&trial);
        let has_failed_past_cures = examinations > 0;
        for finding in findings.into_iter().flatten().take(MOST_BUGS) {
            report.bugs.push(finding.into_bug(&trial, &sanitizer, has_failed_past_cures)?);
        }
        report.bug = report.bugs.first().cloned();
        if report.bugs.is_empty() && report.untried.is_empty() {
            warnings.extend(sanitizer.warning()?);
        }
        report.warnings = warnings;
        Ok(())
    }
}

/// Any failure like this one.
fn like(failure: &Failure) -> Scope {
    Scope { cases: None, symptom: Some(failure.symptom.clone()) }
}

impl Finding {
    fn into_bug(
        self,
        trial: &Trial,
        sanitizer: &Sanitizer,
        has_failed_past_cures: bool,
    ) -> Result<Bug> {
        let Self {
            basis,
            failure: Failure { cases, symptom },
            mut explanation,
            mut is_repeatable,
            origin,
            input,
        } = self;
        // The literal simulator has the last word wherever it is quick enough.
        for grid in cases.iter().filter(|case| case.cells() <= 2500).map(|it| it.grid.view()) {
            if reference::simulate(grid) != reference::escape_time(grid) {
                return Err(ProgramError::BadReference(format!(
                    "firemaze's own two disagree on\n{grid}"
                )));
            }
        }
        if basis == Basis::Experiment && !symptom.verdict.is_about_limits() {
            for _ in 0..3 {
                is_repeatable &=
                    trial.attempt_again(&cases, trial.limits, &|_, _| true)?.symptom.is_some();
            }
        }
        if !is_repeatable {
            explanation = Explanation::default();
        }
        if explanation.is_only_layout && !has_failed_past_cures {
            explanation.fails_when[0].insert_str(0, "the answers are right, but ");
        }
        let may_be_undefined = !is_repeatable
            || symptom.verdict == Verdict::RunTimeError && explanation.likely_format.is_none()
            || matches!(basis, Basis::Size | Basis::Experiment)
                && explanation.mistake.is_none()
                && !symptom.verdict.is_about_limits();
        let objection = if may_be_undefined { sanitizer.objection(&cases)? } else { None };
        let (line, undefined_behaviour) = objection.unzip();
        Ok(Bug {
            verdict: symptom.verdict,
            input: input.unwrap_or_else(|| TestCase::input_file(&cases, trial.format)),
            answers: trial.answer_file(&cases)?,
            cases,
            expected: symptom.expected,
            actual: symptom.actual,
            error_tail: symptom.error_tail,
            is_repeatable,
            mistake: explanation.mistake,
            likely_format: explanation.likely_format,
            fails_when: explanation.fails_when,
            source_line: line.or(symptom.source_line),
            undefined_behaviour,
            route: symptom.route,
            origin,
        })
    }
}
