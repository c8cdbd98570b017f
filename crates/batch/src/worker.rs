//! The side of a run that any thread may take: a job on the cases of one part.

use crossbeam_channel::{Receiver, Sender};
use firemaze_core::{Reader, Solver};

use crate::{Job, Options, Pool};

/// What outlives a run.
#[derive(Debug)]
pub(crate) struct Crew {
    pub options: Options,
    pub pool: Pool,
    idle_solvers: (Sender<Solver>, Receiver<Solver>),
}

impl Crew {
    pub fn new(options: Options) -> Self {
        let pool = Pool::new(options.threads);
        Self { options, pool, idle_solvers: crossbeam_channel::unbounded() }
    }
}

/// What a job made of a part.
#[derive(Default)]
pub(crate) struct Tally<T> {
    pub output: T,
    /// Bad ones included.
    pub cases: u64,
    pub bad_cases: u64,
    pub bytes: usize,
    /// As [`Reader::notes`].
    pub notes: Option<(u64, usize)>,
}

pub(crate) struct Worker<'a, J> {
    pub crew: &'a Crew,
    pub job: &'a J,
}

impl<J: Job> Worker<'_, J> {
    pub fn work(&self, reader: Reader) -> Tally<J::Output> {
        let Crew { options, pool, idle_solvers: (put_back, take) } = self.crew;
        let mut solver = take.try_recv().unwrap_or_else(|_| {
            Solver::new().with_engine(options.engine).with_simd(options.simd).with_join(pool.join())
        });
        let reader = reader.with_simd(options.simd).with_join(pool.join());
        let tally = self.tally(reader.with_counts_ignored(options.all_cases), &mut solver);
        put_back.send(solver).expect("the crew holds the receiver");
        tally
    }

    /// Unless the run keeps going, the cases after a bad one are only counted.
    fn tally(&self, mut reader: Reader, solver: &mut Solver) -> Tally<J::Output> {
        let keeps_going = self.crew.options.keep_going;
        let (format, mut tally) = (reader.format(), Tally::default());
        let takes_times = self.job.takes_times(format);
        loop {
            while takes_times
                && (keeps_going || tally.bad_cases == 0)
                && let times @ [_, ..] = solver.answer_run(&mut reader)
            {
                self.job.times(times, format, &mut tally.output);
                tally.cases += times.len() as u64;
            }
            // Matching in place spares a copy that costs a tiny case a tenth of its time.
            match reader.next_case() {
                Some(Ok(ref case)) if keeps_going || tally.bad_cases == 0 => {
                    self.job.case(case, format, solver, &mut tally.output);
                }
                Some(Ok(_)) => {}
                Some(Err(_)) => {
                    tally.bad_cases += 1;
                    if keeps_going {
                        self.job.bad_case(&mut tally.output);
                    }
                }
                None => break,
            }
            tally.cases += 1;
        }
        (tally.bytes, tally.notes) = (reader.offset(), reader.notes());
        tally
    }
}
