//! The settings of a run.

use std::num::NonZeroUsize;

use firemaze_core::{Engine, Format, SimdLevel};

/// Settings for a [`Batch`](crate::Batch). Start from the default and assign to fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Detected from each file if `None`.
    pub format: Option<Format>,
    /// One per core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// Which searches to use.
    pub engine: Engine,
    /// Which instruction set to use.
    pub simd: SimdLevel,
    /// Whether to go on after a case that cannot be read.
    pub keep_going: bool,
    /// The bytes that a thread takes at a time. Chosen to suit the file if `None`.
    pub chunk_len: Option<NonZeroUsize>,
}
