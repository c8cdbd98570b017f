//! Cleans up when a signal ends the program.

use anyhow::Result;

#[cfg(not(unix))]
#[allow(clippy::unnecessary_wraps)]
pub fn watch() -> Result<()> {
    Ok(())
}

#[cfg(unix)]
pub fn watch() -> Result<()> {
    use anyhow::Context;
    use libc::{SIGBUS, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    use crate::cleanup;

    crate::memory::watch();
    let watched = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ, SIGBUS]
        .into_iter()
        .filter(|&signal| reset_unless_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return Ok(()) };
    // SIGXFSZ is skipped. A write past `ulimit -f` also fails, and that error says more.
    let wait = move || match signals.forever().find(|&signal| signal != SIGXFSZ) {
        Some(SIGBUS) => cleanup::fail(
            "an input file was truncated, or its disk failed, while it was mapped into memory; --no-mmap reads files that may change",
        ),
        Some(signal) => {
            cleanup::before_dying();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        None => {}
    };
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(wait)
        .map(drop)
        .context("cannot start a thread")
}

/// Removes the Rust runtime's handler, which would end the program before ours runs. Returns
/// `false` for a signal that was set to be ignored, as by `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn reset_unless_ignored(signal: libc::c_int) -> bool {
    // SAFETY: only the two built-in dispositions are set, before any other thread exists.
    unsafe {
        let was_ignored = libc::signal(signal, libc::SIG_DFL) == libc::SIG_IGN;
        if was_ignored {
            libc::signal(signal, libc::SIG_IGN);
        }
        !was_ignored
    }
}
