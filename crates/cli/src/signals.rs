//! Tidies up when a signal ends the program.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

static LEFTOVERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn leftovers() -> MutexGuard<'static, Vec<PathBuf>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, a signal removes a temporary file or folder that a destructor would have.
pub struct RemoveOnSignal(PathBuf);

impl RemoveOnSignal {
    pub fn new(path: &Path) -> Self {
        leftovers().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for RemoveOnSignal {
    fn drop(&mut self) {
        leftovers().retain(|path| *path != self.0);
    }
}

#[cfg(not(unix))]
pub fn watch() {}

#[cfg(unix)]
pub fn watch() {
    use std::fs;

    use libc::{SIGBUS, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let watched = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ, SIGBUS]
        .into_iter()
        .filter(|&signal| take_over(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        firemaze_judge::kill_programs();
        // Held to the end, so that no other thread starts a new file.
        let leftovers = leftovers();
        for path in leftovers.iter() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
        if signal == SIGBUS {
            crate::messages::error(&anyhow::anyhow!(
                "an input file was truncated, or its disk failed, while it was mapped into memory; \
                 --no-mmap reads files that may change"
            ));
            signal_hook::low_level::exit(crate::TROUBLE.into());
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

/// Removes the runtime's own handler, which would end the program first. Returns `false` for a
/// signal that the user had ignored, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code)]
fn take_over(signal: libc::c_int) -> bool {
    // SAFETY: only the two built-in dispositions are set, before any other thread exists.
    unsafe {
        let was_ignored = libc::signal(signal, libc::SIG_DFL) == libc::SIG_IGN;
        if was_ignored {
            libc::signal(signal, libc::SIG_IGN);
        }
        !was_ignored
    }
}
