//! Picks an instruction set at run time. Each vector loop has one source for all of them.

use std::fmt;

use fearless_simd::Level;

/// An instruction set that this CPU can run.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    pub(crate) level: Level,
    name: &'static str,
}

impl SimdLevel {
    /// The fastest level on this CPU.
    pub fn best() -> Self {
        Self::fastest_first().next().unwrap_or(Self { level: Level::new(), name: "portable" })
    }

    /// Every level on this CPU, fastest first.
    pub fn available() -> Vec<Self> {
        std::iter::once(Self::best()).chain(Self::fastest_first().skip(1)).collect()
    }

    /// A short name such as `avx2`.
    pub fn name(self) -> &'static str {
        self.name
    }

    fn fastest_first() -> impl Iterator<Item = Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = {
            let detected = Level::new();
            [
                (detected.as_avx512().map(Level::Avx512), "avx512"),
                (detected.as_avx2().map(Level::Avx2), "avx2"),
                (detected.as_sse4_2().map(Level::Sse4_2), "sse4.2"),
                (detected.as_sse2().map(Level::Sse2), "sse2"),
            ]
        };
        #[cfg(target_arch = "aarch64")]
        let levels = [(Level::new().as_neon().map(Level::Neon), "neon")];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels: [(Option<Level>, &str); 0] = [];
        levels.into_iter().filter_map(|(level, name)| Some(Self { level: level?, name }))
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name)
    }
}

/// Evaluates `$work` with `$simd` bound to the token of a [`SimdLevel`].
///
/// `$work` is compiled once for each instruction set, so keep it to an inner loop, and out of
/// functions that other crates may inline.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        match $level.level {
            Level::Avx512($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            Level::Avx2($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            // SSE4.2 gains too little to be worth its own copy of the code.
            level => {
                let $simd = level.as_sse2().expect("SSE2 is part of x86-64");
                $crate::simd::out_of_line(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($level.level, $simd => $work)
    };
}
pub(crate) use with_simd;

/// Keeps the SSE2 copy, which few CPUs run, from being inlined and bloating its caller.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}
