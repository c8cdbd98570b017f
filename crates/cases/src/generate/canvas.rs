//! The strokes that shapes are drawn with. Each copes with a grid of any size, even 1 x 1.

use std::ops::RangeInclusive;

use firemaze_core::{Cell, Grid, GridView, Position};

use super::{Generator, dice::Dice};

pub(super) struct Canvas<'a> {
    pub rows: usize,
    pub cols: usize,
    pub dice: &'a mut Dice,
    settings: &'a Generator,
    grid: Grid,
}

impl<'a> Canvas<'a> {
    /// An empty floor with the runner in its middle half.
    pub fn new(rows: usize, cols: usize, dice: &'a mut Dice, settings: &'a Generator) -> Self {
        let mut middle = |len: usize| {
            let margin = if len < 3 { 0 } else { (len / 4).max(1) };
            dice.within(margin..=len - 1 - margin)
        };
        let grid = Grid::new(rows, cols, Position::new(middle(rows), middle(cols)));
        Self { rows, cols, dice, settings, grid }
    }

    pub fn into_grid(self) -> Grid {
        self.grid
    }

    pub fn view(&self) -> GridView<'_> {
        self.grid.view()
    }

    pub fn set(&mut self, place: Position, cell: Cell) {
        if place.row < self.rows && place.col < self.cols {
            self.grid.set(place, cell);
        }
    }

    pub fn anywhere(&mut self) -> Position {
        Position::new(self.dice.below(self.rows), self.dice.below(self.cols))
    }

    /// Walls up everything but `runner`.
    pub fn solid_around(&mut self, runner: Position) {
        self.set(runner, Cell::Runner);
        for place in self.view().places() {
            self.grid.set(place, Cell::Wall);
        }
    }

    pub fn scatter_walls(&mut self, percent: RangeInclusive<usize>) {
        let usual = self.dice.within(percent) as f64 / 100.0;
        let density = self.settings.wall_density.unwrap_or(usual);
        if density > 0.0 {
            for place in self.view().places() {
                if self.dice.chance(density) {
                    self.grid.set(place, Cell::Wall);
                }
            }
        }
    }

    pub fn has_fire_density(&self) -> bool {
        self.settings.fire_density.is_some()
    }

    /// Lights floor cells: a number in `usual`, unless a density is set.
    pub fn scatter_fires(&mut self, usual: RangeInclusive<usize>) {
        if let Some(density) = self.settings.fire_density {
            for place in self.view().places() {
                if self.dice.chance(density) && self.view().cell(place) == Cell::Floor {
                    self.grid.set(place, Cell::Fire);
                }
            }
            return;
        }
        let wanted = self.dice.within(usual);
        let mut lit = 0;
        for _ in 0..4 * wanted {
            let place = self.anywhere();
            if lit < wanted && self.view().cell(place) == Cell::Floor {
                self.grid.set(place, Cell::Fire);
                lit += 1;
            }
        }
    }

    /// Walls up each border cell with the given probability.
    pub fn fence(&mut self, probability: f64) {
        for row in 0..self.rows {
            let is_edge = row == 0 || row == self.rows - 1;
            for col in (0..self.cols).step_by(if is_edge { 1 } else { (self.cols - 1).max(1) }) {
                if self.dice.chance(probability) {
                    self.grid.set(Position::new(row, col), Cell::Wall);
                }
            }
        }
    }

    /// Leaves the border open, or walls up most of it so that races run longer.
    pub fn maybe_fence(&mut self) {
        let probability = self.dice.one_of([0.0, 0.0, 0.7, 0.9]);
        self.fence(probability);
    }
}
