//! Watches one run: collects its output, holds it to its limits, and leaves no process behind.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::fd::{AsRawFd, OwnedFd},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::{
    Ending, Limits, ProgramError, Run,
    family::{self, Usage},
    unix,
};

const TICK: Duration = Duration::from_millis(5);
/// Enough for the longest stack trace, and the message before it.
const ERRORS_KEPT: usize = 256 << 10;
/// A run that gets this small a share of a CPU is stopped all the same.
const WORST_SLOWDOWN: u32 = 50;

/// Also returns the end of standard error.
pub(super) fn run(mut command: Command, limits: Limits) -> Result<(Run, String), ProgramError> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let inherited = inherited_memory();
    let started = Instant::now();
    let mut child = family::start(&mut command, limits.stack())
        .map_err(|error| ProgramError::cannot_start(command.get_program(), error))?;
    let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut pipes = Pipes { ends: ends.map(|end| end.map(File::from)), texts: Default::default() };
    let mut watch = Watch {
        id: child.id(),
        limits,
        started,
        usage: Usage::default(),
        idle_time: Duration::ZERO,
    };
    let breach = watch.until_end(&mut pipes);
    let elapsed = started.elapsed();
    family::end(watch.id);
    let reaped = unix::reap(watch.id);
    family::forget(watch.id);
    let (status, cpu_time, recorded_peak) = reaped?;
    // With every writer gone, this ends. An orphan that got away is cut short by the limit.
    while pipes.texts[0].len() <= limits.output
        && started.elapsed() < elapsed + 100 * TICK
        && pipes.read(Duration::ZERO)?
    {}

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
    let [output, errors] = pipes.texts;
    let run = Run { ending, cpu_time, idle_time, peak_memory, ..Run::finished(output, elapsed) };
    Ok((run, String::from_utf8_lossy(&errors).into_owned()))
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
    started: Instant,
    usage: Usage,
    idle_time: Duration,
}

impl Watch {
    /// Returns when the process has ended, or with the limit that it broke. Its children may hold
    /// the pipes open, so their closing cannot be waited for.
    fn until_end(&mut self, pipes: &mut Pipes) -> io::Result<Option<Ending>> {
        let Limits { is_time_a_judges, output, .. } = self.limits;
        let is_sampled = is_time_a_judges || self.limits.memory < u64::MAX;
        let mut last_sample = Duration::ZERO;
        while !unix::has_ended(self.id, false) {
            pipes.read(TICK)?;
            let elapsed = self.started.elapsed();
            if is_sampled
                && elapsed.saturating_sub(last_sample) > (elapsed / 16).clamp(TICK / 2, 4 * TICK)
            {
                self.usage.update(self.id);
                if !self.usage.is_awake && !unix::has_ended(self.id, false) {
                    // After a long gap it was we who waited for a CPU.
                    self.idle_time += elapsed.saturating_sub(last_sample).min(8 * TICK);
                }
                last_sample = elapsed;
            }
            let time = if is_time_a_judges {
                self.usage.cpu_time.max(self.idle_time).max(elapsed / WORST_SLOWDOWN)
            } else {
                elapsed
            };
            let breaches = [
                (pipes.texts[0].len() > output, Ending::EndlessOutput),
                (time > self.limits.most_time(), Ending::OutOfTime),
                (self.usage.peak_memory > self.limits.most_memory(), Ending::OutOfMemory),
            ];
            if let Some((_, ending)) = breaches.into_iter().find(|(is_broken, _)| *is_broken) {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }
}

/// Standard output and standard error.
struct Pipes {
    ends: [Option<File>; 2],
    texts: [Vec<u8>; 2],
}

impl Pipes {
    /// Waits up to `timeout`, and returns whether anything came.
    fn read(&mut self, timeout: Duration) -> io::Result<bool> {
        if self.ends.iter().all(Option::is_none) {
            // The process is most likely in the middle of ending.
            thread::sleep(timeout / 100);
            return Ok(false);
        }
        let descriptors = self.ends.each_ref().map(|end| end.as_ref().map_or(-1, File::as_raw_fd));
        let ready = unix::wait_for_data(descriptors, timeout);
        let mut buffer = [0; 1 << 14];
        for ((end, text), is_ready) in self.ends.iter_mut().zip(&mut self.texts).zip(ready) {
            if is_ready && let Some(pipe) = end {
                match pipe.read(&mut buffer)? {
                    0 => *end = None,
                    len => text.extend_from_slice(&buffer[..len]),
                }
            }
        }
        let errors = &mut self.texts[1];
        if errors.len() > 2 * ERRORS_KEPT {
            errors.drain(..ERRORS_KEPT);
        }
        Ok(ready.contains(&true))
    }
}
