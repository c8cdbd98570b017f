//! Parallel work with results in order.
//!
//! Each task gets a channel of its own, and the receivers wait in a queue, so order needs no
//! sorting and the length of the queue bounds memory:
//!
//! ```text
//! caller: issue -> [ 3 done | 4 running | 5 done | 6 waiting ] -> caller: consume 3, issue 7
//! ```
//!
//! Only the calling thread ever blocks, so no number of threads can deadlock.

use std::{
    collections::VecDeque,
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use firemaze_core::Join;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Tasks in flight per thread. With several, one slow task does not stall the others.
const SLOTS_PER_THREAD: usize = 4;

/// Worker threads, started when they are first needed.
#[derive(Debug)]
pub struct Pool {
    threads: usize,
    workers: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    /// A pool of `threads` threads, or one per core.
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        Self { threads: threads.map_or(1, NonZeroUsize::get), workers: OnceLock::new() }
    }

    /// How many tasks run at once.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on each task in parallel and hands the results to `consume` in order, until it
    /// breaks. Takes only a few tasks per thread ahead. A call from within `work` runs serially.
    pub fn map_in_order<T: Send, R: Send, B>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
        consume: impl FnMut(R) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.map_weighted(tasks.into_iter(), |_| 1, work, consume)
    }

    /// As [`Self::map_in_order`], where a heavy task counts as several.
    pub(crate) fn map_weighted<T: Send, R: Send, B>(
        &self,
        mut tasks: impl Iterator<Item = T>,
        weight: impl Fn(&T) -> usize,
        work: impl Fn(T) -> R + Sync,
        mut consume: impl FnMut(R) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let first: Vec<T> = tasks.by_ref().take(self.threads.min(2)).collect();
        let is_worth_threads = first.iter().map(&weight).sum::<usize>() > 1;
        let mut tasks = first.into_iter().chain(tasks).fuse();
        let Some(workers) = is_worth_threads.then(|| self.workers()).flatten() else {
            return tasks.map(work).try_for_each(consume);
        };
        let is_cancelled = AtomicBool::new(false);
        let (work, is_cancelled) = (&work, &is_cancelled);
        workers.in_place_scope_fifo(|scope| {
            let (mut pending, mut slots_taken) = (VecDeque::new(), 0);
            loop {
                while slots_taken < SLOTS_PER_THREAD * self.threads
                    && let Some(task) = tasks.next()
                {
                    let (sender, receiver) = crossbeam_channel::bounded(1);
                    let slots = weight(&task).clamp(1, SLOTS_PER_THREAD);
                    pending.push_back((receiver, slots));
                    slots_taken += slots;
                    scope.spawn_fifo(move |_| {
                        if !is_cancelled.load(Ordering::Relaxed) {
                            // The receiver is gone only if nobody wants the result.
                            let _ = sender.send(work(task));
                        }
                    });
                }
                let Some((receiver, slots)) = pending.pop_front() else { break };
                // A task that sent nothing has panicked, and the scope passes that on.
                let Ok(result) = receiver.recv() else { break };
                slots_taken -= slots;
                if let stop @ ControlFlow::Break(_) = consume(result) {
                    is_cancelled.store(true, Ordering::Relaxed);
                    return stop;
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// A [`Join`] that lets idle threads help with a giant grid.
    pub(crate) fn join(&self) -> Join {
        const IN_TURN: Join = |left, right| {
            left();
            right();
        };
        const SHARED: Join = |left, right| match rayon::current_thread_index() {
            Some(_) => _ = rayon::join(left, right),
            None => IN_TURN(left, right),
        };
        if self.threads == 1 { IN_TURN } else { SHARED }
    }

    /// `None` if the calling thread should do the work itself. A worker thread always must: if
    /// all workers waited for each other, they would deadlock.
    fn workers(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        let workers = (self.threads > 1).then(|| self.workers.get_or_init(start))?.as_ref();
        workers.filter(|workers| workers.current_thread_index().is_none())
    }
}
