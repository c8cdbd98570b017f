#![doc = include_str!("../README.md")]

mod batch;
mod chunk;
mod input;
mod job;
mod mapped;
mod mapping;
mod pool;
mod solve;
mod streamed;

pub use batch::{Batch, Error, Options, Summary};
pub use input::Input;
pub use job::{Job, Part};
pub use pool::Pool;
pub use solve::Solved;
