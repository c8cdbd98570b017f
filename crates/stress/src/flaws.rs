//! Judges the wording of every answer in the log, and makes one finding of all its flaws.

use std::rc::Rc;

use firemaze_cases::TestCase;

use crate::{
    Result, Skill, budget,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Flaw, Lab},
    ladder::WORDING,
    shrink::shrink,
};

pub fn judge(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    let all: Vec<_> = lab.entries().flat_map(|run| run.flaws()).cloned().collect();
    let answers = lab.entries().map(|run| run.marks.len()).sum();
    let example = example(lab, all.first())?;
    // A wrong word that needs an earlier case is state left over, which has its own finding.
    let is_left_over = |run: &Rc<Entry>| run.file.cases.len() > 1 && !lab.has_loose_output();
    if example.as_ref().is_some_and(is_left_over) && notes.failures().next().is_some() {
        return Ok(());
    }
    let skill = notes.skills.iter_mut().find(|skill| skill.name == WORDING);
    let skills = Vec::from_iter(skill.map(|skill| {
        *skill = Skill::new(WORDING, answers, all.len());
        skill.clone()
    }));
    let Some(example) = example else { return Ok(()) };
    // The line that is quoted must be one that the example shows.
    let mut flaws = Vec::<Flaw>::new();
    for flaw in example.flaws().chain(&all) {
        if flaws.len() < budget::MOST_FLAWS && !flaws.iter().any(|known| known.is_like(flaw)) {
            flaws.push(flaw.clone());
        }
    }
    let mut claims: Vec<_> = flaws.into_iter().map(Claim::Flaw).collect();
    if lab.entries().any(|run| run.lacks_word) {
        claims.push(Claim::LacksWord(lab.format().no_escape_text()));
    }
    claims.extend(notes.other_format.map(Claim::OtherFormat));
    let finding = Finding::new(example, claims);
    notes.findings.push(Finding { skills, is_allowed_for: true, ..finding });
    Ok(())
}

/// If it can be, one small case whose answer is right but for the flaw.
fn example(lab: &mut Lab, flaw: Option<&Flaw>) -> Result<Option<Rc<Entry>>> {
    let has_it = |it: Option<&Flaw>| it.zip(flaw).is_some_and(|(it, flaw)| it.is_like(flaw));
    let answers = lab.entries().flat_map(|run| (0..run.marks.len()).map(move |at| (run, at)));
    let flawed = answers.filter(|&(run, at)| has_it(run.marks[at].flaw.as_ref()));
    let best = flawed.min_by_key(|&(run, at)| {
        let is_large = run.file.cases[at].cells() > budget::TINY_CELLS;
        // Only its author can tell whether text without the word means an escape.
        let lacks_word = run.lacks_word && run.marks[at].right.is_none();
        (run.file.origin.is_none(), !run.marks[at].is_right, is_large, !lacks_word)
    });
    let Some((run, at)) = best.map(|(run, at)| (Rc::clone(run), at)) else { return Ok(None) };
    let mut shows = |lab: &mut Lab, cases: &[TestCase]| {
        Ok(lab.run(File::hasty(cases))?.flaws().any(|it| has_it(Some(it))))
    };
    let mut cases = vec![run.file.cases[at].clone()];
    if !shows(lab, &cases)? {
        cases = shrink(lab, run.file.cases.clone(), budget::BRIEF_SHRINKING, &mut shows)?;
    }
    let small = lab.run(File { cases, origin: run.file.origin_of(at), ..File::default() })?;
    Ok(Some(if small.flaws().any(|it| has_it(Some(it))) { small } else { run }))
}
