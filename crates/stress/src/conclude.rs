//! Writes the report. A fact that any run in the log contradicts is left out.

use firemaze_cases::TestCase;

use crate::{
    Bug, Report, Result, Status, Warning, budget,
    finding::{Draft, Fact, Finding},
    likely_cause, messages, sanitize,
    skills::{self, FULL_SIZE},
    tester::{FailureKind, FormatError, LogEntry, Reference, Symptom, Tester},
};

pub fn report(mut tester: Tester, mut draft: Draft) -> Result<Report> {
    draft.findings.retain(|it| it.has_workaround || !tester.is_unclear(&it.example));
    // A solution that was seen to fail must not pass, even if all its findings were dropped.
    if draft.findings.is_empty() {
        let refused = tester.log.iter().find(|run| !run.is_accepted() && !run.is_excused);
        draft.findings.extend(refused.map(|run| Finding::new(run.clone(), [])));
    }
    draft.findings.sort_by_key(|finding| {
        let index = draft.skills.iter().position(|skill| Some(skill) == finding.skills.first());
        (finding.example.file.origin.is_none(), index.unwrap_or(usize::MAX))
    });
    let passes_full_size = draft.status(FULL_SIZE) == Status::Passed;
    if let [only] = &mut draft.findings[..]
        && only.has_workaround
        && passes_full_size
    {
        only.facts.push(Fact::OtherwiseRight(tester.harness.setup, tester.longest));
    }
    let is_about_time = draft.findings.iter().all(|it| it.example.breaks_limit());
    if is_about_time && tester.harness.limits.time != tester.hunt.limits.time {
        draft.warn(messages::slow_machine(tester.harness.limits.time));
    }
    if tester.harness.reference.as_ref().is_some_and(Reference::is_constant) {
        draft.untried.insert(0, messages::CONSTANT_REFERENCE.to_owned());
    }
    if draft.findings.is_empty() && tester.totals.passed.values().any(|&cases| cases > 0) {
        draft.warnings.extend(sanitize::warning(&mut tester)?);
    }
    let bugs = draft.findings.drain(..).map(|finding| bug(&mut tester, finding));
    let bugs: Vec<_> = bugs.collect::<Result<_>>()?;
    draft.warnings.extend(compiler_warnings(&tester, &bugs));
    let score = score(&tester, &draft, !bugs.is_empty());
    let Draft { skills, warnings, untried, .. } = draft;
    Ok(Report {
        bug: bugs.first().cloned(),
        bugs,
        skills,
        score,
        warnings,
        untried,
        ..tester.totals
    })
}

/// The percentage of skills passed. Skills that need a longer side than the user allows do not
/// count.
fn score(tester: &Tester, draft: &Draft, has_bug: bool) -> Option<u8> {
    if !has_bug {
        return draft.untried.is_empty().then_some(100);
    }
    let (format, longest) = (tester.hunt.format, tester.hunt.longest_side());
    let counted = skills::skills_of(format).filter(|it| it.is_within(longest, format)).count();
    let passed = draft.skills.iter().filter(|it| it.status == Status::Passed).count();
    (!draft.is_cut_short).then(|| (100 * passed / counted.max(1)).min(99) as u8)
}

/// Compiler warnings are shown only for a wrong solution.
fn compiler_warnings(tester: &Tester, bugs: &[Bug]) -> Vec<Warning> {
    if bugs.is_empty() {
        return Vec::new();
    }
    let quick =
        bugs.iter().filter(|bug| bug.cases.iter().all(|it| it.cells() <= budget::SMALL_CELLS));
    let inputs: Vec<_> = quick.map(|bug| &*bug.input).collect();
    let warnings = tester
        .harness
        .active_subject()
        .compiler_warnings(&inputs, tester.harness.within(budget::HANG));
    let warning = |(line, text): (u32, String)| Warning {
        message: messages::compiler_warning(&text),
        source_line: Some(line),
        cases: Vec::new(),
    };
    warnings.into_iter().map(warning).collect()
}

fn bug(tester: &mut Tester, mut finding: Finding) -> Result<Bug> {
    let (example, Symptom { kind, expected, actual, route, .. }) =
        (finding.example.clone(), symptom(&finding));
    let file = &example.file;
    tester.harness.setup = example.setup;
    let is_repeatable = is_repeatable(tester, &example)?;
    let assumed = finding.distortion();
    finding.facts.retain(|it| !tester.log.iter().any(|run| it.is_contradicted_by(run, &example)));
    match finding.distortion() {
        Some(distortion) => finding.likely_cause = messages::cause_of_distortion(distortion),
        None => finding.facts.extend(assumed.map(Fact::PartialDistortion)),
    }

    let (input, answers) = (tester.harness.input(file), tester.harness.answer_file(&file.cases)?);
    let is_explained =
        finding.mistake.is_some() || finding.has_workaround || kind.is_about_limits();
    let objection = if is_explained { None } else { sanitize::objection(tester, &input)? };
    // The maze says little about the cause if the failure is flaky or the answer was hard to read.
    let is_clear = finding.has_workaround || example.results.iter().all(|it| it.doubt.is_none());
    let guess = finding.likely_cause.filter(|_| is_repeatable && is_clear);
    let likely_cause =
        likely_cause::corrected(guess, kind, &example, &answers, objection.is_some());
    let (objection_line, undefined_behaviour) = objection.unzip();
    let mut fails_when = messages::sentences(&finding);
    if example.setup.swaps_sides && input != TestCase::input_file(&file.cases, tester.format()) {
        fails_when.push(messages::SWAPPED_INPUT.to_owned());
    }
    Ok(Bug {
        verdict: kind.verdict(),
        cases: file.cases.clone(),
        wrong_case: example.wrong_case(),
        input,
        answers,
        expected,
        actual,
        error_tail: example.run.error_tail.clone(),
        is_repeatable,
        mistake: finding.mistake,
        likely_format: finding.facts.iter().find_map(|fact| match fact {
            Fact::OtherFormat(format) => Some(*format),
            _ => None,
        }),
        skill: finding.skills.first().map(|skill| skill.name),
        fails_when,
        likely_cause,
        source_line: objection_line.or(example.run.source_line),
        undefined_behaviour,
        route,
        // A case's index gives its number in the user's test only if the file is that test's own
        // text.
        origin: file.origin_of(example.wrong_case().filter(|_| file.text.is_some()).unwrap_or(0)),
    })
}

/// What the counter-example shows. The checker reads past format errors, so a run that has only
/// those has no symptom, and one is made up here.
fn symptom(Finding { example, facts, .. }: &Finding) -> Symptom {
    let kind = match (facts.first(), &example.symptom) {
        (Some(Fact::FormatError(FormatError::Silence | FormatError::OutputFile(_))), _) => {
            FailureKind::NoOutput
        }
        (Some(Fact::FormatError(_)), _) | (_, None) => FailureKind::Unreadable,
        (_, Some(symptom)) => return symptom.clone(),
    };
    let right = TestCase::answer_file(&example.file.cases, example.setup.format);
    let [expected, actual] = [&right, &example.run.output].map(|text| messages::output(text));
    Symptom { kind, expected, actual, route: Vec::new() }
}

fn is_repeatable(tester: &mut Tester, example: &LogEntry) -> Result<bool> {
    // The run has hung, or has already broken the limit twice.
    if example.breaks_limit() {
        return Ok(true);
    }
    let runs =
        tester.run_all(vec![example.file.clone(); budget::REPEATS], LogEntry::is_accepted)?;
    Ok(!runs.iter().any(|run| run.is_accepted()))
}
