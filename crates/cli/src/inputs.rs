//! The files that a command reads.

use std::{
    fmt,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use firemaze_batch::Input;
use same_file::Handle;

use crate::{
    layouts,
    messages::{self, shown},
};

/// A file, or standard input if its path is `-`.
pub struct Source {
    pub path: PathBuf,
    /// The path within the folder that was named, or else the file's name.
    relative: PathBuf,
    /// Known for regular files.
    pub len: Option<u64>,
}

impl Source {
    pub fn new(path: &Path) -> Self {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() && !is_dash(path));
        Self {
            path: path.to_owned(),
            relative: path.file_name().unwrap_or_default().into(),
            len: metadata.map(|metadata| metadata.len()),
        }
    }

    /// A file that was found under `folder`.
    pub fn under(folder: &Path, path: &Path) -> Self {
        Self { relative: path.strip_prefix(folder).unwrap_or(path).to_owned(), ..Self::new(path) }
    }

    pub fn is_stdin(&self) -> bool {
        is_dash(&self.path)
    }

    pub fn open<'a>(&self, no_mmap: bool) -> Result<Input<'a>> {
        if no_mmap || self.is_stdin() {
            return self.open_raw().map(Input::from_reader);
        }
        Input::open(&self.path).with_context(|| format!("cannot open {self}"))
    }

    /// The bytes as they are stored.
    pub fn open_raw(&self) -> Result<Box<dyn Read>> {
        if !self.is_stdin() {
            let file = File::open(&self.path).with_context(|| format!("cannot open {self}"))?;
            return Ok(Box::new(file));
        }
        if io::stdin().is_terminal() {
            messages::note("reading from the keyboard; end the input with Ctrl-D");
        }
        Ok(Box::new(io::stdin()))
    }

    /// The text, unpacked and in UTF-8.
    pub fn open_text(&self) -> Result<Box<dyn Read>> {
        let text = self.open(true)?.into_text().with_context(|| format!("cannot read {self}"))?;
        Ok(Box::new(text))
    }

    /// The identity of a regular file, under whatever name.
    pub fn handle(&self) -> Option<Handle> {
        if self.is_stdin() {
            return Handle::stdin().ok();
        }
        self.len.and_then(|_| Handle::from_path(&self.path).ok())
    }

    /// `sub/NAME.ans` for `FOLDER/sub/NAME.in.gz`.
    pub fn answer_name(&self) -> PathBuf {
        layouts::answer_name(if self.is_stdin() { Path::new("stdin") } else { &self.relative })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&if self.is_stdin() { "<stdin>".to_owned() } else { shown(&self.path) })
    }
}

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` is named as an archive.
pub fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz" || extension == "zst")
}

pub fn unpacked_name(path: &Path) -> PathBuf {
    if is_packed(path) { path.with_extension("") } else { path.to_owned() }
}

/// `None` if any length is unknown.
pub fn total_len(sources: &[Source]) -> Option<u64> {
    sources.iter().map(|source| source.len).sum()
}
