#![doc = include_str!("../README.md")]

mod budget;
mod compat;
mod conclude;
mod edit;
mod finding;
mod hunt;
mod identify;
mod likely_cause;
mod messages;
mod output_format;
mod own_tests;
mod random;
mod report;
mod sanitize;
mod settings;
mod shrink;
mod skills;
mod subject;
mod tester;
#[cfg(test)]
mod tests;

pub use compat::{
    Ending, Fault, FaultKind, Generator, Imitator, Judge, Limits, Mistake, Program, ProgramError,
    Run, Shape, TestCase, TestFile, answers_agree, kill_programs, reference, suite,
};
pub use report::{Bug, Report, Skill, Status, Verdict, Warning};
pub use settings::{Hunt, OwnTest};

type Result<T> = std::result::Result<T, ProgramError>;

/// An escape time, or `None` if there is no escape.
type Answer = Option<u32>;
