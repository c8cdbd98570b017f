//! Someone's solution, as a process. This is no sandbox: it runs with the user's own rights.

mod build;
mod complaint;
#[cfg(unix)]
mod family;
mod files;
mod java;
mod language;
mod launch;
mod limits;
mod run;
#[cfg(unix)]
mod supervise;
#[cfg(unix)]
mod unix;

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Seek, Write},
    path::Path,
    sync::Arc,
};

use build::Build;
#[cfg(unix)]
pub use family::{adopt_orphans, kill_programs};
use firemaze_core::Format;
use language::Allowance;
pub use language::Language;
use launch::Launch;
pub use limits::Limits;
pub use run::{Ending, ProgramError, Run};

/// A command that reads a judge file on standard input and writes the answers.
#[derive(Clone, Debug)]
pub struct Program {
    launch: Launch,
    allowance: Allowance,
    /// `None` for a command or an executable.
    build: Option<Arc<Build>>,
    input_file: Option<String>,
}

impl Program {
    /// A command, run directly and not through a shell, in the current folder.
    pub fn new<A: Into<OsString>>(
        name: impl Into<OsString>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        let words: Vec<_> =
            [name.into()].into_iter().chain(arguments.into_iter().map(Into::into)).collect();
        let allowance = Allowance::of_command(&words);
        Self {
            launch: Launch { words, has_blanks: false },
            allowance,
            build: None,
            input_file: None,
        }
    }

    /// Builds a source in any [`Language`] into `folder`, which must outlive the program. Each run
    /// of it gets an empty folder there. Any other file must be executable.
    ///
    /// # Errors
    /// If the source or its compiler is missing, or it does not compile.
    pub fn compile(source: &Path, folder: &Path) -> Result<Self, ProgramError> {
        Self::compile_with(source, folder, &[])
    }

    /// As [`Self::compile`], with more `flags` for the compiler or the interpreter.
    ///
    /// # Errors
    /// If the source or its compiler is missing, or it does not compile.
    pub fn compile_with(
        source: &Path,
        folder: &Path,
        flags: &[String],
    ) -> Result<Self, ProgramError> {
        if let Some(built) = Build::first_that_compiles(source, folder, flags)? {
            return Ok(Self::built(built));
        }
        let unknown = || {
            io::Error::new(
                io::ErrorKind::Unsupported,
                "it is neither an executable nor in a known language",
            )
        };
        let allowance = build::as_executable(source).and_then(|it| it.ok_or_else(unknown));
        let allowance = allowance.map_err(|error| ProgramError::cannot_start(source, error))?;
        Ok(Self { allowance, ..Self::new::<&str>(std::path::absolute(source)?, []) })
    }

    /// Whether the system can run the file at `path` by itself.
    pub fn is_executable(path: &Path) -> bool {
        build::as_executable(path).is_ok_and(|allowance| allowance.is_some())
    }

    fn built((build, launch): (Build, Launch)) -> Self {
        let allowance = build.language.allowance;
        Self { launch, allowance, build: Some(Arc::new(build)), input_file: None }
    }

    /// The standard that it was built with, if the usual one of its language refused it.
    pub fn unusual_standard(&self) -> Option<&'static str> {
        let build = self.build.as_ref()?;
        build.standard.filter(|standard| build.language.standards.first() != Some(standard))
    }

    /// Whether it runs in Python, JavaScript or the like.
    pub fn is_interpreted(&self) -> bool {
        self.allowance == Allowance::Python
    }

    /// What the judge of `format` allows a program in this language.
    pub fn judges_limits(&self, format: Format) -> Limits {
        Limits::of_judge(format, self.allowance)
    }

    /// Builds it again to crash at its first undefined behaviour, if its compiler can.
    pub fn sanitized(&self) -> Option<Self> {
        let built = Self::built(self.build.as_ref()?.with_sanitizers()?);
        Some(Self { input_file: self.input_file.clone(), ..built })
    }

    /// For each file that its source seems to open, that name and the same program with its input
    /// in that file, if it lies in the scratch folder.
    pub fn with_input_files(&self) -> Vec<(String, Self)> {
        let names = self.build.iter().flat_map(|build| files::named_in(&build.text));
        names.map(|name| (name.clone(), Self { input_file: Some(name), ..self.clone() })).collect()
    }

    /// Runs with `input` as standard input. Whatever it started is killed when it ends: see also
    /// [`adopt_orphans`].
    ///
    /// # Errors
    /// If it cannot be started, which is always so on systems other than Unix.
    pub fn run(&self, mut input: File, limits: Limits) -> Result<Run, ProgramError> {
        let scratch =
            self.build.as_ref().map(|build| tempfile::tempdir_in(&build.folder)).transpose()?;
        let folder = scratch.as_ref().map(tempfile::TempDir::path);
        if let Some((folder, name)) = folder.zip(self.input_file.as_ref()) {
            files::plant(&mut input, folder, name)?;
            input = tempfile::tempfile()?;
        }
        // Baekjoon runs programs in `/`, and many in JavaScript rely on that.
        #[cfg(unix)]
        if let Some((folder, build)) = folder.zip(self.build.as_ref())
            && ["\"dev/std", "'dev/std", "./dev/std"].iter().any(|path| build.text.contains(path))
        {
            std::os::unix::fs::symlink("/dev", folder.join("dev"))?;
        }
        let start = input.stream_position().ok();
        let (mut run, mut errors) = self.launch.run(input.try_clone()?, folder, limits)?;
        run.has_read_input = input.stream_position().ok() != start;
        if let Some((folder, build)) = folder.zip(self.build.as_ref()) {
            run.written_file = files::written(folder, self.input_file.as_deref(), limits.output)?;
            let name = build.source.file_name().unwrap_or_default().to_string_lossy();
            errors = errors.replace(&*build.source.to_string_lossy(), &name);
            run.source_line = complaint::source_line(&errors, &name);
        }
        if let Ending::Crashed(cause) = &run.ending {
            if complaint::tells_of_full_heap(&errors) {
                run.ending = Ending::OutOfMemory;
            } else if complaint::tells_of_stack_overflow(&errors) && !cause.starts_with("stack") {
                run.ending = Ending::Crashed(format!("stack overflow, {cause}"));
            }
        }
        run.error_tail = complaint::telling_lines(&errors).into_bytes();
        Ok(run)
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
}

/// Does nothing: only Unix runs programs.
#[cfg(not(unix))]
pub fn adopt_orphans() {}

/// Does nothing: only Unix runs programs.
#[cfg(not(unix))]
pub fn kill_programs() {}
