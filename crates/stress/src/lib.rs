#![doc = include_str!("../README.md")]

mod budget;
mod conclude;
mod edit;
mod finding;
mod flaws;
mod guess;
mod hunt;
mod lab;
mod ladder;
mod name;
mod own_tests;
mod random;
mod released;
mod report;
mod sanitize;
mod settings;
mod shrink;
mod subject;
#[cfg(test)]
mod tests;
mod words;

pub use released::{
    Ending, Fault, FaultKind, Generator, Imitator, Judge, Limits, Mistake, Program, ProgramError,
    Run, Shape, TestCase, TestFile, answers_agree, kill_programs, reference, suite,
};
pub use report::{Bug, Report, Skill, Status, Verdict, Warning};
pub use settings::{Hunt, OwnTest};

type Result<T> = std::result::Result<T, ProgramError>;

/// An escape time, or that there is no escape.
type Answer = Option<u32>;
