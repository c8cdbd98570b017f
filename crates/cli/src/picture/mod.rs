//! A case as people see it.

pub mod svg;
pub mod terminal;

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
    /// `None` if he cannot get out.
    route: Option<Vec<Step>>,
    /// Where he is at that minute. `None` once he is out.
    runner: Option<Position>,
    /// The way that is drawn, cell by cell.
    trail: Vec<Option<Look>>,
    is_walled_in: bool,
    /// Whether our rule is the one that counts, so that routes and times may be told.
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
            let mut unlit = grid.to_grid();
            grid.fires().for_each(|fire| unlit.set(fire, Cell::Floor));
            solver.escape_time(&unlit).is_none()
        };
        let fire = solver.fire_times(grid);
        let (runner, trail) = (Some(grid.runner()), Vec::new());
        let mut scene = Self {
            grid,
            format,
            deadline,
            minute,
            fire,
            route,
            runner,
            trail,
            is_walled_in,
            has_answer: true,
            runner_times: None,
            has_bad_step: false,
        };
        if scene.route.is_some() {
            let walked = scene.way().take(minute.map_or(usize::MAX, |it| it as usize));
            let runner = scene.way().nth(minute.unwrap_or(0) as usize).map(|(place, _)| place);
            (scene.trail, scene.runner) =
                (scene.trail_of(walked.map(|(place, step)| (place, Look::Route(step)))), runner);
        }
        scene
    }

    pub fn without_answer(self) -> Self {
        Self { has_answer: false, route: None, trail: Vec::new(), ..self }
    }

    /// Adds the runner's times. A `bad_route` is drawn in place of the right one.
    pub fn with_runner(mut self, bad_route: &[Position]) -> Self {
        if let Some(&end) = bad_route.last() {
            let step = |way: &[Position]| {
                Step::ALL.into_iter().find(|&it| self.grid.neighbour(way[0], it) == Some(way[1]))
            };
            let steps = bad_route.windows(2).map(|way| (way[0], Look::Route(step(way))));
            (self.trail, self.has_bad_step) =
                (self.trail_of(steps.chain([(end, Look::BadStep)])), true);
        }
        Self { runner_times: Some(runner_times(self.grid)), ..self }
    }

    fn trail_of(&self, looks: impl Iterator<Item = (Position, Look)>) -> Vec<Option<Look>> {
        let mut trail = vec![None; self.grid.rows() * self.grid.cols()];
        looks
            .for_each(|(place, look)| trail[place.row * self.grid.cols() + place.col] = Some(look));
        trail
    }

    /// The runner's place at each minute, and his step from it. Empty if he cannot get out.
    fn way(&self) -> impl Iterator<Item = (Position, Option<Step>)> {
        let steps =
            self.route.iter().flat_map(|steps| steps.iter().copied().map(Some).chain([None]));
        steps.scan(self.grid.runner(), |place, step| {
            let next = step.and_then(|step| self.grid.neighbour(*place, step)).unwrap_or(*place);
            Some((std::mem::replace(place, next), step))
        })
    }

    /// The size, and how the race ends.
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

    fn look(&self, place: Position) -> Look {
        match self.trail.get(place.row * self.grid.cols() + place.col).copied().flatten() {
            Some(Look::BadStep) => Look::BadStep,
            _ if self.grid.cell(place) == Cell::Wall => Look::Wall,
            _ if self.is_burning(place) => Look::Fire,
            _ if self.runner == Some(place) => Look::Runner,
            look => look.unwrap_or(Look::Floor),
        }
    }
}
