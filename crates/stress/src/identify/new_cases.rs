//! Generates new cases to test a suspected mistake. About half are small edits of a failing case.

use firemaze_cases::{Generator, TestCase};
use firemaze_core::{Cell, Format, Grid, Position};

use crate::edit;

/// The same seed and failing cases always give the same cases.
pub struct NewCases {
    generator: Generator,
    failing: Vec<TestCase>,
    state: u64,
}

impl NewCases {
    pub fn new(format: Format, seed: u64, failing: Vec<TestCase>) -> Self {
        Self { generator: Generator::new(format, !seed), failing, state: seed }
    }

    pub fn case(&mut self) -> TestCase {
        let case = match self.below(4) {
            0 | 1 if !self.failing.is_empty() => {
                let index = self.below(self.failing.len());
                self.failing[index].clone()
            }
            2 => return self.with_many_walls(),
            _ => {
                let shortest = if self.below(6) == 0 { 1 } else { 3 };
                let sides = shortest..=shortest + 6;
                return self.generator.sized(sides.clone(), sides).case(self.state);
            }
        };
        let grid = (0..=self.below(3)).fold(case.grid.clone(), |grid, _| self.changed(grid));
        let (mut case, sooner) =
            (edit::with_grid(&case, grid, self.generator.format), self.below(2));
        case.deadline = case.deadline.map(|last| last.saturating_sub(sooner as u64).max(1));
        case
    }

    /// The top bits of a linear congruential generator, which is random enough for edits.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.state >> 32) * bound as u64) >> 32) as usize
    }

    /// Walls force the fire and the runner to take detours.
    fn with_many_walls(&mut self) -> TestCase {
        let [rows, cols] = [(); 2].map(|()| 4 + self.below(4));
        let runner = Position::new((rows - self.below(2)) / 2, (cols - self.below(2)) / 2);
        let mut grid = Grid::drawn(rows, cols, runner, |_| {
            if self.below(3) == 0 { Cell::Wall } else { Cell::Floor }
        });
        for _ in 0..=self.below(2) {
            grid.set(Position::new(self.below(rows), self.below(cols)), Cell::Fire);
        }
        TestCase::new(grid, self.generator.format.max_deadline())
    }

    fn changed(&mut self, mut grid: Grid) -> Grid {
        let (axis, at) = (self.below(2), edit::sides(&grid).map(|side| self.below(side)));
        let (line, place) = (at[axis], Position::new(at[0], at[1]));
        match self.below(12) {
            0..3 => return edit::symmetries(grid).swap_remove(self.below(8)),
            3 | 4 => return edit::along(&grid, axis, |it| it.insert(line, line)).unwrap_or(grid),
            5 => return edit::along(&grid, axis, |it| _ = it.remove(line)).unwrap_or(grid),
            6 => return edit::with_fires(&grid, self.below(2)),
            7 => grid.set(place, Cell::Runner),
            8 => grid.set(place, Cell::Fire),
            9 => grid.set(place, Cell::Wall),
            _ => grid.set(place, Cell::Floor),
        }
        grid
    }
}
