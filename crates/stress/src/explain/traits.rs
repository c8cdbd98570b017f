//! What can be said of a case, in the user's terms. A new trait is one row.

use firemaze_cases::{Imitator, Mistake, TestCase, reference, reference::Times};
use firemaze_core::{Cell, Format, GridView, Position, Step};

use crate::{Answer, edit};

const NEVER: u32 = u32::MAX;

/// What the traits of one case are worked out from.
pub(super) struct Facts<'c> {
    grid: GridView<'c>,
    deadline: Option<u64>,
    time: Answer,
    time_with_no_fire: Answer,
    fire: Times,
    runner: Times,
}

impl<'c> Facts<'c> {
    pub fn new(case: &'c TestCase) -> Self {
        let grid = case.grid.view();
        Self {
            grid,
            deadline: case.deadline,
            time: reference::escape_time(grid),
            time_with_no_fire: reference::escape_time(edit::with_fires(&case.grid, 0).view()),
            fire: reference::fire_times(grid),
            runner: reference::runner_times(grid),
        }
    }

    fn is_on(&self, edge: Step, place: Position) -> bool {
        self.grid.neighbour(place, edge).is_none()
    }

    fn any_on(&self, edge: Step, is_so: impl Fn(Position) -> bool) -> bool {
        self.grid.places().any(|place| self.is_on(edge, place) && is_so(place))
    }

    fn nearest_exits(&self) -> impl Iterator<Item = Position> {
        let is_exit = |&it: &Position| {
            self.grid.is_on_border(it) && self.time.is_some_and(|time| self.runner[it] == time - 1)
        };
        self.grid.places().filter(is_exit)
    }

    fn fires(&self) -> usize {
        self.grid.fires().count()
    }

    /// Whether the answer would be another under the catalogued mistake of this name.
    fn hangs_on(&self, name: &str, way: Step) -> bool {
        let name = name.replace("{way}", WORDS[way as usize][1]);
        let mistake = Mistake::possible_in(Format::Uva).find(|it| it.name() == name);
        mistake.is_some_and(|it| Imitator::new(it).answer(self.grid, None, self.time) != self.time)
    }
}

const WORDS: [[&str; 2]; 4] =
    [["top", "up"], ["bottom", "down"], ["left", "left"], ["right", "right"]];

/// One with `{edge}` or `{way}` stands for four. Of two that fit equally, the earlier is told.
#[rustfmt::skip]
static TABLE: &[(&str, Holds)] = &[
    ("there is no fire", |it, _| it.fires() == 0),
    ("there is a fire", |it, _| it.fires() > 0),
    ("there are several fires", |it, _| it.fires() > 1),
    ("there are more than two fires", |it, _| it.fires() > 2),
    ("there is no escape", |it, _| it.time.is_none()),
    ("there is an escape", |it, _| it.time.is_some()),
    ("the grid is not square", |it, _| it.grid.rows() != it.grid.cols()),
    ("the grid is square", |it, _| it.grid.rows() == it.grid.cols()),
    ("there are more rows than columns", |it, _| it.grid.rows() > it.grid.cols()),
    ("there are more columns than rows", |it, _| it.grid.rows() < it.grid.cols()),
    ("the grid has a single row", |it, _| it.grid.rows() == 1),
    ("the grid has a single column", |it, _| it.grid.cols() == 1),
    ("the grid has a single row or column", |it, _| it.grid.rows().min(it.grid.cols()) == 1),
    ("the runner starts on the border", |it, _| it.time == Some(1)),
    ("the runner does not start on the border", |it, _| it.time != Some(1)),
    ("the runner starts on the {edge} edge", |it, edge| it.is_on(edge, it.grid.runner())),
    ("the runner starts in a corner", |it, _| Step::ALL.into_iter().filter(|&edge| it.is_on(edge, it.grid.runner())).count() > 1),
    ("the runner is walled in", |it, _| it.time_with_no_fire.is_none()),
    ("the fire cuts off every way out", |it, _| it.time.is_none() && it.time_with_no_fire.is_some()),
    ("the fire changes the answer", |it, _| it.time != it.time_with_no_fire),
    ("the exit is on the {edge} edge", |it, edge| it.time.is_some() && it.nearest_exits().all(|exit| it.is_on(edge, exit))),
    ("a nearest exit is on the {edge} edge", |it, edge| it.nearest_exits().any(|exit| it.is_on(edge, exit))),
    ("the runner can reach the {edge} edge", |it, edge| it.any_on(edge, |place| it.runner[place] != NEVER)),
    ("the runner can reach the line next to the {edge} edge", |it, edge| it.grid.places().any(|place| {
        it.runner[place] != NEVER && it.grid.neighbour(place, edge).is_some_and(|next| it.is_on(edge, next))
    })),
    ("a fire starts on the border", |it, _| it.grid.fires().any(|fire| it.grid.is_on_border(fire))),
    ("a fire starts on the {edge} edge", |it, edge| it.grid.fires().any(|fire| it.is_on(edge, fire))),
    ("a fire starts beside the runner", |it, _| it.fire[it.grid.runner()] == 1),
    ("the fire reaches the {edge} edge", |it, edge| it.any_on(edge, |place| it.fire[place] != NEVER)),
    ("the fire reaches the {edge} edge before the runner is out", |it, edge| it.any_on(edge, |place| it.fire[place] < it.time.unwrap_or(NEVER))),
    ("the fire can reach the runner's start", |it, _| it.fire[it.grid.runner()] != NEVER),
    ("the runner's cells never burn", |it, _| it.fire[it.grid.runner()] == NEVER),
    ("a tie with the fire decides the answer", |it, way| it.hangs_on("runner-wins-ties", way)),
    ("the fire is one minute behind at the exit", |it, way| it.hangs_on("burnt-while-leaving", way)),
    ("the route has to go {way}", |it, way| it.hangs_on("runner-never-moves-{way}", way)),
    ("the answer depends on the fire moving {way}", |it, way| it.hangs_on("fire-never-moves-{way}", way)),
    ("a wall holds the fire back", |it, way| it.hangs_on("fire-through-walls", way)),
    ("a wall is in the runner's way", |it, way| it.hangs_on("runner-through-walls", way)),
    ("the escape takes more than 2 minutes", |it, _| it.time > Some(2)),
    ("there is a wall", |it, _| it.grid.places().any(|place| it.grid.cell(place) == Cell::Wall)),
    ("the escape falls on the deadline", |it, _| it.deadline.is_some() && it.time.map(u64::from) == it.deadline),
    ("the escape misses the deadline", |it, _| it.deadline.is_some() && it.time.map(u64::from) > it.deadline),
];

type Holds = fn(&Facts, Step) -> bool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Trait {
    row: usize,
    side: Step,
}

impl Trait {
    pub fn all() -> impl Iterator<Item = Self> {
        let sides =
            |row: usize| Step::ALL.into_iter().take(if TABLE[row].0.contains('{') { 4 } else { 1 });
        (0..TABLE.len()).flat_map(move |row| sides(row).map(move |side| Self { row, side }))
    }

    pub fn holds(self, facts: &Facts) -> bool {
        TABLE[self.row].1(facts, self.side)
    }

    pub fn clause(self) -> String {
        let [edge, way] = WORDS[self.side as usize];
        TABLE[self.row].0.replace("{edge}", edge).replace("{way}", way)
    }

    /// The axis along which a mirror changes it, if it has a side.
    pub fn axis(self) -> Option<usize> {
        TABLE[self.row].0.contains('{').then_some(self.side as usize / 2)
    }
}
