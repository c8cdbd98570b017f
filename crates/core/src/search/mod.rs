//! The solver, and its choice of kernel for each grid.

mod checkerboard;
mod dash;
mod flat;
mod lanes;
mod pairs;
mod tiles;
mod tiny;
mod window;

#[cfg(test)]
mod tests;

pub use flat::FireTimes;

use crate::{
    Answer, Case, Format, GridView, Join, Reader, SimdLevel, Step, join::IN_TURN, simd::with_simd,
};

/// With fires in this many of a grid's 64 bands, one is likely to be near the runner, and a look at
/// his surroundings costs less than finding them all.
const CROWDED_BANDS: u32 = 16;

/// Which searches a [`Solver`] may use. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest for each grid.
    #[default]
    Auto,
    /// Only the flat-array breadth-first search.
    Flat,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Flat];

    /// The engine's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Flat => "flat",
        }
    }
}

/// What a kernel found out. One that does not suit the grid leaves it to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Escapes(u32),
    Trapped,
    Undecided,
}

impl Outcome {
    fn time(self) -> Option<u32> {
        if let Self::Escapes(minutes) = self { Some(minutes) } else { None }
    }
}

/// Solves grids. Keep one per thread: it reuses its buffers, so once it has seen its hardest grid
/// it allocates nothing, and a small grid costs no more after a large one.
#[derive(Debug)]
pub struct Solver {
    engine: Engine,
    simd: SimdLevel,
    join: Join,
    flat: flat::Flat,
    tiles: tiles::Tiles,
    pairs: pairs::Pairs,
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
            tiles: tiles::Tiles::default(),
            pairs: pairs::Pairs::default(),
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

    #[inline(always)]
    fn search(&mut self, grid: &GridView) -> Option<u32> {
        match self.engine {
            _ if grid.is_on_border(grid.runner()) => Some(1),
            Engine::Auto if tiny::fits(grid) => {
                with_simd!(self.simd, simd => tiny::escape_time(simd, grid))
            }
            Engine::Auto => self.search_by_size(grid),
            Engine::Flat => self.flat.escape_time(grid, self.simd),
        }
    }

    fn search_by_size(&mut self, grid: &GridView) -> Option<u32> {
        let (outcome, is_large) = if window::fits(grid) {
            (window::race(grid, self.simd), false)
        } else {
            (self.race_on_large(grid), true)
        };
        match outcome {
            Outcome::Undecided if is_large && pairs::fits(grid) => {
                with_simd!(self.simd, simd => self.pairs.escape_time(simd, grid))
            }
            Outcome::Undecided => self.flat.escape_time(grid, self.simd),
            _ => outcome.time(),
        }
    }

    fn race_on_large(&mut self, grid: &GridView) -> Outcome {
        let is_thin = grid.rows.min(grid.cols) < tiles::MIN_SIDE;
        if is_thin || grid.fire_bands.count_ones() >= CROWDED_BANDS {
            match window::race_near_runner(grid, self.simd) {
                Outcome::Undecided if is_thin => {
                    return self.flat.race_while_narrow(grid, self.simd);
                }
                Outcome::Undecided => {}
                outcome => return outcome,
            }
        }
        if let Some(minutes) = dash::escape_time(grid) {
            return Outcome::Escapes(minutes);
        }
        match self.tiles.race(grid, self.simd, self.join, tiles::starting_credit(grid)) {
            Outcome::Undecided if self.tiles.has_lone_runner() => {
                self.flat.race_while_narrow(grid, self.simd)
            }
            outcome => outcome,
        }
    }

    /// Takes as many tiny, tidy cases from `reader` as it can at once, and returns the escape time
    /// of each if it meets its deadline. It may take none: call [`Reader::next_case`] in between.
    #[inline]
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
