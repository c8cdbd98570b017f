//! The known mistakes, and a solver that makes them.

mod imitator;
mod kind;
mod mistake;
mod model;
mod table;

pub use imitator::Imitator;
pub use mistake::Mistake;
