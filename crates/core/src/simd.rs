//! Picks an instruction set at run time. Every kernel has one source, compiled once per level.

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
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($level.level, $simd => $work)
    };
}
pub(crate) use with_simd;
