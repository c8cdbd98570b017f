//! Runs a job over a file.

use std::{io, ops::ControlFlow};

use firemaze_core::Locator;

use crate::{
    Error, Input, Job, Options, Part, Pool, Summary,
    collector::Collector,
    input::{self, Source},
    mapped, streamed,
    worker::{Shared, Worker},
};

/// Threads and solvers that are reused from file to file.
#[derive(Debug)]
pub struct Batch(Shared);

impl Batch {
    /// Starts nothing until there is work.
    pub fn new(options: Options) -> Self {
        Self(Shared::new(options))
    }

    /// The threads, for example to [solve](Self::solve) many small files side by side.
    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    /// Runs `job` on every case in parallel, and hands each part's output to `consume` in file
    /// order, until `consume` breaks. The job may also get cases beyond the declared number. Their
    /// output is dropped.
    ///
    /// # Errors
    /// If the input is unreadable or malformed, or `consume` fails.
    pub fn run<J: Job>(
        &self,
        input: Input<'_>,
        job: &J,
        mut consume: impl FnMut(&Part<'_>, J::Output) -> io::Result<ControlFlow<()>>,
    ) -> Result<Summary, Error> {
        let worker = Worker { shared: &self.0, job };
        let mut collector = Collector::new(&worker, &mut consume);
        let flow = match input.source {
            Source::Mapped(mapping) => mapped::run(&mapping, &input.progress, &mut collector),
            Source::Streamed(stored) => {
                let text = input::decode(stored, input.progress, input.decoding);
                streamed::run(text.map_err(Error::Input)?, &mut collector)
            }
        };
        match flow {
            ControlFlow::Break(Some(error)) => Err(error),
            // A file of nothing but notes is no maze file.
            _ if collector.summary.cases == 0
                && collector.summary.note_lines > 0
                && collector.summary.declared_cases.is_none() =>
            {
                let mut locator = Locator::new(&collector.summary.opening);
                Err(Error::Malformed(locator.error_at(0, None, "a case", "only other text")))
            }
            _ => Ok(collector.summary),
        }
    }
}
