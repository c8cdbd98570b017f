//! Identifies a *known mistake*: one from the catalogue in `firemaze-cases`. An imitator is a
//! solver that makes the mistake on purpose. The mistake is reported only if its imitator gives
//! every answer in the log, and no other mistake's does.
//!
//! ```text
//! # # # # #     "Ties go to the runner" and "the fire never spreads" both say 4 here.
//! # J . . .     A case on which they differ is run, and that rules one of them out.
//! # # F # #
//! ```

mod new_cases;

use std::rc::Rc;

use firemaze_cases::{Imitator, Mistake, Shape, TestCase, answers_agree, reference};
use firemaze_core::Format;
use new_cases::NewCases;

use crate::{
    Answer, Result, budget,
    edit::longer_side,
    finding::{Draft, Fact, Finding},
    random,
    tester::{Distortion, File, LogEntry, Tester},
};

/// An imitator for each variation of each known mistake.
pub fn catalogue(format: Format) -> impl Iterator<Item = Imitator> {
    Mistake::possible_in(format).flat_map(Imitator::variations)
}

pub fn imitate(candidate: &mut Imitator, case: &TestCase) -> Answer {
    candidate.answer(case.grid.view(), case.deadline, reference::escape_time(case.grid.view()))
}

/// If the format wants a route, only whether there is one is compared.
pub fn gets_right(candidate: &Imitator, case: &TestCase, format: Format) -> bool {
    answers_agree(format, imitate(&mut candidate.clone(), case), case.answer())
}

/// Whether `candidate` would have answered every case of `run` as the solution did.
pub fn gives_answers(candidate: &Imitator, run: &LogEntry) -> bool {
    let (mut candidate, format) = (candidate.clone(), run.setup.format);
    run.case_results().all(|(case, result)| {
        let answer = imitate(&mut candidate, case);
        if result.is_right {
            return answers_agree(format, answer, result.right);
        }
        // Imitators give no routes. A bad route fits an imitator that gives the same length and
        // whose search goes wrong on this grid.
        let is_bad_route = format.wants_route() && result.right.and(answer).is_some();
        result.said == Some(answer) && (!is_bad_route || candidate.goes_astray(case.grid.view()))
    })
}

pub fn identify_mistakes(tester: &mut Tester, draft: &mut Draft) -> Result<()> {
    let wrong = tester.failures().filter(|run| run.wrong_case().is_some());
    if let Some(smallest) = wrong.min_by_key(|run| run.cells()).cloned() {
        let Some(mut candidates) = sole_mistake(tester)? else { return Ok(()) };
        // A crash may have been all that was reported so far.
        let is_wrong_answer =
            |it: &Finding| !it.has_workaround && it.example.wrong_case().is_some();
        if !draft.findings.iter().any(is_wrong_answer) {
            draft.findings.push(random::shrunk(tester, smallest)?);
            keep_consistent(&mut candidates, tester, 0);
        }
        let Some(mistake) = candidates.first().map(|candidate| candidate.mistakes()[0]) else {
            return Ok(());
        };
        let whole =
            draft.findings.extract_if(.., |it| is_wrong_answer(it)).reduce(|mut first, other| {
                first.absorb(other);
                first
            });
        let named = |it| Finding { mistake: Some(mistake), likely_cause: None, ..it };
        draft.findings.extend(whole.map(named));
    }
    identify_from_workarounds(tester, draft);
    Ok(())
}

/// Two known mistakes have workarounds, so the log shows no wrong answers for them. They are
/// identified from the workaround, once every other wrong answer is explained.
fn identify_from_workarounds(tester: &Tester, draft: &mut Draft) {
    let results = || tester.entries().flat_map(|run| &run.results);
    let is_always_undone = results().all(|result| result.is_right == result.is_right_corrected);
    // The entries leave out runs from before the sides were swapped, so check the findings too.
    let is_all_named =
        draft.failures().all(|it| it.mistake.is_some() || it.example.results.is_empty());
    let is_sure =
        is_always_undone && is_all_named && results().count() >= budget::LEAST_CONFIRMING_ANSWERS;
    for finding in draft.findings.iter_mut().filter(|_| is_sure) {
        let name = match finding.facts.first() {
            Some(Fact::Distortion(Distortion::Offset(-1))) => "step-out-not-counted",
            Some(Fact::SwapsSides) => "sides-swapped",
            _ => continue,
        };
        finding.mistake = Mistake::possible_in(tester.format()).find(|it| it.name() == name);
    }
}

/// Drops the candidates that disagree with the log from entry `first` on. Returns the number of
/// answers in those entries.
fn keep_consistent(candidates: &mut Vec<Imitator>, tester: &Tester, first: usize) -> usize {
    let mut runs: Vec<&Rc<LogEntry>> =
        tester.entries().skip(first).filter(|run| !tester.is_unclear(run)).collect();
    // Small cases are the cheapest, and wrong answers rule out the most candidates.
    runs.sort_by_key(|run| (!run.file.is_tiny(), !run.has_failed(), run.cells()));
    candidates.retain(|candidate| runs.iter().all(|run| gives_answers(candidate, run)));
    runs.iter().map(|run| run.results.len()).sum()
}

/// The candidates that agree with the log, if all make the same mistake and enough new cases
/// confirm it.
fn sole_mistake(tester: &mut Tester) -> Result<Option<Vec<Imitator>>> {
    let (format, longest, until) =
        (tester.format(), tester.longest, tester.now() + budget::IDENTIFYING);
    let mut candidates: Vec<_> = catalogue(format).collect();
    keep_consistent(&mut candidates, tester, 0);
    let case_results =
        tester.failures().filter(|run| run.file.is_tiny()).flat_map(|run| run.case_results());
    let wrong = case_results.filter(|(_, result)| !result.is_right).map(|(case, _)| case.clone());
    let mut source = NewCases::new(format, tester.seed, wrong.collect());
    let new_cases = std::iter::repeat_with(|| source.case()).take(budget::MOST_NEW_CASES);
    let mut new_cases = new_cases.filter(|case| longer_side(case) <= longest);
    let has_several_mistakes = |candidates: &[Imitator]| {
        candidates.iter().any(|it| it.mistakes() != candidates[0].mistakes())
    };

    // An imitator is far cheaper than a run, so only cases on which the candidates differ are run.
    while has_several_mistakes(&candidates) && tester.now() < until {
        let Some(case) = new_cases.next() else { break };
        let answers: Vec<_> =
            candidates.iter().map(|candidate| imitate(&mut candidate.clone(), &case)).collect();
        if answers.iter().any(|&answer| !answers_agree(format, answer, answers[0])) {
            let run = tester.run(File::one(case))?;
            candidates.retain(|candidate| gives_answers(candidate, &run));
        }
    }

    // A case that fails its whole file, as a crash does, would hide the answers to the others.
    let fails_whole_files =
        tester.failures().any(|run| run.results.is_empty() && run.file.is_tiny());
    tester.may_share_files &= !fails_whole_files;
    let (least, most) = budget::CONFIRMING_CASES;
    let affordable = budget::CONFIRMING.div_duration_f64(tester.case_time()) as usize;
    let wanted = tester.fixed_cases().unwrap_or(affordable).clamp(least, most);
    let cases = new_cases.take(wanted).map(|case| (Shape::Mix, case));
    let (mut cases, mut checked, mut goes_on) = (cases, 0, true);
    while goes_on && !candidates.is_empty() {
        let first = tester.entries().count();
        goes_on =
            tester.run_until_failure(&mut cases, until)?.is_some_and(|run| !run.breaks_limit());
        checked += keep_consistent(&mut candidates, tester, first);
    }
    Ok((checked >= budget::LEAST_CONFIRMING_ANSWERS && !has_several_mistakes(&candidates))
        .then_some(candidates))
}
