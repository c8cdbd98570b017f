//! A command line, and how to start it.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    path::{Path, PathBuf},
    process::Command,
};

use super::{Limits, ProgramError, Run};

#[derive(Clone, Debug)]
pub(super) struct Launch {
    /// Never empty.
    pub words: Vec<OsString>,
    /// The build's folder. `None` for a user's own command, whose options have no placeholders.
    pub build_folder: Option<PathBuf>,
}

/// The bytes of stack and heap that a solution gets. A compiler runs with the machine's defaults.
#[derive(Clone, Copy)]
pub(super) struct MemorySizes {
    pub stack: u64,
    pub heap: u64,
}

/// A run, with what is needed to tell whether the machine disturbed it.
pub(super) struct Attempt {
    pub run: Run,
    /// The end of the program's standard error.
    pub errors: String,
    /// The signal that killed the program, unless we sent it or know its cause.
    pub signal: Option<Signal>,
    /// We were suspended for part of the run, as after Ctrl-Z.
    pub was_paused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(super) enum Signal {
    Segfault,
    FileSize,
    /// A signal that the system or a user sends, and that no bug would raise.
    Kill,
    Other,
}

impl Launch {
    pub fn is_jvm(&self) -> bool {
        self.build_folder.is_some() && self.words[0] == "java"
    }

    /// Runs in `folder`, or else in the current one.
    pub fn run(
        &self,
        input: File,
        folder: Option<&Path>,
        limits: Limits,
        sizes: Option<MemorySizes>,
    ) -> Result<Attempt, ProgramError> {
        let mut command = Command::new(&self.words[0]);
        for word in &self.words[1..] {
            let option = word.to_str().filter(|word| word.starts_with('-'));
            match option.zip(sizes).filter(|_| self.build_folder.is_some()) {
                Some((option, sizes)) => command.arg(sizes.fill(option)),
                None => command.arg(word),
            };
        }
        if let Some(build_folder) = &self.build_folder {
            // If the program is killed, its temporary files are then deleted with the build.
            command.env("TMPDIR", build_folder).env("MONO_DISABLE_SHARED_AREA", "1");
            // We parse its messages, so they must be in English and have line numbers.
            command.env("LANGUAGE", "en").env("UBSAN_OPTIONS", "print_stacktrace=1");
            // A leak is not a bug in a program that ends at once.
            command.env("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1");
        }
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command.stdin(input).env_remove("RUST_BACKTRACE");
        #[cfg(unix)]
        return super::supervise::run(command, limits, sizes.map(|it| it.stack));
        #[cfg(not(unix))]
        Err(std::io::Error::other(format!("running {command:?} with {limits:?} needs Unix")).into())
    }
}

impl MemorySizes {
    fn fill(self, option: &str) -> OsString {
        let megabytes = (self.heap >> 20).clamp(16, 1 << 14);
        // Node gets 7/8 of the stack, so that it notices an overflow before the OS does.
        let sizes = [megabytes, (self.stack >> 20).max(1), (self.stack >> 10) * 7 / 8];
        let sizes = sizes.map(|size| OsString::from(size.to_string()));
        fill(option, &[("mb", &*sizes[0]), ("stack_mb", &*sizes[1]), ("stack_kb", &*sizes[2])])
    }
}

/// Replaces each `{name}` that has a value. The values are not searched for more placeholders.
pub(super) fn fill(template: &str, placeholders: &[(&str, &OsStr)]) -> OsString {
    let mut word = OsString::new();
    for piece in template.split_inclusive('}') {
        let filled = placeholders
            .iter()
            .find_map(|(name, value)| Some((piece.strip_suffix(&format!("{{{name}}}"))?, *value)));
        let (text, value) = filled.unwrap_or((piece, OsStr::new("")));
        word.extend([text.as_ref(), value]);
    }
    word
}
