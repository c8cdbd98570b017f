//! Names a catalogued mistake only if it gives every answer in the log, fresh cases included, and
//! every other name that does so has this mistake in it too.
//!
//! ```text
//! # # # # #     "Ties go to the runner" and "the fire never spreads" both say 4 here.
//! # J . . .     A case on which they differ is run, and one of them drops out.
//! # # F # #
//! ```

mod search;

use std::{rc::Rc, time::Duration};

use firemaze_cases::{Imitator, Mistake, Shape, TestCase, answers_agree};
use search::{Name, evidence, search};
pub use search::{catalogue, explains, imitate, is_wrong_on};

use crate::{
    Result, budget,
    edit::{Fresh, longer_side},
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Reply, Slant},
    shrink,
};

pub fn name_mistakes(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    let (mut fresh, until) = (Fresh::new(lab.hunt), lab.now() + budget::NAMING);
    for _ in 0..budget::NAME_TRIES {
        let mut names = search(&evidence(lab, lab.entries()), lab.format());
        if names.is_empty() {
            break;
        }
        tell_apart(lab, &mut names, &mut fresh, until)?;
        let checked = try_fresh_cases(lab, &mut names, &mut fresh, until)?;
        if let Some(name) = names.first() {
            let is_sure = |part: &&Imitator| names.iter().all(|it| it.has(part.mistakes()[0]));
            for part in
                name.parts.iter().filter(is_sure).filter(|_| checked >= budget::NAME_CHECKS.0)
            {
                attach(lab, notes, part)?;
            }
            name_allowances(lab, notes);
            return Ok(());
        }
    }
    if lab.failures().all(|run| run.marks.is_empty()) {
        name_allowances(lab, notes);
    }
    Ok(())
}

/// Two mistakes are undone before the answers are marked. Call it once the rest is explained.
fn name_allowances(lab: &Lab, notes: &mut Notes) {
    let marks = || lab.entries().flat_map(|run| &run.marks);
    let is_always_undone = marks().all(|mark| mark.is_right == mark.is_right_unslanted);
    for finding in notes.findings.iter_mut().filter(|_| is_always_undone) {
        let name = match finding.claims.first() {
            Some(Claim::Slant(Slant::Offset(-1))) => "step-out-not-counted",
            Some(Claim::SwapsSides) => "sides-swapped",
            _ => continue,
        };
        finding.mistake = Mistake::possible_in(lab.format()).find(|it| it.name() == name);
    }
}

/// Runs `work`, and drops the names that its runs refute. Returns the number of new answers.
fn put_to_test(
    lab: &mut Lab,
    names: &mut Vec<Name>,
    work: impl FnOnce(&mut Lab) -> Result<()>,
) -> Result<usize> {
    let before = lab.entries().count();
    work(lab)?;
    let runs = evidence(lab, lab.entries().skip(before));
    names.retain(|name| name.first_miss(&runs, lab.format()).0.is_none());
    Ok(runs.iter().map(|run| run.marks.len()).sum())
}

/// The small cases that it is wrong on.
fn wrong_cases(lab: &Lab) -> Vec<TestCase> {
    let marked = lab.failures().filter(|run| run.file.is_tiny()).flat_map(|run| run.marked());
    marked.filter(|(_, mark)| !mark.is_right).map(|(case, _)| case.clone()).collect()
}

/// Imitation is far cheaper than a run, so only the cases on which names differ are run.
fn tell_apart(
    lab: &mut Lab,
    names: &mut Vec<Name>,
    fresh: &mut Fresh,
    until: Duration,
) -> Result<()> {
    let (format, wrong, mut comparisons) = (lab.format(), wrong_cases(lab), 0);
    let wrong: Vec<_> = wrong.iter().collect();
    while let Some(first) = names.first()
        && comparisons < budget::COMPARISONS
        && lab.now() < until
    {
        let is_rival = |it: &&Name| !first.whole.mistakes().iter().all(|&mistake| it.has(mistake));
        let rivals: Vec<_> = names.iter().filter(is_rival).collect();
        if rivals.is_empty() {
            break;
        }
        comparisons += rivals.len() + 1;
        let case = fresh.next(&wrong);
        let answer = |name: &Name| imitate(&mut name.whole.clone(), &case);
        let own = answer(first);
        let differs = rivals.iter().any(|rival| !answers_agree(format, own, answer(rival)));
        if differs && longer_side(&case) <= lab.longest {
            put_to_test(lab, names, |lab| lab.run(File::of([case])).map(drop))?;
        }
    }
    Ok(())
}

/// Returns the number of answers that the names were held against.
fn try_fresh_cases(
    lab: &mut Lab,
    names: &mut Vec<Name>,
    fresh: &mut Fresh,
    until: Duration,
) -> Result<usize> {
    // One case that spoils its whole file would hide the answers to the others.
    if lab.has_loose_output()
        || lab.failures().any(|run| run.marks.is_empty() && run.file.is_tiny())
    {
        lab.stop_packing();
    }
    let (least, most) = budget::NAME_CHECKS;
    let count =
        (budget::NAME_CHECKING.div_duration_f64(lab.case_time()) as usize).clamp(least, most);
    let wrong = wrong_cases(lab);
    let wrong: Vec<_> = wrong.iter().collect();
    let mut cases: Vec<_> = (0..count + least).map(|_| fresh.next(&wrong)).collect();
    cases.retain(|case| longer_side(case) <= lab.longest);

    let (mut left, mut checked, mut hangs) = (0..cases.len() as u64, 0, false);
    while checked < count && !(left.is_empty() || names.is_empty() || hangs) && lab.now() < until {
        checked += put_to_test(lab, names, |lab| {
            let failure =
                lab.sweep(&mut left, |at| (Shape::Mix, cases[at as usize].clone()), until)?;
            hangs = failure.is_some_and(|run| run.breaks_limit());
            Ok(())
        })?;
    }
    Ok(checked)
}

/// Makes one finding of all that `part` alone would cause.
fn attach(lab: &mut Lab, notes: &mut Notes, part: &Imitator) -> Result<()> {
    let format = lab.format();
    let shows = |entry: &Rc<Entry>| {
        let index = entry.failure().and_then(|symptom| symptom.case);
        index.is_some_and(|index| explains(part, &Reply { entry: Rc::clone(entry), index }, format))
    };
    let is_its = |it: &Finding| it.mistake.is_none() && !it.is_allowed_for() && shows(&it.example);
    let place = notes.findings.iter().position(is_its).unwrap_or(notes.findings.len());
    let mut its: Vec<_> = notes.findings.extract_if(.., |finding| is_its(finding)).collect();
    if its.is_empty() {
        let Some(run) = lab.failures().filter(|it| shows(it)).min_by_key(|it| it.cells()) else {
            return Ok(());
        };
        let (cases, mut example) = (run.file.cases.clone(), Rc::clone(run));
        shrink::shrink(lab, cases, budget::BRIEF_SHRINKING, &mut |lab, cases| {
            let run = Some(lab.run(File::hasty(cases))?).filter(shows);
            Ok(run.map(|run| example = run).is_some())
        })?;
        its.push(Finding::new(example, []));
    }
    let mut finding = its.remove(0);
    for other in its {
        finding.absorb(other);
    }
    (finding.mistake, finding.likely_cause) = (Some(part.mistakes()[0]), None);
    notes.findings.insert(place, finding);
    Ok(())
}
