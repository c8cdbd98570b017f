//! A file that appears whole or not at all, and is otherwise written as a shell's `>` would.

use std::{
    fs::{self, File, Metadata},
    io::{self, BufReader, Read, Seek},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::cleanup::Temporary;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Staged {
    file: Temporary<NamedTempFile>,
    pub target: PathBuf,
    /// The earlier file, if a new one cannot take its place and it must be filled instead.
    kept: Option<File>,
}

/// Each name on the way from `path` to the file that it stands for, which need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS)
}

impl Staged {
    pub fn new(path: &Path) -> io::Result<Self> {
        let earlier = match File::options().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file?),
        };
        let metadata = earlier.as_ref().map(File::metadata).transpose()?;
        if metadata.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let target = links(path).last().unwrap_or_else(|| path.to_owned());
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let beside = Temporary::new(|| {
            tempfile::Builder::new()
                .prefix(".firemaze-")
                .make_in(target.parent().unwrap_or(&target), create)
        });
        let Some(metadata) = metadata else {
            return Ok(Self { file: beside?, target, kept: None });
        };
        match beside.and_then(|file| stand_in_for(file.inner.as_file(), &metadata).map(|()| file)) {
            Ok(file) => Ok(Self { file, target, kept: None }),
            Err(_) => Ok(Self { file: Temporary::new(NamedTempFile::new)?, target, kept: earlier }),
        }
    }

    pub fn file(&mut self) -> &mut File {
        self.file.inner.as_file_mut()
    }

    /// Whether there is an earlier file, with other contents.
    pub fn differs(&self) -> io::Result<bool> {
        let Ok(earlier) = File::open(&self.target) else { return Ok(false) };
        let bytes = |file| BufReader::new(file).bytes().map(Result::ok);
        let new = self.file.inner.reopen()?;
        Ok(earlier.metadata()?.len() != new.metadata()?.len() || bytes(earlier).ne(bytes(new)))
    }

    pub fn finish(mut self) -> io::Result<()> {
        let Some(mut kept) = self.kept.take() else {
            return self
                .file
                .inner
                .persist(&self.target)
                .map(drop)
                .map_err(|failure| failure.error);
        };
        self.file().rewind()?;
        kept.set_len(0)?;
        io::copy(self.file(), &mut kept).map(drop)
    }
}

/// Gives `file` the earlier one's owner and mode. Other names for that one cannot be given.
fn stand_in_for(file: &File, earlier: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if earlier.nlink() > 1 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        fchown(file, Some(earlier.uid()), Some(earlier.gid()))?;
    }
    file.set_permissions(earlier.permissions())
}
