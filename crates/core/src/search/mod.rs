//! The solver, which picks a search for each grid.
//!
//! [`flat`] is a BFS with a queue, and [`blocks`] is a BFS on bitsets. [`handover`] chooses between
//! those two. [`lanes`] solves many tiny cases at once.

mod blocks;
mod flat;
mod handover;
mod lanes;

#[cfg(test)]
mod tests;

use blocks::Small;
pub use flat::FireTimes;
use handover::Budget;

use crate::{
    Answer, Case, Engine, Format, GridView, Join, Reader, SimdLevel, Step, join::IN_TURN,
    simd::with_simd,
};

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Escapes(u32),
    Trapped,
    /// The search gave up, because the other one would be faster.
    HandOver,
}

/// Which search found the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Search {
    Straight,
    Small,
    Blocks,
    Flat,
}

/// Solves grids. Keep one per thread, because it reuses its buffers.
///
/// Once a solver has seen its hardest grid, it allocates nothing more. A small grid is no slower to
/// solve after a large one.
#[derive(Debug)]
pub struct Solver {
    engine: Engine,
    simd: SimdLevel,
    join: Join,
    flat: flat::Flat,
    small: Box<Small>,
    blocks: blocks::Blocks,
    lanes: Box<lanes::Lanes>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver with the fastest settings for this CPU.
    pub fn new() -> Self {
        Self {
            engine: Engine::Auto,
            simd: SimdLevel::best(),
            join: IN_TURN,
            flat: flat::Flat::default(),
            small: Box::default(),
            blocks: blocks::Blocks::default(),
            lanes: Box::default(),
        }
    }

    /// Uses `engine`.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses `simd` in place of the fastest level.
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Uses `join` to share the work on a giant grid between threads.
    #[must_use]
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// The fewest minutes to escape, including the step out of the grid, or `None` if there is no
    /// escape.
    #[inline]
    pub fn escape_time<'g>(&mut self, grid: impl Into<GridView<'g>>) -> Option<u32> {
        self.search(&grid.into())
    }

    fn search(&mut self, grid: &GridView) -> Option<u32> {
        let outcome = match self.engine {
            _ if grid.is_on_border(grid.runner()) => Outcome::Escapes(1),
            Engine::Auto => self.search_auto(grid, &mut Budget::new(grid)).0,
            Engine::Flat => self.flat.start(grid, self.simd).search(grid, self.simd, None),
        };
        if let Outcome::Escapes(minutes) = outcome { Some(minutes) } else { None }
    }

    /// Runs the searches by the rule in [`handover`], and tells which one found the answer.
    fn search_auto(&mut self, grid: &GridView, budget: &mut Budget) -> (Outcome, Search) {
        // On a small grid, looking for a straight escape costs more than it saves.
        if !Small::fits(grid)
            && let Some(minutes) = grid.straight_escape()
        {
            return (Outcome::Escapes(minutes), Search::Straight);
        }
        let Self { flat, small, blocks, simd, join, .. } = self;
        let finished =
            |outcome, search| (outcome != Outcome::HandOver).then_some((outcome, search));
        let mut try_bitsets = |budget: &mut Budget| match Small::fits(grid) {
            _ if budget.is_used_up() => None,
            true => finished(small.search(grid, *simd, budget), Search::Small),
            false => finished(blocks.search(grid, *simd, *join, budget), Search::Blocks),
        };
        try_bitsets(budget).unwrap_or_else(|| {
            let has_many_fires = grid.has_many_fires(*simd);
            if has_many_fires && let Some(result) = try_bitsets(budget.grant_retry()) {
                return result;
            }
            let retry_budget = Some(&*budget).filter(|_| !has_many_fires);
            finished(flat.start(grid, *simd).search(grid, *simd, retry_budget), Search::Flat)
                .or_else(|| try_bitsets(budget.grant_retry()))
                .unwrap_or_else(|| (flat.search(grid, *simd, None), Search::Flat))
        })
    }

    /// Solves a run of consecutive tiny, clean cases from `reader` at once. Returns the escape time
    /// of each, or `None` where there is no escape by the deadline.
    ///
    /// The run may be empty, so call [`Reader::next_case`] between two calls.
    pub fn answer_run(&mut self, reader: &mut Reader<'_>) -> &[Option<u32>] {
        if self.engine == Engine::Flat {
            return &[];
        }
        with_simd!(self.simd, simd => self.lanes.answer_run(simd, reader))
    }

    /// The moves of a fastest escape, up to a border cell. Every engine gives the same route.
    pub fn route<'g>(&mut self, grid: impl Into<GridView<'g>>) -> Option<&[Step]> {
        self.flat.route(&grid.into(), self.simd)
    }

    /// When the fire reaches each cell.
    pub fn fire_times<'g>(&mut self, grid: impl Into<GridView<'g>>) -> FireTimes<'_> {
        self.flat.fire_times(&grid.into(), self.simd)
    }

    /// As [`Self::fire_times`], but only what the runner can meet in his first `minutes`.
    ///
    /// A cell's time is exact if it is at most `minutes`, and the cell is at most that many steps
    /// from the runner, ignoring walls. Any other cell may get a later time or `None`.
    pub fn early_fire_times<'g>(
        &mut self,
        grid: impl Into<GridView<'g>>,
        minutes: u32,
    ) -> FireTimes<'_> {
        self.flat.early_fire_times(&grid.into(), self.simd, minutes)
    }

    /// The answer to `case` as `format` asks for it: a time within the deadline, or a route.
    #[inline(always)]
    pub fn answer(&mut self, case: &Case<'_>, format: Format) -> Answer<'_> {
        if format.wants_route() {
            return self.route(case.grid).map_or(Answer::NoEscape, Answer::Route);
        }
        case.in_time(self.search(&case.grid)).into()
    }
}
