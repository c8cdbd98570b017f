//! Someone's solution, as a process. This is no sandbox: it runs with the user's own rights.

mod compile;
#[cfg(unix)]
mod supervise;
#[cfg(unix)]
mod unix;

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Seek, Write},
    path::Path,
    process::Command,
    time::Duration,
};

/// Why a program could not be tested at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// A compiler, an interpreter or the program itself could not be started.
    #[error("cannot run {name:?}")]
    CannotStart {
        /// What was to be started.
        name: OsString,
        /// Why it was not.
        source: io::Error,
    },
    /// The compiler's own words.
    #[error("the source does not compile:\n{0}")]
    DoesNotCompile(String),
    /// The reference gave no usable answer.
    #[error("the reference fails: {0}")]
    BadReference(String),
    /// A temporary file or a pipe failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What one run may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// By the wall clock.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes on standard output.
    pub output: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 512 << 20, output: 16 << 20 }
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With exit code 0.
    Finished,
    /// With the signal or exit code that is named.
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
    /// The end of its standard error.
    pub error_tail: Vec<u8>,
    /// From start to end, by the wall clock.
    pub elapsed: Duration,
}

impl Run {
    /// A run that finished, for a solver that is not a process.
    pub fn finished(output: Vec<u8>, elapsed: Duration) -> Self {
        Self { ending: Ending::Finished, output, error_tail: Vec::new(), elapsed }
    }
}

/// A command that reads a judge file on standard input and writes the answers.
#[derive(Clone, Debug)]
pub struct Program {
    name: OsString,
    arguments: Vec<OsString>,
}

impl Program {
    /// A command, run directly and not through a shell.
    pub fn new<A: Into<OsString>>(
        name: impl Into<OsString>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        Self { name: name.into(), arguments: arguments.into_iter().map(Into::into).collect() }
    }

    /// Compiles a C, C++, Rust, Java or Python source into `folder`, which must outlive the
    /// program. Any other file is taken to be executable.
    ///
    /// # Errors
    /// If the source or its compiler is missing, or it does not compile.
    pub fn compile(source: &Path, folder: &Path) -> Result<Self, ProgramError> {
        compile::compile(source, folder)
    }

    /// Runs with `input` as standard input. Whatever it started is killed when it ends.
    ///
    /// # Errors
    /// If it cannot be started, which is always so on systems other than Unix.
    pub fn run(&self, input: File, limits: Limits) -> Result<Run, ProgramError> {
        let mut command = self.command();
        // A backtrace would push a panic's message out of the end of standard error.
        command.stdin(input).env_remove("RUST_BACKTRACE");
        #[cfg(unix)]
        return supervise::run(command, limits);
        #[cfg(not(unix))]
        Err(io::Error::other(format!("running {command:?} within {limits:?} needs Unix")).into())
    }

    /// As [`Self::run`], on a text.
    ///
    /// # Errors
    /// If it cannot be started, or a temporary file cannot be written.
    pub fn run_on(&self, input: &[u8], limits: Limits) -> Result<Run, ProgramError> {
        // A file spares us a writer that could block on a program that never reads.
        let mut file = tempfile::tempfile()?;
        file.write_all(input)?;
        file.rewind()?;
        self.run(file, limits)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments);
        command
    }
}

fn cannot_start(command: &Command, source: io::Error) -> ProgramError {
    ProgramError::CannotStart { name: command.get_program().to_owned(), source }
}

/// Kills every running [`Program`] and blocks all further runs. Call it before dying of a signal.
pub fn kill_programs() {
    #[cfg(unix)]
    supervise::kill_all();
}
