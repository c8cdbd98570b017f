//! Finds what a failure depends on, by changing one thing at a time.
//!
//! A trait that every failing case has, and many passing cases lack, is a suspect. It is told only
//! once fresh cases that lack it, but are otherwise as like the failing ones as can be, all pass:
//!
//! ```text
//! # # #   fails      # # #   passes     "only when the exit is on the left edge"
//! . J #              # J .
//! # # #              # # #
//! ```

use firemaze_cases::TestCase;

use super::{
    Lab,
    traits::{Facts, Trait},
};
use crate::{
    Result, edit,
    known::Cases,
    trial::{Failure, Sample, Symptom},
};

const ROUNDS: usize = 8;
const MOST_TRAITS: usize = 3;
/// A trait counts if the cases that lack it should have failed this often, were it irrelevant.
const LEAST_MISSED_FAILURES: f64 = 5.0;
const LEAST_FAILURES: usize = 4;
const HANGS_PER_ROUND: usize = 8;
const TRIES_PER_CASE: usize = 40;

struct Observation {
    sample: Sample,
    traits: Vec<Trait>,
}

impl Observation {
    fn fails(&self) -> bool {
        self.sample.symptom.is_some()
    }
}

/// Sentences, and the cases that they leave open to the bug. `evidence` may hold more that fail.
pub(crate) fn find(
    lab: &mut Lab,
    failure: &Failure,
    evidence: &[TestCase],
) -> Result<(Vec<String>, Option<Cases>)> {
    let (case, format) = (failure.last(), lab.trial.format);
    let grids = [
        edit::mirrored(&case.grid, 0),
        edit::mirrored(&case.grid, 1),
        edit::transposed(&case.grid),
        edit::with_fires(&case.grid, 0),
    ];
    let variants = grids.map(|grid| edit::with_grid(case, grid, format));
    let mut cases = [evidence, &variants].concat();
    // Each hang lasts until its limit.
    let is_hang = failure.symptom.verdict.is_about_limits();
    let batch = if is_hang { HANGS_PER_ROUND } else { lab.trial.affordable_runs() * 3 / 2 };
    cases.extend(lab.core_set(format).into_iter().take(2 * batch));
    let mut seen = observe(lab, cases, &failure.symptom)?;
    let mut confirmed = Vec::new();
    for round in 0..ROUNDS {
        let suspects = if round == 0 { Vec::new() } else { suspects(&seen) };
        let cases = challenges(lab, &seen, &suspects, batch);
        let (wanted, before) = (cases.len(), seen.len());
        seen.extend(observe(lab, cases, &failure.symptom)?);
        let stands = |suspect: &Trait| {
            seen[before..].iter().all(|it| !it.fails() || it.traits.contains(suspect))
        };
        if !lab.has_time() && seen.len() - before < wanted / 2
            || round > usize::from(!is_hang) && suspects.is_empty()
        {
            break;
        }
        if !suspects.is_empty() && suspects.iter().all(stands) {
            confirmed = suspects;
            break;
        }
    }

    let passes = |case: &TestCase| seen.iter().any(|it| it.sample.case == *case && !it.fails());
    let sentence = |suspect: &Trait| {
        let is_shown_by_mirror = suspect.axis().is_some_and(|axis| passes(&variants[axis]));
        format!(
            "only when {}{}",
            suspect.clause(),
            if is_shown_by_mirror { ": the mirrored maze is answered rightly" } else { "" }
        )
    };
    let mut sentences: Vec<_> = constant_error(&seen).into_iter().collect();
    if !sentences.first().is_some_and(|it| it.starts_with("always")) {
        sentences.splice(0..0, confirmed.iter().map(sentence));
    }
    if sentences.is_empty()
        && seen.len() > 3 * LEAST_FAILURES
        && seen.iter().all(Observation::fails)
    {
        sentences.push("on every case".to_owned());
    }
    if sentences.is_empty() {
        sentences.extend(sure_failure(lab, &mut seen, &failure.symptom, batch)?);
    }
    let has_all = move |case: &TestCase| {
        let facts = Facts::new(case);
        confirmed.iter().all(|suspect| suspect.holds(&facts))
    };
    let is_bounded = sentences.iter().any(|it| it.starts_with("only when"));
    Ok((sentences, is_bounded.then(|| Box::new(has_all) as Cases)))
}

/// Leaves out the cases that fail in another way, since they might have failed in this one too.
fn observe(lab: &Lab, mut cases: Vec<TestCase>, symptom: &Symptom) -> Result<Vec<Observation>> {
    cases.retain(|case| !lab.known.avoids(case));
    let is_usable = |it: &Sample| {
        it.symptom.as_ref().is_none_or(|other| {
            other.is_like(symptom) && !lab.known.explains(&it.case, other, lab.trial.format)
        })
    };
    let observation = |sample: Sample| {
        let facts = Facts::new(&sample.case);
        Observation { traits: Trait::all().filter(|it| it.holds(&facts)).collect(), sample }
    };
    Ok(lab.probe(cases)?.into_iter().filter(is_usable).map(observation).collect())
}

/// Traits of all failing cases. Each is the one that rules out the most passing cases still left.
fn suspects(seen: &[Observation]) -> Vec<Trait> {
    let (failing, mut passing): (Vec<_>, Vec<_>) = seen.iter().partition(|it| it.fails());
    let shared: Vec<_> = Trait::all()
        .filter(|suspect| failing.iter().all(|it| it.traits.contains(suspect)))
        .collect();
    let mut suspects = Vec::new();
    while failing.len() >= LEAST_FAILURES && suspects.len() < MOST_TRAITS {
        let lacking =
            |suspect: &Trait| passing.iter().filter(|it| !it.traits.contains(suspect)).count();
        let Some(&best) = shared.iter().rev().max_by_key(|it| lacking(it)) else { break };
        let share = lacking(&best) as f64 / (passing.len() + failing.len()) as f64;
        if failing.len() as f64 * -(1.0 - share).ln()
            < LEAST_MISSED_FAILURES * (1 + suspects.len()) as f64
        {
            break;
        }
        passing.retain(|it| it.traits.contains(&best));
        suspects.push(best);
    }
    suspects
}

/// Fresh cases that each lack one of `suspects` and have the rest. With none, any fresh cases.
fn challenges(
    lab: &mut Lab,
    seen: &[Observation],
    suspects: &[Trait],
    count: usize,
) -> Vec<TestCase> {
    let failing: Vec<_> = seen.iter().filter(|it| it.fails()).map(|it| &it.sample.case).collect();
    let each = count / suspects.len().max(1);
    let (mut cases, mut counts) = (Vec::new(), vec![0; suspects.len().max(1)]);
    for _ in 0..TRIES_PER_CASE * each {
        let case = lab.fresh.next(&failing);
        let facts = Facts::new(&case);
        let lacked = match (0..suspects.len())
            .filter(|&it| !suspects[it].holds(&facts))
            .collect::<Vec<_>>()[..]
        {
            [] if suspects.is_empty() => 0,
            [lacked] => lacked,
            _ => continue,
        };
        if counts[lacked] < each
            && !cases.contains(&case)
            && seen.iter().all(|it| it.sample.case != case)
        {
            counts[lacked] += 1;
            cases.push(case);
        }
        if counts.iter().all(|&count| count == each) || !lab.has_time() {
            break;
        }
    }
    cases
}

/// Where no trait is needed for a failure, one or two may still be enough for it.
fn sure_failure(
    lab: &mut Lab,
    seen: &mut Vec<Observation>,
    symptom: &Symptom,
    count: usize,
) -> Result<Option<String>> {
    let all: Vec<_> = Trait::all().collect();
    for _ in 0..ROUNDS / 2 {
        let singles = all.iter().map(|&it| vec![it]);
        let pairs = all
            .iter()
            .enumerate()
            .flat_map(|(at, &a)| all[at + 1..].iter().map(move |&b| vec![a, b]));
        // A second trait must earn its place by covering twice as many failures.
        let worth = |traits: &Vec<Trait>| {
            let mut having =
                seen.iter().filter(|it| traits.iter().all(|wanted| it.traits.contains(wanted)));
            having.try_fold(0, |count, it| it.fails().then_some(count + 1)).unwrap_or(0)
                / traits.len()
        };
        let best = singles
            .chain(pairs)
            .min_by_key(|it| std::cmp::Reverse(worth(it)))
            .filter(|it| worth(it) >= LEAST_FAILURES);
        let Some(traits) = best else { break };
        let has_all = |case: &TestCase| {
            let facts = Facts::new(case);
            traits.iter().all(|it| it.holds(&facts))
        };
        let cases = (0..TRIES_PER_CASE * count)
            .map(|_| lab.fresh.next(&[]))
            .filter(has_all)
            .take(count)
            .collect();
        let new = observe(lab, cases, symptom)?;
        if new.len() >= count / 2 && new.iter().all(Observation::fails) {
            return Ok(Some(format!(
                "whenever {}",
                traits.iter().map(|it| it.clause()).collect::<Vec<_>>().join(" and ")
            )));
        }
        seen.extend(new);
    }
    Ok(None)
}

/// Says so if every wrong time is off by the same amount, or is the same.
fn constant_error(seen: &[Observation]) -> Option<String> {
    let times = |it: &Observation| {
        let symptom = it.sample.symptom.as_ref()?;
        Some((symptom.actual.parse::<i64>().ok()?, i64::from(it.sample.case.answer()?)))
    };
    let wrong: Vec<_> = seen.iter().filter(|it| it.fails()).map(times).collect::<Option<_>>()?;
    let &(said, right) = wrong.first()?;
    if wrong.len() < 2 * LEAST_FAILURES || wrong.iter().all(|it| it.1 == right) {
        return None;
    }
    let error = if wrong.iter().all(|it| it.0 - it.1 == said - right) {
        format!("{} too {}", said.abs_diff(right), if said < right { "small" } else { "large" })
    } else {
        wrong.iter().all(|it| it.0 == said).then(|| said.to_string())?
    };
    let is_spared = |it: &Observation| {
        !it.fails()
            && it
                .sample
                .case
                .answer()
                .is_some_and(|time| i64::from(time) != said || error.contains("too"))
    };
    Some(if seen.iter().any(is_spared) {
        format!("when it is wrong, the time is {error}")
    } else {
        format!("always {error}")
    })
}
