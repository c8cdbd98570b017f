//! The system calls that the standard library lacks. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::{
    fs, io,
    mem::MaybeUninit,
    os::{fd::RawFd, unix::process::ExitStatusExt},
    process::ExitStatus,
    time::Duration,
};

/// Waits until a pipe can be read without blocking, and says which can. Negative ones are ignored.
pub(super) fn wait_for_data(pipes: [RawFd; 2], timeout: Duration) -> [bool; 2] {
    let mut polled = pipes.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and the length describe one live array. On failure nothing is ready.
    unsafe { libc::poll(polled.as_mut_ptr(), 2, timeout.as_millis() as libc::c_int) };
    polled.map(|pipe| pipe.revents != 0)
}

pub(super) fn kill_group(leader: u32) {
    // SAFETY: no memory is involved. The leader has not been reaped, so its number is still ours.
    unsafe { libc::kill(-(leader as libc::pid_t), libc::SIGKILL) };
}

/// Whether a child has ended. It is left unreaped.
pub(super) fn has_ended(child: u32) -> bool {
    let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: `info` is writable, and valid both as zeros and as `waitid` leaves it.
    unsafe {
        libc::waitid(libc::P_PID, child, info.as_mut_ptr(), options) != 0
            || info.assume_init().si_signo != 0
    }
}

/// Reaps a child. Returns its status and, if that can be told, its peak resident bytes.
pub(super) fn reap(child: u32) -> io::Result<(ExitStatus, Option<u64>)> {
    let mut status = 0;
    let (mut theirs, mut ours) =
        (MaybeUninit::<libc::rusage>::zeroed(), MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: all pointers are to live locals, and a `rusage` is valid as zeros.
    let (theirs, ours) = unsafe {
        while libc::wait4(child as libc::pid_t, &raw mut status, 0, theirs.as_mut_ptr()) < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        libc::getrusage(libc::RUSAGE_SELF, ours.as_mut_ptr());
        (theirs.assume_init().ru_maxrss, ours.assume_init().ru_maxrss)
    };
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    // A child starts with its parent's peak on record, so only a clearly higher one is its own.
    Ok((ExitStatus::from_raw(status), (theirs > ours + ours / 8).then_some(theirs as u64 * unit)))
}

/// The highest peak of resident bytes in a running process tree, or 0 without Linux's `/proc`.
pub(super) fn peak_memory(process: u32) -> u64 {
    let read =
        |name: &str| fs::read_to_string(format!("/proc/{process}/{name}")).unwrap_or_default();
    let status = read("status");
    let kibibytes =
        status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    let children = read(&format!("task/{process}/children"));
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    children.map(peak_memory).fold(kibibytes.unwrap_or(0) * 1024, u64::max)
}

pub(super) fn describe(status: ExitStatus) -> String {
    // The standard library writes `signal: 11 (SIGSEGV)`.
    status
        .code()
        .map_or_else(|| status.to_string().replace(':', ""), |code| format!("exit code {code}"))
}
