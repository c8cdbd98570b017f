//! Builds a source file as a judge would.

use std::{
    borrow::Cow,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Ending, HeaderCache, Language, Limits, ProgramError, compiler, java,
    language::Allowance,
    launch::{Attempt, Launch, fill},
    machine,
};

/// A compiler's limits. They are only meant to stop a compiler that has run away.
const MAX_TIME: Duration = Duration::from_secs(150);
const MAX_MEMORY: u64 = 4 << 30;

/// A source, and how it was built.
#[derive(Clone, Debug)]
pub(super) struct Build {
    pub language: &'static Language,
    pub standard: Option<&'static str>,
    /// The file that the tools were given, which is the one that their messages name.
    pub source: PathBuf,
    pub text: String,
    pub folder: PathBuf,
    pub flags: Vec<String>,
    /// The compiler's standard error and standard output.
    pub messages: String,
    headers: Option<HeaderCache>,
}

impl Build {
    /// Tries each language and standard that fits the file's extension. `None` if no language fits.
    pub fn first_that_compiles(
        source: &Path,
        folder: &Path,
        flags: &[String],
        headers: Option<&HeaderCache>,
    ) -> Result<Option<(Self, Launch)>, ProgramError> {
        let has_standard =
            flags.iter().any(|flag| flag.starts_with("-std=") || flag.starts_with("--std="));
        let mut failed = Vec::new();
        for language in Language::of(source) {
            let mut build = Self::new(language, source, folder, flags)?;
            build.headers = headers.cloned();
            for index in 0..if has_standard { 1 } else { language.standards.len().max(1) } {
                build.standard = language.standards.get(index).copied();
                match build.compile()? {
                    Some(launch) => return Ok(Some((build, launch))),
                    None => failed.push(build.clone()),
                }
            }
        }
        let rank = |it: &Self| {
            compiler::rank(
                &it.messages,
                it.standard,
                &it.source.to_string_lossy(),
                it.is_misnamed(),
            )
        };
        match failed.into_iter().min_by_key(rank) {
            Some(build) => Err(ProgramError::DoesNotCompile(build.compile_error()?)),
            None => Ok(None),
        }
    }

    /// Builds the same source with more flags, in its own folder. Only for C and C++.
    pub fn variant(&self, flags: &[&str]) -> Option<(Self, Launch)> {
        let mut build = self.language.has_sanitizers.then(|| self.clone())?;
        build.folder = tempfile::tempdir_in(&self.folder).ok()?.keep();
        build.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        build.compile().ok()?.map(|launch| (build, launch))
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.source.file_name().unwrap_or_default().to_string_lossy()
    }

    /// Whether the file's extension belongs to another language, as with C++ in a `.c` file.
    pub fn is_misnamed(&self) -> bool {
        Language::of(&self.source).next() != Some(self.language)
    }

    /// Whether the build uses the standard that is tried first.
    pub fn has_usual_standard(&self) -> bool {
        self.standard == self.language.standards.first().copied()
    }

    /// Whether the source calls `malloc` or a relative. Unlike other allocators, those fail
    /// silently.
    pub fn calls_malloc(&self) -> bool {
        self.language.has_sanitizers && self.text.replace(' ', "").contains("alloc(")
    }

    /// A tool's `message`, without the folders of the build and the source.
    pub fn without_paths(&self, message: &str) -> String {
        let folders = [&*self.folder].into_iter().chain(self.source.parent());
        let strip =
            |message: String, folder: &Path| message.replace(&format!("{}/", folder.display()), "");
        folders.fold(message.to_owned(), strip)
    }

    /// Writes the files that the language's commands expect.
    fn new(
        language: &'static Language,
        source: &Path,
        folder: &Path,
        flags: &[String],
    ) -> Result<Self, ProgramError> {
        let bytes = fs::read(source).map_err(|error| ProgramError::cannot_start(source, error))?;
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        // An absolute path cannot be mistaken for an option.
        let (mut source, folder) = (std::path::absolute(source)?, std::path::absolute(folder)?);
        if language.build.contains("check.py") {
            fs::write(folder.join("check.py"), include_str!("check.py"))
                .map_err(machine::cannot_write)?;
        }
        if let Some(name) = language.copy_as {
            let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
            let public_class = java::classes(&text).public;
            let placeholders =
                [("extension", &*extension), ("public_class", public_class.as_ref())];
            let copy = folder.join(fill(name, &placeholders));
            if copy != source {
                fs::write(&copy, &text).map_err(machine::cannot_write)?;
            }
            source = copy;
        }
        let (flags, messages) = (flags.to_vec(), String::new());
        Ok(Self { language, standard: None, source, text, folder, flags, messages, headers: None })
    }

    /// `None` if the source does not compile.
    fn compile(&mut self) -> Result<Option<Launch>, ProgramError> {
        let Attempt { run, errors, .. } = match self.with_precompiled_header() {
            Some(attempt) => attempt,
            None => self.run_tool(self.language.build)?,
        };
        let output = String::from_utf8_lossy(&run.output);
        self.messages = errors + &output;
        Ok((run.ending == Ending::Finished).then(|| self.command(self.language.run, &output)))
    }

    /// `None` unless the build succeeds, because errors would name our header and not the author's
    /// line.
    fn with_precompiled_header(&self) -> Option<Attempt> {
        let folder = self.headers.as_ref()?.folder_for(self)?;
        let mut compiler = self.command(self.language.build, "");
        compiler.words.extend(["-I".into(), folder.into()]);
        self.run(&compiler).ok().filter(|it| it.run.ending == Ending::Finished)
    }

    /// The compile error to show. If the compiler is too old, or cannot even build an empty
    /// program, the machine is blamed and not the source.
    fn compile_error(&self) -> Result<String, ProgramError> {
        let Language { empty_program, extensions, version, min_version, .. } = self.language;
        let folder = tempfile::tempdir_in(&self.folder).map_err(machine::cannot_write)?;
        let source = folder.path().join("empty").with_extension(extensions[0]);
        fs::write(&source, empty_program).map_err(machine::cannot_write)?;
        let mut empty = Self::new(self.language, &source, folder.path(), &self.flags)?;
        empty.standard = self.standard;
        let excerpt = |build: &Self| compiler::excerpt(&build.without_paths(&build.messages));
        let tool = version.split(' ').next().unwrap_or_default();
        if empty.compile()?.is_none() {
            let flags = if self.flags.is_empty() { "" } else { " with these flags" };
            let words = format!("{tool} cannot build even an empty program{flags}");
            return Err(machine::fault(format!("{words}:\n{}", excerpt(&empty))));
        }
        let Attempt { run, errors, .. } = self.run_tool(version)?;
        let version =
            compiler::version(&(String::from_utf8_lossy(&run.output).into_owned() + &errors));
        match version {
            Some((version, numbers)) if numbers < *min_version => Err(machine::fault(format!(
                "{tool} refuses the source, but this compiler may be too old for it ({version}):\n{}",
                excerpt(self)
            ))),
            Some((version, _)) => {
                Ok(format!("{}\nnote: that was {tool}: {version}", excerpt(self)))
            }
            None => Ok(excerpt(self)),
        }
    }

    pub fn run_tool(&self, template: &str) -> Result<Attempt, ProgramError> {
        self.run(&self.command(template, ""))
    }

    /// Runs a tool. A non-zero exit code is a normal result. A signal or a broken limit is an
    /// error.
    fn run(&self, tool: &Launch) -> Result<Attempt, ProgramError> {
        let mut limits = Limits { time: MAX_TIME, memory: MAX_MEMORY, ..Limits::default() };
        limits.is_time_a_judges = true;
        let attempt = || tool.run(machine::temporary_file(b"")?, None, limits, None);
        let attempt =
            machine::repeat_if_disturbed(limits, attempt).map_err(|error| match error {
                ProgramError::CannotStart { name, source }
                    if source.kind() == io::ErrorKind::NotFound =>
                {
                    let cause = format!("it is not installed, and {} needs it", self.language.name);
                    ProgramError::cannot_start(name, io::Error::new(source.kind(), cause))
                }
                other => other,
            })?;
        machine::check(&attempt, limits, None)?;
        machine::check_disk_space()?;
        let how = match &attempt.run.ending {
            Ending::Finished => return Ok(attempt),
            Ending::Crashed(cause) if cause.starts_with("exit code") => return Ok(attempt),
            Ending::Crashed(cause) => cause,
            _ => "it took too much time or memory",
        };
        Err(machine::fault(format!("{} did not finish: {how}", tool.words[0].display())))
    }

    /// Fills in every placeholder that does not depend on the limits. `python` is the output of
    /// `check.py`.
    fn command(&self, template: &str, python: &str) -> Launch {
        let class = java::classes(&self.text).main;
        let placeholders = [
            ("source", self.source.as_os_str()),
            ("dir", self.folder.as_os_str()),
            ("std", self.standard.unwrap_or_default().as_ref()),
            ("class", class.as_ref()),
        ];
        let words = template.split(' ').flat_map(|word| match word {
            "{flags}" => self.flags.iter().map(OsString::from).collect(),
            "{python}" => python.lines().take(1).map(OsString::from).collect(),
            "{loader}" => python.lines().skip(1).map(OsString::from).collect(),
            _ => vec![fill(word, &placeholders)],
        });
        Launch { words: words.collect(), build_folder: Some(self.folder.clone()) }
    }
}

/// The allowance of a file that the system can run by itself, or `None` if it cannot.
pub(super) fn as_executable(path: &Path) -> io::Result<Option<Allowance>> {
    let (file, mut start) = (File::open(path)?, Vec::new());
    #[cfg(unix)]
    let may_run = std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = true;
    file.take(256).read_to_end(&mut start)?;
    let text = String::from_utf8_lossy(&start);
    // Every file from a Windows disk has the executable bit, so also look for `#!` or binary
    // content.
    Ok(match text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
        Some(command) if may_run => Some(Allowance::of_command(command.split_whitespace())),
        _ => (may_run && start.contains(&0)).then_some(Allowance::None),
    })
}
