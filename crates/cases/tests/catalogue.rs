//! The catalogue, and the core set that is chosen by it.

use firemaze_cases::{Generator, Imitator, Mistake, TestCase, answers_agree, core_set, reference};
use firemaze_core::{Format, Reader};

fn answer(imitator: &mut Imitator, case: &TestCase) -> Option<u32> {
    imitator.answer(case.grid.view(), case.deadline, reference::escape_time(case.grid.view()))
}

fn small_mistakes(format: Format) -> impl Iterator<Item = Mistake> {
    Mistake::possible_in(format).filter(|mistake| mistake.least_time().is_none())
}

#[test]
fn the_core_set_exposes_every_form_of_every_mistake() {
    for format in [Format::Uva, Format::Hrbust, Format::Cses] {
        let core = core_set(format);
        for mut form in small_mistakes(format).flat_map(Imitator::variations) {
            let is_exposed = core
                .iter()
                .any(|case| !answers_agree(format, answer(&mut form, case), case.answer()));
            assert!(is_exposed, "run the example choose-core-set for {:?}", form.mistakes());
        }
    }
}

/// Of two mistakes that always answer alike, neither could ever be named.
#[test]
fn any_two_mistakes_can_be_told_apart() {
    for format in [Format::Hrbust, Format::Cses] {
        let generator = Generator::new(format, 1).sized(1..=7, 1..=7);
        let cases: Vec<_> =
            (0..1500).map(|index| generator.case(index)).chain(core_set(format)).collect();
        let said = |form: &mut Imitator, case: &TestCase| {
            answer(form, case).map(|time| if format.wants_route() { 0 } else { time })
        };
        let mut seen = std::collections::HashMap::new();
        for mistake in small_mistakes(format) {
            for mut form in Imitator::variations(mistake).take(4) {
                let answers: Vec<_> = cases.iter().map(|case| said(&mut form, case)).collect();
                let Some(mut twin) = seen.insert(answers, form.clone()) else { continue };
                // Close neighbours differ only on rare cases.
                let mut more = (1500..200_000).map(|index| generator.case(index));
                assert!(
                    twin.mistakes() == [mistake]
                        || more.any(|case| said(&mut form, &case) != said(&mut twin, &case)),
                    "{format}: {:?} and {mistake:?}",
                    twin.mistakes()
                );
            }
        }
    }
}

#[test]
fn a_line_that_the_runner_misses_may_be_missed_by_the_fire_too() {
    // The fire cuts him off only by way of the left column.
    let text = b"1\n4 7\n#######\nF######\n.....J#\n#.#####\n";
    let mut reader = Reader::new(text, Some(Format::Uva)).unwrap();
    let case = TestCase::new(reader.next_case().unwrap().unwrap().grid.to_grid(), None);
    let mistake = small_mistakes(Format::Uva).find(|it| it.name() == "runner-misses-left").unwrap();
    let answers: Vec<_> =
        Imitator::variations(mistake).map(|mut it| answer(&mut it, &case)).collect();
    assert_eq!(answers, [None, Some(6)]);
}
