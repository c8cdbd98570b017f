//! The cases of each round. Random rounds grow with the solution's speed.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use firemaze_cases::{Generator, LimitCase, Shape, TestCase, core_set};

use crate::Hunt;

/// Up to each index, the longest side of a small case.
const RAMP: [(u64, usize); 3] = [(100, 4), (400, 5), (1000, 7)];
const FIRST_PACK: u64 = 30;
const MAX_PACK: u64 = 20_000;

/// The cases at the limits that show the most. They come first, and are all that a solution gets
/// once it has a bug.
const TELLING: [&str; 6] = [
    "three-rows",
    "three-columns",
    "one-fire-on-open-floor",
    "corridor-beside-fire",
    "columns-of-fires",
    "no-way-out",
];

/// The others that a pass takes. The rest differ little, and slow languages pay for each.
const FURTHER: [&str; 8] = [
    "one-row",
    "one-column",
    "open-floor-against-marking-on-dequeue",
    "longest-route-against-rescanning",
    "fire-at-heels",
    "maze",
    "rubble",
    "mostly-fire",
];

#[derive(Clone, PartialEq)]
pub(crate) enum Round {
    Core,
    Limit(LimitCase),
    Small(Range<u64>),
    Medium(u64),
    Large(u64),
}

impl Round {
    pub fn at_limits() -> Vec<Self> {
        let named = |name: &&str| LimitCase::all().find(|limit| limit.name() == *name);
        TELLING.iter().chain(&FURTHER).filter_map(named).map(Self::Limit).collect()
    }

    pub fn is_telling(&self) -> bool {
        !matches!(self, Self::Limit(limit) if !TELLING.contains(&limit.name()))
    }

    pub fn summary(&self) -> &'static str {
        match self {
            Self::Core => "the small chosen cases",
            Self::Limit(limit) => limit.summary(),
            _ => "a random case",
        }
    }
}

pub(crate) struct Schedule {
    mix: Generator,
    longest: usize,
    /// How long a round of small cases should take.
    pack_time: Duration,
    pack_len: AtomicU64,
    rounds: AtomicU64,
    small_cases: AtomicU64,
}

impl Schedule {
    pub fn new(hunt: &Hunt, start_up: Duration) -> Self {
        Self {
            mix: Generator::new(hunt.format, hunt.seed),
            longest: hunt.longest_side(),
            pack_time: (2 * start_up + Duration::from_millis(40))
                .min(start_up + hunt.limits.time / 2),
            pack_len: AtomicU64::new(if hunt.format.has_case_count() { FIRST_PACK } else { 1 }),
            rounds: AtomicU64::new(0),
            small_cases: AtomicU64::new(0),
        }
    }

    /// Of every eight rounds, two are of one middling case and one of a large case.
    pub fn any_round(&self) -> Round {
        match self.rounds.fetch_add(1, Relaxed) {
            round if round % 4 == 1 => Round::Medium(round),
            round if round % 8 == 3 => Round::Large(round),
            _ => self.small_round(),
        }
    }

    pub fn small_round(&self) -> Round {
        let len = self.pack_len.load(Relaxed);
        let first = self.small_cases.fetch_add(len, Relaxed);
        Round::Small(first..first + len)
    }

    /// Sizes the next rounds by the `time` that `cases` small ones took.
    pub fn adapt(&self, cases: usize, time: Duration) {
        let growth = self.pack_time.div_duration_f64(time).min(8.0);
        self.pack_len.store(((cases as f64 * growth) as u64).clamp(1, MAX_PACK), Relaxed);
    }

    /// What one small case is expected to add to a run.
    pub fn case_time(&self, round: &Round) -> Duration {
        match round {
            Round::Small(indices) if indices.end - indices.start > FIRST_PACK => {
                self.pack_time / (indices.end - indices.start) as u32
            }
            _ => Duration::ZERO,
        }
    }

    pub fn cases(&self, round: &Round) -> Vec<(Shape, TestCase)> {
        let Generator { format, seed, .. } = self.mix;
        let longest = self.longest;
        // The three kinds of random round draw from separate stretches of the seed's cases.
        match *round {
            Round::Core => {
                let fitting =
                    core_set(format).into_iter().filter(|case| longer_side(case) <= longest);
                fitting.map(|case| (Shape::Mix, case)).collect()
            }
            Round::Limit(limit) => vec![(limit.shape(), limit.case(format, seed, longest))],
            Round::Small(ref indices) => {
                indices.clone().map(|index| self.small_case(index)).collect()
            }
            Round::Medium(index) => {
                vec![self.case(longest / 50, longest * 3 / 10, 1 << 62 | index)]
            }
            Round::Large(index) => vec![self.case(longest / 3, longest, 1 << 63 | index)],
        }
    }

    fn small_case(&self, index: u64) -> (Shape, TestCase) {
        let longest = RAMP.iter().find(|&&(end, _)| index < end).map(|&(_, side)| side);
        let longest = longest.unwrap_or(match index % 32 {
            0 => 40,
            1..8 => 16,
            _ => 9,
        });
        // Where each case costs a start, it may as well be large enough to hold a race.
        let longest = if self.mix.format.has_case_count() { longest } else { longest.max(9) };
        self.case(if index % 8 == 7 { 1 } else { 3 }, longest, index)
    }

    fn case(&self, shortest: usize, longest: usize, index: u64) -> (Shape, TestCase) {
        let [shortest, longest] = [shortest, longest].map(|side| side.clamp(1, self.longest));
        self.mix.sized(shortest..=longest, shortest..=longest).shaped_case(index)
    }
}

pub(crate) fn longer_side(case: &TestCase) -> usize {
    case.grid.view().rows().max(case.grid.view().cols())
}
