//! The result of running a program.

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
        /// Why it did not start. The kind is `Unsupported` for a file in no known language.
        source: io::Error,
    },
    /// The source does not compile. Holds the compiler's messages.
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
    /// Exited with code 0.
    Finished,
    /// Crashed. The text names the signal or the exit code, and starts with `stack overflow` if
    /// that was the cause.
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
    /// How many bytes it wrote to standard error in all.
    pub error_len: u64,
    /// The wall-clock time.
    pub elapsed: Duration,
    /// The CPU time of the program and its children.
    pub cpu_time: Duration,
    /// The time in which the program and its children were all asleep or waiting.
    pub idle_time: Duration,
    /// The peak resident bytes. A run of a few milliseconds may show less than it used.
    pub peak_memory: u64,
    /// The source line that standard error names as the place of the crash.
    pub source_line: Option<u32>,
    /// The error that a sanitizer reported.
    pub objection: Option<String>,
    /// Whether it read its standard input. Also true if its source may read in a way that we cannot
    /// detect.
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
