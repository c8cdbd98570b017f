//! Two slow, plain solvers. They share no search code with each other or with the fast engines.

mod simulator;
mod two_pass;

pub use simulator::simulate;
pub(crate) use two_pass::{NEVER, flood};
pub use two_pass::{Times, escape_time, fire_times, route, runner_times};
