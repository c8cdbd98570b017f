//! Thresholds, and what the time grows with.

use std::sync::atomic::{AtomicUsize, Ordering};

use firemaze_cases::TestCase;
use firemaze_core::Cell;

use super::*;
use crate::{OwnTest, Verdict, budget, messages};

#[test]
fn a_threshold_is_found_exactly() {
    let said = |is_beyond: fn(&Reply) -> bool| {
        let report = on_uva(100, move |reply| reply.crash_line = is_beyond(reply).then_some(1));
        only_bug(&report).fails_when[1].clone()
    };
    assert_eq!(
        said(|it| it.case.grid.view().rows() > 55),
        "this maze is right up to 55 rows, wrong at 56"
    );
    assert_eq!(
        said(|it| it.case.grid.view().cols() > 70),
        "this maze is right up to 70 columns, wrong at 71"
    );
    assert_eq!(
        said(|it| it.answer > Some(1500)),
        "this maze is right up to an answer of 1,500, wrong at 1,501"
    );
    assert_eq!(
        said(|it| it.case.grid.view().fires().count() > 400),
        "this maze is right up to 400 fires, wrong at 401"
    );
}

#[test]
fn a_threshold_is_found_beside_a_bug_that_small_mazes_show() {
    let fake = Fake::new(Format::Uva, |reply| {
        reply.crash_line = (reply.case.grid.view().rows() > 55).then_some(1);
    });
    let report = run(&hunt(Format::Uva, 100), &fake.making(imitator("runner-wins-ties")));
    assert_eq!(report.bugs[0].fails_when[1], "this maze is right up to 55 rows, wrong at 56");
}

#[test]
fn a_time_limit_report_says_what_the_time_grows_with() {
    let said = |work: fn(&Reply) -> usize| {
        let report = on_uva(240, move |reply| {
            reply.cost += Duration::from_nanos(5 * (work(reply) * reply.case.cells()) as u64);
        });
        only_bug(&report).fails_when[1].clone()
    };
    let minutes = said(|reply| reply.answer.unwrap_or(0) as usize);
    assert!(minutes.starts_with("time grows with the number of minutes"), "{minutes}");
    let fires = said(|reply| 10 * reply.case.grid.view().fires().count());
    assert!(fires.starts_with("time grows with the number of fires"), "{fires}");
}

#[test]
fn minutes_are_blamed_even_if_an_open_hall_has_enough_of_them_to_be_slow() {
    // At the higher cost, the hall only just keeps to the limit.
    for cost in [600, 1900].map(Duration::from_nanos) {
        let report = on_uva(100, move |reply| {
            reply.cost += cost * reply.answer.unwrap_or(0) * reply.case.cells() as u32;
        });
        let said = &only_bug(&report).fails_when[1];
        assert!(said.starts_with("time grows with the number of minutes"), "{said}");
    }
}

#[test]
fn minutes_are_not_blamed_when_each_cell_is_slow() {
    for (kind, skill) in [(Cell::Floor, "the full size"), (Cell::Wall, "a long route")] {
        let report = on_uva(100, move |reply| {
            let grid = reply.case.grid.view();
            let cells = grid.places().filter(|&place| grid.cell(place) == kind).count();
            reply.cost += Duration::from_millis(cells as u64);
        });
        let bug = only_bug(&report);
        assert_eq!((bug.skill, bug.likely_cause), (Some(skill), Some(messages::SLOW_PER_CELL)));
        assert_eq!(bug.fails_when.len(), 1, "{:?}", bug.fails_when);
    }
}

#[test]
fn a_slow_set_up_for_each_case_fails_only_where_the_judge_states_their_number() {
    let report = |format| {
        let fake = Fake::new(format, |reply| reply.cost = Duration::from_millis(170));
        run(&hunt(format, 12), &fake)
    };
    let stated = report(Format::Bapc);
    let bug = only_bug(&stated);
    assert_eq!((bug.verdict, bug.skill), (Verdict::TimeLimit, Some("many cases in one file")));

    let unstated = report(Format::Uva);
    assert!(unstated.bugs.is_empty() && unstated.untried.is_empty(), "{unstated:?}");
    assert!(unstated.warnings[0].message.contains(&format!("{} tiny cases", budget::MANY_CASES)));
}

/// Hunts on a solution whose start-up and 100 cases take these percentages of the time limit.
fn slow_on_bapc(hunt: &Hunt, start_up: u32, cases: u32) -> Report {
    let percent = hunt.limits.time / 100;
    let fake = Fake::new(Format::Bapc, move |reply| {
        reply.cost =
            percent * cases / 100 + percent * start_up * u32::from(reply.earlier.is_empty());
    });
    run(hunt, &fake)
}

#[test]
fn the_judges_number_of_tiny_cases_gets_less_leeway_beyond_its_start_up() {
    let hunt = hunt(Format::Bapc, 12);
    let failed = |start_up, cases| skills(&slow_on_bapc(&hunt, start_up, cases), Status::Failed);
    assert_eq!(failed(0, 130), ["many cases in one file"]);
    assert!(failed(0, 110).is_empty());
    assert!(failed(170, 10).is_empty());
    assert_eq!(only_bug(&slow_on_bapc(&hunt, 170, 40)).likely_cause, None);
}

#[test]
fn a_saved_file_of_many_cases_is_too_slow_again_as_the_users_test() {
    let mut hunt = hunt(Format::Bapc, 12);
    let input = only_bug(&slow_on_bapc(&hunt, 0, 170)).input.clone();
    hunt.tests = vec![OwnTest::new("saved".into(), input, Some(Format::Bapc)).unwrap()];
    hunt.duration = Duration::ZERO;
    let again = slow_on_bapc(&hunt, 0, 170);
    let bug = only_bug(&again);
    assert_eq!((bug.verdict, bug.skill), (Verdict::TimeLimit, Some("many cases in one file")));
    assert_eq!(bug.origin, Some(("saved".into(), 1)));
}

#[test]
fn a_test_that_passes_by_luck_when_written_plainly_is_not_blamed_on_its_layout() {
    let mut hunt = hunt(Format::Bapc, 12);
    let text = format!("100\r\n{}", "1 1\r\n@\r\n".repeat(100));
    hunt.tests = vec![OwnTest::new("t".into(), text.into(), Some(Format::Bapc)).unwrap()];
    let (percent, replies) = (hunt.limits.time / 100, AtomicUsize::new(0));
    let fake = Fake::new(Format::Bapc, move |reply| {
        let is_unlucky = replies.fetch_add(1, Ordering::Relaxed) < 200;
        reply.cost = percent * if is_unlucky { 130 } else { 110 } / 100;
    });
    let report = run(&hunt, &fake);
    assert_eq!(only_bug(&report).fails_when, [""; 0]);
}

#[test]
fn a_slow_first_run_does_not_make_the_later_ones_hangs() {
    let runs = AtomicUsize::new(0);
    let report = on_uva(12, move |reply| {
        if reply.earlier.is_empty() {
            let is_cold = runs.fetch_add(1, Ordering::Relaxed) == 0;
            reply.cost = Duration::from_secs(if is_cold { 5 } else { 1 });
        }
    });
    assert!(report.bugs.is_empty(), "{:?}", report.bugs);
}

#[test]
fn confirming_a_mistake_does_not_run_a_fast_solution_thousands_of_times() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    let fake = Fake::new(Format::Waterloo, |reply| {
        RUNS.fetch_add(1, Ordering::Relaxed);
        reply.cost = Duration::from_micros(300);
    });
    let report = run(&hunt(Format::Waterloo, 12), &fake.making(imitator("runner-wins-ties")));
    assert_eq!(identified(&report), ["runner-wins-ties"]);
    assert!(RUNS.load(Ordering::Relaxed) < 2000, "{RUNS:?}");
}

/// A solution that is wrong on a large case after another large case. Each large case takes `cost`.
fn stale_state(cost: Duration) -> Fake {
    let is_large = |case: &TestCase| case.cells() > 1000;
    Fake::new(Format::Uva, move |reply| {
        reply.cost = if is_large(reply.case) { cost } else { cost / 20 };
        if is_large(reply.case) && reply.earlier.iter().any(is_large) {
            reply.answer = None;
        }
    })
}

#[test]
fn state_that_only_a_large_case_leaves_behind_is_found_however_slow_the_solution() {
    // The slow one breaks the limit on a file of many tiny cases, which is no failure.
    for cost in [5, 1500].map(Duration::from_millis) {
        let report = run(&hunt(Format::Uva, 40), &stale_state(cost));
        let bug = only_bug(&report);
        assert_eq!((bug.skill, bug.cases.len()), (Some("several large cases in one file"), 2));
    }
}

#[test]
fn a_fire_array_that_is_only_partly_cleared_is_found() {
    let uncleared = |case: &TestCase| -> Vec<_> {
        case.grid.view().fires().filter(|fire| fire.row >= 15 && case.cells() > 1000).collect()
    };
    // Old fire times bring an earlier fire back. Old burning flags keep a new fire from spreading.
    let old_times = on_uva(40, move |reply| {
        let mut grid = reply.case.grid.clone();
        let view = reply.case.grid.view();
        for fire in reply.earlier.iter().flat_map(uncleared) {
            if view.places().any(|it| it == fire && it != view.runner()) {
                grid.set(fire, Cell::Fire);
            }
        }
        reply.answer = TestCase::new(grid, None).answer();
    });
    let old_marks = on_uva(40, move |reply| {
        let mut grid = reply.case.grid.clone();
        if reply.earlier.iter().any(|it| it.cells() > 1000) {
            for fire in uncleared(reply.case) {
                grid.set(fire, Cell::Floor);
            }
        }
        reply.answer = TestCase::new(grid, None).answer();
    });
    for report in [old_times, old_marks] {
        assert_eq!(only_bug(&report).skill, Some("several large cases in one file"));
    }
}

#[test]
fn a_queue_that_overflows_at_the_second_large_fire_is_found() {
    let burns = |case: &TestCase| {
        let grid = case.grid.view();
        case.cells() > 1000 && grid.fires().any(|fire| fire.row > 1)
    };
    let report = on_uva(40, move |reply| {
        if burns(reply.case) && reply.earlier.iter().any(burns) {
            reply.answer = None;
        }
    });
    assert_eq!(only_bug(&report).skill, Some("several large cases in one file"));
}

#[test]
fn large_cases_share_a_file_when_the_reference_is_the_users() {
    let (mut hunt, right) = (hunt(Format::Uva, 40), Fake::new(Format::Uva, |_| ()));
    // No random cases, which at this size could share a file by chance.
    hunt.duration = Duration::ZERO;
    let stale_state = stale_state(Duration::from_millis(5));
    let report = run_stages(Tester::new(&hunt, &stale_state, Some(&right), &mut drop)).unwrap();
    assert_eq!(only_bug(&report).cases.len(), 2);
}

#[test]
fn large_cases_that_share_a_file_do_not_share_a_time_limit() {
    let near_limit = Duration::from_millis(3900);
    let report = on_uva(40, move |reply| {
        if reply.case.cells() == 1600 {
            reply.cost = near_limit;
        }
    });
    assert!(skills(&report, Status::Passed).contains(&"several large cases in one file"));
    assert_eq!(report.worst_time.unwrap().0, near_limit);
}

#[test]
fn small_cases_still_share_files_after_the_large_ones_have() {
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let mut hunt = hunt(Format::Uva, 100);
    hunt.duration = Duration::from_secs(20);
    let fake = Fake::new(Format::Uva, |reply| {
        let is_large = reply.case.cells() > budget::SMALL_CELLS;
        reply.cost = Duration::from_micros(if is_large { 500_000 } else { 200 });
        MOST.fetch_max(reply.earlier.len(), Ordering::Relaxed);
    });
    assert!(run(&hunt, &fake).bugs.is_empty());
    assert!(MOST.load(Ordering::Relaxed) > budget::MANY_CASES);
}

#[test]
fn no_large_maze_is_started_long_after_a_bug_is_known() {
    let fake = Fake::new(Format::Uva, |reply| {
        let is_full = reply.case.cells() == 40 * 40;
        reply.cost = if is_full { Duration::from_millis(3900) } else { Duration::from_micros(10) };
    });
    let report = run(&hunt(Format::Uva, 40), &fake.making(imitator("runner-wins-ties")));
    assert!(skills(&report, Status::Passed).contains(&"a large fire"));
    assert_eq!(report.untried[..2], ["a long route", "many fires"]);
}

#[test]
fn the_large_maze_skills_skipped_after_a_failure_are_listed() {
    let report = on_uva(100, |reply| reply.crash_line = (reply.answer > Some(300)).then_some(1));
    assert_eq!(report.untried[..3], ["the full size", "a large fire", "many fires"]);
}
