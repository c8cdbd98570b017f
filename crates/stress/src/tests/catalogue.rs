//! Which skill each known mistake fails, and what the report then says.

use firemaze_cases::reference;
use firemaze_core::{Position, Step};

use super::*;
use crate::skills::SKILLS;

/// The one skill that each mistake must fail. A name that ends in `-` is a prefix.
const MEANT_FOR: &[(&str, &[&str])] = &[
    ("counting and writing the moves", &["step-out-not-counted"]),
    (
        "a straight corridor",
        &[
            "runner-through-walls",
            "runner-misses-",
            "no-exit-at-",
            "nothing-moves-",
            "runner-never-moves-",
            "runner-never-moves",
            "step-mistyped",
            "runner-step-mistyped",
            "never-escapes",
        ],
    ),
    ("a runner who is walled in", &["exit-through-wall"]),
    ("a start on the border", &["exit-only-after-move"]),
    (
        "a grid that is not square",
        &["sides-swapped", "right-edge-by-rows", "bottom-edge-by-columns"],
    ),
    ("a fire that is walled off", &["never-burns-is-zero"]),
    ("side passages", &["dequeue-count-as-time"]),
    (
        "a fire close behind",
        &["burnt-while-leaving", "fire-drains-first", "in-place-sweep", "exit-after-fire-moves"],
    ),
    ("a fire on the edge", &["fire-wraps-round"]),
    ("two ways out", &["runner-depth-first", "last-exit-taken"]),
    ("a fire behind, and side passages", &["fire-step-per-dequeue"]),
    ("a wall between the runner and the fire", &["fire-through-walls"]),
    ("a fire that touches a corner of the way", &["fire-moves-diagonally", "fire-step-mistyped"]),
    ("a fire that cuts off the way out", &["fire-never-spreads", "fire-never-moves-"]),
    ("a fire that crosses a room", &["fire-depth-first"]),
    ("an exit that burns first", &["exit-ignores-fire", "fire-ignored-in-", "fire-misses-"]),
    ("a fire in the doorway", &["first-fires-unmarked"]),
    ("a tie with the fire", &["runner-wins-ties"]),
    ("two fires", &["only-first-fire", "only-last-fire", "one-fire-per-row"]),
    ("a deadline that is just met", &["deadline-exclusive"]),
    ("a deadline that is just missed", &["deadline-ignored", "deadline-one-late"]),
    ("several cases in one file", &["state-left-over"]),
    ("a long route", &["infinity-"]),
];

fn meant_for(mistake: &str) -> &'static str {
    let is_it = |name: &&str| *name == mistake || name.ends_with('-') && mistake.starts_with(name);
    MEANT_FOR.iter().find(|(_, mistakes)| mistakes.iter().any(is_it)).expect(mistake).0
}

#[test]
fn each_mistake_fails_only_the_skill_meant_for_it_and_is_identified() {
    let format = *Format::ALL.iter().find(|it| it.has_deadline()).unwrap();
    let on_uva = Mistake::possible_in(Format::Uva).map(|it| (it, Format::Uva));
    let of_deadlines = Mistake::possible_in(format).filter(|it| it.name().starts_with("deadline"));
    let mut wrong = Vec::new();
    for (mistake, format) in on_uva.chain(of_deadlines.map(|it| (it, format))) {
        // A winding corridor fills half of its grid.
        let side = mistake.least_time().map_or(12, |time| (2 * time as usize).isqrt() + 10);
        let fake = Fake::new(format, |_| ()).making(Imitator::new(mistake));
        let (report, name) = (run(&hunt(format, side), &fake), mistake.name());
        let said = (skills(&report, Status::Failed), identified(&report), report.bugs.len());
        if said != (vec![meant_for(name)], vec![name], 1) {
            wrong.push((name, said));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_right_solution_passes_every_skill() {
    for &format in Format::ALL.iter().filter(|it| !it.wants_route()) {
        let report = run(&hunt(format, 40), &Fake::new(format, |_| ()));
        assert_eq!(skills(&report, Status::Passed).len(), report.skills.len(), "{format}");
        assert!(report.bugs.is_empty() && report.untried.is_empty(), "{report:?}");
    }
}

fn making(mistakes: &[&str]) -> Report {
    let all = mistakes.iter().map(|name| imitator(name)).reduce(|all, next| all.and(&next));
    run(&hunt(Format::Uva, 12), &Fake::new(Format::Uva, |_| ()).making(all.unwrap()))
}

#[test]
fn mistakes_made_together_each_fail_their_own_skill_and_are_not_identified() {
    let mixes: [&[&str]; 4] = [
        &["exit-only-after-move", "sides-swapped"],
        &["exit-only-after-move", "never-burns-is-zero"],
        &["nothing-moves-down", "runner-wins-ties"],
        &["exit-only-after-move", "runner-wins-ties", "only-first-fire"],
    ];
    for mix in mixes {
        let report = making(mix);
        let found: Vec<_> = report.bugs.iter().map(|bug| (bug.skill, bug.mistake)).collect();
        assert_eq!(found, mix.iter().map(|it| (Some(meant_for(it)), None)).collect::<Vec<_>>());
    }
}

#[test]
fn a_mistake_is_identified_beside_one_that_has_a_workaround() {
    let mix = ["step-out-not-counted", "runner-wins-ties"];
    assert_eq!(identified(&making(&mix)), mix);
}

#[test]
fn the_table_has_only_known_keys_families_and_prerequisites() {
    for (index, skill) in SKILLS.iter().enumerate() {
        let is_lower = |name| SKILLS[..index].iter().any(|it| it.name == name);
        assert!(skill.prerequisites().all(is_lower), "{}", skill.name);
        let large = skill.rows.iter().filter(|row| row.0 == "large");
        assert_eq!(skill.families().count(), large.count(), "{}", skill.name);
        let keys = "after maze oblong spare large wrong trapped missing unreadable crash limit";
        for (key, _) in &skill.rows {
            assert!(keys.split(' ').any(|it| it == *key), "{key} in {}", skill.name);
        }
    }
}

#[test]
fn failures_in_one_direction_say_so() {
    let expected = [
        "a straight corridor (2 of 8: finds no way out)",
        "in each of these, the nearest exit is on the top edge",
    ];
    assert_eq!(only_bug(&making(&["nothing-moves-up"])).fails_when, expected);

    let report = making(&["no-exit-at-bottom", "no-exit-at-right", "runner-wins-ties"]);
    let direction = "in each of these, the nearest exit is on the bottom or right edge";
    assert_eq!(report.bugs[0].fails_when[1], direction);
    assert_eq!(skills(&report, Status::Failed), ["a straight corridor", "a tie with the fire"]);
}

#[test]
fn a_detour_to_an_edge_that_is_known_to_fail_is_no_second_bug() {
    let report = on_uva(12, |reply| {
        let grid = reply.case.grid.view();
        let times = reference::runner_times(grid);
        let is_exit = |it: Position| {
            it.col + 1 == grid.cols() && Some(times[it]) == reply.answer.map(|time| time - 1)
        };
        if grid.places().any(is_exit) {
            reply.answer = reply.answer.map(|time| time + 5);
        }
    });
    assert_eq!(skills(&report, Status::Failed), ["a straight corridor"]);
}

#[test]
fn every_skill_whose_route_bends_builds_on_the_corridor_that_bends() {
    let report = on_uva(12, |reply| {
        let grid = reply.case.grid.view();
        let Position { row, col } = grid.runner();
        let times = reference::runner_times(grid);
        let is_straight = |it: Position| {
            (it.row == row || it.col == col)
                && times[it] as usize == it.row.abs_diff(row) + it.col.abs_diff(col)
                && Step::ALL.iter().any(|&step| grid.neighbour(it, step).is_none())
        };
        if !grid.places().any(is_straight) {
            reply.answer = reply.answer.map(|time| time + 5);
        }
    });
    assert_eq!(skills(&report, Status::Failed), ["a corridor that bends"]);
}

#[test]
fn a_skill_that_builds_on_a_failed_one_is_not_judged() {
    let report = making(&["runner-wins-ties"]);
    assert_eq!(skills(&report, Status::NotJudged), ["a tie at the exit"]);
}
