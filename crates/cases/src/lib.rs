#![doc = include_str!("../README.md")]

mod catalogue;
mod generate;
pub mod reference;
mod suite;
mod test_case;

pub use catalogue::{Imitator, Mistake};
pub use generate::{Generator, Shape, max_side};
pub use suite::{TestFile, limit_cases, suite};
pub use test_case::{TestCase, answers_agree};
