//! Writes to a temporary file, and puts it in place at the end, so that a failed run changes
//! nothing. Links, the owner and the mode are treated as a shell's `>` treats them.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::cleanup::Temporary;

/// The most symbolic links that Linux follows.
const MOST_LINKS: usize = 40;

pub struct Staged {
    file: Temporary<NamedTempFile>,
    pub target: PathBuf,
    /// The file that is there already, open for writing.
    earlier: Option<File>,
    /// Whether the new file may take its place. If not, it is copied into the earlier one.
    may_replace: bool,
}

/// `path`, and then the target of each symbolic link in turn. The last need not exist.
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
        let Some(old) = &earlier else {
            return Ok(Self { file: beside?, target, earlier, may_replace: true });
        };
        let beside = beside.and_then(|new| copy_rights(old, new.inner.as_file()).map(|()| new));
        let may_replace = beside.is_ok();
        let file = beside.or_else(|_| Temporary::new(NamedTempFile::new))?;
        Ok(Self { file, target, earlier, may_replace })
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

    pub fn finish(self) -> io::Result<()> {
        let mut new = self.file.inner;
        if self.may_replace {
            match new.persist(&self.target) {
                Ok(_) => return Ok(()),
                // A mount point cannot be replaced, but it can be written.
                Err(failure) if self.earlier.is_some() => new = failure.file,
                Err(failure) => return Err(failure.error),
            }
        }
        if let Some(mut earlier) = self.earlier {
            new.rewind()?;
            earlier.set_len(0)?;
            io::copy(&mut new, &mut earlier)?;
        }
        Ok(())
    }
}

/// Gives `new` the owner and mode of `old`. Fails if `old` has other hard links, or if either
/// has an access list.
fn copy_rights(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if metadata.nlink() > 1 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    #[cfg(target_os = "linux")]
    for file in [old, new] {
        if rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0; 0]).is_ok() {
            return Err(io::ErrorKind::Unsupported.into());
        }
    }
    new.set_permissions(metadata.permissions())
}
