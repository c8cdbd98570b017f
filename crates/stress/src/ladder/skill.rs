//! What a skill is made of, and how its drawings become mazes.

use firemaze_cases::TestCase;
use firemaze_core::{Cell, Format, Grid, Position};

use super::family::Family;
use crate::{edit, lab::Slip, words};

pub struct Skill {
    pub name: &'static str,
    /// The skills that its mazes need too.
    pub stands_on: &'static [&'static str],
    pub test: Test,
    /// The usual cause of each kind of failure.
    pub causes: &'static [(When, &'static str)],
}

pub enum Test {
    /// It is judged by the answers to the other skills' mazes.
    Footing,
    /// With `spare_minutes`, the deadline is that long after the escape.
    Mazes {
        drawings: &'static [&'static str],
        spare_minutes: Option<i64>,
    },
    LongSide,
    SeveralCases,
    ManyCases,
    Large(&'static [Family]),
}

#[derive(Clone, Copy)]
pub enum When {
    Wrong,
    /// It finds no way out where there is one.
    NoEscape,
    Missing,
    Unreadable,
    Crash,
    Limit,
}

/// The two cells behind the runner, the farther one first.
pub type Base = [Cell; 2];

/// Most solutions are right with a fire that follows the runner and reaches every cell after him.
pub const BASES: [Base; 3] = [[Cell::Fire, Cell::Floor], WALLED_OFF, [Cell::Wall; 2]];
pub const WALLED_OFF: Base = [Cell::Fire, Cell::Wall];

pub struct Maze {
    pub case: TestCase,
    /// The same without the walls that make it square.
    pub unpadded: TestCase,
}

impl Skill {
    pub fn is_part_of(&self, format: Format) -> bool {
        match self.test {
            Test::Mazes { spare_minutes: Some(_), .. } => format.has_deadline(),
            Test::SeveralCases | Test::ManyCases => format.has_case_count(),
            _ => true,
        }
    }

    pub fn likely_cause(&self, slip: Slip) -> Option<&'static str> {
        let fits = |when| match when {
            When::Wrong => slip.is_wrong_answer(),
            When::NoEscape => slip == Slip::NoEscape,
            When::Missing => matches!(slip, Slip::Nothing | Slip::TooFewAnswers),
            When::Unreadable => slip == Slip::Unreadable,
            When::Crash => matches!(slip, Slip::Crash(_)),
            When::Limit => slip.is_about_limits(),
        };
        let own = self.causes.iter().find(|(when, _)| fits(*when));
        own.map(|&(_, cause)| cause).or_else(|| words::usual_cause(slip))
    }

    /// Each drawing in every way that it can be turned and mirrored.
    pub fn mazes(&self, base: Base, format: Format) -> Vec<Maze> {
        let Test::Mazes { drawings, spare_minutes } = self.test else { return Vec::new() };
        let case = |grid| {
            let mut case = without_hurry(grid, format);
            if let Some((spare, answer)) = spare_minutes.zip(case.answer()) {
                case.deadline = u64::from(answer).checked_add_signed(spare);
            }
            case
        };
        let mut mazes: Vec<Maze> = Vec::new();
        for drawing in drawings {
            let unpadded = draw(drawing.trim_start_matches('='), base);
            let padded =
                if drawing.starts_with('=') { unpadded.clone() } else { squared(&unpadded) };
            for (padded, unpadded) in symmetries(padded).into_iter().zip(symmetries(unpadded)) {
                let unpadded = case(unpadded);
                if mazes.iter().all(|maze| maze.unpadded != unpadded) {
                    mazes.push(Maze { case: case(padded), unpadded });
                }
            }
        }
        mazes
    }
}

/// A case whose deadline, if the format has one, is as late as can be.
pub fn without_hurry(grid: Grid, format: Format) -> TestCase {
    TestCase::new(grid, format.max_deadline())
}

pub fn draw(drawing: &str, base: Base) -> Grid {
    let rows: Vec<_> = drawing.split('/').map(str::as_bytes).collect();
    let runner = drawing.find('J').unwrap_or(0);
    let width = rows[0].len();
    let runner = Position::new(runner / (width + 1), runner % (width + 1));
    Grid::drawn(rows.len(), width, runner, |place| match rows[place.row][place.col] {
        b'#' => Cell::Wall,
        b'F' => Cell::Fire,
        b'f' => base[0],
        b';' => base[1],
        _ => Cell::Floor,
    })
}

/// The exit is on the right, so walls may be added on the other three sides.
fn squared(grid: &Grid) -> Grid {
    let side = grid.view().rows().max(grid.view().cols());
    edit::padded(grid, side, side)
}

pub fn symmetries(grid: Grid) -> Vec<Grid> {
    let mut all = vec![grid];
    let changes: [fn(&Grid) -> Grid; 3] =
        [|grid| edit::mirrored(grid, 0), |grid| edit::mirrored(grid, 1), edit::transposed];
    for change in changes {
        all.extend(all.iter().map(change).collect::<Vec<_>>());
    }
    all
}
