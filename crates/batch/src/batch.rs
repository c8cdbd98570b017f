//! Runs a job over a file, and keeps the books that only file order can keep.

use std::{io, num::NonZeroUsize, ops::ControlFlow};

use crossbeam_channel::{Receiver, Sender};
use firemaze_core::{Engine, Format, ReadError, Reader, SimdLevel, Solver};

use crate::{
    Input, Job, Part, Pool,
    chunk::{self, Gap, Lead, Tally},
    input::{self, Source},
    mapped,
    pool::JOIN,
    streamed,
};

/// How many errors a [`Summary`] keeps.
const MAX_ERRORS: usize = 100;

/// Settings for a [`Batch`]. Start from the default and assign to fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Detected from each file if `None`.
    pub format: Option<Format>,
    /// One per core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// Which searches to use.
    pub engine: Engine,
    /// Which instruction set to use.
    pub simd: SimdLevel,
    /// Whether to go on after a case that cannot be read.
    pub keep_going: bool,
    /// The bytes that a thread takes at a time. Chosen to suit the file if `None`.
    pub chunk_len: Option<NonZeroUsize>,
}

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first mistake in the file. Every case before it has been handled.
    #[error(transparent)]
    Malformed(#[from] ReadError),
    /// The input could not be read or unpacked.
    #[error("cannot read the input")]
    Input(#[source] io::Error),
    /// The results could not be written.
    #[error("cannot write the output")]
    Output(#[source] io::Error),
}

/// What a run found in its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The format that was named or detected.
    pub format: Format,
    /// The start of the text before the first case: prose and the number of cases.
    #[doc(hidden)]
    pub opening: Vec<u8>,
    /// Lines of prose, such as `Sample Input`, that were skipped at the top.
    pub prose_lines: u64,
    /// The number of cases that the file says it has.
    pub declared_cases: Option<u64>,
    /// The cases handled, bad ones included.
    pub cases: u64,
    /// The line at which the file goes on after its declared cases, if it does.
    pub extra_line: Option<u64>,
    /// The readable cases from there on, which are not handled.
    pub extra_cases: u64,
    /// The bytes of text, after unpacking.
    pub bytes: u64,
    /// The number of mistakes passed over under [`Options::keep_going`].
    pub error_count: u64,
    /// The first hundred of them.
    pub errors: Vec<ReadError>,
}

/// Threads and solvers that are reused from file to file.
#[derive(Debug)]
pub struct Batch {
    pub(crate) options: Options,
    pool: Pool,
    idle_solvers: (Sender<Solver>, Receiver<Solver>),
}

impl Batch {
    /// Starts nothing until there is work.
    pub fn new(options: Options) -> Self {
        let pool = Pool::new(options.threads);
        Self { options, pool, idle_solvers: crossbeam_channel::unbounded() }
    }

    /// The threads, for example to [solve](Self::solve) many small files side by side.
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Runs `job` on every case in parallel, and hands each part's output to `consume` in file
    /// order, until it breaks. It may see some cases beyond the declared number, whose output is
    /// dropped.
    ///
    /// # Errors
    /// If the input is unreadable or malformed, or `consume` fails.
    pub fn run<J: Job>(
        &self,
        input: Input<'_>,
        job: &J,
        mut consume: impl FnMut(&Part<'_>, J::Output) -> io::Result<ControlFlow<()>>,
    ) -> Result<Summary, Error> {
        let worker = Worker { batch: self, job };
        let (summary, lead) = Default::default();
        let mut ledger = Ledger { worker: &worker, consume: &mut consume, summary, lead };
        let flow = match input.source {
            Source::Mapped(mapping) => mapped::run(&mapping, &input.progress, &mut ledger),
            Source::Streamed(stored) => {
                let text = input::decode(stored, input.progress, input.keeps_encoding);
                streamed::run(text.map_err(Error::Input)?, &mut ledger)
            }
        };
        match flow {
            ControlFlow::Break(Some(error)) => Err(error),
            _ => Ok(ledger.summary),
        }
    }
}

/// Breaks with `None` when the consumer has had enough.
pub(crate) type Flow<T = ()> = ControlFlow<Option<Error>, T>;

/// The side of a run that any thread may use.
pub(crate) struct Worker<'a, J> {
    pub batch: &'a Batch,
    job: &'a J,
}

impl<J: Job> Worker<'_, J> {
    pub fn work(&self, reader: Reader) -> Tally<J::Output> {
        let Batch { options, idle_solvers: (put_back, take), .. } = self.batch;
        let mut solver = take.try_recv().unwrap_or_else(|_| {
            Solver::new().with_engine(options.engine).with_simd(options.simd).with_join(JOIN)
        });
        let reader = reader.with_simd(options.simd).with_join(JOIN);
        let tally = chunk::work(self.job, reader, &mut solver, options.keep_going);
        put_back.send(solver).expect("the batch holds the receiver");
        tally
    }
}

type Consume<'a, T> = dyn FnMut(&Part<'_>, T) -> io::Result<ControlFlow<()>> + 'a;

/// The side of a run that sees chunks in order, on the calling thread.
pub(crate) struct Ledger<'a, J: Job> {
    pub worker: &'a Worker<'a, J>,
    consume: &'a mut Consume<'a, J::Output>,
    pub summary: Summary,
    lead: Lead,
}

impl<J: Job> Ledger<'_, J> {
    /// Reads the top of the file. Returns the offset of the first case.
    pub fn open(&mut self, text: &[u8]) -> Result<usize, ReadError> {
        let reader = Reader::new(text, self.worker.batch.options.format)?;
        self.lead = Lead::after(&text[..reader.offset()]);
        self.summary = Summary {
            format: reader.format(),
            opening: text[..reader.offset().min(256)].to_vec(),
            prose_lines: reader.prose_lines(),
            declared_cases: reader.declared_cases(),
            ..Summary::default()
        };
        Ok(reader.offset())
    }

    pub fn enter(
        &mut self,
        text: &[u8],
        gaps: &[Gap],
        first_line: &dyn Fn() -> u64,
        mut tally: Tally<J::Output>,
    ) -> Flow {
        if tally.cases == 0 {
            return Flow::Continue(());
        }
        let Summary { format, declared_cases, cases: before, .. } = self.summary;
        let cases = tally.cases.min(declared_cases.map_or(u64::MAX, |declared| declared - before));
        self.summary.cases += cases;
        let (first_case, lead) = (before + 1, &std::mem::take(&mut self.lead));
        if declared_cases > Some(self.summary.cases) {
            self.lead = Lead::after(text);
        }
        let part = Part { text, gaps, lead, format, declared_cases, first_case, cases, first_line };
        if cases < tally.cases {
            let readable = tally.cases - tally.bad_cases;
            tally = self.worker.work(part.reader());
            self.summary.extra_cases += readable - (tally.cases - tally.bad_cases);
            self.summary.extra_line.get_or_insert_with(|| part.line_at(tally.bytes));
        }
        if cases == 0 {
            return Flow::Continue(());
        }
        let flow = (self.consume)(&part, tally.output);
        match flow {
            Ok(ControlFlow::Continue(())) => self.note_errors(&part, tally.bad_cases),
            Ok(ControlFlow::Break(())) => Flow::Break(None),
            Err(error) => Flow::Break(Some(Error::Output(error))),
        }
    }

    /// Reports a file that ends before its declared number of cases.
    pub fn close(&mut self, last_line: &dyn Fn() -> u64) -> Flow {
        let Summary { format, declared_cases, cases, .. } = self.summary;
        let rest = Reader::for_part(b"", 0, format).starting_at(1, cases + 1);
        if let Some(Err(mut error)) = rest.with_declared_cases(declared_cases).next_case() {
            error.line = last_line();
            self.lead.prepend_to(&mut error);
            self.summary.error_count += 1;
            return self.note_error(error);
        }
        Flow::Continue(())
    }

    /// Workers only count errors, since they cannot know their lines. Reading again finds them.
    fn note_errors(&mut self, part: &Part, mut count: u64) -> Flow {
        self.summary.error_count += count;
        let mut reader = part.reader();
        while count > 0
            && self.summary.errors.len() < MAX_ERRORS
            && let Some(case) = reader.next_case()
        {
            if let Err(error) = case {
                self.note_error(part.locate(error))?;
                count -= 1;
            }
        }
        Flow::Continue(())
    }

    fn note_error(&mut self, error: ReadError) -> Flow {
        if !self.worker.batch.options.keep_going {
            return Flow::Break(Some(error.into()));
        }
        if self.summary.errors.len() < MAX_ERRORS {
            self.summary.errors.push(error);
        }
        Flow::Continue(())
    }
}
