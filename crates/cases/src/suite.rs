//! A whole set of tests for a problem setter.

use firemaze_core::{Format, Grid, Position};

use crate::{
    Generator, Imitator, LimitCase, Mistake, Shape, TestCase, Trial, core_set, max_side, reference,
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

/// Tests within the judge's limits that expose every catalogued mistake and the known slow methods.
/// For a format and seed, a file keeps its name and bytes from release to release; more may come.
pub fn suite(format: Format, seed: u64) -> impl Iterator<Item = TestFile> {
    let mix = Generator::new(format, seed);
    let per_file = format.max_cases().map_or(50, |most| most.min(50));
    let file = |name: String, cases: Vec<TestCase>| TestFile { name, cases };
    let single = move |name: String, case: TestCase| file(name, vec![case]);

    let small = mix.sized(4..=6, 4..=7);
    let samples = [("escape", true), ("no-escape", false)].map(|(name, escapes)| {
        let is_good_sample =
            |case: &TestCase| case.answer().map_or(!escapes, |time| escapes && time > 2);
        let with_fire = |case: &TestCase| case.grid.view().fires().next().is_some();
        let case =
            (0..u64::MAX).map(|index| small.case(index)).filter(with_fire).find(is_good_sample);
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
    let limits = LimitCase::all().map(move |limit| {
        single(format!("secret/limit-{}", limit.name()), limit.case(format, seed, max_side(format)))
    });
    // The core set may grow, but a released file must not change.
    let core = &core_set(format)[..40];
    let core: Vec<_> = (1..)
        .zip(core.chunks(per_file as usize))
        .map(|(number, cases)| file(format!("secret/core-{number:02}"), cases.to_vec()))
        .collect();
    let random = (0..12).map(move |number: u64| {
        let longest = [6, 12, 30, 100][number as usize / 3];
        let generator = mix.sized(longest / 3..=longest, longest / 3..=longest);
        let cases = (0..per_file).map(|index| generator.case(number << 32 | index)).collect();
        file(format!("secret/random-{:02}-up-to-{longest}", number + 1), cases)
    });
    samples.into_iter().chain(edges).chain(mistakes).chain(limits).chain(random).chain(core)
}

/// The first cases that `mistake` gets wrong.
pub(crate) fn expose(mistake: Mistake, mix: &Generator) -> Vec<TestCase> {
    let generator = match mistake.least_time() {
        Some(minutes) => {
            let side = (2 * minutes as usize).isqrt() + 4;
            Generator {
                shape: Shape::Snake,
                fire_density: Some(0.0),
                ..mix.sized(side..=side, side..=side)
            }
        }
        None => mix.sized(3..=9, 3..=9),
    };
    let copies = mistake.cases_needed();
    let exposing = |orders: usize, tries: u64| {
        let imitators: Vec<_> = Imitator::in_each_order(mistake, 0).take(orders).collect();
        (0..tries).map(|index| generator.case(index)).filter(move |case| {
            let grid = case.grid.view();
            let trial = Trial::new(mix.format, grid, case.deadline, reference::escape_time(grid));
            imitators.iter().cloned().all(|mut it| (0..copies).any(|_| trial.catches(&mut it)))
        })
    };
    let wanted = if mix.format.has_case_count() && mistake.least_time().is_none() { 5 } else { 1 };
    // Hardly any case shows a depth-first search in every order of steps, so one order must do.
    let cases = exposing(usize::MAX, 20_000).chain(exposing(1, u64::MAX)).take(wanted);
    cases.flat_map(|case| vec![case; copies]).collect()
}
