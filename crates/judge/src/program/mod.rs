//! Builds and runs a user's solution. There is no sandbox: it runs with the user's own permissions.

mod build;
mod compiler;
mod files;
mod headers;
mod java;
mod language;
mod launch;
mod limits;
mod machine;
#[cfg(unix)]
mod process_tree;
mod run;
mod running;
mod stderr;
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
use firemaze_core::Format;
pub use headers::HeaderCache;
use language::Allowance;
pub use language::Language;
use launch::Launch;
pub use limits::Limits;
#[cfg(unix)]
pub use process_tree::{adopt_orphans, kill_programs};
pub use run::{Ending, ProgramError, Run};

const SANITIZERS: [&str; 5] = [
    "-O0",
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
const MAX_WARNINGS: usize = 3;

/// A command that reads a judge file on standard input and writes the answers.
#[derive(Clone, Debug)]
pub struct Program {
    launch: Launch,
    allowance: Allowance,
    /// `None` for a command or an executable.
    build: Option<Arc<Build>>,
    input_file: Option<String>,
    /// The build with sanitizers, made on first use. `None` if this program is that build.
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
    /// gets its own empty folder in there. A file in no known language must be an executable.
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

    /// The language standard that the source was built with, if it did not compile with the usual
    /// one.
    pub fn unusual_standard(&self) -> Option<&'static str> {
        let build = self.build.as_ref()?;
        build.standard.filter(|_| build.is_misnamed() || !build.has_usual_standard())
    }

    /// Whether the program runs in an interpreter, such as Python or JavaScript.
    pub fn is_interpreted(&self) -> bool {
        self.allowance == Allowance::Python
    }

    /// What the judge of `format` allows a program in this language.
    pub fn judges_limits(&self, format: Format) -> Limits {
        Limits::of_judge(format, self.allowance)
    }

    /// The program built with sanitizers, so that it crashes at its first undefined behaviour.
    /// `None` if its compiler cannot do that.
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

    /// Up to three compiler warnings that point at real bugs, with their line numbers. A "may be
    /// uninitialized" warning counts only if the variable's initial value changes the run on one of
    /// `inputs`.
    pub fn compiler_warnings(&self, inputs: &[&[u8]], limits: Limits) -> Vec<(u32, String)> {
        let Some(build) = &self.build else { return Vec::new() };
        let mut warnings = compiler::warnings(&build.messages, &build.source.to_string_lossy());
        let runs_with = |value| -> Option<Vec<_>> {
            let program = self.variant(&[&format!("-ftrivial-auto-var-init={value}")])?;
            let run = |input| program.run_on(input, limits).ok().map(|it| (it.ending, it.output));
            inputs.iter().copied().map(run).collect()
        };
        let differs = || Some(runs_with("zero")? != runs_with("pattern")?);
        let initial_value_matters = || !inputs.is_empty() && differs() == Some(true);
        if warnings.iter().any(|it| it.is_maybe) && !initial_value_matters() {
            warnings.retain(|it| !it.is_maybe);
        }
        warnings.sort_by_key(|it| it.is_maybe);
        warnings.into_iter().take(MAX_WARNINGS).map(|it| (it.line, it.text)).collect()
    }

    /// The files that the source seems to open. Each name comes with a copy of the program that
    /// gets its input in that file. The file is only written if it lies inside the scratch folder.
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
