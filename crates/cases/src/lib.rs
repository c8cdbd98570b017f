#![doc = include_str!("../README.md")]

mod catalogue;
mod core_set;
mod fill;
mod generate;
mod limit_case;
pub mod reference;
mod suite;
mod test_case;

pub use catalogue::{Imitator, Mistake, Trial};
pub use core_set::core_set;
pub use fill::{AimedTest, tests_against};
pub use generate::{Generator, Shape, max_side};
pub use limit_case::LimitCase;
pub use suite::{TestFile, suite};
pub use test_case::{TestCase, answers_agree};
