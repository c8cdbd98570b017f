//! Tries mistakes on the cases of one file, smallest first.
//!
//! A small case costs microseconds and catches most mistakes. So cases are held back until they
//! fill a window, sorted by size, and only then shared out. A mistake that one case has caught is
//! not tried on the cases after it. The result is the same on any number of threads.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use firemaze_batch::Pool;
use firemaze_cases::{Imitator, Mistake, Trial};
use firemaze_core::{Format, Grid};

/// Cases up to this size count as equal, and so stay in file order.
const SMALL_CELLS: usize = 400;
const WINDOW_CELLS: usize = 32 << 20;
/// A thread takes about this much at a time.
const TASK_CELLS: usize = 1 << 15;

pub(super) struct Held {
    pub grid: Grid,
    pub deadline: Option<u64>,
    /// The right escape time, even if it misses the deadline.
    pub time: Option<u32>,
    pub number: u64,
}

impl Held {
    fn cells(&self) -> usize {
        (self.grid.view().rows() * self.grid.view().cols()).max(SMALL_CELLS)
    }

    fn trial(&self, format: Format) -> Trial<'_> {
        Trial::new(format, self.grid.view(), self.deadline, self.time)
    }
}

pub(super) struct Window<'p> {
    format: Format,
    pool: &'p Pool,
    cases: Vec<Held>,
    cells: usize,
    survivors: Vec<Imitator>,
    /// The survivors that carry state from case to case, and so need the cases in file order.
    survivors_with_state: Vec<Imitator>,
    /// Each with the number of the case that caught it.
    caught: Vec<(Mistake, u64)>,
}

fn mistake_of(imitator: &Imitator) -> Mistake {
    imitator.mistakes()[0]
}

impl<'p> Window<'p> {
    pub fn new(format: Format, pool: &'p Pool, survivors: Vec<Imitator>) -> Self {
        let (survivors_with_state, survivors) =
            survivors.into_iter().partition(|it| mistake_of(it).needs_earlier_cases());
        let (cases, caught) = (Vec::new(), Vec::new());
        Self { format, pool, cases, cells: 0, survivors, survivors_with_state, caught }
    }

    pub fn push(&mut self, case: Held) {
        let trial = case.trial(self.format);
        let caught = self.survivors_with_state.extract_if(.., |it| trial.catches(it));
        self.caught.extend(caught.map(|it| (mistake_of(&it), case.number)));
        self.cells += case.cells();
        self.cases.push(case);
        if self.cells >= WINDOW_CELLS {
            self.try_held_cases();
        }
    }

    pub fn finish(mut self) -> Vec<(Mistake, u64)> {
        self.try_held_cases();
        self.caught
    }

    fn try_held_cases(&mut self) {
        let mut cases = std::mem::take(&mut self.cases);
        cases.sort_by_key(Held::cells);
        // For each survivor, the index of the first case that catches it.
        let first: Vec<_> = self.survivors.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let mut end = 0;
        let tasks = std::iter::from_fn(|| {
            let start = end;
            end = cases.len().min(start + TASK_CELLS.div_ceil(cases.get(start)?.cells()));
            Some(start..end)
        });
        let work = |indices: std::ops::Range<usize>| {
            let mut survivors = self.survivors.clone();
            for index in indices {
                let trial = cases[index].trial(self.format);
                for (imitator, first) in survivors.iter_mut().zip(&first) {
                    if index < first.load(Relaxed) && trial.catches(imitator) {
                        first.fetch_min(index, Relaxed);
                    }
                }
            }
        };
        let _: ControlFlow<()> = self.pool.map_in_order(tasks, work, ControlFlow::Continue);
        for (imitator, first) in std::mem::take(&mut self.survivors).into_iter().zip(first) {
            match cases.get(first.into_inner()) {
                Some(case) => self.caught.push((mistake_of(&imitator), case.number)),
                None => self.survivors.push(imitator),
            }
        }
        self.cells = 0;
    }
}
