//! The sizes, times and counts that bound a hunt.

use std::time::Duration;

use firemaze_core::Format;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

// Sizes.

/// A case is *tiny* up to this many cells. No right solution spends noticeable time on one.
pub const TINY_CELLS: usize = 150;
/// A case is *small* up to this many cells. Even our slowest solvers are quick on one.
pub const SMALL_CELLS: usize = 2500;
/// The first side of a growing maze, to check that the solution gets it right while it is small.
pub const CONTROL_SIDE: usize = 10;
/// The later sides are the longest side divided by each of these.
pub const SCALE_STEPS: [usize; 3] = [16, 3, 1];
/// A failure below this side may be a logic bug, and is not blamed on the size.
pub const LEAST_SCALE_SIDE: usize = 20;
/// Up to this side, only an exponential search can break a limit.
pub const EXPLOSION_SIDE: usize = 70;
/// The fire has a *wide front* if more cells than this catch fire in one minute. Then even habits
/// that judges accept, such as JavaScript's `shift`, take quadratic time.
pub const WIDE_FRONT: usize = 12_000;

/// The longest side of each random small case, in turn.
pub const SMALL_SIDES: [usize; 16] = [4, 5, 7, 9, 9, 16, 5, 9, 9, 16, 7, 9, 9, 16, 9, 40];
/// The last stage alternates between small cases and larger ones. Each pair is the range of a
/// larger case's sides, in per cent of the longest side.
pub const LARGER_SIDES: [[usize; 2]; 3] = [[2, 30], [2, 30], [33, 100]];
/// The time for small cases between two rounds of larger ones.
pub const SMALL_TURN: Duration = ms(100);

// One run.

/// The start-up time that is assumed until it has been measured.
pub const SLOWEST_START_UP: Duration = ms(2500);
/// The least that a run costs us. Most of it goes on forking a process that holds large mazes.
pub const CHEAPEST_RUN: Duration = ms(3);
/// A run on tiny cases counts as a hang after this time plus three start-ups for each case.
pub const HANG: Duration = ms(700);
/// The same, with two start-ups, for a run while shrinking. A time-out there is not reported.
pub const QUICK_HANG: Duration = ms(100);
/// The time limit for the user's reference, which is often a brute force.
pub const REFERENCE_TIME: Duration = ms(60_000);
/// The time and memory limits for a sanitized build, which is several times slower and larger.
pub const SANITIZED: (Duration, u64) = (ms(2000), 2 << 30);
/// The log keeps this many bytes of an output once it is checked.
pub const KEPT_OUTPUT: usize = 4096;

// Files of many cases.

/// Any judge may put this many tiny cases in a file, so such a file must keep to the limits.
pub const FEW_CASES: usize = 8;
/// The number of cases in a full file, if the judge states no maximum.
pub const MANY_CASES: usize = 100;
/// A file with the judge's maximum number of tiny cases may take this many time limits, plus the
/// start-up. That is less than the usual leeway, because on the judge some cases would be large.
pub const FULL_FILE_LEEWAY: f64 = 1.2;
/// The number of files that test whether one case affects the next.
pub const MIXED_FILES: usize = 12;
/// A file of random cases is sized to take this time plus two start-ups.
pub const FILE_TIME: Duration = ms(50);
/// A file that fails as a whole is split into this many parts.
pub const PARTS: usize = 4;

pub fn most_cases(format: Format) -> usize {
    const MOST: usize = 20_000;
    let most = if format.has_case_count() { format.max_cases() } else { Some(1) };
    most.map_or(MOST, |most| MOST.min(most as usize))
}

// Stages.

/// The time for random small cases before the cases at the limits.
pub const RANDOM_SMALL_TIME: Duration = ms(600);
/// When a class is marked, random cases use this seed. They end after this many cases or this many
/// full files, whichever comes first.
pub const MARKING_SEED: u64 = 1;
pub const MARKING_CASES: usize = 2000;
pub const MARKING_FILES: usize = 60;
/// The time for the skills when they are tested only to explain a failure on the user's tests.
pub const EXPLAINING: Duration = ms(60_000);
/// Once a bug is known, no large maze is started later than this into the hunt.
pub const AFTER_A_BUG: Duration = ms(7000);
pub const SHRINKING: Duration = ms(3000);
/// The time to shrink a hang, a format error or a sanitizer's finding. A smaller case adds little
/// to these, and hangs and sanitized runs are slow.
pub const BRIEF_SHRINKING: Duration = ms(1000);
/// On a long side or list, the shrinker tries to drop a piece of each size at this many places.
pub const TRIES_PER_SIZE: usize = 8;
/// The number of random pairs of 3 x 3 cases to try in place of two that only fail together.
pub const TINY_PAIRS: u64 = 200;
pub const BISECTING: Duration = ms(8000);
/// A counter-example is run this many more times, to see whether it always fails.
pub const REPEATS: usize = 2;

/// The most format errors that a report lists.
pub const MOST_FORMAT_ERRORS: usize = 3;

// Growth.

/// Slowness is blamed on one feature of a maze only if the maze is this many times cheaper without
/// it.
pub const LEAST_COST_RATIO: f64 = 6.0;
/// The time that our plain BFS takes for one cell on a current core.
pub const USUAL_CELL_TIME: Duration = Duration::from_nanos(10);
/// A machine that is this many times slower than that gets a longer time limit.
pub const SLOW_MACHINE: f64 = 1.2;
/// The time limit grows by at most this factor.
pub const MOST_STRETCH: f64 = 4.0;

// Identifying a known mistake.

/// The CPU time that the solution gets for the new cases that confirm a mistake.
pub const CONFIRMING: Duration = ms(3000);
/// The least and the greatest number of such cases.
pub const CONFIRMING_CASES: (usize, usize) = (150, 30_000);
/// The solution may crash on some of those cases, but it must answer this many.
pub const LEAST_CONFIRMING_ANSWERS: usize = 120;
/// The time for the whole stage.
pub const IDENTIFYING: Duration = ms(15_000);
/// The most cases that are generated, counting those that only the imitators solve.
pub const MOST_NEW_CASES: usize = 100_000;
