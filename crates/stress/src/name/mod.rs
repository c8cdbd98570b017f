//! Names a catalogued mistake only if it gives every answer in the log, fresh cases included, and
//! no other mistake does.
//!
//! ```text
//! # # # # #     "Ties go to the runner" and "the fire never spreads" both say 4 here.
//! # J . . .     A case on which they differ is run, and one of them drops out.
//! # # F # #
//! ```

mod fresh;

use std::rc::Rc;

use firemaze_cases::{Imitator, Mistake, Shape, TestCase, answers_agree, reference};
use firemaze_core::Format;
use fresh::Fresh;

use crate::{
    Answer, Result, budget,
    edit::longer_side,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Slant},
    random,
};

/// Every form of every mistake.
pub fn catalogue(format: Format) -> impl Iterator<Item = Imitator> {
    Mistake::possible_in(format).flat_map(Imitator::variations)
}

pub fn imitate(form: &mut Imitator, case: &TestCase) -> Answer {
    form.answer(case.grid.view(), case.deadline, reference::escape_time(case.grid.view()))
}

/// Where a route is wanted, only whether there is one counts.
pub fn gets_right(form: &Imitator, case: &TestCase, format: Format) -> bool {
    answers_agree(format, imitate(&mut form.clone(), case), case.answer())
}

/// Whether `form` would have answered every case of `run` as the solution did.
pub fn gives_answers(form: &Imitator, run: &Entry) -> bool {
    let (mut form, format) = (form.clone(), run.setup.format);
    run.marked().all(|(case, mark)| {
        let answer = imitate(&mut form, case);
        if mark.is_right {
            return answers_agree(format, answer, mark.right);
        }
        // Routes are not imitated. A bad one fits a search that goes astray and is just as long.
        let is_bad_route = format.wants_route() && mark.right.and(answer).is_some();
        mark.said == Some(answer) && (!is_bad_route || form.goes_astray(case.grid.view()))
    })
}

pub fn name_mistakes(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    let wrong = lab.failures().filter(|run| run.wrong_case().is_some());
    if let Some(smallest) = wrong.min_by_key(|run| run.cells()).cloned() {
        let Some(mut forms) = only_fit(lab)? else { return Ok(()) };
        // A crash may have been all that was reported so far.
        let is_its = |it: &Finding| !it.is_allowed_for && it.example.wrong_case().is_some();
        if !notes.findings.iter().any(is_its) {
            notes.findings.push(random::shrunk(lab, smallest)?);
            keep_fitting(&mut forms, lab, 0);
        }
        let Some(mistake) = forms.first().map(|form| form.mistakes()[0]) else { return Ok(()) };
        let whole = notes.findings.extract_if(.., |it| is_its(it)).reduce(|mut first, other| {
            first.absorb(other);
            first
        });
        let named = |it| Finding { mistake: Some(mistake), likely_cause: None, ..it };
        notes.findings.extend(whole.map(named));
    }
    name_allowances(lab, notes);
    Ok(())
}

/// Two mistakes are undone before the answers are marked. Call it once the rest is explained.
fn name_allowances(lab: &Lab, notes: &mut Notes) {
    let marks = || lab.entries().flat_map(|run| &run.marks);
    let is_always_undone = marks().all(|mark| mark.is_right == mark.is_right_unslanted);
    // A wrong answer from before the sides were swapped is no longer among the entries.
    let is_all_named =
        notes.failures().all(|it| it.mistake.is_some() || it.example.marks.is_empty());
    let is_sure = is_always_undone && is_all_named && marks().count() >= budget::LEAST_NAME_ANSWERS;
    for finding in notes.findings.iter_mut().filter(|_| is_sure) {
        let name = match finding.claims.first() {
            Some(Claim::Slant(Slant::Offset(-1))) => "step-out-not-counted",
            Some(Claim::SwapsSides) => "sides-swapped",
            _ => continue,
        };
        finding.mistake = Mistake::possible_in(lab.format()).find(|it| it.name() == name);
    }
}

/// Drops the forms that the log refutes from entry `first` on. Returns the number of its answers.
fn keep_fitting(forms: &mut Vec<Imitator>, lab: &Lab, first: usize) -> usize {
    let mut runs: Vec<&Rc<Entry>> =
        lab.entries().skip(first).filter(|run| !lab.is_unclear(run)).collect();
    // Small cases cost the least, and wrong answers refute the most.
    runs.sort_by_key(|run| (!run.file.is_tiny(), !run.has_failed(), run.cells()));
    forms.retain(|form| runs.iter().all(|run| gives_answers(form, run)));
    runs.iter().map(|run| run.marks.len()).sum()
}

/// The forms that fit, if they are all of one mistake and enough fresh cases have tried them.
fn only_fit(lab: &mut Lab) -> Result<Option<Vec<Imitator>>> {
    let (format, longest, until) = (lab.format(), lab.longest, lab.now() + budget::NAMING);
    let mut forms: Vec<_> = catalogue(format).collect();
    keep_fitting(&mut forms, lab, 0);
    let marked = lab.failures().filter(|run| run.file.is_tiny()).flat_map(|run| run.marked());
    let wrong = marked.filter(|(_, mark)| !mark.is_right).map(|(case, _)| case.clone());
    let mut source = Fresh::new(format, lab.seed, wrong.collect());
    let fresh = std::iter::repeat_with(|| source.case()).take(budget::FRESH_CASES);
    let mut fresh = fresh.filter(|case| longer_side(case) <= longest);
    let has_rivals =
        |forms: &[Imitator]| forms.iter().any(|it| it.mistakes() != forms[0].mistakes());

    // Imitation is far cheaper than a run, so only the cases on which rivals differ are run.
    while has_rivals(&forms) && lab.now() < until {
        let Some(case) = fresh.next() else { break };
        let answers: Vec<_> = forms.iter().map(|form| imitate(&mut form.clone(), &case)).collect();
        if answers.iter().any(|&answer| !answers_agree(format, answer, answers[0])) {
            let run = lab.run(File::one(case))?;
            forms.retain(|form| gives_answers(form, &run));
        }
    }

    // One case that spoils its whole file would hide the answers to the others.
    let spoils_files = lab.failures().any(|run| run.marks.is_empty() && run.file.is_tiny());
    lab.may_pack &= !spoils_files;
    let (least, most) = budget::NAME_CHECKS;
    let affordable = budget::NAME_CHECKING.div_duration_f64(lab.case_time()) as usize;
    let wanted = lab.fixed_cases().unwrap_or(affordable).clamp(least, most);
    let cases = fresh.take(wanted).map(|case| (Shape::Mix, case));
    let (mut cases, mut checked, mut goes_on) = (cases, 0, true);
    while goes_on && !forms.is_empty() {
        let first = lab.entries().count();
        goes_on = lab.sweep(&mut cases, until)?.is_some_and(|run| !run.breaks_limit());
        checked += keep_fitting(&mut forms, lab, first);
    }
    Ok((checked >= budget::LEAST_NAME_ANSWERS && !has_rivals(&forms)).then_some(forms))
}
