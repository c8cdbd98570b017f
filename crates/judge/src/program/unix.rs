//! The system calls that the standard library lacks. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::{
    io,
    mem::MaybeUninit,
    os::{
        fd::RawFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    process::{Command, ExitStatus},
    time::Duration,
};

use super::machine::Ulimits;

/// Waits until a pipe can be read without blocking, and says which can. Negative descriptors are
/// ignored.
pub(super) fn wait_for_data(pipes: [RawFd; 2], timeout: Duration) -> [bool; 2] {
    let mut polled = pipes.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and the length describe one live array. On failure nothing is ready.
    unsafe { libc::poll(polled.as_mut_ptr(), 2, timeout.as_millis() as libc::c_int) };
    polled.map(|pipe| pipe.revents != 0)
}

/// Makes the child a session leader that adopts its own orphans, with a stack of `stack` bytes and
/// no core dump. On Linux the child dies when the other end of the pipe `lifeline` closes.
pub(super) fn isolate(command: &mut Command, stack: Option<u64>, lifeline: RawFd) {
    let prepare = move || {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: these calls touch only `limit`. A call that fails leaves the child as it was.
        unsafe {
            libc::setsid();
            libc::setrlimit(libc::RLIMIT_CORE, &raw const limit);
            if let Some(stack) = stack {
                libc::getrlimit(libc::RLIMIT_STACK, &raw mut limit);
                limit.rlim_cur = limit.rlim_max.min(stack as libc::rlim_t);
                libc::setrlimit(libc::RLIMIT_STACK, &raw const limit);
            }
        }
        become_reaper();
        die_with_parent(lifeline);
        Ok(())
    };
    // SAFETY: `prepare` only makes system calls, so it needs no lock that the fork left held.
    unsafe { command.pre_exec(prepare) };
}

/// Asks Linux to kill the whole process group when the other end of `pipe` closes. The leader also
/// asks to be killed when its parent dies, in case it closes the pipe itself.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn die_with_parent(pipe: RawFd) {
    #[cfg(target_os = "linux")]
    // SAFETY: no memory is involved, and the pipe was open at the fork.
    unsafe {
        const F_SETSIG: libc::c_int = 10;
        libc::fcntl(pipe, libc::F_SETFD, 0);
        libc::fcntl(pipe, libc::F_SETOWN, -libc::getpid());
        libc::fcntl(pipe, F_SETSIG, libc::SIGKILL);
        libc::fcntl(pipe, libc::F_SETFL, libc::O_ASYNC);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
}

/// For the stack this is the hard limit, because a child can raise its stack that far. For the rest
/// it is the soft limit, which we leave unchanged.
pub(super) fn ulimits() -> Ulimits {
    let limit = |resource| {
        let mut limit =
            libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the pointer is to a live local.
        unsafe { libc::getrlimit(resource, &raw mut limit) };
        let value = if resource == libc::RLIMIT_STACK { limit.rlim_max } else { limit.rlim_cur };
        if value == libc::RLIM_INFINITY { u64::MAX } else { value as _ }
    };
    Ulimits {
        stack: limit(libc::RLIMIT_STACK),
        address_space: limit(libc::RLIMIT_AS).min(limit(libc::RLIMIT_DATA)),
        cpu_seconds: limit(libc::RLIMIT_CPU),
    }
}

/// Adopts orphans, and stops ignoring `SIGCHLD`. No child can be waited for while it is ignored.
pub(super) fn prepare_to_reap() {
    // SAFETY: no new handler is installed.
    unsafe {
        let before = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        if before != libc::SIG_IGN {
            libc::signal(libc::SIGCHLD, before);
        }
    }
    become_reaper();
}

fn become_reaper() {
    #[cfg(target_os = "linux")]
    // SAFETY: no memory is involved.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

pub(super) fn is_in_our_session(process: u32) -> bool {
    // SAFETY: no memory is involved.
    unsafe { libc::getsid(process as libc::pid_t) == libc::getsid(0) }
}

pub(super) fn kill_group(leader: u32) {
    // SAFETY: no memory is involved. The leader has not been reaped, so its number is still ours.
    unsafe { libc::kill(-(leader as libc::pid_t), libc::SIGKILL) };
}

pub(super) fn kill(process: u32) {
    // SAFETY: no memory is involved.
    unsafe { libc::kill(process as libc::pid_t, libc::SIGKILL) };
}

/// Whether a child has ended. If `waits`, this blocks until it has. The child is not reaped.
pub(super) fn has_ended(child: u32, waits: bool) -> bool {
    let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
    let options = libc::WEXITED | libc::WNOWAIT | if waits { 0 } else { libc::WNOHANG };
    // SAFETY: `info` is writable, and valid both as zeros and as `waitid` leaves it.
    unsafe {
        libc::waitid(libc::P_PID, child, info.as_mut_ptr(), options) != 0
            || info.assume_init().si_signo != 0
    }
}

/// Reaps a child. Returns its status, its CPU time and its recorded peak of resident bytes.
pub(super) fn reap(child: u32) -> io::Result<(ExitStatus, Duration, u64)> {
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are to live locals, and a `rusage` is valid as zeros.
    let usage = unsafe {
        while libc::wait4(child as libc::pid_t, &raw mut status, 0, usage.as_mut_ptr()) < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        usage.assume_init()
    };
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    Ok((ExitStatus::from_raw(status), time(usage.ru_utime) + time(usage.ru_stime), peak(&usage)))
}

pub(super) fn own_peak_memory() -> u64 {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to a live local, and a `rusage` is valid as zeros.
    unsafe {
        libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
        peak(&usage.assume_init())
    }
}

fn peak(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

pub(super) fn describe(status: ExitStatus) -> String {
    // The standard library writes `signal: 11 (SIGSEGV)`.
    status
        .code()
        .map_or_else(|| status.to_string().replace(':', ""), |code| format!("exit code {code}"))
}
