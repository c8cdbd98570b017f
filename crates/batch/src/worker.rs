//! Runs a job on the cases of one part, on any thread.

use crossbeam_channel::{Receiver, Sender};
use firemaze_core::{Reader, Solver};

use crate::{Job, Options, Pool};

/// What all runs of a batch share.
#[derive(Debug)]
pub(crate) struct Shared {
    pub options: Options,
    pub pool: Pool,
    idle_solvers: (Sender<Solver>, Receiver<Solver>),
}

impl Shared {
    pub fn new(options: Options) -> Self {
        let pool = Pool::new(options.threads);
        Self { options, pool, idle_solvers: crossbeam_channel::unbounded() }
    }
}

/// The result of a job on one part.
#[derive(Default)]
pub(crate) struct Outcome<T> {
    pub output: T,
    /// Includes the bad cases.
    pub cases: u64,
    pub bad_cases: u64,
    pub bytes: usize,
    /// As [`Reader::notes`].
    pub notes: Option<(u64, usize)>,
}

pub(crate) struct Worker<'a, J> {
    pub shared: &'a Shared,
    pub job: &'a J,
}

impl<J: Job> Worker<'_, J> {
    pub fn work(&self, reader: Reader) -> Outcome<J::Output> {
        let Shared { options, pool, idle_solvers: (put_back, take) } = self.shared;
        let mut solver = take.try_recv().unwrap_or_else(|_| {
            Solver::new().with_engine(options.engine).with_simd(options.simd).with_join(pool.join())
        });
        let reader = reader.with_simd(options.simd).with_join(pool.join());
        let outcome = self.run_job(reader.with_counts_ignored(options.all_cases), &mut solver);
        put_back.send(solver).expect("the receiver is never dropped");
        outcome
    }

    /// Unless the run keeps going, the cases after a bad one are only counted.
    fn run_job(&self, mut reader: Reader, solver: &mut Solver) -> Outcome<J::Output> {
        let keeps_going = self.shared.options.keep_going;
        let (format, mut outcome) = (reader.format(), Outcome::default());
        let takes_times = self.job.takes_times(format);
        loop {
            while takes_times
                && (keeps_going || outcome.bad_cases == 0)
                && let times @ [_, ..] = solver.answer_run(&mut reader)
            {
                self.job.times(times, format, &mut outcome.output);
                outcome.cases += times.len() as u64;
            }
            // `ref` avoids a copy that would make a tiny case a tenth slower.
            match reader.next_case() {
                Some(Ok(ref case)) if keeps_going || outcome.bad_cases == 0 => {
                    self.job.case(case, format, solver, &mut outcome.output);
                }
                Some(Ok(_)) => {}
                Some(Err(_)) => {
                    outcome.bad_cases += 1;
                    if keeps_going {
                        self.job.bad_case(&mut outcome.output);
                    }
                }
                None => break,
            }
            outcome.cases += 1;
        }
        (outcome.bytes, outcome.notes) = (reader.offset(), reader.notes());
        outcome
    }
}
