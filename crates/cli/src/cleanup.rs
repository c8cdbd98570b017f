//! Removes temporary files and kills child programs when we exit without running destructors.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use crate::{exit, messages};

static LEFTOVERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn leftovers() -> MutexGuard<'static, Vec<PathBuf>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file or folder that is removed even on such an exit.
pub struct Temporary<T> {
    pub inner: T,
    _entry: Entry,
}

struct Entry(PathBuf);

impl<T: AsRef<Path>> Temporary<T> {
    /// Holds the lock while it creates the file, so a thread that cleans up cannot miss it.
    pub fn new(create: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        let mut leftovers = leftovers();
        let inner = create()?;
        leftovers.push(inner.as_ref().to_owned());
        Ok(Self { _entry: Entry(inner.as_ref().to_owned()), inner })
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        leftovers().retain(|path| *path != self.0);
    }
}

/// Ends the programs that are running, and removes the temporary files.
pub fn before_dying() {
    firemaze_judge::kill_programs();
    remove_leftovers();
}

fn remove_leftovers() {
    // This thread may hold the lock itself, so wait for two seconds at most.
    let lock =
        |_| LEFTOVERS.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(1))).ok();
    let leftovers = (0..2000).find_map(lock);
    for path in leftovers.iter().flat_map(|it| it.iter()) {
        // Another thread may be adding its last files to the folder.
        let remove = |_| fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).is_ok();
        (0..3).any(remove);
    }
    // Held to the end, so that no other thread starts a new file.
    std::mem::forget(leftovers);
}

/// Ends with an error from any thread, even with no memory left.
pub fn fail(message: &str) -> ! {
    static IS_FAILING: AtomicBool = AtomicBool::new(false);
    if IS_FAILING.swap(true, Relaxed) {
        // Another thread is cleaning up, or else cleaning up has itself run out of memory.
        thread::sleep(Duration::from_secs(3));
    } else {
        let label = messages::error_label();
        let _ = io::Write::write_fmt(&mut io::stderr(), format_args!("{label} {message}\n"));
        before_dying();
    }
    #[cfg(unix)]
    signal_hook::low_level::exit(exit::trouble().into());
    #[cfg(not(unix))]
    std::process::exit(exit::trouble().into())
}
