#![doc = include_str!("../README.md")]

mod bits;
mod format;
mod grid;
mod join;
mod memory;
mod read;
mod search;
mod simd;
mod write;

pub use format::{Format, UnknownFormat};
pub use grid::{Cell, Grid, GridView, MAX_CELLS, Position, Step};
pub use join::Join;
#[doc(hidden)]
pub use read::split;
pub use read::{Case, ReadError, Reader};
pub use search::{Engine, FireTimes, Solver};
pub use simd::SimdLevel;
pub use write::Answer;
