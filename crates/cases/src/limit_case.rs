//! Cases at the judge's limits. They maximise the number of cells, the number of fires and the
//! length of the route, alone and in pairs.

use firemaze_core::{Cell, Format, Grid, Position};

use crate::{Generator, Shape, TestCase};

enum Drawing {
    /// A generated shape, its rows and columns (`None` for the maximum), and its fire density.
    Random(Shape, [Option<usize>; 2], Option<f64>),
    /// The closest shape, and a function that draws the grid for a given side.
    Fixed(Shape, fn(usize) -> Grid),
}
use Drawing::{Fixed, Random};

const FULL: [Option<usize>; 2] = [None, None];

/// The index of a row is also the generator's case index, so new rows must go last.
#[rustfmt::skip]
static TABLE: [(&str, &str, Drawing); 19] = [
    ("one-row", "one row", Random(Shape::Snake, [Some(1), None], None)),
    ("one-column", "one column", Random(Shape::Snake, [None, Some(1)], None)),
    ("three-rows", "three rows", Random(Shape::Snake, [Some(3), None], None)),
    ("three-columns", "three columns", Random(Shape::Snake, [None, Some(3)], None)),
    ("open-floor-against-marking-on-dequeue", "an open floor", Random(Shape::Open, FULL, Some(0.0))),
    ("longest-route-against-rescanning", "the longest route", Random(Shape::Snake, FULL, Some(0.0))),
    ("scattered-fires-against-a-search-per-fire", "scattered fires", Random(Shape::Open, FULL, Some(0.004))),
    ("mostly-fire", "a grid full of fire", Random(Shape::Open, FULL, Some(0.9))),
    ("spiral", "a spiral", Random(Shape::Spiral, FULL, None)),
    ("photo-finish", "a close race", Random(Shape::PhotoFinish, FULL, None)),
    ("maze", "a maze", Random(Shape::Maze, FULL, None)),
    ("rubble", "scattered walls", Random(Shape::Rubble, FULL, None)),
    ("rooms", "rooms", Random(Shape::Rooms, FULL, None)),
    ("walled-off-fire", "a walled-off fire", Random(Shape::WalledOffFire, FULL, None)),
    ("one-fire-on-open-floor", "one fire on an open floor", Fixed(Shape::Open, one_fire)),
    ("corridor-beside-fire", "a long corridor beside a fire", Fixed(Shape::Snake, corridor_beside_fire)),
    ("columns-of-fires", "columns of fires", Fixed(Shape::ManyFires, columns_of_fires)),
    ("fire-at-heels", "a long chase", Fixed(Shape::Snake, fire_at_heels)),
    ("no-way-out", "a closed hall", Fixed(Shape::NoFire, closed_room)),
];

/// A kind of case that tests a solution's time and memory limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimitCase(usize);

impl LimitCase {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    /// A stable identifier, such as `mostly-fire`.
    pub fn name(self) -> &'static str {
        TABLE[self.0].0
    }

    /// What the case looks like, in a few words.
    pub fn summary(self) -> &'static str {
        TABLE[self.0].1
    }

    /// The shape that the case is closest to.
    pub fn shape(self) -> Shape {
        let (Random(shape, ..) | Fixed(shape, _)) = TABLE[self.0].2;
        shape
    }

    /// The case with sides of up to `side`, and the latest deadline.
    pub fn case(self, format: Format, seed: u64, side: usize) -> TestCase {
        let grid = match TABLE[self.0].2 {
            Random(shape, sides, fire_density) => {
                let [rows, cols] = sides.map(|it| it.unwrap_or(side).min(side));
                let sized = Generator::new(format, seed).sized(rows..=rows, cols..=cols);
                Generator { shape, fire_density, ..sized }.case(self.0 as u64).grid
            }
            Fixed(_, draw) => draw(side.max(1)),
        };
        TestCase::new(grid, format.max_deadline())
    }
}

fn square(side: usize, runner: [usize; 2], cell: impl Fn(Position) -> Cell) -> Grid {
    let [row, col] = runner.map(|at| at.min(side - 1));
    Grid::drawn(side, side, Position::new(row, col), cell)
}

fn one_fire(side: usize) -> Grid {
    let fire = Position::new(0, 0);
    square(side, [side * 3 / 4; 2], |place| if place == fire { Cell::Fire } else { Cell::Floor })
}

/// The worst case for one BFS per fire: in reading order, each fire lowers the times of all the
/// cells below it.
fn columns_of_fires(side: usize) -> Grid {
    let columns = (side / 4).clamp(1, 8);
    square(
        side,
        [side * 3 / 4; 2],
        |place| if place.col < columns { Cell::Fire } else { Cell::Floor },
    )
}

fn closed_room(side: usize) -> Grid {
    let is_edge = |at: usize| at == 0 || at == side - 1;
    square(side, [side / 2; 2], |it| {
        if is_edge(it.row) || is_edge(it.col) { Cell::Wall } else { Cell::Floor }
    })
}

/// A cell of a corridor that winds through the rows above `end`, and ends at an exit in its last
/// row.
fn corridor(side: usize, end: usize, Position { row, col }: Position) -> Cell {
    let last_lane = end.saturating_sub(2) / 2 * 2 + 1;
    let is_rightwards = row.saturating_sub(1) % 4 < 2;
    let is_open = match row {
        _ if row == 0 || row > last_lane => false,
        _ if row % 2 == 0 => col + 1 == if is_rightwards { side - 1 } else { 2 },
        _ if row == last_lane && col == if is_rightwards { side - 1 } else { 0 } => true,
        _ => col > 0 && col < side - 1,
    };
    if is_open { Cell::Floor } else { Cell::Wall }
}

fn corridor_beside_fire(side: usize) -> Grid {
    square(side, [1, 1], |place| match place.row {
        row if row <= side / 2 => corridor(side, side / 2, place),
        row if row == side - 1 => Cell::Fire,
        _ => Cell::Floor,
    })
}

fn fire_at_heels(side: usize) -> Grid {
    let fire = Position::new(1, 1);
    square(
        side,
        [1, 2],
        |place| if place == fire { Cell::Fire } else { corridor(side, side - 1, place) },
    )
}
