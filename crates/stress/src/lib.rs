#![doc = include_str!("../README.md")]

mod catalogue;
mod generate;
mod hunt;
mod judge;
mod program;
pub mod reference;
mod suite;
mod test_case;

#[doc(hidden)]
pub use catalogue::UNSEEN_IN_ANSWERS;
pub use catalogue::{Imitator, Mistake};
pub use generate::{Generator, Shape};
pub use hunt::{Bug, Hunt, Report, Verdict};
pub use judge::{Fault, FaultKind, Judge, answers_agree};
pub use program::{Ending, Limits, Program, ProgramError, Run, kill_programs};
pub use suite::{TestFile, suite};
pub use test_case::TestCase;
