//! Tests the catalogue of mistakes, and the core set that must expose them.

use firemaze_cases::{Generator, Imitator, Mistake, TestCase, answers_agree, core_set, reference};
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
