//! Watches one run: collects its output, holds it to its limits, and leaves no process behind.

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
    family::{self, Usage},
    launch::{Attempt, Signal},
    machine, unix,
};

const TICK: Duration = Duration::from_millis(5);
/// Enough for the longest stack trace, and the message before it.
const ERRORS_KEPT: usize = 256 << 10;
/// A run that gets this small a share of a CPU, for this long, is given up.
const WORST_SLOWDOWN: u32 = 50;
const LEAST_PATIENCE: Duration = Duration::from_secs(60);
/// We look at a run every tick, so after this long we were stopped.
const PAUSE: Duration = Duration::from_millis(100);
const BUFFER: usize = 16 << 10;
const LARGEST_PIPE: usize = 1 << 20;

/// With no `stack`, the child keeps ours.
pub(super) fn run(
    mut command: Command,
    limits: Limits,
    stack: Option<u64>,
) -> Result<Attempt, ProgramError> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let inherited = inherited_memory();
    let mut clock = Clock::start();
    let (mut child, _lifeline) = family::start(&mut command, stack)
        .map_err(|error| ProgramError::cannot_start(command.get_program(), error))?;
    let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut pipes = Pipes { ends: ends.map(|end| end.map(File::from)), ..Pipes::default() };
    let mut watch =
        Watch { id: child.id(), limits, usage: Usage::default(), idle_time: Duration::ZERO };
    let breach = watch.until_end(&mut pipes, &mut clock);
    let elapsed = clock.elapsed();
    family::end(watch.id);
    let reaped = unix::reap(watch.id);
    family::forget(watch.id);
    let (status, cpu_time, recorded_peak) = reaped?;
    // An orphan that got away may still be writing.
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
    let ending = match breach? {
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
    // The JVM catches SIGHUP, SIGINT and SIGTERM, and exits with 128 more than their numbers.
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

/// The wall clock, without the pauses in which nobody read it.
struct Clock {
    last_look: Instant,
    elapsed: Duration,
    was_paused: bool,
}

impl Clock {
    fn start() -> Self {
        Self { last_look: Instant::now(), elapsed: Duration::ZERO, was_paused: false }
    }

    fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        match now - std::mem::replace(&mut self.last_look, now) {
            gap if gap < PAUSE => self.elapsed += gap,
            _ => self.was_paused = true,
        }
        self.elapsed
    }
}

/// A child starts with its parent's memory on record, so only a peak above this is its own.
fn inherited_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status");
    let ours =
        status.map_or_else(|_| unix::own_peak_memory(), |status| family::size(&status, "RssAnon:"));
    ours + ours / 4 + (8 << 20)
}

struct Watch {
    id: u32,
    limits: Limits,
    usage: Usage,
    idle_time: Duration,
}

impl Watch {
    /// Returns when the process has ended, or with the limit that it broke. Its children may hold
    /// the pipes open, so their closing cannot be waited for.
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
                // With a full pipe, it is waiting for us.
                if !self.usage.is_awake
                    && !unix::has_ended(self.id, false)
                    && pipes.read(Duration::ZERO)? < BUFFER
                {
                    // After a long gap it was we who waited for a CPU.
                    self.idle_time += elapsed.saturating_sub(last_sample).min(8 * TICK);
                }
                last_sample = elapsed;
            }
            let time =
                if is_time_a_judges { self.usage.cpu_time.max(self.idle_time) } else { elapsed };
            let breaches = [
                (pipes.texts[0].len() > output, Ending::EndlessOutput),
                (time > self.limits.most_time(), Ending::OutOfTime),
                (self.usage.peak_memory > self.limits.most_memory(), Ending::OutOfMemory),
            ];
            if let Some((_, ending)) = breaches.into_iter().find(|(is_broken, _)| *is_broken) {
                return Ok(Some(ending));
            }
            if elapsed > LEAST_PATIENCE && elapsed / WORST_SLOWDOWN > self.limits.most_time() {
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
    /// Waits up to `timeout`, and returns the number of bytes that came.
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
