//! Holds each finding against the whole log, and writes what is left into a report.

use firemaze_cases::TestCase;

use crate::{
    Bug, Report, Result, Status, Warning, budget,
    finding::{Claim, Finding, Notes},
    guess,
    lab::{Entry, Flaw, Lab, Reference, Slip, Symptom},
    ladder::{self, FULL_SIZE},
    sanitize, words,
};

pub fn report(mut lab: Lab, mut notes: Notes) -> Result<Report> {
    notes.findings.retain(|it| it.is_allowed_for || !lab.is_unclear(&it.example));
    // Whatever has been dropped, a solution that was seen to fail must not pass.
    if notes.findings.is_empty() {
        let refused = lab.log.iter().find(|run| !run.is_clean() && !run.is_excused);
        notes.findings.extend(refused.map(|run| Finding::new(run.clone(), [])));
    }
    notes.findings.sort_by_key(|finding| {
        let rung = notes.skills.iter().position(|skill| Some(skill) == finding.skills.first());
        (finding.example.file.origin.is_none(), rung.unwrap_or(usize::MAX))
    });
    let has_grown = notes.status(FULL_SIZE) == Status::Passed;
    if let [only] = &mut notes.findings[..]
        && only.is_allowed_for
        && has_grown
    {
        only.claims.push(Claim::OtherwiseRight(lab.rig.setup, lab.longest));
    }
    let is_about_time = notes.findings.iter().all(|it| it.example.breaks_limit());
    if is_about_time && lab.rig.limits.time != lab.hunt.limits.time {
        notes.warn(words::slow_machine(lab.rig.limits.time));
    }
    if lab.rig.reference.as_ref().is_some_and(Reference::is_constant) {
        notes.untried.insert(0, words::CONSTANT_REFERENCE.to_owned());
    }
    if notes.findings.is_empty() && lab.totals.passed.values().any(|&cases| cases > 0) {
        notes.warnings.extend(sanitize::warning(&mut lab)?);
    }
    let bugs = notes.findings.drain(..).map(|finding| bug(&mut lab, finding));
    let bugs: Vec<_> = bugs.collect::<Result<_>>()?;
    notes.warnings.extend(compiler_warnings(&lab, &bugs));
    let score = score(&lab, &notes, !bugs.is_empty());
    let Notes { skills, warnings, untried, .. } = notes;
    Ok(Report { bug: bugs.first().cloned(), bugs, skills, score, warnings, untried, ..lab.totals })
}

/// The skills that need a longer side than the user allows do not count.
fn score(lab: &Lab, notes: &Notes, has_bug: bool) -> Option<u8> {
    if !has_bug {
        return notes.untried.is_empty().then_some(100);
    }
    let (format, longest) = (lab.hunt.format, lab.hunt.longest_side());
    let counted = ladder::skills_of(format).filter(|it| it.is_within(longest, format)).count();
    let passed = notes.skills.iter().filter(|it| it.status == Status::Passed).count();
    (!notes.is_cut_short).then(|| (100 * passed / counted.max(1)).min(99) as u8)
}

/// Only a solution that is wrong gets them.
fn compiler_warnings(lab: &Lab, bugs: &[Bug]) -> Vec<Warning> {
    if bugs.is_empty() {
        return Vec::new();
    }
    let quick =
        bugs.iter().filter(|bug| bug.cases.iter().all(|it| it.cells() <= budget::SMALL_CELLS));
    let inputs: Vec<_> = quick.map(|bug| &*bug.input).collect();
    let warnings = lab.rig.fed_subject().compiler_warnings(&inputs, lab.rig.within(budget::HANG));
    let warning = |(line, text): (u32, String)| Warning {
        message: words::compiler_warning(&text),
        source_line: Some(line),
        cases: Vec::new(),
    };
    warnings.into_iter().map(warning).collect()
}

fn bug(lab: &mut Lab, mut finding: Finding) -> Result<Bug> {
    let (example, Symptom { slip, expected, actual, route, .. }) =
        (finding.example.clone(), symptom(&finding));
    let file = &example.file;
    lab.rig.setup = example.setup;
    let is_repeatable = is_repeatable(lab, &example)?;
    let allowed = finding.slant();
    finding.claims.retain(|it| !lab.log.iter().any(|run| it.is_contradicted_by(run, &example)));
    match finding.slant() {
        Some(slant) => finding.likely_cause = words::cause_of_slant(slant),
        None => finding.claims.extend(allowed.map(Claim::Allowance)),
    }

    let (input, answers) = (lab.rig.input(file), lab.rig.answer_file(&file.cases)?);
    let is_explained =
        finding.mistake.is_some() || finding.is_allowed_for || slip.is_about_limits();
    let objection = if is_explained { None } else { sanitize::objection(lab, &input)? };
    // Where chance has a part, or we cannot tell what it answered, the maze says little.
    let is_clear = finding.is_allowed_for || example.marks.iter().all(|it| it.doubt.is_none());
    let guess = finding.likely_cause.filter(|_| is_repeatable && is_clear);
    let likely_cause = guess::corrected(guess, slip, &example, &answers, objection.is_some());
    let (objection_line, undefined_behaviour) = objection.unzip();
    let mut fails_when = words::sentences(&finding);
    if example.setup.swaps_sides && input != TestCase::input_file(&file.cases, lab.format()) {
        fails_when.push(words::SWAPPED_INPUT.to_owned());
    }
    Ok(Bug {
        verdict: slip.verdict(),
        cases: file.cases.clone(),
        wrong_case: example.wrong_case(),
        input,
        answers,
        expected,
        actual,
        error_tail: example.run.error_tail.clone(),
        is_repeatable,
        mistake: finding.mistake,
        likely_format: finding.claims.iter().find_map(|claim| match claim {
            Claim::OtherFormat(format) => Some(*format),
            _ => None,
        }),
        skill: finding.skills.first().map(|skill| skill.name),
        fails_when,
        likely_cause,
        source_line: objection_line.or(example.run.source_line),
        undefined_behaviour,
        route,
        // Only the user's own text still has its cases where they stood.
        origin: file.origin_of(example.wrong_case().filter(|_| file.text.is_some()).unwrap_or(0)),
    })
}

/// An answer with a flaw was marked as if it had none, so its run has no symptom of its own.
fn symptom(Finding { example, claims, .. }: &Finding) -> Symptom {
    let slip = match (claims.first(), &example.symptom) {
        (Some(Claim::Flaw(Flaw::Silence | Flaw::OutputFile(_))), _) => Slip::Nothing,
        (Some(Claim::Flaw(_)), _) | (_, None) => Slip::Unreadable,
        (_, Some(symptom)) => return symptom.clone(),
    };
    let right = TestCase::answer_file(&example.file.cases, example.setup.format);
    let [expected, actual] = [&right, &example.run.output].map(|text| words::output(text));
    Symptom { slip, expected, actual, route: Vec::new() }
}

fn is_repeatable(lab: &mut Lab, example: &Entry) -> Result<bool> {
    // It has hung, or has broken the limit twice already.
    if example.breaks_limit() {
        return Ok(true);
    }
    let runs = lab.run_all(vec![example.file.clone(); budget::REPEATS], Entry::is_clean)?;
    Ok(!runs.iter().any(|run| run.is_clean()))
}
