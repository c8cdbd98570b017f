//! Builds the user's programs that are named on the command line.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use firemaze_judge::{HeaderCache, Language, Program};
use tempfile::TempDir;

use crate::{cleanup::Temporary, messages::shown};

const NO_FOLDER: &str = "cannot create a temporary folder (set TMPDIR)";

/// A temporary folder for builds. It is deleted on drop, or on a signal.
pub struct Builder {
    folder: Temporary<TempDir>,
    builds: AtomicUsize,
    headers: HeaderCache,
}

impl Builder {
    pub fn new() -> Result<Self> {
        firemaze_judge::adopt_orphans();
        let folder = Temporary::new(|| TempDir::with_prefix("firemaze-")).context(NO_FOLDER)?;
        let headers = HeaderCache::new(folder.inner.path());
        Ok(Self { folder, builds: AtomicUsize::new(0), headers })
    }

    pub fn path(&self) -> &Path {
        self.folder.inner.path()
    }

    /// The program for `text`, which is a source file or a command. A command is split into words
    /// as a shell would split it, but no shell is run.
    pub fn program(&self, text: &Path, flags: &[String]) -> Result<Program> {
        let words = text.to_str().and_then(shlex::split).unwrap_or_default();
        let is_missing_source = words.len() < 2 && Language::of(text).next().is_some();
        if text.is_file() || is_missing_source {
            let folder = self.path().join(self.builds.fetch_add(1, Relaxed).to_string());
            // Not `create_dir_all`: Ctrl-C deletes the parent folder, and it must stay deleted.
            std::fs::create_dir(&folder).context(NO_FOLDER)?;
            return Ok(self.headers.compile(text, &folder, flags)?);
        }
        let (name, arguments) =
            words.split_first().with_context(|| format!("\"{}\" is not a command", shown(text)))?;
        Ok(Program::new(name, arguments))
    }
}
