//! Other people's programs, named on the command line.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use firemaze_judge::{HeaderCache, Language, Program};
use tempfile::TempDir;

use crate::{cleanup::Temporary, messages::shown};

const NO_FOLDER: &str = "cannot create a temporary folder (set TMPDIR)";

/// A temporary folder that goes when this does, or on a signal.
pub struct Workshop {
    folder: Temporary<TempDir>,
    builds: AtomicUsize,
    headers: HeaderCache,
}

impl Workshop {
    pub fn new() -> Result<Self> {
        firemaze_judge::adopt_orphans();
        let folder = Temporary::new(|| TempDir::with_prefix("firemaze-")).context(NO_FOLDER)?;
        let headers = HeaderCache::new(folder.inner.path());
        Ok(Self { folder, builds: AtomicUsize::new(0), headers })
    }

    pub fn path(&self) -> &Path {
        self.folder.inner.path()
    }

    /// A source file, or a command split into words as a shell would, without running one.
    pub fn program(&self, text: &Path, flags: &[String]) -> Result<Program> {
        let words = text.to_str().and_then(shlex::split).unwrap_or_default();
        let is_missing_source = words.len() < 2 && Language::of(text).next().is_some();
        if text.is_file() || is_missing_source {
            let folder = self.path().join(self.builds.fetch_add(1, Relaxed).to_string());
            // Not with its parents: after Ctrl-C they are gone, and must stay so.
            std::fs::create_dir(&folder).context(NO_FOLDER)?;
            return Ok(self.headers.compile(text, &folder, flags)?);
        }
        let (name, arguments) =
            words.split_first().with_context(|| format!("\"{}\" is not a command", shown(text)))?;
        Ok(Program::new(name, arguments))
    }
}
