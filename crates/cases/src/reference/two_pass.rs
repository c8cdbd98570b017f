//! The textbook solution. One BFS finds when the fire reaches each cell. A second BFS lets the
//! runner enter only the cells that he reaches before the fire.
//!
//! ```text
//! grid         fire         runner
//! # J F #      # 1 0 #      # 0 . #
//! # . . #      # 2 1 #      # 1 . #
//! # . . #      # 3 2 #      # 2 . #      on the border at 2, out at 3
//! ```

use std::{
    collections::VecDeque,
    ops::{Index, IndexMut},
};

use firemaze_core::{Cell, GridView, Position, Step};

pub(crate) const NEVER: u32 = u32::MAX;

/// A minute for each cell: `u32::MAX` for never.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Times {
    cols: usize,
    pub(crate) minutes: Vec<u32>,
}

impl Times {
    pub(crate) fn never(grid: GridView) -> Self {
        Self { cols: grid.cols(), minutes: vec![NEVER; grid.rows() * grid.cols()] }
    }

    /// A shortest path from a source of the BFS to `end`: each step, and the cell that it leads to.
    pub(crate) fn path_to(&self, grid: GridView, mut end: Position) -> Vec<(Step, Position)> {
        let opposites = [Step::Down, Step::Up, Step::Right, Step::Left];
        let mut path = Vec::new();
        while let Some((step, previous)) =
            Step::ALL.into_iter().zip(opposites).find_map(|(step, back)| {
                let previous = grid.neighbour(end, back)?;
                (self[previous].checked_add(1) == Some(self[end])).then_some((step, previous))
            })
        {
            path.push((step, end));
            end = previous;
        }
        path.reverse();
        path
    }
}

impl Index<Position> for Times {
    type Output = u32;

    fn index(&self, place: Position) -> &u32 {
        &self.minutes[place.row * self.cols + place.col]
    }
}

impl IndexMut<Position> for Times {
    fn index_mut(&mut self, place: Position) -> &mut u32 {
        &mut self.minutes[place.row * self.cols + place.col]
    }
}

/// BFS from `sources`. `may_enter` says whether a cell may be entered at a given minute.
pub(crate) fn flood(
    grid: GridView,
    sources: impl IntoIterator<Item = Position>,
    may_enter: impl Fn(Position, u32) -> bool,
) -> Times {
    let mut times = Times::never(grid);
    let mut queue = VecDeque::with_capacity(64);
    for source in sources {
        times[source] = 0;
        queue.push_back(source);
    }
    while let Some(place) = queue.pop_front() {
        let minute = times[place] + 1;
        for step in Step::ALL {
            if let Some(next) = grid.neighbour(place, step)
                && times[next] == NEVER
                && may_enter(next, minute)
            {
                times[next] = minute;
                queue.push_back(next);
            }
        }
    }
    times
}

/// When the fire reaches each cell.
pub fn fire_times(grid: GridView<'_>) -> Times {
    let fires = grid.places().filter(|&place| grid.cell(place) == Cell::Fire);
    flood(grid, fires, |place, _| grid.cell(place) != Cell::Wall)
}

/// When the runner can first reach each cell, ahead of the fire.
pub fn runner_times(grid: GridView<'_>) -> Times {
    let fire = fire_times(grid);
    let is_safe = |place, minute| grid.cell(place) != Cell::Wall && minute < fire[place];
    flood(grid, [grid.runner()], is_safe)
}

fn nearest_exit(grid: GridView) -> Option<(Times, Position)> {
    let runner = runner_times(grid);
    let exits = grid.places().filter(|&place| grid.is_on_border(place) && runner[place] != NEVER);
    let exit = exits.min_by_key(|&place| runner[place])?;
    Some((runner, exit))
}

/// The escape time, by two plain breadth-first searches.
pub fn escape_time(grid: GridView<'_>) -> Option<u32> {
    nearest_exit(grid).map(|(runner, exit)| runner[exit] + 1)
}

/// The moves of a fastest escape, up to a border cell.
pub fn route(grid: GridView<'_>) -> Option<Vec<Step>> {
    let (runner, exit) = nearest_exit(grid)?;
    Some(runner.path_to(grid, exit).into_iter().map(|(step, _)| step).collect())
}
