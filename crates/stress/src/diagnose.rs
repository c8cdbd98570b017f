//! Names a bug only if a catalogued mistake predicts *all* of the solution's answers on a set of
//! probes, the right ones too. One counter-example alone fits many mistakes.

use firemaze_core::Format;

use super::{
    Verdict,
    trial::{Failure, Trial, read_answers},
};
use crate::{Generator, Imitator, Mistake, ProgramError, TestCase, answers_agree, reference};

/// Fewer for a solution that must be started once per case.
const PROBES: usize = 100;
const PROBE_TIME: std::time::Duration = std::time::Duration::from_secs(1);

fn probes(format: Format, count: usize) -> Vec<TestCase> {
    let generator = Generator::new(format, 0).sized(3..=8, 3..=8);
    (0..count as u64).map(|index| generator.case(index)).collect()
}

type WriteInput = fn(&[TestCase], Format) -> Vec<u8>;

/// The solution's answers, or `None` if some are unreadable.
fn ask(
    trial: &Trial,
    cases: &[TestCase],
    format: Format,
    write: WriteInput,
) -> Result<Option<Vec<Option<u32>>>, ProgramError> {
    let mut answers = Vec::new();
    for run in cases.chunks(format.max_cases().map_or(cases.len(), |most| most as usize)) {
        let is_small = run.iter().all(|case| case.cells() <= 100);
        let limits =
            if is_small && run.len() < 10 { trial.impatient_limits() } else { trial.hunt.limits };
        let output = trial.run(&write(run, format), format, limits)?.output;
        let Some(more) = read_answers(&output, run, format) else { return Ok(None) };
        answers.extend(more);
    }
    Ok(Some(answers))
}

fn are_right(answers: &[Option<u32>], cases: &[TestCase], format: Format) -> bool {
    answers.iter().zip(cases).all(|(&answer, case)| answers_agree(format, answer, case.answer()))
}

fn passes_each<'c>(
    trial: &Trial,
    runs: impl IntoIterator<Item = &'c [TestCase]>,
    write: WriteInput,
) -> Result<bool, ProgramError> {
    let format = trial.hunt.format;
    for run in runs {
        if !ask(trial, run, format, write)?.is_some_and(|it| are_right(&it, run, format)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Only headers have a space in them.
fn input_with_sides_swapped(cases: &[TestCase], format: Format) -> Vec<u8> {
    let swap = |line: &[u8]| {
        let mut words: Vec<_> = line.split(|&byte| byte == b' ').collect();
        if let [first, second, ..] = &mut words[..] {
            std::mem::swap(first, second);
        }
        words.join(&b' ')
    };
    let input = TestCase::input_file(cases, format);
    input.split(|&byte| byte == b'\n').map(swap).collect::<Vec<_>>().join(&b'\n')
}

pub(super) fn explain(trial: &Trial, failure: &Failure) -> Result<Option<Mistake>, ProgramError> {
    use Verdict::{MalformedOutput, RunTimeError, WrongAnswer};
    let format = trial.hunt.format;
    let catalogued = |name| Mistake::possible_in(format).find(|it| it.name() == name);
    let affordable = (PROBE_TIME.div_duration_f64(trial.start_up) as usize).clamp(10, PROBES);
    let probes = probes(format, if format.has_case_count() { PROBES } else { affordable });

    // What swapped sides do depends on how rows are read, so try the cure in place of imitating.
    // Probes go first: they are small, and any other solution fails them at once.
    if matches!(failure.verdict, WrongAnswer | MalformedOutput | RunTimeError)
        && passes_each(trial, [&probes[..], &failure.cases], input_with_sides_swapped)?
    {
        return Ok(catalogued("sides-swapped"));
    }
    match (failure.verdict, &failure.cases[..]) {
        (WrongAnswer, [case]) => imitate(trial, &[vec![case.clone()], probes].concat()),
        // Always right alone, and wrong after one other case: whatever the state is, it is there.
        (WrongAnswer, [_, _]) => {
            let alone = probes[..affordable].chunks(1);
            let is_right_alone = passes_each(trial, alone, TestCase::input_file)?;
            Ok(catalogued("state-left-over").filter(|_| is_right_alone))
        }
        _ => Ok(None),
    }
}

/// The mistake that answers as the solution does. The first case is the counter-example.
fn imitate(trial: &Trial, cases: &[TestCase]) -> Result<Option<Mistake>, ProgramError> {
    let format = trial.hunt.format;
    let answers = ask(trial, cases, format, TestCase::input_file)?;
    let Some(answers) = answers.filter(|it| !are_right(it, cases, format)) else { return Ok(None) };
    let times: Vec<_> = cases.iter().map(|case| reference::escape_time(case.grid.view())).collect();
    let is_same = |a, b| answers_agree(format, a, b);
    let predicts_all = |mut imitator: Imitator| {
        (0..cases.len()).all(|index| {
            let case = &cases[index];
            is_same(imitator.answer(case.grid.view(), case.deadline, times[index]), answers[index])
        })
    };
    let is_plausible = |mistake: &Mistake| match mistake.least_time() {
        // A shrunk counter-example is only just too long for the true bound.
        Some(infinity) => times[0].is_some_and(|time| time < infinity + infinity / 2),
        None => !mistake.needs_earlier_cases(),
    };
    let mut candidates = Mistake::possible_in(format).filter(is_plausible);
    Ok(candidates.find(|&mistake| Imitator::variations(mistake).any(predicts_all)))
}

/// A format in which the solution gets most probes right, if it does not in the chosen one.
pub(super) fn likely_format(trial: &Trial) -> Result<Option<Format>, ProgramError> {
    const COUNT: usize = 8;
    /// What the judge's own words for no escape are worth, in right answers. Another format must
    /// also lead by this much, since a few answers are right by luck.
    const WORDING: usize = 2;
    let score = |format| -> Result<usize, ProgramError> {
        let cases = probes(format, COUNT);
        let answers = ask(trial, &cases, format, TestCase::input_file)?;
        let right =
            answers.iter().flatten().zip(&cases).filter(|(answer, case)| **answer == case.answer());
        // Well-formed answers with the right words for a failure already say much.
        let says_no = answers.iter().flatten().any(Option::is_none);
        Ok(right.count() + if says_no { WORDING } else { 0 })
    };
    let mut best = (score(trial.hunt.format)? + WORDING, None);
    for &format in Format::ALL.iter().filter(|&&it| it != trial.hunt.format) {
        if best.0 < COUNT + WORDING {
            let score = score(format)?;
            best = if score > best.0.max(COUNT / 2) { (score, Some(format)) } else { best };
        }
    }
    Ok(best.1)
}
