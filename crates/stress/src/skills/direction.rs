//! Finds a direction that all the failures of a skill share.
//!
//! ```text
//! # . #     # # #     # # #     # # #
//! # J #     # J .     # J #     . J #     Only the first fails: the exit is on the top edge.
//! # # #     # # #     # . #     # # #
//! ```

use std::rc::Rc;

use firemaze_cases::{TestCase, reference};
use firemaze_core::{Cell, GridView, Step};

use crate::{edit, tester::LogEntry};

#[derive(Clone, Copy)]
pub struct Direction {
    pub feature: Feature,
    /// The step that leads off the edge in question, or that the fire takes.
    pub side: Step,
    /// A second edge. One wrong comparison, such as `row == rows`, often loses two edges at once.
    pub other_side: Option<Step>,
}

#[derive(Clone, Copy)]
pub enum Feature {
    FireOnEdge,
    Exit,
    /// The fire's first step.
    FireGoes,
}

impl Direction {
    /// A direction that all the failures have, and most passes lack. A pair of edges would often
    /// fit by chance, so pairs are tried only for the straight corridor.
    pub fn find(
        failures: &[Rc<LogEntry>],
        passes: &[TestCase],
        is_straight_corridor: bool,
    ) -> Option<Self> {
        let features = [Feature::FireOnEdge, Feature::Exit, Feature::FireGoes];
        let of_sides =
            |feature, other_side| Step::ALL.map(|side| Self { feature, side, other_side });
        let singles = features.into_iter().flat_map(|feature| of_sides(feature, None));
        let pairs = Step::ALL.into_iter().flat_map(|side| of_sides(Feature::Exit, Some(side)));
        singles.chain(pairs.filter(|_| is_straight_corridor)).find(|direction| {
            failures.len() > 1
                && failures.iter().all(|it| direction.is_in(&it.file.cases[0]))
                && 3 * passes.iter().filter(|it| direction.is_in(it)).count() < passes.len()
        })
    }

    /// Whether `case` may fail for the same reason. The nearest exit is checked both with and
    /// without the fire, which may drive the runner to another one.
    pub fn may_affect(self, case: &TestCase) -> bool {
        let is_exit = matches!(self.feature, Feature::Exit);
        self.is_in(case) || is_exit && self.is_in_grid(case.grid.view())
    }

    fn is_in(self, case: &TestCase) -> bool {
        match self.feature {
            Feature::Exit => self.is_in_grid(edit::with_fires(&case.grid, 0).view()),
            _ => self.is_in_grid(case.grid.view()),
        }
    }

    fn is_in_grid(self, grid: GridView) -> bool {
        self.other_side.into_iter().chain([self.side]).any(|side| self.is_towards(side, grid))
    }

    fn is_towards(self, side: Step, grid: GridView) -> bool {
        let step = |place| grid.neighbour(place, side);
        match self.feature {
            Feature::FireOnEdge => grid.fires().any(|fire| step(fire).is_none()),
            Feature::FireGoes => {
                grid.fires().filter_map(step).any(|next| grid.cell(next) == Cell::Floor)
            }
            Feature::Exit => {
                let times = reference::runner_times(grid);
                let last_step = reference::escape_time(grid).map(|time| time - 1);
                grid.places().any(|place| step(place).is_none() && Some(times[place]) == last_step)
            }
        }
    }
}
