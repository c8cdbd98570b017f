//! Times programs on one file. They take turns, so that a noisy moment hits all alike.

use std::{
    fs::File,
    io::{self, Read},
    time::{Duration, Instant},
};

use anyhow::Result;
use firemaze_batch::{Batch, Options};
use firemaze_core::Engine;
use firemaze_judge::{Ending, Limits, Program, check};

use crate::{args, inputs::Source, remarks};

#[derive(Clone)]
pub enum Role {
    /// Reading the file and doing nothing with it.
    Floor,
    Firemaze {
        engine: Engine,
        threads: usize,
    },
    Rival(String),
}

#[derive(Clone)]
pub struct Contender {
    pub role: Role,
    pub program: Program,
}

/// The times of some runs, or why they do not count.
pub type Timing = Result<Times, String>;

/// In seconds, rising.
#[derive(Default)]
pub struct Times(Vec<f64>);

impl Times {
    fn add(&mut self, time: Duration) {
        let seconds = time.as_secs_f64();
        self.0.insert(self.0.partition_point(|&other| other < seconds), seconds);
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2].midpoint(self.0[(self.0.len() - 1) / 2])
    }

    /// The fastest and the slowest.
    pub fn range(&self) -> (f64, f64) {
        (self.0[0], self.0[self.0.len() - 1])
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
    let summary = solved.map_err(|error| remarks::about(source, error))?.summary;
    remarks::mention(source, &summary);

    let run = |contender: &Contender| -> Result<Result<Duration, String>> {
        let mut limits = Limits::default();
        (limits.memory, limits.output) = (u64::MAX, limits.output + 4 * answers.len());
        limits.time =
            if let Role::Rival(_) = contender.role { args.time_limit } else { Duration::MAX };
        let run = contender.program.run(File::open(&source.path)?, limits)?;
        Ok(match run.ending {
            Ending::Finished if run.output == answers => Ok(run.elapsed),
            Ending::Finished => {
                let (_, findings) = check(&batch, source.open(false)?, [run.output.as_slice()])?;
                match findings[0].first.first().map(|finding| finding.place) {
                    None => Ok(run.elapsed),
                    Some(Some((case, _))) => Err(format!("wrong answer to case {case}")),
                    Some(None) => Err("extra output".to_owned()),
                }
            }
            Ending::Crashed(cause) => Err(format!("crashed: {cause}")),
            Ending::OutOfTime => Err(format!("not done in {:?}", limits.time)),
            _ => Err("endless output".to_owned()),
        })
    };
    let mut floor = Times::default();
    let mut timings: Vec<Timing> = contenders.iter().map(|_| Ok(Times::default())).collect();
    for round in 0..=args.runs.get() {
        progress(round);
        let is_warm = round > 0;
        let read_time = time_to_read(source)?;
        is_warm.then(|| floor.add(read_time));
        for (contender, timing) in contenders.iter().zip(&mut timings) {
            let Ok(times) = timing else { continue };
            match run(contender)? {
                Ok(time) if is_warm => times.add(time),
                Ok(_) => {}
                Err(failure) => *timing = Err(failure),
            }
        }
    }
    let entries = contenders.into_iter().map(|contender| contender.role).zip(timings);
    let entries = entries.chain([(Role::Floor, Ok(floor))]).collect();
    Ok(Measurement { name, bytes: summary.bytes, cases: summary.cases, entries })
}

fn time_to_read(source: &Source) -> io::Result<Duration> {
    let (started, mut buffer) = (Instant::now(), vec![0; 1 << 17]);
    let mut file = File::open(&source.path)?;
    while file.read(&mut buffer)? > 0 {}
    Ok(started.elapsed())
}
