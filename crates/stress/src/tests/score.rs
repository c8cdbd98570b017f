//! What a score counts, and what it does not depend on.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::*;
use crate::skills;

fn marking(format: Format, max_side: usize) -> Hunt {
    Hunt { is_marking: true, duration: Duration::ZERO, ..hunt(format, max_side) }
}

#[test]
fn the_skills_that_count_are_those_that_a_right_solution_passes() {
    for format in [Format::Uva, Format::Hrbust] {
        for max_side in (3..=13).chain([30]) {
            let report = run(&marking(format, max_side), &Fake::new(format, |_| ()));
            let counted = skills::skills_of(format).filter(|it| it.is_within(max_side, format));
            let counted: Vec<_> = counted.map(|it| it.name).collect();
            assert_eq!(skills(&report, Status::Passed), counted, "{format} up to {max_side}");
            assert_eq!(report.score, Some(100));
        }
    }
}

#[test]
fn a_score_is_the_share_of_skills_passed_whatever_the_seed_and_the_speed() {
    let mark = |seed, millis| {
        let fake = Fake::new(Format::Uva, move |reply| {
            reply.cost = Duration::from_millis(if reply.earlier.is_empty() { millis } else { 0 });
        });
        let hunt = Hunt { seed, ..marking(Format::Uva, 70) };
        let report = run(&hunt, &fake.making(imitator("runner-wins-ties")));
        (report.score, skills(&report, Status::Passed), report.skills.len())
    };
    let (score, passed, all) = mark(1, 1);
    assert_eq!(score, Some((100 * passed.len() / all) as u8));
    assert_eq!(mark(2, 300), (score, passed, all));
}

#[test]
fn a_mistake_is_confirmed_on_the_same_cases_whatever_the_speed() {
    let cases_asked = |micros| {
        let asked = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&asked);
        let fake = Fake::new(Format::Uva, move |reply| {
            counter.fetch_add(1, Relaxed);
            reply.cost = Duration::from_micros(micros);
        });
        let report = run(&marking(Format::Uva, 30), &fake.making(imitator("runner-wins-ties")));
        assert!(report.bugs[0].mistake.is_some());
        asked.load(Relaxed)
    };
    assert_eq!(cases_asked(500), cases_asked(1000));
}

#[test]
fn a_bug_that_fails_no_skill_still_costs_a_point() {
    let fake = Fake::new(Format::Uva, |reply| {
        let grid = reply.case.grid.view();
        reply.crash_line = ((grid.rows(), grid.cols()) == (14, 15)).then_some(1);
    });
    let report = run(&marking(Format::Uva, 30), &fake);
    assert_eq!((skills(&report, Status::Failed).len(), report.score), (0, Some(99)));
}

#[test]
fn there_is_no_score_if_time_runs_out_during_the_skills() {
    let hunt = Hunt { patience: Duration::from_millis(200), ..marking(Format::Uva, 30) };
    assert_eq!(run(&hunt, &Fake::new(Format::Uva, |_| ())).score, None);
}
