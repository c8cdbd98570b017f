//! A program and all that it starts: what they use, and how they are ended.
//!
//! Each program leads a session, and on Linux adopts its own orphans. So while it lives all its
//! descendants are below it, and any orphan that reaches us comes from a run that is over.

use std::{
    fs,
    io::{self, PipeWriter},
    os::fd::AsRawFd,
    process::{Child, Command},
    sync::{
        Mutex, MutexGuard, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use super::unix;

/// Held for reading from a start until its entry in [`RUNNING`], so that no child is missed.
static STARTING: RwLock<()> = RwLock::new(());
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static ADOPTS: AtomicBool = AtomicBool::new(false);

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Also ends what a [`Program`](super::Program) leaves in other sessions when it exits, on Linux,
/// and undoes an inherited wish to ignore `SIGCHLD`. It changes the whole process: from then on,
/// any other child in a session of its own is taken for such an orphan.
pub fn adopt_orphans() {
    unix::take_charge_of_children();
    ADOPTS.store(true, Relaxed);
}

/// Kills every running [`Program`](super::Program) and blocks all further runs. Call it before
/// dying of a signal.
pub fn kill_programs() {
    // The locks are never released, so that nobody reports these deaths as crashes.
    let locks = (soon(|| STARTING.try_write().ok()), soon(|| RUNNING.try_lock().ok()));
    if let Some(running) = &locks.1 {
        running.iter().copied().for_each(kill_tree);
        kill_orphans(running);
    }
    std::mem::forget(locks);
}

/// A thread that has run out of memory, even this one, may hold a lock for ever.
fn soon<T>(lock: impl Fn() -> Option<T>) -> Option<T> {
    (0..500).find_map(|_| {
        lock().or_else(|| {
            thread::sleep(Duration::from_millis(1));
            None
        })
    })
}

/// On Linux the child's group is killed when the returned pipe closes, even if we die of `kill -9`.
pub(super) fn start(command: &mut Command, stack: Option<u64>) -> io::Result<(Child, PipeWriter)> {
    let (childs_end, lifeline) = io::pipe()?;
    unix::set_apart(command, stack, childs_end.as_raw_fd());
    let _starting = STARTING.read();
    let child = command.spawn()?;
    running().push(child.id());
    Ok((child, lifeline))
}

/// Kills a program and its descendants, and leaves it unreaped.
pub(super) fn end(leader: u32) {
    kill_tree(leader);
    unix::has_ended(leader, true);
    let has_orphans = !orphans(&running()).is_empty();
    if has_orphans {
        let _no_starts = STARTING.write();
        kill_orphans(&running());
    }
}

pub(super) fn forget(leader: u32) {
    running().retain(|&other| other != leader);
}

fn kill_tree(leader: u32) {
    let members = tree(leader);
    unix::kill_group(leader);
    members.into_iter().for_each(unix::kill);
}

/// The children of each orphan come to us in turn.
fn kill_orphans(running: &[u32]) {
    while let Some(orphan) = orphans(running).pop() {
        kill_tree(orphan);
        if unix::reap(orphan).is_err() {
            return;
        }
    }
}

fn orphans(running: &[u32]) -> Vec<u32> {
    let mut orphans = if ADOPTS.load(Relaxed) { children(std::process::id()) } else { Vec::new() };
    orphans.retain(|&child| !running.contains(&child) && !unix::is_in_our_session(child));
    orphans
}

/// Empty without Linux's `/proc`.
fn read(process: u32, name: &str) -> String {
    fs::read_to_string(format!("/proc/{process}/{name}")).unwrap_or_default()
}

fn read_for_each_thread(process: u32, name: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.filter_map(move |thread| fs::read_to_string(thread.path().join(name)).ok())
}

fn children(process: u32) -> Vec<u32> {
    let lists: String = read_for_each_thread(process, "children").collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

fn tree(leader: u32) -> Vec<u32> {
    let (mut members, mut next) = (vec![leader], 0);
    while let Some(&member) = members.get(next) {
        members.extend(children(member));
        next += 1;
    }
    members
}

/// A line of a process's `status`, in bytes.
pub(super) fn size(status: &str, name: &str) -> u64 {
    let kibibytes =
        status.split(name).nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0) * 1024
}

/// What a running program and its descendants have used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu_time: Duration,
    /// The highest of any one process.
    pub peak_memory: u64,
    pub stack: u64,
    /// Whether some thread is running, or waiting only for a CPU or the disk.
    pub is_awake: bool,
}

impl Usage {
    pub fn update(&mut self, leader: u32) {
        // The name comes first in `stat`, and may hold anything.
        fn fields(stat: &str) -> impl Iterator<Item = &str> {
            stat.rsplit(')').next().unwrap_or_default().split_whitespace()
        }
        const FIELDS_BEFORE_TIMES: usize = 11;
        let is_awake = |stat: String| matches!(fields(&stat).next(), Some("R" | "D"));
        let mut ticks = 0;
        self.is_awake = false;
        for member in tree(leader) {
            let (stat, status) = (read(member, "stat"), read(member, "status"));
            // In user and system mode, by itself and by the children that it has reaped.
            ticks += fields(&stat)
                .skip(FIELDS_BEFORE_TIMES)
                .take(4)
                .flat_map(str::parse::<u64>)
                .sum::<u64>();
            self.peak_memory = self.peak_memory.max(size(&status, "VmHWM:"));
            self.stack = self.stack.max(size(&status, "VmStk:"));
            self.is_awake = self.is_awake || read_for_each_thread(member, "stat").any(is_awake);
        }
        // Linux shows programs 100 ticks a second, whatever its own clock.
        self.cpu_time = self.cpu_time.max(Duration::from_millis(10 * ticks));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_clean_up_does_not_wait_for_locks_that_its_own_thread_holds() {
        let (sender, ended) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let _held = (super::STARTING.read(), super::running());
            super::kill_programs();
            sender.send(())
        });
        assert_eq!(ended.recv_timeout(std::time::Duration::from_secs(60)), Ok(()));
    }
}
