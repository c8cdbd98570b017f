//! Reads the table of skills, and turns its drawings into mazes.

use std::sync::LazyLock;

use firemaze_cases::TestCase;
use firemaze_core::{Cell, Format, Grid, Position};

use super::family::{FAMILIES, Family};
use crate::{budget, edit, messages, tester::FailureKind};

// The skills that the code refers to by name.
pub const READING: &str = "reading standard input";
pub const OUTPUT_FORMAT: &str = "the judge's output format";
pub const COUNTING: &str = "counting and writing the moves";
pub const CORRIDOR: &str = "a straight corridor";
pub const BEND: &str = "a corridor that bends";
pub const NOT_SQUARE: &str = "a grid that is not square";
pub const LONG_SIDE: &str = "a long side";
pub const FIRE_WALLED_OFF: &str = "a fire that is walled off";
pub const SEVERAL_CASES: &str = "several cases in one file";
pub const MANY_CASES: &str = "many cases in one file";
pub const LARGE_CASES: &str = "several large cases in one file";
pub const FULL_SIZE: &str = "the full size";

/// The two cells behind the runner, the farther one first.
pub type CellsBehind = [Cell; 2];

/// The choices, in the order in which they are tried. Most solutions are right with the first, a
/// fire that reaches every cell after the runner.
pub const BEHIND_CHOICES: [CellsBehind; 3] = [FOLLOWING, WALLED_OFF, [Cell::Wall; 2]];
pub const FOLLOWING: CellsBehind = [Cell::Fire, Cell::Floor];
pub const WALLED_OFF: CellsBehind = [Cell::Fire, Cell::Wall];

/// A name in `skills.txt`, and the key and value of each row under it.
pub struct Skill {
    pub name: &'static str,
    pub rows: Vec<(&'static str, &'static str)>,
}

pub static SKILLS: LazyLock<Vec<Skill>> = LazyLock::new(|| {
    let mut skills: Vec<Skill> = Vec::new();
    for line in include_str!("skills.txt").lines().filter(|line| !line.starts_with("//")) {
        match (line.split_once(':'), skills.last_mut()) {
            (Some((keys, value)), Some(skill)) => {
                skill.rows.extend(keys.split_whitespace().map(|key| (key, value.trim())));
            }
            _ if line.is_empty() => {}
            _ => skills.push(Skill { name: line, rows: Vec::new() }),
        }
    }
    skills
});

fn named(name: &str) -> &'static Skill {
    SKILLS.iter().find(|skill| skill.name == name).expect("the table has it")
}

impl Skill {
    fn values(&self, key: &str) -> impl Iterator<Item = &'static str> {
        self.rows.iter().filter(move |row| row.0 == key).map(|row| row.1)
    }

    pub fn prerequisites(&self) -> impl Iterator<Item = &'static str> {
        self.values("after").flat_map(|names| names.split("; "))
    }

    pub fn families(&self) -> impl Iterator<Item = &'static Family> {
        self.values("large").filter_map(|label| FAMILIES.iter().find(|it| it.label == label))
    }

    fn spare_minutes(&self) -> Option<i64> {
        self.values("spare").next()?.parse().ok()
    }

    pub fn is_part_of(&self, format: Format) -> bool {
        match self.name {
            SEVERAL_CASES | MANY_CASES | LARGE_CASES => format.has_case_count(),
            _ => self.spare_minutes().is_none() || format.has_deadline(),
        }
    }

    /// Whether the skill can be judged with no side longer than `longest`.
    pub fn is_within(&self, longest: usize, format: Format) -> bool {
        let least = match self.name {
            OUTPUT_FORMAT => return true,
            READING | COUNTING => return named(CORRIDOR).is_within(longest, format),
            LONG_SIDE => super::size::SHORT + 1,
            _ if self.families().next().is_some() => budget::CONTROL_SIDE,
            _ => self.mazes(FOLLOWING, format).iter().map(edit::longer_side).min().unwrap_or(0),
        };
        least <= longest && self.prerequisites().all(|name| named(name).is_within(longest, format))
    }

    pub fn likely_cause(&self, kind: FailureKind) -> Option<&'static str> {
        let keys: &[_] = match kind {
            FailureKind::NoEscape => &["trapped", "wrong"],
            FailureKind::NoOutput | FailureKind::TooFewAnswers => &["missing"],
            FailureKind::Unreadable => &["unreadable"],
            FailureKind::TooManyAnswers => &[],
            FailureKind::Crash(_) => &["crash"],
            _ if kind.is_about_limits() => &["limit"],
            _ => &["wrong"],
        };
        keys.iter().find_map(|key| self.values(key).next()).or(messages::usual_cause(kind))
    }

    /// The skill's drawings in every rotation and reflection.
    pub fn mazes(&self, behind: CellsBehind, format: Format) -> Vec<TestCase> {
        let square = self.values("maze").map(|drawing| squared(&draw(drawing, behind)));
        let oblong = self.values("oblong").map(|drawing| draw(drawing, behind));
        let mut mazes: Vec<TestCase> = Vec::new();
        for grid in square.chain(oblong).flat_map(edit::symmetries) {
            if mazes.iter().all(|maze| edit::trimmed(&maze.grid) != edit::trimmed(&grid)) {
                let mut maze = with_max_deadline(grid, format);
                if let Some((spare, answer)) = self.spare_minutes().zip(maze.answer()) {
                    maze.deadline = u64::from(answer).checked_add_signed(spare);
                }
                mazes.push(maze);
            }
        }
        mazes
    }
}

/// A case whose deadline, if the format has one, is as late as can be.
pub fn with_max_deadline(grid: Grid, format: Format) -> TestCase {
    TestCase::new(grid, format.max_deadline())
}

pub fn draw(drawing: &str, behind: CellsBehind) -> Grid {
    let rows: Vec<_> = drawing.split(' ').map(str::as_bytes).collect();
    let (runner, width) = (drawing.find('J').unwrap_or(0), rows[0].len());
    let runner = Position::new(runner / (width + 1), runner % (width + 1));
    Grid::drawn(rows.len(), width, runner, |place| match rows[place.row][place.col] {
        b'#' => Cell::Wall,
        b'F' => Cell::Fire,
        b'f' => behind[0],
        b';' => behind[1],
        _ => Cell::Floor,
    })
}

/// The exit is on the right, so walls may be added on the other three sides.
fn squared(grid: &Grid) -> Grid {
    let side = grid.view().rows().max(grid.view().cols());
    edit::padded(grid, side, side)
}
