#![doc = include_str!("../README.md")]

mod audit;
mod check;
mod output;
mod program;
mod validate;

pub use audit::{Audit, Catch, Spread};
pub use check::{CheckError, Finding, Findings, Shift, check};
pub use output::{Claim, Fault, FaultKind, Judge};
pub use program::{
    Ending, HeaderCache, Language, Limits, Program, ProgramError, Run, adopt_orphans, kill_programs,
};
pub use validate::{Validation, Validator};
