//! Times programs on one file. Their runs are interleaved, so that noise affects them all equally.

use std::{
    fs::File,
    io::{self, Read},
    time::{Duration, Instant},
};

use anyhow::Result;
use firemaze_batch::{Batch, Options};
use firemaze_core::Engine;
use firemaze_judge::{Ending, Limits, Program, Run, check};

use crate::{args, diagnostics, inputs::Source};

#[derive(Clone)]
pub enum Role {
    /// Reading the file and doing nothing with it.
    ReadingOnly,
    Firemaze {
        engine: Engine,
        threads: usize,
    },
    Other(String),
}

#[derive(Clone)]
pub struct Contender {
    pub role: Role,
    pub program: Program,
}

/// The times of some runs, or why they do not count.
pub type Timing = Result<Times, String>;

#[derive(Default)]
pub struct Times {
    /// Sorted in increasing order.
    seconds: Vec<f64>,
    /// In resident bytes. `None` if every run was too short to measure.
    pub peak_memory: Option<u64>,
}

impl Times {
    fn add(&mut self, time: Duration) {
        let time = time.as_secs_f64();
        self.seconds.insert(self.seconds.partition_point(|&other| other < time), time);
    }

    pub fn median(&self) -> f64 {
        self.seconds[self.seconds.len() / 2].midpoint(self.seconds[(self.seconds.len() - 1) / 2])
    }

    /// The fastest and the slowest time.
    pub fn range(&self) -> (f64, f64) {
        (self.seconds[0], self.seconds[self.seconds.len() - 1])
    }
}

pub struct Measurement {
    pub name: String,
    pub bytes: u64,
    pub cases: u64,
    pub entries: Vec<(Role, Timing)>,
}

pub fn measure(
    name: String,
    source: &Source,
    contenders: Vec<Contender>,
    args: &args::Bench,
    progress: impl Fn(usize),
) -> Result<Measurement> {
    let mut options = Options::default();
    options.format = args.format;
    let (batch, mut answers) = (Batch::new(options), Vec::new());
    let solved = batch.solve(source.open(false)?, &mut answers);
    let summary = solved.map_err(|error| diagnostics::error_in(source, error))?.summary;
    diagnostics::warn(source, &summary);

    let run = |contender: &Contender, is_timed: bool| -> Result<Result<Run, String>> {
        let mut limits = Limits::default();
        // Memory is only sampled in a run that has a memory limit. Sampling would disturb the
        // timing, so only the warm-up run has one.
        limits.memory = if is_timed { u64::MAX } else { u64::MAX / 2 };
        limits.output += 4 * answers.len();
        limits.time =
            if let Role::Other(_) = contender.role { args.time_limit } else { Duration::MAX };
        let run = contender.program.run(File::open(&source.path)?, limits)?;
        Ok(match &run.ending {
            Ending::Finished if run.output == answers => Ok(run),
            Ending::Finished => {
                let (_, findings) = check(&batch, source.open(false)?, [run.output.as_slice()])?;
                match findings[0].first.first().map(|finding| finding.place) {
                    None => Ok(run),
                    Some(Some((case, _))) => Err(format!("wrong answer to case {case}")),
                    Some(None) => Err("extra output".to_owned()),
                }
            }
            Ending::Crashed(cause) => Err(format!("crashed: {cause}")),
            Ending::OutOfTime => Err(format!("not done in {:?}", limits.time)),
            _ => Err("endless output".to_owned()),
        })
    };
    let mut read_times = Times::default();
    let mut timings: Vec<Timing> = contenders.iter().map(|_| Ok(Times::default())).collect();
    for round in 0..=args.runs.get() {
        progress(round);
        let is_timed = round > 0;
        let read_time = time_to_read(source)?;
        is_timed.then(|| read_times.add(read_time));
        for (contender, timing) in contenders.iter().zip(&mut timings) {
            let Ok(times) = timing else { continue };
            match run(contender, is_timed)? {
                Ok(run) => {
                    let peak = Some(run.peak_memory).filter(|&bytes| bytes > 0);
                    times.peak_memory = times.peak_memory.max(peak);
                    is_timed.then(|| times.add(run.elapsed));
                }
                Err(failure) => *timing = Err(failure),
            }
        }
    }
    let entries = contenders.into_iter().map(|contender| contender.role).zip(timings);
    let entries = entries.chain([(Role::ReadingOnly, Ok(read_times))]).collect();
    Ok(Measurement { name, bytes: summary.bytes, cases: summary.cases, entries })
}

fn time_to_read(source: &Source) -> io::Result<Duration> {
    let (started, mut buffer) = (Instant::now(), vec![0; 1 << 17]);
    let mut file = File::open(&source.path)?;
    while file.read(&mut buffer)? > 0 {}
    Ok(started.elapsed())
}
