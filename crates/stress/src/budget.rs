//! The sizes, times and counts that bound a hunt.

use std::time::Duration;

use firemaze_core::Format;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

// Sizes.

/// No right method spends noticeable time on so small a case.
pub const TINY_CELLS: usize = 150;
/// The whole catalogue and the literal simulator are quick on this many cells.
pub const SMALL_CELLS: usize = 2500;
/// Skills of scale start on this side, to see that the maze is right while it is small.
pub const CONTROL_SIDE: usize = 10;
/// They go on with the longest side divided by each of these.
pub const SCALE_STEPS: [usize; 3] = [16, 3, 1];
/// A failure below this side may be one of logic.
pub const LEAST_SCALE_SIDE: usize = 20;
/// Up to this side, only a method that explodes can break a limit.
pub const EXPLOSION_SIDE: usize = 70;
/// With more cells catching fire in one minute, even accepted habits such as JavaScript's `shift`
/// turn quadratic.
pub const WIDE_FRONT: usize = 12_000;

/// The longest side of each random small case, in turn.
pub const SMALL_SIDES: [usize; 16] = [4, 5, 7, 9, 9, 16, 5, 9, 9, 16, 7, 9, 9, 16, 9, 40];
/// The open-ended hunt takes turns between small cases and sides between two percentages of the limit.
pub const LARGER_SIDES: [[usize; 2]; 3] = [[2, 30], [2, 30], [33, 100]];
pub const SMALL_TURN: Duration = ms(100);

// One run.

/// Assumed until the start-up has been timed.
pub const SLOWEST_START_UP: Duration = ms(2500);
/// What the quickest run costs us, mostly to fork a process that holds the large mazes.
pub const CHEAPEST_RUN: Duration = ms(3);
/// A run on tiny cases has hung after this long, beyond three start-ups for each case.
pub const HANG: Duration = ms(700);
/// The same for a try while shrinking, which accuses nobody.
pub const QUICK_HANG: Duration = ms(100);
/// A reference is often a brute force, and its speed is not on trial.
pub const REFERENCE_TIME: Duration = ms(60_000);
/// A sanitized build is several times slower and larger, and neither is on trial.
pub const SANITIZED: (Duration, u64) = (ms(2000), 2 << 30);
/// The log keeps this much of an output once it is marked.
pub const KEPT_OUTPUT: usize = 4096;

// Files of many cases.

/// Any judge may put this many tiny cases in a file, so they must keep to the limits together.
pub const FEW_CASES: usize = 8;
/// The cases in a full file, where the judge states no number.
pub const MANY_CASES: usize = 100;
/// The judge's number of tiny cases may take this many time limits, beyond the start-up. That is
/// less than the usual leeway, as on the judge some of them would be large.
pub const FULL_FILE_LEEWAY: f64 = 1.2;
/// How many files try whether one case disturbs the next.
pub const MIXED_FILES: usize = 12;
/// What a file of random cases should take, beyond two start-ups.
pub const FILE_TIME: Duration = ms(50);
/// A file that fails as a whole is split into this many.
pub const PARTS: usize = 4;

pub fn most_cases(format: Format) -> usize {
    const MOST: usize = 20_000;
    let most = if format.has_case_count() { format.max_cases() } else { Some(1) };
    most.map_or(MOST, |most| MOST.min(most as usize))
}

// Stages.

/// Random tiny cases before the cases at the limits.
pub const RANDOM_SMALL_TIME: Duration = ms(600);
/// While marking, random cases have this seed, and end after so many cases or full files.
pub const MARKING_SEED: u64 = 1;
pub const MARKING_CASES: usize = 2000;
pub const MARKING_FILES: usize = 60;
/// The ladder, when it is climbed only to explain a failure on the user's tests.
pub const EXPLAINING: Duration = ms(60_000);
/// Once a bug is known, no larger mazes are started this long into the hunt.
pub const AFTER_A_BUG: Duration = ms(7000);
pub const SHRINKING: Duration = ms(3000);
/// Hangs and sanitized runs cost much, and say little more when they are smaller.
pub const BRIEF_SHRINKING: Duration = ms(1000);
/// The places at which a piece of one size is dropped from a long side or list.
pub const TRIES_PER_SIZE: usize = 8;
/// Random pairs of 3 x 3 cases, in place of two larger ones that only fail together.
pub const TINY_PAIRS: u64 = 200;
pub const BISECTING: Duration = ms(8000);
/// An example is run again this often, to see that it fails every time.
pub const REPEATS: usize = 2;

/// Different flaws in the wording of answers that a report lists.
pub const MOST_FORMAT_ERRORS: usize = 3;

// Growth.

/// The cost must fall this many times when the one thing is taken away.
pub const LEAST_COST_RATIO: f64 = 6.0;
/// What the plain reference takes for a cell on a current core.
pub const USUAL_CELL_TIME: Duration = Duration::from_nanos(10);
/// A time limit is stretched on a machine that is between this many times slower.
pub const STRETCH: (f64, f64) = (1.2, 4.0);

// Names.

/// The CPU time that the solution gets for the fresh cases that check a name.
pub const CONFIRMING: Duration = ms(3000);
/// The least and the most such cases.
pub const CONFIRMING_CASES: (usize, usize) = (150, 30_000);
/// Some of them may crash it, but it must answer this many.
pub const LEAST_CONFIRMING_ANSWERS: usize = 120;
/// By the wall clock, for all of naming.
pub const IDENTIFYING: Duration = ms(15_000);
/// The most cases that are made for naming, with those that are only imitated.
pub const MOST_NEW_CASES: usize = 100_000;
