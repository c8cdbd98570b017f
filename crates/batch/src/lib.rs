#![doc = include_str!("../README.md")]

mod batch;
mod collector;
mod input;
mod job;
mod mapped;
mod mapping;
mod options;
mod pool;
mod positions;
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
