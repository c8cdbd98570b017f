//! Someone's solution, as a process. This is no sandbox: it runs with the user's own rights.

mod build;
mod compiler;
mod complaint;
#[cfg(unix)]
mod family;
mod files;
mod headers;
mod java;
mod language;
mod launch;
mod limits;
mod machine;
mod run;
mod running;
#[cfg(unix)]
mod supervise;
#[cfg(unix)]
mod unix;

use std::{
    ffi::OsString,
    io,
    path::Path,
    sync::{Arc, OnceLock},
};

use build::Build;
#[cfg(unix)]
pub use family::{adopt_orphans, kill_programs};
use firemaze_core::Format;
pub use headers::HeaderCache;
use language::Allowance;
pub use language::Language;
use launch::Launch;
pub use limits::Limits;
pub use run::{Ending, ProgramError, Run};

const SANITIZERS: [&str; 5] = [
    "-O0",
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
const MOST_WARNINGS: usize = 3;

/// A command that reads a judge file on standard input and writes the answers.
#[derive(Clone, Debug)]
pub struct Program {
    launch: Launch,
    allowance: Allowance,
    /// `None` for a command or an executable.
    build: Option<Arc<Build>>,
    input_file: Option<String>,
    /// The build with sanitizers, once it is asked for. `None` in such a build itself.
    sanitized: Option<Arc<OnceLock<Option<Self>>>>,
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
            launch: Launch { words, build_folder: None },
            allowance,
            build: None,
            input_file: None,
            sanitized: Some(Arc::default()),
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
        Self::compile_from(source, folder, flags, None)
    }

    fn compile_from(
        source: &Path,
        folder: &Path,
        flags: &[String],
        headers: Option<&HeaderCache>,
    ) -> Result<Self, ProgramError> {
        if let Some(built) = Build::first_that_compiles(source, folder, flags, headers)? {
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
        let (build, sanitized) = (Some(Arc::new(build)), Some(Arc::default()));
        Self { launch, allowance, build, input_file: None, sanitized }
    }

    /// The standard that it was built with, if the usual one of its language refused it.
    pub fn unusual_standard(&self) -> Option<&'static str> {
        let build = self.build.as_ref()?;
        build.standard.filter(|_| build.is_misnamed() || !build.has_usual_standard())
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
        let build = || self.variant(&SANITIZERS).map(|it| Self { sanitized: None, ..it });
        let once = self.sanitized.as_ref()?.get_or_init(build).clone()?;
        Some(Self { input_file: self.input_file.clone(), ..once })
    }

    fn is_sanitized(&self) -> bool {
        self.sanitized.is_none()
    }

    fn variant(&self, flags: &[&str]) -> Option<Self> {
        let built = Self::built(self.build.as_ref()?.variant(flags)?);
        Some(Self { input_file: self.input_file.clone(), ..built })
    }

    /// Up to three of the compiler's warnings that point at real faults, with their lines. That a
    /// variable may be unset counts only if its first value changes the run on one of `inputs`.
    pub fn compiler_warnings(&self, inputs: &[&[u8]], limits: Limits) -> Vec<(u32, String)> {
        let Some(build) = &self.build else { return Vec::new() };
        let mut warnings = compiler::warnings(&build.remarks, &build.source.to_string_lossy());
        let runs_with = |value| -> Option<Vec<_>> {
            let program = self.variant(&[&format!("-ftrivial-auto-var-init={value}")])?;
            let run = |input| program.run_on(input, limits).ok().map(|it| (it.ending, it.output));
            inputs.iter().copied().map(run).collect()
        };
        let differs = || Some(runs_with("zero")? != runs_with("pattern")?);
        let first_value_matters = || !inputs.is_empty() && differs() == Some(true);
        if warnings.iter().any(|it| it.is_maybe) && !first_value_matters() {
            warnings.retain(|it| !it.is_maybe);
        }
        warnings.sort_by_key(|it| it.is_maybe);
        warnings.into_iter().take(MOST_WARNINGS).map(|it| (it.line, it.text)).collect()
    }

    /// For each file that its source seems to open, that name and the same program with its input
    /// in that file, if it lies in the scratch folder.
    pub fn with_input_files(&self) -> Vec<(String, Self)> {
        let names = self.build.iter().flat_map(|build| files::named_in(&build.text));
        names.map(|name| (name.clone(), Self { input_file: Some(name), ..self.clone() })).collect()
    }
}

/// Does nothing: only Unix runs programs.
#[cfg(not(unix))]
pub fn adopt_orphans() {}

/// Does nothing: only Unix runs programs.
#[cfg(not(unix))]
pub fn kill_programs() {}
