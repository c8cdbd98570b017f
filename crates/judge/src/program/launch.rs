//! A command line, and its start.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    path::Path,
    process::Command,
};

use super::{Limits, ProgramError, Run};

#[derive(Clone, Debug)]
pub(super) struct Launch {
    /// Never empty.
    pub words: Vec<OsString>,
    /// Whether its options may have blanks for the memory limit, which a user's own command has not.
    pub has_blanks: bool,
}

impl Launch {
    /// Runs in `folder`, or else in the current one. Also returns the standard error.
    pub fn run(
        &self,
        input: File,
        folder: Option<&Path>,
        limits: Limits,
    ) -> Result<(Run, String), ProgramError> {
        let megabytes = (limits.memory >> 20).clamp(16, 1 << 14);
        // Node must notice an overflow before the system does.
        let sizes = [megabytes, (limits.stack() >> 20).max(1), (limits.stack() >> 10) * 7 / 8];
        let sizes = sizes.map(|size| OsString::from(size.to_string()));
        let blanks = [("mb", &*sizes[0]), ("stack_mb", &*sizes[1]), ("stack_kb", &*sizes[2])];
        let mut command = Command::new(&self.words[0]);
        for word in &self.words[1..] {
            let option = word.to_str().filter(|word| self.has_blanks && word.starts_with('-'));
            command.arg(option.map_or_else(|| word.clone(), |option| fill(option, &blanks)));
        }
        if let Some(folder) = folder {
            // Leaking is no fault in a program that ends at once.
            command.current_dir(folder).env("ASAN_OPTIONS", "detect_leaks=0");
        }
        command.stdin(input).env_remove("RUST_BACKTRACE");
        #[cfg(unix)]
        return super::supervise::run(command, limits);
        #[cfg(not(unix))]
        Err(std::io::Error::other(format!("running {command:?} needs Unix")).into())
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
