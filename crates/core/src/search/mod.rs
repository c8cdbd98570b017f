//! The solver, which passes a race between its searches.

mod blocks;
mod flat;
mod handover;
mod lanes;

#[cfg(test)]
mod tests;

use blocks::Board;
pub use flat::FireTimes;
use handover::Account;

use crate::{
    Answer, Case, Engine, Format, GridView, Join, Reader, SimdLevel, Step, join::IN_TURN,
    simd::with_simd,
};

/// How a search's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Escapes(u32),
    Trapped,
    /// The other search would do better.
    HandOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Search {
    Straight,
    Board,
    Blocks,
    Flat,
}

/// Solves grids. Keep one per thread: it reuses its buffers, so once it has seen its hardest grid
/// it allocates nothing, and a small grid costs no more after a large one.
#[derive(Debug)]
pub struct Solver {
    engine: Engine,
    simd: SimdLevel,
    join: Join,
    flat: flat::Flat,
    board: Box<Board>,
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
            board: Box::default(),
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

    /// Shares the work on giant grids through `join`.
    #[must_use]
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// The fewest minutes to get out, the step out included, or `None` if there is no way.
    #[inline]
    pub fn escape_time<'g>(&mut self, grid: impl Into<GridView<'g>>) -> Option<u32> {
        self.search(&grid.into())
    }

    fn search(&mut self, grid: &GridView) -> Option<u32> {
        let outcome = match self.engine {
            _ if grid.is_on_border(grid.runner()) => Outcome::Escapes(1),
            Engine::Auto => self.take_turns(grid, &mut Account::new(grid)).0,
            Engine::Flat => self.flat.start(grid, self.simd).race(grid, self.simd, None),
        };
        if let Outcome::Escapes(minutes) = outcome { Some(minutes) } else { None }
    }

    /// Follows the rule in [`handover`], and tells which search settled the race.
    fn take_turns(&mut self, grid: &GridView, account: &mut Account) -> (Outcome, Search) {
        // On a board, to look for a straight way costs more than it saves.
        if !Board::fits(grid)
            && let Some(minutes) = grid.straight_escape()
        {
            return (Outcome::Escapes(minutes), Search::Straight);
        }
        let Self { flat, board, blocks, simd, join, .. } = self;
        let settled = |outcome, search| (outcome != Outcome::HandOver).then_some((outcome, search));
        let mut bits = |account: &mut Account| match Board::fits(grid) {
            _ if account.is_overdrawn() => None,
            true => settled(board.race(grid, *simd, account), Search::Board),
            false => settled(blocks.race(grid, *simd, *join, account), Search::Blocks),
        };
        bits(account).unwrap_or_else(|| {
            let is_crowded = grid.is_crowded(*simd);
            if is_crowded && let Some(turn) = bits(account.renew()) {
                return turn;
            }
            let rival = Some(&*account).filter(|_| !is_crowded);
            settled(flat.start(grid, *simd).race(grid, *simd, rival), Search::Flat)
                .or_else(|| bits(account.renew()))
                .unwrap_or_else(|| (flat.race(grid, *simd, None), Search::Flat))
        })
    }

    /// Takes as many tiny, tidy cases from `reader` as it can at once, and returns the escape time
    /// of each if it meets its deadline. It may take none: call [`Reader::next_case`] in between.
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

    /// The answer to `case` as `format` asks for it: a time within the deadline, or a route.
    #[inline(always)]
    pub fn answer(&mut self, case: &Case<'_>, format: Format) -> Answer<'_> {
        if format.wants_route() {
            return self.route(case.grid).map_or(Answer::NoEscape, Answer::Route);
        }
        case.in_time(self.search(&case.grid)).into()
    }
}
