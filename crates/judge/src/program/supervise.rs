//! Watches one run: collects its output, holds it to its limits, and leaves no process behind.

use std::{
    fs::File,
    io::{self, Read},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError, RwLock},
    thread,
    time::{Duration, Instant},
};

use super::{Ending, Limits, ProgramError, Run, cannot_start, unix};

const TICK: Duration = Duration::from_millis(5);
const ERROR_TAIL_LEN: usize = 1024;

/// Held for reading from a start until its entry in [`RUNNING`], so that no child is missed.
static STARTING: RwLock<()> = RwLock::new(());
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn kill_all() {
    // The locks are never released, so that nobody reports these deaths as crashes.
    let locks = (STARTING.write(), running());
    locks.1.iter().copied().for_each(unix::kill_group);
    std::mem::forget(locks);
}

pub(super) fn run(mut command: Command, limits: Limits) -> Result<Run, ProgramError> {
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let starting = STARTING.read();
    let started = Instant::now();
    let mut child = command.spawn().map_err(|error| cannot_start(&command, error))?;
    let id = child.id();
    running().push(id);
    drop(starting);

    let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut pipes = Pipes { ends: ends.map(|end| end.map(File::from)), texts: Default::default() };
    let breach = watch(id, &mut pipes, started, limits);
    let elapsed = started.elapsed();
    unix::kill_group(id);
    running().retain(|&other| other != id);
    let (status, peak_memory) = unix::reap(id)?;

    let ending = match breach? {
        Some(ending) => ending,
        None if peak_memory > Some(limits.memory) => Ending::OutOfMemory,
        None if status.success() => Ending::Finished,
        None => Ending::Crashed(unix::describe(status)),
    };
    let [output, error_tail] = pipes.texts;
    Ok(Run { ending, output, error_tail, elapsed })
}

/// Returns when the process has ended and its output is in, or with the limit that it broke.
fn watch(
    id: u32,
    pipes: &mut Pipes,
    started: Instant,
    limits: Limits,
) -> io::Result<Option<Ending>> {
    let mut next_sample = TICK;
    loop {
        // Its children may hold the pipes open, so their closing cannot be waited for.
        let has_ended = unix::has_ended(id);
        if has_ended {
            unix::kill_group(id);
        }
        let had_data = pipes.read(if has_ended { Duration::ZERO } else { TICK })?;
        if pipes.texts[0].len() > limits.output {
            return Ok(Some(Ending::EndlessOutput));
        }
        if has_ended && !had_data {
            return Ok(None);
        }
        let elapsed = started.elapsed();
        if elapsed > limits.time {
            return Ok(Some(Ending::OutOfTime));
        }
        if elapsed > next_sample && limits.memory < u64::MAX {
            next_sample = elapsed + TICK;
            if unix::peak_memory(id) > limits.memory {
                return Ok(Some(Ending::OutOfMemory));
            }
        }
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
        errors.drain(..errors.len().saturating_sub(ERROR_TAIL_LEN));
        Ok(ready.contains(&true))
    }
}
