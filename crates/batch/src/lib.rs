#![doc = include_str!("../README.md")]

mod batch;
mod input;
mod job;
mod ledger;
mod mapped;
mod mapping;
mod options;
mod places;
mod pool;
mod solve;
mod streamed;
mod summary;
mod worker;

pub use batch::Batch;
pub use input::{Decoding, Input};
pub use job::{Job, Part};
pub use options::Options;
pub use pool::Pool;
pub use solve::Solved;
pub use summary::{Error, Summary};
