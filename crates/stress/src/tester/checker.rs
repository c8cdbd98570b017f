//! The checker: compares the output of one run with the right answers, case by case.

use firemaze_cases::TestCase;
use firemaze_core::{Format, Position};
use firemaze_judge::{Claim, Ending, Fault, FaultKind, Judge, Limits, Run};

use super::{
    FormatError, Setup, extract,
    pick_time::{Doubt, Pattern},
};
use crate::{Answer, Result, Verdict, messages};

/// What a run should print.
pub enum Expected {
    Answers(Vec<Answer>),
    /// The output of a reference that does not follow the format. It is compared token by token.
    Text(Vec<u8>),
}

impl Expected {
    pub fn read(output: &[u8], format: Format, cases: &[TestCase]) -> Result<Self> {
        let mut judge = Judge::new(output, format);
        let answers: Option<Vec<_>> =
            cases.iter().map(|case| answer_in(&judge.claim(case.cells()).ok()?)).collect();
        let is_all = judge.finish()?.is_none();
        Ok(answers.filter(|_| is_all).map_or_else(|| Self::Text(output.to_vec()), Self::Answers))
    }
}

#[derive(Clone, Default)]
pub struct CaseResult {
    pub right: Answer,
    /// The solution's answer with any distortion undone, if it gave a clear answer.
    pub said: Option<Answer>,
    /// Whether the answer is right either as printed or with the distortion undone. Both count,
    /// since a start on the border is often a special case in the source.
    pub is_right: bool,
    /// Whether the answer is right with the distortion undone.
    pub is_right_corrected: bool,
    /// What is wrong with the way in which the answer is written.
    pub format_error: Option<FormatError>,
    /// Why the answer, picked from among other text, may not be the one that was meant.
    pub doubt: Option<Doubt>,
}

impl CaseResult {
    /// Whether the answer is right only if the text is read in the solution's favour.
    pub fn is_guess(&self) -> bool {
        self.doubt == Some(Doubt::MayBeWrong)
    }
}

/// The way in which a run or an answer goes wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    TooSmall,
    TooLarge,
    FalseEscape,
    NoEscape,
    BadRoute,
    OtherAnswer,
    NoOutput,
    TooFewAnswers,
    TooManyAnswers,
    Unreadable,
    /// Holds the source line, if that is known.
    Crash(Option<u32>),
    Time,
    Memory,
    EndlessOutput,
}

impl FailureKind {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::NoOutput => Verdict::NoOutput,
            Self::TooFewAnswers | Self::TooManyAnswers | Self::Unreadable => {
                Verdict::MalformedOutput
            }
            Self::Crash(_) => Verdict::RunTimeError,
            Self::Time => Verdict::TimeLimit,
            Self::Memory => Verdict::MemoryLimit,
            Self::EndlessOutput => Verdict::EndlessOutput,
            _ => Verdict::WrongAnswer,
        }
    }

    pub fn is_about_limits(self) -> bool {
        matches!(self, Self::Time | Self::Memory | Self::EndlessOutput)
    }

    pub fn is_wrong_answer(self) -> bool {
        self.verdict() == Verdict::WrongAnswer
    }

    /// Whether two failures may have one cause. An endless search breaks whichever limit comes
    /// first.
    pub fn is_like(self, other: Self) -> bool {
        self == other
            || self.is_wrong_answer() && other.is_wrong_answer()
            || self.is_about_limits() && other.is_about_limits()
    }
}

/// What went wrong in a run, as the report shows it.
#[derive(Clone)]
pub struct Symptom {
    pub kind: FailureKind,
    pub expected: String,
    pub actual: String,
    pub route: Vec<Position>,
}

/// The result of each case, and the first thing that went wrong.
type Checked = (Vec<CaseResult>, Option<Symptom>);

fn failed_as_a_whole(kind: FailureKind, expected: String, actual: String) -> Checked {
    (Vec::new(), Some(Symptom { kind, expected, actual, route: Vec::new() }))
}

pub fn check(
    setup: Setup,
    pattern: Option<&Pattern>,
    cases: &[TestCase],
    expected_output: &Expected,
    run: &Run,
    limits: Limits,
) -> Result<Checked> {
    let kind = match (&run.ending, expected_output) {
        (Ending::Finished, Expected::Answers(right)) => {
            return check_answers(setup, pattern, cases, right, run);
        }
        (Ending::Finished, Expected::Text(text)) => {
            return Ok(check_tokens(cases, text, &run.output));
        }
        (Ending::Crashed(_), _) => FailureKind::Crash(run.source_line),
        (Ending::OutOfTime, _) => FailureKind::Time,
        (Ending::OutOfMemory, _) => FailureKind::Memory,
        _ => FailureKind::EndlessOutput,
    };
    let expected = match expected_output {
        Expected::Answers(right) => messages::answers(right.last(), setup.format),
        Expected::Text(text) => messages::first_words(tokens(text)),
    };
    Ok(failed_as_a_whole(kind, expected, messages::ending(run, limits)))
}

fn check_answers(
    setup: Setup,
    pattern: Option<&Pattern>,
    cases: &[TestCase],
    right: &[Answer],
    run: &Run,
) -> Result<Checked> {
    let Setup { format, distortion, .. } = setup;
    let read = |text: &str| Reading::new(text.as_bytes(), format, cases, right);
    let (mut text, mut found) = (String::from_utf8_lossy(&run.output).into_owned(), Vec::new());
    let mut plain = read(&text)?;
    let likely: Vec<_> = right.iter().map(|&it| distortion.map_or(it, |by| by.apply(it))).collect();
    if plain.has_fault()
        && let Some(answers) = extract::answers(run, format, pattern, &likely)
    {
        found = answers;
        text = found.iter().map(|it| it.answer.as_str()).collect();
        plain = read(&text)?;
    }
    let undone = distortion.map(|distortion| read(&distortion.undo(&text))).transpose()?;
    let corrected = undone.as_ref().unwrap_or(&plain);
    if let Some(kind) = corrected.malformed {
        // The output cannot be split into cases, so all of it is shown.
        let (expected, actual) = (messages::answers(right, format), messages::output(&run.output));
        return Ok(failed_as_a_whole(kind, expected, actual));
    }

    let (mut results, mut symptom) = (Vec::with_capacity(cases.len()), None);
    for (index, (&right, &(said, ref fault))) in right.iter().zip(&corrected.answers).enumerate() {
        let plain_fault = if plain.malformed.is_none() { &plain.answers[index].1 } else { fault };
        let shown = plain_fault.as_ref().filter(|_| fault.is_some());
        let format_error = found.get(index).and_then(|it| it.format_error.clone());
        let doubt = found.get(index).and_then(|it| it.doubt);
        let said = said.filter(|_| doubt != Some(Doubt::WhichWrongOne));
        if let Some(Fault { expected, typed, route, .. }) = shown.cloned() {
            // If the answer was picked from other text, show all that was printed.
            let is_among_text = format_error.is_some() && cases.len() == 1;
            let actual = if is_among_text { messages::output(&run.output) } else { typed };
            let kind = wrong_answer(format, said, right);
            symptom.get_or_insert(Symptom { kind, expected, actual, route });
        }
        let (is_right, is_right_corrected) = (shown.is_none(), fault.is_none());
        results.push(CaseResult { right, said, is_right, is_right_corrected, format_error, doubt });
    }
    Ok((results, symptom))
}

/// Whether some text was read as "no escape", although it lacks the judge's word for that.
pub fn lacks_word(results: &[CaseResult], output: &[u8], format: Format) -> bool {
    let no_escapes = || results.iter().filter(|result| result.said == Some(None));
    let words = || String::from_utf8_lossy(output).matches(format.no_escape_text()).count();
    no_escapes().any(|result| result.format_error.as_ref().is_some_and(FormatError::is_other_text))
        && words() < no_escapes().count()
}

fn wrong_answer(format: Format, said: Option<Answer>, right: Answer) -> FailureKind {
    match (said, right) {
        (Some(Some(_)), None) => FailureKind::FalseEscape,
        (Some(None), _) => FailureKind::NoEscape,
        _ if format.wants_route() => FailureKind::BadRoute,
        (Some(Some(said)), Some(right)) if said < right => FailureKind::TooSmall,
        (Some(Some(_)), _) => FailureKind::TooLarge,
        (None, _) => FailureKind::OtherAnswer,
    }
}

/// An output, read as strictly as a judge does.
struct Reading {
    answers: Vec<(Option<Answer>, Option<Fault>)>,
    /// Why the rest of the output cannot be matched to the cases.
    malformed: Option<FailureKind>,
}

impl Reading {
    fn new(output: &[u8], format: Format, cases: &[TestCase], right: &[Answer]) -> Result<Self> {
        let (mut judge, mut answers) = (Judge::new(output, format), Vec::new());
        for (case, &right) in cases.iter().zip(right) {
            let claim = judge.claim(case.cells())?;
            let said = answer_in(&claim);
            let fault = judge.assess(claim, right, case.grid.view());
            let kind = match fault.as_ref().map(|fault| fault.kind) {
                None | Some(FaultKind::Wrong) => {
                    answers.push((said, fault));
                    continue;
                }
                Some(FaultKind::Missing) if answers.is_empty() => FailureKind::NoOutput,
                Some(FaultKind::Missing) => FailureKind::TooFewAnswers,
                Some(_) => FailureKind::Unreadable,
            };
            return Ok(Self { answers, malformed: Some(kind) });
        }
        Ok(Self { answers, malformed: judge.finish()?.map(|_| FailureKind::TooManyAnswers) })
    }

    fn has_fault(&self) -> bool {
        self.malformed.is_some() || self.answers.iter().any(|(_, fault)| fault.is_some())
    }
}

fn answer_in(claim: &Claim) -> Option<Answer> {
    match claim {
        Claim::Time(time) => Some(*time),
        Claim::Route(moves) => Some(Some(moves.len() as u32 + 1)),
        _ => None,
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn check_tokens(cases: &[TestCase], right: &[u8], said: &[u8]) -> Checked {
    if tokens(right).eq(tokens(said)) {
        let result =
            CaseResult { is_right: true, is_right_corrected: true, ..CaseResult::default() };
        return (vec![result; cases.len()], None);
    }
    let same = tokens(right).zip(tokens(said)).take_while(|(a, b)| a == b).count();
    let [expected, actual] =
        [right, said].map(|text| messages::first_words(tokens(text).skip(same)));
    let kind = if tokens(said).next().is_none() {
        FailureKind::NoOutput
    } else {
        FailureKind::OtherAnswer
    };
    failed_as_a_whole(kind, expected, actual)
}
