//! One plain solver that can make each catalogued mistake, always in linear time.

use std::collections::{HashSet, VecDeque};

use firemaze_core::{Cell, Grid, GridView, Position, Step};

use super::{Mistake, Slip};
use crate::reference::{self, NEVER, Times, flood};

/// Answers cases as a solution with one [`Mistake`] would.
#[derive(Debug)]
pub struct Imitator {
    slip: Slip,
    /// The order of a cell's neighbours, which some mistakes let into the answer.
    steps: [Step; 4],
    visited_before: HashSet<Position>,
}

impl Imitator {
    /// An imitator at the start of a file.
    pub fn new(mistake: Mistake) -> Self {
        Self { slip: mistake.slip, steps: Step::ALL, visited_before: HashSet::new() }
    }

    /// One imitator for each order of steps that can make a difference.
    pub fn variations(mistake: Mistake) -> impl Iterator<Item = Self> {
        let order_matters =
            matches!(mistake.slip, Slip::FireStepPerDequeue | Slip::DequeueCountAsTime);
        (0..if order_matters { 24 } else { 1 }).map(move |permutation| {
            let mut steps = Step::ALL;
            steps.swap(0, permutation % 4);
            steps.swap(1, 1 + permutation / 4 % 3);
            steps.swap(2, 2 + permutation / 12);
            Self { steps, ..Self::new(mistake) }
        })
    }

    /// Its answer to the next case of the file, given the `true_time` of escape, deadline aside.
    pub fn answer(
        &mut self,
        grid: GridView<'_>,
        deadline: Option<u64>,
        true_time: Option<u32>,
    ) -> Option<u32> {
        let time = match self.slip {
            Slip::DeadlineIgnored | Slip::DeadlineExclusive | Slip::DeadlineOneLate => true_time,
            Slip::InfinityIs(infinity) if true_time.is_none_or(|time| time < infinity) => true_time,
            Slip::StepOutNotCounted => true_time.map(|time| time - 1),
            Slip::SidesSwapped => reference::escape_time(with_sides_swapped(grid).view()),
            _ => self.run(grid, &self.fire_times(grid)),
        };
        time.filter(|&time| match (self.slip, deadline) {
            (Slip::DeadlineIgnored, _) | (_, None) => true,
            (Slip::DeadlineExclusive, Some(deadline)) => u64::from(time) < deadline,
            (Slip::DeadlineOneLate, Some(deadline)) => u64::from(time) - 1 <= deadline,
            (_, Some(deadline)) => u64::from(time) <= deadline,
        })
    }

    fn fire_times(&self, grid: GridView) -> Times {
        let is_floor = |place, _| matches!(grid.cell(place), Cell::Floor | Cell::Runner);
        let is_open = |place, _| grid.cell(place) != Cell::Wall;
        match self.slip {
            Slip::FirstFireOnly => flood(grid, grid.fires().next(), is_open),
            Slip::LastFireOnly => flood(grid, grid.fires().last(), is_open),
            Slip::FireThroughWalls => flood(grid, grid.fires(), |_, _| true),
            Slip::InPlaceSweep => sweep_in_place(grid),
            _ => flood(grid, grid.fires(), is_floor),
        }
    }

    fn run(&mut self, grid: GridView, fire: &Times) -> Option<u32> {
        let mut times = Times::never(grid);
        times[grid.runner()] = 0;
        let mut queue = VecDeque::from([grid.runner()]);
        let mut dequeued = 0;
        while let Some(place) = queue.pop_front() {
            dequeued += 1;
            let minute = times[place] + 1;
            if self.slip == Slip::BurntWhileLeaving && fire[place] <= minute {
                continue;
            }
            if grid.is_on_border(place) && (self.slip != Slip::ExitOnlyAfterMove || minute > 1) {
                return Some(if self.slip == Slip::DequeueCountAsTime { dequeued } else { minute });
            }
            for next in self.steps.into_iter().filter_map(|step| grid.neighbour(place, step)) {
                if grid.cell(next) != Cell::Floor || times[next] != NEVER {
                    continue;
                }
                let is_safe = match self.slip {
                    Slip::NeverIsZero => minute < fire[next] && fire[next] != NEVER,
                    Slip::InfinityIs(infinity) => minute < fire[next].min(infinity),
                    Slip::RunnerWinsTies => minute <= fire[next],
                    Slip::FireDrainsFirst => fire[next] == NEVER,
                    Slip::FireStepPerDequeue => dequeued < fire[next],
                    Slip::StateLeftOver => minute < fire[next] && self.visited_before.insert(next),
                    _ => minute < fire[next],
                };
                if is_safe {
                    times[next] = minute;
                    queue.push_back(next);
                }
            }
        }
        None
    }
}

/// The same cells in the same order, read into rows of the wrong length.
fn with_sides_swapped(grid: GridView) -> Grid {
    let mut swapped = Grid::new(grid.cols(), grid.rows(), Position::new(0, 0));
    let moved = || grid.places().zip(swapped.view().places());
    let cells: Vec<_> = moved().map(|(from, to)| (to, grid.cell(from))).collect();
    for &(place, cell) in cells.iter().filter(|(_, cell)| *cell == Cell::Runner).chain(&cells) {
        swapped.set(place, cell);
    }
    swapped
}

/// A sweep in reading order meets a cell lit to the right or below in the same minute, so those
/// steps cost nothing.
fn sweep_in_place(grid: GridView) -> Times {
    let mut burns = flood(grid, grid.fires(), |_, _| false);
    let mut has_spread = Times::never(grid);
    let mut queue: VecDeque<_> = grid.fires().map(|place| (place, 1)).collect();
    while let Some((place, sweep)) = queue.pop_front() {
        if std::mem::replace(&mut has_spread[place], sweep) != NEVER {
            continue;
        }
        for step in Step::ALL {
            let Some(next) = grid.neighbour(place, step).filter(|&it| grid.cell(it) != Cell::Wall)
            else {
                continue;
            };
            burns[next] = burns[next].min(sweep);
            match step {
                Step::Right | Step::Down => queue.push_front((next, sweep)),
                Step::Left | Step::Up => queue.push_back((next, sweep + 1)),
            }
        }
    }
    burns
}
