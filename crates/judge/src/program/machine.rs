//! Tells a fault of the machine from a bug in the program. A run that the machine may have spoilt
//! is repeated or reported as an error. It never becomes a verdict.

use std::{env, fs, io, io::Write};

#[cfg(unix)]
use super::unix::ulimits;
use super::{
    Ending, Limits, ProgramError,
    build::Build,
    launch::{Attempt, Signal},
    stderr,
};

/// What tools and runtimes print, in lower case, when the machine is at fault.
const MACHINE_ERRORS: [&str; 10] = [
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
/// The errors of Python's `setrlimit`. If the machine has no hard limit, the program's arguments
/// are at fault.
const SETRLIMIT_ERRORS: [&str; 2] =
    ["not allowed to raise maximum limit", "current limit exceeds maximum limit"];
/// What programs print when an allocation fails. That is their own fault, unless `ulimit` limits
/// memory.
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
/// Python libraries that some judges have. Any other missing module is most likely misspelt.
const LIBRARIES: [&str; 6] = ["numpy", "scipy", "numba", "networkx", "sortedcontainers", "atcoder"];
/// The linker rejects global arrays that are larger than this.
const LARGEST_GLOBALS: u64 = 2 << 30;
const REPEATS_AFTER_A_PAUSE: usize = 3;
/// A temporary folder with fewer free bytes than this counts as full.
const MIN_FREE_BYTES: usize = 32 << 10;
/// A runtime starts about a dozen threads, and each reserves a whole stack.
const STACKS_IN_A_RUNTIME: u64 = 32;

/// The limits that `ulimit` has put on us, and so on every process that we start.
pub(super) struct Ulimits {
    pub stack: u64,
    pub address_space: u64,
    pub cpu_seconds: u64,
}

#[cfg(not(unix))]
fn ulimits() -> Ulimits {
    Ulimits { stack: u64::MAX, address_space: u64::MAX, cpu_seconds: u64::MAX }
}

/// The judge's stack size, or as much of it as the machine allows. The JVM allocates its own stack.
pub(super) fn stack(limits: Limits, has_runtime: bool, is_jvm: bool) -> u64 {
    let most = ulimits();
    let for_threads = if has_runtime { most.address_space / STACKS_IN_A_RUNTIME } else { u64::MAX };
    limits.stack().min(for_threads).min(if is_jvm { u64::MAX } else { most.stack })
}

/// Repeats a run if we were suspended while timing it, or if another process killed it.
pub(super) fn repeat_if_disturbed(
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
        let before = oom_kills();
        last = attempt()?;
        if last.signal == Some(Signal::Kill) && oom_kills() > before {
            if last.run.peak_memory <= limits.memory {
                return Err(fault("this machine ran out of memory; fewer threads (-j) need less"));
            }
            last.run.ending = Ending::OutOfMemory;
        }
    }
    Ok(last)
}

fn oom_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// Fails if the run may have crashed because the machine lacks memory, time, disk space or a
/// library.
pub(super) fn check(
    attempt: &Attempt,
    limits: Limits,
    build: Option<&Build>,
) -> Result<(), ProgramError> {
    let Attempt { run, errors, .. } = attempt;
    // Python and Java exit with 0 even after one of their threads has died.
    if !matches!(run.ending, Ending::Crashed(_)) && !errors.contains("Exception in thread") {
        return Ok(());
    }
    // The JVM and some compilers print errors on standard output.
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
        let cause = line_with(&FAILED_ALLOCATIONS).or_else(|| line_with(&MACHINE_ERRORS));
        if let Some(cause) = cause.or_else(|| crash_from_ulimit(attempt, limits, build)) {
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
    line_with(&MACHINE_ERRORS)
        .or_else(|| line_with(&SETRLIMIT_ERRORS).filter(|_| has_hard_limit))
        .map_or(Ok(()), |line| Err(fault(format!("this machine is at fault: {line}"))))
}

/// Describes a silent crash that `ulimit -v` may have caused.
///
/// That limit counts memory that is never touched, and a judge does not. So global arrays can fail
/// at the start, and `malloc` can fail at any time.
fn crash_from_ulimit(attempt: &Attempt, limits: Limits, build: Option<&Build>) -> Option<String> {
    let Ending::Crashed(cause) = &attempt.run.ending else { return None };
    let is_segfault = attempt.signal == Some(Signal::Segfault);
    let globals = if attempt.run.has_read_input { 0 } else { LARGEST_GLOBALS };
    let is_tight = ulimits().address_space < limits.most_memory().saturating_add(globals);
    let is_doubtful = match build {
        Some(build) => build.calls_malloc() || is_segfault && is_tight,
        // Without the source, we cannot tell whether it calls `malloc`.
        None => is_segfault,
    };
    is_doubtful.then(|| format!("a crash ({cause})"))
}

/// The error to report if the program got a smaller `stack` than the judge's, and may have crashed
/// for that reason.
pub(super) fn small_stack_error(
    attempt: &Attempt,
    stack: u64,
    limits: Limits,
) -> Option<ProgramError> {
    let Ending::Crashed(cause) = &attempt.run.ending else { return None };
    let may_be_overflow = attempt.signal == Some(Signal::Segfault)
        || cause.starts_with("stack") && !stderr::reports_recursion_limit(&attempt.errors);
    (stack < limits.stack() && may_be_overflow).then(|| {
        fault(format!(
            "this machine limits the stack to {} MB (ulimit -s or -v), where the judge gives {} MB, \
             so a crash ({cause}) may be no fault of the program",
            stack >> 20,
            limits.stack() >> 20
        ))
    })
}

/// Fails if the disk is full. A program whose own files were cut short may not report that.
pub(super) fn check_disk_space() -> Result<(), ProgramError> {
    temporary_file(&vec![0; MIN_FREE_BYTES]).map(drop)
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
