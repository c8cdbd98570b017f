//! Families of mazes that can be drawn at any size. Each but the hall adds one thing to a simpler
//! family, so comparing the two shows what makes a solution slow.
//!
//! ```text
//! a hall            one fire          a chase           many fires
//! # # # # # # #     # # # # # # #     # # # # # # #     # # # # # # #
//! # F # J . . #     # F . . . . #     # F . J . . #     # F F . . . #
//! # # # . . . #     # . . . . . #     # # # # # . #     # F F . . . #
//! # . . . . . #     # . . . . . #     # . . . . . #     # F F . . . #
//! # . . . . . #     # . . . J . #     # . # # # # #     # F F . J . #
//! # . . . . . .     # . . . . . .     # . . . . . .     # F F . . . .
//! # # # # # # #     # # # # # # #     # # # # # # #     # # # # # # #
//! ```

use firemaze_core::{Cell, Format, Grid, Position};

use super::skill::{self, CellsBehind, FOLLOWING, WALLED_OFF};
use crate::{edit, finding::Measure, messages, tester::File};

/// As an `amount`: as many fires or minutes as fit in the maze.
pub const ALL: usize = usize::MAX;

pub struct Family {
    pub label: &'static str,
    /// What `amount` counts. The maze is `side` x `side` whatever the amount.
    pub measure: Measure,
    draw: fn(side: usize, amount: usize, CellsBehind) -> Grid,
    /// The simpler family, and what the cost grows with if only this family is slow.
    pub simpler: Option<(&'static Family, &'static str)>,
}

impl Family {
    pub fn file(&self, side: usize, amount: usize, behind: CellsBehind, format: Format) -> File {
        File::labelled(
            self.label,
            skill::with_max_deadline((self.draw)(side, amount, behind), format),
        )
    }
}

pub const FAMILIES: &[Family] = &[HALL, ONE_FIRE, CHASE, WALK, MANY_FIRES];

const HALL: Family =
    Family { label: "an open hall", measure: Measure::Side, draw: hall, simpler: None };

const ONE_FIRE: Family = Family {
    label: "a burning hall",
    measure: Measure::Side,
    draw: |side, _, _| burning_hall(side, 1),
    simpler: Some((&HALL, messages::WITH_AREA)),
};

const CHASE: Family = Family {
    label: "a winding corridor with a fire behind",
    measure: Measure::Answer,
    draw: |side, minutes, _| winding(side, minutes, FOLLOWING),
    simpler: Some((&HALL, messages::WITH_MINUTES)),
};

const WALK: Family = Family {
    label: "a winding corridor that never burns",
    draw: |side, minutes, _| winding(side, minutes, WALLED_OFF),
    ..CHASE
};

const MANY_FIRES: Family = Family {
    label: "a hall with many fires",
    measure: Measure::Fires,
    draw: |side, fires, _| burning_hall(side, fires),
    simpler: Some((&ONE_FIRE, messages::WITH_FIRES)),
};

/// Three halls for one file, in which state left over near the door changes a later answer. Visited
/// flags or fire times from the first hall stop the second runner. Burning flags from the first
/// hall stop the third fire. The side must be at least
/// [`CONTROL_SIDE`](crate::budget::CONTROL_SIDE).
///
/// ```text
/// a race            a hall            a detour
/// # # # # # # #     # # # # # # #     # # # # # # #
/// # . . . . . #     # F # J . . #     . . . . . . #
/// # . . . . . #     # # # . . . #     # . . . . . #
/// # . . F . . #     # . . . . . #     # . . . . . #
/// # . . . . . #     # . . . . . #     # . J . . . #
/// # . . . J . .     # . . . . . .     # . . . F . .
/// # # # # # # #     # # # # # # #     # # # # # # #
/// ```
pub fn halls_in_a_row(side: usize, behind: CellsBehind) -> [Grid; 3] {
    let mut race = room(side, Position::new(side * 3 / 4, side * 5 / 8));
    let mut detour = race.clone();
    race.set(Position::new(side / 2, side / 2), Cell::Fire);
    detour.set(Position::new(side - 2, side - 4), Cell::Fire);
    // The second door is far away, since a program whose queue has overflowed may say "no escape"
    // by luck.
    detour.set(Position::new(1, 0), Cell::Floor);
    [race, hall(side, ALL, behind), detour]
}

/// Walls all round, but for a door at the bottom right.
fn room(side: usize, runner: Position) -> Grid {
    let is_inside = |line| (1..side - 1).contains(&line);
    Grid::drawn(side, side, runner, |Position { row, col }| {
        let is_door = (row, col) == (side - 2, side - 1);
        if is_inside(row) && is_inside(col) || is_door { Cell::Floor } else { Cell::Wall }
    })
}

fn hall(side: usize, _: usize, behind: CellsBehind) -> Grid {
    let mut grid = room(side, Position::new(1, 3));
    for (col, cell) in (1..).zip(behind) {
        grid.set(Position::new(1, col), cell);
        grid.set(Position::new(2, col), Cell::Wall);
    }
    grid
}

/// The runner starts just near enough to the door to beat the fires in the first few columns.
fn burning_hall(side: usize, fires: usize) -> Grid {
    const MOST_COLUMNS: usize = 8;
    let mut grid = room(side, Position::new(side * 3 / 4, side * 5 / 8));
    for row in 1..side - 1 {
        for col in 1..=MOST_COLUMNS.min(side / 5) {
            grid.set(Position::new(row, col), Cell::Fire);
        }
    }
    edit::with_fires(&grid, fires)
}

/// A winding corridor, just long enough for an answer of `minutes`.
fn winding(side: usize, minutes: usize, behind: CellsBehind) -> Grid {
    // From the exit backwards.
    let mut way = vec![Position::new(side - 2, side - 1)];
    for (turn, row) in (1..side - 1).rev().step_by(2).enumerate() {
        let col = |step| if turn % 2 == 0 { side - 1 - step } else { step };
        way.extend((turn > 0).then(|| Position::new(row + 1, col(1))));
        way.extend((1..side - 1).map(|step| Position::new(row, col(step))));
    }
    way.truncate(minutes.saturating_add(2));
    let (way, last_two) = way.split_at(way.len() - 2);
    let mut grid = Grid::drawn(side, side, way[way.len() - 1], |_| Cell::Wall);
    for &place in way {
        grid.set(place, Cell::Floor);
    }
    last_two.iter().rev().zip(behind).for_each(|(&place, cell)| grid.set(place, cell));
    grid
}
