//! The command line. Help, completions and the manual page all come from here.

pub mod testlib;
mod values;

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    num::{NonZeroU64, NonZeroUsize},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use bytesize::ByteSize;
use clap::{
    Args, Parser, Subcommand, ValueEnum,
    error::{ContextKind, ContextValue},
};
use clap_complete::Shell;
use firemaze_batch::Options;
use firemaze_cases::Shape;
use firemaze_core::{Engine, Format, SimdLevel};
use values::{
    Typed, duration, engine, format, memory, one_of, positive, share, sides, simd_level,
    thread_count,
};

use crate::exit::TESTLIB_FAILURE;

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

// Building only the command that is run saves a quarter of the start-up time.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Solve the mazes in files, folders or standard input
    #[command(after_help = "Example:\n  firemaze solve huge.in.gz -o huge.ans --stats")]
    Solve(Solve),
    /// Make random tests, or a whole suite
    #[command(
        after_help = "Example:\n  firemaze gen --shape maze --rows 50..99 --cols 50..99 --size 2GB -o huge.in"
    )]
    Gen(Gen),
    /// Find and explain the bugs in a solution, or in a folder of them
    ///
    /// With no solution, it tests firemaze's own engines. It is not a sandbox: the solution runs
    /// with your rights.
    #[command(after_help = "Example:\n  firemaze stress --format hrbust solution.cpp --save bug")]
    Stress(Stress),
    /// Say which answers in an output are wrong
    #[command(after_help = "Example:\n  ./solution < tests.in | firemaze check tests.in -")]
    Check(Check),
    /// Say whether files have exactly a judge's format, and keep to its limits
    #[command(after_help = "Example:\n  firemaze validate --format uva tests/")]
    Validate(Validate),
    /// Draw one case with its route and fire times
    #[command(after_help = "Example:\n  firemaze show tests.in --case 17 --svg case17.svg")]
    Show(Show),
    /// Say which known mistakes a set of tests would let through
    #[command(after_help = "Example:\n  firemaze audit tests/ --fill tests/extra")]
    Audit(Audit),
    /// Measure throughput, alone or against other programs
    #[command(after_help = "Example:\n  firemaze bench -j 1,2 --against ./solution")]
    Bench(Bench),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(firemaze completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Write the manual pages
    #[command(after_help = "Example:\n  firemaze man ~/.local/share/man/man1")]
    Man {
        /// The folder for them
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

pub fn parse() -> Command {
    if std::env::args_os().len() == 1 && !io::stdin().is_terminal() {
        return Cli::parse_from(["firemaze", "solve"]).command;
    }
    let is_for_testlib = testlib::is_asked_for();
    let with_two_dashes = |word: OsString| {
        if is_for_testlib && word.eq_ignore_ascii_case("-appes") { "--appes".into() } else { word }
    };
    match Cli::try_parse_from(std::env::args_os().map(with_two_dashes)) {
        Ok(cli) => cli.command,
        Err(error) if error.use_stderr() && is_for_testlib => {
            crate::messages::plain(format_args!("FAIL {error}"));
            std::process::exit(TESTLIB_FAILURE.into())
        }
        Err(error) => with_tip_for_bare_file(error).exit(),
    }
}

/// Without this, clap takes `firemaze a.in` for a mistyped `firemaze man`.
fn with_tip_for_bare_file(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && Path::new(word).exists()
    {
        let tip = "to answer a test, use 'firemaze solve'; to test a solution, 'firemaze stress'";
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

#[derive(Args)]
pub struct Solve {
    /// Files, folders of tests, or `-` for standard input
    #[arg(value_name = "FILE|FOLDER", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// Write the answers to this file; a failed run leaves it unchanged
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write one answer file for each input into this folder: NAME.ans for NAME.in
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// Answer every case in the text, whatever its count lines say
    #[arg(long)]
    pub all: bool,
    /// Answer a malformed case with ERROR, and go on
    #[arg(long)]
    pub keep_going: bool,
    /// Report cases, escapes, bytes and throughput on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub reading: Reading,
    /// The search: `flat` is a queue BFS, and `auto` picks the fastest for each grid
    #[arg(long, default_value = "auto", value_parser = engine())]
    pub engine: Engine,
    /// The instruction set [default: the fastest on this CPU]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level())]
    pub simd: Option<SimdLevel>,
}

#[derive(Args)]
pub struct Gen {
    /// The judge's format
    #[arg(long, default_value = "uva", value_parser = format(), ignore_case = true)]
    pub format: Format,
    /// The kind of maze
    #[arg(long, default_value = "mix", value_parser = one_of(Shape::ALL.to_vec(), Shape::name))]
    pub shape: Shape,
    /// The height: a number, or a range with both ends included [default: mostly small]
    #[arg(long, value_name = "A..B", value_parser = sides)]
    pub rows: Option<RangeInclusive<usize>>,
    /// The width, likewise
    #[arg(long, value_name = "A..B", value_parser = sides)]
    pub cols: Option<RangeInclusive<usize>>,
    /// The share of cells that are walls, in shapes that scatter them [default: varies]
    #[arg(long, value_name = "0..1", value_parser = share)]
    pub wall_density: Option<f64>,
    /// The share of floor cells on fire, in shapes that scatter fires [default: varies]
    #[arg(long, value_name = "0..1", value_parser = share)]
    pub fire_density: Option<f64>,
    /// How many cases [default: 100, or 1 where a file holds only one]
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    /// As many cases as make about this size, such as 2GB
    #[arg(long, conflicts_with = "cases")]
    pub size: Option<ByteSize>,
    /// The same seed always gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Write to this file; a failed run leaves it unchanged
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write a suite of inputs and answers into sample/ and secret/ in this folder
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["shape", "rows", "cols", "wall_density", "fire_density", "cases", "size", "output"])]
    pub suite: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Stress {
    /// Sources in C, C++, Rust, Go, Java, Kotlin, C#, Python or JavaScript; folders of them;
    /// executables; or quoted commands
    #[arg(value_name = "SOURCE|FOLDER")]
    pub sources: Vec<PathBuf>,
    /// A command to test, in place of a source
    #[arg(last = true, conflicts_with = "sources")]
    pub command: Vec<OsString>,
    /// The judge whose format and limits to keep to [default: that of --tests, or uva]
    #[arg(long, value_parser = format(), ignore_case = true)]
    pub format: Option<Format>,
    /// Run these files, or the tests in these folders, instead of generated ones; may be repeated
    #[arg(long, value_name = "PATH")]
    pub tests: Vec<PathBuf>,
    /// The most rows and columns in a case [default: the judge's limit]
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    pub max_side: Option<NonZeroUsize>,
    /// Different seeds try unrelated random cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Stop after this long, even if tests are left [default: 10s, or up to 5m to finish the fixed
    /// tests]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub duration: Option<Duration>,
    /// Stop a run after this wall-clock time; without it, a run fails at twice the judge's CPU limit
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Typed::new(text, duration))]
    pub time_limit: Option<Typed<Duration>>,
    /// The resident memory for one run [default: twice the judge's]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| Typed::new(text, memory))]
    pub memory_limit: Option<Typed<ByteSize>>,
    /// More flags for the compiler or the interpreter, as one quoted word
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub compiler_flags: Option<String>,
    /// A command or source whose answers count as right
    #[arg(long, value_name = "COMMAND")]
    pub reference: Option<String>,
    /// Write the counter-examples and their answers here; for a class, also reports and marks.csv
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    /// Report in JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(override_usage = "firemaze check [OPTIONS] INPUT OUTPUT [ANSWER]
       firemaze check [OPTIONS] FOLDER
       firemaze check [OPTIONS] --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       firemaze check [OPTIONS] --protocol kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT")]
pub struct Check {
    /// The files, as in the usage lines; `-` is standard input
    #[arg(value_name = "FILE", required = true, num_args = 1..)]
    pub files: Vec<PathBuf>,
    /// Take arguments and give exit codes as this judge system expects
    #[arg(long)]
    pub protocol: Option<CheckProtocol>,
    #[command(flatten)]
    pub reading: Reading,
    /// Report in JSON
    #[arg(long, conflicts_with = "protocol")]
    pub json: bool,
    #[arg(long, hide = true, requires = "protocol")]
    pub appes: bool,
    #[command(flatten)]
    pub testlib: testlib::Group,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CheckProtocol {
    /// 0 accepted, 1 wrong answer, 2 presentation error, 3 checker failure
    Testlib,
    /// 42 accepted, 43 wrong answer
    Kattis,
}

#[derive(Args)]
#[command(mut_arg("format", |format| format.required(true).help("The judge's format")))]
pub struct Validate {
    /// Files, folders of tests, or `-` for standard input
    #[arg(value_name = "FILE|FOLDER", default_value = "-")]
    pub inputs: Vec<PathBuf>,
    /// Give exit codes as this judge system expects
    #[arg(long)]
    pub protocol: Option<ValidateProtocol>,
    /// Write to -o FILE a copy of one input, with its line ends, spaces and letter case corrected
    #[arg(long, requires = "output", conflicts_with = "protocol")]
    pub fix: bool,
    /// The file that --fix writes
    #[arg(short, long, value_name = "FILE", requires = "fix")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Report in JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub testlib_files: testlib::ValidatorFiles,
    #[command(flatten)]
    pub testlib: testlib::Group,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ValidateProtocol {
    /// 0 valid, 3 invalid
    Testlib,
    /// 42 valid, 43 invalid
    Kattis,
}

#[derive(Args)]
pub struct Show {
    /// A file, or `-` for standard input
    pub file: PathBuf,
    /// The case, counted from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = positive::<NonZeroU64>)]
    pub case: NonZeroU64,
    /// Draw the maze as it is at this minute
    #[arg(long, value_name = "T")]
    pub minute: Option<u32>,
    /// Print the case as an input file of its own
    #[arg(long, conflicts_with_all = ["minute", "svg"])]
    pub raw: bool,
    /// Write the whole maze as a picture to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Give the answer, the route and the fire's times in JSON
    #[arg(long, conflicts_with_all = ["minute", "raw", "svg"])]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Audit {
    /// Files, folders of tests, or `-` for standard input
    #[arg(value_name = "FILE|FOLDER", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Write small tests that catch the surviving mistakes into this folder, with their answers
    #[arg(long, value_name = "DIR")]
    pub fill: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Report in JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Bench {
    /// Files to time, or folders of tests [default: the standard shapes]
    #[arg(value_name = "FILE|FOLDER")]
    pub inputs: Vec<PathBuf>,
    /// A command or source to time too, with the file on its standard input; may be repeated
    #[arg(long, value_name = "COMMAND")]
    pub against: Vec<String>,
    /// The numbers of threads to try [default: 1, and one per core]
    #[arg(short, long, value_name = "N,...", value_delimiter = ',', value_parser = thread_count())]
    pub jobs: Vec<NonZeroUsize>,
    /// An engine to time beside the default one
    #[arg(long, value_parser = engine())]
    pub engine: Option<Engine>,
    /// The judge's format [default: detected, or uva for the standard shapes]
    #[arg(long, value_parser = format(), ignore_case = true)]
    pub format: Option<Format>,
    /// The size of each standard shape's file
    #[arg(long, default_value = "32MB", conflicts_with = "inputs")]
    pub size: ByteSize,
    /// The seed of the standard shapes
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "inputs")]
    pub seed: u64,
    /// Timed runs of each program, after one to warm up
    #[arg(long, value_name = "N", default_value = "5", value_parser = positive::<NonZeroUsize>)]
    pub runs: NonZeroUsize,
    /// The wall-clock time after which another program is given up
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    pub time_limit: Duration,
    /// The instruction set [default: the fastest on this CPU]
    #[arg(long, value_name = "LEVEL", value_parser = simd_level())]
    pub simd: Option<SimdLevel>,
    /// Report in JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Reading {
    /// The judge's format [default: detected; lightoj must be named]
    #[arg(long, value_parser = format(), ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub threads: Threads,
    /// Do not map files into memory; use this if a file may change during the run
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
