//! Seeded random cases.

mod canvas;
mod random;
mod shapes;

use std::ops::RangeInclusive;

use canvas::Canvas;
use firemaze_core::{Format, MAX_CELLS};
use random::Random;
pub use shapes::Shape;

use crate::{TestCase, reference};

/// The longest side for a test: the judge's limit, or a cautious 200 if that limit is not
/// confirmed.
pub fn max_side(format: Format) -> usize {
    format.max_side().unwrap_or(200)
}

/// Generates cases. The same settings and index give the same case, on any machine and in any
/// release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generator {
    /// Decides whether cases get a deadline, and how long a side may be by default.
    pub format: Format,
    /// Different seeds give unrelated cases.
    pub seed: u64,
    /// The kind of maze.
    pub shape: Shape,
    /// The range of heights. With `None`, most cases are small.
    pub rows: Option<RangeInclusive<usize>>,
    /// The range of widths. With `None`, most cases are small.
    pub cols: Option<RangeInclusive<usize>>,
    /// The share of cells that are walls, in shapes that scatter them. Varies if `None`.
    pub wall_density: Option<f64>,
    /// The share of cells that get a fire, in shapes that scatter them. Varies if `None`.
    pub fire_density: Option<f64>,
}

impl Generator {
    /// A generator of [`Shape::Mix`], with the default sizes and densities.
    pub fn new(format: Format, seed: u64) -> Self {
        let shape = Shape::Mix;
        Self { format, seed, shape, rows: None, cols: None, wall_density: None, fire_density: None }
    }

    /// Case number `index`. Sides are clamped, so that the grid has from 1 to 2^30 cells.
    pub fn case(&self, index: u64) -> TestCase {
        self.shaped_case(index).1
    }

    /// The rows and columns of case number `index`, without the cost of making it.
    pub fn size(&self, index: u64) -> (usize, usize) {
        let (_, rows, cols) = self.shape_and_size(&mut Random::new(self.seed, index));
        (rows, cols)
    }

    /// The same settings, with other ranges for the height and the width.
    #[must_use]
    pub fn sized(&self, rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) -> Self {
        Self { rows: Some(rows), cols: Some(cols), ..self.clone() }
    }

    /// As [`Self::case`], but also returns the shape that [`Shape::Mix`] chose.
    pub fn shaped_case(&self, index: u64) -> (Shape, TestCase) {
        let mut random = Random::new(self.seed, index);
        let (shape, rows, cols) = self.shape_and_size(&mut random);
        let mut canvas = Canvas::new(rows, cols, &mut random, self);
        shape.draw(&mut canvas);
        let grid = canvas.into_grid();
        let deadline = self.format.max_deadline().map(|latest| {
            let any_deadline = random.within(1..=latest as usize) as u64;
            let time = reference::escape_time(grid.view()).map_or(any_deadline, u64::from);
            random.one_of([time - 1, time, time, time + 1, any_deadline, latest]).clamp(1, latest)
        });
        (shape, TestCase { grid, deadline })
    }

    fn shape_and_size(&self, random: &mut Random) -> (Shape, usize, usize) {
        let shape = self.shape.resolve(random);
        // Of 2000 cases, 1 is large, 59 are medium, 240 are small, and the rest are tiny.
        let usual = match random.below(2000) {
            0 => 100..=max_side(self.format),
            1..60 => 20..=100,
            60..300 => 8..=30,
            _ => 3..=12,
        };
        let mut ranges = [&self.rows, &self.cols].map(|it| it.clone().unwrap_or(usual.clone()));
        if shape == Shape::Thin {
            let thin = random.below(2);
            let is_free = |side: usize| [&self.rows, &self.cols][side].is_none();
            let thin = if is_free(1 - thin) && !is_free(thin) { 1 - thin } else { thin };
            let least = if is_free(thin) { 1 } else { *ranges[thin].start() };
            ranges[thin] = least..=least.saturating_add(3).min(*ranges[thin].end());
        }
        let mut side = |range: &RangeInclusive<usize>, most: usize| {
            let least = (*range.start()).clamp(1, most);
            random.within(least..=(*range.end()).clamp(least, most))
        };
        let rows = side(&ranges[0], MAX_CELLS);
        (shape, rows, side(&ranges[1], MAX_CELLS / rows))
    }
}
