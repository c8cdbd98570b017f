//! A program and its descendants: measures what they use, and kills them.
//!
//! Each program is a session leader, and on Linux it adopts its own orphans. So while it lives, all
//! its descendants are in its process tree. Any orphan that we adopt comes from a run that has
//! ended.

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

/// Held for reading from a spawn until the child is in [`RUNNING`], so that no child is missed.
static STARTING: RwLock<()> = RwLock::new(());
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static ADOPTS: AtomicBool = AtomicBool::new(false);

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On Linux, makes each [`Program`](super::Program) run also kill the processes that it leaves in
/// other sessions. Also stops ignoring `SIGCHLD`, if that setting was inherited.
///
/// This affects the whole process. From then on, any other child in a session of its own is taken
/// for such an orphan.
pub fn adopt_orphans() {
    unix::prepare_to_reap();
    ADOPTS.store(true, Relaxed);
}

/// Kills every running [`Program`](super::Program) and blocks all further runs. Call it before
/// dying of a signal.
pub fn kill_programs() {
    // The locks are never released, so that nobody reports these deaths as crashes.
    let locks =
        (try_briefly(|| STARTING.try_write().ok()), try_briefly(|| RUNNING.try_lock().ok()));
    if let Some(running) = &locks.1 {
        running.iter().copied().for_each(kill_tree);
        kill_orphans(running);
    }
    std::mem::forget(locks);
}

/// Tries `lock` for about half a second. A thread that has run out of memory, even this one, may
/// hold a lock for ever.
fn try_briefly<T>(lock: impl Fn() -> Option<T>) -> Option<T> {
    (0..500).find_map(|_| {
        lock().or_else(|| {
            thread::sleep(Duration::from_millis(1));
            None
        })
    })
}

/// Spawns the child. On Linux its process group is killed when the returned pipe closes, even if we
/// die of `kill -9`.
pub(super) fn start(command: &mut Command, stack: Option<u64>) -> io::Result<(Child, PipeWriter)> {
    let (childs_end, lifeline) = io::pipe()?;
    unix::isolate(command, stack, childs_end.as_raw_fd());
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

/// When an orphan dies we adopt its children, so this repeats until none is left.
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

/// A file of `/proc/<process>`. Empty on systems without Linux's `/proc`.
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

/// The field `name` of a process's `status` file, in bytes.
pub(super) fn size(status: &str, name: &str) -> u64 {
    let kibibytes =
        status.split(name).nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0) * 1024
}

/// What a running program and its descendants have used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub cpu_time: Duration,
    /// The highest peak of any single process.
    pub peak_memory: u64,
    pub stack: u64,
    /// Whether some thread is running, or waiting only for a CPU or the disk.
    pub is_awake: bool,
}

impl Usage {
    pub fn update(&mut self, leader: u32) {
        // The process name comes before the fields of `stat`, and may contain any character.
        fn fields(stat: &str) -> impl Iterator<Item = &str> {
            stat.rsplit(')').next().unwrap_or_default().split_whitespace()
        }
        const FIELDS_BEFORE_TIMES: usize = 11;
        let is_awake = |stat: String| matches!(fields(&stat).next(), Some("R" | "D"));
        let mut ticks = 0;
        self.is_awake = false;
        for member in tree(leader) {
            let (stat, status) = (read(member, "stat"), read(member, "status"));
            // User and system time, of the process itself and of the children that it has reaped.
            ticks += fields(&stat)
                .skip(FIELDS_BEFORE_TIMES)
                .take(4)
                .flat_map(str::parse::<u64>)
                .sum::<u64>();
            self.peak_memory = self.peak_memory.max(size(&status, "VmHWM:"));
            self.stack = self.stack.max(size(&status, "VmStk:"));
            self.is_awake = self.is_awake || read_for_each_thread(member, "stat").any(is_awake);
        }
        // Linux reports 100 ticks a second, whatever the kernel's own tick rate.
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
