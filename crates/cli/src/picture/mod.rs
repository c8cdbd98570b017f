//! A case as people see it.

pub mod svg;
pub mod terminal;

use std::collections::HashMap;

use firemaze_cases::reference::{Times, runner_times};
use firemaze_core::{Cell, FireTimes, Format, GridView, Position, Solver, Step};

use crate::messages::count;

/// What is to be seen of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Wall,
    Fire,
    Runner,
    /// On the route, which goes on with this step, or out of the maze.
    Route(Option<Step>),
    /// Where a claimed route goes wrong.
    BadStep,
    Floor,
}

pub struct Scene<'a> {
    grid: GridView<'a>,
    format: Format,
    deadline: Option<u64>,
    /// `None` draws the start, with the whole route.
    minute: Option<u32>,
    fire: FireTimes<'a>,
    /// The runner's place at each minute. Empty if he cannot get out.
    route: Vec<Position>,
    steps: HashMap<Position, Option<Step>>,
    is_walled_in: bool,
    /// Whether our rule is the one that counts, so that routes and times may be told.
    has_answer: bool,
    runner_times: Option<Times>,
    bad_step: Option<Position>,
}

impl<'a> Scene<'a> {
    pub fn new(
        grid: GridView<'a>,
        deadline: Option<u64>,
        format: Format,
        minute: Option<u32>,
        solver: &'a mut Solver,
    ) -> Self {
        let (mut route, mut steps) = (Vec::new(), HashMap::new());
        if let Some(moves) = solver.route(grid) {
            let mut place = grid.runner();
            for step in moves.iter().copied().map(Some).chain([None]) {
                if minute.is_none_or(|minute| route.len() < minute as usize) {
                    steps.insert(place, step);
                }
                route.push(place);
                place = step.and_then(|step| grid.neighbour(place, step)).unwrap_or(place);
            }
        }
        let is_walled_in = route.is_empty() && {
            let mut unlit = grid.to_grid();
            grid.fires().for_each(|fire| unlit.set(fire, Cell::Floor));
            solver.escape_time(&unlit).is_none()
        };
        Self {
            grid,
            format,
            deadline,
            minute,
            fire: solver.fire_times(grid),
            route,
            steps,
            is_walled_in,
            has_answer: true,
            runner_times: None,
            bad_step: None,
        }
    }

    pub fn without_answer(self) -> Self {
        Self { has_answer: false, route: Vec::new(), steps: HashMap::new(), ..self }
    }

    /// Adds the runner's times. A `bad_route` is drawn in place of the right one.
    pub fn with_runner(mut self, bad_route: &[Position]) -> Self {
        if !bad_route.is_empty() {
            let step = |way: &[Position]| {
                Step::ALL.into_iter().find(|&it| self.grid.neighbour(way[0], it) == Some(way[1]))
            };
            self.steps = bad_route.windows(2).map(|way| (way[0], step(way))).collect();
        }
        Self {
            runner_times: Some(runner_times(self.grid)),
            bad_step: bad_route.last().copied(),
            ..self
        }
    }

    /// The size, and how the race ends.
    pub fn caption(&self) -> String {
        let size = format!("{} x {}", self.grid.rows(), self.grid.cols());
        if !self.has_answer {
            return size;
        }
        let time = self.route.len() as u64;
        let outcome = match self.deadline {
            _ if self.is_walled_in => "no escape: the runner is walled in".to_owned(),
            _ if time == 0 => "no escape: the fire cuts off every way out".to_owned(),
            Some(deadline) if time > deadline => {
                format!(
                    "no escape: the way out takes {}, past the deadline of {deadline}",
                    count(time, "minute")
                )
            }
            _ => format!("the runner is out in {}", count(time, "minute")),
        };
        let moment =
            self.minute.map(|minute| format!(" (shown at minute {minute})")).unwrap_or_default();
        format!("{size}, {outcome}{moment}")
    }

    /// `None` once he is out.
    fn runner(&self) -> Option<Position> {
        if self.route.is_empty() {
            return Some(self.grid.runner());
        }
        self.route.get(self.minute.unwrap_or(0) as usize).copied()
    }

    fn is_burning(&self, place: Position) -> bool {
        self.fire.at(place).is_some_and(|time| time <= self.minute.unwrap_or(0))
    }

    fn look(&self, place: Position) -> Look {
        match self.steps.get(&place) {
            _ if self.bad_step == Some(place) => Look::BadStep,
            _ if self.grid.cell(place) == Cell::Wall => Look::Wall,
            _ if self.is_burning(place) => Look::Fire,
            _ if self.runner() == Some(place) => Look::Runner,
            Some(&step) => Look::Route(step),
            None => Look::Floor,
        }
    }
}
