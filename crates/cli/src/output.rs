//! Where results go: standard output, or a file that appears whole or not at all.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use serde::Serialize;

use crate::{
    inputs::{Source, is_dash, is_packed},
    messages::{escaped, shown, warning},
    staged::Staged,
};

pub enum Output {
    Stdout,
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Direct(File),
    Staged {
        file: Staged,
        warns_if_replacing: bool,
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
        #[cfg(unix)]
        if let Some(file) = crate::staged::links(path).find_map(|name| descriptor(&name)) {
            return file.map(Self::Direct);
        }
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        // Replacing the file behind standard output would lose what `>>` was meant to keep.
        if Handle::stdout().is_ok_and(|it| Handle::from_path(path).ok() == Some(it)) {
            return Ok(Self::Stdout);
        }
        Ok(Self::Staged { file: Staged::new(path)?, warns_if_replacing: false })
    }

    /// Warns if a file with other contents gets replaced. For names that the user did not choose.
    pub fn warn_if_replacing(mut self) -> Self {
        if let Self::Staged { warns_if_replacing, .. } = &mut self {
            *warns_if_replacing = true;
        }
        self
    }

    /// Puts the file in place. Without this call, an earlier file stays as it was.
    pub fn finish(mut self) -> Result<()> {
        self.flush().context("cannot write the output")?;
        if let Self::Staged { file, warns_if_replacing } = self {
            let name = shown(
                std::env::current_dir()
                    .ok()
                    .and_then(|it| file.target.strip_prefix(it).ok())
                    .unwrap_or(&file.target),
            );
            let is_different = warns_if_replacing && file.differs().unwrap_or(true);
            file.finish().with_context(|| format!("cannot write {name}"))?;
            if is_different {
                warning(format_args!("replaced {name}, which was different"));
            }
        }
        Ok(())
    }
}

/// The descriptor that `path` names, such as `/dev/fd/3`. Opening it again would lose its offset.
#[cfg(unix)]
#[allow(unsafe_code)]
fn descriptor(path: &Path) -> Option<io::Result<File>> {
    let number: libc::c_int = path.file_name()?.to_str()?.parse().ok()?;
    (path.parent()?.canonicalize().ok()? == fs::canonicalize("/dev/fd").ok()?).then(|| {
        // SAFETY: asking for flags involves no memory. A descriptor with none is open, and is one
        // that we inherited and never close, since all of our own have the flag to close on exec.
        let inherited = unsafe {
            (libc::fcntl(number, libc::F_GETFD) == 0)
                .then(|| std::os::fd::BorrowedFd::borrow_raw(number))
        };
        Ok(inherited
            .ok_or_else(|| io::Error::other("it is not open"))?
            .try_clone_to_owned()?
            .into())
    })
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Direct(file) => file.write(bytes),
            Self::Staged { file, .. } => file.file().write(bytes),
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

/// Prints a report's line. A closed pipe is ignored, so that the exit code still gives the verdict.
pub fn report(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Prints `schema` and `ok`, and then the `fields`. The schema's number changes only if a
/// field's meaning does.
pub fn report_json(is_ok: bool, fields: impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(&Json::new(is_ok, fields))?;
    report(json.chars().map(escaped_in_json).collect::<String>())
}

/// Escapes what our text escapes too, and `serde_json` does not. All of that fits in 16 bits.
fn escaped_in_json(character: char) -> String {
    let text = character.to_string();
    if character < '\x7f' || escaped(&text) == text {
        return text;
    }
    format!("\\u{:04x}", u32::from(character))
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
