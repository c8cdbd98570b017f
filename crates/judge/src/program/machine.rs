//! Tells the faults of this machine from those of a program. A run that the machine may have spoilt
//! is repeated, or else is an error: it never becomes a verdict.

use std::{env, fs, io, io::Write};

#[cfg(unix)]
use super::unix::ulimits;
use super::{
    Ending, Limits, ProgramError,
    build::Build,
    complaint,
    launch::{Attempt, Signal},
};

/// What tools and runtimes say, in lower case, when the machine lets them down.
const BREAKDOWNS: [&str; 10] = [
    "no space left on device",
    "disk quota exceeded",
    "file too large",
    "file size limit exceeded",
    "resource temporarily unavailable",
    "signal terminated program",
    "during initialization of vm",
    "native thread",
    "unsupportedclassversionerror",
    "error while loading shared libraries",
];
/// What Python's `setrlimit` says. Without a hard limit, its arguments are at fault.
const REFUSED_LIMITS: [&str; 2] =
    ["not allowed to raise maximum limit", "current limit exceeds maximum limit"];
/// What they say when they get no more memory. That is their own fault, unless it is rationed.
const FAILED_ALLOCATIONS: [&str; 14] = [
    "bad_alloc",
    "memoryerror",
    "memory allocation",
    "memory exhausted",
    "out of memory",
    "insufficient memory",
    "process oom",
    "not allocate",
    "to allocate",
    "to reserve",
    "to map",
    "thread_create",
    "create thread",
    "new thread",
];
/// Some judges have them. Any other module that is missing is most likely misspelt.
const LIBRARIES: [&str; 6] = ["numpy", "scipy", "numba", "networkx", "sortedcontainers", "atcoder"];
/// The linker refuses more.
const LARGEST_GLOBALS: u64 = 2 << 30;
const REPEATS_AFTER_A_PAUSE: usize = 3;
/// A temporary folder with less room than this is full.
const LEAST_ROOM: usize = 32 << 10;
/// A runtime starts about a dozen threads, and each reserves a whole stack.
const STACKS_IN_A_RUNTIME: u64 = 32;

/// The limits that `ulimit` has put on us, and so on all that we start.
pub(super) struct Ulimits {
    pub stack: u64,
    pub address_space: u64,
    pub cpu_seconds: u64,
}

#[cfg(not(unix))]
fn ulimits() -> Ulimits {
    Ulimits { stack: u64::MAX, address_space: u64::MAX, cpu_seconds: u64::MAX }
}

/// The judge's stack, or as much of it as a program can have here. The JVM makes its own stack.
pub(super) fn stack(limits: Limits, has_runtime: bool, is_jvm: bool) -> u64 {
    let most = ulimits();
    let for_threads = if has_runtime { most.address_space / STACKS_IN_A_RUNTIME } else { u64::MAX };
    limits.stack().min(for_threads).min(if is_jvm { u64::MAX } else { most.stack })
}

/// Repeats a run if we were paused while timing it, or if something else killed it.
pub(super) fn undisturbed(
    limits: Limits,
    mut attempt: impl FnMut() -> Result<Attempt, ProgramError>,
) -> Result<Attempt, ProgramError> {
    let mut last = attempt()?;
    for _ in 0..REPEATS_AFTER_A_PAUSE {
        if last.was_paused && !limits.is_time_a_judges {
            last = attempt()?;
        }
    }
    if last.signal == Some(Signal::Kill) {
        let before = kills_for_memory();
        last = attempt()?;
        if last.signal == Some(Signal::Kill) && kills_for_memory() > before {
            if last.run.peak_memory <= limits.memory {
                return Err(fault("this machine ran out of memory; fewer threads (-j) need less"));
            }
            last.run.ending = Ending::OutOfMemory;
        }
    }
    Ok(last)
}

fn kills_for_memory() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// Fails if a lack of memory, time or disk on this machine may be why the run went as it did.
pub(super) fn check(
    attempt: &Attempt,
    limits: Limits,
    build: Option<&Build>,
) -> Result<(), ProgramError> {
    let Attempt { run, errors, .. } = attempt;
    // Python and Java end well after a thread of theirs has died.
    if !matches!(run.ending, Ending::Crashed(_)) && !errors.contains("Exception in thread") {
        return Ok(());
    }
    // The JVM and some compilers complain on standard output.
    let output = String::from_utf8_lossy(&run.output[..run.output.len().min(1 << 16)]);
    let line_with = |phrases: &[&str]| {
        let has_one = |line: &&str| phrases.iter().any(|it| line.to_lowercase().contains(it));
        // Lines that are quoted from the source are indented.
        let mut lines = errors.lines().chain(output.lines()).filter(|it| !it.starts_with(' '));
        let line = lines.find(has_one)?;
        Some(firemaze_core::printable(line.trim().as_bytes()))
    };
    let most = ulimits();
    if most.address_space < u64::MAX {
        let cause = line_with(&FAILED_ALLOCATIONS).or_else(|| line_with(&BREAKDOWNS));
        if let Some(cause) = cause.or_else(|| cramped_crash(attempt, limits, build)) {
            let megabytes = most.address_space >> 20;
            return Err(fault(format!(
                "this machine limits memory to {megabytes} MB (ulimit -v or -d), which may be the \
                 cause of: {cause}"
            )));
        }
    }
    if attempt.signal == Some(Signal::Kill) && run.cpu_time.as_secs() + 1 >= most.cpu_seconds {
        let seconds = most.cpu_seconds;
        return Err(fault(format!("this machine limits CPU time to {seconds} s (ulimit -t)")));
    }
    if attempt.signal == Some(Signal::FileSize) {
        return Err(fault("this machine limits the size of files (ulimit -f)"));
    }
    let is_missing =
        |name: &&str| errors.trim_end().ends_with(&format!("No module named '{name}'"));
    if let Some(name) = LIBRARIES.into_iter().find(is_missing) {
        return Err(fault(format!("it needs {name}, which is not installed on this machine")));
    }
    let has_hard_limit = most.stack.min(most.address_space) < u64::MAX;
    line_with(&BREAKDOWNS)
        .or_else(|| line_with(&REFUSED_LIMITS).filter(|_| has_hard_limit))
        .map_or(Ok(()), |line| Err(fault(format!("this machine is at fault: {line}"))))
}

/// A crash that rationed memory may have caused without a word. Memory that is never touched counts
/// against the ration, but not on a judge: global arrays at the start, and `malloc` at any time.
fn cramped_crash(attempt: &Attempt, limits: Limits, build: Option<&Build>) -> Option<String> {
    let Ending::Crashed(cause) = &attempt.run.ending else { return None };
    let is_segfault = attempt.signal == Some(Signal::Segfault);
    let globals = if attempt.run.has_read_input { 0 } else { LARGEST_GLOBALS };
    let is_tight = ulimits().address_space < limits.most_memory().saturating_add(globals);
    let is_doubtful = match build {
        Some(build) => build.calls_malloc() || is_segfault && is_tight,
        // With no source to read, it may call anything.
        None => is_segfault,
    };
    is_doubtful.then(|| format!("a crash ({cause})"))
}

/// The error for a crash that the judge's stack, larger than `stack`, might have prevented.
pub(super) fn short_stack(attempt: &Attempt, stack: u64, limits: Limits) -> Option<ProgramError> {
    let Ending::Crashed(cause) = &attempt.run.ending else { return None };
    let may_be_overflow = attempt.signal == Some(Signal::Segfault)
        || cause.starts_with("stack") && !complaint::tells_of_own_depth_limit(&attempt.errors);
    (stack < limits.stack() && may_be_overflow).then(|| {
        fault(format!(
            "this machine limits the stack to {} MB (ulimit -s or -v), where the judge gives {} MB, \
             so a crash ({cause}) may be no fault of the program",
            stack >> 20,
            limits.stack() >> 20
        ))
    })
}

/// A program whose own files were cut short may not say so.
pub(super) fn check_room() -> Result<(), ProgramError> {
    temporary_file(&vec![0; LEAST_ROOM]).map(drop)
}

pub(super) fn temporary_file(contents: &[u8]) -> Result<fs::File, ProgramError> {
    let mut file = tempfile::tempfile().map_err(cannot_write)?;
    file.write_all(contents).map_err(cannot_write)?;
    Ok(file)
}

#[allow(clippy::needless_pass_by_value)]
pub(super) fn cannot_write(error: io::Error) -> ProgramError {
    let folder = firemaze_core::printable(env::temp_dir().as_os_str().as_encoded_bytes());
    let words = format!("cannot write in the temporary folder {folder} (set TMPDIR): {error}");
    io::Error::new(error.kind(), words).into()
}

pub(super) fn fault(words: impl Into<String>) -> ProgramError {
    ProgramError::Machine(words.into())
}
