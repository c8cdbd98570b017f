//! The drawing operations that the shapes share. Each works on a grid of any size, even 1 x 1.

use std::ops::RangeInclusive;

use firemaze_core::{Cell, Grid, GridView, Position};

use super::{Generator, random::Random};

pub(super) struct Canvas<'a> {
    pub rows: usize,
    pub cols: usize,
    pub random: &'a mut Random,
    settings: &'a Generator,
    grid: Grid,
}

impl<'a> Canvas<'a> {
    /// An empty floor. The runner is in the middle half of its rows and of its columns.
    pub fn new(rows: usize, cols: usize, random: &'a mut Random, settings: &'a Generator) -> Self {
        let mut middle = |len: usize| {
            let margin = if len < 3 { 0 } else { (len / 4).max(1) };
            random.within(margin..=len - 1 - margin)
        };
        let grid = Grid::new(rows, cols, Position::new(middle(rows), middle(cols)));
        Self { rows, cols, random, settings, grid }
    }

    pub fn into_grid(self) -> Grid {
        self.grid
    }

    pub fn view(&self) -> GridView<'_> {
        self.grid.view()
    }

    /// Does nothing if `place` is outside the grid.
    pub fn set(&mut self, place: Position, cell: Cell) {
        if place.row < self.rows && place.col < self.cols {
            self.grid.set(place, cell);
        }
    }

    pub fn random_place(&mut self) -> Position {
        Position::new(self.random.below(self.rows), self.random.below(self.cols))
    }

    /// Moves the runner to `runner`, and makes every other cell a wall.
    pub fn fill_with_walls(&mut self, runner: Position) {
        self.set(runner, Cell::Runner);
        for place in self.view().places() {
            self.grid.set(place, Cell::Wall);
        }
    }

    pub fn scatter_walls(&mut self, percent: RangeInclusive<usize>) {
        let usual = self.random.within(percent) as f64 / 100.0;
        let density = self.settings.wall_density.unwrap_or(usual);
        if density > 0.0 {
            for place in self.view().places() {
                if self.random.chance(density) {
                    self.grid.set(place, Cell::Wall);
                }
            }
        }
    }

    pub fn has_fire_density(&self) -> bool {
        self.settings.fire_density.is_some()
    }

    /// Sets floor cells on fire. Tries for a number of fires in `usual`, unless a fire density is
    /// set.
    pub fn scatter_fires(&mut self, usual: RangeInclusive<usize>) {
        if let Some(density) = self.settings.fire_density {
            for place in self.view().places() {
                if self.random.chance(density) && self.view().cell(place) == Cell::Floor {
                    self.grid.set(place, Cell::Fire);
                }
            }
            return;
        }
        let wanted = self.random.within(usual);
        let mut placed = 0;
        for _ in 0..4 * wanted {
            let place = self.random_place();
            if placed < wanted && self.view().cell(place) == Cell::Floor {
                self.grid.set(place, Cell::Fire);
                placed += 1;
            }
        }
    }

    /// Makes each border cell a wall with the given probability.
    pub fn wall_border(&mut self, probability: f64) {
        for row in 0..self.rows {
            let is_edge = row == 0 || row == self.rows - 1;
            for col in (0..self.cols).step_by(if is_edge { 1 } else { (self.cols - 1).max(1) }) {
                if self.random.chance(probability) {
                    self.grid.set(Position::new(row, col), Cell::Wall);
                }
            }
        }
    }

    /// Leaves the border open, or makes most of it wall so that escapes take longer.
    pub fn maybe_wall_border(&mut self) {
        let probability = self.random.one_of([0.0, 0.0, 0.7, 0.9]);
        self.wall_border(probability);
    }
}
