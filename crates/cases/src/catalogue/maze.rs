//! A grid, and what all models that read it rightly can share. Each part is made when first needed.

use std::cell::OnceCell;

use firemaze_core::{GridView, Position};

use super::{
    model::Model,
    search::{Marks, walls},
};
use crate::reference::{NEVER, Times};

#[derive(Debug)]
pub(super) struct Maze<'g> {
    pub grid: GridView<'g>,
    walls: OnceCell<Marks>,
    fires: OnceCell<Vec<Position>>,
    true_fire: OnceCell<Times>,
}

impl<'g> Maze<'g> {
    pub fn new(grid: GridView<'g>) -> Self {
        Self { grid, walls: OnceCell::new(), fires: OnceCell::new(), true_fire: OnceCell::new() }
    }

    pub fn fires(&self) -> &[Position] {
        self.fires.get_or_init(|| self.grid.fires().collect())
    }

    pub fn fresh_marks(&self) -> Marks {
        self.walls.get_or_init(|| walls(self.grid)).clone()
    }

    pub fn true_fire(&self) -> &Times {
        self.true_fire.get_or_init(|| Model::default().fire_times(self, NEVER))
    }

    /// Whether `times` are the right ones. False if those have not been needed yet.
    pub fn is_known_true_fire(&self, times: &Times) -> bool {
        self.true_fire.get() == Some(times)
    }
}
