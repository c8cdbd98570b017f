#![doc = include_str!("../README.md")]

mod diagnose;
mod engines;
mod hunt;
mod isolate;
mod judge;
mod schedule;
mod shrink;
mod trial;

pub use firemaze_cases::{
    Generator, Imitator, Mistake, Shape, TestCase, TestFile, answers_agree, reference, suite,
};
pub use firemaze_judge::{
    Ending, Fault, FaultKind, Limits, Program, ProgramError, Run, kill_programs,
};
pub use hunt::{Bug, Hunt, Report, Verdict};
pub use judge::Judge;
