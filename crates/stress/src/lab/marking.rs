//! Marks the output of one run, case by case.

use firemaze_cases::TestCase;
use firemaze_core::{Format, Position};
use firemaze_judge::{Claim, Ending, Fault, FaultKind, Judge, Limits, Run};

use super::{Flaw, Setup, lenient};
use crate::{Answer, Result, Verdict, words};

/// What a run should print.
pub enum Key {
    Ours(Vec<Answer>),
    /// The answers of the user's reference.
    Theirs(Vec<Answer>),
    /// The output of a reference that does not write its answers as the format does.
    Text(Vec<u8>),
}

impl Key {
    pub fn read(output: Vec<u8>, format: Format, cases: &[TestCase]) -> Result<Self> {
        let mut judge = Judge::new(output.as_slice(), format);
        let answers: Option<Vec<_>> =
            cases.iter().map(|case| answer_in(&judge.claim(case.cells()).ok()?)).collect();
        let is_all = judge.finish()?.is_none();
        Ok(answers.filter(|_| is_all).map_or(Self::Text(output), Self::Theirs))
    }
}

/// What came of one case.
#[derive(Clone, Default)]
pub struct Mark {
    pub right: Answer,
    /// Its answer, with the slant undone, if it gave one.
    pub said: Option<Answer>,
    /// With the slant undone, or as it stands: a start on the border is often a case apart.
    pub is_right: bool,
    pub is_right_unslanted: bool,
    /// What is wrong with the way in which the answer is written.
    pub flaw: Option<Flaw>,
}

/// The way in which a run or an answer goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Debug)]
pub struct Symptom {
    pub slip: Slip,
    /// The case with the wrong answer, unless the run failed as a whole.
    pub case: Option<usize>,
    pub expected: String,
    pub actual: String,
    pub route: Vec<Position>,
}

impl Symptom {
    pub fn new(slip: Slip, expected: String, actual: String) -> Self {
        Self { slip, case: None, expected, actual, route: Vec::new() }
    }
}

pub fn mark(
    setup: Setup,
    cases: &[TestCase],
    key: &Key,
    run: &Run,
    limits: Limits,
) -> Result<(Vec<Mark>, Option<Symptom>)> {
    let format = setup.format;
    let slip = match run.ending {
        Ending::Finished => None,
        Ending::Crashed(_) => Some(Slip::Crash(run.source_line)),
        Ending::OutOfTime => Some(Slip::Time),
        Ending::OutOfMemory => Some(Slip::Memory),
        _ => Some(Slip::Flood),
    };
    if let Some(slip) = slip {
        let expected = match key {
            Key::Ours(answers) | Key::Theirs(answers) => {
                Judge::new(&[][..], format).describe(answers.last().copied().flatten())
            }
            Key::Text(text) => words::first_words(tokens(text)),
        };
        return Ok((Vec::new(), Some(Symptom::new(slip, expected, words::ending(run, limits)))));
    }
    match key {
        Key::Ours(answers) => mark_answers(setup, cases, answers, run, true),
        Key::Theirs(answers) => mark_answers(setup, cases, answers, run, false),
        Key::Text(text) => Ok(mark_tokens(cases, text, &run.output)),
    }
}

fn mark_answers(
    Setup { format, slant, .. }: Setup,
    cases: &[TestCase],
    answers: &[Answer],
    run: &Run,
    is_lenient: bool,
) -> Result<(Vec<Mark>, Option<Symptom>)> {
    let read = |output: &[u8]| Reading::new(output, format, cases, answers);
    let (mut plain, mut flaws, mut clean) = (read(&run.output)?, Vec::new(), None);
    if is_lenient
        && plain.has_fault()
        && let Some((text, found)) = lenient::clean(run, format, answers)
    {
        (plain, flaws, clean) = (read(text.as_bytes())?, found, Some(text));
    }
    let undone = slant.map(|slant| {
        let text = clean.unwrap_or_else(|| String::from_utf8_lossy(&run.output).into_owned());
        read(slant.undo(&text).as_bytes())
    });
    let undone = undone.transpose()?;
    let unslanted = undone.as_ref().unwrap_or(&plain);
    // Among other text, the user must see all that was printed.
    let actual = |fault: &Fault| match cases {
        [_] if flaws.iter().any(Option::is_some) => words::output(&run.output),
        _ => fault.typed.clone(),
    };
    if let Some((index, fault)) = &unslanted.disorder {
        let slip = match fault.kind {
            FaultKind::Missing if *index == 0 => Slip::Nothing,
            FaultKind::Missing => Slip::TooFewAnswers,
            FaultKind::Extra => Slip::TooManyAnswers,
            _ => Slip::Unreadable,
        };
        // Nobody can tell which words belong to which case, so all are shown.
        let describe = |&answer| Judge::new(&[][..], format).describe(answer);
        let expected: Vec<_> = answers.iter().map(describe).collect();
        let [expected, actual] = [expected.join("\n").as_bytes(), &run.output].map(words::output);
        return Ok((Vec::new(), Some(Symptom::new(slip, expected, actual))));
    }

    let (mut marks, mut symptom) = (Vec::with_capacity(cases.len()), None);
    for (index, (&right, (said, fault))) in answers.iter().zip(&unslanted.answers).enumerate() {
        let plain_fault = plain.answers.get(index).map_or(fault, |(_, fault)| fault);
        let shown = plain_fault.as_ref().filter(|_| fault.is_some());
        if let Some(shown) = shown.filter(|_| symptom.is_none()) {
            let slip = wrong_answer(format, *said, right);
            let (expected, route) = (shown.expected.clone(), shown.route.clone());
            symptom =
                Some(Symptom { slip, case: Some(index), expected, actual: actual(shown), route });
        }
        marks.push(Mark {
            right,
            said: *said,
            is_right: shown.is_none(),
            is_right_unslanted: fault.is_none(),
            flaw: flaws.get(index).cloned().flatten(),
        });
    }
    Ok((marks, symptom))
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
    /// After how many answers the rest cannot be matched to their cases, and why.
    disorder: Option<(usize, Fault)>,
}

impl Reading {
    fn new(output: &[u8], format: Format, cases: &[TestCase], right: &[Answer]) -> Result<Self> {
        let (mut judge, mut answers) = (Judge::new(output, format), Vec::new());
        for (case, &right) in cases.iter().zip(right) {
            let claim = judge.claim(case.cells())?;
            let said = answer_in(&claim);
            match judge.assess(claim, right, case.grid.view()) {
                Some(fault) if fault.kind != FaultKind::Wrong => {
                    return Ok(Self { disorder: Some((answers.len(), fault)), answers });
                }
                fault => answers.push((said, fault)),
            }
        }
        Ok(Self { disorder: judge.finish()?.map(|fault| (answers.len(), fault)), answers })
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

fn mark_tokens(cases: &[TestCase], right: &[u8], said: &[u8]) -> (Vec<Mark>, Option<Symptom>) {
    if tokens(right).eq(tokens(said)) {
        let mark = Mark { is_right: true, is_right_unslanted: true, ..Mark::default() };
        return (vec![mark; cases.len()], None);
    }
    let same = tokens(right).zip(tokens(said)).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [right, said].map(|text| words::first_words(tokens(text).skip(same)));
    let slip = if tokens(said).next().is_none() { Slip::Nothing } else { Slip::OtherAnswer };
    (Vec::new(), Some(Symptom::new(slip, expected, actual)))
}
