//! The command line. Help, completions and the manual page all come from here.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
};

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use firemaze_batch::Options;
use firemaze_core::{Engine, Format, SimdLevel};

/// Solves, generates, checks and stress-tests the fire maze problem (UVa 11624 and its twins)
///
/// With no arguments and a redirected standard input, it solves that input, as a submission would.
///
/// Exit codes: 0 all is well, 1 a difference or a bug was found, 2 bad usage, input or I/O.
#[derive(Parser)]
#[command(name = "firemaze", version, max_term_width = 100)]
#[command(after_help = "Example:\n  firemaze solve tests.in")]
#[allow(clippy::doc_markdown)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the answers to judge files
    #[command(after_help = "Example:\n  firemaze solve huge.in.gz -o huge.ans --stats")]
    Solve(Solve),
}

pub fn parse() -> Command {
    if std::env::args_os().len() == 1 && !io::stdin().is_terminal() {
        return Cli::parse_from(["firemaze", "solve"]).command;
    }
    Cli::parse().command
}

#[derive(Args)]
pub struct Solve {
    /// Files, folders to search for `.in` files, or `-` for standard input
    #[arg(value_name = "FILE|FOLDER", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// Write the answers to this file, and only if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the answers to each NAME.in as NAME.ans in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// Answer a malformed case with ERROR, and go on
    #[arg(long)]
    pub keep_going: bool,
    /// Report cases, escapes, bytes and throughput on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub reading: Reading,
    /// The search: `auto` picks the fastest for each grid
    #[arg(long, default_value = "auto", value_parser = engine())]
    pub engine: Engine,
    /// The instruction set [default: the fastest on this CPU]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level())]
    pub simd: Option<SimdLevel>,
}

#[derive(Args)]
pub struct Reading {
    /// The judge's format [default: detected; lightoj must be named]
    #[arg(long, value_parser = format(), ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub threads: Threads,
    /// Stream files in place of mapping them, for files that may change meanwhile
    #[arg(long)]
    pub no_mmap: bool,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.format, options.threads) = (self.format, self.threads.jobs);
        options
    }
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one per core]
    #[arg(short, long, value_name = "N", value_parser = thread_count())]
    pub jobs: Option<NonZeroUsize>,
}

fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16).range(1..=1024).try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

fn format() -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| {
        PossibleValue::new(format.name()).aliases(format.aliases()).help(format.judge())
    };
    PossibleValuesParser::new(Format::ALL.iter().map(value)).try_map(|name| name.parse::<Format>())
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    one_of(Engine::ALL.to_vec(), Engine::name)
}

fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    one_of(SimdLevel::available(), SimdLevel::name)
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<T>,
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name_of)).try_map(move |name| {
        choices.iter().copied().find(|&choice| name_of(choice) == name).ok_or("unknown name")
    })
}
