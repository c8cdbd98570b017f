//! What `Pool`, `Job` and `Part` promise to their callers.

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use firemaze_batch::{Batch, Input, Job, Options, Pool};
use firemaze_core::{Case, Format, Solver};

fn collect<R: Send>(pool: &Pool, tasks: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    let _: ControlFlow<()> = pool.map_in_order(0..tasks, work, |result| {
        results.push(result);
        ControlFlow::Continue(())
    });
    results
}

/// Two tasks that can end well only if they run at once.
fn tasks_meet(pool: &Pool) -> bool {
    let (sender, receiver) = crossbeam_channel::bounded(0);
    let patience = Duration::from_secs(30);
    let meet = |task| match task {
        0 => receiver.recv_timeout(patience).is_ok(),
        _ => sender.send_timeout((), patience).is_ok(),
    };
    collect(pool, 2, meet) == [true, true]
}

#[test]
fn a_pool_keeps_order_and_takes_few_tasks_ahead() {
    let pool = Pool::new(NonZeroUsize::new(3));
    assert_eq!(collect(&pool, 500, |task| task), (0..500).collect::<Vec<_>>());
    let started = AtomicUsize::new(0);
    let flow = pool.map_in_order(
        0..,
        |task| (task, started.fetch_add(1, Relaxed)),
        |(task, _)| {
            if task == 10 { ControlFlow::Break(task) } else { ControlFlow::Continue(()) }
        },
    );
    assert_eq!(flow, ControlFlow::Break(10));
    assert!(started.into_inner() <= 11 + 4 * 3);
}

#[test]
fn a_pool_is_parallel_inside_another_and_serial_inside_itself() {
    let pool = Pool::new(NonZeroUsize::new(2));
    let foreign = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(foreign.install(|| tasks_meet(&pool)));
    let stays = |_| collect(&pool, 4, |_| thread::current().id()) == [thread::current().id(); 4];
    assert_eq!(collect(&pool, 8, stays), [true; 8]);
}

#[test]
#[should_panic(expected = "task 3")]
fn a_panic_in_a_task_reaches_the_caller() {
    collect(&Pool::new(NonZeroUsize::new(2)), 50, |task| assert_ne!(task, 3, "task 3"));
}

/// The number and offset of each case, or `None` for a bad one.
struct Places;

impl Job for Places {
    type Output = Vec<Option<(u64, usize)>>;

    fn case(&self, case: &Case<'_>, _: Format, _: &mut Solver, places: &mut Self::Output) {
        places.push(Some((case.number, case.offset)));
    }

    fn bad_case(&self, places: &mut Self::Output) {
        places.push(None);
    }
}

#[test]
fn a_job_counts_within_its_part_and_the_part_within_the_file_even_with_surplus_cases() {
    let text = format!("41\n{}1 1\n?\n{}", "1 1\nJ\n".repeat(20), "1 1\nJ\n".repeat(23));
    for chunk_len in [7, 50, 100, 1000] {
        let mut options = Options::default();
        (options.chunk_len, options.keep_going) = (NonZeroUsize::new(chunk_len), true);
        let mut lines = Vec::new();
        let summary = Batch::new(options).run(
            Input::from_reader(text.as_bytes()),
            &Places,
            |part, places| {
                assert_eq!(
                    (part.first_case(), part.cases()),
                    (lines.len() as u64 + 1, places.len() as u64)
                );
                let mut reader = part.reader();
                for (index, place) in (0..).zip(places) {
                    lines.push(match (reader.next_case().unwrap(), place) {
                        (Ok(case), Some((number, offset))) => {
                            assert_eq!(
                                (number, case.number),
                                (index + 1, part.first_case() + index)
                            );
                            part.line_at(offset)
                        }
                        (case, _) => part.locate(case.unwrap_err()).line - 1,
                    });
                }
                Ok(ControlFlow::Continue(()))
            },
        );
        assert_eq!(lines, (1..=41).map(|case| 2 * case).collect::<Vec<_>>());
        assert_eq!(summary.unwrap().extra_cases, 3);
    }
}

/// Asks for times, but has no way to take them.
struct Forgetful;

impl Job for Forgetful {
    type Output = ();

    fn case(&self, _: &Case<'_>, _: Format, _: &mut Solver, (): &mut ()) {}

    fn takes_times(&self, _: Format) -> bool {
        true
    }
}

#[test]
#[should_panic(expected = "must override `times`")]
fn a_job_that_asks_for_times_and_cannot_take_them_loses_no_case_in_silence() {
    let text = format!("100\n{}", "1 1\nJ\n".repeat(100));
    let input = Input::from_reader(text.as_bytes());
    let batch = Batch::new(Options::default());
    batch.run(input, &Forgetful, |_, ()| Ok(ControlFlow::Continue(()))).unwrap();
}
