//! A command line, and its start.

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
    /// The folder of its build. A user's own command has none, and no blanks in its options.
    pub build_folder: Option<PathBuf>,
}

/// The bytes of stack and heap that a solution gets. A compiler keeps the machine's usual ones.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub stack: u64,
    pub heap: u64,
}

/// A run, with all that is needed to tell whether it was fair.
pub(super) struct Attempt {
    pub run: Run,
    /// The end of its standard error.
    pub errors: String,
    /// The signal that it died of, unless we sent it or know its cause.
    pub signal: Option<Signal>,
    /// We did not get to watch it for a while, as after Ctrl-Z.
    pub was_paused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(super) enum Signal {
    Segfault,
    FileSize,
    /// One that the system or a user sends, and that no bug would raise.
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
        room: Option<Room>,
    ) -> Result<Attempt, ProgramError> {
        let mut command = Command::new(&self.words[0]);
        for word in &self.words[1..] {
            let option = word.to_str().filter(|word| word.starts_with('-'));
            match option.zip(room).filter(|_| self.build_folder.is_some()) {
                Some((option, room)) => command.arg(room.fill(option)),
                None => command.arg(word),
            };
        }
        if let Some(build_folder) = &self.build_folder {
            // What it leaves when it is killed then goes with the build.
            command.env("TMPDIR", build_folder).env("MONO_DISABLE_SHARED_AREA", "1");
            // We read its messages.
            command.env("LANGUAGE", "en").env("UBSAN_OPTIONS", "print_stacktrace=1");
            // Leaking is no fault in a program that ends at once.
            command.env("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1");
        }
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command.stdin(input).env_remove("RUST_BACKTRACE");
        #[cfg(unix)]
        return super::supervise::run(command, limits, room.map(|it| it.stack));
        #[cfg(not(unix))]
        Err(std::io::Error::other(format!("running {command:?} with {limits:?} needs Unix")).into())
    }
}

impl Room {
    fn fill(self, option: &str) -> OsString {
        let megabytes = (self.heap >> 20).clamp(16, 1 << 14);
        // Node must notice an overflow before the system does.
        let sizes = [megabytes, (self.stack >> 20).max(1), (self.stack >> 10) * 7 / 8];
        let sizes = sizes.map(|size| OsString::from(size.to_string()));
        fill(option, &[("mb", &*sizes[0]), ("stack_mb", &*sizes[1]), ("stack_kb", &*sizes[2])])
    }
}

/// Replaces each `{name}` that has a value. What is put in is not looked at again.
pub(super) fn fill(template: &str, blanks: &[(&str, &OsStr)]) -> OsString {
    let mut word = OsString::new();
    for piece in template.split_inclusive('}') {
        let filled = blanks
            .iter()
            .find_map(|(name, value)| Some((piece.strip_suffix(&format!("{{{name}}}"))?, *value)));
        let (text, value) = filled.unwrap_or((piece, OsStr::new("")));
        word.extend([text.as_ref(), value]);
    }
    word
}
