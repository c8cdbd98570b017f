//! The known mistakes, and a solver that makes them.

mod imitator;
mod kind;
mod maze;
mod mistake;
mod model;
mod search;
mod table;
mod trial;
mod twist;

pub use imitator::Imitator;
pub use mistake::Mistake;
pub use trial::Trial;
