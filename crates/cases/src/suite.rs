//! A whole set of tests for a problem setter.

use firemaze_core::{Format, Grid, Position};

use crate::{
    Generator, Imitator, Mistake, Shape, TestCase, answers_agree, catalogue::Slip,
    generate::max_side, reference,
};

/// One file of a [`suite`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestFile {
    /// Its path without an extension, under `sample/` or `secret/`. It says what the file exposes.
    pub name: String,
    /// What it holds.
    pub cases: Vec<TestCase>,
}

/// A case at the judge's limits.
struct LimitCase {
    name: &'static str,
    shape: Shape,
    /// The rows and columns, where they are not the most allowed.
    sides: [Option<usize>; 2],
    fire_density: Option<f64>,
}

const fn full(name: &'static str, shape: Shape, fire_density: Option<f64>) -> LimitCase {
    LimitCase { name, shape, sides: [None, None], fire_density }
}

const fn narrow(name: &'static str, sides: [Option<usize>; 2]) -> LimitCase {
    LimitCase { name, shape: Shape::Snake, sides, fire_density: None }
}

static LIMIT_CASES: [LimitCase; 14] = [
    narrow("one-row", [Some(1), None]),
    narrow("one-column", [None, Some(1)]),
    narrow("three-rows", [Some(3), None]),
    narrow("three-columns", [None, Some(3)]),
    full("open-floor-against-marking-on-dequeue", Shape::Open, Some(0.0)),
    full("longest-route-against-rescanning", Shape::Snake, Some(0.0)),
    full("scattered-fires-against-a-search-per-fire", Shape::Open, Some(0.004)),
    full("mostly-fire", Shape::Open, Some(0.9)),
    full("spiral", Shape::Spiral, None),
    full("photo-finish", Shape::PhotoFinish, None),
    full("maze", Shape::Maze, None),
    full("rubble", Shape::Rubble, None),
    full("rooms", Shape::Rooms, None),
    full("walled-off-fire", Shape::WalledOffFire, None),
];

impl LimitCase {
    fn generator(&self, base: &Generator) -> Generator {
        let [rows, cols] = self.sides.map(|side| side.unwrap_or(max_side(base.format)));
        Generator {
            shape: self.shape,
            fire_density: self.fire_density,
            ..base.sized(rows..=rows, cols..=cols)
        }
    }
}

/// Generators, made from `base`, of the kinds of case that strain a solution at the judge's limits.
pub fn limit_cases(base: &Generator) -> impl Iterator<Item = Generator> {
    LIMIT_CASES.iter().map(|limit| limit.generator(base))
}

/// Tests within the judge's limits that expose every catalogued mistake and the known slow methods.
/// For a format and seed, a file keeps its name and bytes from release to release; more may come.
pub fn suite(format: Format, seed: u64) -> impl Iterator<Item = TestFile> {
    let mix = Generator::new(format, seed);
    let per_file = format.max_cases().map_or(50, |most| most.min(50));
    let file = |name: String, cases: Vec<TestCase>| TestFile { name, cases };
    let single = move |name: String, case: TestCase| file(name, vec![case]);

    let small = mix.sized(4..=6, 4..=7);
    let samples = [("escape", true), ("no-escape", false)].map(|(name, escapes)| {
        let is_telling =
            |case: &TestCase| case.answer().map_or(!escapes, |time| escapes && time > 2);
        let with_fire = |case: &TestCase| case.grid.view().fires().next().is_some();
        let case = (0..u64::MAX).map(|index| small.case(index)).filter(with_fire).find(is_telling);
        file(format!("sample/{name}"), case.into_iter().collect())
    });
    let edges = [(1, 1), (1, 2), (2, 1), (2, 2), (3, 3)].map(|(rows, cols)| {
        let grid = Grid::new(rows, cols, Position::new(rows / 2, cols / 2));
        single(format!("secret/edge-{rows}x{cols}"), TestCase::new(grid, format.max_deadline()))
    });
    let base = mix.clone();
    let mistakes = Mistake::possible_in(format).map(move |mistake| {
        file(format!("secret/mistake-{}", mistake.name()), expose(mistake, &base))
    });
    let base = mix.clone();
    let limits = (0..).zip(&LIMIT_CASES).map(move |(index, limit)| {
        let case = limit.generator(&base).case(index);
        single(
            format!("secret/limit-{}", limit.name),
            TestCase { deadline: format.max_deadline(), ..case },
        )
    });
    let random = (0..12).map(move |number: u64| {
        let longest = [6, 12, 30, 100][number as usize / 3];
        let generator = mix.sized(longest / 3..=longest, longest / 3..=longest);
        let cases = (0..per_file).map(|index| generator.case(number << 32 | index)).collect();
        file(format!("secret/random-{:02}-up-to-{longest}", number + 1), cases)
    });
    samples.into_iter().chain(edges).chain(mistakes).chain(limits).chain(random)
}

/// The first cases that `mistake` gets wrong.
fn expose(mistake: Mistake, mix: &Generator) -> Vec<TestCase> {
    let generator = match mistake.slip {
        Slip::InfinityIs(minutes) => {
            let side = (2 * minutes as usize).isqrt() + 4;
            Generator {
                shape: Shape::Snake,
                fire_density: Some(0.0),
                ..mix.sized(side..=side, side..=side)
            }
        }
        _ => mix.sized(3..=9, 3..=9),
    };
    let copies = if mistake.needs_earlier_cases() { 2 } else { 1 };
    let is_exposed_by = |case: &TestCase| {
        let time = reference::escape_time(case.grid.view());
        let differs = |answer| !answers_agree(mix.format, answer, case.answer());
        Imitator::variations(mistake).all(|mut imitator| {
            (0..copies).any(|_| differs(imitator.answer(case.grid.view(), case.deadline, time)))
        })
    };
    let wanted = if mix.format.has_case_count() && !matches!(mistake.slip, Slip::InfinityIs(_)) {
        5
    } else {
        1
    };
    let exposing = (0..).map(|index| generator.case(index)).filter(is_exposed_by).take(wanted);
    exposing.flat_map(|case| vec![case; copies]).collect()
}
