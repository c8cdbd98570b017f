//! Marks the output of one run, case by case.

use firemaze_cases::TestCase;
use firemaze_core::{Format, Position};
use firemaze_judge::{Claim, Ending, Fault, FaultKind, Judge, Limits, Run};

use super::{
    Flaw, Setup, lenient,
    sift::{Doubt, Frame},
};
use crate::{Answer, Result, Verdict, words};

/// What a run should print.
pub enum Key {
    Answers(Vec<Answer>),
    /// The output of a reference that does not write its answers as the format does.
    Text(Vec<u8>),
}

impl Key {
    pub fn read(output: &[u8], format: Format, cases: &[TestCase]) -> Result<Self> {
        let mut judge = Judge::new(output, format);
        let answers: Option<Vec<_>> =
            cases.iter().map(|case| answer_in(&judge.claim(case.cells()).ok()?)).collect();
        let is_all = judge.finish()?.is_none();
        Ok(answers.filter(|_| is_all).map_or_else(|| Self::Text(output.to_vec()), Self::Answers))
    }
}

/// What came of one case.
#[derive(Clone, Default)]
pub struct Mark {
    pub right: Answer,
    /// Its answer, with the slant undone, if it gave a clear one.
    pub said: Option<Answer>,
    /// With the slant undone, or as it stands: a start on the border is often a case apart.
    pub is_right: bool,
    pub is_right_unslanted: bool,
    /// What is wrong with the way in which the answer is written.
    pub flaw: Option<Flaw>,
    /// Why its answer, picked from among other text, may not be the one that was meant.
    pub doubt: Option<Doubt>,
}

impl Mark {
    /// Whether it is right only if other text is read in its favour.
    pub fn is_guess(&self) -> bool {
        self.doubt == Some(Doubt::MayBeWrong)
    }
}

/// The way in which a run or an answer goes wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slip {
    TooSmall,
    TooLarge,
    FalseEscape,
    NoEscape,
    BadRoute,
    OtherAnswer,
    Nothing,
    TooFewAnswers,
    TooManyAnswers,
    Unreadable,
    /// With the line of the source.
    Crash(Option<u32>),
    Time,
    Memory,
    Flood,
}

impl Slip {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Nothing => Verdict::NoOutput,
            Self::TooFewAnswers | Self::TooManyAnswers | Self::Unreadable => {
                Verdict::MalformedOutput
            }
            Self::Crash(_) => Verdict::RunTimeError,
            Self::Time => Verdict::TimeLimit,
            Self::Memory => Verdict::MemoryLimit,
            Self::Flood => Verdict::EndlessOutput,
            _ => Verdict::WrongAnswer,
        }
    }

    pub fn is_about_limits(self) -> bool {
        matches!(self, Self::Time | Self::Memory | Self::Flood)
    }

    pub fn is_wrong_answer(self) -> bool {
        self.verdict() == Verdict::WrongAnswer
    }

    /// A search without end breaks whichever limit comes first.
    pub fn is_like(self, other: Self) -> bool {
        self == other
            || self.is_wrong_answer() && other.is_wrong_answer()
            || self.is_about_limits() && other.is_about_limits()
    }
}

#[derive(Clone)]
pub struct Symptom {
    pub slip: Slip,
    pub expected: String,
    pub actual: String,
    pub route: Vec<Position>,
}

/// The marks of a run's cases, and the first thing that went wrong.
type Marked = (Vec<Mark>, Option<Symptom>);

fn failed_as_a_whole(slip: Slip, expected: String, actual: String) -> Marked {
    (Vec::new(), Some(Symptom { slip, expected, actual, route: Vec::new() }))
}

pub fn mark(
    setup: Setup,
    frame: Option<&Frame>,
    cases: &[TestCase],
    key: &Key,
    run: &Run,
    limits: Limits,
) -> Result<Marked> {
    let slip = match (&run.ending, key) {
        (Ending::Finished, Key::Answers(right)) => {
            return mark_answers(setup, frame, cases, right, run);
        }
        (Ending::Finished, Key::Text(text)) => return Ok(mark_tokens(cases, text, &run.output)),
        (Ending::Crashed(_), _) => Slip::Crash(run.source_line),
        (Ending::OutOfTime, _) => Slip::Time,
        (Ending::OutOfMemory, _) => Slip::Memory,
        _ => Slip::Flood,
    };
    let expected = match key {
        Key::Answers(right) => words::answers(right.last(), setup.format),
        Key::Text(text) => words::first_words(tokens(text)),
    };
    Ok(failed_as_a_whole(slip, expected, words::ending(run, limits)))
}

fn mark_answers(
    setup: Setup,
    frame: Option<&Frame>,
    cases: &[TestCase],
    right: &[Answer],
    run: &Run,
) -> Result<Marked> {
    let Setup { format, slant, .. } = setup;
    let read = |text: &str| Reading::new(text.as_bytes(), format, cases, right);
    let (mut text, mut found) = (String::from_utf8_lossy(&run.output).into_owned(), Vec::new());
    let mut plain = read(&text)?;
    let likely: Vec<_> = right.iter().map(|&it| slant.map_or(it, |by| by.apply(it))).collect();
    if plain.has_fault()
        && let Some(answers) = lenient::answers(run, format, frame, &likely)
    {
        found = answers;
        text = found.iter().map(|it| it.answer.as_str()).collect();
        plain = read(&text)?;
    }
    let undone = slant.map(|slant| read(&slant.undo(&text))).transpose()?;
    let unslanted = undone.as_ref().unwrap_or(&plain);
    if let Some(slip) = unslanted.disorder {
        // Nobody can tell which words belong to which case, so all are shown.
        let (expected, actual) = (words::answers(right, format), words::output(&run.output));
        return Ok(failed_as_a_whole(slip, expected, actual));
    }

    let (mut marks, mut symptom) = (Vec::with_capacity(cases.len()), None);
    for (index, (&right, &(said, ref fault))) in right.iter().zip(&unslanted.answers).enumerate() {
        let plain_fault = if plain.disorder.is_none() { &plain.answers[index].1 } else { fault };
        let shown = plain_fault.as_ref().filter(|_| fault.is_some());
        let flaw = found.get(index).and_then(|it| it.flaw.clone());
        let doubt = found.get(index).and_then(|it| it.doubt);
        let said = said.filter(|_| doubt != Some(Doubt::WhichWrongOne));
        if let Some(Fault { expected, typed, route, .. }) = shown.cloned() {
            // Among other text, the user must see all that was printed.
            let is_among_text = flaw.is_some() && cases.len() == 1;
            let actual = if is_among_text { words::output(&run.output) } else { typed };
            let slip = wrong_answer(format, said, right);
            symptom.get_or_insert(Symptom { slip, expected, actual, route });
        }
        let (is_right, is_right_unslanted) = (shown.is_none(), fault.is_none());
        marks.push(Mark { right, said, is_right, is_right_unslanted, flaw, doubt });
    }
    Ok((marks, symptom))
}

/// Whether other text was read as no escape, although the judge's word for that is missing.
pub fn lacks_word(marks: &[Mark], output: &[u8], format: Format) -> bool {
    let no_escapes = || marks.iter().filter(|mark| mark.said == Some(None));
    let words = || String::from_utf8_lossy(output).matches(format.no_escape_text()).count();
    no_escapes().any(|mark| mark.flaw.as_ref().is_some_and(Flaw::is_other_text))
        && words() < no_escapes().count()
}

fn wrong_answer(format: Format, said: Option<Answer>, right: Answer) -> Slip {
    match (said, right) {
        (Some(Some(_)), None) => Slip::FalseEscape,
        (Some(None), _) => Slip::NoEscape,
        _ if format.wants_route() => Slip::BadRoute,
        (Some(Some(said)), Some(right)) if said < right => Slip::TooSmall,
        (Some(Some(_)), _) => Slip::TooLarge,
        (None, _) => Slip::OtherAnswer,
    }
}

/// An output, read as strictly as a judge does.
struct Reading {
    answers: Vec<(Option<Answer>, Option<Fault>)>,
    /// Why the rest cannot be matched to their cases.
    disorder: Option<Slip>,
}

impl Reading {
    fn new(output: &[u8], format: Format, cases: &[TestCase], right: &[Answer]) -> Result<Self> {
        let (mut judge, mut answers) = (Judge::new(output, format), Vec::new());
        for (case, &right) in cases.iter().zip(right) {
            let claim = judge.claim(case.cells())?;
            let said = answer_in(&claim);
            let fault = judge.assess(claim, right, case.grid.view());
            let slip = match fault.as_ref().map(|fault| fault.kind) {
                None | Some(FaultKind::Wrong) => {
                    answers.push((said, fault));
                    continue;
                }
                Some(FaultKind::Missing) if answers.is_empty() => Slip::Nothing,
                Some(FaultKind::Missing) => Slip::TooFewAnswers,
                Some(_) => Slip::Unreadable,
            };
            return Ok(Self { answers, disorder: Some(slip) });
        }
        Ok(Self { answers, disorder: judge.finish()?.map(|_| Slip::TooManyAnswers) })
    }

    fn has_fault(&self) -> bool {
        self.disorder.is_some() || self.answers.iter().any(|(_, fault)| fault.is_some())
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

fn mark_tokens(cases: &[TestCase], right: &[u8], said: &[u8]) -> Marked {
    if tokens(right).eq(tokens(said)) {
        let mark = Mark { is_right: true, is_right_unslanted: true, ..Mark::default() };
        return (vec![mark; cases.len()], None);
    }
    let same = tokens(right).zip(tokens(said)).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [right, said].map(|text| words::first_words(tokens(text).skip(same)));
    let slip = if tokens(said).next().is_none() { Slip::Nothing } else { Slip::OtherAnswer };
    failed_as_a_whole(slip, expected, actual)
}
