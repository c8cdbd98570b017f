//! Tests the catalogue of mistakes, and the core set that must expose them.

use firemaze_cases::{
    Generator, Imitator, Mistake, Shape, TestCase, Trial, answers_agree, core_set, reference,
};
use firemaze_core::{Format, Reader};

fn answer(imitator: &mut Imitator, case: &TestCase) -> Option<u32> {
    imitator.answer(case.grid.view(), case.deadline, reference::escape_time(case.grid.view()))
}

fn small_mistakes(format: Format) -> impl Iterator<Item = Mistake> {
    Mistake::possible_in(format).filter(|mistake| mistake.least_time().is_none())
}

#[test]
fn the_core_set_exposes_every_variation_of_every_mistake() {
    for format in [Format::Uva, Format::Hrbust, Format::Cses] {
        let core = core_set(format);
        for mut variation in small_mistakes(format).flat_map(Imitator::variations) {
            let is_exposed = core
                .iter()
                .any(|case| !answers_agree(format, answer(&mut variation, case), case.answer()));
            assert!(is_exposed, "run the example choose-core-set for {:?}", variation.mistakes());
        }
    }
}

/// If two mistakes always gave the same answers, a report could name neither.
#[test]
fn any_two_mistakes_can_be_told_apart() {
    for format in [Format::Hrbust, Format::Cses] {
        let generator = Generator::new(format, 1).sized(1..=7, 1..=7);
        let cases: Vec<_> =
            (0..1500).map(|index| generator.case(index)).chain(core_set(format)).collect();
        let judged_answer = |variation: &mut Imitator, case: &TestCase| {
            answer(variation, case).map(|time| if format.wants_route() { 0 } else { time })
        };
        let mut seen = std::collections::HashMap::new();
        for mistake in small_mistakes(format) {
            for mut variation in Imitator::variations(mistake).take(4) {
                let answers: Vec<_> =
                    cases.iter().map(|case| judged_answer(&mut variation, case)).collect();
                let Some(mut other) = seen.insert(answers, variation.clone()) else { continue };
                // Similar mistakes differ only on rare cases.
                let mut more = (1500..200_000).map(|index| generator.case(index));
                assert!(
                    other.mistakes() == [mistake]
                        || more.any(|case| judged_answer(&mut variation, &case)
                            != judged_answer(&mut other, &case)),
                    "{format}: {:?} and {mistake:?}",
                    other.mistakes()
                );
            }
        }
    }
}

#[test]
fn a_line_that_the_runner_misses_may_be_missed_by_the_fire_too() {
    // The fire can only cut the runner off through the left column.
    let text = b"1\n4 7\n#######\nF######\n.....J#\n#.#####\n";
    let mut reader = Reader::new(text, Some(Format::Uva)).unwrap();
    let case = TestCase::new(reader.next_case().unwrap().unwrap().grid.to_grid(), None);
    let mistake = small_mistakes(Format::Uva).find(|it| it.name() == "runner-misses-left").unwrap();
    let answers: Vec<_> =
        Imitator::variations(mistake).map(|mut it| answer(&mut it, &case)).collect();
    assert_eq!(answers, [None, Some(6)]);
}

#[test]
fn a_trial_skips_only_searches_that_would_catch_nothing() {
    let mix = Generator::new(Format::Hrbust, 2);
    let small = mix.sized(1..=9, 1..=9);
    let mut burning = mix.sized(50..=70, 50..=70);
    (burning.shape, burning.fire_density) = (Shape::Rubble, Some(0.05));
    let cases = (0..1500).map(|index| small.case(index));
    for case in cases.chain((0..30).map(|index| burning.case(index))) {
        let grid = case.grid.view();
        let trial = Trial::new(Format::Hrbust, grid, case.deadline, reference::escape_time(grid));
        let variations = |mistake| Imitator::variations(mistake).take(3);
        for mut imitator in Mistake::possible_in(Format::Hrbust).flat_map(variations) {
            let is_wrong = answer(&mut imitator.clone(), &case) != case.answer();
            assert_eq!(
                trial.catches(&mut imitator),
                is_wrong,
                "{:?} {case:?}",
                imitator.mistakes()
            );
        }
    }
}

#[test]
fn tests_against_mistakes_catch_them_all_and_none_is_needless() {
    for &format in Format::ALL {
        let mistakes: Vec<_> = Mistake::possible_in(format).collect();
        let tests = firemaze_cases::tests_against(format, &mistakes);
        let catchers = |&mistake: &Mistake| -> Vec<usize> {
            let catches = |&test: &usize| {
                let mut imitator = Imitator::new(mistake);
                let mut cases = tests[test].cases.iter();
                cases.any(|case| !answers_agree(format, answer(&mut imitator, case), case.answer()))
            };
            (0..tests.len()).filter(catches).collect()
        };
        let catchers: Vec<_> = mistakes.iter().map(catchers).collect();
        assert!(catchers.iter().all(|tests| !tests.is_empty()), "{format}");
        assert!((0..tests.len()).all(|test| catchers.contains(&vec![test])), "{format}");
    }
}
