//! Where results go: standard output, or a file that appears whole or not at all.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{
    inputs::{Source, is_dash, is_packed},
    messages::{shown, warning},
    signals::RemoveOnSignal,
};

pub enum Output {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    Staged {
        file: NamedTempFile,
        target: PathBuf,
        _cleanup: RemoveOnSignal,
    },
}

impl Output {
    /// Standard output for `None` and for `-`.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) if !is_dash(path) => {
                if is_packed(path) {
                    let name = shown(path);
                    warning(format_args!("{name} will be plain text; pack it through a pipe"));
                }
                Self::create_file(path).with_context(|| format!("cannot write {}", shown(path)))
            }
            _ => Ok(Self::Stdout),
        }
    }

    fn create_file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        // Replacing the file behind `/dev/stdout` would lose what `>>` was meant to keep.
        if existing.is_some()
            && Handle::stdout().is_ok_and(|it| Handle::from_path(path).ok() == Some(it))
        {
            return Ok(Self::Stdout);
        }
        // Writing through a link keeps the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create = |path: &Path| File::create_new(path);
        let folder = target.parent().unwrap_or(&target);
        let file = tempfile::Builder::new().prefix(".firemaze-").make_in(folder, create)?;
        if let Some(metadata) = existing {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        Ok(Self::Staged { _cleanup: RemoveOnSignal::new(file.path()), file, target })
    }

    /// Puts the file in place. Without this call, an earlier file stays as it was.
    pub fn finish(mut self) -> Result<()> {
        self.flush().context("cannot write the output")?;
        if let Self::Staged { file, target, .. } = self {
            let persisted = file.persist(&target).map_err(|failure| failure.error);
            persisted.with_context(|| format!("cannot write {}", shown(&target)))?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Direct(file) => file.write(bytes),
            Self::Staged { file, .. } => file.as_file_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Stdout = self { io::stdout().flush() } else { Ok(()) }
    }
}

pub fn refuse_to_overwrite<'s>(
    target: &Path,
    inputs: impl IntoIterator<Item = &'s Source>,
) -> Result<()> {
    // Opening a pipe to compare it would block.
    if target.is_file()
        && let Ok(existing) = Handle::from_path(target)
    {
        let is_input = inputs.into_iter().any(|input| input.handle().as_ref() == Some(&existing));
        ensure!(!is_input, "{} is an input, and will not be overwritten", shown(target));
    }
    Ok(())
}

/// Writes a whole file at once.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    let mut output = Output::create(Some(path))?;
    output.write_all(contents).with_context(|| format!("cannot write {}", shown(path)))?;
    output.finish()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", shown(path)))
}

/// Prints a report's line. The exit code carries the verdict even if nobody reads on.
pub fn report(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Prints `fields` after those that every report has. The schema's number changes only if a
/// field's meaning does.
pub fn report_json(is_ok: bool, fields: impl Serialize) -> Result<()> {
    report(serde_json::to_string_pretty(&Json::new(is_ok, fields))?)
}

#[derive(Serialize)]
pub struct Json<T> {
    schema: u32,
    ok: bool,
    #[serde(flatten)]
    fields: T,
}

impl<T> Json<T> {
    pub fn new(ok: bool, fields: T) -> Self {
        Self { schema: 1, ok, fields }
    }
}

/// Whether the reader of our output has left, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
