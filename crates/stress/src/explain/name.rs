//! Names a bug only when it is told apart from its neighbours.
//!
//! Every form of every mistake, and every pair, predicts an answer to each case. Those that miss
//! one real answer are out. The solution is then asked about cases on which the simplest that is
//! left differs from its rivals, and about fresh ones on which it is wrong:
//!
//! ```text
//! F . . #     "only the first fire spreads" and "the fire never enters the top row" both say 2,
//! # . J .     so neither is named until a case such as this one's mirror has parted them.
//! ```

use std::time::{Duration, Instant};

use firemaze_cases::{Imitator, Mistake, TestCase, answers_agree, reference};
use firemaze_core::Format;

use super::Lab;
use crate::{
    Answer, Result, Verdict,
    shrink::shrink,
    trial::{Failure, Sample},
};

const ROUNDS: usize = 8;
/// Fresh cases on which a name must foretell the very wrong answer.
const CONFIRMATIONS: usize = 12;
/// Fresh cases searched in a round. Rivals that only add a mistake to the leader get the first few:
/// if that mistake is real, the hunt will come across it anyway.
const SEARCHED: usize = 40_000;
const SEARCHED_FOR_ADDITIONS: usize = 100;
/// A crowd of rivals that nothing parts from the leader means no name, and gets a shorter search.
const COMPARISONS: usize = 200_000;
/// Two mistakes that both have more forms than this are not paired: they could fit anything.
const FEW_FORMS: usize = 4;

pub(crate) struct Naming {
    /// The forms of the winner that fit.
    pub forms: Vec<Imitator>,
    /// A small case for each of its mistakes.
    pub examples: Vec<(Mistake, Failure)>,
}

struct Candidate {
    whole: Imitator,
    /// Indices into the list of single forms.
    parts: Vec<usize>,
}

/// A case with its true time, deadline aside.
struct Question(TestCase, Answer);

impl Question {
    fn new(case: TestCase) -> Self {
        let time = reference::escape_time(case.grid.view());
        Self(case, time)
    }

    fn put_to(&self, imitator: &mut Imitator) -> Answer {
        imitator.answer(self.0.grid.view(), self.0.deadline, self.1)
    }

    fn fools(&self, imitator: &mut Imitator, format: Format) -> bool {
        !answers_agree(format, self.put_to(imitator), self.0.answer())
    }
}

/// `evidence` is failing cases that the name must fit too.
pub(crate) fn find(lab: &mut Lab, evidence: &[TestCase]) -> Result<Option<Naming>> {
    let format = lab.trial.format;
    let mut seen = answered(lab.probe(evidence.to_vec())?.into_iter().chain(lab.survey()?));
    let is_wrong =
        |(question, said): &(Question, Answer)| !answers_agree(format, question.0.answer(), *said);
    // Wrong answers rule out the most.
    seen.sort_by_key(|it| !is_wrong(it));
    if !seen.first().is_some_and(is_wrong) {
        return Ok(None);
    }
    let (mut singles, mut candidates) = candidates(format, &seen);
    let mut confirmations = 0;
    for round in 0..ROUNDS {
        if candidates.is_empty() || !lab.has_time() {
            return Ok(None);
        }
        let failing: Vec<_> = seen.iter().filter(|it| is_wrong(it)).map(|(it, _)| &it.0).collect();
        let wanted = CONFIRMATIONS.saturating_sub(confirmations);
        let mut cases = telling_cases(lab, &mut candidates, &failing, wanted);
        if round == 0 {
            cases.extend((0..lab.trial.affordable_runs()).map(|_| lab.fresh.next(&failing)));
        }
        if cases.is_empty() {
            break;
        }
        let new = answered(lab.probe(cases)?);
        let before = candidates.len();
        candidates.retain_mut(|it| fits(&mut it.whole, &new, format));
        confirmations += new.iter().filter(|it| is_wrong(it)).count();
        seen.extend(new);
        if candidates.len() == before && confirmations >= CONFIRMATIONS {
            break;
        }
    }
    let Some(leader) = candidates.first() else { return Ok(None) };
    let (names, parts) = (leader.whole.mistakes().to_vec(), leader.parts.clone());
    candidates.retain(|it| !is_addition(it.whole.mistakes(), &names));
    if confirmations < CONFIRMATIONS / 4 || candidates.iter().any(|it| it.whole.mistakes() != names)
    {
        return Ok(None);
    }
    let mut examples = Vec::new();
    for (&mistake, &part) in names.iter().zip(&parts) {
        let mut other = parts.iter().find(|&&it| it != part).map(|&it| singles[it].clone());
        let Some(failure) = example(lab, &seen, &mut singles[part], other.as_mut())? else {
            return Ok(None);
        };
        examples.push((mistake, failure));
    }
    Ok(Some(Naming { forms: candidates.into_iter().map(|it| it.whole).collect(), examples }))
}

fn answered(samples: impl IntoIterator<Item = Sample>) -> Vec<(Question, Answer)> {
    samples
        .into_iter()
        .filter_map(|it| it.said().map(|said| (Question::new(it.case), said)))
        .collect()
}

fn fits(imitator: &mut Imitator, seen: &[(Question, Answer)], format: Format) -> bool {
    seen.iter().all(|(question, said)| answers_agree(format, question.put_to(imitator), *said))
}

fn is_addition(rival: &[Mistake], leader: &[Mistake]) -> bool {
    rival.len() > leader.len()
}

/// Every single form, and the singles and then the pairs that fit.
fn candidates(format: Format, seen: &[(Question, Answer)]) -> (Vec<Imitator>, Vec<Candidate>) {
    let mistakes = Mistake::possible_in(format)
        .filter(|it| !it.needs_earlier_cases() && it.least_time().is_none());
    let (mut singles, mut has_few_forms) = (Vec::new(), Vec::new());
    for mistake in mistakes {
        let before = singles.len();
        singles.extend(Imitator::variations(mistake));
        has_few_forms.resize(singles.len(), singles.len() - before <= FEW_FORMS);
    }
    let alone =
        (0..singles.len()).map(|it| Candidate { whole: singles[it].clone(), parts: vec![it] });
    let pairs = (0..singles.len())
        .flat_map(|first| (first + 1..singles.len()).map(move |second| (first, second)))
        .filter(|&(a, b)| {
            (has_few_forms[a] || has_few_forms[b]) && singles[a].mistakes() != singles[b].mistakes()
        })
        .map(|(a, b)| Candidate { whole: singles[a].and(&singles[b]), parts: vec![a, b] });
    let fitting = alone
        .chain(pairs)
        .filter_map(|mut it| fits(&mut it.whole, seen, format).then_some(it))
        .collect();
    (singles, fitting)
}

/// Fresh cases that part the leader from each rival, and `wanted` more on which it is wrong.
fn telling_cases(
    lab: &mut Lab,
    candidates: &mut [Candidate],
    failing: &[&TestCase],
    mut wanted: usize,
) -> Vec<TestCase> {
    let Some((leader, others)) = candidates.split_first_mut() else { return Vec::new() };
    let (format, leader, mut cases) = (lab.trial.format, &mut leader.whole, Vec::new());
    let mut rivals: Vec<_> = others
        .iter_mut()
        .map(|it| &mut it.whole)
        .filter(|it| it.mistakes() != leader.mistakes())
        .collect();
    for searched in 0..SEARCHED {
        if searched == SEARCHED_FOR_ADDITIONS {
            rivals.retain(|rival| !is_addition(rival.mistakes(), leader.mistakes()));
        }
        if rivals.is_empty() && (wanted == 0 || searched > SEARCHED / 10)
            || searched > SEARCHED_FOR_ADDITIONS && searched * rivals.len() > COMPARISONS
            || cases.len() >= lab.trial.affordable_runs()
        {
            break;
        }
        let question = Question::new(lab.fresh.next(failing));
        let (foretold, before) = (question.put_to(leader), rivals.len());
        rivals.retain_mut(|rival| answers_agree(format, question.put_to(rival), foretold));
        let confirms =
            wanted > 0 && question.fools(leader, format) && !failing.contains(&&question.0);
        if confirms || rivals.len() < before {
            wanted -= usize::from(confirms);
            cases.push(question.0);
        }
    }
    cases
}

/// A small case that `part` gets wrong, and the `other` mistake right. Shrinking it needs no runs.
fn example(
    lab: &Lab,
    seen: &[(Question, Answer)],
    part: &mut Imitator,
    mut other: Option<&mut Imitator>,
) -> Result<Option<Failure>> {
    let format = lab.trial.format;
    let mut whole = other.as_ref().map_or_else(|| part.clone(), |other| part.and(other));
    let mut shows = |question: &Question, must_be_alone: bool| {
        let is_its_doing = |other: &mut Imitator, whole: &mut Imitator| {
            if must_be_alone {
                !question.fools(other, format)
            } else {
                question.put_to(other) != question.put_to(whole)
            }
        };
        question.fools(&mut whole, format)
            && other.as_mut().is_none_or(|it| is_its_doing(it, &mut whole))
    };
    for must_be_alone in [true, false] {
        let showing = seen.iter().map(|(it, _)| it).filter(|it| shows(it, must_be_alone));
        let Some(start) = showing.min_by_key(|it| it.0.cells()) else { continue };
        let stop = Instant::now() + Duration::from_secs(1);
        let small = shrink(vec![start.0.clone()], format, stop, &mut |it| {
            Ok(shows(&Question::new(it[0].clone()), must_be_alone))
        })?;
        for case in [small[0].clone(), start.0.clone()] {
            if let Sample { case, symptom: Some(symptom) } = lab.trial.sample(case)?
                && symptom.said.is_some()
            {
                return Ok(Some(Failure { cases: vec![case], symptom }));
            }
        }
    }
    Ok(None)
}

/// Always right alone, and wrong after one other case: whatever the state is, it is there.
pub(crate) fn left_over_state(lab: &Lab, failure: &Failure) -> Result<Option<Mistake>> {
    let format = lab.trial.format;
    let is_right = |it: &Sample| {
        it.symptom.as_ref().is_none_or(|symptom| lab.known.explains(&it.case, symptom, format))
    };
    let is_state =
        failure.symptom.verdict == Verdict::WrongAnswer && lab.survey()?.iter().all(is_right);
    Ok(Mistake::possible_in(format).find(|it| is_state && it.needs_earlier_cases()))
}
