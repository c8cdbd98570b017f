//! What comes of running a program.

use std::{ffi::OsString, io, time::Duration};

/// Why a program could not be tested at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// A compiler, an interpreter or the program itself could not be started.
    #[error("cannot run {name:?}")]
    CannotStart {
        /// What was to be started.
        name: OsString,
        /// Why it was not. The kind is `Unsupported` for a file in no known language.
        source: io::Error,
    },
    /// The compiler's own words.
    #[error("the source does not compile:\n{0}")]
    DoesNotCompile(String),
    /// The reference gave no usable answer.
    #[error("the reference fails: {0}")]
    BadReference(String),
    /// A limit or a fault of this machine, such as an old compiler, may be why the program failed.
    #[error("{0}")]
    Machine(String),
    /// A temporary file or a pipe failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ProgramError {
    pub(super) fn cannot_start(name: impl Into<OsString>, source: io::Error) -> Self {
        Self::CannotStart { name: name.into(), source }
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With exit code 0.
    Finished,
    /// With the signal or exit code that is named, after `stack overflow` if that was the cause.
    Crashed(String),
    /// Killed at the time limit.
    OutOfTime,
    /// Over the memory limit.
    OutOfMemory,
    /// Killed at the output limit.
    EndlessOutput,
}

/// What one run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub output: Vec<u8>,
    /// The last lines of its standard error that say what went wrong, without a stack trace.
    pub error_tail: Vec<u8>,
    /// How many bytes it wrote there in all.
    pub error_len: u64,
    /// From start to end, by the wall clock.
    pub elapsed: Duration,
    /// The time that it and its children computed.
    pub cpu_time: Duration,
    /// The time in which they all slept or waited.
    pub idle_time: Duration,
    /// In resident bytes. A run of a few milliseconds may show less than it used.
    pub peak_memory: u64,
    /// The line of the source that standard error blames.
    pub source_line: Option<u32>,
    /// What a sanitizer in it objected to.
    pub objection: Option<String>,
    /// Whether it read from the standard input that it was given, or its source may do so unseen.
    pub has_read_input: bool,
    /// The name and text of a file that it wrote in its scratch folder.
    pub written_file: Option<(String, Vec<u8>)>,
}

impl Run {
    /// A run that finished, for a solver that is not a process.
    pub fn finished(output: Vec<u8>, elapsed: Duration) -> Self {
        Self {
            ending: Ending::Finished,
            output,
            error_tail: Vec::new(),
            error_len: 0,
            elapsed,
            cpu_time: elapsed,
            idle_time: Duration::ZERO,
            peak_memory: 0,
            source_line: None,
            objection: None,
            has_read_input: true,
            written_file: None,
        }
    }
}
