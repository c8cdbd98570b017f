//! Finds the size from which a solution fails, by bisection.
//!
//! Each family of cases grows in one quantity and stays small in the others, so the first family
//! that fails tells which quantity matters:
//!
//! ```text
//! rows        3 ... 505 | 506 ... 1000      "right up to 505 rows, wrong from 506"
//!              passes   |  fails
//! ```

use firemaze_cases::{Imitator, LimitCase, Mistake, TestCase, reference};
use firemaze_core::{Cell, Grid, Position};

use super::{Explanation, Lab};
use crate::{
    Result, edit,
    known::Cases,
    schedule::longer_side,
    trial::{Failure, Sample},
};

/// A failure on a smaller grid is a matter of logic.
const LEAST_SIDE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Rows,
    Columns,
    Answer,
    Fires,
    /// Of a square grid that is all searched.
    Side,
}

pub(crate) struct Threshold {
    pub failure: Failure,
    pub explanation: Explanation,
    pub beyond: Cases,
}

pub(crate) fn find(lab: &mut Lab, failure: &Failure) -> Result<Option<Threshold>> {
    let case = failure.last();
    let is_right = |it: &Sample| {
        it.symptom.as_ref().is_none_or(|symptom| {
            !symptom.is_like(&failure.symptom)
                || lab.known.explains(&it.case, symptom, lab.trial.format)
        })
    };
    if failure.cases.len() > 1
        || longer_side(case) < LEAST_SIDE
        || !lab.survey()?.iter().all(is_right)
    {
        return Ok(None);
    }
    let is_tall = case.grid.view().rows() > case.grid.view().cols();
    let [long, short] = if is_tall {
        [Quantity::Rows, Quantity::Columns]
    } else {
        [Quantity::Columns, Quantity::Rows]
    };
    for mut quantity in [long, short, Quantity::Side, Quantity::Answer, Quantity::Fires] {
        let Some((mut least, mut sample)) = bisect(lab, quantity, quantity.of(case))? else {
            continue;
        };
        // Both sides of an array are mostly too small together, and the lower bound is the true one.
        let other = [long, short]
            .into_iter()
            .find(|&it| it != quantity)
            .filter(|_| [long, short].contains(&quantity));
        let most = lab.trial.hunt.longest_side();
        let of_other = other.map(|other| bisect(lab, other, most)).transpose()?.flatten();
        let has_both_sides = of_other.is_some();
        if let Some((other, lower)) = other.zip(of_other.filter(|it| it.0 < least)) {
            (quantity, (least, sample)) = (other, lower);
        }
        let Sample { case, symptom: Some(symptom) } = sample else { continue };
        let too = has_both_sides.then(|| "the other side has such a limit too".to_owned());
        let mut explanation =
            Explanation::saying([quantity.sentence(least)].into_iter().chain(too));
        if quantity == Quantity::Answer {
            explanation.mistake = small_infinity(lab, least)?;
        }
        let beyond = Box::new(move |it: &TestCase| if has_both_sides { longer_side(it) } else { quantity.of(it) } >= least);
        return Ok(Some(Threshold {
            failure: Failure { cases: vec![case], symptom },
            explanation,
            beyond,
        }));
    }
    Ok(None)
}

/// The least value up to `most` at which the family fails, and the case that does.
fn bisect(lab: &mut Lab, quantity: Quantity, most: usize) -> Result<Option<(usize, Sample)>> {
    let (mut right, mut wrong) = (LEAST_SIDE / 2, most);
    let mut failing = if wrong > right { first_failing(lab, quantity, wrong)? } else { None };
    if failing.is_none() || first_failing(lab, quantity, right)?.is_some() {
        return Ok(None);
    }
    while wrong - right > 1 {
        // Small cases are cheap, so the first steps halve the logarithm.
        let middle =
            if wrong > 4 * right { (right * wrong).isqrt() } else { right.midpoint(wrong) };
        match first_failing(lab, quantity, middle)? {
            _ if !lab.has_time() => return Ok(None),
            Some(sample) => (wrong, failing) = (middle, Some(sample)),
            None => right = middle,
        }
    }
    Ok(failing.map(|sample| (wrong, sample)))
}

fn first_failing(lab: &mut Lab, quantity: Quantity, value: usize) -> Result<Option<Sample>> {
    let is_new = |lab: &Lab, it: &Sample| {
        it.symptom.as_ref().is_some_and(|symptom| {
            !symptom.verdict.is_about_limits()
                && !lab.known.explains(&it.case, symptom, lab.trial.format)
        })
    };
    let mut cases = quantity.family(lab, value);
    cases.retain(|case| !lab.known.avoids(case));
    Ok(lab.probe(cases)?.into_iter().find(|it| is_new(lab, it)))
}

impl Quantity {
    fn of(self, case: &TestCase) -> usize {
        let grid = case.grid.view();
        match self {
            Self::Rows => grid.rows(),
            Self::Columns => grid.cols(),
            Self::Answer => reference::escape_time(grid).unwrap_or(0) as usize,
            Self::Fires => grid.fires().count(),
            Self::Side => case.cells().isqrt(),
        }
    }

    fn sentence(self, least: usize) -> String {
        let (right, wrong) = (with_commas(least - 1), with_commas(least));
        match self {
            Self::Rows => format!("right up to {right} rows, wrong from {wrong}"),
            Self::Columns => format!("right up to {right} columns, wrong from {wrong}"),
            Self::Answer => format!("right up to an answer of {right}, wrong from {wrong}"),
            Self::Fires => format!("right up to {right} fires, wrong from {wrong}"),
            Self::Side => {
                format!("right on open grids up to {right} x {right}, wrong from {wrong} x {wrong}")
            }
        }
    }

    /// Cases in which this is `value`.
    fn family(self, lab: &mut Lab, value: usize) -> Vec<TestCase> {
        let grids = match self {
            Self::Rows => strips(value).to_vec(),
            Self::Columns => strips(value).iter().map(edit::transposed).collect(),
            Self::Answer => chases(value, lab),
            Self::Fires => {
                let side = (value + 1).isqrt() + 3;
                let is_lit = |it: Position| it.row * side + it.col < value;
                let runner = Position::new(side - 2, side - 2);
                vec![Grid::drawn(side, side, runner, |it| {
                    if is_lit(it) { Cell::Fire } else { Cell::Floor }
                })]
            }
            Self::Side => ["no-way-out", "one-fire-on-open-floor"]
                .iter()
                .filter_map(|name| limit_grid(name, value, lab))
                .collect(),
        };
        let mut cases: Vec<_> = grids
            .into_iter()
            .map(|grid| TestCase::new(grid, lab.trial.format.max_deadline()))
            .collect();
        match self {
            Self::Rows => cases.extend([4, 7].map(|cols| lab.fresh.sized(value, cols))),
            Self::Columns => cases.extend([4, 7].map(|rows| lab.fresh.sized(rows, value))),
            _ => {}
        }
        cases.retain(|case| longer_side(case) <= lab.trial.hunt.longest_side());
        cases
    }
}

pub(super) fn limit_grid(name: &str, side: usize, lab: &Lab) -> Option<Grid> {
    LimitCase::all().find(|it| it.name() == name).map(|it| it.case(lab.trial.format, 0, side).grid)
}

/// Thin grids with a short race at either end, and one that the fire burns down.
fn strips(rows: usize) -> [Grid; 3] {
    let strip = |fire_row: usize| {
        Grid::drawn(rows, 3, Position::new(rows - 3, 1), |Position { row, col }| match col {
            1 if row == fire_row => Cell::Fire,
            1 if row > 0 => Cell::Floor,
            _ => Cell::Wall,
        })
    };
    [
        strip(rows - 4),
        edit::mirrored(&strip(rows - 4), 0),
        edit::with_cell(&strip(1), Position::new(rows - 1, 1), Cell::Wall),
    ]
}

/// A corridor that takes just `time`, with no fire and with one at the runner's heels.
fn chases(time: usize, lab: &Lab) -> Vec<Grid> {
    let side = ((2 * time).isqrt() + 5).min(lab.trial.hunt.longest_side());
    let Some(grid) = limit_grid("fire-at-heels", side, lab) else { return Vec::new() };
    let (view, steps) = (grid.view(), reference::route(grid.view()).unwrap_or_default());
    let Some(skipped) = (steps.len() + 1).checked_sub(time) else { return Vec::new() };
    let (mut chase, mut behind) = (grid.clone(), Position::new(1, 1));
    for &step in &steps[..skipped] {
        let here = chase.view().runner();
        chase.set(view.neighbour(here, step).unwrap_or(here), Cell::Runner);
        chase.set(here, Cell::Fire);
        chase.set(std::mem::replace(&mut behind, here), Cell::Wall);
    }
    vec![edit::with_fires(&chase, 0), chase]
}

/// The catalogued infinity that answers as the solution does on both sides of its threshold.
fn small_infinity(lab: &mut Lab, least: usize) -> Result<Option<Mistake>> {
    let cases = [least - 1, least, least + least / 3]
        .map(|time| Quantity::Answer.family(lab, time))
        .concat();
    let samples = lab.probe(cases)?;
    let fits = |mut form: Imitator| {
        samples.len() >= 4
            && samples.iter().all(|it| {
                let answer = form.answer(
                    it.case.grid.view(),
                    it.case.deadline,
                    reference::escape_time(it.case.grid.view()),
                );
                it.said().is_some_and(|said| {
                    firemaze_cases::answers_agree(lab.trial.format, said, answer)
                })
            })
    };
    let is_near =
        |it: &Mistake| it.least_time().is_some_and(|time| least.abs_diff(time as usize) < 5);
    Ok(Mistake::possible_in(lab.trial.format)
        .filter(is_near)
        .find(|&it| Imitator::variations(it).any(fits)))
}

fn with_commas(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}
