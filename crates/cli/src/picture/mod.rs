//! Pictures of a case, in the terminal or as SVG. Both draw a [`Scene`].

pub mod svg;
pub mod terminal;

use firemaze_cases::reference::{Times, runner_times};
use firemaze_core::{Cell, FireTimes, Format, GridView, Position, Solver, Step};

use crate::messages::count;

/// What a cell is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Wall,
    Fire,
    Runner,
    /// A cell of the route, with the next step. `None` is the step out of the maze.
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
    /// `None` if the runner cannot escape.
    route: Option<Vec<Step>>,
    /// Where the runner is at `minute`. `None` once he has escaped.
    runner: Option<Position>,
    /// For each cell, its part of the drawn route. Empty if no route is drawn.
    route_cells: Vec<Option<Mark>>,
    is_walled_in: bool,
    /// False if another program decides the right answer. Our route and times are then not shown.
    has_answer: bool,
    runner_times: Option<Times>,
    has_bad_step: bool,
}

impl<'a> Scene<'a> {
    pub fn new(
        grid: GridView<'a>,
        deadline: Option<u64>,
        format: Format,
        minute: Option<u32>,
        solver: &'a mut Solver,
    ) -> Self {
        let route = solver.route(grid).map(<[Step]>::to_vec);
        let is_walled_in = route.is_none() && {
            let mut without_fire = grid.to_grid();
            grid.fires().for_each(|fire| without_fire.set(fire, Cell::Floor));
            solver.escape_time(&without_fire).is_none()
        };
        let fire = solver.fire_times(grid);
        let (runner, route_cells) = (Some(grid.runner()), Vec::new());
        let mut scene = Self {
            grid,
            format,
            deadline,
            minute,
            fire,
            route,
            runner,
            route_cells,
            is_walled_in,
            has_answer: true,
            runner_times: None,
            has_bad_step: false,
        };
        if scene.route.is_some() {
            let walked = scene.path().take(minute.map_or(usize::MAX, |it| it as usize));
            let runner = scene.path().nth(minute.unwrap_or(0) as usize).map(|(place, _)| place);
            (scene.route_cells, scene.runner) = (
                scene.route_cells_of(walked.map(|(place, step)| (place, Mark::Route(step)))),
                runner,
            );
        }
        scene
    }

    pub fn without_answer(self) -> Self {
        Self { has_answer: false, route: None, route_cells: Vec::new(), ..self }
    }

    /// Adds the runner's times. A `bad_route` is drawn in place of the right one.
    pub fn with_runner(mut self, bad_route: &[Position]) -> Self {
        if let Some(&end) = bad_route.last() {
            let step = |pair: &[Position]| {
                Step::ALL.into_iter().find(|&it| self.grid.neighbour(pair[0], it) == Some(pair[1]))
            };
            let steps = bad_route.windows(2).map(|pair| (pair[0], Mark::Route(step(pair))));
            (self.route_cells, self.has_bad_step) =
                (self.route_cells_of(steps.chain([(end, Mark::BadStep)])), true);
        }
        Self { runner_times: Some(runner_times(self.grid)), ..self }
    }

    fn route_cells_of(&self, marks: impl Iterator<Item = (Position, Mark)>) -> Vec<Option<Mark>> {
        let mut route_cells = vec![None; self.grid.rows() * self.grid.cols()];
        for (place, mark) in marks {
            route_cells[place.row * self.grid.cols() + place.col] = Some(mark);
        }
        route_cells
    }

    /// The runner's position at each minute, and his next step. Empty if he cannot escape.
    fn path(&self) -> impl Iterator<Item = (Position, Option<Step>)> {
        self.route.iter().flat_map(|steps| {
            let steps = steps.iter().copied();
            self.grid.walk(steps.clone()).zip(steps.map(Some).chain([None]))
        })
    }

    /// The grid's size, and whether the runner escapes.
    pub fn caption(&self) -> String {
        let size = format!("{} x {}", self.grid.rows(), self.grid.cols());
        if !self.has_answer {
            return size;
        }
        let time = self.route.as_ref().map_or(0, |steps| steps.len() as u64 + 1);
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

    fn is_burning(&self, place: Position) -> bool {
        self.fire.at(place).is_some_and(|time| time <= self.minute.unwrap_or(0))
    }

    fn mark(&self, place: Position) -> Mark {
        match self.route_cells.get(place.row * self.grid.cols() + place.col).copied().flatten() {
            Some(Mark::BadStep) => Mark::BadStep,
            _ if self.grid.cell(place) == Cell::Wall => Mark::Wall,
            _ if self.is_burning(place) => Mark::Fire,
            _ if self.runner == Some(place) => Mark::Runner,
            mark => mark.unwrap_or(Mark::Floor),
        }
    }
}
