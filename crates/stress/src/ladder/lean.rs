//! Failures that all lie in one direction.
//!
//! ```text
//! # . #     # # #     # # #     # # #
//! # J #     # J .     # J #     . J #     Only the first fails: the exit is on the top edge.
//! # # #     # # #     # . #     # # #
//! ```

use std::rc::Rc;

use firemaze_cases::{TestCase, reference};
use firemaze_core::{Cell, Step};

use crate::{edit, lab::Entry};

#[derive(Clone, Copy)]
pub struct Lean {
    pub feature: Feature,
    /// The step that leads off the edge in question, or that the fire takes.
    pub side: Step,
    /// One wrong test, as for `row == rows`, often loses two edges at once.
    pub other_side: Option<Step>,
}

#[derive(Clone, Copy)]
pub enum Feature {
    FireOnEdge,
    Exit,
    /// The fire's first step.
    FireGoes,
}

impl Lean {
    /// What all the failures have, and the passes mostly lack. Two edges would often fit by
    /// chance, so they count only if the skill `is_bare`, with nothing in it but the way out.
    pub fn find(failures: &[Rc<Entry>], passes: &[TestCase], is_bare: bool) -> Option<Self> {
        let features = [Feature::FireOnEdge, Feature::Exit, Feature::FireGoes];
        let of_sides =
            |feature, other_side| Step::ALL.map(|side| Self { feature, side, other_side });
        let singles = features.into_iter().flat_map(|feature| of_sides(feature, None));
        let pairs = Step::ALL.into_iter().flat_map(|side| of_sides(Feature::Exit, Some(side)));
        singles.chain(pairs.filter(|_| is_bare)).find(|lean| {
            failures.len() > 1
                && failures.iter().all(|it| lean.is_in(&it.file.cases[0]))
                && 3 * passes.iter().filter(|it| lean.is_in(it)).count() < passes.len()
        })
    }

    pub fn is_in(self, case: &TestCase) -> bool {
        self.is_towards(self.side, case)
            || self.other_side.is_some_and(|it| self.is_towards(it, case))
    }

    fn is_towards(self, side: Step, case: &TestCase) -> bool {
        let grid = case.grid.view();
        let step = |place| grid.neighbour(place, side);
        match self.feature {
            Feature::FireOnEdge => grid.fires().any(|fire| step(fire).is_none()),
            Feature::FireGoes => {
                grid.fires().filter_map(step).any(|next| grid.cell(next) == Cell::Floor)
            }
            Feature::Exit => {
                let cold = edit::with_fires(&case.grid, 0);
                let times = reference::runner_times(cold.view());
                let last_step = reference::escape_time(cold.view()).map(|time| time - 1);
                grid.places().any(|place| step(place).is_none() && Some(times[place]) == last_step)
            }
        }
    }
}
