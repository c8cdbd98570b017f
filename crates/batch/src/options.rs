//! The settings of a run.

use std::num::NonZeroUsize;

use firemaze_core::{Engine, Format, ReadError, Reader, SimdLevel};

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
    /// Whether to read every case in the file, whatever its count lines say.
    pub all_cases: bool,
    /// The bytes that a thread takes at a time. Chosen to suit the file if `None`.
    pub chunk_len: Option<NonZeroUsize>,
}

impl Options {
    /// Opens the top of a file.
    pub(crate) fn open<'t>(
        &self,
        text: &'t [u8],
        format: Option<Format>,
    ) -> Result<Reader<'t>, ReadError> {
        if self.all_cases { Reader::for_all_cases(text, format) } else { Reader::new(text, format) }
    }
}
