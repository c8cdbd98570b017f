#![doc = include_str!("../README.md")]

mod edit;
mod engines;
mod explain;
mod hunt;
mod inquiry;
mod judge;
mod known;
mod play;
mod report;
mod schedule;
mod settings;
mod shrink;
mod trial;

pub use firemaze_cases::{
    Generator, Imitator, Mistake, Shape, TestCase, TestFile, answers_agree, reference, suite,
};
pub use firemaze_judge::{
    Ending, Fault, FaultKind, Limits, Program, ProgramError, Run, kill_programs,
};
pub use judge::Judge;
pub use report::{Bug, Report, Verdict, Warning};
pub use settings::{Hunt, OwnTest};

type Result<T> = std::result::Result<T, ProgramError>;

/// An escape time, or that there is no escape.
type Answer = Option<u32>;
