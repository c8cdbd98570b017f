//! What a run may use, and what each judge allows.

use std::time::Duration;

use firemaze_core::Format;

use super::language::Allowance;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Wall-clock time, unless it [is a judge's limit](Self::is_time_a_judges).
    pub time: Duration,
    /// Peak resident bytes. The stack may be as large.
    pub memory: u64,
    /// Bytes on standard output.
    pub output: usize,
    /// Whether `time` is a judge's limit. If so, a run is stopped when its CPU time or its time
    /// asleep passes [`Self::LEEWAY`] times that.
    pub is_time_a_judges: bool,
    /// Whether `memory` is a judge's limit. If so, a run is stopped at [`Self::LEEWAY`] times that.
    pub is_memory_a_judges: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 << 20,
            output: 16 << 20,
            is_time_a_judges: false,
            is_memory_a_judges: false,
        }
    }
}

impl Limits {
    /// Machines differ by about this factor, so a run only fails a judge's limit by exceeding it
    /// this many times over.
    pub const LEEWAY: u32 = 2;

    /// Limits that are not confirmed default to 2 s and 512 MB. Unknown allowances default to
    /// Baekjoon's.
    pub(super) fn of_judge(format: Format, allowance: Allowance) -> Self {
        let (seconds, megabytes, allowance) = match format {
            Format::Waterloo | Format::Bapc => (1, 256, allowance),
            Format::Cses => (1, 512, Allowance::None),
            Format::Hrbust => (1, 32, allowance),
            _ => (2, 512, allowance),
        };
        let (seconds, megabytes) = match allowance {
            Allowance::None => (seconds, megabytes),
            Allowance::Java => (2 * seconds + 1, 2 * megabytes + 16),
            Allowance::Python => (3 * seconds + 2, 2 * megabytes + 32),
        };
        let (time, memory) = (Duration::from_secs(seconds), megabytes << 20);
        Self { time, memory, is_time_a_judges: true, is_memory_a_judges: true, ..Self::default() }
    }

    /// The time at which a run is stopped.
    pub fn most_time(&self) -> Duration {
        self.time.saturating_mul(if self.is_time_a_judges { Self::LEEWAY } else { 1 })
    }

    /// The memory at which a run is stopped.
    pub fn most_memory(&self) -> u64 {
        self.memory.saturating_mul(if self.is_memory_a_judges { Self::LEEWAY.into() } else { 1 })
    }

    /// The stack size. It is capped even with no memory limit, because each thread reserves this
    /// much.
    pub(super) fn stack(&self) -> u64 {
        self.memory.min(1 << 30)
    }
}
