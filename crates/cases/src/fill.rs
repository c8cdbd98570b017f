//! Chooses a few small tests that between them catch some given mistakes.
//!
//! This is set cover. The greedy rule takes the test that catches the most of what is left, and
//! tests that later ones make needless are dropped. It is run from several first tests, and the
//! shortest list wins.

use std::cmp::Reverse;

use firemaze_core::Format;

use crate::{Generator, Imitator, Mistake, TestCase, Trial, core_set, reference, suite::expose};

const RANDOM_CANDIDATES: u64 = 3000;
const FIRST_TESTS_TRIED: usize = 50;

/// A test from [`tests_against`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AimedTest {
    /// The cases of its file.
    pub cases: Vec<TestCase>,
    /// The mistakes that it is there to catch. No other test of the set lists them.
    pub mistakes: Vec<Mistake>,
}

/// A candidate test, and the mistakes that it catches.
struct Candidate {
    case: TestCase,
    catches: Vec<Mistake>,
}

/// Test files within the judge's limits that catch all of `mistakes` that the format allows. Each
/// catches a mistake that the others miss. Another release may choose other tests.
pub fn tests_against(format: Format, mistakes: &[Mistake]) -> Vec<AimedTest> {
    let mut left: Vec<_> =
        Mistake::possible_in(format).filter(|it| mistakes.contains(it)).collect();
    let candidates = candidates(format, &left);
    let covers = candidates.iter().take(FIRST_TESTS_TRIED).map(|first| cover(first, &candidates));
    let cells = |tests: &[&Candidate]| tests.iter().map(|test| test.case.cells()).sum::<usize>();
    let mut best = covers.min_by_key(|tests| (tests.len(), cells(tests))).unwrap_or_default();
    // A mistake is listed with the smallest test that catches it.
    best.sort_by_key(|test| test.case.cells());
    let file = |test: &Candidate| {
        let own: Vec<_> = left.extract_if(.., |it| test.catches.contains(it)).collect();
        let copies = own.iter().map(|mistake| mistake.cases_needed()).max().unwrap_or(1);
        AimedTest { cases: vec![test.case.clone(); copies], mistakes: own }
    };
    best.into_iter().map(file).collect()
}

/// Those that catch the most come first. One is left out if an earlier one catches all that it does.
fn candidates(format: Format, mistakes: &[Mistake]) -> Vec<Candidate> {
    let generator = Generator::new(format, 1);
    let small = generator.sized(3..=10, 3..=10);
    let random = (0..RANDOM_CANDIDATES).map(|index| small.case(index));
    let aimed = mistakes.iter().filter_map(|&mistake| expose(mistake, &generator).pop());
    let try_mistakes = |case: TestCase| {
        let grid = case.grid.view();
        let trial = Trial::new(format, grid, case.deadline, reference::escape_time(grid));
        let is_caught = |&mistake: &Mistake| {
            let mut imitator = Imitator::new(mistake);
            (0..mistake.cases_needed()).any(|_| trial.catches(&mut imitator))
        };
        let catches = mistakes.iter().copied().filter(is_caught).collect();
        Candidate { case, catches }
    };
    let cases = core_set(format).into_iter().chain(random).chain(aimed);
    let mut all: Vec<_> = cases.map(try_mistakes).filter(|it| !it.catches.is_empty()).collect();
    all.sort_by_key(|it| (Reverse(it.catches.len()), it.case.cells()));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in all {
        let covers_it =
            |other: &Candidate| candidate.catches.iter().all(|it| other.catches.contains(it));
        if !kept.iter().any(covers_it) {
            kept.push(candidate);
        }
    }
    kept
}

fn cover<'c>(first: &'c Candidate, candidates: &'c [Candidate]) -> Vec<&'c Candidate> {
    let mut chosen = vec![first];
    while let Some(best) = candidates.iter().rev().max_by_key(|it| it.gain_over(&chosen))
        && best.gain_over(&chosen) > 0
    {
        chosen.push(best);
    }
    for index in (0..chosen.len()).rev() {
        let test = chosen.remove(index);
        if test.gain_over(&chosen) > 0 {
            chosen.insert(index, test);
        }
    }
    chosen
}

impl Candidate {
    /// How many mistakes it catches that none of the `others` does.
    fn gain_over(&self, others: &[&Self]) -> usize {
        let is_new = |mistake: &&Mistake| others.iter().all(|it| !it.catches.contains(mistake));
        self.catches.iter().filter(is_new).count()
    }
}
