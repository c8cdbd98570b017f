//! Builds a source file as a judge would.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Ending, Language, Limits, ProgramError, java,
    language::Allowance,
    launch::{Launch, fill},
};

/// Checks the syntax, and names the real interpreter: a version manager's wrapper is slow to
/// start, and may choose another in the scratch folder.
const PYTHON_CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
print(sys.executable)
";

const SANITIZERS: [&str; 4] =
    ["-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// A source, and how it was built.
#[derive(Clone, Debug)]
pub(super) struct Build {
    pub language: &'static Language,
    pub standard: Option<&'static str>,
    /// The file that the tools saw, and so name in their messages.
    pub source: PathBuf,
    pub text: String,
    pub folder: PathBuf,
    pub flags: Vec<String>,
}

impl Build {
    /// Tries each language and standard that fits. `None` if there is none.
    pub fn first_that_compiles(
        source: &Path,
        folder: &Path,
        flags: &[String],
    ) -> Result<Option<(Self, Launch)>, ProgramError> {
        let has_standard =
            flags.iter().any(|flag| flag.starts_with("-std=") || flag.starts_with("--std="));
        let mut complaints = Vec::new();
        for language in Language::of(source) {
            let bytes =
                fs::read(source).map_err(|error| ProgramError::cannot_start(source, error))?;
            let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
            // An absolute path cannot be taken for an option.
            let (source, folder) = (std::path::absolute(source)?, std::path::absolute(folder)?);
            let mut build =
                Self { language, standard: None, source, text, folder, flags: flags.to_vec() };
            build.prepare()?;
            for index in 0..if has_standard { 1 } else { language.standards.len().max(1) } {
                build.standard = language.standards.get(index).copied();
                match build.compile() {
                    Err(ProgramError::DoesNotCompile(words)) => complaints.push(words),
                    result => return result.map(|launch| Some((build, launch))),
                }
            }
        }
        // The author meant the standard with the fewest errors, or else the one that gets furthest.
        // A compiler that lacks a standard says nothing about the source.
        let errors = |words: &String| {
            let first =
                words.lines().find_map(|line| line.split_once(": error")).map_or("", |it| it.0);
            let place: Vec<u32> = first.split(':').flat_map(str::parse).collect();
            (
                words.contains("unrecognized command"),
                words.matches("error").count(),
                std::cmp::Reverse(place),
            )
        };
        let Some(mut words) = complaints.into_iter().min_by_key(errors) else { return Ok(None) };
        let is_cxx = |text: String| ["using namespace", "std::"].iter().any(|it| text.contains(it));
        if source.extension() == Some("c".as_ref()) && fs::read_to_string(source).is_ok_and(is_cxx)
        {
            words.insert_str(0, "error: this looks like C++ in a file named as C: name it .cpp\n");
        }
        let line = |line: &str| firemaze_core::printable(line.replace('\t', "    ").as_bytes());
        Err(ProgramError::DoesNotCompile(
            words.lines().take(30).map(line).collect::<Vec<_>>().join("\n"),
        ))
    }

    pub fn with_sanitizers(&self) -> Option<(Self, Launch)> {
        let mut build = self.language.has_sanitizers.then(|| self.clone())?;
        build.folder.push("sanitized");
        build.flags.extend(SANITIZERS.map(str::to_owned));
        fs::create_dir_all(&build.folder).ok()?;
        build.compile().ok().map(|launch| (build, launch))
    }

    /// Writes the files that the language's commands expect.
    fn prepare(&mut self) -> io::Result<()> {
        if self.language.build.contains("check.py") {
            fs::write(self.folder.join("check.py"), PYTHON_CHECK)?;
        }
        if let Some(name) = self.language.copy_as {
            let extension = self.source.extension().unwrap_or_default().to_ascii_lowercase();
            let public_class = java::classes(&self.text).public;
            let copy = self.folder.join(fill(
                name,
                &[("extension", &extension), ("public_class", public_class.as_ref())],
            ));
            if copy != self.source {
                fs::write(&copy, &self.text)?;
            }
            self.source = copy;
        }
        Ok(())
    }

    fn compile(&self) -> Result<Launch, ProgramError> {
        let limits =
            Limits { time: Duration::from_secs(300), memory: u64::MAX, ..Limits::default() };
        let compiler = self.command(self.language.build, "");
        let (run, errors) =
            compiler.run(tempfile::tempfile()?, None, limits).map_err(|error| match error {
                ProgramError::CannotStart { name, source }
                    if source.kind() == io::ErrorKind::NotFound =>
                {
                    let cause = format!("it is not installed, and {} needs it", self.language.name);
                    ProgramError::cannot_start(name, io::Error::new(source.kind(), cause))
                }
                other => other,
            })?;
        let output = String::from_utf8_lossy(&run.output);
        if run.ending != Ending::Finished {
            return Err(ProgramError::DoesNotCompile(errors + &output));
        }
        Ok(self.command(self.language.run, output.trim_end()))
    }

    /// Fills in all blanks but those that depend on the limits.
    fn command(&self, template: &str, python: &str) -> Launch {
        let class = java::classes(&self.text).main;
        let blanks = [
            ("source", self.source.as_os_str()),
            ("dir", self.folder.as_os_str()),
            ("std", self.standard.unwrap_or_default().as_ref()),
            ("class", class.as_ref()),
            ("python", python.as_ref()),
        ];
        let words = template.split(' ').flat_map(|word| match word {
            "{flags}" => self.flags.iter().map(OsString::from).collect(),
            _ => vec![fill(word, &blanks)],
        });
        Launch { words: words.collect(), has_blanks: true }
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
    // Files from a Windows disk all have the right to run, so that alone says little.
    Ok(match text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
        Some(command) if may_run => Some(Allowance::of_command(command.split_whitespace())),
        _ => (may_run && start.contains(&0)).then_some(Allowance::None),
    })
}
