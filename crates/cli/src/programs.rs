//! Other people's programs, named on the command line.

use std::{cell::Cell, path::Path};

use anyhow::{Context, Result};
use firemaze_judge::Program;
use tempfile::TempDir;

use crate::{output, signals::RemoveOnSignal};

/// A temporary folder that goes when this does, or on a signal.
pub struct Workshop {
    folder: TempDir,
    builds: Cell<usize>,
    _cleanup: RemoveOnSignal,
}

impl Workshop {
    pub fn new() -> Result<Self> {
        let folder =
            TempDir::with_prefix("firemaze-").context("cannot create a temporary folder")?;
        Ok(Self { _cleanup: RemoveOnSignal::new(folder.path()), folder, builds: Cell::new(0) })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn build(&self, source: &Path) -> Result<Program> {
        let folder = self.path().join(self.builds.replace(self.builds.get() + 1).to_string());
        output::create_folder(&folder)?;
        Ok(Program::compile(source, &folder)?)
    }

    /// A source file, or a command split into words as a shell would, without running one.
    pub fn program(&self, text: &str) -> Result<Program> {
        if Path::new(text).is_file() {
            return self.build(Path::new(text));
        }
        let words = shlex::split(text).unwrap_or_default();
        let (name, arguments) =
            words.split_first().with_context(|| format!("{text:?} is not a command"))?;
        Ok(Program::new(name, arguments))
    }
}
