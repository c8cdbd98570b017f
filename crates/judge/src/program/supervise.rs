//! Watches one run: collects its output, enforces its limits, and leaves no process behind.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::ExitStatusExt,
    },
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::{
    Ending, Limits, ProgramError, Run,
    launch::{Attempt, Signal},
    machine,
    process_tree::{self, Usage},
    unix,
};

const TICK: Duration = Duration::from_millis(5);
/// Enough for the longest stack trace, and the message before it.
const ERRORS_KEPT: usize = 256 << 10;
/// We give up on a run that has taken this many times its time limit by the wall clock, and at
/// least [`MIN_WAIT`].
const WORST_SLOWDOWN: u32 = 50;
const MIN_WAIT: Duration = Duration::from_secs(60);
/// We check a run every tick, so a gap this long means that we were suspended.
const PAUSE: Duration = Duration::from_millis(100);
const BUFFER: usize = 16 << 10;
const LARGEST_PIPE: usize = 1 << 20;

/// If `stack` is `None`, the child inherits our stack limit.
pub(super) fn run(
    mut command: Command,
    limits: Limits,
    stack: Option<u64>,
) -> Result<Attempt, ProgramError> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let inherited = inherited_memory();
    let mut clock = Clock::start();
    let (mut child, _lifeline) = process_tree::start(&mut command, stack)
        .map_err(|error| ProgramError::cannot_start(command.get_program(), error))?;
    let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut pipes = Pipes { ends: ends.map(|end| end.map(File::from)), ..Pipes::default() };
    let mut watch =
        Watch { id: child.id(), limits, usage: Usage::default(), idle_time: Duration::ZERO };
    let broken_limit = watch.until_end(&mut pipes, &mut clock);
    let elapsed = clock.elapsed();
    process_tree::end(watch.id);
    let reaped = unix::reap(watch.id);
    process_tree::forget(watch.id);
    let (status, cpu_time, recorded_peak) = reaped?;
    // Read at most about one full pipe, because an orphan that got away may still be writing.
    for _ in 0..LARGEST_PIPE / BUFFER + 2 {
        if pipes.read(Duration::ZERO)? == 0 {
            break;
        }
    }

    let Watch { usage, idle_time, .. } = watch;
    let cpu_time = cpu_time.max(usage.cpu_time);
    let peak_memory =
        usage.peak_memory.max(if recorded_peak > inherited { recorded_peak } else { 0 });
    let is_stack_full = usage.stack > limits.stack() / 2;
    let ending = match broken_limit? {
        None | Some(Ending::OutOfMemory) if is_stack_full && !status.success() => {
            Ending::Crashed(format!("stack overflow, {}", unix::describe(status)))
        }
        Some(ending) => ending,
        None if pipes.texts[0].len() > limits.output => Ending::EndlessOutput,
        None if peak_memory > limits.most_memory() => Ending::OutOfMemory,
        None if limits.is_time_a_judges && cpu_time > limits.most_time() => Ending::OutOfTime,
        None if status.success() => Ending::Finished,
        None => Ending::Crashed(unix::describe(status)),
    };
    // The JVM catches SIGHUP, SIGINT and SIGTERM, and exits with 128 plus the signal's number.
    let caught = status.code().map(|code| code - 128).filter(|it| [1, 2, 15].contains(it));
    let signal = status.signal().or(caught).filter(|_| matches!(ending, Ending::Crashed(_)));
    let Pipes { texts: [output, errors], error_len, .. } = pipes;
    Ok(Attempt {
        run: Run {
            ending,
            error_len,
            cpu_time,
            idle_time,
            peak_memory,
            ..Run::finished(output, elapsed)
        },
        errors: String::from_utf8_lossy(&errors).into_owned(),
        signal: signal.filter(|_| !is_stack_full).map(|signal| match signal {
            libc::SIGSEGV => Signal::Segfault,
            libc::SIGXFSZ => Signal::FileSize,
            libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP | libc::SIGXCPU => {
                Signal::Kill
            }
            _ => Signal::Other,
        }),
        was_paused: clock.was_paused,
    })
}

/// The wall clock, without the time in which we were suspended.
struct Clock {
    last_read: Instant,
    elapsed: Duration,
    was_paused: bool,
}

impl Clock {
    fn start() -> Self {
        Self { last_read: Instant::now(), elapsed: Duration::ZERO, was_paused: false }
    }

    fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        match now - std::mem::replace(&mut self.last_read, now) {
            gap if gap < PAUSE => self.elapsed += gap,
            _ => self.was_paused = true,
        }
        self.elapsed
    }
}

/// A child's recorded peak starts at its parent's memory use. Only a peak above this value is the
/// child's own.
fn inherited_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status");
    let ours = status
        .map_or_else(|_| unix::own_peak_memory(), |status| process_tree::size(&status, "RssAnon:"));
    ours + ours / 4 + (8 << 20)
}

struct Watch {
    id: u32,
    limits: Limits,
    usage: Usage,
    idle_time: Duration,
}

impl Watch {
    /// Waits until the process ends or breaks a limit, and returns that limit. It cannot wait for
    /// the pipes to close, because children may hold them open.
    fn until_end(
        &mut self,
        pipes: &mut Pipes,
        clock: &mut Clock,
    ) -> Result<Option<Ending>, ProgramError> {
        let Limits { is_time_a_judges, output, .. } = self.limits;
        let is_sampled = is_time_a_judges || self.limits.memory < u64::MAX;
        let mut last_sample = Duration::ZERO;
        while !unix::has_ended(self.id, false) {
            pipes.read(TICK)?;
            let elapsed = clock.elapsed();
            if is_sampled
                && elapsed.saturating_sub(last_sample) > (elapsed / 16).clamp(TICK / 2, 4 * TICK)
            {
                self.usage.update(self.id);
                // A program whose pipe is full is waiting for us, and is not idle.
                if !self.usage.is_awake
                    && !unix::has_ended(self.id, false)
                    && pipes.read(Duration::ZERO)? < BUFFER
                {
                    // The cap is there because a long gap means that we were waiting for a CPU
                    // ourselves.
                    self.idle_time += elapsed.saturating_sub(last_sample).min(8 * TICK);
                }
                last_sample = elapsed;
            }
            let time =
                if is_time_a_judges { self.usage.cpu_time.max(self.idle_time) } else { elapsed };
            let checks = [
                (pipes.texts[0].len() > output, Ending::EndlessOutput),
                (time > self.limits.most_time(), Ending::OutOfTime),
                (self.usage.peak_memory > self.limits.most_memory(), Ending::OutOfMemory),
            ];
            if let Some((_, ending)) = checks.into_iter().find(|(is_broken, _)| *is_broken) {
                return Ok(Some(ending));
            }
            if elapsed > MIN_WAIT && elapsed / WORST_SLOWDOWN > self.limits.most_time() {
                return Err(machine::fault(
                    "this machine is too busy: a run got next to no CPU time",
                ));
            }
        }
        Ok(None)
    }
}

/// Standard output and standard error.
#[derive(Default)]
struct Pipes {
    ends: [Option<File>; 2],
    texts: [Vec<u8>; 2],
    error_len: u64,
}

impl Pipes {
    /// Waits up to `timeout` for output, and returns the number of bytes read.
    fn read(&mut self, timeout: Duration) -> io::Result<usize> {
        if self.ends.iter().all(Option::is_none) {
            // The process is most likely in the middle of ending.
            thread::sleep(timeout / 100);
            return Ok(0);
        }
        let descriptors = self.ends.each_ref().map(|end| end.as_ref().map_or(-1, File::as_raw_fd));
        let ready = unix::wait_for_data(descriptors, timeout);
        let (mut buffer, mut lens) = ([0; BUFFER], [0; 2]);
        for (index, end) in self.ends.iter_mut().enumerate().filter(|it| ready[it.0]) {
            let Some(pipe) = end else { continue };
            lens[index] = pipe.read(&mut buffer)?;
            match lens[index] {
                0 => *end = None,
                len => self.texts[index].extend_from_slice(&buffer[..len]),
            }
        }
        self.error_len += lens[1] as u64;
        let errors = &mut self.texts[1];
        if errors.len() > 2 * ERRORS_KEPT {
            errors.drain(..ERRORS_KEPT);
        }
        Ok(lens[0] + lens[1])
    }
}
