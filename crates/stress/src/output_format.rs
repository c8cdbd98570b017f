//! Judges the skill "the judge's output format". All format errors in the log make one finding.

use std::rc::Rc;

use firemaze_cases::TestCase;

use crate::{
    Result, Skill, budget,
    finding::{Draft, Fact, Finding},
    shrink::shrink,
    skills::OUTPUT_FORMAT,
    tester::{File, FormatError, LogEntry, Tester},
};

pub fn judge(tester: &mut Tester, draft: &mut Draft) -> Result<()> {
    let all: Vec<_> = tester.entries().flat_map(|run| run.format_errors()).cloned().collect();
    let answers = tester.entries().map(|run| run.results.len()).sum();
    let example = example(tester, all.first())?;
    // A wrong word that needs an earlier case comes from left-over state, which has its own
    // finding.
    let is_left_over =
        |run: &Rc<LogEntry>| run.file.cases.len() > 1 && !tester.has_ambiguous_output();
    if example.as_ref().is_some_and(is_left_over) && draft.failures().next().is_some() {
        return Ok(());
    }
    let skill = draft.skills.iter_mut().find(|skill| skill.name == OUTPUT_FORMAT);
    let skills = Vec::from_iter(skill.map(|skill| {
        *skill = Skill::new(OUTPUT_FORMAT, answers, all.len());
        skill.clone()
    }));
    let Some(example) = example else { return Ok(()) };
    // The example's errors come first, so that the quoted line is one that the example shows.
    let mut format_errors = Vec::<FormatError>::new();
    for format_error in example.format_errors().chain(&all) {
        if format_errors.len() < budget::MOST_FORMAT_ERRORS
            && !format_errors.iter().any(|known| known.is_like(format_error))
        {
            format_errors.push(format_error.clone());
        }
    }
    let mut facts: Vec<_> = format_errors.into_iter().map(Fact::FormatError).collect();
    if tester.entries().any(|run| run.lacks_word) {
        facts.push(Fact::LacksWord(tester.format().no_escape_text()));
    }
    facts.extend(draft.other_format.map(Fact::OtherFormat));
    let finding = Finding::new(example, facts);
    draft.findings.push(Finding { skills, has_workaround: true, ..finding });
    Ok(())
}

/// A run that shows `format_error`. If possible it is one small case whose answer is otherwise
/// right.
fn example(
    tester: &mut Tester,
    format_error: Option<&FormatError>,
) -> Result<Option<Rc<LogEntry>>> {
    let has_it = |it: Option<&FormatError>| {
        it.zip(format_error).is_some_and(|(it, format_error)| it.is_like(format_error))
    };
    let answers = tester.entries().flat_map(|run| (0..run.results.len()).map(move |at| (run, at)));
    let with_error = answers.filter(|&(run, at)| has_it(run.results[at].format_error.as_ref()));
    let best = with_error.min_by_key(|&(run, at)| {
        let is_large = run.file.cases[at].cells() > budget::TINY_CELLS;
        // Prefer a "no escape" that lacks the judge's word: only the author knows what the text
        // means.
        let lacks_word = run.lacks_word && run.results[at].right.is_none();
        (run.file.origin.is_none(), !run.results[at].is_right, is_large, !lacks_word)
    });
    let Some((run, at)) = best.map(|(run, at)| (Rc::clone(run), at)) else { return Ok(None) };
    let mut shows = |tester: &mut Tester, cases: &[TestCase]| {
        Ok(tester.run(File::quick(cases))?.format_errors().any(|it| has_it(Some(it))))
    };
    let mut cases = vec![run.file.cases[at].clone()];
    if !shows(tester, &cases)? {
        cases = shrink(tester, run.file.cases.clone(), budget::BRIEF_SHRINKING, &mut shows)?;
    }
    let small = tester.run(File { cases, origin: run.file.origin_of(at), ..File::default() })?;
    Ok(Some(if small.format_errors().any(|it| has_it(Some(it))) { small } else { run }))
}
