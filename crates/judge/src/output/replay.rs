//! Walks the route that a program prints, since many routes can be right.
//!
//! A fire that catches the runner anywhere can follow him to the end. So a route is safe exactly if
//! its last cell is. A route that reaches a known safe exit in time needs no search for the fire.
//!
//! ```text
//! # # # # #
//! # J 1 2 #      Both ways reach x in 4 steps, so both are safe or neither is.
//! # 1 2 3 x
//! ```

use firemaze_core::{Cell, GridView, Position, Solver, Step};

/// The fire spreads this long at first, since a long route may go wrong early.
const FIRST_MOVES: usize = 32;

/// What is wrong with a route, and after how many moves.
pub(crate) struct BadRoute {
    pub moves: usize,
    flaw: Flaw,
}

enum Flaw {
    NoMove,
    LeavesGrid,
    HitsWall(Position),
    /// With the minute at which the cell caught fire.
    Burns(Position, u32),
    EndsInside(Position),
}

impl BadRoute {
    pub fn describe(&self, moves: &[u8]) -> String {
        let name = |place: Position| format!("row {}, column {}", place.row + 1, place.col + 1);
        let what = match self.flaw {
            Flaw::NoMove => "is not U, D, L or R".to_owned(),
            Flaw::LeavesGrid => "leaves the grid".to_owned(),
            Flaw::HitsWall(place) => format!("hits the wall at {}", name(place)),
            Flaw::Burns(place, lit) => {
                format!("enters {}, burning since minute {lit}", name(place))
            }
            Flaw::EndsInside(place) => {
                return format!("a route that ends at {}, short of the border", name(place));
            }
        };
        format!(
            "a route whose step {} ({}) {what}",
            self.moves,
            moves[self.moves - 1].escape_ascii()
        )
    }
}

/// The start, and each place that `moves` lead to, as long as they are moves within the grid.
pub(super) fn places<'a>(
    grid: GridView<'a>,
    moves: &'a [u8],
) -> impl Iterator<Item = Position> + 'a {
    grid.walk(moves.iter().map_while(|&letter| step(letter)))
}

fn step(letter: u8) -> Option<Step> {
    Step::ALL.into_iter().find(|step| step.letter() == char::from(letter))
}

/// The last cell of a route that keeps off walls and off the fire, and leads to the border.
pub(crate) fn replay(
    grid: GridView,
    moves: &[u8],
    fire_time: impl Fn(Position) -> Option<u32>,
) -> Result<Position, BadRoute> {
    let bad = |moves, flaw| Err(BadRoute { moves, flaw });
    let (mut made, mut last) = (0, grid.runner());
    for (minute, place) in places(grid, moves).enumerate() {
        if grid.cell(place) == Cell::Wall {
            return bad(minute, Flaw::HitsWall(place));
        }
        if let Some(lit) = fire_time(place).filter(|&lit| lit as usize <= minute) {
            return bad(minute, Flaw::Burns(place, lit));
        }
        (made, last) = (minute, place);
    }
    match moves.get(made) {
        Some(&letter) if step(letter).is_none() => bad(made + 1, Flaw::NoMove),
        Some(_) => bad(made + 1, Flaw::LeavesGrid),
        None if grid.is_on_border(last) => Ok(last),
        None => bad(made, Flaw::EndsInside(last)),
    }
}

/// As [`replay`]. The fire spreads only for as long as the route lasts.
pub(crate) fn replay_with_fire(
    grid: GridView,
    moves: &[u8],
    solver: &mut Solver,
) -> Result<Position, BadRoute> {
    let mut with_fire_of = |minutes: usize| {
        let fire = solver.early_fire_times(grid, minutes as u32);
        replay(grid, moves, |place| fire.at(place))
    };
    let verdict = with_fire_of(moves.len().min(FIRST_MOVES));
    // Too little fire can only hide a flaw, so the first one is within the moves made.
    let made = verdict.as_ref().map_or_else(|bad| bad.moves, |_| moves.len());
    if made <= FIRST_MOVES { verdict } else { with_fire_of(made) }
}

#[cfg(test)]
mod tests {
    use firemaze_cases::{Generator, Shape, reference::fire_times};
    use firemaze_core::Format;

    use super::*;

    #[test]
    fn spreading_less_fire_changes_no_verdict() {
        let mut solver = Solver::new();
        let mut generator = Generator::new(Format::Cses, 1).sized(100..=300, 100..=300);
        generator.shape = Shape::Open;
        for index in 0..30_u32 {
            generator.fire_density = Some(0.01 / f64::from(1 + index * index));
            let case = generator.case(index.into());
            let (grid, fire) = (case.grid.view(), fire_times(case.grid.view()));
            for len in [5, FIRST_MOVES, FIRST_MOVES + 1, grid.runner().row] {
                let moves = vec![b'U'; len];
                let in_words =
                    |verdict: Result<_, BadRoute>| verdict.map_err(|it| it.describe(&moves));
                assert_eq!(
                    in_words(replay_with_fire(grid, &moves, &mut solver)),
                    in_words(replay(grid, &moves, |place| Some(fire[place]))),
                );
            }
        }
    }
}
