#![doc = include_str!("../README.md")]

mod bits;
mod border;
mod cell;
mod engine;
mod fires;
mod format;
mod grid;
mod huge_page_vec;
mod join;
mod memory;
mod printable;
mod read;
mod search;
mod simd;
mod write;

pub use cell::{Cell, Position, Step};
pub use engine::Engine;
pub use format::{Format, UnknownFormat};
pub use grid::{Grid, GridView, MAX_CELLS};
pub use join::Join;
pub use printable::printable;
pub use read::{AsTyped, Case, Locator, ReadError, Reader, split};
pub use search::{FireTimes, Solver};
pub use simd::SimdLevel;
pub use write::Answer;
