//! Tries many mistakes on one case, and runs as few searches as it can.
//!
//! Most mistakes can move the answer only one way, which often proves that they do not show:
//!
//! ```text
//! the mistake          it cannot show if
//! weakens the fire     the answer is the same with no fire at all
//! hinders the runner   there is no escape, or one right route still works
//! any                  there is no escape, and the nearest fires still trap him
//! ```

use std::cell::OnceCell;

use firemaze_core::{Cell, Format, GridView, Position, Solver};

use super::{Imitator, kind::Effect, maze::Maze};
use crate::{answers_agree, test_case::in_time};

/// With this many, the runner is usually trapped near his start.
const MANY_FIRES: usize = 100;

/// One case to try mistakes on. It is much faster than [`Imitator::answer`] on large cases.
#[derive(Debug)]
pub struct Trial<'g> {
    format: Format,
    maze: Maze<'g>,
    deadline: Option<u64>,
    true_time: Option<u32>,
    time_with_no_fire: OnceCell<Option<u32>>,
    route: OnceCell<Vec<Position>>,
}

impl<'g> Trial<'g> {
    /// `true_time` is the right escape time, even if it misses the deadline.
    pub fn new(
        format: Format,
        grid: GridView<'g>,
        deadline: Option<u64>,
        true_time: Option<u32>,
    ) -> Self {
        let (time_with_no_fire, route) = Default::default();
        Self { format, maze: Maze::new(grid), deadline, true_time, time_with_no_fire, route }
    }

    /// Whether `imitator` gives a wrong answer, if this is the next case of its file.
    pub fn catches(&self, imitator: &mut Imitator) -> bool {
        let Self { format, ref maze, deadline, true_time, .. } = *self;
        let cannot_show = match imitator.effect() {
            _ if !imitator.may_show_on(maze.grid, true_time) => true,
            Effect::WeakensFire if self.time_with_no_fire() == true_time => true,
            Effect::HindersRunner => {
                true_time.is_none() || imitator.model.time_along(maze, self.route()) == true_time
            }
            _ => {
                true_time.is_none()
                    && maze.fires().len() >= MANY_FIRES
                    && imitator.model.is_trapped_by_near_fires(maze)
            }
        };
        let right = in_time(true_time, deadline);
        !cannot_show && !answers_agree(format, imitator.answer_on(maze, deadline, true_time), right)
    }

    fn time_with_no_fire(&self) -> Option<u32> {
        *self.time_with_no_fire.get_or_init(|| {
            let mut grid = self.maze.grid.to_grid();
            for &fire in self.maze.fires() {
                grid.set(fire, Cell::Floor);
            }
            Solver::new().escape_time(&grid)
        })
    }

    fn route(&self) -> &[Position] {
        let grid = self.maze.grid;
        self.route.get_or_init(|| {
            grid.walk(Solver::new().route(grid).unwrap_or_default().iter().copied()).collect()
        })
    }
}
