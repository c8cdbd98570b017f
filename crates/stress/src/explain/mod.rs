//! The ways to explain a failure. Each is an experiment on the real program.

pub(crate) mod condition;
pub(crate) mod cure;
pub(crate) mod growth;
mod lab;
pub(crate) mod name;
pub(crate) mod sanitize;
pub(crate) mod threshold;
mod traits;

pub(crate) use lab::{Explanation, Lab};
