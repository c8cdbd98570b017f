//! Which cases to try when. The smallest come first, since they make the best counter-examples;
//! then the judge's limits; then every size in turn.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use firemaze_cases::{limit_cases, max_side};

use super::{
    Hunt,
    trial::{Failure, Trial},
};
use crate::{Generator, ProgramError, Shape, TestCase};

/// Up to each index, the longest side of a small case.
const RAMP: [(u64, usize); 4] = [(30, 3), (130, 4), (400, 5), (1000, 7)];
/// Small rounds before the first case at the limits, and between large cases after that.
const OPENING_ROUNDS: u64 = 10;
const CYCLE: u64 = 4;
const FIRST_PACK: u64 = 30;
const MAX_PACK: u64 = 20_000;

pub(super) enum Round {
    Small(Range<u64>),
    Medium(u64),
    Large(u64),
}

/// The shape of each case that passed and whether it was at the limit, or the failure.
type Played = Result<Vec<(Shape, bool)>, Failure>;

pub(super) struct Schedule {
    mix: Generator,
    /// How long a run on a pack of small cases should take.
    pack_time: Duration,
    pack_len: AtomicU64,
    rounds: AtomicU64,
    small_cases: AtomicU64,
    large_cases: AtomicU64,
}

impl Schedule {
    pub fn new(hunt: &Hunt, start_up: Duration) -> Self {
        Self {
            mix: Generator::new(hunt.format, hunt.seed),
            pack_time: (3 * start_up + Duration::from_millis(40))
                .min((start_up + hunt.limits.time) / 2),
            // For all we know yet, the start-up time is spent again on every case.
            pack_len: AtomicU64::new(
                (hunt.limits.time.div_duration_f64(2 * start_up) as u64).clamp(1, FIRST_PACK),
            ),
            rounds: AtomicU64::new(0),
            small_cases: AtomicU64::new(0),
            large_cases: AtomicU64::new(0),
        }
    }

    pub fn next_round(&self) -> Round {
        let round = self.rounds.fetch_add(1, Relaxed);
        let has_limit_cases_left =
            self.large_cases.load(Relaxed) < limit_cases(&self.mix).count() as u64;
        match round % CYCLE {
            _ if round < OPENING_ROUNDS => self.next_pack(),
            1.. if has_limit_cases_left => Round::Large(self.large_cases.fetch_add(1, Relaxed)),
            1 => Round::Medium(round),
            3 if round % (2 * CYCLE) == 3 => Round::Large(self.large_cases.fetch_add(1, Relaxed)),
            _ => self.next_pack(),
        }
    }

    fn next_pack(&self) -> Round {
        let len = self.pack_len.load(Relaxed);
        let first = self.small_cases.fetch_add(len, Relaxed);
        Round::Small(first..first + len)
    }

    pub fn play(&self, round: &Round, trial: &Trial) -> Result<Played, ProgramError> {
        let limit = max_side(self.mix.format);
        // The three kinds of round draw from separate stretches of the seed's cases.
        let (shapes, cases): (Vec<Shape>, Vec<TestCase>) = match *round {
            Round::Small(ref indices) => {
                indices.clone().map(|index| self.small_case(index)).unzip()
            }
            Round::Medium(index) => {
                let sides = limit / 50..=limit * 3 / 10;
                [self.mix.sized(sides.clone(), sides).shaped_case(1 << 62 | index)]
                    .into_iter()
                    .unzip()
            }
            Round::Large(index) => {
                let at_random = || self.mix.sized(limit / 3..=limit, limit / 3..=limit);
                let generator =
                    limit_cases(&self.mix).nth(index as usize).unwrap_or_else(at_random);
                [generator.shaped_case(1 << 63 | index)].into_iter().unzip()
            }
        };
        let mut elapsed = Duration::ZERO;
        for run in cases.chunks(self.mix.format.max_cases().unwrap_or(MAX_PACK) as usize) {
            let (failure, time) = trial.judge(run, trial.hunt.limits)?;
            elapsed += time;
            if let Some(failure) = failure {
                self.pack_len.store((cases.len() as u64 / 4).max(1), Relaxed);
                return Ok(Err(failure));
            }
        }
        if let Round::Small(_) = round {
            let growth = self.pack_time.div_duration_f64(elapsed).min(8.0);
            self.pack_len.store(((cases.len() as f64 * growth) as u64).clamp(1, MAX_PACK), Relaxed);
        }
        let is_at_limit =
            |case: &TestCase| case.grid.view().rows().max(case.grid.view().cols()) == limit;
        Ok(Ok(shapes.into_iter().zip(cases.iter().map(is_at_limit)).collect()))
    }

    fn small_case(&self, index: u64) -> (Shape, TestCase) {
        let longest = RAMP.iter().find(|&&(end, _)| index < end).map(|&(_, side)| side);
        let longest = longest.unwrap_or(match index % 32 {
            0 => 40,
            1..8 => 16,
            _ => 9,
        });
        let shortest = if index % 8 == 7 { 1 } else { 3 };
        self.mix.sized(shortest..=longest, shortest..=longest).shaped_case(index)
    }
}
