//! The mistakes that people make on this problem. A new one is one row here.
//!
//! `cargo run --release --example choose-core-set` then renews the core set, if a test asks for it.

use std::collections::VecDeque;

use firemaze_core::{Cell, Format, Grid, GridView, Position, Step};

use super::{
    kind::{Kind, kind},
    twist::{
        Form, Offset, Order,
        Twist::{
            self, Answer, Burns, Clock, Deadline, Exit, FireTimes, Fires, LastExit, Passable,
            Reading, Search, StaleMarks, Steps,
        },
        Who::{Both, Fire, Runner},
        offset,
    },
};
use crate::reference::{NEVER, Times, flood};

const ALL_FIRES: &str =
    "There can be any number of fires. Put every one in the queue before the search starts.";
const TRUE_INFINITY: &str =
    "A route can take half a million steps. Mark unburnt cells with a larger value.";
const DEADLINE: &str = "An escape counts if its time, with the step out, is at most the deadline.";
const FOUR_STEPS: &str =
    "Check the table of the four steps, the loop over it, the bounds, and how cells are marked.";
const BOUNDS: &str = "A cell is in the grid if 0 <= row < rows and 0 <= column < columns.";
const TEST_EVERY_CELL: &str = "Test for the fire on every cell that he enters, the last one too.";
const USE_A_QUEUE: &str =
    "Take cells from the front of a queue, so that each is first reached by a shortest way.";

/// A fire that is left out is floor or wall to the runner (bit 0), and to the other fires (bit 1).
const UNLIT: [Twist; 2] = [
    Passable(Runner, |form, at, may| may && (at.cell() != Cell::Fire || form.variant & 1 == 1)),
    Passable(Fire, |form, at, may| may && (at.cell() != Cell::Fire || form.variant & 2 == 0)),
];
/// Variant 1 gets out by a step off the grid, so a step that it lacks also closes an edge.
const STEPS_OUT: Twist =
    Exit(|form, at, may| may && (form.variant == 0 || at.is_on_edge_other_than(form.side)));
/// In variant 1 the fire shares the runner's test of the bounds, and so misses the same line.
const SAME_BOUNDS: Twist =
    Passable(Fire, |form, at, may| may && (form.variant == 0 || !at.is_on(form.side)));

fn has_times(format: Format) -> bool {
    !format.wants_route()
}

fn two_fires(grid: GridView, _: Step) -> bool {
    grid.fires().nth(1).is_some()
}

fn unequal_sides(grid: GridView, _: Step) -> bool {
    grid.rows() != grid.cols()
}

fn open_edge(grid: GridView, edge: Step) -> bool {
    let is_open = |row, col| grid.cell(Position::new(row, col)) != Cell::Wall;
    match edge {
        Step::Up => (0..grid.cols()).any(|col| is_open(0, col)),
        Step::Down => (0..grid.cols()).any(|col| is_open(grid.rows() - 1, col)),
        Step::Left => (0..grid.rows()).any(|row| is_open(row, 0)),
        Step::Right => (0..grid.rows()).any(|row| is_open(row, grid.cols() - 1)),
    }
}

#[rustfmt::skip]
pub(super) static KINDS: &[Kind] = &[
    kind("only-first-fire", "only the first fire spreads", ALL_FIRES,
        &[Fires(|fires| fires.truncate(1)), UNLIT[0], UNLIT[1]])
        .variants(4).weakens_fire().needs(two_fires),
    kind("only-last-fire", "only the last fire spreads", ALL_FIRES,
        &[Fires(|fires| *fires = fires.pop().into_iter().collect()), UNLIT[0], UNLIT[1]])
        .variants(4).weakens_fire().needs(two_fires),
    kind("never-burns-is-zero", "a cell that never burns counts as already burning",
        "Cells that the fire cannot reach keep their initial 0 or -1. Start them at infinity.",
        &[Burns(|_, _, time| if time == NEVER { 0 } else { time })]).hinders_runner(),
    kind("runner-wins-ties", "the runner wins ties",
        "The runner must enter a cell strictly before the fire: compare with <, or move the fire first.",
        &[Burns(|_, _, time| time.saturating_add(1))]).weakens_fire(),
    kind("burnt-while-leaving", "the runner burns on the cell he is leaving",
        "He may leave a cell, or the maze, in the minute that the fire enters it. Test only the cell he moves to.",
        &[Exit(|_, at, may| may && at.minute + 1 < at.fire)]).hinders_runner(),
    kind("fire-drains-first", "the fire spreads everywhere before the runner moves",
        "Spread the fire one layer per minute, or record when it reaches each cell.",
        &[Burns(|_, _, time| if time == NEVER { time } else { 0 })]).hinders_runner(),
    kind("fire-step-per-dequeue", "the fire advances each time a runner state is dequeued",
        "Advance the fire only when the runner's minute changes.",
        &[Burns(|_, at, time| if at.dequeued < time { time } else { 0 })]).in_any_order(),
    kind("in-place-sweep", "the fire is swept in place, and races right and down",
        "A cell lit in this minute must not spread until the next. Use a queue or a second grid.",
        &[FireTimes(sweep_in_place)]).hinders_runner(),
    kind("fire-through-walls", "the fire passes through walls",
        "Walls stop the fire as they stop the runner.",
        &[Passable(Fire, |_, at, _| at.is_inside())]).hinders_runner(),
    kind("dequeue-count-as-time", "dequeued cells are counted as minutes",
        "Store a time with each cell: one more than that of the cell it was reached from.",
        &[Clock(|at| at.dequeued)]).in_any_order().only_if(has_times),
    kind("exit-only-after-move", "the exit is tested only after a move",
        "A runner who starts on the border is out in 1 minute.",
        &[Exit(|_, at, may| may && at.minute > 0)]).hinders_runner(),
    kind("step-out-not-counted", "the step out of the maze is not counted",
        "Leaving a border cell takes one more minute.",
        &[Answer(|time| time - 1)]).only_if(has_times),
    kind("sides-swapped", "rows and columns are swapped",
        "Check the order of the two numbers in this judge's header.",
        &[Reading(with_sides_swapped)]).needs(unequal_sides),
    kind("state-left-over", "state is left from the last case",
        "Reset every array and empty every queue for each case, also after an early return.",
        &[StaleMarks]).only_if(Format::has_case_count),
    kind("infinity-2000", "infinity is only about 2000", TRUE_INFINITY,
        &[Burns(|form, _, time| capped(2000, form, time))])
        .variants(8).shows_from(2000),
    kind("infinity-10001", "infinity is only about 10000", TRUE_INFINITY,
        &[Burns(|form, _, time| capped(10_001, form, time))])
        .variants(8).shows_from(10_001),
    kind("infinity-100000", "infinity is only about 100000", TRUE_INFINITY,
        &[Burns(|form, _, time| capped(100_000, form, time))])
        .variants(8).shows_from(100_000),
    kind("deadline-ignored", "the deadline is ignored", DEADLINE,
        &[Deadline(|_| u64::MAX)]).only_if(Format::has_deadline),
    kind("deadline-exclusive", "an escape on the deadline is refused", DEADLINE,
        &[Deadline(|last| last.saturating_sub(1))]).only_if(Format::has_deadline),
    kind("deadline-one-late", "an escape a minute late is accepted", DEADLINE,
        &[Deadline(|last| last.saturating_add(1))]).only_if(Format::has_deadline),

    kind("one-fire-per-row", "only the first fire of each row spreads", ALL_FIRES,
        &[Fires(|fires| fires.dedup_by_key(|fire| fire.row)), UNLIT[0], UNLIT[1]])
        .variants(4).weakens_fire().needs(two_fires),
    kind("fire-never-spreads", "the fire does not spread, or is not looked at",
        "Check that the fires are queued, that their search runs, and that the runner compares times.",
        &[Burns(|_, _, _| NEVER), UNLIT[0]]).variants(2).weakens_fire(),
    kind("first-fires-unmarked", "the cells where the fires start are not marked as burning",
        "Give each of them the time 0 when it is queued.",
        &[Burns(|form, at, time| match at.cell() {
            Cell::Fire if form.variant == 0 || !is_beside_fire(at.grid, at.place) => 2,
            _ => time,
        })]).variants(2).weakens_fire(),
    kind("exit-after-fire-moves", "the runner needs a minute to spare at the exit",
        "Test the exit before the fire moves again, and start his clock and the fire's at the same number.",
        &[Exit(|_, at, may| may && (at.minute == 0 || at.minute + 1 < at.fire))]).hinders_runner(),
    kind("runner-depth-first", "the runner's search is depth-first", USE_A_QUEUE,
        &[Search(Runner, depth_first)]).variants(2).in_any_order(),
    kind("fire-depth-first", "the fire's search is depth-first", USE_A_QUEUE,
        &[Search(Fire, depth_first)]).variants(2).in_any_order().weakens_fire(),
    kind("last-exit-taken", "the search goes on past the first exit, and a later one is reported",
        "Stop at the first border cell that leaves the queue.",
        &[LastExit]).only_if(has_times),
    kind("runner-through-walls", "the runner passes through walls",
        "Walls stop the runner as they stop the fire.",
        &[Passable(Runner, |_, at, _| at.is_inside())]),
    kind("exit-through-wall", "a wall on the border counts as an exit",
        "Test for a wall before testing for the border.",
        &[Passable(Runner, |_, at, may| may || at.is_inside() && at.grid.is_on_border(at.place))]),
    kind("exit-ignores-fire", "the runner walks into fire on the border", TEST_EVERY_CELL,
        &[Burns(|_, at, time| if at.grid.is_on_border(at.place) { NEVER } else { time }), UNLIT[0]])
        .variants(2).weakens_fire(),
    kind("fire-ignored-in-{edge}", "the runner walks into fire in the {line}", TEST_EVERY_CELL,
        &[Burns(|form, at, time| if at.is_on(form.side) { NEVER } else { time }), UNLIT[0]])
        .variants(2).weakens_fire().needs(open_edge),
    kind("fire-misses-{edge}", "the fire never enters the {line}", BOUNDS,
        &[Passable(Fire, |form, at, may| may && !at.is_on(form.side))]).weakens_fire().needs(open_edge),
    kind("runner-misses-{edge}", "the runner never enters the {line}", BOUNDS,
        &[Passable(Runner, |form, at, may| may && !at.is_on(form.side)), SAME_BOUNDS])
        .variants(2).hinders_runner().needs(open_edge),
    kind("no-exit-at-{edge}", "the {edge} edge is not taken for an exit",
        "He can leave from the first and the last row, and from the first and the last column.",
        &[Exit(|form, at, may| may && at.is_on_edge_other_than(form.side))])
        .hinders_runner().needs(open_edge),
    kind("right-edge-by-rows",
        "the right edge is tested against the number of rows, which fails when the grid is not square",
        "The last column is columns - 1.",
        &[Exit(|_, at, _| at.is_on_edge_other_than(Step::Right) || at.place.col + 1 == at.grid.rows())])
        .needs(unequal_sides),
    kind("bottom-edge-by-columns",
        "the bottom edge is tested against the number of columns, which fails when the grid is not square",
        "The last row is rows - 1.",
        &[Exit(|_, at, _| at.is_on_edge_other_than(Step::Down) || at.place.row + 1 == at.grid.cols())])
        .needs(unequal_sides),
    kind("fire-wraps-round", "the fire wraps round an edge, from the top to the bottom or from the left to the right",
        "A negative index counts from the far end. Test for 0 <= index too.",
        &[Passable(Fire, |form, at, may| {
            let (row, col) = at.index;
            may || at.cell() != Cell::Wall && [true, col >= 0, row >= 0][form.variant]
        })]).variants(3).hinders_runner(),
    kind("nothing-moves-{way}", "nothing moves {way}", FOUR_STEPS,
        &[Steps(Both, lose_step), STEPS_OUT]).variants(2),
    kind("fire-never-moves-{way}", "the fire never moves {way}", FOUR_STEPS,
        &[Steps(Fire, lose_step)]).weakens_fire(),
    kind("runner-never-moves-{way}", "the runner never moves {way}", FOUR_STEPS,
        &[Steps(Runner, lose_step), STEPS_OUT]).variants(2).hinders_runner(),
    kind("step-mistyped", "one of the four steps goes diagonally or too far", FOUR_STEPS,
        &[Steps(Both, mistype_step)]).variants(20),
    kind("fire-step-mistyped", "one of the fire's four steps goes diagonally or too far", FOUR_STEPS,
        &[Steps(Fire, mistype_step)]).variants(20),
    kind("runner-step-mistyped", "one of the runner's four steps goes diagonally or too far", FOUR_STEPS,
        &[Steps(Runner, mistype_step)]).variants(20),
    kind("fire-moves-diagonally", "the fire also spreads diagonally",
        "It spreads to four neighbours, not eight.",
        &[Steps(Fire, |_, steps| steps.extend(DIAGONALS))]).hinders_runner(),
    kind("runner-never-moves", "the runner never leaves his first cell",
        "Check the test that lets him enter a cell, and the loop around it.",
        &[Steps(Runner, |_, steps| steps.clear())]).hinders_runner(),
    kind("never-escapes", "no escape is ever found",
        "Check that his first cell is queued, the test for an exit, and how the answer is kept.",
        &[Exit(|_, _, _| false)]).hinders_runner(),
];

const DIAGONALS: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

fn lose_step(form: Form, steps: &mut Vec<Offset>) {
    steps.retain(|&step| step != offset(form.side));
}

/// Each of the four steps can become a diagonal, or twice as long.
fn mistype_step(form: Form, steps: &mut Vec<Offset>) {
    let meant @ (down, right) = offset(Step::ALL[form.variant % 4]);
    steps.retain(|&step| step != meant);
    steps.push(DIAGONALS.get(form.variant / 4).copied().unwrap_or((2 * down, 2 * right)));
}

fn depth_first(form: Form) -> Order {
    [Order::Stack, Order::Recursion][form.variant]
}

/// Infinity is one of four numbers near `about`. In the later variants true times may exceed it.
fn capped(about: u32, form: Form, time: u32) -> u32 {
    let infinity = [about, about - 1, about - 2, about + 1][form.variant % 4];
    if form.variant < 4 || time == NEVER { time.min(infinity) } else { time }
}

fn is_beside_fire(grid: &GridView, place: Position) -> bool {
    Step::ALL
        .into_iter()
        .filter_map(|step| grid.neighbour(place, step))
        .any(|it| grid.cell(it) == Cell::Fire)
}

/// The same cells in the same order, read into rows of the wrong length.
fn with_sides_swapped(grid: GridView) -> Grid {
    let runner = grid.runner().row * grid.cols() + grid.runner().col;
    let mut swapped = Grid::new(
        grid.cols(),
        grid.rows(),
        Position::new(runner / grid.rows(), runner % grid.rows()),
    );
    for (from, to) in grid.places().zip(swapped.view().places()) {
        swapped.set(to, grid.cell(from));
    }
    swapped
}

/// A sweep in reading order meets a cell lit to the right or below in the same minute, so those
/// steps cost nothing.
fn sweep_in_place(grid: GridView, fires: &[Position]) -> Times {
    let mut burns = flood(grid, fires.iter().copied(), |_, _| false);
    let mut has_spread = Times::never(grid);
    let mut queue: VecDeque<_> = fires.iter().map(|&place| (place, 1)).collect();
    while let Some((place, sweep)) = queue.pop_front() {
        if std::mem::replace(&mut has_spread[place], sweep) != NEVER {
            continue;
        }
        for step in Step::ALL {
            let Some(next) = grid.neighbour(place, step).filter(|&it| grid.cell(it) != Cell::Wall)
            else {
                continue;
            };
            burns[next] = burns[next].min(sweep);
            match step {
                Step::Right | Step::Down => queue.push_front((next, sweep)),
                Step::Left | Step::Up => queue.push_back((next, sweep + 1)),
            }
        }
    }
    burns
}
