//! Turns the options into the settings for each solution, and runs the test.

use std::{
    ffi::{OsStr, OsString},
    io::{self, Read},
    num::NonZeroUsize,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use firemaze_batch::{Batch, Input, Options};
use firemaze_core::Format;
use firemaze_judge::Program;
use firemaze_stress::{Hunt, OwnTest, Report};

use crate::{
    args, diagnostics, finder, inputs::Source, messages::command_line, output, programs::Builder,
};

/// How long the skills and the cases at the limits may take, unless the user gives a duration.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Session<'a> {
    pub args: &'a args::Stress,
    builder: Builder,
    flags: Vec<String>,
    hunt: Hunt,
}

/// All that a report needs about one solution.
pub struct Outcome {
    pub format: Format,
    pub seed: u64,
    pub report: Report,
    pub seconds: f64,
    /// Each limit comes with its text, as the user or the judge wrote it.
    pub time_limit: (Duration, String),
    pub memory_limit: (u64, String),
    pub standard: Option<&'static str>,
    pub has_reference: bool,
    pub replay: String,
}

impl Outcome {
    pub fn is_ok(&self) -> bool {
        self.report.bugs.is_empty()
    }
}

impl<'a> Session<'a> {
    pub fn new(args: &'a args::Stress) -> Result<Self> {
        let (mut format, mut tests) = (args.format, Vec::new());
        for source in finder::expand(&args.tests)? {
            let test = read_test(&source, format)?;
            format = Some(test.format());
            tests.push(test);
        }
        let builder = Builder::new()?;
        let mut hunt = Hunt::new(format.unwrap_or_default());
        match args.duration {
            Some(duration) => hunt.duration = duration,
            None if tests.is_empty() => hunt.patience = PATIENCE,
            None => hunt.duration = Duration::ZERO,
        }
        (hunt.seed, hunt.threads) = (args.seed, args.threads.jobs);
        (hunt.max_side, hunt.tests) = (args.max_side, tests);
        hunt.reference =
            args.reference.as_ref().map(|text| builder.program(text.as_ref(), &[])).transpose()?;
        let words = shlex::split(args.compiler_flags.as_deref().unwrap_or_default());
        let words = words.context("--compiler-flags has an open quote")?;
        // A folder that cannot be made should be reported before the long test.
        args.save.as_deref().map(output::create_folder).transpose()?;
        Ok(Self { args, builder, flags: words, hunt })
    }

    pub fn build(&self, source: &Path) -> Result<Program> {
        self.builder.program(source, &self.flags)
    }

    pub fn hunt_for(&self, solution: Option<&Program>) -> Hunt {
        let mut hunt = self.hunt.clone();
        let limits = &mut hunt.limits;
        *limits = solution.map_or(*limits, |it| it.judges_limits(hunt.format));
        if let Some(time) = &self.args.time_limit {
            (limits.time, limits.is_time_a_judges) = (time.value, false);
        }
        if let Some(memory) = &self.args.memory_limit {
            (limits.memory, limits.is_memory_a_judges) = (memory.value.0, false);
        }
        hunt
    }

    /// Settings that give the same cases and score, however many solutions are marked at once.
    pub fn marking_hunt_for(&self, solution: &Program) -> Hunt {
        let mut hunt = self.hunt_for(Some(solution));
        (hunt.is_marking, hunt.threads) = (true, NonZeroUsize::new(1));
        (hunt.duration, hunt.patience) = (self.args.duration.unwrap_or_default(), PATIENCE);
        hunt
    }

    pub fn test(
        &self,
        hunt: &Hunt,
        solution: Option<&Program>,
        source: Option<&Path>,
        progress: impl FnMut(u64),
    ) -> Result<Outcome> {
        let started = Instant::now();
        let report = hunt.run(solution, progress)?;
        let (args, limits) = (self.args, hunt.limits);
        let time = args
            .time_limit
            .as_ref()
            .map_or_else(|| format!("{} s", limits.time.as_secs()), |it| it.text.clone());
        let memory = args
            .memory_limit
            .as_ref()
            .map_or_else(|| format!("{} MB", limits.memory >> 20), |it| it.text.clone());
        Ok(Outcome {
            format: hunt.format,
            seed: hunt.seed,
            report,
            seconds: started.elapsed().as_secs_f64(),
            time_limit: (limits.time, time),
            memory_limit: (limits.memory, memory),
            standard: solution.and_then(Program::unusual_standard),
            has_reference: hunt.reference.is_some(),
            replay: self.replay_command(source),
        })
    }

    /// The command for a student, who has neither the class nor the teacher's tests and reference.
    pub fn students_command(&self, source: &OsStr) -> Option<String> {
        let (args, format) = (self.args, self.hunt.format);
        let options = [
            ("--format", (format != Format::default()).then(|| format.name().to_owned())),
            ("--tests", args.tests.first().map(|_| "counterexample.in".to_owned())),
            ("--max-side", args.max_side.map(|side| side.to_string())),
            ("--seed", args.duration.map(|_| args.seed.to_string())),
            ("--time-limit", args.time_limit.as_ref().map(|it| it.text.clone())),
            ("--memory-limit", args.memory_limit.as_ref().map(|it| it.text.clone())),
            ("--compiler-flags", args.compiler_flags.clone()),
        ];
        let options =
            options.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?]));
        let is_like_option = source.as_encoded_bytes().starts_with(b"-");
        let source = Path::new(if is_like_option { "." } else { "" }).join(source);
        let words = options.flatten().map(OsString::from).chain([source.into()]);
        args.reference.is_none().then(|| format!("firemaze stress {}", command_line(words)))
    }

    /// The user's own command, for one source and with the seed made explicit.
    fn replay_command(&self, source: Option<&Path>) -> String {
        let mut given: Vec<OsString> = std::env::args_os().skip(2).collect();
        if let Some(source) = source.filter(|&it| self.args.sources != [it]) {
            for named in &self.args.sources {
                given.iter().rposition(|word| word == named.as_os_str()).map(|at| given.remove(at));
            }
            given.push(source.into());
        }
        let options = given.split(|word| word == "--").next().unwrap_or_default();
        let has_seed = options.iter().any(|word| word.as_encoded_bytes().starts_with(b"--seed"));
        let seed = if has_seed { String::new() } else { format!("--seed {} ", self.args.seed) };
        format!("firemaze stress {seed}{}", command_line(given)).trim_end().to_owned()
    }
}

fn read_test(source: &Source, format: Option<Format>) -> Result<OwnTest> {
    let mut text = Vec::new();
    source.open_text()?.read_to_end(&mut text).with_context(|| format!("cannot read {source}"))?;
    // Solving it gives the same errors and warnings as every other command.
    let mut options = Options::default();
    options.format = format;
    let solved = Batch::new(options).solve(Input::from_reader(&text[..]), io::sink());
    diagnostics::warn(
        source,
        &solved.map_err(|error| diagnostics::error_in(source, error))?.summary,
    );
    Ok(OwnTest::new(source.to_string(), text, format)?)
}
